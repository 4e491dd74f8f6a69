// SPDX-License-Identifier: GPL-2.0
/*
 * Earliest deadline first. A task without a deadline gets one from its priority. Nothing that
 * falls due after a task's deadline goes before it, so no task starves.
 */
#include <evsched_policy.h>

static __u64 policy_key(const struct evsched_policy_ctx *task)
{
	if (task->deadline)
		return task->deadline;

	switch (task->prio & EVSCHED_PRIO_MASK) {
	case EVSCHED_URGENT:
		return task->due + 1 * POLICY_MSEC;
	case EVSCHED_BACKGROUND:
		return task->due + 1000 * POLICY_MSEC;
	default:
		return task->due + 100 * POLICY_MSEC;
	}
}

static void policy_ran(const struct evsched_policy_ctx *task __attribute__((unused)))
{
}
