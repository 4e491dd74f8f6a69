// SPDX-License-Identifier: GPL-2.0
/* Each sender's share of a full loop, and the order of senders that wait for room. */
#include <stdatomic.h>

#include "fixture.h"

#define SHARE 32
#define QUOTA 40

static int send_many(struct evsched_port *port, const char *label, size_t count)
{
	struct evsched_message batch[QUOTA] = {};

	for (size_t i = 0; i < count; i++)
		evsched_label(batch[i].label, i ? "" : label);
	return evsched_send(port, batch, count);
}

/* Only the first item of a batch has a label. */
static void note_batch(struct evsched_loop *running, void *arg)
{
	EXPECT_EQ(0, evsched_current(running, &received));
	if (received.label[0])
		note(received.label);
}

/* Returns the port that has filled the new loop's quota. */
static struct evsched_port *open_flooded(uint32_t quota, uint32_t flags)
{
	struct evsched_port *flood;

	reopen((struct evsched_config){ .port_items = quota });
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, note_batch, NULL));
	flood = open_port(flags);
	ASSERT_EQ(0, send_many(flood, "flood", quota));
	return flood;
}

static unsigned int send_until_refused(struct evsched_port *port)
{
	unsigned int accepted = 0;
	int result;

	while (!(result = send_many(port, "", 1)))
		ASSERT_GE(QUOTA, ++accepted);
	EXPECT_EQ(-EAGAIN, result);
	return accepted;
}

TEST_F(real, a_flood_leaves_every_other_sender_its_share)
{
	struct evsched_port *flood = open_flooded(QUOTA, EVSCHED_OPEN_NONBLOCK), *others[100];
	struct evsched_results results;

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		others[i] = open_port(EVSCHED_OPEN_NONBLOCK);
		ASSERT_EQ(SHARE, send_until_refused(others[i]));
	}
	EXPECT_EQ(0, send_until_refused(flood));
	evsched_port_close(flood);
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		EXPECT_EQ(0, evsched_port_results(others[i], &results, false));
		EXPECT_EQ(SHARE, results.ran);
		evsched_port_close(others[i]);
	}
}

TEST_F(real, a_share_is_no_larger_than_the_quota)
{
	struct evsched_port *flood = open_flooded(3, EVSCHED_OPEN_NONBLOCK);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);

	EXPECT_EQ(-EMSGSIZE, send_many(other, "x", 4));
	EXPECT_EQ(3, send_until_refused(other));
	EXPECT_EQ(0, send_until_refused(flood));
	evsched_port_close(flood);
	evsched_port_close(other);
}

TEST_F(real, a_batch_fits_its_share_whole_or_not_at_all)
{
	struct evsched_port *flood = open_flooded(QUOTA, 0);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);

	EXPECT_EQ(-EAGAIN, send_many(other, "x", SHARE + 1));
	EXPECT_EQ(0, send_many(other, "A", SHARE - 2));
	EXPECT_EQ(-EAGAIN, send_many(other, "x", 3));
	EXPECT_EQ(0, send_many(other, "B", 2));
	evsched_port_close(flood);
	evsched_port_close(other);
	RUN("flood A B");
}

TEST_F(real, a_share_counts_towards_the_quota)
{
	struct evsched_port *first, *second;

	reopen((struct evsched_config){ .port_items = QUOTA });
	first = open_port(EVSCHED_OPEN_NONBLOCK);
	second = open_port(EVSCHED_OPEN_NONBLOCK);
	EXPECT_EQ(0, send_many(first, "", 5));
	EXPECT_EQ(QUOTA - 5, send_until_refused(second));
	EXPECT_EQ(SHARE - 5, send_until_refused(first));
	evsched_port_close(first);
	evsched_port_close(second);
}

TEST_F(real, a_share_comes_back_as_its_items_end)
{
	struct evsched_port *flood = open_flooded(QUOTA, 0);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);
	struct evsched_message doomed = {};

	EXPECT_EQ(0, send_task(other, "U", EVSCHED_URGENT));
	EXPECT_EQ(0, evsched_send(other, &doomed, 1));
	EXPECT_EQ(SHARE - 2, send_until_refused(other));
	EXPECT_EQ(0, evsched_cancel(loop, doomed.id));
	EXPECT_EQ(1, evsched_dispatch(loop, 0));
	EXPECT_ORDER("U");
	EXPECT_EQ(2, send_until_refused(other));
	evsched_port_close(flood);
	evsched_port_close(other);
}

TEST_F(real, a_port_polls_writable_while_its_share_has_room)
{
	struct evsched_port *flood = open_flooded(QUOTA, 0);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);

	EXPECT_EQ(0, poll_events(evsched_port_fd(flood), POLLOUT, 0));
	EXPECT_EQ(POLLOUT, poll_events(evsched_port_fd(other), POLLOUT, 0));
	EXPECT_EQ(SHARE, send_until_refused(other));
	EXPECT_EQ(0, poll_events(evsched_port_fd(other), POLLOUT, 0));
	evsched_port_close(flood);
	evsched_port_close(other);
}

