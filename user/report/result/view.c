// SPDX-License-Identifier: GPL-2.0
/* What all formats of a result share, and the two that are for programs. */
#include "view.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "util/escape.h"
#include "util/json.h"

#define COMPARISON_FORMAT  "evsched-comparison"
#define COMPARISON_VERSION 1

static void row_lines(const struct view *view, const struct point *const *points, struct line *line,
		      void (*fn)(const struct line *line, void *arg), void *arg)
{
	for (line->metric = usual_metrics; line->metric->name; line->metric++) {
		bool telling = line->metric->measure == MEASURE_RAN;

		if (measures[line->metric->measure].scope != line->row->scope)
			continue;
		for (int i = 0; i < view->count; i++) {
			line->readings[i] = metric_read(line->metric, points[i], line->row->name);
			telling |= line->metric->measure <= MEASURE_RUN ?
					   line->readings[i].runs :
					   line->readings[i].high > 0;
		}
		/* Where frames were made, that none was missed is news. */
		if (line->metric->measure == MEASURE_MISSED_FRAMES)
			telling |= line->row->sums[MEASURE_FRAMES] > 0;
		line->verdict = reading_compare(&line->readings[0], &line->readings[1]);
		if (telling)
			fn(line, arg);
	}
}

static void point_lines(const struct view *view, const char *value,
			void (*fn)(const struct line *line, void *arg), void *arg)
{
	const struct point *points[VIEW_MAX] = { 0 };
	struct line line = { .value = value };

	for (int i = 0; i < view->count; i++)
		points[i] = result_find_point(view->results[i], value);
	for (int i = 0; i < view->count; i++) {
		for (size_t r = 0; points[i] && r < points[i]->total.nr_rows; r++) {
			line.row = &points[i]->total.rows[r];
			if (!i || !points[0] ||
			    !figures_find(&points[0]->total, line.row->scope, line.row->name))
				row_lines(view, points, &line, fn, arg);
		}
	}
}

void view_each_line(const struct view *view, void (*fn)(const struct line *line, void *arg),
		    void *arg)
{
	for (int i = 0; i < view->count; i++) {
		for (size_t p = 0; p < view->results[i]->nr_points; p++) {
			const char *value = view->results[i]->points[p].value;

			if (!i || !result_find_point(view->results[0], value))
				point_lines(view, value, fn, arg);
		}
	}
}

static void differences(const char *path, struct json_object *first, struct json_object *second,
			difference_fn fn, void *arg)
{
	struct json_object *const sides[] = { first, second };

	if (json_object_equal(first, second))
		return;
	if (!json_object_is_type(first ?: second, json_type_object) ||
	    !json_object_is_type(second ?: first, json_type_object)) {
		fn(path, json_object_get_string(first) ?: "-",
		   json_object_get_string(second) ?: "-", arg);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		if (!sides[i])
			continue;
		json_object_object_foreach(sides[i], key, value) {
			char inner[128];

			(void)value;
			snprintf(inner, sizeof(inner), "%s%s%s", path, *path ? "." : "", key);
			if (!i || !json_object_object_get(first, key))
				differences(inner, json_object_object_get(first, key),
					    json_object_object_get(second, key), fn, arg);
		}
	}
}

void view_each_difference(const struct view *view, difference_fn fn, void *arg)
{
	const struct result *first = view->results[0], *second = view->results[1];
	const struct point *point = &first->points[0];
	const struct point *other = result_find_point(second, point->value) ?: &second->points[0];

	differences("", first->environment, second->environment, fn, arg);
	differences("", point->workload, other->workload, fn, arg);
}

struct phrase spread_text(const struct metric *metric, const struct reading *reading)
{
	if (reading->runs < 2)
		return (struct phrase){ "" };
	return phrase("%s..%s", metric_text(metric, reading->low).text,
		      metric_text(metric, reading->high).text);
}

struct phrase change_text(const struct line *line)
{
	const struct reading *first = &line->readings[0], *second = &line->readings[1];
	double ratio;

	if (!first->runs || !second->runs || !first->value || first->value == second->value)
		return (struct phrase){ "" };
	ratio = second->value / first->value;
	return ratio >= 10 ? phrase("x%.0f", ratio) : phrase("%+.1f%%", 100 * (ratio - 1));
}

static const char *about(const struct result *result, const char *key)
{
	return json_object_get_string(json_object_object_get(result->environment, key)) ?: "?";
}

struct phrase runs_text(const struct result *result)
{
	const struct point *point = &result->points[0];

