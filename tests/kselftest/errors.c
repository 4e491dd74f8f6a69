// SPDX-License-Identifier: GPL-2.0
/* Each errno of docs/library.md that needs no module, and that the loop works on afterwards. */
#include <sys/eventfd.h>

#include "fixture.h"

#define NEGATIVE ((uint64_t)INT64_MAX + 1)

/* Whatever was refused has left nothing behind. */
static void still_works(void)
{
	post(TASK("L", .after = MS, THEN(TASK("T", THEN(JOB("J"))))));
	RUN("L T J");
}

static int try_open(struct evsched_config config)
{
	struct evsched_loop *other = NULL;
	int err;

	config.engine = config.engine ?: engine;
	err = evsched_open(&other, &config);
	EXPECT_EQ(0, evsched_close(other));
	return err;
}

#define TRY_OPEN(...) try_open((struct evsched_config){ __VA_ARGS__ })

TEST_F(real, einval_for_a_bad_config)
{
	EXPECT_EQ(-EINVAL, TRY_OPEN(.engine = EVSCHED_ENGINE_USER + 1));
	EXPECT_EQ(-EINVAL, TRY_OPEN(.flags = 0x100));
	EXPECT_EQ(-EINVAL, TRY_OPEN(.max_items = EVSCHED_ITEMS_MAX + 1));
	EXPECT_EQ(-EINVAL, TRY_OPEN(.port_items = EVSCHED_PORT_ITEMS_MAX + 1));
	EXPECT_EQ(-EINVAL, TRY_OPEN(.max_watches = EVSCHED_WATCHES_MAX + 1));
	EXPECT_EQ(0, TRY_OPEN(.max_items = EVSCHED_ITEMS_MAX, .port_items = EVSCHED_PORT_ITEMS_MAX,
			      .max_watches = EVSCHED_WATCHES_MAX));
}

TEST_F(real, eopnotsupp_for_a_name_in_process)
{
	EXPECT_EQ(-EOPNOTSUPP, TRY_OPEN(.name = "ui", .engine = EVSCHED_ENGINE_USER));
}

TEST_F(virtual, einval_for_a_bad_item)
{
	const struct evsched_item no_callback = { .label = "x" };

	EXPECT_EQ(-EINVAL, evsched_post(loop, &no_callback, NULL));
	EXPECT_EQ(-EINVAL, try_post(SPEC(EVSCHED_PAINT, "x")));
	EXPECT_EQ(-EINVAL, try_post(SPEC(255, "x")));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .prio = EVSCHED_PRIOS)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .prio = 8)));
	EXPECT_EQ(-EINVAL, try_post(JOB("x", URGENT)));
	EXPECT_EQ(-EINVAL, try_post(FRAME("x", URGENT)));
	EXPECT_EQ(-EINVAL, try_post(JOB("x", UNREF)));
	EXPECT_EQ(-EINVAL, try_post(TICK("x", UNREF)));
	EXPECT_EQ(-EINVAL, try_post(JOB("x", UNREF, .key = 1)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .flags = EVSCHED_F_OUTSIDE)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .flags = EVSCHED_F_TIMER)));
	still_works();
}

TEST_F(virtual, einval_for_a_bad_time)
{
	const struct evsched_item item = item_of(TASK("x"));

	EXPECT_EQ(-EINVAL, try_post(JOB("x", .after = MS)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .after = NEGATIVE)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .every = NEGATIVE)));
	EXPECT_EQ(-EINVAL, try_post(TASK("x", .every = EVSCHED_INTERVAL_MIN - 1)));
	EXPECT_EQ(-EINVAL, try_post(IDLE("x", .after = NEGATIVE)));
	EXPECT_EQ(-EINVAL, evsched_timer_at(loop, &item, NULL, NEGATIVE, 0));
	post(TASK("V", .every = EVSCHED_INTERVAL_MIN, .times = 2));
	RUN("V V");
	still_works();
}

