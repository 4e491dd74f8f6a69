// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The posting calls. Each answers at once, from the library's own count of ids and credits. */
#include "loop.h"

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

/* In small steps, so that memory stays close to what is pending. */
static noinline int grow(struct evsched_loop *loop)
{
	u32 wanted = loop->capacity + (u32)evs_max(loop->capacity / 32, 1);
	long granted = evl_unusable(loop);

	if (granted)
		return (int)granted;
	if (loop->capacity == loop->max_items) {
		evs_store(loop->shared->refused, loop->shared->refused + 1);
		return -EAGAIN;
	}
	granted = evl_call(loop, EVSCHED_IOC_GROW, evs_min(wanted, loop->max_items));
	if (granted < 0)
		return (int)granted;
	if (evl_sent_reserve(&loop->sent, (u32)granted))
		return -ENOMEM;
	loop->credits += granted - loop->capacity;
	loop->capacity = (u32)granted;
	return 0;
}

static __always_inline int admit(struct evsched_loop *loop, const struct evsched_item *item,
				 unsigned int level)
{
	int error = check_item(item, level);

	if (unlikely(error))
		return error;
	return likely(loop->credits > 0) ? 0 : grow(loop);
}

static inline u64 id_above_outside(const struct evsched_shared *shared)
{
	return evs_max(shared->next_id, evs_load(shared->outside_id) + 1);
}

/*
 * A post must keep its age against what arrives from outside or falls due. While the epoch stands
 * still nothing did, and posts can share one reading of the clock.
 */
static void restamp(struct evsched_loop *loop, unsigned int level)
{
	struct evsched_shared *shared = loop->shared;
	u32 epoch = evs_load_acquire(shared->epoch), status = evl_status(loop);
	bool exact = loop->is_virtual || status & EVSCHED_STATUS_TIMED;
	bool again = exact || loop->polls || status & EVSCHED_STATUS_STAMP ||
		     loop->unsent_deadline || (loop->embedded && !loop->running);

	evs_store(shared->next_id, id_above_outside(shared));
	loop->exact_from = exact ? evs_min(loop->exact_from, shared->next_id) : EVS_NEVER;
	/* Ticks and jobs have no age, only an order. */
	if (again && !exact && level <= EVSCHED_LEVEL_JOB)
		return;
	loop->stamp = evl_clock(loop);
	loop->epoch = epoch - again;
}

/* An entry begins like an item wherever pointers have 64 bits. */
static __always_inline void fill(struct evsched_entry *entry, const struct evsched_item *item,
				 const struct evsched_shared *shared, void *arg)
{
	if (sizeof(*item) == offsetof(struct evsched_entry, id)) {
		memcpy(entry, item, sizeof(*item));
	} else {
		memcpy(entry->label, item->label, sizeof(entry->label));
		entry->cookie = (uintptr_t)item->fn;
		entry->kind = item->kind;
		entry->prio = item->prio;
		entry->flags = item->flags;
		entry->deadline_us = item->deadline_us;
	}
	entry->parent = shared->running;
	entry->payload = (uintptr_t)arg;
}

/* The entry is that of the next id, free and linked, and a credit has been spent. */
static __always_inline s64 pool(const struct evsched_loop *loop, struct evsched_shared *shared,
				struct evsched_entry *entry, const struct evsched_item *item,
				void *arg)
{
	u64 id = shared->next_id;

	fill(entry, item, shared, arg);
	entry->due = loop->stamp;
	shared->next_id += 2;
	evs_store_release(entry->id, id);
	return (s64)id;
}

static __always_inline void begin_list(struct evsched_loop *loop, unsigned int level,
				       struct evsched_entry *entry)
{
	loop->first[level] = entry;
	loop->shared->held |= EVS_BIT(level);
	loop->calm = false;
}

/* Whatever still holds the next id's entry is sent to the engine, with the rest of its level. */
static void vacate(struct evsched_loop *loop)
{
	struct evsched_shared *shared = loop->shared;

	for (;;) {
		struct evsched_entry *entry = evs_pool_entry(shared, shared->next_id);

		if (!evs_load(entry->id))
			return;
		if (loop->draining != EVL_NO_LEVEL && entry == evl_running_entry(loop))
			evs_store(shared->next_id, shared->next_id + 2);
		else
			evl_spill(loop, EVS_BIT(evs_level_of(entry->kind, entry->prio)));
	}
}

