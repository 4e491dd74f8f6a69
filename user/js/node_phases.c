// SPDX-License-Identifier: GPL-2.0
#include "node.h"

/* In the order of a turn. WAIT is the poll phase with nothing to do: the loop may sleep. */
enum phase {
	POLL,
	CHECK,
	CLOSE,
	TIMERS,
	WAIT,
	SCRIPT
};

static enum phase phase = WAIT;
static struct task_list held[TIMERS];
static unsigned int released; /* members of this phase that have not started */
static unsigned int referenced;
static int64_t turns, started;
static bool between_callbacks;

void node_hold(struct task *task, struct task_list *list)
{
	task->phased = true;
	task->list = list;
	TAILQ_INSERT_TAIL(list, task, link);
	referenced++;
}

static void unhold(struct task *task)
{
	TAILQ_REMOVE(task->list, task, link);
	task->list = NULL;
	if (task->timers)
		node_timers_left(task->timers);
	task->timers = NULL;
}

/* Node asks whether anything is referenced only between turns, so a released task runs anyway. */
void node_release(struct task *task)
{
	unhold(task);
	released++;
	evsched_set_prio(js.loop, task->id, EVSCHED_NORMAL);
	if (!task->referenced)
		evsched_set_ref(js.loop, task->id, true);
}

void node_set_referenced(struct task *task, bool value)
{
	if (task->referenced == value)
		return;
	task->referenced = value;
	referenced += value ? 1 : -1;
	if (task->list)
		evsched_set_ref(js.loop, task->id, value);
}

void node_task_started(struct task *task)
{
	between_callbacks = false;
	started++;
	/* The loop slept until this deadline: the timer opens its own phase. */
	if (task->timers) {
		phase = TIMERS;
		node_timers_open(task);
	}
}

void node_task_ended(struct task *task)
{
	referenced -= task->referenced;
	if (task->list)
		unhold(task);
	else
		released--;
}

static bool alive(void)
{
	return referenced || host_held();
}

static bool turn_has_work(void)
{
	for (enum phase next = POLL; next < TIMERS; next++)
		if (!TAILQ_EMPTY(&held[next]))
			return true;
	return node_timers_overdue();
}

static void begin(enum phase next)
{
	phase = next;
	turns += phase == POLL;
	if (phase == TIMERS)
		node_timers_open(NULL);
	while (phase < TIMERS && !TAILQ_EMPTY(&held[phase]))
		node_release(TAILQ_FIRST(&held[phase]));
}

void node_checkpoint_ended(void)
{
	between_callbacks = true;
	while (!released) {
		if (phase < TIMERS) {
			begin(phase + 1);
		} else if (phase == TIMERS && node_timers_release()) {
			return;
		} else if (phase == SCRIPT && alive()) {
			begin(TIMERS);
		} else if (alive() && turn_has_work()) {
			begin(POLL);
		} else {
			phase = WAIT;
			return;
		}
	}
}

void node_cancelled(void)
{
	if (between_callbacks && !js.microtasks)
		node_checkpoint_ended();
}

/* phase(run, argument, namesake, phase, join): with join, into the phase that is under way. */
static NATIVE(post_in_phase)
{
	struct evsched_item item = { .prio = EVSCHED_BACKGROUND };
	enum phase wanted = JS_VALUE_GET_INT(argv[3]);
	struct task *task = task_new(argv, &item);

	node_hold(task, &held[wanted]);
	if (wanted == phase && JS_ToBool(ctx, argv[4])) {
		unhold(task);
		released++;
		item.prio = EVSCHED_NORMAL;
	}
	return task_posted(task, evsched_post(js.loop, &item, task), &item);
}

/* The number of the poll phase that is under way, or else of the next. */
static NATIVE(poll_turn)
{
	return JS_NewInt64(ctx, turns + (phase != POLL));
}

/* A timer phase comes between the script and the first turn. */
static NATIVE(script_begins)
{
	phase = SCRIPT;
	between_callbacks = false;
	return JS_UNDEFINED;
}

static NATIVE(count_started)
{
	return JS_NewInt64(ctx, started);
}

void node_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("phase", 5, post_in_phase),
		JS_CFUNC_DEF("pollTurn", 0, poll_turn),
		JS_CFUNC_DEF("scriptBegins", 0, script_begins),
		JS_CFUNC_DEF("started", 0, count_started),
		JS_PROP_INT32_DEF("POLL", POLL, 0),
		JS_PROP_INT32_DEF("CHECK", CHECK, 0),
		JS_PROP_INT32_DEF("CLOSE", CLOSE, 0),
	};

	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		TAILQ_INIT(&held[i]);
	engine_define(functions, ARRAY_SIZE(functions));
	node_timers_start();
}
