// SPDX-License-Identifier: GPL-2.0
/* libev: an idle watcher is a task that lets files in, and a fed event is a job. */
#include <ev.h>

#include "../workloads.h"

static struct ev_loop *loop;
static ev_idle idle;
static ev_check fed[BURST];
static ev_timer *timers;

static void open_loop(void)
{
	loop = ev_loop_new(EVBACKEND_EPOLL);
	need(loop);
}

static void idle_round(uint64_t count)
{
	ev_idle_start(loop, &idle);
	ev_run(loop, 0);
}

static void link_task(struct ev_loop *loop, ev_idle *watcher, int events)
{
	if (!ran())
		ev_idle_stop(loop, watcher);
}

static void chain(void)
{
	open_loop();
	ev_idle_init(&idle, link_task);
	measure(idle_round, CHAIN_COUNT);
}

static void link_job(struct ev_loop *loop, ev_check *watcher, int events)
{
	if (ran())
		ev_feed_event(loop, watcher, EV_CUSTOM);
}

static void job_chain_round(uint64_t count)
{
	ev_feed_event(loop, &fed[0], EV_CUSTOM);
	ev_run(loop, EVRUN_NOWAIT);
}

static void job_chain(void)
{
	open_loop();
	ev_check_init(&fed[0], link_job);
	measure(job_chain_round, JOB_COUNT);
}

static void counted(struct ev_loop *loop, ev_check *watcher, int events)
{
	ran();
}

static void burst_1_round(uint64_t count)
{
	while (count--) {
		ev_feed_event(loop, &fed[0], EV_CUSTOM);
		ev_run(loop, EVRUN_NOWAIT);
	}
}

static void burst_64_round(uint64_t count)
{
	for (; count; count -= BURST) {
		for (unsigned int i = 0; i < BURST; i++)
			ev_feed_event(loop, &fed[i], EV_CUSTOM);
		ev_run(loop, EVRUN_NOWAIT);
	}
}

static void burst(round_fn round, uint64_t count)
{
	open_loop();
	for (int i = 0; i < BURST; i++) {
		ev_check_init(&fed[i], counted);
		ev_set_priority(&fed[i], i % PRIORITIES - 1);
	}
	measure(round, count);
}

static void burst_1(void)
{
	burst(burst_1_round, CHAIN_COUNT);
}

static void burst_64(void)
{
	burst(burst_64_round, BURST_COUNT);
}

static void never(struct ev_loop *loop, ev_timer *timer, int events)
{
	FAILED("the timer stays unrun");
}

static void arm_timers(void)
{
	timers = allocate(TIMERS, sizeof(*timers));
	for (uint32_t i = 0; i < TIMERS; i++) {
		ev_timer_init(&timers[i], never, next_rearm().delay_us * 1e-6, 0);
		ev_timer_start(loop, &timers[i]);
	}
}

/* ev_timer_again() moves a timer within the heap, which is cheaper than a stop and a start. */
static void rearm_turn(struct ev_loop *loop, ev_idle *watcher, int events)
{
	for (unsigned int i = 0; i < BURST; i++) {
		const struct rearm rearm = next_rearm();

		timers[rearm.index].repeat = rearm.delay_us * 1e-6;
		ev_timer_again(loop, &timers[rearm.index]);
		ran();
	}
	if (!tally.left)
		ev_break(loop, EVBREAK_ONE);
}

static void timer_rearm(void)
{
	open_loop();
	arm_timers();
	ev_idle_init(&idle, rearm_turn);
	measure(idle_round, REARM_COUNT);
}

static void timer_bytes(void)
{
	open_loop();
	measure_timer_bytes(arm_timers);
}

static void fired(struct ev_loop *loop, ev_timer *timer, int events)
{
	ran_number((uintptr_t)timer->data);
}

static void fire_round(uint64_t count)
{
	ev_now_update(loop);
	for (uintptr_t i = 0; i < count; i++) {
		ev_timer_init(&timers[i], fired, next_fire_us() * 1e-6, 0);
		timers[i].data = (void *)(i + 1);
		ev_timer_start(loop, &timers[i]);
	}
	ev_run(loop, 0);
}

static void timer_fire(void)
{
	open_loop();
	timers = allocate(TIMERS, sizeof(*timers));
	measure_large(fire_round, TIMERS);
}

static void readable(struct ev_loop *loop, ev_io *watcher, int events)
{
	if (!hop((uintptr_t)watcher->data))
		ev_break(loop, EVBREAK_ONE);
}

static void files_round(uint64_t count)
{
	ev_run(loop, 0);
}

static void fd_hop(void)
{
	static ev_io watchers[HOP_PAIRS];

	open_loop();
	hop_prepare(SOCK_NONBLOCK);
	for (uintptr_t i = 0; i < HOP_PAIRS; i++) {
		ev_io_init(&watchers[i], readable, hop_pairs[i][0], EV_READ);
		watchers[i].data = (void *)i;
		ev_io_start(loop, &watchers[i]);
	}
	measure(files_round, HOP_COUNT);
}

static void ready(struct ev_loop *loop, ev_io *watcher, int events)
{
	if (!file_ready())
		ev_break(loop, EVBREAK_ONE);
}

static void ready_files(void)
{
	static ev_io watchers[READY_FILES];

	open_loop();
	for (unsigned int i = 0; i < READY_FILES; i++) {
		ev_io_init(&watchers[i], ready, ready_socket(), EV_READ);
		ev_io_start(loop, &watchers[i]);
	}
	measure(files_round, READY_COUNT);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "job-chain", job_chain },
	{ "burst-1", burst_1 },
	{ "burst-64", burst_64 },
	{ "timer-rearm", timer_rearm },
	{ "timer-fire", timer_fire },
	{ "fd-hop", fd_hop },
	{ "ready-files", ready_files },
	{ "timer-bytes", timer_bytes },
	{},
};
