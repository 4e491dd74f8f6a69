/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the word that a misspelt one was meant to be. */
#ifndef UTIL_SUGGEST_H
#define UTIL_SUGGEST_H

#include <stdbool.h>

#include "message.h"

/* Start with { .word = WORD }, offer each candidate, then read @best: NULL if none is close. */
struct suggestion {
	const char *word;
	const char *best;
	unsigned int distance;
};

void suggest(struct suggestion *suggestion, const char *candidate);

/* Says "unknown WHAT 'word'", and "; did you mean 'best'?" if there is one. Returns -EINVAL. */
int error_unknown(struct error *error, const char *what, const struct suggestion *suggestion);
/* Appends one of the valid words, for when none is close. */
void error_list(struct error *error, const char *choice, bool first);

#endif
