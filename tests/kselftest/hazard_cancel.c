// SPDX-License-Identifier: GPL-2.0
/* What the owner hears of a cancel from outside: EVSCHED_ON_CANCEL, once, wherever the item was. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

#define QUOTA 4

static struct evsched_loop *loop;
static struct nl_sock *sock;
static struct evsched_call told;
static unsigned int times_told;
static int64_t victim;
static int argument;

static void on_cancel(struct evsched_loop *from, void *arg)
{
	must(from == loop && arg == &argument && !evsched_current(loop, &told));
	times_told++;
}

static void cancel_victim(void)
{
	must(victim > 0 && !cancel_items(sock, evsched_loop_id(loop), &victim, 1));
	must(reply.id_count == 1);
}

static void cancelling(struct evsched_loop *from, void *arg)
{
	cancel_victim();
}

static const struct evsched_item canceller = { .label = "recorded", .fn = cancelling };

FIXTURE(hook){};

FIXTURE_VARIANT(hook)
{
	bool observed;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(hook, unobserved) { false };
FIXTURE_VARIANT_ADD(hook, observed) { true };
/* clang-format on */

FIXTURE_SETUP(hook)
{
	loop = open_loop(.flags = EVSCHED_LOOP_VIRTUAL, .max_items = QUOTA);
	sock = connect_family();
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CANCEL, on_cancel, NULL));
	if (variant->observed)
		ASSERT_GE(reader_of(device(), .id = evsched_loop_id(loop)), 0);
}

/* Whatever happened, the victim never ran and the whole quota is back. */
FIXTURE_TEARDOWN(hook)
{
	EXPECT_EQ(0, call_count);
	EXPECT_EQ(-ENOENT, evsched_cancel(loop, victim));
	for (int i = 0; i < QUOTA; i++)
		EXPECT_GT(evsched_post(loop, &recorded, NULL), 0);
	EXPECT_EQ(-EAGAIN, evsched_post(loop, &recorded, NULL));
	EXPECT_EQ(QUOTA, run_ready(loop));
}

static void run_and_expect_one_notice(struct __test_metadata *_metadata)
{
	times_told = 0;
	EXPECT_EQ(0, evsched_run(loop));
	ASSERT_EQ(1, times_told);
	EXPECT_EQ(victim, told.id);
	EXPECT_STREQ("recorded", told.label);
	EXPECT_TRUE(told.flags & EVSCHED_F_CANCELLED);
}

TEST_F(hook, for_each_kind_that_was_just_posted)
{
	for (int kind = EVSCHED_TASK; kind <= EVSCHED_IDLE; kind++) {
		struct evsched_item item = recorded;

		item.kind = kind;
		victim = evsched_post(loop, &item, &argument);
		cancel_victim();
		run_and_expect_one_notice(_metadata);
		EXPECT_EQ(kind, told.kind);
	}
}

TEST_F(hook, for_a_timer_that_waits)
{
	victim = evsched_timer(loop, &recorded, &argument, HOUR, 0);
	ASSERT_EQ(0, run_ready(loop));
	cancel_victim();
	run_and_expect_one_notice(_metadata);
	EXPECT_LT(evsched_now(loop), HOUR);
}

TEST_F(hook, for_a_timer_that_is_leased)
{
	ASSERT_GT(evsched_timer_at(loop, &canceller, NULL, MS, 0), 0);
	victim = evsched_timer_at(loop, &recorded, &argument, MS, 0);
	run_and_expect_one_notice(_metadata);
}

TEST_F(hook, for_an_interval_in_its_own_callback)
{
	victim = evsched_timer(loop, &canceller, &argument, MS, MS);
	run_and_expect_one_notice(_metadata);
}

TEST_F(hook, for_a_watch)
{
	victim = evsched_watch(loop, &recorded, &argument, eventfd(0, 0), POLLIN, 0);
	cancel_victim();
	run_and_expect_one_notice(_metadata);
	EXPECT_EQ(0, counter(sock, evsched_loop_id(loop), EVSCHED_C_WATCHES));
}

/* The owner is told that it lost, so it leaves the argument to the hook. */
TEST_F(hook, for_an_item_that_the_owner_cancels_too_late)
{
	for (int sent = 0; sent < 2; sent++) {
		victim = sent ? evsched_timer(loop, &recorded, &argument, HOUR, 0) :
				evsched_post(loop, &recorded, &argument);
		cancel_victim();
		EXPECT_EQ(-ENOENT, evsched_cancel(loop, victim));
		run_and_expect_one_notice(_metadata);
	}
}

TEST_F(hook, not_for_the_owners_cancel_or_a_ports_item)
{
	const int port = port_of(evsched_fd(loop));

	EXPECT_EQ(0, evsched_cancel(loop, evsched_post(loop, &recorded, &argument)));
	EXPECT_EQ(0, evsched_cancel(loop, evsched_timer(loop, &recorded, &argument, HOUR, 0)));
	victim = send_item(port);
	cancel_victim();
	close(port);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(0, times_told);
}

TEST_F(hook, for_a_keyed_job_whose_key_is_then_free)
{
	const struct evsched_item job = { .fn = cancelling };
	const int64_t first = evsched_keyed_job(loop, &recorded, &argument, 7);

	victim = first;
	cancel_victim();
	victim = evsched_keyed_job(loop, &job, &argument, 7);
	ASSERT_GT(victim, first);
	cancel_victim();
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(2, times_told);
}

TEST(a_cancelled_key_is_free_after_the_table_has_grown)
{
	int64_t again;

	loop = open_loop();
	sock = connect_family();
	victim = evsched_keyed_job(loop, &recorded, NULL, 7);
	cancel_victim();
	/* This enters, and the status word forgets the cancel. */
	ASSERT_EQ(0, evsched_set(loop, EVSCHED_SET_EXTERNAL_VSYNC, 0));
	for (int i = 0; i < 4 * EVSCHED_WINDOW_SLOTS; i++)
		evsched_post(loop, &recorded, NULL);
	again = evsched_keyed_job(loop, &recorded, NULL, 7);
	EXPECT_GT(again, victim);
	EXPECT_EQ(4 * EVSCHED_WINDOW_SLOTS + 1, run_ready(loop));
	EXPECT_EQ(again, calls[0].id);
}

TEST_F(hook, for_a_timer_that_then_cannot_be_changed)
{
	victim = evsched_timer(loop, &recorded, &argument, HOUR, 0);
	cancel_victim();
	EXPECT_EQ(-ENOENT, evsched_retime(loop, victim, MS));
	EXPECT_EQ(-ENOENT, evsched_set_prio(loop, victim, EVSCHED_URGENT));
	EXPECT_EQ(-ENOENT, evsched_set_ref(loop, victim, false));
	run_and_expect_one_notice(_metadata);
}

TEST_HARNESS_MAIN
