// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Telling the engine: entering it, and sending it pool entries. */
#include "loop.h"

/* From here on posts and runs fail, and the ring takes what it is given only to stay in bounds. */
static noinline int fail(struct evsched_loop *loop, int error)
{
	loop->error = error;
	loop->credits = INT32_MIN;
	evl_mark(loop, EVS_SYNC);
	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	return error;
}

/* Any lease is over when this returns, and there may be a new one. */
static __always_inline int call_enter(struct evsched_loop *loop, u32 flags)
{
	struct evsched_shared *shared = loop->shared;
	u32 submissions = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES - loop->submit_limit;
	long error = evl_call(loop, EVSCHED_IOC_ENTER, flags);

	loop->lease_head = 0;
	loop->lease_count = 0;
	loop->leased = 0;
	loop->calm = false;
	if (unlikely(error) && error != -EINTR)
		return fail(loop, (int)error);

	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	/* An enter clears the kick of evsched_stop(), which the fast paths must still see. */
	loop->unsent = 0;
	if (unlikely(evs_load(loop->stop)))
		evl_mark(loop, EVS_SYNC);
	loop->unsent_deadline = false;
	loop->announced = shared->held;
	loop->lease_count = shared->lease_count;
	if (loop->lease_count)
		loop->leased = EVS_BIT(shared->lease_level);

	/* An enter in the middle of a post must not change the stamp that it has just read. */
	if (!(flags & EVSCHED_ENTER_NOLEASE))
		loop->stamp = evs_max(loop->stamp, shared->now);
	if (flags & EVSCHED_ENTER_NOLEASE ||
	    evl_status(loop) & (EVSCHED_STATUS_STAMP | EVSCHED_STATUS_TIMED) ||
	    evs_load(shared->outside_id) > shared->next_id)
		evl_expire_stamp(loop);

	if (unlikely(loop->observer.fn))
		evl_deliver_events(loop, submissions, false);
	return 0;
}

static noinline int enter_rarely(struct evsched_loop *loop, u32 flags)
{
	return call_enter(loop, flags);
}

/* Hands over the submissions, from anywhere. */
int evl_flush(struct evsched_loop *loop)
{
	return enter_rarely(loop,
			    EVSCHED_ENTER_NOLEASE | (loop->in_callback ? EVSCHED_ENTER_INSIDE : 0));
}

static void send_entry(struct evsched_loop *loop, unsigned int level, struct evsched_entry *pooled)
{
	struct evsched_entry *entry = evl_next_submission(loop);
	u64 id = (u64)evl_claim(pooled);
	bool cancelled;

	if (id == EVSCHED_ID_TAKEN)
		return;
	/* The mark of an outside cancel travels with the id, and comes back as a notice. */
	memcpy(entry, pooled, offsetof(struct evsched_entry, extra));
	entry->id = id;
	entry->extra = 0;
	entry->posted = entry->due;
	cancelled = id & EVSCHED_ID_CANCELLED;
	id &= ~EVSCHED_ID_CANCELLED;
	if (id < loop->exact_from)
		entry->flags |= EVSCHED_F_APPROX;
	evl_submit(loop, entry, EVSCHED_OP_POST, evl_sent_add(&loop->sent, id, level, 0, false));
	evl_mark(loop, EVS_BIT(level));
	/* Its record must not pass for that of a pending item, so the notice has to show. */
	if (unlikely(cancelled))
		evl_flush(loop);
}

/* The first entry of a level that is not running, or NULL. */
static struct evsched_entry *first_waiting(struct evsched_loop *loop, unsigned int level)
{
	struct evsched_entry *running = evl_running_entry(loop);

	if (level != loop->draining)
		return loop->first[level];
	return running == *evl_last(loop, level) ? NULL : evl_after(running);
}

static u64 first_id(struct evsched_loop *loop, unsigned int level)
{
	const struct evsched_entry *entry = first_waiting(loop, level);
	u64 id = entry ? evs_load(entry->id) : EVSCHED_ID_TAKEN;

	return id == EVSCHED_ID_TAKEN ? 0 : id & ~EVSCHED_ID_CANCELLED;
}

/* In the order of creation, so that an observer sees posts as they were made. */
static unsigned int oldest_level(struct evsched_loop *loop, u32 levels)
{
	unsigned int oldest = evs_first_bit(levels);

	while ((levels &= levels - 1))
		if (first_id(loop, evs_first_bit(levels)) < first_id(loop, oldest))
			oldest = evs_first_bit(levels);
	return oldest;
}

/* Sends the first entry of a level that is not running, or @all of them. Says if more wait. */
static bool spill_level(struct evsched_loop *loop, unsigned int level, bool all)
{
	struct evsched_entry *next = first_waiting(loop, level), **last = evl_last(loop, level);

	if (!next)
		return false;
	do {
		struct evsched_entry *pooled = next;

		next = pooled == *last ? NULL : evl_after(pooled);
		send_entry(loop, level, pooled);
		evs_store(pooled->id, 0);
	} while (next && all);

	if (level == loop->draining) {
		evl_running_entry(loop)->extra = (uintptr_t)next;
		if (!next)
			*last = evl_running_entry(loop);
	} else {
		loop->first[level] = next;
		if (!next)
			evl_level_emptied(loop, level);
	}
	return next;
}

/* Moves these levels of the pool to the submission ring. A running entry stays. */
void evl_spill(struct evsched_loop *loop, u32 levels)
{
	for (levels &= loop->shared->held; levels;) {
		unsigned int level = oldest_level(loop, levels);

		if (!spill_level(loop, level, levels == EVS_BIT(level)))
			levels &= ~EVS_BIT(level);
	}
}

/* The observer hears of everything before the thread sleeps. */
static noinline int enter_with_observer(struct evsched_loop *loop, u32 flags)
{
	int error = enter_rarely(loop, flags | EVSCHED_ENTER_NOWAIT);

	if (error || loop->lease_count || flags & EVSCHED_ENTER_CHECKPOINT)
		return error;
	if (!loop->is_virtual || loop->shared->armed == EVS_NEVER)
		evl_deliver_events(loop, 0, true);
	return enter_rarely(loop, flags);
}

/* Between callbacks. */
int evl_enter(struct evsched_loop *loop, u32 flags)
{
	if (evl_status(loop) & EVSCHED_STATUS_OBSERVED) {
		if (loop->shared->held)
			evl_spill(loop, loop->shared->held);
		if (loop->observer.fn && !(flags & (EVSCHED_ENTER_NOWAIT | EVSCHED_ENTER_NOLEASE)))
			return enter_with_observer(loop, flags);
	}
	return call_enter(loop, flags);
}

void evl_announce_now(struct evsched_loop *loop)
{
	if (loop->unsent || (loop->shared->held && !loop->announced))
		evl_flush(loop);
}
