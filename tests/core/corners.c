// SPDX-License-Identifier: GPL-2.0
/* Corners of the core that need another thread at an exact moment, or a host that is choosy. */
#include <kselftest_harness.h>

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
	record(EVS_ALL_EVENTS);
	add_ready_watch(&watch, 0);
	ASSERT_TRUE(enter_until_poll());
	EXPECT_TRUE(cancel_from_outside(1));
	EXPECT_EQ(EVS_STEP_DONE, evs_step(&core, 0));
	EXPECT_EQ(1 | EVSCHED_ID_CANCELLED, start_next());
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(1, host.watches_ended);
	EXPECT_EQ(0, host.events[EVSCHED_EV_START]);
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

TEST(a_callback_that_starts_just_as_recording_begins_gets_its_start_with_its_end)
{
	open_core(0);
	POST(0);
	ASSERT_EQ(0, enter(0));
	record(EVS_ALL_EVENTS);
	note(slot_at(0), 1, EVSCHED_EV_END, 0);
	ASSERT_EQ(0, enter(0));
	EXPECT_EQ(1, host.events[EVSCHED_EV_START]);
	EXPECT_EQ(1, host.events[EVSCHED_EV_END]);
}

TEST(a_note_from_after_the_cores_last_look_at_the_clock_waits)
{
	open_core(0);
	record(EVS_ALL_EVENTS);
	note(PLACE(0), 1, EVSCHED_EV_POST, 100);
	ASSERT_EQ(0, evs_take_notes(&core, false));
	EXPECT_EQ(0, host.events[EVSCHED_EV_POST]);
	evs_set_time(&core, 200);
	ASSERT_EQ(0, evs_take_notes(&core, false));
	EXPECT_EQ(100, host.last_event.time);
}

TEST(shrinking_spares_the_window_and_whatever_holds_an_item)
{
	open_core(0);
	PLACE(3 * EVS_CHUNK_SLOTS);
	shared.window = EVS_CHUNK_SLOTS;
	evs_shrink(&core, true);
	EXPECT_NE(NULL, slot_at(EVS_CHUNK_SLOTS));
	EXPECT_EQ(NULL, slot_at(2 * EVS_CHUNK_SLOTS));
	EXPECT_NE(NULL, slot_at(3 * EVS_CHUNK_SLOTS));
	EXPECT_EQ(EVS_CHUNK_SLOTS, shared.granted);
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
	record(EVS_BIT(EVSCHED_EV_END));
	POST(0);
	note(slot_at(0), 1, EVSCHED_EV_POST, 0);
	EXPECT_EQ(1, run_one());
	note(slot_at(0), 1, EVSCHED_EV_END, 0);
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(0, host.events[EVSCHED_EV_POST] + host.events[EVSCHED_EV_START]);
	EXPECT_EQ(EVSCHED_EV_END, host.last_event.type);
	EXPECT_EQ(3, host.last_event.seq);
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
	EXPECT_EQ(core.ports.quota, results.accepted);
}

TEST(a_name_keeps_the_loop_unless_it_is_unreferenced)
{
	open_named(0, "ui");
	EXPECT_TRUE(shared.status & EVSCHED_STATUS_KEEP);
	open_named(EVSCHED_LOOP_UNREF_NAME, "ui");
	EXPECT_FALSE(shared.status & EVSCHED_STATUS_KEEP);
}

/* The owner could not know of this cancel yet, so that is no fault of its own. */
TEST(a_timer_that_is_retimed_as_it_is_cancelled_from_outside_ends_once)
{
	open_core(0);
	POST(0, .flags = EVSCHED_F_TIMER, .due = 1000);
	ASSERT_EQ(0, run_one());
	ASSERT_TRUE(cancel_from_outside(1));
	slot_at(0)->due = 0;
	submit(0);
	EXPECT_EQ(1 | EVSCHED_ID_CANCELLED, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.picked);
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(0, shared.invalid);
}

TEST(timers_that_were_put_off_do_not_cut_an_idle_callbacks_allowance)
{
	open_core(0);
	POST(0, .kind = EVSCHED_IDLE, .timeout = 10);
	for (u32 n = 1; n < EVSCHED_SUBMIT_ENTRIES; n++)
		POST(n, .flags = EVSCHED_F_TIMER, .due = 100);
	ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	for (u32 n = 1; n < EVSCHED_SUBMIT_ENTRIES; n++)
		slot_at(n)->due = 200;
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(200, shared.idle_until);
}

TEST(a_walk_passes_over_what_no_library_would_write)
{
	open_core(0);
	POST(0);
	PLACE(2, .id = 4);
	PLACE(1, .kind = EVSCHED_PAINT, .prio = EVSCHED_URGENT);
	EXPECT_EQ(1, count_pending());
}

#define BEAT EVSCHED_INTERVAL_MIN

static void post_interval(void)
{
	POST(0, .flags = EVSCHED_F_TIMER | EVSCHED_F_INTERVAL, .period = BEAT);
}

TEST(missed_beats_are_counted_but_no_more_than_the_clock_allows)
{
	open_core(0);
	post_interval();
	evs_set_time(&core, 3 * BEAT);
	ASSERT_EQ(1, run_one());
	leased(0)->missed = 1000;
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

/* A seed of 1 puts them all into one bucket. */
TEST(senders_do_not_merge_into_each_others_jobs)
{
	struct evsched_message job = { .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED };
	struct evs_sender senders[3];

	open_core(0);
	core.ports.seed = 1;
	for (size_t i = 0; i < ARRAY_SIZE(senders); i++) {
		senders[i] = sender;
		ASSERT_EQ(0, evs_send(&core, &senders[i], &job, 1, 0));
	}
	EXPECT_EQ(ARRAY_SIZE(senders), results.accepted);
}

TEST(a_watch_that_woke_after_its_callback_has_the_age_of_that_moment)
{
	struct evs_watch watch;

	open_core(0);
	add_ready_watch(&watch, 0);
	ASSERT_EQ(1, run_one());
	leased(0)->due = 0;
	evs_set_time(&core, 100);
	evs_wake_watch(&core, &watch);
	evs_set_time(&core, 200);
	ASSERT_EQ(1, run_one());
	EXPECT_EQ(100, leased(0)->due);
}

TEST(keys_past_the_range_tie)
{
	open_core(0);
	host.policy_attached = true;
	host.policy_last_key = ~0ULL;
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	POST(0);
	POST(1);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(1, core.settings[EVSCHED_SET_POLICY]);
}

TEST(what_follows_the_end_of_a_label_is_not_passed_on)
{
	open_core(0);
	record(EVS_ALL_EVENTS);
	for (size_t length = 0; length < EVSCHED_LABEL_SIZE; length++) {
		struct evsched_slot entry = {};
		char expected[EVSCHED_LABEL_SIZE] = {};

		memset(expected, 'x', length);
		memset(entry.label, 'x', sizeof(entry.label));
		entry.label[length] = 0;
		note(&entry, 1, EVSCHED_EV_POST, 0);
		ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
		EXPECT_EQ(0, memcmp(expected, host.last_event.label, sizeof(expected)));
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
