// SPDX-License-Identifier: GPL-2.0
/*
 * Each feature of the library with 10, 10,000 and 1,000,000 items pending. The side of a figure is
 * that size. A pass posts that many items and runs them; small passes are repeated.
 */
#include <pthread.h>
#include <stdio.h>

#include "own.h"

#define LARGEST	   1000000
#define ROUND_SIZE 20000
#define SENDERS	   4
#define LOOPS	   100

static struct evsched_loop *loop;
static int64_t *ids;
static uint32_t size;
static void (*pass)(void);

static void passes(uint64_t count)
{
	for (; count; count -= size) {
		pass();
		need(evsched_run(loop) == 0);
	}
}

/* The largest size runs once, so its figure includes the growth of the loop. */
static void each_size(round_fn round)
{
	static const uint32_t sizes[] = { 10, 10000, LARGEST };

	ids = allocate(LARGEST, sizeof(*ids));
	for (unsigned int i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
		char side[16];

		size = sizes[i];
		if (size < LARGEST)
			time_round(round, ROUND_SIZE / 2);
		snprintf(side, sizeof(side), "%u", size);
		report(NULL, side, time_round(round, size < LARGEST ? ROUND_SIZE : size));
	}
}

#define SHAPE(name)                                        \
	static void name##_pass(void);                     \
	static void name(void)                             \
	{                                                  \
		loop = open_loop(NULL, EVSCHED_ITEMS_MAX); \
		pass = name##_pass;                        \
		each_size(passes);                         \
	}                                                  \
	static void name##_pass(void)

static void post_all(const struct evsched_item *item)
{
	for (uintptr_t i = 0; i < size; i++)
		ids[i] = evsched_post(loop, item, (void *)i);
}

static void post_all_as(enum evsched_kind kind)
{
	struct evsched_item item = counted[0];

	item.kind = kind;
	post_all(&item);
}

/* Visits each of the items once, in scattered order: 7919 is a prime that divides no size. */
static int64_t scattered_id(uint64_t i)
{
	return ids[i * 7919 % size];
}

SHAPE(mixed_ranks)
{
	struct evsched_item item = counted[0];

	for (uint32_t i = 0; i < size; i++) {
		const uint32_t rank = random_below(2 * PRIORITIES);

		item.prio = rank / 2 | (rank % 2 ? EVSCHED_CONTINUATION : 0);
		evsched_post(loop, &item, NULL);
	}
}

SHAPE(jobs)
{
	post_all_as(EVSCHED_JOB);
}

SHAPE(keyed_jobs)
{
	for (uint32_t i = 0; i < size; i++)
		evsched_keyed_job(loop, &counted[0], NULL, i);
}

/* The program gives the vsync, so that no time goes to waiting for one. */
SHAPE(frames)
{
	static bool external;

	if (!external)
		need(evsched_set(loop, EVSCHED_SET_EXTERNAL_VSYNC, 1) == 0);
	external = true;
	post_all_as(EVSCHED_FRAME);
	need(evsched_dispatch(loop, 0) == 0 && evsched_vsync(loop) == 0);
}

static void request_idle(struct evsched_loop *loop, void *arg)
{
	post_all_as(EVSCHED_IDLE);
}

/* A task begins a new idle period, which would otherwise be 50 ms away. */
SHAPE(idle)
{
	static const struct evsched_item task = { .label = "request", .fn = request_idle };

	evsched_post(loop, &task, NULL);
}

/* Nine in ten are cancelled. */
SHAPE(cancels)
{
	post_all(&counted[0]);
	for (uint32_t i = 0; i < size - size / 10; i++) {
		need(evsched_cancel(loop, scattered_id(i)) == 0);
		ran();
	}
}

SHAPE(priority_changes)
{
	post_all(&counted[0]);
	for (uint32_t i = 0; i < size; i++)
		need(evsched_set_prio(loop, scattered_id(i), EVSCHED_URGENT + i % 2) == 0);
}

SHAPE(equal_deadlines)
{
	const uint64_t when = evsched_now(loop) + USEC;

	for (uint32_t i = 0; i < size; i++)
		evsched_timer_at(loop, &counted[0], NULL, when, 0);
}

