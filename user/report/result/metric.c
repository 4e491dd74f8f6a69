// SPDX-License-Identifier: GPL-2.0
#include "metric.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/suggest.h"

const struct metric usual_metrics[] = {
	{ "wait.mean", MEASURE_WAIT, .statistic = STATISTIC_MEAN },
	{ "wait.p50", MEASURE_WAIT, .percent = 50 },
	{ "wait.p99", MEASURE_WAIT, .percent = 99 },
	{ "wait.max", MEASURE_WAIT, .percent = 100 },
	{ "run.mean", MEASURE_RUN, .statistic = STATISTIC_MEAN },
	{ "run.p99", MEASURE_RUN, .percent = 99 },
	{ "ran", .measure = MEASURE_RAN },
	{ "refused", .measure = MEASURE_REFUSED },
	{ "cancelled", .measure = MEASURE_CANCELLED },
	{ "merged", .measure = MEASURE_MERGED },
	{ "missed", .measure = MEASURE_MISSED },
	{ "late", .measure = MEASURE_LATE },
	{ "waiting", .measure = MEASURE_WAITING },
	{ "waiting_age.max", MEASURE_WAITING_AGE, .percent = 100 },
	{ "frames", .measure = MEASURE_FRAMES },
	{ "missed_frames", .measure = MEASURE_MISSED_FRAMES },
	{ "busy", .measure = MEASURE_BUSY },
	{ "cpu", .measure = MEASURE_CPU },
	{ 0 },
};

const char *const verdict_names[] = {
	[VERDICT_SAME] = "same",
	[VERDICT_WITHIN] = "within the spread",
	[VERDICT_HIGHER] = "higher",
	[VERDICT_LOWER] = "lower",
	[VERDICT_UNREPEATED] = "spread unknown",
	[VERDICT_ONLY_FIRST] = "only in the first",
	[VERDICT_ONLY_SECOND] = "only in the second",
};

/* Puts a word in lower case, with '_' for '-' and without the "_ns" that the JSON's keys have. */
static void plain_word(char *word, size_t size, const char *text, size_t length)
{
	if (length >= 3 && !strncasecmp(text + length - 3, "_ns", 3))
		length -= 3;
	snprintf(word, size, "%.*s", (int)length, text);
	for (; *word; word++)
		*word = *word == '-' ? '_' : tolower((unsigned char)*word);
}

static int parse_statistic(struct metric *metric, const char *text, struct error *error)
{
	char word[24], *end = word;

	plain_word(word, sizeof(word), text, strlen(text));
	if (!strcmp(word, "mean")) {
		metric->statistic = STATISTIC_MEAN;
	} else if (!strcmp(word, "count")) {
		metric->statistic = STATISTIC_COUNT;
	} else if (!strcmp(word, "max")) {
		metric->percent = 100;
	} else if (strcmp(word, "min") != 0) {
		if (word[0] == 'p' && isdigit((unsigned char)word[1]))
			metric->percent = strtod(word + 1, &end);
		/* p999 is short for p99.9. */
		if (!strncmp(word, "p99", 3) && !word[1 + strspn(word + 1, "0123456789")])
			metric->percent /= pow(10, strlen(word) - 3);
		if (end == word || *end || metric->percent > 100)
			return error_set(
				error,
				"expected mean, min, max, count or a percentile such as p99 after '%s.'",
				measures[metric->measure].name);
	}
	return 0;
}

int metric_parse(struct metric *metric, const char *text, struct error *error)
{
	const char *dot = strchrnul(text, '.');
	char word[32], known[32];
	struct suggestion suggestion = { .word = word };

	plain_word(word, sizeof(word), text, dot - text);
	for (enum measure measure = 0; measure < MEASURES; measure++) {
		const char *name = measures[measure].name;

		suggest(&suggestion, name);
		plain_word(known, sizeof(known), name, strlen(name));
		if (strcmp(word, known) != 0)
			continue;
		*metric = (struct metric){ .name = text, .measure = measure };
		if (measure < MEASURE_HISTS)
			return parse_statistic(metric, *dot ? dot + 1 : dot, error);
		return *dot ? error_set(error, "nothing can follow '%s'", known) : 0;
	}
	return error_unknown(error, "figure", &suggestion);
}

bool metric_is_time(const struct metric *metric)
{
	return measures[metric->measure].is_time && metric->statistic != STATISTIC_COUNT;
}

struct short_text metric_text(const struct metric *metric, double value)
{
	struct short_text text;

	if (metric_is_time(metric))
		return time_text(fmin(value, 0x1p63));
	snprintf(text.text, sizeof(text.text), "%.*f", value != floor(value) && value < 1000,
		 value);
	return text;
}

bool metric_value(const struct metric *metric, const struct row *row, double *value)
{
	const struct hist *hist;

	if (metric->measure >= MEASURE_HISTS) {
		*value = row->sums[metric->measure];
		return true;
	}
	hist = &row->hists[metric->measure];
	if (metric->statistic == STATISTIC_COUNT) {
		*value = hist->count;
		return true;
	}
	*value = metric->statistic == STATISTIC_MEAN ? hist_mean(hist) :
						       hist_percentile(hist, metric->percent);
	return hist->count;
}

struct reading metric_read(const struct metric *metric, const struct point *point, const char *name)
{
	const struct row *total =
		point ? figures_find(&point->total, measures[metric->measure].scope, name) : NULL;
	struct reading reading = { 0 };

	if (!total || !metric_value(metric, total, &reading.value))
		return reading;
	if (metric->measure >= MEASURE_HISTS || metric->statistic == STATISTIC_COUNT)
		reading.value /= point->nr_runs;

	for (size_t i = 0; i < point->nr_runs; i++) {
		double value;

		if (!metric_value(metric, &point->runs[i].rows[total - point->total.rows], &value))
			continue;
		reading.low = reading.runs ? fmin(reading.low, value) : value;
		reading.high = fmax(reading.high, value);
		reading.runs++;
	}
	return reading;
}

enum verdict reading_compare(const struct reading *first, const struct reading *second)
{
	if (!first->runs != !second->runs)
		return first->runs ? VERDICT_ONLY_FIRST : VERDICT_ONLY_SECOND;
	if (first->value == second->value && first->low == second->low &&
	    first->high == second->high)
		return VERDICT_SAME;
	if (first->low <= second->high && second->low <= first->high)
		return VERDICT_WITHIN;
	if (first->runs < 2 || second->runs < 2)
		return VERDICT_UNREPEATED;
	return second->low > first->high ? VERDICT_HIGHER : VERDICT_LOWER;
}
