// SPDX-License-Identifier: GPL-2.0
/* evsched_retime(): a timer takes its place by its new deadline, wherever it was. */
#include "fixture.h"

static struct spec *moved;

TEST_F(virtual, a_timer_moves_earlier_and_later)
{
	struct spec *a = post(TASK("A", .after = MS)), *c;

	post(TASK("B", .after = 2 * MS));
	c = post(TASK("C", .after = 3 * MS));
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_EQ(0, evsched_retime(loop, a->id, 9 * MS));
	EXPECT_EQ(0, evsched_retime(loop, c->id, 500 * US));
	RUN("C B A");
	EXPECT_EQ(a->id, a->call.id);
	EXPECT_EQ(9 * MS, a->call.due);
	EXPECT_EQ(500 * US, c->call.due);
}

static void put_off(struct spec *self)
{
	EXPECT_EQ(0, evsched_retime(loop, moved->id, evsched_now(loop) + 20 * MS));
}

static void one_that_is_due_is_put_off(void)
{
	post(TASK("A", .after = MS, .body = put_off));
	moved = post(TASK("B", .after = MS));
	post(TASK("C", .after = MS));
	work(5 * MS);
	RUN("A C B");
	EXPECT_GE(evsched_now(loop), moved->call.due);
}

TEST_F(virtual, one_that_is_due_is_put_off)
{
	one_that_is_due_is_put_off();
}

TEST_F(real, one_that_is_due_is_put_off)
{
	one_that_is_due_is_put_off();
}

TEST_F(real, a_far_timer_is_brought_forward)
{
	struct spec *timer = post(TASK("T", .after = 3600 * EVSCHED_SEC));

	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	EXPECT_EQ(0, evsched_retime(loop, timer->id, evsched_now(loop) + MS));
	RUN("T");
}

enum {
	MANY = 3000
};
static uint64_t deadlines[MANY], latest;
static unsigned int fired;

static void fire(struct evsched_loop *running, void *arg)
{
	const uint64_t *deadline = arg;
	struct evsched_call call;

	evsched_current(running, &call);
	ASSERT_EQ(*deadline, call.due);
	ASSERT_GE(call.due, latest);
	latest = call.due;
	fired++;
}

TEST_F(virtual, many_moves_leave_the_timers_in_order)
{
	static const struct evsched_item item = { .label = "timer", .fn = fire };
	static int64_t ids[MANY];
	unsigned int seed = 1;

	for (int i = 0; i < 4 * MANY; i++) {
		int which = i < MANY ? i : rand_r(&seed) % MANY;

		deadlines[which] = MS + rand_r(&seed) % 1000 * US;
		if (i < MANY)
			ids[i] = evsched_timer_at(loop, &item, &deadlines[i], deadlines[i], 0);
		else
			ASSERT_EQ(0, evsched_retime(loop, ids[which], deadlines[which]));
	}
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(MANY, fired);
}

TEST_F(virtual, only_a_pending_one_shot_timer_moves)
{
	struct spec *timer = post(TASK("T", .after = MS));

	EXPECT_EQ(-EINVAL, evsched_retime(loop, post(TASK("plain"))->id, MS));
	EXPECT_EQ(-EINVAL, evsched_retime(loop, post(TASK("I", .every = MS, .times = 1))->id, MS));
	EXPECT_EQ(-EINVAL, evsched_retime(loop, timer->id, UINT64_MAX));
	EXPECT_EQ(-ENOENT, evsched_retime(loop, 0, MS));
	RUN("plain I T");
	EXPECT_EQ(-ENOENT, evsched_retime(loop, timer->id, MS));
}

TEST_HARNESS_MAIN
