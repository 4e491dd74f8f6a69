// SPDX-License-Identifier: GPL-2.0
/* Rules 3 and 4 of the contract, hiding, and vsyncs from outside. */
#include <sys/eventfd.h>

#include "fixture.h"

#define PERIOD (10 * MS)

#define EXPECT_FRAME(spec, number_, time_, missed_)                       \
	do {                                                              \
		const struct evsched_frame *frame_ = &(spec)->call.frame; \
		EXPECT_EQ(number_, frame_->number);                       \
		EXPECT_EQ(time_, frame_->time);                           \
		EXPECT_EQ(frame_->time + PERIOD, frame_->deadline);       \
		EXPECT_EQ(missed_, frame_->missed);                       \
	} while (0)

static void set(enum evsched_setting setting, uint64_t value)
{
	ASSERT_EQ(0, evsched_set(loop, setting, value));
}

static void hide(struct spec *self)
{
	set(EVSCHED_SET_HIDDEN, 1);
}

static void show(struct spec *self)
{
	set(EVSCHED_SET_HIDDEN, 0);
}

TEST_F(virtual, rule3_the_clock_starts_at_the_first_request_with_60_hz)
{
	struct spec *frame = FRAME("F");
	const struct evsched_item item = item_of(TASK("the kind is ignored"));

	work(5 * MS);
	ASSERT_LT(0, evsched_frame(loop, &item, frame));
	RUN("F");
	EXPECT_EQ(EVSCHED_FRAME, frame->call.kind);
	EXPECT_EQ(1, frame->call.frame.number);
	EXPECT_EQ(5 * MS + 16666667, frame->call.frame.time);
	EXPECT_EQ(5 * MS + 16666667, frame->call.due);
	EXPECT_EQ(5 * MS + 2 * 16666667, frame->call.frame.deadline);
}

TEST_F(virtual, rule3_the_clock_keeps_its_grid_through_silence)
{
	struct spec *second = FRAME("F2");

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	hook(EVSCHED_ON_PAINT, TASK("paint"));
	post(FRAME("F1"));
	post(TASK("T", .after = 1234 * MS, THEN(second)));
	RUN("F1 paint T F2 paint");
	EXPECT_FRAME(second, 2, 1240 * MS, 0);
}

TEST_F(virtual, rule3_a_frame_is_its_callbacks_their_checkpoints_and_paint)
{
	struct spec *paint = hook(EVSCHED_ON_PAINT, TASK("paint"));
	struct spec *next = FRAME("next"), *first, *second;

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	first = post(FRAME("A", .work = 2 * MS, THEN(next, TASK("U", URGENT), JOB("a"))));
	second = post(FRAME("B", THEN(TICK("b"))));
	RUN("A a B b paint U next paint");
	EXPECT_FRAME(first, 1, PERIOD, 0);
	EXPECT_FRAME(second, 1, PERIOD, 0);
	EXPECT_FRAME(next, 2, 2 * PERIOD, 0);
	EXPECT_FRAME(paint, 2, 2 * PERIOD, 0);
	EXPECT_EQ(EVSCHED_PAINT, paint->call.kind);
}

TEST_F(virtual, rule3_a_request_joins_a_due_frame_that_has_not_opened)
{
	struct spec *joined = FRAME("joined");

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	post(FRAME("F"));
	post(TASK("T", .work = 12 * MS, THEN(joined)));
	RUN("T F joined");
	EXPECT_FRAME(joined, 1, PERIOD, 0);
}

TEST_F(virtual, rule3_a_callback_of_the_open_frame_can_be_cancelled)
{
	struct spec *second = FRAME("B");

	hook(EVSCHED_ON_PAINT, TASK("paint"));
	post(FRAME("A", .cancels = second));
	post(second);
	RUN("A (cancelled) paint");
}

TEST_F(virtual, rule3_a_stopped_frame_goes_on_before_any_task)
{
	hook(EVSCHED_ON_PAINT, TASK("paint"));
	post(FRAME("A", .stops = true));
	post(FRAME("B"));
	EXPECT_EQ(1, evsched_run(loop));
	post(TASK("U", URGENT));
	RUN("A B paint U");
}

TEST_F(virtual, rule3_a_hidden_loop_keeps_its_requests)
{
	struct spec *frame;

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	frame = post(FRAME("F"));
	hide(NULL);
	post(TASK("T", .after = 50 * MS));
	post(TASK("show", .after = 95 * MS, .body = show));
	RUN("T show F");
	EXPECT_FRAME(frame, 1, 100 * MS, 0);
}

TEST_F(virtual, rule3_hiding_lets_the_open_frame_finish)
{
	hook(EVSCHED_ON_PAINT, TASK("paint"));
	post(FRAME("A", .body = hide, THEN(FRAME("next"))));
	post(FRAME("B"));
	post(TASK("show", .after = 200 * MS, .body = show));
	RUN("A B paint show next paint");
}

TEST_F(real, rule3_a_hidden_loop_has_no_clock)
{
	int fd = evsched_fd(loop);

	set(EVSCHED_SET_FRAME_PERIOD, MS);
	hide(NULL);
	post(FRAME("F"));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_EQ(0, poll_events(fd, POLLIN, 30 * MS));
	EXPECT_ORDER("");
	show(NULL);
	EXPECT_EQ(POLLIN, poll_events(fd, POLLIN, PATIENCE));
	RUN("F");
}

