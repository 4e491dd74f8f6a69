// SPDX-License-Identifier: GPL-2.0
/* Whatever the owner writes to its journal, readers get only well-formed events. */
#include "support/harness.h"
#include "support/loops.h"

FIXTURE(journal)
{
	struct raw raw;
	int reader;
};

FIXTURE_SETUP(journal)
{
	struct evsched_event event;

	self->raw = raw_open(create());
	self->reader = reader_of(self->raw.fd, NONBLOCKING);
	ASSERT_TRUE(next_event(self->reader, EVSCHED_EV_LOOP, &event));
	ASSERT_EQ(0, raw_run(&self->raw));
}

FIXTURE_TEARDOWN(journal)
{
}

/* The watchdog takes notes at any moment, so the tail moves only once they are complete. */
static uint32_t unpublished;

/* Appends a valid note, for the caller to alter. */
static struct evsched_slot *note(struct raw *raw, uint32_t type, uint64_t id)
{
	struct evsched_slot *note = note_at(raw->shared, raw->shared->journal_tail + unpublished++);

	*note = (struct evsched_slot){ .label = "noted", .id = id, .time = now_ns(), .type = type };
	return note;
}

static void publish(struct raw *raw)
{
	__atomic_add_fetch(&raw->shared->journal_tail, unpublished, __ATOMIC_RELEASE);
	unpublished = 0;
}

static struct evsched_event events[2 * EVSCHED_JOURNAL_NOTES + 1];

/* Enters, and returns the number of new events. */
static size_t take(struct raw *raw, int reader)
{
	ssize_t bytes;
	size_t count;

	publish(raw);
	must(!call(raw->fd, ENTER, EVSCHED_ENTER_INSIDE));
	must(raw->shared->journal_head == raw->shared->journal_tail);
	bytes = read(reader, events, sizeof(events));
	count = bytes < 0 ? 0 : bytes / sizeof(events[0]);
	for (size_t i = 0; i < count; i++)
		must(well_formed(&events[i]) && events[i].time <= now_ns());
	return count;
}

TEST_F(journal, a_bad_note_fails_alone)
{
	static const struct {
		uint32_t type;
		uint8_t kind, prio;
	} bad[] = {
		{ 0 },
		{ EVSCHED_EV_FRAME },
		{ EVSCHED_EV_SLEEP },
		{ EVSCHED_EV_WAKE },
		{ EVSCHED_EV_LOOP },
		{ EVSCHED_EV_RUNNING },
		{ EVSCHED_EV_WAITING },
		{ EVSCHED_EV_GAP },
		{ 0x100 + EVSCHED_EV_POST },
		{ UINT32_MAX },
		{ EVSCHED_EV_POST, EVSCHED_KINDS },
		{ EVSCHED_EV_START, 0xff },
		{ EVSCHED_EV_END, EVSCHED_KINDS },
		{ EVSCHED_EV_CANCEL, EVSCHED_JOB, EVSCHED_URGENT },
		{ EVSCHED_EV_START, EVSCHED_PAINT, EVSCHED_URGENT },
		{ EVSCHED_EV_PRIO, EVSCHED_TASK, EVSCHED_PRIOS },
		{ EVSCHED_EV_POST, EVSCHED_TASK, 0xff },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct evsched_slot *spoilt;

		note(&self->raw, EVSCHED_EV_POST, 1);
		spoilt = note(&self->raw, bad[i].type, 3);
		spoilt->kind = bad[i].kind;
		spoilt->prio = bad[i].prio;
		note(&self->raw, EVSCHED_EV_POST, 5);
		ASSERT_EQ(2, take(&self->raw, self->reader))
		{
			TH_LOG("note %zu", i);
		}
		EXPECT_EQ(5, events[1].id);
		EXPECT_EQ(events[0].seq + 1, events[1].seq);
		EXPECT_EQ(i + 1, self->raw.shared->invalid);
	}
}

TEST_F(journal, labels_end_and_have_nothing_behind)
{
	memset(note(&self->raw, EVSCHED_EV_POST, 1)->label, 'x', EVSCHED_LABEL_SIZE);
	memcpy(note(&self->raw, EVSCHED_EV_START, 1)->label, "ab\0left over", 12);
	ASSERT_EQ(2, take(&self->raw, self->reader));
	EXPECT_EQ(EVSCHED_LABEL_SIZE - 1, strlen(events[0].label));
	EXPECT_STREQ("ab", events[1].label);
}

TEST_F(journal, callbacks_neither_overlap_nor_lie_in_the_future)
{
	static const uint64_t times[] = { 0, UINT64_MAX, 1, EVSCHED_TIME_MAX, 0 };
	uint64_t last = self->raw.shared->now - EVSCHED_SEC;

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		struct evsched_slot *start = note(&self->raw, EVSCHED_EV_START, 2 * i + 1);

		start->time = times[i];
		start->due = UINT64_MAX;
	}
	note(&self->raw, EVSCHED_EV_END, 99)->time = 0;
	ASSERT_EQ(2 * ARRAY_SIZE(times), take(&self->raw, self->reader));
	for (size_t i = 0; i < 2 * ARRAY_SIZE(times); i++) {
		EXPECT_EQ(i % 2 ? EVSCHED_EV_END : EVSCHED_EV_START, events[i].type);
		EXPECT_EQ(i | 1, events[i].id);
		EXPECT_GE(events[i].time, last);
		EXPECT_EQ(i % 2 ? events[i].time - last : 0, events[i].value);
		last = events[i].time;
	}
}

