// SPDX-License-Identifier: GPL-2.0
/* Who pays for a loop's memory, and readers that do not keep up. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/loops.h"

#define KIB 1024LL
#define MIB (1024 * KIB)

/* Each CPU charges a cgroup ahead in batches, so its total is that much too high. */
#define SLACK MIB

static long long charged(const char *cgroup)
{
	return read_number("", "%s/memory.current", cgroup);
}

TEST(the_owners_cgroup_pays_for_the_loops)
{
	long long before, bytes = 0;
	int loops[120];

	cgroup_enter(CGROUP("loops"), 0);
	before = charged(CGROUP("loops"));
	for (size_t i = 0; i < ARRAY_SIZE(loops); i++) {
		loops[i] = create(.port_items = 1);
		ASSERT_EQ(0, call(loops[i], GROW, 1));
		bytes += fd_info(loops[i], "memory");
	}
	ASSERT_GT(bytes, 2 * SLACK);
	EXPECT_GE(charged(CGROUP("loops")) - before, bytes - SLACK);
	for (size_t i = 0; i < ARRAY_SIZE(loops); i++)
		ASSERT_EQ(0, close(loops[i]));
	EXPECT_TRUE(eventually(charged(CGROUP("loops")) - before < bytes / 2));
}

TEST(the_owners_cgroup_pays_for_the_items)
{
	long long before;
	int loop;

	cgroup_enter(CGROUP("items"), 0);
	loop = create();
	before = charged(CGROUP("items"));
	ASSERT_EQ(0, call(loop, GROW, EVSCHED_ITEMS_DEFAULT));
	EXPECT_GE(charged(CGROUP("items")) - before, EVSCHED_ITEMS_DEFAULT * 64);
}

TEST(the_owners_cgroup_pays_for_the_watches)
{
	const int count = 16384;
	struct raw raw;
	long long before;
	int file = -1;

	cgroup_enter(CGROUP("watches"), 0);
	raw = raw_open(create(.max_watches = count));
	for (int i = 0; i < count; i++)
		raw_task(&raw, i);
	before = charged(CGROUP("watches"));
	for (int i = 0; i < count; i++) {
		struct evsched_watch watch = { .slot = i };

		if (i % 256 == 0)
			file = eventfd(0, 0);
		watch.fd = file;
		ASSERT_EQ(0, call(raw.fd, WATCH, &watch));
	}
	EXPECT_GE(charged(CGROUP("watches")) - before, count * 128 - SLACK);
}

TEST(a_readers_opener_pays_for_it)
{
	const struct server server = start_server("read", 0);
	long long owner, opener;

	cgroup_enter(CGROUP("read"), server.pid);
	cgroup_enter(CGROUP("reading"), 0);
	owner = charged(CGROUP("read"));
	opener = charged(CGROUP("reading"));
	ASSERT_GE(reader_of(device(), .id = server.id, .bytes = 8 * MIB), 0);
	EXPECT_GE(charged(CGROUP("reading")) - opener, 8 * MIB - SLACK);
	EXPECT_LE(charged(CGROUP("read")) - owner, SLACK);
	kill_and_join(server.pid);
}

TEST(a_flood_draws_on_a_reserve_that_the_owner_has_paid_for)
{
	const int quota = EVSCHED_PORT_ITEMS_MAX / 2;
	struct evsched_loop *loop;
	long long before;
	pid_t flooder;

	cgroup_enter(CGROUP("flooded"), 0);
	before = charged(CGROUP("flooded"));
	loop = open_loop(.name = "flooded", .port_items = quota);
	EXPECT_GE(charged(CGROUP("flooded")) - before, quota * 64);
	before = charged(CGROUP("flooded"));
	in_child(flooder) {
		static struct evsched_message batch[EVSCHED_BATCH_MAX];
		long long own;
		int port, sent = 0;

		cgroup_enter(CGROUP("flooding"), 0);
		own = charged(CGROUP("flooding"));
		port = port_of(device(), .name = "flooded", NONBLOCKING);
		while (!send_batch(port, batch, ARRAY_SIZE(batch)))
			sent += ARRAY_SIZE(batch);
		EXPECT_EQ(quota, sent);
		EXPECT_EQ(-EAGAIN, send_item(port));
		EXPECT_LE(charged(CGROUP("flooding")) - own, SLACK);
	}
	EXPECT_EQ(0, join(flooder));
	EXPECT_LE(charged(CGROUP("flooded")) - before, SLACK);
	EXPECT_GT(evsched_post(loop, &recorded, NULL), 0);
	EXPECT_EQ(quota + 1, run_ready(loop));
}

static void post_and_run(struct evsched_loop *loop, int count)
{
	for (int i = 0; i < count; i++)
		must(evsched_post(loop, &recorded, NULL) > 0);
	must(run_ready(loop) == count);
}

/* Checks that events and gaps account for every number, and returns the last. */
static uint64_t read_all(int reader, uint64_t *lost)
{
	struct evsched_event event;
	uint64_t next = 1;

	for (*lost = 0; read(reader, &event, sizeof(event)) > 0;) {
		if (!event.seq)
			continue;
		must(event.seq == next);
		*lost += event.type == EVSCHED_EV_GAP ? event.value : 0;
		next += event.type == EVSCHED_EV_GAP ? event.value : 1;
	}
	return next - 1;
}

TEST(a_stalled_reader_gets_a_gap_and_costs_others_nothing)
{
	struct evsched_loop *loop = open_loop();
	const int small = reader_of(evsched_fd(loop), .bytes = EVSCHED_READER_BYTES_MIN);
	const int large = reader_of(evsched_fd(loop));
	uint64_t lost;

	post_and_run(loop, 500);
	evsched_close(loop);
	EXPECT_EQ(3 * 500, read_all(large, &lost));
	EXPECT_EQ(0, lost);
	EXPECT_EQ(3 * 500, read_all(small, &lost));
	EXPECT_GE(lost, 3 * 500 - EVSCHED_READER_BYTES_MIN / sizeof(struct evsched_event));
}

TEST(a_bad_buffer_loses_no_event)
{
	struct evsched_loop *loop = open_loop();
	const int reader = reader_of(evsched_fd(loop));
	void *unwritable = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint64_t lost;

	post_and_run(loop, 10);
	EXPECT_EQ(-EFAULT, sys(read(reader, unwritable, 4096)));
	evsched_close(loop);
	EXPECT_EQ(3 * 10, read_all(reader, &lost));
	EXPECT_EQ(0, lost);
}

TEST(callers_whose_buffers_stall_do_not_hold_up_the_loop)
{
	struct evsched_loop *loop = open_loop();
	const int reader = reader_of(evsched_fd(loop)), port = port_of(evsched_fd(loop));
	pid_t callers[3];

	post_and_run(loop, 10);
	for (int i = 0; i < 3; i++) {
		in_child(callers[i]) {
			void *page;

			slow_page(&page);
			reach(i + 1);
			if (i == 0)
				must(read(reader, page, 4096) > 0);
			else
				ioctl(port, i == 1 ? EVSCHED_IOC_SEND : EVSCHED_IOC_RESULTS, page);
		}
		await(i + 1);
		ASSERT_TRUE(eventually(asleep(callers[i])));
	}
	post_and_run(loop, 10);
	EXPECT_GT(send_item(port_of(evsched_fd(loop))), 0);
	EXPECT_EQ(1, run_ready(loop));
	EXPECT_EQ(0, evsched_close(loop));
	for (int i = 0; i < 3; i++)
		kill_and_join(callers[i]);
}

TEST_HARNESS_MAIN
