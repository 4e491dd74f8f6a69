// SPDX-License-Identifier: GPL-2.0
/* A loop at the sizes that its limits allow. */
#include <sys/eventfd.h>

#include "fixture.h"

#define TIMERS	1000000
#define WATCHES 10000

static int files[WATCHES];
static unsigned int fired, heard;
static uint64_t last_due;

static uint64_t delay_of(uintptr_t timer)
{
	/* A permutation, since the factor shares no divisor with TIMERS. */
	return (timer * 386117ULL % TIMERS + 1) * 10 * US;
}

static void on_timer(struct evsched_loop *running, void *arg)
{
	const uint64_t due = delay_of((uintptr_t)arg);

	ASSERT_LT(last_due, due);
	last_due = due;
	if (++fired % (TIMERS / WATCHES) == 0) {
		ASSERT_EQ(due + US, evsched_now(running));
		ASSERT_EQ(0, eventfd_write(files[fired / (TIMERS / WATCHES) - 1], 1));
	}
}

static void on_file(struct evsched_loop *running, void *arg)
{
	struct evsched_call call;

	ASSERT_EQ(heard++, (uintptr_t)arg);
	ASSERT_EQ(0, evsched_current(running, &call));
	ASSERT_EQ(0, evsched_cancel(running, call.id));
}

TEST_F_TIMEOUT(virtual, a_million_timers_and_ten_thousand_watches, 600)
{
	const struct evsched_item timer = { "timer", on_timer }, file = { "file", on_file };

	allow_files(2 * WATCHES + 100);
	reopen((struct evsched_config){ .flags = EVSCHED_LOOP_VIRTUAL,
					.max_items = TIMERS + WATCHES,
					.max_watches = WATCHES });
	for (uintptr_t i = 0; i < WATCHES; i++) {
		files[i] = eventfd(0, 0);
		ASSERT_LT(0, evsched_watch(loop, &file, (void *)i, files[i], POLLIN, 0));
	}
	for (uintptr_t i = 0; i < TIMERS; i++) {
		const int64_t id = evsched_timer(loop, &timer, (void *)i, delay_of(i), 0);

		ASSERT_LT(0, id);
	}
	EXPECT_EQ(-EAGAIN, evsched_timer(loop, &timer, NULL, 0, 0));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(TIMERS, fired);
	EXPECT_EQ(WATCHES, heard);
}

TEST_HARNESS_MAIN
