// SPDX-License-Identifier: GPL-2.0
/* setTimeout() and setInterval() as HTML has them. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runner.h"
#include "util/options.h"

#define CLAMP_LEVEL  7
#define CLAMP_MS     4
#define BLOCK_TIMERS 256
#define SLACK	     (250 * EVSCHED_USEC)

/**
 * struct timer - a timeout or an interval
 * @pending: its place in the loop
 * @next_spare: the next in spares, while it is unused
 * @id: its item, or 0 if it has none
 * @handle: the number that the script holds, or 0 once it is cleared
 * @delay: in milliseconds, before the clamp
 * @level: its nesting level, up to CLAMP_LEVEL
 * @repeats: it is an interval
 * @periodic: its item repeats by itself
 * @running: its callback is running
 * @early: the script's first task set it with no delay, and it has not run yet
 * @argc: the length of @argv
 * @argv: the arguments, or NULL
 * @handler: the function or source text
 */
struct timer {
	union {
		struct pending pending;
		struct timer *next_spare;
	};
	int64_t id;
	int32_t handle;
	int32_t delay;
	uint8_t level;
	bool repeats;
	bool periodic;
	bool running;
	bool early;
	int argc;
	JSValue *argv;
	JSValue handler;
};

/*
 * A timer lives at its handle modulo the size, and handles whose place is taken are skipped. The
 * table is at most half full, so that skipping is rare.
 */
static struct timer **table;
static uint32_t table_size, timers;
static int32_t last_handle;

/* malloc() and free() for each timer would cost as much as all the rest of this file. */
static struct timer *spares;

/* The label of the latest handler, which is known for as long as its timer holds it. */
static struct {
	const struct timer *timer;
	char label[EVSCHED_LABEL_SIZE];
} latest;

static JSValue global;
static unsigned int running_level;

/*
 * A page is not rendered while it loads. Here the frame clock waits for the early timers, as long
 * as nothing else runs, so that "timer, then frame" does not depend on the machine's speed.
 */
static struct {
	bool loading; /* the script's first task or its checkpoint is running */
	bool held; /* the frame clock is off */
	bool overtaken; /* another callback has run meanwhile */
	unsigned int timers;
} early;

static void hold_frames(bool held)
{
	if (early.held != held)
		evsched_set(js.loop, EVSCHED_SET_EXTERNAL_VSYNC, held);
	early.held = held;
}

static void leave_early(struct timer *timer)
{
	timer->early = false;
	if (!--early.timers)
		hold_frames(false);
}

static NATIVE(script_begins)
{
	early.loading = true;
	checkpoint_wanted();
	return JS_UNDEFINED;
}

void html_other_callback(void)
{
	if (early.held) {
		early.overtaken = true;
		checkpoint_wanted();
	}
}

void html_checkpoint_ended(void)
{
	if (early.overtaken)
		hold_frames(false);
	early.loading = false;
}

static struct timer **place(int32_t handle)
{
	return &table[(uint32_t)handle & (table_size - 1)];
}

static void grow_table(void)
{
	struct timer **old = table;
	uint32_t old_size = table_size;

	table_size = old_size ? 2 * old_size : 64;
	table = must(calloc(table_size, sizeof(*table)));
	for (uint32_t i = 0; i < old_size; i++)
		if (old[i])
			*place(old[i]->handle) = old[i];
	free(old);
}

static void give_handle(struct timer *timer)
{
	if (++timers > table_size / 2)
		grow_table();
	do
		last_handle = last_handle < INT32_MAX ? last_handle + 1 : 1;
	while (*place(last_handle));
	timer->handle = last_handle;
	*place(last_handle) = timer;
}

static struct timer *take_spare(void)
{
	static struct timer *block;
	static unsigned int left;
	struct timer *timer = spares;

	if (timer) {
		spares = timer->next_spare;
		return timer;
	}
	if (!left) {
		block = must(malloc(BLOCK_TIMERS * sizeof(*block)));
		left = BLOCK_TIMERS;
	}
	return &block[BLOCK_TIMERS - left--];
}

static void free_timer(struct timer *timer)
{
	if (latest.timer == timer)
		latest.timer = NULL;
	JS_FreeValue(js.ctx, timer->handler);
	if (timer->argc) {
		for (int i = 0; i < timer->argc; i++)
			JS_FreeValue(js.ctx, timer->argv[i]);
		free(timer->argv);
	}
	timer->next_spare = spares;
	spares = timer;
}

/* Takes the handle back, and frees the timer unless the loop or its callback still needs it. */
static void retire(struct timer *timer)
{
	if (timer->early)
		leave_early(timer);
	if (timer->handle) {
		*place(timer->handle) = NULL;
		timer->handle = 0;
		timers--;
	}
	if (!timer->id && !timer->running)
		free_timer(timer);
}

/* Real deadlines are rounded up, so that timers that fall due together share one wake-up. */
static int64_t post(struct timer *timer, const struct evsched_item *item, uint64_t delay)
{
	uint64_t every = timer->periodic ? delay : 0;
	uint64_t due;

	if (!delay)
		return evsched_post(js.loop, item, timer);
	if (shared.virtual_clock)
		return evsched_timer(js.loop, item, timer, delay, every);
	due = evsched_now(js.loop) + delay;
	return evsched_timer_at(js.loop, item, timer, roundup(due, SLACK), every);
}

