// SPDX-License-Identifier: GPL-2.0
/* The netlink family: its policies, its replies and its dumps. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

#define SECRET 0x5ec2e75ec2e75ec2ULL

FIXTURE(family)
{
	struct nl_sock *sock;
	struct evsched_loop *loop;
	uint64_t id;
	int port;
};

FIXTURE_SETUP(family)
{
	self->sock = connect_family();
	self->loop = open_loop(.name = "asked");
	self->id = evsched_loop_id(self->loop);
	self->port = port_of(evsched_fd(self->loop));
}

FIXTURE_TEARDOWN(family)
{
}

#define EXPECT_REFUSED(error, result)                \
	do {                                         \
		EXPECT_EQ(error, result);            \
		EXPECT_STRNE("", reply.explanation); \
	} while (0)

static struct nl_msg *with(struct nl_msg *msg, int type, const void *data, size_t size)
{
	must(!nla_put(msg, type, size, data));
	return msg;
}

static struct nl_msg *named(enum evsched_cmd cmd, const char *name)
{
	return with(request(cmd, 0), EVSCHED_A_NAME, name, strlen(name) + 1);
}

TEST_F(family, get)
{
	ASSERT_GT(evsched_post(self->loop, &recorded, NULL), 0);
	ASSERT_GT(send_item(self->port, .kind = EVSCHED_JOB), 0);
	ASSERT_GT(evsched_watch(self->loop, &recorded, NULL, eventfd(0, 0), POLLIN, 0), 0);
	ASSERT_EQ(2, run_ready(self->loop));

	ASSERT_EQ(0, transact(self->sock, named(EVSCHED_CMD_GET, "asked")));
	EXPECT_EQ(self->id, reply.value[EVSCHED_A_ID]);
	EXPECT_STREQ("asked", reply.name);
	EXPECT_STREQ("hazard_netlink", reply.comm);
	EXPECT_EQ(getpid(), reply.value[EVSCHED_A_PID]);
	EXPECT_EQ(gettid(), reply.value[EVSCHED_A_TID]);
	EXPECT_EQ(EVSCHED_STATE_OUTSIDE, reply.value[EVSCHED_A_STATE]);
	EXPECT_FALSE(reply.value[EVSCHED_A_OBSERVED]);
	EXPECT_EQ(1, reply.ran[EVSCHED_TASK]);
	EXPECT_EQ(1, reply.ran[EVSCHED_JOB]);
	EXPECT_EQ(1, reply.counters[EVSCHED_C_OUTSIDE]);
	EXPECT_EQ(1, reply.counters[EVSCHED_C_PORTS]);
	EXPECT_EQ(1, reply.counters[EVSCHED_C_WATCHES]);
	EXPECT_EQ(EVSCHED_ITEMS_DEFAULT, reply.counters[EVSCHED_C_MAX_ITEMS]);
	EXPECT_GT(reply.counters[EVSCHED_C_MEMORY], sizeof(struct evsched_shared));
	EXPECT_EQ(EVSCHED_LONG_TASK_DEFAULT, reply.settings[EVSCHED_SET_LONG_TASK]);
}

TEST_F(family, refuses_malformed_requests_with_a_reason)
{
	static const enum evsched_cmd commands[] = { EVSCHED_CMD_GET, EVSCHED_CMD_PENDING };
	struct nl_sock *sock = self->sock;
	const uint32_t word = 1;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const enum evsched_cmd cmd = commands[i];

		EXPECT_REFUSED(-EINVAL, transact(sock, request(cmd, 0)));
		EXPECT_REFUSED(-ENOENT, transact(sock, request(cmd, self->id + 1)));
		EXPECT_REFUSED(-ENOENT, transact(sock, named(cmd, "missing")));
		EXPECT_REFUSED(-EINVAL,
			       transact(sock, named(cmd, "abcdefghijklmnopqrstuvwxyzabcdef")));
		EXPECT_REFUSED(-EINVAL,
			       transact(sock, with(request(cmd, 0), EVSCHED_A_ID, &word, 4)));
		EXPECT_REFUSED(-EINVAL,
			       transact(sock, with(request(cmd, self->id), 999, &word, 4)));
		EXPECT_REFUSED(-EINVAL, transact(sock, with(request(cmd, self->id), EVSCHED_A_STATE,
							    &word, 4)));
	}
	EXPECT_EQ(-EOPNOTSUPP, transact(sock, request(EVSCHED_CMD_UNSPEC, self->id)));
	EXPECT_EQ(-EOPNOTSUPP, transact(sock, request(EVSCHED_CMD_ALERT, self->id)));
	EXPECT_EQ(-EOPNOTSUPP, transact(sock, request(EVSCHED_CMD_ALERT + 1, self->id)));
	EXPECT_REFUSED(-EINVAL, transact(sock, request(EVSCHED_CMD_SET, self->id)));
	EXPECT_REFUSED(-EINVAL, transact(sock, request(EVSCHED_CMD_CANCEL, self->id)));
	EXPECT_REFUSED(-EINVAL, transact(sock, with(request(EVSCHED_CMD_CANCEL, self->id),
						    EVSCHED_A_ITEM_IDS, "twelve bytes", 12)));
}

TEST_F(family, set_checks_each_range)
{
	static const struct {
		enum evsched_setting setting;
		uint64_t min, max;
	} ranges[] = {
		{ EVSCHED_SET_HIDDEN, 0, 1 },
		{ EVSCHED_SET_FRAME_PERIOD, MS, EVSCHED_SEC },
		{ EVSCHED_SET_LONG_TASK, 10 * MS, HOUR },
		{ EVSCHED_SET_STARVED, 10 * MS, HOUR },
	};
	struct nl_sock *sock = self->sock;

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		const int setting = ranges[i].setting;

		EXPECT_EQ(0, set_loop(sock, self->id, setting, ranges[i].min));
		EXPECT_EQ(0, set_loop(sock, self->id, setting, ranges[i].max));
		EXPECT_REFUSED(-EINVAL, set_loop(sock, self->id, setting, ranges[i].min - 1));
		EXPECT_REFUSED(-EINVAL, set_loop(sock, self->id, setting, ranges[i].max + 1));
		ASSERT_EQ(0, get_loop(sock, self->id));
		EXPECT_EQ(ranges[i].max, reply.settings[setting]);
	}
	EXPECT_REFUSED(-EINVAL, set_loop(sock, self->id, EVSCHED_SETTINGS, 0));
	EXPECT_REFUSED(-EINVAL, set_loop(sock, self->id, EVSCHED_SET_PAINT, 1));
	EXPECT_REFUSED(-EINVAL, set_loop(sock, self->id, EVSCHED_SET_EXTERNAL_VSYNC, 1));
}

TEST_F(family, set_applies_all_or_none)
{
	struct nl_msg *msg = request(EVSCHED_CMD_SET, self->id);
	struct nlattr *nest = nla_nest_start(msg, EVSCHED_A_SETTINGS | NLA_F_NESTED);

	nla_put_u64(msg, EVSCHED_SET_HIDDEN, 1);
	nla_put_u64(msg, EVSCHED_SET_POLICY, 1);
	nla_nest_end(msg, nest);
	EXPECT_REFUSED(-EOPNOTSUPP, transact(self->sock, msg));
	ASSERT_EQ(0, get_loop(self->sock, self->id));
	EXPECT_EQ(0, reply.settings[EVSCHED_SET_HIDDEN]);
}

TEST(showing_a_loop_wakes_it)
{
	const struct server server = start_server("hidden", 0);
	struct nl_sock *sock = connect_family();
	const int port = port_of(device(), .id = server.id);

	ASSERT_EQ(0, set_loop(sock, server.id, EVSCHED_SET_HIDDEN, 1));
	ASSERT_GT(send_item(port, .kind = EVSCHED_FRAME), 0);
	sleep_ns(3 * EVSCHED_FRAME_PERIOD_DEFAULT);
	EXPECT_EQ(1, results_of(port).pending);
	ASSERT_EQ(0, set_loop(sock, server.id, EVSCHED_SET_HIDDEN, 0));
	EXPECT_TRUE(eventually(results_of(port).ran == 1));
	EXPECT_TRUE(eventually(state_of(sock, server.id) == EVSCHED_STATE_SLEEPING));
	kill_and_join(server.pid);
}

TEST_F(family, pending_lists_items_wherever_they_are_but_no_payload)
{
	void *const secret = (void *)(uintptr_t)SECRET;
	int64_t ids[4];

	ids[3] = evsched_timer(self->loop, &recorded, secret, HOUR, 0);
	run_ready(self->loop);
	ids[2] = evsched_timer(self->loop, &recorded, secret, HOUR / 2, 0);
	ids[0] = evsched_post(self->loop, &recorded, secret);
	ids[1] = send_item(self->port, .label = "outside", .payload = SECRET);

	ASSERT_EQ(0, get_pending(self->sock, self->id));
	ASSERT_EQ(4, reply.item_count);
	EXPECT_EQ(4, reply.waiting[EVSCHED_TASK]);
	for (int i = 0; i < 4; i++) {
		EXPECT_EQ(ids[i], reply.items[i].id);
		EXPECT_EQ(EVSCHED_EV_WAITING, reply.items[i].type);
		EXPECT_STREQ(i == 1 ? "outside" : "recorded", reply.items[i].label);
	}
	EXPECT_EQ(NULL, memmem(&reply, sizeof(reply), &secret, sizeof(secret)));
}

TEST_F(family, pending_marks_a_cut_list)
{
	int64_t earliest;

	for (int i = 0; i < EVSCHED_PENDING_MAX; i++)
		ASSERT_GT(send_item(self->port, .time = HOUR), 0);
	ASSERT_EQ(0, get_pending(self->sock, self->id));
	EXPECT_EQ(EVSCHED_PENDING_MAX, reply.item_count);
	EXPECT_FALSE(reply.value[EVSCHED_A_CUT]);
	earliest = send_item(self->port, .time = HOUR / 2);
	ASSERT_EQ(0, get_pending(self->sock, self->id));
	EXPECT_EQ(EVSCHED_PENDING_MAX, reply.item_count);
	EXPECT_TRUE(reply.value[EVSCHED_A_CUT]);
	EXPECT_EQ(earliest, reply.items[0].id);
}

TEST(pending_sees_into_a_hang)
{
	const struct server server = start_server("hung", 0);
	struct evsched_message batch[] = { { .label = "before" },
					   { .label = "hang", .payload = SECRET },
					   { .label = "after" } };
	struct nl_sock *sock = connect_family();
	const uint64_t posted = now_ns();

	ASSERT_EQ(0, send_batch(port_of(device(), .id = server.id), batch, ARRAY_SIZE(batch)));
	ASSERT_TRUE(eventually(!get_pending(sock, server.id) && reply.running.id == batch[1].id &&
			       reply.running.value >= 20 * MS));
	EXPECT_LE(reply.running.value, now_ns() - posted);
	EXPECT_EQ(EVSCHED_STATE_RUNNING, reply.value[EVSCHED_A_STATE]);
	EXPECT_STREQ("hang", reply.running.label);
	EXPECT_EQ(0, reply.running.payload);
	ASSERT_EQ(1, reply.item_count);
	EXPECT_STREQ("after", reply.items[0].label);
	kill_and_join(server.pid);
}

static void fill_randomly(void *memory, size_t size, uint64_t *seed)
{
	for (size_t i = 0; i < size / 8; i++)
		((uint64_t *)memory)[i] = random_bits(seed) >> random_below(seed, 64);
}

TEST(what_the_owner_publishes_is_only_a_hint)
{
	struct nl_sock *sock = connect_family();
	const uint64_t start = now_ns();
	struct raw raw = raw_open(create());
	const uint64_t id = raw.shared->loop;
	uint64_t seed = 1;

	for (int round = 0; round < 20; round++) {
		struct evsched_slot *table = own_slot(raw.shared, 0);

		fill_randomly(raw.shared, sizeof(*raw.shared), &seed);
		fill_randomly(table, EVSCHED_WINDOW_SLOTS * sizeof(*table), &seed);
		/* Valid kinds and ranks, so that some slots are listed at all. */
		for (size_t i = 0; i < EVSCHED_WINDOW_SLOTS; i++) {
			table[i].kind %= 8;
			table[i].prio %= 8;
		}
		if (round % 2)
			raw.shared->current_slot = raw.shared->base + EVSCHED_TABLE_OFFSET +
						   round * sizeof(*table);
		ASSERT_EQ(0, get_pending(sock, id));
		EXPECT_EQ(id, reply.value[EVSCHED_A_ID]);
		EXPECT_LE(reply.running.value, now_ns() - start);
		ASSERT_GT(reply.item_count, 0);
		reply.items[0] = reply.running;
		for (unsigned int i = 0; i < reply.item_count; i++) {
			ASSERT_LT(reply.items[i].kind, EVSCHED_KINDS);
			ASSERT_LT(reply.items[i].flags, EVSCHED_F_VIRTUAL);
			ASSERT_LT(reply.items[i].prio & EVSCHED_PRIO_MASK, EVSCHED_PRIOS);
			EXPECT_EQ(0, reply.items[i].label[EVSCHED_LABEL_SIZE - 1]);
		}
	}
}

