// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One enter. Its steps have the letters that docs/architecture.md gives them. */
#include "item.h"

int evs_enter(struct evs_core *core, u32 flags)
{
	int error = 0;

	if (flags & ~EVSCHED_ENTER_FLAGS)
		return -EINVAL;
	core->counters.enters++;

	/* a. Take the notes. */
	if (unlikely(evs_load(core->shared->journal_tail) != core->journal.head))
		error = evs_take_notes(core, true);
	if (unlikely(error || flags & EVSCHED_ENTER_INSIDE))
		return error ?: evs_take_submissions(core);

	/* b. Settle the lease. */
	if (core->lease_count)
		evs_settle_lease(core);
	core->picked = EVSCHED_LEVELS;

	/* c. Take the submissions. */
	error = evs_take_submissions(core);
	core->held = evs_load(core->shared->held) & (EVS_CHECKPOINT | EVS_TASKS);
	if (unlikely(core->frames.running))
		evs_end_frame_if_done(core);
	return error;
}

/* g. Publish. */
static enum evs_step done(struct evs_core *core, u32 status)
{
	evs_publish(core, status);
	evs_call_sender(core);
	return EVS_STEP_DONE;
}

/* With time to spare, the next deadline is made exact. Says whether any timer had to move. */
static bool refile_timers(struct evs_core *core)
{
	for (u32 heaps = core->heaped & EVS_TASKS; heaps; heaps &= heaps - 1)
		if (evs_refile(core, evs_first_bit(heaps)))
			return true;
	return false;
}

static enum evs_step wait_for_work(struct evs_core *core, u32 flags)
{
	done(core, 0);
	if (flags & EVSCHED_ENTER_NOWAIT)
		return EVS_STEP_DONE;
	if (core->kicked) {
		core->kicked = false;
		return EVS_STEP_DONE;
	}
	if (!core->is_virtual || core->armed == EVS_NEVER) {
		core->asleep = true;
		return EVS_STEP_SLEEP;
	}
	core->now = core->armed;
	evs_store(core->shared->clock, core->now);
	return EVS_STEP_AGAIN;
}

static enum evs_step ask_for_polls(struct evs_core *core)
{
	core->polls_asked = true;
	return EVS_STEP_POLL;
}

/* f. Lend what the core holds at that level. The library may have something older. */
static enum evs_step lend(struct evs_core *core, unsigned int level, u32 ready)
{
	if (level == EVSCHED_LEVEL_ENTER && !evs_has(core, EVS_NOTICES)) {
		evs_open_inbox(core);
		level = evs_next_level(core->listed & EVS_CHECKPOINT, false);
	} else if (EVS_BIT(level) & EVS_DUE_FRAME) {
		evs_open_frame(core);
		level = EVSCHED_LEVEL_IN_FRAME;
	} else if (!(ready & EVS_BIT(level))) {
		core->picked = level;
		return done(core, 0);
	}
	evs_fill_lease(core, level);
	if (unlikely(!core->lease_count)) {
		evs_refile(core, level);
		return EVS_STEP_AGAIN;
	}
	core->picked = level;
	return core->poll_count ? ask_for_polls(core) : done(core, 0);
}

/* e. Pick a level, or sleep. */
static enum evs_step pick(struct evs_core *core, u32 flags)
{
	u32 ready = evs_ready(core);
	unsigned int level = evs_pick(core, ready | core->held, flags & EVSCHED_ENTER_IN_JOBS);

	if (level > EVSCHED_LEVEL_JOB) {
		if (flags & EVSCHED_ENTER_CHECKPOINT)
			return done(core, 0);
		/* Rule 10. */
		if (flags & EVSCHED_ENTER_UNREF && !evs_kept(core))
			return done(core, 0);
	}
	if (level >= EVSCHED_LEVEL_IDLE && refile_timers(core))
		return EVS_STEP_AGAIN;
	return level == EVSCHED_LEVELS ? wait_for_work(core, flags) : lend(core, level, ready);
}

enum evs_step evs_step(struct evs_core *core, u32 flags)
{
	core->asleep = false;
	/* d. Poll the watches that ran or changed. Those that are lent come back here too. */
	if (core->poll_count) {
		if (!core->polls_asked)
			return ask_for_polls(core);
		if (evs_take_polls(core))
			evs_confirm_watches(core);
		if (core->picked != EVSCHED_LEVELS && !(flags & EVSCHED_ENTER_INSIDE)) {
			if (core->lease_count)
				return done(core, 0);
			core->picked = EVSCHED_LEVELS;
			return EVS_STEP_AGAIN;
		}
	}
	if (unlikely(flags & (EVSCHED_ENTER_NOLEASE | EVSCHED_ENTER_INSIDE)))
		return done(core, flags & EVSCHED_ENTER_INSIDE ? core->status : 0);

	if (unlikely(core->settings[EVSCHED_SET_POLICY] || core->heaped & EVS_BIT(EVS_SORTED))) {
		/* The library has yet to hand over its tasks. */
		if (core->settings[EVSCHED_SET_POLICY] && core->held & EVS_TASKS)
			return done(core, EVS_SYNC);
		if (evs_sort_tasks(core))
			return EVS_STEP_AGAIN;
	}
	return pick(core, flags);
}
