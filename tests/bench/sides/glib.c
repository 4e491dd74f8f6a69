// SPDX-License-Identifier: GPL-2.0
/* GLib: an idle source is a task, and one that stays is cheaper than a new one for each turn. */
#include <glib-unix.h>
#include <glib.h>
#include <sys/timerfd.h>

#include "../workloads.h"

static const int priorities[PRIORITIES] = { G_PRIORITY_DEFAULT, G_PRIORITY_HIGH, G_PRIORITY_LOW };
static GMainLoop *loop;

static gboolean go_on(bool more)
{
	if (!more)
		g_main_loop_quit(loop);
	return more;
}

static gboolean link_task(gpointer data)
{
	return go_on(ran());
}

static void chain_round(uint64_t count)
{
	g_idle_add(link_task, NULL);
	g_main_loop_run(loop);
}

static void chain(void)
{
	loop = g_main_loop_new(NULL, FALSE);
	measure(chain_round, CHAIN_COUNT);
}

static gboolean background(gpointer data)
{
	return go_on(flood_turn());
}

static gboolean beat(gint fd, GIOCondition condition, gpointer data)
{
	flood_beat();
	drain_timerfd(fd);
	return G_SOURCE_CONTINUE;
}

static void flood_run(uint64_t first_beat)
{
	const int fd = grid_timerfd(first_beat, FLOOD_PERIOD, TFD_NONBLOCK);

	loop = g_main_loop_new(NULL, FALSE);
	g_unix_fd_add_full(G_PRIORITY_HIGH, fd, G_IO_IN, beat, NULL, NULL);
	g_idle_add_full(G_PRIORITY_LOW, background, NULL, NULL);
	g_main_loop_run(loop);
}

static void flood(void)
{
	measure_flood(flood_run);
}

static void flood_total(void)
{
	measure_flood_total(flood_run);
}

static gboolean counted(gpointer data)
{
	ran();
	return G_SOURCE_REMOVE;
}

static void burst_64_round(uint64_t count)
{
	for (; count; count -= BURST) {
		for (unsigned int i = 0; i < BURST; i++)
			g_idle_add_full(priorities[i % PRIORITIES], counted, NULL, NULL);
		while (tally.left > count - BURST)
			g_main_context_iteration(NULL, FALSE);
	}
}

static void burst_64(void)
{
	measure(burst_64_round, CHAIN_COUNT);
}

static gboolean numbered(gpointer number)
{
	go_on(ran_number(GPOINTER_TO_SIZE(number)));
	return G_SOURCE_REMOVE;
}

static void stream_sender(uint64_t count)
{
	partner_ready();
	for (uint64_t number = 1; number <= count; number++)
		g_idle_add(numbered, GSIZE_TO_POINTER(number));
}

static void thread_round(uint64_t count)
{
	spawn_thread(stream_sender, count);
	partner_go();
	g_main_loop_run(loop);
}

static void thread_stream(void)
{
	loop = g_main_loop_new(NULL, FALSE);
	measure(thread_round, STREAM_COUNT);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "flood", flood },
	{ "flood-total", flood_total },
	{ "burst-64", burst_64 },
	{ "thread-stream", thread_stream },
	{},
};
