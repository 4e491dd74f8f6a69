// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The own slots. Posts go round as many of them as the pending items need, a window at a time, and
 * each id is chosen so that it leads to its slot.
 */
#include "loop.h"

/* A loop that fills a window faster would feel a clock read for each post. */
#define BUSY_WINDOW (EVSCHED_WINDOW_SLOTS * 100 * EVSCHED_USEC)

/* In small steps, so that memory stays close to what is pending. */
static noinline int grow(struct evsched_loop *loop, u32 slot)
{
	long error = evl_call(loop, EVSCHED_IOC_GROW, slot + 1 + slot / 32);

	return slot < evs_load(loop->shared->granted) ? 0 : (int)error;
}

/* Says whether the engine will leave this slot's window alone. */
static bool take_window(struct evsched_shared *shared, u32 slot)
{
	if (slot / EVSCHED_WINDOW_SLOTS != shared->window / EVSCHED_WINDOW_SLOTS)
		/* A full barrier, which pairs with that of evs_shrink(). */
		(void)__atomic_exchange_n(&shared->window, slot, __ATOMIC_SEQ_CST);
	if (slot > evs_load(shared->reach))
		evs_store(shared->reach, slot);
	return slot < evs_load(shared->granted);
}

/* The first free slot from @slot on, or an error. Longer and longer steps cross a run of timers. */
static s64 next_free(struct evsched_loop *loop, u32 slot, u32 taken, u32 slots)
{
	for (u32 step = 0, laps = 0;; slot += step) {
		u32 granted = evs_load(loop->shared->granted);
		int error;

		if (slot >= slots)
			slot = laps++ % EVSCHED_WINDOW_SLOTS;
		error = unlikely(slot >= granted) ? grow(loop, slot) : 0;
		if (unlikely(error)) {
			/* What the loop has can be filled to the last slot. */
			if (taken + 1 >= granted)
				return error;
			slots = granted;
		} else if (evs_load(loop->table[slot].id)) {
			step += step < EVSCHED_WINDOW_SLOTS;
		} else if (take_window(loop->shared, slot)) {
			return slot;
		}
	}
}

static void time_window(struct evsched_loop *loop)
{
	u64 now = evl_clock(loop);

	loop->shares_stamps = loop->window_began && now - loop->window_began < BUSY_WINDOW;
	loop->window_began = now;
	loop->shared->stamp = now;
}

/* Moves the cursor to a free slot, and the next id on to one that goes with it. */
int evl_find_slot(struct evsched_loop *loop)
{
	struct evsched_shared *shared = loop->shared;
	u32 pending, taken, slots, from, left;
	u64 id;
	s64 slot = evl_unusable(loop);

	if (slot)
		return (int)slot;
	pending = (u32)(evs_unstarted(shared) - loop->told);
	if (pending >= loop->max_items) {
		evs_store(shared->refused, shared->refused + 1);
		return -EAGAIN;
	}
	taken = pending + loop->lease_count + (loop->submit_tail - evs_load(shared->submit_head));
	slots = evs_slots_for(taken);
	id = evs_max(shared->next_id, evs_load(shared->outside_id) + 1);
	from = (u32)(loop->cursor - loop->table);
	slot = next_free(loop, from + evs_slot_in_span(id - 2ULL * from, loop->span), taken, slots);
	if (slot < 0)
		return (int)slot;

	if (from % EVSCHED_WINDOW_SLOTS == 0 ||
	    from / EVSCHED_WINDOW_SLOTS != slot / EVSCHED_WINDOW_SLOTS)
		time_window(loop);
	loop->span = 2U << (31 - __builtin_clz(slots - 1));
	evs_store(shared->next_id, id + 2ULL * (((u32)slot - (u32)(id / 2)) & (loop->span - 1)));
	left = EVSCHED_WINDOW_SLOTS - (u32)slot % EVSCHED_WINDOW_SLOTS;
	loop->cursor = &loop->table[slot];
	loop->end = loop->cursor + evs_min(left, loop->max_items - pending);
	loop->limit = NULL;
	return 0;
}

/* For an item that was posted when another number of slots was in use. */
struct evsched_slot *evl_search(const struct evsched_loop *loop, s64 id)
{
	u32 top = evs_load(loop->shared->top);

	for (u32 span = 2U << (31 - __builtin_clz(top | 1)); span >= EVSCHED_WINDOW_SLOTS;
	     span /= 2) {
		u32 slot = evs_slot_in_span(id, span);

		if (slot < top && evs_load(loop->table[slot].id) == (u64)id)
			return &loop->table[slot];
	}
	return NULL;
}

/* Takes a waiting item out of its list. One that is running stays first in its own. */
void evl_unlink(struct evsched_loop *loop, struct evsched_slot *slot)
{
	unsigned int level = evs_level_of(slot->kind, slot->prio);
	struct evsched_slot *prev = evl_pointer(slot->prev), *next = evl_pointer(slot->next);
	bool is_first = level != loop->turn.list && slot == loop->first[level];

	if (slot == loop->last[level]) {
		if (is_first)
			evl_list_emptied(loop, level);
		else
			loop->last[level] = prev;
	} else if (is_first) {
		loop->first[level] = next;
	} else {
		prev->next = slot->next;
		next->prev = slot->prev;
	}
}
