// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Ports on the in-process engine, for the process's other threads. */
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "local.h"

/* An eventfd with this count does not poll writable. */
#define NO_ROOM (UINT64_MAX - 1)

struct evl_local_port {
	struct evs_sender sender; /* the open port is one of its users */
	struct evsched_results results;
	struct evl_local *local;
	int room; /* an eventfd, writable while the port has room; -1 once it is closed */
	bool full, blocks;
	u32 eased; /* a futex */
	u32 drainers;

	LIST_ENTRY(evl_local_port) link;
};

struct waiter {
	struct evs_waiter core;
	u32 calls; /* a futex */
};

void evs_host_sender_unused(struct evs_core *core, struct evs_sender *sender)
{
	(void)core;
	free(container_of(sender, struct evl_local_port, sender));
}

static void wake(u32 *futex)
{
	evs_store(*futex, *futex + 1);
	syscall(SYS_futex, futex, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL);
}

/* On a futex and not a condition variable, since a signal must end a sender's wait. */
static int await(struct evl_local *local, u32 *futex)
{
	u32 seen = *futex;
	bool interrupted;

	evl_local_unlock(local);
	interrupted = syscall(SYS_futex, futex, FUTEX_WAIT_PRIVATE, seen, NULL) && errno == EINTR;
	pthread_mutex_lock(&local->lock);
	return interrupted ? -EINTR : 0;
}

void evs_host_call_waiter(struct evs_core *core, struct evs_waiter *waiter)
{
	(void)core;
	wake(&container_of(waiter, struct waiter, core)->calls);
}

/* An eventfd with a port's room stands in for the port's own descriptor. */
static void show_room(struct evl_local_port *port)
{
	const struct evs_core *core = &port->local->core;
	bool full = !port->local->dead && !evs_room(core) &&
		    port->results.pending >= core->ports.share;
	eventfd_t unused;

	if (full && !port->full)
		eventfd_write(port->room, NO_ROOM);
	else if (!full && port->full)
		eventfd_read(port->room, &unused);
	port->full = full;
}

void evs_host_port_eased(struct evs_core *core, struct evs_sender *sender)
{
	struct evl_local_port *port = container_of(sender, struct evl_local_port, sender);

	(void)core;
	if (port->room >= 0)
		show_room(port);
	if (port->drainers && !port->results.pending)
		wake(&port->eased);
}

void evl_local_tell_senders(struct evl_local *local)
{
	bool full = !local->dead && !evs_room(&local->core);
	struct evl_local_port *port;

	if (full == local->full)
		return;
	local->full = full;
	LIST_FOREACH(port, &local->open_ports, link)
	show_room(port);
}

static int send(struct evl_local_port *port, struct evsched_message *messages, u32 count)
{
	struct waiter waiter = { .core = { .sender = &port->sender, .count = count } };
	struct evl_local *local = port->local;
	struct evs_core *core = &local->core;
	int error = count ? evs_check_messages(messages, count) : -EINVAL;

	while (!error && !local->dead) {
		evl_local_catch_up(local);
		error = evs_send(core, &port->sender, messages, count, 0);
		if (error != -EAGAIN || !port->blocks) {
			evs_leave_line(core, &waiter.core, !error);
			show_room(port);
			return error;
		}
		evs_join_line(core, &waiter.core);
		error = await(local, &waiter.calls);
	}
	evs_leave_line(core, &waiter.core, false);
	return error ?: -EPIPE;
}

static long call(struct evsched_port *handle, unsigned long command, void *arg)
{
	const struct evsched_batch *batch = arg;
	struct evl_local_port *port = handle->state;
	struct evl_local *local = port->local;
	int error = 0;

	pthread_mutex_lock(&local->lock);
	if (command == EVSCHED_IOC_SEND) {
		error = send(port, arg, 1);
	} else if (command == EVSCHED_IOC_SEND_BATCH) {
		error = send(port, evl_pointer(batch->messages), batch->count);
	} else {
		port->drainers++;
		while (command == EVSCHED_IOC_DRAIN && port->results.pending && !error)
			error = await(local, &port->eased);
		port->drainers--;
		*(struct evsched_results *)arg = port->results;
	}
	evl_local_unlock(local);
	return error;
}

static void close_port(struct evsched_port *handle)
{
	struct evl_local_port *port = handle->state;
	struct evl_local *local = port->local;

	evl_local_lock(local);
	local->ports--;
	LIST_REMOVE(port, link);
	close(port->room);
	port->room = -1;
	if (!local->dead)
		evs_add_keepers(&local->core, -1);
	evs_put_sender(&local->core, &port->sender);
	evl_local_put(local);
}

static int add_port(struct evl_local *local, struct evl_local_port *port)
{
	int error = local->ports == EVSCHED_PORTS_MAX ? -ENOSPC : 0;

	local->core.ports.senders++;
	if (!error)
		error = evs_fill_reserve(&local->core);
	port->room = error ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (port->room < 0) {
		local->core.ports.senders--;
		return error ?: -errno;
	}
	LIST_INSERT_HEAD(&local->open_ports, port, link);
	local->ports++;
	local->users++;
	evs_add_keepers(&local->core, 1);
	return 0;
}

int evl_local_open_port(struct evl_engine *engine, struct evsched_port *handle, uint32_t flags)
{
	struct evl_local *local = (struct evl_local *)engine;
	struct evl_local_port *port;
	int error;

	if (flags & ~EVSCHED_OPEN_NONBLOCK)
		return -EINVAL;
	port = calloc(1, sizeof(*port));
	if (!port)
		return -ENOMEM;
	port->sender = (struct evs_sender){
		.results = &port->results, .users = 1, .pid = local->pid, .uid = local->uid
	};
	port->local = local;
	port->blocks = !(flags & EVSCHED_OPEN_NONBLOCK);
	evl_local_lock(local);
	error = add_port(local, port);
	evl_local_unlock(local);
	if (error) {
		free(port);
		return error;
	}
	*handle = (struct evsched_port){
		.call = call, .close = close_port, .state = port, .fd = port->room
	};
	return 0;
}

bool evl_local_is_port(const struct evl_local *local, int fd)
{
	const struct evl_local_port *port;

	LIST_FOREACH(port, &local->open_ports, link)
	if (port->room == fd)
		return true;
	return false;
}