TEST_F(family, cancel_lists_what_it_cancelled)
{
	static int64_t ids[EVSCHED_CANCEL_MAX + 1];

	ids[0] = evsched_post(self->loop, &recorded, NULL);
	ids[1] = evsched_timer(self->loop, &recorded, NULL, HOUR, 0);
	ASSERT_EQ(1, run_ready(self->loop));
	ids[2] = evsched_post(self->loop, &recorded, NULL);
	ids[3] = evsched_timer(self->loop, &recorded, NULL, 0, 0);
	ids[4] = send_item(self->port);
	ids[5] = evsched_watch(self->loop, &recorded, NULL, eventfd(1, 0), POLLIN, 0);
	ids[6] = ids[4];
	ids[7] = -1;

	EXPECT_REFUSED(-EINVAL, cancel_items(self->sock, self->id, ids, EVSCHED_CANCEL_MAX + 1));
	ASSERT_EQ(0, cancel_items(self->sock, self->id, ids, EVSCHED_CANCEL_MAX));
	ASSERT_EQ(5, reply.id_count);
	EXPECT_EQ(0, memcmp(reply.ids, &ids[1], 5 * sizeof(ids[0])));
	EXPECT_EQ(0, run_ready(self->loop));
	EXPECT_EQ(1, results_of(self->port).cancelled);
	for (int i = 0; i < 6; i++)
		EXPECT_EQ(-ENOENT, evsched_cancel(self->loop, ids[i]));
}

