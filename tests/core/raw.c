// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of the core that libevsched alone cannot reach: memory that no library would write,
 * and the calls that only the module makes.
 */
#include <kselftest_harness.h>

#include "host.h"

#include "core/ring.h"

TEST(a_bad_submission_fails_alone)
{
	const struct evsched_slot bad[] = {
		{ .id = 4 },
		{ .id = EVSCHED_ID_MAX + 1 },
		{ .kind = EVSCHED_PAINT },
		{ .kind = EVSCHED_JOB },
		{ .kind = EVSCHED_TICK },
		{ .kind = EVSCHED_IDLE, .prio = EVSCHED_URGENT },
		{ .kind = 200 },
		{ .prio = EVSCHED_PRIOS },
		{ .prio = 200 },
	};

	open_core(0);
	POST(0);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		place(2, bad[i]);
		submit(2);
		EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
		ASSERT_EQ(i + 1, shared.invalid);
	}
	submit(CAPACITY);
	submit(~0U);
	POST(1, .prio = EVSCHED_URGENT);
	slot_at(0)->prio = EVSCHED_PRIOS;
	submit(0);
	EXPECT_EQ(3, run_one());
	EXPECT_EQ(ARRAY_SIZE(bad) + 3, shared.invalid);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(0, run_one());
}

TEST(a_bad_note_fails_alone)
{
	const struct evsched_slot good = {}, bad = { .kind = 200 };

	open_core(0);
	record(EVS_ALL_EVENTS);
	note(&good, 1, 0, 0);
	note(&good, 1, EVSCHED_EV_GAP, 0);
	note(&bad, 1, EVSCHED_EV_POST, 0);
	note(&bad, 1, EVSCHED_EV_START, 0);
	note(&(struct evsched_slot){ .flags = EVSCHED_F_OUTSIDE }, 3, EVSCHED_EV_POST, ~0ULL);
	EXPECT_EQ(0, enter(0));
	EXPECT_EQ(4, shared.invalid);
	EXPECT_EQ(1, host.last_event.seq);
	EXPECT_EQ(core.now, host.last_event.time);
	EXPECT_FALSE(host.last_event.flags & EVSCHED_F_OUTSIDE);
}

TEST(bad_flags_and_impossible_indices)
{
	open_core(0);
	EXPECT_EQ(-EINVAL, enter(EVSCHED_ENTER_FLAGS + 1));
	shared.journal_tail += EVSCHED_JOURNAL_NOTES + 1;
	EXPECT_EQ(-EPROTO, enter(0));
	open_core(0);
	EXPECT_EQ(-EINVAL, evs_grow(&core, ~0UL));
	shared.submit_tail += EVSCHED_SUBMIT_ENTRIES + 1;
	EXPECT_EQ(-EPROTO, enter(0));
}

static int check_name(const char *name)
{
	struct evsched_create config = { .version = EVSCHED_ABI_VERSION };

	memcpy(config.name, name, strnlen(name, sizeof(config.name)));
	return evs_check_config(&config);
}

TEST(configs)
{
	EXPECT_EQ(-EPROTO, evs_check_config(&(struct evsched_create){ .version = 0 }));
	EXPECT_EQ(-EINVAL,
		  evs_check_config(&(struct evsched_create){ EVSCHED_ABI_VERSION, .flags = 4 }));
	EXPECT_EQ(0, check_name("0aZ_-.9"));
	EXPECT_EQ(-EINVAL, check_name("09"));
	EXPECT_EQ(-EINVAL, check_name("a{"));
	EXPECT_EQ(-EINVAL, check_name("a b"));
	EXPECT_EQ(-ENAMETOOLONG, check_name("a2345678901234567890123456789012"));
}

