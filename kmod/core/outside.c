// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Items from ports. They live in a reserve that the owner has paid for. */
#include "item.h"

static noinline int check_message(const struct evsched_message *message)
{
	u16 allowed = EVSCHED_F_NOTIFY;
	bool valid;

	if (message->label[EVSCHED_LABEL_SIZE - 1])
		return -ENAMETOOLONG;
	if (message->kind == EVSCHED_TASK) {
		allowed |= EVSCHED_F_TIMER;
		valid = !message->period || evs_period_valid(message->period);
	} else if (message->kind == EVSCHED_JOB && message->flags & EVSCHED_F_KEYED) {
		allowed |= EVSCHED_F_KEYED;
		valid = !message->time;
	} else {
		valid = !message->period && (!message->time || message->kind == EVSCHED_IDLE);
	}
	if (!valid || message->flags & ~allowed || message->time > EVS_NEVER ||
	    !evs_level_of(message->kind, message->prio))
		return -EINVAL;
	return 0;
}

static __always_inline bool is_plain(const struct evsched_message *message)
{
	return !(message->time | message->period | (message->flags & ~EVSCHED_F_NOTIFY));
}

int evs_check_messages(const struct evsched_message *messages, u32 count)
{
	for (const struct evsched_message *message = messages; message < messages + count;
	     message++) {
		int error;

		if (likely(is_plain(message) && !message->label[EVSCHED_LABEL_SIZE - 1] &&
			   evs_level_of(message->kind, message->prio)))
			continue;
		error = check_message(message);
		if (error)
			return error;
	}
	return 0;
}

/* Above every id that either side has given out, so that ids follow creation. */
u64 evs_new_outside_id(struct evs_core *core)
{
	u64 owners = evs_min(evs_load(core->shared->next_id), EVSCHED_ID_MAX) & ~1ULL;

	core->outside_id = evs_max(core->outside_id + 2, owners);
	evs_store(core->shared->outside_id, core->outside_id);
	return core->outside_id;
}

static struct evs_item **bucket_of(const struct evs_core *core, const struct evs_sender *sender,
				   u64 key)
{
	u64 hash = (key * core->seed + (unsigned long)sender) * core->seed;

	return &core->keyed[hash >> (64 - core->keyed_bits)];
}

static bool has_started(const struct evs_core *core, const struct evs_item *item)
{
	if (item->state != EVS_LEASED)
		return item->state == EVS_RUNNING;
	/* Orders the sender's writes before the look, against the library's exchange. */
	return !evs_swap_if(core->shared->lease[item->index].id, item->body.id, item->body.id);
}

/* Rule 9: the id of the waiting job that this post merges into, or 0. */
static inline u64 merged_id(const struct evs_core *core, const struct evs_sender *sender,
			    const struct evsched_message *message)
{
	const struct evs_item *item;

	if (likely(!(message->flags & EVSCHED_F_KEYED)))
		return 0;
	for (item = *bucket_of(core, sender, message->period); item; item = item->body.next_keyed)
		if (item->body.sender == sender && item->body.key == message->period &&
		    !has_started(core, item))
			return item->body.id;
	return 0;
}

void evs_forget_key(struct evs_core *core, struct evs_item *item)
{
	struct evs_item **link = bucket_of(core, item->body.sender, item->body.key);

	while (*link != item)
		link = &(*link)->body.next_keyed;
	*link = item->body.next_keyed;
}

static noinline void set_times(struct evs_core *core, struct evs_body *body,
			       const struct evsched_message *message, s64 shift)
{
	if (body->kind == EVSCHED_IDLE) {
		body->timeout = message->time ? evs_later(core->now, message->time) : 0;
	} else if (body->kind == EVSCHED_TASK) {
		body->due = body->flags & EVSCHED_F_TIMER ? evs_shifted(message->time, shift) :
							    evs_later(core->now, message->time);
		body->flags |= EVSCHED_F_TIMER | (body->period ? EVSCHED_F_INTERVAL : 0);
	} else if (body->flags & EVSCHED_F_KEYED) {
		struct evs_item **bucket = bucket_of(core, body->sender, body->key);

		body->next_keyed = *bucket;
		*bucket = container_of(body, struct evs_item, body);
	}
}

