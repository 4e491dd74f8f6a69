// SPDX-License-Identifier: GPL-2.0
/*
 * A SCHED_FIFO thread that keeps its CPU must not hold up timers, alerts or wake-ups. On
 * PREEMPT_RT it does hold up all that the kernel leaves to that CPU's ordinary threads.
 *
 * Each test keeps the CPU until its event has come, or gives up. It gives up before the kernel
 * would throttle it, and a loaded machine gets several tries.
 */
#include <sched.h>
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

#define DELAY (20 * MS)
#define LIMIT (350 * MS)
#define TRIES 5

enum fifo_prio {
	ORDINARY,
	LOW = 10,
	HIGH = 20
};

static struct evsched_loop *loop;
static struct evsched_port *port;
static bool observed;
static uint64_t give_up_at;
static _Atomic bool arrived, in_time;

static void run_at(enum fifo_prio prio)
{
	const struct sched_param param = { .sched_priority = prio };

	must(!sched_setscheduler(0, prio ? SCHED_FIFO : SCHED_OTHER, &param));
}

static bool succeeds(void (*attempt)(void))
{
	for (int i = 0; i < TRIES && !in_time; i++) {
		char id[24];
		int reader;

		/* The CPU's other threads catch up. */
		sleep_ns(LIMIT / 2);
		loop = open_loop();
		snprintf(id, sizeof(id), "%llu", (unsigned long long)evsched_loop_id(loop));
		reader = observed ? evsched_reader_open(id, 0, 0) : -1;
		must(!observed || reader >= 0);
		arrived = false;
		run_at(LOW);
		attempt();
		run_at(ORDINARY);
		must(!evsched_close(loop));
		if (observed)
			close(reader);
	}
	return in_time;
}

FIXTURE(fifo){};

FIXTURE_VARIANT(fifo)
{
	bool observed;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(fifo, unobserved) { false };
FIXTURE_VARIANT_ADD(fifo, observed) { true };
/* clang-format on */

FIXTURE_SETUP(fifo)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(one), &one));
	observed = variant->observed;
}

FIXTURE_TEARDOWN(fifo)
{
}

static void arrive(struct evsched_loop *running, void *arg)
{
	arrived = true;
}

static const struct evsched_item urgent = { .fn = arrive, .prio = EVSCHED_URGENT };

static bool keeps_the_cpu(void)
{
	in_time = arrived;
	return !in_time && now_ns() < give_up_at;
}

static void chain(struct evsched_loop *running, void *item)
{
	if (keeps_the_cpu())
		must(evsched_post(running, item, item) > 0);
}

static void run_a_chain(void)
{
	static struct evsched_item link = { .fn = chain, .prio = EVSCHED_BACKGROUND };

	give_up_at = now_ns() + LIMIT;
	must(evsched_post(loop, &link, &link) > 0);
	must(!evsched_run(loop));
}

static void timer_under_a_chain(void)
{
	must(evsched_timer(loop, &urgent, NULL, DELAY, 0) > 0);
	run_a_chain();
}

TEST_F(fifo, an_urgent_timer_breaks_into_a_chain)
{
	EXPECT_TRUE(succeeds(timer_under_a_chain));
}

static void frame_under_a_chain(void)
{
	must(evsched_frame(loop, &(struct evsched_item){ .fn = arrive }, NULL) > 0);
	run_a_chain();
}

TEST_F(fifo, a_frame_breaks_into_a_chain)
{
	EXPECT_TRUE(succeeds(frame_under_a_chain));
}

static void hang(struct evsched_loop *running, void *alerts)
{
	give_up_at = now_ns() + 2 * LIMIT;
	while (keeps_the_cpu())
		arrived = next_alert(alerts, EVSCHED_ALERT_LONG_TASK, 0) &&
			  reply.value[EVSCHED_A_ID] == evsched_loop_id(running);
}

static void alert_under_a_hang(void)
{
	struct nl_sock *alerts = subscribe();

	must(!evsched_set(loop, EVSCHED_SET_LONG_TASK, DELAY));
	must(evsched_post(loop, &(struct evsched_item){ .fn = hang }, alerts) > 0);
	must(!evsched_run(loop));
	nl_socket_free(alerts);
}

TEST_F(fifo, a_hang_raises_an_alert)
{
	EXPECT_TRUE(succeeds(alert_under_a_hang));
}

static _Atomic pid_t host_tid;
static int file;

static void *host(void *embedding)
{
	const int fd = embedding ? evsched_fd(loop) : -1;

	run_at(HIGH);
	must(!evsched_dispatch(loop, UINT64_MAX));
	host_tid = gettid();
	if (!embedding)
		must(evsched_run(loop) == 1);
	while (!arrived) {
		must(poll_events(fd, POLLIN, PATIENCE) == POLLIN);
		must(evsched_dispatch(loop, UINT64_MAX) >= 0);
	}
	return NULL;
}

static void arrive_and_stop(struct evsched_loop *running, void *arg)
{
	arrived = true;
	evsched_stop(running);
}

static void (*cause)(void);
static bool embedded;

/* The loop's thread has the better priority, so only a late wake-up can keep it waiting. */
static void wake_the_host(void)
{
	const struct evsched_item watcher = { .fn = arrive_and_stop };
	pthread_t thread;

	file = eventfd(0, 0);
	must(evsched_watch(loop, &watcher, NULL, file, POLLIN, EVSCHED_WATCH_EDGE) > 0);
	must(!evsched_on(loop, EVSCHED_ON_MESSAGE, arrive_and_stop, NULL));
	must(!evsched_port_create(&port, loop, 0));
	host_tid = 0;
	must(!pthread_create(&thread, NULL, host, embedded ? &embedded : NULL));
	must(eventually(host_tid && asleep(host_tid)));
	give_up_at = now_ns() + LIMIT;
	cause();
	while (keeps_the_cpu())
		;
	must(!pthread_join(thread, NULL));
	evsched_port_close(port);
	close(file);
}

static bool wakes(bool embedding, void (*by)(void))
{
	embedded = embedding;
	cause = by;
	return succeeds(wake_the_host);
}

static void a_post(void)
{
	must(!evsched_send(port, &(struct evsched_message){}, 1));
}

static void a_timer(void)
{
	must(!evsched_send(port, &(struct evsched_message){ .time = DELAY }, 1));
}

static void a_file(void)
{
	must(!eventfd_write(file, 1));
}

TEST_F(fifo, a_post_wakes_an_embedding_host)
{
	EXPECT_TRUE(wakes(true, a_post));
}

TEST_F(fifo, a_timer_wakes_an_embedding_host)
{
	EXPECT_TRUE(wakes(true, a_timer));
}

TEST_F(fifo, a_file_wakes_an_embedding_host)
{
	EXPECT_TRUE(wakes(true, a_file));
}

TEST_F(fifo, a_post_wakes_a_sleeping_loop)
{
	EXPECT_TRUE(wakes(false, a_post));
}

TEST_F(fifo, a_timer_wakes_a_sleeping_loop)
{
	EXPECT_TRUE(wakes(false, a_timer));
}

TEST_F(fifo, a_file_wakes_a_sleeping_loop)
{
	EXPECT_TRUE(wakes(false, a_file));
}

TEST_HARNESS_MAIN
