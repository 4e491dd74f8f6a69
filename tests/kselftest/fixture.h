/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fixtures "virtual" and "real" open a loop with that clock, once on each engine. A test
 * describes its items as a tree, runs the loop and compares the order:
 *
 *	post(TASK("T", THEN(JOB("J"), TICK("K"))));
 *	RUN("T K J");
 */
#ifndef KSELFTEST_FIXTURE_H
#define KSELFTEST_FIXTURE_H

#include "helpers.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* Each test has a process to itself. The harness's checks find _metadata in callbacks too. */
static struct __test_metadata *_metadata;
static struct evsched_loop *loop;
static enum evsched_engine engine;
static bool observed;
static char order[4096];

struct spec;
typedef void (*spec_body_t)(struct spec *self);

struct spec {
	const char *label;
	uint8_t kind;
	uint8_t prio;
	uint16_t flags;
	uint64_t after; /* a timer's delay, or an idle callback's timeout */
	uint64_t every;
	uint64_t key; /* 0 for none */

	/* What its callback does, in this order. */
	uint64_t work;
	struct spec *posts[4];
	struct spec *cancels;
	spec_body_t body;
	unsigned int times; /* posts itself, or goes on repeating, until it has run so often */
	bool stops;

	/* What became of it. */
	int64_t id;
	unsigned int runs;
	struct evsched_call call;
};

/* A spec lasts as long as its test, whatever block describes it. */
static inline struct spec *keep(struct spec spec)
{
	static struct spec specs[256];
	static size_t used;

	ASSERT_LT(used, ARRAY_SIZE(specs));
	specs[used] = spec;
	return &specs[used++];
}

/* So many own items fill several windows of the table. */
#define MANY_WINDOWS (8 * EVSCHED_WINDOW_SLOTS)

#define SPEC(kind_, label_, ...) keep((struct spec){ .kind = kind_, .label = label_, __VA_ARGS__ })
#define TASK(...)		 SPEC(EVSCHED_TASK, __VA_ARGS__)
#define JOB(...)		 SPEC(EVSCHED_JOB, __VA_ARGS__)
#define TICK(...)		 SPEC(EVSCHED_TICK, __VA_ARGS__)
#define FRAME(...)		 SPEC(EVSCHED_FRAME, __VA_ARGS__)
#define IDLE(...)		 SPEC(EVSCHED_IDLE, __VA_ARGS__)
#define THEN(...)		 .posts = { __VA_ARGS__ }
#define URGENT			 .prio = EVSCHED_URGENT
#define BACKGROUND		 .prio = EVSCHED_BACKGROUND
#define UNREF			 .flags = EVSCHED_F_UNREF

/* Runs the loop until nothing is left. */
#define RUN(expected)                            \
	do {                                     \
		EXPECT_EQ(0, evsched_run(loop)); \
		EXPECT_ORDER(expected);          \
	} while (0)

/* Runs all that is ready. */
#define DISPATCH(expected)                                        \
	do {                                                      \
		EXPECT_EQ(0, evsched_dispatch(loop, UINT64_MAX)); \
		EXPECT_ORDER(expected);                           \
	} while (0)

/* Compares the labels that have run since the last comparison. */
#define EXPECT_ORDER(expected)                 \
	do {                                   \
		EXPECT_STREQ(expected, order); \
		order[0] = 0;                  \
	} while (0)

static inline void note(const char *label)
{
	size_t used = strlen(order);

	snprintf(order + used, sizeof(order) - used, "%s%s", used ? " " : "", label);
}

static inline void work(uint64_t ns)
{
	if (evsched_advance(loop, ns))
		sleep_ns(ns);
}

static inline struct spec *post(struct spec *spec);

static inline void run_spec(struct evsched_loop *running, void *arg)
{
	struct spec *spec = arg;

	EXPECT_EQ(loop, running);
	EXPECT_EQ(0, evsched_current(loop, &spec->call));
	note(spec->label);
	spec->runs++;
	if (spec->work)
		work(spec->work);
	for (size_t i = 0; i < ARRAY_SIZE(spec->posts) && spec->posts[i]; i++)
		post(spec->posts[i]);
	if (spec->cancels)
		note(evsched_cancel(loop, spec->cancels->id) ? "(too-late)" : "(cancelled)");
	if (spec->body)
		spec->body(spec);
	if (!(spec->call.flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH))) {
		if (spec->runs < spec->times)
			post(spec);
	} else if (spec->runs == spec->times) {
		EXPECT_EQ(0, evsched_cancel(loop, spec->id));
	}
	if (spec->stops)
		evsched_stop(loop);
}

static inline struct evsched_item item_of(const struct spec *spec)
{
	struct evsched_item item = {
		.fn = run_spec, .kind = spec->kind, .prio = spec->prio, .flags = spec->flags
	};

	evsched_label(item.label, spec->label);
	return item;
}

static inline int64_t try_post(struct spec *spec)
{
	const struct evsched_item item = item_of(spec);

	if (spec->key)
		return evsched_keyed_job(loop, &item, spec, spec->key);
	if (spec->kind == EVSCHED_IDLE && spec->after)
		return evsched_idle(loop, &item, spec, spec->after);
	if (spec->after || spec->every)
		return evsched_timer(loop, &item, spec, spec->after, spec->every);
	return evsched_post(loop, &item, spec);
}