/* Makes an item that the engine is to hold, and returns its slot. */
static __always_inline u32 make_sent(struct evsched_loop *loop, struct evsched_entry *entry,
				     const struct evsched_item *item, void *arg, unsigned int level,
				     u16 flags, bool one_shot)
{
	struct evsched_shared *shared = loop->shared;
	u64 id = id_above_outside(shared);

	evs_store(shared->next_id, id + 2);
	fill(entry, item, shared, arg);
	entry->id = id;
	loop->credits--;
	if (unlikely(flags & EVSCHED_F_UNREF)) {
		loop->unreferenced++;
		loop->calm = false;
	}
	return evl_sent_add(&loop->sent, id, level, flags, one_shot);
}

struct timing {
	u64 posted, due, extra;
	u16 flags;
};

static __always_inline s64 send(struct evsched_loop *loop, const struct evsched_item *item,
				void *arg, unsigned int level, struct timing timing)
{
	struct evsched_entry *entry = evl_next_submission(loop);
	u16 flags = item->flags;
	u32 slot = make_sent(loop, entry, item, arg, level, flags, timing.flags == EVSCHED_F_TIMER);
	s64 id = (s64)entry->id;

	entry->flags = flags | timing.flags;
	entry->posted = timing.posted;
	entry->due = timing.due;
	entry->extra = timing.extra;
	evl_submit(loop, entry, EVSCHED_OP_POST, slot);
	return id;
}

/* Until the next enter no interrupt marks this deadline, so posts must read the clock. */
static inline void hide_deadline(struct evsched_loop *loop)
{
	loop->unsent_deadline = true;
	evl_expire_stamp(loop);
}

/* The engine must hear of it before the next task. */
noinline s64 evl_hurry(struct evsched_loop *loop, s64 id)
{
	evl_mark(loop, EVS_ENTER);
	hide_deadline(loop);
	evl_announce(loop);
	return id;
}

static __always_inline s64 send_now(struct evsched_loop *loop, const struct evsched_item *item,
				    void *arg, unsigned int level, u64 timeout, u16 flags)
{
	u64 now = evl_clock(loop);

	return send(loop, item, arg, level,
		    (struct timing){ now, now, timeout ? evs_later(now, timeout) : 0, flags });
}

static noinline s64 request(struct evsched_loop *loop, struct evsched_item item, u8 kind, void *arg,
			    u64 timeout)
{
	unsigned int level = evs_level_of(kind, item.prio);
	s64 id = timeout > EVS_NEVER ? -EINVAL : admit(loop, &item, level);

	if (id)
		return id;
	item.kind = kind;
	id = evl_hurry(loop, send_now(loop, &item, arg, level, timeout, 0));
	if (loop->external_vsync && kind == EVSCHED_FRAME)
		evl_flush(loop);
	return id;
}

static noinline s64 pool_slowly(struct evsched_loop *loop, const struct evsched_item *item,
				void *arg, unsigned int level, u16 flags)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry, **last = evl_last(loop, level);
	s64 id;

	restamp(loop, level);
	vacate(loop);
	loop->credits--;
	entry = evs_pool_entry(shared, shared->next_id);
	if (*last)
		(*last)->extra = (uintptr_t)entry;
	else
		begin_list(loop, level, entry);
	*last = entry;
	id = pool(loop, shared, entry, item, arg);
	entry->flags = flags;
	return id;
}

static __always_inline s64 post(struct evsched_loop *loop, const struct evsched_item *item,
				void *arg, u16 flags)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	s64 id = admit(loop, item, level);

	if (unlikely(id))
		return id;
	if (item->flags || !(EVS_BIT(level) & EVL_POOL_LEVELS))
		return request(loop, *item, item->kind, arg, 0);

	/* An observed loop would send it anyway. It must not overtake what is in the pool. */
	if (evl_status(loop) & EVSCHED_STATUS_OBSERVED && !loop->shared->held) {
		id = send_now(loop, item, arg, level, 0, flags);
		evl_mark(loop, EVS_BIT(level));
		evl_expire_stamp(loop);
	} else {
		id = pool_slowly(loop, item, arg, level, flags);
	}
	evl_announce(loop);
	return id;
}

s64 evl_post_keyed(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	return post(loop, item, arg, EVSCHED_F_KEYED);
}

static noinline s64 refund_and_post(struct evsched_loop *loop, const struct evsched_item *item,
				    void *arg)
{
	loop->credits++;
	return post(loop, item, arg, 0);
}

/* All is well with the post, but for a list to join. */
static noinline s64 pool_first(struct evsched_loop *loop, const struct evsched_item *item,
			       void *arg, struct evsched_entry *entry)
{
	unsigned int level = evs_level_of(item->kind, item->prio);

	if (unlikely(!(EVS_BIT(level) & EVL_POOL_LEVELS)))
		return refund_and_post(loop, item, arg);
	begin_list(loop, level, entry);
	loop->last[EVL_QUEUE(item->kind, item->prio)] = entry;
	return pool(loop, loop->shared, entry, item, arg);
}

