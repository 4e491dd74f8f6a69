// SPDX-License-Identifier: GPL-2.0
/* Timer interrupts, and the locks that they share with everyone else. */
#include <sys/timerfd.h>

#include "support/harness.h"
#include "support/netlink.h"

TEST(many_timers_cost_one_interrupt_while_the_owner_is_away)
{
	struct nl_sock *sock = connect_family();
	struct evsched_loop *loop = open_loop();
	const uint64_t id = evsched_loop_id(loop), first = now_ns() + 500 * MS;

	for (int i = 0; i < 100; i++)
		ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, first + i * MS, 0), 0);
	run_ready(loop);
	sleep_ns(650 * MS);
	EXPECT_EQ(POLLIN, poll_events(evsched_fd(loop), POLLIN, PATIENCE));
	EXPECT_LE(counter(sock, id, EVSCHED_C_TIMER_IRQS), 1);
	run_until(loop, 100);
}

TEST(a_tiny_interval_of_a_busy_owner)
{
	struct nl_sock *sock = connect_family();
	struct evsched_loop *loop = open_loop();
	const uint64_t id = evsched_loop_id(loop);
	uint64_t before;

	ASSERT_GT(evsched_timer(loop, &recorded, NULL, 0, EVSCHED_INTERVAL_MIN), 0);
	run_until(loop, 1);
	before = counter(sock, id, EVSCHED_C_TIMER_IRQS);
	sleep_ns(200 * MS);
	EXPECT_LE(counter(sock, id, EVSCHED_C_TIMER_IRQS), before + 1);
	run_until(loop, 2);
	EXPECT_GE(calls[1].missed, 200 * MS / EVSCHED_INTERVAL_MIN - 1);
}

TEST(a_tiny_interval_of_a_stopped_owner)
{
	const struct server server = start_server("stopped", 0);
	struct nl_sock *sock = connect_family();
	const int port = port_of(device(), .id = server.id);
	uint64_t before;

	ASSERT_GT(send_item(port, .period = EVSCHED_INTERVAL_MIN), 0);
	ASSERT_TRUE(eventually(!get_loop(sock, server.id) && reply.ran[EVSCHED_TASK] > 10));
	stop_process(server.pid);
	before = counter(sock, server.id, EVSCHED_C_TIMER_IRQS);
	/* Nor may posts restart the interrupts. */
	for (int i = 0; i < 100; i++) {
		ASSERT_GT(send_item(port, .time = MS), 0);
		sleep_ns(2 * MS);
	}
	EXPECT_LE(counter(sock, server.id, EVSCHED_C_TIMER_IRQS), before + 2);
	kill_and_join(server.pid);
}

TEST(closing_races_with_the_interrupt)
{
	for (uint64_t delay = 0; delay < 2 * MS; delay += 20 * EVSCHED_USEC) {
		struct raw raw = raw_open(create(.port_items = 1));
		struct evsched_slot *timer = raw_post(&raw);

		timer->flags |= EVSCHED_F_TIMER;
		timer->due = now_ns() + delay;
		ASSERT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT), 0);
		raw_close(&raw);
	}
	EXPECT_TRUE(eventually(module_users() == 0));
}

/* The guest's lockup detectors judge the rest. */
TEST(a_million_timers_fall_due_together)
{
	const unsigned int crowd = on_debug_kernel() ? 50000 : EVSCHED_ITEMS_MAX;
	const struct evsched_item urgent = { .fn = record, .prio = EVSCHED_URGENT };
	struct evsched_loop *loop = open_loop(.flags = EVSCHED_LOOP_VIRTUAL, .max_items = crowd);
	struct nl_sock *sock = connect_family();
	int64_t last;

	for (unsigned int i = 1; i < crowd; i++)
		ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, EVSCHED_SEC, 0), 0);
	last = evsched_timer_at(loop, &urgent, NULL, EVSCHED_SEC, 0);
	EXPECT_EQ(-EAGAIN, evsched_post(loop, &recorded, NULL));
	EXPECT_EQ(0, run_ready(loop));
	evsched_advance(loop, EVSCHED_SEC);
	run_until(loop, 1000);
	EXPECT_EQ(last, calls[0].id);
	for (int i = 2; i < 1000; i++)
		EXPECT_GT(calls[i].id, calls[i - 1].id);

	ASSERT_EQ(0, get_pending(sock, evsched_loop_id(loop)));
	EXPECT_EQ(crowd - 1000, reply.waiting[EVSCHED_TASK]);
	EXPECT_TRUE(reply.value[EVSCHED_A_CUT]);
	EXPECT_EQ(0, evsched_close(loop));
}

static void read_timer(struct evsched_loop *loop, void *fd)
{
	uint64_t beats;

	must(read(*(int *)fd, &beats, sizeof(beats)) > 0 || errno == EAGAIN);
}

static void count_messages(struct evsched_loop *loop, void *arg)
{
	if (++call_count == 500)
		evsched_stop(loop);
}

TEST(interrupts_ports_and_netlink_meet_the_loops_thread)
{
	const struct itimerspec often = { .it_value.tv_nsec = MS, .it_interval.tv_nsec = MS };
	const struct evsched_item reading = { .fn = read_timer };
	struct evsched_loop *loop = open_loop(.port_items = 4);
	const uint64_t id = evsched_loop_id(loop);
	const int port = port_of(evsched_fd(loop));
	int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
	pid_t sender, inspector;

	ASSERT_EQ(0, timerfd_settime(timer, 0, &often, NULL));
	ASSERT_GT(evsched_watch(loop, &reading, &timer, timer, POLLIN, 0), 0);
	ASSERT_GT(evsched_timer(loop, &reading, &timer, 0, MS), 0);
	evsched_on(loop, EVSCHED_ON_MESSAGE, count_messages, NULL);
	in_child(sender)
		for (int i = 0; i < 500; i++)
			ASSERT_GT(send_item(port, .time = i % 2 * 100 * EVSCHED_USEC), 0);
	in_child(inspector) {
		struct nl_sock *sock = connect_family();

		for (int i = 0; !reached(1); i++) {
			ASSERT_EQ(0, get_pending(sock, id));
			ASSERT_EQ(0, set_loop(sock, id, EVSCHED_SET_HIDDEN, i % 2));
		}
	}
	EXPECT_EQ(1, evsched_run(loop));
	reach(1);
	EXPECT_EQ(0, join(sender));
	EXPECT_EQ(0, join(inspector));
}

TEST_HARNESS_MAIN
