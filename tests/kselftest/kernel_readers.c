// SPDX-License-Identifier: GPL-2.0
/* Event readers. */
#define KERNEL_ENGINE_ONLY
#include "events.h"

static int open_reader(uint32_t bytes)
{
	const int fd = evsched_reader_open(loop_address(loop), bytes, EVSCHED_OPEN_NONBLOCK);

	ASSERT_LE(0, fd);
	return fd;
}

/* Reads all there is, and returns whether the loop is gone. */
static bool drain(int reader)
{
	ssize_t size;

	event_count = 0;
	while ((size = read(reader, events + event_count, 100 * sizeof(*events) + 1)) > 0) {
		EXPECT_EQ(0, size % sizeof(*events));
		event_count += size / sizeof(*events);
	}
	if (size)
		EXPECT_EQ(EAGAIN, errno);
	return !size;
}

TEST_F(virtual, each_reader_gets_every_event)
{
	const int readers[] = { open_reader(0), open_reader(0) };

	post(TASK("T", THEN(JOB("J"))));
	RUN("T J");
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		EXPECT_EQ(POLLIN, poll_events(readers[i], POLLIN, PATIENCE));
		EXPECT_FALSE(drain(readers[i]));
		EXPECT_EVENTS("loop: post:T start:T post:J end:T start:J end:J");
		check_events(events, event_count, NULL);
		EXPECT_EQ(0, poll_events(readers[i], POLLIN, 0));
	}
}

static int late_reader;

static void open_late_reader(struct spec *self)
{
	late_reader = open_reader(0);
}

TEST_F(virtual, a_reader_that_joins_during_a_callback_misses_no_later_one)
{
	post(TASK("A", THEN(TASK("C")), .body = open_late_reader));
	post(TASK("B"));
	RUN("A B C");
	drain(late_reader);
	EXPECT_EQ(1, count_events(EVSCHED_EV_RUNNING, "A"));
	/* What the library still held is reported as a post. */
	EXPECT_EQ(1, count_events(EVSCHED_EV_WAITING, "B") + count_events(EVSCHED_EV_POST, "B"));
	EXPECT_EQ(1, count_events(EVSCHED_EV_START, "B"));
	EXPECT_EQ(1, count_events(EVSCHED_EV_END, "C"));
}

TEST_F(virtual, a_slow_reader_gets_a_gap_and_delays_nobody)
{
	const int slow = open_reader(EVSCHED_READER_BYTES_MIN), quick = open_reader(0);
	struct spec *chain = post(TASK("T", .times = 200));
	uint64_t next = 0, accounted = 0;

	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(200, chain->runs);
	drain(quick);
	EXPECT_EQ(1 + 3 * 200, event_count);
	drain(slow);
	EXPECT_EQ(1, count_events(EVSCHED_EV_GAP, NULL));
	for (size_t i = 1; i < event_count; i++) {
		const uint64_t covers = events[i].type == EVSCHED_EV_GAP ? events[i].value : 1;

		if (next)
			EXPECT_EQ(next, events[i].seq);
		next = events[i].seq + covers;
		accounted += covers;
	}
	EXPECT_EQ(3 * 200, accounted);
}

TEST_F(virtual, a_reader_sees_what_was_dropped_and_then_the_end)
{
	const int reader = open_reader(0);

	post(TASK("L", .after = MS));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	post(TASK("unsent"));
	reopen((struct evsched_config){});
	EXPECT_TRUE(eventually(poll_events(reader, 0, 0) & POLLHUP));
	EXPECT_TRUE(drain(reader));
	EXPECT_TRUE(find_event(EVSCHED_EV_CANCEL, "L")->flags & EVSCHED_F_DROPPED);
	EXPECT_TRUE(find_event(EVSCHED_EV_CANCEL, "unsent")->flags & EVSCHED_F_DROPPED);
}

TEST_F(real, readers_that_are_refused)
{
	const char *address = loop_address(loop);

	EXPECT_EQ(-ESRCH, evsched_reader_open("nobody", 0, 0));
	EXPECT_EQ(-ESRCH, evsched_reader_open("999999999999", 0, 0));
	EXPECT_EQ(-ENAMETOOLONG, evsched_reader_open("a-name-of-more-than-thirty-one-bytes", 0, 0));
	EXPECT_EQ(-EINVAL, evsched_reader_open(address, EVSCHED_READER_BYTES_MIN - 1, 0));
	EXPECT_EQ(-EINVAL, evsched_reader_open(address, EVSCHED_READER_BYTES_MAX + 1, 0));
	EXPECT_EQ(-EINVAL, evsched_reader_open(address, 0, 0x100));
	for (int i = observed; i < EVSCHED_READERS_MAX; i++)
		EXPECT_EQ(-ELOOP,
			  try_watch(TASK("x"), open_reader(EVSCHED_READER_BYTES_MIN), POLLIN, 0));
	EXPECT_EQ(-ENOSPC, evsched_reader_open(address, 0, 0));
	if (!observed)
		EXPECT_EQ(-ENOSPC, evsched_observe(loop, check_events, NULL, 0));
	post(TASK("T"));
	RUN("T");
}

TEST_HARNESS_MAIN
