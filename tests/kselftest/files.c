// SPDX-License-Identifier: GPL-2.0
/* Watches, on every engine. kernel_order.c has what only the module's stamps can give. */
#include <pty.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "fixture.h"

static int ends[2];

static void open_pipe(void)
{
	ASSERT_EQ(0, pipe2(ends, O_NONBLOCK));
}

static void put(const char *text)
{
	ASSERT_EQ(strlen(text), write(ends[1], text, strlen(text)));
}

static void put_one(struct spec *self)
{
	put("x");
}

static void take_one(struct spec *self)
{
	char text[2] = {};

	EXPECT_EQ(1, read(ends[0], text, 1));
	note(text);
}

TEST_F(real, a_watch_runs_while_its_file_stays_ready)
{
	struct spec *reader = TASK("R", .body = take_one, .times = 3);

	open_pipe();
	put("abc");
	watch(reader, ends[0], POLLIN, 0);
	RUN("R a R b R c");
	EXPECT_EQ(reader->id, reader->call.id);
	EXPECT_EQ(POLLIN, reader->call.revents);
	EXPECT_EQ(EVSCHED_F_WATCH, reader->call.flags & EVSCHED_F_WATCH);
}

TEST_F(real, a_drained_file_waits_for_more)
{
	struct spec *again = TASK("put", .after = 5 * MS, .body = put_one);

	open_pipe();
	watch(TASK("R", URGENT, .body = take_one, .times = 2), ends[0], POLLIN, 0);
	post(TASK("put", .after = 5 * MS, THEN(again), .body = put_one));
	RUN("put R x put R x");
}

TEST_F(real, an_edge_watch_runs_once_for_each_wake_up)
{
	open_pipe();
	put("ab");
	watch(TASK("R", URGENT, .body = take_one, .times = 2), ends[0], POLLIN, EVSCHED_WATCH_EDGE);
	post(TASK("put", .after = 20 * MS, .body = put_one));
	RUN("R a put R b");
}

TEST_F(real, a_wake_up_during_the_callback_is_kept)
{
	open_pipe();
	put("a");
	watch(TASK("R", .body = put_one, .times = 3), ends[0], POLLIN, EVSCHED_WATCH_EDGE);
	RUN("R R R");
}

TEST_F(real, a_file_that_is_always_ready_starves_nobody_of_its_rank)
{
	struct spec *writer = TASK("W"), *task = TASK("T", .times = 20);
	struct spec *last = TASK("last", .after = 2 * MS, .cancels = writer);

	open_pipe();
	watch(writer, ends[1], POLLOUT, 0);
	post(task);
	post(last);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(20, task->runs);
	EXPECT_LE(1, writer->runs);
	EXPECT_EQ(POLLOUT, writer->call.revents);
}

TEST_F(real, watches_have_priorities)
{
	struct spec *raised = TASK("raised", BACKGROUND, .times = 1);

	watch(TASK("B", BACKGROUND, .times = 1), eventfd(1, 0), POLLIN, 0);
	watch(TASK("N", .times = 1), eventfd(1, 0), POLLIN, 0);
	watch(TASK("U", URGENT, .times = 1), eventfd(1, 0), POLLIN, 0);
	watch(raised, eventfd(1, 0), POLLIN, 0);
	EXPECT_EQ(0, evsched_set_prio(loop, raised->id, EVSCHED_URGENT | EVSCHED_CONTINUATION));
	RUN("raised U N B");
}

TEST_F(real, an_urgent_file_is_noticed_after_the_next_callback)
{
	open_pipe();
	watch(TASK("R", URGENT, .body = take_one, .times = 1), ends[0], POLLIN, 0);
	post(TASK("A"));
	post(TASK("put", THEN(JOB("j")), .body = put_one));
	post(TASK("B"));
	RUN("A put j R x B");
}

