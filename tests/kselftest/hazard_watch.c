// SPDX-License-Identifier: GPL-2.0
/* Watched files that behave unlike a plain socket. */
#include <pty.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>

#include "support/harness.h"
#include "support/loops.h"

static int64_t watch(struct evsched_loop *loop, int fd, uint32_t events, uint32_t flags)
{
	return evsched_watch(loop, &recorded, NULL, fd, events, flags);
}

static void fill(int fd)
{
	static const char block[4096];

	while (write(fd, block, sizeof(block)) > 0)
		;
}

static void drain(int fd)
{
	char block[4096];

	while (read(fd, block, sizeof(block)) > 0)
		;
}

static int epoll_of(int fd)
{
	const int epoll = epoll_create1(0);

	must(!epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }));
	return epoll;
}

TEST(files_that_cannot_be_polled)
{
	struct evsched_loop *loop = open_loop(.max_items = 1, .max_watches = 1);

	EXPECT_EQ(-EPERM, watch(loop, open("/tmp", O_TMPFILE | O_RDWR, 0600), POLLIN, 0));
	EXPECT_EQ(-EPERM, watch(loop, open("/tmp", O_DIRECTORY), POLLIN, 0));
	EXPECT_EQ(-EBADF, watch(loop, open("/dev/ptmx", O_PATH), POLLIN, 0));
	EXPECT_EQ(-EBADF, watch(loop, 999, POLLIN, 0));
	EXPECT_EQ(-EBADF, watch(loop, -1, POLLIN, 0));
	EXPECT_GT(watch(loop, eventfd(1, 0), POLLIN, 0), 0);
	EXPECT_EQ(1, run_one(loop));
}

TEST(the_modules_own_files)
{
	struct evsched_loop *loop = open_loop();
	const int loops[] = { evsched_fd(loop), create() };

	for (size_t i = 0; i < ARRAY_SIZE(loops); i++) {
		EXPECT_EQ(-ELOOP, watch(loop, loops[i], POLLIN, 0));
		EXPECT_EQ(-ELOOP, watch(loop, port_of(loops[i]), POLLOUT, 0));
		EXPECT_EQ(-ELOOP, watch(loop, reader_of(loops[i]), POLLIN, 0));
	}
}

/* Readers and writers of a FIFO sleep in different queues. */
TEST(both_queues_of_a_fifo)
{
	struct evsched_loop *loop = open_loop();
	int fifo;

	ASSERT_EQ(0, mkfifo("/tmp/fifo", 0600));
	fifo = open("/tmp/fifo", O_RDWR | O_NONBLOCK);
	unlink("/tmp/fifo");
	ASSERT_GT(watch(loop, fifo, POLLIN | POLLOUT, EVSCHED_WATCH_EDGE), 0);
	ASSERT_EQ(1, run_ready(loop));
	EXPECT_EQ(POLLOUT, calls[0].revents);
	fill(fifo);
	ASSERT_EQ(1, run_ready(loop));
	EXPECT_EQ(POLLIN, calls[1].revents);
	drain(fifo);
	ASSERT_EQ(1, run_ready(loop));
	EXPECT_EQ(POLLOUT, calls[2].revents);
}

/* A terminal has two queues too, and its hang-up wakes them without a mask. */
TEST(terminal)
{
	struct evsched_loop *loop = open_loop();
	int master, slave;
	int64_t id;

	ASSERT_EQ(0, openpty(&master, &slave, NULL, NULL, NULL));
	fcntl(slave, F_SETFL, O_NONBLOCK);
	ASSERT_EQ(0, tcflow(slave, TCOOFF));
	id = watch(loop, slave, POLLIN | POLLOUT, 0);
	EXPECT_EQ(0, run_ready(loop));
	ASSERT_EQ(2, write(master, "a\n", 2));
	run_until(loop, 1);
	EXPECT_EQ(POLLIN, calls[0].revents);
	drain(slave);
	EXPECT_EQ(0, run_ready(loop));
	ASSERT_EQ(0, tcflow(slave, TCOON));
	run_until(loop, 2);
	EXPECT_EQ(POLLOUT, calls[1].revents);

	EXPECT_EQ(0, evsched_cancel(loop, id));
	ASSERT_GT(watch(loop, slave, POLLIN, 0), 0);
	EXPECT_EQ(0, run_ready(loop));
	close(master);
	run_until(loop, 3);
	EXPECT_TRUE(calls[2].revents & POLLHUP);
}

