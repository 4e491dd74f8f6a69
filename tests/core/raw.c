// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of the core that libevsched alone cannot reach: rings that no library would write,
 * and the calls that only the module makes.
 */
#include "host.h"

#include "core/ring.h"

TEST(a_bad_submission_fails_alone)
{
	const struct evsched_entry bad[] = {
		ENTRY(0, 0),
		ENTRY(EVSCHED_OP_RETIME + 1, 0),
		ENTRY(EVSCHED_OP_POST, 0),
		ENTRY(EVSCHED_OP_POST, CAPACITY),
		{ .op = EVSCHED_OP_POST, .slot = 2, .id = 4 },
		{ .op = EVSCHED_OP_POST, .slot = 2, .id = EVSCHED_ID_MAX + 1 },
		ENTRY(EVSCHED_OP_POST, 2, .due = EVS_NEVER + 1),
		ENTRY(EVSCHED_OP_POST, 2, .flags = EVSCHED_F_OUTSIDE),
		ENTRY(EVSCHED_OP_POST, 2, .flags = EVSCHED_F_WATCH),
		ENTRY(EVSCHED_OP_POST, 2, .kind = EVSCHED_PAINT),
		ENTRY(EVSCHED_OP_POST, 2, .prio = 200),
		ENTRY(EVSCHED_OP_POST, 2, .kind = EVSCHED_JOB, .flags = EVSCHED_F_TIMER),
		ENTRY(EVSCHED_OP_POST, 2, .kind = EVSCHED_IDLE, .extra = EVS_NEVER + 1),
		ENTRY(EVSCHED_OP_POST, 2, .flags = EVSCHED_F_INTERVAL, .extra = 1),
		ENTRY(EVSCHED_OP_POST, 2, .flags = EVSCHED_F_INTERVAL, .extra = EVS_NEVER + 1),
		ENTRY(EVSCHED_OP_CANCEL, 2),
		{ .op = EVSCHED_OP_CANCEL, .slot = 0, .id = 99 },
		ENTRY(EVSCHED_OP_PRIO, 0, .prio = EVSCHED_PRIOS),
		ENTRY(EVSCHED_OP_PRIO, 1, .prio = EVSCHED_URGENT),
	};

	open_core(0);
	POST(0);
	POST(1, .kind = EVSCHED_JOB);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		submit(bad[i]);
		EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
		ASSERT_EQ(i + 1, shared.invalid);
	}
	EXPECT_EQ(3, run_one());
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(0, run_one());
}

TEST(bad_flags_and_impossible_indices)
{
	open_core(0);
	EXPECT_EQ(-EINVAL, enter(EVSCHED_ENTER_FLAGS + 1));
	EXPECT_EQ(-EINVAL, enter(EVSCHED_ENTER_INSIDE));
	shared.submit_tail += EVSCHED_SUBMIT_ENTRIES + 1;
	EXPECT_EQ(-EPROTO, enter(0));
}

static int check_name(const char *name)
{
	struct evsched_create config = { .version = EVSCHED_ABI_VERSION };

	memcpy(config.name, name, strnlen(name, sizeof(config.name)));
	return evs_check_config(&config);
}

TEST(configs)
{
	EXPECT_EQ(-EPROTO, evs_check_config(&(struct evsched_create){ .version = 0 }));
	EXPECT_EQ(-EINVAL,
		  evs_check_config(&(struct evsched_create){ EVSCHED_ABI_VERSION, .pad = 1 }));
	EXPECT_EQ(0, check_name("0aZ_-.9"));
	EXPECT_EQ(-EINVAL, check_name("09"));
	EXPECT_EQ(-EINVAL, check_name("a{"));
	EXPECT_EQ(-EINVAL, check_name("a b"));
	EXPECT_EQ(-ENAMETOOLONG, check_name("a2345678901234567890123456789012"));
}

