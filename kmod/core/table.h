/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Finding the two halves of an item: its shared slot and its private part. */
#ifndef EVSCHED_CORE_TABLE_H
#define EVSCHED_CORE_TABLE_H

#include "core.h"

static inline u32 evs_power_of_two(u32 least)
{
	u32 power = 1;

	while (power < least)
		power *= 2;
	return power;
}

static inline u32 evs_chunks_for(u32 slots)
{
	return (slots + EVS_CHUNK_SLOTS - 1) / EVS_CHUNK_SLOTS;
}

static inline struct evs_chunk *evs_chunk_of(const struct evs_area *area, u32 slot)
{
	return &area->chunks[slot / EVS_CHUNK_SLOTS];
}

/* For a number that the owner has chosen. NULL if the area has no such slot. */
static inline struct evs_chunk *evs_find_chunk(const struct evs_area *area, size_t slot)
{
	struct evs_chunk *chunk;

	if (slot / EVS_CHUNK_SLOTS >= area->top)
		return NULL;
	chunk = &area->chunks[evs_index(slot / EVS_CHUNK_SLOTS, area->top)];
	return chunk->slots ? chunk : NULL;
}

static inline struct evsched_slot *evs_slot_in(const struct evs_area *area, u32 slot)
{
	return evs_opaque(&evs_chunk_of(area, slot)->slots[slot % EVS_CHUNK_SLOTS]);
}

static inline struct evsched_slot *evs_slot_of(const struct evs_core *core,
					       const struct evs_item *item)
{
	if (unlikely(item->type == EVS_PAINT))
		return &core->shared->paint;
	if (item->type & EVS_SENT)
		return ((const struct evs_sent *)item)->slot;
	return evs_slot_in(&core->own, item->slot);
}

static inline struct evs_sent *evs_sent_of(struct evs_item *item)
{
	return container_of(item, struct evs_sent, item);
}

static inline struct evs_sender *evs_sender_of(struct evs_item *item)
{
	return item->type & EVS_SENT ? evs_sent_of(item)->sender : NULL;
}

static inline struct evs_watch *evs_watch_of(const struct evs_core *core,
					     const struct evs_item *item)
{
	return evs_chunk_of(&core->own, item->slot)->watches[item->slot % EVS_CHUNK_SLOTS];
}

static inline u64 evs_id_of(const struct evs_core *core, const struct evs_item *item)
{
	return item->type == EVS_WATCH ? evs_watch_of(core, item)->id : item->order / 2;
}

static inline u64 evs_due_in(const struct evsched_slot *slot)
{
	return evs_min(evs_load(slot->due), EVS_NEVER);
}

static inline u64 evs_due_of(const struct evs_core *core, const struct evs_item *item)
{
	return evs_due_in(evs_slot_of(core, item));
}

/* Whether a slot's word is the id of an own item that has neither started nor been cancelled. */
static inline bool evs_is_own_id(u64 word)
{
	return (word & (~(EVSCHED_ID_MAX - 1) | 1)) == 1;
}

static inline struct evs_sent **evs_id_bucket(const struct evs_ports *ports, u64 id)
{
	return &ports->by_id[id * ports->seed >> ports->hash_shift];
}

static inline struct evs_sent *evs_find_sent(const struct evs_core *core, u64 id)
{
	struct evs_sent *sent = core->ports.pending ? *evs_id_bucket(&core->ports, id) : NULL;

	while (sent && sent->item.order / 2 != id)
		sent = sent->next_by_id;
	return sent;
}

#endif
