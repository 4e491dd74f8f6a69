// SPDX-License-Identifier: GPL-2.0
/* The memory of a burst comes back, and readers take none that a post needs. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

#define BURST	       60000
#define USER_MEMORY_MB 256

/* The promise is two seconds. The rest is for a loaded machine. */
#define PROMISE (2 * EVSCHED_SEC)
#define GRACE	(3 * EVSCHED_SEC)

static struct evsched_loop *loop;
static struct nl_sock *sock;
static int loop_fd = -1;
static uint64_t before, peak;

static int open_reader(struct evsched_loop *of, uint32_t bytes)
{
	char id[24];

	snprintf(id, sizeof(id), "%llu", (unsigned long long)evsched_loop_id(of));
	return evsched_reader_open(id, bytes, 0);
}

/* Returns 0, or the first refusal. */
static int64_t post_burst(struct evsched_loop *to, const struct evsched_item *item)
{
	for (int i = 0; i < BURST; i++) {
		const int64_t id = evsched_post(to, item, NULL);

		if (id < 0)
			return id;
	}
	return 0;
}

/* As netlink shows it, or as fdinfo does once a test has the descriptor. */
static uint64_t shown_bytes(void)
{
	if (loop_fd >= 0)
		return read_number("evsched-memory:", "/proc/self/fdinfo/%d", loop_fd);
	return counter(sock, evsched_loop_id(loop), EVSCHED_C_MEMORY);
}

static void note_the_peak(void)
{
	peak = shown_bytes();
	must(peak > before + BURST * sizeof(uint64_t));
}

/* Nobody looks during the promised time, since a look might be what frees the memory. */
static bool comes_back(void)
{
	const uint64_t end = now_ns() + PROMISE + (on_debug_kernel() ? PATIENCE : GRACE);

	sleep_ns(PROMISE);
	while (shown_bytes() > before + (peak - before) / 8) {
		if (now_ns() > end)
			return false;
		sleep_ns(100 * MS);
	}
	return true;
}

static void run_a_burst(const struct evsched_item *item)
{
	must(!post_burst(loop, item));
	note_the_peak();
	must(run_ready(loop) == BURST);
}

FIXTURE(burst){};

FIXTURE_SETUP(burst)
{
	loop = open_loop();
	sock = connect_family();
	before = shown_bytes();
}

FIXTURE_TEARDOWN(burst)
{
}

TEST_F(burst, on_a_loop_that_is_not_run_again)
{
	run_a_burst(&recorded);
	EXPECT_TRUE(comes_back());
}

TEST_F(burst, of_jobs_on_an_embedded_loop_and_again)
{
	const struct evsched_item job = { .fn = record, .kind = EVSCHED_JOB };

	loop_fd = evsched_fd(loop);
	for (int i = 0; i < 2; i++) {
		run_a_burst(&job);
		ASSERT_TRUE(comes_back());
	}
}

TEST_F(burst, on_an_observed_loop)
{
	ASSERT_GE(open_reader(loop, EVSCHED_READER_BYTES_MIN), 0);
	before = shown_bytes();
	run_a_burst(&recorded);
	EXPECT_TRUE(comes_back());
}

TEST_F(burst, of_timers_that_are_cancelled)
{
	static int64_t ids[BURST];

	for (int i = 0; i < BURST; i++)
		ids[i] = evsched_timer(loop, &recorded, NULL, HOUR, 0);
	ASSERT_EQ(0, run_ready(loop));
	note_the_peak();
	for (int i = 0; i < BURST; i++)
		ASSERT_EQ(0, evsched_cancel(loop, ids[i]));
	ASSERT_EQ(0, run_ready(loop));
	EXPECT_TRUE(comes_back());
}

TEST_F(burst, whose_last_item_stays)
{
	int64_t survivor;

	ASSERT_EQ(0, post_burst(loop, &recorded));
	survivor = evsched_timer(loop, &recorded, &survivor, HOUR, 0);
	note_the_peak();
	ASSERT_EQ(BURST, run_ready(loop));
	EXPECT_TRUE(comes_back());
	call_count = 0;
	EXPECT_EQ(0, evsched_retime(loop, survivor, 0));
	ASSERT_EQ(1, run_ready(loop));
	EXPECT_EQ(survivor, calls[0].id);
	EXPECT_EQ((uintptr_t)&survivor, calls[0].payload);
}

