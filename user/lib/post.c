// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The posting calls. Each answers at once, from the library's own count of ids and credits. */
#include "loop.h"

#define POOL_LEVELS (EVS_CHECKPOINT | EVS_TASKS)

static inline int check_item(const struct evsched_item *item, unsigned int level)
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
static int grow(struct evsched_loop *loop)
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

static inline int admit(struct evsched_loop *loop, const struct evsched_item *item,
			unsigned int level)
{
	int error = check_item(item, level);

	return error || likely(loop->credits > 0) ? error : grow(loop);
}

static inline void pass_outside_ids(struct evsched_shared *shared)
{
	u64 outside = evs_load(shared->outside_id);

	if (outside > shared->next_id)
		evs_store(shared->next_id, outside + 1);
}

/*
 * A post must keep its age against what arrives from outside or falls due. While the epoch stands
 * still nothing did, and posts can share one reading of the clock.
 */
static void restamp(struct evsched_loop *loop, unsigned int level)
{
	struct evsched_shared *shared = loop->shared;
	u32 epoch = evs_load_acquire(shared->epoch), status = evl_status(loop);
	bool exact = loop->is_virtual || status & EVSCHED_STATUS_OBSERVED;
	bool again = exact || loop->polls || status & EVSCHED_STATUS_STAMP ||
		     loop->unsent_deadline || (loop->embedded && !loop->running);

	pass_outside_ids(shared);
	loop->exact_from = exact ? evs_min(loop->exact_from, shared->next_id) : EVS_NEVER;
	/* Ticks and jobs have no age, only an order. */
	if (again && !exact && level <= EVSCHED_LEVEL_JOB)
		return;
	loop->stamp = evl_clock(loop);
	loop->epoch = epoch - again;
}

/* An entry begins like an item wherever pointers have 64 bits. */
static inline void fill(struct evsched_entry *entry, const struct evsched_item *item,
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

/* The pool entry of the next id must be free. */
static inline s64 pool(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		       unsigned int level, u64 id)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry = evs_pool_entry(shared, id);

	loop->credits--;
	fill(entry, item, shared, arg);
	entry->due = loop->stamp;
	entry->extra = 0;
	*loop->last[level] = (uintptr_t)entry;
	loop->last[level] = &entry->extra;
	shared->held |= EVS_BIT(level);
	evs_store(shared->next_id, id + 2);
	evs_store_release(entry->id, id);
	return (s64)id;
}

/* Whatever still holds the next id's entry is sent to the engine, with the rest of its level. */
static void vacate(struct evsched_loop *loop)
{
	struct evsched_shared *shared = loop->shared;

	for (;;) {
		struct evsched_entry *entry = evs_pool_entry(shared, shared->next_id);

		if (!evs_load(entry->id))
			return;
		if (loop->draining != EVL_NO_LEVEL &&
		    entry == evl_linked(loop->first[loop->draining]))
			evs_store(shared->next_id, shared->next_id + 2);
		else
			evl_spill(loop, EVS_BIT(evs_level_of(entry->kind, entry->prio)));
	}
}

static inline u64 describe(struct evsched_loop *loop, struct evsched_entry *entry,
			   const struct evsched_item *item, void *arg)
{
	struct evsched_shared *shared = loop->shared;
	u64 id;

	pass_outside_ids(shared);
	id = shared->next_id;
	evs_store(shared->next_id, id + 2);
	fill(entry, item, shared, arg);
	entry->id = id;
	return id;
}

struct timing {
	u64 posted, due, extra;
	u16 flags;
};

