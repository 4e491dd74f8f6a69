// SPDX-License-Identifier: GPL-2.0
/* A large table: finding an item in it, counting its items, and touching it after it has shrunk. */
#include "support/harness.h"
#include "support/netlink.h"

#define BURST 20000

static int cancel_from_outside(struct nl_sock *sock, uint64_t loop, uint64_t id)
{
	must(!cancel_items(sock, loop, &id, 1));
	return reply.id_count;
}

TEST(a_cancel_by_id_finds_one_of_a_million_timers)
{
	const int count = on_debug_kernel() ? 100000 : 1000000, step = count / 100;
	struct evsched_loop *loop = open_loop(.max_items = EVSCHED_ITEMS_MAX);
	struct nl_sock *sock = connect_family();
	int64_t ids[100];

	for (int i = 0; i < count; i++) {
		const int64_t id = evsched_timer_at(loop, &recorded, NULL, EVSCHED_TIME_MAX - i, 0);

		must(id > 0);
		if (i % step == 0 || i == count - 1)
			ids[i / step] = id;
	}
	ASSERT_EQ(0, run_ready(loop));
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		EXPECT_TRUE(i % 2 ? cancel_from_outside(sock, evsched_loop_id(loop), ids[i]) :
				    !evsched_cancel(loop, ids[i]));
		EXPECT_EQ(0, cancel_from_outside(sock, evsched_loop_id(loop), ids[i]));
		EXPECT_EQ(-ENOENT, evsched_cancel(loop, ids[i]));
	}
	EXPECT_EQ(count - ARRAY_SIZE(ids), fd_info(evsched_fd(loop), "waiting"));
}

TEST(a_cancel_by_id_needs_all_64_bits)
{
	struct raw raw = raw_open(create());
	struct nl_sock *sock = connect_family();
	uint64_t id;

	raw.next_id = (1ULL << 32) + 1;
	id = raw_post(&raw)->id;
	EXPECT_EQ(0, cancel_from_outside(sock, raw.shared->loop, (uint32_t)id));
	EXPECT_EQ(1, cancel_from_outside(sock, raw.shared->loop, id));
	EXPECT_EQ(0, raw_run(&raw));
}

TEST(fdinfo_counts_many_listed_items)
{
	const struct evsched_item job = { .fn = record, .kind = EVSCHED_JOB };
	struct evsched_loop *loop = open_loop();
	struct nl_sock *sock = connect_family();
	const int fd = evsched_fd(loop);
	static int64_t ids[BURST];

	for (int i = 0; i < BURST; i++)
		ids[i] = evsched_post(loop, i % 4 ? &recorded : &job, NULL);
	EXPECT_EQ(BURST, fd_info(fd, "waiting"));
	for (int i = 0; i < 10; i++) {
		ASSERT_EQ(0, evsched_cancel(loop, ids[i]));
		ASSERT_EQ(1, cancel_from_outside(sock, evsched_loop_id(loop), ids[BURST - 1 - i]));
	}
	EXPECT_EQ(BURST - 20, fd_info(fd, "waiting"));
	EXPECT_EQ(0, fd_info(fd, "ran"));
	run_until(loop, BURST / 2);
	EXPECT_EQ(call_count, fd_info(fd, "ran"));
	EXPECT_EQ(BURST - 20 - call_count, fd_info(fd, "waiting"));
	run_ready(loop);
	EXPECT_EQ(BURST - 20, fd_info(fd, "ran"));
	EXPECT_EQ(0, fd_info(fd, "waiting"));
}

static bool has_shrunk(struct evsched_loop *loop)
{
	return fd_info(evsched_fd(loop), "memory") < BURST * sizeof(struct evsched_slot) / 4;
}