static void *run_loop(void *arg)
{
	must(evsched_run(loop) == 1);
	return NULL;
}

static bool comes_back_while_running(void)
{
	pthread_t thread;
	bool back;

	must(!post_burst(loop, &recorded));
	note_the_peak();
	must(!pthread_create(&thread, NULL, run_loop, NULL));
	must(eventually(__atomic_load_n(&call_count, __ATOMIC_RELAXED) == BURST));
	back = comes_back();
	evsched_stop(loop);
	must(!pthread_join(thread, NULL));
	return back;
}

TEST_F(burst, on_a_loop_that_sleeps)
{
	ASSERT_GT(evsched_timer(loop, &recorded, NULL, HOUR, 0), 0);
	EXPECT_TRUE(comes_back_while_running());
}

static void chain(struct evsched_loop *running, void *item)
{
	sleep_ns(MS);
	must(evsched_post(running, item, item) > 0);
}

TEST_F(burst, on_a_loop_that_stays_busy)
{
	static struct evsched_item link = { .fn = chain };

	ASSERT_GT(evsched_post(loop, &link, &link), 0);
	EXPECT_TRUE(comes_back_while_running());
}

FIXTURE(allowance){};

FIXTURE_SETUP(allowance)
{
	ASSERT_EQ(USER_MEMORY_MB, read_number("", PARAMETER("user_memory_mb")));
}

FIXTURE_TEARDOWN_PARENT(allowance)
{
	EXPECT_EQ(0, write_file(PARAMETER("user_memory_mb"), "%d", USER_MEMORY_MB));
}

static bool takes_a_burst_within_the_promise(struct evsched_loop *to)
{
	if (post_burst(to, &recorded)) {
		run_ready(to);
		sleep_ns(PROMISE + GRACE);
		if (post_burst(to, &recorded))
			return false;
	}
	return run_ready(to) == BURST;
}

TEST_F(allowance, past_bursts_of_quiet_loops_do_not_use_it_up)
{
	struct evsched_loop *loops[10];
	pid_t alice;

	ASSERT_EQ(0, write_file(PARAMETER("user_memory_mb"), "28"));
	in_child(alice) {
		size_t served = 0;

		become(ALICE);
		for (size_t i = 0; i < ARRAY_SIZE(loops); i++)
			loops[i] = open_loop();
		while (served < ARRAY_SIZE(loops) &&
		       takes_a_burst_within_the_promise(loops[served]))
			served++;
		EXPECT_EQ(ARRAY_SIZE(loops), served);
	}
	EXPECT_EQ(0, join(alice));
}

TEST(readers_leave_the_memory_that_posts_need)
{
	struct evsched_loop *read[16], *later;
	struct evsched_port *port;
	unsigned int readers = 0;

	become(ALICE);
	loop = open_loop();
	for (size_t i = 0; i < ARRAY_SIZE(read); i++)
		read[i] = open_loop();
	for (uint32_t bytes = EVSCHED_READER_BYTES_MAX; bytes >= EVSCHED_READER_BYTES_MIN;) {
		const int reader = open_reader(read[readers % ARRAY_SIZE(read)], bytes);

		ASSERT_TRUE(reader >= 0 || reader == -ENOSPC);
		if (reader >= 0)
			readers++;
		else
			bytes /= 2;
	}
	ASSERT_GT(readers, 0);

	EXPECT_EQ(0, post_burst(loop, &recorded));
	EXPECT_EQ(0, post_burst(read[0], &recorded));
	EXPECT_GT(evsched_watch(loop, &recorded, NULL, eventfd(0, 0), POLLIN, 0), 0);
	EXPECT_EQ(0, evsched_open(&later, NULL));
	ASSERT_EQ(0, evsched_port_create(&port, loop, 0));
	EXPECT_EQ(0, evsched_send(port, &(struct evsched_message){}, 1));
	EXPECT_EQ(BURST + 1, run_ready(loop));
}

TEST_HARNESS_MAIN
