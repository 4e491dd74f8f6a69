// SPDX-License-Identifier: GPL-2.0
/* The youngest task first: the opposite of the default within a rank. */
#include <evsched_policy.h>

static __u64 policy_key(const struct evsched_policy_ctx *task)
{
	return POLICY_KEY_MAX - task->id;
}

static void policy_ran(const struct evsched_policy_ctx *task __attribute__((unused)))
{
}
