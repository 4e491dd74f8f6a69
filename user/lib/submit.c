// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Telling the engine: handing items over, and entering it. */
#include "journal.h"

/* From here on posts and runs fail, and the rings take what they are given only to stay in bounds. */
static noinline int fail(struct evsched_loop *loop, int error)
{
	loop->error = error;
	loop->end = NULL;
	evl_mark(loop, EVS_SYNC | EVSCHED_STATUS_STAMP);
	return error;
}

static __always_inline int call_enter(struct evsched_loop *loop, u32 flags)
{
	long error = evl_call(loop, EVSCHED_IOC_ENTER, flags);
	u32 status = evl_status(loop->shared);
	bool eager = status & EVSCHED_STATUS_EAGER ||
		     (loop->observer.fn && !loop->observer.batches);

	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	/* The journal goes to the engine at its last note, and so in one piece. */
	loop->journal_limit = (loop->journal_tail | (eager ? 0 : EVSCHED_JOURNAL_NOTES - 1)) + 1;
	if (unlikely(error) && error != -EINTR)
		return fail(loop, (int)error);
	if (unlikely(loop->observer.fn))
		evl_deliver_events(loop, false);
	return 0;
}

/* Any lease is over when this returns, and there may be a new one. */
static __always_inline int enter(struct evsched_loop *loop, u32 flags)
{
	struct evsched_shared *shared = loop->shared;
	int error = call_enter(loop, flags);

	loop->lease_head = 0;
	loop->lease_count = 0;
	loop->leased = 0;
	loop->polls_stale = false;
	loop->limit = NULL;
	if (unlikely(error))
		return error;
	/* An enter clears the kick of evsched_stop(), which a streak must still see. */
	loop->marks = evs_load(loop->stop) ? EVS_SYNC : 0;
	loop->announced = shared->held;
	loop->lease_count = shared->lease_count;
	if (loop->lease_count)
		loop->leased = EVS_BIT(shared->picked);
	return 0;
}

/* Has the engine take the submissions and the notes, from anywhere. */
int evl_flush(struct evsched_loop *loop)
{
	if (loop->running)
		return call_enter(loop, EVSCHED_ENTER_INSIDE);
	return enter(loop, EVSCHED_ENTER_NOLEASE);
}

s64 evl_flush_for(struct evsched_loop *loop, s64 result)
{
	evl_flush(loop);
	return result;
}

void evl_note_now(struct evsched_loop *loop, const struct evsched_slot *slot, u64 id, u32 type)
{
	evl_note_change(loop, slot, id, type, evl_clock(loop));
}

/*
 * Every new or changed item that the engine must hear of before its turn comes through here. Until
 * then no interrupt marks its deadline, so posts read the clock.
 */
void evl_hand_over(struct evsched_loop *loop, struct evsched_slot *slot)
{
	unsigned int level = evs_level_of(slot->kind, slot->prio);
	/* A timer that goes after the whole lease can wait for the enter at its end. */
	bool waits = (slot->flags & (EVSCHED_F_TIMER | EVSCHED_F_WATCH)) == EVSCHED_F_TIMER &&
		     slot->due > loop->shared->now && loop->leased & EVS_UP_TO(level);

	evl_mark(loop, waits ? EVSCHED_STATUS_STAMP : EVSCHED_STATUS_STAMP | EVS_ENTER);
	evl_submit(loop, slot);
	evl_announce(loop);
}

/* A policy orders every task. */
static noinline void hand_over_tasks(struct evsched_loop *loop)
{
	u32 levels;

	while ((levels = loop->shared->held & EVS_TASKS)) {
		struct evsched_slot *slot = loop->first[evs_first_bit(levels)];

		evl_unlink(loop, slot);
		slot->flags |= EVSCHED_F_HANDED;
		loop->referenced++;
		evl_submit(loop, slot);
	}
}

/* The observer hears of everything before the thread sleeps. */
static noinline int enter_with_observer(struct evsched_loop *loop, u32 flags)
{
	int error = enter(loop, flags | EVSCHED_ENTER_NOWAIT);

	if (error || loop->shared->picked != EVL_NO_LEVEL)
		return error;
	if (!loop->is_virtual || loop->shared->armed == EVS_NEVER)
		evl_deliver_events(loop, true);
	return enter(loop, flags);
}

/* Between callbacks. */
int evl_enter(struct evsched_loop *loop, u32 flags)
{
	struct evsched_shared *shared = loop->shared;
	u32 status = evl_status(shared);

	if (unlikely(status & EVSCHED_STATUS_RECORDED)) {
		/* A callback lasts until the next one starts or until now, its hook included. */
		if (loop->turn.unended && shared->running) {
			/* The enter that follows takes it, so it needs none of its own. */
			loop->journal_limit = loop->journal_tail;
			evl_note(loop, evl_pointer(shared->current_slot), shared->running,
				 EVSCHED_EV_END, evl_clock(loop));
		}
		if (status & EVSCHED_STATUS_POLICY)
			hand_over_tasks(loop);
		loop->turn.unended = false;
		if (loop->observer.fn && !(flags & ~(EVSCHED_ENTER_UNREF)))
			return enter_with_observer(loop, flags);
	}
	loop->turn.unended = false;
	return enter(loop, flags);
}

void evl_announce_now(struct evsched_loop *loop)
{
	if (loop->marks || (loop->shared->held && !loop->announced))
		evl_flush(loop);
}
