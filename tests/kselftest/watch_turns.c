// SPDX-License-Identifier: GPL-2.0
/* When a watch is passed over, and where one goes that is still ready after its callback. */
#include <sys/eventfd.h>

#include "fixture.h"

static int ends[2];

static void fill(void)
{
	ASSERT_EQ(1, write(ends[1], "x", 1));
}

static void open_filled_pipe(void)
{
	ASSERT_EQ(0, pipe2(ends, O_NONBLOCK));
	fill();
}

static void drain(struct spec *self)
{
	char byte;

	if (read(ends[0], &byte, 1) != 1)
		note("(empty)");
}

static void watch_a_ready_file(struct spec *spec)
{
	watch(spec, eventfd(1, 0), POLLIN, 0);
}

/* It runs once with no cancel, which would make the engine look at the other files anew. */
static void watch_one_wake_up(struct spec *spec)
{
	watch(spec, eventfd(1, 0), POLLIN, EVSCHED_WATCH_EDGE);
}

static void the_second_is_passed_over(int fd, uint32_t flags)
{
	const struct spec *first = watch(TASK("A", .body = drain), ends[0], POLLIN, flags);

	watch(TASK("B", .body = drain), fd, POLLIN, flags);
	DISPATCH("A");
	EXPECT_EQ(0, evsched_cancel(loop, first->id));
	fill();
	DISPATCH("B");
}

ON_BOTH_CLOCKS(a_watch_drains_another_on_its_descriptor)
{
	open_filled_pipe();
	the_second_is_passed_over(ends[0], 0);
}

ON_BOTH_CLOCKS(a_watch_drains_another_on_a_duplicate)
{
	open_filled_pipe();
	the_second_is_passed_over(dup(ends[0]), 0);
}

ON_BOTH_CLOCKS(a_watch_drains_another_on_a_second_open)
{
	char path[32];

	open_filled_pipe();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	the_second_is_passed_over(open(path, O_RDONLY | O_NONBLOCK), 0);
}

ON_BOTH_CLOCKS(an_edge_watch_drains_another)
{
	open_filled_pipe();
	the_second_is_passed_over(ends[0], EVSCHED_WATCH_EDGE);
}

ON_BOTH_CLOCKS(a_watch_drains_another_beyond_a_third)
{
	open_filled_pipe();
	watch(TASK("A", .body = drain), ends[0], POLLIN, 0);
	watch_one_wake_up(TASK("other"));
	watch(TASK("B", .body = drain), ends[0], POLLIN, 0);
	DISPATCH("A other");
}

ON_BOTH_CLOCKS(a_watchs_job_drains_another_on_its_file)
{
	open_filled_pipe();
	watch(TASK("A", THEN(JOB("j", .body = drain))), ends[0], POLLIN, 0);
	watch(TASK("B", .body = drain), ends[0], POLLIN, 0);
	DISPATCH("A j");
}

ON_BOTH_CLOCKS(as_many_watches_run_as_there_are_bytes)
{
	open_filled_pipe();
	fill();
	fill();
	for (int i = 0; i < 200; i++)
		watch(TASK("R", .body = drain), ends[0], POLLIN, 0);
	DISPATCH("R R R");
}

static void the_watch_behind_is_passed_over(const char *expected)
{
	open_filled_pipe();
	watch(TASK("R", .body = drain), ends[0], POLLIN, 0);
	DISPATCH(expected);
	fill();
	DISPATCH("R");
}

ON_BOTH_CLOCKS(a_task_drains_a_watch)
{
	post(TASK("T", .body = drain));
	the_watch_behind_is_passed_over("T");
}

ON_BOTH_CLOCKS(a_timer_drains_a_watch)
{
	post(TASK("T", .after = MS, .body = drain));
	work(2 * MS);
	the_watch_behind_is_passed_over("T");
}

ON_BOTH_CLOCKS(a_timers_job_drains_a_watch)
{
	post(TASK("T", .after = MS, THEN(JOB("j", .body = drain))));
	work(2 * MS);
	the_watch_behind_is_passed_over("T j");
}

ON_BOTH_CLOCKS(a_ports_task_drains_a_watch)
{
	struct evsched_port *port = open_port(0);

	hook(EVSCHED_ON_MESSAGE, TASK("M", .body = drain));
	EXPECT_EQ(0, send_task(port, "M", EVSCHED_NORMAL));
	evsched_port_close(port);
	the_watch_behind_is_passed_over("M");
}

