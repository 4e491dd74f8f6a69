// SPDX-License-Identifier: GPL-2.0
/* sd-event: a defer source is a task, and its timers are exact when asked for 1 us. */
#include <systemd/sd-event.h>

#include "../workloads.h"

#define EXACT 1

static sd_event *loop;
static sd_event_source **timers;
static bool running;

static void open_loop(sd_event_handler_t task)
{
	sd_event_source *source;

	need(sd_event_new(&loop) >= 0);
	if (!task)
		return;
	need(sd_event_add_defer(loop, &source, task, NULL) >= 0);
	need(sd_event_source_set_enabled(source, SD_EVENT_ON) >= 0);
	need(sd_event_source_set_priority(source, SD_EVENT_PRIORITY_IDLE) >= 0);
}

/* As sd_event_loop(), which could run only once. */
static void run_round(uint64_t count)
{
	for (running = true; running;)
		need(sd_event_run(loop, UINT64_MAX) >= 0);
}

static int link_task(sd_event_source *source, void *data)
{
	running = ran();
	return 0;
}

static void chain(void)
{
	open_loop(link_task);
	measure(run_round, CHAIN_COUNT);
}

static void add_exact_timer(uint64_t due_us, sd_event_time_handler_t handler)
{
	sd_event_source *source;

	need(sd_event_add_time(loop, &source, CLOCK_MONOTONIC, due_us, EXACT, handler, NULL) >= 0);
	need(sd_event_source_set_enabled(source, SD_EVENT_ON) >= 0);
}

static int background(sd_event_source *source, void *data)
{
	running = flood_turn();
	return 0;
}

static int beat(sd_event_source *source, uint64_t due_us, void *data)
{
	return sd_event_source_set_time(source, flood_beat() / USEC);
}

static void flood_run(uint64_t first_beat)
{
	open_loop(background);
	add_exact_timer(first_beat / USEC, beat);
	run_round(0);
}

static void flood(void)
{
	measure_flood(flood_run);
}

static void flood_total(void)
{
	measure_flood_total(flood_run);
}

static int never(sd_event_source *source, uint64_t due_us, void *data)
{
	FAILED("the timer stays unrun");
}

static int rearm_turn(sd_event_source *source, void *data)
{
	uint64_t time_us;

	need(sd_event_now(loop, CLOCK_MONOTONIC, &time_us) >= 0);
	for (unsigned int i = 0; i < BURST; i++) {
		const struct rearm rearm = next_rearm();

		need(sd_event_source_set_time(timers[rearm.index], time_us + rearm.delay_us) >= 0);
		running = ran();
	}
	return 0;
}

static void timer_rearm(void)
{
	const uint64_t time_us = now() / USEC;

	open_loop(rearm_turn);
	timers = allocate(TIMERS, sizeof(*timers));
	for (uint32_t i = 0; i < TIMERS; i++)
		need(sd_event_add_time(loop, &timers[i], CLOCK_MONOTONIC,
				       time_us + next_rearm().delay_us, EXACT, never, NULL) >= 0);
	measure(run_round, REARM_COUNT);
}

static int draw(sd_event_source *source, uint64_t due_us, void *data)
{
	running = frame_shown(now(), due_us * USEC);
	return sd_event_source_set_time(source, due_us + FRAME_PERIOD / USEC);
}

static void frame_p99(void)
{
	open_loop(NULL);
	add_exact_timer((now() + FRAME_PERIOD) / USEC, draw);
	run_round(0);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "flood", flood },
	{ "flood-total", flood_total },
	{ "timer-rearm", timer_rearm },
	{ "frame-p99", frame_p99 },
	{},
};
