// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Watched files, as far as they are items. A wake-up queues the task with the age of that moment.
 * The host polls the file before the task is lent, and again after it has run.
 */
#include "item.h"

int evs_check_watch(const struct evsched_watch *request)
{
	struct evs_body body;

	evs_read_entry(&body, &request->entry);
	if (request->pad || request->flags & ~(EVSCHED_WATCH_EDGE | EVSCHED_WATCH_VSYNC) ||
	    request->events & ~(POLLIN | POLLOUT | POLLPRI | POLLRDHUP) ||
	    body.kind != EVSCHED_TASK || body.flags & ~EVSCHED_F_UNREF)
		return -EINVAL;
	return evs_check_own(&body);
}

int evs_add_watch(struct evs_core *core, const struct evsched_watch *request,
		  struct evs_watch *watch)
{
	struct evs_item *item;

	if (request->entry.slot >= core->capacity)
		return -EINVAL;
	item = evs_own_slot(core, request->entry.slot);
	if (item->state != EVS_FREE)
		return -EINVAL;

	evs_read_entry(&item->body, &request->entry);
	item->body.flags |= EVSCHED_F_WATCH;
	item->body.due = EVS_NEVER;
	item->body.watch = watch;
	item->level = (u8)evs_level_of(EVSCHED_TASK, item->body.prio);
	item->state = EVS_ARMED;
	item->doomed = false;
	core->counters.pending[EVSCHED_TASK]++;
	watch->item = item;
	watch->edge = request->flags & EVSCHED_WATCH_EDGE;
	watch->woken_at = EVS_NEVER;
	return 0;
}

static __always_inline void queue(struct evs_core *core, struct evs_item *item, u64 time)
{
	item->body.due = time;
	evs_queue_task(core, item);
	evs_emit_item(core, item, EVSCHED_EV_POST, time);
}

static void arm(struct evs_item *item)
{
	item->state = EVS_ARMED;
	item->body.due = EVS_NEVER;
}

void evs_wake_watch(struct evs_core *core, struct evs_watch *watch)
{
	struct evs_item *item = watch->item;

	if (!item || item->state == EVS_QUEUED)
		return;
	if (item->state == EVS_ARMED) {
		queue(core, item, core->now);
		evs_arrived(core, EVS_BIT(item->level));
		return;
	}
	/* It is lent or running. The wake-up is kept for when it is retired. */
	watch->woken = true;
	if (watch->woken_at == EVS_NEVER) {
		watch->woken_at = core->now;
		evs_arrived(core, 0);
	}
}

void evs_retire_watch(struct evs_core *core, struct evs_item *item)
{
	struct evs_watch *watch = item->body.watch;

	item->body.flags &= ~EVSCHED_F_STALE;
	if (watch->told) {
		arm(item);
		evs_cancel(core, item, EVSCHED_F_CANCELLED);
	} else if (!watch->edge) {
		item->state = EVS_POLLING;
		evs_ask_to_poll(core, watch);
	} else if (watch->woken) {
		queue(core, item, watch->woken_at);
	} else {
		arm(item);
	}
}

static void confirm(struct evs_core *core, struct evs_item *item, u32 revents)
{
	struct evsched_entry *entry = &core->shared->lease[item->index];

	entry->extra = revents;
	if (revents) {
		item->body.flags &= ~EVSCHED_F_STALE;
		return;
	}
	/* The library skips it, and it is retired like the rest. */
	evs_store(entry->id, EVSCHED_ID_TAKEN);
	item->body.flags |= EVSCHED_F_STALE;
	evs_emit_item(core, item, EVSCHED_EV_CANCEL, core->now);
}

void evs_take_polls(struct evs_core *core)
{
	for (u32 i = 0; i < core->poll_count; i++) {
		struct evs_watch *watch = core->polls[i];
		struct evs_item *item = watch->item;

		if (!item)
			continue;
		if (unlikely(watch->broken)) {
			watch->revents = POLLERR | POLLHUP;
			watch->told = item->state == EVS_LEASED;
		}
		if (item->state == EVS_LEASED)
			confirm(core, item, watch->revents);
		else if (watch->revents || watch->woken)
			queue(core, item, evs_min(watch->woken_at, core->now));
		else
			arm(item);
	}
	core->poll_count = 0;
	core->polls_asked = false;
}
