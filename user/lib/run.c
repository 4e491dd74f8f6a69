// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The loop itself. Its steps have the numbers that docs/architecture.md gives them. */
#include "loop.h"

#define NO_BUDGET UINT64_MAX

enum outcome {
	FINISHED,
	CUT_SHORT,
	/* Only from the steps. */
	GO_ON,
	LOOK_AGAIN
};

struct run {
	u32 flags; /* EVSCHED_ENTER_NOWAIT, or 0 */
	u64 until; /* the end of the budget */
};

struct view {
	u32 status; /* with the alarm and the marks */
	u32 ready;
	unsigned int level;
};

/* 2. Look: the best level at which either side has something. */
static __always_inline struct view look(const struct evsched_loop *loop)
{
	u32 status = evl_status(loop->shared);
	struct view view = { .status = status | status >> EVSCHED_STATUS_ALARM_SHIFT |
				       loop->marks };

	view.ready = (view.status & EVSCHED_STATUS_LEVELS & ~EVS_SYNC) | loop->shared->held |
		     loop->leased;
	view.level = evs_next_level(view.ready, loop->turn.in_jobs);
	return view;
}

/* Says whether the hook ran. */
static bool end_checkpoint(struct evsched_loop *loop)
{
	/* A copy, since the hook may remove itself. */
	const struct evl_hook hook = loop->hooks[EVSCHED_ON_CHECKPOINT];

	loop->turn.in_checkpoint = false;
	if (hook.fn)
		hook.fn(loop, hook.arg);
	return hook.fn;
}

/* A request to enter need not mean that anything is ready. */
static int stop_for_budget(struct evsched_loop *loop, u32 ready)
{
	if (ready == EVS_ENTER) {
		if (evl_enter(loop, EVSCHED_ENTER_NOLEASE))
			return loop->error;
		ready = evl_status(loop->shared) & EVSCHED_STATUS_LEVELS & ~EVS_SYNC;
	}
	return ready ? CUT_SHORT : FINISHED;
}

/* Whether the engine must be asked before the next task, though nothing says so yet. */
static bool must_ask(const struct evsched_loop *loop, const struct run *run, u32 status)
{
	if (status & EVSCHED_STATUS_CLOCK && evl_clock(loop) >= loop->shared->armed)
		return true;
	/* Rule 10: an unreferenced item may run only if the engine still keeps the loop. */
	return !run->flags && loop->leased & EVS_TASKS && !evl_referenced(loop) &&
	       !(evl_next_leased(loop)->flags & EVSCHED_F_OUTSIDE);
}

/* An item that was cancelled from outside must not count as referenced, or as ready. */
static bool pass_over_cancelled(struct evsched_loop *loop)
{
	unsigned int level = evs_next_level(loop->shared->held, false);

	if (level == EVL_NO_LEVEL || !(evs_load(loop->first[level]->id) & EVSCHED_ID_CANCELLED))
		return false;
	evl_run_list(loop, level);
	return true;
}

/* 3. Between tasks. No tick or job is left: end the checkpoint, and the run if it is over. */
static __always_inline int between_tasks(struct evsched_loop *loop, const struct run *run,
					 const struct view *view)
{
	bool plain = !(loop->guard | loop->unreferenced | (view->status & EVSCHED_STATUS_CLOCK));

	loop->turn.in_jobs = false;
	if (unlikely(!plain) && loop->turn.in_checkpoint && end_checkpoint(loop))
		return LOOK_AGAIN;
	if (!(view->status & EVSCHED_STATUS_KEEP) && !evl_referenced(loop) && !run->flags)
		return FINISHED;
	if (likely(plain))
		return GO_ON;
	if (!loop->alone && pass_over_cancelled(loop))
		return LOOK_AGAIN;
	if (!(view->status & EVS_ENTER) && must_ask(loop, run, view->status)) {
		evl_mark(loop, EVS_ENTER);
		return LOOK_AGAIN;
	}
	if (loop->has_budget && loop->has_run_task &&
	    !(view->ready & EVS_BIT(EVSCHED_LEVEL_IN_FRAME)) &&
	    (!run->until || evl_clock(loop) >= run->until))
		return stop_for_budget(loop, view->ready);
	return GO_ON;
}

/* 4. Enter, unless the next item is at hand. What arrives at a leased level is younger than the lease. */
static __always_inline bool has_next(const struct evsched_loop *loop, unsigned int level)
{
	u32 bit = EVS_BIT(level);

	return (loop->shared->held | loop->leased) & bit &&
	       evl_may_go_on(loop->shared, loop->marks, EVL_AHEAD(level) | (bit & ~loop->leased));
}

static u32 enter_flags(const struct evsched_loop *loop, const struct run *run, unsigned int level)
{
	if (level <= EVSCHED_LEVEL_JOB)
		return EVSCHED_ENTER_CHECKPOINT | (loop->turn.in_jobs ? EVSCHED_ENTER_IN_JOBS : 0);
	return run->flags ?: evl_referenced(loop) ? 0 : EVSCHED_ENTER_UNREF;
}

/* Rule 5, where both sides hold items of a level. A batch's ticks and jobs go before the owner's. */
static noinline bool own_is_older(const struct evsched_loop *loop, unsigned int level)
{
	const struct evsched_slot *own = loop->first[level], *lent = evl_next_leased(loop);
	u64 word = evs_load(lent->id);

	/* Doubling drops the mark of a cancel. An item that the owner has cancelled is in nobody's way. */
	return level > EVSCHED_LEVEL_JOB && word != EVSCHED_ID_TAKEN &&
	       evs_before(own->due, 2 * evs_load(own->id), lent->due,
			  lent->flags & EVSCHED_F_WATCH ? lent->order : 2 * word);
}

