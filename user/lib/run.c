// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The loop itself: whose turn it is, the pool's, the lease's or the engine's, and when to return. */
#include "loop.h"

#define NO_BUDGET UINT64_MAX

enum outcome {
	FINISHED,
	CUT_SHORT,
	/* Only from between_tasks(). */
	GO_ON,
	LOOK_AGAIN,
	OVER_BUDGET
};

struct turn {
	u32 flags; /* EVSCHED_ENTER_NOWAIT, or 0 */
	u64 until; /* the end of the budget */
};

/* Says whether the hook ran. */
static bool end_checkpoint(struct evsched_loop *loop)
{
	/* A copy, since the hook may remove itself. */
	const struct evl_hook hook = loop->hooks[EVSCHED_ON_CHECKPOINT];

	loop->in_checkpoint = false;
	if (unlikely(loop->watches) && loop->engine->ops->kind == EVSCHED_ENGINE_USER)
		evl_mark(loop, EVS_ENTER);
	if (hook.fn)
		hook.fn(loop, hook.arg);
	return hook.fn;
}

static bool over_budget(const struct evsched_loop *loop, const struct turn *turn, u32 ready)
{
	return loop->has_budget && loop->has_run_task &&
	       !(ready & EVS_BIT(EVSCHED_LEVEL_IN_FRAME)) &&
	       (!turn->until || evl_clock(loop) >= turn->until);
}

/* A request to enter need not mean that anything is ready. */
static int stop_for_budget(struct evsched_loop *loop, u32 ready)
{
	if (ready == EVS_ENTER) {
		if (evl_enter(loop, EVSCHED_ENTER_NOLEASE))
			return loop->error;
		ready = evl_status(loop) & EVSCHED_STATUS_LEVELS & ~EVS_SYNC;
	}
	return ready ? CUT_SHORT : FINISHED;
}

static u32 enter_flags(const struct evsched_loop *loop, const struct turn *turn, unsigned int level)
{
	if (level <= EVSCHED_LEVEL_JOB)
		return EVSCHED_ENTER_CHECKPOINT | (loop->in_jobs ? EVSCHED_ENTER_IN_JOBS : 0);
	return turn->flags ?: evl_referenced(loop) ? 0 : EVSCHED_ENTER_UNREF;
}

/* Whether the engine must be asked before the next task, though nothing says so yet. */
static bool must_ask(const struct evsched_loop *loop, const struct turn *turn)
{
	u64 armed = loop->shared->armed;

	if (loop->polls && armed != EVS_NEVER && evl_clock(loop) >= armed)
		return true;
	return !turn->flags && loop->leased & EVS_TASKS && evl_lease_in_doubt(loop);
}

/* No tick or job is left. */
static __always_inline enum outcome between_tasks(struct evsched_loop *loop,
						  const struct turn *turn, u32 status, u32 ready)
{
	bool plain = !(loop->guard | loop->unreferenced);
	u32 unsent = loop->unsent;

	loop->in_jobs = false;
	if (unlikely(!plain) && loop->in_checkpoint &&
	    (end_checkpoint(loop) || loop->unsent != unsent))
		return LOOK_AGAIN;
	if (!(status & EVSCHED_STATUS_KEEP) && !evl_referenced(loop) && !turn->flags)
		return FINISHED;
	if (likely(plain))
		return GO_ON;
	if (!((status | unsent) & EVS_ENTER) && must_ask(loop, turn)) {
		evl_mark(loop, EVS_ENTER);
		return LOOK_AGAIN;
	}
	return over_budget(loop, turn, ready) ? OVER_BUDGET : GO_ON;
}

