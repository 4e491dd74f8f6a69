/* SPDX-License-Identifier: GPL-2.0 */
/* What the events of a trace mean. They may come from a file, so no time is trusted. */
#ifndef TRACE_EVENTS_H
#define TRACE_EVENTS_H

#include "codec.h"
#include "event.h"

/* A loop that makes no progress for this long counts as hung. */
#define HUNG_AFTER EVSCHED_SEC

static inline uint64_t event_lost(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_GAP || event->type == TRACE_EV_SCHED_GAP ? event->value :
										    0;
}

/* Whether the loop's own thread made the event. Such events are in the order of their times. */
static inline bool event_is_step(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_END ||
	       event->type == EVSCHED_EV_FRAME || event->type == EVSCHED_EV_SLEEP ||
	       event->type == EVSCHED_EV_WAKE;
}

static inline bool event_in_checkpoint(const struct evsched_event *event)
{
	return event->kind == EVSCHED_TICK || event->kind == EVSCHED_JOB;
}

/* The queues, as reports list them. Continuations count with their priority. */
enum queue {
	QUEUE_TICK,
	QUEUE_JOB,
	QUEUE_URGENT,
	QUEUE_FRAME,
	QUEUE_PAINT,
	QUEUE_NORMAL,
	QUEUE_BACKGROUND,
	QUEUE_IDLE,
	QUEUES
};

enum queue queue_of(const struct evsched_event *event);
const char *queue_title(enum queue queue);

/* A loop's name, or its id if it has none. */
struct loop_title {
	char text[EVSCHED_LABEL_SIZE];
};

struct loop_title loop_title(const char *name, uint64_t id);

/* event_print(), for the events that only traces have as well. */
void trace_print(struct event_printer *printer, const struct evsched_event *events, size_t count);

#endif