TEST_F(real, a_ready_watch_can_be_cancelled)
{
	struct spec *second = TASK("second");

	watch(TASK("first", URGENT, .cancels = second, .times = 1), eventfd(1, 0), POLLIN, 0);
	watch(second, eventfd(1, 0), POLLIN, 0);
	RUN("first (cancelled)");
	EXPECT_EQ(-ENOENT, evsched_cancel(loop, second->id));
}

TEST_F(real, an_unreferenced_watch_does_not_keep_the_loop_running)
{
	open_pipe();
	watch(TASK("R", URGENT, UNREF, .body = take_one), ends[0], POLLIN, 0);
	RUN("");
	post(TASK("put", THEN(TASK("end")), .body = put_one));
	RUN("put R x end");
}

TEST_F(real, two_watches_on_one_descriptor)
{
	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
	watch(TASK("R", .body = take_one, .times = 1), ends[0], POLLIN, 0);
	watch(TASK("W", .body = put_one, .times = 1), ends[0], POLLOUT, 0);
	RUN("W R x");
}

TEST_F(real, a_watch_holds_its_file_open_until_it_is_cancelled)
{
	struct spec *reader = TASK("R", .times = 1);

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
	watch(reader, ends[0], POLLIN, 0);
	close(ends[0]);
	EXPECT_EQ(0, poll_events(ends[1], POLLIN, 0));
	put("x");
	RUN("R");
	EXPECT_TRUE(poll_events(ends[1], POLLIN, PATIENCE) & POLLHUP);
}

TEST_F(real, cancelling_and_closing_hangs_up_at_once)
{
	struct spec *reader = TASK("R");

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
	watch(reader, ends[0], POLLIN, 0);
	EXPECT_EQ(0, evsched_cancel(loop, reader->id));
	close(ends[0]);
	EXPECT_TRUE(poll_events(ends[1], POLLIN, 0) & POLLHUP);
}

TEST_F(real, hang_ups_always_count)
{
	struct spec *reader = TASK("R", .times = 1);

	open_pipe();
	watch(reader, ends[0], POLLPRI, 0);
	close(ends[1]);
	RUN("R");
	EXPECT_EQ(POLLHUP, reader->call.revents);
}

TEST_F(real, a_half_closed_socket)
{
	struct spec *reader = TASK("R", .times = 1);

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	watch(reader, ends[0], POLLRDHUP, 0);
	shutdown(ends[1], SHUT_WR);
	RUN("R");
	EXPECT_EQ(POLLRDHUP, reader->call.revents);
}

TEST_F(real, a_terminal)
{
	ASSERT_EQ(0, openpty(&ends[1], &ends[0], NULL, NULL, NULL));
	watch(TASK("R", .body = take_one, .times = 1), ends[0], POLLIN, 0);
	put("k\n");
	RUN("R k");
}

static void raise_signal(struct spec *self)
{
	kill(getpid(), SIGUSR1);
}

TEST_F(real, a_signalfd)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	watch(TASK("signal", .times = 1), signalfd(-1, &signals, 0), POLLIN, 0);
	post(TASK("raise", .after = MS, .body = raise_signal));
	RUN("raise signal");
}

TEST_F(real, a_pidfd)
{
	pid_t child;

	ASSERT_EQ(0, pipe(ends));
	child = fork();
	if (!child)
		_exit(poll_events(ends[0], POLLIN, PATIENCE) != POLLIN);
	watch(TASK("exited", .times = 1), syscall(SYS_pidfd_open, child, 0), POLLIN, 0);
	post(TASK("put", .after = MS, .body = put_one));
	RUN("put exited");
	EXPECT_EQ(0, join(child));
}

TEST_F(virtual, a_ready_file_runs_before_the_clock_jumps)
{
	struct spec *reader = TASK("R", .body = take_one, .times = 1);

	open_pipe();
	watch(reader, ends[0], POLLIN, 0);
	post(TASK("put", .after = MS, .body = put_one));
	post(TASK("L", .after = 2 * MS));
	RUN("put R x L");
	EXPECT_EQ(MS + US, reader->call.due);
}

TEST_HARNESS_MAIN
