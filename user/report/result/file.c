// SPDX-License-Identifier: GPL-2.0
/* A result as JSON, and back. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "result.h"
#include "util/json.h"

#define ROWS_MAX 2048

static const char *const scope_keys[SCOPES] = { "labels", "loops", "hogs" };

static void write_figures(struct json_object *json, const struct figures *figures)
{
	struct json_object *scopes[SCOPES];

	json_add_u64(json, "seed", figures->seed);
	json_add_u64(json, "duration_ns", figures->duration);
	for (enum scope scope = 0; scope < SCOPES; scope++)
		scopes[scope] = json_add_object(json, scope_keys[scope]);

	for (size_t i = 0; i < figures->nr_rows; i++) {
		const struct row *row = &figures->rows[i];
		struct json_object *to = json_add_object(scopes[row->scope], row->name);

		for (enum measure measure = 0; measure < MEASURES; measure++) {
			if (measures[measure].scope != row->scope)
				continue;
			if (measure < MEASURE_HISTS)
				json_add(to, measures[measure].name,
					 hist_to_json(&row->hists[measure]));
			else
				json_add_u64(to, measures[measure].name, row->sums[measure]);
		}
	}
}

static void write_point(struct json_object *json, const struct point *point)
{
	struct json_object *repeats;

	json_add(json, "workload", json_object_get(point->workload));
	write_figures(json, &point->total);
	if (point->nr_runs < 2)
		return;
	repeats = json_add_array(json, "repeats");
	for (size_t i = 0; i < point->nr_runs; i++)
		write_figures(json_add_object(repeats, NULL), &point->runs[i]);
}

struct json_object *result_to_json(const struct result *result)
{
	struct json_object *json = must(json_object_new_object()), *sweep, *points;

	json_add_text(json, "format", RESULT_FORMAT);
	json_add_u64(json, "version", RESULT_VERSION);
	json_add_text(json, "name", result->name);
	json_add(json, "environment", json_object_get(result->environment));
	json_add_bool(json, "interrupted", result->interrupted);
	if (!result->sweep) {
		write_point(json, &result->points[0]);
		return json;
	}

	sweep = json_add_object(json, "sweep");
	json_add_text(sweep, "key", result->sweep);
	points = json_add_array(sweep, "points");
	for (size_t i = 0; i < result->nr_points; i++) {
		struct json_object *point = json_add_object(points, NULL);

		json_add_text(point, "value", result->points[i].value);
		write_point(point, &result->points[i]);
	}
	return json;
}

static struct json_object *member(const struct json_object *json, const char *key,
				  enum json_type type, struct error *error)
{
	struct json_object *value = json_object_object_get(json, key);

	if (json_object_is_type(value, type))
		return value;
	error_set(error, "expected the %s '%s'", json_type_to_name(type), key);
	return NULL;
}

static int read_u64(const struct json_object *json, const char *key, uint64_t *value,
		    struct error *error)
{
	const struct json_object *number = member(json, key, json_type_int, error);

	if (!number || json_object_get_int64(number) < 0)
		return error_set(error, "expected the whole number '%s'", key);
	*value = json_object_get_uint64(number);
	return 0;
}

static int read_row(struct row *row, const struct json_object *json, struct error *error)
{
	for (enum measure measure = 0; measure < MEASURES; measure++) {
		const char *key = measures[measure].name, *fault;

		if (measures[measure].scope != row->scope)
			continue;
		if (measure >= MEASURE_HISTS) {
			if (read_u64(json, key, &row->sums[measure], error))
				return -EINVAL;
			continue;
		}
		/* Version 1 has no frame times. */
		if (measure == MEASURE_FRAME_TIME && !json_object_object_get(json, key))
			continue;
		fault = hist_from_json(&row->hists[measure], json_object_object_get(json, key));
		if (fault)
			return error_set(error, "%s: %s", key, fault);
	}
	return 0;
}

static int read_scope(struct figures *figures, enum scope scope, const struct json_object *json,
		      struct error *error)
{
	struct json_object *rows = member(json, scope_keys[scope], json_type_object, error);

	if (!rows)
		return -EINVAL;
	if (json_object_object_length(rows) > ROWS_MAX)
		return error_set(error, "more than %d %s", ROWS_MAX, scope_keys[scope]);
	json_object_object_foreach(rows, name, row) {
		if (strlen(name) >= EVSCHED_LABEL_SIZE)
			return error_set(error, "the name '%s' is too long", name);
		if (read_row(figures_add(figures, scope, name), row, error))
			return error_prefix(error, "%s.%s", scope_keys[scope], name);
	}
	return 0;
}

