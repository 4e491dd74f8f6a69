// SPDX-License-Identifier: GPL-2.0
/*
 * Shortest job first, by the run times learned for each label. A label that has never run goes
 * first, so that it is learned. This gives the least mean wait, and can starve long tasks.
 */
#include <evsched_policy.h>

struct history {
	__u64 run_ns; /* the average */
	__u64 key;
};

POLICY_TABLE(labels, struct policy_label, struct history, 16384);

static __u64 policy_key(const struct evsched_policy_ctx *task)
{
	const struct history *history = bpf_map_lookup_elem(&labels, task->label);

	return history ? history->key : 0;
}

static void policy_ran(const struct evsched_policy_ctx *task)
{
	struct history *history = policy_entry(labels, task->label);
	__u64 slack;

	if (!history)
		return;
	history->run_ns = policy_average(history->run_ns, task->run_ns);

	/* A key that followed every jitter would shuffle the tasks of one label. */
	slack = history->key / 4;
	if (history->run_ns > history->key + slack || history->run_ns < history->key - slack)
		history->key = history->run_ns;
}
