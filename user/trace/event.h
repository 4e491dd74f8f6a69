/* SPDX-License-Identifier: GPL-2.0 */
/* The names of things, and the one way to print events: text, order and jsonl. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include <evsched.h>

#include "util/numbers.h"
#include "util/output.h"

extern const char *const kind_names[EVSCHED_KINDS];
extern const char *const prio_names[EVSCHED_PRIOS];

/* These take any number, and give "?" for one that means nothing. */
const char *kind_name(unsigned int kind);
/* "urgent", or "urgent+" for its continuation lane. */
const char *prio_name(unsigned int prio);
/* The kind, and for a task outside the normal rank that too: "job", "task", "task/urgent". */
const char *queue_name(unsigned int kind, unsigned int prio);
const char *event_type_name(unsigned int type);
/* Of an EVSCHED_EV_LOOP: "kernel", "user" or "attached". */
const char *loop_engine(const struct evsched_event *identity);

/* When the callback of an EVSCHED_EV_END or EVSCHED_EV_RUNNING started. */
static inline uint64_t event_start(const struct evsched_event *event)
{
	return time_between(event->value, event->time);
}

/* For a start or an end; 0 for any other event. */
uint64_t event_wait(const struct evsched_event *event);

/**
 * struct event_printer - set the first three members and zero the rest
 * @out: where to print
 * @format: FORMAT_TEXT, FORMAT_ORDER or FORMAT_JSONL
 * @all: text has a line for each callback, at its end, and for frames, cancels, priority changes,
 *	gaps and the snapshot. This adds posts, starts, sleeps and wake-ups. jsonl always has all.
 * @started: the first event has been seen
 * @origin: text counts time from here: the first event, or 0 on a virtual clock
 * @lost: events lost in gaps so far
 */
struct event_printer {
	struct output *out;
	enum format format;
	bool all;
	bool started;
	uint64_t origin;
	uint64_t lost;
};

/* Does not flush. Safe for events from a file: it trusts no field. */
void event_print(struct event_printer *printer, const struct evsched_event *events, size_t count);

#define EVENT_LINE_MAX 1024

/* Writes an event's line of jsonl but for the closing brace, and returns its end. */
char *put_event_members(char *p, const struct evsched_event *event);

/* STATUS_OK; or, if @lost is not 0, says so and returns STATUS_LOST. */
int event_loss_status(uint64_t lost);

#endif
