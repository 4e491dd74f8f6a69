// SPDX-License-Identifier: GPL-2.0
/* Promise jobs, queueMicrotask() and process.nextTick(): an item each. */
#include <stdlib.h>

#include "runner.h"

struct job {
	struct pending pending;
	JSJobFunc *run;
	JSValue state;
	int argc;
	JSValue argv[];
};

static void free_job(struct job *job)
{
	for (int i = 0; i < job->argc; i++)
		JS_FreeValue(js.ctx, job->argv[i]);
	free(job);
}

static void run_job(struct pending *pending)
{
	struct job *job = (struct job *)pending;

	js.microtasks--;
	*js.state = job->state;
	engine_settle(job->run(js.ctx, job->argc, job->argv));
	free_job(job);
}

static void drop_job(struct pending *pending)
{
	struct job *job = (struct job *)pending;

	js.microtasks--;
	JS_FreeValue(js.ctx, job->state);
	free_job(job);
}

static void post(enum evsched_kind kind, JSJobFunc *run, int argc, JSValueConst *argv,
		 JSValueConst callee, JSValueConst state)
{
	static const struct pending_ops ops = { run_job, drop_job };
	struct job *job = must(malloc(sizeof(*job) + argc * sizeof(job->argv[0])));
	struct evsched_item item = { .fn = engine_run, .kind = kind };

	job->pending.ops = &ops;
	job->run = run;
	job->state = JS_DupValue(js.ctx, state);
	job->argc = argc;
	for (int i = 0; i < argc; i++)
		job->argv[i] = JS_DupValue(js.ctx, argv[i]);
	label_function(item.label, callee);
	engine_posted(evsched_post(js.loop, &item, job), &item);
	js.microtasks++;
}

void jobs_enqueue(JSJobFunc *run, int argc, JSValueConst *argv, JSValueConst callee,
		  JSValueConst state)
{
	post(EVSCHED_JOB, run, argc, argv, callee, state);
}

static JSValue call_first(JSContext *ctx, int argc, JSValueConst *argv)
{
	return JS_Call(ctx, argv[0], JS_UNDEFINED, argc - 1, argv + 1);
}

static NATIVE(queue_microtask)
{
	if (!JS_IsFunction(ctx, argv[0]))
		return engine_call("refuseCallback", 1, argv);
	post(EVSCHED_JOB, call_first, 1, argv, argv[0], *js.state);
	return JS_UNDEFINED;
}

static NATIVE(next_tick)
{
	if (!JS_IsFunction(ctx, argv[0]))
		return engine_call("refuseCallback", 1, argv);
	post(EVSCHED_TICK, call_first, argc, argv, argv[0], JS_UNDEFINED);
	return JS_UNDEFINED;
}

/* job(run, namesake) */
static NATIVE(post_job)
{
	post(EVSCHED_JOB, call_first, 1, argv, argv[1], JS_UNDEFINED);
	return JS_UNDEFINED;
}

static NATIVE(get_state)
{
	return JS_DupValue(ctx, *js.state);
}

/* setState(state): until the running item ends. */
static NATIVE(set_state)
{
	JS_FreeValue(ctx, *js.state);
	*js.state = JS_DupValue(ctx, argv[0]);
	return JS_UNDEFINED;
}

void jobs_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("queueMicrotask", 1, queue_microtask),
		JS_CFUNC_DEF("nextTick", 1, next_tick),
		JS_CFUNC_DEF("job", 2, post_job),
		JS_CFUNC_DEF("state", 0, get_state),
		JS_CFUNC_DEF("setState", 1, set_state),
	};

	engine_define(functions, ARRAY_SIZE(functions));
}