static bool same_rows(const struct figures *a, const struct figures *b)
{
	for (size_t i = 0; i < a->nr_rows && i < b->nr_rows; i++)
		if (a->rows[i].scope != b->rows[i].scope ||
		    strcmp(a->rows[i].name, b->rows[i].name) != 0)
			return false;
	return a->nr_rows == b->nr_rows;
}

static int read_run(struct point *point, const struct json_object *json, struct error *error)
{
	struct figures run = { 0 };
	int err = read_u64(json, "seed", &run.seed, error) ?:
			  read_u64(json, "duration_ns", &run.duration, error);

	for (enum scope scope = 0; scope < SCOPES && !err; scope++)
		err = read_scope(&run, scope, json, error);
	if (!err && point->nr_runs && !same_rows(&run, &point->total))
		err = error_set(error, "its labels or loops are not those of the first repeat");
	if (!err)
		point_add_run(point, &run);
	figures_free(&run);
	return err;
}

/* The total of several repeats is pooled again, so it cannot disagree with them. */
static int read_point(struct result *result, const char *value, const struct json_object *json,
		      struct error *error)
{
	struct json_object *workload = member(json, "workload", json_type_object, error);
	struct json_object *repeats = json_object_object_get(json, "repeats");
	struct point *point;

	if (!workload)
		return -EINVAL;
	point = result_add_point(result, value, json_object_get(workload));
	if (!repeats)
		return read_run(point, json, error);
	if (!json_object_is_type(repeats, json_type_array) || !json_object_array_length(repeats))
		return error_set(error, "expected at least one run in 'repeats'");
	for (size_t i = 0; i < json_object_array_length(repeats); i++)
		if (read_run(point, json_object_array_get_idx(repeats, i), error))
			return error_prefix(error, "repeats[%zu]", i);
	return 0;
}

static int read_sweep(struct result *result, const struct json_object *json, struct error *error)
{
	struct json_object *key = member(json, "key", json_type_string, error);
	struct json_object *points = member(json, "points", json_type_array, error);
	size_t count = points ? json_object_array_length(points) : 0;

	if (!key || !points)
		return error_prefix(error, "sweep");
	if (!count || count > RESULT_POINTS_MAX)
		return error_set(error, "a sweep has 1 to %d points", RESULT_POINTS_MAX);
	result->sweep = must(strdup(json_object_get_string(key)));
	for (size_t i = 0; i < count; i++) {
		struct json_object *point = json_object_array_get_idx(points, i);
		struct json_object *value = member(point, "value", json_type_string, error);

		if (!value || read_point(result, json_object_get_string(value), point, error))
			return error_prefix(error, "sweep.points[%zu]", i);
	}
	return 0;
}

static int read_result(struct result *result, const struct json_object *json, struct error *error)
{
	const char *format = json_object_get_string(json_object_object_get(json, "format"));
	struct json_object *name, *environment, *sweep;
	uint64_t version = 0;

	if (!format || strcmp(format, RESULT_FORMAT) != 0)
		return error_set(error, "it is JSON, but not a result of 'evsched run'");
	if (read_u64(json, "version", &version, error))
		return -EINVAL;
	if (!version || version > RESULT_VERSION)
		return error_set(error,
				 "it is a result of version %" PRIu64
				 ", and this evsched reads versions 1 to %d",
				 version, RESULT_VERSION);

	name = member(json, "name", json_type_string, error);
	environment = member(json, "environment", json_type_object, error);
	if (!name || !environment)
		return -EINVAL;
	result->name = must(strdup(json_object_get_string(name)));
	result->environment = json_object_get(environment);
	result->interrupted = json_object_get_boolean(json_object_object_get(json, "interrupted"));
	sweep = json_object_object_get(json, "sweep");
	return sweep ? read_sweep(result, sweep, error) : read_point(result, NULL, json, error);
}

int result_parse(struct result *result, const char *text, size_t size, struct error *error)
{
	struct json_tokener *tokener = must(json_tokener_new());
	struct json_object *json;
	int err;

	json = json_tokener_parse_ex(tokener, text, size < INT_MAX ? size : INT_MAX);
	if (json)
		err = read_result(result, json, error);
	else if (json_tokener_get_error(tokener) == json_tokener_continue)
		err = error_set(error, "the JSON is cut short");
	else
		err = error_set(error, "not a result of 'evsched run': no JSON at byte %zu",
				json_tokener_get_parse_end(tokener));
	json_object_put(json);
	json_tokener_free(tokener);
	return err;
}
