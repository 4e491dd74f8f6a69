// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starting callbacks, from the pool and from the lease, for as long as nothing goes first. */
#include "loop.h"

static inline void call(struct evsched_loop *loop, const struct evsched_entry *entry)
{
	((evsched_fn)evl_pointer(entry->cookie))(loop, evl_pointer(entry->payload));
}

static void call_hook(struct evsched_loop *loop, enum evsched_hook which)
{
	const struct evl_hook *hook = &loop->hooks[which];

	if (hook->fn)
		hook->fn(loop, hook->arg);
}

/* A virtual clock, which moves for each callback, has a guard that allows them only @once. */
static inline void begin(struct evsched_loop *loop, unsigned int level, bool once)
{
	loop->in_checkpoint = true;
	loop->in_jobs = level == EVSCHED_LEVEL_JOB;
	loop->has_run_task |= level > EVSCHED_LEVEL_ENTER;
	if (unlikely(once) && loop->is_virtual)
		evl_advance(loop, EVL_VIRTUAL_STEP);
}

/* If this fails the loop is dead, which the next enter finds out. */
static inline void report_start(struct evsched_loop *loop, u64 id)
{
	loop->shared->running = id;
	evl_call(loop, EVSCHED_IOC_START, id < loop->exact_from ? EVSCHED_F_APPROX : 0);
}

/* Frees the first entry of a level, and returns the next or NULL. */
static __always_inline struct evsched_entry *pop(struct evsched_loop *loop, unsigned int level,
						 struct evsched_entry *entry)
{
	evs_store(entry->id, 0);
	if (likely(entry != *evl_last(loop, level))) {
		if (!evl_after(entry))
			__builtin_unreachable();
		return evl_after(entry);
	}
	evl_level_emptied(loop, level);
	return NULL;
}

/* The first entry of a level has been cancelled, by the owner or else from outside. */
static noinline struct evsched_entry *reap(struct evsched_loop *loop, unsigned int level,
					   struct evsched_entry *entry, u64 id)
{
	loop->in_jobs &= level == EVSCHED_LEVEL_JOB;
	if (id != EVSCHED_ID_TAKEN) {
		loop->credits++;
		evs_store(loop->shared->cancelled, loop->shared->cancelled + 1);
		evs_store(loop->shared->running, id & ~EVSCHED_ID_CANCELLED);
		entry->flags |= EVSCHED_F_CANCELLED;
		if (loop->hooks[EVSCHED_ON_CANCEL].fn)
			loop->hooks[EVSCHED_ON_CANCEL].fn(loop, evl_pointer(entry->payload));
	}
	return loop->shared ? pop(loop, level, entry) : NULL;
}

/*
 * The fast path. An entry stays first in its list while it runs, so that the engine can read its
 * label, and so that a chain of posts never empties the list. The child of a callback that forks
 * finds the loop zeroed: not calm, and with no mapping.
 */
static __always_inline void drain(struct evsched_loop *loop, unsigned int level, bool once,
				  bool timed)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry = loop->first[level];
	u32 not_behind = evs_levels_ahead(level) | EVS_BIT(level);
	s64 id = evl_claim(entry);

	loop->draining = level;
	loop->calm = !once;
	if (timed && id >= 0)
		report_start(loop, id);
	if (likely(id >= 0))
		begin(loop, level, once);
	while (likely(id >= 0)) {
		shared->running = id;
		shared->ran[level]++;
		loop->credits++;
		call(loop, entry);
		if (unlikely(!loop->calm)) {
			if (loop->shared)
				loop->first[level] = pop(loop, level, entry);
			return;
		}
		entry = pop(loop, level, entry);
		if (unlikely(!entry))
			return;
		/* A plain read is part of the test's instruction, and the call has forced a fresh one. */
		if (unlikely(shared->status & not_behind)) {
			loop->first[level] = entry;
			return;
		}
		id = evl_claim(entry);
	}
	loop->first[level] = reap(loop, level, entry, id);
}

/* A copy of the loop for each level has its masks and places as constants. */
#define DRAIN_CASE(kind, prio, level)                     \
	case level:                                       \
		if (EVS_BIT(level) & EVL_POOL_LEVELS)     \
			drain(loop, level, false, false); \
		break;

/* The level to drain next, unless the loop has more to think of than the pool's own order. */
static inline unsigned int next_in_pool(const struct evsched_loop *loop)
{
	unsigned int level;
	u32 elsewhere;

	if (!loop->shared || !loop->shared->held || loop->guard)
		return EVL_NO_LEVEL;
	elsewhere = evl_status(loop) | loop->unsent | loop->leased;
	level = evs_next_level(loop->shared->held | elsewhere, loop->in_jobs);
	return elsewhere & (EVS_UP_TO(level) | EVSCHED_STATUS_TIMED) ? EVL_NO_LEVEL : level;
}

void evl_run_pool(struct evsched_loop *loop, unsigned int level, bool timed)
{
	evs_store(loop->shared->in_lease, 0);
	loop->in_callback = true;
	if (unlikely(timed || loop->guard & evs_levels_ahead(level))) {
		drain(loop, level, true, timed);
	} else {
		do {
			switch (level) {
				EVS_FOR_EACH_QUEUE(DRAIN_CASE)
			}
			level = next_in_pool(loop);
		} while (level != EVL_NO_LEVEL);
	}
	loop->in_callback = false;
	loop->draining = EVL_NO_LEVEL;
}

