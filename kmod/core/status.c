// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The status word: what the library must know of the core in order to run without entering. */
#include "internal.h"

/* Rule 10: what keeps a loop running, apart from the owner's referenced items. */
bool evs_kept(const struct evs_core *core)
{
	return core->keepers || core->outside_count || evs_has(core, EVSCHED_LEVEL_IN_FRAME) ||
	       (core->lease_count && core->lease_level == EVSCHED_LEVEL_IN_FRAME);
}

/* Behind a deadline that has passed, others may pass with no interrupt. */
static bool timer_due(const struct evs_core *core)
{
	for (u32 heaps = core->heaped & EVS_TASKS; heaps; heaps &= heaps - 1)
		if (evs_top(core, evs_first_bit(heaps))->key <= core->now)
			return true;
	return false;
}

/* Arms the next deadline, and returns what the status word must show of the queues. */
static u32 survey(struct evs_core *core)
{
	u32 status;

	core->armed = EVS_NEVER;
	if (!(core->listed | core->heaped))
		return 0;
	status = evs_ready(core);
	core->armed = evs_next_deadline(core);
	if (evs_has(core, EVS_NEXT_IDLE) && !(status & EVS_BIT(EVSCHED_LEVEL_IDLE)))
		core->armed = evs_min(core->armed, core->idle_until);
	if (timer_due(core))
		status |= EVSCHED_STATUS_STAMP;
	if (evs_has(core, EVS_NOTICES))
		status |= EVSCHED_STATUS_NOTICE;
	return status;
}

static u32 observation(struct evs_core *core)
{
	if (evs_needs_every_item(core))
		return EVS_SYNC | EVSCHED_STATUS_OBSERVED | EVSCHED_STATUS_TIMED;
	/* Nothing starts from the pool until what was lent has been retired. */
	return EVSCHED_STATUS_TIMED | (core->lease_count || core->unfinished ? EVS_SYNC : 0);
}

/* Only an enter clears bits; everything else adds to them. */
void evs_publish(struct evs_core *core)
{
	struct evsched_shared *shared = core->shared;
	u32 status = survey(core);

	if (core->observed)
		status |= observation(core);
	if (unlikely(core->lease_repeats) && core->lease_count)
		status |= EVSCHED_STATUS_STAMP;
	if (evs_kept(core))
		status |= EVSCHED_STATUS_KEEP;
	/* What is still running has to be retired when it ends, and may then bring a deadline. */
	if (unlikely(core->unfinished))
		status |= EVS_ENTER | EVSCHED_STATUS_STAMP;
	/* Only the checkpoint of a frame's last callback is left, and its end has to be timed. */
	if (unlikely(core->frames.running) && !evs_has(core, EVSCHED_LEVEL_IN_FRAME) &&
	    !(core->lease_count && core->lease_level == EVSCHED_LEVEL_IN_FRAME))
		status |= EVS_ENTER;
	/* A start that was reported needs its end, also if observation has stopped since. */
	if (core->started.type == EVSCHED_EV_START)
		status |= EVS_SYNC;

	core->status = status;
	evs_store(shared->now, core->now);
	evs_store(shared->armed, core->armed);
	evs_store(shared->lease_count, core->lease_count);
	evs_store(shared->lease_level, core->lease_level);
	evs_store(shared->status, status);
}

void evs_ask_for_enter(struct evs_core *core)
{
	/* Until then the next deadline is unknown, and no interrupt marks it. */
	evs_arrived(core, EVS_ENTER | EVSCHED_STATUS_STAMP);
}

void evs_deadline_passed(struct evs_core *core)
{
	core->armed = EVS_NEVER;
	evs_ask_for_enter(core);
}

/* Ends the current sleep, or else the next. */
void evs_kick(struct evs_core *core)
{
	core->kicked = true;
	evs_arrived(core, EVS_SYNC);
}

void evs_set_observed(struct evs_core *core, bool observed)
{
	core->observed = observed;
	evs_arrived(core, EVS_SYNC | (observed ? observation(core) : 0));
}

void evs_add_keepers(struct evs_core *core, int count)
{
	core->keepers += count;
	evs_arrived(core, core->keepers ? EVSCHED_STATUS_KEEP : EVS_ENTER);
}
