// SPDX-License-Identifier: GPL-2.0
/* What lib/ needs from the process, and from QuickJS beyond the language. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runner.h"
#include "util/stop.h"

static double epoch; /* the date at js.origin, in milliseconds */
static struct evsched_port *keeper;
static unsigned int holds;

static double elapsed(void)
{
	return (double)(evsched_now(js.loop) - js.origin) / EVSCHED_MSEC;
}

int64_t host_date_now(void)
{
	return (int64_t)(epoch + elapsed());
}

bool host_held(void)
{
	return holds;
}

static NATIVE(now)
{
	return JS_NewFloat64(ctx, elapsed());
}

/* write(text, toStderr): unbuffered, so that a script that hangs next has shown all its lines. */
static NATIVE(write_text)
{
	FILE *file = JS_ToBool(ctx, argv[1]) ? stderr : js.out.file;
	size_t length;
	const char *text = JS_ToCStringLen(ctx, &length, argv[0]);

	if (!text)
		return JS_EXCEPTION;
	fwrite(text, 1, length, file);
	fflush(file);
	JS_FreeCString(ctx, text);
	if (stop_requested())
		halt(js.status);
	return JS_UNDEFINED;
}

/* hold(true) and hold(false) nest. An open port is what keeps a loop running without an item. */
static NATIVE(hold)
{
	holds += JS_ToBool(ctx, argv[0]) ? 1 : -1;
	if (holds && !keeper) {
		int err = evsched_port_create(&keeper, js.loop, 0);

		if (err)
			halt(fail(STATUS_LACKING, "cannot open a port: %s", strerror(-err)));
	} else if (!holds) {
		evsched_port_close(keeper);
		keeper = NULL;
	}
	return JS_UNDEFINED;
}

static NATIVE(set_status)
{
	js.status = JS_VALUE_GET_INT(argv[0]);
	return JS_UNDEFINED;
}

static NATIVE(exit_now)
{
	halt(js.status);
}

static NATIVE(thrown_at)
{
	return label_place(false);
}

/* [state, result], where 0 is pending, 1 fulfilled and 2 rejected; undefined for a non-promise. */
static NATIVE(promise_state)
{
	int state = (int)JS_PromiseState(ctx, argv[0]);
	JSValue pair;

	if (state < 0)
		return JS_UNDEFINED;
	pair = JS_NewArray(ctx);
	JS_SetPropertyUint32(ctx, pair, 0, JS_NewInt32(ctx, state));
	JS_SetPropertyUint32(ctx, pair, 1, JS_PromiseResult(ctx, argv[0]));
	return pair;
}

static NATIVE(detach)
{
	JS_DetachArrayBuffer(ctx, argv[0]);
	return JS_UNDEFINED;
}

static NATIVE(environment)
{
	JSValue list = JS_NewArray(ctx);

	for (uint32_t i = 0; environ[i]; i++)
		JS_SetPropertyUint32(ctx, list, i, JS_NewString(ctx, environ[i]));
	return list;
}

void host_start(void)
{
	static const JSCFunctionListEntry functions[] = {
		JS_CFUNC_DEF("now", 0, now),
		JS_CFUNC_DEF("write", 2, write_text),
		JS_CFUNC_DEF("hold", 1, hold),
		JS_CFUNC_DEF("setStatus", 1, set_status),
		JS_CFUNC_DEF("exit", 0, exit_now),
		JS_CFUNC_DEF("thrownAt", 0, thrown_at),
		JS_CFUNC_DEF("promiseState", 1, promise_state),
		JS_CFUNC_DEF("detach", 1, detach),
		JS_CFUNC_DEF("environment", 0, environment),
	};
	struct timespec date;

	clock_gettime(CLOCK_REALTIME, &date);
	js.origin = evsched_now(js.loop);
	/* Whole milliseconds, so that Date.now() ticks alike in every run on a virtual clock. */
	epoch = (double)(int64_t)(date.tv_sec * 1000 + date.tv_nsec / EVSCHED_MSEC);
	engine_define(functions, ARRAY_SIZE(functions));
	JS_SetPropertyStr(js.ctx, js.host, "timeOrigin", JS_NewFloat64(js.ctx, epoch));
	JS_SetPropertyStr(js.ctx, js.host, "pid", JS_NewInt32(js.ctx, getpid()));
}
