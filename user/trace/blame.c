// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of a loop's thread cut its time into spans: a callback, a sleep, or what lies between.
 * Each wait is charged its overlap with each span. The scheduler's events arrive within a span
 * and are charged at once; the rest of the span is charged when it ends. The spans of an attached
 * loop are its turns, and the waiting between them.
 */
#include <stdlib.h>
#include <string.h>

#include "blame.h"
#include "util/message.h"

enum span {
	SPAN_UNKNOWN,
	SPAN_CALLBACK,
	SPAN_BETWEEN,
	SPAN_SLEEP,
	SPAN_LOST
};

/* A wait, without the time before its item was posted. */
struct window {
	struct wait *wait;
	uint64_t from;
	uint64_t to;
	uint64_t off_cpu; /* what it has been charged of the current span */
	uint64_t unseen; /* what it has yet to be charged of that span before the trace began */
};

struct blamer {
	const struct trace *trace;
	struct names *names;
	struct wait *waits;
	size_t count;
	uint64_t next_ordinal; /* of the next event that a wait lacks */
};

struct loop_state {
	struct window *windows;
	struct window *windows_end;
	uint64_t from; /* all the windows lie between these two */
	uint64_t to;
	enum span span;
	uint64_t since;
	uint64_t joined; /* the start of the current callback, if that was before the trace; or 0 */
	struct share_key callback;
	uint64_t lost; /* in the current span */
	uint64_t sched_since; /* or UINT64_MAX */
	const struct trace_loop *loop;
};

static uint64_t overlap(const struct window *window, uint64_t from, uint64_t to)
{
	return time_between(max_u64(from, window->from), min_u64(to, window->to));
}

/* The first window worth looking at for this stretch of time, which mostly is none. */
static struct window *first_window(const struct loop_state *state, uint64_t from, uint64_t to)
{
	return to > state->from && from < state->to ? state->windows : state->windows_end;
}

static void charge_activity(struct wait *wait, enum activity activity, uint64_t ns)
{
	if (ns)
		wait_charge(wait, &(struct share_key){ .activity = activity },
			    (struct part){ .state = PART_UNSPLIT, .ns = ns }, 0);
}

static struct share_key callback_key(const struct evsched_event *event)
{
	struct share_key key = {
		.activity = ACTIVITY_CALLBACK,
		.kind = event->kind,
		.outside = !!(event->flags & EVSCHED_F_OUTSIDE),
		.pid = event->pid,
	};

	memcpy(key.label, event->label, sizeof(key.label));
	return key;
}

/* Only frames and idle callbacks can be due while the loop has nothing to run. */
static bool can_be_held(const struct wait *wait)
{
	if (!wait_is_of_item(wait))
		return false;
	if (wait->event.kind == EVSCHED_FRAME)
		return wait->outcome != WAIT_STARTED;
	return wait->event.kind == EVSCHED_IDLE && !(wait->event.flags & EVSCHED_F_TIMED_OUT);
}

/* @ns of a sleep that ended with @wake, or has not ended if that is NULL. */
static void charge_sleep(const struct loop_state *state, const struct window *window,
			 const struct evsched_event *wake, uint64_t ns)
{
	uint64_t held = 0, late = 0;

	if (can_be_held(window->wait))
		held = wake ? overlap(window, state->since, wake->value ?: wake->due) : ns;
	if (wake && wake->value)
		late = overlap(window, max_u64(state->since, wake->value), wake->due);
	held = min_u64(held, ns);
	late = min_u64(late, ns - held);
	charge_activity(window->wait, ACTIVITY_HELD, held);
	charge_activity(window->wait, ACTIVITY_TIMER, late);
	charge_activity(window->wait, ACTIVITY_WAKEUP, ns - held - late);
}

/* @ns between two turns. @next is the second, or NULL if it has not begun. */
static void charge_between_turns(const struct loop_state *state, const struct window *window,
				 const struct evsched_event *next, uint64_t ns, uint64_t off_cpu)
{
	const struct wait *wait = window->wait;
	const uint64_t waking = next ? overlap(window, next->due, next->time) : 0;
	const uint64_t wakeup = min_u64(time_between(off_cpu, waking), ns);
	enum activity rest = state->loop->identity.parent ? ACTIVITY_BRIEF_TURNS : ACTIVITY_WAKEUP;

	if (wait->unsplit)
		rest = ACTIVITY_LOST;
	else if (!state->loop->identity.id)
		rest = ACTIVITY_UNSERVED;
	else if (wait->outcome == WAIT_STARTED && !wait->event.parent)
		rest = ACTIVITY_POOL;
	charge_activity(window->wait, ACTIVITY_WAKEUP, wakeup);
	charge_activity(window->wait, rest, ns - wakeup);
}

