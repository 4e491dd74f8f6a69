/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Writing the journal of a loop that is recorded. kmod/core/journal.c reads it. */
#ifndef EVSCHED_LIB_JOURNAL_H
#define EVSCHED_LIB_JOURNAL_H

#include "loop.h"

static inline bool evl_recorded(const struct evsched_loop *loop)
{
	return evl_status(loop->shared) & EVSCHED_STATUS_RECORDED;
}

/* For a loop on the real clock. */
static __always_inline u64 evl_note_time(struct evsched_loop *loop)
{
	return evl_read_clock(loop->gettime, &loop->time);
}

/* A note is a copy of the slot. The journal always has room for one. */
static __always_inline void evl_note(struct evsched_loop *loop, const struct evsched_slot *slot,
				     u64 id, u32 type, u64 time)
{
	struct evsched_shared *shared = loop->shared;
	u32 tail = loop->journal_tail;
	struct evsched_slot *note = evs_opaque((char *)shared + EVSCHED_JOURNAL_OFFSET +
					       tail % EVSCHED_JOURNAL_NOTES * sizeof(*note));

	*note = *slot;
	note->time = time;
	note->id = id;
	note->type = type;
	loop->journal_tail = ++tail;
	evs_store_release(shared->journal_tail, tail);
	if (unlikely(tail == loop->journal_limit))
		evl_flush(loop);
}

/* For all but a start, which follows an enter if a tracepoint has been enabled meanwhile. */
static __always_inline void evl_note_change(struct evsched_loop *loop,
					    const struct evsched_slot *slot, u64 id, u32 type,
					    u64 time)
{
	if (unlikely(evl_status(loop->shared) & EVSCHED_STATUS_EAGER))
		loop->journal_limit = loop->journal_tail + 1;
	evl_note(loop, slot, id, type, time);
}

void evl_note_now(struct evsched_loop *loop, const struct evsched_slot *slot, u64 id, u32 type);

#endif
