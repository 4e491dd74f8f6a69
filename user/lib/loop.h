/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The library's half of a loop.
 *
 * Every item lies in one slot of the shared table, from its post to its end. Plain tasks, jobs and
 * ticks are linked into a list for their level and run from there. All else is handed over: the
 * engine queues it, and lends it back when its turn comes.
 */
#ifndef EVSCHED_LIB_LOOP_H
#define EVSCHED_LIB_LOOP_H

#include <time.h>

#include "core/order.h"
#include "engine.h"
#include "keys.h"

/* How far a virtual clock moves for each callback and each read. */
#define EVL_VIRTUAL_STEP EVSCHED_USEC

#define EVL_LIST_LEVELS (EVS_CHECKPOINT | EVS_TASKS)
#define EVL_NO_LEVEL	EVSCHED_LEVELS
#define EVL_ALARMS	(0xffU << EVSCHED_STATUS_ALARM_SHIFT)

struct evl_hook {
	evsched_fn fn;
	void *arg;
};

struct evl_observer {
	evsched_observer fn;
	void *arg;
	bool batches;
	u64 seq; /* the loop's latest event at the last delivery */
};

/* What the loop's thread is doing. A streak sets it all with one store. */
struct evl_turn {
	bool calm; /* the callback has done nothing that the status word does not show */
	bool in_callback;
	bool in_checkpoint, in_jobs;
	bool unended; /* a callback has started since the last enter, which notes its end */
	u8 list; /* the level of the list whose first item is running, or 0 */
} __attribute__((__aligned__(8)));

/* An item's kind and priority as one number, which is how they lie in its memory. */
#define EVL_QUEUE(kind, prio) ((kind) | (prio) << 8)
#define EVL_QUEUES	      (EVL_QUEUE(EVSCHED_TASK, EVSCHED_BACKGROUND | EVSCHED_CONTINUATION) + 1)

/* The kernel zeroes all this in the child of a fork, which leaves no slots and no engine. */
struct evsched_loop {
	struct evsched_slot *last[EVSCHED_LEVELS]; /* of each list, or NULL */
	struct evsched_shared *shared;
	struct evsched_slot *cursor; /* the slot that goes with the next id */
	struct evsched_slot *end; /* of the window, or of the quota if that comes first */
	struct evsched_slot *limit; /* @end while posts may share a stamp, else NULL */
	u32 marks; /* status bits for what the engine has not been told */
	u32 guard; /* status bits that stop a streak, but need no enter */
	struct evl_turn turn;
	bool alone; /* the engine is in this process, so nobody cancels from outside */
	struct evsched_slot *first[EVSCHED_LEVELS]; /* of each list but the one that is running */

	struct evsched_slot *table;
	u32 span; /* the power of two by which ids now lead to slots */
	u32 max_items;
	u64 told; /* cancels from outside that the hook has heard of */
	u64 window_began; /* 0 if the program has asked for the time since */
	bool shares_stamps;
	u8 exact_posts; /* so many more read the clock, however soon their windows end */

	u32 lease_head, lease_count;
	u32 leased; /* the bit of the lease's level, until it is used up */
	bool polls_stale; /* a task has run since the files of the lease were polled */
	bool just_entered; /* for the streak that begins now */
	bool running;
	bool has_budget;
	bool has_run_task; /* or a frame, since a run with a budget began */
	bool stop; /* atomic */

	bool is_virtual;
	bool external_vsync; /* the engine must know the frame requests as each vsync comes */
	bool embedded, announced;
	int error; /* the engine has failed for good */

	u32 submit_tail, submit_limit;
	u32 journal_tail, journal_limit;
	evl_gettime gettime; /* for notes */
	struct timespec time; /* its result, which on the stack would need a canary */
	u32 referenced, unreferenced; /* of the items that were handed over */
	u32 pid, uid;
	size_t event_backlog; /* what can happen between two enters */
	struct evl_engine *engine;
	struct evl_keys keys;
	struct evl_hook hooks[EVSCHED_HOOKS];
	struct evl_observer observer;
	u8 lists[EVL_QUEUES]; /* the level of each queue that has a list, else 0 */
};

