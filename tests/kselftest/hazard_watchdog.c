// SPDX-License-Identifier: GPL-2.0
/*
 * The four alerts, and silence where there is no cause. Each cause lasts until its alert has
 * arrived, which also shows that alerts are raised while it goes on.
 */
#include <sys/ptrace.h>

#include "support/harness.h"
#include "support/netlink.h"

#define THRESHOLD (30 * MS)

static struct nl_sock *alerts;

/* Posts itself again. */
static void chain(struct evsched_loop *loop, void *item)
{
	must(evsched_post(loop, item, item) > 0);
}

static void hang(struct evsched_loop *loop, void *arg)
{
	reach(1);
	await(2);
}

static const struct evsched_item hanging = { .label = "hang", .fn = hang };
static const struct evsched_item quick = { .label = "quick", .fn = record };

/* Runs a loop with these items in a child. Only the given setting can raise an alert soon. */
static struct server start(int setting, uint64_t value, const struct evsched_item *const *items)
{
	struct server *server = shared_memory(sizeof(*server));
	pid_t pid;

	alerts = subscribe();
	pid = spawn();
	if (!pid) {
		struct evsched_loop *loop = open_loop(.name = "watched");

		must(!evsched_set(loop, EVSCHED_SET_LONG_TASK, HOUR));
		must(!evsched_set(loop, EVSCHED_SET_STARVED, HOUR));
		must(!evsched_set(loop, setting, value));
		for (; *items; items++)
			must(evsched_post(loop, *items, (void *)*items) > 0);
		__atomic_store_n(&server->id, evsched_loop_id(loop), __ATOMIC_RELEASE);
		_exit(evsched_run(loop));
	}
	must(eventually(__atomic_load_n(&server->id, __ATOMIC_ACQUIRE)));
	server->pid = pid;
	return *server;
}

#define ITEMS(...) ((const struct evsched_item *const[]){ __VA_ARGS__, NULL })

static bool alert_about(enum evsched_alert type, const char *label)
{
	while (next_alert(alerts, type, PATIENCE))
		if (!strcmp(reply.running.label, label))
			return true;
	return false;
}

TEST(long_task)
{
	const uint64_t begun = now_ns();
	const struct server server = start(EVSCHED_SET_LONG_TASK, THRESHOLD,
					   ITEMS(&quick, &hanging, &quick));
	uint64_t first;

	ASSERT_TRUE(alert_about(EVSCHED_ALERT_LONG_TASK, "hang"));
	first = reply.value[EVSCHED_A_ALERT_NS];
	EXPECT_GE(first, THRESHOLD);
	EXPECT_LE(first, now_ns() - begun);
	EXPECT_EQ(server.id, reply.value[EVSCHED_A_ID]);
	EXPECT_EQ(server.pid, reply.value[EVSCHED_A_PID]);
	EXPECT_STREQ("watched", reply.name);
	EXPECT_EQ(0, reply.running.payload);

	ASSERT_TRUE(alert_about(EVSCHED_ALERT_LONG_TASK, "hang"));
	EXPECT_GE(reply.value[EVSCHED_A_ALERT_NS], 2 * first);
	EXPECT_GE(counter(connect_family(), server.id, EVSCHED_C_ALERTS), 2);
	kill_and_join(server.pid);
}

TEST(long_task_after_a_sleep)
{
	const struct server server = start_server("woken", 0);

	alerts = subscribe();
	sleep_ns(3 * EVSCHED_LONG_TASK_DEFAULT);
	ASSERT_GT(send_item(port_of(device(), .id = server.id), .label = "hang"), 0);
	ASSERT_TRUE(alert_about(EVSCHED_ALERT_LONG_TASK, "hang"));
	EXPECT_GE(reply.value[EVSCHED_A_ALERT_NS], EVSCHED_LONG_TASK_DEFAULT);
	kill_and_join(server.pid);
}

/* An embedded loop runs its own posts with no enter before them. */
TEST(long_task_in_an_embedded_loop)
{
	pid_t owner;

	alerts = subscribe();
	in_child(owner) {
		struct evsched_loop *loop = open_loop();

		run_ready(loop);
		sleep_ns(5 * EVSCHED_LONG_TASK_DEFAULT);
		ASSERT_GT(evsched_post(loop, &hanging, NULL), 0);
		run_ready(loop);
	}
	EXPECT_TRUE(alert_about(EVSCHED_ALERT_LONG_TASK, "hang"));
	kill_and_join(owner);
}

