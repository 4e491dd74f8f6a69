/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the two ways in from a port share: the system call (outside.c) and the outbox. */
#ifndef EVSCHED_CORE_OUTSIDE_H
#define EVSCHED_CORE_OUTSIDE_H

#include "item.h"

/* The room that no open outbox may have used. Never 0 while one is open, so a poll is true. */
static inline u32 evs_spare_room(const struct evs_core *core)
{
	return evs_room(core) - core->outbox_room;
}

/* There must be room. The item is in no queue yet. */
static __always_inline struct evs_item *evs_new_outside_item(struct evs_core *core,
							     struct evs_sender *sender,
							     const struct evsched_message *message,
							     u64 due)
{
	struct evs_item *item = evs_opaque(evs_item_of(core->free_outside));
	struct evs_body *body = &item->body;

	core->free_outside = item->link.prev;
	memcpy(body->label, message->label, sizeof(body->label));
	body->sender = sender;
	evs_copy_traits(&body->kind, &message->kind);
	body->flags |= EVSCHED_F_OUTSIDE;
	body->id = message->id;
	body->due = due;
	body->payload = message->payload;
	return item;
}

static inline void evs_count_arrivals(struct evs_core *core, struct evs_sender *sender, u32 count,
				      u32 status)
{
	core->outside_count += count;
	core->counters.outside += count;
	sender->users += count;
	sender->results->accepted += count;
	sender->results->pending += count;
	evs_arrived(core, status | EVSCHED_STATUS_KEEP);
}

#endif
