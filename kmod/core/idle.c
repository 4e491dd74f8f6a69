// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Idle periods. One lasts until the allowance of its last callback ends, or until a task or a
 * frame runs, so a callback that keeps requesting itself does not spin.
 */
#include "internal.h"

#define ENDS_PERIOD (EVS_TASKS | EVS_BIT(EVSCHED_LEVEL_IN_FRAME))

bool evs_idle_ready(const struct evs_core *core)
{
	/* A task in the library's lists will have run by the time that the idle level matters. */
	return evs_has(core, EVSCHED_LEVEL_IDLE) || core->now >= core->idle_until ||
	       (core->held & EVS_TASKS) || evs_ran(core, ENDS_PERIOD) != core->ran_before_idle;
}

struct evs_item *evs_take_idle(struct evs_core *core)
{
	struct evs_item *item;

	if (!evs_has(core, EVSCHED_LEVEL_IDLE))
		evs_move_list(core, EVS_NEXT_IDLE, EVSCHED_LEVEL_IDLE);
	item = evs_item_of(core->lists[EVSCHED_LEVEL_IDLE].next);
	evs_unqueue(core, item);
	/* Its timeout may have hidden timers that were put off, and would cut the allowance. */
	if (evs_refile(core, EVSCHED_LEVEL_NORMAL)) {
		item->state = EVS_LEASED;
		evs_requeue(core, item);
		return NULL;
	}

	core->idle_until = evs_min(evs_later(core->now, EVSCHED_IDLE_MAX), evs_next_deadline(core));
	evs_store(core->shared->idle_until, core->idle_until);
	core->ran_before_idle = evs_ran(core, ENDS_PERIOD);
	return item;
}

/* From here on it is a timer like any other, which only its flag tells apart. */
void evs_time_out(struct evs_core *core, struct evs_item *item, u64 timeout)
{
	struct evsched_slot *slot = evs_slot_of(core, item);

	evs_unlist(core, item);
	slot->flags |= EVSCHED_F_TIMED_OUT;
	slot->due = timeout;
	item->level = EVSCHED_LEVEL_NORMAL;
	if (item->type & EVS_SENT) {
		core->ports.pending_at[EVSCHED_LEVEL_IDLE]--;
		core->ports.pending_at[EVSCHED_LEVEL_NORMAL]++;
	}
}
