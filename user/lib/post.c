// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The posting calls. Each answers at once, from the slots that the engine has granted. */
#include "journal.h"

/* With any of these, a post needs a reading of the clock or more. */
#define NOT_PLAIN                                                                 \
	(EVSCHED_STATUS_STAMP | EVSCHED_STATUS_RECORDED | EVSCHED_STATUS_POLICY | \
	 EVSCHED_STATUS_CLOCK | EVL_ALARMS)

static __always_inline int check_item(const struct evsched_item *item, unsigned int level)
{
	if (unlikely(item->label[EVSCHED_LABEL_SIZE - 1]))
		return -ENAMETOOLONG;
	if (unlikely(!level || !item->fn))
		return -EINVAL;
	if (unlikely(item->flags) && (item->flags != EVSCHED_F_UNREF || level <= EVSCHED_LEVEL_JOB))
		return -EINVAL;
	return 0;
}

int evl_check_item(const struct evsched_item *item)
{
	return check_item(item, evs_level_of(item->kind, item->prio));
}

/* Whether the cursor is in its window, with an id above all that the engine has given out. */
static __always_inline bool has_cursor(const struct evsched_loop *loop)
{
	return loop->cursor < loop->end &&
	       evs_load(loop->shared->outside_id) < loop->shared->next_id;
}

static __always_inline bool has_slot(const struct evsched_loop *loop)
{
	return has_cursor(loop) && !evs_load(loop->cursor->id);
}

static __always_inline int admit(struct evsched_loop *loop, const struct evsched_item *item,
				 unsigned int level)
{
	int error = check_item(item, level);

	if (unlikely(error))
		return error;
	return likely(has_slot(loop)) ? 0 : evl_find_slot(loop);
}

/* Writes all but the id to the slot at the cursor. It begins like an item if pointers have 64 bits. */
static __always_inline void fill(struct evsched_slot *slot, const struct evsched_shared *shared,
				 const struct evsched_item *item, void *arg)
{
	if (sizeof(*item) == offsetof(struct evsched_slot, id)) {
		memcpy(slot, item, sizeof(*item));
	} else {
		memcpy(slot->label, item->label, sizeof(slot->label));
		slot->cookie = (uintptr_t)item->fn;
		slot->kind = item->kind;
		slot->prio = item->prio;
		slot->flags = item->flags;
		slot->deadline_us = item->deadline_us;
	}
	/* The parent and the due time, in one move. */
	memcpy(&slot->parent, &shared->running, 2 * sizeof(u64));
	slot->payload = (uintptr_t)arg;
}

/* From here on the item is pending, and can be listed and cancelled from outside. */
static __always_inline s64 publish(struct evsched_loop *loop, struct evsched_shared *shared,
				   struct evsched_slot *slot, size_t level)
{
	u64 id;

	/* The barriers leave each of these one instruction. */
	evs_barrier();
	loop->cursor++;
	shared->posted[level]++;
	id = shared->next_id;
	evs_store_release(slot->id, id);
	shared->next_id += 2;
	return (s64)id;
}

static __always_inline void link_last(struct evsched_loop *loop, size_t level,
				      struct evsched_slot *slot)
{
	struct evsched_slot *last = loop->last[level];

	loop->last[level] = slot;
	if (likely(last)) {
		last->next = (uintptr_t)slot;
		slot->prev = (uintptr_t)last;
	} else {
		loop->first[level] = slot;
		loop->shared->held |= EVS_BIT(level);
		loop->turn.calm = false;
	}
}

struct timing {
	u64 due, period;
	u16 flags;
};

/* Makes an item that the engine is to hold. */
static __always_inline s64 make_handed(struct evsched_loop *loop, const struct evsched_item *item,
				       void *arg, unsigned int level, struct timing timing)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_slot *slot = loop->cursor;
	u16 flags = item->flags;

	fill(slot, shared, item, arg);
	slot->flags = flags | timing.flags | EVSCHED_F_HANDED | EVSCHED_F_STAMPED;
	slot->due = timing.due;
	slot->period = timing.period;
	if (unlikely(flags)) {
		loop->unreferenced++;
		loop->turn.calm = false;
	} else {
		loop->referenced++;
	}
	return publish(loop, shared, slot, level);
}

