/* SPDX-License-Identifier: GPL-2.0 */
/* The files that a process had before the probe came, and those that are ready and still not read. */
#ifndef WATCH_UNREAD_H
#define WATCH_UNREAD_H

/* A program may look into an epoll now and then, without ever sleeping in it. */
#define UNSERVED_AFTER 500000000

/* TCP notes in jiffies when it last received, so a connection has waited at least since then. */
static __always_inline __u64 known_age(enum watch_file_kind kind, __u64 sk)
{
	const struct inet_connection_sock *connection = AS(inet_connection_sock, sk);
	__u32 ticks;

	if (kind != WATCH_SOCKET || BPF_CORE_READ(AS(sock, sk), sk_protocol) != IPPROTO_TCP)
		return 0;
	if (is_listener(sk))
		connection = (const void *)BPF_CORE_READ(connection,
							 icsk_accept_queue.rskq_accept_head, sk);
	ticks = bpf_jiffies64() - BPF_CORE_READ(connection, icsk_ack.lrcvtime);
	return connection && (int)ticks > 1 ? (ticks - 1ULL) * jiffy_ns : 0;
}

static __always_inline __u32 signs_of(enum watch_file_kind kind, __u64 file, __u64 object)
{
	const struct file_state *state = find_file(object);

	if (kind == WATCH_EPOLL)
		return !(state && state->loop) && !BPF_CORE_READ(AS(file, file), f_ep) &&
				       BPF_CORE_READ(AS(eventpoll, object), rbr.rb_root.rb_node) ?
			       WATCH_HAS_IDLE_EPOLL :
			       0;
	if (kind == WATCH_EVENTFD || kind == WATCH_TIMERFD)
		return WATCH_HAS_LOOP_FILES;
	if (kind != WATCH_SOCKET)
		return 0;
	if ((BPF_CORE_READ(AS(file, file), f_flags) & O_NONBLOCK) && has_work(kind, object))
		return WATCH_HAS_READY_FILE;
	return is_listener(object) ? WATCH_HAS_LOOP_FILES : 0;
}

/* The file's entry in the epoll that it was last added to, or NULL. */
static __always_inline const struct epitem *epoll_entry(__u64 file)
{
	const void *link = BPF_CORE_READ(AS(file, file), f_ep, first);

	return link ? link - bpf_core_field_offset(struct epitem, fllink) : NULL;
}

/* Whether the entry is ready in an epoll that no thread has been seen to wait on. */
static __always_inline bool is_unserved(const struct epitem *entry)
{
	const struct eventpoll *epoll = BPF_CORE_READ(entry, ep);
	const struct file_state *state = find_file((__u64)epoll);

	return entry && !(state && state->loop) && !BPF_CORE_READ(epoll, file, f_ep) &&
	       BPF_CORE_READ(entry, rdllink.next) != &entry->rdllink;
}

static __always_inline bool is_loop_of(const struct watch_loop *loop, __u32 pid)
{
	return loop->threads && thread_at(loop->owner)->pid == pid;
}

/* The loop that waits on the file's epoll, or that last read it, or else the process's main one. */
static __always_inline __u32 reader_of(const struct file_state *state, const struct epitem *entry,
				       __u32 pid, __u32 main_loop)
{
	const struct file_state *epoll = find_file((__u64)BPF_CORE_READ(entry, ep));

	if (epoll && epoll->loop && is_loop_of(loop_at(epoll->loop - 1), pid))
		return epoll->loop;
	return state->loop && is_loop_of(loop_at(state->loop - 1), pid) ? state->loop : main_loop;
}

/*
 * Only an epoll shows which files a loop is interested in. A thread that has not been seen to wait
 * may use either kind of wait, and runtimes keep pipes that always hold a byte.
 */
static __always_inline bool wants(const struct watch_loop *loop, const struct epitem *entry,
				  __u32 kind, __u32 signs)
{
	if (entry || loop->epoll)
		return entry;
	return loop->waits || (kind == WATCH_SOCKET && !(signs & WATCH_HAS_IDLE_EPOLL));
}