/* Returns what the status word must show of it. */
static __always_inline u32 admit(struct evs_core *core, struct evs_sender *sender,
				 const struct evsched_message *message, s64 shift)
{
	struct evs_item *item = evs_item_of(core->free_outside);
	struct evs_body *body = &item->body;
	bool plain = is_plain(message);

	core->free_outside = item->link.prev;
	memcpy(body->label, message->label, sizeof(body->label));
	body->sender = sender;
	body->kind = message->kind;
	body->prio = message->prio;
	body->flags = message->flags;
	body->deadline_us = message->deadline_us;
	body->flags |= EVSCHED_F_OUTSIDE;
	body->id = message->id;
	body->due = core->now;
	body->payload = message->payload;
	body->period = message->period;
	item->index = core->batch;
	item->level = (u8)evs_level_of(message->kind, message->prio);
	if (unlikely(!plain))
		set_times(core, body, message, shift);
	evs_accept(core, item, core->now);

	if (likely(plain && body->kind == EVSCHED_TASK))
		return EVS_BIT(item->level);
	if (body->kind == EVSCHED_TASK && body->due >= core->armed && !core->observed)
		return 0;
	/* It may be older than the lease, or bring a deadline that is not armed. */
	return EVS_ENTER | EVSCHED_STATUS_STAMP;
}

/* Gives each post that merges its job's id, and the others 0. Returns how many need room. */
static u32 merge(const struct evs_core *core, const struct evs_sender *sender,
		 struct evsched_message *messages, u32 count)
{
	u32 fresh = 0;

	for (u32 i = 0; i < count; i++) {
		messages[i].id = merged_id(core, sender, &messages[i]);
		fresh += !messages[i].id;
	}
	return fresh;
}

/* Rule 6: a batch arrives whole. The messages have been checked. */
int evs_send(struct evs_core *core, struct evs_sender *sender, struct evsched_message *messages,
	     u32 count, s64 shift)
{
	u32 status = EVSCHED_STATUS_KEEP;
	bool tight = count > evs_room(core);
	u64 first, id;
	u32 fresh;

	if (unlikely(tight)) {
		if (count > core->port_items)
			return -EMSGSIZE;
		if (merge(core, sender, messages, count) > evs_room(core))
			return -EAGAIN;
	}
	core->batch++;
	first = evs_new_outside_id(core);
	id = first;
	for (struct evsched_message *message = messages; message < messages + count; message++) {
		if (unlikely(message->flags & EVSCHED_F_KEYED)) {
			/* A merge that was counted on stands, even if its job has started since. */
			if (!tight || !message->id)
				message->id = merged_id(core, sender, message);
			if (message->id)
				continue;
		}
		message->id = id;
		id += 2;
		status |= admit(core, sender, message, shift);
	}

	fresh = (u32)((id - first) / 2);
	core->outside_id = evs_max(id - 2, first);
	evs_store(core->shared->outside_id, core->outside_id);
	core->outside_count += fresh;
	core->counters.outside += fresh;
	sender->users += fresh;
	sender->results->accepted += fresh;
	sender->results->pending += fresh;
	evs_arrived(core, status);
	return 0;
}

/* The oldest batch's ticks and jobs become the checkpoint. No other is in progress. */
void evs_open_inbox(struct evs_core *core)
{
	struct evs_item *item = evs_item_of(core->lists[EVS_INBOX].next);
	u32 batch = item->index;

	do {
		evs_unlist(core, item);
		evs_append(core, item->level, item);
		item = evs_first(core, EVS_INBOX);
	} while (item && item->index == batch);
}
