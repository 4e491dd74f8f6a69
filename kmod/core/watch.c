// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Watched files, as far as they are items. A wake-up queues the task with the age of that moment.
 * The host polls the file before the task is lent, and again after it has run.
 */
#include "item.h"

int evs_check_watch(struct evs_core *core, const struct evsched_watch *request)
{
	if (!evs_events_valid(request->events) ||
	    request->flags & ~(EVSCHED_WATCH_EDGE | EVSCHED_WATCH_VSYNC))
		return -EINVAL;
	return evs_allow_watch(core, request->slot);
}

static void arm(struct evs_watch *watch)
{
	watch->item->state = EVS_ARMED;
	watch->slot->due = EVS_NEVER;
}

/* The request has been checked, and the host has set the watch's events. */
int evs_add_watch(struct evs_core *core, const struct evsched_watch *request,
		  struct evs_watch *watch)
{
	const struct evs_chunk *chunk = evs_find_chunk(&core->own, request->slot);
	u32 place = request->slot % EVS_CHUNK_SLOTS;
	unsigned int level;

	if (!chunk || !chunk->watches || chunk->own[place].state != EVS_FREE)
		return -EINVAL;
	watch->slot = &chunk->slots[place];
	watch->id = evs_load(watch->slot->id);
	level = evs_level_of(evs_load(watch->slot->kind), evs_load(watch->slot->prio));
	if (!evs_is_own_id(watch->id) || !(EVS_BIT(level) & EVS_TASKS))
		return -EINVAL;

	chunk->watches[place] = watch;
	watch->item = &chunk->own[place];
	watch->item->type = EVS_WATCH;
	watch->item->level = level;
	watch->edge = request->flags & EVSCHED_WATCH_EDGE;
	watch->woken_at = EVS_NEVER;
	arm(watch);
	return 0;
}

/* The item stays, as a plain one, for as long as its slot is needed. */
void evs_end_watch(struct evs_core *core, struct evs_item *item)
{
	struct evs_watch *watch = evs_watch_of(core, item);

	item->type = EVS_OWN;
	watch->item = NULL;
	evs_host_watch_ended(core, watch);
}

static __always_inline void queue(struct evs_core *core, struct evs_watch *watch, u64 time,
				  u64 order)
{
	struct evs_item *item = watch->item;

	watch->slot->due = time;
	watch->slot->order = order;
	item->order = order;
	evs_queue_task(core, item, item->level, time);
	evs_posted(core, item, time);
}

static void report_stale(struct evs_core *core, struct evs_item *item)
{
	if (evs_recorded(core))
		evs_emit_item(core, item, EVSCHED_EV_CANCEL, core->now, EVSCHED_F_STALE);
}

void evs_wake_watch(struct evs_core *core, struct evs_watch *watch)
{
	struct evs_item *item = watch->item;

	if (!item)
		return;
	/* Its callback may have drained the file after all. */
	if (unlikely(watch->presumed)) {
		watch->presumed = false;
		report_stale(core, item);
		evs_unqueue(core, item);
		item->state = EVS_ARMED;
	}
	if (item->state == EVS_ARMED) {
		watch->polled_in = 0;
		queue(core, watch, core->now, 2 * watch->id);
		evs_show(core, EVS_BIT(item->level) | EVSCHED_STATUS_STAMP);
	} else if (item->state == EVS_LEASED || item->state == EVS_POLLING) {
		/* The wake-up is kept for when it is retired. */
		watch->woken = true;
		watch->woken_at = evs_min(watch->woken_at, core->now);
		evs_show(core, EVSCHED_STATUS_STAMP);
	}
}

static void ask_to_poll(struct evs_core *core, struct evs_watch *watch)
{
	watch->woken = false;
	core->polls[core->poll_count++] = watch;
}

/* A poll that this enter has made already is still good. */
void evs_lend_watch(struct evs_core *core, struct evs_watch *watch)
{
	watch->woken_at = EVS_NEVER;
	watch->presumed = false;
	if (watch->polled_in == core->counters.enters && !watch->broken)
		watch->woken = false;
	else
		ask_to_poll(core, watch);
}