static inline int take_turns(struct evsched_loop *loop, const struct turn *turn)
{
	struct evsched_shared *shared = loop->shared;

	while (loop->shared) {
		u32 status = evl_status(loop);
		u32 engine = (status & EVSCHED_STATUS_LEVELS) | loop->unsent;
		u32 ready = (engine & ~EVS_SYNC) | shared->held | loop->leased;
		unsigned int level = evs_next_level(ready, loop->in_jobs);

		if (unlikely(evs_load(loop->stop))) {
			evs_store(loop->stop, false);
			return CUT_SHORT;
		}
		if (level > EVSCHED_LEVEL_JOB) {
			enum outcome outcome = between_tasks(loop, turn, status, ready);

			if (outcome == LOOK_AGAIN)
				continue;
			if (outcome != GO_ON)
				return outcome == OVER_BUDGET ? stop_for_budget(loop, ready) :
								FINISHED;
		}

		if (likely(!(engine & EVS_SYNC))) {
			if (loop->leased == EVS_BIT(level)) {
				evl_run_lease(loop);
				continue;
			}
			if (shared->held & ~engine & EVS_BIT(level)) {
				evl_run_pool(loop, level, status & EVSCHED_STATUS_TIMED);
				continue;
			}
			if (!ready && turn->flags)
				return FINISHED;
		}

		/* Where both sides hold items of a level, the engine merges them by age. */
		if (shared->held & engine & EVS_BIT(level))
			evl_spill(loop, EVS_BIT(level));
		if (evl_enter(loop, enter_flags(loop, turn, level)))
			return loop->error;
		/* The first entry is the engine's pick, whatever the status word says by now. */
		if (loop->leased)
			evl_run_lease(loop);
		else if (shared->spill)
			evl_spill(loop, shared->spill);
		else if (turn->flags && level > EVSCHED_LEVEL_JOB && !shared->held)
			return FINISHED;
	}
	return -EPERM;
}

/* The engine must retire what ran, and whoever looks on must see where the loop stands. */
static void leave(struct evsched_loop *loop)
{
	bool asked = evl_status(loop) & (EVSCHED_STATUS_TIMED | EVS_ENTER);
	bool stale = loop->embedded && (loop->unsent || loop->announced != !!loop->shared->held);

	if (unlikely(loop->lease_count || asked || stale) && !loop->error)
		evl_enter(loop, EVSCHED_ENTER_NOLEASE);
	if (unlikely(loop->observer.fn))
		evl_deliver_events(loop, 0, true);
	if (unlikely(loop->embedded))
		evl_expire_stamp(loop);
	evs_store(loop->shared->running, 0);
	loop->running = false;
}

static int run(struct evsched_loop *loop, u32 flags, u64 budget)
{
	struct turn turn = { .flags = flags, .until = budget };
	int result = evl_unusable(loop);

	if (result || loop->running)
		return result ?: -EDEADLK;
	if (budget && budget != NO_BUDGET)
		turn.until = evs_later(evl_clock(loop), evs_min(budget, EVS_NEVER));
	loop->has_budget = budget != NO_BUDGET;
	evl_set_guard(loop);
	loop->running = true;
	loop->has_run_task = false;
	loop->in_checkpoint = true;
	loop->in_jobs = false;
	/* A task posted since the last enter ends an idle period, which the engine must learn. */
	if (flags && loop->shared->armed != EVS_NEVER)
		evl_mark(loop, EVS_ENTER);

	result = take_turns(loop, &turn);
	if (loop->shared)
		leave(loop);
	return result;
}

int evsched_run(struct evsched_loop *loop)
{
	return run(loop, 0, NO_BUDGET);
}

int evsched_dispatch(struct evsched_loop *loop, uint64_t budget)
{
	return run(loop, EVSCHED_ENTER_NOWAIT, budget);
}

/* The kick reaches the fast paths through the status word, and ends a sleep. */
void evsched_stop(struct evsched_loop *loop)
{
	int saved = errno;

	if (!loop->shared)
		return;
	__atomic_store_n(&loop->stop, true, __ATOMIC_SEQ_CST);
	evl_call(loop, EVSCHED_IOC_KICK, 0);
	errno = saved;
}
