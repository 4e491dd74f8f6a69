// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Streaks: callbacks of one level, from a list or from the lease, for as long as nothing goes first. */
#include "journal.h"

static inline void call(struct evsched_loop *loop, const struct evsched_slot *slot)
{
	((evsched_fn)evl_pointer(slot->cookie))(loop, evl_pointer(slot->payload));
}

static inline void call_hook(struct evsched_loop *loop, enum evsched_hook which)
{
	const struct evl_hook *hook = &loop->hooks[which];

	if (likely(hook->fn))
		hook->fn(loop, hook->arg);
}

/* Takes an item against a cancel from outside. The result is negative if any cancel came first. */
static __always_inline s64 claim(struct evsched_slot *slot, bool alone)
{
	u64 id;

	if (!alone)
		return (s64)__atomic_exchange_n(&slot->id, EVSCHED_ID_TAKEN, __ATOMIC_SEQ_CST);
	id = slot->id;
	slot->id = EVSCHED_ID_TAKEN;
	return (s64)id;
}

static __always_inline void make_current(struct evsched_shared *shared,
					 const struct evsched_slot *slot, u64 id)
{
	shared->current_slot = (uintptr_t)slot;
	shared->running = id;
}

struct streak {
	struct evl_turn turn;
	u32 ahead; /* the bits of the status word that stop it */
};

/* Without interrupts, the clock has to be read between tasks. */
#define STREAK(level, own, ...)                                \
	[level] = { { .calm = true,                            \
		      .in_callback = true,                     \
		      .in_checkpoint = true,                   \
		      .in_jobs = (level) == EVSCHED_LEVEL_JOB, \
		      .unended = true,                         \
		      __VA_ARGS__ },                           \
		    EVL_AHEAD(level) | (own) |                 \
			    ((level) > EVSCHED_LEVEL_JOB ? EVSCHED_STATUS_CLOCK : 0) },
/* The rest of a batch's ticks or jobs may go before those that its first ones have posted. */
/* The engine may hold something older at a list's own level, but nothing older than its lease. */
#define LIST_STREAK(kind, prio, level) \
	STREAK(level, EVS_BIT(level) | EVS_CHECKPOINT, .list = (level))
#define LEASE_STREAK(kind, prio, level) STREAK(level, 0)

static const struct streak list_streaks[EVSCHED_LEVELS] = { EVS_FOR_EACH_QUEUE(LIST_STREAK) };
static const struct streak lease_streaks[EVSCHED_LEVELS] = { EVS_FOR_EACH_QUEUE(
	LEASE_STREAK) STREAK(EVSCHED_LEVEL_IN_FRAME, 0) };

/*
 * For a streak that the run loop has chosen. If the loop has more to think of, as a virtual clock
 * always has, it is one callback long. @others are the levels that the other kind of streak has.
 */
static __always_inline void begin_first(struct evsched_loop *loop, const struct streak *streak,
					size_t level, u32 others)
{
	loop->turn = streak->turn;
	loop->turn.calm = !((loop->marks | loop->guard | others) &
			    (streak->ahead | EVS_BIT(level)));
	loop->has_run_task |= level > EVSCHED_LEVEL_ENTER;
}

static __always_inline void note_start(struct evsched_loop *loop, const struct evsched_slot *slot,
				       u64 id, bool recorded)
{
	/* The enter that picked a callback counts as part of it. */
	if (recorded)
		evl_note(loop, slot, id, EVSCHED_EV_START,
			 loop->just_entered ? loop->shared->now : evl_clock(loop));
	if (unlikely(loop->is_virtual))
		evl_advance(loop, EVL_VIRTUAL_STEP);
}

static inline void end_streak(struct evsched_loop *loop)
{
	loop->turn.in_callback = false;
	loop->turn.list = 0;
}

/* An own item was cancelled from outside, and the library is the first to come to it since. */
static noinline void tell_of_cancel(struct evsched_loop *loop, struct evsched_slot *slot, u64 word)
{
	const struct evl_hook *hook = &loop->hooks[EVSCHED_ON_CANCEL];
	const u64 last_slot = loop->shared->current_slot, last = loop->shared->running;

	loop->told++;
	loop->turn.in_callback = true;
	make_current(loop->shared, slot, word & ~EVSCHED_ID_CANCELLED);
	slot->flags |= EVSCHED_F_CANCELLED;
	if (hook->fn)
		hook->fn(loop, evl_pointer(slot->payload));
	/* It has not run, so it is not the parent of what the checkpoint's hook posts. */
	if (loop->shared)
		make_current(loop->shared, evl_pointer(last_slot), last);
}

/* Frees the first slot of a list. The child of a callback that forked has no list any more. */
static __always_inline void pop(struct evsched_loop *loop, size_t level, struct evsched_slot *slot)
{
	if (unlikely(!loop->shared))
		return;
	if (slot == loop->last[level])
		evl_list_emptied(loop, level);
	else
		loop->first[level] = evl_pointer(slot->next);
	evs_store_release(slot->id, 0);
}

