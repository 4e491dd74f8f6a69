// SPDX-License-Identifier: GPL-2.0
/* What happens once a checkpoint has emptied the tick and job queues. */
#include <stdlib.h>
#include <string.h>

#include "node.h"

/* Setting the hook again costs a system call, so it stays for this many checkpoints without work. */
#define LINGER 64

/* A promise that was rejected without a handler, or that has got its first one since. */
struct rejection {
	TAILQ_ENTRY(rejection) link;
	JSValue promise;
	JSValue place;
	bool handled;
};

struct step {
	SLIST_ENTRY(step) link;
	JSValue function;
	char cause[EVSCHED_LABEL_SIZE];
};

TAILQ_HEAD(rejection_list, rejection);
SLIST_HEAD(step_stack, step);

static struct rejection_list rejections = TAILQ_HEAD_INITIALIZER(rejections);
static struct step_stack steps;
static unsigned int lingering; /* 0 while the loop has no hook, and runs its tasks back to back */

static void free_rejection(struct rejection *rejection)
{
	TAILQ_REMOVE(&rejections, rejection, link);
	JS_FreeValue(js.ctx, rejection->promise);
	JS_FreeValue(js.ctx, rejection->place);
	free(rejection);
}

/* Runs no JavaScript: the stack may be all but exhausted, and no rejection may go unnoticed. */
static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason,
			    JS_BOOL handled, void *arg UNUSED)
{
	struct rejection *rejection = TAILQ_LAST(&rejections, rejection_list);

	/* The usual case, which must not pile up within a long checkpoint. */
	if (handled && rejection && JS_SameValue(ctx, rejection->promise, promise)) {
		free_rejection(rejection);
		return;
	}
	checkpoint_wanted();
	rejection = must(malloc(sizeof(*rejection)));
	rejection->promise = JS_DupValue(ctx, promise);
	rejection->place = handled || JS_IsError(ctx, reason) ? JS_UNDEFINED : label_place(true);
	rejection->handled = handled;
	TAILQ_INSERT_TAIL(&rejections, rejection, link);
}

/* Gives lib/ an array of [promise, reason, place], and one of the promises handled late. */
static void report_rejections(void)
{
	JSValue lists[] = { JS_NewArray(js.ctx), JS_NewArray(js.ctx) };
	uint32_t unhandled = 0, handled = 0;
	struct rejection *rejection, *next;

	for (rejection = TAILQ_FIRST(&rejections); rejection; rejection = next) {
		JSValue promise = rejection->promise;

		if (rejection->handled) {
			JS_SetPropertyUint32(js.ctx, lists[1], handled++,
					     JS_DupValue(js.ctx, promise));
		} else if (!JS_PromiseIsHandled(promise)) {
			JSValue entry = JS_NewArray(js.ctx);

			JS_SetPropertyUint32(js.ctx, entry, 0, JS_DupValue(js.ctx, promise));
			JS_SetPropertyUint32(js.ctx, entry, 1, JS_PromiseResult(js.ctx, promise));
			JS_SetPropertyUint32(js.ctx, entry, 2,
					     JS_DupValue(js.ctx, rejection->place));
			JS_SetPropertyUint32(js.ctx, lists[0], unhandled++, entry);
		}
		next = TAILQ_NEXT(rejection, link);
		free_rejection(rejection);
	}
	engine_settle(engine_call("rejections", 2, lists));
	JS_FreeValue(js.ctx, lists[0]);
	JS_FreeValue(js.ctx, lists[1]);
}

/* The newest first: it continues the callback that was running inside an older one's. */
static void run_step(void)
{
	struct step *step = SLIST_FIRST(&steps);

	SLIST_REMOVE_HEAD(&steps, link);
	memcpy(js.cause, step->cause, sizeof(js.cause));
	engine_settle(JS_Call(js.ctx, step->function, JS_UNDEFINED, 0, NULL));
	JS_FreeValue(js.ctx, step->function);
	free(step);
}

/* If a step posts ticks or jobs, the loop runs those and then calls the hook again. */
static void finish(struct pending *pending UNUSED)
{
	while (!js.microtasks) {
		if (!TAILQ_EMPTY(&rejections)) {
			report_rejections();
		} else if (!SLIST_EMPTY(&steps)) {
			run_step();
		} else {
			if (js.profile == PROFILE_NODE)
				node_checkpoint_ended();
			else
				html_checkpoint_ended();
			return;
		}
	}
}

/* Node's phases turn on every checkpoint. */
static void on_checkpoint(struct evsched_loop *loop, void *arg UNUSED)
{
	engine_enter(finish, NULL);
	if (js.profile == PROFILE_HTML && !js.microtasks && !--lingering)
		evsched_on(loop, EVSCHED_ON_CHECKPOINT, NULL, NULL);
}

void checkpoint_wanted(void)
{
	if (!lingering)
		evsched_on(js.loop, EVSCHED_ON_CHECKPOINT, on_checkpoint, NULL);
	lingering = LINGER;
}

/* afterCheckpoint(step): calls it once no tick or job is left. */
static NATIVE(after_checkpoint)
{
	struct step *step = must(malloc(sizeof(*step)));

	checkpoint_wanted();
	step->function = JS_DupValue(ctx, argv[0]);
	label_function(step->cause, JS_UNDEFINED);
	SLIST_INSERT_HEAD(&steps, step, link);
	return JS_UNDEFINED;
}

static NATIVE(is_handled)
{
	return JS_NewBool(ctx, JS_PromiseIsHandled(argv[0]));
}

void checkpoint_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("afterCheckpoint", 1, after_checkpoint),
		JS_CFUNC_DEF("isHandled", 1, is_handled),
	};

	engine_define(functions, ARRAY_SIZE(functions));
	JS_SetHostPromiseRejectionTracker(JS_GetRuntime(js.ctx), track_rejection, NULL);
	checkpoint_wanted();
}
