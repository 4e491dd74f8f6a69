// SPDX-License-Identifier: GPL-2.0
/* The events that evsched_observe() delivers, on every engine. kernel_readers.c has readers. */
#include "events.h"

static size_t deliveries;

static void collect(const struct evsched_event *some, size_t count, void *arg)
{
	EXPECT_EQ((void *)events, arg);
	ASSERT_GE(ARRAY_SIZE(events), event_count + count);
	memcpy(events + event_count, some, count * sizeof(*some));
	event_count += count;
	deliveries++;
}

static void observe(uint32_t flags)
{
	ASSERT_EQ(0, evsched_observe(loop, NULL, NULL, 0));
	ASSERT_EQ(0, evsched_observe(loop, collect, events, flags));
}

TEST_F(virtual, each_step_is_an_event)
{
	struct spec *gone = TASK("gone", .after = MS), *job = JOB("J");
	struct spec *task = TASK("T", .work = 3 * MS, THEN(job), .cancels = gone);
	const struct evsched_event *end;

	observe(0);
	post(gone);
	post(task);
	EXPECT_EQ(0, evsched_set_prio(loop, task->id, EVSCHED_URGENT));
	work(100 * US);
	RUN("T (cancelled) J");
	EXPECT_EVENTS(
		"loop: post:gone post:T prio:T start:T post:J cancel:gone end:T start:J end:J");

	EXPECT_EQ(EVSCHED_F_VIRTUAL, events[0].flags);
	EXPECT_EQ(EVSCHED_FRAME_PERIOD_DEFAULT, events[0].value);
	EXPECT_EQ(100 * US, find_event(EVSCHED_EV_START, "T")->time);
	EXPECT_EQ(task->id, find_event(EVSCHED_EV_POST, "J")->parent);
	EXPECT_EQ(3101 * US, find_event(EVSCHED_EV_POST, "J")->time);
	end = find_event(EVSCHED_EV_END, "T");
	EXPECT_EQ(evsched_loop_id(loop), end->loop);
	EXPECT_EQ(task->id, end->id);
	EXPECT_EQ((uintptr_t)task, end->payload);
	EXPECT_EQ(EVSCHED_URGENT, end->prio);
	EXPECT_EQ(getpid(), end->pid);
	EXPECT_EQ(0, end->due);
	EXPECT_EQ(3001 * US, end->value);
	EXPECT_EQ(3101 * US, end->time);
}

TEST_F(virtual, frames_and_beats)
{
	const struct evsched_event *frame;

	observe(0);
	ASSERT_EQ(0, evsched_set(loop, EVSCHED_SET_FRAME_PERIOD, 10 * MS));
	post(FRAME("F"));
	post(TASK("V", .after = 40 * MS, .every = 5 * MS, .times = 2));
	work(25 * MS);
	RUN("F V V");
	frame = find_event(EVSCHED_EV_FRAME, NULL);
	EXPECT_EQ(1, frame->id);
	EXPECT_EQ(10 * MS, frame->due);
	EXPECT_EQ(1, frame->missed);
	EXPECT_EQ(10 * MS, frame->value);
	EXPECT_EQ(5 * MS, find_event(EVSCHED_EV_POST, "V")->value);
	EXPECT_EQ(2, count_events(EVSCHED_EV_POST, "V"));
	EXPECT_EQ(2, count_events(EVSCHED_EV_END, "V"));
}

static void observe_now(struct spec *self)
{
	observe(0);
}

TEST_F(virtual, observation_begins_with_a_snapshot)
{
	post(TASK("running", THEN(JOB("J")), .body = observe_now));
	post(TASK("T"));
	post(TASK("L", .after = MS));
	RUN("running J T L");
	EXPECT_EQ(0, find_event(EVSCHED_EV_RUNNING, "running")->seq);
	EXPECT_EQ(MS, find_event(EVSCHED_EV_WAITING, "L")->due);
	EXPECT_EQ(3, count_events(EVSCHED_EV_WAITING, NULL));
	EXPECT_EQ(0, count_events(EVSCHED_EV_POST, NULL));
	EXPECT_EQ(3, count_events(EVSCHED_EV_START, NULL));
	/* The running callback has an end event only if the loop has been recorded since its start. */
	EXPECT_EQ(3, count_events(EVSCHED_EV_END, NULL));
}

static void check_start_has_arrived(struct spec *self)
{
	EXPECT_EQ(EVSCHED_EV_START, events[event_count - 1].type);
	EXPECT_EQ(self->id, events[event_count - 1].id);
}

TEST_F(real, a_start_arrives_before_its_callback)
{
	observe(0);
	post(TASK("T", .body = check_start_has_arrived, .times = 3));
	RUN("T T T");
}

TEST_F(virtual, an_observer_cannot_fall_behind)
{
	struct spec *task = TASK("T");

	observe(EVSCHED_OBSERVE_BATCH);
	for (int i = 0; i < 12000; i++)
		post(task);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(12000, count_events(EVSCHED_EV_POST, "T"));
	EXPECT_EQ(12000, count_events(EVSCHED_EV_END, "T"));
	EXPECT_EQ(0, count_events(EVSCHED_EV_GAP, NULL));
	EXPECT_GT(1000, deliveries);
	check_events(events, event_count, NULL);
}

TEST_F(real, sleeping_and_waking)
{
	struct spec *timer = TASK("L", .after = 20 * MS);

	observe(0);
	/* A loaded machine may find the timer due already. */
	while (!count_events(EVSCHED_EV_SLEEP, NULL) && timer->runs < 100) {
		post(timer);
		RUN("L");
	}
	EXPECT_EQ(gettid(), find_event(EVSCHED_EV_SLEEP, NULL)->pid);
	EXPECT_EQ(count_events(EVSCHED_EV_SLEEP, NULL), count_events(EVSCHED_EV_WAKE, NULL));
}

TEST_F(virtual, one_observer_at_a_time_until_it_is_removed)
{
	size_t before;

	observe(0);
	EXPECT_EQ(-EBUSY, evsched_observe(loop, collect, events, 0));
	EXPECT_EQ(0, evsched_observe(loop, NULL, NULL, 0));
	EXPECT_EQ(-EINVAL, evsched_observe(loop, collect, events, 0x100));
	before = event_count;
	post(TASK("T"));
	RUN("T");
	EXPECT_EQ(before, event_count);
}

TEST_HARNESS_MAIN
