// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "codec.h"
#include "event.h"
#include "util/escape.h"
#include "util/put.h"
#include "util/units.h"

#define JSONL_VERSION 1

/* The widths of the columns. A longer value pushes the rest of its line to the right. */
enum {
	SEQ = 5,
	TIME = 9,
	TYPE = 7,
	QUEUE = 15,
	LABEL = 15,
	ID = 6,
	SPAN = 7
};

const char *const kind_names[EVSCHED_KINDS] = {
	[EVSCHED_TASK] = "task",   [EVSCHED_JOB] = "job",   [EVSCHED_TICK] = "tick",
	[EVSCHED_FRAME] = "frame", [EVSCHED_IDLE] = "idle", [EVSCHED_PAINT] = "paint",
};

const char *const prio_names[EVSCHED_PRIOS] = {
	[EVSCHED_NORMAL] = "normal",
	[EVSCHED_URGENT] = "urgent",
	[EVSCHED_BACKGROUND] = "background",
};

static const char *name_in(const char *const *names, size_t count, unsigned int index)
{
	return index < count && names[index] ? names[index] : "?";
}

const char *kind_name(unsigned int kind)
{
	return name_in(kind_names, EVSCHED_KINDS, kind);
}

const char *prio_name(unsigned int prio)
{
	static const char *const lanes[EVSCHED_PRIOS] = { "normal+", "urgent+", "background+" };

	return name_in(prio & EVSCHED_CONTINUATION ? lanes : prio_names, EVSCHED_PRIOS,
		       prio & ~EVSCHED_CONTINUATION);
}

const char *queue_name(unsigned int kind, unsigned int prio)
{
	static const char *const names[] = {
		[EVSCHED_NORMAL] = "task",
		[EVSCHED_URGENT] = "task/urgent",
		[EVSCHED_BACKGROUND] = "task/background",
		[EVSCHED_NORMAL | EVSCHED_CONTINUATION] = "task/normal+",
		[EVSCHED_URGENT | EVSCHED_CONTINUATION] = "task/urgent+",
		[EVSCHED_BACKGROUND | EVSCHED_CONTINUATION] = "task/background+",
	};

	return kind == EVSCHED_TASK ? name_in(names, ARRAY_SIZE(names), prio) : kind_name(kind);
}

const char *event_type_name(unsigned int type)
{
	static const char *const names[] = {
		[EVSCHED_EV_POST] = "post",
		[EVSCHED_EV_START] = "start",
		[EVSCHED_EV_END] = "end",
		[EVSCHED_EV_CANCEL] = "cancel",
		[EVSCHED_EV_FRAME] = "frame",
		[EVSCHED_EV_PRIO] = "prio",
		[EVSCHED_EV_SLEEP] = "sleep",
		[EVSCHED_EV_WAKE] = "wake",
		[EVSCHED_EV_LOOP] = "loop",
		[EVSCHED_EV_RUNNING] = "running",
		[EVSCHED_EV_WAITING] = "waiting",
		[EVSCHED_EV_GAP] = "gap",
		[TRACE_EV_SCHED] = "sched",
		[TRACE_EV_OFF_CPU] = "off-cpu",
		[TRACE_EV_SCHED_GAP] = "sched-gap",
		[TRACE_EV_STOP] = "stop",
		[TRACE_EV_NOTE] = "note",
		[TRACE_EV_SAMPLE] = "sample",
		[TRACE_EV_TURN] = "turn",
		[TRACE_EV_TURN_END] = "turn-end",
		[TRACE_EV_TURN_RUNNING] = "turn-running",
	};

	return name_in(names, ARRAY_SIZE(names), type);
}

const char *loop_engine(const struct evsched_event *identity)
{
	if (identity->flags & TRACE_F_ATTACHED)
		return "attached";
	return identity->loop ? "kernel" : "user";
}

uint64_t event_wait(const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_START)
		return time_between(event->due, event->time);
	if (event->type == EVSCHED_EV_END)
		return time_between(event->due, event_start(event));
	return 0;
}