static inline u32 evl_status(const struct evsched_shared *shared)
{
	return le32toh(evs_load_acquire(shared->status));
}

/* The bits of the status word that keep an item of @level from starting. */
#define EVL_AHEAD(level)                                                                    \
	((level) == EVSCHED_LEVEL_JOB	? EVL_WITH_ALARM(EVS_SYNC) :                        \
	 (level) <= EVSCHED_LEVEL_ENTER ? EVL_WITH_ALARM(EVS_SYNC) | (EVS_BIT(level) - 1) : \
					  EVL_WITH_ALARM(EVS_SYNC | EVS_ENTER) |            \
						  (EVS_BIT(level) - 1))
#define EVL_WITH_ALARM(bits) ((bits) | (bits) << EVSCHED_STATUS_ALARM_SHIFT)

/*
 * The one test of whether the library may go on without entering. The engine has its say in the
 * status word and the library's own calls in @marks, and neither may show anything that is @ahead.
 */
static __always_inline bool evl_may_go_on(const struct evsched_shared *shared, u32 marks, u32 ahead)
{
	/* A plain read is part of the test's instruction, and each callback forces a fresh one. */
	return !((le32toh(shared->status) | marks) & ahead);
}

/* Asks for an enter, or for posts to read the clock until the next one. */
static inline void evl_mark(struct evsched_loop *loop, u32 bits)
{
	loop->marks |= bits;
	loop->turn.calm = false;
	if (bits & EVSCHED_STATUS_STAMP)
		loop->limit = NULL;
}

static inline void evl_set_guard(struct evsched_loop *loop)
{
	if (loop->is_virtual)
		loop->guard = EVS_SYNC | EVS_ENTER;
	else
		loop->guard = loop->has_budget || loop->hooks[EVSCHED_ON_CHECKPOINT].fn ?
				      EVS_ENTER :
				      0;
	loop->turn.calm = false;
}

/* A program that deals in times may arm a timer for one that lies between two of its posts. */
static inline void evl_stamp_exactly(struct evsched_loop *loop)
{
	loop->exact_posts = EVSCHED_WINDOW_SLOTS;
	loop->window_began = 0;
	loop->limit = NULL;
}

static inline int evl_unusable(const struct evsched_loop *loop)
{
	return loop->shared ? loop->error : -EPERM;
}

static inline long evl_call(struct evsched_loop *loop, unsigned long command, unsigned long arg)
{
	return loop->engine->ops->call(loop->engine, command, arg);
}

static __always_inline u64 evl_read_clock(evl_gettime gettime, struct timespec *now)
{
	gettime(CLOCK_MONOTONIC, now);
	return (u64)now->tv_sec * EVSCHED_SEC + (u64)now->tv_nsec;
}

static inline u64 evl_monotonic(void)
{
	struct timespec now;

	return evl_read_clock(clock_gettime, &now);
}

/* Unlike evsched_now(), this does not move a virtual clock. */
static inline u64 evl_clock(const struct evsched_loop *loop)
{
	return unlikely(loop->is_virtual) ? evs_load(loop->shared->clock) : evl_monotonic();
}

static inline void evl_advance(struct evsched_loop *loop, u64 ns)
{
	evs_store(loop->shared->clock, evs_min(loop->shared->clock + ns, EVS_NEVER - 1));
}

static inline bool evl_referenced(const struct evsched_loop *loop)
{
	return loop->shared->held | loop->referenced;
}

/* The next slot of the lease, which must not be used up. */
static inline struct evsched_slot *evl_next_leased(const struct evsched_loop *loop)
{
	return (struct evsched_slot *)((char *)loop->shared +
				       loop->shared->lease[loop->lease_head]);
}

