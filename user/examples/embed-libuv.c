// SPDX-License-Identifier: GPL-2.0
/*
 * An evsched loop inside a libuv loop. libuv owns the thread; it polls one descriptor and gives
 * evsched at most 2 ms at a time, so its own timer keeps ticking beside a long computation.
 */
#include <error.h>
#include <evsched.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define BUDGET (2 * EVSCHED_MSEC)
#define TICKS  3

static struct evsched_loop *inner;
static uv_poll_t bridge;
static uv_timer_t ticker;
static unsigned int ticks;
static unsigned long slices;
static bool finished;

static int64_t check(int64_t result, const char *what)
{
	if (result < 0)
		error(EXIT_FAILURE, -result, "%s", what);
	return result;
}

/* This is the whole bridge. The descriptor stays readable if the budget leaves work undone. */
static void on_readable(uv_poll_t *handle, int status, int events)
{
	check(evsched_dispatch(handle->data, BUDGET), "dispatching");
}

static void post(const char *label, evsched_fn fn, uint8_t kind, uint8_t prio)
{
	struct evsched_item item = { .fn = fn, .kind = kind, .prio = prio };

	evsched_label(item.label, label);
	check(evsched_post(inner, &item, NULL), label);
}

static void compute(struct evsched_loop *loop, void *arg)
{
	slices++;
	if (!finished)
		post("compute", compute, EVSCHED_TASK, EVSCHED_BACKGROUND);
}

static void finish(struct evsched_loop *loop, void *arg)
{
	printf("evsched: timer, after %lu slices of background work\n", slices);
	finished = true;
	uv_close((uv_handle_t *)&ticker, NULL);
	uv_close((uv_handle_t *)&bridge, NULL);
}

static void on_tick(uv_timer_t *timer);

static void draw(struct evsched_loop *loop, void *arg)
{
	const struct evsched_item last = { .label = "finish", .fn = finish };
	struct evsched_call call;

	evsched_current(loop, &call);
	printf("evsched: frame %llu\n", call.frame.number);
	if (ticks < TICKS)
		uv_timer_start(&ticker, on_tick, 10, 0);
	else
		check(evsched_timer(loop, &last, NULL, 10 * EVSCHED_MSEC, 0), "finish");
}

static void react(struct evsched_loop *loop, void *arg)
{
	puts("evsched: job");
}

static void input(struct evsched_loop *loop, void *arg)
{
	puts("evsched: urgent task");
	post("draw", draw, EVSCHED_FRAME, 0);
	post("react", react, EVSCHED_JOB, 0);
}

/* A post from a libuv callback needs no wake-up call: it makes the descriptor readable. */
static void on_tick(uv_timer_t *timer)
{
	printf("libuv: tick %u\n", ++ticks);
	post("input", input, EVSCHED_TASK, EVSCHED_URGENT);
}

int main(void)
{
	uv_loop_t *outer = uv_default_loop();

	check(evsched_open(&inner, NULL), "opening a loop");
	printf("engine: %s\n",
	       evsched_loop_engine(inner) == EVSCHED_ENGINE_KERNEL ? "kernel" : "user");
	check(uv_poll_init(outer, &bridge, evsched_fd(inner)), "polling the loop");
	bridge.data = inner;
	check(uv_poll_start(&bridge, UV_READABLE, on_readable), "polling the loop");

	uv_timer_init(outer, &ticker);
	uv_timer_start(&ticker, on_tick, 10, 0);
	post("compute", compute, EVSCHED_TASK, EVSCHED_BACKGROUND);
	uv_run(outer, UV_RUN_DEFAULT);

	evsched_close(inner);
	return uv_loop_close(outer) ? EXIT_FAILURE : EXIT_SUCCESS;
}
