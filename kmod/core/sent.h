/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the two ways in from a port share: the system call (outside.c) and the outbox. */
#ifndef EVSCHED_CORE_SENT_H
#define EVSCHED_CORE_SENT_H

#include "item.h"

/* The common room that no open outbox may have used. */
static inline u32 evs_spare_room(const struct evs_core *core)
{
	u32 room = evs_room(core);

	return room - (u32)evs_min(room, core->ports.outbox_room);
}

static __always_inline struct evs_sent *evs_new_sent(struct evs_core *core)
{
	struct evs_ports *ports = &core->ports;
	struct evs_sent *sent = ports->free;

	if (likely(sent)) {
		ports->free = sent->next_by_id;
		return sent;
	}
	sent = &evs_chunk_of(&core->reserve, ports->fresh)->sent[ports->fresh % EVS_CHUNK_SLOTS];
	sent->slot = evs_slot_in(&core->reserve, ports->fresh);
	sent->offset = core->reserve.offset + ports->fresh++ * (u32)sizeof(*sent->slot);
	return sent;
}

/* Gives an item from a port its slot and its id. There must be room. It is in no queue yet. */
static __always_inline struct evsched_slot *evs_fill_sent(struct evs_core *core,
							  struct evs_sent *sent,
							  struct evs_sender *sender,
							  const struct evsched_message *message,
							  u64 id, u64 due)
{
	struct evs_sent **bucket = evs_id_bucket(&core->ports, id), *next = *bucket;
	struct evsched_slot *slot = sent->slot;

	sent->item.order = 2 * id;
	sent->sender = sender;
	sent->next_by_id = next;
	sent->link_by_id = bucket;
	if (next)
		next->link_by_id = &sent->next_by_id;
	*bucket = sent;

	memcpy(slot->label, message->label, sizeof(slot->label));
	slot->deadline_us = message->deadline_us;
	/* The process and the user, in one move. */
	slot->parent = sender->both;
	slot->id = id;
	slot->due = due;
	slot->payload = message->payload;
	return slot;
}

/* Takes a plain task. An outbox's message can change meanwhile, so what matters is passed in. */
static __always_inline void evs_accept_task(struct evs_core *core, struct evs_sender *sender,
					    const struct evsched_message *message, u64 id, u64 due,
					    u8 prio, unsigned int level, u16 notify)
{
	struct evs_sent *sent = evs_new_sent(core);
	struct evsched_slot *slot = evs_fill_sent(core, sent, sender, message, id, due);

	slot->label[EVSCHED_LABEL_SIZE - 1] = 0;
	slot->kind = EVSCHED_TASK;
	slot->prio = prio;
	slot->flags = EVSCHED_F_OUTSIDE;
	sent->item.type = EVS_SENT;
	if (unlikely(notify)) {
		slot->flags = EVSCHED_F_OUTSIDE | EVSCHED_F_NOTIFY;
		sent->item.type = EVS_SENT | EVS_NOTIFIES;
	}
	core->ports.pending_at[level]++;
	evs_queue_task(core, &sent->item, level, due);
	evs_posted(core, &sent->item, evs_min(due, core->now));
}

static inline void evs_count_arrivals(struct evs_core *core, struct evs_sender *sender, u32 count,
				      u32 status)
{
	sender->users += count && !sender->pending;
	sender->pending += count;
	sender->results->accepted += count;
	sender->results->pending += count;
	core->ports.pending += count;
	core->counters.outside += count;
	evs_show(core, status | EVSCHED_STATUS_STAMP | EVSCHED_STATUS_KEEP);
}

#endif
