// SPDX-License-Identifier: GPL-2.0
/* A result, or two, as a page of charts and tables. */
#include <stdlib.h>
#include <string.h>

#include "report/page/page.h"
#include "util/json.h"
#include "verdicts.h"
#include "view.h"

/* Past this, the tables have the rest. */
#define CHARTED_ROWS_MAX 24

/*
 * The swept values of all results, in order. If they are numbers or times, @unit and @at place
 * them on an axis; else they are categories.
 */
struct axis {
	const char *values[VIEW_MAX * RESULT_POINTS_MAX];
	double at[VIEW_MAX * RESULT_POINTS_MAX];
	size_t count;
	enum page_unit unit;
	bool numeric;
};

struct plot {
	const struct view *view;
	struct json_object *page;
	struct json_object *table;
	struct axis axis;
	const struct row *rows[CHARTED_ROWS_MAX * SCOPES];
	size_t nr_rows;
};

static struct phrase join(const char *first, const char *between, const char *second)
{
	return phrase("%s%s%s", first ?: "", first && second ? between : "", second ?: "");
}

static enum page_unit unit_of(const struct metric *metric)
{
	return metric_is_time(metric) ? PAGE_NS : PAGE_NUMBER;
}

static bool place_value(struct axis *axis, size_t i)
{
	struct error error;
	uint64_t whole;

	if (!parse_u64(axis->values[i], &whole, &error)) {
		axis->at[i] = whole;
	} else if (!parse_time(axis->values[i], &whole, &error)) {
		axis->at[i] = whole;
		axis->unit = PAGE_NS;
	} else if (parse_rate(axis->values[i], &axis->at[i], &error)) {
		return false;
	}
	return !i || axis->at[i] > axis->at[i - 1];
}

static void make_axis(struct axis *axis, const struct view *view)
{
	for (int i = 0; i < view->count; i++) {
		for (size_t p = 0; p < view->results[i]->nr_points; p++) {
			const char *value = view->results[i]->points[p].value;

			if (!i || !result_find_point(view->results[0], value))
				axis->values[axis->count++] = value;
		}
	}
	/* Two values are a choice more often than a trend. */
	axis->numeric = axis->count > 2;
	for (size_t i = 0; i < axis->count && axis->numeric; i++)
		axis->numeric = place_value(axis, i);
}

static void choose_rows(struct plot *plot)
{
	const struct figures *first = &plot->view->results[0]->points[0].total;
	size_t counts[SCOPES] = { 0 };

	for (int i = 0; i < plot->view->count; i++) {
		const struct figures *figures = &plot->view->results[i]->points[0].total;

		for (size_t r = 0; r < figures->nr_rows; r++) {
			const struct row *row = &figures->rows[r];

			if ((!i || !figures_find(first, row->scope, row->name)) &&
			    counts[row->scope]++ < CHARTED_ROWS_MAX)
				plot->rows[plot->nr_rows++] = row;
		}
	}
	if (counts[SCOPE_LABEL] > CHARTED_ROWS_MAX || counts[SCOPE_LOOP] > CHARTED_ROWS_MAX)
		page_note(plot->page, "Only the first labels and loops are charted.");
}

/* A result's name, where there are two. Their files' names may be long, and nearly alike. */
static const char *side_name(const struct plot *plot, int side)
{
	if (plot->view->count < 2)
		return NULL;
	return side ? "second" : "first";
}

static struct reading read_at(const struct plot *plot, const struct metric *metric, int side,
			      size_t value, const struct row *row)
{
	return metric_read(metric,
			   result_find_point(plot->view->results[side], plot->axis.values[value]),
			   row->name);
}

static bool ever_above_zero(const struct plot *plot, const struct metric *metric,
			    const struct row *row)
{
	if (row->scope != measures[metric->measure].scope)
		return false;
	for (int side = 0; side < plot->view->count; side++)
		for (size_t i = 0; i < plot->axis.count; i++)
			if (read_at(plot, metric, side, i, row).high > 0)
				return true;
	return false;
}

static void add_reading(struct json_object *series, double x, struct reading reading)
{
	if (reading.runs > 1)
		page_point_spread(series, x, reading.value, reading.low, reading.high);
	else if (reading.runs)
		page_point(series, x, reading.value);
}

/* The swept key along x, and a series for each row of each result. */
static void chart_sweep(struct plot *plot, const struct metric *metric)
{
	const struct axis *axis = &plot->axis;
	struct json_object *chart = page_chart(plot->page, metric->name,
					       axis->numeric ? PAGE_LINES : PAGE_BARS);

	page_axes(chart, plot->view->results[0]->sweep, axis->numeric ? axis->unit : PAGE_NUMBER,
		  metric->name, unit_of(metric));
	for (size_t i = 0; i < axis->count && !axis->numeric; i++)
		page_category(chart, axis->values[i]);
	for (size_t r = 0; r < plot->nr_rows; r++) {
		const struct row *row = plot->rows[r];

		if (!ever_above_zero(plot, metric, row))
			continue;
		for (int side = 0; side < plot->view->count; side++) {
			struct json_object *series =
				page_series(chart,
					    join(side_name(plot, side), ": ", row->name).text);

			for (size_t i = 0; i < axis->count; i++)
				add_reading(series, axis->numeric ? axis->at[i] : i,
					    read_at(plot, metric, side, i, row));
		}
	}
}

