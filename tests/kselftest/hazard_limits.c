// SPDX-License-Identifier: GPL-2.0
/* Each limit at its value and one past it. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/loops.h"

#define USER_LOOPS     128
#define USER_MEMORY_MB 256
#define USER_READER_MB 256
#define USER_WATCHES   65536

static int64_t watch(struct evsched_loop *loop, int fd)
{
	return evsched_watch(loop, &recorded, NULL, fd, POLLIN, 0);
}

TEST(ceilings_of_a_loop)
{
	EXPECT_GE(create(.max_items = EVSCHED_ITEMS_MAX), 0);
	EXPECT_EQ(-EINVAL, create(.max_items = EVSCHED_ITEMS_MAX + 1));
	EXPECT_GE(create(.max_watches = EVSCHED_WATCHES_MAX), 0);
	EXPECT_EQ(-EINVAL, create(.max_watches = EVSCHED_WATCHES_MAX + 1));
	EXPECT_GE(create(.port_items = EVSCHED_PORT_ITEMS_MAX), 0);
	EXPECT_EQ(-EINVAL, create(.port_items = EVSCHED_PORT_ITEMS_MAX + 1));
}

TEST(own_items)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop), NONBLOCKING);
	const int64_t timer = evsched_timer(loop, &recorded, NULL, HOUR, 0);

	for (int i = 1; i < EVSCHED_ITEMS_DEFAULT; i++)
		ASSERT_GT(evsched_post(loop, &recorded, NULL), 0);
	EXPECT_EQ(-EAGAIN, evsched_post(loop, &recorded, NULL));
	EXPECT_EQ(-EAGAIN, evsched_timer(loop, &recorded, NULL, HOUR, 0));
	EXPECT_EQ(-EAGAIN, watch(loop, eventfd(0, 0)));
	EXPECT_GT(send_item(port), 0);

	EXPECT_EQ(0, evsched_cancel(loop, timer));
	EXPECT_GT(evsched_post(loop, &recorded, NULL), 0);
	EXPECT_EQ(-EAGAIN, evsched_post(loop, &recorded, NULL));
	EXPECT_EQ(EVSCHED_ITEMS_DEFAULT + 1, run_ready(loop));
}

/* The library counts the quota, but the module does not take its word for it. */
TEST(slots_past_the_grant)
{
	struct raw raw = raw_open(create(.max_items = RAW_SLOTS));
	uint32_t granted;

	EXPECT_EQ(-EINVAL, call(raw.fd, GROW, 2 * EVSCHED_ITEMS_MAX + 1));
	ASSERT_EQ(0, call(raw.fd, GROW, 2 * EVSCHED_ITEMS_MAX));
	granted = raw.shared->granted;
	EXPECT_GE(granted, RAW_SLOTS);
	ASSERT_LE(granted, 2 * RAW_SLOTS);
	*own_slot(raw.shared, granted) = *raw_task(&raw, granted - 1);
	raw_submit(&raw, granted - 1);
	raw_submit(&raw, granted);
	EXPECT_EQ(1, raw_run(&raw));
	EXPECT_EQ(1, raw.shared->invalid);
}

TEST(port_items)
{
	static const uint32_t quotas[][2] = {
		{ 0, EVSCHED_PORT_ITEMS_DEFAULT },
		{ EVSCHED_PORT_ITEMS_MAX, EVSCHED_PORT_ITEMS_MAX },
	};
	static struct evsched_message batch[EVSCHED_BATCH_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(quotas); i++) {
		struct evsched_loop *loop = open_loop(.port_items = quotas[i][0]);
		const int port = port_of(evsched_fd(loop), NONBLOCKING);
		const int second = port_of(evsched_fd(loop), NONBLOCKING);

		for (uint32_t sent = 0; sent < quotas[i][1]; sent += ARRAY_SIZE(batch))
			ASSERT_EQ(0, send_batch(port, batch, ARRAY_SIZE(batch)));
		EXPECT_EQ(-EAGAIN, send_item(port));
		for (int sent = 0; sent < EVSCHED_SENDER_SHARE; sent++)
			EXPECT_GT(send_item(second), 0);
		EXPECT_EQ(-EAGAIN, send_item(second));
		EXPECT_EQ(0, poll_events(port, POLLOUT, 0));
		EXPECT_GT(evsched_post(loop, &recorded, NULL), 0);
		EXPECT_EQ(quotas[i][1] + EVSCHED_SENDER_SHARE + 1, run_ready(loop));
		EXPECT_EQ(POLLOUT, poll_events(port, POLLOUT, PATIENCE));
	}
}

