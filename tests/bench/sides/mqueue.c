// SPDX-License-Identifier: GPL-2.0
/* POSIX message queues, which have priorities of their own. The receiver blocks on the queue. */
#include <fcntl.h>
#include <mqueue.h>
#include <stdio.h>

#include "../workloads.h"

static mqd_t own, partners;

/* So deep a queue needs root, or a larger fs.mqueue.msg_max. */
static mqd_t open_queue(void)
{
	struct mq_attr attr = { .mq_maxmsg = 1024, .mq_msgsize = sizeof(struct message) };
	char name[32];
	mqd_t queue;

	snprintf(name, sizeof(name), "/evsched-bench-%d", getpid());
	queue = mq_open(name, O_RDWR | O_CREAT | O_EXCL, 0600, &attr);
	need(queue >= 0 && mq_unlink(name) == 0);
	return queue;
}

static void send_to(mqd_t queue, uint64_t number, unsigned int priority)
{
	const struct message message = { .number = number };

	need(mq_send(queue, (const char *)&message, sizeof(message), priority) == 0);
}

static uint64_t receive(mqd_t queue)
{
	struct message message;

	need(mq_receive(queue, (char *)&message, sizeof(message), NULL) == sizeof(message));
	return message.number;
}

static void burst_64_round(uint64_t count)
{
	for (uint64_t number = 0; number < count;) {
		for (unsigned int i = 0; i < BURST; i++)
			send_to(own, ++number, i % PRIORITIES);
		for (unsigned int i = 0; i < BURST; i++)
			deliver(receive(own));
	}
}

static void burst_64(void)
{
	own = open_queue();
	measure(burst_64_round, CHAIN_COUNT);
}

static void stream_sender(uint64_t count)
{
	partner_ready();
	for (uint64_t number = 1; number <= count; number++)
		send_to(own, number, number % PRIORITIES);
}

static void stream_round(uint64_t count)
{
	spawn_process(stream_sender, count);
	partner_go();
	while (count--)
		deliver(receive(own));
}

static void process_stream(void)
{
	own = open_queue();
	measure(stream_round, STREAM_COUNT);
}

static void round_trip_partner(uint64_t count)
{
	partner_ready();
	while (count--)
		send_to(own, receive(partners), 0);
}

static void round_trip_round(uint64_t count)
{
	spawn_process(round_trip_partner, count);
	partner_go();
	for (uint64_t number = 1; number <= count; number++) {
		send_to(partners, number, 0);
		deliver(receive(own));
	}
}

static void round_trip(void)
{
	own = open_queue();
	partners = open_queue();
	measure(round_trip_round, ROUND_TRIP_COUNT);
}

const struct row rows[] = {
	{ "burst-64", burst_64 },
	{ "process-stream", process_stream },
	{ "round-trip", round_trip },
	{},
};
