// SPDX-License-Identifier: GPL-2.0
/* Thousands of timers that fall due within microseconds, and are cancelled and changed meanwhile. */
#include "fixture.h"

enum {
	TIMERS = 3000,
	CHANGES = 6000
};

struct timer {
	int64_t id; /* 0 once it has ended */
	uint64_t due;
	unsigned int prio;
};

static struct timer timers[TIMERS];
static unsigned int seed, changes;
static uint64_t origin, grain, points;

static unsigned int random_below(uint64_t limit)
{
	return rand_r(&seed) % limit;
}

static uint64_t random_deadline(void)
{
	return origin + random_below(points) * grain;
}

static unsigned int random_prio(void)
{
	return random_below(8) ? EVSCHED_NORMAL : EVSCHED_BACKGROUND;
}

static bool goes_before(const struct timer *a, const struct timer *b)
{
	if (a->prio != b->prio)
		return a->prio == EVSCHED_NORMAL;
	return a->due != b->due ? a->due < b->due : a->id < b->id;
}

static void fire(struct evsched_loop *running, void *arg);

static void arm(struct timer *timer)
{
	const struct evsched_item item = { .label = "timer", .fn = fire, .prio = random_prio() };

	timer->prio = item.prio;
	timer->due = random_deadline();
	timer->id = evsched_timer_at(loop, &item, timer, timer->due, 0);
	ASSERT_GT(timer->id, 0);
}

static void change_one(void)
{
	struct timer *timer = &timers[random_below(TIMERS)];
	unsigned int how = random_below(4);

	changes++;
	if (!timer->id) {
		arm(timer);
	} else if (how == 0) {
		ASSERT_EQ(0, evsched_cancel(loop, timer->id));
		timer->id = 0;
	} else if (how == 1) {
		timer->prio = random_prio();
		ASSERT_EQ(0, evsched_set_prio(loop, timer->id, timer->prio));
	} else {
		timer->due = random_deadline();
		ASSERT_EQ(0, evsched_retime(loop, timer->id, timer->due));
	}
}

/* Changes come seldom enough for long leases, which they then cut short. */
static void fire(struct evsched_loop *running, void *arg)
{
	struct timer *timer = arg;

	ASSERT_NE(0, timer->id);
	for (const struct timer *other = timers; other < timers + TIMERS; other++)
		if (other->id && goes_before(other, timer))
			ASSERT_EQ(other->id, timer->id);
	timer->id = 0;
	if (!random_below(100))
		for (int i = 0; i < 20 && changes < CHANGES; i++)
			change_one();
}

/* All are due by the time the loop runs. The deadlines straddle a carry into their high halves. */
static void run_crowd(uint64_t ns_apart, uint64_t deadlines)
{
	seed = 1;
	grain = ns_apart;
	points = deadlines;
	origin = (1ULL << 32) - points * grain / 2;
	for (int i = 0; i < TIMERS; i++)
		arm(&timers[i]);
	while (changes < CHANGES / 2)
		change_one();
	EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX));
	work(5 * EVSCHED_SEC);
	EXPECT_EQ(0, evsched_run(loop));
	for (int i = 0; i < TIMERS; i++)
		ASSERT_EQ(0, timers[i].id);
}

TEST_F(virtual, one_deadline)
{
	run_crowd(1, 1);
}

TEST_F(virtual, a_few_deadlines)
{
	run_crowd(700, 50);
}

TEST_F(virtual, nanoseconds_apart)
{
	run_crowd(1, 100 * US);
}

static void never_early(struct evsched_loop *running, void *arg)
{
	ASSERT_GE(evsched_now(loop), ((struct timer *)arg)->due);
}

/* The clock jumps to the first deadline, which is just short of the next one. */
TEST_F(virtual, neighbours_wait_for_their_own_deadlines)
{
	static const struct evsched_item item = { .label = "timer", .fn = never_early };

	for (int i = 0; i < TIMERS; i++) {
		timers[i].due = (1 + i / 2) * 1024 * US + i % 2 * 1023;
		ASSERT_GT(evsched_timer_at(loop, &item, &timers[i], timers[i].due, 0), 0);
	}
	EXPECT_EQ(0, evsched_run(loop));
}

TEST_HARNESS_MAIN