TEST(batch)
{
	static struct evsched_message batch[EVSCHED_BATCH_MAX + 1];
	const int large = port_of(create(), NONBLOCKING);
	const int small = port_of(create(.port_items = 4), NONBLOCKING);

	EXPECT_EQ(-EMSGSIZE, send_batch(large, batch, EVSCHED_BATCH_MAX + 1));
	EXPECT_EQ(0, send_batch(large, batch, EVSCHED_BATCH_MAX));
	EXPECT_EQ(-EMSGSIZE, send_batch(small, batch, 5));
	EXPECT_EQ(0, send_batch(small, batch, 3));
	EXPECT_EQ(-EAGAIN, send_batch(small, batch, 2));
	EXPECT_EQ(0, send_batch(small, batch, 1));
	EXPECT_EQ(4, results_of(small).accepted);
}

TEST(watches)
{
	struct evsched_loop *loop = open_loop();
	const int fd = eventfd(0, 0);
	int64_t id = 0;

	for (int i = 0; i < EVSCHED_WATCHES_DEFAULT; i++) {
		id = watch(loop, fd);
		ASSERT_GT(id, 0);
	}
	EXPECT_EQ(-ENOSPC, watch(loop, fd));
	EXPECT_EQ(0, evsched_cancel(loop, id));
	EXPECT_GT(watch(loop, fd), 0);
}

TEST(ports)
{
	const int loop = create();
	int port = -1;

	allow_files(2 * EVSCHED_PORTS_MAX);
	for (int i = 0; i < EVSCHED_PORTS_MAX; i++) {
		port = port_of(loop);
		ASSERT_GE(port, 0);
	}
	EXPECT_EQ(-ENOSPC, port_of(loop));
	close(port);
	EXPECT_EQ(port, port_of(loop));
}

TEST(readers)
{
	const int loop = create();
	int reader = -1;

	EXPECT_EQ(-EINVAL, reader_of(loop, .bytes = EVSCHED_READER_BYTES_MIN - 1));
	EXPECT_EQ(-EINVAL, reader_of(loop, .bytes = EVSCHED_READER_BYTES_MAX + 1));
	EXPECT_GE(reader_of(loop, .bytes = EVSCHED_READER_BYTES_MAX), 0);
	for (int i = 1; i < EVSCHED_READERS_MAX; i++) {
		reader = reader_of(loop, .bytes = EVSCHED_READER_BYTES_MIN);
		ASSERT_GE(reader, 0);
	}
	EXPECT_EQ(-ENOSPC, reader_of(loop));
	close(reader);
	EXPECT_EQ(reader, reader_of(loop));
}

TEST(label)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));
	struct evsched_item item = recorded;
	struct evsched_message message = {};

	memset(item.label, 'x', EVSCHED_LABEL_SIZE);
	memset(message.label, 'x', EVSCHED_LABEL_SIZE);
	EXPECT_EQ(-ENAMETOOLONG, evsched_post(loop, &item, NULL));
	EXPECT_EQ(-ENAMETOOLONG, send_message(port, message));
	item.label[EVSCHED_LABEL_SIZE - 1] = 0;
	message.label[EVSCHED_LABEL_SIZE - 1] = 0;
	EXPECT_GT(evsched_post(loop, &item, NULL), 0);
	EXPECT_GT(send_message(port, message), 0);
	ASSERT_EQ(2, run_ready(loop));
	EXPECT_STREQ(item.label, calls[0].label);
	EXPECT_STREQ(item.label, calls[1].label);
}

TEST(times)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));

	EXPECT_GT(evsched_timer(loop, &recorded, NULL, HOUR, EVSCHED_INTERVAL_MIN), 0);
	EXPECT_EQ(-EINVAL, evsched_timer(loop, &recorded, NULL, HOUR, EVSCHED_INTERVAL_MIN - 1));
	EXPECT_GT(send_item(port, .time = HOUR, .period = EVSCHED_INTERVAL_MIN), 0);
	EXPECT_EQ(-EINVAL, send_item(port, .time = HOUR, .period = EVSCHED_INTERVAL_MIN - 1));

	/* A sum that wrapped instead of saturating would lie in the past, and run. */
	EXPECT_GT(evsched_timer(loop, &recorded, NULL, EVSCHED_TIME_MAX, 0), 0);
	EXPECT_EQ(-EINVAL, evsched_timer(loop, &recorded, NULL, EVSCHED_TIME_MAX + 1, 0));
	EXPECT_GT(send_item(port, .time = EVSCHED_TIME_MAX), 0);
	EXPECT_EQ(-EINVAL, send_item(port, .time = EVSCHED_TIME_MAX + 1));
	EXPECT_EQ(0, run_ready(loop));
	EXPECT_GT(evsched_timer(loop, &recorded, NULL, 0, EVSCHED_TIME_MAX), 0);
	EXPECT_GT(send_item(port, .period = EVSCHED_TIME_MAX), 0);
	run_until(loop, 2);
	EXPECT_EQ(0, run_ready(loop));
}

