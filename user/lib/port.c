// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Ports, on either engine. */
#include <stdlib.h>
#include <sys/ioctl.h>

#include "loop.h"
#include "outbox.h"

static void free_port(struct evsched_port *port)
{
	if (port->outbox)
		evl_outbox_free(port->outbox);
	free(port);
}

/* Keeps the port unless @error says that it could not be opened. */
static int finish(struct evsched_port **port, int error)
{
	if (error) {
		free_port(*port);
		*port = NULL;
	}
	return error;
}

static int allocate(struct evsched_port **port, bool with_outbox)
{
	*port = calloc(1, sizeof(**port));
	if (!*port || !with_outbox)
		return *port ? 0 : -ENOMEM;
	(*port)->outbox = evl_alloc_uninherited(sizeof(struct evl_outbox));
	return finish(port, (*port)->outbox ? 0 : -ENOMEM);
}

int evsched_port_create(struct evsched_port **port, struct evsched_loop *loop, uint32_t flags)
{
	int error = allocate(port, evsched_loop_engine(loop) == EVSCHED_ENGINE_KERNEL);

	if (error)
		return error;
	return finish(port, evl_unusable(loop) ?:
				    loop->engine->ops->open_port(loop->engine, *port, flags));
}

int evsched_port_open(struct evsched_port **port, const char *loop, uint32_t flags)
{
	int fd, error = allocate(port, true);

	if (error)
		return error;
	fd = evl_open_by_name(EVSCHED_IOC_PORT, loop, 0, flags);
	evl_kernel_port(*port, fd);
	return finish(port, fd < 0 ? fd : 0);
}

int evsched_port_adopt(struct evsched_port **port, int fd)
{
	struct evsched_results results;
	int error = allocate(port, true);

	if (error)
		return error;
	evl_kernel_port(*port, fd);
	error = evsched_port_results(*port, &results, false);
	return finish(port, !error || error == -EBADF ? error : -ENOTTY);
}

int evsched_port_fd(const struct evsched_port *port)
{
	return port->fd;
}

static noinline int send_batch(struct evsched_port *port, struct evsched_message *messages,
			       size_t count)
{
	struct evsched_batch batch = { .messages = (uintptr_t)messages, .count = (u32)count };

	if (count > EVSCHED_BATCH_MAX)
		return -EMSGSIZE;
	return (int)port->call(port, EVSCHED_IOC_SEND_BATCH, &batch);
}

int evsched_send(struct evsched_port *port, struct evsched_message *messages, size_t count)
{
	if (unlikely(count != 1))
		return send_batch(port, messages, count);
	return port->outbox ? evl_outbox_send(port, messages) :
			      (int)port->call(port, EVSCHED_IOC_SEND, messages);
}

int evsched_port_results(struct evsched_port *port, struct evsched_results *results, bool wait)
{
	return (int)port->call(port, wait ? EVSCHED_IOC_DRAIN : EVSCHED_IOC_RESULTS, results);
}

void evsched_port_close(struct evsched_port *port)
{
	if (!port)
		return;
	port->close(port);
	free_port(port);
}
