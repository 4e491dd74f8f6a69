// SPDX-License-Identifier: GPL-2.0
#include "result.h"

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

const struct measure_info measures[] = {
	[MEASURE_WAIT] = { "wait", SCOPE_LABEL, true },
	[MEASURE_RUN] = { "run", SCOPE_LABEL, true },
	[MEASURE_WAITING_AGE] = { "waiting_age", SCOPE_LABEL, true },
	[MEASURE_SEND_LAG] = { "send_lag", SCOPE_LABEL, true },
	[MEASURE_FRAME_TIME] = { "frame_time", SCOPE_LOOP, true },
	[MEASURE_RAN] = { "ran", SCOPE_LABEL, false },
	[MEASURE_REFUSED] = { "refused", SCOPE_LABEL, false },
	[MEASURE_CANCELLED] = { "cancelled", SCOPE_LABEL, false },
	[MEASURE_MERGED] = { "merged", SCOPE_LABEL, false },
	[MEASURE_MISSED] = { "missed", SCOPE_LABEL, false },
	[MEASURE_LATE] = { "late", SCOPE_LABEL, false },
	[MEASURE_WAITING] = { "waiting", SCOPE_LABEL, false },
	[MEASURE_UNSENT] = { "unsent", SCOPE_LABEL, false },
	[MEASURE_FRAMES] = { "frames", SCOPE_LOOP, false },
	[MEASURE_MISSED_FRAMES] = { "missed_frames", SCOPE_LOOP, false },
	[MEASURE_CALLBACKS] = { "callbacks", SCOPE_LOOP, false },
	[MEASURE_BUSY] = { "busy_ns", SCOPE_LOOP, true },
	[MEASURE_CPU] = { "cpu_ns", SCOPE_HOG, true },
};

const char *const scope_names[] = { "label", "loop", "hog" };

struct row *figures_add(struct figures *figures, enum scope scope, const char *name)
{
	struct row *row;

	figures->rows = must_grow(figures->rows, figures->nr_rows, sizeof(*row));
	row = &figures->rows[figures->nr_rows++];
	row->scope = scope;
	snprintf(row->name, sizeof(row->name), "%s", name);
	return row;
}

struct row *figures_find(const struct figures *figures, enum scope scope, const char *name)
{
	struct row *folded = NULL;

	for (size_t i = 0; i < figures->nr_rows; i++) {
		struct row *row = &figures->rows[i];

		if (row->scope != scope || strcasecmp(row->name, name) != 0)
			continue;
		if (!strcmp(row->name, name))
			return row;
		folded = folded ?: row;
	}
	return folded;
}

void figures_free(struct figures *figures)
{
	for (size_t i = 0; i < figures->nr_rows; i++)
		for (enum measure measure = 0; measure < MEASURE_HISTS; measure++)
			hist_free(&figures->rows[i].hists[measure]);
	free(figures->rows);
	*figures = (struct figures){ 0 };
}

struct point *result_add_point(struct result *result, const char *value,
			       struct json_object *workload)
{
	struct point *point;

	result->points = must_grow(result->points, result->nr_points, sizeof(*point));
	point = &result->points[result->nr_points++];
	point->value = value ? must(strdup(value)) : NULL;
	point->workload = workload;
	return point;
}

const struct point *result_find_point(const struct result *result, const char *value)
{
	for (size_t i = 0; i < result->nr_points; i++)
		if (!strcmp(result->points[i].value ?: "", value ?: ""))
			return &result->points[i];
	return NULL;
}

/* Every run of a point has the same rows in the same order. */
void point_add_run(struct point *point, struct figures *run)
{
	struct figures *total = &point->total;

	if (!point->nr_runs)
		total->seed = run->seed;
	total->duration += run->duration;
	for (size_t i = 0; i < run->nr_rows; i++) {
		const struct row *row = &run->rows[i];
		struct row *sum = i < total->nr_rows ? &total->rows[i] :
						       figures_add(total, row->scope, row->name);

		for (enum measure measure = 0; measure < MEASURE_HISTS; measure++)
			hist_merge(&sum->hists[measure], &row->hists[measure]);
		for (enum measure measure = MEASURE_HISTS; measure < MEASURES; measure++)
			sum->sums[measure] += row->sums[measure];
	}
	point->runs = must_grow(point->runs, point->nr_runs, sizeof(*run));
	point->runs[point->nr_runs++] = *run;
	*run = (struct figures){ 0 };
}

void result_free(struct result *result)
{
	for (size_t i = 0; i < result->nr_points; i++) {
		struct point *point = &result->points[i];

		while (point->nr_runs)
			figures_free(&point->runs[--point->nr_runs]);
		figures_free(&point->total);
		json_object_put(point->workload);
		free(point->runs);
		free(point->value);
	}
	json_object_put(result->environment);
	free(result->points);
	free(result->sweep);
	free(result->name);
	*result = (struct result){ 0 };
}