static void arm_timer(struct evsched_loop *loop, void *arg)
{
	evsched_timer(loop, &counted[0], NULL, USEC, 0);
}

/* An item is a task and its timer. */
SHAPE(timer_by_task)
{
	static const struct evsched_item task = { .label = "arm", .fn = arm_timer };

	post_all(&task);
}

static void post_urgent(struct evsched_loop *loop, void *arg)
{
	evsched_post(loop, &counted[EVSCHED_URGENT], NULL);
}

/* An item is a task and the urgent task by which it overtakes all the others. */
SHAPE(overtaking)
{
	static const struct evsched_item task = { .label = "overtake", .fn = post_urgent };

	post_all(&task);
}

static void promote_last(struct evsched_loop *loop, void *index)
{
	static uint32_t done;

	ran();
	if (++done == size)
		done = 0;
	else
		need(evsched_set_prio(loop, ids[size - done], EVSCHED_URGENT) == 0);
}

/* Each callback ends the lease, by moving the youngest task to the front. */
SHAPE(revocation)
{
	static const struct evsched_item task = { .label = "revoke", .fn = promote_last };

	post_all(&task);
}

static uint64_t each_sends;

struct sender {
	pthread_t thread;
	struct evsched_port *port;
	uint64_t first;
};

static void *send_share(void *arg)
{
	const struct sender *sender = arg;
	struct evsched_message message = { .label = "item" };

	for (uint64_t i = 0; i < each_sends; i++) {
		message.payload = sender->first + i;
		need(evsched_send(sender->port, &message, 1) == 0);
	}
	return NULL;
}

/* The size is the ports' quota, as far as that goes. */
static void senders_round(uint64_t count)
{
	const struct evsched_config config = {
		.engine = in_process ? EVSCHED_ENGINE_USER : EVSCHED_ENGINE_KERNEL,
		.port_items = size < EVSCHED_PORT_ITEMS_MAX ? size : EVSCHED_PORT_ITEMS_MAX,
	};
	struct sender senders[SENDERS];

	need(evsched_open(&loop, &config) == 0);
	need(evsched_on(loop, EVSCHED_ON_MESSAGE, take_message, NULL) == 0);
	each_sends = count / SENDERS;
	for (unsigned int i = 0; i < SENDERS; i++) {
		senders[i].first = i * each_sends + 1;
		need(evsched_port_create(&senders[i].port, loop, 0) == 0);
		need(pthread_create(&senders[i].thread, NULL, send_share, &senders[i]) == 0);
	}
	need(evsched_run(loop) == 1);
	for (unsigned int i = 0; i < SENDERS; i++) {
		need(pthread_join(senders[i].thread, NULL) == 0);
		evsched_port_close(senders[i].port);
	}
	evsched_close(loop);
}

static void four_senders(void)
{
	each_size(senders_round);
}

static struct evsched_loop *loops[LOOPS];

static void loops_round(uint64_t count)
{
	for (uint64_t done = 0; done < count; done += size) {
		for (uint32_t i = 0; i < size; i++)
			evsched_post(loops[(done + i) % LOOPS], &counted[0], NULL);
		for (uint32_t i = 0; i < size && i < LOOPS; i++)
			need(evsched_run(loops[(done + i) % LOOPS]) == 0);
	}
}

static void many_loops(void)
{
	for (unsigned int i = 0; i < LOOPS; i++)
		loops[i] = open_loop(NULL, 0);
	each_size(loops_round);
}

const struct row rows[] = {
	{ "wide-mixed-ranks", mixed_ranks },
	{ "wide-jobs", jobs },
	{ "wide-keyed-jobs", keyed_jobs },
	{ "wide-frames", frames },
	{ "wide-idle", idle },
	{ "wide-cancels", cancels },
	{ "wide-priority-changes", priority_changes },
	{ "wide-equal-deadlines", equal_deadlines },
	{ "wide-timer-by-task", timer_by_task },
	{ "wide-overtaking", overtaking },
	{ "wide-revocation", revocation },
	{ "wide-four-senders", four_senders },
	{ "wide-100-loops", many_loops },
	{},
};
