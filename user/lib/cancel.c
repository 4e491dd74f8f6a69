// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Changing a pending item: cancelling it, moving it to another rank, unreferencing it. */
#include "loop.h"

bool evl_engine_has(struct evsched_loop *loop, u32 slot)
{
	return !evl_flush(loop) && !evl_call(loop, EVSCHED_IOC_PENDING, slot);
}

/* Only the engine can change an item. */
static __always_inline void send_if_pooled(struct evsched_loop *loop, s64 id)
{
	const struct evsched_entry *pooled = evl_pooled(loop, id);

	if (unlikely(pooled))
		evl_spill(loop, evl_status(loop) & EVSCHED_STATUS_OBSERVED ?
					loop->shared->held :
					EVS_BIT(evs_level_of(pooled->kind, pooled->prio)));
}

/* The entry stays in its list, and is passed over when its turn comes. */
static int cancel_pooled(struct evsched_loop *loop, struct evsched_entry *entry, s64 id)
{
	if (!evs_swap_if(entry->id, (u64)id, EVSCHED_ID_TAKEN))
		return -ENOENT;
	loop->credits++;
	evs_store(loop->shared->cancelled, loop->shared->cancelled + 1);
	return 0;
}

/* For an item from a port, and for an own one that an outside cancel may have reached first. */
static noinline int cancel_in_engine(struct evsched_loop *loop, s64 id)
{
	long error = evl_flush(loop) ?: evl_call(loop, EVSCHED_IOC_CANCEL, (uintptr_t)&id);

	if (!error && id & 1)
		evl_release(loop, evl_sent_find(&loop->sent, id));
	return (int)error;
}

/* An idle callback that timed out is lent as a normal task. */
static bool may_be_leased(const struct evsched_loop *loop, const struct evl_record *record)
{
	unsigned int level = record->level;

	if (level == EVSCHED_LEVEL_FRAME)
		level = EVSCHED_LEVEL_IN_FRAME;
	else if (level == EVSCHED_LEVEL_IDLE)
		level = EVSCHED_LEVEL_NORMAL;
	return loop->leased & EVS_BIT(level);
}

int evsched_cancel(struct evsched_loop *loop, int64_t id)
{
	struct evsched_entry *entry;
	struct evl_record record;
	int error = evl_unusable(loop);
	u32 *link;

	if (error)
		return error;
	if (unlikely(!(id & 1)))
		return id > 0 ? cancel_in_engine(loop, id) : -ENOENT;
	entry = evl_pooled(loop, id);
	if (entry && !(evl_status(loop) & EVSCHED_STATUS_OBSERVED))
		return cancel_pooled(loop, entry, id);

	send_if_pooled(loop, id);
	link = evl_sent_find(&loop->sent, id);
	if (!link)
		return -ENOENT;
	if (unlikely(evl_notice_due(loop)))
		return cancel_in_engine(loop, id);

	record = *evl_sent_record(&loop->sent, link);
	entry = evl_next_submission(loop);
	entry->id = id;
	evl_submit(loop, entry, EVSCHED_OP_CANCEL, *link - 1);
	evl_release(loop, link);

	/* A watched file may be closed next, and a vsync must not count for a request that is gone. */
	if (unlikely(record.flags & EVSCHED_F_WATCH ||
		     (loop->external_vsync && record.level == EVSCHED_LEVEL_FRAME)))
		evl_flush(loop);
	else if (unlikely(loop->embedded || (loop->leased && may_be_leased(loop, &record))))
		evl_mark(loop, EVS_SYNC);
	evl_announce(loop);
	return 0;
}

int evsched_set_prio(struct evsched_loop *loop, int64_t id, unsigned int prio)
{
	unsigned int level = evs_level_of(EVSCHED_TASK, prio);
	struct evsched_entry *entry;
	struct evl_record *record;
	int error = evl_unusable(loop);
	u32 *link;

	if (error || !level)
		return error ?: -EINVAL;
	send_if_pooled(loop, id);
	link = evl_find_pending(loop, id);
	if (!link)
		return -ENOENT;
	record = evl_sent_record(&loop->sent, link);
	if (!(EVS_BIT(record->level) & EVS_TASKS))
		return -EINVAL;
	if (record->level == level)
		return 0;

	record->level = (u8)level;
	entry = evl_next_submission(loop);
	entry->id = id;
	entry->prio = (u8)prio;
	evl_submit(loop, entry, EVSCHED_OP_PRIO, *link - 1);
	evl_mark(loop, EVS_ENTER);
	evl_announce(loop);
	return 0;
}

int evsched_retime(struct evsched_loop *loop, int64_t id, uint64_t when)
{
	const struct evl_record *record;
	struct evsched_entry *entry;
	int error = evl_unusable(loop);
	u32 *link;

	if (unlikely(error || when > EVS_NEVER))
		return error ?: -EINVAL;
	link = evl_find_pending(loop, id);
	if (unlikely(!link))
		return evl_pooled(loop, id) ? -EINVAL : -ENOENT;
	record = evl_sent_record(&loop->sent, link);
	if (unlikely(!record->one_shot))
		return -EINVAL;

	entry = evl_next_submission(loop);
	entry->id = id;
	entry->due = when;
	evl_submit(loop, entry, EVSCHED_OP_RETIME, *link - 1);
	if (unlikely(when < evs_load(loop->shared->armed) || loop->embedded ||
		     loop->leased & EVS_BIT(record->level)))
		evl_hurry(loop, id);
	return 0;
}

int evsched_set_ref(struct evsched_loop *loop, int64_t id, bool referenced)
{
	struct evl_record *record;
	int error = evl_unusable(loop);
	u32 *link;

	if (error)
		return error;
	send_if_pooled(loop, id);
	link = evl_find_pending(loop, id);
	if (!link)
		return -ENOENT;
	record = evl_sent_record(&loop->sent, link);
	if (record->level <= EVSCHED_LEVEL_JOB)
		return -EINVAL;
	if (referenced == !!(record->flags & EVSCHED_F_UNREF)) {
		record->flags ^= EVSCHED_F_UNREF;
		loop->unreferenced += referenced ? -1 : 1;
		loop->calm = false;
	}
	evl_announce(loop);
	return 0;
}
