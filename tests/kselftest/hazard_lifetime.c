// SPDX-License-Identifier: GPL-2.0
/* Owners that exit, fork, close and take signals while their loop is in use. */
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "support/harness.h"
#include "support/loops.h"

enum ending {
	EXITS,
	IS_KILLED,
	EXECS,
	CLOSES,
	CLOSES_A_DUP
};

FIXTURE(owner){};

FIXTURE_VARIANT(owner)
{
	enum ending ending;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(owner, exits) { EXITS };
FIXTURE_VARIANT_ADD(owner, is_killed) { IS_KILLED };
FIXTURE_VARIANT_ADD(owner, execs) { EXECS };
FIXTURE_VARIANT_ADD(owner, closes) { CLOSES };
FIXTURE_VARIANT_ADD(owner, closes_a_dup) { CLOSES_A_DUP };
/* clang-format on */

FIXTURE_SETUP(owner)
{
}

FIXTURE_TEARDOWN_PARENT(owner)
{
	EXPECT_TRUE(eventually(module_users() == 0));
}

static void end(enum ending ending, int fd)
{
	switch (ending) {
	case EXITS:
		_exit(0);
	case IS_KILLED:
		raise(SIGKILL);
		break;
	case EXECS:
		execlp("sleep", "sleep", "60", NULL);
		break;
	case CLOSES:
		close(fd);
		break;
	case CLOSES_A_DUP:
		close(dup(fd));
		break;
	}
	pause();
}

TEST_F(owner, while_others_hold_the_file)
{
	struct evsched_event event;
	int pair[2], port, reader, copy;
	pid_t owner;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	in_child(owner) {
		const struct raw raw = raw_open(create(.name = "mortal"));

		send_fd(pair[1], raw.fd);
		send_fd(pair[1], raw.fd);
		await(1);
		end(variant->ending, raw.fd);
	}
	/* Now a descriptor and a socket's queue hold the file, and perhaps the owner's mapping. */
	copy = receive_fd(pair[0]);
	close(create());
	EXPECT_EQ(MAP_FAILED, map_loop(copy, created_bytes));
	EXPECT_EQ(EPERM, errno);
	port = port_of(device(), .name = "mortal");
	reader = reader_of(device(), .name = "mortal");
	ASSERT_GT(send_item(port), 0);
	reach(1);

	ASSERT_TRUE(poll_events(port, 0, PATIENCE) & POLLHUP);
	EXPECT_EQ(-EPIPE, send_item(port));
	EXPECT_EQ(-ENOENT, port_of(device(), .name = "mortal"));
	EXPECT_GE(create(.name = "mortal"), 0);
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_CANCEL, &event));
	EXPECT_TRUE(event.flags & EVSCHED_F_DROPPED);
	EXPECT_FALSE(next_event(reader, EVSCHED_EV_CANCEL, &event));
	EXPECT_EQ(1, results_of(port).dropped);
	EXPECT_LT(call(copy, ENTER, EVSCHED_ENTER_NOWAIT), 0);
	kill(owner, SIGKILL);
	join(owner);
}

TEST(sleepers_wake_when_the_loop_dies)
{
	struct evsched_loop *loop = open_loop(.port_items = 1);
	const int port = port_of(evsched_fd(loop));
	struct evsched_message message = {};
	struct evsched_results results;
	struct blocked sender, drainer;

	ASSERT_GT(send_item(port), 0);
	start_blocked(&sender, port, EVSCHED_IOC_SEND, &message);
	start_blocked(&drainer, port, EVSCHED_IOC_DRAIN, &results);
	evsched_close(loop);
	EXPECT_EQ(-EPIPE, finish_blocked(&sender));
	EXPECT_EQ(0, finish_blocked(&drainer));
	EXPECT_EQ(1, results.accepted);
	EXPECT_EQ(1, results.dropped);
}

/* With room for one, every post has to be woken for. */
TEST(waiting_senders_race_with_the_room)
{
	struct evsched_loop *loop = open_loop(.port_items = 1);
	const int port = port_of(evsched_fd(loop));
	pid_t sender;

	in_child(sender) {
		for (int i = 0; i < 500; i++)
			must(send_item(port) > 0);
	}
	run_until(loop, 500);
	EXPECT_EQ(0, join(sender));
}

