/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One self-contained HTML page of notes, tables and charts, in the order they are added. All
 * strings are copied, may hold any bytes, and are shown as text.
 */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include <stdio.h>

struct hist;
struct json_object;

enum page_unit {
	PAGE_NUMBER,
	PAGE_NS, /* a time; its axis is logarithmic if the values span over a hundredfold */
	PAGE_ELAPSED, /* a time, on an axis that is always linear */
	PAGE_PERCENTILE, /* 0 to 100, on an axis that stretches the tail */
};

enum page_style {
	PAGE_LINES,
	PAGE_BARS
};

struct json_object *page_new(const char *title);

/* Writes the page and frees it, with all that was added. */
void page_write(struct json_object *page, FILE *out);

void page_heading(struct json_object *page, const char *text);
void page_note(struct json_object *page, const char *text);
void page_warning(struct json_object *page, const char *text);

/* @columns ends with NULL. Cells fill the table row by row. */
struct json_object *page_table(struct json_object *page, const char *const *columns);
void page_cell(struct json_object *table, const char *text);
void page_cell_value(struct json_object *table, enum page_unit unit, double value);

/* Charts that follow one another stand side by side. */
struct json_object *page_chart(struct json_object *page, const char *title, enum page_style style);
void page_axes(struct json_object *chart, const char *x_name, enum page_unit x_unit,
	       const char *y_name, enum page_unit y_unit);

/* Names the next of x = 0, 1, 2... in a chart of bars, which has no other places. */
void page_category(struct json_object *chart, const char *name);

/* A level line, such as a budget. */
void page_limit(struct json_object *chart, const char *name, double y);

/* Series of one name have one colour throughout the page. A lone series of bars needs no name. */
struct json_object *page_series(struct json_object *chart, const char *name);
void page_point(struct json_object *series, double x, double y);

/* A point with a whisker from @low to @high. */
void page_point_spread(struct json_object *series, double x, double y, double low, double high);

/* A chart of times by percentile, and one curve in it. An empty histogram adds none. */
struct json_object *page_curves(struct json_object *page, const char *title);
void page_curve(struct json_object *chart, const char *name, const struct hist *hist);

/* Adds an empty section, which the page's script draws by its @type. */
struct json_object *page_section(struct json_object *page, const char *type);

/* Adds @text as json_add_text() does, but with control characters spelt out. */
void page_add_text(struct json_object *parent, const char *key, const char *text);

#endif
