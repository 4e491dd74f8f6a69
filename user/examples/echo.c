// SPDX-License-Identifier: GPL-2.0
/*
 * The TCP echo server that a libuv program would start from, on evsched. Each function names the
 * libuv calls that it replaces. A client that does not read is not read from either.
 *
 *	echo [PORT]
 */
#include <arpa/inet.h>
#include <errno.h>
#include <error.h>
#include <evsched.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct client {
	int fd;
	int64_t watch;
	uint32_t events;
	size_t sent, size;
	char data[16384];
};

static struct evsched_loop *main_loop;
static int listener;
static int64_t listening;

/* uv_close(). The watch holds the socket open, so it goes first. */
static void hang_up(struct evsched_loop *loop, struct client *client)
{
	evsched_cancel(loop, client->watch);
	close(client->fd);
	free(client);
}

static void on_ready(struct evsched_loop *loop, void *arg);

/* uv_read_start() and uv_read_stop(). */
static void wait_for(struct evsched_loop *loop, struct client *client, uint32_t events)
{
	static const struct evsched_item item = { .label = "client", .fn = on_ready };

	if (client->events == events)
		return;
	evsched_cancel(loop, client->watch);
	client->events = events;
	client->watch = evsched_watch(loop, &item, client, client->fd, events, 0);
	if (client->watch < 0) {
		error(0, -client->watch, "dropping a client");
		hang_up(loop, client);
	}
}

/* The read callback, uv_write() and its callback. */
static void on_ready(struct evsched_loop *loop, void *arg)
{
	struct client *client = arg;
	ssize_t done = 1;

	if (client->sent == client->size) {
		done = recv(client->fd, client->data, sizeof(client->data), 0);
		client->sent = 0;
		client->size = done > 0 ? done : 0;
	}
	if (done > 0) {
		done = send(client->fd, client->data + client->sent, client->size - client->sent,
			    MSG_NOSIGNAL);
		client->sent += done > 0 ? done : 0;
	}
	if (!done || (done < 0 && errno != EAGAIN))
		hang_up(loop, client);
	else
		wait_for(loop, client, client->sent < client->size ? POLLOUT : POLLIN);
}

static void on_connection(struct evsched_loop *loop, void *arg);

/* uv_listen(). */
static void start_listening(struct evsched_loop *loop, void *arg)
{
	static const struct evsched_item item = { .label = "accept", .fn = on_connection };

	listening = evsched_watch(loop, &item, NULL, listener, POLLIN, 0);
	if (listening < 0)
		error(EXIT_FAILURE, -listening, "watching the socket");
}

/* uv_accept(). */
static void on_connection(struct evsched_loop *loop, void *arg)
{
	static const struct evsched_item retry = { .label = "listen", .fn = start_listening };
	const int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	struct client *client;

	if (fd < 0) {
		/* Out of descriptors, the socket stays ready: pause rather than spin. */
		if ((errno == EMFILE || errno == ENFILE) &&
		    evsched_timer(loop, &retry, NULL, 100 * EVSCHED_MSEC, 0) > 0)
			evsched_cancel(loop, listening);
		return;
	}
	client = calloc(1, sizeof(*client));
	if (!client) {
		close(fd);
		return;
	}
	client->fd = fd;
	wait_for(loop, client, POLLIN);
}

/* uv_signal_start() and uv_stop(). */
static void on_signal(int signal)
{
	evsched_stop(main_loop);
}

int main(int argc, char **argv)
{
	const struct sigaction stop = { .sa_handler = on_signal };
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(argc > 1 ? atoi(argv[1]) : 0),
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);
	int err;

	listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (listener < 0 ||
	    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(listener, (struct sockaddr *)&address, size) || listen(listener, SOMAXCONN) ||
	    getsockname(listener, (struct sockaddr *)&address, &size))
		error(EXIT_FAILURE, errno, "listening on port %u", ntohs(address.sin_port));
	err = evsched_open(&main_loop, NULL);
	if (err)
		error(EXIT_FAILURE, -err, "opening a loop");
	sigaction(SIGINT, &stop, NULL);
	sigaction(SIGTERM, &stop, NULL);
	start_listening(main_loop, NULL);
	printf("listening on 127.0.0.1:%u\n", ntohs(address.sin_port));
	fflush(stdout);

	/* uv_run(). */
	return evsched_run(main_loop) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