static void label_timer(char label[EVSCHED_LABEL_SIZE], const struct timer *timer)
{
	if (!latest.timer ||
	    JS_VALUE_GET_PTR(latest.timer->handler) != JS_VALUE_GET_PTR(timer->handler))
		latest.timer = label_function(latest.label, timer->handler) ? timer : NULL;
	memcpy(label, latest.label, EVSCHED_LABEL_SIZE);
}

/* An interval keeps a grid, as in Chromium, from the beat on at which its delay is final. */
static void arm(struct timer *timer)
{
	struct evsched_item item = { .fn = engine_run };
	uint64_t delay = timer->delay;

	timer->level = running_level + (running_level < CLAMP_LEVEL);
	if (timer->level == CLAMP_LEVEL && delay < CLAMP_MS)
		delay = CLAMP_MS;
	timer->periodic = timer->repeats && delay >= CLAMP_MS;
	delay *= EVSCHED_MSEC;
	label_timer(item.label, timer);
	timer->id = engine_posted(post(timer, &item, delay), &item);
}

static JSValue evaluate(JSValueConst source)
{
	size_t length;
	const char *text = JS_ToCStringLen(js.ctx, &length, source);
	JSValue result = JS_Eval(js.ctx, text, length, "<timer>", JS_EVAL_TYPE_GLOBAL);

	JS_FreeCString(js.ctx, text);
	return result;
}

static void run_timer(struct pending *pending)
{
	struct timer *timer = (struct timer *)pending;

	running_level = timer->level;
	timer->running = true;
	if (timer->early)
		leave_early(timer);
	else
		html_other_callback();
	if (timer->periodic)
		timer->level += timer->level < CLAMP_LEVEL;
	else if (timer->repeats)
		arm(timer);
	else
		timer->id = 0;
	engine_settle(JS_IsString(timer->handler) ?
			      evaluate(timer->handler) :
			      JS_Call(js.ctx, timer->handler, global, timer->argc, timer->argv));
	timer->running = false;
	running_level = 0;
	if (!timer->id)
		retire(timer);
}

static void drop_timer(struct pending *pending)
{
	struct timer *timer = (struct timer *)pending;

	timer->id = 0;
	retire(timer);
}

static JSValue set_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
			 int repeats)
{
	static const struct pending_ops ops = { run_timer, drop_timer };
	struct timer *timer;
	JSValue handler;
	int32_t delay = 0;

	if (!JS_IsUndefined(self) && !JS_IsNull(self) && !JS_SameValue(ctx, self, global))
		return JS_ThrowTypeError(ctx, "Illegal invocation");
	if (!argc)
		return JS_ThrowTypeError(ctx, "%s needs a callback",
					 repeats ? "setInterval" : "setTimeout");
	handler = JS_IsFunction(ctx, argv[0]) ? JS_DupValue(ctx, argv[0]) :
						JS_ToString(ctx, argv[0]);
	if (JS_IsException(handler) || (argc > 1 && JS_ToInt32(ctx, &delay, argv[1]))) {
		JS_FreeValue(ctx, handler);
		return JS_EXCEPTION;
	}
	timer = take_spare();
	*timer = (struct timer){
		.pending.ops = &ops,
		.delay = delay < 0 ? 0 : delay,
		.repeats = repeats,
		.early = early.loading && delay <= 0,
		.handler = handler,
	};
	if (argc > 2) {
		timer->argc = argc - 2;
		timer->argv = must(calloc(timer->argc, sizeof(*timer->argv)));
		for (int i = 0; i < timer->argc; i++)
			timer->argv[i] = JS_DupValue(ctx, argv[i + 2]);
	}
	if (timer->early && !early.timers++)
		hold_frames(true);
	give_handle(timer);
	arm(timer);
	return JS_NewInt32(ctx, timer->handle);
}

static NATIVE(clear_timer)
{
	struct timer *timer;
	int32_t handle = 0;

	if (argc && JS_ToInt32(ctx, &handle, argv[0]))
		return JS_EXCEPTION;
	timer = *place(handle);
	if (!timer || timer->handle != handle)
		return JS_UNDEFINED;
	/* It fails if another process was first; drop_timer() then follows. */
	if (timer->id && !evsched_cancel(js.loop, timer->id))
		timer->id = 0;
	retire(timer);
	return JS_UNDEFINED;
}

void html_timers_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_MAGIC_DEF("setTimeout", 1, set_timer, false),
		JS_CFUNC_MAGIC_DEF("setInterval", 1, set_timer, true),
		JS_CFUNC_DEF("clearTimeout", 0, clear_timer),
		JS_CFUNC_DEF("clearInterval", 0, clear_timer),
		JS_CFUNC_DEF("scriptBegins", 0, script_begins),
	};

	global = JS_GetGlobalObject(js.ctx);
	grow_table();
	engine_define(functions, ARRAY_SIZE(functions));
}
