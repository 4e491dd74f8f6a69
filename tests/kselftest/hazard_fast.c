// SPDX-License-Identifier: GPL-2.0
/*
 * The library's fastest paths, on the module and the real clock. Seeded programs whose order owes
 * nothing to time run there, and on the in-process engine's virtual clock, which the property test
 * holds to the model.
 */
#include <poll.h>
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/loops.h"

#define SEEDS	   150
#define MOST_ITEMS 6000

static struct {
	struct evsched_loop *loop;
	struct evsched_port *port;
	uint64_t random;
	int64_t ids[MOST_ITEMS];
	unsigned int posted, steps;
	/* Each start, and each answer to a call. */
	long story[4 * MOST_ITEMS];
} run;

static unsigned int below(unsigned int bound)
{
	return random_below(&run.random, bound);
}

static void note(long step)
{
	if (run.steps < ARRAY_SIZE(run.story))
		run.story[run.steps++] = step;
}

static unsigned int any_prio(void)
{
	const unsigned int prio = below(EVSCHED_PRIOS);

	return below(4) ? prio : prio | EVSCHED_CONTINUATION;
}

static void act(struct evsched_loop *loop, void *number);

static void quiet(struct evsched_loop *loop, void *number)
{
	note((long)number);
}

static void post_one(unsigned int how, evsched_fn fn)
{
	struct evsched_item item = { .fn = fn, .prio = any_prio() };
	struct evsched_message message = { .prio = item.prio, .payload = run.posted };
	void *number = (void *)(uintptr_t)run.posted;
	int64_t id;

	if (run.posted == MOST_ITEMS)
		return;
	if (how < 4) {
		item = (struct evsched_item){ .fn = fn, .kind = how ? EVSCHED_JOB : EVSCHED_TICK };
		id = how == 3 ? evsched_keyed_job(run.loop, &item, number, below(3)) :
				evsched_post(run.loop, &item, number);
	} else if (how == 4) {
		id = evsched_send(run.port, &message, 1) ?: (int64_t)message.id;
	} else if (how == 5) {
		id = evsched_timer_at(run.loop, &item, number, below(5), 0);
	} else {
		id = evsched_post(run.loop, &item, number);
	}
	run.ids[run.posted++] = id;
}

static void act(struct evsched_loop *loop, void *number)
{
	note((long)number);
	for (unsigned int calls = below(4); calls--;) {
		const int64_t recent = run.ids[run.posted - 1 - below(run.posted < 9 ? 1 : 9)];
		const unsigned int choice = below(100), how = below(8);

		if (choice < 84)
			post_one(how, act);
		else if (choice < 91)
			note(evsched_cancel(loop, recent));
		else if (choice < 98)
			note(evsched_set_prio(loop, recent, any_prio()));
		else /* Enough to open an outbox, or to make the table grow. */
			for (unsigned int i = how == 4 ? 100 : 2 * EVSCHED_WINDOW_SLOTS + 50; i--;)
				post_one(how, quiet);
	}
}

static void take_message(struct evsched_loop *loop, void *arg)
{
	struct evsched_call call;

	evsched_current(loop, &call);
	act(loop, (void *)(uintptr_t)call.payload);
}

static int run_program(uint64_t seed, enum evsched_engine engine, uint32_t flags)
{
	const struct evsched_config config = { .engine = engine,
					       .flags = flags,
					       .port_items = MOST_ITEMS };
	int error;

	run.random = seed;
	run.posted = run.steps = 0;
	error = evsched_open(&run.loop, &config) ?: evsched_port_create(&run.port, run.loop, 0);
	if (error)
		return error;
	evsched_on(run.loop, EVSCHED_ON_MESSAGE, take_message, NULL);
	/* The timers are to be older than all else. */
	evsched_advance(run.loop, MS);
	for (int i = 0; i < 4; i++)
		post_one(below(8), act);
	error = evsched_dispatch(run.loop, UINT64_MAX);
	evsched_port_close(run.port);
	evsched_close(run.loop);
	return error;
}

TEST(the_fast_paths_keep_the_order)
{
	static long expected[ARRAY_SIZE(run.story)];
	const int seeds = on_debug_kernel() ? SEEDS / 10 : SEEDS;

	become(ALICE);
	for (int seed = 1; seed <= seeds; seed++) {
		unsigned int steps, same = 0;

		ASSERT_EQ(0, run_program(seed, EVSCHED_ENGINE_USER, EVSCHED_LOOP_VIRTUAL));
		steps = run.steps;
		memcpy(expected, run.story, sizeof(expected));
		ASSERT_EQ(0, run_program(seed, EVSCHED_ENGINE_KERNEL, 0));
		while (same < steps && expected[same] == run.story[same])
			same++;
		if (same != steps || same != run.steps)
			TH_LOG("seed %d differs at step %u", seed, same);
		ASSERT_EQ(steps, same);
		ASSERT_EQ(steps, run.steps);
	}
}

TEST(a_backlog_ahead_of_a_ready_watch_needs_no_enter_for_each_task)
{
	struct evsched_loop *loop = open_loop();
	const int backlog = 1000;

	for (int i = 0; i < backlog; i++)
		ASSERT_GT(evsched_post(loop, &recorded, NULL), 0);
	ASSERT_GT(evsched_watch(loop, &recorded, NULL, eventfd(1, 0), POLLIN, EVSCHED_WATCH_EDGE),
		  0);
	EXPECT_EQ(backlog + 1, run_ready(loop));
	EXPECT_EQ(POLLIN, calls[backlog].revents);
	EXPECT_LT(fd_info(evsched_fd(loop), "enters"), backlog / 10);
}

TEST_HARNESS_MAIN
