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

/* The child is a copy of its parent, so a feed has the same address in both. */
struct relay_request {
	struct feed *feed;
	uintptr_t early;
};

/* A loop without a duration ends when its last port closes. */
static void send_here(struct feed *feed, bool early)
{
	if (feed_next(feed) != FEED_DRY)
		feed_send(feed, early);
	if (feed_next(feed) == FEED_DRY)
		feed_close(feed);
}

static void close_feeds(struct sender *sender)
{
	for (size_t i = 0; i < sender->nr_feeds; i++)
		feed_close(sender->feeds[i]);
}

static void send_on_time(void *arg)
{
	struct sender *sender = arg;
	struct board *board = sender->feeds[0]->board;
	bool going = board_await_start(board);
	struct feed *feed;

	while (going && (feed = feed_first(sender->feeds, sender->nr_feeds))) {
		going = board_sleep_until(board, feed_next(feed));
		if (going)
			send_here(feed, false);
		going = going && board_running(board);
	}
	close_feeds(sender);
}

static void send_on_request(void *arg)
{
	const struct sender *sender = arg;
	int socket = sender->relay[RELAY_CHILD];
	struct relay_request request;

	while (recv(socket, &request, sizeof(request), 0) == sizeof(request)) {
		send_here(request.feed, request.early);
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
		close_feeds(sender);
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

void sender_send(struct sender *sender, struct feed *feed, bool early)
{
	const struct relay_request request = { feed, early };
	int socket = sender->relay[RELAY_PARENT];
	char done;

	if (!is_relay(sender))
		send_here(feed, early);
	else if (TEMP_FAILURE_RETRY(send(socket, &request, sizeof(request), MSG_NOSIGNAL)) < 0 ||
		 TEMP_FAILURE_RETRY(recv(socket, &done, 1, 0)) != 1)
		feed->board->sections[feed->index].schedule.error = -EPIPE;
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
