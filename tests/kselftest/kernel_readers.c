// SPDX-License-Identifier: GPL-2.0
/* Event readers. */
#define KERNEL_ENGINE_ONLY
#include <sys/ioctl.h>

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

#define FLIGHT_BYTES (256 << 10)
/* Enough callbacks to fill that several times. */
#define LAPS 5000

/* A flight recorder whose snapshot has been read. */
static int open_flight(struct evsched_thresholds most)
{
	const int reader = open_reader(FLIGHT_BYTES);

	most.wait_ns = most.wait_ns ?: UINT64_MAX;
	most.run_ns = most.run_ns ?: UINT64_MAX;
	ASSERT_EQ(0, ioctl(reader, EVSCHED_IOC_FLIGHT, &most));
	EXPECT_EQ(POLLIN, poll_events(reader, POLLIN, 0));
	drain(reader);
	return reader;
}

static bool is_tripped(int reader)
{
	return poll_events(reader, POLLIN, 0);
}

static void run_chain(unsigned int times)
{
	post(TASK("T", .times = times));
	EXPECT_EQ(0, evsched_run(loop));
}

static void expect_no_hole(size_t first)
{
	for (size_t i = first + 1; i < event_count && events[i].seq; i++)
		ASSERT_EQ(events[i - 1].seq + 1, events[i].seq);
	EXPECT_EQ(0, count_events(EVSCHED_EV_GAP, NULL));
}

/* One reader alone takes runs of notes, and two take each note by itself. */
TEST_F(virtual, every_kind_of_reader_gets_the_same_events)
{
	static struct evsched_event expected[1000];
	size_t count = 0;

	for (int way = 0; way < 3; way++) {
		int reader, other;

		reopen((struct evsched_config){ .flags = EVSCHED_LOOP_VIRTUAL });
		reader = way == 2 ? open_flight((struct evsched_thresholds){}) : open_reader(0);
		other = way ? -1 : open_reader(0);
		drain(reader);
		post(TASK("a-label-of-several-words", .times = 70, .work = MS, THEN(JOB("J"))));
		post(TASK("I", .every = 9 * MS, .times = 3));
		post(TASK("C", .cancels = post(TASK("X", BACKGROUND)), THEN(FRAME("F"))));
		EXPECT_EQ(0, evsched_run(loop));
		drain(reader);
		ASSERT_LT(event_count, ARRAY_SIZE(expected));
		for (size_t i = 0; i < event_count; i++) {
			EXPECT_EQ(evsched_loop_id(loop), events[i].loop);
			events[i].loop = 0;
			events[i].payload = 0;
		}
		if (!way) {
			count = event_count;
			memcpy(expected, events, count * sizeof(*events));
		}
		ASSERT_EQ(count, event_count);
		EXPECT_EQ(0, memcmp(expected, events, count * sizeof(*events)));
		close(reader);
		close(other);
	}
}

TEST_F(virtual, a_flight_recorder_overwrites_itself_and_wakes_nobody)
{
	const int reader = open_flight((struct evsched_thresholds){ MS, MS });

	run_chain(LAPS);
	EXPECT_FALSE(is_tripped(reader));
	drain(reader);
	EXPECT_EQ(EVSCHED_EV_LOOP, events[0].type);
	EXPECT_TRUE(events[0].flags & EVSCHED_F_CUT);
	EXPECT_LE(events[0].time, events[1].time);
	EXPECT_LT(FLIGHT_BYTES / 2 / sizeof(*events), event_count);
	EXPECT_EQ(3 * LAPS, events[event_count - 1].seq);
	expect_no_hole(1);
}

TEST_F(virtual, a_flight_recorder_keeps_what_tripped_it)
{
	const int reader = open_flight((struct evsched_thresholds){ .run_ns = MS });

	run_chain(LAPS);
	post(TASK("slow", .work = 2 * MS));
	run_chain(LAPS);
	EXPECT_TRUE(is_tripped(reader));
	drain(reader);
	EXPECT_LT(2 * MS, find_event(EVSCHED_EV_END, "slow")->value);
	EXPECT_EQ(1, count_events(EVSCHED_EV_GAP, NULL));
	EXPECT_FALSE(is_tripped(reader));
}

/* A callback takes a microsecond more than its work. */
TEST_F(virtual, only_what_passes_a_threshold_trips_a_flight_recorder)
{
	const struct evsched_thresholds limits[] = { { .wait_ns = MS + EVSCHED_USEC },
						     { .run_ns = MS + EVSCHED_USEC } };

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		const int reader = open_flight(limits[i]);

		for (uint64_t over = 0; over < 2; over++) {
			post(TASK("W", .work = MS + over));
			run_chain(20);
			EXPECT_EQ(over, is_tripped(reader));
		}
		close(reader);
	}
}

TEST_F(virtual, frames_and_missed_beats_trip_a_flight_recorder_that_asks)
{
	const int frames = open_flight(
		(struct evsched_thresholds){ .missed = UINT32_MAX, .flags = EVSCHED_TRIP_FRAMES });
	const int beats = open_flight((struct evsched_thresholds){ .missed = 1 });

	post(FRAME("F"));
	RUN("F");
	post(TASK("I", .every = 20 * MS, .times = 2, .work = 50 * MS));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_TRUE(is_tripped(frames));
	EXPECT_FALSE(is_tripped(beats));
	drain(frames);
	post(TASK("I", .every = 20 * MS, .times = 2, .work = 70 * MS));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_FALSE(is_tripped(frames));
	EXPECT_TRUE(is_tripped(beats));
}

TEST_F(virtual, a_flight_recorder_lists_what_waits_after_a_cut_and_outlives_its_loop)
{
	const int reader = open_flight((struct evsched_thresholds){});

	post(TASK("far", .after = 1000 * MS));
	post(TASK("T", .times = LAPS));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	drain(reader);
	EXPECT_EQ(0, count_events(EVSCHED_EV_POST, "far"));
	EXPECT_EQ(1, count_events(EVSCHED_EV_WAITING, "far"));
	post(TASK("last", .times = 10));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	reopen((struct evsched_config){});
	EXPECT_TRUE(eventually(poll_events(reader, 0, 0) & POLLHUP));
	EXPECT_TRUE(drain(reader));
	EXPECT_EQ(10, count_events(EVSCHED_EV_END, "last"));
}

TEST_F(real, thresholds_that_are_refused)
{
	const int reader = open_reader(0);

	EXPECT_EQ(-1,
		  ioctl(reader, EVSCHED_IOC_FLIGHT, &(struct evsched_thresholds){ .flags = 2 }));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, ioctl(reader, EVSCHED_IOC_FLIGHT, NULL));
	EXPECT_EQ(EFAULT, errno);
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
