// SPDX-License-Identifier: GPL-2.0
/* Most hooks are internal functions, which come and go between releases of the kernel. */
#include <bpf/btf.h>
#include <stdio.h>
#include <string.h>

#include "hooks.h"
#include "util/words.h"

#define FOR_ATTACHED 0x01 /* not for a loop of the module */
#define FOR_CGROUP   0x02
#define FOR_CAUSES   0x04
#define OPTIONAL     0x08
#define TRACEPOINT   0x10
#define OLD_SOCKETS  0x20 /* only where sockets have no tracepoints */
#define NEW_SOCKETS  0x40

/* A program and its hook, and else what to use in their place. */
static const struct hook {
	unsigned int flags;
	const char *program;
	const char *name;
	const char *other_program;
	const char *other_name;
} hooks[] = {
#define HOOK(flags, program, name)               \
	{                                        \
		flags, program, name, NULL, NULL \
	}
	HOOK(TRACEPOINT, "on_switch", "sched_switch"),
	HOOK(TRACEPOINT, "on_waking", "sched_waking"),
	HOOK(TRACEPOINT, "on_exit", "sched_process_exit"),
	HOOK(TRACEPOINT | FOR_CAUSES, "on_migrate", "sched_migrate_task"),
	HOOK(TRACEPOINT | FOR_ATTACHED, "on_fork", "sched_process_fork"),
	HOOK(TRACEPOINT | FOR_ATTACHED, "on_exec", "sched_process_exec"),
	HOOK(TRACEPOINT | FOR_CGROUP, "on_cgroup_move", "cgroup_attach_task"),
	HOOK(FOR_CAUSES | OPTIONAL, "before_unthrottle", "unthrottle_cfs_rq"),
	HOOK(FOR_CAUSES | OPTIONAL, "after_unthrottle", "unthrottle_cfs_rq"),
	HOOK(FOR_ATTACHED, "on_epoll_wait", "do_epoll_wait"),
	HOOK(FOR_ATTACHED, "on_poll", "do_sys_poll"),
	HOOK(FOR_ATTACHED, "on_select", "do_select"),
	HOOK(FOR_ATTACHED | TRACEPOINT | NEW_SOCKETS, "on_data_ready", "sk_data_ready"),
	HOOK(FOR_ATTACHED | TRACEPOINT | NEW_SOCKETS, "on_recv_length", "sock_recv_length"),
	HOOK(FOR_ATTACHED | OLD_SOCKETS, "on_readable", "sock_def_readable"),
	HOOK(FOR_ATTACHED | OLD_SOCKETS, "on_inet_recvmsg", "inet_recvmsg"),
	HOOK(FOR_ATTACHED | OLD_SOCKETS, "on_inet6_recvmsg", "inet6_recvmsg"),
	HOOK(FOR_ATTACHED | OLD_SOCKETS, "on_unix_stream_recvmsg", "unix_stream_recvmsg"),
	HOOK(FOR_ATTACHED | OLD_SOCKETS, "on_unix_dgram_recvmsg", "unix_dgram_recvmsg"),
	HOOK(FOR_ATTACHED, "on_accept", "do_accept"),
	HOOK(FOR_ATTACHED, "on_install", "fd_install"),
	HOOK(FOR_ATTACHED, "on_last_close", "__fput"),
	HOOK(FOR_ATTACHED, "on_socket_free", "__sk_free"),
	HOOK(FOR_ATTACHED, "on_eventfd_write", "eventfd_write"),
	HOOK(FOR_ATTACHED, "on_eventfd_signal", "eventfd_signal_mask"),
	HOOK(FOR_ATTACHED, "on_eventfd_read", "eventfd_read"),
	HOOK(FOR_ATTACHED, "on_timerfd_expiry", "timerfd_tmrproc"),
	{ FOR_ATTACHED, "on_timerfd_read_iter", "timerfd_read_iter", "on_timerfd_read",
	  "timerfd_read" },
	{ FOR_ATTACHED, "on_pipe_write", "pipe_write", "on_pipe_write", "anon_pipe_write" },
	{ FOR_ATTACHED, "on_pipe_read", "pipe_read", "on_pipe_read", "anon_pipe_read" },
#undef HOOK
};

static bool kernel_has(const struct btf *btf, unsigned int flags, const char *name)
{
	if (flags & TRACEPOINT)
		return btf__find_by_name_kind(btf, phrase("btf_trace_%s", name).text,
					      BTF_KIND_TYPEDEF) > 0;
	return btf__find_by_name_kind(btf, name, BTF_KIND_FUNC) > 0;
}

static void turn_on(struct bpf_object *object, const char *program, const char *name)
{
	struct bpf_program *found = object ? bpf_object__find_program_by_name(object, program) :
					     NULL;

	if (found)
		bpf_program__set_autoload(found, true);
	if (found && name)
		bpf_program__set_attach_target(found, 0, name);
}

/* A tracing program that is not in the table needs no hook that could be missing. */
static void turn_off_hooks(struct bpf_object *object, bool attached, bool explain)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object) {
		const char *name = bpf_program__name(program);
		bool on = explain && bpf_program__type(program) != BPF_PROG_TYPE_TRACING;

		on |= !strcmp(name, "scan_tasks") || (attached && !strcmp(name, "scan_files"));
		bpf_program__set_autoload(program, on);
	}
}

bool hooks_choose(struct bpf_object *object, enum watch_scope scope, bool explain,
		  struct problem *problem)
{
	struct btf *btf = btf__load_vmlinux_btf();
	unsigned int unwanted = explain ? 0 : FOR_CAUSES;
	struct phrase missing = { "" };

	if (!btf)
		return !problem_set(problem, "use a kernel with CONFIG_DEBUG_INFO_BTF",
				    "the kernel does not describe its types (BTF)");
	if (scope != WATCH_CGROUP)
		unwanted |= FOR_CGROUP | (scope == WATCH_MODULE_LOOP ? FOR_ATTACHED : 0);
	unwanted |= kernel_has(btf, TRACEPOINT, "sock_recv_length") ? OLD_SOCKETS : NEW_SOCKETS;
	if (object)
		turn_off_hooks(object, scope != WATCH_MODULE_LOOP, explain);
	for (const struct hook *hook = hooks; hook < hooks + ARRAY_SIZE(hooks); hook++) {
		if (hook->flags & unwanted)
			continue;
		if (kernel_has(btf, hook->flags, hook->name))
			turn_on(object, hook->program, NULL);
		else if (hook->other_name && kernel_has(btf, hook->flags, hook->other_name))
			turn_on(object, hook->other_program, hook->other_name);
		else if (!(hook->flags & OPTIONAL))
			missing = phrase("%s%s%s", missing.text, *missing.text ? ", " : "",
					 hook->name);
	}
	btf__free(btf);
	if (*missing.text)
		return !problem_set(problem, "use a distribution's kernel, 6.1 or later",
				    "this kernel lacks a hook: %s", missing.text);
	return true;
}