static bool is_about_item(const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_POST:
	case EVSCHED_EV_START:
	case EVSCHED_EV_END:
	case EVSCHED_EV_CANCEL:
	case EVSCHED_EV_PRIO:
	case EVSCHED_EV_RUNNING:
	case EVSCHED_EV_WAITING:
		return true;
	default:
		return false;
	}
}

static char *left_cell(char *p, const char *text, int width)
{
	*p++ = ' ';
	return put_blanks(put(p, text), width - text_width(text));
}

static char *right_cell(char *p, const char *text, int width)
{
	*p++ = ' ';
	return put(put_blanks(p, width - (int)strlen(text)), text);
}

static char *id_cell(char *p, uint64_t id)
{
	return id ? put_digits(put(p, " "), id, ID, ' ') : right_cell(p, "-", ID);
}

static char *put_heading(char *p, const struct event_printer *printer)
{
	p = put(p, colour(printer->out, COLOUR_BOLD));
	p = right_cell(right_cell(p, "SEQ", SEQ - 1), "TIME", TIME);
	if (printer->all)
		p = left_cell(p, "EVENT", TYPE);
	p = left_cell(left_cell(p, "QUEUE", QUEUE), "LABEL", LABEL);
	p = right_cell(right_cell(p, "ID", ID), "PARENT", ID);
	p = right_cell(right_cell(p, "WAIT", SPAN), "RUN", SPAN);
	return put(put(p, colour(printer->out, COLOUR_OFF)), "\n");
}

static char *put_when(char *p, const struct event_printer *printer,
		      const struct evsched_event *event)
{
	/* Where one line stands for a whole callback, it has the time of the start. */
	bool whole = event->type == EVSCHED_EV_END && !printer->all;
	uint64_t us = time_between(printer->origin, whole ? event_start(event) : event->time) /
		      1000;

	p = event->seq ? put_digits(p, event->seq, SEQ, ' ') : right_cell(p, "-", SEQ - 1);
	p = put_digits(put(p, " "), us / 1000000, TIME - 7, ' ');
	p = put_digits(put(p, "."), us % 1000000, 6, '0');
	return printer->all ? left_cell(p, event_type_name(event->type), TYPE) : p;
}

static char *put_what(char *p, const struct event_printer *printer,
		      const struct evsched_event *event)
{
	static const enum colour colours[EVSCHED_KINDS] = {
		[EVSCHED_TASK] = COLOUR_GREEN,	[EVSCHED_JOB] = COLOUR_CYAN,
		[EVSCHED_TICK] = COLOUR_BLUE,	[EVSCHED_FRAME] = COLOUR_MAGENTA,
		[EVSCHED_IDLE] = COLOUR_YELLOW, [EVSCHED_PAINT] = COLOUR_MAGENTA,
	};
	char label[ESCAPED_SIZE(EVSCHED_LABEL_SIZE)] = "-";

	if (!is_about_item(event)) {
		bool frame = event->type == EVSCHED_EV_FRAME;

		if (frame)
			*put_number(put(label, "#"), event->id) = '\0';
		p = left_cell(left_cell(p, frame ? "vsync" : "-", QUEUE), label, LABEL);
		return id_cell(id_cell(p, 0), 0);
	}
	if (event->label[0])
		escape(label, event->label, EVSCHED_LABEL_SIZE, ESCAPE_TERMINAL);
	if (printer->out->colour)
		p = put(p, colour(printer->out, colours[event->kind % EVSCHED_KINDS]));
	p = left_cell(p, queue_name(event->kind, event->prio), QUEUE);
	if (printer->out->colour)
		p = put(p, colour(printer->out, COLOUR_OFF));
	return id_cell(id_cell(left_cell(p, label, LABEL), event->id), event->parent);
}