TEST(only_one_of_two_cancels_is_told_that_it_won)
{
	struct evsched_loop *loop = open_loop();
	struct nl_sock *sock = connect_family();

	for (int sent = 0; sent < 2; sent++) {
		const int64_t id = evsched_timer(loop, &recorded, NULL, HOUR, 0);

		if (sent)
			run_ready(loop);
		ASSERT_EQ(0, evsched_cancel(loop, id));
		ASSERT_EQ(0, get_pending(sock, evsched_loop_id(loop)));
		EXPECT_EQ(0, reply.item_count);
		ASSERT_EQ(0, cancel_items(sock, evsched_loop_id(loop), &id, 1));
		EXPECT_EQ(0, reply.id_count);
	}
}

#define ROUNDS 40
#define RIVALS 96

struct contest {
	int64_t ids[RIVALS];
	unsigned int ran[RIVALS];
	unsigned int cancelled[RIVALS];
};

static void count_run(struct evsched_loop *loop, void *contest)
{
	struct contest *c = contest;
	struct evsched_call current;

	must(!evsched_current(loop, &current));
	for (int i = 0; i < RIVALS; i++)
		c->ran[i] += c->ids[i] == current.id;
	/* Without this, all would have run before one request got through. */
	if (current.id % 4 == 1)
		sleep_ns(50 * EVSCHED_USEC);
}