TEST(a_file_without_a_queue)
{
	struct evsched_loop *loop = open_loop();

	ASSERT_GT(watch(loop, open("/proc/version", O_RDONLY), POLLIN, 0), 0);
	ASSERT_EQ(1, run_one(loop));
	EXPECT_EQ(0, run_one(loop));
	EXPECT_EQ(POLLIN, calls[0].revents);
}

static int signal_fd(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_NONBLOCK);
}

static int watch_signals(void *loop)
{
	return watch(loop, signal_fd(), POLLIN, 0) <= 0;
}

/* A signalfd's queue belongs to the process that polled it, which here exits first. */
TEST(a_queue_that_dies_before_its_file)
{
	static char stack[1 << 16] __attribute__((aligned(16)));
	struct evsched_loop *loop = open_loop();
	const int flags = CLONE_VM | CLONE_FILES | CLONE_VFORK | SIGCHLD;

	ASSERT_EQ(0, join(clone(watch_signals, stack + sizeof(stack), flags, loop)));
	run_until(loop, 1);
	EXPECT_TRUE(calls[0].revents & POLLERR);
	EXPECT_EQ(0, run_one(loop));
	EXPECT_EQ(0, evsched_run(loop));

	/* Closing the loop must not touch the queue either, whether or not it has run since. */
	ASSERT_EQ(0, join(clone(watch_signals, stack + sizeof(stack), flags, loop)));
	EXPECT_EQ(0, evsched_close(loop));
}

TEST(signalfd_is_polled_by_the_loops_thread)
{
	struct evsched_loop *loop = open_loop();
	pid_t sender;

	ASSERT_EQ(0, watch_signals(loop));
	EXPECT_EQ(0, run_ready(loop));
	in_child(sender)
		EXPECT_EQ(0, kill(getppid(), SIGUSR1));
	EXPECT_EQ(0, join(sender));
	run_until(loop, 1);
	EXPECT_EQ(POLLIN, calls[0].revents);
}

TEST(a_wake_from_an_interrupt_is_stamped_once)
{
	const struct itimerspec often = { .it_value.tv_nsec = MS, .it_interval.tv_nsec = MS };
	struct evsched_loop *loop = open_loop();
	const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
	uint64_t armed, woken;

	ASSERT_GT(watch(loop, timer, POLLIN, EVSCHED_WATCH_EDGE), 0);
	armed = now_ns();
	ASSERT_EQ(0, timerfd_settime(timer, 0, &often, NULL));
	for (int i = 0; i < 5; i++) {
		drain(timer);
		ASSERT_EQ(POLLIN, poll_events(timer, POLLIN, PATIENCE));
		if (!i)
			woken = now_ns();
	}
	ASSERT_EQ(1, run_ready(loop));
	EXPECT_GE(calls[0].due, armed + MS);
	EXPECT_LE(calls[0].due, woken);
}

TEST(a_watch_outlives_its_descriptor)
{
	struct evsched_loop *loop = open_loop();
	int pair[2], other;
	int64_t id;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	id = watch(loop, pair[0], POLLIN, EVSCHED_WATCH_EDGE);
	close(pair[0]);
	other = eventfd(1, 0);
	ASSERT_EQ(pair[0], other);
	EXPECT_EQ(0, run_ready(loop));
	EXPECT_EQ(0, poll_events(pair[1], POLLIN, 0));
	ASSERT_EQ(1, write(pair[1], "x", 1));
	EXPECT_EQ(1, run_ready(loop));
	EXPECT_EQ(0, evsched_cancel(loop, id));
	EXPECT_TRUE(poll_events(pair[1], POLLIN, 0) & POLLHUP);
}

TEST(a_watched_socket_carries_the_loop)
{
	pid_t owner;

	in_child(owner) {
		struct evsched_loop *loop = open_loop(.name = "carried");
		int pair[2];

		ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
		ASSERT_GT(watch(loop, pair[0], POLLIN, 0), 0);
		send_fd(pair[1], evsched_fd(loop));
		send_fd(pair[1], port_of(evsched_fd(loop)));
		send_fd(pair[1], reader_of(evsched_fd(loop)));
	}
	ASSERT_EQ(0, join(owner));
	EXPECT_TRUE(eventually(module_users() == 0));
}