TEST_F(real, the_longest_times_do_not_wrap)
{
	post(TASK("never", UNREF, .after = INT64_MAX));
	post(TASK("once", UNREF, .every = INT64_MAX));
	post(IDLE("I", .after = INT64_MAX));
	RUN("once I");
	still_works();
}

TEST_F(real, einval_for_advancing_a_real_clock)
{
	const uint64_t before = now_ns(), now = evsched_now(loop);

	EXPECT_LE(before, now);
	EXPECT_LE(now, now_ns());
	EXPECT_EQ(-EINVAL, evsched_advance(loop, MS));
	still_works();
}

TEST_F(virtual, enametoolong_for_a_label_without_an_end)
{
	struct spec *longest = TASK("1234567890123456789012345678901");
	struct evsched_item item = item_of(longest);

	memset(item.label, 'x', sizeof(item.label));
	EXPECT_EQ(-ENAMETOOLONG, evsched_post(loop, &item, NULL));
	EXPECT_EQ(-ENAMETOOLONG, evsched_timer(loop, &item, NULL, MS, 0));
	EXPECT_EQ(-ENAMETOOLONG, evsched_frame(loop, &item, NULL));
	EXPECT_EQ(-ENAMETOOLONG, evsched_idle(loop, &item, NULL, 0));
	EXPECT_EQ(-ENAMETOOLONG, evsched_keyed_job(loop, &item, NULL, 0));
	EXPECT_EQ(-ENAMETOOLONG, evsched_watch(loop, &item, NULL, eventfd(1, 0), POLLIN, 0));
	post(longest);
	RUN(longest->label);
	EXPECT_STREQ(longest->label, longest->call.label);
}

TEST(a_long_label_is_cut_at_a_whole_character)
{
	char label[EVSCHED_LABEL_SIZE];

	EXPECT_EQ(0, evsched_label(label, "1234567890123456789012345678\u20ac"));
	EXPECT_EQ(-ENAMETOOLONG, evsched_label(label, "12345678901234567890123456789\u20ac"));
	EXPECT_STREQ("12345678901234567890123456789", label);
	EXPECT_EQ(-ENAMETOOLONG, evsched_label(label, "12345678901234567890123456789012"));
	EXPECT_STREQ("1234567890123456789012345678901", label);
}

TEST_F(virtual, enoent_for_a_stale_id)
{
	const int64_t ran = post(TASK("T"))->id, fired = post(TASK("L", .after = MS))->id;
	const int64_t ids[] = { ran,	   fired,    0, -1, 2, fired + 2 * MANY_WINDOWS + 100,
				INT64_MAX, INT64_MIN };
	struct spec *successor = TASK("S", .after = MS);
	struct evsched_call call;

	RUN("T L");
	post(successor);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		EXPECT_EQ(-ENOENT, evsched_cancel(loop, ids[i]));
		EXPECT_EQ(-ENOENT, evsched_set_prio(loop, ids[i], EVSCHED_URGENT));
		EXPECT_EQ(-ENOENT, evsched_set_ref(loop, ids[i], false));
	}
	EXPECT_EQ(-ENOENT, evsched_current(loop, &call));
	RUN("S");
	EXPECT_EQ(-ENOENT, evsched_current(loop, &call));
}

TEST_F(virtual, einval_for_a_change_that_an_item_cannot_take)
{
	EXPECT_EQ(-EINVAL, evsched_set_prio(loop, post(TASK("T"))->id, EVSCHED_PRIOS));
	EXPECT_EQ(-EINVAL, evsched_set_prio(loop, post(TASK("T"))->id, 256 + EVSCHED_URGENT));
	EXPECT_EQ(-EINVAL, evsched_set_prio(loop, post(JOB("J"))->id, EVSCHED_URGENT));
	EXPECT_EQ(-EINVAL, evsched_set_prio(loop, post(FRAME("F"))->id, EVSCHED_URGENT));
	EXPECT_EQ(-EINVAL, evsched_set_ref(loop, post(JOB("J"))->id, false));
	EXPECT_EQ(-EINVAL, evsched_set_ref(loop, post(TICK("K"))->id, false));
	RUN("K J J T T F");
}