static void cancel_rounds(struct contest *contest, uint64_t id)
{
	struct nl_sock *sock = connect_family();

	for (int round = 0; round < ROUNDS; round++) {
		await(2 * round + 1);
		for (int i = round % 3; i < RIVALS; i += 7) {
			must(!cancel_items(sock, id, &contest->ids[i], 1));
			contest->cancelled[i] += reply.id_count;
		}
		reach(2 * round + 2);
	}
}

TEST_F(family, a_cancel_races_with_the_start)
{
	struct contest *contest = shared_memory(sizeof(*contest));
	const struct evsched_item item = { .fn = count_run };
	unsigned int cancelled = 0;
	pid_t canceller;

	evsched_on(self->loop, EVSCHED_ON_MESSAGE, count_run, contest);
	in_child(canceller)
		cancel_rounds(contest, self->id);
	for (int round = 0; round < ROUNDS; round++) {
		memset(contest, 0, sizeof(*contest));
		for (int i = 0; i < RIVALS; i++)
			contest->ids[i] = round % 3 == 0 ?
						  evsched_post(self->loop, &item, contest) :
					  round % 3 == 1 ?
						  evsched_timer(self->loop, &item, contest, 0, 0) :
						  send_item(self->port);
		reach(2 * round + 1);
		run_ready(self->loop);
		await(2 * round + 2);
		for (int i = 0; i < RIVALS; i++) {
			ASSERT_EQ(1, contest->ran[i] + contest->cancelled[i]);
			cancelled += contest->cancelled[i];
		}
	}
	EXPECT_EQ(0, join(canceller));
	EXPECT_GT(cancelled, 0);
}

