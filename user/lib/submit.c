// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Telling the engine: entering it, and sending it pool entries. */
#include "loop.h"

/* From here on posts and runs fail, and the ring takes what it is given only to stay in bounds. */
static int fail(struct evsched_loop *loop, int error)
{
	loop->error = error;
	loop->credits = INT32_MIN;
	loop->unsent = EVS_SYNC;
	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	return error;
}

/* Any lease is over when this returns, and there may be a new one. */
static int call_enter(struct evsched_loop *loop, u32 flags)
{
	struct evsched_shared *shared = loop->shared;
	u32 submissions = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES - loop->submit_limit;
	long error = evl_call(loop, EVSCHED_IOC_ENTER, flags);

	loop->lease_head = 0;
	loop->lease_count = 0;
	loop->leased = 0;
	if (unlikely(error) && error != -EINTR)
		return fail(loop, (int)error);

	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	/* An enter clears the kick of evsched_stop(), which the fast paths must still see. */
	loop->unsent = evs_load(loop->stop) ? EVS_SYNC : 0;
	loop->unsent_deadline = false;
	loop->announced = shared->held;
	loop->lease_count = shared->lease_count;
	if (loop->lease_count)
		loop->leased = EVS_BIT(shared->lease_level);

	/* An enter in the middle of a post must not change the stamp that it has just read. */
	if (!(flags & EVSCHED_ENTER_NOLEASE))
		loop->stamp = evs_max(loop->stamp, shared->now);
	if (flags & EVSCHED_ENTER_NOLEASE ||
	    evl_status(loop) & (EVSCHED_STATUS_STAMP | EVSCHED_STATUS_OBSERVED) ||
	    evs_load(shared->outside_id) > shared->next_id)
		evl_expire_stamp(loop);

	if (unlikely(loop->observer.fn))
		evl_deliver_events(loop, submissions, false);
	return 0;
}

/* Hands over the submissions, from anywhere. */
int evl_flush(struct evsched_loop *loop)
{
	return call_enter(loop,
			  EVSCHED_ENTER_NOLEASE | (loop->in_callback ? EVSCHED_ENTER_INSIDE : 0));
}

static void send_entry(struct evsched_loop *loop, unsigned int level, struct evsched_entry *pooled)
{
	struct evsched_entry *entry = evl_next_submission(loop);
	u64 id = (u64)evl_claim(pooled);

	if (id == EVSCHED_ID_TAKEN)
		return;
	/* The mark of an outside cancel travels with the id, and comes back as a notice. */
	memcpy(entry, pooled, offsetof(struct evsched_entry, extra));
	entry->id = id;
	entry->extra = 0;
	entry->posted = entry->due;
	id &= ~EVSCHED_ID_CANCELLED;
	if (id < loop->exact_from)
		entry->flags |= EVSCHED_F_APPROX;
	evl_submit(loop, entry, EVSCHED_OP_POST, evl_sent_add(&loop->sent, id, level, 0, false));
	loop->unsent |= EVS_BIT(level);
}

/* The link to the first entry of a level that is not running. */
static u64 *first_waiting(struct evsched_loop *loop, unsigned int level)
{
	u64 *link = &loop->first[level];

	return level == loop->draining ? &evl_linked(*link)->extra : link;
}

static u64 first_id(struct evsched_loop *loop, unsigned int level)
{
	u64 link = *first_waiting(loop, level);
	u64 id = link ? evs_load(evl_linked(link)->id) : EVSCHED_ID_TAKEN;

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

/* Moves these levels of the pool to the submission ring. A running entry stays. */
void evl_spill(struct evsched_loop *loop, u32 levels)
{
	struct evsched_shared *shared = loop->shared;

	for (levels &= shared->held; levels;) {
		unsigned int level = oldest_level(loop, levels);
		u64 *link = first_waiting(loop, level);
		struct evsched_entry *pooled = evl_linked(*link);

		if (pooled) {
			send_entry(loop, level, pooled);
			*link = pooled->extra;
			evs_store(pooled->id, 0);
		}
		if (*link)
			continue;
		loop->last[level] = link;
		levels &= ~EVS_BIT(level);
		if (level != loop->draining)
			evs_store(shared->held, shared->held & ~EVS_BIT(level));
	}
}

/* Between callbacks. */
int evl_enter(struct evsched_loop *loop, u32 flags)
{
	struct evsched_shared *shared = loop->shared;
	int error;

	if (likely(!(evl_status(loop) & EVSCHED_STATUS_OBSERVED)))
		return call_enter(loop, flags);

	evl_spill(loop, shared->held);
	if (!loop->observer.fn || flags & (EVSCHED_ENTER_NOWAIT | EVSCHED_ENTER_NOLEASE))
		return call_enter(loop, flags);
	/* The observer hears of everything before the thread sleeps. */
	error = call_enter(loop, flags | EVSCHED_ENTER_NOWAIT);
	if (error || loop->lease_count || flags & EVSCHED_ENTER_CHECKPOINT)
		return error;
	if (!loop->is_virtual || shared->armed == EVS_NEVER)
		evl_deliver_events(loop, 0, true);
	return call_enter(loop, flags);
}

void evl_announce_now(struct evsched_loop *loop)
{
	if (loop->unsent || (loop->shared->held && !loop->announced))
		evl_flush(loop);
}
