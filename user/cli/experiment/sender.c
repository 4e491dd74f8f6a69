// SPDX-License-Identifier: GPL-2.0
#include "sender.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
	RELAY_PARENT,
	RELAY_CHILD
};

/* The child is a copy of its parent, so a source has the same address in both. */
struct relay_request {
	struct source *source;
	uintptr_t early;
};

/* A loop without a duration ends when its last port closes. */
static void send_here(struct source *source, bool early)
{
	if (source_next(source) != SOURCE_DRY)
		source_send(source, early);
	if (source_next(source) == SOURCE_DRY)
		source_close(source);
}

static void close_sources(struct sender *sender)
{
	for (size_t i = 0; i < sender->nr_sources; i++)
		source_close(sender->sources[i]);
}

static void send_on_time(void *arg)
{
	struct sender *sender = arg;
	struct board *board = sender->sources[0]->board;
	bool going = board_await_start(board);
	struct source *source;

	while (going && (source = source_first(sender->sources, sender->nr_sources))) {
		going = board_sleep_until(board, source_next(source));
		if (going)
			send_here(source, false);
		going = going && board_running(board);
	}
	close_sources(sender);
}

static void send_on_request(void *arg)
{
	const struct sender *sender = arg;
	int socket = sender->relay[RELAY_CHILD];
	struct relay_request request;

	while (recv(socket, &request, sizeof(request), 0) == sizeof(request)) {
		send_here(request.source, request.early);
		send(socket, "", 1, MSG_NOSIGNAL);
	}
}

static int start(struct sender *sender, void (*fn)(void *arg), bool process)
{
	int status;

	sender->worker = (struct worker){
		.role = "sender",
		.name = sender->spec->name,
		.fn = fn,
		.arg = sender,
		.process = process,
	};
	status = worker_start(&sender->worker);
	if (process)
		close_sources(sender);
	return status;
}

int sender_start(struct sender *sender, bool process)
{
	return start(sender, send_on_time, process);
}

int sender_start_relay(struct sender *sender)
{
	int status;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sender->relay))
		return fail(STATUS_LACKING, "cannot start sender '%s': %s", sender->spec->name,
			    strerror(errno));
	status = start(sender, send_on_request, true);
	close(sender->relay[RELAY_CHILD]);
	if (status)
		close(sender->relay[RELAY_PARENT]);
	return status;
}

static bool is_relay(const struct sender *sender)
{
	return sender->worker.id && sender->worker.fn == send_on_request;
}

void sender_send(struct sender *sender, struct source *source, bool early)
{
	const struct relay_request request = { source, early };
	int socket = sender->relay[RELAY_PARENT];
	char done;

	if (!is_relay(sender))
		send_here(source, early);
	else if (TEMP_FAILURE_RETRY(send(socket, &request, sizeof(request), MSG_NOSIGNAL)) < 0 ||
		 TEMP_FAILURE_RETRY(recv(socket, &done, 1, 0)) != 1)
		source->board->sections[source->index].schedule.error = -EPIPE;
}

bool sender_join(struct sender *sender)
{
	if (is_relay(sender)) {
		/* Later children hold copies of this end, so closing it would not be noticed. */
		shutdown(sender->relay[RELAY_PARENT], SHUT_RDWR);
		close(sender->relay[RELAY_PARENT]);
	}
	return worker_join(&sender->worker);
}
