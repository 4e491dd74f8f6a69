/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The usual life of an item: accepted, queued, taken and retired. item.c has the rest. */
#ifndef EVSCHED_CORE_ITEM_H
#define EVSCHED_CORE_ITEM_H

#include "internal.h"

static __always_inline void evs_emit_item(struct evs_core *core, const struct evs_item *item,
					  u8 type, u64 time)
{
	if (likely(!core->observed))
		return;
	if (evs_host_wants(core, type))
		evs_emit_wanted(core, item, type, time);
	else
		core->seq++;
}

/* Nearly every ready task is the youngest of its rank and joins the list; the rest join the timers. */
static __always_inline void evs_queue_task(struct evs_core *core, struct evs_item *item)
{
	unsigned int level = item->level;
	struct evs_link *list = evs_opaque(&core->lists[level]), *last = list->prev;

	item->state = EVS_QUEUED;
	if (item->body.due <= core->now && (last == list || evs_older(evs_item_of(last), item)))
		evs_insert_between(core, level, last, list, item);
	else
		evs_push(core, level, item, item->body.due);
}

static __always_inline void evs_accept(struct evs_core *core, struct evs_item *item, u64 posted)
{
	core->counters.pending[item->body.kind]++;
	evs_emit_item(core, item, EVSCHED_EV_POST, posted);
	if (likely(item->body.kind == EVSCHED_TASK))
		evs_queue_task(core, item);
	else
		evs_queue_other(core, item);
}

/* Rule 5: removes the oldest ready task of a rank, if it has one. */
static __always_inline struct evs_item *evs_take_task(struct evs_core *core, unsigned int level)
{
	struct evs_item *item = evs_first(core, level);

	if (core->heaps[level].count) {
		const struct evs_node *top = evs_top(core, level);

		if (top->key <= core->now && (!item || evs_before(top->key, top->item->body.id,
								  item->body.due, item->body.id))) {
			item = top->item;
			/* Rule 7: an idle callback becomes a normal task at its timeout. */
			if (unlikely(item->body.kind == EVSCHED_IDLE))
				evs_time_out(core, item);
			evs_unheap(core, item);
			return item;
		}
	}
	if (item)
		evs_unlist(core, item);
	return item;
}

static __always_inline void evs_end(struct evs_core *core, struct evs_item *item)
{
	struct evs_sender *sender = item->body.sender;
	u16 flags = item->body.flags;

	core->counters.pending[item->body.kind]--;
	item->state = EVS_FREE;
	if (!(flags & EVSCHED_F_OUTSIDE))
		return;
	if (unlikely(flags & EVSCHED_F_KEYED))
		evs_forget_key(core, item);
	item->link.prev = core->free_outside;
	core->free_outside = &item->link;
	core->outside_count--;
	if (!--sender->results->pending)
		core->drained++;
	evs_put_sender(core, sender);
}

/* Its callback has ended. */
static __always_inline void evs_retire(struct evs_core *core, struct evs_item *item)
{
	if (unlikely(item->body.flags & EVS_REPEATS)) {
		if (item->body.flags & EVSCHED_F_WATCH)
			evs_retire_watch(core, item);
		else
			evs_next_beat(core, item);
		return;
	}
	if (item->body.flags & EVSCHED_F_OUTSIDE)
		item->body.sender->results->ran++;
	evs_end(core, item);
}

#endif