TEST_F(virtual, settings_at_their_limits_and_one_past)
{
	static const struct {
		enum evsched_setting setting;
		uint64_t min, max;
	} limits[] = {
		{ EVSCHED_SET_HIDDEN, 0, 1 },
		{ EVSCHED_SET_EXTERNAL_VSYNC, 0, 1 },
		{ EVSCHED_SET_FRAME_PERIOD, EVSCHED_FRAME_PERIOD_MIN, EVSCHED_FRAME_PERIOD_MAX },
		{ EVSCHED_SET_LONG_TASK, EVSCHED_ALERT_TIME_MIN, EVSCHED_ALERT_TIME_MAX },
		{ EVSCHED_SET_STARVED, EVSCHED_ALERT_TIME_MIN, EVSCHED_ALERT_TIME_MAX },
	};

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		EXPECT_EQ(0, evsched_set(loop, limits[i].setting, limits[i].max));
		EXPECT_EQ(0, evsched_set(loop, limits[i].setting, limits[i].min));
		EXPECT_EQ(-EINVAL, evsched_set(loop, limits[i].setting, limits[i].max + 1));
		EXPECT_EQ(-EINVAL, evsched_set(loop, limits[i].setting, limits[i].min - 1));
	}
	EXPECT_EQ(-EINVAL, evsched_set(loop, EVSCHED_SET_UNSPEC, 0));
	EXPECT_EQ(-EINVAL, evsched_set(loop, EVSCHED_SETTINGS, 0));
	EXPECT_EQ(-EOPNOTSUPP, evsched_set(loop, EVSCHED_SET_POLICY, 1));
	EXPECT_EQ(-EINVAL, evsched_vsync(loop));
	EXPECT_EQ(-EINVAL, evsched_on(loop, EVSCHED_HOOKS, run_spec, NULL));
	still_works();
}

static void reenter(struct spec *self)
{
	EXPECT_EQ(-EDEADLK, evsched_run(loop));
	EXPECT_EQ(-EDEADLK, evsched_dispatch(loop, 0));
	EXPECT_EQ(-EDEADLK, evsched_close(loop));
}

static void reenter_from_hook(struct evsched_loop *running, void *arg)
{
	reenter(NULL);
	note("|");
}

TEST_F(virtual, edeadlk_from_a_callback)
{
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, reenter_from_hook, NULL));
	post(TASK("A", THEN(JOB("J", .body = reenter)), .body = reenter));
	post(TASK("B"));
	RUN("| A J | B |");
}

static void use_inherited_loop(int64_t id)
{
	const struct evsched_item item = item_of(TASK("x"));
	struct evsched_port *port;
	struct evsched_call call;

	EXPECT_EQ(-EPERM, evsched_post(loop, &item, NULL));
	EXPECT_EQ(-EPERM, evsched_timer(loop, &item, NULL, MS, 0));
	EXPECT_EQ(-EPERM, evsched_timer_at(loop, &item, NULL, MS, 0));
	EXPECT_EQ(-EPERM, evsched_frame(loop, &item, NULL));
	EXPECT_EQ(-EPERM, evsched_idle(loop, &item, NULL, 0));
	EXPECT_EQ(-EPERM, evsched_keyed_job(loop, &item, NULL, 1));
	EXPECT_EQ(-EPERM, evsched_watch(loop, &item, NULL, eventfd(0, 0), POLLIN, 0));
	EXPECT_EQ(-EPERM, evsched_cancel(loop, id));
	EXPECT_EQ(-EPERM, evsched_set_prio(loop, id, EVSCHED_URGENT));
	EXPECT_EQ(-EPERM, evsched_set_ref(loop, id, false));
	EXPECT_EQ(-EPERM, evsched_current(loop, &call));
	EXPECT_EQ(-EPERM, evsched_advance(loop, MS));
	EXPECT_EQ(-EPERM, evsched_set(loop, EVSCHED_SET_HIDDEN, 1));
	EXPECT_EQ(-EPERM, evsched_vsync(loop));
	EXPECT_EQ(-EPERM, evsched_on(loop, EVSCHED_ON_PAINT, run_spec, NULL));
	EXPECT_EQ(-EPERM, evsched_observe(loop, check_events, NULL, 0));
	EXPECT_EQ(-EPERM, evsched_port_create(&port, loop, 0));
	EXPECT_EQ(-EPERM, evsched_fd(loop));
	EXPECT_EQ(-EPERM, evsched_dispatch(loop, 0));
	EXPECT_EQ(-EPERM, evsched_run(loop));
	evsched_now(loop);
	evsched_stop(loop);
}

