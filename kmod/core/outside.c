// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Items from ports. They live in a reserve that the owner has paid for. */
#include "sent.h"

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

int evs_check_messages(const struct evsched_message *messages, u32 count)
{
	for (const struct evsched_message *message = messages; message < messages + count;
	     message++) {
		int error = likely(evs_is_plain_task(message)) ? 0 : check_message(message);

		if (unlikely(error))
			return error;
	}
	return 0;
}

/* Returns the first. They are above every id that either side has given out. */
u64 evs_new_outside_ids(struct evs_core *core, u32 count)
{
	u64 owners = evs_min(evs_load(core->shared->next_id), EVSCHED_ID_MAX) & ~1ULL;
	u64 first = evs_max(core->outside_id + 2, owners);

	core->outside_id = first + 2ULL * (count - 1);
	evs_store(core->shared->outside_id, core->outside_id);
	return first;
}

static struct evs_sent **bucket_of(const struct evs_ports *ports, const struct evs_sender *sender,
				   u64 key)
{
	return &ports->by_key[(key * ports->seed + (unsigned long)sender) * ports->seed >>
			      ports->hash_shift];
}

static bool has_started(const struct evs_core *core, const struct evs_item *item)
{
	/* Orders the sender's writes before the look, against the library's exchange. */
	return item->state == EVS_LEASED &&
	       !evs_swap_if(evs_slot_of(core, item)->id, item->order / 2, item->order / 2);
}

/* Rule 9: the id of the waiting job that this post merges into, or 0. */
static inline u64 merged_id(const struct evs_core *core, const struct evs_sender *sender,
			    const struct evsched_message *message)
{
	const struct evs_sent *sent;

	if (likely(!(message->flags & EVSCHED_F_KEYED)))
		return 0;
	for (sent = *bucket_of(&core->ports, sender, message->period); sent;
	     sent = sent->next_by_key)
		if (sent->sender == sender && sent->key == message->period &&
		    !has_started(core, &sent->item))
			return sent->item.order / 2;
	return 0;
}

void evs_forget_key(struct evs_core *core, struct evs_sent *sent)
{
	struct evs_sent **link = bucket_of(&core->ports, sent->sender, sent->key);

	while (*link != sent)
		link = &(*link)->next_by_key;
	*link = sent->next_by_key;
}

/* For all but a plain task. Returns what the status word must show of it. */
static noinline u32 accept_other(struct evs_core *core, struct evs_sender *sender,
				 const struct evsched_message *message, s64 shift)
{
	unsigned int level = evs_level_of(message->kind, message->prio);
	struct evs_sent *sent = evs_new_sent(core);
	u16 flags = message->flags | EVSCHED_F_OUTSIDE;
	struct evsched_slot *slot;
	u64 due = core->now;

	if (message->kind == EVSCHED_TASK) {
		due = flags & EVSCHED_F_TIMER ? evs_shifted(message->time, shift) :
						evs_later(core->now, message->time);
		flags |= EVSCHED_F_TIMER | (message->period ? EVSCHED_F_INTERVAL : 0);
	} else if (flags & EVSCHED_F_KEYED) {
		struct evs_sent **bucket = bucket_of(&core->ports, sender, message->period);

		sent->key = message->period;
		sent->next_by_key = *bucket;
		*bucket = sent;
	}
	slot = evs_fill_sent(core, sent, sender, message, message->id, due);
	slot->kind = message->kind;
	slot->prio = message->prio;
	slot->flags = flags;
	if (message->kind == EVSCHED_IDLE)
		slot->timeout = message->time ? evs_later(core->now, message->time) : 0;
	else
		slot->period = message->period;
	sent->item.type = EVS_SENT | (flags & EVSCHED_F_NOTIFY ? EVS_NOTIFIES : 0) |
			  (flags & (EVSCHED_F_KEYED | EVSCHED_F_INTERVAL) ? EVS_SPECIAL : 0);
	sent->item.level = level;
	core->ports.pending_at[level]++;
	if (message->kind == EVSCHED_TASK)
		evs_queue_task(core, &sent->item, level, due);
	else
		evs_queue_other(core, &sent->item, slot);
	evs_posted(core, &sent->item, core->now);

	/* It may be older than the lease, or bring a deadline that is not armed. */
	return message->kind == EVSCHED_TASK && due >= core->armed ? 0 : EVS_ENTER;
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

/* Rule 8: whatever the others have posted, a sender may have a few items pending. */
bool evs_fits_share(const struct evs_core *core, const struct evs_sender *sender, u32 count)
{
	/* Cancelled items keep their slots while they are in the lease. */
	return sender->pending + count <= core->ports.share &&
	       core->ports.pending + core->ports.outbox_room + count + EVSCHED_LEASE_ENTRIES <=
		       core->reserve.granted * EVS_CHUNK_SLOTS;
}

static noinline int check_room(struct evs_core *core, struct evs_sender *sender,
			       struct evsched_message *messages, u32 count)
{
	u32 fresh;

	if (count > core->ports.quota)
		return -EMSGSIZE;
	evs_close_outboxes(core);
	fresh = merge(core, sender, messages, count);
	return fresh <= evs_room(core) || evs_fits_share(core, sender, fresh) ? 0 : -EAGAIN;
}

/* Rule 6: a batch arrives whole. The messages have been checked. */
int evs_send(struct evs_core *core, struct evs_sender *sender, struct evsched_message *messages,
	     u32 count, s64 shift)
{
	bool tight = count >= evs_spare_room(core);
	int error = unlikely(tight) ? check_room(core, sender, messages, count) : 0;
	u32 status = 0, fresh = count;
	u64 id;

	if (unlikely(error))
		return error;
	core->ports.batch++;
	id = evs_new_outside_ids(core, count);
	for (struct evsched_message *message = messages; message < messages + count; message++) {
		if (likely(!(evs_traits(message) & ~EVS_PLAIN_TRAITS) &&
			   !(message->time | message->period))) {
			unsigned int level = evs_task_level(message->prio);

			message->id = id;
			evs_accept_task(core, sender, message, id, core->now, message->prio, level,
					message->flags);
			status |= EVS_BIT(level);
			id += 2;
			continue;
		}
		/* A merge that was counted on stands, even if its job has started since. */
		if (!tight || !message->id)
			message->id = merged_id(core, sender, message);
		if (message->id) {
			fresh--;
			continue;
		}
		message->id = id;
		status |= accept_other(core, sender, message, shift);
		id += 2;
	}
	evs_count_arrivals(core, sender, fresh, status);
	return 0;
}

/* The oldest batch's ticks and jobs become the checkpoint. No other is in progress. */
void evs_open_inbox(struct evs_core *core)
{
	struct evs_item *item = evs_item_of(core->lists[EVS_INBOX].next);
	u32 batch = item->index;

	do {
		evs_unqueue(core, item);
		item->state = EVS_QUEUED;
		evs_append(core, item->level, item);
		item = evs_first(core, EVS_INBOX);
	} while (item && item->index == batch);
}