TEST(own_files_inside_a_watched_epoll)
{
	struct evsched_loop *loop = open_loop();
	const int fd = evsched_fd(loop), port = port_of(fd);
	const int epoll = epoll_of(fd);
	struct epoll_event any = { .events = EPOLLIN | EPOLLOUT };
	int64_t id;

	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, reader_of(fd), &any));
	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, port, &any));
	ASSERT_GT(watch(loop, epoll_of(epoll), POLLIN, EVSCHED_WATCH_EDGE), 0);
	id = watch(loop, epoll, POLLIN, 0);
	for (int i = 0; i < 100; i++) {
		ASSERT_GT(send_item(port, .flags = EVSCHED_F_NOTIFY), 0);
		run_until(loop, call_count + 3);
	}
	EXPECT_EQ(0, evsched_cancel(loop, id));
	EXPECT_TRUE(eventually((run_one(loop), results_of(port).ran == 100)));
	EXPECT_EQ(0, evsched_close(loop));
}

TEST(two_loops_that_watch_each_other)
{
	struct evsched_loop *loops[] = { open_loop(), open_loop() };
	const int port = port_of(evsched_fd(loops[0]));

	for (int i = 0; i < 2; i++)
		ASSERT_GT(watch(loops[i], epoll_of(evsched_fd(loops[!i])), POLLIN, 0), 0);
	ASSERT_GT(send_item(port), 0);
	run_until(loops[1], 1);
	EXPECT_TRUE(calls[0].flags & EVSCHED_F_WATCH);
	run_until(loops[0], 2);
	EXPECT_TRUE(calls[1].flags & EVSCHED_F_OUTSIDE);
}

TEST(level_watches_take_turns)
{
	struct evsched_loop *loop = open_loop();
	const int64_t ids[] = {
		watch(loop, eventfd(1, 0), POLLIN, 0),
		watch(loop, eventfd(1, 0), POLLIN, 0),
		watch(loop, eventfd(1, 0), POLLIN, 0),
	};
	int64_t task;

	run_until(loop, 30);
	for (int i = 0; i < 30; i++)
		EXPECT_EQ(ids[i % 3], calls[i].id);
	EXPECT_GT(calls[3].due, calls[0].due);
	task = evsched_post(loop, &recorded, NULL);
	run_until(loop, 34);
	EXPECT_TRUE(calls[32].id == task || calls[33].id == task);
}

TEST(many_wakes_make_one_item)
{
	struct evsched_loop *loop = open_loop();
	const int fd = eventfd(0, EFD_NONBLOCK);

	ASSERT_GT(watch(loop, fd, POLLIN, EVSCHED_WATCH_EDGE), 0);
	for (int i = 0; i < 1000; i++)
		eventfd_write(fd, 1);
	EXPECT_EQ(1, run_ready(loop));
}

TEST(readiness_that_is_gone_runs_nothing)
{
	struct evsched_loop *loop = open_loop();
	const int fd = eventfd(0, EFD_NONBLOCK);

	ASSERT_GT(watch(loop, fd, POLLIN, 0), 0);
	eventfd_write(fd, 1);
	drain(fd);
	EXPECT_EQ(0, run_ready(loop));
	eventfd_write(fd, 1);
	EXPECT_EQ(1, run_one(loop));
}

static void wake_again(struct evsched_loop *loop, void *fd)
{
	record(loop, NULL);
	drain(*(int *)fd);
	if (call_count < 10)
		eventfd_write(*(int *)fd, 1);
}

TEST(a_wake_during_the_callback_is_kept)
{
	const struct evsched_item item = { .fn = wake_again };
	struct evsched_loop *loop = open_loop();

	for (uint32_t flags = 0; flags <= EVSCHED_WATCH_EDGE; flags++) {
		int fd = eventfd(1, EFD_NONBLOCK);

		call_count = 0;
		ASSERT_GT(evsched_watch(loop, &item, &fd, fd, POLLIN, flags), 0);
		EXPECT_EQ(10, run_ready(loop));
	}
}

TEST(wakes_race_with_cancel_and_close)
{
	const int fd = eventfd(0, EFD_NONBLOCK);
	pid_t waker;

	in_child(waker)
		for (;;)
			eventfd_write(fd, 1);
	for (int round = 0; round < 8; round++) {
		struct evsched_loop *loop = open_loop();

		for (int i = 0; i < 20; i++) {
			const int64_t id = watch(loop, fd, POLLIN, i % 2);

			run_one(loop);
			if (i % 4)
				ASSERT_EQ(0, evsched_cancel(loop, id));
		}
		run_until(loop, call_count + 1);
		ASSERT_EQ(0, evsched_close(loop));
	}
	kill_and_join(waker);
}

TEST_HARNESS_MAIN
