// SPDX-License-Identifier: GPL-2.0
/* A result, and the comparison of two, as tables for a terminal. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/escape.h"
#include "view.h"

#define COLUMNS_MAX 12

/* Cells are escaped, and gathered first so that each column is as wide as it needs to be. */
struct table {
	struct cell {
		char *text;
		unsigned int column;
		enum colour colour;
	} * cells;
	size_t count;
	unsigned int column;
	int widths[COLUMNS_MAX];
	bool right[COLUMNS_MAX];
};

static struct cell *add_text(struct table *table, const char *text)
{
	char *escaped = escaped_copy(text, ESCAPE_TERMINAL);
	int *width = &table->widths[table->column];

	if (text_width(escaped) > *width)
		*width = text_width(escaped);
	table->cells = must_grow(table->cells, table->count, sizeof(*table->cells));
	table->cells[table->count] = (struct cell){ escaped, table->column++, COLOUR_OFF };
	return &table->cells[table->count++];
}

static void add_right(struct table *table, const char *text)
{
	table->right[table->column] = true;
	add_text(table, text);
}

static void add_metric(struct table *table, const struct metric *metric, const struct row *row)
{
	double value;

	add_right(table, metric_value(metric, row, &value) ? metric_text(metric, value).text : "-");
}

/* Prints the table after a blank line, unless it has only its heading, and empties it. */
static void flush(struct table *table, struct output *out)
{
	bool heading = true,
	     empty = table->count && table->cells[table->count - 1].column == table->count - 1;
	int blanks = 0;

	for (size_t i = 0; i < table->count && !empty; i++) {
		const struct cell *cell = &table->cells[i];
		int spare = table->widths[cell->column] - text_width(cell->text);
		enum colour shade;

		if (!cell->column) {
			fputc('\n', out->file);
			heading = !i;
			blanks = 0;
		}
		shade = heading ? COLOUR_BOLD : cell->colour;
		blanks += table->right[cell->column] ? spare : 0;
		if (*cell->text) {
			fprintf(out->file, "%*s%s%s%s", blanks, "", shade ? colour(out, shade) : "",
				cell->text, shade ? colour(out, COLOUR_OFF) : "");
			blanks = 0;
		}
		blanks += (table->right[cell->column] ? 0 : spare) + 2;
	}
	if (!empty)
		fputc('\n', out->file);
	while (table->count)
		free(table->cells[--table->count].text);
	free(table->cells);
	*table = (struct table){ 0 };
}

/* Begins a row with the swept value, if there is one, and a name. */
static void begin_row(struct table *table, const char *value, const char *name)
{
	table->column = 0;
	if (value)
		add_text(table, value);
	add_text(table, name);
}

static void print_text_line(struct output *out, const char *name, const char *text)
{
	if (name) {
		escape_print(out->file, name, ESCAPE_TERMINAL);
		fputs(": ", out->file);
	}
	escape_print(out->file, text, ESCAPE_TERMINAL);
	fputc('\n', out->file);
}

/* With repeats, a last column has the spread of columns[spread]. */
static void print_rows(const struct result *result, const char *title, const struct metric *columns,
		       size_t count, size_t spread, struct output *out)
{
	bool repeated = result->points[0].nr_runs > 1 && spread < count;
	struct table table = { 0 };
	char heading[48];

	begin_row(&table, result->sweep, title);
	for (size_t i = 0; i < count; i++)
		add_right(&table, columns[i].name);
	if (repeated) {
		snprintf(heading, sizeof(heading), "%s of a run", columns[spread].name);
		add_text(&table, heading);
	}

	for (const struct point *point = result->points; point < result->points + result->nr_points;
	     point++) {
		for (size_t r = 0; r < point->total.nr_rows; r++) {
			const struct row *row = &point->total.rows[r];
			struct reading reading;

			if (row->scope != measures[columns->measure].scope)
				continue;
			begin_row(&table, point->value, row->name);
			for (size_t i = 0; i < count; i++)
				add_metric(&table, &columns[i], row);
			if (!repeated)
				continue;
			reading = metric_read(&columns[spread], point, row->name);
			add_text(&table, spread_text(&columns[spread], &reading).text);
		}
	}
	flush(&table, out);
}

