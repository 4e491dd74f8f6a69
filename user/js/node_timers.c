// SPDX-License-Identifier: GPL-2.0
/* Node's timer lists: one for each delay, which a timer phase takes one after another. */
#include <stdlib.h>
#include <sys/param.h>

#include "node.h"
#include "tree.h"
#include "util/numbers.h"

/**
 * struct timer_list - the waiting timers of one delay
 * @members: oldest first; never empty, unless this is the current list
 * @delay: their delay
 * @expiry: the first member's deadline when the list was last visited. As in Node, clearing that
 *	member does not move it.
 * @serial: breaks ties between equal expiries
 */
struct timer_list {
	struct task_list members;
	uint64_t delay;
	uint64_t expiry;
	uint64_t serial;
};

static void *lists_by_delay;
static void *lists_by_expiry;
static struct timer_list *current;
static uint64_t phase_time;
static uint64_t coarse_time;

static int compare_delays(const void *left, const void *right)
{
	const struct timer_list *a = left, *b = right;

	return rising(a->delay, b->delay);
}

static int compare_expiries(const void *left, const void *right)
{
	const struct timer_list *a = left, *b = right;

	return rising(a->expiry, b->expiry) ?: rising(a->serial, b->serial);
}

/*
 * Node's clock counts whole milliseconds, so timers that are set together are due together. This
 * one ticks a millisecond after its last tick, which spares them the chance of straddling one.
 */
static uint64_t coarse_now(void)
{
	uint64_t now = evsched_now(js.loop);

	if (!coarse_time || now - coarse_time >= EVSCHED_MSEC)
		coarse_time = now;
	return coarse_time;
}

static void schedule(struct timer_list *list, uint64_t expiry)
{
	static uint64_t serial;

	list->expiry = expiry;
	list->serial = ++serial;
	must(tsearch(list, &lists_by_expiry, compare_expiries));
}

static struct timer_list *list_for(uint64_t delay, uint64_t expiry)
{
	struct timer_list key = { .delay = delay }, *list;
	struct timer_list **found = tfind(&key, &lists_by_delay, compare_delays);

	if (found)
		return *found;
	list = must(malloc(sizeof(*list)));
	list->delay = delay;
	TAILQ_INIT(&list->members);
	must(tsearch(list, &lists_by_delay, compare_delays));
	schedule(list, expiry);
	return list;
}

void node_timers_left(struct timer_list *list)
{
	if (list == current || !TAILQ_EMPTY(&list->members))
		return;
	tdelete(list, &lists_by_delay, compare_delays);
	tdelete(list, &lists_by_expiry, compare_expiries);
	free(list);
}

static struct timer_list *earliest(void)
{
	return tree_after(&lists_by_expiry, NULL, NULL);
}

bool node_timers_overdue(void)
{
	return lists_by_expiry && earliest()->expiry <= evsched_now(js.loop);
}

static void leave_current(void)
{
	struct timer_list *list = current;
	const struct task *first = TAILQ_FIRST(&list->members);

	current = NULL;
	if (!first) {
		node_timers_left(list);
		return;
	}
	tdelete(list, &lists_by_expiry, compare_expiries);
	schedule(list, first->due);
}

void node_timers_open(const struct task *first)
{
	if (current)
		leave_current();
	if (!lists_by_expiry)
		return;
	phase_time = evsched_now(js.loop);
	coarse_time = phase_time;
	current = first ? first->timers : NULL;
}

bool node_timers_release(void)
{
	for (;;) {
		struct task *first;
		bool any = false;

		if (!current) {
			current = earliest();
			if (!current || current->expiry > phase_time) {
				current = NULL;
				return false;
			}
		}
		while ((first = TAILQ_FIRST(&current->members)) && first->due <= phase_time) {
			node_release(first);
			any = true;
		}
		if (any)
			return true;
		leave_current();
	}
}

/* timer(run, argument, namesake, delay, start): start is from timerClock(), or undefined. */
static NATIVE(post_timer)
{
	struct evsched_item item = { .prio = EVSCHED_BACKGROUND };
	struct task *task = task_new(argv, &item);
	uint64_t delay = task_delay(argv[3]);
	const struct task *last;
	int64_t start;

	if (JS_IsUndefined(argv[4]) || JS_ToBigInt64(ctx, &start, argv[4]))
		start = (int64_t)coarse_now();
	task->timers = list_for(delay, start + delay);
	/* An interval counts from before its callback, but cannot pass the timers set there. */
	last = TAILQ_LAST(&task->timers->members, task_list);
	task->due = MAX(start + delay, last ? last->due : 0);
	node_hold(task, &task->timers->members);
	return task_posted(task, evsched_timer_at(js.loop, &item, task, task->due, 0), &item);
}

static NATIVE(timer_clock)
{
	return JS_NewBigUint64(ctx, coarse_now());
}

void node_timers_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("timer", 5, post_timer),
		JS_CFUNC_DEF("timerClock", 0, timer_clock),
	};

	engine_define(functions, ARRAY_SIZE(functions));
}
