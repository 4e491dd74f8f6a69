// SPDX-License-Identifier: GPL-2.0
/* Many senders on one loop: each process has its share and its keys, and waiters stay asleep. */
#include <stdatomic.h>

#include "support/harness.h"
#include "support/loops.h"

#define SHARE	  32
#define PROCESSES 80
#define WAITERS	  64
#define POSTS	  3 /* of each waiter */

static struct evsched_loop *loop;

static struct evsched_port *new_port(uint32_t flags)
{
	struct evsched_port *port;

	must(!evsched_port_create(&port, loop, flags));
	return port;
}

static unsigned int send_until_refused(struct evsched_port *port)
{
	unsigned int accepted = 0;
	int result;

	while (!(result = evsched_send(port, &(struct evsched_message){}, 1)))
		accepted++;
	must(result == -EAGAIN);
	return accepted;
}

FIXTURE(senders){};

FIXTURE_VARIANT(senders)
{
	uid_t uid;
	bool observed;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(senders, root) { 0, false };
FIXTURE_VARIANT_ADD(senders, member) { ALICE, false };
FIXTURE_VARIANT_ADD(senders, observed) { ALICE, true };
/* clang-format on */

FIXTURE_SETUP(senders)
{
	if (variant->uid)
		become(variant->uid);
}

FIXTURE_TEARDOWN(senders)
{
}

static void open_named(uint32_t port_items, bool observed)
{
	loop = open_loop(.name = "shared", .port_items = port_items);
	must(!observed || evsched_reader_open("shared", 0, 0) >= 0);
}

TEST_F(senders, each_process_on_a_flooded_port_has_its_share)
{
	struct evsched_port *port;
	pid_t sender;

	open_named(0, variant->observed);
	port = new_port(EVSCHED_OPEN_NONBLOCK);
	ASSERT_EQ(EVSCHED_PORT_ITEMS_DEFAULT, send_until_refused(port));
	for (int i = 0; i < PROCESSES; i++) {
		in_child(sender) {
			EXPECT_EQ(SHARE, send_until_refused(port));
		}
		ASSERT_EQ(0, join(sender));
	}
	EXPECT_EQ(0, send_until_refused(port));
	EXPECT_EQ(EVSCHED_PORT_ITEMS_DEFAULT + PROCESSES * SHARE, run_ready(loop));
}

TEST_F(senders, an_urgent_post_by_name_overtakes_a_flood)
{
	struct evsched_message urgent = { "urgent", .prio = EVSCHED_URGENT };
	struct evsched_port *port;
	pid_t flooder;

	open_named(0, variant->observed);
	in_child(flooder) {
		ASSERT_EQ(0, evsched_port_open(&port, "shared", EVSCHED_OPEN_NONBLOCK));
		EXPECT_EQ(EVSCHED_PORT_ITEMS_DEFAULT, send_until_refused(port));
	}
	ASSERT_EQ(0, join(flooder));
	ASSERT_EQ(0, evsched_port_open(&port, "shared", EVSCHED_OPEN_NONBLOCK));
	ASSERT_EQ(0, evsched_send(port, &urgent, 1));
	EXPECT_EQ(1, run_one(loop));
	EXPECT_STREQ("urgent", calls[0].label);
}

static uint64_t send_keyed(struct evsched_port *port)
{
	struct evsched_message job = { .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED, .period = 7 };

	must(!evsched_send(port, &job, 1));
	return job.id;
}

/* Every process posts once before any posts again. */
TEST_F(senders, keyed_jobs_merge_for_each_of_many_processes)
{
	pid_t senders[PROCESSES];
	struct evsched_port *port;
	int gate[2];

	open_named(0, variant->observed);
	port = new_port(0);
	ASSERT_EQ(0, pipe(gate));
	for (int i = 0; i < PROCESSES; i++) {
		in_child(senders[i]) {
			const uint64_t first = send_keyed(port);

			reach(i + 1);
			must(poll_events(gate[0], POLLIN, 4 * PATIENCE));
			EXPECT_EQ(first, send_keyed(port));
		}
		await(i + 1);
	}
	ASSERT_EQ(1, write(gate[1], "", 1));
	for (int i = 0; i < PROCESSES; i++)
		EXPECT_EQ(0, join(senders[i]));
	ASSERT_EQ(PROCESSES, run_ready(loop));
	for (int i = 0; i < PROCESSES; i++)
		EXPECT_EQ(senders[i], calls[i].pid);
}

static struct waiter {
	struct evsched_port *port;
	pthread_t thread;
	atomic_int tid;
	long sleeps;
} waiters[WAITERS];

static long sleeps_so_far(void)
{
	struct rusage usage;

	must(!getrusage(RUSAGE_THREAD, &usage));
	return usage.ru_nvcsw;
}

static void *send_and_count_sleeps(void *arg)
{
	struct waiter *waiter = arg;
	const long before = sleeps_so_far();

	waiter->tid = gettid();
	for (int i = 0; i < POSTS; i++)
		must(!evsched_send(waiter->port, &(struct evsched_message){}, 1));
	waiter->sleeps = sleeps_so_far() - before;
	return NULL;
}

/* Room comes for one post at a time, with a pause in which all who were woken can run. */
static long sleeps_per_post(struct evsched_port *common)
{
	long sleeps = 0;

	for (int i = 0; i < WAITERS; i++) {
		struct waiter *waiter = &waiters[i];

		waiter->port = common ?: new_port(0);
		must(!pthread_create(&waiter->thread, NULL, send_and_count_sleeps, waiter));
		must(eventually(waiter->tid && asleep(waiter->tid)));
	}
	while (call_count < WAITERS * POSTS) {
		run_until(loop, call_count + 1);
		sleep_ns(2 * MS);
	}
	for (int i = 0; i < WAITERS; i++) {
		struct waiter *waiter = &waiters[i];

		must(!pthread_join(waiter->thread, NULL));
		sleeps += waiter->sleeps;
	}
	return sleeps / WAITERS / POSTS;
}

/* A post needs one sleep. Locks that sleep add a few, and a wake-up for all adds dozens. */
#define MOST_SLEEPS 4

TEST_F(senders, room_for_one_wakes_one_waiter_of_a_port)
{
	open_named(1, variant->observed);
	EXPECT_LE(sleeps_per_post(new_port(0)), MOST_SLEEPS);
}

TEST_F(senders, room_for_one_wakes_one_of_many_ports)
{
	open_named(1, variant->observed);
	EXPECT_LE(sleeps_per_post(NULL), MOST_SLEEPS);
}

TEST_HARNESS_MAIN
