// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Changing a pending item in its slot: cancelling it, or giving it another rank, time or weight. */
#include "journal.h"

static int cancel_outside(struct evsched_loop *loop, s64 id)
{
	return (int)evl_call(loop, EVSCHED_IOC_CANCEL, (uintptr_t)&id);
}

int evsched_cancel(struct evsched_loop *loop, int64_t id)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_slot *slot;
	int error = evl_unusable(loop);
	bool at_once;

	if (unlikely(error))
		return error;
	if (unlikely(!(id & 1)))
		return id > 0 ? cancel_outside(loop, id) : -ENOENT;
	slot = evl_pending(loop, id);
	if (!slot || (!loop->alone && !evs_swap_if(slot->id, (u64)id, EVSCHED_ID_TAKEN)))
		return -ENOENT;
	slot->id = EVSCHED_ID_TAKEN;
	shared->posted[evs_level_of(slot->kind, slot->prio)]--;
	shared->cancelled++;
	if (unlikely(evl_recorded(loop)))
		evl_note_now(loop, slot, id, EVSCHED_EV_CANCEL);

	if (!(slot->flags & EVSCHED_F_HANDED)) {
		evl_unlink(loop, slot);
		evs_store_release(slot->id, 0);
		return 0;
	}
	/* A watched file may be closed next, and a vsync must not count for a request that is gone. */
	at_once = slot->flags & EVSCHED_F_WATCH ||
		  (loop->external_vsync && slot->kind == EVSCHED_FRAME);
	evl_release(loop, slot);
	/* Rule 10 may end the run before the rest of the lease. */
	loop->turn.calm = false;
	evl_submit(loop, slot);
	if (unlikely(at_once || (loop->embedded && !loop->running)))
		evl_flush(loop);
	else if (unlikely(loop->embedded))
		evl_mark(loop, EVS_ENTER);
	return 0;
}

static int find(struct evsched_loop *loop, s64 id, struct evsched_slot **slot)
{
	int error = evl_unusable(loop);

	if (unlikely(error))
		return error;
	*slot = evl_pending(loop, id);
	return *slot ? 0 : -ENOENT;
}

/* The library's lists are only for referenced items, in the order of their posts. */
static void leave_list(struct evsched_loop *loop, struct evsched_slot *slot)
{
	if (slot->flags & EVSCHED_F_HANDED)
		return;
	evl_unlink(loop, slot);
	slot->flags |= EVSCHED_F_HANDED;
	loop->referenced++;
}

/* The item may be in the lease, which only an enter takes back. */
static void hand_over_again(struct evsched_loop *loop, struct evsched_slot *slot)
{
	evl_mark(loop, EVS_ENTER);
	evl_hand_over(loop, slot);
}

int evsched_set_prio(struct evsched_loop *loop, int64_t id, unsigned int prio)
{
	unsigned int level = evs_level_of(EVSCHED_TASK, prio);
	struct evsched_slot *slot;
	int error = level ? find(loop, id, &slot) : evl_unusable(loop) ?: -EINVAL;

	if (error || slot->kind != EVSCHED_TASK)
		return error ?: -EINVAL;
	if (slot->prio == prio)
		return 0;
	leave_list(loop, slot);
	loop->shared->posted[evs_level_of(EVSCHED_TASK, slot->prio)]--;
	loop->shared->posted[level]++;
	slot->prio = (u8)prio;
	if (evl_recorded(loop))
		evl_note_now(loop, slot, id, EVSCHED_EV_PRIO);
	hand_over_again(loop, slot);
	return 0;
}

static inline bool is_one_shot(const struct evsched_slot *slot)
{
	return (slot->flags & (EVSCHED_F_TIMER | EVSCHED_F_INTERVAL)) == EVSCHED_F_TIMER;
}

/* To an observer the old timer is cancelled, and a new one posted under its id. */
static noinline int retime_slowly(struct evsched_loop *loop, s64 id, u64 when)
{
	struct evsched_slot *slot;
	int error = when <= EVS_NEVER ? find(loop, id, &slot) : evl_unusable(loop) ?: -EINVAL;
	bool recorded;
	u64 before;

	if (error || !is_one_shot(slot))
		return error ?: -EINVAL;
	recorded = evl_recorded(loop);
	before = slot->due;
	if (recorded)
		evl_note_now(loop, slot, id, EVSCHED_EV_CANCEL);
	evs_store(slot->due, when);
	if (recorded)
		evl_note_now(loop, slot, id, EVSCHED_EV_POST);
	if (before <= loop->shared->now || loop->embedded)
		hand_over_again(loop, slot);
	else if (when < before || recorded)
		evl_hand_over_timer(loop, slot, when);
	return 0;
}

/* The engine finds out by itself that a timer was put off, when the old deadline comes up. */
int evsched_retime(struct evsched_loop *loop, int64_t id, uint64_t when)
{
	const struct evsched_shared *shared = loop->shared;
	u32 number = evs_slot_in_span(id, loop->span);
	struct evsched_slot *slot;

	/* A loop that has failed, or was inherited, has no window. */
	if (unlikely(!loop->end || when > EVS_NEVER || id <= 0 || loop->embedded ||
		     le32toh(shared->status) & EVSCHED_STATUS_RECORDED))
		return retime_slowly(loop, id, when);
	slot = &loop->table[number];
	if (unlikely(slot->id != (u64)id || !is_one_shot(slot) || slot->due <= shared->now))
		return retime_slowly(loop, id, when);
	if (when >= slot->due) {
		evs_store(slot->due, when);
		return 0;
	}
	if (unlikely(!evl_timer_can_wait(loop, when)))
		return retime_slowly(loop, id, when);
	evs_store(slot->due, when);
	return (int)evl_submit_for(loop, number, 0);
}

int evsched_set_events(struct evsched_loop *loop, int64_t id, uint32_t events)
{
	struct evsched_slot *slot;
	int error = find(loop, id, &slot);

	if (error || !(slot->flags & EVSCHED_F_WATCH) || !evs_events_valid(events))
		return error ?: -EINVAL;
	if (slot->events == events)
		return 0;
	slot->events = events;
	hand_over_again(loop, slot);
	/* The file may be ready for them now. A watch that is running is polled when it ends. */
	return loop->turn.in_callback && loop->shared->running == (u64)id ? 0 : evl_flush(loop);
}

int evsched_set_ref(struct evsched_loop *loop, int64_t id, bool referenced)
{
	struct evsched_slot *slot;
	int error = find(loop, id, &slot);
	bool listed;

	if (error || slot->kind == EVSCHED_JOB || slot->kind == EVSCHED_TICK)
		return error ?: -EINVAL;
	if (referenced == !(slot->flags & EVSCHED_F_UNREF))
		return 0;
	listed = !(slot->flags & EVSCHED_F_HANDED);
	leave_list(loop, slot);
	slot->flags ^= EVSCHED_F_UNREF;
	loop->referenced += referenced ? 1 : -1;
	loop->unreferenced += referenced ? -1 : 1;
	loop->turn.calm = false;
	if (listed)
		evl_hand_over(loop, slot);
	return 0;
}
