/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks are watched, and what those were doing when the probe came. */
#ifndef WATCH_TASKS_H
#define WATCH_TASKS_H

#define ANCESTORS_MAX 64
#define SUSPECTS_MAX  (WATCH_THREADS / 2)

__u32 suspects;

__noinline int in_target_cgroup(__u64 address)
{
	const struct cgroup *cgroup = AS(cgroup, address);

	for (int i = 0; i < ANCESTORS_MAX && cgroup; i++) {
		if (BPF_CORE_READ(cgroup, kn, id) == target)
			return true;
		cgroup = BPF_CORE_READ(cgroup, self.parent, cgroup);
	}
	return false;
}

__noinline int belongs_to_target(__u64 address)
{
	const struct task_struct *task = AS(task_struct, address);

	if ((BPF_CORE_READ(task, flags) & (PF_KTHREAD | PF_EXITING)) ||
	    (__u32)BPF_CORE_READ(task, tgid) == loader_tgid)
		return false;
	if (scope == WATCH_MODULE_LOOP)
		return visible_tid_of(address) == wanted_tid;
	if (scope == WATCH_CGROUP)
		return in_target_cgroup((__u64)BPF_CORE_READ(task, cgroups, dfl_cgrp));
	/* The pid may be used again later, and a child stays watched when its parent has gone. */
	if (*task_entry(BPF_CORE_READ(task, pid)) != UNWATCHED)
		return true;
	for (int i = 0; wanted_tid && i < ANCESTORS_MAX && BPF_CORE_READ(task, pid); i++) {
		if (visible_pid_of((__u64)task) == wanted_tid)
			return true;
		task = BPF_CORE_READ(task, real_parent);
	}
	return false;
}

/* Stops following a task. @entry is what the table says of it from now on. */
__noinline int forget(__u32 tid, __u32 entry)
{
	const __u32 slot = *task_entry(tid) - FIRST_SLOT;
	struct watch_thread *thread = thread_at(slot);

	*task_entry(tid) = entry;
	if ((int)slot < 0)
		return 0;
	leave_loop(slot, bpf_ktime_get_ns());
	leave_queue(thread);
	if (thread->buffer)
		release_buffer(thread->buffer);
	__sync_fetch_and_add(&slots[within(slot, WATCH_THREADS)].users, -1);
	return 0;
}

SEC("tp_btf/sched_process_fork")
int on_fork(const __u64 *ctx)
{
	struct task_struct *parent = (void *)ctx[0], *child = (void *)ctx[1];

	if (scope == WATCH_PID ? *task_entry(parent->pid) != UNWATCHED :
				 loader_tgid && belongs_to_target(address_of(child)))
		*task_entry(child->pid) = WATCHED;
	return 0;
}

/* A thread that executes a program takes over its process's id. */
SEC("tp_btf/sched_process_exec")
int on_exec(const __u64 *ctx)
{
	const __u32 tgid = AS(task_struct, ctx[0])->tgid;

	if (*task_entry(ctx[1]) == UNWATCHED)
		return 0;
	forget(ctx[1], UNWATCHED);
	*task_entry(tgid) = WATCHED;
	bpf_map_delete_elem(&processes, &tgid);
	return 0;
}

SEC("tp_btf/sched_process_exit")
int on_exit(const __u64 *ctx)
{
	const __u32 tid = AS(task_struct, ctx[0])->pid;

	if (*task_entry(tid) == UNWATCHED)
		return 0;
	if (*task_entry(tid) >= FIRST_SLOT)
		report_dropped(*task_entry(tid) - FIRST_SLOT);
	forget(tid, UNWATCHED);
	bpf_map_delete_elem(&processes, &tid);
	__sync_fetch_and_add(&exits, 1);
	return 0;
}

/* The loader answers with a run of the iterators. */
SEC("tp_btf/cgroup_attach_task")
int on_cgroup_move(const __u64 *ctx)
{
	if (*task_entry(AS(task_struct, ctx[2])->pid) != UNWATCHED ||
	    in_target_cgroup(address_of(AS(cgroup, ctx[0]))))
		__sync_fetch_and_add(&moves, 1);
	return 0;
}

/* By the numbers of x86-64, and of i386. A poll that a stop interrupted goes on as another call. */
static __always_inline enum wait_kind wait_in_progress(struct task_struct *task)
{
	const struct pt_regs *regs = user_registers(task);
	const __s32 call = regs->orig_ax;

	if (is_64_bit(regs)) {
		if (call == 232 || call == 281 || call == 441)
			return WAIT_EPOLL;
		if (call == SYSCALL_POLL || call == SYSCALL_PPOLL ||
		    (call == 219 &&
		     (__u64)BPF_CORE_READ(task, restart_block.poll.ufds) == regs->di))
			return WAIT_POLL;
		return call == 23 || call == 270 ? WAIT_SELECT : WAIT_NONE;
	}
	if (call == 256 || call == 319 || call == 441)
		return WAIT_EPOLL;
	if (call == 168 || call == 309 || call == 414 ||
	    (call == 0 && (__u64)BPF_CORE_READ(task, restart_block.poll.ufds) == regs->bx))
		return WAIT_POLL;
	return call == 142 || call == 308 || call == 413 ? WAIT_SELECT : WAIT_NONE;
}

/* The scheduler notes when a task last ran, by a clock of its own. Gives a lower bound. */
static __always_inline __u64 time_asleep(struct task_struct *task, __u64 now)
{
	__u64 ran, clock;

	if (!bpf_core_field_exists(task->se.cfs_rq))
		return 0;
	ran = task->se.exec_start;
	clock = BPF_CORE_READ(task, se.cfs_rq, rq, clock_task);
	return ran && clock > ran && clock - ran < now ? clock - ran : 0;
}

