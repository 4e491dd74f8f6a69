// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The less usual steps in the life of an item that the core holds. */
#include "item.h"

/* An own request is handed over when its callback ends, perhaps after younger ones from ports. */
static void queue_request(struct evs_core *core, unsigned int list, struct evs_item *item)
{
	struct evs_link *prev = core->lists[list].prev;

	for (unsigned int i = 0; i < EVS_WORK_BATCH && prev != &core->lists[list]; i++) {
		if (evs_item_of(prev)->order < item->order)
			break;
		prev = prev->prev;
	}
	evs_insert_between(core, list, prev, prev->next, item);
}

/* An idle callback with a timeout also waits as a timer; whichever is picked first takes it. */
static void arm_timeout(struct evs_core *core, struct evs_item *item,
			const struct evsched_slot *slot)
{
	u64 timeout = evs_min(evs_load(slot->timeout), EVS_NEVER);

	if (timeout)
		evs_push(core, EVSCHED_LEVEL_NORMAL, item, timeout);
}

/* For a new item that has its level, and is no task. */
void evs_queue_other(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot)
{
	item->state = EVS_QUEUED;
	if (item->level == EVSCHED_LEVEL_FRAME) {
		queue_request(core, EVSCHED_LEVEL_FRAME, item);
		evs_frame_requested(core, evs_due_in(slot));
	} else if (item->level == EVSCHED_LEVEL_IDLE) {
		queue_request(core, EVS_NEXT_IDLE, item);
		arm_timeout(core, item, slot);
	} else {
		item->state = EVS_IN_INBOX;
		item->index = core->ports.batch;
		evs_append(core, EVS_INBOX, item);
	}
}

static void requeue_task(struct evs_core *core, struct evs_item *item, u64 due)
{
	const struct evs_item *first = evs_first(core, item->level);

	/* The first one's slot may show a change that is yet to be taken, and then proves little. */
	if (first && !core->lease_changed && due <= core->now &&
	    evs_before(due, item->order, evs_due_of(core, first), first->order))
		evs_prepend(core, item->level, item);
	else
		evs_queue_task(core, item, item->level, due);
}

/* Takes back a leased item, with its age. Of several, the last must come first. */
void evs_requeue(struct evs_core *core, struct evs_item *item)
{
	struct evsched_slot *slot = evs_slot_of(core, item);

	if (item->state == EVS_STRUCK) {
		evs_free_sent(core, evs_sent_of(item));
		return;
	}
	if (item->type <= EVS_WATCH && evs_end_if_cancelled(core, item, slot))
		return;
	item->state = EVS_QUEUED;
	if (EVS_BIT(item->level) & EVS_TASKS) {
		requeue_task(core, item, evs_due_in(slot));
		return;
	}
	evs_prepend(core, item->level == EVSCHED_LEVEL_FRAME ? EVSCHED_LEVEL_IN_FRAME : item->level,
		    item);
	if (item->level == EVSCHED_LEVEL_IDLE)
		arm_timeout(core, item, slot);
}

/* Only the library knows when the beat started. It cannot claim more than the clock allows. */
void evs_next_beat(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot)
{
	u64 period = evs_min(evs_max(evs_load(slot->period), EVSCHED_INTERVAL_MIN), EVS_NEVER);
	u64 due = evs_due_in(slot), missed = evs_beats_missed(due, period, core->now);
	u32 claimed = evs_load(slot->missed);

	/* The owner has said that something else repeats. */
	if (unlikely(!(EVS_BIT(item->level) & EVS_TASKS) || item->type == EVS_WATCH)) {
		evs_reject(core);
		if (item->type == EVS_WATCH)
			evs_end_watch(core, item);
		evs_free_own(item, slot);
		return;
	}
	if (claimed != ~0U)
		missed = evs_min(missed, claimed);
	core->counters.missed_beats += missed;
	due = evs_later(due + missed * period, period);
	slot->due = due;
	evs_queue_task(core, item, item->level, due);
	evs_posted(core, item, core->now);
}

/* Moves a few timers that were put off from the top of a heap. Says whether there were any. */
bool evs_refile(struct evs_core *core, unsigned int heap)
{
	unsigned int moved = 0;

	for (; moved < EVS_WORK_BATCH / 4 && core->heaps[heap].count; moved++) {
		const struct evs_node *top = evs_top(core, heap);

		if (!evs_put_off(core, top))
			break;
		evs_rekey(core, heap, top->item, evs_due_of(core, top->item));
	}
	return moved;
}