/* A frame or idle request, or a task that is unreferenced or a policy's to order. */
static noinline s64 request(struct evsched_loop *loop, struct evsched_item item, u8 kind, void *arg,
			    u64 timeout)
{
	unsigned int level = evs_level_of(kind, item.prio);
	s64 id = timeout > EVS_NEVER ? -EINVAL : admit(loop, &item, level);
	struct evsched_slot *slot = loop->cursor;
	u64 now;

	if (id)
		return id;
	item.kind = kind;
	now = evl_clock(loop);
	id = make_handed(loop, &item, arg, level,
			 (struct timing){ now, timeout ? evs_later(now, timeout) : 0, 0 });
	if (evl_recorded(loop))
		evl_note_change(loop, slot, id, EVSCHED_EV_POST, now);
	evl_hand_over(loop, slot);
	if (loop->external_vsync && kind == EVSCHED_FRAME)
		evl_flush(loop);
	return id;
}

/*
 * A task must keep its age against what arrives from outside or falls due. Until the status word
 * says that something may have, the posts of a busy loop share one reading of the clock.
 */
static __always_inline s64 post(struct evsched_loop *loop, const struct evsched_item *item,
				void *arg, u16 flags)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	s64 id = admit(loop, item, level);
	struct evsched_shared *shared = loop->shared;
	struct evsched_slot *slot = loop->cursor;
	u32 status;
	bool shares;

	if (unlikely(id))
		return id;
	status = evl_status(shared);
	if (unlikely(item->flags || !(EVS_BIT(level) & EVL_LIST_LEVELS) ||
		     (status & EVSCHED_STATUS_POLICY && level > EVSCHED_LEVEL_JOB)))
		return request(loop, *item, item->kind, arg, 0);

	shares = !loop->exact_posts && loop->shares_stamps &&
		 !((status | loop->marks) & NOT_PLAIN) && (loop->running || !loop->embedded);
	loop->exact_posts -= !!loop->exact_posts;
	loop->limit = shares ? loop->end : NULL;
	/* Ticks and jobs have no age, only an order. */
	if (shares) {
		shared->stamp = evs_max(shared->stamp, shared->now);
	} else if (level > EVSCHED_LEVEL_JOB || loop->is_virtual ||
		   status & EVSCHED_STATUS_RECORDED) {
		shared->stamp = evl_clock(loop);
		flags |= EVSCHED_F_STAMPED;
	}
	fill(slot, shared, item, arg);
	slot->flags = flags;
	link_last(loop, level, slot);
	id = publish(loop, shared, slot, level);
	if (status & EVSCHED_STATUS_RECORDED)
		evl_note_change(loop, slot, id, EVSCHED_EV_POST, loop->shared->stamp);
	evl_announce(loop);
	return id;
}

s64 evl_post_keyed(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	return post(loop, item, arg, EVSCHED_F_KEYED);
}

static noinline s64 post_slowly(struct evsched_loop *loop, const struct evsched_item *item,
				void *arg)
{
	return post(loop, item, arg, 0);
}

static __always_inline s64 post_plainly(struct evsched_loop *loop, const struct evsched_item *item,
					void *arg, size_t level)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_slot *slot = loop->cursor;

	link_last(loop, level, slot);
	fill(slot, shared, item, arg);
	return publish(loop, shared, slot, level);
}

/* All is well with the post, but for a list to join. */
static noinline s64 post_first(struct evsched_loop *loop, const struct evsched_item *item,
			       void *arg, size_t level)
{
	return likely(level) ? post_plainly(loop, item, arg, level) : post_slowly(loop, item, arg);
}

/* With the flags, any of which puts it out of range. */
static __always_inline u32 queue_of(const struct evsched_item *item)
{
	u32 queue;

	memcpy(&queue, &item->kind, sizeof(queue));
	return le32toh(queue);
}

/* The item's queue, for a valid item without flags and a free slot at the cursor. Else EVL_QUEUES or more. */
static __always_inline u32 plain_queue(const struct evsched_loop *loop,
				       const struct evsched_item *item)
{
	if (unlikely(!item->fn) ||
	    unlikely(loop->cursor->id | (u8)item->label[EVSCHED_LABEL_SIZE - 1]))
		return EVL_QUEUES;
	return queue_of(item);
}

/* A plain post, with a reading of the clock and a note. */
static __always_inline s64 post_noted(struct evsched_loop *loop, const struct evsched_item *item,
				      void *arg, size_t level)
{
	struct evsched_slot *slot = loop->cursor;
	u64 now;
	s64 id;

	link_last(loop, level, slot);
	fill(slot, loop->shared, item, arg);
	slot->flags = EVSCHED_F_STAMPED;
	now = evl_note_time(loop);
	slot->due = now;
	loop->shared->stamp = now;
	id = publish(loop, loop->shared, slot, level);
	evl_note(loop, slot, id, EVSCHED_EV_POST, now);
	return id;
}

