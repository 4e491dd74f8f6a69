// SPDX-License-Identifier: GPL-2.0
/* Reading the script, and running the loop until it is over. */
#include <stdlib.h>
#include <string.h>

#include "runner.h"
#include "trace/event.h"
#include "util/file.h"

#define SCRIPT_MIB_MAX 64

static char *source;
static size_t source_length;

static int script_argc;
static char **script_argv;
static bool loop_is_named;
static bool run_again;

int script_read(const char *path)
{
	js.path = strcmp(path, "-") ? path : "stdin";
	return read_text_file(path, "a script", SCRIPT_MIB_MAX, &source, &source_length);
}

static JSValue evaluate(JSContext *ctx, JSValueConst self UNUSED, int argc UNUSED,
			JSValueConst *argv UNUSED, int magic UNUSED, JSValue *code)
{
	return JS_EvalFunction(ctx, JS_DupValue(ctx, *code));
}

/* compile(text, asModule, wrapped) returns a function that evaluates the text. */
static NATIVE(compile)
{
	int type = JS_ToBool(ctx, argv[1]) ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
	int lines = JS_ToBool(ctx, argv[2]) ? JS_EVAL_FLAG_PREAMBLE : 0;
	size_t length;
	const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
	JSValue code = JS_Eval(ctx, text, length, js.path,
			       type | lines | JS_EVAL_FLAG_COMPILE_ONLY |
				       JS_EVAL_FLAG_BACKTRACE_BARRIER);
	JSValue function;

	JS_FreeCString(ctx, text);
	if (JS_IsException(code))
		return code;
	function = JS_NewCFunctionData(ctx, evaluate, 0, 0, 1, &code);
	JS_FreeValue(ctx, code);
	return function;
}

static void call_and_free(const char *name, int argc, JSValue *argv)
{
	engine_settle(engine_call(name, argc, argv));
	for (int i = 0; i < argc; i++)
		JS_FreeValue(js.ctx, argv[i]);
}

static void load(struct pending *pending UNUSED)
{
	JSValue *argv = must(calloc(3 + script_argc, sizeof(*argv)));

	argv[0] = JS_NewString(js.ctx, js.path);
	argv[1] = JS_NewStringLen(js.ctx, source, source_length);
	argv[2] = JS_NewBool(js.ctx, loop_is_named);
	for (int i = 0; i < script_argc; i++)
		argv[3 + i] = JS_NewString(js.ctx, script_argv[i]);
	free(source);
	call_and_free("load", 3 + script_argc, argv);
	free(argv);
}

static void deliver(struct pending *pending UNUSED)
{
	struct evsched_call call;
	JSValue argv[2];

	html_other_callback();
	evsched_current(js.loop, &call);
	argv[0] = JS_NewString(js.ctx, call.label);
	argv[1] = JS_NewObject(js.ctx);
	JS_SetPropertyStr(js.ctx, argv[1], "kind", JS_NewString(js.ctx, kind_name(call.kind)));
	JS_SetPropertyStr(js.ctx, argv[1], "priority", JS_NewString(js.ctx, prio_name(call.prio)));
	JS_SetPropertyStr(js.ctx, argv[1], "payload", JS_NewBigUint64(js.ctx, call.payload));
	JS_SetPropertyStr(js.ctx, argv[1], "pid", JS_NewUint32(js.ctx, call.pid));
	call_and_free("message", 2, argv);
}

static void on_message(struct evsched_loop *loop UNUSED, void *arg UNUSED)
{
	engine_enter(deliver, NULL);
}

static void drained(struct pending *pending UNUSED)
{
	JSValue result = engine_call("drained", 0, NULL);

	run_again = JS_IsBool(result) && JS_ToBool(js.ctx, result);
	engine_settle(result);
}

int script_run(int argc, char **argv, bool named)
{
	static const JSCFunctionListEntry functions[] = { JS_CFUNC_DEF("compile", 3, compile) };
	int result;

	evsched_label(js.cause, basename(js.path));
	script_argc = argc;
	script_argv = argv;
	loop_is_named = named;
	engine_define(functions, ARRAY_SIZE(functions));
	evsched_on(js.loop, EVSCHED_ON_MESSAGE, on_message, NULL);
	engine_enter(load, NULL);
	do {
		result = evsched_run(js.loop);
		if (result < 0)
			return fail(STATUS_LACKING, "the loop failed: %s", strerror(-result));
		run_again = false;
		if (!result)
			engine_enter(drained, NULL);
	} while (run_again);
	return js.status;
}