ON_BOTH_CLOCKS(a_task_between_two_watches_drains_the_second)
{
	watch_one_wake_up(TASK("other"));
	post(TASK("T", .body = drain));
	the_watch_behind_is_passed_over("other T");
}

ON_BOTH_CLOCKS(an_urgent_task_that_a_watch_posts_drains_the_next)
{
	watch_one_wake_up(TASK("other", THEN(TASK("U", URGENT, .body = drain))));
	the_watch_behind_is_passed_over("other U");
}

static void vsync(struct spec *self)
{
	EXPECT_EQ(0, evsched_vsync(loop));
}

ON_BOTH_CLOCKS(a_frame_between_two_watches_drains_the_second)
{
	ASSERT_EQ(0, evsched_set(loop, EVSCHED_SET_EXTERNAL_VSYNC, 1));
	post(FRAME("F", .body = drain));
	watch_one_wake_up(TASK("other", .body = vsync));
	the_watch_behind_is_passed_over("other F");
}

ON_BOTH_CLOCKS(the_host_drains_a_watch_between_two_dispatches)
{
	watch_one_wake_up(TASK("other"));
	open_filled_pipe();
	watch(TASK("R", .body = drain), ends[0], POLLIN, 0);
	EXPECT_EQ(1, evsched_dispatch(loop, 0));
	drain(NULL);
	DISPATCH("other");
}

ON_BOTH_CLOCKS(a_ready_watch_is_older_than_what_a_later_timer_posts)
{
	watch_a_ready_file(TASK("w", .times = 2));
	post(TASK("t", .after = MS, THEN(TASK("a"))));
	work(2 * MS);
	RUN("w t w a");
}

ON_BOTH_CLOCKS(a_ready_watch_is_older_than_what_a_later_task_posts)
{
	watch_a_ready_file(TASK("w", .times = 4));
	post(TASK("t", .times = 3));
	RUN("w t w t w t w");
}

ON_BOTH_CLOCKS(a_ready_watch_is_older_than_what_a_later_watch_posts)
{
	watch_a_ready_file(TASK("w", .times = 2));
	watch_a_ready_file(TASK("v", THEN(TASK("a")), .times = 2));
	RUN("w v w a v a");
}

ON_BOTH_CLOCKS(a_ready_watch_is_younger_than_what_it_posts)
{
	watch_a_ready_file(TASK("w", THEN(TASK("a")), .times = 3));
	RUN("w a w a w a");
}

ON_BOTH_CLOCKS(a_ready_watch_is_older_than_what_its_job_posts)
{
	watch_a_ready_file(TASK("w", THEN(JOB("j", THEN(TASK("b"))), TASK("a")), .times = 2));
	RUN("w j a w j b a b");
}

static void post_once(struct evsched_loop *running, void *task)
{
	EXPECT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, NULL, NULL));
	post(task);
}

static void set_the_hook(struct spec *self)
{
	if (self->runs == 1)
		EXPECT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, post_once, TASK("h")));
}

ON_BOTH_CLOCKS(a_ready_watch_is_older_than_what_the_hook_posts)
{
	watch_a_ready_file(TASK("w", THEN(TASK("a")), .body = set_the_hook, .times = 2));
	RUN("w a w h a");
}

static void fill_and_post(struct spec *self)
{
	fill();
	post(TASK("a"));
}

ON_BOTH_CLOCKS(a_wake_up_during_its_callback_makes_a_ready_watch_no_older)
{
	open_filled_pipe();
	watch(TASK("w", .body = fill_and_post, .times = 2), ends[0], POLLIN, 0);
	RUN("w a w a");
}

TEST_F(virtual, a_ready_watch_is_due_when_its_callback_ends)
{
	struct spec *ready = TASK("w", .work = MS, THEN(JOB("j", .work = MS)), .times = 2);

	watch_a_ready_file(ready);
	post(TASK("t", .after = MS / 2, .work = MS));
	post(TASK("u", .after = 3 * MS / 2));
	RUN("w j t w j u");
	EXPECT_EQ(MS + US, ready->call.due);
}

TEST_HARNESS_MAIN