struct sender {
	struct evsched_port *port;
	char label[2];
	size_t count;
	pthread_t thread;
	atomic_int tid;
	atomic_bool done;
	int result;
};

static void *send_in_thread(void *arg)
{
	struct sender *sender = arg;

	sender->tid = gettid();
	sender->result = send_many(sender->port, sender->label, sender->count);
	sender->done = true;
	return NULL;
}

static bool has_settled(struct sender *sender)
{
	return sender->done || (sender->tid && task_state(sender->tid) == 'S');
}

/* Returns once the sender waits for room, or has had its answer. */
static void start(struct sender *sender, struct evsched_port *port, char label, size_t count)
{
	*sender = (struct sender){ .port = port, .label = { label }, .count = count };
	ASSERT_EQ(0, pthread_create(&sender->thread, NULL, send_in_thread, sender));
	ASSERT_TRUE(eventually(has_settled(sender)));
}

static int finish(struct sender *sender)
{
	EXPECT_EQ(0, pthread_join(sender->thread, NULL));
	return sender->result;
}

/* Makes room for one item at a time, and lets every sender that woke have its try. */
static void serve_slowly(struct sender *senders, size_t count)
{
	for (size_t next = 0; next < count;) {
		ASSERT_LE(0, evsched_dispatch(loop, 0));
		for (size_t i = next; i < count; i++)
			ASSERT_TRUE(eventually(has_settled(&senders[i])));
		while (next < count && senders[next].done)
			EXPECT_EQ(0, finish(&senders[next++]));
	}
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
}

TEST_F(real, the_threads_of_a_process_have_one_share)
{
	struct evsched_port *flood = open_flooded(QUOTA, 0);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);
	struct sender thread;

	start(&thread, other, 'A', 10);
	EXPECT_EQ(0, finish(&thread));
	EXPECT_EQ(SHARE - 10, send_until_refused(other));
	start(&thread, other, 'x', 1);
	EXPECT_EQ(-EAGAIN, finish(&thread));
	evsched_port_close(flood);
	evsched_port_close(other);
}

TEST_F(real, a_sender_within_its_share_does_not_wait_behind_others)
{
	struct evsched_port *flood = open_flooded(QUOTA, 0);
	struct evsched_port *other = open_port(EVSCHED_OPEN_NONBLOCK);
	struct sender waiter;

	start(&waiter, flood, 'W', 1);
	EXPECT_EQ(0, send_many(other, "A", 1));
	serve_slowly(&waiter, 1);
	EXPECT_ORDER("flood A W");
	evsched_port_close(flood);
	evsched_port_close(other);
}

TEST_F(real, the_waiters_of_one_port_are_served_as_they_came)
{
	struct evsched_port *port = open_flooded(1, 0);
	struct sender waiters[12];

	for (size_t i = 0; i < ARRAY_SIZE(waiters); i++)
		start(&waiters[i], port, 'a' + i, 1);
	serve_slowly(waiters, ARRAY_SIZE(waiters));
	EXPECT_ORDER("flood a b c d e f g h i j k l");
	evsched_port_close(port);
}

TEST_F(real, the_waiters_of_many_ports_are_served_as_they_came)
{
	struct sender waiters[6];

	evsched_port_close(open_flooded(QUOTA, 0));
	for (size_t i = 0; i < ARRAY_SIZE(waiters); i++)
		start(&waiters[i], open_port(0), 'a' + i, SHARE + 1);
	serve_slowly(waiters, ARRAY_SIZE(waiters));
	EXPECT_ORDER("flood a b c d e f");
	for (size_t i = 0; i < ARRAY_SIZE(waiters); i++)
		evsched_port_close(waiters[i].port);
}

TEST_F(real, a_waiting_batch_is_not_overtaken_by_a_smaller_one)
{
	struct evsched_port *port = open_flooded(QUOTA, 0);
	struct sender waiters[2];

	start(&waiters[0], port, 'L', QUOTA);
	start(&waiters[1], port, 's', 1);
	serve_slowly(waiters, ARRAY_SIZE(waiters));
	EXPECT_ORDER("flood L s");
	evsched_port_close(port);
}

static bool gives_up(struct sender *sender)
{
	pthread_kill(sender->thread, SIGALRM);
	return sender->done;
}

TEST_F(real, an_interrupted_waiter_makes_way_for_the_next)
{
	struct evsched_port *port = open_flooded(QUOTA, 0);
	struct sender large, small;

	interrupt_every(0);
	start(&large, port, 'L', QUOTA);
	start(&small, port, 's', 1);
	EXPECT_EQ(1, evsched_dispatch(loop, 0));
	ASSERT_TRUE(eventually(gives_up(&large)));
	EXPECT_EQ(-EINTR, finish(&large));
	EXPECT_EQ(0, finish(&small));
	evsched_port_close(port);
	RUN("flood s");
}

TEST_HARNESS_MAIN
