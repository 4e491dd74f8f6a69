/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The frame of a scheduling policy. Include it and define policy_key() and policy_ran(); they see
 * only the tasks of the loop that the policy was loaded for, one call at a time. Each loop has its
 * own copy of the policy's variables and tables.
 *
 *	clang -target bpf -O2 -g -I/usr/include/$(cc -print-multiarch) -c mine.bpf.c -o mine.bpf.o
 */
#ifndef EVSCHED_POLICY_H
#define EVSCHED_POLICY_H

#include <linux/bpf.h>
#include <linux/evsched_event.h>
#include <bpf/bpf_helpers.h>

#define POLICY_USEC    1000ULL
#define POLICY_MSEC    1000000ULL
#define POLICY_KEY_MAX 0x7fffffffffffffffULL

/**
 * policy_key() - place a task that has become ready
 * @task: the task; a copy, whose fields can be the keys of tables
 *
 * Return: its sort key. The lowest runs first, and creation breaks ties. A key above
 * POLICY_KEY_MAX counts as that.
 */
static __always_inline __u64 policy_key(const struct evsched_policy_ctx *task);

/**
 * policy_ran() - learn from a task that has ended
 * @task: the task, with its run time and the key that it had
 */
static __always_inline void policy_ran(const struct evsched_policy_ctx *task);

/* The type of a table's key for @task->label. */
struct policy_label {
	char text[EVSCHED_LABEL_SIZE];
};

/* Defines a table that forgets its least recently used entries when it is full. */
#define POLICY_TABLE(name, key_type, value_type, entries) \
	struct {                                          \
		__uint(type, BPF_MAP_TYPE_LRU_HASH);      \
		__uint(max_entries, entries);             \
		__type(key, key_type);                    \
		__type(value, value_type);                \
	} name SEC(".maps")

/* The entry of @table for the key at @at, all zero if it is new. NULL if it cannot be made. */
#define policy_entry(table, at)                                                    \
	({                                                                         \
		const void *at_ = (at);                                            \
		typeof((table).value) entry_ = bpf_map_lookup_elem(&(table), at_); \
		typeof(*entry_) zero_;                                             \
                                                                                   \
		if (!entry_) {                                                     \
			__builtin_memset(&zero_, 0, sizeof(zero_));                \
			bpf_map_update_elem(&(table), at_, &zero_, BPF_NOEXIST);   \
			entry_ = bpf_map_lookup_elem(&(table), at_);               \
		}                                                                  \
		entry_;                                                            \
	})

/* A moving average over about eight samples. An @average of 0 means that there was none yet. */
static __always_inline __u64 policy_average(__u64 average, __u64 sample)
{
	return average ? average - average / 8 + sample / 8 : sample;
}

char policy_license[] SEC("license") = "GPL";

/* The loader finds this by its section, and refuses an object without it. */
const volatile __u64 policy_loop SEC(".rodata.evsched");

SEC("raw_tp.w/evsched_policy")
int evsched_policy(struct bpf_raw_tracepoint_args *args)
{
	struct evsched_policy_ctx *ctx = (void *)args->args[0];
	struct evsched_policy_ctx task;
	__u64 key;

	/* Every policy is called for every loop that has one. */
	if (ctx->loop != policy_loop)
		return 0;

	task = *ctx;
	if (task.op == EVSCHED_POLICY_READY) {
		key = policy_key(&task);
		ctx->key = key < POLICY_KEY_MAX ? key : POLICY_KEY_MAX;
	} else {
		policy_ran(&task);
	}
	ctx->handled = 1;
	return 0;
}

#endif