static void requeue_if_woken(struct evs_core *core, struct evs_watch *watch)
{
	if (watch->woken)
		queue(core, watch, watch->woken_at, 2 * watch->id);
	else
		arm(watch);
}

/* Rule 6: a file that is still ready goes to the back, as of the end of its callback. */
static void requeue_ready(struct evs_core *core, struct evs_watch *watch)
{
	u64 ended = evs_min(evs_load(watch->slot->due), core->now);

	if (watch->woken_at != EVS_NEVER && watch->woken_at > ended)
		queue(core, watch, watch->woken_at, 2 * watch->id);
	else
		queue(core, watch, ended, evs_load(watch->slot->order));
}

void evs_retire_watch(struct evs_core *core, struct evs_item *item)
{
	struct evs_watch *watch = evs_watch_of(core, item);

	if (watch->told) {
		arm(watch);
		evs_cancel_id(core, watch->id, false);
	} else if (watch->edge && !watch->changed) {
		requeue_if_woken(core, watch);
	} else if (watch->stayed_ready && !watch->changed && !watch->woken &&
		   evs_has(core, item->level)) {
		/* Others go first, so the poll before its turn can do for both. */
		requeue_ready(core, watch);
		watch->presumed = true;
	} else {
		item->state = EVS_POLLING;
		ask_to_poll(core, watch);
	}
	watch->changed = false;
}

/* A watch that is armed may be due for its new events, and the poll before it is lent will tell. */
void evs_change_events(struct evs_core *core, struct evs_watch *watch)
{
	u32 events = evs_load(watch->slot->events);
	bool changed = events != watch->events && evs_events_valid(events);

	if (changed)
		evs_store(watch->events, events);
	evs_host_watch_changed(core, watch, changed);
	if (!changed)
		return;
	watch->changed = watch->item->state == EVS_LEASED;
	if (watch->item->state != EVS_ARMED)
		return;
	if (core->poll_count == EVSCHED_LEASE_ENTRIES) {
		evs_wake_watch(core, watch);
		return;
	}
	watch->item->state = EVS_POLLING;
	watch->woken_at = EVS_NEVER;
	watch->slot->order = 2 * watch->id;
	ask_to_poll(core, watch);
}

/* Says whether any watch of the lease is no longer ready. */
bool evs_take_polls(struct evs_core *core)
{
	struct evs_watch **end = core->polls + core->poll_count;
	u64 enter = core->counters.enters;
	bool stale = false;

	core->poll_count = 0;
	core->polls_asked = false;
	for (struct evs_watch **place = core->polls; place < end; place++) {
		struct evs_watch *watch = *place;
		struct evs_item *item = watch->item;
		u32 revents = unlikely(watch->broken) ? POLLERR | POLLHUP : watch->revents;

		if (unlikely(!item))
			continue;
		watch->slot->revents = revents;
		if (item->state == EVS_LEASED) {
			watch->revents = revents;
			watch->told = watch->broken;
			stale |= !revents;
		} else if (revents | watch->woken) {
			watch->polled_in = revents ? enter : 0;
			watch->stayed_ready = !watch->edge && !watch->woken;
			requeue_ready(core, watch);
		} else {
			watch->stayed_ready = false;
			arm(watch);
		}
	}
	return stale;
}

/* Takes the watches whose files are no longer ready out of a lease that is not yet published. */
void evs_confirm_watches(struct evs_core *core)
{
	u32 kept = 0;

	for (u32 i = 0; i < core->lease_count; i++) {
		struct evs_item *item = core->lease[i];
		struct evs_watch *watch = item->type == EVS_WATCH ? evs_watch_of(core, item) : NULL;

		if (unlikely(watch && !watch->revents)) {
			watch->stayed_ready = false;
			report_stale(core, item);
			requeue_if_woken(core, watch);
			continue;
		}
		if (unlikely(kept != i)) {
			core->lease[kept] = item;
			core->shared->lease[kept] = evs_load(core->shared->lease[i]);
		}
		kept++;
	}
	core->lease_count = kept;
}
