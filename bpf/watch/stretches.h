/* SPDX-License-Identifier: GPL-2.0 */
/* The records of time that a thread did not run. */
#ifndef WATCH_STRETCHES_H
#define WATCH_STRETCHES_H

#define CGROUP_DEPTH 16
/* In the brief turns of an attached loop, a shorter stretch counts as time on the CPU. */
#define MOMENT 50000

static __always_inline struct watch_stretch *begin_stretch(__u32 slot, __u64 from, __u64 to)
{
	struct watch_stretch *stretch = begin_record(sizeof(*stretch), WATCH_STRETCH, slot, from,
						     to);

	if (!stretch)
		return NULL;
	stretch->site = 0;
	stretch->cpu = thread_at(slot)->cpu;
	stretch->other_pid = 0;
	stretch->other_tid = 0;
	stretch->syscall = -1;
	__builtin_memset(stretch->other, 0, sizeof(stretch->other));
	stretch->file.kind = WATCH_NO_FILE;
	stretch->path.depth = 0;
	stretch->path.whole = false;
	return stretch;
}

/* The cgroup whose cpu.max holds a task back: its own, or one above. */
static __always_inline int describe_throttler(__u64 task, struct watch_path *path)
{
	const struct sched_entity *entity = &AS(task_struct, task)->se;
	const struct cfs_rq *queue = NULL;

	if (!bpf_core_field_exists(queue->throttle_count))
		return 0;
	for (int i = 0; i < CGROUP_DEPTH && entity; i++) {
		queue = BPF_CORE_READ(entity, cfs_rq);
		if (BPF_CORE_READ_BITFIELD_PROBED(queue, throttled))
			return describe_cgroup((__u64)BPF_CORE_READ(queue, tg, css.cgroup), path);
		entity = BPF_CORE_READ(entity, parent);
	}
	return 0;
}

/*
 * Every sleep that is not brief has its stack sent. Of the others, the loader takes a sleep at the
 * same site for more of the same, for one period.
 */
static __always_inline void send_sleep_stack(__u32 slot, struct watch_stack *stack, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	const __u64 pause = stack->site == thread->sent_site ? WATCH_PERIOD : WATCH_BRIEF / 4;

	if (now - thread->since < WATCH_BRIEF && now - thread->sent < pause)
		return;
	thread->sent = now;
	thread->sent_site = stack->site;
	fill_header(&stack->header, WATCH_SLEEP_STACK, slot, thread->since, now);
	send_stack(slot, stack);
}

/* For a sleep. @number is the buffer with its stack, or 0; @waker is the task that ends it, or 0. */
__noinline int report_sleep(__u32 slot, __u32 number, __u64 waker, __u64 now)
{
	struct watch_buffer *buffer = buffer_at(number);
	struct watch_stretch *stretch;

	if (buffer)
		send_sleep_stack(slot, &buffer->stack, now);
	stretch = begin_stretch(slot, thread_at(slot)->since, now);
	if (!stretch)
		return 0;
	if (buffer) {
		stretch->site = buffer->stack.site;
		stretch->syscall = buffer->syscall;
		bpf_probe_read_kernel(&stretch->file, sizeof(stretch->file), &buffer->file);
		bpf_probe_read_kernel(&stretch->path, sizeof(stretch->path), &buffer->path);
	}
	if (waker) {
		stretch->other_pid = visible_pid_of(waker);
		stretch->other_tid = visible_tid_of(waker);
		bpf_core_read_str(stretch->other, WATCH_COMM_SIZE, &AS(task_struct, waker)->comm);
	}
	send_record(stretch);
	return 0;
}

/* For a thread that could run. @holder is the task that had its CPU, or 0 if that is not known. */
__noinline int report_runnable(__u32 slot, __u64 holder, __u64 now)
{
	const struct watch_thread *thread = thread_at(slot);
	const struct task_struct *task = AS(task_struct, holder);
	struct watch_stretch *stretch = begin_stretch(slot, thread->since, now);

	if (!stretch)
		return 0;
	if (thread->reason == WATCH_CGROUP_THROTTLED) {
		describe_throttler(thread->task, &stretch->path);
	} else if (thread->reason == WATCH_RUNNABLE && holder && BPF_CORE_READ(task, pid)) {
		stretch->other_pid = visible_pid_of(holder);
		stretch->other_tid = visible_tid_of(holder);
		bpf_core_read_str(stretch->other, WATCH_COMM_SIZE, &task->comm);
		describe_cgroup((__u64)BPF_CORE_READ(task, cgroups, dfl_cgrp), &stretch->path);
	}
	send_record(stretch);
	return 0;
}

static __always_inline bool is_runnable(enum watch_reason reason)
{
	return reason == WATCH_RUNNABLE ||
	       (reason >= WATCH_CGROUP_THROTTLED && reason <= WATCH_RT_THROTTLED);
}

/* A loop that was woken is late if no other thread of it waits. Sleep in its wait is no stretch. */
static __always_inline bool is_worth_reporting(__u32 slot, __u64 now)
{
	const struct watch_thread *thread = thread_at(slot);

	if (now < loop_at(thread->loop)->woken + floor_ns || !explain)
		return false;
	if (attached() && thread->waiting)
		return now >= thread->woken + (floor_ns ?: MOMENT) && is_runnable(thread->reason) &&
		       loop_at(thread->loop)->sleepers == 1;
	return has_held_loop(slot, now, now - thread->since >= MOMENT ? floor_ns : WATCH_BRIEF);
}

/* The task that has the CPU which @task belongs to, or 0. */
static __always_inline __u64 holder_of(__u64 task)
{
	if (!bpf_core_field_exists(AS(task_struct, task)->se.cfs_rq))
		return 0;
	return (__u64)BPF_CORE_READ(AS(task_struct, task), se.cfs_rq, rq, curr);
}

/*
 * Reports the stretch that a thread is in, up to @now, for someone other than the scheduler. It
 * changes nothing, so the same time comes again when the stretch ends, and the loader cuts it off.
 */
static __always_inline int report_so_far(__u32 slot, __u32 buffer, __u64 now)
{
	const struct watch_thread *thread = thread_at(slot);

	if (thread->reason == WATCH_ON_CPU || !is_worth_reporting(slot, now))
		return 0;
	if (is_runnable(thread->reason))
		return report_runnable(slot, thread->place ? holder_of(thread->task) : 0, now);
	return report_sleep(slot, buffer, 0, now);
}

/* Reports @ns that were taken from a running thread just before @now. */
static __always_inline void report_taken_time(__u32 slot, enum watch_reason reason,
					      const __u64 *name, __u64 ns, __u64 now)
{
	struct watch_stretch *stretch = begin_stretch(slot, now - ns, now);

	if (!stretch)
		return;
	stretch->header.reason = reason;
	if (name)
		__builtin_memcpy(stretch->other, name, WATCH_COMM_SIZE);
	send_record(stretch);
}

#endif
