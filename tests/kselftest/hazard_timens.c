// SPDX-License-Identifier: GPL-2.0
/* Owners, senders and observers whose monotonic clocks differ. */
#include <sched.h>

#include "support/harness.h"
#include "support/netlink.h"

#define DELAY (30 * MS)

FIXTURE(clock){};

FIXTURE_VARIANT(clock)
{
	int seconds;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(clock, ahead) { 86400 };
FIXTURE_VARIANT_ADD(clock, behind) { -2 };
/* clang-format on */

/* The test's children are in the new namespace; the test itself is not. */
FIXTURE_SETUP(clock)
{
	ASSERT_EQ(0, unshare(CLONE_NEWTIME));
	ASSERT_EQ(0, write_file("/proc/self/timens_offsets", "monotonic %d 0", variant->seconds));
}

FIXTURE_TEARDOWN(clock)
{
}

#define EXPECT_SINCE(start, time)          \
	do {                               \
		EXPECT_GE(time, start);    \
		EXPECT_LE(time, now_ns()); \
	} while (0)

TEST_F(clock, of_the_owner)
{
	pid_t owner;

	in_child(owner) {
		struct evsched_loop *loop = open_loop();
		const uint64_t start = now_ns();
		const uint64_t now = evsched_now(loop);

		EXPECT_SINCE(start, now);
		ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, start + DELAY, 0), 0);
		EXPECT_EQ(0, evsched_run(loop));
		EXPECT_EQ(start + DELAY, calls[0].due);
		EXPECT_GE(now_ns(), start + DELAY);
		ASSERT_GT(evsched_frame(loop, &recorded, NULL), 0);
		EXPECT_EQ(0, evsched_run(loop));
		EXPECT_SINCE(start + DELAY, calls[1].frame.time);
		ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, EVSCHED_TIME_MAX, 0), 0);
		ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, 0, 0), 0);
		EXPECT_EQ(1, run_ready(loop));
	}
	EXPECT_EQ(0, join(owner));
}

/* Posts, reads and asks by the caller's clock. The loop runs in the other namespace. */
static void visit(struct __test_metadata *_metadata, uint64_t id)
{
	const int port = port_of(device(), .id = id), reader = reader_of(device(), .id = id);
	const uint64_t start = now_ns();
	struct evsched_event event;

	ASSERT_GT(send_item(port, .flags = EVSCHED_F_TIMER, .time = start + HOUR), 0);
	ASSERT_GT(send_item(port, .flags = EVSCHED_F_TIMER, .time = EVSCHED_TIME_MAX), 0);
	ASSERT_EQ(0, get_pending(connect_family(), id));
	EXPECT_SINCE(start, reply.value[EVSCHED_A_NOW]);
	EXPECT_EQ(start + HOUR, reply.items[0].due);
	ASSERT_GT(send_item(port, .flags = EVSCHED_F_TIMER, .time = start + DELAY), 0);
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_START, &event));
	EXPECT_EQ(start + DELAY, event.due);
	EXPECT_SINCE(start + DELAY, event.time);
}

TEST_F(clock, of_the_owner_seen_from_outside)
{
	const struct server server = start_server("shifted", 0);

	visit(_metadata, server.id);
	kill_and_join(server.pid);
}

TEST_F(clock, of_a_visitor)
{
	struct evsched_loop *loop = open_loop(.name = "visited");
	const uint64_t id = evsched_loop_id(loop), start = now_ns();
	pid_t visitor;

	in_child(visitor)
		visit(_metadata, id);
	run_until(loop, 1);
	EXPECT_SINCE(start + DELAY, calls[0].due);
	EXPECT_EQ(0, join(visitor));
}

/* The sender writes each post's time by its own clock. */
TEST_F(clock, of_an_outbox)
{
	struct evsched_loop *loop = open_loop();
	struct evsched_port *handle;
	uint64_t before;
	pid_t sender;
	int port;

	/* No watchdog closes the outbox before the first enter. */
	ASSERT_EQ(0, evsched_port_create(&handle, loop, 0));
	port = evsched_port_fd(handle);
	in_child(sender) {
		struct evsched_outbox *outbox;

		become(ALICE);
		outbox = mmap(NULL, sizeof(*outbox), PROT_READ | PROT_WRITE, MAP_SHARED, port, 0);
		ASSERT_NE(MAP_FAILED, outbox);
		ASSERT_GT(send_item(port), 0);
		ASSERT_GT(send_item(port), 0);
		ASSERT_NE(0, outbox->next_id);
		reach(1);
		await(2);
		outbox->posts[(outbox->last_id - outbox->next_id) / 2].time = now_ns();
		outbox->next_id += 2;
		reach(3);
		await(4);
	}
	await(1);
	before = now_ns();
	reach(2);
	await(3);
	sleep_ns(MS);
	ASSERT_GT(send_item(port), 0);
	sleep_ns(MS);
	ASSERT_EQ(4, run_ready(loop));
	EXPECT_EQ(sender, calls[2].pid);
	EXPECT_GE(calls[2].due, before);
	EXPECT_LE(calls[2].due, calls[3].due - MS);
	reach(4);
	EXPECT_EQ(0, join(sender));
}

TEST_HARNESS_MAIN