/* An item that was handed over has started for the last time, or ended. */
static inline void evl_release(struct evsched_loop *loop, const struct evsched_slot *slot)
{
	if (unlikely(slot->flags & EVSCHED_F_UNREF))
		loop->unreferenced--;
	else
		loop->referenced--;
}

/* loop.c */
void *evl_alloc_uninherited(size_t size);

/* table.c */
int evl_find_slot(struct evsched_loop *loop);
struct evsched_slot *evl_search(const struct evsched_loop *loop, s64 id);
void evl_unlink(struct evsched_loop *loop, struct evsched_slot *slot);

/* The slot of an own item that is pending, or NULL. */
static __always_inline struct evsched_slot *evl_pending(const struct evsched_loop *loop, s64 id)
{
	struct evsched_slot *slot = &loop->table[evs_slot_in_span(id, loop->span)];

	if (unlikely(id <= 0 || !(id & 1)))
		return NULL;
	return likely(evs_load(slot->id) == (u64)id) ? slot : evl_search(loop, id);
}

static inline void evl_list_emptied(struct evsched_loop *loop, unsigned int level)
{
	loop->last[level] = NULL;
	evs_store(loop->shared->held, loop->shared->held & ~EVS_BIT(level));
}

/* post.c */
int evl_check_item(const struct evsched_item *item);
s64 evl_post_keyed(struct evsched_loop *loop, const struct evsched_item *item, void *arg);

/* submit.c */
int evl_enter(struct evsched_loop *loop, u32 flags);
int evl_flush(struct evsched_loop *loop);
s64 evl_flush_for(struct evsched_loop *loop, s64 result);
void evl_hand_over(struct evsched_loop *loop, struct evsched_slot *slot);
void evl_announce_now(struct evsched_loop *loop);

/*
 * Has the engine look at a slot in the next enter. The ring always has room for one. Returns
 * @result, so that a caller which ends with this need keep nothing across a flush.
 */
static __always_inline s64 evl_submit_for(struct evsched_loop *loop, u32 slot, s64 result)
{
	struct evsched_shared *shared = loop->shared;
	u32 tail = loop->submit_tail++;

	shared->submit[tail++ % EVSCHED_SUBMIT_ENTRIES] = slot;
	evs_store_release(shared->submit_tail, tail);
	return unlikely(tail == loop->submit_limit) ? evl_flush_for(loop, result) : result;
}

static __always_inline void evl_submit(struct evsched_loop *loop, const struct evsched_slot *slot)
{
	evl_submit_for(loop, (u32)(slot - loop->table), 0);
}

/* A timer behind the armed deadline can wait for the enter that this will bring. */
static __always_inline bool evl_timer_can_wait(const struct evsched_loop *loop, u64 due)
{
	const u32 asked = EVS_ENTER | EVSCHED_STATUS_STAMP;

	return due >= evs_load(loop->shared->armed) || (loop->marks & asked) == asked;
}

static __always_inline void evl_hand_over_timer(struct evsched_loop *loop,
						struct evsched_slot *slot, u64 due)
{
	if (evl_timer_can_wait(loop, due))
		evl_submit(loop, slot);
	else
		evl_hand_over(loop, slot);
}

/* Another loop sleeps on our descriptor, and nobody else will tell the engine of a change. */
static inline void evl_announce(struct evsched_loop *loop)
{
	if (unlikely(loop->embedded) && !loop->running)
		evl_announce_now(loop);
}

/* callback.c. Each runs one callback, and more for as long as it may go on. */
void evl_run_list(struct evsched_loop *loop, unsigned int level);
void evl_run_lease(struct evsched_loop *loop, unsigned int level);
/* The same for whichever lists come next, but it may run none. */
void evl_run_lists(struct evsched_loop *loop);

/* observe.c */
void evl_deliver_events(struct evsched_loop *loop, bool at_once);

#endif
