// SPDX-License-Identifier: GPL-2.0
/*
 * Equal shares of the loop's time among the sending processes, whatever their priorities:
 * start-time fair queueing. A key is the time that the sender will have used when the task
 * starts. A sender that was quiet rejoins at the present, so it cannot save up a share.
 */
#include <evsched_policy.h>

#define FIRST_GUESS (100 * POLICY_USEC)

struct sender {
	__u64 next_key;
	__u64 run_ns; /* the average; a key is needed before its task's own time is known */
};

POLICY_TABLE(senders, __u32, struct sender, 16384);

static __u64 present; /* the highest key that has run */

static __u64 policy_key(const struct evsched_policy_ctx *task)
{
	struct sender *sender = policy_entry(senders, &task->pid);
	__u64 key;

	if (!sender)
		return present;
	key = sender->next_key > present ? sender->next_key : present;
	sender->next_key = key + (sender->run_ns ?: FIRST_GUESS);
	return key;
}

static void policy_ran(const struct evsched_policy_ctx *task)
{
	struct sender *sender = policy_entry(senders, &task->pid);

	if (task->key > present)
		present = task->key;
	if (sender)
		sender->run_ns = policy_average(sender->run_ns, task->run_ns);
}
