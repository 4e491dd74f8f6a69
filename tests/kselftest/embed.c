// SPDX-License-Identifier: GPL-2.0
/* Living inside another loop: evsched_fd() and evsched_dispatch(). */
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "fixture.h"

#define NO_LIMIT UINT64_MAX

static bool readable(uint64_t timeout)
{
	return poll_events(evsched_fd(loop), POLLIN, timeout) & POLLIN;
}

/* What a host does: wait, dispatch, and find the descriptor quiet again. */
static void serve(void)
{
	EXPECT_TRUE(readable(PATIENCE));
	EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
	EXPECT_FALSE(readable(0));
}

TEST_F(real, an_empty_loop_is_quiet)
{
	EXPECT_FALSE(readable(0));
	EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
	EXPECT_FALSE(readable(10 * MS));
}

TEST_F(real, a_post_before_the_descriptor_was_asked_for)
{
	post(TASK("T"));
	serve();
	EXPECT_ORDER("T");
}

TEST_F(real, each_kind_of_post_makes_it_readable)
{
	struct spec *all[] = { TASK("T"),
			       JOB("J"),
			       TICK("K"),
			       IDLE("I"),
			       FRAME("F"),
			       JOB("Q", .key = 1),
			       TASK("L", .after = 3 * MS) };

	EXPECT_FALSE(readable(0));
	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		post(all[i]);
		serve();
		EXPECT_ORDER(all[i]->label);
	}
}

TEST_F(real, a_far_timer_leaves_it_quiet)
{
	EXPECT_FALSE(readable(0));
	post(TASK("far", .after = 3600 * EVSCHED_SEC));
	EXPECT_FALSE(readable(10 * MS));
	post(TASK("near", .after = 2 * MS));
	serve();
	EXPECT_ORDER("near");
}

TEST_F(real, timers_and_frames_from_callbacks_make_it_readable)
{
	struct spec *last = TASK("V", .after = MS, .every = MS, .times = 3);

	post(TASK("T", THEN(FRAME("F", THEN(IDLE("I", THEN(IDLE("I", THEN(last)))))))));
	while (last->runs < 3) {
		ASSERT_TRUE(readable(PATIENCE));
		EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
	}
	EXPECT_ORDER("T F I I V V V");
}

TEST_F(real, files_and_ports_make_it_readable)
{
	struct evsched_port *port = open_port(0);
	int fd = eventfd(0, 0);

	watch(TASK("file", .times = 1), fd, POLLIN, 0);
	EXPECT_FALSE(readable(0));
	EXPECT_EQ(0, send_task(port, "port", EVSCHED_NORMAL));
	serve();
	eventfd_write(fd, 1);
	serve();
	EXPECT_ORDER("port file");
	evsched_port_close(port);
}

TEST_F(real, an_edge_triggered_epoll_is_woken_each_time)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(0);

	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, evsched_fd(loop), &event));
	for (int i = 0; i < 6; i++) {
		post(TASK("T", .after = i % 2 * MS));
		ASSERT_EQ(1, epoll_wait(epoll, &event, 1, PATIENCE / MS));
		EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
		EXPECT_ORDER("T");
	}
}

TEST_F(real, it_stays_readable_while_work_is_left)
{
	EXPECT_FALSE(readable(0));
	post(TASK("A", THEN(TASK("B", .stops = true, THEN(JOB("J"))))));
	EXPECT_EQ(1, evsched_dispatch(loop, 0));
	EXPECT_ORDER("A");
	EXPECT_TRUE(readable(PATIENCE));
	EXPECT_EQ(1, evsched_dispatch(loop, NO_LIMIT));
	EXPECT_ORDER("B");
	serve();
	EXPECT_ORDER("J");
}

TEST_F(virtual, no_task_starts_after_the_budget)
{
	post(TASK("T", .work = 2 * MS, .times = 5));
	EXPECT_EQ(1, evsched_dispatch(loop, 5 * MS));
	EXPECT_ORDER("T T T");
	EXPECT_EQ(0, evsched_dispatch(loop, 5 * MS));
	EXPECT_ORDER("T T");
}

TEST_F(real, the_budget_ends_an_endless_chain)
{
	const uint64_t began = now_ns();

	post(TASK("T", .times = UINT32_MAX));
	EXPECT_EQ(1, evsched_dispatch(loop, 5 * MS));
	EXPECT_LE(began + 5 * MS, now_ns());
}

static struct evsched_port *flooded;

static void send_job(struct evsched_loop *running, void *arg)
{
	struct evsched_message job = { .kind = EVSCHED_JOB };

	note("j");
	EXPECT_EQ(0, evsched_send(flooded, &job, 1));
}

TEST_F(virtual, the_budget_ends_a_flood_of_batches)
{
	flooded = open_port(0);
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, send_job, NULL));
	send_job(loop, NULL);
	EXPECT_EQ(1, evsched_dispatch(loop, 3 * US));
	EXPECT_ORDER("j j j j");
	evsched_port_close(flooded);
}

TEST_F(virtual, checkpoints_and_frames_always_finish)
{
	hook(EVSCHED_ON_PAINT, TASK("paint"));
	post(FRAME("A", .work = 5 * MS, THEN(JOB("j", .work = MS, .times = 2))));
	post(FRAME("B"));
	post(TASK("T"));
	work(20 * MS);
	EXPECT_EQ(1, evsched_dispatch(loop, MS));
	EXPECT_ORDER("A j j B paint");
}

TEST_F(virtual, dispatch_never_moves_the_clock_to_a_timer)
{
	post(TASK("L", .after = MS));
	EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
	EXPECT_ORDER("");
	EXPECT_EQ(0, evsched_now(loop));
}

TEST_F(virtual, dispatch_runs_unreferenced_items)
{
	post(TASK("T", UNREF));
	EXPECT_EQ(0, evsched_dispatch(loop, NO_LIMIT));
	EXPECT_ORDER("T");
}

TEST_HARNESS_MAIN
