// SPDX-License-Identifier: GPL-2.0
/*
 * libevsched on the simulated engine, as a subject. The loop believes in the real clock, and this
 * moves the injected one exactly as the model moves its own.
 */
#include "simulated.h"

#include <stdlib.h>

#include "loop.h"

struct loop_ops simulated_ops;

static struct client *outer, inner;

/* The number of enters when the last callback returned, if nothing else forbade a streak. */
static u64 calm_at;

static uint64_t model_time(uint64_t time)
{
	return time - evs_min(time, EPOCH);
}

/*
 * An outbox takes its ids as it opens, so its posts would win ties against items that were made
 * since. A real clock has no such ties. An item with a deadline could tie at any time.
 */
static void avoid_ties(const struct request *request, int port)
{
	const bool timed = request->time || request->flags & (EVSCHED_F_TIMER | EVSCHED_F_WATCH);

	machine_bar_outboxes(timed ? EVS_NEVER : machine.clock + 1, port);
}

static void count_paths(const struct evsched_call *call)
{
	const struct evsched_loop *loop = machine.loop;

	/* Only the path of evsched_post() itself leaves a task without a stamp. */
	machine.taken[PATH_SHARED_STAMP] += call->kind == EVSCHED_TASK &&
					    call->flags & EVSCHED_F_APPROX;
	/* A list's first item is brought up to date only when its streak ends. */
	if (loop->turn.list)
		machine.taken[PATH_LIST_STREAK] += (uintptr_t)loop->first[loop->turn.list] !=
						   loop->shared->current_slot;
	else
		machine.taken[PATH_LEASE_STREAK] += calm_at == machine.enters;
}

static void on_call(struct client *client, const struct evsched_call *call)
{
	struct evsched_call shifted = *call;

	count_paths(call);
	shifted.due = model_time(call->due);
	shifted.idle_until = model_time(call->idle_until);
	shifted.frame.time = model_time(call->frame.time);
	shifted.frame.deadline = model_time(call->frame.deadline);
	machine_advance(EVL_VIRTUAL_STEP);
	outer->call(outer, &shifted);
	if (call->flags & EVSCHED_F_WATCH)
		machine_bar_outboxes(machine.clock + 1, OWNER);
	calm_at = machine.loop->turn.calm && !machine.loop->turn.list ? machine.enters : 0;
}

static void take_time(struct evsched_loop *loop, void *arg)
{
	machine_advance(EVL_VIRTUAL_STEP);
}

/* Posts share stamps only in a loop that has been busy, which few programs would be for long. */
void simulated_prepare(struct evsched_loop *loop)
{
	const struct evsched_item item = { .fn = take_time };

	machine_adopt(loop, outer);
	for (u32 n = machine_random(8) ? EVSCHED_WINDOW_SLOTS + machine_random(200) : 0; n; n--)
		if (evsched_cancel(loop, evsched_post(loop, &item, NULL)))
			abort();
}

static int simulated_open(const struct evsched_config *config, const struct subject *subject,
			  struct client *client)
{
	struct evsched_config real = *config;

	real.flags &= ~EVSCHED_LOOP_VIRTUAL;
	outer = client;
	inner = *client;
	inner.call = on_call;
	calm_at = 0;
	return library_ops.open(&real, subject, &inner);
}

static int64_t simulated_post(const struct request *request)
{
	const struct evsched_slot *before = machine.loop->cursor;
	struct request shifted = *request;
	int64_t id;

	shifted.time += request->absolute ? EPOCH : 0;
	avoid_ties(request, OWNER);
	id = library_ops.post(&shifted);
	machine.taken[PATH_WRAP] += machine.loop->cursor < before;
	return id;
}

static int simulated_send(int port, struct request *requests, size_t count)
{
	const u64 sends = machine.sends;
	int err;

	for (size_t i = 0; i < count; i++) {
		avoid_ties(&requests[i], port);
		requests[i].time += requests[i].absolute ? EPOCH : 0;
	}
	machine_choose_route(port);
	err = library_ops.send(port, requests, count);
	machine.taken[PATH_OUTBOX] += machine.sends == sends;
	return err;
}

static void simulated_port_open(int port)
{
	machine.opening = port;
	library_ops.port_open(port);
}

static int simulated_retime(int64_t id, uint64_t when)
{
	const u32 submitted = machine.loop->submit_tail;
	const int err = library_ops.retime(id, when + EPOCH);

	machine.taken[PATH_PUT_OFF] += !err && machine.loop->submit_tail == submitted;
	return err;
}

static uint64_t simulated_clock(void)
{
	return model_time(machine.clock);
}

static uint64_t simulated_now(void)
{
	const uint64_t now = library_ops.now();

	machine_advance(EVL_VIRTUAL_STEP);
	return model_time(now);
}

static void simulated_advance(uint64_t ns)
{
	machine_advance(ns);
}

static void simulated_hook(enum evsched_hook hook, bool on)
{
	library_ops.hook(hook, on);
	/* A paint whose hook has gone still takes its time in the model. */
	if (hook == EVSCHED_ON_PAINT && !on)
		machine.loop->hooks[hook].fn = take_time;
}

static void simulated_fill(unsigned int file, unsigned int bytes)
{
	library_ops.fill(file, bytes);
	machine_wake_files();
}

__attribute__((constructor)) static void derive_ops(void)
{
	simulated_ops = library_ops;
	simulated_ops.open = simulated_open;
	simulated_ops.post = simulated_post;
	simulated_ops.send = simulated_send;
	simulated_ops.port_open = simulated_port_open;
	simulated_ops.retime = simulated_retime;
	simulated_ops.clock = simulated_clock;
	simulated_ops.now = simulated_now;
	simulated_ops.advance = simulated_advance;
	simulated_ops.hook = simulated_hook;
	simulated_ops.fill = simulated_fill;
}

bool simulated_took_fast_paths(uint64_t programs, FILE *out)
{
	/* In a thousand programs. Each is about a quarter of what the three subjects reach. */
	static const struct {
		const char *name;
		uint64_t least;
	} paths[PATHS] = {
		[PATH_SHARED_STAMP] = { "tasks that shared a stamp", 1500 },
		[PATH_LIST_STREAK] = { "callbacks within a streak from a list", 15000 },
		[PATH_LEASE_STREAK] = { "callbacks within a streak from a lease", 2000 },
		[PATH_OUTBOX] = { "posts through an outbox", 1000 },
		[PATH_PUT_OFF] = { "timers put off by a store", 30 },
		[PATH_ALARM] = { "interrupts within a callback", 2500 },
		[PATH_GROWTH] = { "times that the table grew", 600 },
		[PATH_WRAP] = { "times that posts wrapped", 800 },
		[PATH_SHRINK] = { "times that memory went back", 250 },
	};
	bool enough = true;

	for (enum path path = 0; path < PATHS; path++) {
		const bool few = machine.taken[path] * 1000 < paths[path].least * programs;

		fprintf(out, "# %llu %s%s\n", machine.taken[path], paths[path].name,
			few ? ": too few" : "");
		enough &= !few;
	}
	return enough;
}
