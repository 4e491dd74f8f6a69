// SPDX-License-Identifier: GPL-2.0
/* glib PORT: the tests' server on GLib's main loop, which waits in poll(). */
#include <glib-unix.h>
#include <sys/socket.h>

#include "plants.h"

static gboolean on_line(gint fd, GIOCondition condition, gpointer arg)
{
	return serve_line(fd);
}

static gboolean on_connection(gint fd, GIOCondition condition, gpointer arg)
{
	return g_unix_fd_add(accept(fd, NULL, NULL), G_IO_IN, on_line, NULL) > 0;
}

int main(int argc, char **argv)
{
	g_unix_fd_add(listen_on(argv[argc - 1]), G_IO_IN, on_connection, NULL);
	g_main_loop_run(g_main_loop_new(NULL, FALSE));
	return 0;
}
