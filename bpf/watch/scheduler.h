/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scheduler's hooks. A stretch is reported as it ends, so all of them precede the thread's next
 * event. A runnable thread has a new stretch for each task that holds its CPU.
 */
#ifndef WATCH_SCHEDULER_H
#define WATCH_SCHEDULER_H

#define SYSCALL_IOCTL 16
#define IOCTL_ENTER   0xEB20 /* EVSCHED_IOC_ENTER */

/* Takes a place other than the first. Returns it, from 1, or 0. */
__noinline int take_place(__u32 number)
{
	struct cpu *cpu = cpu_at(number);

	for (int i = 1; i < CPU_QUEUE; i++)
		if (!(cpu->places >> i & 1) &&
		    !(__sync_fetch_and_or(&cpu->places, 1 << i) >> i & 1))
			return i + 1;
	return 0;
}

/* Any CPU may add a thread, so places are taken atomically. Without a place, no holder is named. */
static __always_inline void join_queue(struct watch_thread *thread, __u32 slot, __u32 number)
{
	struct cpu *cpu = cpu_at(number);
	__u32 place = 1;

	thread->cpu = number;
	if (!explain)
		return;
	if (__sync_val_compare_and_swap(&cpu->places, 0, 1))
		place = take_place(number);
	if (place)
		cpu->queue[within(place - 1, CPU_QUEUE)] = slot;
	thread->place = place;
}

static __always_inline void leave_queue(struct watch_thread *thread)
{
	if (thread->place)
		__sync_fetch_and_add(&cpu_at(thread->cpu)->places, -(1ULL << (thread->place - 1)));
	thread->place = 0;
}

/* The thread in place @index, or NULL. A place is taken a moment before it is filled in. */
static __always_inline struct watch_thread *queued_at(__u32 number, __u32 index)
{
	const struct cpu *cpu = cpu_at(number);
	struct watch_thread *thread = thread_at(cpu->queue[within(index, CPU_QUEUE)]);

	return thread->place == index + 1 && thread->cpu == number ? thread : NULL;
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
static __always_inline void become_runnable(struct task_struct *task, __u32 slot,
					    const struct task_struct *next, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);

	thread->since = now;
	thread->reason = WATCH_RUNNABLE;
	if (explain &&
	    (task->policy || (bpf_core_field_exists(((struct cfs_rq *)0)->throttle_count) &&
			      task->se.cfs_rq->throttle_count)))
		thread->reason = why_runnable(thread->task, next ? address_of(next) : 0);
	join_queue(thread, slot, task->thread_info.cpu);
}

__noinline int change_holder(__u32 slot, __u64 holder, __u64 next, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);

	if (thread->since >= now)
		return 0;
	if (is_worth_reporting(slot, now))
		report_runnable(slot, holder, now);
	thread->since = now;
	thread->reason = why_runnable(thread->task, next);
	return 0;
}

/* @holder has had @cpu until now, and @next has it from now; either may be 0. */
__noinline int hand_over(__u32 cpu, __u64 holder, __u64 next)
{
	const __u64 now = bpf_ktime_get_ns();

	for (int i = 0; i < CPU_QUEUE && cpu_at(cpu)->places >> i; i++)
		if (queued_at(cpu, i))
			change_holder(cpu_at(cpu)->queue[i], holder, next, now);
	return 0;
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

/* A sleep without a wake-up in it had one just before, and so never was one. */
__noinline int end_unwoken_sleep(__u32 slot, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);

	if (thread->woken_early)
		thread->reason = WATCH_RUNNABLE;
	end_sleep(slot, 0, thread->woken_early ? thread->since : now);
	return 0;
}

/* The thread runs again. @holder had the CPU until now, or is NULL. */
static __always_inline void resume(__u32 slot, const struct task_struct *holder, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);

	if (!is_runnable(thread->reason))
		end_unwoken_sleep(slot, now);
	if (is_worth_reporting(slot, now) && is_runnable(thread->reason))
		report_runnable(slot, thread->place && holder ? address_of(holder) : 0, now);
	leave_queue(thread);
	thread->reason = WATCH_ON_CPU;
	thread->since = now;
	thread->woken_early = false;
	if (thread->waiting && attached()) {
		__sync_fetch_and_add(&loop->sleepers, -1);
		loop->slept_until = thread->woken;
		begin_turn(loop, slot, thread->woken, now);
	}
	thread->waiting = false;
}

/* For a thread that is found running, though the probe took it to be off the CPU. */
__noinline int catch_up(__u32 slot)
{
	resume(slot, NULL, bpf_ktime_get_ns());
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
		catch_up(slot);
	if (preempted || state == TASK_RUNNING || state == TASK_WAKING) {
		become_runnable(task, slot, next, bpf_ktime_get_ns());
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

static __noinline int switch_tasks(const __u64 *ctx, __u32 leaving, __u32 coming)
{
	struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	const __u32 cpu = next->thread_info.cpu;

	if (coming >= FIRST_SLOT)
		resume(coming - FIRST_SLOT, prev, bpf_ktime_get_ns());
	if (cpu_at(cpu)->places)
		hand_over(cpu, address_of(prev), address_of(next));
	if (leaving >= FIRST_SLOT)
		suspend(prev, leaving - FIRST_SLOT, (__u8)ctx[0], next);
	return 0;
}

SEC("tp_btf/sched_switch")
int on_switch(const __u64 *ctx)
{
	const struct task_struct *prev = (void *)ctx[1], *next = (void *)ctx[2];
	const __u32 leaving = *task_entry(prev->pid), coming = *task_entry(next->pid);

	if ((leaving | coming) < FIRST_SLOT && !cpu_at(next->thread_info.cpu)->places)
		return 0;
	return switch_tasks(ctx, leaving, coming);
}

/* sched_waking, unlike sched_wakeup, fires in the waker. In an interrupt, the current task is a bystander. */
static __noinline int wake(struct task_struct *task, __u32 slot)
{
	struct watch_thread *thread = thread_at(slot);
	__u64 now;

	if (thread->reason == WATCH_ON_CPU)
		thread->woken_early = true;
	if (thread->reason == WATCH_ON_CPU || is_runnable(thread->reason))
		return 0;
	now = bpf_ktime_get_ns();
	if (attached() && thread->waiting)
		thread->woken = now;
	else
		end_sleep(slot, preempt_count() & IN_INTERRUPT ? 0 : bpf_get_current_task(), now);
	become_runnable(task, slot, NULL, now);
	return 0;
}

SEC("tp_btf/sched_waking")
int on_waking(const __u64 *ctx)
{
	struct task_struct *task = (void *)ctx[0];
	const __u32 entry = *task_entry(task->pid);

	return entry < FIRST_SLOT ? 0 : wake(task, entry - FIRST_SLOT);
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

	if (cpu_at(rq->cpu)->places)
		hand_over(rq->cpu, address_of(rq->curr), 0);
	return 0;
}

SEC("fexit/unthrottle_cfs_rq")
int after_unthrottle(const __u64 *ctx)
{
	const __u32 cpu = AS(cfs_rq, ctx[0])->rq->cpu;

	for (int i = 0; i < CPU_QUEUE && cpu_at(cpu)->places >> i; i++) {
		struct watch_thread *thread = queued_at(cpu, i);

		if (thread && thread->reason == WATCH_CGROUP_THROTTLED)
			thread->reason = why_runnable(thread->task, 0);
	}
	return 0;
}

#endif