TEST_F(journal, a_note_cannot_name_another_sender)
{
	for (uint32_t type = EVSCHED_EV_POST; type <= EVSCHED_EV_CANCEL; type++) {
		struct evsched_slot *forged = note(&self->raw, type, 2);

		forged->flags = 0xffff;
		forged->pid = 1;
		forged->uid = BOB;
	}
	ASSERT_EQ(4, take(&self->raw, self->reader));
	for (int i = 0; i < 4; i++) {
		EXPECT_EQ(getpid(), events[i].pid);
		EXPECT_EQ(0, events[i].uid);
		EXPECT_EQ(0, events[i].flags & (EVSCHED_F_OUTSIDE | EVSCHED_F_CANCELLED |
						EVSCHED_F_DROPPED | EVSCHED_F_STALE));
	}
}

TEST_F(journal, full_ones_of_random_notes_are_taken_across_the_wrap)
{
	const uint32_t start = self->raw.shared->journal_head;
	uint64_t seed = 1;
	size_t count = 0;

	for (int round = 0; round < 20; round++) {
		for (int i = 0; i < EVSCHED_JOURNAL_NOTES; i++) {
			struct evsched_slot *wild = note(&self->raw, 0, 0);

			for (size_t word = 0; word < sizeof(*wild) / 8; word++)
				((uint64_t *)wild)[word] = random_bits(&seed) >>
							   random_below(&seed, 64);
			wild->type %= 8;
			wild->kind %= 8;
			wild->prio %= 8;
		}
		count += take(&self->raw, self->reader);
	}
	EXPECT_GT(count, 100);
	EXPECT_GT(self->raw.shared->invalid, 100);
	EXPECT_LT(self->raw.shared->journal_head, start);
}

TEST_F(journal, an_impossible_tail_breaks_only_that_loop)
{
	struct raw behind = raw_open(create()), healthy = raw_open(create());
	const int port = port_of(self->raw.fd);
	struct evsched_event event;

	self->raw.shared->journal_tail += EVSCHED_JOURNAL_NOTES + 1;
	behind.shared->journal_tail--;
	/* Others who come by take no note, and are served. */
	ASSERT_GT(send_item(port), 0);
	EXPECT_EQ(-EPROTO, raw_run(&self->raw));
	EXPECT_EQ(-EPROTO, raw_run(&behind));
	raw_post(&healthy);
	EXPECT_EQ(1, raw_run(&healthy));
	EXPECT_EQ(1, results_of(port).dropped);
	ASSERT_TRUE(next_event(self->reader, EVSCHED_EV_CANCEL, &event));
	EXPECT_TRUE(event.flags & EVSCHED_F_DROPPED);
	EXPECT_EQ(0, read(self->reader, &event, sizeof(event)));
}

TEST(notes_of_a_loop_that_was_never_recorded_are_passed_over)
{
	struct raw raw = raw_open(create());

	note(&raw, EVSCHED_EV_START, 1);
	publish(&raw);
	raw_post(&raw);
	EXPECT_EQ(1, raw_run(&raw));
	EXPECT_EQ(raw.shared->journal_tail, raw.shared->journal_head);
}

/* A flight recorder stores runs of notes unchecked, and a read has to check them. */
TEST_F(journal, a_flight_recorder_passes_on_only_well_formed_events)
{
	const struct evsched_thresholds never = { EVSCHED_TIME_MAX, EVSCHED_TIME_MAX, UINT32_MAX };
	unsigned int seed = 1;
	size_t seen = 0;

	ASSERT_EQ(0, call(self->reader, FLIGHT, &never));
	for (int round = 1; round <= 400; round++) {
		for (int i = rand_r(&seed) % EVSCHED_JOURNAL_NOTES; i >= 0; i--) {
			struct evsched_slot *next =
				note(&self->raw, i % 2 ? EVSCHED_EV_POST : EVSCHED_EV_START, 1);

			if (rand_r(&seed) % 8 == 0)
				((uint8_t *)next)[rand_r(&seed) % sizeof(*next)] = rand_r(&seed);
		}
		publish(&self->raw);
		ASSERT_EQ(0, call(self->raw.fd, ENTER, EVSCHED_ENTER_INSIDE));
		/* By then the buffer has overwritten itself. */
		for (size_t count = round % 100 == 0; count; seen += count)
			count = take(&self->raw, self->reader);
	}
	EXPECT_GT(seen, 10000);
}

TEST_HARNESS_MAIN
