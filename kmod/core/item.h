/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The usual life of an item that the core holds: queued, taken and ended. item.c has the rest. */
#ifndef EVSCHED_CORE_ITEM_H
#define EVSCHED_CORE_ITEM_H

#include "internal.h"

static __always_inline void evs_posted(struct evs_core *core, struct evs_item *item, u64 time)
{
	if (unlikely(evs_recorded(core)))
		evs_emit_item(core, item, EVSCHED_EV_POST, time, 0);
}

/* Nearly every ready task is the youngest of its rank and joins the list; the rest join the timers. */
static __always_inline void evs_queue_task(struct evs_core *core, struct evs_item *item,
					   unsigned int level, u64 due)
{
	struct evs_link *list = evs_opaque(&core->lists[level]), *last = list->prev;

	item->level = level;
	item->state = EVS_QUEUED;
	if (due <= core->now &&
	    (last == list ||
	     evs_before(core->last_due[level], evs_item_of(last)->order, due, item->order))) {
		core->last_due[level] = due;
		evs_insert_between(core, level, last, list, item);
	} else if (core->hint_count && item->type == EVS_OWN) {
		evs_push_timer(core, level, item, due);
	} else {
		evs_push(core, level, item, due);
	}
}

/* The owner puts a timer off with a mere store, so its key may be earlier than its deadline. */
static __always_inline bool evs_put_off(const struct evs_core *core, const struct evs_node *node)
{
	return node->item->type == EVS_OWN && node->item->level != EVSCHED_LEVEL_IDLE &&
	       evs_due_in(evs_slot_in(&core->own, node->item->slot)) > node->key;
}

/* Rule 5: the oldest ready task of a rank. NULL if it has none, or a timer must be refiled first. */
static __always_inline struct evs_item *evs_oldest_task(struct evs_core *core, unsigned int level)
{
	struct evs_item *item = evs_first(core, level);
	const struct evs_node *top;

	if (!core->heaps[level].count)
		return item;
	top = evs_top(core, level);
	if (top->key > core->now ||
	    (item && !evs_before(top->key, top->item->order, evs_due_of(core, item), item->order)))
		return item;
	return unlikely(evs_put_off(core, top)) ? NULL : top->item;
}

static __always_inline void evs_take_task(struct evs_core *core, unsigned int level,
					  struct evs_item *item)
{
	if (!item->index) {
		evs_unlist(core, item);
		return;
	}
	/* Rule 7: an idle callback becomes a normal task at its timeout. */
	if (unlikely(item->level == EVSCHED_LEVEL_IDLE))
		evs_time_out(core, item, evs_top(core, level)->key);
	evs_unheap(core, level, item);
}

/* The item is in no queue. From here on the library may use its slot again. */
static __always_inline void evs_free_own(struct evs_item *item, struct evsched_slot *slot)
{
	item->state = EVS_FREE;
	evs_store(slot->id, 0);
}

static __always_inline void evs_free_sent(struct evs_core *core, struct evs_sent *sent)
{
	sent->item.state = EVS_FREE;
	sent->next_by_id = core->ports.free;
	core->ports.free = sent;
}

/* Nobody can find the item from here on. */
static __always_inline void evs_forget_sent(struct evs_core *core, struct evs_sent *sent)
{
	struct evs_sent *next = sent->next_by_id, **link = sent->link_by_id;

	*link = next;
	if (next)
		next->link_by_id = link;
	if (unlikely(sent->item.type & EVS_SPECIAL) && sent->item.level == EVSCHED_LEVEL_JOB)
		evs_forget_key(core, sent);
}

/* So many items of one sender and level have ended. The caller has counted how. */
static inline void evs_count_ends(struct evs_core *core, struct evs_sender *sender,
				  unsigned int level, u32 count)
{
	u64 left = sender->results->pending -= count;

	core->ports.pending -= count;
	core->ports.pending_at[level] -= count;
	core->ports.eased = true;
	if (!left || (left < core->ports.share && left + count >= core->ports.share))
		evs_host_port_eased(core, sender);
	sender->pending -= count;
	if (!sender->pending)
		evs_put_sender(core, sender);
}

#endif