int64_t evsched_post(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry, *last;
	u32 queue;

	if (unlikely(--loop->credits < 0))
		return refund_and_post(loop, item, arg);
	if (unlikely(evs_load(shared->epoch) != loop->epoch))
		return refund_and_post(loop, item, arg);
	/* With the flags, any of which puts it out of range. */
	memcpy(&queue, &item->kind, sizeof(queue));
	queue = le32toh(queue);
	entry = evs_opaque(evs_pool_entry(shared, shared->next_id));
	if (unlikely(queue >= EVL_QUEUES) || unlikely(!item->fn) ||
	    unlikely(entry->id | (u8)item->label[EVSCHED_LABEL_SIZE - 1]))
		return refund_and_post(loop, item, arg);
	last = loop->last[queue];
	if (unlikely(!last))
		return pool_first(loop, item, arg, entry);
	loop->last[queue] = entry;
	last->extra = (uintptr_t)entry;
	return pool(loop, shared, entry, item, arg);
}

/* A timer that goes after the whole lease can wait for the enter at its end. */
static noinline s64 new_deadline(struct evsched_loop *loop, s64 id, unsigned int level, u64 due)
{
	u32 before = due >= loop->shared->now ? EVS_UP_TO(level) : EVS_BIT(level) - 1;

	if (!(loop->leased & before))
		return evl_hurry(loop, id);
	hide_deadline(loop);
	return id;
}

static __always_inline s64 post_timer(struct evsched_loop *loop, const struct evsched_item *item,
				      void *arg, struct timing timing)
{
	unsigned int level = evs_level_of(EVSCHED_TASK, item->prio);
	s64 id = item->kind == EVSCHED_TASK ? admit(loop, item, level) : -EINVAL;

	if (unlikely(id))
		return id;
	id = send(loop, item, arg, level, timing);
	/* A timer behind the armed deadline can wait for the enter that this will bring. */
	if ((loop->unsent_deadline && loop->unsent & EVS_ENTER) ||
	    timing.due >= evs_load(loop->shared->armed))
		return id;
	return new_deadline(loop, id, level, timing.due);
}

static noinline s64 post_any_timer(struct evsched_loop *loop, const struct evsched_item *item,
				   void *arg, u64 posted, u64 due, u64 every)
{
	u16 flags = EVSCHED_F_TIMER | (every ? EVSCHED_F_INTERVAL : 0);

	if (every && !evs_period_valid(every))
		return -EINVAL;
	return post_timer(loop, item, arg, (struct timing){ posted, due, every, flags });
}

int64_t evsched_timer(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		      uint64_t after, uint64_t every)
{
	u64 now = evl_clock(loop);

	if (after > EVS_NEVER)
		return -EINVAL;
	return post_any_timer(loop, item, arg, now, evs_later(now, after), every);
}

static noinline s64 post_timer_slowly(struct evsched_loop *loop, const struct evsched_item *item,
				      void *arg, u64 when, u64 every)
{
	int error = when > EVS_NEVER ? -EINVAL : evl_unusable(loop);
	bool observed;

	if (error)
		return error;
	observed = evl_status(loop) & EVSCHED_STATUS_OBSERVED;
	return post_any_timer(loop, item, arg, observed ? evl_clock(loop) : loop->stamp, when,
			      every);
}

int64_t evsched_timer_at(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			 uint64_t when, uint64_t every)
{
	/* What is left makes no call, and so saves no registers. */
	if (unlikely(loop->credits <= 0 ||
		     evs_load(loop->shared->status) & EVSCHED_STATUS_OBSERVED ||
		     loop->submit_tail == loop->submit_limit || item->flags || every ||
		     when > EVS_NEVER))
		return post_timer_slowly(loop, item, arg, when, every);
	return post_timer(loop, item, arg,
			  (struct timing){ loop->stamp, when, 0, EVSCHED_F_TIMER });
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
	struct evsched_watch watch = { .fd = fd, .events = events, .flags = flags };
	unsigned int level = evs_level_of(item->kind, item->prio);
	long error = item->kind == EVSCHED_TASK ? admit(loop, item, level) : -EINVAL;
	u64 id;

	/* The slot may be one that the engine has yet to learn is free. */
	if (!error)
		error = evl_flush(loop);
	if (error)
		return error;

	watch.entry.slot = make_sent(loop, &watch.entry, item, arg, level,
				     item->flags | EVSCHED_F_WATCH, false);
	id = watch.entry.id;
	loop->watches++;
	error = evl_call(loop, EVSCHED_IOC_WATCH, (uintptr_t)&watch);
	if (error)
		evl_release(loop, evl_sent_find(&loop->sent, id));
	return error ?: (s64)id;
}
