// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The submission ring: own slots that are new to the core, have changed or were cancelled. */
#include "item.h"

/* Ticks and jobs stay in the library's lists. */
#define HANDED_LEVELS (EVS_TASKS | EVS_BIT(EVSCHED_LEVEL_FRAME) | EVS_BIT(EVSCHED_LEVEL_IDLE))

static __always_inline bool accept(struct evs_core *core, struct evs_item *item,
				   struct evsched_slot *slot, u64 id)
{
	unsigned int level = evs_level_of(evs_load(slot->kind), evs_load(slot->prio));
	u64 due = evs_due_in(slot);

	if (unlikely(!(EVS_BIT(level) & HANDED_LEVELS)))
		return false;
	item->order = 2 * id;
	if (likely(EVS_BIT(level) & EVS_TASKS)) {
		evs_queue_task(core, item, level, due);
	} else {
		item->level = level;
		evs_queue_other(core, item, slot);
	}
	return true;
}

/* A task has another priority, a timer another deadline or a watch other events. */
static __always_inline bool change(struct evs_core *core, struct evs_item *item,
				   struct evsched_slot *slot)
{
	unsigned int level = evs_level_of(EVSCHED_TASK, evs_load(slot->prio));

	if (likely(evs_in_heap_at(item, level))) {
		evs_rekey(core, level, item, evs_due_in(slot));
		return true;
	}
	if (unlikely(!level))
		return false;
	/* A second submission of a new request finds it here. */
	if (unlikely(!(EVS_BIT(item->level) & EVS_TASKS)))
		return true;
	if (item->state == EVS_QUEUED || item->state == EVS_IN_RUN ||
	    item->state == EVS_IN_POLICY) {
		evs_unqueue(core, item);
		evs_queue_task(core, item, level, evs_due_in(slot));
	} else {
		item->level = level;
		core->lease_changed |= item->state == EVS_LEASED;
	}
	if (unlikely(item->type == EVS_WATCH))
		evs_change_events(core, evs_watch_of(core, item));
	return true;
}

static noinline bool take_cancel(struct evs_core *core, struct evs_item *item,
				 struct evsched_slot *slot, u64 word)
{
	/* An earlier submission of the same slot has ended it. */
	if (!word && item->state == EVS_FREE)
		return true;
	/* The frame clock starts with the first request, also one that did not last until now. */
	if (item->state == EVS_FREE && evs_load(slot->kind) == EVSCHED_FRAME)
		evs_frame_requested(core, evs_due_in(slot));
	if (item->state == EVS_LEASED) {
		if (item->type == EVS_WATCH)
			evs_end_watch(core, item);
		return true;
	}
	evs_unqueue(core, item);
	return evs_end_if_cancelled(core, item, slot) && word & EVSCHED_ID_CANCELLED;
}

static __always_inline bool take(struct evs_core *core, u32 number)
{
	const struct evs_chunk *chunk = evs_find_chunk(&core->own, number);
	struct evsched_slot *slot;
	struct evs_item *item;
	u64 word;

	if (unlikely(!chunk))
		return false;
	item = evs_opaque(&chunk->own[number % EVS_CHUNK_SLOTS]);
	slot = evs_opaque(&chunk->slots[number % EVS_CHUNK_SLOTS]);
	word = evs_load(slot->id);
	if (!evs_is_own_id(word))
		return take_cancel(core, item, slot, word);
	return item->state == EVS_FREE ? accept(core, item, slot, word) : change(core, item, slot);
}

/* A bad submission fails alone. */
int evs_take_submissions(struct evs_core *core)
{
	struct evsched_shared *shared = core->shared;
	u32 tail = evs_load_acquire(shared->submit_tail);
	u32 head = core->submit_head;

	if (head == tail)
		return 0;
	if (tail - head > EVSCHED_SUBMIT_ENTRIES)
		return -EPROTO;
	for (; head != tail; head++)
		if (unlikely(!take(core, evs_load(shared->submit[head % EVSCHED_SUBMIT_ENTRIES]))))
			evs_reject(core);
	core->submit_head = head;
	evs_store(shared->submit_head, head);
	return 0;
}
