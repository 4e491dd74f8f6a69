// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Ports, on either engine. */
#include <stdlib.h>
#include <sys/ioctl.h>

#include "loop.h"

/* Keeps the port unless @error says that it could not be opened. */
static int finish(struct evsched_port **port, int error)
{
	if (error) {
		free(*port);
		*port = NULL;
	}
	return error;
}

int evsched_port_create(struct evsched_port **port, struct evsched_loop *loop, uint32_t flags)
{
	*port = calloc(1, sizeof(**port));
	if (!*port)
		return -ENOMEM;
	return finish(port, evl_unusable(loop) ?:
				    loop->engine->ops->open_port(loop->engine, *port, flags));
}

int evsched_port_open(struct evsched_port **port, const char *loop, uint32_t flags)
{
	int fd;

	*port = calloc(1, sizeof(**port));
	if (!*port)
		return -ENOMEM;
	fd = evl_open_by_name(EVSCHED_IOC_PORT, loop, 0, flags);
	evl_kernel_port(*port, fd);
	return finish(port, fd < 0 ? fd : 0);
}

int evsched_port_adopt(struct evsched_port **port, int fd)
{
	struct evsched_results results;
	int error;

	*port = calloc(1, sizeof(**port));
	if (!*port)
		return -ENOMEM;
	evl_kernel_port(*port, fd);
	error = evsched_port_results(*port, &results, false);
	return finish(port, !error || error == -EBADF ? error : -ENOTTY);
}

int evsched_port_fd(const struct evsched_port *port)
{
	return port->fd;
}

int evsched_send(struct evsched_port *port, struct evsched_message *messages, size_t count)
{
	struct evsched_batch batch;

	if (count == 1)
		return (int)port->call(port, EVSCHED_IOC_SEND, messages);
	if (count > EVSCHED_BATCH_MAX)
		return -EMSGSIZE;
	batch = (struct evsched_batch){ .messages = (uintptr_t)messages, .count = (u32)count };
	return (int)port->call(port, EVSCHED_IOC_SEND_BATCH, &batch);
}

int evsched_port_results(struct evsched_port *port, struct evsched_results *results, bool wait)
{
	return (int)port->call(port, wait ? EVSCHED_IOC_DRAIN : EVSCHED_IOC_RESULTS, results);
}

void evsched_port_close(struct evsched_port *port)
{
	if (port)
		port->close(port);
	free(port);
}
