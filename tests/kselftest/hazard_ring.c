// SPDX-License-Identifier: GPL-2.0
/* The shared memory: bad slots, impossible indices, counters that wrap, and revoked leases. */
#include "support/harness.h"
#include "support/loops.h"

/* Spoils a slot in one of several ways, and says whether there was such a way. */
static bool spoil(struct evsched_slot *slot, int how)
{
	const struct evsched_slot good = *slot;
	struct evsched_slot bad[11];

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		bad[i] = good;
	bad[0].kind = EVSCHED_JOB;
	bad[1].kind = EVSCHED_TICK;
	bad[2].kind = EVSCHED_PAINT;
	bad[3].kind = 0xff;
	bad[4].prio = EVSCHED_PRIOS;
	bad[5].prio = 0xff;
	bad[6].kind = EVSCHED_FRAME;
	bad[6].prio = EVSCHED_URGENT;
	bad[7].kind = EVSCHED_IDLE;
	bad[7].prio = EVSCHED_CONTINUATION;
	bad[8].id = good.id + 1;
	bad[9].id = EVSCHED_ID_MAX + 1;
	bad[10].kind = EVSCHED_KINDS;
	if (how >= (int)ARRAY_SIZE(bad))
		return false;
	*slot = bad[how];
	return true;
}

TEST(a_bad_slot_fails_alone)
{
	struct raw raw = raw_open(create());

	for (int how = 0;; how++) {
		const uint32_t before = raw.shared->invalid;

		raw_post(&raw);
		if (!spoil(raw_post(&raw), how))
			break;
		raw_post(&raw);
		EXPECT_EQ(2, raw_run(&raw))
		{
			TH_LOG("slot %d", how);
		}
		EXPECT_EQ(before + 1, raw.shared->invalid);
	}
}

TEST(a_number_that_is_no_own_slot_fails_alone)
{
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);
	uint32_t numbers[] = { raw.shared->top, 2 * EVSCHED_ITEMS_MAX, 1U << 31, UINT32_MAX, 0 };

	/* The last is where the port's item lies. */
	ASSERT_GT(send_item(port), 0);
	ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
	numbers[ARRAY_SIZE(numbers) - 1] = number_of(&raw, leased(&raw, 0));
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		raw_submit(&raw, numbers[i]);
		raw_post(&raw);
	}
	EXPECT_EQ(ARRAY_SIZE(numbers) + 1, raw_run(&raw));
	EXPECT_EQ(ARRAY_SIZE(numbers), raw.shared->invalid);
	EXPECT_EQ(1, results_of(port).ran);
}

TEST(a_slot_that_is_submitted_again_runs_once)
{
	struct raw raw = raw_open(create());

	for (int kind = EVSCHED_TASK; kind <= EVSCHED_IDLE; kind += EVSCHED_IDLE) {
		struct evsched_slot *slot = raw_post(&raw);

		slot->kind = kind;
		raw_submit(&raw, number_of(&raw, slot));
		ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
		raw_submit(&raw, number_of(&raw, slot));
		ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_INSIDE));
		EXPECT_EQ(1, raw_run(&raw));
		raw_submit(&raw, number_of(&raw, slot));
		EXPECT_EQ(0, raw_run(&raw));
	}
	EXPECT_EQ(0, raw.shared->invalid);
}

TEST(a_bad_change_leaves_the_item_as_it_was)
{
	struct raw raw = raw_open(create());
	struct evsched_slot *slot = raw_post(&raw);

	ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_NOLEASE));
	slot->prio = EVSCHED_PRIOS;
	raw_submit(&raw, number_of(&raw, slot));
	ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
	EXPECT_EQ(1, raw.shared->invalid);
	EXPECT_EQ(EVSCHED_LEVEL_NORMAL, raw.shared->picked);
	EXPECT_EQ(1, raw_run(&raw));
}

