/* SPDX-License-Identifier: GPL-2.0 */
/* What tasks, files and cgroups are called. All addresses here are plain numbers. */
#ifndef WATCH_DESCRIBE_H
#define WATCH_DESCRIBE_H

/* The number of a struct pid in the loader's namespace, or 0 if it has none there. */
__noinline int visible_pid(__u64 pid)
{
	const struct upid *upid = (const void *)AS(pid, pid)->numbers +
				  loader_level * bpf_core_type_size(struct upid);

	if (!pid || BPF_CORE_READ(AS(pid, pid), level) < loader_level ||
	    (__u64)BPF_CORE_READ(upid, ns) != loader_namespace)
		return 0;
	return BPF_CORE_READ(upid, nr);
}

static __always_inline __u32 visible_tid_of(__u64 task)
{
	return visible_pid((__u64)BPF_CORE_READ(AS(task_struct, task), thread_pid));
}

static __always_inline __u32 visible_pid_of(__u64 task)
{
	return visible_tid_of((__u64)BPF_CORE_READ(AS(task_struct, task), group_leader));
}

static __always_inline __u64 file_at(__u64 task, __u32 fd)
{
	const struct fdtable *table = BPF_CORE_READ(AS(task_struct, task), files, fdt);
	__u64 file = 0;

	if (fd < BPF_CORE_READ(table, max_fds))
		bpf_probe_read_kernel(&file, sizeof(file), BPF_CORE_READ(table, fd) + fd);
	return file;
}

/* Eight letters as one word. */
#define WORD(text)                                                                            \
	((__u64)text[0] | (__u64)text[1] << 8 | (__u64)text[2] << 16 | (__u64)text[3] << 24 | \
	 (__u64)text[4] << 32 | (__u64)text[5] << 40 | (__u64)text[6] << 48 |                 \
	 (__u64)text[7] << 56)

/* Returns an enum watch_file_kind. Files of an anonymous inode have no type, but a name. */
__noinline int kind_of_file(__u64 file)
{
	const unsigned int type = BPF_CORE_READ(AS(file, file), f_inode, i_mode) & S_IFMT;
	const struct dentry *dentry = BPF_CORE_READ(AS(file, file), f_path.dentry);
	__u64 name = 0;

	if (!file)
		return WATCH_NO_FILE;
	if (type == S_IFSOCK)
		return BPF_CORE_READ(AS(file, file), private_data) ? WATCH_SOCKET : WATCH_NO_FILE;
	if (type == S_IFIFO)
		return BPF_CORE_READ(AS(file, file), private_data) ? WATCH_PIPE : WATCH_NO_FILE;
	if (BPF_CORE_READ(dentry, d_parent) != dentry)
		return WATCH_OTHER_FILE;
	bpf_probe_read_kernel(&name, sizeof(name), BPF_CORE_READ(dentry, d_name.name));
	switch (name) {
	case WORD("[eventfd"):
		return WATCH_EVENTFD;
	case WORD("[timerfd"):
		return WATCH_TIMERFD;
	case WORD("[eventpo"):
		return WATCH_EPOLL;
	case WORD("[io_urin"):
		return WATCH_IO_URING;
	default:
		return WATCH_OTHER_FILE;
	}
}

/* The socket, pipe, eventfd, timerfd or epoll behind a file, which is its key in the table. */
static __always_inline __u64 object_of(__u64 file, enum watch_file_kind kind)
{
	const void *object = BPF_CORE_READ(AS(file, file), private_data);

	return (__u64)(kind == WATCH_SOCKET ? BPF_CORE_READ(AS(socket, object), sk) : object);
}

static __always_inline bool is_listener(__u64 sk)
{
	return BPF_CORE_READ(AS(sock, sk), __sk_common.skc_state) == TCP_LISTEN;
}

/* An accepted socket shares its listener's address, and one that connected has none of its own. */
static __always_inline void describe_unix(__u64 sk, __u64 connection, struct watch_file *file)
{
	const struct unix_address *address = BPF_CORE_READ(AS(unix_sock, sk), addr);
	__u64 length;

	file->serves = !!address;
	if (!address)
		address = BPF_CORE_READ(AS(unix_sock, sk), peer, addr);
	length = BPF_CORE_READ(address, len) - sizeof(short);
	barrier_var(length);
	if (length <= WATCH_UNIX_PATH)
		bpf_probe_read_kernel(file->path, length, address->name[0].sun_path);
	if (connection)
		file->peer_pid =
			visible_pid((__u64)BPF_CORE_READ(AS(sock, connection), sk_peer_pid));
}

