/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When a watched process's files become ready, and when it reads them. A file is in the table from
 * the moment that the process gets it. A connection that nobody has accepted yet may become
 * anybody's, so each is in the table until then.
 */
#ifndef WATCH_FILES_H
#define WATCH_FILES_H

static __always_inline bool is_watched_kind(enum watch_file_kind kind, __u64 file)
{
	unsigned int family;

	if (kind == WATCH_PIPE)
		return BPF_CORE_READ(AS(file, file), f_mode) & FMODE_READ;
	if (kind != WATCH_SOCKET)
		return kind == WATCH_EVENTFD || kind == WATCH_TIMERFD;
	family = BPF_CORE_READ(AS(sock, object_of(file, kind)), __sk_common.skc_family);
	return family == AF_UNIX || family == AF_INET || family == AF_INET6;
}

/* Whether a read or an accept would get something. */
__noinline int has_work(__u32 kind, __u64 object)
{
	const struct sock *sk = AS(sock, object);

	if (kind == WATCH_PIPE)
		return BPF_CORE_READ(AS(pipe_inode_info, object), head) !=
		       BPF_CORE_READ(AS(pipe_inode_info, object), tail);
	if (kind == WATCH_EVENTFD)
		return !!BPF_CORE_READ(AS(eventfd_ctx, object), count);
	if (kind == WATCH_TIMERFD)
		return !!BPF_CORE_READ(AS(timerfd_ctx, object), ticks);
	if (BPF_CORE_READ(sk, sk_receive_queue.qlen))
		return true;
	if (BPF_CORE_READ(sk, sk_protocol) == IPPROTO_UDP)
		return !!BPF_CORE_READ(AS(udp_sock, object), reader_queue.qlen);
	return is_listener(object) && BPF_CORE_READ(sk, sk_ack_backlog);
}

/* @afresh says that the file was empty, so that any older time is stale. */
static __always_inline void stamp(struct file_state *state, bool afresh)
{
	if (afresh || !state->ready) {
		state->ready = bpf_ktime_get_ns();
		state->at_least = false;
	}
}

/**
 * struct item - a file that has waited
 * @object: its key
 * @accepted: the connection that was accepted from it, or 0
 * @due: since when
 * @kind: &enum watch_file_kind
 * @flags: WATCH_F_OLD_ITEM and WATCH_F_DROPPED
 * @unserved: the process, if no known loop waits for the file; or 0
 */
struct item {
	__u64 object;
	__u64 accepted;
	__u64 due;
	__u32 kind;
	__u32 flags;
	__u64 unserved;
};

__noinline int report_item(__u32 slot, __u32 type, const struct item *item, __u64 now)
{
	struct watch_item *record;

	if (!item)
		return 0;
	record = begin_record(sizeof(*record), type, slot, item->due, now);
	if (!record)
		return 0;
	if (item->unserved)
		record->header = (struct watch_header){
			.type = type,
			.flags = WATCH_F_UNSERVED,
			.loop = WATCH_UNSERVED_LOOP + item->unserved,
			.from = item->due,
			.to = now,
			.pid = item->unserved,
		};
	record->header.flags |= item->flags;
	describe_file(item->kind, item->object, item->accepted, &record->file);
	send_record(record);
	return 0;
}

static __always_inline __u32 old_flag(const struct file_state *state, __u64 due, __u64 ready)
{
	return state->at_least && due == ready ? WATCH_F_OLD_ITEM : 0;
}

/*
 * The current thread takes from a file. If there is @more, that waits from now on. A read by a
 * thread that runs no loop ends the wait unreported, since no turn could explain it.
 */