TEST(job_storm)
{
	const struct evsched_item job = { .label = "storm", .fn = chain, .kind = EVSCHED_JOB };
	const struct server server = start(EVSCHED_SET_LONG_TASK, THRESHOLD, ITEMS(&job, &quick));

	ASSERT_TRUE(alert_about(EVSCHED_ALERT_JOB_STORM, "storm"));
	EXPECT_GE(reply.value[EVSCHED_A_ALERT_NS], THRESHOLD);
	EXPECT_GT(reply.value[EVSCHED_A_ALERT_COUNT], 1);
	kill_and_join(server.pid);
}

TEST(starved)
{
	const struct evsched_item hog = { .label = "hog", .fn = chain };
	const struct evsched_item victim = { .fn = record, .prio = EVSCHED_BACKGROUND };
	const struct server server = start(EVSCHED_SET_STARVED, THRESHOLD, ITEMS(&hog, &victim));

	ASSERT_TRUE(alert_about(EVSCHED_ALERT_STARVED, "hog"));
	EXPECT_GE(reply.value[EVSCHED_A_ALERT_NS], THRESHOLD);
	EXPECT_EQ(EVSCHED_BACKGROUND, reply.value[EVSCHED_A_ALERT_PRIO]);
	kill_and_join(server.pid);
}

TEST(starved_outside_work)
{
	const struct evsched_item hog = { .label = "hog", .fn = chain, .prio = EVSCHED_URGENT };
	const struct server server = start(EVSCHED_SET_STARVED, THRESHOLD, ITEMS(&hog));

	ASSERT_GT(send_item(port_of(device(), .id = server.id)), 0);
	ASSERT_TRUE(alert_about(EVSCHED_ALERT_STARVED, "hog"));
	EXPECT_EQ(EVSCHED_NORMAL, reply.value[EVSCHED_A_ALERT_PRIO]);
	kill_and_join(server.pid);
}

TEST(missed_frames)
{
	const struct server server = start(EVSCHED_SET_LONG_TASK, THRESHOLD, ITEMS(&hanging));
	uint64_t since = now_ns();
	unsigned int count = 0;

	await(1);
	ASSERT_GT(send_item(port_of(device(), .id = server.id), .kind = EVSCHED_FRAME), 0);
	ASSERT_TRUE(alert_about(EVSCHED_ALERT_MISSED_FRAMES, "hang"));
	EXPECT_GE(reply.value[EVSCHED_A_ALERT_COUNT], 1);
	while (next_alert(alerts, EVSCHED_ALERT_MISSED_FRAMES, 300 * MS))
		ASSERT_LE(++count, (now_ns() - since) / EVSCHED_SEC);
	kill_and_join(server.pid);
}

static uint64_t *longest_gap;

static void time_the_gaps(struct evsched_loop *loop, void *item)
{
	static uint64_t last;
	const uint64_t now = now_ns();

	if (last && now - last > *longest_gap)
		*longest_gap = now - last;
	last = now;
	chain(loop, item);
}

/* On a loaded machine a callback can really be long, so the loop says whether one was. */
TEST(a_long_healthy_run_raises_nothing)
{
	const struct evsched_item busy = { .label = "busy", .fn = time_the_gaps };
	const uint64_t threshold = 100 * MS;
	struct server server;
	bool alerted;

	longest_gap = shared_memory(sizeof(*longest_gap));
	server = start(EVSCHED_SET_LONG_TASK, threshold, ITEMS(&busy));
	alerted = next_alert(alerts, EVSCHED_ALERTS, 5 * threshold);
	EXPECT_TRUE(!alerted || eventually(*longest_gap >= threshold / 2));
	EXPECT_GT(counter(connect_family(), server.id, EVSCHED_C_WATCHDOG_RUNS), 0);
	kill_and_join(server.pid);
}

/* Waits for the watchdog to fall silent for ten of its periods. */
static bool goes_quiet(struct nl_sock *sock, uint64_t id)
{
	const uint64_t runs = counter(sock, id, EVSCHED_C_WATCHDOG_RUNS);
	const uint64_t enters = reply.counters[EVSCHED_C_ENTERS];

	sleep_ns(10 * THRESHOLD);
	return counter(sock, id, EVSCHED_C_WATCHDOG_RUNS) == runs &&
	       reply.counters[EVSCHED_C_ENTERS] == enters;
}

TEST(an_idle_loop_has_no_wake_ups)
{
	const struct server server = start(EVSCHED_SET_LONG_TASK, THRESHOLD, ITEMS(&quick));
	struct nl_sock *sock = connect_family();

	ASSERT_GT(send_item(port_of(device(), .id = server.id), .time = HOUR), 0);
	EXPECT_TRUE(eventually(goes_quiet(sock, server.id)));
	EXPECT_EQ(0, reply.counters[EVSCHED_C_TIMER_IRQS]);
	EXPECT_EQ(EVSCHED_STATE_SLEEPING, reply.value[EVSCHED_A_STATE]);
	kill_and_join(server.pid);
}

