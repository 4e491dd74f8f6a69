// SPDX-License-Identifier: GPL-2.0
/*
 * Reports the time that one loop's thread spends off the CPU, and who held the CPU while it was
 * runnable. A stretch is reported as it ends, so all of them precede the thread's next event.
 */
#include <linux/bpf.h>
#include <linux/evsched_event.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>

#include "offcpu.h"

char LICENSE[] SEC("license") = "GPL";

#define TASK_RUNNING 0

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct rq {
	struct task_struct *curr;
};

struct cfs_rq {
	struct rq *rq;
};

struct sched_entity {
	struct cfs_rq *cfs_rq;
};

struct thread_info {
	__u32 cpu;
};

struct task_struct {
	struct thread_info thread_info;
	unsigned int __state;
	struct sched_entity se;
	int pid;
	int tgid;
	char comm[OFFCPU_COMM_SIZE];
};
#pragma clang attribute pop

const volatile __u64 loop;

/* The lock of the thread's run queue, which the scheduler holds at each tracepoint, guards these. */
int thread;
__u32 state;
__u32 cpu;
__u64 since;
__u32 lost;

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4 << 20);
} records SEC(".maps");

static __always_inline int is_thread(const struct task_struct *task)
{
	return thread && BPF_CORE_READ(task, pid) == thread;
}

/* The loader polls: waking it from within the scheduler would itself preempt the loop. */
static __always_inline void report(__u32 spent, const struct task_struct *holder)
{
	struct offcpu_record record = {
		.from = since,
		.to = bpf_ktime_get_ns(),
		.state = spent,
		.cpu = cpu,
		.lost = lost,
	};

	if (holder)
		record.pid = BPF_CORE_READ(holder, tgid);
	if (record.pid)
		BPF_CORE_READ_STR_INTO(&record.comm, holder, comm);
	if (bpf_ringbuf_output(&records, &record, sizeof(record), BPF_RB_NO_WAKEUP))
		lost++;
	since = record.to;
}

/* A loop may pass from thread to thread, and need not have had one when the probe came. */
SEC("raw_tp/evsched_start")
int on_start(const struct bpf_raw_tracepoint_args *ctx)
{
	int current = (int)bpf_get_current_pid_tgid();

	if (ctx->args[1] != loop)
		return 0;
	state = OFFCPU_RUNNING;
	if (current != thread) {
		report(OFFCPU_RUNNING, NULL);
		thread = current;
	}
	return 0;
}

SEC("raw_tp/sched_switch")
int on_switch(const struct bpf_raw_tracepoint_args *ctx)
{
	const struct task_struct *prev = (const void *)ctx->args[1];
	const struct task_struct *next = (const void *)ctx->args[2];
	const __u8 preempted = ctx->args[0];

	if (is_thread(prev)) {
		since = bpf_ktime_get_ns();
		cpu = bpf_get_smp_processor_id();
		if (preempted || BPF_CORE_READ(prev, __state) == TASK_RUNNING)
			state = OFFCPU_RUNNABLE;
		else
			state = OFFCPU_ASLEEP;
	} else if (is_thread(next)) {
		cpu = bpf_get_smp_processor_id();
		report(state == OFFCPU_ASLEEP ? OFFCPU_ASLEEP : OFFCPU_RUNNABLE, prev);
		state = OFFCPU_RUNNING;
	} else if (state == OFFCPU_RUNNABLE && cpu == bpf_get_smp_processor_id()) {
		report(OFFCPU_RUNNABLE, prev);
	}
	return 0;
}

/* A thread that is woken before it has left the CPU has not slept. */
SEC("raw_tp/sched_wakeup")
int on_wakeup(const struct bpf_raw_tracepoint_args *ctx)
{
	const struct task_struct *task = (const void *)ctx->args[0];

	if (!is_thread(task) || state == OFFCPU_RUNNING || state == OFFCPU_RUNNABLE)
		return 0;
	report(OFFCPU_ASLEEP, NULL);
	cpu = BPF_CORE_READ(task, thread_info.cpu);
	state = OFFCPU_RUNNABLE;
	return 0;
}

/* This fires on any CPU, while the task still points to the run queue that it leaves. */
SEC("raw_tp/sched_migrate_task")
int on_migrate(const struct bpf_raw_tracepoint_args *ctx)
{
	const struct task_struct *task = (const void *)ctx->args[0];

	if (state != OFFCPU_RUNNABLE || !is_thread(task))
		return 0;
	if (bpf_core_field_exists(task->se.cfs_rq))
		report(OFFCPU_RUNNABLE, BPF_CORE_READ(task, se.cfs_rq, rq, curr));
	cpu = ctx->args[1];
	return 0;
}

/* Ends the last stretch. The loader runs it on the thread's CPU, once the others are detached. */
SEC("raw_tp")
int finish(const void *ctx __attribute__((unused)))
{
	const struct task_struct *current = (const void *)bpf_get_current_task();

	if (state != OFFCPU_RUNNING && !is_thread(current))
		report(state, current);
	return 0;
}