static __always_inline void take(struct file_state *state, enum watch_file_kind kind, __u64 object,
				 __u64 accepted, bool more)
{
	const __u32 slot = *task_entry(bpf_get_current_task_btf()->pid) - FIRST_SLOT;
	const __u64 ready = state->ready, now = bpf_ktime_get_ns();
	const __u32 home = thread_at(slot)->loop;
	struct watch_loop *loop = loop_at(home);
	__u64 due;

	state->ready = more ? now : 0;
	if (ready && (int)slot >= 0) {
		state->loop = home + 1;
		due = due_time(loop, ready, now);
		if (due < loop->oldest)
			loop->oldest = due;
		if (now - due >= floor_ns)
			report_item(slot, WATCH_TAKEN,
				    &(struct item){ object, accepted, due, kind,
						    old_flag(state, due, ready), 0 },
				    now);
	}
	state->at_least = false;
}

/* TCP merges new data into its last buffer, so only other sockets show that they were empty. */
static __always_inline int stamp_socket(const struct sock *sk)
{
	const __u64 key = address_of(sk);
	struct file_state *state = find_file(key);
	__u32 length;

	if (!state && !sk->sk_socket && add_file(key))
		state = find_file(key);
	if (!state)
		return 0;
	length = sk->sk_receive_queue.qlen;
	if (length || sk->__sk_common.skc_state == TCP_LISTEN)
		stamp(state, length == 1 && sk->__sk_common.skc_family == AF_UNIX);
	return 0;
}

static __always_inline int take_socket(const struct sock *sk, int result, int flags)
{
	const __u64 key = address_of(sk);
	struct file_state *state = find_file(key);
	bool more;

	if (!state || (flags & (MSG_PEEK | MSG_ERRQUEUE)))
		return 0;
	more = sk->sk_receive_queue.qlen ||
	       (sk->sk_protocol == IPPROTO_UDP && has_work(WATCH_SOCKET, key));
	if (result >= 0)
		take(state, WATCH_SOCKET, key, 0, more);
	else if (!more)
		state->ready = 0;
	return 0;
}

static __always_inline int socket_ready(const struct sock *sk)
{
	return may_be_in_table(sk) || !sk->sk_socket ? stamp_socket(sk) : 0;
}

static __always_inline int socket_read(const struct sock *sk, const __u64 *result,
				       const __u64 *flags)
{
	return may_be_in_table(sk) ? take_socket(sk, *result, *flags) : 0;
}

/* From Linux 6.3 on, sockets have two tracepoints, which cost half as much as the hooks after them. */
SEC("tp_btf/sk_data_ready")
int on_data_ready(const __u64 *ctx)
{
	return socket_ready(AS(sock, ctx[0]));
}

SEC("tp_btf/sock_recv_length")
int on_recv_length(const __u64 *ctx)
{
	return socket_read(AS(sock, ctx[0]), &ctx[1], &ctx[2]);
}

SEC("fentry/sock_def_readable")
int on_readable(const __u64 *ctx)
{
	return socket_ready(AS(sock, ctx[0]));
}