TEST(an_idle_embedded_loop_has_none_either)
{
	struct evsched_loop *loop = open_loop();
	struct nl_sock *sock = connect_family();

	ASSERT_EQ(0, evsched_set(loop, EVSCHED_SET_LONG_TASK, THRESHOLD));
	ASSERT_GT(evsched_post(loop, &quick, NULL), 0);
	run_ready(loop);
	EXPECT_TRUE(eventually(goes_quiet(sock, evsched_loop_id(loop))));
}

enum halt {
	SIGNAL,
	DEBUGGER,
	FREEZER
};

FIXTURE(halted){};

FIXTURE_VARIANT(halted)
{
	enum halt by;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(halted, by_a_signal) { SIGNAL };
FIXTURE_VARIANT_ADD(halted, by_a_debugger) { DEBUGGER };
FIXTURE_VARIANT_ADD(halted, by_the_freezer) { FREEZER };
/* clang-format on */

FIXTURE_SETUP(halted)
{
}

FIXTURE_TEARDOWN(halted)
{
}

static void halt(enum halt by, pid_t pid, bool on)
{
	switch (by) {
	case SIGNAL:
		must(!kill(pid, on ? SIGSTOP : SIGCONT));
		break;
	case DEBUGGER:
		must(!ptrace(on ? PTRACE_ATTACH : PTRACE_DETACH, pid, 0, 0));
		must(!on || waitpid(pid, NULL, 0) == pid);
		break;
	case FREEZER:
		cgroup_enter(CGROUP("frozen"), pid);
		must(!write_file(CGROUP("frozen/cgroup.freeze"), "%d", on));
		break;
	}
}

TEST_F(halted, in_a_callback)
{
	const struct server server = start(EVSCHED_SET_LONG_TASK, HOUR, ITEMS(&hanging, &quick));
	struct nl_sock *sock = connect_family();
	uint64_t resumed;

	await(1);
	halt(variant->by, server.pid, true);
	ASSERT_TRUE(eventually(state_of(sock, server.id) == EVSCHED_STATE_STOPPED));
	ASSERT_EQ(0, set_loop(sock, server.id, EVSCHED_SET_LONG_TASK, THRESHOLD));
	ASSERT_EQ(0, set_loop(sock, server.id, EVSCHED_SET_STARVED, THRESHOLD));
	ASSERT_GT(send_item(port_of(device(), .id = server.id), .kind = EVSCHED_FRAME), 0);
	EXPECT_FALSE(next_alert(alerts, EVSCHED_ALERTS, 15 * THRESHOLD));

	/* The callback still hangs, but the time for which it was halted does not count. */
	resumed = now_ns();
	halt(variant->by, server.pid, false);
	do {
		ASSERT_TRUE(next_alert(alerts, EVSCHED_ALERTS, PATIENCE));
		/* Missed frames are measured in whole periods. */
		EXPECT_LE(reply.value[EVSCHED_A_ALERT_NS],
			  now_ns() - resumed + EVSCHED_FRAME_PERIOD_DEFAULT);
	} while (reply.value[EVSCHED_A_ALERT_TYPE] != EVSCHED_ALERT_LONG_TASK);
	kill_and_join(server.pid);
}

TEST(a_subscriber_that_never_reads_harms_nobody)
{
	struct nl_sock *deaf = subscribe();
	const int size = 1;
	pid_t owners[12];

	ASSERT_EQ(0,
		  setsockopt(nl_socket_get_fd(deaf), SOL_SOCKET, SO_RCVBUF, &size, sizeof(size)));
	for (size_t i = 0; i < ARRAY_SIZE(owners); i++) {
		const struct server server = start_server((char[]){ 'a' + i, 0 }, 0);

		owners[i] = server.pid;
		ASSERT_GT(send_item(port_of(device(), .id = server.id), .label = "hang"), 0);
	}
	alerts = subscribe();
	for (size_t i = 0; i < ARRAY_SIZE(owners); i++)
		EXPECT_TRUE(alert_about(EVSCHED_ALERT_LONG_TASK, "hang"));
	EXPECT_EQ(-ENOBUFS, sys(recv(nl_socket_get_fd(deaf), NULL, 0, 0)));
	for (size_t i = 0; i < ARRAY_SIZE(owners); i++)
		kill_and_join(owners[i]);
}

TEST_HARNESS_MAIN
