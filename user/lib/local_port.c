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

struct port {
	struct evs_sender sender; /* the open port is one of its users */
	struct evsched_results results;
	struct evl_local *local;
	bool blocks;
};

void evs_host_sender_unused(struct evs_core *core, struct evs_sender *sender)
{
	(void)core;
	free(sender);
}

void evl_local_tell_senders(struct evl_local *local)
{
	bool full = !local->dead && !evs_room(&local->core);
	eventfd_t unused;

	if (full && !local->full)
		eventfd_write(local->room, NO_ROOM);
	else if (!full && local->full)
		eventfd_read(local->room, &unused);
	local->full = full;
	if (local->awaited) {
		local->awaited = false;
		evs_store(local->progress, local->progress + 1);
		syscall(SYS_futex, &local->progress, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL);
	}
}

static int await_progress(struct evl_local *local)
{
	u32 seen = local->progress;
	bool interrupted;

	local->awaited = true;
	pthread_mutex_unlock(&local->lock);
	interrupted = syscall(SYS_futex, &local->progress, FUTEX_WAIT_PRIVATE, seen, NULL) &&
		      errno == EINTR;
	pthread_mutex_lock(&local->lock);
	return interrupted ? -EINTR : 0;
}

static int send(struct port *port, struct evsched_message *messages, u32 count)
{
	struct evl_local *local = port->local;
	int error = count ? evs_check_messages(messages, count) : -EINVAL;

	while (!error) {
		if (local->dead)
			return -EPIPE;
		evs_set_time(&local->core, evl_monotonic());
		error = evs_send(&local->core, &port->sender, messages, count, 0);
		if (error != -EAGAIN || !port->blocks)
			break;
		error = await_progress(local);
	}
	return error;
}

static long call(struct evsched_port *handle, unsigned long command, void *arg)
{
	const struct evsched_batch *batch = arg;
	struct port *port = handle->state;
	struct evl_local *local = port->local;
	int error = 0;

	pthread_mutex_lock(&local->lock);
	if (command == EVSCHED_IOC_SEND) {
		error = send(port, arg, 1);
	} else if (command == EVSCHED_IOC_SEND_BATCH) {
		error = send(port, evl_pointer(batch->messages), batch->count);
	} else {
		while (command == EVSCHED_IOC_DRAIN && port->results.pending && !error)
			error = await_progress(local);
		*(struct evsched_results *)arg = port->results;
	}
	evl_local_unlock(local);
	return error;
}

static void close_port(struct evsched_port *handle)
{
	struct port *port = handle->state;
	struct evl_local *local = port->local;

	evl_local_lock(local);
	local->ports--;
	if (!local->dead)
		evs_add_keepers(&local->core, -1);
	evs_put_sender(&local->core, &port->sender);
	evl_local_put(local);
}

static int allow_port(struct evl_local *local)
{
	if (local->ports == EVSCHED_PORTS_MAX)
		return -ENOSPC;
	if (local->room < 0)
		local->room = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (local->room < 0)
		return -errno;
	while (!evs_reserve_complete(&local->core)) {
		struct evs_chunk *chunk = calloc(1, sizeof(*chunk));

		if (!chunk)
			return -ENOMEM;
		evs_add_reserve_chunk(&local->core, chunk);
	}
	local->ports++;
	local->users++;
	evs_add_keepers(&local->core, 1);
	return 0;
}

int evl_local_open_port(struct evl_engine *engine, struct evsched_port *handle, uint32_t flags)
{
	struct evl_local *local = (struct evl_local *)engine;
	struct port *port;
	int error;

	if (flags & ~EVSCHED_OPEN_NONBLOCK)
		return -EINVAL;
	port = calloc(1, sizeof(*port));
	if (!port)
		return -ENOMEM;
	evl_local_lock(local);
	error = allow_port(local);
	evl_local_unlock(local);
	if (error) {
		free(port);
		return error;
	}
	port->sender = (struct evs_sender){ &port->results, 1, local->pid, local->uid };
	port->local = local;
	port->blocks = !(flags & EVSCHED_OPEN_NONBLOCK);
	*handle = (struct evsched_port){
		.call = call, .close = close_port, .state = port, .fd = local->room
	};
	return 0;
}
