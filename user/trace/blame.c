// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of a loop's thread cut its time into spans: a callback, a sleep, or what lies between.
 * Each wait is charged its overlap with each span. The scheduler's events arrive within a span
 * and are charged at once; the rest of the span is charged when it ends.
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
};

struct blamer {
	const struct trace *trace;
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
	struct share_key callback;
	uint64_t lost; /* in the current span */
	uint64_t sched_since; /* or UINT64_MAX */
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
		wait_charge(wait, &(struct share_key){ .activity = activity }, SPENT_UNSPLIT, ns,
			    0);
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
	if (wait->outcome == WAIT_FRAME)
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

/* Charges the current span up to @time, and begins the @next. */
static void end_span(struct loop_state *state, uint64_t time, const struct evsched_event *wake,
		     enum span next)
{
	const enum spent spent = state->sched_since <= state->since ? SPENT_CPU : SPENT_UNSPLIT;
	const struct share_key between = { .activity = ACTIVITY_BETWEEN };

	for (struct window *window = first_window(state, state->since, time);
	     window < state->windows_end; window++) {
		uint64_t ns = overlap(window, state->since, time);

		if (!ns)
			continue;
		ns = time_between(window->off_cpu, ns);
		window->off_cpu = 0;
		if (state->span == SPAN_CALLBACK) {
			wait_charge(window->wait, &state->callback, spent, ns, 1);
		} else if (state->span == SPAN_LOST) {
			charge_activity(window->wait, ACTIVITY_LOST, ns);
			window->wait->lost += state->lost;
		} else if (state->span == SPAN_SLEEP || wake) {
			charge_sleep(state, window, wake, ns);
		} else {
			wait_charge(window->wait, &between, spent, ns, 0);
		}
	}
	state->since = max_u64(state->since, time);
	state->span = next;
	state->lost = 0;
}

static void charge_off_cpu(struct loop_state *state, const struct evsched_event *event)
{
	const uint64_t from = max_u64(event->due, state->since);
	const bool asleep = event->kind == TRACE_OFF_ASLEEP;
	struct share_key key = { .activity = ACTIVITY_BETWEEN };

	if (state->span == SPAN_CALLBACK) {
		key = state->callback;
	} else if (state->span != SPAN_BETWEEN) {
		/* A waiting loop should sleep, and an idle CPU's delay is the wake-up itself. */
		if (state->span == SPAN_LOST || asleep || !event->label[0])
			return;
		key.activity = ACTIVITY_WAKEUP;
	}
	for (struct window *window = first_window(state, from, event->time);
	     window < state->windows_end; window++) {
		uint64_t ns = overlap(window, from, event->time);

		window->off_cpu += ns;
		if (ns && asleep)
			wait_charge(window->wait, &key, SPENT_ASLEEP, ns, 0);
		else if (ns)
			wait_charge_holder(window->wait, &key, event, ns);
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

/* What the callback did before the trace began is not known, but that it ran is. */
static void join_callback(struct loop_state *state, const struct evsched_event *event)
{
	state->callback = callback_key(event);
	for (struct window *window = state->windows; window < state->windows_end; window++)
		wait_charge(window->wait, &state->callback, SPENT_UNSPLIT,
			    overlap(window, event_start(event), state->since), 0);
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

static void find_items(struct blamer *blamer, const struct evsched_event *event)
{
	const uint64_t ordinal = blamer->trace->ordinal;

	blamer->next_ordinal = UINT64_MAX;
	for (struct wait *wait = blamer->waits; wait < blamer->waits + blamer->count; wait++) {
		if (wait->ordinal == ordinal)
			wait->event = *event;
		else if (wait->ordinal > ordinal)
			blamer->next_ordinal = min_u64(blamer->next_ordinal, wait->ordinal);
	}
}

static void blame_event(void *arg, struct trace_loop *loop, const struct evsched_event *event)
{
	struct blamer *blamer = arg;
	struct loop_state *state = loop->state;

	if (blamer->trace->ordinal >= blamer->next_ordinal)
		find_items(blamer, event);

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
	case TRACE_EV_SCHED:
		state->sched_since = min_u64(state->sched_since, event->time);
		break;
	case TRACE_EV_OFF_CPU:
		charge_off_cpu(state, event);
		break;
	case TRACE_EV_SCHED_GAP:
		mark_unsplit(state, event);
		break;
	}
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

void blame(struct trace *trace, struct wait *waits, size_t count)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct loop_state),
		.begin = begin_loop,
		.event = blame_event,
		.end = end_loop,
	};

	if (count)
		trace_walk(trace, &visitor, &(struct blamer){ trace, waits, count, 0 });
	for (size_t i = 0; i < count; i++)
		wait_settle(&waits[i]);
}
