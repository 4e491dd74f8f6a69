/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The library's half of a loop.
 *
 * An own item is in one of two places. Plain tasks, jobs and ticks wait in the pool, in a list
 * for each level, and run from there while the engine holds nothing that goes first. All else,
 * and whatever has to leave the pool, is sent: written to the submission ring, noted in a table,
 * and run when it comes back in a lease.
 */
#ifndef EVSCHED_LIB_LOOP_H
#define EVSCHED_LIB_LOOP_H

#include <time.h>

#include "core/order.h"
#include "engine.h"
#include "keys.h"
#include "sent.h"

/* How far a virtual clock moves for each callback and each read. */
#define EVL_VIRTUAL_STEP EVSCHED_USEC

#define EVL_POOL_LEVELS (EVS_CHECKPOINT | EVS_TASKS)
#define EVL_NO_LEVEL	EVSCHED_LEVELS

/* An item's kind and priority as one number, which is how they lie in its memory. */
#define EVL_QUEUE(kind, prio) ((kind) | (prio) << 8)
#define EVL_QUEUES	      (EVL_QUEUE(EVSCHED_TASK, EVSCHED_BACKGROUND | EVSCHED_CONTINUATION) + 1)

struct evl_hook {
	evsched_fn fn;
	void *arg;
};

struct evl_observer {
	evsched_observer fn;
	void *arg;
	bool batches;
	u64 unread; /* an upper estimate */
	u64 outside_id; /* when it was made */
};

/* The kernel zeroes all this in the child of a fork, which leaves no credits and no engine. */
struct evsched_loop {
	/*
	 * The end of each of the pool's lists, which are linked through each entry's extra. Nearly
	 * all stay NULL, so one look tells a post that its item is valid and where it goes.
	 */
	struct evsched_entry *last[EVL_QUEUES];
	struct evsched_shared *shared;
	s64 credits; /* posts that the engine has memory for */
	u64 stamp; /* the due time of posts, for as long as... */
	u32 epoch; /* ...this equals the engine's epoch */
	u32 unsent; /* status bits for what the engine has not been told */
	bool calm; /* the callback has done nothing that the fast path must look at */
	u32 guard; /* the levels before which the fast paths must return to the loop */
	struct evsched_entry *first[EVSCHED_LEVELS]; /* of each list but the draining one */

	u32 lease_head, lease_count;
	u32 leased; /* the bit of the lease's level, until it is used up */
	unsigned int draining; /* the level whose first entry is running, or EVL_NO_LEVEL */
	bool running, in_callback;
	bool in_checkpoint, in_jobs;
	bool has_budget;
	bool has_run_task; /* or a frame, since the run began */
	bool stop; /* atomic */

	bool is_virtual;
	bool polls; /* no interrupt tells of deadlines */
	bool unsent_deadline;
	bool external_vsync; /* the engine must know the frame requests as each vsync comes */
	bool embedded, announced;
	int error; /* the engine has failed for good */
	u64 exact_from; /* pool entries from this id on have a clock reading of their own */

	u32 submit_tail, submit_limit;
	u32 capacity, max_items, unreferenced, watches;
	u32 pid, uid;
	size_t event_backlog; /* what can happen between two enters */
	struct evl_engine *engine;
	struct evl_sent sent;
	struct evl_keys keys;
	struct evl_hook hooks[EVSCHED_HOOKS];
	struct evl_observer observer;
};

#define EVL_QUEUE_ROW(kind, prio, level) [level] = EVL_QUEUE(kind, prio),

static inline struct evsched_entry **evl_last(struct evsched_loop *loop, unsigned int level)
{
	static const u16 queues[EVSCHED_LEVELS] = { EVS_FOR_EACH_QUEUE(EVL_QUEUE_ROW) };

	return &loop->last[queues[level]];
}

/* Marks levels, or a request to enter, that the status word cannot show yet. */
static inline void evl_mark(struct evsched_loop *loop, u32 bits)
{
	loop->unsent |= bits;
	loop->calm = false;
}

static inline void evl_set_guard(struct evsched_loop *loop)
{
	if (loop->is_virtual)
		loop->guard = EVS_SYNC;
	else if (loop->polls || loop->has_budget || loop->hooks[EVSCHED_ON_CHECKPOINT].fn)
		loop->guard = EVS_ENTER;
	else
		loop->guard = 0;
}

static inline int evl_unusable(const struct evsched_loop *loop)
{
	return loop->shared ? loop->error : -EPERM;
}

static inline long evl_call(struct evsched_loop *loop, unsigned long command, unsigned long arg)
{
	return loop->engine->ops->call(loop->engine, command, arg);
}

static inline u64 evl_monotonic(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (u64)now.tv_sec * EVSCHED_SEC + (u64)now.tv_nsec;
}

/* Unlike evsched_now(), this does not move a virtual clock. */
static inline u64 evl_clock(const struct evsched_loop *loop)
{
	return loop->is_virtual ? evs_load(loop->shared->clock) : evl_monotonic();
}

