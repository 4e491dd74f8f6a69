// SPDX-License-Identifier: GPL-2.0
/* Rule 7 of the contract. */
#include "fixture.h"

TEST_F(virtual, rule7_idle_callbacks_run_when_nothing_else_is_ready)
{
	post(IDLE("I1", THEN(TASK("B2", BACKGROUND))));
	post(IDLE("I2", .work = 2 * MS));
	post(IDLE("I3"));
	post(TASK("B1", BACKGROUND));
	post(TASK("L", BACKGROUND, .after = MS));
	RUN("B1 I1 B2 I2 L I3");
}

TEST_F(virtual, rule7_the_allowance_is_50_ms_at_most)
{
	struct spec *idle = post(IDLE("I"));

	post(TASK("L", .after = 80 * MS));
	work(7 * MS);
	RUN("I L");
	EXPECT_EQ(57 * MS, idle->call.idle_until);
}

TEST_F(virtual, rule7_the_allowance_ends_at_the_next_timer)
{
	struct spec *first = post(IDLE("I1", THEN(TASK("sooner", .after = 4 * MS - US))));
	struct spec *second = post(IDLE("I2"));

	post(TASK("L", BACKGROUND, .after = 9 * MS));
	RUN("I1 I2 sooner L");
	EXPECT_EQ(9 * MS, first->call.idle_until);
	EXPECT_EQ(4 * MS, second->call.idle_until);
}

TEST_F(virtual, rule7_the_allowance_ends_at_the_next_frame)
{
	struct spec *idle = post(IDLE("I"));

	post(FRAME("F"));
	RUN("I F");
	EXPECT_EQ(EVSCHED_FRAME_PERIOD_DEFAULT, idle->call.idle_until);
}

TEST_F(virtual, rule7_one_requested_by_another_waits_for_the_next_period)
{
	struct spec *again = IDLE("again");

	post(IDLE("I1", THEN(again)));
	RUN("I1 again");
	EXPECT_EQ(100 * MS, again->call.idle_until);
}

TEST_F(virtual, rule7_a_task_or_frame_ends_the_period)
{
	post(IDLE("I", .times = 3));
	post(TASK("L", .after = 5 * MS));
	post(FRAME("F"));
	RUN("I L I F I");
	EXPECT_GT(17 * MS, evsched_now(loop));
}

TEST_F(virtual, rule7_a_timeout_makes_a_normal_task)
{
	struct spec *idle = post(IDLE("I", .after = 5 * MS));

	post(TASK("older", .after = 4 * MS));
	post(TASK("younger", .after = 6 * MS));
	post(TASK("B", BACKGROUND, .work = 10 * MS, .times = 2));
	RUN("B older I younger B");
	EXPECT_EQ(EVSCHED_F_TIMED_OUT, idle->call.flags & EVSCHED_F_TIMED_OUT);
	EXPECT_EQ(5 * MS, idle->call.due);
	EXPECT_EQ(0, idle->call.idle_until);
}

TEST_F(virtual, rule7_a_timeout_is_void_once_the_callback_has_run)
{
	struct spec *idle = post(IDLE("I", .after = 5 * MS));

	post(TASK("L", .after = 80 * MS));
	RUN("I L");
	EXPECT_EQ(0, idle->call.flags & EVSCHED_F_TIMED_OUT);
	EXPECT_EQ(50 * MS, idle->call.idle_until);
}

static void spin_until_timed_out(struct spec *self)
{
	if (!strchr(order, 'I'))
		post(self);
	order[0] = 0;
}

TEST_F(real, rule7_a_timeout_breaks_into_endless_tasks)
{
	const uint64_t began = now_ns();
	struct spec *idle = post(IDLE("I", .after = 5 * MS));

	post(TASK("t", .body = spin_until_timed_out));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(EVSCHED_F_TIMED_OUT, idle->call.flags & EVSCHED_F_TIMED_OUT);
	EXPECT_LE(began + 5 * MS, now_ns());
}

TEST_F(real, rule7_a_chain_of_idle_callbacks_does_not_spin)
{
	const uint64_t began = now_ns();

	post(IDLE("I", .times = 3));
	RUN("I I I");
	EXPECT_LE(began + 2 * EVSCHED_IDLE_MAX, now_ns());
}

TEST_HARNESS_MAIN