/*
 * Finds out what a new thread is doing, and publishes its slot. If the thread moves on just then, the
 * hooks that it meets next put its state right, unless it goes to sleep; hence the second look.
 */
static __always_inline void begin_following(struct task_struct *task, __u32 slot, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);
	unsigned int state;

	*(volatile __u16 *)task_entry(task->pid) = FIRST_SLOT + slot;
	/* An atomic operation is a full barrier, so the hooks miss nothing that is not read below. */
	__sync_fetch_and_add(&members, 0);
	state = *(volatile unsigned int *)&task->__state;
	if (thread->reason != WATCH_ON_CPU || BPF_CORE_READ_BITFIELD_PROBED(task, on_cpu)) {
		/* The hooks have it in hand. */
	} else if (state == TASK_RUNNING || state == TASK_WAKING) {
		become_runnable(task, slot, NULL, now);
	} else if (sleeps_in_wait(task, state, thread)) {
		loop->slept_until = now;
		begin_waiting(thread);
	} else {
		thread->reason = why_asleep(task, state);
		thread->since = now - time_asleep(task, now);
	}
	if (attached() && !loop->turn && !loop->sleepers) {
		begin_turn(loop, slot, thread->since, thread->since);
		loop->at_least = true;
	}
}

/* A thread of a process that has the files of a loop, but none that is known to serve them. */
static __always_inline bool is_suspect(struct task_struct *task)
{
	const __u32 tgid = task->tgid;
	const struct process *process = bpf_map_lookup_elem(&processes, &tgid);

	if (!process || !process->signs || suspects >= SUSPECTS_MAX)
		return false;
	return (process->signs & WATCH_HAS_IDLE_EPOLL) || !(process->signs & WATCH_HAS_LOOP);
}

static __always_inline void adopt(struct task_struct *task, __u64 now)
{
	struct wait wait = { .blocks = true };
	int slot = -1;

	if (attached() && HAVE_REGISTERS) {
		wait.kind = wait_in_progress(task);
		if (wait.kind != WAIT_NONE) {
			read_wait(task, true, &wait);
			slot = choose_loop(-1, &wait, now);
		}
	}
	if (slot >= 0) {
		thread_at(slot)->polling = true;
		loop_at(thread_at(slot)->loop)->waits = 2;
	} else if (!attached() || (request == WATCH_SUSPECT && is_suspect(task))) {
		slot = new_thread(address_of(task), now);
		if (slot < 0)
			return;
		suspects++;
		join_loop(slot, slot, now);
	} else {
		return;
	}
	/* Reading the wait may have slept, and meanwhile the thread may have taken a slot itself. */
	if (*(volatile __u16 *)task_entry(task->pid) == WATCHED) {
		begin_following(task, slot, now);
	} else {
		leave_loop(slot, now);
		__sync_fetch_and_add(&slots[within(slot, WATCH_THREADS)].users, -1);
	}
}

static __always_inline bool is_unseen(__u32 slot)
{
	return !loop_at(thread_at(slot)->loop)->waits;
}

/* A thread that fell asleep before the probe came has left no stack. */
static __always_inline void report_progress(struct task_struct *task, __u32 slot, __u64 now)
{
	const struct watch_thread *thread = thread_at(slot);
	struct watch_buffer *buffer = buffer_at(BUFFERS + 1);
	const __u64 since = thread->since;
	struct process *process;
	__u32 number = 0;

	if (explain && buffer && holds_loop(slot) && !thread->waiting &&
	    thread->reason != WATCH_ON_CPU && !is_runnable(thread->reason)) {
		copy_stack(task, true, slot, buffer);
		describe_sleep(task, true, buffer);
		if (*(volatile __u64 *)&thread->since == since)
			number = BUFFERS + 1;
	}
	report_so_far(slot, number, now);
	if (request != WATCH_REPORT || !attached() || !has_held_loop(slot, now, floor_ns))
		return;
	report_turn(slot, WATCH_F_UNFINISHED, now);
	/* The suspect that is left is the one that should be reading the process's files. */
	process = is_unseen(slot) ? process_of(task->tgid) : NULL;
	if (process)
		process->loop = thread->loop + 1;
}

static __always_inline void meet_loader(void)
{
	const struct task_struct *loader = AS(task_struct, bpf_get_current_task());
	const struct pid *pid = BPF_CORE_READ(loader, thread_pid);
	const struct upid *upid;

	buckets_address = (__u64)buckets;
	loader_tgid = BPF_CORE_READ(loader, tgid);
	loader_level = BPF_CORE_READ(pid, level);
	upid = (const void *)pid->numbers + loader_level * bpf_core_type_size(struct upid);
	loader_namespace = (__u64)BPF_CORE_READ(upid, ns);
}

SEC("iter.s/task")
int scan_tasks(const struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;
	__u16 *entry;
	int slot;

	if (!loader_tgid)
		meet_loader();
	if (!task)
		return 0;
	entry = task_entry(task->pid);
	if (!belongs_to_target(address_of(task))) {
		if (*entry != UNWATCHED && !(task->flags & PF_EXITING))
			forget(task->pid, UNWATCHED);
		return 0;
	}
	members++;
	if (*entry == UNWATCHED)
		*entry = WATCHED;
	if (*entry == WATCHED)
		adopt(task, bpf_ktime_get_ns());
	slot = *entry - FIRST_SLOT;
	if (slot >= 0 &&
	    (request == WATCH_REPORT || (request == WATCH_REPORT_SUSPECTS && is_unseen(slot))))
		report_progress(task, slot, bpf_ktime_get_ns());
	return 0;
}

#endif
