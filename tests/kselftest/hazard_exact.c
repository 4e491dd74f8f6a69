// SPDX-License-Identifier: GPL-2.0
/*
 * Cancels from outside are exact. Of a start, the owner's cancel and an outside cancel one wins,
 * each answer is true, and the owner hears of the outside one in time. The races need CPUs that
 * run at once to be met often.
 */
#include <semaphore.h>
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

#define ITEMS	  48
#define RACE_TIME (2 * EVSCHED_SEC)

enum sort {
	TASK,
	JOB,
	TICK,
	DUE_TIMER,
	MESSAGE,
	/* These do not start during a test. */
	FAR_TIMER,
	WATCH,
	FRAME,
	SORTS
};

static struct fate {
	enum sort sort;
	unsigned int ran, owner_won, outside_won, told;
	unsigned int ended_at; /* the value of steps that its start or the owner's cancel made */
} fates[ITEMS];

static struct evsched_loop *loop;
static struct evsched_port *port;
static struct nl_sock *sock;
static int64_t ids[ITEMS];
static int quiet_file;
static uint64_t seed = 1;

static _Atomic unsigned int steps;
static unsigned int last_fair_step;
static uint64_t answered;
static sem_t go, done;

static struct fate *current_fate(void)
{
	struct evsched_call current;

	must(!evsched_current(loop, &current) && current.payload < ITEMS);
	must(current.id == ids[current.payload]);
	return &fates[current.payload];
}

static void on_start(struct evsched_loop *running, void *arg)
{
	struct fate *fate = current_fate();

	fate->ran++;
	fate->ended_at = ++steps;
}

static void on_cancel(struct evsched_loop *running, void *arg)
{
	current_fate()->told++;
}

static int64_t post_sort(enum sort sort, uintptr_t index)
{
	struct evsched_item item = { .fn = on_start };
	struct evsched_message message = { .payload = index };
	void *arg = (void *)index;

	switch (sort) {
	case DUE_TIMER:
	case FAR_TIMER:
		return evsched_timer(loop, &item, arg, sort == FAR_TIMER ? HOUR : 0, 0);
	case MESSAGE:
		return evsched_send(port, &message, 1) ?: (int64_t)message.id;
	case WATCH:
		return evsched_watch(loop, &item, arg, quiet_file, POLLIN, 0);
	case FRAME:
		return evsched_frame(loop, &item, arg);
	default:
		item.kind = sort == JOB ? EVSCHED_JOB : sort == TICK ? EVSCHED_TICK : EVSCHED_TASK;
		return evsched_post(loop, &item, arg);
	}
}

static void post_item(enum sort sort, unsigned int index)
{
	fates[index] = (struct fate){ .sort = sort };
	ids[index] = post_sort(sort, index);
	must(ids[index] > 0);
}

static void cancel_from_outside(unsigned int count)
{
	must(!cancel_items(sock, evsched_loop_id(loop), ids, count));
	last_fair_step = steps + 1;
	for (unsigned int i = 0; i < count; i++)
		for (unsigned int k = 0; k < reply.id_count; k++)
			fates[i].outside_won += reply.ids[k] == (uint64_t)ids[i];
}

static void set_up(bool observed, uint32_t max_items)
{
	loop = open_loop(.name = "exact", .max_items = max_items);
	sock = connect_family();
	quiet_file = eventfd(0, 0);
	must(!evsched_port_create(&port, loop, 0));
	must(!evsched_set(loop, EVSCHED_SET_HIDDEN, 1));
	must(!evsched_on(loop, EVSCHED_ON_MESSAGE, on_start, NULL));
	must(!evsched_on(loop, EVSCHED_ON_CANCEL, on_cancel, NULL));
	must(!observed || evsched_reader_open("exact", 0, 0) >= 0);
}

FIXTURE(exact){};