TEST(times_in_a_slot_are_brought_into_range)
{
	struct raw raw = raw_open(create(.flags = EVSCHED_LOOP_VIRTUAL));
	struct evsched_slot *interval = raw_post(&raw);

	interval->flags |= EVSCHED_F_TIMER | EVSCHED_F_INTERVAL;
	interval->period = 1;
	raw_post(&raw)->due = EVSCHED_TIME_MAX + 1;
	EXPECT_EQ(1, raw_run(&raw));
	EXPECT_EQ(EVSCHED_INTERVAL_MIN, raw.shared->armed);
	interval->period = UINT64_MAX;
	raw.shared->clock = EVSCHED_INTERVAL_MIN;
	EXPECT_EQ(1, raw_run(&raw));
	EXPECT_EQ(EVSCHED_TIME_MAX, raw.shared->armed);
}

/* What an item is to the module does not depend on the flags in its slot. */
TEST(false_flags_gain_nothing)
{
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);

	raw_post(&raw)->flags = 0xffff;
	ASSERT_GT(send_item(port), 0);
	ASSERT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT));
	ASSERT_EQ(2, raw.shared->lease_count);
	leased(&raw, 0)->id = EVSCHED_ID_TAKEN;
	leased(&raw, 1)->flags = EVSCHED_F_INTERVAL | EVSCHED_F_WATCH | EVSCHED_F_HANDED;
	raw.shared->lease_head = 2;
	EXPECT_EQ(0, raw_run(&raw));
	EXPECT_EQ(1, results_of(port).ran);
	EXPECT_EQ(0, fd_info(raw.fd, "watches"));
}

TEST(a_label_without_an_end_is_never_passed_on)
{
	struct raw raw = raw_open(create());
	struct evsched_event event;
	int reader;

	memset(raw_post(&raw)->label, 'x', EVSCHED_LABEL_SIZE);
	reader = reader_of(raw.fd, NONBLOCKING);
	raw_close(&raw);
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_WAITING, &event));
	EXPECT_EQ(EVSCHED_LABEL_SIZE - 1, strnlen(event.label, EVSCHED_LABEL_SIZE));
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_CANCEL, &event));
	EXPECT_EQ(EVSCHED_LABEL_SIZE - 1, strnlen(event.label, EVSCHED_LABEL_SIZE));
}

TEST(a_full_ring_is_taken)
{
	struct raw raw = raw_open(create());

	for (int i = 0; i < EVSCHED_SUBMIT_ENTRIES; i++)
		raw_post(&raw);
	ASSERT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT), 0);
	EXPECT_LE(raw.shared->lease_count, EVSCHED_LEASE_ENTRIES);
	EXPECT_EQ(EVSCHED_SUBMIT_ENTRIES, raw_run(&raw));
}

TEST(impossible_indices_break_only_that_loop)
{
	struct raw ahead = raw_open(create()), behind = raw_open(create());
	struct raw healthy = raw_open(create());
	const int port = port_of(ahead.fd);

	ASSERT_GT(send_item(port), 0);
	ahead.shared->submit_tail += EVSCHED_SUBMIT_ENTRIES + 1;
	behind.shared->submit_tail--;
	EXPECT_EQ(-EPROTO, raw_run(&ahead));
	EXPECT_EQ(-EPROTO, raw_run(&behind));
	raw_post(&healthy);
	EXPECT_EQ(1, raw_run(&healthy));
	raw_close(&ahead);
	EXPECT_EQ(1, results_of(port).dropped);
}

TEST(a_lease_head_past_the_lease_means_all_of_it)
{
	struct raw raw = raw_open(create());

	raw_post(&raw);
	ASSERT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT), 0);
	ASSERT_EQ(1, raw.shared->lease_count);
	leased(&raw, 0)->id = EVSCHED_ID_TAKEN;
	raw.shared->lease_head = UINT32_MAX;
	raw_post(&raw);
	EXPECT_EQ(1, raw_run(&raw));
}

