// SPDX-License-Identifier: GPL-2.0
/* libuv: an idle handle is a task. Its timers count in milliseconds, so a grid needs a timerfd. */
#include <sys/timerfd.h>
#include <uv.h>

#include "../workloads.h"

static uv_loop_t loop;
static uv_idle_t idle;
static uv_timer_t *timers;

static void open_loop(void)
{
	need(uv_loop_init(&loop) == 0);
	need(uv_idle_init(&loop, &idle) == 0);
}

static void run_idle(uv_idle_cb callback)
{
	uv_idle_start(&idle, callback);
	uv_run(&loop, UV_RUN_DEFAULT);
}

static void link_task(uv_idle_t *handle)
{
	if (!ran())
		uv_idle_stop(handle);
}

static void chain_round(uint64_t count)
{
	run_idle(link_task);
}

static void chain(void)
{
	open_loop();
	measure(chain_round, CHAIN_COUNT);
}

static void background(uv_idle_t *handle)
{
	if (!flood_turn())
		uv_stop(&loop);
}

static void beat(uv_poll_t *poll, int status, int events)
{
	flood_beat();
	drain_timerfd((intptr_t)poll->data);
}

static void flood_run(uint64_t first_beat)
{
	const intptr_t fd = grid_timerfd(first_beat, FLOOD_PERIOD, TFD_NONBLOCK);
	static uv_poll_t poll;

	open_loop();
	need(uv_poll_init(&loop, &poll, fd) == 0 && uv_poll_start(&poll, UV_READABLE, beat) == 0);
	poll.data = (void *)fd;
	run_idle(background);
}

static void flood(void)
{
	measure_flood(flood_run);
}

static void flood_total(void)
{
	measure_flood_total(flood_run);
}

static void once(uv_idle_t *handle)
{
	ran();
	uv_idle_stop(handle);
}

static void burst_1_round(uint64_t count)
{
	while (count--)
		run_idle(once);
}

static void burst_1(void)
{
	open_loop();
	measure(burst_1_round, CHAIN_COUNT);
}

/* The sender appends under the lock, and wakes the loop only if the queue was empty. */
static struct {
	uv_async_t async;
	uv_mutex_t lock;
	uint64_t *numbers;
	uint64_t head, tail;
} queue;

static void stream_sender(uint64_t count)
{
	partner_ready();
	for (uint64_t number = 1; number <= count; number++) {
		bool was_empty;

		uv_mutex_lock(&queue.lock);
		was_empty = queue.head == queue.tail;
		queue.numbers[queue.tail++] = number;
		uv_mutex_unlock(&queue.lock);
		if (was_empty)
			uv_async_send(&queue.async);
	}
}

static void take_queue(uv_async_t *async)
{
	uint64_t first, end;

	uv_mutex_lock(&queue.lock);
	first = queue.head;
	end = queue.tail;
	queue.head = end;
	uv_mutex_unlock(&queue.lock);
	while (first < end)
		if (!deliver(queue.numbers[first++]))
			uv_stop(&loop);
}

static void thread_round(uint64_t count)
{
	queue.numbers = allocate(count, sizeof(*queue.numbers));
	queue.head = 0;
	queue.tail = 0;
	spawn_thread(stream_sender, count);
	partner_go();
	uv_run(&loop, UV_RUN_DEFAULT);
}

static void thread_stream(void)
{
	open_loop();
	need(uv_async_init(&loop, &queue.async, take_queue) == 0);
	need(uv_mutex_init(&queue.lock) == 0);
	measure(thread_round, STREAM_COUNT);
}

static void never(uv_timer_t *timer)
{
	FAILED("the timer stays unrun");
}

static void make_timers(void)
{
	timers = allocate(TIMERS, sizeof(*timers));
	for (uintptr_t i = 0; i < TIMERS; i++) {
		uv_timer_init(&loop, &timers[i]);
		timers[i].data = (void *)(i + 1);
	}
}

static void arm_timers(void)
{
	make_timers();
	for (uint32_t i = 0; i < TIMERS; i++)
		uv_timer_start(&timers[i], never, next_rearm().delay_us / 1000, 0);
}

static void rearm_turn(uv_idle_t *handle)
{
	for (unsigned int i = 0; i < BURST; i++) {
		const struct rearm rearm = next_rearm();

		uv_timer_start(&timers[rearm.index], never, rearm.delay_us / 1000, 0);
		ran();
	}
	if (!tally.left)
		uv_stop(&loop);
}

static void rearm_round(uint64_t count)
{
	run_idle(rearm_turn);
}

static void timer_rearm(void)
{
	open_loop();
	arm_timers();
	measure(rearm_round, REARM_COUNT);
}

static void timer_bytes(void)
{
	open_loop();
	measure_timer_bytes(arm_timers);
}

static void fired(uv_timer_t *timer)
{
	ran_number((uintptr_t)timer->data);
}

static void fire_round(uint64_t count)
{
	uv_update_time(&loop);
	for (uint32_t i = 0; i < count; i++)
		uv_timer_start(&timers[i], fired, next_fire_us() / 1000, 0);
	uv_run(&loop, UV_RUN_DEFAULT);
}

/* Its heap lives in the handles, so there is nothing to warm up. */
static void timer_fire(void)
{
	open_loop();
	make_timers();
	report(NULL, NULL, time_round(fire_round, TIMERS));
}

static void readable(uv_poll_t *poll, int status, int events)
{
	if (!hop((uintptr_t)poll->data))
		uv_stop(&loop);
}

static void files_round(uint64_t count)
{
	uv_run(&loop, UV_RUN_DEFAULT);
}

static void fd_hop(void)
{
	static uv_poll_t polls[HOP_PAIRS];

	open_loop();
	hop_prepare(SOCK_NONBLOCK);
	for (uintptr_t i = 0; i < HOP_PAIRS; i++) {
		need(uv_poll_init(&loop, &polls[i], hop_pairs[i][0]) == 0);
		polls[i].data = (void *)i;
		need(uv_poll_start(&polls[i], UV_READABLE, readable) == 0);
	}
	measure(files_round, HOP_COUNT);
}

static void ready(uv_poll_t *poll, int status, int events)
{
	if (!file_ready())
		uv_stop(&loop);
}

static void ready_files(void)
{
	static uv_poll_t polls[READY_FILES];

	open_loop();
	for (unsigned int i = 0; i < READY_FILES; i++) {
		need(uv_poll_init(&loop, &polls[i], ready_socket()) == 0);
		need(uv_poll_start(&polls[i], UV_READABLE, ready) == 0);
	}
	measure(files_round, READY_COUNT);
}

static void flip(uv_poll_t *poll, int status, int revents)
{
	static int events = UV_READABLE;

	need(revents == events);
	events ^= UV_READABLE | UV_WRITABLE;
	need(uv_poll_start(poll, events, flip) == 0);
	if (!ran())
		uv_stop(&loop);
}

static void mask_change(void)
{
	static uv_poll_t poll;

	open_loop();
	need(uv_poll_init(&loop, &poll, ready_socket()) == 0);
	need(uv_poll_start(&poll, UV_READABLE, flip) == 0);
	measure(files_round, HOP_COUNT);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "flood", flood },
	{ "flood-total", flood_total },
	{ "burst-1", burst_1 },
	{ "thread-stream", thread_stream },
	{ "timer-rearm", timer_rearm },
	{ "timer-fire", timer_fire },
	{ "fd-hop", fd_hop },
	{ "ready-files", ready_files },
	{ "mask-change", mask_change },
	{ "timer-bytes", timer_bytes },
	{},
};