static char *put_spans(char *p, const struct evsched_event *event)
{
	struct short_text wait = { "-" }, run = { "-" };

	switch (event->type) {
	case EVSCHED_EV_END:
	case EVSCHED_EV_RUNNING:
		wait = time_text(time_between(event->due, event_start(event)));
		run = time_text(event->value);
		break;
	case EVSCHED_EV_START:
	case EVSCHED_EV_FRAME:
	case EVSCHED_EV_WAITING:
	case EVSCHED_EV_WAKE:
		if (event->time >= event->due)
			wait = time_text(event->time - event->due);
		break;
	}
	return right_cell(right_cell(p, wait.text, SPAN), run.text, SPAN);
}

static char *put_notes(char *p, const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_CANCEL:
		if (event->flags & EVSCHED_F_DROPPED)
			return put(p, " dropped");
		return put(p, event->flags & EVSCHED_F_STALE ? " stale" : " cancelled");
	case EVSCHED_EV_PRIO:
		return put(p, " moved");
	case EVSCHED_EV_RUNNING:
		return put(p, " running");
	case EVSCHED_EV_WAITING:
	case EVSCHED_EV_POST:
		if (event->due > event->time)
			return put(put(p, " due in "), time_text(event->due - event->time).text);
		return event->type == EVSCHED_EV_WAITING ? put(p, " waiting") : p;
	}
	if (event->flags & EVSCHED_F_TIMED_OUT)
		p = put(p, " timed out");
	return event->missed ? put_number(put(p, " missed "), event->missed) : p;
}

static char *put_text(char *p, const struct event_printer *printer,
		      const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_LOOP:
		if (event->flags & EVSCHED_F_CUT)
			p = put(p, "# more items wait than are listed\n");
		return p;
	case EVSCHED_EV_GAP:
		p = put(put(p, colour(printer->out, COLOUR_RED)), "# lost ");
		p = put_number(put(put_number(p, event->value), " events, from number "),
			       event->seq);
		return put(put(p, colour(printer->out, COLOUR_OFF)), "\n");
	case EVSCHED_EV_POST:
	case EVSCHED_EV_START:
	case EVSCHED_EV_SLEEP:
	case EVSCHED_EV_WAKE:
		if (!printer->all)
			return p;
	}
	p = put_what(put_when(p, printer, event), printer, event);
	return put(put_notes(put_spans(p, event), event), "\n");
}

/* A gap is a line that no label can be: those have their backslashes doubled. */
static char *put_order(char *p, const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_START)
		return put(escape(p, event->label, EVSCHED_LABEL_SIZE, ESCAPE_TERMINAL), "\n");
	if (event->type == EVSCHED_EV_GAP)
		return put(put_number(put(p, "\\ lost "), event->value), " events\n");
	return p;
}

static inline char *member(char *p, const char *name)
{
	return put(put(put(p, ",\""), name), "\":");
}

static inline char *number_member(char *p, const char *name, uint64_t value)
{
	return put_number(member(p, name), value);
}

static inline char *word_member(char *p, const char *name, const char *word)
{
	return put(put(put(member(p, name), "\""), word), "\"");
}

static char *flags_member(char *p, unsigned int flags)
{
	/* In the order of their bits. */
	static const char *const names[16] = {
		"timer",    "interval", "watch",     "keyed", "outside", "timed-out",
		"approx",   "notify",	"cancelled", "stale", "dropped", "unref",
		"attached", "at-least", "virtual",   "cut",
	};
	const char *separator = "\"";

	p = put(member(p, "flags"), "[");
	for (; flags; flags &= flags - 1, separator = ",\"") {
		const char *name = name_in(names, ARRAY_SIZE(names), __builtin_ctz(flags));

		p = put(put(put(p, separator), name), "\"");
	}
	return put(p, "]");
}

