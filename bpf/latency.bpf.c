// SPDX-License-Identifier: GPL-2.0
/* Histograms of wait and run time. Needs no BTF, of the module or of the kernel. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "latency.h"

char LICENSE[] SEC("license") = "GPL";

/* Fixed before loading, so the verifier removes the code that they turn off. */
const volatile __u64 only_loop;
const volatile __u32 by;
const volatile __u32 queue_slots; /* in a half, as are the next */
const volatile __u32 group_slots;

__u32 half_start; /* the first slot of the half in use */
__u64 groups_taken[2]; /* counts on past group_slots */
__u64 lost;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct latency_slot));
} slots SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__type(key, struct latency_key);
	__type(value, __u32);
} groups SEC(".maps");

struct token {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} token SEC(".maps");

/* An update of a map of maps returns only when the programs that were running have ended. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 1);
	__type(key, __u32);
	__array(values, struct token);
} fence SEC(".maps");

/* When the group slots run out, a new group's samples still count for their queue. */
static __always_inline __u32 group_slot(const struct bpf_raw_tracepoint_args *ctx, __u32 start,
					__u32 queue_slot)
{
	const struct evsched_event *event = (const void *)ctx->args[0];
	struct latency_key key;
	struct latency_slot *slot;
	const __u32 *known;
	__u64 taken;
	__u32 index;

	__builtin_memset(&key, 0, sizeof(key));
	key.queue_slot = queue_slot;
	if (by == LATENCY_BY_LABEL)
		bpf_probe_read_kernel(key.label, sizeof(key.label), event->label);
	else if (by == LATENCY_BY_PRIO)
		bpf_probe_read_kernel(&key.prio, sizeof(key.prio), &event->prio);
	else
		key.loop = ctx->args[1];

	known = bpf_map_lookup_elem(&groups, &key);
	if (known)
		return *known;

	taken = __sync_fetch_and_add(start ? &groups_taken[1] : &groups_taken[0], 1);
	if (taken >= group_slots)
		return queue_slot;
	index = start + queue_slots + taken;
	slot = bpf_map_lookup_elem(&slots, &index);
	if (!slot)
		return queue_slot;
	slot->key = key;
	/* If this fails, the group's next sample takes another slot, and the loader adds them up. */
	bpf_map_update_elem(&groups, &key, &index, BPF_NOEXIST);
	return index;
}

static __always_inline void record(struct latency_hist *hist, __u64 ns)
{
	__u64 bucket = bucket_of(ns);

	hist->sum += ns;
	if (ns > hist->max)
		hist->max = ns;
	if (~ns > hist->not_min)
		hist->not_min = ~ns;
	/* Always true, which the compiler may know and the verifier may not. */
	barrier_var(bucket);
	if (bucket < BUCKETS)
		hist->buckets[bucket]++;
}

/* The waits of an interval's missed beats that are still to be recorded. */
struct missed {
	struct latency_hist *hist;
	__u64 longest;
	__u64 period;
};

static long record_missed(__u32 step __attribute__((unused)), void *arg)
{
	struct missed *missed = arg;
	const struct beats beats = beats_in_bucket(missed->longest, missed->period);
	struct latency_hist *hist = missed->hist;
	__u64 bucket = bucket_of(missed->longest);

	hist->sum += beats.sum;
	if (~beats.shortest > hist->not_min)
		hist->not_min = ~beats.shortest;
	barrier_var(bucket);
	if (bucket < BUCKETS)
		hist->buckets[bucket] += beats.count;
	missed->longest = beats.shortest - missed->period;
	return beats.shortest < missed->period;
}

/* The end of a callback repeats its wait, so one tracepoint gives both times. */
SEC("raw_tp/evsched_ran")
int latency(const struct bpf_raw_tracepoint_args *ctx)
{
	struct latency_slot *slot;
	__u32 start, index;

	if (only_loop && ctx->args[1] != only_loop)
		return 0;

	start = *(volatile __u32 *)&half_start;
	index = start + bpf_get_smp_processor_id() * EVSCHED_KINDS + ctx->args[2];
	if (by != LATENCY_BY_QUEUE)
		index = group_slot(ctx, start, index);
	slot = bpf_map_lookup_elem(&slots, &index);
	if (!slot) {
		__sync_fetch_and_add(&lost, 1);
		return 0;
	}
	record(&slot->wait, ctx->args[3]);
	record(&slot->run, ctx->args[4]);
	if (ctx->args[5] && ctx->args[3] >= ctx->args[5])
		bpf_loop(BUCKETS, record_missed,
			 &(struct missed){ &slot->wait, ctx->args[3] - ctx->args[5], ctx->args[5] },
			 0);
	return 0;
}