TEST(each_item_of_a_dying_loop_ends_once)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop)), reader = reader_of(evsched_fd(loop));
	unsigned char posts[256] = {}, ends[256] = {};
	struct evsched_event event;
	int total = 0;

	for (int kind = 0; kind < EVSCHED_PAINT; kind++)
		ASSERT_GT(send_item(port, .kind = kind), 0);
	ASSERT_GT(send_item(port, .time = HOUR, .period = HOUR), 0);
	ASSERT_GT(evsched_timer(loop, &recorded, NULL, HOUR, 0), 0);
	ASSERT_GT(evsched_post(loop, &recorded, NULL), 0);
	run_one(loop);
	ASSERT_GT(evsched_post(loop, &recorded, NULL), 0);
	evsched_close(loop);

	while (read(reader, &event, sizeof(event)) > 0) {
		ASSERT_LT(event.id * (event.type != EVSCHED_EV_LOOP), ARRAY_SIZE(posts));
		if (event.type == EVSCHED_EV_POST)
			total += ++posts[event.id];
		if (event.type == EVSCHED_EV_END || event.type == EVSCHED_EV_CANCEL)
			ends[event.id]++;
	}
	EXPECT_EQ(EVSCHED_PAINT + 4, total);
	EXPECT_EQ(0, memcmp(posts, ends, sizeof(posts)));
	EXPECT_EQ(0, read(reader, &event, sizeof(event)));
	EXPECT_TRUE(poll_events(reader, POLLIN, 0) & POLLHUP);
	EXPECT_EQ(0, results_of(port).pending);
}

TEST(posts_outlive_their_port)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));

	ASSERT_GT(send_item(port), 0);
	ASSERT_GT(send_item(port, .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED), 0);
	ASSERT_GT(send_item(port, .time = 5 * MS), 0);
	close(port);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(3, call_count);
}

/* The socket collector releases these from a worker, or from a task that has no namespaces. */
TEST(the_last_reference_is_garbage)
{
	pid_t owner;

	in_child(owner) {
		const int loop = create();
		int pair[2];

		ASSERT_EQ(0, unshare(CLONE_NEWNET | CLONE_NEWUSER));
		ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
		send_fd(pair[1], loop);
		send_fd(pair[1], port_of(loop));
		send_fd(pair[1], reader_of(loop));
		send_fd(pair[1], pair[0]);
	}
	ASSERT_EQ(0, join(owner));
	EXPECT_TRUE(eventually((close(socket(AF_UNIX, SOCK_STREAM, 0)), module_users() == 0)));
}

TEST(a_forked_child_can_neither_run_nor_kill_the_loop)
{
	struct raw raw = raw_open(create());
	const uint64_t id = raw_post(&raw)->id;
	pid_t child;

	in_child(child) {
		const struct evsched_watch watch = { .fd = eventfd(0, 0), .events = POLLIN };

		EXPECT_EQ(-ENOMEM, sys(msync(raw.shared, 1, MS_ASYNC)));
		EXPECT_EQ(-EPERM, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
		EXPECT_EQ(-EPERM, call(raw.fd, GROW, 2 * RAW_SLOTS));
		EXPECT_EQ(-EPERM, call(raw.fd, WATCH, &watch));
		EXPECT_EQ(-EPERM, call(raw.fd, CANCEL, &id));
		EXPECT_EQ(-EPERM, set(raw.fd, EVSCHED_SET_HIDDEN, 1));
		close(raw.fd);
	}
	EXPECT_EQ(0, join(child));
	EXPECT_EQ(1, raw_run(&raw));
}

TEST(a_child_keeps_the_mapping_past_the_loop)
{
	struct raw raw = raw_open(create());
	/* Recent kernels refuse this for a mapping like ours, and the child then has none. */
	const bool inherited = !madvise(raw.shared, raw.bytes, MADV_DOFORK);
	pid_t child;

	ASSERT_TRUE(inherited || errno == EINVAL);
	in_child(child) {
		EXPECT_EQ(-EPERM, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
		close(raw.fd);
		await(1);
		EXPECT_EQ(inherited, !msync(raw.shared, raw.bytes, MS_ASYNC));
		if (inherited)
			memset(raw.shared, 0xff, raw.bytes);
	}
	raw_close(&raw);
	reach(1);
	EXPECT_EQ(0, join(child));
	EXPECT_TRUE(eventually(module_users() == 0));
}

static long try_map(int fd, size_t size, int flags, off_t offset)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, offset) == MAP_FAILED ? -errno :
											   0;
}

TEST(mappings)
{
	struct raw raw = raw_open(create());
	const size_t size = raw.bytes, page = getpagesize();

	EXPECT_EQ(-EINVAL, try_map(raw.fd, size, MAP_PRIVATE, 0));
	EXPECT_EQ(-EINVAL, try_map(raw.fd, size + page, MAP_SHARED, 0));
	EXPECT_EQ(-EINVAL, try_map(raw.fd, size - page, MAP_SHARED, 0));
	EXPECT_EQ(-EINVAL, try_map(raw.fd, size, MAP_SHARED, page));
	EXPECT_LT(try_map(device(), size, MAP_SHARED, 0), 0);
	EXPECT_LT(try_map(port_of(raw.fd), size, MAP_SHARED, 0), 0);
	EXPECT_LT(try_map(reader_of(raw.fd), size, MAP_SHARED, 0), 0);
	EXPECT_EQ(MAP_FAILED, mremap(raw.shared, size, 2 * size, MREMAP_MAYMOVE));
	raw_post(&raw);
	EXPECT_EQ(1, raw_run(&raw));
}