static inline void evl_advance(struct evsched_loop *loop, u64 ns)
{
	evs_store(loop->shared->clock, evs_min(loop->shared->clock + ns, EVS_NEVER - 1));
}

static inline u32 evl_status(const struct evsched_loop *loop)
{
	return evs_load_acquire(loop->shared->status);
}

/* The epoch only grows, so the one before it never comes back. */
static inline void evl_expire_stamp(struct evsched_loop *loop)
{
	loop->epoch = evs_load(loop->shared->epoch) - 1;
}

static inline struct evsched_entry *evl_after(const struct evsched_entry *entry)
{
	return evl_pointer(entry->extra);
}

/* Takes an entry against an outside cancel. The result is negative if that came first. */
static inline s64 evl_claim(struct evsched_entry *entry)
{
	return (s64)__atomic_exchange_n(&entry->id, EVSCHED_ID_TAKEN, __ATOMIC_SEQ_CST);
}

static inline void evl_level_emptied(struct evsched_loop *loop, unsigned int level)
{
	*evl_last(loop, level) = NULL;
	evs_store(loop->shared->held, loop->shared->held & ~EVS_BIT(level));
}

/* The first entry of the draining level. */
static inline struct evsched_entry *evl_running_entry(const struct evsched_loop *loop)
{
	return evs_pool_entry(loop->shared, loop->shared->running);
}

/* The pool entry in which item @id waits, if it does. */
static inline struct evsched_entry *evl_pooled(const struct evsched_loop *loop, s64 id)
{
	struct evsched_entry *entry = evs_pool_entry(loop->shared, id);

	return id > 0 && evs_load(entry->id) == (u64)id ? entry : NULL;
}

static inline bool evl_referenced(const struct evsched_loop *loop)
{
	return loop->capacity - loop->credits > loop->unreferenced;
}

/* Rule 10: whether the lease's next entry may run only if the engine still keeps the loop. */
static inline bool evl_lease_in_doubt(const struct evsched_loop *loop)
{
	return unlikely(loop->unreferenced) && !evl_referenced(loop) &&
	       !(loop->shared->lease[loop->lease_head].flags & EVSCHED_F_OUTSIDE);
}

/* The item of a record has started or ended. */
static inline void evl_release(struct evsched_loop *loop, u32 *link)
{
	u16 flags = evl_sent_remove(&loop->sent, link);

	if (unlikely(flags)) {
		loop->unreferenced -= !!(flags & EVSCHED_F_UNREF);
		loop->watches -= !!(flags & EVSCHED_F_WATCH);
	}
	loop->credits++;
}

/* loop.c */
void *evl_alloc_uninherited(size_t size);

/* post.c */
int evl_check_item(const struct evsched_item *item);
s64 evl_hurry(struct evsched_loop *loop, s64 id);
s64 evl_post_keyed(struct evsched_loop *loop, const struct evsched_item *item, void *arg);

/* cancel.c */
bool evl_engine_has(struct evsched_loop *loop, u32 slot);

/* An own item has been cancelled from outside, and the library has yet to learn which. */
static inline bool evl_notice_due(const struct evsched_loop *loop)
{
	return evl_status(loop) & EVSCHED_STATUS_NOTICE || loop->leased & EVS_ENTER;
}

/* The link to the record of a sent item that is still to run, or NULL. */
static __always_inline u32 *evl_find_pending(struct evsched_loop *loop, s64 id)
{
	u32 *link = evl_sent_find(&loop->sent, id);

	return link && unlikely(evl_notice_due(loop)) && !evl_engine_has(loop, *link - 1) ? NULL :
											    link;
}

/* submit.c */
int evl_enter(struct evsched_loop *loop, u32 flags);
int evl_flush(struct evsched_loop *loop);
void evl_spill(struct evsched_loop *loop, u32 levels);
void evl_announce_now(struct evsched_loop *loop);

static inline struct evsched_entry *evl_next_submission(struct evsched_loop *loop)
{
	if (unlikely(loop->submit_tail == loop->submit_limit))
		evl_flush(loop);
	return evs_opaque(&loop->shared->submit[loop->submit_tail % EVSCHED_SUBMIT_ENTRIES]);
}

static inline void evl_submit(struct evsched_loop *loop, struct evsched_entry *entry,
			      enum evsched_op op, u32 slot)
{
	entry->op = op;
	entry->slot = slot;
	evs_store_release(loop->shared->submit_tail, ++loop->submit_tail);
}

/* Another loop sleeps on our descriptor, and nobody else will tell the engine of a change. */
static inline void evl_announce(struct evsched_loop *loop)
{
	if (unlikely(loop->embedded) && !loop->running)
		evl_announce_now(loop);
}

/* callback.c. Each runs one callback, and more unless the guard has a level ahead of theirs. */
void evl_run_pool(struct evsched_loop *loop, unsigned int level, bool timed);
void evl_run_lease(struct evsched_loop *loop);

/* observe.c */
void evl_deliver_events(struct evsched_loop *loop, u32 submissions, bool at_once);

#endif
