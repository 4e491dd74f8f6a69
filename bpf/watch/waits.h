/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls of epoll_wait(), poll() and select(), and which of them are a loop's. Only their entry
 * has a hook: the scheduler's hooks see the thread sleep in one and run again, and a wait that
 * does not sleep is a part of the next turn.
 */
#ifndef WATCH_WAITS_H
#define WATCH_WAITS_H

#define SELECT_WORDS 16

enum wait_kind {
	WAIT_NONE,
	WAIT_EPOLL,
	WAIT_POLL,
	WAIT_SELECT
};

/**
 * struct wait - one such call
 * @task: the caller
 * @sp: its stack pointer
 * @kind: &enum wait_kind
 * @call: its system call
 * @fd: the epoll, or the first file that it polls
 * @second_fd: the second file that it polls
 * @count: how many it polls
 * @blocks: its timeout is not 0
 */
struct wait {
	__u64 task;
	__u64 sp;
	__u32 kind;
	__s32 call;
	__s32 fd;
	__s32 second_fd;
	__u32 count;
	__u32 blocks;
};

static __always_inline __u32 lowest_bit(__u64 word)
{
	__u64 below = (word & -word) - 1;

	below -= below >> 1 & 0x5555555555555555;
	below = (below & 0x3333333333333333) + (below >> 2 & 0x3333333333333333);
	return ((below + (below >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

struct select_set {
	__u64 words[SELECT_WORDS];
};

/* Finds the first two files, and counts up to four. */
__noinline int count_selected(const struct select_set *set, __u32 index, struct wait *wait)
{
	__u64 word;

	if (!set || !wait)
		return 0;
	word = set->words[within(index, SELECT_WORDS)];
	for (int i = 0; i < 4 && word; i++, word &= word - 1) {
		if (wait->count == 1)
			wait->second_fd = index * 64 + lowest_bit(word);
		if (!wait->count++)
			wait->fd = index * 64 + lowest_bit(word);
	}
	return 0;
}

static __always_inline void read_wait(struct task_struct *task, bool other, struct wait *wait)
{
	const struct pt_regs *regs = user_registers(task);
	const bool wide = is_64_bit(regs);
	const __u64 first = wide ? BPF_CORE_READ(regs, di) : BPF_CORE_READ(regs, bx);
	const __u64 second = wide ? BPF_CORE_READ(regs, si) : BPF_CORE_READ(regs, cx);
	struct select_set set = {};
	__u64 size;

	wait->task = address_of(task);
	wait->sp = regs->sp;
	wait->call = regs->orig_ax;
	wait->fd = first;
	if (wait->kind == WAIT_POLL) {
		wait->count = second;
		wait->fd = user_word(task, other, first);
		wait->second_fd = user_word(task, other, first + sizeof(__u64));
	} else if (wait->kind == WAIT_SELECT) {
		size = ((__u32)first + 7ULL) / 8;
		barrier_var(size);
		if (size > sizeof(set))
			size = sizeof(set);
		read_user(task, other, &set, size, second);
		for (int i = 0; i < SELECT_WORDS; i++)
			count_selected(&set, i, wait);
	}
}

/*
 * Libraries use poll() and select() to sleep, to wait for the answer on one connection, and in
 * helper threads to read a child's output. None of that is a loop.
 */
__noinline int is_blocking_call(const struct wait *wait)
{
	const struct task_struct *task;
	__u64 file;
	int kind;

	if (!wait || wait->kind == WAIT_EPOLL)
		return false;
	if (!wait->count)
		return true;
	task = AS(task_struct, wait->task);
	file = file_at(wait->task, wait->fd);
	kind = kind_of_file(file);
	if (kind == WATCH_SOCKET)
		return wait->count == 1 && BPF_CORE_READ(AS(sock, object_of(file, kind)),
							 __sk_common.skc_state) == TCP_ESTABLISHED;
	return kind == WATCH_PIPE && BPF_CORE_READ(task, pid) != BPF_CORE_READ(task, tgid) &&
	       (wait->count == 1 ||
		(wait->count <= 3 &&
		 kind_of_file(file_at(wait->task, wait->second_fd)) == WATCH_PIPE));
}

static long claim_slot(__u32 index, void *claimed)
{
	__s64 *users = &slots[within(index, WATCH_THREADS)].users;

	if (*users || __sync_val_compare_and_swap(users, 0, 1))
		return false;
	*(int *)claimed = index;
	return true;
}

/* Gives a running task a slot that has no loop yet, and does not publish it. Returns it, or -1. */
__noinline int new_thread(__u64 task, __u64 now)
{
	struct watch_thread *thread;
	int slot = -1;

	bpf_loop(WATCH_THREADS, claim_slot, &slot, 0);
	if (slot < 0) {
		__sync_fetch_and_add(&lost, 1);
		return -1;
	}
	thread = thread_at(slot);
	__builtin_memset(thread, 0, sizeof(*thread));
	__builtin_memset(loop_at(slot), 0, sizeof(struct watch_loop));
	thread->task = task;
	thread->since = now;
	thread->loop = slot;
	thread->pid = visible_pid_of(task);
	thread->tid = visible_tid_of(task);
	return slot;
}

/* @home is the slot of a pool's loop, or else the thread's own, where a loop begins if need be. */
__noinline int join_loop(__u32 slot, __u32 home, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	const struct task_struct *task = AS(task_struct, thread->task);
	const int tgid = BPF_CORE_READ(task, tgid);
	struct watch_loop *loop = loop_at(home);
	struct process *process = process_of(tgid);
	struct watch_joined *joined;

	__sync_fetch_and_add(&slots[within(home, WATCH_THREADS)].users, 1);
	if (!loop->threads) {
		__builtin_memset(loop, 0, sizeof(*loop));
		loop->id = attached() ? __sync_add_and_fetch(&last_loop_id, 1) : target;
	}
	__sync_fetch_and_add(&loop->threads, 1);
	thread->loop = home;
	if (process && (!process->loop || tgid == BPF_CORE_READ(task, pid)))
		process->loop = home + 1;
	joined = begin_record(sizeof(*joined), WATCH_JOINED, slot, 0, now);
	if (!joined)
		return 0;
	bpf_core_read_str(joined->comm, sizeof(joined->comm), &task->comm);
	joined->uid = BPF_CORE_READ(task, cred, euid.val);
	joined->signs = process ? process->signs : 0;
	send_record(joined);
	return 0;
}

/* Makes the loop the one that waits on @epoll, which may be 0. */
__noinline int set_epoll(__u32 home, __u64 epoll)
{
	struct watch_loop *loop = loop_at(home);
	struct file_state *state = loop->closed ? NULL : find_file(loop->epoll);

	if (state && state->loop == home + 1)
		state->loop = 0;
	loop->epoll = epoll;
	loop->closed = false;
	if (!epoll)
		return 0;
	add_file(epoll);
	state = find_file(epoll);
	if (state)
		state->loop = home + 1;
	return 0;
}

__noinline int leave_loop(__u32 slot, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);
	struct watch_header *ended;

	if (loop->owner == slot)
		end_turn(loop, now);
	if (attached() && thread->waiting)
		__sync_fetch_and_add(&loop->sleepers, -1);
	thread->waiting = false;
	if (__sync_fetch_and_add(&loop->threads, -1) == 1 && attached()) {
		set_epoll(thread->loop, 0);
		ended = begin_record(sizeof(*ended), WATCH_ENDED, slot, 0, now);
		if (ended)
			send_record(ended);
	}
	__sync_fetch_and_add(&slots[within(thread->loop, WATCH_THREADS)].users, -1);
	return 0;
}

static __always_inline bool is_own_wait(const struct watch_thread *thread, const struct wait *wait,
					__u64 epoll)
{
	const struct watch_loop *loop = loop_at(thread->loop);

	if (loop->closed || !loop->waits || loop->epoll != epoll)
		return false;
	return epoll || wait->sp == thread->sp || wait->fd == thread->fd;
}

/*
 * A callback may run a loop of its own, as execSync() does in Node, or wait for several files. Such
 * a wait is deeper in the stack than the loop's. But a program that polls as it starts, and later
 * sleeps in an epoll, has only then reached its loop.
 */
static __always_inline bool is_nested(const struct watch_thread *thread, const struct wait *wait)
{
	const struct watch_loop *loop = loop_at(thread->loop);

	if (loop->closed || loop->waits < 2 || wait->sp >= thread->sp)
		return false;
	return loop->epoll || wait->kind != WAIT_EPOLL || !wait->blocks;
}

/* The thread goes on to another wait: in a pool that exists, or else in a loop of its own. */
static __always_inline void change_loop(__u32 slot, bool fresh, __u64 epoll, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);
	const struct file_state *state = epoll ? find_file(epoll) : NULL;
	const __u32 home = state && state->loop ? state->loop - 1 : slot;

	/* What followed a single poll was no turn. */
	if (loop->waits == 1)
		loop->turn = 0;
	if (!fresh && thread->loop != home)
		leave_loop(slot, now);
	if (fresh || thread->loop != home)
		join_loop(slot, home, now);
	loop = loop_at(home);
	if (home == slot)
		set_epoll(home, epoll);
	if (epoll)
		loop->waits = 2;
	else if (!loop->waits)
		loop->waits = 1;
}

/*
 * Decides about a wait that is not just like the thread's last. @slot is the thread's, or negative.
 * Returns the slot if the wait is its loop's, or else -1. The caller publishes a new slot.
 */
__noinline int choose_loop(int slot, const struct wait *wait, __u64 now)
{
	struct watch_thread *thread = thread_at(slot);
	const bool fresh = slot < 0;
	const struct task_struct *task;
	struct process *process;
	__u64 epoll = 0;

	if (!wait)
		return -1;
	if (wait->kind == WAIT_EPOLL) {
		const __u64 file = file_at(wait->task, wait->fd);

		if (kind_of_file(file) != WATCH_EPOLL)
			return -1;
		epoll = object_of(file, WATCH_EPOLL);
	}
	if (!fresh && is_own_wait(thread, wait, epoll)) {
		loop_at(thread->loop)->waits = 2;
		thread->call = wait->call;
		return slot;
	}
	if ((!fresh && is_nested(thread, wait)) || is_blocking_call(wait))
		return -1;
	if (fresh)
		slot = new_thread(wait->task, now);
	if (slot < 0)
		return -1;
	change_loop(slot, fresh, epoll, now);
	thread = thread_at(slot);
	thread->sp = wait->sp;
	thread->call = wait->call;
	thread->fd = wait->fd;
	task = AS(task_struct, wait->task);
	process = process_of(BPF_CORE_READ(task, tgid));
	if (process)
		process->signs |= WATCH_HAS_LOOP;
	return slot;
}

__noinline int choose_own_loop(int slot, __u32 kind, __u32 blocks, __u64 now)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct wait wait = { .kind = kind, .blocks = blocks };

	read_wait(task, false, &wait);
	slot = choose_loop(slot, &wait, now);
	if (slot >= 0)
		*task_entry(task->pid) = FIRST_SLOT + slot;
	return slot;
}

/* @fd is the epoll. @end is when the wait ends at the latest: NULL for never, and 0 for at once. */
static __always_inline int enter_wait(struct task_struct *task, enum wait_kind kind, int fd,
				      const struct timespec64 *end)
{
	int slot = *task_entry(task->pid) - FIRST_SLOT;
	const struct pt_regs *regs;
	struct watch_thread *thread;
	struct watch_loop *loop;
	__u64 now, deadline;

	if (!HAVE_REGISTERS)
		return 0;
	regs = user_registers(task);
	deadline = end ? end->tv_sec * 1000000000 + end->tv_nsec : 0;
	thread = thread_at(slot);
	loop = loop_at(thread->loop);
	if (slot >= 0 && thread->reason != WATCH_ON_CPU)
		catch_up(slot);
	now = bpf_ktime_get_ns();
	if (slot < 0 || regs->sp != thread->sp || (__s32)regs->orig_ax != thread->call ||
	    (kind == WAIT_EPOLL && fd != thread->fd) || loop->closed) {
		if (slot >= 0)
			thread->polling = false;
		slot = choose_own_loop(slot, kind, !end || deadline, now);
		if (slot < 0)
			return 0;
		thread = thread_at(slot);
		loop = loop_at(thread->loop);
	} else {
		loop->waits = 2;
	}
	thread->polling = true;
	thread->since = now;
	end_turn(loop, now);
	if (loop->oldest)
		move_horizon(loop, now);
	begin_turn(loop, slot, now, now);
	/* A loop that only looks at its files still has the timers that it had. */
	if (!end || deadline)
		loop->deadline = deadline;
	return 0;
}

/* @end is the place of the wait's end among the hooked function's arguments. */
static __always_inline int on_wait(const __u64 *ctx, enum wait_kind kind, int end)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (*task_entry(task->pid) != UNWATCHED)
		enter_wait(task, kind, kind == WAIT_EPOLL ? ctx[0] : 0, AS(timespec64, ctx[end]));
	return 0;
}

SEC("fentry/do_epoll_wait")
int on_epoll_wait(const __u64 *ctx)
{
	return on_wait(ctx, WAIT_EPOLL, 3);
}

SEC("fentry/do_sys_poll")
int on_poll(const __u64 *ctx)
{
	return on_wait(ctx, WAIT_POLL, 2);
}

SEC("fentry/do_select")
int on_select(const __u64 *ctx)
{
	return on_wait(ctx, WAIT_SELECT, 2);
}

#endif