/* An accepted TCP socket keeps its listener's backlog. A UDP service chose its own port. */
static __always_inline void describe_inet(__u64 sk, __u64 connection, struct watch_file *file)
{
	const struct sock *own = AS(sock, sk), *other = AS(sock, connection);

	file->protocol = BPF_CORE_READ(own, sk_protocol);
	file->port = BPF_CORE_READ(own, __sk_common.skc_num);
	if (file->protocol == IPPROTO_UDP)
		file->serves = !!(BPF_CORE_READ_BITFIELD_PROBED(own, sk_userlocks) &
				  SOCK_BINDPORT_LOCK);
	else
		file->serves = file->listens || BPF_CORE_READ(own, sk_max_ack_backlog);
	if (!connection)
		return;
	file->peer_port = bpf_ntohs(BPF_CORE_READ(other, __sk_common.skc_dport));
	if (file->family == AF_INET)
		bpf_core_read(file->peer, sizeof(__be32), &other->__sk_common.skc_daddr);
	else if (bpf_core_field_exists(other->__sk_common.skc_v6_daddr))
		bpf_core_read(file->peer, sizeof(file->peer), &other->__sk_common.skc_v6_daddr);
}

/* @accepted is the connection that a listener has just handed out, or 0. */
__noinline int describe_file(__u32 kind, __u64 object, __u64 accepted, struct watch_file *file)
{
	if (!file)
		return 0;
	__builtin_memset(file, 0, sizeof(*file));
	file->kind = kind;
	if (kind != WATCH_SOCKET)
		return 0;
	file->family = BPF_CORE_READ(AS(sock, object), __sk_common.skc_family);
	file->listens = is_listener(object);
	if (!file->listens)
		accepted = object;
	if (file->family == AF_UNIX && bpf_core_type_exists(struct unix_sock))
		describe_unix(object, accepted, file);
	else if (file->family == AF_INET || file->family == AF_INET6)
		describe_inet(object, accepted, file);
	return 0;
}

static __always_inline const struct kernfs_node *parent_node(const struct kernfs_node *node)
{
	if (bpf_core_field_exists(node->__parent))
		return BPF_CORE_READ(node, __parent);
	return BPF_CORE_READ(node, parent);
}

__noinline int describe_cgroup(__u64 cgroup, struct watch_path *path)
{
	const struct kernfs_node *node = BPF_CORE_READ(AS(cgroup, cgroup), kn);

	if (!path || !node)
		return 0;
	for (int i = 0; i < WATCH_PATH_DEPTH && parent_node(node); i++) {
		bpf_probe_read_kernel_str(path->parts[i], WATCH_PATH_PART,
					  BPF_CORE_READ(node, name));
		path->depth = i + 1;
		node = parent_node(node);
	}
	path->whole = !parent_node(node);
	return 0;
}

/* Follows mounts upward too, so the path is the one in the process's own namespace. */
__noinline int describe_path(__u64 file, struct watch_path *path)
{
	const struct dentry *dentry = BPF_CORE_READ(AS(file, file), f_path.dentry);
	const struct mount *mount = (const void *)BPF_CORE_READ(AS(file, file), f_path.mnt) -
				    __builtin_preserve_field_info(AS(mount, 0)->mnt,
								  BPF_FIELD_BYTE_OFFSET);

	if (!path)
		return 0;
	for (int i = 0; i < WATCH_PATH_DEPTH; i++) {
		for (int j = 0; j < 2 && dentry == BPF_CORE_READ(mount, mnt.mnt_root); j++) {
			path->whole = BPF_CORE_READ(mount, mnt_parent) == mount;
			if (path->whole)
				return 0;
			dentry = BPF_CORE_READ(mount, mnt_mountpoint);
			mount = BPF_CORE_READ(mount, mnt_parent);
		}
		bpf_probe_read_kernel_str(path->parts[i], WATCH_PATH_PART,
					  BPF_CORE_READ(dentry, d_name.name));
		path->depth = i + 1;
		if (BPF_CORE_READ(dentry, d_parent) == dentry)
			break;
		dentry = BPF_CORE_READ(dentry, d_parent);
	}
	return 0;
}

#endif
