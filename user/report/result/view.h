/* SPDX-License-Identifier: GPL-2.0 */
/* Shows one result, or two side by side. */
#ifndef REPORT_RESULT_VIEW_H
#define REPORT_RESULT_VIEW_H

#include "metric.h"
#include "util/words.h"

#define VIEW_MAX 2
#define VIEW_FORMATS                                                                  \
	(FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_CSV) | \
	 FORMAT_BIT(FORMAT_HTML))

/* Two results sweep the same key, or none. */
struct view {
	const struct result *results[VIEW_MAX];
	const char *names[VIEW_MAX];
	int count;
};

void view_print(const struct view *view, struct output *out, enum format format);

/* What follows is for the formats themselves. */

/* One metric of one label, loop or hog, at one value of the sweep (or NULL), in each result. */
struct line {
	const char *value;
	const struct row *row;
	const struct metric *metric;
	struct reading readings[VIEW_MAX];
	enum verdict verdict;
};

/* Gives each usual metric of each row that any result has, except counts that are all zero. */
void view_each_line(const struct view *view, void (*fn)(const struct line *line, void *arg),
		    void *arg);

/* Gives each setting of the environment or the workload in which two results differ. */
typedef void (*difference_fn)(const char *key, const char *first, const char *second, void *arg);
void view_each_difference(const struct view *view, difference_fn fn, void *arg);

/* "1.20ms..1.45ms", "+12%": each is empty where it has no meaning. */
struct phrase spread_text(const struct metric *metric, const struct reading *reading);
struct phrase change_text(const struct line *line);
/* How a result was measured, and on what. */
struct phrase runs_text(const struct result *result);
struct phrase machine_text(const struct result *result);

void print_summary(const struct result *result, struct output *out);
void print_comparison(const struct view *view, struct output *out);
void print_page(const struct view *view, struct output *out);

#endif