/* 5. Run a streak, from the lease or from the list. */
static __always_inline void run_level(struct evsched_loop *loop, unsigned int level)
{
	if (loop->leased) {
		if (loop->leased == EVS_BIT(level) &&
		    !(loop->last[level] && own_is_older(loop, level))) {
			if (unlikely(loop->polls_stale))
				evl_mark(loop, EVS_ENTER);
			else
				evl_run_lease(loop, level);
			return;
		}
		/* A task may read those files. Without interrupts, it may also wake others unseen. */
		if (level > EVSCHED_LEVEL_JOB && evl_next_leased(loop)->flags & EVSCHED_F_WATCH) {
			loop->polls_stale = true;
			if (loop->alone)
				evl_mark(loop, EVS_ENTER);
		}
	}
	if (likely(loop->last[level]))
		evl_run_list(loop, level);
}

static inline int take_turns(struct evsched_loop *loop, const struct run *run)
{
	while (loop->shared) {
		struct view view;
		unsigned int level;

		/* 1. Own lists. */
		if (loop->shared->held) {
			evl_run_lists(loop);
			if (unlikely(!loop->shared))
				break;
		}
		view = look(loop);
		level = view.level;
		if (unlikely(evs_load(loop->stop))) {
			evs_store(loop->stop, false);
			return CUT_SHORT;
		}
		if (level > EVSCHED_LEVEL_JOB) {
			int outcome = between_tasks(loop, run, &view);

			if (outcome == LOOK_AGAIN)
				continue;
			if (outcome != GO_ON)
				return outcome;
		}
		if (!has_next(loop, level)) {
			if (run->flags && !view.ready && !(view.status & EVS_SYNC))
				return FINISHED;
			if (evl_enter(loop, enter_flags(loop, run, level)))
				return loop->error;
			/* The engine's pick runs, whatever the status word says by now. */
			level = loop->shared->picked;
			if (level == EVL_NO_LEVEL) {
				if (run->flags && view.level > EVSCHED_LEVEL_JOB &&
				    !loop->shared->held)
					return FINISHED;
				continue;
			}
			loop->just_entered = true;
		}
		run_level(loop, level);
		loop->just_entered = false;
	}
	return -EPERM;
}

/* 6. Leave. The engine must retire what ran, and whoever looks on must see where the loop stands. */
static void leave(struct evsched_loop *loop)
{
	bool asked = evl_status(loop->shared) & (EVSCHED_STATUS_RECORDED | EVS_ENTER);
	bool stale = loop->embedded && (loop->marks || loop->announced != !!loop->shared->held);

	if (unlikely(loop->lease_count || asked || stale) && !loop->error)
		evl_enter(loop, EVSCHED_ENTER_NOLEASE);
	if (unlikely(loop->observer.fn))
		evl_deliver_events(loop, true);
	if (unlikely(loop->embedded))
		loop->limit = NULL;
	evs_store(loop->shared->running, 0);
	loop->running = false;
}

static noinline int finish(struct evsched_loop *loop, u32 flags, u64 until)
{
	int result = take_turns(loop, &(struct run){ flags, until });

	if (loop->shared)
		leave(loop);
	return result;
}

static inline bool is_empty(const struct evsched_loop *loop)
{
	return loop->shared && !loop->embedded &&
	       !(loop->shared->status | loop->shared->held | loop->marks | loop->guard |
		 loop->referenced);
}

static __always_inline int run_loop(struct evsched_loop *loop, u32 flags, u64 budget)
{
	u64 until = budget;

	if (unlikely(evl_unusable(loop) || loop->running))
		return evl_unusable(loop) ?: -EDEADLK;
	if (budget && budget != NO_BUDGET)
		until = evs_later(evl_clock(loop), evs_min(budget, EVS_NEVER));
	if (unlikely(loop->has_budget != (budget != NO_BUDGET))) {
		loop->has_budget = !loop->has_budget;
		evl_set_guard(loop);
	}
	loop->running = true;
	if (budget != NO_BUDGET)
		loop->has_run_task = false;
	loop->turn = (struct evl_turn){ .in_checkpoint = true };
	/* A task posted since the last enter ends an idle period, which the engine must learn. */
	if (flags && loop->shared->armed != EVS_NEVER)
		evl_mark(loop, EVS_ENTER);

	/* Step 1 is all that a run of own plain items needs. */
	evl_run_lists(loop);
	if (unlikely(!is_empty(loop)))
		return finish(loop, flags, until);
	evs_store(loop->shared->running, 0);
	loop->running = false;
	return FINISHED;
}

int evsched_run(struct evsched_loop *loop)
{
	return run_loop(loop, 0, NO_BUDGET);
}

int evsched_dispatch(struct evsched_loop *loop, uint64_t budget)
{
	return run_loop(loop, EVSCHED_ENTER_NOWAIT, budget);
}

/* The kick reaches a streak through the status word, and ends a sleep. */
void evsched_stop(struct evsched_loop *loop)
{
	int saved = errno;

	if (!loop->shared)
		return;
	__atomic_store_n(&loop->stop, true, __ATOMIC_SEQ_CST);
	evl_call(loop, EVSCHED_IOC_KICK, 0);
	errno = saved;
}