/* The owner's file table may be freed by then, and its address be someone else's. */
TEST(a_dead_loop_cannot_be_mapped)
{
	const int fd = create();

	close(dup(fd));
	EXPECT_EQ(-EPIPE, try_map(fd, created_bytes, MAP_SHARED, 0));
}

TEST(unmapping_while_a_thread_is_inside)
{
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);
	struct blocked inside;

	start_blocked(&inside, raw.fd, EVSCHED_IOC_ENTER, NULL);
	ASSERT_EQ(0, munmap(raw.shared, raw.bytes));
	ASSERT_GT(send_item(port, .payload = 7), 0);
	EXPECT_GE(finish_blocked(&inside), 0);
	raw.shared = map_loop(raw.fd, raw.bytes);
	EXPECT_EQ(1, raw.shared->lease_count);
	EXPECT_EQ(7, leased(&raw, 0)->payload);
}

TEST(a_second_thread_enters_and_closes)
{
	struct raw raw = raw_open(create(.name = "threads"));
	const int port = port_of(raw.fd);
	struct blocked inside;

	ASSERT_GT(send_item(port, .time = HOUR), 0);
	start_blocked(&inside, raw.fd, EVSCHED_IOC_ENTER, NULL);
	EXPECT_EQ(-EBUSY, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
	EXPECT_EQ(-EBUSY, call(raw.fd, GROW, 2 * RAW_SLOTS));
	close(raw.fd);
	EXPECT_GE(create(.name = "threads"), 0);
	EXPECT_EQ(-EPIPE, finish_blocked(&inside));
	EXPECT_EQ(1, results_of(port).dropped);
}

static void on_signal(int signal __attribute__((unused)))
{
}

TEST(a_handler_interrupts_enter_even_with_sa_restart)
{
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	struct raw raw = raw_open(create(.name = "signalled"));
	struct evsched_slot *timer = raw_post(&raw);
	struct blocked inside;

	timer->flags |= EVSCHED_F_TIMER;
	timer->due = now_ns() + HOUR;
	sigaction(SIGUSR1, &action, NULL);
	start_blocked(&inside, raw.fd, EVSCHED_IOC_ENTER, NULL);
	pthread_kill(inside.thread, SIGUSR1);
	EXPECT_EQ(-EINTR, finish_blocked(&inside));
	EXPECT_EQ(raw.shared->submit_tail, raw.shared->submit_head);
	EXPECT_EQ(0, raw_run(&raw));
	EXPECT_EQ(0, raw.shared->invalid);
	EXPECT_EQ(timer->due, raw.shared->armed);
	timer->due = 0;
	raw_submit(&raw, number_of(&raw, timer));
	EXPECT_EQ(1, raw_run(&raw));
}

TEST(a_handler_interrupts_a_waiting_sender)
{
	const int port = port_of(create(.port_items = 1));
	struct evsched_message message = {};
	struct evsched_results results;
	struct blocked sender, drainer;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	ASSERT_GT(send_item(port), 0);
	start_blocked(&sender, port, EVSCHED_IOC_SEND, &message);
	start_blocked(&drainer, port, EVSCHED_IOC_DRAIN, &results);
	pthread_kill(sender.thread, SIGUSR1);
	pthread_kill(drainer.thread, SIGUSR1);
	EXPECT_EQ(-EINTR, finish_blocked(&sender));
	EXPECT_EQ(-EINTR, finish_blocked(&drainer));
	EXPECT_EQ(1, results_of(port).accepted);
}

TEST(a_stop_restarts_enter_silently)
{
	pid_t owner;

	in_child(owner) {
		struct raw raw = raw_open(create(.name = "stopped"));

		raw_post(&raw);
		ASSERT_GE(call(raw.fd, ENTER, 0), 0);
		leased(&raw, 0)->id = EVSCHED_ID_TAKEN;
		raw.shared->lease_head = 1;
		reach(1);
		EXPECT_GE(call(raw.fd, ENTER, 0), 0);
		EXPECT_EQ(1, raw.shared->lease_count);
		EXPECT_EQ(7, leased(&raw, 0)->payload);
		EXPECT_EQ(0, raw.shared->invalid);
	}
	await(1);
	for (int i = 0; i < 3; i++) {
		ASSERT_TRUE(eventually(asleep(owner)));
		stop_process(owner);
		kill(owner, SIGCONT);
	}
	ASSERT_GT(send_item(port_of(device(), .name = "stopped"), .payload = 7), 0);
	EXPECT_EQ(0, join(owner));
}

TEST_HARNESS_MAIN