TEST(settings)
{
	static const struct {
		enum evsched_setting setting;
		uint64_t min, max;
	} ranges[] = {
		{ EVSCHED_SET_HIDDEN, 0, 1 },
		{ EVSCHED_SET_FRAME_PERIOD, EVSCHED_SEC / 1000, EVSCHED_SEC },
		{ EVSCHED_SET_LONG_TASK, 10 * MS, HOUR },
		{ EVSCHED_SET_STARVED, 10 * MS, HOUR },
		{ EVSCHED_SET_EXTERNAL_VSYNC, 0, 1 },
		{ EVSCHED_SET_PAINT, 0, 1 },
	};
	const int loop = create();

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		EXPECT_EQ(-EINVAL, set(loop, ranges[i].setting, ranges[i].min - 1));
		EXPECT_EQ(0, set(loop, ranges[i].setting, ranges[i].min));
		EXPECT_EQ(0, set(loop, ranges[i].setting, ranges[i].max));
		EXPECT_EQ(-EINVAL, set(loop, ranges[i].setting, ranges[i].max + 1));
	}
}

/* The teardown runs as root whoever the test became, and restores the module's parameters. */
FIXTURE(user){};

FIXTURE_SETUP(user)
{
	ASSERT_EQ(USER_LOOPS, read_number("", PARAMETER("user_loops")));
	ASSERT_EQ(USER_MEMORY_MB, read_number("", PARAMETER("user_memory_mb")));
	ASSERT_EQ(USER_READER_MB, read_number("", PARAMETER("user_reader_mb")));
	ASSERT_EQ(USER_WATCHES, read_number("", PARAMETER("user_watches")));
}

FIXTURE_TEARDOWN_PARENT(user)
{
	EXPECT_EQ(0, write_file(PARAMETER("user_memory_mb"), "%d", USER_MEMORY_MB));
	EXPECT_EQ(0, write_file(PARAMETER("user_reader_mb"), "%d", USER_READER_MB));
	EXPECT_EQ(0, write_file(PARAMETER("user_loops"), "%d", USER_LOOPS));
	EXPECT_EQ(0, write_file(PARAMETER("user_watches"), "%d", USER_WATCHES));
}

TEST_F(user, a_lowered_limit_holds_for_root_and_takes_nothing_away)
{
	struct evsched_loop *loop = open_loop();
	const int fd = eventfd(1, 0);

	ASSERT_GT(watch(loop, fd), 0);
	ASSERT_EQ(0, write_file(PARAMETER("user_loops"), "0"));
	ASSERT_EQ(0, write_file(PARAMETER("user_watches"), "0"));
	EXPECT_EQ(-ENOSPC, create());
	EXPECT_EQ(-ENOSPC, watch(loop, fd));
	EXPECT_EQ(1, run_one(loop));
	ASSERT_EQ(0, write_file(PARAMETER("user_watches"), "2"));
	EXPECT_GT(watch(loop, fd), 0);
	EXPECT_EQ(-ENOSPC, watch(loop, fd));
}

/* Whether another user can have one of each while the first is at a limit. */
static bool bob_is_unharmed(pid_t alice)
{
	pid_t bob;

	await(1);
	bob = spawn();
	if (!bob) {
		struct evsched_loop *loop;

		become(BOB);
		loop = open_loop();
		must(reader_of(evsched_fd(loop)) >= 0 && watch(loop, eventfd(1, 0)) > 0);
		_exit(run_one(loop) != 1);
	}
	if (join(bob))
		return false;
	reach(2);
	return !join(alice);
}

TEST_F(user, loops_count_until_their_last_reference)
{
	pid_t alice;

	in_child(alice) {
		int loop = -1, port;

		become(ALICE);
		for (int i = 0; i < USER_LOOPS; i++) {
			loop = create(.port_items = 1);
			ASSERT_GE(loop, 0);
		}
		EXPECT_EQ(-ENOSPC, create());
		reach(1);
		await(2);
		port = port_of(loop);
		close(loop);
		EXPECT_EQ(-ENOSPC, create());
		close(port);
		EXPECT_TRUE(eventually(create() >= 0));
	}
	EXPECT_TRUE(bob_is_unharmed(alice));
}