TEST(an_outside_cancel_finds_an_item_wherever_it_is)
{
	u64 ran[EVSCHED_KINDS], waiting[EVSCHED_KINDS];
	u32 told = 0;

	open_core(0);
	POST(0);
	POST(1);
	POST(2, .prio = EVSCHED_BACKGROUND);
	POST(3, .prio = EVSCHED_BACKGROUND);
	EXPECT_EQ(1, run_one());
	POST(4);
	cancel_as_owner(3);
	PLACE(5);
	EXPECT_EQ(4, count_pending());
	evs_count(&core, ran, waiting);
	EXPECT_EQ(1, ran[EVSCHED_TASK]);
	EXPECT_EQ(4, waiting[EVSCHED_TASK]);

	EXPECT_FALSE(cancel_from_outside(1)); /* has started */
	EXPECT_TRUE(cancel_from_outside(3)); /* leased */
	EXPECT_TRUE(cancel_from_outside(5)); /* queued */
	EXPECT_FALSE(cancel_from_outside(7)); /* its owner was first */
	EXPECT_TRUE(cancel_from_outside(9)); /* in the ring */
	EXPECT_TRUE(cancel_from_outside(11)); /* in the library's list */
	EXPECT_FALSE(cancel_from_outside(5));
	EXPECT_EQ(11 | EVSCHED_ID_CANCELLED, slot_at(5)->id);
	EXPECT_EQ(0, count_pending());
	evs_count(&core, ran, waiting);
	EXPECT_EQ(0, waiting[EVSCHED_TASK]);
	EXPECT_EQ(4, core.counters.own_struck);

	/* A notice that is lent and not taken comes again. */
	EXPECT_EQ(0, enter(0));
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.picked);
	for (int i = 0; i < 3; i++)
		told |= 1U << (run_one() ^ EVSCHED_ID_CANCELLED) % 32;
	EXPECT_EQ(1U << 3 | 1U << 5 | 1U << 9, told);
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(4, core.counters.cancelled);
	EXPECT_EQ(0, shared.invalid);
}

TEST(a_running_interval_can_be_cancelled_from_outside)
{
	open_core(0);
	POST(0, .flags = EVSCHED_F_TIMER | EVSCHED_F_INTERVAL, .period = EVSCHED_INTERVAL_MIN);
	EXPECT_EQ(1, run_one());
	EXPECT_TRUE(cancel_from_outside(1));
	EXPECT_EQ(1 | EVSCHED_ID_CANCELLED, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.picked);
	evs_set_time(&core, 10 * EVSCHED_INTERVAL_MIN);
	EXPECT_EQ(0, run_one());
}

TEST(what_runs)
{
	struct evsched_event event;
	struct evs_sender *from;

	open_core(0);
	EXPECT_FALSE(evs_running(&core, &event, &from));
	ASSERT_EQ(0, send_one((struct evsched_message){ .payload = 42 }, 0));
	run_one();
	ASSERT_TRUE(evs_running(&core, &event, &from));
	EXPECT_EQ(42, event.payload);
	EXPECT_EQ(&sender, from);

	PLACE(1, .payload = 43);
	shared.running = 3;
	shared.current_slot = EVSCHED_TABLE_OFFSET + sizeof(struct evsched_slot);
	ASSERT_TRUE(evs_running(&core, &event, &from));
	EXPECT_EQ(43, event.payload);
	EXPECT_EQ(EVSCHED_F_APPROX, event.flags);
	EXPECT_EQ(NULL, from);
	slot_at(1)->kind = 200;
	EXPECT_FALSE(evs_running(&core, &event, &from));
	shared.current_slot += 8;
	EXPECT_FALSE(evs_running(&core, &event, &from));
	shared.current_slot = EVSCHED_TABLE_OFFSET + CAPACITY * sizeof(struct evsched_slot);
	EXPECT_FALSE(evs_running(&core, &event, &from));
}

TEST(a_policy_orders_tasks_until_nobody_answers)
{
	const unsigned int tasks = EVS_WORK_BATCH + 10;

	open_core(0);
	host.policy_attached = true;
	record(EVS_ALL_EVENTS);
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	for (unsigned int n = 0; n < tasks; n++) {
		POST(n, .deadline_us = n == 7);
		EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	}
	EXPECT_EQ(15, run_one());
	EXPECT_EQ(2 * tasks - 1, run_one());
	EXPECT_EQ(0, enter(EVSCHED_ENTER_INSIDE));
	EXPECT_EQ(1, host.policy_ran);

	host.policy_attached = false;
	note(leased(0), 2 * tasks - 1, EVSCHED_EV_END, 0);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(0, core.settings[EVSCHED_SET_POLICY]);
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	EXPECT_EQ(3, run_one());
}

