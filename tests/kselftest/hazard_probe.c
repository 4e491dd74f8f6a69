// SPDX-License-Identifier: GPL-2.0
/* Who may have a loop recorded, and what that costs this loop and the others. */
#include <sched.h>

#include "support/harness.h"
#include "support/loops.h"

#define CHAIN 10000

static int probe_of(uint64_t id)
{
	return call(device(), PROBE, &id);
}

static bool is_recorded(struct evsched_loop *loop)
{
	return fd_info(evsched_fd(loop), "observed");
}

static void next_link(struct evsched_loop *loop, void *left)
{
	static const struct evsched_item item = { .label = "link", .fn = next_link };

	if (left)
		must(evsched_post(loop, &item, (char *)left - 1) > 0);
}

static long enters_of_a_chain(struct evsched_loop *loop)
{
	const long before = fd_info(evsched_fd(loop), "enters");

	next_link(loop, (void *)CHAIN);
	must(!evsched_run(loop));
	return fd_info(evsched_fd(loop), "enters") - before;
}

TEST(it_needs_the_privilege_to_trace)
{
	const int roots = open(EVSCHED_DEVICE, O_RDWR);
	const uint64_t all = 0;
	struct evsched_loop *loop;

	become(ALICE);
	loop = open_loop();
	EXPECT_EQ(-EPERM, probe_of(evsched_loop_id(loop)));
	EXPECT_EQ(-EPERM, probe_of(evsched_loop_id(loop) + 1));
	EXPECT_EQ(-EPERM, probe_of(all));
	EXPECT_EQ(-EPERM, call(roots, PROBE, &all));
	EXPECT_FALSE(is_recorded(loop));
}

TEST(root_in_a_user_namespace_has_none)
{
	device();
	ASSERT_EQ(0, unshare(CLONE_NEWUSER));
	EXPECT_EQ(-EPERM, call(open(EVSCHED_DEVICE, O_RDWR), PROBE, &(uint64_t){ 0 }));
}

TEST(a_missing_or_dead_loop_has_none)
{
	struct raw raw = raw_open(create());
	const uint64_t id = raw.shared->loop;
	const int probe = probe_of(id);

	EXPECT_EQ(FD_CLOEXEC, fcntl(probe, F_GETFD));
	EXPECT_EQ(-ENOENT, probe_of(id + 1));
	EXPECT_EQ(-ENOENT, probe_of(id + (1ULL << 32)));
	raw_close(&raw);
	EXPECT_EQ(-ENOENT, probe_of(id));
	EXPECT_TRUE(eventually(module_users() == 1));
	EXPECT_EQ(0, close(probe));
	EXPECT_TRUE(eventually(module_users() == 0));
}

TEST(one_of_all_loops_records_later_ones_too)
{
	struct evsched_loop *older = open_loop();
	const int all = probe_of(0), one = probe_of(evsched_loop_id(older));
	struct evsched_loop *newer = open_loop();

	EXPECT_TRUE(is_recorded(older));
	EXPECT_TRUE(is_recorded(newer));
	close(all);
	EXPECT_TRUE(is_recorded(older));
	EXPECT_FALSE(is_recorded(newer));
	close(one);
	EXPECT_FALSE(is_recorded(older));
}

FIXTURE(watcher)
{
	struct evsched_loop *watched, *other;
};

FIXTURE_VARIANT(watcher)
{
	bool reads;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(watcher, probe) { false };
FIXTURE_VARIANT_ADD(watcher, reader) { true };
/* clang-format on */

FIXTURE_SETUP(watcher)
{
	self->watched = open_loop();
	self->other = open_loop();
	enters_of_a_chain(self->watched);
	enters_of_a_chain(self->other);
}

FIXTURE_TEARDOWN(watcher)
{
}

static int watch(struct evsched_loop *loop, bool reads)
{
	const uint64_t id = evsched_loop_id(loop);

	return reads ? reader_of(device(), .id = id, NONBLOCKING, .bytes = 8 << 20) : probe_of(id);
}

TEST_F(watcher, costs_another_loop_nothing)
{
	const long usual = enters_of_a_chain(self->other);
	const int watcher = watch(self->watched, variant->reads);

	EXPECT_TRUE(is_recorded(self->watched));
	EXPECT_FALSE(is_recorded(self->other));
	EXPECT_FALSE(is_recorded(open_loop()));
	EXPECT_EQ(usual, enters_of_a_chain(self->other));
	close(watcher);
	EXPECT_EQ(usual, enters_of_a_chain(self->other));
	EXPECT_FALSE(is_recorded(self->watched));
	enters_of_a_chain(self->watched);
	EXPECT_EQ(usual, enters_of_a_chain(self->watched));
}

/* A link has two notes, so a journal holds over a hundred. */
TEST_F(watcher, lets_a_chain_run_without_an_enter_for_each_callback)
{
	const int watcher = watch(self->watched, variant->reads);
	struct evsched_event event;
	int ends = 0;

	ASSERT_GE(watcher, 0);
	EXPECT_LT(enters_of_a_chain(self->watched), CHAIN / 50);
	while (variant->reads && next_event(watcher, EVSCHED_EV_END, &event))
		ends++;
	EXPECT_EQ(variant->reads ? CHAIN : 0, ends);
}

TEST_HARNESS_MAIN