static noinline void tell_of_cancel(struct evsched_loop *loop, const struct evsched_entry *entry,
				    s64 id)
{
	u32 *link = evl_sent_find(&loop->sent, id);

	if (link)
		evl_release(loop, link);
	if (link && loop->hooks[EVSCHED_ON_CANCEL].fn)
		loop->hooks[EVSCHED_ON_CANCEL].fn(loop, evl_pointer(entry->payload));
}

static __always_inline void run_leased(struct evsched_loop *loop, struct evsched_entry *entry,
				       s64 id)
{
	if (entry->flags & EVSCHED_F_OUTSIDE) {
		/* A batch's checkpoint counts against a budget, or a flood of them would never end. */
		loop->has_run_task = true;
		call_hook(loop, EVSCHED_ON_MESSAGE);
	} else if (unlikely(entry->kind == EVSCHED_PAINT)) {
		call_hook(loop, EVSCHED_ON_PAINT);
	} else {
		if (!(entry->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH)))
			evl_release(loop, evl_sent_find(&loop->sent, id));
		call(loop, entry);
	}
}

/* The engine has just counted the missed beats of a lease's first entry. */
static noinline void count_missed_beats(struct evsched_loop *loop, struct evsched_entry *entry)
{
	if (loop->lease_head > 1)
		entry->missed =
			evs_saturate(evs_beats_missed(entry->due, entry->extra, evl_clock(loop)));
}

/* Runs the next entry of the lease, unless it was cancelled. */
static __always_inline void take_leased(struct evsched_loop *loop, struct evsched_shared *shared,
					struct evsched_entry *entry, size_t level, bool first)
{
	s64 id = evl_claim(entry);
	u32 head = ++loop->lease_head;

	shared->lease_head = head;
	/* Intervals, watches and ports wait for the engine to retire the lease. */
	if (head == loop->lease_count) {
		loop->leased = 0;
		evl_mark(loop, EVS_ENTER);
	}
	if (unlikely(id < 0)) {
		loop->calm &= !first;
		return;
	}
	shared->in_lease = head;
	shared->running = id;
	if (unlikely(entry->flags & (EVSCHED_F_CANCELLED | EVSCHED_F_INTERVAL))) {
		if (level == EVSCHED_LEVEL_ENTER) {
			tell_of_cancel(loop, entry, id);
			return;
		}
		count_missed_beats(loop, entry);
	}
	if (first)
		begin(loop, level, true);
	shared->ran[level]++;
	run_leased(loop, entry, id);
}

/* What arrives at the lease's own level is younger than all of it. */
static noinline void go_on_with_lease(struct evsched_loop *loop, size_t level)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry = &shared->lease[loop->lease_head];
	u32 ahead = evs_levels_ahead(level);

	while (loop->leased && !((loop->guard | loop->unsent | shared->held) & ahead) &&
	       !evl_lease_in_doubt(loop)) {
		loop->calm = !loop->unreferenced;
		do {
			if (evs_load(shared->status) & ahead)
				return;
			take_leased(loop, shared, entry++, level, false);
		} while (likely(loop->calm));
	}
}

void evl_run_lease(struct evsched_loop *loop)
{
	struct evsched_shared *shared = loop->shared;
	size_t level = evs_first_bit(loop->leased);

	loop->in_callback = true;
	loop->calm = true;
	take_leased(loop, shared, evs_opaque(&shared->lease[loop->lease_head]), level, true);
	if (loop->leased && loop->calm)
		go_on_with_lease(loop, level);
	/* The engine times the end of a frame. */
	if (unlikely(level == EVSCHED_LEVEL_IN_FRAME) && !loop->leased)
		evl_mark(loop, EVS_ENTER);
	loop->in_callback = false;
}

int evsched_current(struct evsched_loop *loop, struct evsched_call *call)
{
	struct evsched_shared *shared = loop->shared;
	const struct evsched_entry *entry;

	if (!loop->in_callback)
		return evl_unusable(loop) ?: -ENOENT;
	entry = shared->in_lease ? &shared->lease[shared->in_lease - 1] :
				   evs_pool_entry(shared, shared->running);
	/* Field by field: zeroing it all first would cost as much again. */
	call->id = (s64)shared->running;
	call->parent = (s64)entry->parent;
	call->payload = entry->payload;
	call->due = entry->due;
	call->idle_until = 0;
	call->frame = (struct evsched_frame){ 0 };
	call->missed = 0;
	call->revents = 0;
	call->pid = entry->flags & EVSCHED_F_OUTSIDE ? entry->pid : loop->pid;
	call->uid = entry->flags & EVSCHED_F_OUTSIDE ? entry->uid : loop->uid;
	call->flags = entry->flags;
	call->kind = entry->kind;
	call->prio = entry->prio;
	memcpy(call->label, entry->label, sizeof(call->label));

	if (!shared->in_lease) {
		if (shared->running < loop->exact_from)
			call->flags |= EVSCHED_F_APPROX;
	} else if (entry->flags & EVSCHED_F_WATCH) {
		call->revents = (u32)entry->extra;
	} else if (entry->flags & EVSCHED_F_INTERVAL) {
		call->missed = entry->missed;
	} else if (entry->kind == EVSCHED_IDLE) {
		call->idle_until = entry->extra;
	} else if (entry->kind == EVSCHED_FRAME || entry->kind == EVSCHED_PAINT) {
		call->frame = shared->frame;
	}
	return 0;
}
