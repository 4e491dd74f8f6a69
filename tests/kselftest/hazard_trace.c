// SPDX-License-Identifier: GPL-2.0
/* Observers and policies that arrive and leave while a loop runs. */
#include "support/harness.h"
#include "support/loops.h"
#include "support/probes.h"

#define TRACING	   "/sys/kernel/tracing/"
#define RAN_SWITCH TRACING "events/evsched_probe/evsched_ran/enable"

FIXTURE(tracing)
{
	struct evsched_loop *loop;
};

FIXTURE_SETUP(tracing)
{
	self->loop = open_loop();
	close(open(TRACING "trace", O_WRONLY | O_TRUNC));
}

FIXTURE_TEARDOWN_PARENT(tracing)
{
	EXPECT_EQ(0, write_file(EVENT_SWITCH("."), "0"));
	EXPECT_EQ(0, write_file(RAN_SWITCH, "0"));
}

static int traced(const char *text)
{
	FILE *trace = fopen(TRACING "trace", "r");
	char line[1024];
	int count = 0;

	must(trace);
	while (fgets(line, sizeof(line), trace))
		count += !!strstr(line, text);
	fclose(trace);
	return count;
}

static void enable_starts(struct evsched_loop *loop, void *arg)
{
	must(!write_file(EVENT_SWITCH("evsched_start"), "1"));
}

static const struct evsched_item enabling = { .label = "enabling", .fn = enable_starts };

TEST_F(tracing, starts_in_the_middle_of_a_lease)
{
	ASSERT_GT(evsched_timer_at(self->loop, &enabling, NULL, 1, 0), 0);
	for (int i = 0; i < 20; i++)
		ASSERT_GT(evsched_timer_at(self->loop, &recorded, NULL, 2, 0), 0);
	EXPECT_EQ(0, evsched_run(self->loop));
	EXPECT_EQ(20, traced("recorded"));
}

TEST_F(tracing, starts_while_a_list_runs)
{
	const struct evsched_item job = { .label = "recorded", .fn = record, .kind = EVSCHED_JOB };

	ASSERT_GT(evsched_post(self->loop, &enabling, NULL), 0);
	for (int i = 0; i < 20; i++)
		ASSERT_GT(evsched_post(self->loop, &recorded, NULL), 0);
	EXPECT_EQ(0, evsched_run(self->loop));
	ASSERT_GT(evsched_post(self->loop, &job, NULL), 0);
	EXPECT_EQ(0, evsched_run(self->loop));
	EXPECT_EQ(21, traced("recorded"));
}

static void sleep_2ms(struct evsched_loop *loop, void *arg)
{
	sleep_ns(2 * MS);
}

static uint64_t traced_figure(const char *key, const char *label)
{
	FILE *trace = fopen(TRACING "trace", "r");
	char line[1024] = "";

	must(trace);
	while (!strstr(line, label))
		must(fgets(line, sizeof(line), trace));
	fclose(trace);
	return strtoull(strstr(line, key) + strlen(key), NULL, 0);
}

TEST_F(tracing, ends_alone_time_every_callback)
{
	const struct evsched_item slow = { .label = "slow", .fn = sleep_2ms };
	const struct evsched_item job = { .label = "a-job", .fn = record, .kind = EVSCHED_JOB };
	const struct evsched_item timer = { .label = "a-timer", .fn = sleep_2ms };
	const struct evsched_item last = { "last", sleep_2ms, .prio = EVSCHED_BACKGROUND };
	const struct evsched_item early = { .label = "early", .fn = record, .kind = EVSCHED_TICK };

	evsched_post(self->loop, &early, NULL);
	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_end"), "1"));
	evsched_post(self->loop, &job, NULL);
	evsched_post(self->loop, &slow, NULL);
	for (int i = 0; i < 100; i++)
		evsched_post(self->loop, &recorded, NULL);
	evsched_post(self->loop, &last, NULL);
	EXPECT_EQ(0, evsched_run(self->loop));
	evsched_timer(self->loop, &timer, NULL, MS, 0);
	EXPECT_EQ(0, evsched_run(self->loop));

	EXPECT_EQ(105, traced("evsched_end"));
	EXPECT_EQ(1, traced("kind=job"));
	EXPECT_GE(traced_figure("run_ns=", "label=slow"), 2 * MS);
	EXPECT_GE(traced_figure("wait_ns=", "label=recorded"), 2 * MS);
	EXPECT_GE(traced_figure("run_ns=", "label=last"), 2 * MS);
	EXPECT_GE(traced_figure("run_ns=", "label=a-timer"), 2 * MS);
	EXPECT_EQ(EVSCHED_F_APPROX, traced_figure("flags=", "label=early"));
	EXPECT_EQ(0, traced_figure("flags=", "label=slow"));
}

