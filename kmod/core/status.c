// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The status word: what the library must know of the core in order to run without entering. */
#include "internal.h"

static bool frame_has_more(const struct evs_core *core)
{
	return evs_has(core, EVSCHED_LEVEL_IN_FRAME) ||
	       (core->lease_count && core->picked == EVSCHED_LEVEL_IN_FRAME);
}

/* Rule 10: what keeps a loop running, apart from the owner's referenced items. */
bool evs_kept(const struct evs_core *core)
{
	return core->keepers || core->ports.pending || frame_has_more(core);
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
	if (core->blind && core->armed != EVS_NEVER)
		status |= EVSCHED_STATUS_CLOCK;
	return status;
}

/* Works the status word out anew, on top of @status. */
void evs_publish(struct evs_core *core, u32 status)
{
	struct evsched_shared *shared = core->shared;

	status = (u16)status | core->modes | survey(core);
	if (unlikely(core->settings[EVSCHED_SET_POLICY]))
		status |= EVSCHED_STATUS_POLICY;
	if (unlikely(core->lease_repeats) && core->lease_count)
		status |= EVSCHED_STATUS_STAMP;
	if (evs_kept(core))
		status |= EVSCHED_STATUS_KEEP;
	/* Only the checkpoint of a frame's last callback is left, and its end has to be timed. */
	if (unlikely(core->frames.running) && !frame_has_more(core))
		status |= EVS_ENTER;

	core->status = status;
	evs_store(shared->now, core->now);
	evs_store(shared->armed, core->armed);
	evs_store(shared->seq, core->journal.seq);
	evs_store(shared->picked, core->picked);
	evs_store(shared->lease_count, core->lease_count);
	evs_store(shared->modes, (u8)(status >> 16));
	evs_show(core, 0);
}

void evs_ask_for_enter(struct evs_core *core)
{
	/* Until then the next deadline is unknown, and no interrupt marks it. */
	evs_show(core, EVS_ENTER | EVSCHED_STATUS_STAMP);
}

/* Ends the current sleep, or else the next. */
void evs_kick(struct evs_core *core)
{
	core->kicked = true;
	evs_show(core, EVS_SYNC);
}

void evs_add_keepers(struct evs_core *core, int count)
{
	core->keepers += count;
	evs_show(core, core->keepers ? EVSCHED_STATUS_KEEP : EVS_ENTER);
}