TEST(an_outside_cancel_finds_an_item_wherever_it_is)
{
	u64 ran[EVSCHED_KINDS], waiting[EVSCHED_KINDS];

	open_core(0);
	POST(0);
	POST(1);
	POST(2, .prio = EVSCHED_BACKGROUND);
	POST(3, .prio = EVSCHED_BACKGROUND);
	EXPECT_EQ(1, run_one());
	POST(4);
	submit(ENTRY(EVSCHED_OP_CANCEL, 3));
	*evs_pool_entry(&shared, 11) = ENTRY(0, 5);
	EXPECT_EQ(4, count_pending());
	evs_count(&core, ran, waiting);
	EXPECT_EQ(1, ran[EVSCHED_TASK]);
	EXPECT_EQ(3, waiting[EVSCHED_TASK]);

	EXPECT_FALSE(cancel_from_outside(1)); /* has started */
	EXPECT_TRUE(cancel_from_outside(3)); /* leased */
	EXPECT_TRUE(cancel_from_outside(5)); /* queued */
	EXPECT_FALSE(cancel_from_outside(7)); /* its owner was first */
	EXPECT_TRUE(cancel_from_outside(9)); /* in the ring */
	EXPECT_TRUE(cancel_from_outside(11)); /* in the pool */
	EXPECT_FALSE(cancel_from_outside(5));
	EXPECT_EQ(11 | EVSCHED_ID_CANCELLED, evs_pool_entry(&shared, 11)->id);
	EXPECT_EQ(0, count_pending());

	/* A notice that is lent and not taken comes again; one that the owner cancels does not. */
	EXPECT_EQ(0, enter(0));
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.lease_level);
	submit(ENTRY(EVSCHED_OP_PRIO, 1, .prio = EVSCHED_URGENT));
	submit(ENTRY(EVSCHED_OP_CANCEL, 2));
	EXPECT_EQ(3, run_one());
	EXPECT_EQ(9, run_one());
	EXPECT_EQ(0, run_one());
	EXPECT_EQ(4, core.counters.cancelled);
	EXPECT_EQ(0, shared.invalid);
}

TEST(a_running_interval_can_be_cancelled_from_outside)
{
	open_core(0);
	POST(0, .flags = EVSCHED_F_TIMER | EVSCHED_F_INTERVAL, .extra = EVSCHED_INTERVAL_MIN);
	EXPECT_EQ(1, run_one());
	EXPECT_TRUE(cancel_from_outside(1));
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.lease_level);
	evs_set_time(&core, 10 * EVSCHED_INTERVAL_MIN);
	EXPECT_EQ(0, run_one());
}

TEST(what_runs)
{
	struct evs_body body;

	open_core(0);
	EXPECT_FALSE(evs_running(&core, &body));
	POST(0, .payload = 42);
	run_one();
	ASSERT_TRUE(evs_running(&core, &body));
	EXPECT_EQ(42, body.payload);

	*evs_pool_entry(&shared, 3) = ENTRY(0, 1, .payload = 43, .flags = EVSCHED_F_OUTSIDE);
	shared.running = 3;
	shared.in_lease = 0;
	ASSERT_TRUE(evs_running(&core, &body));
	EXPECT_EQ(43, body.payload);
	EXPECT_EQ(EVSCHED_F_APPROX, body.flags);
	evs_pool_entry(&shared, 3)->kind = 200;
	EXPECT_FALSE(evs_running(&core, &body));
}

TEST(a_policy_orders_tasks_until_nobody_answers)
{
	const unsigned int tasks = EVS_WORK_BATCH + 10;

	open_core(0);
	policy_attached = true;
	evs_set_observed(&core, true);
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	for (unsigned int n = 0; n < tasks; n++) {
		POST(n, .deadline_us = n == 7);
		EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	}
	POST(tasks, .kind = EVSCHED_JOB);
	EXPECT_EQ(2 * tasks + 1, run_one());
	EXPECT_EQ(15, run_one());
	EXPECT_EQ(2 * tasks - 1, run_one());
	EXPECT_EQ(1, policy_ran);

	policy_attached = false;
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(0, core.settings[EVSCHED_SET_POLICY]);
	evs_apply_setting(&core, EVSCHED_SET_POLICY, 1);
	EXPECT_EQ(3, run_one());
}

