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

#define BEAT EVSCHED_INTERVAL_MIN

static void post_interval(void)
{
	POST(0, .flags = EVSCHED_F_TIMER | EVSCHED_F_INTERVAL, .extra = BEAT);
}

TEST(missed_beats_are_counted_but_no_more_than_the_clock_allows)
{
	open_core(0);
	post_interval();
	evs_set_time(&core, 3 * BEAT);
	ASSERT_EQ(1, run_one());
	EXPECT_EQ(3, shared.lease[0].missed);
	shared.lease[0].missed = 1000;
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(3, core.counters.missed_beats);
	EXPECT_EQ(4 * BEAT, shared.armed);
}

/* No interrupt marks its next beat until it is back. */
TEST(posts_read_the_clock_while_an_interval_is_lent)
{
	open_core(0);
	post_interval();
	ASSERT_EQ(1, run_one());
	EXPECT_TRUE(shared.status & EVSCHED_STATUS_STAMP);
	ASSERT_EQ(0, run_one());
	EXPECT_FALSE(shared.status & EVSCHED_STATUS_STAMP);
}

TEST(a_task_that_is_no_timer_cannot_be_due_later)
{
	open_core(0);
	POST(0, .due = 1000);
	EXPECT_EQ(1, run_one());
}

/* More senders than buckets, so that two of them share one. */
TEST(senders_do_not_merge_into_each_others_jobs)
{
	struct evsched_message job = { .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED };
	struct evs_sender senders[3] = { sender, sender, sender };

	open_core(0);
	ASSERT_LT(1U << core.keyed_bits, ARRAY_SIZE(senders));
	for (size_t i = 0; i < ARRAY_SIZE(senders); i++)
		ASSERT_EQ(0, evs_send(&core, &senders[i], &job, 1, 0));
	EXPECT_EQ(ARRAY_SIZE(senders), results.accepted);
}

TEST(a_watch_that_woke_during_its_callback_has_the_age_of_that_moment)
{
	struct evs_watch watch;

	open_core(0);
	add_ready_watch(&watch, 0);
	ASSERT_EQ(1, run_one());
	evs_set_time(&core, 100);
	evs_wake_watch(&core, &watch);
	evs_set_time(&core, 200);
	ASSERT_EQ(1, run_one());
	EXPECT_EQ(100, shared.lease[0].due);
}

TEST(keys_past_the_range_tie)
{
	open_core(0);
	policy_attached = true;
	policy_last_key = ~0ULL;
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	POST(0);
	POST(1);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(1, core.settings[EVSCHED_SET_POLICY]);
}

TEST(what_follows_the_end_of_a_label_is_not_passed_on)
{
	open_core(0);
	evs_set_observed(&core, true);
	for (size_t length = 0; length < EVSCHED_LABEL_SIZE; length++) {
		struct evsched_entry entry = ENTRY(EVSCHED_OP_POST, length);
		char expected[EVSCHED_LABEL_SIZE] = {};

		memset(expected, 'x', length);
		memset(entry.label, 'x', sizeof(entry.label));
		entry.label[length] = 0;
		submit(entry);
		ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
		EXPECT_EQ(0, memcmp(expected, last_event.label, sizeof(expected)));
	}
}

TEST(what_is_dropped_does_not_count_as_cancelled)
{
	open_core(0);
	POST(0);
	drop_all();
	EXPECT_EQ(0, core.counters.cancelled);
}

TEST_HARNESS_MAIN
