// SPDX-License-Identifier: GPL-2.0
/* Corners of the core that need another thread at an exact moment, or a host that is choosy. */
#include "host.h"

/* Enters up to where the host lets go of its lock to poll. */
static bool enter_until_poll(void)
{
	return !evs_enter(&core, 0) && evs_step(&core, 0) == EVS_STEP_POLL;
}

static void add_ready_watch(struct evs_watch *watch, u32 slot)
{
	*watch = (struct evs_watch){ .revents = POLLIN };
	if (add_watch(watch, slot, 0))
		abort();
	evs_wake_watch(&core, watch);
}

TEST(a_watch_that_is_cancelled_during_its_poll_does_not_start)
{
	struct evs_watch watch;

	open_core(0);
	evs_set_observed(&core, true);
	add_ready_watch(&watch, 0);
	ASSERT_TRUE(enter_until_poll());
	EXPECT_TRUE(cancel_from_outside(1));
	EXPECT_EQ(EVS_STEP_DONE, evs_step(&core, 0));
	EXPECT_EQ(1 | EVSCHED_ID_CANCELLED, shared.lease[0].id);
	EXPECT_EQ(0, event_counts[EVSCHED_EV_START]);
}

TEST(a_wake_up_during_the_poll_after_a_callback_is_kept)
{
	struct evs_watch watch;

	open_core(0);
	add_ready_watch(&watch, 0);
	ASSERT_EQ(1, run_one());
	ASSERT_TRUE(enter_until_poll());
	watch.revents = 0;
	evs_wake_watch(&core, &watch);
	ASSERT_EQ(EVS_STEP_POLL, evs_step(&core, 0));
	watch.revents = POLLIN;
	ASSERT_EQ(EVS_STEP_DONE, evs_step(&core, 0));
	EXPECT_EQ(1, start_next());
}

TEST(observation_that_begins_during_a_poll_starts_only_the_first_of_the_lease)
{
	struct evs_watch watch;

	open_core(0);
	POST(0);
	POST(1);
	ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	add_ready_watch(&watch, 2);
	ASSERT_TRUE(enter_until_poll());
	evs_set_observed(&core, true);
	ASSERT_EQ(EVS_STEP_DONE, evs_step(&core, 0));
	ASSERT_EQ(3, shared.lease_count);
	EXPECT_EQ(1, event_counts[EVSCHED_EV_START]);
	EXPECT_FALSE(cancel_from_outside(1));
	EXPECT_TRUE(cancel_from_outside(3));
	EXPECT_EQ(3 | EVSCHED_ID_CANCELLED, shared.lease[1].id);
}

TEST(a_virtual_loop_with_no_deadline_sleeps)
{
	open_core(EVSCHED_LOOP_VIRTUAL);
	ASSERT_EQ(0, evs_enter(&core, 0));
	EXPECT_EQ(EVS_STEP_SLEEP, evs_step(&core, 0));
	EXPECT_EQ(0, shared.clock);
}

TEST(events_that_nobody_wants_keep_their_numbers)
{
	open_core(0);
	evs_set_observed(&core, true);
	unwanted = 1U << EVSCHED_EV_POST | 1U << EVSCHED_EV_START;
	POST(0);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(0, event_counts[EVSCHED_EV_POST] + event_counts[EVSCHED_EV_START]);
	EXPECT_EQ(EVSCHED_EV_END, last_event.type);
	EXPECT_EQ(3, last_event.seq);
}

TEST(a_late_request_moves_ahead_of_one_batch_at_most)
{
	for (u32 younger = EVS_WORK_BATCH; younger <= EVS_WORK_BATCH + 1; younger++) {
		open_core(0);
		for (u32 n = 1; n <= younger; n++) {
			POST(n, .kind = EVSCHED_IDLE);
			ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
		}
		POST(0, .kind = EVSCHED_IDLE);
		EXPECT_EQ(younger == EVS_WORK_BATCH ? 1 : 3, run_one());
	}
}