TEST(bad_watches)
{
	struct evs_watch watch = {};

	open_core(0);
	EXPECT_EQ(-EINVAL, evs_check_watch(&(struct evsched_watch){ ENTRY(0, 0), .pad = 1 }));
	EXPECT_EQ(-EINVAL,
		  evs_check_watch(&(struct evsched_watch){ ENTRY(0, 0, .kind = EVSCHED_JOB) }));
	EXPECT_EQ(-EINVAL, evs_check_watch(&(struct evsched_watch){
				   ENTRY(0, 0, .flags = EVSCHED_F_TIMER) }));
	EXPECT_EQ(-EINVAL, add_watch(&watch, CAPACITY, 0));
	EXPECT_EQ(0, add_watch(&watch, 0, 0));
	EXPECT_EQ(-EINVAL, add_watch(&watch, 0, 0));
}

TEST(a_watch_that_is_stale_and_then_broken)
{
	struct evs_watch watch = {};

	open_core(0);
	evs_set_observed(&core, true);
	ASSERT_EQ(0, add_watch(&watch, 0, 0));
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(EVSCHED_ID_TAKEN, run_one());
	EXPECT_EQ(EVSCHED_EV_CANCEL, last_event.type);
	EXPECT_TRUE(last_event.flags & EVSCHED_F_STALE);
	EXPECT_EQ(0, run_one());

	watch.broken = true;
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(POLLERR | POLLHUP, shared.lease[0].extra);
	EXPECT_EQ(1, run_one());
	EXPECT_EQ(EVSCHED_LEVEL_ENTER, shared.lease_level);
	EXPECT_EQ(1, watches_ended);
	evs_wake_watch(&core, &watch);
	EXPECT_EQ(0, run_one());
}

TEST(a_senders_clock_is_turned_into_the_loops)
{
	const struct evsched_message timer = { .flags = EVSCHED_F_TIMER, .time = 1000 };

	open_core(0);
	evs_set_observed(&core, true);
	EXPECT_EQ(0, send_one(timer, 500));
	EXPECT_EQ(1500, last_event.due);
	EXPECT_EQ(0, send_one(timer, -5000));
	EXPECT_EQ(0, last_event.due);
	EXPECT_EQ(0, enter(EVSCHED_ENTER_NOLEASE));
	EXPECT_EQ(1500, core.armed);
	evs_deadline_passed(&core);
	EXPECT_TRUE(shared.status & EVS_ENTER);
}

TEST(a_loop_that_dies_in_a_callback_ends_each_item_once)
{
	open_core(0);
	evs_set_observed(&core, true);
	EXPECT_EQ(0, send_one((struct evsched_message){}, 0));
	EXPECT_EQ(0, send_one((struct evsched_message){}, 0));
	run_one();
	drop_all();
	EXPECT_EQ(2, results.dropped);
	EXPECT_EQ(1, event_counts[EVSCHED_EV_END]);
	EXPECT_EQ(1, event_counts[EVSCHED_EV_CANCEL]);
}

TEST(a_full_event_buffer_leaves_a_gap)
{
	struct evsched_event buffer[4];
	struct evs_ring ring = { .buffer = buffer, .size = ARRAY_SIZE(buffer) };

	for (u64 seq = 1; seq <= 6; seq++) {
		EXPECT_EQ(seq <= 2, evs_snapshot_has_room(&ring));
		EXPECT_EQ(seq <= 4, !!evs_ring_put(&ring, &(struct evsched_event){ .seq = seq }));
	}
	EXPECT_EQ(EVSCHED_F_CUT, buffer[0].flags);
	evs_ring_consume(&ring, 1);
	EXPECT_EQ(NULL, evs_ring_put(&ring, &(struct evsched_event){ .seq = 7 }));
	evs_ring_consume(&ring, evs_ring_run(&ring));
	EXPECT_EQ(EVSCHED_EV_GAP, evs_ring_first(&ring)->type);
	EXPECT_EQ(5, evs_ring_first(&ring)->seq);
	EXPECT_EQ(3, evs_ring_first(&ring)->value);
}

