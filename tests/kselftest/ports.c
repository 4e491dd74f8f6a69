// SPDX-License-Identifier: GPL-2.0
/* Ports within one process, on every engine. kernel_names.c has other processes. */
#include "fixture.h"

#define SENDERS 3
#define POSTS	1000

#define SEND(port, ...)                                            \
	({                                                         \
		struct evsched_message batch_[] = { __VA_ARGS__ }; \
		evsched_send(port, batch_, ARRAY_SIZE(batch_));    \
	})

static struct evsched_port *port;

static void expect_results(uint64_t pending, uint64_t ran, uint64_t cancelled, uint64_t dropped)
{
	struct evsched_results results;

	ASSERT_EQ(0, evsched_port_results(port, &results, false));
	EXPECT_EQ(pending + ran + cancelled + dropped, results.accepted);
	EXPECT_EQ(pending, results.pending);
	EXPECT_EQ(ran, results.ran);
	EXPECT_EQ(cancelled, results.cancelled);
	EXPECT_EQ(dropped, results.dropped);
}

static void close_port(struct spec *self)
{
	evsched_port_close(port);
}

static void open_small(uint32_t port_items, uint32_t flags)
{
	reopen((struct evsched_config){ .port_items = port_items });
	port = open_port(flags);
}

TEST_F(virtual, a_message_carries_its_label_payload_and_sender)
{
	struct evsched_message message = { "hello", .prio = EVSCHED_URGENT,
					   .payload = 0xfedcba9876543210 };

	port = open_port(0);
	work(MS);
	ASSERT_EQ(0, evsched_send(port, &message, 1));
	close_port(NULL);
	work(MS);
	RUN("hello");
	EXPECT_EQ(message.id, received.id);
	EXPECT_EQ(message.payload, received.payload);
	EXPECT_EQ(EVSCHED_URGENT, received.prio);
	EXPECT_EQ(MS, received.due);
	EXPECT_EQ(getpid(), received.pid);
	EXPECT_EQ(geteuid(), received.uid);
	EXPECT_EQ(EVSCHED_F_OUTSIDE, received.flags & EVSCHED_F_OUTSIDE);
}

TEST_F(virtual, every_kind_can_be_sent)
{
	port = open_port(0);
	work(MS);
	EXPECT_EQ(0, SEND(port, { "T" }, { "F", EVSCHED_FRAME }, { "J", EVSCHED_JOB },
			  { "K", EVSCHED_TICK }, { "I", EVSCHED_IDLE }, { "L", .time = 30 * MS },
			  { "past", .flags = EVSCHED_F_TIMER, .time = US },
			  { "U", .prio = EVSCHED_URGENT }));
	close_port(NULL);
	RUN("K J U past T I F L");
}

static void send_two_batches(struct spec *self)
{
	EXPECT_EQ(0, SEND(port, { "j1", EVSCHED_JOB }, { "t1" }, { "k1", EVSCHED_TICK }));
	EXPECT_EQ(0, SEND(port, { "j2", EVSCHED_JOB }, { "k2", EVSCHED_TICK }));
	close_port(NULL);
}

TEST_F(virtual, rule6_a_batch_is_a_checkpoint_of_its_own)
{
	port = open_port(0);
	post(TASK("A", THEN(JOB("a", THEN(JOB("b"))), TASK("U", URGENT)),
		  .body = send_two_batches));
	RUN("A a b k1 j1 k2 j2 U t1");
}

TEST_F(virtual, rule6_a_batchs_checkpoint_runs_inside_a_frame)
{
	port = open_port(0);
	post(FRAME("F1", .body = send_two_batches));
	post(FRAME("F2"));
	RUN("F1 k1 j1 k2 j2 F2 t1");
}

TEST_F(real, rule6_a_batch_arrives_whole_or_not_at_all)
{
	open_small(3, EVSCHED_OPEN_NONBLOCK);
	EXPECT_EQ(0, SEND(port, { "A" }, { "B" }));
	EXPECT_EQ(-EAGAIN, SEND(port, { "x" }, { "x" }));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_EQ(-EINVAL, SEND(port, { "x" }, { "x", EVSCHED_PAINT }));
	expect_results(0, 2, 0, 0);
	close_port(NULL);
	RUN("A B");
}

TEST_F(virtual, rule9_keys_merge_for_each_sender)
{
	struct evsched_message first = { "first", EVSCHED_JOB, .flags = EVSCHED_F_KEYED,
					 .period = 7 };
	struct evsched_message second = first;

	port = open_port(0);
	post(JOB("own", .key = 7));
	EXPECT_EQ(0, evsched_send(port, &first, 1));
	EXPECT_EQ(0, evsched_send(port, &second, 1));
	EXPECT_EQ(first.id, second.id);
	expect_results(1, 0, 0, 0);
	close_port(NULL);
	RUN("own first");
}