/* Reports a file that is ready and not read. @dying is the one loop that ends, from 1; or 0. */
__noinline int report_unread(__u64 task, __u64 file, __u32 kind, __u32 dying)
{
	const __u64 object = object_of(file, kind), now = bpf_ktime_get_ns();
	const struct process *process = process_of(BPF_CORE_READ(AS(task_struct, task), tgid));
	const struct file_state *state = find_file(object);
	const struct epitem *entry = epoll_entry(file);
	const __u32 pid = visible_pid_of(task);
	struct item item = { .object = object, .kind = kind };
	const struct watch_loop *loop;
	bool running;
	__u32 reader;

	if (!process || !state || !state->ready || !has_work(kind, object))
		return 0;
	reader = reader_of(state, entry, pid, process->loop);
	loop = loop_at(reader - 1);
	running = reader && is_loop_of(loop, pid) && loop->turn;
	if (!dying && (process->signs & WATCH_HAS_IDLE_EPOLL) && is_unserved(entry) &&
	    !(running && !loop->waits)) {
		item.due = state->ready;
		item.unserved = pid;
	} else if (running && (!dying || dying == reader) &&
		   wants(loop, entry, kind, process->signs)) {
		item.due = due_time(loop, state->ready, now);
	} else {
		return 0;
	}
	item.flags = old_flag(state, item.due, state->ready) | (dying ? WATCH_F_DROPPED : 0);
	if (now - item.due >= (item.unserved ? UNSERVED_AFTER : floor_ns))
		report_item(loop->owner, WATCH_WAITING, &item, now);
	return 0;
}

__noinline int report_dropped_file(__u32 fd, __u32 dying)
{
	const __u64 task = bpf_get_current_task(), file = file_at(task, fd);
	const int kind = file ? kind_of_file(file) : WATCH_NO_FILE;

	return is_watched_kind(kind, file) ? report_unread(task, file, kind, dying) : 0;
}

static long visit_dropped_file(__u32 fd, void *dying)
{
	report_dropped_file(fd, *(__u32 *)dying);
	return false;
}

/* The current thread exits. If that ends its loop in a long turn, what waits is never read. */
static __always_inline void report_dropped(__u32 slot)
{
	const struct task_struct *task = AS(task_struct, bpf_get_current_task());
	const __u32 count = BPF_CORE_READ(task, files, fdt, max_fds);
	__u32 dying = thread_at(slot)->loop + 1;

	if (attached() && loop_at(dying - 1)->threads == 1 &&
	    has_held_loop(slot, bpf_ktime_get_ns(), WATCH_BRIEF))
		bpf_loop(count < WATCH_FILES ? count : WATCH_FILES, visit_dropped_file, &dying, 0);
}

/* Adds the files that the processes already have, and answers the loader's request. */
SEC("iter/task_file")
int scan_files(const struct bpf_iter__task_file *ctx)
{
	struct task_struct *task = ctx->task;
	struct file *pointer = ctx->file;
	struct file_state *state;
	struct process *process;
	__u64 file, object;
	int kind;

	if (!task || !pointer || *task_entry(task->pid) == UNWATCHED)
		return 0;
	file = address_of(pointer);
	kind = kind_of_file(file);
	object = object_of(file, kind);
	process = process_of(task->tgid);
	if (kind == WATCH_IO_URING)
		uses_io_uring = true;
	if (process && request == WATCH_SUSPECT)
		process->signs |= signs_of(kind, file, object);
	if (!is_watched_kind(kind, file))
		return 0;
	if (add_file(object) && has_work(kind, object)) {
		state = find_file(object);
		if (state) {
			state->ready = bpf_ktime_get_ns() - known_age(kind, object);
			state->at_least = true;
		}
	}
	if (request == WATCH_REPORT)
		report_unread(address_of(task), file, kind, 0);
	return 0;
}

#endif