/* A post of a recorded loop from one of its callbacks, which no host has to be told of. */
static noinline s64 post_recorded(struct evsched_loop *loop, const struct evsched_item *item,
				  void *arg)
{
	u32 queue;

	if (le32toh(loop->shared->status) & (EVSCHED_STATUS_EAGER | EVSCHED_STATUS_POLICY) ||
	    loop->is_virtual || !has_cursor(loop))
		return post_slowly(loop, item, arg);
	queue = plain_queue(loop, item);
	if (unlikely(queue >= EVL_QUEUES) || unlikely(!loop->lists[queue]))
		return post_slowly(loop, item, arg);
	return post_noted(loop, item, arg, loop->lists[queue]);
}

int64_t evsched_post(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	size_t level;
	u32 queue;

	if (unlikely(loop->cursor >= loop->limit) ||
	    unlikely(le32toh(loop->shared->status) & NOT_PLAIN))
		return loop->running && le32toh(loop->shared->status) & EVSCHED_STATUS_RECORDED ?
			       post_recorded(loop, item, arg) :
			       post_slowly(loop, item, arg);
	queue = plain_queue(loop, item);
	if (unlikely(queue >= EVL_QUEUES))
		return post_slowly(loop, item, arg);
	level = loop->lists[queue];
	if (unlikely(!loop->last[level]))
		return post_first(loop, item, arg, level);
	return post_plainly(loop, item, arg, level);
}

static noinline s64 post_timer_slowly(struct evsched_loop *loop, const struct evsched_item *item,
				      void *arg, u64 due, u64 every)
{
	struct timing timing = { due, every, EVSCHED_F_TIMER | (every ? EVSCHED_F_INTERVAL : 0) };
	unsigned int level = evs_level_of(EVSCHED_TASK, item->prio);
	bool valid = item->kind == EVSCHED_TASK && (!every || evs_period_valid(every));
	s64 id = valid ? admit(loop, item, level) : -EINVAL;
	struct evsched_slot *slot = loop->cursor;

	if (unlikely(id))
		return id;
	id = make_handed(loop, item, arg, level, timing);
	if (unlikely(evl_recorded(loop)))
		evl_note_now(loop, slot, id, EVSCHED_EV_POST);
	evl_hand_over_timer(loop, slot, due);
	return id;
}

/* A referenced one-shot timer that can wait in the ring needs no call. */
static __always_inline s64 post_timer(struct evsched_loop *loop, const struct evsched_item *item,
				      void *arg, u64 due, u64 every)
{
	u32 queue = queue_of(item);
	size_t level = likely(queue < EVL_QUEUES) ? loop->lists[queue] : 0;
	s64 id;

	if (unlikely(every || level <= EVSCHED_LEVEL_JOB || !item->fn ||
		     item->label[EVSCHED_LABEL_SIZE - 1] || !has_slot(loop) || evl_recorded(loop) ||
		     !evl_timer_can_wait(loop, due)))
		return post_timer_slowly(loop, item, arg, due, every);
	id = make_handed(loop, item, arg, level, (struct timing){ due, 0, EVSCHED_F_TIMER });
	return evl_submit_for(loop, evs_slot_in_span(id, loop->span), id);
}

int64_t evsched_timer(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		      uint64_t after, uint64_t every)
{
	if (after > EVS_NEVER)
		return -EINVAL;
	return post_timer(loop, item, arg, evs_later(evl_clock(loop), after), every);
}

int64_t evsched_timer_at(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			 uint64_t when, uint64_t every)
{
	if (unlikely(when > EVS_NEVER))
		return -EINVAL;
	evl_stamp_exactly(loop);
	return post_timer(loop, item, arg, when, every);
}

int64_t evsched_frame(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	return request(loop, *item, EVSCHED_FRAME, arg, 0);
}

int64_t evsched_idle(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		     uint64_t timeout)
{
	return request(loop, *item, EVSCHED_IDLE, arg, timeout);
}

int64_t evsched_watch(struct evsched_loop *loop, const struct evsched_item *item, void *arg, int fd,
		      uint32_t events, uint32_t flags)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	s64 id = item->kind == EVSCHED_TASK ? admit(loop, item, level) : -EINVAL;
	struct evsched_slot *slot = loop->cursor;
	struct evsched_watch watch = { .fd = fd, .events = events, .flags = flags };
	long error;

	if (id)
		return id;
	watch.slot = (u32)(slot - loop->table);
	id = make_handed(loop, item, arg, level, (struct timing){ EVS_NEVER, 0, EVSCHED_F_WATCH });
	slot->events = events;
	error = evl_call(loop, EVSCHED_IOC_WATCH, (uintptr_t)&watch);
	if (!error)
		return id;
	loop->shared->posted[level]--;
	evl_release(loop, slot);
	evs_store(slot->id, 0);
	return error;
}
