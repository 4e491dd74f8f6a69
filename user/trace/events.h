/* SPDX-License-Identifier: GPL-2.0 */
/* What the events of a trace mean. They may come from a file, so no time is trusted. */
#ifndef TRACE_EVENTS_H
#define TRACE_EVENTS_H

#include "codec.h"
#include "event.h"

/* A loop that makes no progress for this long counts as hung. */
#define HUNG_AFTER EVSCHED_SEC

/* An attached loop's shorter turns and waits are not worth explaining. */
#define LONG_TURN EVSCHED_MSEC

static inline uint64_t event_lost(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_GAP || event->type == TRACE_EV_SCHED_GAP ? event->value :
										    0;
}

/* Whether a loop of the module begins anew here, and what came before is not all there. */
static inline bool event_is_cut(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_LOOP &&
	       (event->flags & (EVSCHED_F_CUT | TRACE_F_ATTACHED)) == EVSCHED_F_CUT;
}

/* Whether the loop's own thread made the event. Such events are in the order of their times. */
static inline bool event_is_step(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_END ||
	       event->type == EVSCHED_EV_FRAME || event->type == EVSCHED_EV_SLEEP ||
	       event->type == EVSCHED_EV_WAKE;
}

static inline bool event_is_of_scheduler(const struct evsched_event *event)
{
	return event->type == TRACE_EV_OFF_CPU || event->type == TRACE_EV_SAMPLE ||
	       event->type == TRACE_EV_SCHED_GAP;
}

/* Whether it tells how long an attached loop's turn has run. */
static inline bool event_times_turn(const struct evsched_event *event)
{
	return event->type == TRACE_EV_TURN_END || event->type == TRACE_EV_TURN_RUNNING;
}

/* An estimate: how long the turn, up to @end, kept the loop's next timer waiting. */
static inline uint64_t turn_timer_lateness(const struct evsched_event *turn, uint64_t end)
{
	return turn->payload > turn->due ? time_between(turn->payload, end) : 0;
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

/* The same for an EVSCHED_EV_LOOP, with the noun: "loop ui", or "node (pid 812)". */
struct loop_words {
	char text[2 * EVSCHED_LABEL_SIZE];
};

struct loop_words loop_words(const struct evsched_event *identity);

/* An &enum trace_state, as JSON and the timelines name it. */
const char *trace_state_name(enum trace_state state);

/*
 * The @payload of an EVSCHED_EV_LOOP on the real clock is what to add to its events' times for the
 * time of day, or 0. This sets it, and leaves other events alone.
 */
void event_set_epoch(struct evsched_event *event);

#endif
