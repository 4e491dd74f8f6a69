// SPDX-License-Identifier: GPL-2.0
/* A pipe for each priority, under epoll. The receiver reads all that a pipe holds in one call. */
#include <sys/epoll.h>

#include "../workloads.h"

struct inbox {
	int epoll;
	int pipes[PRIORITIES][2];
};

static struct inbox own, partners;

static void open_inbox(struct inbox *inbox)
{
	inbox->epoll = epoll_create1(0);
	for (unsigned int i = 0; i < PRIORITIES; i++) {
		struct epoll_event event = { .events = EPOLLIN, .data.u32 = 1U << i };

		need(pipe(inbox->pipes[i]) == 0);
		need(epoll_ctl(inbox->epoll, EPOLL_CTL_ADD, inbox->pipes[i][0], &event) == 0);
	}
}

static void send_to(const struct inbox *inbox, unsigned int priority,
		    const struct message *messages, size_t count)
{
	const ssize_t size = count * sizeof(*messages);

	need(write(inbox->pipes[priority][1], messages, size) == size);
}

/* Waits, then delivers what has come, best priority first. */
static void receive(const struct inbox *inbox, bool (*callback)(uint64_t number))
{
	static struct message messages[4096];
	struct epoll_event events[PRIORITIES];
	const int count = epoll_wait(inbox->epoll, events, PRIORITIES, -1);
	unsigned int ready = 0;

	for (int i = 0; i < count; i++)
		ready |= events[i].data.u32;
	for (; ready; ready &= ready - 1) {
		const int fd = inbox->pipes[__builtin_ctz(ready)][0];
		const ssize_t size = read(fd, messages, sizeof(messages));

		need(size > 0 && size % sizeof(*messages) == 0);
		for (size_t i = 0; i < size / sizeof(*messages); i++)
			callback(messages[i].number);
	}
}

static void single_sender(uint64_t count)
{
	partner_ready();
	for (struct message message = { .number = 1 }; message.number <= count; message.number++)
		send_to(&own, message.number % PRIORITIES, &message, 1);
}

/* A batch is three writes, so unlike evsched's it does not arrive whole. */
static void batch_sender(uint64_t count)
{
	struct message messages[BURST] = {};

	partner_ready();
	for (uint64_t sent = 0; sent < count; sent += BURST) {
		for (unsigned int i = 0; i < BURST; i++)
			messages[i].number = sent + i + 1;
		for (unsigned int i = 0; i < PRIORITIES; i++) {
			const unsigned int first = i * BURST / PRIORITIES;

			send_to(&own, i, &messages[first], (i + 1) * BURST / PRIORITIES - first);
		}
	}
}

static round_fn sender;

static void stream_round(uint64_t count)
{
	spawn_process(sender, count);
	partner_go();
	while (tally.left)
		receive(&own, deliver);
}

static void process_stream(void)
{
	open_inbox(&own);
	sender = single_sender;
	measure(stream_round, STREAM_COUNT);
}

static void batch_stream(void)
{
	open_inbox(&own);
	sender = batch_sender;
	measure(stream_round, STREAM_COUNT);
}

static bool pong(uint64_t number)
{
	send_to(&own, 0, &(struct message){ .number = number }, 1);
	return true;
}

static void round_trip_partner(uint64_t count)
{
	partner_ready();
	while (count--)
		receive(&partners, pong);
}

static void round_trip_round(uint64_t count)
{
	spawn_process(round_trip_partner, count);
	partner_go();
	for (struct message message = { .number = 1 }; message.number <= count; message.number++) {
		send_to(&partners, 0, &message, 1);
		receive(&own, deliver);
	}
}

static void round_trip(void)
{
	open_inbox(&own);
	open_inbox(&partners);
	measure(round_trip_round, ROUND_TRIP_COUNT);
}

const struct row rows[] = {
	{ "process-stream", process_stream },
	{ "batch-stream", batch_stream },
	{ "round-trip", round_trip },
	{},
};
