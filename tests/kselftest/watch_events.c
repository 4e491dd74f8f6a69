// SPDX-License-Identifier: GPL-2.0
/* evsched_set_events(): a watch waits for other events, and keeps its id. */
#include <sys/socket.h>

#include "fixture.h"

/* The watched end of the pair is writable, and readable after fill(). */
static int ends[2];

static struct spec *watch_a_socket(struct spec *spec, uint32_t events, uint32_t flags)
{
	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
	return watch(spec, ends[0], events, flags);
}

static void fill(void)
{
	ASSERT_EQ(1, write(ends[1], "x", 1));
}

static struct spec *changed;

static void want_input(struct spec *self)
{
	EXPECT_EQ(0, evsched_set_events(loop, changed->id, POLLIN));
}

static void want_output(struct spec *self)
{
	EXPECT_EQ(0, evsched_set_events(loop, changed->id, POLLOUT));
}

ON_BOTH_CLOCKS(a_watch_falls_due_if_its_file_is_ready_for_the_new_events)
{
	for (int edge = 0; edge < 2; edge++) {
		changed = watch_a_socket(TASK("W", .times = 1), POLLIN,
					 edge ? EVSCHED_WATCH_EDGE : 0);
		DISPATCH("");
		want_output(NULL);
		DISPATCH("W");
		EXPECT_EQ(changed->id, changed->call.id);
		EXPECT_EQ(POLLOUT, changed->call.revents);
	}
}

ON_BOTH_CLOCKS(it_takes_its_place_by_the_moment_of_the_change)
{
	changed = watch_a_socket(TASK("W", .times = 1), POLLIN, 0);
	post(TASK("before"));
	work(MS);
	want_output(NULL);
	work(MS);
	post(TASK("after"));
	RUN("before W after");
}

ON_BOTH_CLOCKS(a_watch_that_waited_for_the_old_events_is_passed_over)
{
	changed = watch_a_socket(TASK("W", .times = 1), POLLOUT, 0);
	want_input(NULL);
	DISPATCH("");
	fill();
	DISPATCH("W");
	EXPECT_EQ(POLLIN, changed->call.revents);
}

ON_BOTH_CLOCKS(a_timer_just_ahead_of_it_changes_it)
{
	post(TASK("T", .after = MS, .body = want_input));
	work(2 * MS);
	changed = watch_a_socket(TASK("W", .times = 1), POLLOUT, 0);
	DISPATCH("T");
}

ON_BOTH_CLOCKS(a_watch_just_ahead_of_it_changes_it)
{
	watch_a_socket(TASK("first", .body = want_input), POLLOUT, EVSCHED_WATCH_EDGE);
	changed = watch_a_socket(TASK("W", .times = 1), POLLOUT, 0);
	DISPATCH("first");
}

ON_BOTH_CLOCKS(a_waiting_watch_is_told_only_of_the_new_events)
{
	watch_a_socket(TASK("first", .body = want_input), POLLOUT, EVSCHED_WATCH_EDGE);
	changed = watch_a_socket(TASK("W", .times = 1), POLLOUT, 0);
	fill();
	DISPATCH("first W");
	EXPECT_EQ(POLLIN, changed->call.revents);
}

ON_BOTH_CLOCKS(its_own_callback_changes_it)
{
	changed = watch_a_socket(TASK("W", .body = want_input, .times = 2), POLLOUT, 0);
	DISPATCH("W");
	fill();
	RUN("W");
	EXPECT_EQ(POLLIN, changed->call.revents);
}

ON_BOTH_CLOCKS(an_edge_watch_runs_again_for_events_that_its_callback_asks_for)
{
	changed = watch_a_socket(TASK("W", .body = want_output, .times = 2), POLLIN,
				 EVSCHED_WATCH_EDGE);
	fill();
	DISPATCH("W W");
	EXPECT_EQ(POLLOUT, changed->call.revents);
}

ON_BOTH_CLOCKS(without_events_only_a_hang_up_counts)
{
	changed = watch_a_socket(TASK("W", .times = 1), POLLIN, 0);
	EXPECT_EQ(0, evsched_set_events(loop, changed->id, 0));
	fill();
	DISPATCH("");
	close(ends[1]);
	DISPATCH("W");
	EXPECT_EQ(POLLHUP, changed->call.revents);
}

/* A pipe that is open both ways wakes its readers and its writers through different queues. */
TEST_F(real, a_later_wake_up_for_the_new_events_arrives)
{
	char block[4096] = {}, path[32];
	int fd;

	ASSERT_EQ(0, pipe2(ends, O_NONBLOCK));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	fd = open(path, O_RDWR | O_NONBLOCK);
	changed = watch(TASK("W", .times = 1), fd, POLLIN, 0);
	while (write(fd, block, sizeof(block)) > 0)
		;
	want_output(NULL);
	DISPATCH("");
	EXPECT_LT(0, read(fd, block, sizeof(block)));
	DISPATCH("W");
	EXPECT_EQ(POLLOUT, changed->call.revents);
}

TEST_F(real, an_embedding_host_hears_of_it)
{
	const int fd = evsched_fd(loop);

	changed = watch_a_socket(TASK("W", .times = 1), POLLIN, 0);
	DISPATCH("");
	want_output(NULL);
	EXPECT_EQ(POLLIN, poll_events(fd, POLLIN, PATIENCE));
	DISPATCH("W");
}

TEST_F(virtual, only_a_watch_can_be_changed_and_only_to_known_events)
{
	const struct spec *task = post(TASK("T")), *timer = post(TASK("L", .after = MS));

	changed = watch_a_socket(TASK("W", .times = 1), POLLOUT, 0);
	EXPECT_EQ(-EINVAL, evsched_set_events(loop, task->id, POLLIN));
	EXPECT_EQ(-EINVAL, evsched_set_events(loop, timer->id, POLLIN));
	EXPECT_EQ(-EINVAL, evsched_set_events(loop, changed->id, POLLIN | POLLNVAL));
	EXPECT_EQ(-EINVAL, evsched_set_events(loop, changed->id, 1U << 31));
	EXPECT_EQ(-ENOENT, evsched_set_events(loop, 0, POLLIN));
	EXPECT_EQ(-ENOENT, evsched_set_events(loop, -1, POLLIN));
	RUN("T W L");
	EXPECT_EQ(-ENOENT, evsched_set_events(loop, changed->id, POLLIN));
	EXPECT_EQ(-ENOENT, evsched_set_events(loop, task->id, POLLIN));
}

TEST_HARNESS_MAIN