static noinline void pass_over(struct evsched_loop *loop, size_t level, struct evsched_slot *slot,
			       u64 word)
{
	loop->turn.list = (u8)level;
	loop->turn.in_jobs &= level == EVSCHED_LEVEL_JOB;
	tell_of_cancel(loop, slot, word);
	pop(loop, level, slot);
}

/*
 * Runs @slot, which has been claimed as @id, and what follows it. An item stays first in its list
 * while it runs, so that a chain of posts never empties the list. The child of a callback that
 * forks finds the loop zeroed, and so not calm.
 */
static __always_inline void run_list(struct evsched_loop *loop, size_t level,
				     struct evsched_slot *slot, s64 id, bool alone, bool recorded)
{
	struct evsched_shared *shared = loop->shared;
	u32 ahead = list_streaks[level].ahead;
	struct evsched_slot *next;

	do {
		make_current(shared, slot, id);
		shared->ran[level]++;
		call(loop, slot);
		if (unlikely(!loop->turn.calm) || unlikely(slot == loop->last[level]) ||
		    unlikely(!evl_may_go_on(shared, 0, ahead)))
			break;
		/* Once the slot is free, the engine may take its memory away. */
		next = evl_pointer(slot->next);
		evs_store_release(slot->id, 0);
		slot = next;
		id = claim(slot, alone);
		if (recorded && likely(id >= 0))
			evl_note(loop, slot, id, EVSCHED_EV_START, evl_note_time(loop));
	} while (likely(id >= 0));
	if (unlikely(id < 0))
		pass_over(loop, level, slot, id);
	else
		pop(loop, level, slot);
}

void evl_run_list(struct evsched_loop *loop, unsigned int level)
{
	struct evsched_slot *slot = loop->first[level];
	bool recorded = evl_recorded(loop);
	s64 id = claim(slot, loop->alone);

	if (unlikely(id < 0)) {
		pass_over(loop, level, slot, id);
	} else {
		begin_first(loop, &list_streaks[level], level, loop->leased);
		note_start(loop, slot, id, recorded);
		if (recorded)
			run_list(loop, level, slot, id, false, true);
		else
			run_list(loop, level, slot, id, loop->alone, false);
	}
	end_streak(loop);
}

/* Says whether it ran any. */
static __always_inline bool try_list(struct evsched_loop *loop, const struct evsched_shared *shared,
				     size_t level, bool alone)
{
	struct evsched_slot *slot = loop->first[level];
	s64 id;

	if (unlikely(!evl_may_go_on(shared, loop->marks | loop->guard,
				    list_streaks[level].ahead | EVSCHED_STATUS_RECORDED)))
		return false;
	id = claim(slot, alone);
	if (unlikely(id < 0)) {
		pass_over(loop, level, slot, id);
		return false;
	}
	loop->turn = list_streaks[level].turn;
	run_list(loop, level, slot, id, alone, false);
	return true;
}

/* A copy of the streak for each level has its masks and places as constants. */
#define TRY_LIST(kind, prio, level)                                                             \
	case level:                                                                             \
		ran = EVS_BIT(level) & EVL_LIST_LEVELS && try_list(loop, shared, level, alone); \
		break;

static __always_inline void run_lists(struct evsched_loop *loop, bool alone)
{
	const struct evsched_shared *shared;
	bool ran = !loop->leased;

	while (ran && (shared = loop->shared) && shared->held) {
		switch (evs_next_level(shared->held, loop->turn.in_jobs)) {
			EVS_FOR_EACH_QUEUE(TRY_LIST)
		default:
			__builtin_unreachable();
		}
	}
	end_streak(loop);
}

void evl_run_lists(struct evsched_loop *loop)
{
	if (loop->alone)
		run_lists(loop, true);
	else
		run_lists(loop, false);
}

/* An interval or a watch stays pending while it runs, so it is claimed only once it is cancelled. */
static noinline s64 claim_repeat(struct evsched_loop *loop, struct evsched_slot *slot)
{
	s64 id = (s64)evs_load_acquire(slot->id);

	if (id < 0)
		return claim(slot, loop->alone);
	if (slot->flags & EVSCHED_F_INTERVAL) {
		/* The engine has just read the clock for the first entry, unless own items ran. */
		u64 now = loop->lease_head == 1 && !loop->announced ? loop->shared->now :
								      evl_clock(loop);

		slot->missed = evs_saturate(evs_beats_missed(slot->due, slot->period, now));
	}
	return id;
}

/* Rule 6: if its file is still ready, it is younger than all that exists now. */
static void end_watch_callback(struct evsched_loop *loop, struct evsched_slot *slot)
{
	struct evsched_shared *shared = loop->shared;

	if (!shared)
		return;
	loop->shared->stamp = evl_clock(loop);
	slot->due = loop->shared->stamp;
	slot->order = 2 * evs_max(shared->next_id - 1, evs_load(shared->outside_id) + 1) - 1;
}