TEST(a_lease_ends_at_an_item_whose_sender_waits)
{
	for (int kind = EVSCHED_TASK; kind <= EVSCHED_JOB; kind++) {
		struct evsched_message batch[] = { { .kind = kind, .flags = EVSCHED_F_NOTIFY },
						   { .kind = kind } };

		open_core(0);
		ASSERT_EQ(0, evs_send(&core, &sender, batch, ARRAY_SIZE(batch), 0));
		ASSERT_EQ(0, enter(0));
		EXPECT_EQ(1, shared.lease_count);
	}
}

TEST(a_post_that_merges_needs_no_room)
{
	struct evsched_message jobs[] = {
		{ .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED, .period = 7 },
		{ .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED, .period = 8 },
	};
	u64 first;

	open_core(0);
	ASSERT_EQ(0, evs_send(&core, &sender, jobs, 1, 0));
	first = jobs[0].id;
	while (evs_room(&core) > 1)
		ASSERT_EQ(0, send_one((struct evsched_message){}, 0));
	EXPECT_EQ(0, evs_send(&core, &sender, jobs, 2, 0));
	EXPECT_EQ(first, jobs[0].id);
	EXPECT_EQ(0, evs_send(&core, &sender, jobs, 2, 0));
	jobs[1].period++;
	EXPECT_EQ(-EAGAIN, evs_send(&core, &sender, jobs, 2, 0));
	EXPECT_EQ(core.port_items, results.accepted);
}

TEST(a_name_keeps_the_loop_unless_it_is_unreferenced)
{
	open_named(0, "ui");
	EXPECT_TRUE(shared.status & EVSCHED_STATUS_KEEP);
	open_named(EVSCHED_LOOP_UNREF_NAME, "ui");
	EXPECT_FALSE(shared.status & EVSCHED_STATUS_KEEP);
}

TEST(only_a_waiting_one_shot_timer_is_retimed)
{
	const struct evsched_entry bad[] = {
		ENTRY(EVSCHED_OP_RETIME, 0, .due = EVS_NEVER + 1),
		ENTRY(EVSCHED_OP_RETIME, 1),
		ENTRY(EVSCHED_OP_RETIME, 2),
	};
	struct evs_watch watch = {};

	open_core(0);
	POST(0, .flags = EVSCHED_F_TIMER, .due = 1000);
	POST(1, .flags = EVSCHED_F_TIMER | EVSCHED_F_INTERVAL, .due = 1000, .extra = 1000000);
	ASSERT_EQ(0, add_watch(&watch, 2, 0));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		submit(bad[i]);
		EXPECT_EQ(0, run_one());
		ASSERT_EQ(i + 1, shared.invalid);
	}

	/* The owner could not know of this cancel yet, so that is no fault of its own. */
	ASSERT_TRUE(cancel_from_outside(1));
	submit(ENTRY(EVSCHED_OP_RETIME, 0));
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.lease_level);
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(ARRAY_SIZE(bad), shared.invalid);
}

TEST(a_watch_is_checked_like_any_post)
{
	EXPECT_EQ(-EINVAL, evs_check_watch(&(struct evsched_watch){ { .id = 2 } }));
	EXPECT_EQ(-EINVAL, evs_check_watch(&(struct evsched_watch){ ENTRY(0, 0, .due = ~0ULL) }));
	EXPECT_EQ(-EINVAL, evs_check_watch(&(struct evsched_watch){ ENTRY(0, 0, .prio = 200) }));
}

TEST(a_walk_passes_over_what_no_library_would_write)
{
	open_core(0);
	POST(0);
	POST(CAPACITY);
	*evs_pool_entry(&shared, 3) = ENTRY(0, 1, .kind = EVSCHED_PAINT, .prio = EVSCHED_URGENT);
	EXPECT_EQ(1, count_pending());
}

TEST_HARNESS_MAIN
