// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Rule 5 in a policy's hands. All that a policy can do is give keys to ready tasks, so it cannot
 * lose an item or reach into a checkpoint or a frame.
 */
#include "item.h"

/* Nobody answers once the program has detached, and the default order returns. */
static bool ask(struct evs_core *core, u32 op, const struct evsched_event *task, u32 deadline_us,
		struct evs_sender *sender, u64 *key)
{
	struct evsched_policy_ctx ctx = {
		.op = op,
		.id = task->id,
		.now = core->now,
		.due = task->due,
		.deadline = deadline_us ? evs_later(task->due, deadline_us * 1000ULL) : 0,
		.run_ns = op == EVSCHED_POLICY_RAN ? task->value : 0,
		.key = *key,
		.prio = task->prio,
	};

	memcpy(ctx.label, task->label, sizeof(ctx.label));
	evs_host_policy(core, &ctx, sender);
	*key = evs_min(ctx.key, EVS_NEVER);
	core->settings[EVSCHED_SET_POLICY] = ctx.handled != 0;
	return ctx.handled;
}

static void sort_one(struct evs_core *core, unsigned int level)
{
	struct evs_item *item = evs_oldest_task(core, level);
	const struct evsched_slot *slot;
	struct evsched_event task;
	u64 key = 0;

	if (!item) {
		item = evs_top(core, level)->item;
		evs_rekey(core, level, item, evs_due_of(core, item));
		return;
	}
	evs_take_task(core, level, item);
	slot = evs_slot_of(core, item);
	if (evs_describe(core, slot, evs_id_of(core, item), EVSCHED_EV_WAITING, &task) &&
	    !ask(core, EVSCHED_POLICY_READY, &task, evs_load(slot->deadline_us),
		 evs_sender_of(item), &key)) {
		evs_queue_task(core, item, level, task.due);
		return;
	}
	item->state = EVS_IN_POLICY;
	evs_push(core, EVS_SORTED, item, key);
}

/* Moves a batch of ready tasks into the policy's order or out of it. Says if more remain. */
bool evs_sort_tasks(struct evs_core *core)
{
	for (unsigned int i = 0; i < EVS_WORK_BATCH; i++) {
		struct evs_item *item;

		if (core->settings[EVSCHED_SET_POLICY]) {
			u32 ready = evs_ready_tasks(core);

			if (!ready)
				return false;
			sort_one(core, evs_first_bit(ready));
			continue;
		}
		if (!(core->heaped & EVS_BIT(EVS_SORTED)))
			return false;
		item = evs_top(core, EVS_SORTED)->item;
		evs_unheap(core, EVS_SORTED, item);
		evs_queue_task(core, item, item->level, evs_due_of(core, item));
	}
	return true;
}

void evs_policy_ran(struct evs_core *core, const struct evsched_event *end)
{
	u64 key = core->policy_key;

	if (end->kind == EVSCHED_TASK || end->flags & EVSCHED_F_TIMED_OUT)
		ask(core, EVSCHED_POLICY_RAN, end, 0, core->journal.started_sender, &key);
}