TEST(the_module_does_not_read_back_what_it_wrote)
{
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);

	ASSERT_GT(send_item(port, .payload = 7), 0);
	ASSERT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT), 0);
	raw.shared->lease[0] = UINT32_MAX;
	memset(raw.shared, 0x55, offsetof(struct evsched_shared, submit_tail));
	EXPECT_EQ(1, raw_run(&raw));
	EXPECT_EQ(7, leased(&raw, 0)->payload);
	EXPECT_EQ(1, results_of(port).ran);
}

static struct evsched_shared *victim;
static bool done;

static void *scribble(void *seed)
{
	while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) {
		const bool in_table = random_below(seed, 2);
		const size_t bytes = in_table ? RAW_SLOTS * sizeof(struct evsched_slot) :
						sizeof(*victim);
		uint32_t *word = in_table ? (void *)own_slot(victim, 0) : (void *)victim;

		word += random_below(seed, bytes / sizeof(*word));
		/* The indices stay sound, or the loop would be broken before it saw a slot. */
		if (word != &victim->submit_tail && word != &victim->journal_tail)
			__atomic_store_n(word, random_bits(seed), __ATOMIC_RELAXED);
	}
	return NULL;
}

TEST(scribbling_during_enter_logs_nothing)
{
	struct raw raw = raw_open(create());
	const int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	const int port = port_of(raw.fd, NONBLOCKING);
	uint64_t seed = 1;
	pthread_t thread;
	char line[2048];

	lseek(log, 0, SEEK_END);
	victim = raw.shared;
	ASSERT_EQ(0, pthread_create(&thread, NULL, scribble, &seed));
	for (int round = 0; round < 300; round++) {
		for (int i = 0; i < 32; i++)
			raw_post(&raw);
		send_item(port);
		EXPECT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOWAIT), 0);
	}
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	pthread_join(thread, NULL);
	raw_close(&raw);
	EXPECT_EQ(0, results_of(port).pending);
	while (memset(line, 0, sizeof(line)) && read(log, line, sizeof(line) - 1) > 0)
		EXPECT_EQ(NULL, strstr(line, "evsched"));
}

TEST(the_ring_indices_wrap_at_once)
{
	struct raw raw = raw_open(create());
	const uint32_t start = raw.shared->submit_head;

	ASSERT_EQ(start, raw.shared->submit_tail);
	for (int round = 0; round < 20; round++) {
		for (int i = 0; i < 100; i++)
			raw_post(&raw);
		ASSERT_EQ(100, raw_run(&raw));
	}
	EXPECT_LT(raw.shared->submit_head, start);
	EXPECT_EQ(0, raw.shared->invalid);
}

TEST(ids_have_64_bits)
{
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);
	uint64_t own, outside, cut;

	raw.next_id = (1ULL << 32) - 1;
	raw_post(&raw);
	own = raw_post(&raw)->id;
	ASSERT_GE(call(raw.fd, ENTER, EVSCHED_ENTER_NOLEASE), 0);
	outside = send_item(port);
	EXPECT_GT(outside, own);
	cut = (uint32_t)outside;
	EXPECT_EQ(-ENOENT, call(raw.fd, CANCEL, &cut));
	EXPECT_EQ(0, call(raw.fd, CANCEL, &outside));
	EXPECT_EQ(2, raw_run(&raw));
	EXPECT_EQ(-ENOENT, call(raw.fd, CANCEL, &outside));
}

/* Senders in other processes rely on ids, so the owner must not be able to make them repeat. */
TEST(outside_ids_rise_whatever_the_owner_publishes)
{
	static const uint64_t claims[] = { 1000, 0, EVSCHED_ID_MAX - 1, UINT64_MAX, 1 };
	struct raw raw = raw_open(create());
	const int port = port_of(raw.fd);
	int64_t last = 0;

	for (size_t i = 0; i < ARRAY_SIZE(claims); i++) {
		int64_t id;

		raw.shared->next_id = claims[i];
		id = send_item(port);
		EXPECT_GT(id, last);
		EXPECT_EQ(0, id % 2);
		last = id;
	}
}

