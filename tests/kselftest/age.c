// SPDX-License-Identifier: GPL-2.0
/* A timer whose time is already past takes its exact place by age among plain posts. */
#include "fixture.h"

static void arm_at(struct spec *spec, uint64_t when)
{
	const struct evsched_item item = item_of(spec);

	spec->id = evsched_timer_at(loop, &item, spec, when, spec->every);
	ASSERT_LT(0, spec->id);
}

static void by_arming(uint64_t when, uint8_t prio)
{
	arm_at(TASK("o", .prio = prio), when);
}

static void as_an_interval(uint64_t when, uint8_t prio)
{
	arm_at(TASK("o", .prio = prio, .every = EVSCHED_SEC, .times = 1), when);
}

static void by_retiming(uint64_t when, uint8_t prio)
{
	const struct spec *timer = post(TASK("o", .prio = prio, .after = 3600 * EVSCHED_SEC));

	EXPECT_EQ(0, evsched_retime(loop, timer->id, when));
}

static void by_sending(uint64_t when, uint8_t prio)
{
	struct evsched_message timer = { "o", .prio = prio, .flags = EVSCHED_F_TIMER,
					 .time = when };
	struct evsched_port *port = open_port(0);

	EXPECT_EQ(0, evsched_send(port, &timer, 1));
	evsched_port_close(port);
}

static void (*make_timer)(uint64_t when, uint8_t prio);
static uint64_t reading;

static void post_and_read_the_clock(struct spec *self)
{
	post(TASK("x", .prio = self->prio));
	reading = evsched_now(loop);
}

static void post_later_and_make_the_timer(struct spec *self)
{
	work(5 * MS);
	post(TASK("n", .prio = self->prio));
	make_timer(reading + 2 * MS, self->prio);
}

static void do_both(struct spec *self)
{
	post_and_read_the_clock(self);
	post_later_and_make_the_timer(self);
}

static void goes_between_two_posts(void (*way)(uint64_t when, uint8_t prio))
{
	make_timer = way;
	for (int prio = 0; prio < EVSCHED_PRIOS; prio++) {
		do_both(TASK("outside", .prio = prio));
		RUN("x o n");

		post(TASK("A", .prio = prio, .body = do_both));
		RUN("A x o n");

		post(TASK("A", .prio = prio, .body = post_and_read_the_clock));
		post(TASK("B", .prio = prio, .body = post_later_and_make_the_timer));
		RUN("A B x o n");
	}
}

TEST_F(virtual, a_past_timer_goes_between_two_posts)
{
	goes_between_two_posts(by_arming);
}

TEST_F(real, a_past_timer_goes_between_two_posts)
{
	goes_between_two_posts(by_arming);
}

TEST_F(real, a_past_first_beat_goes_between_two_posts)
{
	goes_between_two_posts(as_an_interval);
}

TEST_F(real, a_retimed_timer_goes_between_two_posts)
{
	goes_between_two_posts(by_retiming);
}

TEST_F(real, a_ports_timer_goes_between_two_posts)
{
	goes_between_two_posts(by_sending);
}

TEST_F(real, a_timer_that_waited_is_retimed_between_two_posts)
{
	const struct spec *timer = post(TASK("o", .after = 3600 * EVSCHED_SEC));

	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	post_and_read_the_clock(TASK("outside"));
	work(5 * MS);
	post(TASK("n"));
	EXPECT_EQ(0, evsched_retime(loop, timer->id, reading + 2 * MS));
	RUN("x o n");
}

#define PAIRS 1500

static uintptr_t turns, out_of_turn;

static void take_turn(struct evsched_loop *running, void *place)
{
	out_of_turn += (uintptr_t)place != turns++;
}

/* No tie decides the order, however coarse the clock is. */
static uint64_t a_time_of_its_own(void)
{
	const uint64_t before = evsched_now(loop);
	uint64_t time;

	do
		time = evsched_now(loop);
	while (time == before);
	while (evsched_now(loop) == time)
		;
	return time;
}

TEST_F(real, many_past_timers_interleave_with_many_posts)
{
	static const struct evsched_item item = { .label = "turn", .fn = take_turn };
	static uint64_t times[PAIRS];

	for (uintptr_t i = 0; i < PAIRS; i++) {
		ASSERT_LT(0, evsched_post(loop, &item, (void *)(2 * i)));
		times[i] = a_time_of_its_own();
	}
	for (uintptr_t i = PAIRS; i--;)
		ASSERT_LT(0, evsched_timer_at(loop, &item, (void *)(2 * i + 1), times[i], 0));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(2 * PAIRS, turns);
	EXPECT_EQ(0, out_of_turn);
}

TEST_HARNESS_MAIN
