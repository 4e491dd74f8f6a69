// SPDX-License-Identifier: GPL-2.0
/* QuickJS: setting it up, entering it, and leaving it for good. */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "js-library.h"
#include "node.h"
#include "util/options.h"
#include "util/stop.h"
#include "util/units.h"

#define HEAP_MAX  (4ULL << 30)
#define STACK_MAX (6ULL << 20)

struct runner js;

/* Half the machine at most, so that a runaway script meets this before the OOM killer. */
static uint64_t heap_limit(void)
{
	return MIN(HEAP_MAX, (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2);
}

static size_t stack_limit(void)
{
	struct rlimit limit = { .rlim_cur = RLIM_INFINITY };

	getrlimit(RLIMIT_STACK, &limit);
	return MIN(STACK_MAX, limit.rlim_cur / 4 * 3);
}

/*
 * QuickJS turns even its uncatchable error into a rejection at the edge of an async function,
 * and carries on. Jumping over it is the only way to be sure that no further statement runs.
 */
void halt(int status)
{
	js.halted = true;
	js.status = status;
	evsched_stop(js.loop);
	_longjmp(js.escape, 1);
}

void engine_enter(void (*fn)(struct pending *), struct pending *pending)
{
	if (js.halted)
		return;
	if (_setjmp(js.escape))
		return;
	fn(pending);
	if (!JS_IsUndefined(*js.state)) {
		JS_FreeValue(js.ctx, *js.state);
		*js.state = JS_UNDEFINED;
	}
}

void engine_run(struct evsched_loop *loop UNUSED, void *pending)
{
	engine_enter(((struct pending *)pending)->ops->run, pending);
}

static void drop_cancelled(struct evsched_loop *loop, void *arg UNUSED)
{
	struct evsched_call call;
	struct pending *pending;

	if (evsched_current(loop, &call))
		return;
	pending = (struct pending *)(uintptr_t)call.payload;
	engine_enter(pending->ops->drop, pending);
}

int64_t engine_posted(int64_t id, const struct evsched_item *item)
{
	if (id > 0)
		return id;
	if (id != -EAGAIN)
		halt(fail(STATUS_LACKING, "%s: cannot queue '%s': %s", js.path, item->label,
			  id == -ENOSPC ? "this user's loops have reached their memory limit" :
					  strerror((int)-id)));
	halt(fail(STATUS_FAILED, "%s: runaway queue: cannot add '%s' to %u waiting callbacks",
		  js.path, item->label, EVSCHED_ITEMS_MAX));
}

JSValue engine_call(const char *name, int argc, JSValueConst *argv)
{
	JSValue function = JS_GetPropertyStr(js.ctx, js.host, name);
	JSValue result = JS_Call(js.ctx, function, JS_UNDEFINED, argc, argv);

	JS_FreeValue(js.ctx, function);
	return result;
}

void engine_settle(JSValue result)
{
	if (JS_IsException(result)) {
		JSValue error = JS_GetException(js.ctx);

		result = engine_call("uncaught", 1, &error);
		if (JS_IsException(result))
			halt(fail(STATUS_FAILED, "%s: an uncaught error could not be shown",
				  js.path));
		JS_FreeValue(js.ctx, error);
	}
	JS_FreeValue(js.ctx, result);
}

void engine_define(const JSCFunctionListEntry *functions, size_t count)
{
	JS_SetPropertyFunctionList(js.ctx, js.host, functions, (int)count);
}

#define FLUSH_EVERY (20 * EVSCHED_MSEC)

/* QuickJS calls this every few thousand calls and backward jumps. */
static int poll_stop(JSRuntime *runtime UNUSED, void *arg UNUSED)
{
	static uint64_t flushed;
	const uint64_t now = shared.record ? monotonic_now() : 0;

	/* A script that hangs gets killed, and its trace must have the start of that callback. */
	if (js.loop && now - flushed >= FLUSH_EVERY) {
		evsched_observe_flush(js.loop);
		flushed = now;
	}
	if (stop_requested() || (js.until && evsched_now(js.loop) >= js.until))
		halt(js.status);
	return 0;
}

static void out_of_memory(void)
{
	halt(fail(STATUS_FAILED, "%s: out of memory: the script's heap is limited to %s", js.path,
		  size_text(heap_limit()).text));
}

static JSValue read_module(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(js_library); i++)
		if (!strcmp(js_library[i].name, name))
			return JS_ReadObject(js.ctx, js_library[i].code, js_library[i].size,
					     JS_READ_OBJ_BYTECODE);
	return JS_ThrowReferenceError(js.ctx, "the runner has no %s", name);
}

static JSModuleDef *load_module(JSContext *ctx, const char *name, void *arg UNUSED)
{
	JSValue module = read_module(name);

	if (JS_IsException(module))
		return NULL;
	JS_FreeValue(ctx, module); /* the context keeps it */
	return JS_VALUE_GET_PTR(module);
}

static char *refuse_import(JSContext *ctx, const char *from UNUSED, const char *name,
			   void *arg UNUSED)
{
	JS_ThrowTypeError(ctx, "cannot import '%s': evsched js runs a single file", name);
	return NULL;
}

static int load_library(JSRuntime *runtime)
{
	JSValue global = JS_GetGlobalObject(js.ctx);
	JSValue module, done;

	/* lib/host.js takes it away again. */
	JS_SetPropertyStr(js.ctx, global, "host", JS_DupValue(js.ctx, js.host));
	JS_FreeValue(js.ctx, global);
	JS_SetModuleLoaderFunc(runtime, NULL, load_module, NULL);
	module = read_module(js.profile == PROFILE_NODE ? "node.js" : "html.js");
	done = JS_IsException(module) || JS_ResolveModule(js.ctx, module) ?
		       JS_EXCEPTION :
		       JS_EvalFunction(js.ctx, module);
	if (JS_PromiseState(js.ctx, done) != JS_PROMISE_FULFILLED) {
		done = JS_IsException(done) ? JS_GetException(js.ctx) :
					      JS_PromiseResult(js.ctx, done);
		return fail(STATUS_LACKING, "cannot start QuickJS: %s", JS_ToCString(js.ctx, done));
	}
	JS_FreeValue(js.ctx, done);
	JS_SetModuleLoaderFunc(runtime, refuse_import, NULL, NULL);
	return STATUS_OK;
}

int engine_start(void)
{
	static JSHostHooks hooks = { .enqueue_job = jobs_enqueue, .thrown = label_throw };
	JSRuntime *runtime = must(JS_NewRuntime());
	int status;

	JS_SetMaxStackSize(runtime, stack_limit());
	js.ctx = must(JS_NewContext(runtime));
	js.state = JS_HostState(runtime);
	js.host = JS_NewObjectProto(js.ctx, JS_NULL);
	host_start();
	jobs_start();
	checkpoint_start();
	tasks_start();
	if (js.profile == PROFILE_NODE)
		node_start();
	else
		html_timers_start();
	status = load_library(runtime);

	/* These may halt, so they wait until engine_enter() is the only way in. */
	hooks.out_of_memory = out_of_memory;
	hooks.date_now = shared.virtual_clock ? host_date_now : NULL;
	JS_SetHostHooks(runtime, &hooks);
	JS_SetMemoryLimit(runtime, heap_limit());
	JS_SetInterruptHandler(runtime, poll_stop, NULL);
	evsched_on(js.loop, EVSCHED_ON_CANCEL, drop_cancelled, NULL);
	return status;
}