TEST_F(virtual, rule3_a_new_period_starts_a_new_grid)
{
	struct spec *frame = post(FRAME("F"));

	work(3 * MS);
	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	RUN("F");
	EXPECT_FRAME(frame, 1, 13 * MS, 0);
}

static void check_grid(struct spec *self)
{
	static struct evsched_frame last;
	const struct evsched_frame *frame = &self->call.frame;

	EXPECT_EQ(last.number + 1, frame->number);
	EXPECT_LE(frame->time, now_ns());
	if (last.number) {
		EXPECT_LT(last.time, frame->time);
		EXPECT_EQ(0, (frame->time - last.time) % (3 * MS));
	}
	last = *frame;
}

TEST_F(real, rule3_frames_do_not_drift)
{
	set(EVSCHED_SET_FRAME_PERIOD, 3 * MS);
	post(FRAME("F", .body = check_grid, .times = 8));
	RUN("F F F F F F F F");
}

TEST_F(virtual, rule4_a_due_frame_goes_after_urgent_tasks_and_before_the_rest)
{
	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	post(FRAME("F"));
	post(TASK("B", BACKGROUND));
	post(TASK("N"));
	post(TASK("C", .prio = EVSCHED_CONTINUATION));
	post(TASK("U", URGENT));
	work(PERIOD);
	RUN("U F C N B");
}

TEST_F(virtual, rule4_a_frame_breaks_into_a_run_of_tasks)
{
	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	post(FRAME("F"));
	post(TASK("T", .work = 4 * MS, .times = 5));
	RUN("T T T F T T");
}

TEST_F(virtual, rule4_urgent_tasks_yield_once_the_frame_is_a_period_late)
{
	struct spec *frame;

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	frame = post(FRAME("F"));
	post(TASK("U", URGENT, .work = 5 * MS - US, .times = 6));
	RUN("U U U U F U U");
	EXPECT_FRAME(frame, 1, 2 * PERIOD, 1);
}

TEST_F(virtual, rule4_one_task_runs_between_two_late_frames)
{
	struct spec *third = FRAME("F3");
	struct spec *second = FRAME("F2", THEN(third, JOB("j", .work = 3 * PERIOD)));

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	post(FRAME("F1", THEN(second, JOB("j", .work = 3 * PERIOD))));
	post(TASK("B", BACKGROUND, .after = PERIOD, .times = 4));
	RUN("F1 j B F2 j B F3 B B");
}

TEST_F(virtual, rule4_missed_vsyncs_are_counted_and_not_made_up)
{
	struct spec *next = FRAME("next"), *late = FRAME("late", THEN(next));

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	post(late);
	post(TASK("long", .work = 45 * MS));
	RUN("long late next");
	EXPECT_FRAME(late, 1, 40 * MS, 3);
	EXPECT_EQ(PERIOD, late->call.due);
	EXPECT_FRAME(next, 2, 50 * MS, 0);
}

static void vsync(struct spec *self)
{
	EXPECT_EQ(0, evsched_vsync(loop));
}

TEST_F(virtual, outside_vsync_replaces_the_clock)
{
	struct spec *frame;

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	set(EVSCHED_SET_EXTERNAL_VSYNC, 1);
	vsync(NULL);
	frame = post(FRAME("F"));
	post(TASK("T", .after = 50 * MS));
	post(TASK("vsync", .after = 77 * MS, .body = vsync));
	RUN("T vsync F");
	EXPECT_FRAME(frame, 1, 77 * MS + US, 0);
}

TEST_F(virtual, outside_vsyncs_that_pass_are_missed)
{
	struct spec *frame;

	set(EVSCHED_SET_FRAME_PERIOD, PERIOD);
	set(EVSCHED_SET_EXTERNAL_VSYNC, 1);
	frame = post(FRAME("F"));
	for (int i = 0; i < 3; i++) {
		work(PERIOD);
		vsync(NULL);
	}
	RUN("F");
	EXPECT_FRAME(frame, 1, 3 * PERIOD, 2);
}

static void *vsync_when_asleep(void *arg)
{
	EXPECT_TRUE(eventually(task_state(getpid()) == 'S'));
	note("vsync");
	vsync(NULL);
	return NULL;
}

TEST_F(real, outside_vsync_from_another_thread)
{
	pthread_t thread;

	set(EVSCHED_SET_EXTERNAL_VSYNC, 1);
	post(FRAME("F"));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	ASSERT_EQ(0, pthread_create(&thread, NULL, vsync_when_asleep, NULL));
	RUN("vsync F");
	pthread_join(thread, NULL);
}

static int display;

static void flip(struct spec *self)
{
	EXPECT_EQ(0, eventfd_write(display, 1));
}

static void take_flip(struct spec *self)
{
	eventfd_t flips;

	EXPECT_EQ(0, eventfd_read(display, &flips));
}

TEST_F(real, outside_vsync_from_a_descriptor)
{
	struct spec *second = FRAME("F2", THEN(TASK("end", BACKGROUND)));

	display = eventfd(0, EFD_NONBLOCK);
	set(EVSCHED_SET_FRAME_PERIOD, EVSCHED_FRAME_PERIOD_MAX);
	set(EVSCHED_SET_EXTERNAL_VSYNC, 1);
	watch(TASK("read", UNREF, .body = take_flip), display, POLLIN, EVSCHED_WATCH_VSYNC);
	post(FRAME("F1", THEN(second, TASK("flip", BACKGROUND, .after = 5 * MS, .body = flip))));
	post(TASK("flip", .after = 5 * MS, .body = flip));
	RUN("flip F1 read flip F2 read end");
}

TEST_HARNESS_MAIN
