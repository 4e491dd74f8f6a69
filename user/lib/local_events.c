// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The events of a loop on the in-process engine, kept until its observer takes them. */
#include <stdlib.h>

#include "local.h"

static void keep(struct evl_local *local, struct evsched_event *event)
{
	/* Every sender is this process. */
	event->pid = local->pid;
	event->uid = local->uid;
	evs_ring_put(&local->events, event);
}

void evs_host_event(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender)
{
	(void)sender;
	keep(evl_local_of(core), event);
}

static void keep_waiting(struct evs_core *core, struct evsched_event *event,
			 struct evs_sender *sender, void *arg)
{
	struct evl_local *local = arg;

	if (evs_snapshot_has_room(&local->events))
		evs_host_event(core, event, sender);
}

static void take_snapshot(struct evl_local *local)
{
	struct evs_core *core = &local->core;
	struct evs_snapshot snapshot = { .visit = keep_waiting, .arg = local };
	struct evsched_event event;
	struct evs_sender *sender;

	evs_describe_loop(core, &event);
	keep(local, &event);
	if (evs_running(core, &event, &sender)) {
		event.value = 0;
		keep(local, &event);
	}
	while (evs_walk_snapshot(core, &snapshot))
		;
}

int evl_local_observe(struct evl_engine *engine, size_t events)
{
	struct evl_local *local = (struct evl_local *)engine;
	struct evsched_event *buffer = events ? calloc(events, sizeof(*buffer)) : NULL;

	if (events && !buffer)
		return -ENOMEM;
	evl_local_lock(local);
	/* Its memory is part of the mapping, so this cannot fail. */
	evs_add_journal(&local->core);
	free(local->events.buffer);
	local->events = (struct evs_ring){ .buffer = buffer, .size = (u32)events };
	evs_record(&local->core, events ? EVS_ALL_EVENTS : 0, false);
	if (events)
		take_snapshot(local);
	evl_local_unlock(local);
	return 0;
}

size_t evl_local_read_events(struct evl_engine *engine, struct evsched_event *events, size_t most)
{
	struct evl_local *local = (struct evl_local *)engine;
	size_t count = 0;
	u32 run;

	evl_local_lock(local);
	while ((run = (u32)evs_min(evs_ring_run(&local->events), most - count))) {
		memcpy(events + count, evs_ring_first(&local->events), run * sizeof(*events));
		evs_ring_consume(&local->events, run);
		count += run;
	}
	pthread_mutex_unlock(&local->lock);
	return count;
}
