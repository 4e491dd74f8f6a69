// SPDX-License-Identifier: GPL-2.0
/* A row for each callback, in the order that they ran, and one for each turn and each gap. */
#include "formats.h"
#include "util/escape.h"
#include "util/put.h"

#define ROW_MAX 1024

enum column {
	COLUMN_TYPE,
	COLUMN_LOOP,
	COLUMN_ID,
	COLUMN_PARENT,
	COLUMN_QUEUE,
	COLUMN_PRIO,
	COLUMN_LABEL,
	COLUMN_PID,
	COLUMN_DUE,
	COLUMN_START,
	COLUMN_WAIT,
	COLUMN_RUN,
	COLUMN_MISSED,
	COLUMN_LOST,
	COLUMNS
};

static const char *const names[COLUMNS] = {
	[COLUMN_TYPE] = "type",	     [COLUMN_LOOP] = "loop",	[COLUMN_ID] = "id",
	[COLUMN_PARENT] = "parent",  [COLUMN_QUEUE] = "queue",	[COLUMN_PRIO] = "prio",
	[COLUMN_LABEL] = "label",    [COLUMN_PID] = "pid",	[COLUMN_DUE] = "due_ns",
	[COLUMN_START] = "start_ns", [COLUMN_WAIT] = "wait_ns", [COLUMN_RUN] = "run_ns",
	[COLUMN_MISSED] = "missed",  [COLUMN_LOST] = "lost",
};

struct rows {
	FILE *file;
	bool csv;
};

/* Cells are added from left to right; those left out are empty in CSV and absent in JSON. */
struct row {
	const struct rows *rows;
	enum column column;
	char *end;
	char text[ROW_MAX];
};

static inline void begin_cell(struct row *row, enum column column)
{
	if (!row->rows->csv)
		row->end = put(put(put(row->end, column ? ",\"" : "{\""), names[column]), "\":");
	for (; row->rows->csv && row->column < column; row->column++)
		*row->end++ = ',';
}

static inline void add_number(struct row *row, enum column column, uint64_t value)
{
	begin_cell(row, column);
	row->end = put_number(row->end, value);
}

static inline void add_word(struct row *row, enum column column, const char *word)
{
	begin_cell(row, column);
	row->end = row->rows->csv ? put(row->end, word) : put(put(put(row->end, "\""), word), "\"");
}

static void begin_row(struct row *row, const struct rows *rows, const char *type, uint64_t loop)
{
	row->rows = rows;
	row->column = COLUMN_TYPE;
	row->end = row->text;
	add_word(row, COLUMN_TYPE, type);
	add_number(row, COLUMN_LOOP, loop);
}

static void end_row(struct row *row)
{
	if (row->rows->csv)
		begin_cell(row, COLUMNS - 1);
	row->end = put(row->end, row->rows->csv ? "\n" : "}\n");
	fwrite(row->text, 1, row->end - row->text, row->rows->file);
}

static void put_callback(const struct rows *rows, const struct evsched_event *event)
{
	const bool ended = event->type == EVSCHED_EV_END;
	const uint64_t start = event_start(event);
	struct row row;

	begin_row(&row, rows, ended ? "callback" : "unfinished", event->loop);
	add_number(&row, COLUMN_ID, event->id);
	add_number(&row, COLUMN_PARENT, event->parent);
	add_word(&row, COLUMN_QUEUE, kind_name(event->kind));
	if (event->kind == EVSCHED_TASK)
		add_word(&row, COLUMN_PRIO, prio_name(event->prio));
	begin_cell(&row, COLUMN_LABEL);
	row.end = escape(row.end, event->label, EVSCHED_LABEL_SIZE,
			 rows->csv ? ESCAPE_CSV : ESCAPE_JSON);
	add_number(&row, COLUMN_PID, event->pid);
	add_number(&row, COLUMN_DUE, event->due);
	add_number(&row, COLUMN_START, start);
	add_number(&row, COLUMN_WAIT, time_between(event->due, start));
	if (ended)
		add_number(&row, COLUMN_RUN, event->value);
	add_number(&row, COLUMN_MISSED, event->missed);
	end_row(&row);
}

static void put_turn(const struct rows *rows, const struct evsched_event *end)
{
	struct row row;

	begin_row(&row, rows, "turn", end->loop);
	add_number(&row, COLUMN_ID, end->id);
	add_number(&row, COLUMN_PID, end->pid);
	add_number(&row, COLUMN_DUE, end->due);
	add_number(&row, COLUMN_START, event_start(end));
	add_number(&row, COLUMN_WAIT, time_between(end->due, event_start(end)));
	add_number(&row, COLUMN_RUN, end->value);
	end_row(&row);
}

/* A loop's state is the start of a callback whose end has not been seen, or zeros. */
static void put_unfinished(void *rows, struct trace_loop *loop)
{
	struct evsched_event *started = loop->state;

	if (started->type)
		put_callback(rows, started);
	started->type = 0;
}

static void put_event(void *rows, struct trace_loop *loop, const struct evsched_event *event)
{
	struct evsched_event *started = loop->state;
	struct row row;

	if (event->type == EVSCHED_EV_END && event->id == started->id)
		started->type = 0;
	if (event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_END)
		put_unfinished(rows, loop);

	if (event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_RUNNING) {
		*started = *event;
	} else if (event->type == EVSCHED_EV_END) {
		put_callback(rows, event);
	} else if (event->type == TRACE_EV_TURN_END) {
		put_turn(rows, event);
	} else if (event_lost(event)) {
		begin_row(&row, rows, "gap", loop->identity.loop);
		add_number(&row, COLUMN_LOST, event_lost(event));
		end_row(&row);
	}
}

void write_rows(struct trace *trace, struct output *out, enum format format)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct evsched_event),
		.event = put_event,
		.end = put_unfinished,
	};
	struct rows rows = { out->file, format == FORMAT_CSV };

	for (enum column column = 0; rows.csv && column < COLUMNS; column++)
		fprintf(out->file, "%s%c", names[column], column == COLUMNS - 1 ? '\n' : ',');
	trace_walk(trace, &visitor, &rows);
}
