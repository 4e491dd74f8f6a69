// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What is ready, and what runs next. The rules' numbers are those of docs/contract.md. */
#include "internal.h"

/* Callbacks started at these levels. Only the library knows; a lie misorders its own loop. */
u64 evs_ran(const struct evs_core *core, u32 levels)
{
	u64 sum = 0;

	for (; levels; levels &= levels - 1)
		sum += evs_load(core->shared->ran[evs_first_bit(levels)]);
	return sum;
}

/* Rule 6: a timer is a ready task of its own rank from its deadline on, and never before. */
u32 evs_ready_tasks(struct evs_core *core)
{
	u32 ready = core->listed & EVS_TASKS;

	for (u32 heaps = core->heaped & EVS_TASKS; heaps; heaps &= heaps - 1)
		if (evs_top(core, evs_first_bit(heaps))->key <= core->now)
			ready |= heaps & -heaps;
	return ready;
}

/* The levels at which the core holds something that could run now. */
u32 evs_ready(struct evs_core *core)
{
	u32 ready = evs_ready_tasks(core);

	/* Rule 2: ticks and jobs. Rule 3: the rest of an open frame. */
	ready |= core->listed & (EVS_CHECKPOINT | EVS_BIT(EVSCHED_LEVEL_IN_FRAME));

	/* Most of the time, that is all. */
	if (likely(!(core->heaped & EVS_BIT(EVS_SORTED)) && !(core->listed & ~ready)))
		return ready;

	/* Rule 6: a batch from outside gets a checkpoint of its own. */
	if (core->listed & (EVS_BIT(EVS_INBOX) | EVS_BIT(EVS_NOTICES)))
		ready |= EVS_ENTER;

	/* Rule 4: a due frame, behind urgent tasks until it is a period late. */
	if (evs_has(core, EVSCHED_LEVEL_FRAME))
		ready |= evs_frame_ready(core);

	/* Rule 5: under a policy, its choice stands for all tasks. */
	if (unlikely(core->heaped & EVS_BIT(EVS_SORTED)))
		ready |= EVS_BIT(evs_top(core, EVS_SORTED)->item->level);

	/* Rule 7. */
	if (core->listed & (EVS_BIT(EVSCHED_LEVEL_IDLE) | EVS_BIT(EVS_NEXT_IDLE)) &&
	    evs_idle_ready(core))
		ready |= EVS_BIT(EVSCHED_LEVEL_IDLE);
	return ready;
}

/* The levels are numbered in the contract's order, so the best one runs, with one exception. */
unsigned int evs_pick(struct evs_core *core, u32 ready, bool in_jobs)
{
	/* Rule 4: however late a frame is, one waiting task runs between two frames. */
	if ((ready & EVS_DUE_FRAME) && (ready & EVS_TASKS) && evs_frame_owes_task(core))
		ready &= ~EVS_DUE_FRAME;
	return evs_next_level(ready, in_jobs);
}

/* The next time at which a timer or a frame goes up in the order. */
u64 evs_next_deadline(struct evs_core *core)
{
	u64 deadline = evs_has(core, EVSCHED_LEVEL_FRAME) ? evs_frame_deadline(core) : EVS_NEVER;

	for (u32 heaps = core->heaped & EVS_TASKS; heaps; heaps &= heaps - 1) {
		u64 due = evs_top(core, evs_first_bit(heaps))->key;

		if (due > core->now)
			deadline = evs_min(deadline, due);
	}
	return deadline;
}