/* Charges the current span up to @time, and begins the @next. */
static void end_span(struct loop_state *state, uint64_t time, const struct evsched_event *wake,
		     enum span next)
{
	const struct share_key between = { .activity = ACTIVITY_BETWEEN };
	struct part rest = { .state = state->sched_since <= state->since ? TRACE_ON_CPU :
									   PART_UNSPLIT };

	for (struct window *window = state->windows; state->joined && window < state->windows_end;
	     window++)
		wait_charge(window->wait, &state->callback,
			    (struct part){ .state = PART_UNSPLIT, .ns = window->unseen }, 0);
	state->joined = 0;
	for (struct window *window = first_window(state, state->since, time);
	     window < state->windows_end; window++) {
		const uint64_t off_cpu = window->off_cpu;
		uint64_t ns = overlap(window, state->since, time);

		if (!ns)
			continue;
		ns = time_between(off_cpu, ns);
		rest.ns = ns;
		window->off_cpu = 0;
		if (state->span == SPAN_CALLBACK) {
			wait_charge(window->wait, &state->callback, rest, 1);
		} else if (loop_is_attached(state->loop)) {
			charge_between_turns(state, window, wake, ns, off_cpu);
		} else if (state->span == SPAN_LOST) {
			charge_activity(window->wait, ACTIVITY_LOST, ns);
			window->wait->lost += state->lost;
		} else if (state->span == SPAN_SLEEP || wake) {
			charge_sleep(state, window, wake, ns);
		} else {
			wait_charge(window->wait, &between, rest, 0);
		}
	}
	state->since = max_u64(state->since, time);
	state->span = next;
	state->lost = 0;
}

/* A stretch off the CPU is charged at once, and a sample stands for the time just before it. */
static void charge_thread(struct names *names, struct loop_state *state,
			  const struct evsched_event *event)
{
	const bool sample = event->type == TRACE_EV_SAMPLE;
	const uint64_t from = sample ? event_start(event) :
				       max_u64(event->due, state->joined ?: state->since);
	struct share_key key = { .activity = ACTIVITY_BETWEEN };
	struct part part = {};

	if (state->span == SPAN_CALLBACK) {
		key = state->callback;
	} else if (state->span != SPAN_BETWEEN) {
		/* A waiting loop should sleep, and an idle CPU's delay is the wake-up itself. */
		if (state->span == SPAN_LOST || sample || event->kind == TRACE_ASLEEP ||
		    (event->kind == TRACE_RUNNABLE && !event->label[0]))
			return;
		key.activity = ACTIVITY_WAKEUP;
	}
	for (struct window *window = first_window(state, from, event->time);
	     window < state->windows_end; window++) {
		const uint64_t ns = overlap(window, from, event->time);

		if (!ns || (sample && event->time > window->to))
			continue;
		if (!part.ns)
			part = part_of(event, &state->loop->notes, names);
		part.ns = ns;
		if (!sample) {
			const uint64_t early = overlap(window, from,
						       min_u64(event->time, state->since));

			window->unseen = time_between(early, window->unseen);
			window->off_cpu += ns - early;
		}
		wait_charge(window->wait, &key, part, 0);
	}
}

static void mark_unsplit(struct loop_state *state, const struct evsched_event *gap)
{
	for (struct window *window = state->windows; window < state->windows_end; window++) {
		if (overlap(window, gap->due, gap->time)) {
			window->wait->unsplit = true;
			window->wait->lost += gap->value;
		}
	}
}

/* That the callback ran before the trace began is known, but mostly not what it did. */
static void join_callback(struct loop_state *state, const struct evsched_event *event)
{
	state->callback = callback_key(event);
	state->joined = event_start(event);
	for (struct window *window = state->windows; window < state->windows_end; window++)
		window->unseen = overlap(window, state->joined, state->since);
	state->span = SPAN_CALLBACK;
}

static void end_callback(struct loop_state *state, const struct evsched_event *event)
{
	const uint64_t sched_since = state->sched_since;

	/* Its start is not in the trace, but its end repeats it. */
	if (state->span != SPAN_CALLBACK) {
		end_span(state, event_start(event), NULL, SPAN_CALLBACK);
		state->callback = callback_key(event);
		state->sched_since = UINT64_MAX;
	}
	end_span(state, event->time, NULL, SPAN_BETWEEN);
	state->sched_since = sched_since;
}

