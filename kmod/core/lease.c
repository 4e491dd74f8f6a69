// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lease: items of one level, lent to the library in the order in which they would run. */
#include "item.h"

static struct evs_item *take_other(struct evs_core *core, unsigned int level)
{
	struct evs_item *item;

	if (EVS_BIT(level) & EVS_TASKS) {
		core->policy_key = evs_top(core, EVS_SORTED)->key;
		item = evs_top(core, EVS_SORTED)->item;
		evs_unheap(core, EVS_SORTED, item);
		return item;
	}
	if (level == EVSCHED_LEVEL_IDLE)
		return evs_take_idle(core);

	item = evs_first(core, level == EVSCHED_LEVEL_ENTER ? EVS_NOTICES : level);
	if (!item)
		return NULL;
	evs_unlist(core, item);
	if (level == EVSCHED_LEVEL_IN_FRAME)
		evs_slot_of(core, item)->due = evs_max(evs_due_of(core, item),
						       core->frames.first_vsync);
	return item;
}

/*
 * A poll is good only until other code may have read the file. So watches are lent among
 * themselves, and one that shares its file with another watch is lent alone.
 */
static __always_inline bool may_follow(const struct evs_core *core, const struct evs_item *item,
				       bool watches)
{
	if (likely(item->type != EVS_WATCH))
		return !watches;
	return watches && !evs_watch_of(core, item)->twin;
}

/* Says whether more may follow it. */
static __always_inline bool lend_item(struct evs_core *core, struct evs_item *item, u32 place)
{
	u32 offset = item->slot * (u32)sizeof(struct evsched_slot);

	item->state = EVS_LEASED;
	core->lease[place] = item;
	if (item->type & EVS_SENT) {
		core->shared->lease[place] = evs_sent_of(item)->offset;
		if (likely(item->type == EVS_SENT))
			return true;
		core->lease_repeats |= item->type & EVS_SPECIAL;
		/* The library enters when a lease is used up, and that tells the port. */
		return !(item->type & EVS_NOTIFIES);
	}
	core->shared->lease[place] = EVSCHED_TABLE_OFFSET + offset;
	if (item->type == EVS_WATCH) {
		struct evs_watch *watch = evs_watch_of(core, item);

		evs_lend_watch(core, watch);
		return !watch->twin;
	}
	if (likely(item->type == EVS_OWN))
		core->lease_repeats |= evs_slot_in(&core->own, item->slot)->flags &
				       EVSCHED_F_INTERVAL;
	else
		core->shared->lease[place] = offsetof(struct evsched_shared, paint);
	return true;
}

/* The age of the oldest task of a level that is not in the run on top of its heap, or not due. */
static struct evs_moment next_after_run(const struct evs_core *core, unsigned int level)
{
	struct evs_moment next = { core->now + 1, 0 };
	const struct evs_node *second = evs_second(core, level);
	const struct evs_item *listed = evs_first(core, level);
	u64 due = listed ? evs_due_of(core, listed) : EVS_NEVER;

	if (second && second->key < next.time)
		next = (struct evs_moment){ second->key, second->item->order };
	if (listed && evs_before(due, listed->order, next.time, next.order))
		next = (struct evs_moment){ due, listed->order };
	return next;
}

/*
 * Lends the timers behind the top of a heap from @place on, for as long as they are the oldest, and
 * cuts them out of its run. Returns the next place.
 */
static noinline u32 lend_followers(struct evs_core *core, struct evs_item *leader, size_t place,
				   size_t limit)
{
	const struct evs_moment end = next_after_run(core, leader->level);
	const u64 leader_key = evs_top(core, leader->level)->key;
	struct evsched_shared *shared = core->shared;
	struct evs_link *link = leader->link.next;
	u16 flags = 0;

	for (; link != &leader->link && place < limit; place++) {
		struct evs_item *item = evs_item_of(link);
		u32 number = item->slot;
		const struct evsched_slot *slot = evs_slot_in(&core->own, number);
		u64 key = evs_key_in_run(leader_key, item);

		if (unlikely(key >= end.time) && (key > end.time || item->order >= end.order))
			break;
		if (unlikely(evs_load(slot->due) > key))
			break;
		flags |= evs_load(slot->flags);
		link = link->next;
		item->link.next = NULL;
		item->index = 0;
		item->state = EVS_LEASED;
		core->lease[place] = item;
		shared->lease[place] = EVSCHED_TABLE_OFFSET + number * (u32)sizeof(*slot);
	}
	core->lease_repeats |= flags & EVSCHED_F_INTERVAL;
	link->prev = &leader->link;
	leader->link.next = link == &leader->link ? NULL : link;
	return (u32)place;
}