TEST_F(user, memory)
{
	pid_t alice;

	ASSERT_EQ(0, write_file(PARAMETER("user_memory_mb"), "4"));
	in_child(alice) {
		struct evsched_loop *loop;
		unsigned int accepted = 0;
		int64_t result;

		become(ALICE);
		loop = open_loop();
		while ((result = evsched_post(loop, &recorded, NULL)) > 0)
			accepted++;
		EXPECT_EQ(-ENOSPC, result);
		EXPECT_LE(fd_info(evsched_fd(loop), "memory"), 4 << 20);
		EXPECT_EQ(-ENOSPC, create(.name = "large", .port_items = 8192));
		reach(1);
		await(2);
		EXPECT_EQ(accepted, run_ready(loop));
		evsched_close(loop);
		EXPECT_TRUE(eventually(create(.name = "large", .port_items = 8192) >= 0));
	}
	EXPECT_TRUE(bob_is_unharmed(alice));
}

/* Readers that come through the device and a loop's own each have the allowance. */
TEST_F(user, memory_of_readers)
{
	pid_t alice;

	ASSERT_EQ(0, write_file(PARAMETER("user_reader_mb"), "4"));
	in_child(alice) {
		int readers[2];
		struct raw raw;

		become(ALICE);
		raw = raw_open(create());
		for (int own = 0; own < 2; own++) {
			const int fd = own ? raw.fd : device();
			const uint64_t id = own ? 0 : raw.shared->loop;

			EXPECT_EQ(-ENOSPC, reader_of(fd, .id = id, .bytes = (4 << 20) + 1));
			readers[own] = reader_of(fd, .id = id, .bytes = 4 << 20);
			ASSERT_GE(readers[own], 0);
			EXPECT_EQ(-ENOSPC, reader_of(fd, .id = id, .bytes = 4096));
		}
		reach(1);
		await(2);
		close(readers[1]);
		EXPECT_GE(reader_of(raw.fd, .bytes = 4 << 20), 0);
	}
	EXPECT_TRUE(bob_is_unharmed(alice));
}

/* A user's account ends with their last loop, and any error in it too. So one loop stays. */
TEST_F(user, closed_loops_give_their_memory_back)
{
	const int fd = eventfd(0, 0);

	ASSERT_GE(create(.port_items = 1), 0);
	ASSERT_EQ(0, write_file(PARAMETER("user_memory_mb"), "2"));
	for (int i = 0; i < 50; i++) {
		struct evsched_loop *loop = open_loop(.name = "again");

		ASSERT_GT(watch(loop, fd), 0);
		ASSERT_EQ(0, close(reader_of(evsched_fd(loop), .bytes = 1 << 16)));
		ASSERT_EQ(0, close(port_of(evsched_fd(loop))));
		ASSERT_EQ(0, evsched_close(loop));
	}
}

TEST_F(user, a_refused_watch_costs_nothing)
{
	struct evsched_loop *loop = open_loop();
	const int fd = eventfd(0, 0);

	ASSERT_EQ(0, write_file(PARAMETER("user_watches"), "2"));
	ASSERT_GT(watch(loop, fd), 0);
	ASSERT_EQ(0, write_file(PARAMETER("user_memory_mb"), "0"));
	EXPECT_EQ(-ENOSPC, watch(loop, fd));
	ASSERT_EQ(0, write_file(PARAMETER("user_memory_mb"), "%d", USER_MEMORY_MB));
	EXPECT_GT(watch(loop, fd), 0);
}

TEST_F(user, watches)
{
	struct evsched_loop *loop, *second;
	pid_t alice;

	in_child(alice) {
		int fd = -1;

		become(ALICE);
		loop = open_loop(.max_watches = EVSCHED_WATCHES_MAX, .max_items = 2 * USER_WATCHES);
		second = open_loop();
		for (int i = 0; i < USER_WATCHES; i++) {
			if (i % 256 == 0)
				fd = eventfd(0, 0);
			ASSERT_GT(watch(loop, fd), 0);
		}
		EXPECT_EQ(-ENOSPC, watch(loop, fd));
		EXPECT_EQ(-ENOSPC, watch(second, fd));
		reach(1);
		await(2);
		evsched_close(loop);
		EXPECT_GT(watch(second, fd), 0);
	}
	/* Filling up may take longer than one wait allows. */
	while (!reached(1) && !waitpid(alice, NULL, WNOHANG))
		sleep_ns(10 * MS);
	EXPECT_TRUE(bob_is_unharmed(alice));
}

TEST_HARNESS_MAIN