static __always_inline void run_leased(struct evsched_loop *loop, struct evsched_slot *slot,
				       u16 flags)
{
	if (flags & EVSCHED_F_OUTSIDE) {
		call_hook(loop, EVSCHED_ON_MESSAGE);
	} else if (unlikely(flags & EVS_REPEATS)) {
		call(loop, slot);
		if (flags & EVSCHED_F_WATCH)
			end_watch_callback(loop, slot);
	} else if (likely(flags & EVSCHED_F_HANDED)) {
		loop->shared->posted[evs_level_of(slot->kind, slot->prio)]--;
		evl_release(loop, slot);
		call(loop, slot);
	} else {
		call_hook(loop, EVSCHED_ON_PAINT);
	}
}

/* Moves the lease on by one, and claims that item. */
static __always_inline s64 take_leased(struct evsched_loop *loop, struct evsched_shared *shared,
				       struct evsched_slot *slot, u16 flags, bool alone)
{
	shared->lease_head = ++loop->lease_head;
	/* Intervals, watches and ports wait for the engine to retire the lease. */
	if (unlikely(loop->lease_head == loop->lease_count)) {
		loop->leased = 0;
		evl_mark(loop, EVS_ENTER);
	}
	return unlikely(flags & EVS_REPEATS) ? claim_repeat(loop, slot) : claim(slot, alone);
}

static noinline void skip_leased(struct evsched_loop *loop, struct evsched_slot *slot, u64 word)
{
	if (word == EVSCHED_ID_TAKEN || slot->flags & EVSCHED_F_OUTSIDE)
		return;
	evl_release(loop, slot);
	tell_of_cancel(loop, slot, word);
}

static __always_inline void run_lease(struct evsched_loop *loop, size_t level, bool alone,
				      bool recorded)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_slot *slot = evl_next_leased(loop);
	u32 ahead = lease_streaks[level].ahead;
	u16 flags = slot->flags;
	s64 id = take_leased(loop, shared, slot, flags, alone);

	if (unlikely(id < 0)) {
		skip_leased(loop, slot, id);
		return;
	}
	/* Rule 10 may end the run before any unreferenced item. */
	begin_first(loop, &lease_streaks[level], level,
		    shared->held | (loop->unreferenced || !loop->leased ? EVS_SYNC : 0));
	/* A batch's checkpoint counts against a budget, or a flood of them would never end. */
	loop->has_run_task = true;
	note_start(loop, slot, id, recorded);
	do {
		make_current(shared, slot, id);
		shared->posted[level]++;
		shared->ran[level]++;
		run_leased(loop, slot, flags);
		if (unlikely(!loop->turn.calm) || unlikely(!evl_may_go_on(shared, 0, ahead)))
			break;
		slot = evs_opaque((char *)shared + shared->lease[loop->lease_head]);
		flags = slot->flags;
		id = take_leased(loop, shared, slot, flags, alone);
		if (recorded && likely(id >= 0))
			evl_note(loop, slot, id, EVSCHED_EV_START, evl_note_time(loop));
	} while (likely(id >= 0));
	if (unlikely(id < 0))
		skip_leased(loop, slot, id);
}

void evl_run_lease(struct evsched_loop *loop, unsigned int level)
{
	if (unlikely(evl_recorded(loop)))
		run_lease(loop, level, loop->alone, true);
	else if (loop->alone)
		run_lease(loop, level, true, false);
	else
		run_lease(loop, level, false, false);
	end_streak(loop);
}

static noinline void describe_rest(const struct evsched_shared *shared,
				   const struct evsched_slot *slot, struct evsched_call *call)
{
	if (slot->flags & (EVSCHED_F_CANCELLED | EVSCHED_F_TIMED_OUT))
		return;
	if (slot->flags & EVSCHED_F_WATCH)
		call->revents = slot->revents;
	else if (slot->flags & EVSCHED_F_INTERVAL)
		call->missed = slot->missed;
	else if (slot->kind == EVSCHED_IDLE)
		call->idle_until = shared->idle_until;
	else
		call->frame = shared->frame;
}

int evsched_current(struct evsched_loop *loop, struct evsched_call *restrict call)
{
	const struct evsched_shared *shared = loop->shared;
	const struct evsched_slot *slot;
	u16 flags;

	if (unlikely(!loop->turn.in_callback))
		return evl_unusable(loop) ?: -ENOENT;
	slot = evl_pointer(shared->current_slot);
	flags = slot->flags;
	/* Zeroing it all first would cost as much again, and neighbours take one move. */
	call->id = (s64)shared->running;
	call->payload = slot->payload;
	call->due = slot->due;
	memset(&call->idle_until, 0,
	       offsetof(struct evsched_call, pid) - offsetof(struct evsched_call, idle_until));
	memcpy(&call->kind, &slot->kind, 2);
	memcpy(call->label, slot->label, sizeof(call->label));
	if (likely(flags & EVSCHED_F_OUTSIDE)) {
		call->parent = 0;
		call->flags = flags;
		memcpy(&call->pid, &slot->pid, 2 * sizeof(u32));
	} else {
		call->parent = (s64)slot->parent;
		call->flags = evs_shown_flags(flags);
		memcpy(&call->pid, &loop->pid, 2 * sizeof(u32));
	}
	if (unlikely(slot->kind >= EVSCHED_FRAME || flags & EVS_REPEATS))
		describe_rest(shared, slot, call);
	return 0;
}
