// SPDX-License-Identifier: GPL-2.0
/* libevent, without locks: an activated event is a job, or a task if each turn runs only one. */
#include <event2/event.h>
#include <sys/timerfd.h>

#include "../workloads.h"

static struct event_base *base;
static struct event *events[BURST];
static char *timers;
static size_t timer_size;

static void open_base(bool one_a_turn)
{
	struct event_config *config = event_config_new();

	need(config && event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK) == 0);
	if (one_a_turn)
		need(event_config_set_max_dispatch_interval(config, NULL, 1, 0) == 0);
	base = event_base_new_with_config(config);
	need(base && event_base_priority_init(base, PRIORITIES) == 0);
}

static struct event *new_task(event_callback_fn callback, int priority)
{
	struct event *event = event_new(base, -1, 0, callback, event_self_cbarg());

	need(event && event_priority_set(event, priority) == 0);
	return event;
}

static void first_event_round(uint64_t count)
{
	event_active(events[0], 0, 0);
	event_base_dispatch(base);
}

static void link_task(evutil_socket_t fd, short what, void *event)
{
	if (ran())
		event_active(event, 0, 0);
}

static void chain(void)
{
	open_base(true);
	events[0] = new_task(link_task, 0);
	measure(first_event_round, CHAIN_COUNT);
}

static void job_chain(void)
{
	open_base(false);
	events[0] = new_task(link_task, 0);
	measure(first_event_round, JOB_COUNT);
}

static void background(evutil_socket_t fd, short what, void *event)
{
	if (flood_turn())
		event_active(event, 0, 0);
	else
		event_base_loopbreak(base);
}

static void beat(evutil_socket_t fd, short what, void *arg)
{
	flood_beat();
	drain_timerfd(fd);
}

/* EVENT_BASE_FLAG_PRECISE_TIMER would set a timerfd on every turn, and double the cost. */
static void flood_run(uint64_t first_beat)
{
	const int fd = grid_timerfd(first_beat, FLOOD_PERIOD, TFD_NONBLOCK);
	struct event *urgent;

	open_base(true);
	urgent = event_new(base, fd, EV_READ | EV_PERSIST, beat, NULL);
	need(urgent && event_priority_set(urgent, 0) == 0 && event_add(urgent, NULL) == 0);
	events[0] = new_task(background, 1);
	first_event_round(0);
}

static void flood(void)
{
	measure_flood(flood_run);
}

static void flood_total(void)
{
	measure_flood_total(flood_run);
}

static void counted(evutil_socket_t fd, short what, void *event)
{
	ran();
}

static void burst_64_round(uint64_t count)
{
	for (; count; count -= BURST) {
		for (unsigned int i = 0; i < BURST; i++)
			event_active(events[i], 0, 0);
		event_base_dispatch(base);
	}
}

static void burst_64(void)
{
	open_base(false);
	for (int i = 0; i < BURST; i++)
		events[i] = new_task(counted, i % PRIORITIES);
	measure(burst_64_round, BURST_COUNT);
}

static struct event *timer(uint32_t index)
{
	return (struct event *)(timers + index * timer_size);
}

static void make_timers(event_callback_fn callback)
{
	timer_size = event_get_struct_event_size();
	timers = allocate(TIMERS, timer_size);
	for (uintptr_t i = 0; i < TIMERS; i++)
		need(event_assign(timer(i), base, -1, 0, callback, (void *)(i + 1)) == 0);
}

static void arm(uint32_t index, uint32_t delay_us)
{
	const struct timeval delay = { delay_us / 1000000, delay_us % 1000000 };

	event_add(timer(index), &delay);
}

static void never(evutil_socket_t fd, short what, void *arg)
{
	FAILED("the timer stays unrun");
}

static void rearm_turn(evutil_socket_t fd, short what, void *event)
{
	for (unsigned int i = 0; i < BURST; i++) {
		const struct rearm rearm = next_rearm();

		arm(rearm.index, rearm.delay_us);
		ran();
	}
	if (tally.left)
		event_active(event, 0, 0);
	else
		event_base_loopbreak(base);
}

static void timer_rearm(void)
{
	open_base(true);
	make_timers(never);
	for (uint32_t i = 0; i < TIMERS; i++)
		arm(i, next_rearm().delay_us);
	events[0] = new_task(rearm_turn, 0);
	measure(first_event_round, REARM_COUNT);
}

static void fired(evutil_socket_t fd, short what, void *number)
{
	ran_number((uintptr_t)number);
}

/* Only inside a callback does libevent use its cached time. */
static void arm_all(evutil_socket_t fd, short what, void *event)
{
	for (uint32_t i = 0; i < TIMERS; i++)
		arm(i, next_fire_us());
}

static void timer_fire(void)
{
	open_base(false);
	make_timers(fired);
	events[0] = new_task(arm_all, 0);
	measure_large(first_event_round, TIMERS);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "flood", flood },
	{ "flood-total", flood_total },
	{ "job-chain", job_chain },
	{ "burst-64", burst_64 },
	{ "timer-rearm", timer_rearm },
	{ "timer-fire", timer_fire },
	{},
};
