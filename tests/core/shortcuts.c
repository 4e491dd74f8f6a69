// SPDX-License-Identifier: GPL-2.0
/* The way around a port's system call: a sender's outbox. */
#include <kselftest_harness.h>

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
	host.port_items = room;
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
	open_with_backlog(0, 1024);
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
	EXPECT_EQ(0, core.ports.outbox_room);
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
		EXPECT_EQ(due[i], leased(1 + i)->due);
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

TEST(recording_leaves_it_open_and_reports_its_posts_late)
{
	open_with_backlog(0, 8);
	record(EVS_ALL_EVENTS);
	ASSERT_TRUE(try_to_open(0));
	put(&pages[0], (struct evsched_message){ .time = 50 });
	evs_set_time(&core, 100);
	evs_close_outboxes(&core);
	EXPECT_EQ(EVSCHED_EV_POST, host.last_event.type);
	EXPECT_EQ(50, host.last_event.time);
}

TEST_HARNESS_MAIN