/* The rows along x, and a bar for each result. */
static void chart_rows(struct plot *plot, const struct metric *metric)
{
	struct json_object *chart = page_chart(plot->page, metric->name, PAGE_BARS);
	enum scope scope = measures[metric->measure].scope;

	page_axes(chart, scope_names[scope], PAGE_NUMBER, metric->name, unit_of(metric));
	for (int side = 0; side < plot->view->count; side++) {
		struct json_object *series = page_series(chart, side_name(plot, side) ?: "");
		size_t x = 0;

		for (size_t r = 0; r < plot->nr_rows; r++) {
			if (plot->rows[r]->scope != scope)
				continue;
			if (!side)
				page_category(chart, plot->rows[r]->name);
			add_reading(series, x++, read_at(plot, metric, side, 0, plot->rows[r]));
		}
	}
}

static void chart_figures(struct plot *plot)
{
	static const char *const charted[] = { "wait.mean", "wait.p99",	     "late", "refused",
					       "missed",    "missed_frames", "ran",  "frames" };

	page_heading(plot->page, plot->view->results[0]->sweep ? "The sweep" : "Figures");
	if (plot->view->results[0]->points[0].nr_runs > 1)
		page_note(plot->page, "Whiskers span the repeats. Counts are the mean of a run.");
	for (size_t i = 0; i < ARRAY_SIZE(charted); i++) {
		bool telling = false;
		struct metric metric;
		struct error error;

		metric_parse(&metric, charted[i], &error);
		for (size_t r = 0; r < plot->nr_rows && !telling; r++)
			telling = ever_above_zero(plot, &metric, plot->rows[r]);
		if (telling && plot->view->results[0]->sweep)
			chart_sweep(plot, &metric);
		else if (telling)
			chart_rows(plot, &metric);
	}
}

static void add_curves(struct plot *plot, struct json_object *chart, const char *label)
{
	for (int side = 0; side < plot->view->count; side++) {
		const struct result *result = plot->view->results[side];

		for (size_t p = 0; p < result->nr_points; p++) {
			const struct point *point = &result->points[p];
			const struct row *row = figures_find(&point->total, SCOPE_LABEL, label);

			if (row)
				page_curve(chart,
					   join(side_name(plot, side), ": ", point->value).text,
					   &row->hists[MEASURE_WAIT]);
		}
	}
}

/* A chart holds what is to be compared: the labels of one run, or else the runs of one label. */
static void chart_curves(struct plot *plot)
{
	bool alone = plot->view->count == 1 && !plot->view->results[0]->sweep;
	struct json_object *waits = NULL, *runs = NULL;

	page_heading(plot->page, "Percentiles");
	if (alone) {
		waits = page_curves(plot->page, "wait");
		runs = page_curves(plot->page, "run time");
	}
	for (size_t r = 0; r < plot->nr_rows; r++) {
		const struct row *row = plot->rows[r];

		if (row->scope != SCOPE_LABEL)
			continue;
		if (alone) {
			page_curve(waits, row->name, &row->hists[MEASURE_WAIT]);
			page_curve(runs, row->name, &row->hists[MEASURE_RUN]);
		} else {
			waits = page_curves(plot->page, join("wait", " of ", row->name).text);
			add_curves(plot, waits, row->name);
		}
	}
}

static void add_difference(const char *key, const char *first, const char *second, void *arg)
{
	struct plot *plot = arg;
	const char *const columns[] = { "setting", side_name(plot, 0), side_name(plot, 1), NULL };

	if (!plot->table) {
		page_heading(plot->page, "Settings that differ");
		plot->table = page_table(plot->page, columns);
	}
	page_cell(plot->table, key);
	page_cell(plot->table, first);
	page_cell(plot->table, second);
}

static void add_line(const struct line *line, void *arg)
{
	struct plot *plot = arg;

	if (line->value)
		page_cell(plot->table, line->value);
	page_cell(plot->table, join(line->row->name, ".", line->metric->name).text);
	for (int i = 0; i < plot->view->count; i++) {
		if (line->readings[i].runs)
			page_cell_value(plot->table, unit_of(line->metric),
					line->readings[i].value);
		else
			page_cell(plot->table, "-");
		page_cell(plot->table, spread_text(line->metric, &line->readings[i]).text);
	}
	if (plot->view->count > 1) {
		page_cell(plot->table, change_text(line).text);
		page_cell(plot->table, verdict_names[line->verdict]);
	}
}

static void add_figures(struct plot *plot)
{
	const struct view *view = plot->view;
	const char *const columns[] = {
		view->results[0]->sweep,
		"figure",
		side_name(plot, 0) ?: "value",
		"spread",
		side_name(plot, 1),
		"spread",
		"change",
		"verdict",
		NULL,
	};

	page_heading(plot->page, "All figures");
	plot->table = page_table(plot->page, columns + !columns[0]);
	view_each_line(view, add_line, plot);
}

static void add_results(struct plot *plot)
{
	const struct view *view = plot->view;

	if (view->count > 1)
		page_heading(plot->page, "The results");
	for (int i = 0; i < view->count; i++) {
		const struct result *result = view->results[i];
		char *how = formatted("%s%s: %s; %s", join(side_name(plot, i), ", ", "").text,
				      view->names[i], runs_text(result).text,
				      machine_text(result).text);

		page_note(plot->page, how);
		free(how);
	}
}

void print_page(const struct view *view, struct output *out)
{
	struct plot *plot = must(calloc(1, sizeof(*plot)));
	char *title = view->count > 1 ? formatted("%s against %s", basename(view->names[0]),
						  basename(view->names[1])) :
					formatted("%s", view->names[0]);

	plot->view = view;
	plot->page = page_new(title);
	free(title);
	if (view->count > 1)
		add_verdicts(plot->page, view);
	add_results(plot);
	if (view->count > 1)
		view_each_difference(view, add_difference, plot);
	make_axis(&plot->axis, view);
	choose_rows(plot);
	chart_figures(plot);
	chart_curves(plot);
	add_figures(plot);
	page_write(plot->page, out->file);
	free(plot);
}