TEST_F(virtual, rule8_each_post_ends_exactly_once)
{
	struct evsched_message batch[] = { { "runs" }, { "cancelled" }, { "dropped", .time = MS } };

	port = open_port(0);
	ASSERT_EQ(0, evsched_send(port, batch, ARRAY_SIZE(batch)));
	expect_results(3, 0, 0, 0);
	EXPECT_EQ(0, evsched_cancel(loop, batch[1].id));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_ORDER("runs");
	EXPECT_EQ(-ENOENT, evsched_cancel(loop, batch[0].id));
	expect_results(1, 1, 1, 0);
	reopen((struct evsched_config){});
	EXPECT_EQ(-EPIPE, send_task(port, "x", EVSCHED_NORMAL));
	expect_results(0, 1, 1, 1);
	close_port(NULL);
}

TEST_F(virtual, messages_without_a_handler_still_end)
{
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, NULL, NULL));
	port = open_port(0);
	EXPECT_EQ(0, send_task(port, "unheard", EVSCHED_NORMAL));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	expect_results(0, 1, 0, 0);
	close_port(NULL);
	RUN("");
}

static void *send_when_asleep(void *arg)
{
	struct evsched_message message = { "woken", .flags = EVSCHED_F_NOTIFY };
	struct evsched_results results;

	EXPECT_TRUE(eventually(task_state(getpid()) == 'S'));
	EXPECT_EQ(0, evsched_send(port, &message, 1));
	EXPECT_EQ(0, evsched_port_results(port, &results, true));
	EXPECT_EQ(1, results.ran);
	EXPECT_TRUE(eventually(task_state(getpid()) == 'S'));
	note("closing");
	close_port(NULL);
	return NULL;
}

TEST_F(real, rule10_an_open_port_keeps_the_loop_running)
{
	pthread_t thread;

	port = open_port(0);
	ASSERT_EQ(0, pthread_create(&thread, NULL, send_when_asleep, NULL));
	RUN("woken closing");
	pthread_join(thread, NULL);
}

TEST_F(real, a_port_polls_writable_while_there_is_room)
{
	open_small(2, EVSCHED_OPEN_NONBLOCK);
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(POLLOUT, poll_events(evsched_port_fd(port), POLLOUT, 0));
		EXPECT_EQ(0, send_task(port, "T", EVSCHED_NORMAL));
	}
	EXPECT_EQ(0, poll_events(evsched_port_fd(port), POLLOUT, 0));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_EQ(POLLOUT, poll_events(evsched_port_fd(port), POLLOUT, PATIENCE));
	close_port(NULL);
}

static uint32_t next_from[SENDERS];

static void check_sequence(struct evsched_loop *running, void *arg)
{
	EXPECT_EQ(0, evsched_current(running, &received));
	EXPECT_EQ(next_from[received.payload >> 32]++, (uint32_t)received.payload);
	if (next_from[0] + next_from[1] + next_from[2] == SENDERS * POSTS)
		evsched_stop(running);
}

static void *send_many(void *arg)
{
	const uint64_t sender = (uintptr_t)arg;

	for (uint64_t i = 0; i < POSTS; i += 2)
		EXPECT_EQ(0, SEND(port, { .payload = sender << 32 | i },
				  { .payload = sender << 32 | (i + 1) }));
	return NULL;
}

TEST_F(real, threads_share_a_port_and_wait_for_room)
{
	pthread_t threads[SENDERS];

	open_small(16, 0);
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, check_sequence, NULL));
	for (uintptr_t i = 0; i < SENDERS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, send_many, (void *)i));
	EXPECT_EQ(1, evsched_run(loop));
	for (int i = 0; i < SENDERS; i++)
		pthread_join(threads[i], NULL);
	expect_results(0, SENDERS * POSTS, 0, 0);
	close_port(NULL);
}

static _Atomic pid_t blocked;

static void *send_to_full_loop(void *arg)
{
	blocked = gettid();
	EXPECT_EQ(-EPIPE, send_task(port, "x", EVSCHED_NORMAL));
	return NULL;
}

TEST_F(real, a_waiting_sender_learns_that_the_loop_is_gone)
{
	pthread_t thread;

	open_small(1, 0);
	EXPECT_EQ(0, send_task(port, "fills", EVSCHED_NORMAL));
	ASSERT_EQ(0, pthread_create(&thread, NULL, send_to_full_loop, NULL));
	EXPECT_TRUE(eventually(blocked && task_state(blocked) == 'S'));
	reopen((struct evsched_config){});
	pthread_join(thread, NULL);
	close_port(NULL);
}

TEST_F(real, a_signal_interrupts_a_wait)
{
	struct evsched_results results;

	open_small(1, 0);
	EXPECT_EQ(0, send_task(port, "fills", EVSCHED_NORMAL));
	interrupt_every(5 * MS);
	EXPECT_EQ(-EINTR, send_task(port, "x", EVSCHED_NORMAL));
	EXPECT_EQ(-EINTR, evsched_port_results(port, &results, true));
	interrupt_every(0);
	close_port(NULL);
	RUN("fills");
}

TEST_HARNESS_MAIN
