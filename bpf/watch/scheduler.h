/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scheduler's hooks. A stretch is reported as it ends, so all of them precede the thread's next
 * event. A runnable thread has a new stretch for each task that holds its CPU.
 */
#ifndef WATCH_SCHEDULER_H
#define WATCH_SCHEDULER_H

#define SYSCALL_IOCTL 16
#define IOCTL_ENTER   0xEB20 /* EVSCHED_IOC_ENTER */

/* Any CPU may add a thread, so places are taken atomically. Without a place, no holder is named. */
static __always_inline void join_queue(struct watch_thread *thread, __u32 slot, __u32 cpu)
{
	__u32 *queue = cpu_at(cpu)->queue;

	thread->cpu = cpu;
	for (int i = 0; explain && i < CPU_QUEUE; i++) {
		if (!queue[i] && !__sync_val_compare_and_swap(&queue[i], 0, slot + 1)) {
			thread->place = i + 1;
			return;
		}
	}
}

static __always_inline void leave_queue(struct watch_thread *thread)
{
	if (thread->place)
		cpu_at(thread->cpu)->queue[within(thread->place - 1, CPU_QUEUE)] = 0;
	thread->place = 0;
}

/* Why a task that could run does not, while @next has its CPU; @next may be 0. */
__noinline int why_runnable(__u64 address, __u64 next)
{
	const struct task_struct *task = AS(task_struct, address);
	const unsigned int policy = BPF_CORE_READ(task, policy);

	if (policy == SCHED_DEADLINE)
		return BPF_CORE_READ_BITFIELD_PROBED(task, dl.dl_throttled) ?
			       WATCH_DEADLINE_THROTTLED :
			       WATCH_RUNNABLE;
	if (policy == SCHED_FIFO || policy == SCHED_RR)
		return next && BPF_CORE_READ(AS(task_struct, next), prio) >= MAX_RT_PRIO ?
			       WATCH_RT_THROTTLED :
			       WATCH_RUNNABLE;
	if (bpf_core_field_exists(((struct cfs_rq *)0)->throttle_count) &&
	    BPF_CORE_READ(task, se.cfs_rq, throttle_count))
		return WATCH_CGROUP_THROTTLED;
	return WATCH_RUNNABLE;
}

/* Nearly every task has the default policy and no quota, which takes fewer reads to see. */
static __always_inline void become_runnable(struct task_struct *task, __u32 slot, __u64 next,
					    __u64 now)
{
	struct watch_thread *thread = thread_at(slot);

	thread->since = now;
	thread->reason = WATCH_RUNNABLE;
	if (explain && (task->policy || (bpf_core_field_exists(((struct cfs_rq *)0)->throttle_count) &&
					 task->se.cfs_rq->throttle_count)))
		thread->reason = why_runnable(thread->task, next);
	join_queue(thread, slot, task->thread_info.cpu);
}

/* @holder has had @cpu until now, and @next has it from now; either may be 0. */
__noinline int hand_over(__u32 cpu, __u64 holder, __u64 next, __u64 now)
{
	for (int i = 0; i < CPU_QUEUE; i++) {
		const __u32 entry = cpu_at(cpu)->queue[i];
		struct watch_thread *thread = thread_at(entry - 1);

		if (!entry || thread->since >= now)
			continue;
		if (is_worth_reporting(entry - 1, now))
			report_runnable(entry - 1, holder, now);
		thread->since = now;
		thread->reason = why_runnable(thread->task, next);
	}
	return 0;
}

static __always_inline bool has_queue(const struct cpu *cpu)
{
	const __u64 *words = cpu->queue_words;

	return explain && (words[0] | words[1] | words[2] | words[3]);
}

static __always_inline void end_sleep(__u32 slot, __u64 waker, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);

	if (is_worth_reporting(slot, now))
		report_sleep(slot, thread->buffer, waker, now);
	if (thread->buffer)
		release_buffer(thread->buffer);
	thread->buffer = 0;
	thread->woken = now;
}

/* The thread runs again. @holder had the CPU until now, or is 0. */
__noinline int resume(__u32 slot, __u64 holder, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);

	/* Without a wake-up during a sleep, there was one just before, and it never slept. */
	if (!is_runnable(thread->reason)) {
		if (thread->woken_early)
			thread->reason = WATCH_RUNNABLE;
		end_sleep(slot, 0, thread->woken_early ? thread->since : now);
	}
	if (is_runnable(thread->reason) && is_worth_reporting(slot, now))
		report_runnable(slot, thread->place ? holder : 0, now);
	leave_queue(thread);
	thread->reason = WATCH_ON_CPU;
	thread->since = now;
	thread->woken_early = false;
	if (attached() && thread->waiting) {
		__sync_fetch_and_add(&loop->sleepers, -1);
		loop->slept_until = thread->woken;
		begin_turn(loop, slot, thread->woken, now);
	}
	thread->waiting = false;
	return 0;
}

static __always_inline enum watch_reason why_asleep(struct task_struct *task, unsigned int state)
{
	if ((state & TASK_HALTED) || (task->jobctl & JOBCTL_TRAP_FREEZE))
		return WATCH_STOPPED;
	/* User space enters the kernel by a system call, by an interrupt, or else by a fault. */
	if (HAVE_REGISTERS && (long)user_registers(task)->orig_ax < 0)
		return WATCH_MAJOR_FAULT;
	return WATCH_ASLEEP;
}