static void follow_turns(struct loop_state *state, const struct evsched_event *event)
{
	if (event->type == TRACE_EV_TURN) {
		end_span(state, event->time, event, SPAN_CALLBACK);
		state->callback = (struct share_key){
			.activity = ACTIVITY_CALLBACK,
			.pid = event->pid,
			.tid = event->parent,
			.turn = event->id,
		};
		memcpy(state->callback.label, state->loop->identity.label, EVSCHED_LABEL_SIZE);
	} else if (event->type == TRACE_EV_TURN_END) {
		end_span(state, event->time, NULL, SPAN_SLEEP);
	}
}

static void find_items(struct blamer *blamer, const struct trace_loop *loop,
		       const struct evsched_event *event)
{
	const uint64_t ordinal = blamer->trace->ordinal;

	blamer->next_ordinal = UINT64_MAX;
	for (struct wait *wait = blamer->waits; wait < blamer->waits + blamer->count; wait++) {
		if (wait->ordinal == ordinal) {
			wait->event = *event;
			wait->peer = names_text(blamer->names, note_text(&loop->notes, NOTE_PEER));
			wait->file = names_text(blamer->names, note_text(&loop->notes, NOTE_FILE));
		} else if (wait->ordinal > ordinal) {
			blamer->next_ordinal = min_u64(blamer->next_ordinal, wait->ordinal);
		}
	}
}

static void follow_callbacks(struct loop_state *state, const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_START:
		end_span(state, event->time, NULL, SPAN_CALLBACK);
		state->callback = callback_key(event);
		break;
	case EVSCHED_EV_END:
		end_callback(state, event);
		break;
	case EVSCHED_EV_RUNNING:
		if (state->span == SPAN_UNKNOWN)
			join_callback(state, event);
		break;
	case EVSCHED_EV_FRAME:
		end_span(state, event->time, NULL, SPAN_BETWEEN);
		break;
	case EVSCHED_EV_SLEEP:
		end_span(state, event->time, NULL, SPAN_SLEEP);
		break;
	case EVSCHED_EV_WAKE:
		end_span(state, event->time, event, SPAN_BETWEEN);
		break;
	case EVSCHED_EV_GAP:
		state->span = SPAN_LOST;
		state->lost += event->value;
		break;
	}
}

static void blame_event(void *arg, struct trace_loop *loop, const struct evsched_event *event)
{
	struct blamer *blamer = arg;
	struct loop_state *state = loop->state;

	if (blamer->trace->ordinal >= blamer->next_ordinal)
		find_items(blamer, loop, event);

	if (event->type == TRACE_EV_SCHED)
		state->sched_since = min_u64(state->sched_since, event->time);
	else if (event->type == TRACE_EV_SCHED_GAP)
		mark_unsplit(state, event);
	else if (event_is_of_scheduler(event))
		charge_thread(blamer->names, state, event);
	else if (loop_is_attached(loop))
		follow_turns(state, event);
	else
		follow_callbacks(state, event);
}

static void begin_loop(void *arg, struct trace_loop *loop)
{
	const struct blamer *blamer = arg;
	struct loop_state *state = loop->state;
	size_t count = 0;

	for (size_t i = 0; i < blamer->count; i++)
		count += blamer->waits[i].loop == loop;
	state->windows = must(calloc(count + 1, sizeof(*state->windows)));
	state->windows_end = state->windows;
	state->loop = loop;
	state->from = UINT64_MAX;
	state->since = loop->origin;
	state->sched_since = UINT64_MAX;
	for (struct wait *wait = blamer->waits; wait < blamer->waits + blamer->count; wait++) {
		const struct window window = {
			.wait = wait,
			.from = max_u64(wait->from, wait->late_post),
			.to = wait->from + wait->ns,
		};

		if (wait->loop != loop)
			continue;
		charge_activity(wait, ACTIVITY_LATE_POST, window.from - wait->from);
		*state->windows_end++ = window;
		state->from = min_u64(state->from, window.from);
		state->to = max_u64(state->to, window.to);
	}
}

static void end_loop(void *arg __attribute__((unused)), struct trace_loop *loop)
{
	struct loop_state *state = loop->state;

	end_span(state, loop->last, NULL, SPAN_UNKNOWN);
	free(state->windows);
}

void blame(struct trace *trace, struct names *names, struct wait *waits, size_t count)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct loop_state),
		.begin = begin_loop,
		.event = blame_event,
		.end = end_loop,
	};

	if (count)
		trace_walk(trace, &visitor, &(struct blamer){ trace, names, waits, count, 0 });
	for (size_t i = 0; i < count; i++)
		wait_settle(&waits[i]);
}