TEST(the_table_shrinks_after_cancels_from_outside)
{
	struct evsched_loop *loop = open_loop();
	struct nl_sock *sock = connect_family();
	static int64_t ids[BURST];

	for (int i = 0; i < BURST; i++)
		ids[i] = evsched_post(loop, &recorded, NULL);
	ASSERT_EQ(0, cancel_items(sock, evsched_loop_id(loop), ids, 100));
	ASSERT_EQ(BURST - 100, run_ready(loop));
	EXPECT_TRUE(eventually(has_shrunk(loop)));
}

/* The last item stays, so the library looks for the others in a gap. */
TEST(stale_ids_lead_into_a_freed_part)
{
	struct evsched_loop *loop = open_loop();
	static int64_t ids[BURST];
	int64_t last;

	for (int i = 0; i < BURST; i++)
		ids[i] = evsched_post(loop, &recorded, NULL);
	last = evsched_timer(loop, &recorded, NULL, HOUR, 0);
	ASSERT_EQ(BURST, run_ready(loop));
	ASSERT_TRUE(eventually(has_shrunk(loop)));
	for (int i = 0; i < BURST; i++)
		ASSERT_EQ(-ENOENT, evsched_cancel(loop, ids[i]));
	for (int i = 0; i < BURST; i++)
		ASSERT_GT(evsched_post(loop, &recorded, NULL), 0);
	EXPECT_EQ(BURST, run_ready(loop));
	EXPECT_EQ(0, evsched_cancel(loop, last));
}

TEST(a_freed_part_reads_as_zeros_and_takes_no_item)
{
	struct raw raw = raw_open(create());
	const uint32_t far = BURST / 2;
	struct evsched_slot *slot = raw_task(&raw, far);
	const struct evsched_slot task = *slot;

	raw_submit(&raw, far);
	ASSERT_EQ(1, raw_run(&raw));
	raw.shared->window = 0;
	ASSERT_TRUE(eventually(__atomic_load_n(&raw.shared->top, __ATOMIC_RELAXED) < far));
	EXPECT_STREQ("", slot->label);
	for (size_t at = EVSCHED_JOURNAL_OFFSET; at < raw.bytes; at += getpagesize())
		ASSERT_EQ(0, slot_at(raw.shared, at)->id);

	*slot = task;
	raw_submit(&raw, far);
	EXPECT_EQ(0, raw_run(&raw));
	EXPECT_EQ(1, raw.shared->invalid);

	/* The part comes back empty, and the owner sees what the module does. */
	raw.shared->window = far;
	ASSERT_EQ(0, call(raw.fd, GROW, far + 1));
	EXPECT_EQ(0, slot->id);
	raw_task(&raw, far);
	raw_submit(&raw, far);
	EXPECT_EQ(1, raw_run(&raw));
}

TEST(a_dead_loops_table_stays_until_it_is_unmapped)
{
	struct raw raw = raw_open(create());
	const struct evsched_slot *slot = raw_task(&raw, BURST);

	ASSERT_EQ(0, close(raw.fd));
	EXPECT_STREQ("raw", slot->label);
	for (size_t at = 0; at < raw.bytes; at += getpagesize())
		slot_at(raw.shared, at)->id = UINT64_MAX;
	ASSERT_EQ(0, munmap(raw.shared, raw.bytes));
	EXPECT_TRUE(eventually(module_users() == 0));
}

/* The library looks for any id, a stale one too, at its remainder by a power of two. */
TEST(the_mapping_has_every_slot_that_an_id_can_lead_to)
{
	static const uint32_t quotas[] = { 1, 1000, 30000, EVSCHED_ITEMS_DEFAULT };

	for (size_t i = 0; i < ARRAY_SIZE(quotas); i++) {
		struct raw raw = raw_open(create(.max_items = quotas[i], .port_items = 1));
		size_t span = EVSCHED_WINDOW_SLOTS;

		ASSERT_EQ(0, call(raw.fd, GROW, 2UL * EVSCHED_ITEMS_MAX));
		while (span < raw.shared->granted)
			span *= 2;
		EXPECT_LE(EVSCHED_TABLE_OFFSET + span * sizeof(struct evsched_slot), created_bytes);
	}
}

TEST_HARNESS_MAIN