#define RECEIVE_HOOK(function)                                                \
	SEC("fexit/" #function)                                               \
	int on_##function(const __u64 *ctx)                                   \
	{                                                                     \
		return socket_read(AS(socket, ctx[0])->sk, &ctx[4], &ctx[3]); \
	}

RECEIVE_HOOK(inet_recvmsg)
RECEIVE_HOOK(inet6_recvmsg)
RECEIVE_HOOK(unix_stream_recvmsg)
RECEIVE_HOOK(unix_dgram_recvmsg)

SEC("fexit/do_accept")
int on_accept(__u64 *ctx)
{
	const __u64 listener = object_of(address_of(AS(file, ctx[0])), WATCH_SOCKET);
	struct file_state *state = find_file(listener);
	__u64 file = 0, accepted = 0;

	bpf_get_func_ret(ctx, &file);
	if (file < (__u64)-MAX_ERRNO)
		accepted = object_of(file, WATCH_SOCKET);
	if (accepted && *task_entry(bpf_get_current_task_btf()->pid) == UNWATCHED)
		remove_file(accepted);
	if (state && accepted)
		take(state, WATCH_SOCKET, listener, accepted, has_work(WATCH_SOCKET, listener));
	else if (state && !has_work(WATCH_SOCKET, listener))
		state->ready = 0;
	return 0;
}

/* Read directly, this would be a pointer to newer verifiers and a number to older ones. */
static __always_inline __u64 private_of(const struct file *file)
{
	return (__u64)BPF_CORE_READ(file, private_data);
}

/* The hooks of the other kinds run before the write or the read, and see the file as it was. */
static __always_inline int will_be_ready(enum watch_file_kind kind, __u64 object)
{
	struct file_state *state = find_file(object);

	if (state)
		stamp(state, !has_work(kind, object));
	return 0;
}

static __always_inline int will_be_read(enum watch_file_kind kind, const struct file *file)
{
	const __u64 object = private_of(file);
	struct file_state *state = find_file(object);

	if (state && has_work(kind, object))
		take(state, kind, object, 0, false);
	return 0;
}

SEC("fentry/pipe_write")
int on_pipe_write(const __u64 *ctx)
{
	return will_be_ready(WATCH_PIPE, private_of(AS(kiocb, ctx[0])->ki_filp));
}

SEC("fentry/pipe_read")
int on_pipe_read(const __u64 *ctx)
{
	return will_be_read(WATCH_PIPE, AS(kiocb, ctx[0])->ki_filp);
}

SEC("fentry/eventfd_write")
int on_eventfd_write(const __u64 *ctx)
{
	return will_be_ready(WATCH_EVENTFD, private_of(AS(file, ctx[0])));
}

SEC("fentry/eventfd_signal_mask")
int on_eventfd_signal(const __u64 *ctx)
{
	return will_be_ready(WATCH_EVENTFD, address_of(AS(eventfd_ctx, ctx[0])));
}

SEC("fentry/eventfd_read")
int on_eventfd_read(const __u64 *ctx)
{
	return will_be_read(WATCH_EVENTFD, AS(kiocb, ctx[0])->ki_filp);
}

/* A timerfd begins with its timer. */
SEC("fentry/timerfd_tmrproc")
int on_timerfd_expiry(const __u64 *ctx)
{
	return will_be_ready(WATCH_TIMERFD, address_of(AS(timerfd_ctx, ctx[0])));
}

SEC("fentry/timerfd_read_iter")
int on_timerfd_read_iter(const __u64 *ctx)
{
	return will_be_read(WATCH_TIMERFD, AS(kiocb, ctx[0])->ki_filp);
}

SEC("fentry/timerfd_read")
int on_timerfd_read(const __u64 *ctx)
{
	return will_be_read(WATCH_TIMERFD, AS(file, ctx[0]));
}

SEC("fentry/fd_install")
int on_install(const __u64 *ctx)
{
	const __u64 file = address_of(AS(file, ctx[1]));
	int kind;

	if (*task_entry(bpf_get_current_task_btf()->pid) == UNWATCHED)
		return 0;
	kind = kind_of_file(file);
	if (kind == WATCH_IO_URING)
		uses_io_uring = true;
	if (is_watched_kind(kind, file))
		add_file(object_of(file, kind));
	return 0;
}

/* A loop whose epoll is closed is over, whatever its threads go on to do. */
SEC("fentry/__fput")
int on_last_close(const __u64 *ctx)
{
	const struct file *file = AS(file, ctx[0]);
	const __u64 object = private_of(file);
	const struct file_state *state = find_file(object);
	struct watch_loop *loop;

	if (!state || !(file->f_mode & FMODE_READ))
		return 0;
	loop = loop_at(state->loop - 1);
	if (state->loop && loop->epoll == object) {
		end_turn(loop, bpf_ktime_get_ns());
		loop->closed = true;
	}
	remove_file(object);
	return 0;
}

SEC("fentry/__sk_free")
int on_socket_free(const __u64 *ctx)
{
	remove_file(address_of(AS(sock, ctx[0])));
	return 0;
}

#endif
