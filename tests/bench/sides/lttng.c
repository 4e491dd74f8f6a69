// SPDX-License-Identifier: GPL-2.0
/* LTTng-UST: a plain queue that notices no timers or files, and emits three events a callback. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng-events.h"

#include "../workloads.h"

/* An item's id is its place in the order of posts. */
static struct {
	void (*callbacks[BURST])(void);
	uint64_t posted, started;
} queue;

static void post(void (*callback)(void), const char *label)
{
	queue.callbacks[++queue.posted % BURST] = callback;
	lttng_ust_tracepoint(bench, post, queue.posted, queue.started, label);
}

static void link_task(void)
{
	if (ran())
		post(link_task, "link");
}

static void chain_round(uint64_t count)
{
	post(link_task, "link");
	while (queue.started < queue.posted) {
		const uint64_t id = ++queue.started;

		lttng_ust_tracepoint(bench, start, id);
		queue.callbacks[id % BURST]();
		lttng_ust_tracepoint(bench, end, id);
	}
}

static void recorded_chain(void)
{
	measure_recorded(chain_round, RECORDED_COUNT);
}

const struct row rows[] = {
	{ "recorded", recorded_chain },
	{ "traced", recorded_chain },
	{},
};
