// SPDX-License-Identifier: GPL-2.0
/* sd-event PORT: the tests' server on sd-event, which dispatches one source in each turn. */
#include <sys/socket.h>
#include <systemd/sd-event.h>

#include "plants.h"

static int on_line(sd_event_source *source, int fd, uint32_t events, void *arg)
{
	return serve_line(fd) ? 0 : -1;
}

static int on_connection(sd_event_source *source, int fd, uint32_t events, void *loop)
{
	return sd_event_add_io(loop, NULL, accept(fd, NULL, NULL), EPOLLIN, on_line, NULL);
}

int main(int argc, char **argv)
{
	sd_event *loop;

	if (sd_event_default(&loop) < 0 || sd_event_add_io(loop, NULL, listen_on(argv[argc - 1]),
							   EPOLLIN, on_connection, loop) < 0)
		return 1;
	return sd_event_loop(loop);
}