TEST_F(tracing, a_probe_hears_of_each_end_of_its_loop_without_an_enter)
{
	struct evsched_loop *other = open_loop();
	const uint64_t id = evsched_loop_id(self->loop);

	ASSERT_EQ(0, write_file(RAN_SWITCH, "1"));
	ASSERT_GE(call(device(), PROBE, &id), 0);
	for (int i = 0; i < 100; i++) {
		evsched_post(self->loop, &recorded, NULL);
		evsched_post(other, &recorded, NULL);
	}
	EXPECT_EQ(0, evsched_run(self->loop));
	EXPECT_EQ(0, evsched_run(other));
	EXPECT_EQ(100, traced("evsched_ran"));
	EXPECT_LT(fd_info(evsched_fd(self->loop), "enters"), 50);
}

/* The tracepoint's promise is that it fires in the loop's thread, before the callback. */
static void count_starts(struct evsched_loop *loop, void *arg)
{
	must(traced("counting") == ++*(int *)arg);
}

TEST_F(tracing, a_start_fires_before_its_callback)
{
	const struct evsched_item counting = { .label = "counting", .fn = count_starts };
	int count = 0;

	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_start"), "1"));
	for (int i = 0; i < 3; i++) {
		ASSERT_GT(evsched_post(self->loop, &counting, &count), 0);
		ASSERT_GT(evsched_timer_at(self->loop, &counting, &count, 1, 0), 0);
	}
	EXPECT_EQ(0, evsched_run(self->loop));
	EXPECT_EQ(6, count);
}

TEST_F(tracing, a_note_is_checked_before_it_is_traced)
{
	struct raw raw = raw_open(create());
	struct evsched_slot *note;

	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_start"), "1"));
	for (int valid = 0; valid < 2; valid++) {
		note = note_at(raw.shared, raw.shared->journal_tail);
		memset(note, 0xff, sizeof(*note));
		note->type = EVSCHED_EV_START;
		if (valid)
			note->kind = note->prio = 0;
		__atomic_add_fetch(&raw.shared->journal_tail, 1, __ATOMIC_RELEASE);
		EXPECT_EQ(0, call(raw.fd, ENTER, EVSCHED_ENTER_INSIDE));
		EXPECT_EQ(valid, traced("evsched_start"));
	}
	EXPECT_EQ(0, traced_figure("flags=", "evsched_start") & EVSCHED_F_OUTSIDE);
}

static bool observed(struct raw *raw)
{
	must(raw_run(raw) == 0);
	return raw->shared->status & EVSCHED_STATUS_RECORDED;
}

TEST_F(tracing, ends_with_its_last_user)
{
	struct raw older = raw_open(create());
	const int probe = attach_probe("evsched_end");
	struct raw newer = raw_open(create());

	EXPECT_TRUE(older.shared->status & EVSCHED_STATUS_RECORDED);
	EXPECT_TRUE(observed(&newer));
	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_post"), "1"));
	close(probe);
	EXPECT_TRUE(observed(&older));
	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_post"), "0"));
	EXPECT_TRUE(eventually(!observed(&older) && !observed(&newer)));
}

TEST_F(tracing, keeps_a_label_on_one_line)
{
	ASSERT_EQ(0, write_file(EVENT_SWITCH("evsched_post"), "1"));
	ASSERT_GT(send_item(port_of(evsched_fd(self->loop)), .label = "one\ntwo\033[2J"), 0);
	EXPECT_EQ(1, traced("two"));
	EXPECT_EQ(0, traced("one\n"));
	EXPECT_EQ(0, traced("\033"));
}

/* Posts three tasks, runs them, and returns their places in the order of posting as digits. */
static int order_of_three(struct evsched_loop *loop)
{
	for (uintptr_t i = 1; i <= 3; i++)
		must(evsched_timer_at(loop, &recorded, (void *)i, i, 0) > 0);
	call_count = 0;
	must(run_ready(loop) == 3);
	return 100 * calls[0].payload + 10 * calls[1].payload + calls[2].payload;
}

TEST_F(tracing, a_policy_comes_and_goes)
{
	const int newest_first = attach_policy(3, 3);

	EXPECT_EQ(123, order_of_three(self->loop));
	ASSERT_EQ(0, evsched_set(self->loop, EVSCHED_SET_POLICY, 1));
	EXPECT_EQ(321, order_of_three(self->loop));
	close(newest_first);
	EXPECT_TRUE(eventually(order_of_three(self->loop) == 123));
}

TEST_F(tracing, a_policy_leaves_while_its_tasks_wait)
{
	const int policy = attach_policy(-1, 0);

	ASSERT_EQ(0, evsched_set(self->loop, EVSCHED_SET_POLICY, 1));
	for (int i = 0; i < 600; i++)
		ASSERT_GT(evsched_post(self->loop, &recorded, NULL), 0);
	run_until(self->loop, 10);
	close(policy);
	EXPECT_EQ(0, evsched_run(self->loop));
	ASSERT_EQ(600, call_count);
	for (int i = 1; i < 600; i++)
		EXPECT_GT(calls[i].id, calls[i - 1].id);
}

/* Keys of 2^63 and above count as the highest, so creation decides. */
TEST_F(tracing, a_policy_returns_keys_out_of_range)
{
	attach_policy(3, -1);
	ASSERT_EQ(0, evsched_set(self->loop, EVSCHED_SET_POLICY, 1));
	EXPECT_EQ(123, order_of_three(self->loop));
}

TEST_HARNESS_MAIN
