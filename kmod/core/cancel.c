// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Rule 8, for items that do not run: cancels, and the end of the loop. */
#include "item.h"

/* For an own item that is in no queue. The library hears of a cancel from outside in a lease. */
static void end_own(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot,
		    bool tell)
{
	if (item->type == EVS_WATCH)
		evs_end_watch(core, item);
	if (!tell) {
		evs_free_own(item, slot);
		return;
	}
	item->level = EVSCHED_LEVEL_ENTER;
	item->state = EVS_QUEUED;
	evs_append(core, EVS_NOTICES, item);
}

/* The item is an own one, and in no queue. A hostile owner can make it pending again, or not. */
bool evs_end_if_cancelled(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot)
{
	u64 word = evs_load(slot->id);

	if (likely(evs_is_own_id(word) && item->state == EVS_LEASED &&
		   item->level != EVSCHED_LEVEL_ENTER))
		return false;
	end_own(core, item, slot, word != EVSCHED_ID_TAKEN && word & EVSCHED_ID_CANCELLED);
	return true;
}

static void end_sent(struct evs_core *core, struct evs_sent *sent, u64 *outcome)
{
	struct evs_item *item = &sent->item;

	evs_forget_sent(core, sent);
	if (item->state == EVS_LEASED) {
		item->state = EVS_STRUCK;
	} else {
		evs_unqueue(core, item);
		evs_free_sent(core, sent);
	}
	++*outcome;
	evs_count_ends(core, sent->sender, item->level, 1);
}

static struct evs_item *find_own(const struct evs_core *core, u64 id)
{
	for (u32 span = EVSCHED_WINDOW_SLOTS; span / 2 < core->own.top * EVS_CHUNK_SLOTS;
	     span *= 2) {
		u32 slot = evs_slot_in_span(id, span);
		const struct evs_chunk *chunk = evs_find_chunk(&core->own, slot);

		if (chunk && evs_load(chunk->slots[slot % EVS_CHUNK_SLOTS].id) == id)
			return &chunk->own[slot % EVS_CHUNK_SLOTS];
	}
	return NULL;
}

static struct evs_item *find(const struct evs_core *core, u64 id, bool by_owner)
{
	struct evs_sent *sent;

	if (evs_is_own_id(id))
		return by_owner ? NULL : find_own(core, id);
	sent = evs_find_sent(core, id);
	return sent ? &sent->item : NULL;
}

/* One compare-and-swap settles it against the library's start or cancel, and is never retried. */
int evs_cancel_id(struct evs_core *core, u64 id, bool by_owner)
{
	struct evs_item *item = find(core, id, by_owner);
	struct evsched_event event;
	struct evsched_slot *slot;
	bool valid;

	if (!item)
		return -ENOENT;
	slot = evs_slot_of(core, item);
	/* Pairs with the library's release of the id. It may use the slot again after the swap. */
	evs_read_barrier();
	valid = evs_describe(core, slot, id, EVSCHED_EV_CANCEL, &event);
	if (!evs_swap_if(slot->id, id, id | EVSCHED_ID_CANCELLED))
		return -ENOENT;

	core->counters.cancelled++;
	event.flags |= by_owner ? 0 : EVSCHED_F_CANCELLED;
	if (valid)
		evs_emit(core, &event, evs_sender_of(item));
	if (item->type & EVS_SENT) {
		end_sent(core, evs_sent_of(item), &evs_sender_of(item)->results->cancelled);
	} else {
		core->counters.own_struck++;
		core->counters.struck[valid ? event.kind : EVSCHED_TASK]++;
		/* Otherwise whoever comes to it next finds the mark: the library, or an enter. */
		if (item->state == EVS_LEASED && item->type == EVS_WATCH) {
			evs_end_watch(core, item);
		} else if (item->state != EVS_FREE && item->state != EVS_LEASED) {
			evs_unqueue(core, item);
			end_own(core, item, slot, true);
		}
	}
	evs_ask_for_enter(core);
	evs_call_sender(core);
	return 0;
}

/* A callback that was running did not run to its end. Readers have seen it start, so it ends. */
static void abandon_callback(struct evs_core *core)
{
	u32 last = evs_load(core->shared->lease_head) - 1;
	struct evs_item *item = last < core->lease_count ?
					core->lease[evs_index(last, EVSCHED_LEASE_ENTRIES)] :
					NULL;

	evs_take_notes(core, true);
	evs_end_callback(core, core->now);
	if (item && item->type & EVS_SENT && item->state == EVS_LEASED &&
	    evs_load(evs_slot_of(core, item)->id) == EVSCHED_ID_TAKEN &&
	    evs_load(core->shared->running) == item->order / 2)
		end_sent(core, evs_sent_of(item), &evs_sender_of(item)->results->dropped);
	core->poll_count = 0;
	if (core->lease_count)
		evs_settle_lease(core);
}

static void report_drop(struct evs_core *core, struct evsched_event *event,
			struct evs_sender *sender, void *arg)
{
	(void)arg;
	event->type = EVSCHED_EV_CANCEL;
	event->flags |= EVSCHED_F_DROPPED;
	evs_emit(core, event, sender);
}

static void drop_window(struct evs_core *core, u32 first)
{
	u32 own_slots = core->own.top * EVS_CHUNK_SLOTS;
	const struct evs_chunk *chunk = first < own_slots ?
						evs_find_chunk(&core->own, first) :
						evs_find_chunk(&core->reserve, first - own_slots);

	for (u32 slot = first; chunk && slot < first + EVSCHED_WINDOW_SLOTS; slot++) {
		u32 place = slot % EVS_CHUNK_SLOTS;
		struct evs_item *item = chunk->own ? &chunk->own[place] : &chunk->sent[place].item;

		if (item->state == EVS_FREE)
			continue;
		if (item->type & EVS_SENT) {
			end_sent(core, evs_sent_of(item), &evs_sender_of(item)->results->dropped);
			continue;
		}
		evs_unqueue(core, item);
		if (item->type == EVS_WATCH)
			evs_end_watch(core, item);
		item->state = EVS_FREE;
	}
}

/* For a loop that has died, and whose table keeps its size meanwhile. The cursor starts at 0. */
bool evs_drop_all(struct evs_core *core, u32 *cursor)
{
	u32 own_slots = core->own.top * EVS_CHUNK_SLOTS, first = *cursor, walked = first;

	if (!first) {
		abandon_callback(core);
		if (core->frames.paint.state != EVS_FREE && evs_recorded(core))
			evs_emit_item(core, &core->frames.paint, EVSCHED_EV_CANCEL, core->now,
				      EVSCHED_F_DROPPED);
	}
	if (first >= own_slots)
		walked = first - own_slots + core->own.most * EVS_CHUNK_SLOTS;
	if (evs_recorded(core))
		evs_walk(core, &walked, report_drop, NULL);
	drop_window(core, first);
	*cursor += EVSCHED_WINDOW_SLOTS;
	return *cursor < own_slots + core->reserve.top * EVS_CHUNK_SLOTS;
}