static inline s64 send(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		       unsigned int level, struct timing timing)
{
	struct evsched_entry *entry = evl_next_submission(loop);
	u64 id = describe(loop, entry, item, arg);

	entry->flags |= timing.flags;
	entry->posted = timing.posted;
	entry->due = timing.due;
	entry->extra = timing.extra;
	evl_submit(loop, entry, EVSCHED_OP_POST, evl_sent_add(&loop->sent, id, level, item->flags));
	loop->credits--;
	loop->unreferenced += !!item->flags;

	/* A timer behind the armed deadline can wait for the enter that this will bring. */
	if (!(timing.flags & EVSCHED_F_TIMER) || timing.due < evs_load(loop->shared->armed)) {
		loop->unsent |= EVS_ENTER;
		loop->unsent_deadline = true;
		evl_expire_stamp(loop);
	}
	evl_announce(loop);
	return (s64)id;
}

static s64 send_now(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		    unsigned int level, u64 timeout)
{
	u64 now = evl_clock(loop);
	s64 id = send(loop, item, arg, level,
		      (struct timing){ now, now, timeout ? evs_later(now, timeout) : 0, 0 });

	if (unlikely(loop->external_vsync) && level == EVSCHED_LEVEL_FRAME)
		evl_flush(loop);
	return id;
}

static __attribute__((noinline)) s64 post_slowly(struct evsched_loop *loop,
						 const struct evsched_item *item, void *arg)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	s64 id = admit(loop, item, level);

	if (id)
		return id;
	if (item->flags || !(EVS_BIT(level) & POOL_LEVELS))
		return send_now(loop, item, arg, level, 0);

	restamp(loop, level);
	vacate(loop);
	id = pool(loop, item, arg, level, loop->shared->next_id);
	evl_announce(loop);
	return id;
}

int64_t evsched_post(struct evsched_loop *loop, const struct evsched_item *item, void *arg)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	struct evsched_shared *shared = loop->shared;
	u64 id;

	if (unlikely(!(EVS_BIT(level) & POOL_LEVELS) || item->flags || check_item(item, level) ||
		     loop->credits <= 0 || evs_load(shared->epoch) != loop->epoch))
		return post_slowly(loop, item, arg);
	id = shared->next_id;
	if (unlikely(evs_load(evs_pool_entry(shared, id)->id)))
		return post_slowly(loop, item, arg);
	return pool(loop, item, arg, level, id);
}

static inline s64 post_timer(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			     u64 time, u64 every, bool relative)
{
	unsigned int level = evs_level_of(item->kind, item->prio);
	struct timing timing = { .due = time, .extra = every, .flags = EVSCHED_F_TIMER };
	int error;

	if (item->kind != EVSCHED_TASK || time > EVS_NEVER || (every && !evs_period_valid(every)))
		return -EINVAL;
	error = admit(loop, item, level);
	if (error)
		return error;

	if (relative || unlikely(evl_status(loop) & EVSCHED_STATUS_OBSERVED))
		timing.posted = evl_clock(loop);
	else
		timing.posted = loop->stamp;
	if (relative)
		timing.due = evs_later(timing.posted, time);
	if (every)
		timing.flags |= EVSCHED_F_INTERVAL;
	return send(loop, item, arg, level, timing);
}

int64_t evsched_timer(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		      uint64_t after, uint64_t every)
{
	return post_timer(loop, item, arg, after, every, true);
}

int64_t evsched_timer_at(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			 uint64_t when, uint64_t every)
{
	return post_timer(loop, item, arg, when, every, false);
}

static s64 request(struct evsched_loop *loop, struct evsched_item item, u8 kind, void *arg,
		   u64 timeout)
{
	unsigned int level = evs_level_of(kind, item.prio);
	int error = timeout > EVS_NEVER ? -EINVAL : admit(loop, &item, level);

	item.kind = kind;
	return error ?: send_now(loop, &item, arg, level, timeout);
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

	id = describe(loop, &watch.entry, item, arg);
	watch.entry.slot = evl_sent_add(&loop->sent, id, level, item->flags | EVSCHED_F_WATCH);
	loop->credits--;
	loop->unreferenced += !!item->flags;
	loop->watches++;
	error = evl_call(loop, EVSCHED_IOC_WATCH, (uintptr_t)&watch);
	if (error)
		evl_release(loop, evl_sent_find(&loop->sent, id));
	return error ?: (s64)id;
}