static __always_inline bool sleeps_in_wait(struct task_struct *task, unsigned int state,
					   const struct watch_thread *thread)
{
	const struct pt_regs *regs = user_registers(task);

	if (!HAVE_REGISTERS || !(state & TASK_INTERRUPTIBLE) || (task->jobctl & JOBCTL_TRAP_FREEZE))
		return false;
	if (attached())
		return thread->polling && (__s32)regs->orig_ax == thread->call;
	return regs->orig_ax == SYSCALL_IOCTL && (__u32)regs->si == IOCTL_ENTER;
}

/* What the thread did since it entered the wait was no turn. */
static __always_inline void begin_waiting(struct watch_thread *thread)
{
	struct watch_loop *loop = loop_at(thread->loop);

	thread->reason = WATCH_ASLEEP;
	thread->waiting = true;
	if (!attached())
		return;
	if (loop->reported && loop->turn)
		end_turn(loop, bpf_ktime_get_ns());
	loop->turn = 0;
	__sync_fetch_and_add(&loop->sleepers, 1);
}

static __always_inline void suspend(struct task_struct *task, __u32 slot, bool preempted,
				    struct task_struct *next)
{
	struct watch_thread *thread = thread_at(slot);
	const unsigned int state = task->__state;

	if (thread->reason != WATCH_ON_CPU)
		resume(slot, 0, bpf_ktime_get_ns());
	if (preempted || state == TASK_RUNNING || state == TASK_WAKING) {
		become_runnable(task, slot, address_of(next), bpf_ktime_get_ns());
	} else if (sleeps_in_wait(task, state, thread)) {
		if (!attached())
			thread->since = bpf_ktime_get_ns();
		begin_waiting(thread);
	} else {
		thread->since = bpf_ktime_get_ns();
		thread->reason = why_asleep(task, state);
		/* Only now is the thread's memory at hand, though most sleeps turn out brief. */
		thread->buffer = explain && holds_loop(slot) ? take_buffer(slot) : 0;
		if (thread->buffer)
			copy_own_stack(slot, thread->buffer, true);
	}
}

SEC("tp_btf/sched_switch")
int on_switch(const __u64 *ctx)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	const __u32 leaving = *task_entry(prev->pid), coming = *task_entry(next->pid);
	const __u32 cpu = next->thread_info.cpu;

	if (coming >= FIRST_SLOT)
		resume(coming - FIRST_SLOT, address_of(prev), bpf_ktime_get_ns());
	if (has_queue(cpu_at(cpu)))
		hand_over(cpu, address_of(prev), address_of(next), bpf_ktime_get_ns());
	if (leaving >= FIRST_SLOT)
		suspend(prev, leaving - FIRST_SLOT, (__u8)ctx[0], next);
	return 0;
}

/* Unlike sched_wakeup, this runs in the waker. In an interrupt, the current task is a bystander. */
SEC("tp_btf/sched_waking")
int on_waking(const __u64 *ctx)
{
	struct task_struct *task = (void *)ctx[0];
	const __u32 slot = *task_entry(task->pid) - FIRST_SLOT;
	struct watch_thread *thread;
	__u64 now;

	if ((int)slot < 0)
		return 0;
	thread = thread_at(slot);
	if (thread->reason == WATCH_ON_CPU)
		thread->woken_early = true;
	if (thread->reason == WATCH_ON_CPU || is_runnable(thread->reason))
		return 0;
	now = bpf_ktime_get_ns();
	if (attached() && thread->waiting)
		thread->woken = now;
	else
		end_sleep(slot, preempt_count() & IN_INTERRUPT ? 0 : bpf_get_current_task(), now);
	become_runnable(task, slot, 0, now);
	return 0;
}

/* This fires on any CPU, while the task still points to the run queue that it leaves. */
SEC("tp_btf/sched_migrate_task")
int on_migrate(const __u64 *ctx)
{
	struct task_struct *task = (void *)ctx[0];
	const __u32 slot = *task_entry(task->pid) - FIRST_SLOT;
	struct watch_thread *thread = thread_at(slot);

	if ((int)slot < 0 || !is_runnable(thread->reason))
		return 0;
	if (task->__state != TASK_WAKING) {
		const __u64 now = bpf_ktime_get_ns();

		report_so_far(slot, 0, now);
		thread->since = now;
	}
	leave_queue(thread);
	join_queue(thread, slot, ctx[1]);
	if (thread->reason == WATCH_CGROUP_THROTTLED)
		thread->reason = WATCH_RUNNABLE;
	return 0;
}

/* A quota is renewed without a switch. The cgroup can be named only before that. */
SEC("fentry/unthrottle_cfs_rq")
int before_unthrottle(const __u64 *ctx)
{
	const struct rq *rq = AS(cfs_rq, ctx[0])->rq;

	if (has_queue(cpu_at(rq->cpu)))
		hand_over(rq->cpu, address_of(rq->curr), 0, bpf_ktime_get_ns());
	return 0;
}

SEC("fexit/unthrottle_cfs_rq")
int after_unthrottle(const __u64 *ctx)
{
	const struct cpu *cpu = cpu_at(AS(cfs_rq, ctx[0])->rq->cpu);

	for (int i = 0; i < CPU_QUEUE; i++) {
		struct watch_thread *thread = thread_at(cpu->queue[i] - 1);

		if (cpu->queue[i] && thread->reason == WATCH_CGROUP_THROTTLED)
			thread->reason = why_runnable(thread->task, 0);
	}
	return 0;
}

#endif