/* The usual stream from ports: plain tasks at the head of a list, and no timer of their rank. */
static __always_inline u32 lend_plain_run(struct evs_core *core, unsigned int level, u32 limit)
{
	struct evs_link *list = &core->lists[level], *link = list->next;
	u32 *offsets = core->shared->lease;
	size_t count = 0;

	for (; link != list && count < limit && evs_item_of(link)->type == EVS_SENT; count++) {
		struct evs_item *item = evs_item_of(link);

		link = link->next;
		item->link.next = NULL;
		/* With the level that it has, this is one store. */
		item->level = level;
		item->state = EVS_LEASED;
		core->lease[count] = item;
		offsets[count] = evs_sent_of(item)->offset;
	}
	list->next = link;
	link->prev = list;
	if (link == list)
		core->listed &= ~EVS_BIT(level);
	return (u32)count;
}

static __always_inline u32 fill_by_age(struct evs_core *core, unsigned int level, u32 limit)
{
	u32 count = core->heaped & EVS_BIT(level) ? 0 : lend_plain_run(core, level, limit);
	struct evs_item *item = count ? NULL : evs_oldest_task(core, level);
	bool watches = item && item->type == EVS_WATCH;

	while (item) {
		u32 place = count++;

		if (item->index && item->link.next && item->level == level)
			count = lend_followers(core, item, count, limit);
		evs_take_task(core, level, item);
		if (!lend_item(core, item, place) || count == limit)
			break;
		item = evs_oldest_task(core, level);
		if (item && !may_follow(core, item, watches))
			break;
	}
	return count;
}

static noinline u32 fill_in_order(struct evs_core *core, unsigned int level, u32 limit)
{
	struct evs_item *item;
	u32 count = 0;

	while (count < limit && (item = take_other(core, level)) && lend_item(core, item, count++))
		;
	return count;
}

/* Something must seem ready at @level. The lease stays empty if that is a timer that was put off. */
void evs_fill_lease(struct evs_core *core, unsigned int level)
{
	bool sorted = core->heaped & EVS_BIT(EVS_SORTED) && EVS_BIT(level) & EVS_TASKS;

	core->lease_changed = false;
	core->lease_repeats = false;
	if (likely(EVS_BIT(level) & EVS_TASKS && !sorted))
		core->lease_count = fill_by_age(core, level, core->lease_limit);
	else /* A policy's next key and an idle callback's allowance depend on what runs before. */
		core->lease_count = fill_in_order(core, level,
						  sorted || level == EVSCHED_LEVEL_IDLE ?
							  1 :
							  core->lease_limit);
	evs_store(core->shared->lease_head, 0);
}

static __always_inline void retire_own(struct evs_core *core, struct evs_item *item)
{
	struct evsched_slot *slot = evs_slot_in(&core->own, item->slot);

	if (likely(item->type == EVS_OWN && evs_load(slot->id) == EVSCHED_ID_TAKEN))
		evs_free_own(item, slot);
	else if (item->type == EVS_WATCH && evs_is_own_id(evs_load(slot->id)))
		evs_retire_watch(core, item);
	else if (!evs_end_if_cancelled(core, item, slot))
		evs_next_beat(core, item, slot);
}

static __always_inline bool ran_once(const struct evs_item *item)
{
	return item->state == EVS_LEASED &&
	       (!(item->type & EVS_SPECIAL) || item->level == EVSCHED_LEVEL_JOB);
}

/* Retires an item from a port, and those like it that follow. Returns the next place. */
static __always_inline u32 retire_sent(struct evs_core *core, size_t place, size_t started)
{
	struct evs_item *item = core->lease[place];
	struct evs_sender *sender = evs_sent_of(item)->sender;
	unsigned int level = item->level;
	size_t first = place;

	if (unlikely(!ran_once(item))) {
		if (item->state == EVS_STRUCK)
			evs_free_sent(core, evs_sent_of(item));
		else
			evs_next_beat(core, item, evs_slot_of(core, item));
		return (u32)place + 1;
	}
	do {
		evs_forget_sent(core, evs_sent_of(item));
		evs_free_sent(core, evs_sent_of(item));
		if (++place == started)
			break;
		item = core->lease[place];
	} while (item->type == EVS_SENT && item->state == EVS_LEASED && item->level == level &&
		 evs_sent_of(item)->sender == sender);
	sender->results->ran += place - first;
	evs_count_ends(core, sender, level, (u32)(place - first));
	return (u32)place;
}

/* Retires what has started and takes back the rest. */
void evs_settle_lease(struct evs_core *core)
{
	u32 count = core->lease_count;
	u32 started = (u32)evs_min(evs_load(core->shared->lease_head), count);

	/* A loop that keeps ending its leases early should not pay for long ones. */
	core->lease_limit = (u32)evs_min(started < count ? started + 1 : 2 * core->lease_limit,
					 EVSCHED_LEASE_ENTRIES);
	core->lease_count = 0;
	for (u32 place = count; place-- > started;)
		evs_requeue(core, core->lease[place]);

	for (u32 place = 0; place < started;) {
		struct evs_item *item = core->lease[place];

		if (item->type & EVS_SENT) {
			place = retire_sent(core, place, started);
			continue;
		}
		if (unlikely(item->type == EVS_PAINT))
			item->state = EVS_FREE;
		else
			retire_own(core, item);
		place++;
	}
}
