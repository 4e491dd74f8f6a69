/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The JavaScript runner: one script, one QuickJS context, one loop. The C files turn callbacks
 * into items. lib/ builds the standard interfaces on the functions that they put on "host".
 */
#ifndef JS_RUNNER_H
#define JS_RUNNER_H

#include <evsched.h>
#include <quickjs.h>
#include <setjmp.h>

#include "trace/event.h"
#include "util/message.h"
#include "util/output.h"

enum profile {
	PROFILE_HTML,
	PROFILE_NODE
};

/**
 * struct runner - what all parts share
 * @loop: the loop
 * @ctx: the context
 * @state: the posted task that the running code descends from, or undefined
 * @host: the object through which the C files and lib/ call each other
 * @profile: whose rules apply
 * @path: the script's file
 * @out: the script's standard output
 * @origin: the loop's time at which performance.now() is 0
 * @until: the loop's time at which a virtual clock ends the run, or 0
 * @microtasks: ticks and jobs that have not started
 * @cause: outside any item, the label of the one that is being continued
 * @halted: the script is over, and QuickJS must not be entered again
 * @status: the exit status so far
 * @escape: where halt() lands
 */
struct runner {
	struct evsched_loop *loop;
	JSContext *ctx;
	JSValue *state;
	JSValue host;
	enum profile profile;
	const char *path;
	struct output out;
	uint64_t origin;
	uint64_t until;
	unsigned int microtasks;
	char cause[EVSCHED_LABEL_SIZE];
	bool halted;
	int status;
	jmp_buf escape;
};

extern struct runner js;

/* The first member of every item's payload. */
struct pending {
	const struct pending_ops *ops;
};

/* Exactly one of them is called: @drop if another process cancelled the item. */
struct pending_ops {
	void (*run)(struct pending *pending);
	void (*drop)(struct pending *pending);
};

#define UNUSED __attribute__((unused))

/* A function that JavaScript calls. QuickJS pads @argv to the function's declared length. */
#define NATIVE(name)                                                                   \
	JSValue name(JSContext *ctx UNUSED, JSValueConst self UNUSED, int argc UNUSED, \
		     JSValueConst *argv UNUSED)

/* engine.c */
int engine_start(void);
void engine_define(const JSCFunctionListEntry *functions, size_t count);
/* Runs @fn, which may enter QuickJS, unless the script has halted. */
void engine_enter(void (*fn)(struct pending *), struct pending *pending);
/* The callback of every item. */
void engine_run(struct evsched_loop *loop, void *pending);
/* Takes what a posting call returned. A refusal halts the script: no callback is dropped. */
int64_t engine_posted(int64_t id, const struct evsched_item *item);
/* Frees the result of a callback, or reports what it threw. */
void engine_settle(JSValue result);
/* Calls the function that lib/ has stored as host.@name. */
JSValue engine_call(const char *name, int argc, JSValueConst *argv);
void halt(int status) __attribute__((noreturn));

/* label.c */
/* Returns whether the label is the function's own, and not that of its cause. */
bool label_function(char label[EVSCHED_LABEL_SIZE], JSValueConst function);
void label_throw(JSValueConst value);
/* "FILE:LINE" of the running statement, or else of the last throw; for values without a stack. */
JSValue label_place(bool running);

/* jobs.c */
void jobs_start(void);
void jobs_enqueue(JSJobFunc *run, int argc, JSValueConst *argv, JSValueConst callee,
		  JSValueConst state);

/* checkpoint.c */
void checkpoint_start(void);
/* The end of the next checkpoint has something to do. */
void checkpoint_wanted(void);

/* host.c */
void host_start(void);
int64_t host_date_now(void);
/* Whether an open message port or a listener for outside messages keeps the loop running. */
bool host_held(void);

/* html_timers.c */
void html_timers_start(void);
/* A callback begins that is no early timer, and no job of the script's own. */
void html_other_callback(void);
void html_checkpoint_ended(void);

/* script.c; both return an exit status. */
int script_read(const char *path);
int script_run(int argc, char **argv, bool named);

/* queues.c: event_print() for text, with what waits under each start. */
void queues_print(struct event_printer *printer, const struct evsched_event *events, size_t count);

#endif