TEST_F(virtual, eperm_in_the_child_of_a_fork)
{
	struct spec *task = post(TASK("parent's"));
	pid_t child;

	watch(TASK("file", .times = 1), eventfd(1, 0), POLLIN, 0);
	child = fork();
	if (!child) {
		use_inherited_loop(task->id);
		evsched_close(loop);
		loop = NULL;
		reopen((struct evsched_config){});
		still_works();
		_exit(0);
	}
	EXPECT_EQ(0, join(child));
	RUN("parent's file");
	still_works();
}

static pid_t forked = -1;

static void fork_here(struct spec *self)
{
	forked = fork();
}

TEST_F(virtual, a_child_that_returns_from_a_callback_runs_no_other)
{
	int result;

	post(TASK("fork", THEN(JOB("J")), .body = fork_here));
	post(TASK("T"));
	result = evsched_run(loop);
	if (!forked)
		_exit(result != -EPERM || strcmp(order, "fork") != 0);
	EXPECT_EQ(0, join(forked));
	EXPECT_EQ(0, result);
	EXPECT_ORDER("fork J T");
}

TEST_F(real, files_that_cannot_be_watched)
{
	struct evsched_port *port = open_port(0);
	const int fd = eventfd(1, 0);

	EXPECT_EQ(-EPERM, try_watch(TASK("x"), open("/proc/self/exe", O_RDONLY), POLLIN, 0));
	EXPECT_EQ(-EPERM, try_watch(TASK("x"), open("/", O_RDONLY), POLLIN, 0));
	EXPECT_EQ(-EBADF, try_watch(TASK("x"), open("/", O_PATH), POLLIN, 0));
	EXPECT_EQ(-EBADF, try_watch(TASK("x"), -1, POLLIN, 0));
	EXPECT_EQ(-EBADF, try_watch(TASK("x"), 999, POLLIN, 0));
	EXPECT_EQ(-ELOOP, try_watch(TASK("x"), evsched_fd(loop), POLLIN, 0));
	if (engine == EVSCHED_ENGINE_KERNEL)
		EXPECT_EQ(-ELOOP, try_watch(TASK("x"), evsched_port_fd(port), POLLOUT, 0));
	EXPECT_EQ(-EINVAL, try_watch(TASK("x"), fd, 0x10000, 0));
	EXPECT_EQ(-EINVAL, try_watch(TASK("x"), fd, POLLIN, 0x100));
	EXPECT_EQ(-EINVAL, try_watch(JOB("x"), fd, POLLIN, 0));
	evsched_port_close(port);
	still_works();
}