static u32 below(u32 limit)
{
	return lrand48() % limit;
}

/* Mostly small, so that it is often valid. */
static u64 wild(void)
{
	static const u64 edges[] = { EVSCHED_INTERVAL_MIN, 1000000, EVS_NEVER, ~0ULL,
				     EVSCHED_ID_MAX };

	return below(3) ? below(4) : edges[below(ARRAY_SIZE(edges))];
}

static void scribble(void)
{
	u64 *words = (u64 *)&shared;
	const size_t header = offsetof(struct evsched_shared, submit) / sizeof(*words);
	const u32 tail = shared.submit_tail;

	if (below(2))
		words[below(header)] = wild();
	else
		((u64 *)shared.lease)[below(3 * sizeof(shared.lease[0]) / sizeof(*words))] = wild();
	if (below(50))
		shared.submit_tail = tail;
}

static void misbehave(struct evs_watch *watch)
{
	const u32 slot = below(12), setting = below(EVSCHED_SETTINGS);
	const u8 kind = below(2) ? 0 : below(6), prio = kind ? 0 : below(7);
	const u64 value = wild();
	u64 ran[EVSCHED_KINDS], waiting[EVSCHED_KINDS];
	struct evs_body body;

	switch (below(14)) {
	case 0 ... 2:
		submit(ENTRY(below(2) ? EVSCHED_OP_POST : below(6), slot, .kind = kind,
			     .prio = prio, .flags = below(2) ? 0 : below(4), .due = wild(),
			     .extra = value));
		break;
	case 3 ... 4:
		enter(below(2) ? 0 : below(EVSCHED_ENTER_FLAGS + 1));
		break;
	case 5 ... 6:
		start_next();
		break;
	case 7:
		scribble();
		break;
	case 8:
		send_one((struct evsched_message){ .kind = kind,
						   .prio = prio,
						   .flags = kind == EVSCHED_JOB ? EVSCHED_F_KEYED :
										  0,
						   .time = below(2) ? 0 : wild(),
						   .period = below(2) ? 0 : value },
			 0);
		break;
	case 9:
		cancel_from_outside(below(2) ? 2 * slot + 1 : core.outside_id);
		break;
	case 10:
		if (!evs_check_setting(setting, value))
			evs_apply_setting(&core, setting, value);
		evs_vsync(&core);
		break;
	case 11:
		if (!watch->item) {
			*watch = (struct evs_watch){};
			add_watch(watch, slot, below(2));
		}
		watch->revents = below(2);
		evs_wake_watch(&core, watch);
		break;
	case 12:
		evs_set_observed(&core, below(2));
		policy_attached = below(8);
		evs_count(&core, ran, waiting);
		evs_running(&core, &body);
		break;
	default:
		shared.clock += below(20000000);
		evs_set_time(&core, core.now + below(20000000));
	}
}

/* Under the sanitizers. Whatever the owner writes, the core's own books must balance. */
TEST(a_hostile_owner_harms_only_its_own_order)
{
	for (int seed = 1; seed <= 1000; seed++) {
		struct evs_watch watches[2] = {};

		srand48(seed);
		open_core(seed % 2 ? EVSCHED_LOOP_VIRTUAL : 0);
		for (int step = 0; step < 300; step++)
			misbehave(&watches[below(2)]);
		drop_all();
		for (int kind = 0; kind < EVSCHED_KINDS; kind++) {
			ASSERT_EQ(0, core.counters.pending[kind])
			TH_LOG("seed %d, kind %d", seed, kind);
		}
		ASSERT_EQ(0, core.listed | core.heaped | core.outside_count)
		TH_LOG("seed %d", seed);
		ASSERT_EQ(results.accepted, results.ran + results.cancelled + results.dropped);
		ASSERT_EQ(1, sender.users);
	}
}

TEST_HARNESS_MAIN