TEST(loop_ids_are_not_reused)
{
	uint64_t last = 0;

	for (int i = 0; i < 10; i++) {
		struct raw raw = raw_open(create());

		EXPECT_GT(raw.shared->loop, last);
		last = raw.shared->loop;
		raw_close(&raw);
		EXPECT_EQ(-ENOENT, port_of(device(), .id = last));
	}
}

#define RACES 200

/* Shared with the sender. */
struct race {
	uint64_t started;
	uint64_t started_at_post;
	unsigned int posted;
	unsigned int answered;
};

static uint64_t started_at_answer, worst_overtaking;
/* The background tasks are timers, and so pass through the module. */
static bool handed;

static void background(struct evsched_loop *loop, void *arg)
{
	static const struct evsched_item again = { .fn = background, .prio = EVSCHED_BACKGROUND };
	struct race *race = arg;

	__atomic_add_fetch(&race->started, 1, __ATOMIC_SEQ_CST);
	must((handed ? evsched_timer(loop, &again, race, 0, 0) : evsched_post(loop, &again, race)) >
	     0);
}

static void answer(struct evsched_loop *loop, void *arg)
{
	struct race *race = arg;

	started_at_answer = race->started;
	while (__atomic_load_n(&race->posted, __ATOMIC_ACQUIRE) == race->answered)
		sched_yield();
	if (started_at_answer > race->started_at_post + worst_overtaking)
		worst_overtaking = started_at_answer - race->started_at_post;
	if (__atomic_add_fetch(&race->answered, 1, __ATOMIC_RELEASE) == RACES)
		evsched_stop(loop);
}

/* So that a lost post is never rescued by the next. */
static void send_one_by_one(struct race *race, int port)
{
	for (unsigned int i = 1; i <= RACES; i++) {
		must(send_item(port, .prio = EVSCHED_URGENT) > 0);
		race->started_at_post = __atomic_load_n(&race->started, __ATOMIC_SEQ_CST);
		__atomic_store_n(&race->posted, i, __ATOMIC_RELEASE);
		while (__atomic_load_n(&race->answered, __ATOMIC_ACQUIRE) < i)
			sched_yield();
	}
	_exit(0);
}

/* Returns the most background tasks that started between an urgent post and its own start. */
static uint64_t race_against(int waiting)
{
	struct race *race = shared_memory(sizeof(*race));
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));
	pid_t sender;

	evsched_on(loop, EVSCHED_ON_MESSAGE, answer, race);
	for (int i = 0; i < waiting; i++)
		background(loop, race);
	sender = spawn();
	if (!sender)
		send_one_by_one(race, port);
	must(evsched_run(loop) == 1 && !join(sender));
	return worst_overtaking;
}

TEST(a_post_races_with_sleep)
{
	EXPECT_EQ(0, race_against(0));
}

TEST(at_most_one_callback_overtakes_from_a_list)
{
	EXPECT_LE(race_against(10), 1);
}

TEST(at_most_one_callback_overtakes_from_a_lease)
{
	handed = true;
	EXPECT_LE(race_against(4 * EVSCHED_LEASE_ENTRIES), 1);
}

static void set_timer(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	const struct evsched_item urgent = { .label = "timer",
					     .fn = record,
					     .prio = EVSCHED_URGENT };

	must(evsched_timer(loop, &urgent, NULL, MS, 0) > 0);
	sleep_ns(2 * MS);
}

TEST(an_unsent_timer_ends_the_lease)
{
	struct evsched_loop *loop = open_loop();

	/* Timers always pass through the module, so these three arrive as one lease. */
	ASSERT_GT(evsched_timer_at(loop, &(struct evsched_item){ .fn = set_timer }, NULL, 1, 0), 0);
	ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, 2, 0), 0);
	ASSERT_GT(evsched_timer_at(loop, &recorded, NULL, 3, 0), 0);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(3, call_count);
	EXPECT_STREQ("timer", calls[0].label);
}

TEST_HARNESS_MAIN
