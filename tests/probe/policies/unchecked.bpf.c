// SPDX-License-Identifier: GPL-2.0
/* The commonest mistake, which the verifier refuses: a table's entry can be NULL. */
#include <evsched_policy.h>

POLICY_TABLE(counts, __u32, __u64, 16);

static __u64 policy_key(const struct evsched_policy_ctx *task)
{
	return ++*(__u64 *)bpf_map_lookup_elem(&counts, &task->pid);
}

static void policy_ran(const struct evsched_policy_ctx *task __attribute__((unused)))
{
}