static char *item_members(char *p, const struct evsched_event *event)
{
	p = number_member(p, "id", event->id);
	p = number_member(p, "parent", event->parent);
	p = word_member(p, "queue", kind_name(event->kind));
	if (event->kind == EVSCHED_TASK)
		p = word_member(p, "prio", prio_name(event->prio));
	p = escape(member(p, "label"), event->label, EVSCHED_LABEL_SIZE, ESCAPE_JSON);
	p = number_member(p, "due_ns", event->due);
	if (event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_END)
		p = number_member(p, "wait_ns", event_wait(event));
	if (event->type == EVSCHED_EV_END || event->type == EVSCHED_EV_RUNNING)
		p = number_member(p, "run_ns", event->value);
	if (event->type == EVSCHED_EV_POST && event->value)
		p = number_member(p, "period_ns", event->value);
	if (event->missed)
		p = number_member(p, "missed", event->missed);
	/* A string, because readers of JSON round numbers to 53 bits. */
	if (event->payload)
		p = put(put_number(put(member(p, "payload"), "\""), event->payload), "\"");
	p = number_member(p, "pid", event->pid);
	p = number_member(p, "uid", event->uid);
	return flags_member(p, event->flags);
}

static char *other_members(char *p, const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_LOOP:
		p = number_member(p, "version", JSONL_VERSION);
		p = word_member(p, "engine", loop_engine(event));
		p = escape(member(p, "name"), event->label, EVSCHED_LABEL_SIZE, ESCAPE_JSON);
		p = number_member(p, "pid", event->pid);
		p = number_member(p, "uid", event->uid);
		p = number_member(p, "period_ns", event->value);
		if (event->payload)
			p = number_member(p, "unix_ms",
					  (event->time + event->payload) / EVSCHED_MSEC);
		return flags_member(p, event->flags);
	case EVSCHED_EV_FRAME:
		p = number_member(p, "frame", event->id);
		p = number_member(p, "due_ns", event->due);
		p = number_member(p, "period_ns", event->value);
		return number_member(p, "missed", event->missed);
	case EVSCHED_EV_WAKE:
		p = number_member(p, "woken_ns", event->due);
		if (event->value)
			p = number_member(p, "deadline_ns", event->value);
		return number_member(p, "tid", event->pid);
	case EVSCHED_EV_SLEEP:
		return number_member(p, "tid", event->pid);
	case EVSCHED_EV_GAP:
		return number_member(p, "lost", event->value);
	case TRACE_EV_SCHED_GAP:
		return number_member(number_member(p, "from_ns", event->due), "lost", event->value);
	default:
		return p;
	}
}

char *put_event_members(char *p, const struct evsched_event *event)
{
	p = put_number(put(p, "{\"seq\":"), event->seq);
	p = number_member(p, "time_ns", event->time);
	p = word_member(p, "type", event_type_name(event->type));
	p = number_member(p, "loop", event->loop);
	return is_about_item(event) ? item_members(p, event) : other_members(p, event);
}

void event_print(struct event_printer *printer, const struct evsched_event *events, size_t count)
{
	char buffer[16 * EVENT_LINE_MAX], *p = buffer;

	if (count && !printer->started) {
		printer->started = true;
		printer->origin = events->flags & EVSCHED_F_VIRTUAL ? 0 : events->time;
		if (printer->format == FORMAT_TEXT)
			p = put_heading(p, printer);
	}
	for (const struct evsched_event *event = events; count--; event++) {
		if (event->type == EVSCHED_EV_GAP)
			printer->lost += event->value;
		if (printer->format == FORMAT_ORDER)
			p = put_order(p, event);
		else if (printer->format == FORMAT_JSONL)
			p = put(put_event_members(p, event), "}\n");
		else
			p = put_text(p, printer, event);
		if (!count || p > buffer + sizeof(buffer) - EVENT_LINE_MAX) {
			fwrite(buffer, 1, p - buffer, printer->out->file);
			p = buffer;
		}
	}
}

int event_loss_status(uint64_t lost)
{
	if (!lost)
		return STATUS_OK;
	return fail(STATUS_LOST, "%" PRIu64 " events were lost: the reader fell behind", lost);
}
