// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "node.h"

static JSClassID task_class;

static void end_task(struct task *task)
{
	if (task->phased)
		node_task_ended(task);
	task->id = 0;
}

static void release_task(struct task *task)
{
	JS_FreeValue(js.ctx, task->run);
	JS_FreeValue(js.ctx, task->argument);
	JS_FreeValue(js.ctx, task->handle);
}

/* A frame callback's timestamp, or the end of an idle callback's allowance; null if it has none. */
static JSValue task_time(const struct task *task)
{
	struct evsched_call call;
	uint64_t time;

	if (task->kind == EVSCHED_TASK || evsched_current(js.loop, &call))
		return JS_NULL;
	time = task->kind == EVSCHED_FRAME ? call.frame.time : call.idle_until;
	return time ? JS_NewFloat64(js.ctx, (double)(time - js.origin) / EVSCHED_MSEC) : JS_NULL;
}

static void run_task(struct pending *pending)
{
	struct task *task = (struct task *)pending;
	JSValue arguments[] = { task->argument, task_time(task) };

	if (task->phased)
		node_task_started(task);
	else
		html_other_callback();
	end_task(task);
	engine_settle(JS_Call(js.ctx, task->run, JS_UNDEFINED, 2, arguments));
	release_task(task);
}

static void drop_task(struct pending *pending)
{
	struct task *task = (struct task *)pending;

	end_task(task);
	release_task(task);
	if (js.profile == PROFILE_NODE)
		node_cancelled();
}

struct task *task_new(JSValueConst *argv, struct evsched_item *item)
{
	static const struct pending_ops ops = { run_task, drop_task };
	struct task *task = must(malloc(sizeof(*task)));

	*task = (struct task){
		.pending.ops = &ops,
		.handle = JS_NewObjectClass(js.ctx, (int)task_class),
		.run = JS_DupValue(js.ctx, argv[0]),
		.argument = JS_DupValue(js.ctx, argv[1]),
		.kind = item->kind,
		.referenced = true,
	};
	JS_SetOpaque(task->handle, task);
	item->fn = engine_run;
	label_function(item->label, argv[2]);
	return task;
}

JSValue task_posted(struct task *task, int64_t id, const struct evsched_item *item)
{
	task->id = engine_posted(id, item);
	return JS_DupValue(js.ctx, task->handle);
}

uint64_t task_delay(JSValueConst milliseconds)
{
	const double most = (double)(INT64_MAX / 2);
	double delay = 0;

	JS_ToFloat64(js.ctx, &delay, milliseconds);
	delay *= EVSCHED_MSEC;
	return delay > most ? (uint64_t)most : delay > 0 ? (uint64_t)delay : 0;
}

/* task(run, argument, namesake, prio, delay) */
static NATIVE(post_task)
{
	struct evsched_item item = { .prio = JS_VALUE_GET_INT(argv[3]) };
	struct task *task = task_new(argv, &item);
	uint64_t delay = task_delay(argv[4]);

	return task_posted(task,
			   delay ? evsched_timer(js.loop, &item, task, delay, 0) :
				   evsched_post(js.loop, &item, task),
			   &item);
}

/* frame(run, argument, namesake) */
static NATIVE(post_frame)
{
	struct evsched_item item = { .kind = EVSCHED_FRAME };
	struct task *task = task_new(argv, &item);

	return task_posted(task, evsched_frame(js.loop, &item, task), &item);
}

/* idle(run, argument, namesake, timeout) */
static NATIVE(post_idle)
{
	struct evsched_item item = { .kind = EVSCHED_IDLE };
	struct task *task = task_new(argv, &item);

	return task_posted(task, evsched_idle(js.loop, &item, task, task_delay(argv[3])), &item);
}

static NATIVE(cancel)
{
	struct task *task = JS_GetOpaque(self, task_class);

	/* It fails if another process was first; drop_task() then follows. */
	if (task->id && !evsched_cancel(js.loop, task->id)) {
		end_task(task);
		release_task(task);
	}
	return JS_UNDEFINED;
}

static NATIVE(move)
{
	const struct task *task = JS_GetOpaque(self, task_class);

	if (task->id)
		evsched_set_prio(js.loop, task->id, JS_VALUE_GET_INT(argv[0]));
	return JS_UNDEFINED;
}

static NATIVE(set_referenced)
{
	struct task *task = JS_GetOpaque(self, task_class);

	if (task->id)
		node_set_referenced(task, JS_ToBool(ctx, argv[0]));
	return JS_UNDEFINED;
}

static void free_task(JSRuntime *runtime UNUSED, JSValue handle)
{
	free(JS_GetOpaque(handle, task_class));
}

static const JSClassDef definition = { .class_name = "Task", .finalizer = free_task };

void tasks_start(void)
{
	static const JSCFunctionListEntry methods[] = {
		JS_CFUNC_DEF("cancel", 0, cancel),
		JS_CFUNC_DEF("move", 1, move),
		JS_CFUNC_DEF("setReferenced", 1, set_referenced),
	};
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("task", 5, post_task),
		JS_CFUNC_DEF("frame", 3, post_frame),
		JS_CFUNC_DEF("idle", 4, post_idle),
		JS_PROP_INT32_DEF("URGENT", EVSCHED_URGENT, 0),
		JS_PROP_INT32_DEF("NORMAL", EVSCHED_NORMAL, 0),
		JS_PROP_INT32_DEF("BACKGROUND", EVSCHED_BACKGROUND, 0),
		JS_PROP_INT32_DEF("CONTINUATION", EVSCHED_CONTINUATION, 0),
	};
	JSValue prototype = JS_NewObjectProto(js.ctx, JS_NULL);

	JS_NewClass(JS_GetRuntime(js.ctx), JS_NewClassID(&task_class), &definition);
	JS_SetPropertyFunctionList(js.ctx, prototype, methods, ARRAY_SIZE(methods));
	JS_SetClassProto(js.ctx, task_class, prototype);
	engine_define(functions, ARRAY_SIZE(functions));
}
