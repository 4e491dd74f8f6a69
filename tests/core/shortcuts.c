// SPDX-License-Identifier: GPL-2.0
/* The two ways around the rings: a sender's outbox, and a start reported from the pool. */
#include "host.h"

static struct evsched_outbox pages[EVS_OPEN_OUTBOXES + 1];
static struct evs_outbox outboxes[ARRAY_SIZE(pages)];

static bool try_to_open(size_t which)
{
	outboxes[which] = (struct evs_outbox){ .shared = &pages[which], .sender = &sender };
	evs_open_outbox(&core, &outboxes[which]);
	return pages[which].next_id;
}

static void open_with_backlog(u32 flags, u32 room)
{
	port_items = room;
	open_core(flags);
	if (send_one((struct evsched_message){}, 0))
		abort();
}

static u64 put(struct evsched_outbox *page, struct evsched_message post)
{
	page->posts[(page->last_id - page->next_id) / 2] = post;
	page->next_id += 2;
	return page->next_id - 2;
}

TEST(it_stays_closed_where_a_post_must_be_heard_of)
{
	open_core(0);
	EXPECT_FALSE(try_to_open(0));
	open_with_backlog(EVSCHED_LOOP_VIRTUAL, 8);
	EXPECT_FALSE(try_to_open(0));
	open_with_backlog(0, 8);
	evs_set_observed(&core, true);
	EXPECT_FALSE(try_to_open(0));
}

TEST(it_leaves_room_for_one_post)
{
	open_with_backlog(0, 2);
	EXPECT_FALSE(try_to_open(0));
	open_with_backlog(0, 3);
	ASSERT_TRUE(try_to_open(0));
	EXPECT_EQ(pages[0].next_id, pages[0].last_id);
}

TEST(only_so_many_are_open_and_any_of_them_can_close)
{
	open_with_backlog(0, EVS_CHUNK_ITEMS);
	for (size_t i = 0; i < EVS_OPEN_OUTBOXES; i++) {
		ASSERT_TRUE(try_to_open(i));
		put(&pages[i], (struct evsched_message){});
	}
	EXPECT_FALSE(try_to_open(EVS_OPEN_OUTBOXES));
	evs_close_outbox(&core, &outboxes[2]);
	EXPECT_EQ(2, results.accepted);
	EXPECT_TRUE(try_to_open(EVS_OPEN_OUTBOXES));
	evs_close_outboxes(&core);
	EXPECT_EQ(1 + EVS_OPEN_OUTBOXES, results.accepted);
	EXPECT_EQ(0, core.outbox_room);
}

TEST(a_post_that_needs_their_room_gets_it)
{
	struct evsched_message batch[6] = {};

	open_with_backlog(0, 8);
	ASSERT_TRUE(try_to_open(0));
	put(&pages[0], (struct evsched_message){});
	EXPECT_EQ(0, evs_send(&core, &sender, batch, ARRAY_SIZE(batch), 0));
	EXPECT_EQ(8, results.accepted);
	EXPECT_EQ(-EAGAIN, evs_send(&core, &sender, batch, 1, 0));
}

TEST(times_rise_from_its_opening_and_a_later_one_waits)
{
	static const u64 claimed[] = { 0, 150, 120, 999 }, due[] = { 100, 150, 150 };

	open_with_backlog(0, 8);
	evs_set_time(&core, 100);
	ASSERT_TRUE(try_to_open(0));
	put(&pages[0], (struct evsched_message){ .prio = 200 });
	for (size_t i = 0; i < ARRAY_SIZE(claimed); i++)
		put(&pages[0], (struct evsched_message){ .time = claimed[i] });
	evs_set_time(&core, 200);
	evs_close_outboxes(&core);
	ASSERT_EQ(0, enter(0));
	ASSERT_EQ(1 + ARRAY_SIZE(due), shared.lease_count);
	for (size_t i = 0; i < ARRAY_SIZE(due); i++)
		EXPECT_EQ(due[i], shared.lease[1 + i].due);
	EXPECT_EQ(999, shared.armed);
}

TEST(a_count_past_its_room_gives_nothing)
{
	open_with_backlog(0, 8);
	ASSERT_TRUE(try_to_open(0));
	pages[0].next_id = pages[0].last_id + 4;
	evs_close_outboxes(&core);
	EXPECT_EQ(1, results.accepted);
}

static int start_from_pool(u32 n, u8 kind)
{
	shared.running = 2 * n + 1;
	*evs_pool_entry(&shared, shared.running) = ENTRY(0, n, .kind = kind, .due = 1000);
	return evs_start_from_pool(&core, 0);
}

TEST(a_start_from_the_pool_is_reported_only_to_a_probe_of_starts)
{
	open_core(0);
	EXPECT_EQ(0, start_from_pool(0, EVSCHED_TASK));
	evs_set_observed(&core, true);
	EXPECT_EQ(0, start_from_pool(1, EVSCHED_TASK));
	unwanted = 1U << EVSCHED_EV_POST;
	evs_set_observed(&core, true);
	EXPECT_EQ(0, start_from_pool(2, EVSCHED_KINDS));
	EXPECT_EQ(0, event_counts[EVSCHED_EV_START]);

	EXPECT_EQ(0, start_from_pool(3, EVSCHED_TASK));
	EXPECT_EQ(7, last_event.id);
	EXPECT_EQ(core.now, last_event.due);
	EXPECT_EQ(0, start_from_pool(4, EVSCHED_JOB));
	EXPECT_EQ(2, event_counts[EVSCHED_EV_START]);
	EXPECT_EQ(1, event_counts[EVSCHED_EV_END]);
}

TEST(a_start_from_the_pool_is_refused_while_anything_is_lent)
{
	open_with_backlog(0, 8);
	EXPECT_EQ(-EINVAL, evs_start_from_pool(&core, EVSCHED_F_OUTSIDE));
	ASSERT_NE(0, run_one());
	EXPECT_EQ(-EINVAL, start_from_pool(0, EVSCHED_TASK));
	ASSERT_EQ(0, enter(EVSCHED_ENTER_INSIDE | EVSCHED_ENTER_NOLEASE));
	EXPECT_EQ(-EINVAL, start_from_pool(0, EVSCHED_TASK));
}

TEST(a_probe_of_starts_leaves_the_pool_alone_but_hears_of_each_end_that_is_lent)
{
	open_with_backlog(0, 8);
	unwanted = 1U << EVSCHED_EV_POST;
	evs_set_observed(&core, true);
	shared.held = EVS_BIT(EVSCHED_LEVEL_BACKGROUND);
	ASSERT_NE(0, run_one());
	EXPECT_EQ(0, shared.spill);
	ASSERT_EQ(0, enter(EVSCHED_ENTER_INSIDE | EVSCHED_ENTER_NOLEASE));
	EXPECT_TRUE(shared.status & EVSCHED_STATUS_TIMED);
	EXPECT_TRUE(shared.status & EVS_SYNC);
}

TEST(a_slot_is_pending_until_its_item_is_cancelled)
{
	open_core(0);
	POST(0);
	ASSERT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	EXPECT_TRUE(evs_slot_pending(&core, 0));
	EXPECT_FALSE(evs_slot_pending(&core, 1));
	EXPECT_FALSE(evs_slot_pending(&core, CAPACITY));
	ASSERT_TRUE(cancel_from_outside(1));
	EXPECT_FALSE(evs_slot_pending(&core, 0));
}

TEST_HARNESS_MAIN
