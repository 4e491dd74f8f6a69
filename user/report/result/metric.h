/* SPDX-License-Identifier: GPL-2.0 */
/* A single number of a result, such as "wait.p99" of a label, with its spread over the repeats. */
#ifndef REPORT_RESULT_METRIC_H
#define REPORT_RESULT_METRIC_H

#include "result.h"
#include "util/units.h"

/* @statistic and @percent pick a number from a histogram. The maximum is percentile 100. */
struct metric {
	const char *name;
	enum measure measure;
	enum {
		STATISTIC_PERCENTILE,
		STATISTIC_MEAN,
		STATISTIC_COUNT
	} statistic;
	double percent;
};

/* What tables and comparisons list; it ends with an empty entry. */
extern const struct metric usual_metrics[];

/* @text must outlive @metric. Returns 0 or -EINVAL. */
int metric_parse(struct metric *metric, const char *text, struct error *error);

bool metric_is_time(const struct metric *metric);
struct short_text metric_text(const struct metric *metric, double value);

/* Returns false for a statistic of no samples. */
bool metric_value(const struct metric *metric, const struct row *row, double *value);

/**
 * struct reading - a metric over the repeats of a point
 * @value: of the samples of all repeats together; for a sum, the mean of a repeat
 * @low: the least that a repeat gave
 * @high: the most
 * @runs: the repeats that gave a value; 0 if there is nothing to read
 */
struct reading {
	double value;
	double low;
	double high;
	size_t runs;
};

/* @point may be NULL. */
struct reading metric_read(const struct metric *metric, const struct point *point,
			   const char *name);

enum verdict {
	VERDICT_SAME,
	VERDICT_WITHIN, /* the ranges of the repeats overlap */
	VERDICT_HIGHER,
	VERDICT_LOWER,
	VERDICT_UNREPEATED, /* they differ, but a side has no spread to judge by */
	VERDICT_ONLY_FIRST,
	VERDICT_ONLY_SECOND,
	VERDICTS
};

extern const char *const verdict_names[VERDICTS];

/* How @second stands to @first. */
enum verdict reading_compare(const struct reading *first, const struct reading *second);

#endif