FIXTURE_VARIANT(exact)
{
	bool observed;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(exact, unobserved) { false };
FIXTURE_VARIANT_ADD(exact, observed) { true };
/* clang-format on */

FIXTURE_SETUP(exact)
{
	become(ALICE);
}

FIXTURE_TEARDOWN(exact)
{
}

static void *canceller(void *arg)
{
	while (!sem_wait(&go)) {
		cancel_from_outside(ITEMS);
		answered = now_ns();
		must(!sem_post(&done));
	}
	return NULL;
}

static void nothing(struct evsched_loop *running, void *arg)
{
}

static const struct evsched_item filler = { .fn = nothing };

/*
 * The outside cancel of a round names every item. If it missed one, that had been settled by then,
 * so the owner's thread was at most one step from saying so.
 */
static bool is_exact(const struct fate *fate)
{
	if (fate->ran + fate->owner_won + fate->outside_won == 1 &&
	    fate->told == (fate->outside_won && fate->sort != MESSAGE) &&
	    fate->ended_at <= last_fair_step)
		return true;
	printf("# sort %d: ran %u, owner won %u, outside won %u, told %u, step %u against %u\n",
	       fate->sort, fate->ran, fate->owner_won, fate->outside_won, fate->told,
	       fate->ended_at, last_fair_step);
	return false;
}

/* The owner acts at a random moment of the time that the last outside cancel took. */
static bool races_are_exact(void (*act)(void))
{
	const uint64_t end = now_ns() + RACE_TIME;
	unsigned int rounds = 0, split = 0;
	uint64_t span = 1;
	pthread_t thread;

	must(!sem_init(&go, 0, 0) && !sem_init(&done, 0, 0));
	must(!pthread_create(&thread, NULL, canceller, NULL));
	for (; rounds < 2 * SORTS || now_ns() < end; rounds++) {
		unsigned int won = 0;
		uint64_t began, moment;

		for (unsigned int i = 0; i < ITEMS; i++)
			post_item(rounds % 2 ? random_below(&seed, SORTS) : rounds / 2 % SORTS, i);
		began = now_ns();
		moment = began + random_below(&seed, span);
		must(!sem_post(&go));
		while (now_ns() < moment)
			;
		act();
		must(!sem_wait(&done));
		if (last_fair_step > steps)
			last_fair_step = steps;
		span = 1 + (answered - began < 2 * MS ? answered - began : 2 * MS);
		must(evsched_post(loop, &filler, NULL) > 0);
		run_ready(loop);
		for (unsigned int i = 0; i < ITEMS; i++) {
			if (!is_exact(&fates[i]))
				return false;
			won += fates[i].outside_won;
		}
		split += won && won < ITEMS;
	}
	printf("# %u rounds, of which %u had winners on both sides\n", rounds, split);
	return true;
}

static void cancel_as_owner(unsigned int index)
{
	const int result = evsched_cancel(loop, ids[index]);

	must(!result || result == -ENOENT);
	if (!result) {
		fates[index].owner_won++;
		fates[index].ended_at = ++steps;
	}
}

static void start_all(void)
{
	run_ready(loop);
}

static void cancel_all(void)
{
	for (unsigned int i = ITEMS; i--;)
		cancel_as_owner(i);
}

static void cancel_some_and_start_others(void)
{
	for (unsigned int i = 0; i < ITEMS; i += 2) {
		cancel_as_owner(i + 1);
		run_one(loop);
	}
}

/* Nothing starts and the owner cancels nothing, so the outside cancel has to find them all. */
static void move_all(void)
{
	for (unsigned int i = 0; i < ITEMS; i++) {
		evsched_set_prio(loop, ids[i], random_below(&seed, EVSCHED_PRIOS));
		evsched_retime(loop, ids[i], evsched_now(loop) + HOUR);
	}
}

static void bury_all(void)
{
	for (int i = 0; i < 1200; i++)
		must(evsched_post(loop, &filler, NULL) > 0);
}

TEST_F(exact, against_starts)
{
	set_up(variant->observed, 0);
	EXPECT_TRUE(races_are_exact(start_all));
}

TEST_F(exact, against_the_owners_cancels)
{
	set_up(variant->observed, 0);
	EXPECT_TRUE(races_are_exact(cancel_all));
}

TEST_F(exact, against_both)
{
	set_up(variant->observed, 0);
	EXPECT_TRUE(races_are_exact(cancel_some_and_start_others));
}

TEST_F(exact, items_are_found_while_they_move)
{
	set_up(variant->observed, 0);
	EXPECT_TRUE(races_are_exact(move_all));
}

TEST_F(exact, items_are_found_while_the_loop_grows)
{
	set_up(variant->observed, 0);
	EXPECT_TRUE(races_are_exact(bury_all));
}

static void cancel_the_first(struct evsched_loop *running, void *arg)
{
	cancel_from_outside(1);
}

static void look(struct evsched_loop *running, void *told)
{
	*(unsigned int *)told = fates[0].told;
}

TEST_F(exact, the_owner_hears_before_the_items_turn_has_passed)
{
	const struct evsched_item cancelling = { .fn = cancel_the_first, .prio = EVSCHED_URGENT };
	unsigned int told;

	set_up(variant->observed, 0);
	for (enum sort sort = TASK; sort < SORTS; sort++) {
		/* Only a plain task may wait for its turn. The others go before the next task. */
		const struct evsched_item next = { .fn = look,
						   .prio = sort == TASK ? 0 : EVSCHED_URGENT };

		if (sort == MESSAGE)
			continue;
		post_item(sort, 0);
		if (sort == JOB || sort == TICK)
			cancel_from_outside(1);
		else
			ASSERT_GT(evsched_post(loop, &cancelling, NULL), 0);
		ASSERT_GT(evsched_post(loop, &next, &told), 0);
		told = 0;
		run_ready(loop);
		EXPECT_EQ(1, told);
		EXPECT_TRUE(is_exact(&fates[0]));
	}
}

TEST_F(exact, an_item_keeps_its_place_in_the_quota_until_the_owner_hears)
{
	set_up(variant->observed, 1);
	for (enum sort sort = TASK; sort < SORTS; sort++) {
		if (sort == MESSAGE)
			continue;
		post_item(sort, 0);
		cancel_from_outside(1);
		EXPECT_TRUE(evsched_post(loop, &filler, NULL) == -EAGAIN || fates[0].told);
		run_ready(loop);
		EXPECT_TRUE(is_exact(&fates[0]));
	}
}

TEST_HARNESS_MAIN
