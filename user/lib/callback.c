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

static inline void begin(struct evsched_loop *loop, unsigned int level)
{
	loop->in_checkpoint = true;
	loop->in_jobs = level == EVSCHED_LEVEL_JOB;
	loop->has_run_task |= level > EVSCHED_LEVEL_ENTER;
	if (unlikely(loop->is_virtual))
		evl_advance(loop, EVL_VIRTUAL_STEP);
}

/* The first entry of a level has been cancelled, by the owner or else from outside. */
static noinline void reap(struct evsched_loop *loop, unsigned int level,
			  struct evsched_entry *entry, u64 id)
{
	if (id != EVSCHED_ID_TAKEN) {
		loop->credits++;
		evs_store(loop->shared->cancelled, loop->shared->cancelled + 1);
		evs_store(loop->shared->running, id & ~EVSCHED_ID_CANCELLED);
		entry->flags |= EVSCHED_F_CANCELLED;
		if (loop->hooks[EVSCHED_ON_CANCEL].fn)
			loop->hooks[EVSCHED_ON_CANCEL].fn(loop, evl_pointer(entry->payload));
	}
	if (loop->shared)
		evl_pop(loop, level, entry);
}

/*
 * The fast path. An entry stays first in its list while it runs, so that the engine can read its
 * label, and so that a chain of posts never empties the list.
 */
static __always_inline void drain(struct evsched_loop *loop, unsigned int level, bool once)
{
	struct evsched_shared *shared = loop->shared;
	struct evsched_entry *entry = evl_linked(loop->first[level]);
	u32 ahead = evs_levels_ahead(level), not_behind = ahead | EVS_BIT(level);
	s64 id = evl_claim(entry);

	evs_store(shared->in_lease, 0);
	loop->draining = level;
	loop->in_callback = true;
	if (likely(id > 0))
		begin(loop, level);
	while (likely(id >= 0)) {
		shared->running = id;
		shared->ran[level]++;
		loop->credits++;
		call(loop, entry);
		/* The callback may have forked, and this be the child. */
		if (unlikely(!loop->shared))
			return;
		entry = evl_pop(loop, level, entry);
		if (unlikely(!entry || once ||
			     (evs_load(shared->status) | loop->unsent) & not_behind ||
			     (ahead != EVS_SYNC && shared->held & ahead)))
			break;
		id = evl_claim(entry);
	}
	if (unlikely(id < 0))
		reap(loop, level, entry, id);
	loop->in_callback = false;
	loop->draining = EVL_NO_LEVEL;
}

/* A copy of the loop for each level has its masks and places as constants. */
#define DRAIN_CASE(kind, prio, level)                 \
	case level:                                   \
		if (EVS_BIT(level) & EVL_POOL_LEVELS) \
			drain(loop, level, false);    \
		break;

void evl_run_pool(struct evsched_loop *loop, unsigned int level, u32 guard)
{
	if (guard & evs_levels_ahead(level)) {
		drain(loop, level, true);
		return;
	}
	switch (level) {
		EVS_FOR_EACH_QUEUE(DRAIN_CASE)
	}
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

/* What arrives at the lease's own level is younger than all of it. */
void evl_run_lease(struct evsched_loop *loop, u32 guard)
{
	struct evsched_shared *shared = loop->shared;
	unsigned int level = evs_first_bit(loop->leased);
	u32 ahead = evs_levels_ahead(level), head = loop->lease_head;
	struct evsched_entry *entry = &shared->lease[head];
	bool once = guard & ahead, begun = false;

	loop->in_callback = true;
	do {
		s64 id = evl_claim(entry);

		loop->lease_head = ++head;
		shared->lease_head = head;
		/* Intervals, watches and ports wait for the engine to retire the lease. */
		if (unlikely(head == loop->lease_count)) {
			loop->leased = 0;
			loop->unsent |= EVS_ENTER;
		}
		if (unlikely(id < 0))
			continue;
		shared->in_lease = head;
		shared->running = id;
		if (unlikely(entry->flags & (EVSCHED_F_CANCELLED | EVSCHED_F_INTERVAL))) {
			if (level == EVSCHED_LEVEL_ENTER) {
				tell_of_cancel(loop, entry, id);
				continue;
			}
			/* The engine has just counted the missed beats of a lease's first entry. */
			if (head > 1)
				entry->missed = evs_saturate(evs_beats_missed(entry->due,
									      entry->extra,
									      evl_clock(loop)));
		}
		/* A virtual clock, which moves for each callback, has a guard that allows only one. */
		if (unlikely(!begun))
			begin(loop, level);
		begun = true;
		shared->ran[level]++;
		run_leased(loop, entry, id);
	} while (entry++,
		 loop->leased && !once && !evl_lease_in_doubt(loop) &&
			 !((evs_load(shared->status) | loop->unsent | shared->held) & ahead));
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