TEST(loops_come_and_go_during_a_dump)
{
	struct nl_sock *sock = connect_family();
	struct raw loops[120];
	uint64_t first;
	int parts = 1;

	for (size_t i = 0; i < ARRAY_SIZE(loops); i++)
		loops[i] = raw_open(create(.port_items = 1));
	first = loops[0].shared->loop;
	dump_start(sock);
	ASSERT_TRUE(dump_part(sock));
	ASSERT_LT(reply.id_count, ARRAY_SIZE(loops));

	/* The dump is waiting for its reader, and must hold nothing that these need. */
	for (size_t i = 0; i < ARRAY_SIZE(loops); i += 2) {
		raw_close(&loops[i]);
		ASSERT_GE(create(.port_items = 1), 0);
	}
	while (dump_part(sock))
		parts++;
	EXPECT_GT(parts, 1);
	for (uint64_t id = first; id < first + ARRAY_SIZE(loops); id++) {
		int seen = 0;

		for (unsigned int i = 0; i < reply.id_count; i++)
			seen += reply.ids[i] == id;
		EXPECT_LE(seen, 1);
		EXPECT_GE(seen, (id - first) % 2);
	}
}

TEST(subscribers_of_one_user_are_limited)
{
	struct nl_sock *last = NULL, *extra = connect_family();

	for (int i = 0; i < EVSCHED_USER_SUBSCRIBERS_MAX; i++)
		last = subscribe();
	EXPECT_EQ(0, transact(last, request(EVSCHED_CMD_SUBSCRIBE, 0)));
	EXPECT_REFUSED(-ENOSPC, transact(extra, request(EVSCHED_CMD_SUBSCRIBE, 0)));
	nl_socket_free(last);
	EXPECT_EQ(0, transact(extra, request(EVSCHED_CMD_SUBSCRIBE, 0)));
}

TEST_HARNESS_MAIN