static inline struct spec *post(struct spec *spec)
{
	spec->id = try_post(spec);
	ASSERT_LT(0, spec->id)
	TH_LOG("posting %s", spec->label);
	return spec;
}

static inline int64_t try_watch(struct spec *spec, int fd, uint32_t events, uint32_t flags)
{
	const struct evsched_item item = item_of(spec);

	return evsched_watch(loop, &item, spec, fd, events, flags);
}

static inline struct spec *watch(struct spec *spec, int fd, uint32_t events, uint32_t flags)
{
	spec->id = try_watch(spec, fd, events, flags);
	ASSERT_LT(0, spec->id)
	TH_LOG("watching for %s", spec->label);
	return spec;
}

static inline struct spec *hook(enum evsched_hook which, struct spec *spec)
{
	ASSERT_EQ(0, evsched_on(loop, which, run_spec, spec));
	return spec;
}

/* The latest item that came through a port. */
static struct evsched_call received;

static inline void on_message(struct evsched_loop *running, void *arg)
{
	EXPECT_EQ(0, evsched_current(running, &received));
	note(received.label);
}

static inline struct evsched_port *open_port(uint32_t flags)
{
	struct evsched_port *port;

	ASSERT_EQ(0, evsched_port_create(&port, loop, flags));
	return port;
}

static inline int send_task(struct evsched_port *port, const char *label, uint8_t prio)
{
	struct evsched_message message = { .prio = prio };

	evsched_label(message.label, label);
	return evsched_send(port, &message, 1);
}

/* Holds every observed test to the first rule, and to gapless numbers. */
static inline void check_events(const struct evsched_event *events, size_t count, void *arg)
{
	static uint64_t seq, running;

	for (const struct evsched_event *event = events; event < events + count; event++) {
		if (event->type == EVSCHED_EV_LOOP)
			seq = running = 0;
		if (seq && event->seq)
			EXPECT_EQ(seq + 1, event->seq);
		seq = event->seq ?: seq;
		if (event->type == EVSCHED_EV_START) {
			EXPECT_EQ(0, running);
			EXPECT_LE(event->due, event->time);
			running = event->id;
		} else if (event->type == EVSCHED_EV_END) {
			EXPECT_EQ(running, event->id);
			running = 0;
		}
	}
}

/* Replaces the fixture's loop with one on the same engine. */
static inline void reopen(struct evsched_config config)
{
	ASSERT_EQ(0, evsched_close(loop));
	loop = NULL;
	config.engine = engine;
	ASSERT_EQ(0, evsched_open(&loop, &config));
	ASSERT_EQ(engine, evsched_loop_engine(loop));
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, on_message, NULL));
	if (observed)
		ASSERT_EQ(0, evsched_observe(loop, check_events, NULL, 0));
}

static inline void set_up(struct __test_metadata *test, enum evsched_engine which, bool observe,
			  uint32_t flags)
{
	_metadata = test;
	engine = which;
	observed = observe;
	reopen((struct evsched_config){ .flags = flags });
}

static inline void tear_down(void)
{
	EXPECT_EQ(0, evsched_close(loop));
	loop = NULL;
#ifdef __SANITIZE_ADDRESS__
	/* The harness leaves by _exit(), which skips the usual check. */
	EXPECT_EQ(0, __lsan_do_recoverable_leak_check());
#endif
}

/* clang-format off */
FIXTURE(virtual) {};
FIXTURE(real) {};

FIXTURE_VARIANT(virtual) {
	enum evsched_engine engine;
	bool observed;
};

FIXTURE_VARIANT(real) {
	enum evsched_engine engine;
	bool observed;
};

#ifdef USER_ENGINE_ONLY
FIXTURE_VARIANT_ADD(virtual, user_observed) { EVSCHED_ENGINE_USER, true };
FIXTURE_VARIANT_ADD(real, user_observed) { EVSCHED_ENGINE_USER, true };
#else
FIXTURE_VARIANT_ADD(virtual, kernel) { EVSCHED_ENGINE_KERNEL, false };
FIXTURE_VARIANT_ADD(real, kernel) { EVSCHED_ENGINE_KERNEL, false };
FIXTURE_VARIANT_ADD(virtual, observed) { EVSCHED_ENGINE_KERNEL, true };
FIXTURE_VARIANT_ADD(real, observed) { EVSCHED_ENGINE_KERNEL, true };
#endif

#ifndef KERNEL_ENGINE_ONLY
FIXTURE_VARIANT_ADD(virtual, user) { EVSCHED_ENGINE_USER, false };
FIXTURE_VARIANT_ADD(real, user) { EVSCHED_ENGINE_USER, false };
#endif
/* clang-format on */

/* Defines one test for both fixtures. */
#define ON_BOTH_CLOCKS(name)    \
	static void name(void); \
	TEST_F(virtual, name)   \
	{                       \
		name();         \
	}                       \
	TEST_F(real, name)      \
	{                       \
		name();         \
	}                       \
	static void name(void)

FIXTURE_SETUP(virtual)
{
	set_up(_metadata, variant->engine, variant->observed, EVSCHED_LOOP_VIRTUAL);
}

FIXTURE_SETUP(real)
{
	set_up(_metadata, variant->engine, variant->observed, 0);
}

FIXTURE_TEARDOWN(virtual)
{
	tear_down();
}

FIXTURE_TEARDOWN(real)
{
	tear_down();
}

#endif