	return phrase("%s%s, %s engine, %s clock, seed %" PRIu64 "%s",
		      point->nr_runs > 1 ? phrase("%zu runs of ", point->nr_runs).text : "",
		      time_text(point->runs[0].duration).text, about(result, "engine"),
		      about(result, "clock"), point->total.seed,
		      result->interrupted ? ", cut short" : "");
}

struct phrase machine_text(const struct result *result)
{
	const char *cpus = about(result, "cpus");

	return phrase("Linux %s, preemption %s, clocksource %s, %s %sCPU%s",
		      about(result, "kernel"), about(result, "preemption"),
		      about(result, "clocksource"), cpus,
		      strcmp(about(result, "emulated"), "true") ? "" : "emulated ",
		      strcmp(cpus, "1") ? "s" : "");
}

struct csv {
	FILE *file;
	int count;
};

static void csv_line(const struct line *line, void *arg)
{
	const struct csv *csv = arg;

	escape_print(csv->file, line->value ?: "", ESCAPE_CSV);
	fprintf(csv->file, ",%s,%s,%s,%s", scope_names[line->row->scope],
		escape_label(line->row->name, ESCAPE_CSV).text, line->metric->name,
		metric_is_time(line->metric) ? "ns" : "count");
	for (int i = 0; i < csv->count; i++) {
		const struct reading *reading = &line->readings[i];

		if (reading->runs)
			fprintf(csv->file, ",%.15g,%.15g,%.15g", reading->value, reading->low,
				reading->high);
		else
			fputs(",,,", csv->file);
	}
	if (csv->count > 1)
		fprintf(csv->file, ",%s", verdict_names[line->verdict]);
	fputc('\n', csv->file);
}

static void print_csv(const struct view *view, struct output *out)
{
	struct csv csv = { out->file, view->count };

	fprintf(out->file, "sweep,type,name,figure,unit,%s\n",
		view->count > 1 ?
			"first,first_low,first_high,second,second_low,second_high,verdict" :
			"value,low,high");
	view_each_line(view, csv_line, &csv);
}

static void json_number(struct json_object *json, const char *key, double value)
{
	json_add(json, key,
		 must(value == floor(value) && value < 0x1p63 ? json_object_new_int64(value) :
								json_object_new_double(value)));
}

static void json_line(const struct line *line, void *lines)
{
	struct json_object *json = json_add_object(lines, NULL);

	if (line->value)
		json_add_text(json, "sweep", line->value);
	json_add_text(json, "type", scope_names[line->row->scope]);
	json_add_text(json, "name", line->row->name);
	json_add_text(json, "figure", line->metric->name);
	json_add_text(json, "unit", metric_is_time(line->metric) ? "ns" : "count");
	for (int i = 0; i < VIEW_MAX; i++) {
		const struct reading *reading = &line->readings[i];
		struct json_object *side;

		if (!reading->runs)
			continue;
		side = json_add_object(json, i ? "second" : "first");
		json_number(side, "value", reading->value);
		json_number(side, "low", reading->low);
		json_number(side, "high", reading->high);
		json_add_u64(side, "runs", reading->runs);
	}
	json_add_text(json, "verdict", verdict_names[line->verdict]);
}

static void json_difference(const char *key, const char *first, const char *second, void *all)
{
	struct json_object *json = json_add_object(all, NULL);

	json_add_text(json, "key", key);
	json_add_text(json, "first", first);
	json_add_text(json, "second", second);
}

static struct json_object *comparison_to_json(const struct view *view)
{
	struct json_object *json = must(json_object_new_object());

	json_add_text(json, "format", COMPARISON_FORMAT);
	json_add_u64(json, "version", COMPARISON_VERSION);
	json_add_text(json, "first", view->names[0]);
	json_add_text(json, "second", view->names[1]);
	view_each_difference(view, json_difference, json_add_array(json, "differences"));
	view_each_line(view, json_line, json_add_array(json, "figures"));
	return json;
}

void view_print(const struct view *view, struct output *out, enum format format)
{
	bool pair = view->count > 1;

	if (format == FORMAT_JSON)
		json_print(out, pair ? comparison_to_json(view) : result_to_json(view->results[0]),
			   format);
	else if (format == FORMAT_CSV)
		print_csv(view, out);
	else if (format == FORMAT_HTML)
		print_page(view, out);
	else if (pair)
		print_comparison(view, out);
	else
		print_summary(view->results[0], out);
}