static void print_times(const struct result *result, enum measure measure, struct output *out)
{
	const struct metric columns[] = {
		{ "count", measure, .statistic = STATISTIC_COUNT },
		{ "mean", measure, .statistic = STATISTIC_MEAN },
		{ "p50", measure, .percent = 50 },
		{ "p90", measure, .percent = 90 },
		{ "p99", measure, .percent = 99 },
		{ "max", measure, .percent = 100 },
	};

	print_rows(result, measures[measure].name, columns, ARRAY_SIZE(columns), 4, out);
}

static void print_items(const struct result *result, struct output *out)
{
	struct metric columns[COLUMNS_MAX];
	size_t count = 0;

	for (enum measure measure = MEASURE_REFUSED; measure <= MEASURE_WAITING; measure++)
		columns[count++] = (struct metric){ measures[measure].name, .measure = measure };
	columns[count++] = (struct metric){ "oldest", MEASURE_WAITING_AGE, .percent = 100 };
	print_rows(result, "items", columns, count, SIZE_MAX, out);
}

void print_summary(const struct result *result, struct output *out)
{
	static const struct metric loops[] = {
		{ "callbacks", .measure = MEASURE_CALLBACKS },
		{ "busy", .measure = MEASURE_BUSY },
		{ "frames", .measure = MEASURE_FRAMES },
		{ "missed", .measure = MEASURE_MISSED_FRAMES },
	};
	static const struct metric hogs[] = { { "cpu", .measure = MEASURE_CPU } };

	print_text_line(out, result->name, runs_text(result).text);
	print_text_line(out, NULL, machine_text(result).text);
	print_times(result, MEASURE_WAIT, out);
	print_times(result, MEASURE_RUN, out);
	print_items(result, out);
	print_rows(result, "loop", loops, ARRAY_SIZE(loops), 3, out);
	print_rows(result, "hog", hogs, ARRAY_SIZE(hogs), 0, out);
}

static void add_difference(const char *key, const char *first, const char *second, void *table)
{
	begin_row(table, NULL, key);
	add_text(table, first);
	add_text(table, second);
}

struct comparison {
	struct table table;
	bool spread;
	bool unrepeated;
};

static void add_line(const struct line *line, void *arg)
{
	struct comparison *comparison = arg;
	struct table *table = &comparison->table;
	char name[2 * EVSCHED_LABEL_SIZE];

	snprintf(name, sizeof(name), "%s.%s", line->row->name, line->metric->name);
	begin_row(table, line->value, name);
	for (int i = 0; i < VIEW_MAX; i++) {
		const struct reading *reading = &line->readings[i];

		add_right(table,
			  reading->runs ? metric_text(line->metric, reading->value).text : "-");
		if (comparison->spread)
			add_text(table, spread_text(line->metric, reading).text);
	}
	add_right(table, change_text(line).text);
	add_text(table, verdict_names[line->verdict])->colour = line->verdict <= VERDICT_WITHIN ?
									COLOUR_DIM :
									COLOUR_YELLOW;
	comparison->unrepeated |= line->verdict == VERDICT_UNREPEATED;
}

void print_comparison(const struct view *view, struct output *out)
{
	static const char *const sides[VIEW_MAX] = { "first", "second" };
	struct comparison comparison = { 0 };
	struct table *table = &comparison.table;

	for (int i = 0; i < VIEW_MAX; i++) {
		fprintf(out->file, "%-7s", sides[i]);
		print_text_line(out, view->names[i], runs_text(view->results[i]).text);
		comparison.spread |= view->results[i]->points[0].nr_runs > 1;
	}
	add_difference("setting", sides[0], sides[1], table);
	view_each_difference(view, add_difference, table);
	flush(table, out);

	begin_row(table, view->results[0]->sweep, "figure");
	for (int i = 0; i < VIEW_MAX; i++) {
		add_right(table, sides[i]);
		if (comparison.spread)
			add_text(table, "spread");
	}
	add_right(table, "change");
	add_text(table, "verdict");
	view_each_line(view, add_line, &comparison);
	flush(table, out);
	if (comparison.unrepeated &&
	    (view->results[0]->points[0].nr_runs < 2 || view->results[1]->points[0].nr_runs < 2))
		fputs("\nA single run has no spread. To tell a difference from chance, run both with --repeat 5.\n",
		      out->file);
}