TEST(bad_watches)
{
	const struct evsched_slot bad[] = { { .kind = EVSCHED_JOB }, { .prio = 200 }, { .id = 2 } };
	struct evs_watch watch = {};

	open_core(0);
	EXPECT_EQ(-EINVAL, evs_check_watch(&core, &(struct evsched_watch){ .events = POLLNVAL }));
	EXPECT_EQ(-EINVAL, add_watch(&watch, 0, 4));
	EXPECT_EQ(-EINVAL, add_watch(&watch, CAPACITY, 0));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		place(1, bad[i]);
		EXPECT_EQ(-EINVAL, add_watch(&watch, 1, 0));
	}
	EXPECT_EQ(0, add_watch(&watch, 0, 0));
	EXPECT_EQ(-EINVAL, add_watch(&watch, 0, 0));
}

TEST(a_watch_that_is_stale_and_then_broken)
{
	struct evs_watch watch = {};

	open_core(0);
	record(EVS_ALL_EVENTS);
	ASSERT_EQ(0, add_watch(&watch, 0, 0));
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(EVSCHED_EV_CANCEL, host.last_event.type);
	EXPECT_TRUE(host.last_event.flags & EVSCHED_F_STALE);
	EXPECT_EQ(0, run_one());

	watch.broken = true;
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(POLLERR | POLLHUP, leased(0)->revents);
	EXPECT_EQ(1 | EVSCHED_ID_CANCELLED, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.picked);
	EXPECT_EQ(1, host.watches_ended);
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(0, run_one());
}

TEST(a_senders_clock_is_turned_into_the_loops)
{
	const struct evsched_message timer = { .flags = EVSCHED_F_TIMER, .time = 1000 };

	open_core(0);
	record(EVS_ALL_EVENTS);
	EXPECT_EQ(0, send_one(timer, 500));
	EXPECT_EQ(1500, host.last_event.due);
	EXPECT_EQ(0, send_one(timer, -5000));
	EXPECT_EQ(0, host.last_event.due);
	EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	EXPECT_EQ(1500, core.armed);
}

TEST(a_loop_that_dies_in_a_callback_ends_each_item_once)
{
	open_core(0);
	record(EVS_ALL_EVENTS);
	EXPECT_EQ(0, send_one((struct evsched_message){}, 0));
	EXPECT_EQ(0, send_one((struct evsched_message){}, 0));
	run_one();
	drop_all();
	EXPECT_EQ(2, results.dropped);
	EXPECT_EQ(1, host.events[EVSCHED_EV_END]);
	EXPECT_EQ(1, host.events[EVSCHED_EV_CANCEL]);
}

TEST(a_full_event_buffer_leaves_a_gap)
{
	struct evsched_event buffer[4];
	struct evs_ring ring = { .buffer = buffer, .size = ARRAY_SIZE(buffer) };

	for (u64 seq = 1; seq <= 6; seq++) {
		EXPECT_EQ(seq <= 2, evs_snapshot_has_room(&ring));
		EXPECT_EQ(seq <= 4, !!evs_ring_put(&ring, &(struct evsched_event){ .seq = seq }));
	}
	EXPECT_EQ(EVSCHED_F_CUT, buffer[0].flags);
	evs_ring_consume(&ring, 1);
	EXPECT_EQ(NULL, evs_ring_put(&ring, &(struct evsched_event){ .seq = 7 }));
	evs_ring_consume(&ring, evs_ring_run(&ring));
	EXPECT_EQ(EVSCHED_EV_GAP, evs_ring_first(&ring)->type);
	EXPECT_EQ(5, evs_ring_first(&ring)->seq);
	EXPECT_EQ(3, evs_ring_first(&ring)->value);
}

TEST_HARNESS_MAIN
