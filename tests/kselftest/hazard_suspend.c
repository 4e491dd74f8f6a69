// SPDX-License-Identifier: GPL-2.0
/* Time in which the whole machine stood still. Runs under pause-guest, beside this file. */
#include "support/harness.h"
#include "support/netlink.h"

#define STILL_SECONDS 2

/* A loop that hangs throughout. */
FIXTURE(machine)
{
	struct server hung;
	struct nl_sock *alerts;
	uint64_t start;
};

FIXTURE_SETUP(machine)
{
	self->start = now_ns();
	self->hung = start_server("hung", 0);
	self->alerts = subscribe();
	ASSERT_GT(send_item(port_of(device(), .id = self->hung.id), .label = "hang"), 0);
	ASSERT_TRUE(next_alert(self->alerts, EVSCHED_ALERT_LONG_TASK, PATIENCE));
}

/* It is reported again, but never for the time that nothing could run. */
FIXTURE_TEARDOWN(machine)
{
	uint64_t before = 0;

	do {
		before = reply.value[EVSCHED_A_ALERT_NS];
		ASSERT_TRUE(next_alert(self->alerts, EVSCHED_ALERTS, PATIENCE));
		ASSERT_LE(reply.value[EVSCHED_A_ALERT_NS] + STILL_SECONDS * EVSCHED_SEC,
			  now_ns() - self->start);
	} while (reply.value[EVSCHED_A_ALERT_NS] >= 2 * before);
	kill_and_join(self->hung.pid);
}

/* The kernel's test mode takes a suspend as far as freezing every task. */
TEST_F(machine, suspends)
{
	const struct server sleeper = start_server("sleeper", 0);
	const int port = port_of(device(), .id = sleeper.id);
	uint64_t frozen = 0;

	ASSERT_EQ(0, write_file("/sys/power/pm_test", "freezer"));
	ASSERT_GT(send_item(port, .time = EVSCHED_SEC), 0);
	/* The kernel times that with a delay loop, which an emulator can calibrate far too short. */
	for (int seconds = STILL_SECONDS + 1; frozen < (STILL_SECONDS + 1) * EVSCHED_SEC;
	     seconds *= 2) {
		const uint64_t start = now_ns();

		ASSERT_EQ(0, write_file("/sys/module/suspend/parameters/pm_test_delay", "%d",
					seconds));
		ASSERT_EQ(0, write_file("/sys/power/state", "freeze"));
		frozen = now_ns() - start;
	}
	EXPECT_TRUE(eventually(results_of(port).ran == 1));
	kill_and_join(sleeper.pid);
}

static bool clock_jumped(void)
{
	static uint64_t last;
	const uint64_t before = last;

	last = now_ns();
	return before && last - before >= STILL_SECONDS * EVSCHED_SEC;
}

TEST_F(machine, is_paused)
{
	clock_jumped();
	ksft_print_msg("pause the guest\n");
	fflush(stdout);
	ASSERT_TRUE(eventually(clock_jumped()));
}

TEST_HARNESS_MAIN
