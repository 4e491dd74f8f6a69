// SPDX-License-Identifier: GPL-2.0
/* setTimeout() and setInterval() as HTML has them. */
#include <stdlib.h>
#include <sys/param.h>

#include "common/options.h"
#include "runner.h"

#define CLAMP_LEVEL 7
#define CLAMP_MS    4
#define SLACK	    (250 * EVSCHED_USEC)

/**
 * struct timer - a timeout or an interval
 * @pending: its place in the loop
 * @id: its item, or 0 if it has none
 * @handle: the number that the script holds, or 0 once it is cleared
 * @delay: in milliseconds, before the clamp
 * @level: its nesting level, up to CLAMP_LEVEL
 * @repeats: it is an interval
 * @periodic: its item repeats by itself
 * @running: its callback is running
 * @early: the script's first task set it with no delay, and it has not run yet
 * @argc: the length of @argv
 * @argv: the function or source text, then the arguments
 */
struct timer {
	struct pending pending;
	int64_t id;
	int32_t handle;
	int32_t delay;
	uint8_t level;
	bool repeats;
	bool periodic;
	bool running;
	bool early;
	int argc;
	JSValue argv[];
};

/*
 * A timer lives at its handle modulo the size, and handles whose place is taken are skipped. The
 * table is at most half full, so that skipping is rare.
 */
static struct timer **table;
static uint32_t table_size, timers;
static int32_t last_handle;

static JSValue global;
static unsigned int running_level;

/*
 * A page is not rendered while it loads. Here the frame clock waits for the early timers, as long
 * as nothing else runs, so that "timer, then frame" does not depend on the machine's speed.
 */
static struct {
	bool loading; /* the script's first task or its checkpoint is running */
	bool held; /* the frame clock is off */
	bool excused; /* the last callback was the script or an early timer */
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
	if (timer->early && !--early.timers)
		hold_frames(false);
	timer->early = false;
}

static NATIVE(script_begins)
{
	early.loading = true;
	early.excused = true;
	return JS_UNDEFINED;
}

void html_checkpoint_ended(void)
{
	if (!early.excused)
		hold_frames(false);
	early.loading = false;
	early.excused = false;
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
		last_handle = last_handle % INT32_MAX + 1;
	while (*place(last_handle));
	timer->handle = last_handle;
	*place(last_handle) = timer;
}

/* Takes the handle back, and frees the timer unless the loop or its callback still needs it. */
static void retire(struct timer *timer)
{
	leave_early(timer);
	if (timer->handle) {
		*place(timer->handle) = NULL;
		timer->handle = 0;
		timers--;
	}
	if (timer->id || timer->running)
		return;
	for (int i = 0; i < timer->argc; i++)
		JS_FreeValue(js.ctx, timer->argv[i]);
	free(timer);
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
	label_function(item.label, timer->argv[0]);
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
	JSValue *argv = timer->argv;

	running_level = timer->level;
	timer->running = true;
	early.excused = timer->early;
	leave_early(timer);
	if (timer->periodic)
		timer->level += timer->level < CLAMP_LEVEL;
	else if (timer->repeats)
		arm(timer);
	else
		timer->id = 0;
	engine_settle(JS_IsString(argv[0]) ?
			      evaluate(argv[0]) :
			      JS_Call(js.ctx, argv[0], global, timer->argc - 1, argv + 1));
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
	int count = argc > 2 ? argc - 1 : 1;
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
	timer = must(malloc(sizeof(*timer) + count * sizeof(timer->argv[0])));
	*timer = (struct timer){
		.pending.ops = &ops,
		.delay = delay < 0 ? 0 : delay,
		.repeats = repeats,
		.early = early.loading && delay <= 0,
		.argc = count,
	};
	timer->argv[0] = handler;
	for (int i = 1; i < count; i++)
		timer->argv[i] = JS_DupValue(ctx, argv[i + 1]);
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