TEST_F(real, enospc_past_the_limit_on_watches)
{
	const int fd = eventfd(1, 0);
	struct spec *first = TASK("x");

	reopen((struct evsched_config){ .max_watches = 2, .max_items = 3 });
	watch(first, fd, POLLIN, 0);
	watch(TASK("W", URGENT, .times = 1), fd, POLLIN, 0);
	EXPECT_EQ(-ENOSPC, try_watch(TASK("x"), fd, POLLIN, 0));
	EXPECT_EQ(0, evsched_cancel(loop, first->id));
	watch(TASK("W", URGENT, .times = 1), fd, POLLIN, 0);
	post(TASK("T"));
	EXPECT_EQ(-EAGAIN, try_post(TASK("x")));
	RUN("W W T");
	still_works();
}

TEST_F(real, enospc_past_the_limit_on_ports)
{
	static struct evsched_port *ports[EVSCHED_PORTS_MAX + 1];

	allow_files(3 * EVSCHED_PORTS_MAX);
	for (int i = 0; i < EVSCHED_PORTS_MAX; i++)
		ports[i] = open_port(0);
	EXPECT_EQ(-ENOSPC, evsched_port_create(&ports[EVSCHED_PORTS_MAX], loop, 0));
	for (int i = 0; i < EVSCHED_PORTS_MAX; i++)
		evsched_port_close(ports[i]);
	still_works();
}

TEST_F(real, emfile_without_a_free_descriptor)
{
	struct evsched_port *port;
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, limit.rlim_max }));
	EXPECT_EQ(-EMFILE, TRY_OPEN());
	EXPECT_EQ(-EMFILE, evsched_port_create(&port, loop, 0));
	setrlimit(RLIMIT_NOFILE, &limit);
	still_works();
}

TEST_F(virtual, messages_that_a_port_refuses)
{
	static struct evsched_message many[EVSCHED_BATCH_MAX + 1];
	struct evsched_message bad[] = {
		{ .kind = EVSCHED_PAINT },
		{ .kind = 255 },
		{ .prio = EVSCHED_PRIOS },
		{ .kind = EVSCHED_JOB, .prio = EVSCHED_URGENT },
		{ .kind = EVSCHED_JOB, .time = MS },
		{ .kind = EVSCHED_JOB, .period = MS },
		{ .kind = EVSCHED_FRAME, .time = MS },
		{ .kind = EVSCHED_IDLE, .period = MS },
		{ .kind = EVSCHED_IDLE, .flags = EVSCHED_F_TIMER },
		{ .flags = EVSCHED_F_KEYED },
		{ .flags = EVSCHED_F_WATCH },
		{ .time = NEGATIVE },
		{ .period = NEGATIVE },
		{ .period = EVSCHED_INTERVAL_MIN - 1 },
	};
	struct evsched_port *port;

	EXPECT_EQ(-EINVAL, evsched_port_create(&port, loop, 0x100));
	port = open_port(0);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-EINVAL, evsched_send(port, &bad[i], 1))
		TH_LOG("message %zu", i);
	}
	EXPECT_EQ(-EINVAL, evsched_send(port, many, 0));
	EXPECT_EQ(-EMSGSIZE, evsched_send(port, many, EVSCHED_BATCH_MAX + 1));
	memset(many[1].label, 'x', sizeof(many[1].label));
	EXPECT_EQ(-ENAMETOOLONG, evsched_send(port, many, 2));
	evsched_port_close(port);
	still_works();

	reopen((struct evsched_config){ .port_items = 2 });
	port = open_port(0);
	EXPECT_EQ(-EMSGSIZE, evsched_send(port, many + 2, 3));
	evsched_port_close(port);
	still_works();
}

TEST(what_is_not_a_port_cannot_be_adopted)
{
	struct evsched_port *port;
	const int fd = eventfd(0, 0);

	EXPECT_EQ(-EBADF, evsched_port_adopt(&port, -1));
	EXPECT_EQ(-ENOTTY, evsched_port_adopt(&port, fd));
	EXPECT_EQ(0, close(fd));
	evsched_port_close(NULL);
}

TEST_HARNESS_MAIN
