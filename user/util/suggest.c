// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "suggest.h"

#define WORD_MAX 40

static bool same(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours each count as one slip. */
static unsigned int slips(const char *a, size_t n, const char *b, size_t m)
{
	unsigned int d[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= n; i++) {
		for (size_t j = 0; j <= m; j++) {
			if (!i || !j) {
				d[i][j] = i + j;
				continue;
			}
			d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1,
				      d[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
				d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
		}
	}
	return d[n][m];
}

void suggest(struct suggestion *suggestion, const char *candidate)
{
	size_t n = strlen(suggestion->word), m = strlen(candidate);
	unsigned int distance;

	if (n > WORD_MAX || m > WORD_MAX)
		return;
	distance = slips(suggestion->word, n, candidate, m);
	/* One word may also be the start of the other: "priority" for "prio". */
	if (distance > MAX(n, m) / 3 &&
	    (MIN(n, m) < 3 || strncasecmp(suggestion->word, candidate, MIN(n, m)) != 0))
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

int error_unknown(struct error *error, const char *what, const struct suggestion *suggestion)
{
	if (!suggestion->best)
		return error_set(error, "unknown %s '%.48s'", what, suggestion->word);
	return error_set(error, "unknown %s '%.48s'; did you mean '%s'?", what, suggestion->word,
			 suggestion->best);
}

void error_list(struct error *error, const char *choice, bool first)
{
	size_t used = strlen(error->text);

	snprintf(error->text + used, sizeof(error->text) - used, "%s%s",
		 first ? "; choose from " : ", ", choice);
}
