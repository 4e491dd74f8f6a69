// SPDX-License-Identifier: GPL-2.0
/* The page is a fixed shell, its content as JSON, and the scripts that draw that content. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "assets.h"
#include "page.h"
#include "trace/hist.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/message.h"

#define CURVE_STEPS_PER_NINE 24

static const char *const unit_names[] = {
	[PAGE_NUMBER] = "number",
	[PAGE_NS] = "ns",
	[PAGE_ELAPSED] = "elapsed",
	[PAGE_PERCENTILE] = "percentile",
};

static struct json_object *member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

/* JSON has no infinity and no NaN. */
static void add_number(struct json_object *parent, const char *key, double value)
{
	json_add(parent, key, must(json_object_new_double(isfinite(value) ? value : 0)));
}

void page_add_text(struct json_object *parent, const char *key, const char *text)
{
	char *shown = escaped_copy(text, ESCAPE_TERMINAL);

	json_add_text(parent, key, shown);
	free(shown);
}

struct json_object *page_new(const char *title)
{
	struct json_object *page = must(json_object_new_object());

	page_add_text(page, "title", title);
	json_add_array(page, "sections");
	return page;
}

/* Without a '<', nothing can end the script element or open a comment in it. */
static void write_data(struct json_object *page, FILE *out)
{
	const char *text = json_object_to_json_string_ext(page, JSON_C_TO_STRING_PLAIN);

	for (text = must((void *)text); *text;) {
		size_t plain = strcspn(text, "<");

		fwrite(text, 1, plain, out);
		text += plain;
		if (*text) {
			fputs("\\u003c", out);
			text++;
		}
	}
}

void page_write(struct json_object *page, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<title>evsched</title>\n",
	      out);
	fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n", page_css);
	fputs("<noscript>This report is drawn by a script.</noscript>\n<main></main>\n"
	      "<script type=\"application/json\" id=\"data\">",
	      out);
	write_data(page, out);
	fprintf(out, "</script>\n<script>\n%sshowPage();\n</script>\n</body>\n</html>\n",
		page_script);
	json_object_put(page);
}

struct json_object *page_section(struct json_object *page, const char *type)
{
	struct json_object *section = json_add_object(member(page, "sections"), NULL);

	json_add_text(section, "type", type);
	return section;
}

void page_heading(struct json_object *page, const char *text)
{
	page_add_text(page_section(page, "heading"), "text", text);
}

void page_note(struct json_object *page, const char *text)
{
	page_add_text(page_section(page, "note"), "text", text);
}

void page_warning(struct json_object *page, const char *text)
{
	page_add_text(page_section(page, "warning"), "text", text);
}

struct json_object *page_table(struct json_object *page, const char *const *columns)
{
	struct json_object *table = page_section(page, "table");
	struct json_object *names = json_add_array(table, "columns");

	for (; *columns; columns++)
		page_add_text(names, NULL, *columns);
	json_add_array(table, "cells");
	return table;
}

void page_cell(struct json_object *table, const char *text)
{
	page_add_text(member(table, "cells"), NULL, text);
}

void page_cell_value(struct json_object *table, enum page_unit unit, double value)
{
	struct json_object *cell = json_add_array(member(table, "cells"), NULL);

	json_add_text(cell, NULL, unit_names[unit]);
	add_number(cell, NULL, value);
}

struct json_object *page_chart(struct json_object *page, const char *title, enum page_style style)
{
	struct json_object *chart = page_section(page, "chart");

	page_add_text(chart, "title", title);
	json_add_bool(chart, "bars", style == PAGE_BARS);
	json_add_array(chart, "categories");
	json_add_array(chart, "limits");
	json_add_array(chart, "series");
	page_axes(chart, "", PAGE_NUMBER, "", PAGE_NUMBER);
	return chart;
}

static void add_axis(struct json_object *chart, const char *key, const char *name,
		     enum page_unit unit)
{
	struct json_object *axis = json_add_object(chart, key);

	page_add_text(axis, "name", name);
	json_add_text(axis, "unit", unit_names[unit]);
}

void page_axes(struct json_object *chart, const char *x_name, enum page_unit x_unit,
	       const char *y_name, enum page_unit y_unit)
{
	add_axis(chart, "x", x_name, x_unit);
	add_axis(chart, "y", y_name, y_unit);
}

void page_category(struct json_object *chart, const char *name)
{
	page_add_text(member(chart, "categories"), NULL, name);
}

void page_limit(struct json_object *chart, const char *name, double y)
{
	struct json_object *limit = json_add_object(member(chart, "limits"), NULL);

	page_add_text(limit, "name", name);
	add_number(limit, "y", y);
}

struct json_object *page_series(struct json_object *chart, const char *name)
{
	struct json_object *series = json_add_object(member(chart, "series"), NULL);

	page_add_text(series, "name", name);
	return json_add_array(series, "points");
}

static struct json_object *add_point(struct json_object *series, double x, double y)
{
	struct json_object *point = json_add_array(series, NULL);

	add_number(point, NULL, x);
	add_number(point, NULL, y);
	return point;
}

void page_point(struct json_object *series, double x, double y)
{
	add_point(series, x, y);
}

void page_point_spread(struct json_object *series, double x, double y, double low, double high)
{
	struct json_object *point = add_point(series, x, y);

	add_number(point, NULL, low);
	add_number(point, NULL, high);
}

struct json_object *page_curves(struct json_object *page, const char *title)
{
	struct json_object *chart = page_chart(page, title, PAGE_LINES);

	page_axes(chart, "percentile", PAGE_PERCENTILE, "", PAGE_NS);
	return chart;
}

/* The curve ends at the maximum, where the samples run out: n of them say nothing past 1 - 1/n. */
void page_curve(struct json_object *chart, const char *name, const struct hist *hist)
{
	struct json_object *series;
	int steps;

	if (!hist->count)
		return;
	series = page_series(chart, name);
	steps = ceil(log10((double)hist->count) * CURVE_STEPS_PER_NINE);
	for (int step = 0; step < steps; step++) {
		double percent = 100 - 100 * pow(10, -(double)step / CURVE_STEPS_PER_NINE);

		page_point(series, percent, (double)hist_percentile(hist, percent));
	}
	page_point(series, 100 - 100 / (double)hist->count, (double)hist->max);
}
