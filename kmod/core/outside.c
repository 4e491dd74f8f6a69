// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Items from ports. They live in a reserve that the owner has paid for. */
#include "outside.h"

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
		int error;

		if (likely(evs_plain_level(message)))
			continue;
		error = check_message(message);
		if (error)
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

/* For a message that is not plain: an idle timeout, a timer or a keyed job. */
static noinline void set_times(struct evs_core *core, struct evs_body *body,
			       const struct evsched_message *message, s64 shift)
{
	if (body->kind == EVSCHED_IDLE) {
		body->timeout = evs_later(core->now, message->time);
	} else if (body->kind == EVSCHED_TASK) {
		body->due = body->flags & EVSCHED_F_TIMER ? evs_shifted(message->time, shift) :
							    evs_later(core->now, message->time);
		body->flags |= EVSCHED_F_TIMER | (body->period ? EVSCHED_F_INTERVAL : 0);
	} else {
		struct evs_item **bucket = bucket_of(core, body->sender, body->key);

		body->next_keyed = *bucket;
		*bucket = container_of(body, struct evs_item, body);
	}
}

/* Returns what the status word must show of it. */
static __always_inline u32 admit(struct evs_core *core, struct evs_sender *sender,
				 const struct evsched_message *message, s64 shift)
{
	struct evs_item *item = evs_new_outside_item(core, sender, message, core->now);
	struct evs_body *body = &item->body;

	item->index = core->batch;
	if (likely(evs_is_plain(message) && body->kind == EVSCHED_TASK)) {
		unsigned int level = evs_level_of(EVSCHED_TASK, body->prio);

		item->level = (u8)level;
		evs_accept(core, item, core->now);
		return EVS_BIT(level);
	}
	item->level = (u8)evs_level_of(body->kind, body->prio);
	body->period = message->period;
	if (!evs_is_plain(message))
		set_times(core, body, message, shift);
	evs_accept(core, item, core->now);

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
	bool tight = count >= evs_spare_room(core);
	u32 status = 0, fresh = count;
	u64 id;

	if (unlikely(tight)) {
		if (count > core->port_items)
			return -EMSGSIZE;
		evs_close_outboxes(core);
		if (merge(core, sender, messages, count) > evs_room(core))
			return -EAGAIN;
	}
	core->batch++;
	id = evs_new_outside_ids(core, count);
	for (struct evsched_message *message = messages; message < messages + count; message++) {
		if (unlikely(message->flags & EVSCHED_F_KEYED)) {
			/* A merge that was counted on stands, even if its job has started since. */
			if (!tight || !message->id)
				message->id = merged_id(core, sender, message);
			if (message->id) {
				fresh--;
				continue;
			}
		}
		message->id = id;
		id += 2;
		status |= admit(core, sender, message, shift);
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
		evs_unlist(core, item);
		evs_append(core, item->level, item);
		item = evs_first(core, EVS_INBOX);
	} while (item && item->index == batch);
}
