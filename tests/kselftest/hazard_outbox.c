// SPDX-License-Identifier: GPL-2.0
/* Posts through a port's outbox keep every promise of those that make a system call. */
#include "support/harness.h"
#include "support/intercept.h"
#include "support/netlink.h"

/* Enough single posts for the library to map the outbox, and the module to open it. */
#define WARM_UP 40

static struct evsched_loop *loop;
static struct evsched_port *port;
static unsigned int system_calls;

static void before_ioctl(unsigned long request, void *arg)
{
	if (request == EVSCHED_IOC_SEND)
		__atomic_fetch_add(&system_calls, 1, __ATOMIC_RELAXED);
}

#define post_to(to, ...) post_message(to, (struct evsched_message){ __VA_ARGS__ })

static int64_t post_message(struct evsched_port *to, struct evsched_message message)
{
	return evsched_send(to, &message, 1) ?: (int64_t)message.id;
}

/*
 * Posts a normal task through the outbox, behind a backlog that has the same payload. The watchdog
 * may close the outbox at any moment, so this tries until one post has made no system call.
 */
static int64_t post_quietly(struct evsched_port *to, uint64_t payload)
{
	for (int i = 0; i < 2 * WARM_UP; i++) {
		const unsigned int before = system_calls;
		const int64_t id = post_to(to, "quiet", .payload = payload);

		must(id > 0);
		if (system_calls == before)
			return id;
	}
	fail_at(__FILE__, __LINE__, "the outbox opens");
}

static struct evsched_port *new_port(void)
{
	struct evsched_port *fresh;

	must(!evsched_port_create(&fresh, loop, EVSCHED_OPEN_NONBLOCK));
	return fresh;
}

static struct evsched_results results(void)
{
	return results_of(evsched_port_fd(port));
}

static int place_of(int64_t id)
{
	for (unsigned int i = 0; i < call_count; i++)
		if (calls[i].id == id)
			return (int)i;
	return -1;
}

FIXTURE(outbox){};

FIXTURE_SETUP(outbox)
{
	become(ALICE);
	loop = open_loop();
	port = new_port();
}

FIXTURE_TEARDOWN(outbox)
{
}

TEST_F(outbox, a_backlog_needs_few_system_calls_and_arrives_intact)
{
	static int64_t ids[1000];
	const uint64_t start = now_ns();

	for (unsigned int i = 0; i < ARRAY_SIZE(ids); i++)
		ids[i] = post_to(port, "item", .payload = i);
	EXPECT_LT(system_calls, 100);
	ASSERT_EQ(ARRAY_SIZE(ids), run_ready(loop));
	for (unsigned int i = 0; i < ARRAY_SIZE(ids); i++) {
		ASSERT_EQ(ids[i], calls[i].id);
		ASSERT_EQ(i, calls[i].payload);
		ASSERT_STREQ("item", calls[i].label);
		ASSERT_EQ(getpid(), calls[i].pid);
		ASSERT_EQ(ALICE, calls[i].uid);
		ASSERT_GE(calls[i].due, i ? calls[i - 1].due : start);
	}
	EXPECT_EQ(ARRAY_SIZE(ids), results().ran);
}

TEST_F(outbox, a_post_is_due_when_it_is_made)
{
	uint64_t before, after;
	int64_t id;

	post_quietly(port, 0);
	sleep_ns(2 * MS);
	before = now_ns();
	id = post_quietly(port, 0);
	after = now_ns();
	sleep_ns(2 * MS);
	run_ready(loop);
	ASSERT_GE(place_of(id), 0);
	EXPECT_GE(calls[place_of(id)].due, before);
	EXPECT_LE(calls[place_of(id)].due, after);
}

TEST_F(outbox, own_posts_and_other_ports_keep_their_age)
{
	struct evsched_port *other = new_port();
	int64_t ids[30];

	post_quietly(port, 0);
	post_quietly(other, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(ids); i += 3) {
		ids[i] = evsched_post(loop, &recorded, NULL);
		ids[i + 1] = post_quietly(other, 0);
		ids[i + 2] = post_quietly(port, 0);
	}
	run_ready(loop);
	ASSERT_GE(place_of(ids[0]), 0);
	for (unsigned int i = 1; i < ARRAY_SIZE(ids); i++)
		ASSERT_GT(place_of(ids[i]), place_of(ids[i - 1]));
}

static int64_t urgent;

static void send_urgent(struct evsched_loop *from, void *arg)
{
	post_quietly(port, 0);
	urgent = post_to(port, .prio = EVSCHED_URGENT);
}

TEST_F(outbox, a_better_rank_is_heard_of_at_once)
{
	const struct evsched_item first = { .fn = send_urgent, .prio = EVSCHED_URGENT };
	const struct evsched_item next = { .fn = record, .prio = EVSCHED_CONTINUATION };

	evsched_post(loop, &first, NULL);
	evsched_post(loop, &next, NULL);
	run_ready(loop);
	EXPECT_EQ(0, place_of(urgent));
}

TEST_F(outbox, bad_and_timed_messages_get_their_usual_answers)
{
	struct evsched_message long_label = {};

	memset(long_label.label, 'x', sizeof(long_label.label));
	post_quietly(port, 0);
	EXPECT_EQ(-ENAMETOOLONG, post_message(port, long_label));
	EXPECT_EQ(-EINVAL, post_to(port, .prio = 3));
	EXPECT_EQ(-EINVAL, post_to(port, .flags = EVSCHED_F_WATCH));
	ASSERT_GT(post_to(port, .time = HOUR), 0);
	post_quietly(port, 0);
	urgent = post_to(port, .kind = EVSCHED_JOB);
	run_ready(loop);
	EXPECT_EQ(0, place_of(urgent));
	EXPECT_EQ(1, results().pending);
}

TEST_F(outbox, the_quota_and_the_poll_are_exact_with_many_senders)
{
	struct evsched_port *ports[6];
	unsigned int accepted = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(ports); i++)
		ports[i] = new_port();
	for (; accepted < EVSCHED_PORT_ITEMS_DEFAULT; accepted++) {
		/* The last ports stop early, and leave room unused in their outboxes. */
		struct evsched_port *to = ports[accepted < 400 ? accepted % ARRAY_SIZE(ports) : 0];

		ASSERT_EQ(POLLOUT, poll_events(evsched_port_fd(to), POLLOUT, 0));
		ASSERT_GT(post_to(to, .payload = accepted), 0);
	}
	/* Each has more pending than its share. */
	for (unsigned int i = 0; i < ARRAY_SIZE(ports); i++) {
		EXPECT_EQ(0, poll_events(evsched_port_fd(ports[i]), POLLOUT, 0));
		EXPECT_EQ(-EAGAIN, post_to(ports[i]));
	}
	EXPECT_LT(system_calls, accepted / 2);
	ASSERT_EQ(accepted, run_ready(loop));
	for (unsigned int i = 0; i < accepted; i++)
		ASSERT_EQ(i, calls[i].payload);
}

TEST_F(outbox, its_posts_are_counted_listed_and_cancelled)
{
	struct nl_sock *sock = connect_family();
	int64_t first, second;

	post_quietly(port, 0);
	EXPECT_EQ(system_calls + 1, results().accepted);
	post_quietly(port, 0);
	EXPECT_EQ(system_calls + 2,
		  read_number("evsched-waiting:", "/proc/self/fdinfo/%d", evsched_fd(loop)));
	post_quietly(port, 0);
	ASSERT_EQ(0, get_pending(sock, evsched_loop_id(loop)));
	EXPECT_EQ(system_calls + 3, reply.item_count);

	first = post_quietly(port, 0);
	ASSERT_EQ(0, cancel_items(sock, evsched_loop_id(loop), &first, 1));
	EXPECT_EQ(1, reply.id_count);
	second = post_quietly(port, 0);
	EXPECT_EQ(0, evsched_cancel(loop, second));
	run_ready(loop);
	EXPECT_EQ(-1, place_of(first));
	EXPECT_EQ(-1, place_of(second));
	EXPECT_EQ(2, results().cancelled);
}

TEST_F(outbox, a_reader_sees_its_posts)
{
	const int64_t id = post_quietly(port, 0);
	const int reader = reader_of(evsched_fd(loop), NONBLOCKING);
	struct evsched_event event;

	do {
		ASSERT_TRUE(next_event(reader, EVSCHED_EV_WAITING, &event));
	} while (event.id != id);
	for (int i = 0; i < 3; i++) {
		const int64_t later = post_quietly(port, 0);

		do {
			ASSERT_TRUE(next_event(reader, EVSCHED_EV_POST, &event));
		} while (event.id != later);
		EXPECT_EQ(getpid(), event.pid);
		EXPECT_EQ(ALICE, event.uid);
	}
}

TEST_F(outbox, its_posts_are_dropped_with_the_loop)
{
	post_quietly(port, 0);
	evsched_close(loop);
	EXPECT_EQ(system_calls + 1, results().dropped);
	EXPECT_EQ(-EPIPE, post_to(port));
	evsched_port_close(port);
}

TEST_F(outbox, a_child_is_another_sender_and_its_posts_outlive_it)
{
	int64_t *id = shared_memory(sizeof(*id));
	pid_t child;

	post_quietly(port, 0);
	child = spawn();
	if (!child) {
		*id = post_quietly(port, 0);
		raise(SIGKILL);
	}
	ASSERT_EQ(128 + SIGKILL, join(child));
	run_ready(loop);
	ASSERT_GE(place_of(*id), 0);
	EXPECT_EQ(child, calls[place_of(*id)].pid);
}

TEST_F(outbox, closing_the_port_keeps_its_posts_and_ends_the_run)
{
	const int64_t id = post_quietly(port, 0);

	evsched_port_close(port);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_GE(place_of(id), 0);
}

TEST(a_post_has_the_uid_of_the_moment_that_it_was_opened)
{
	int64_t before, after;

	loop = open_loop();
	port = new_port();
	before = post_quietly(port, 0);
	ASSERT_EQ(0, seteuid(BOB));
	/* Whoever looks at the loop closes the outbox. */
	results();
	for (int i = 0; i < 2 * WARM_UP; i++)
		after = post_to(port);
	run_ready(loop);
	ASSERT_GE(place_of(before), 0);
	ASSERT_GE(place_of(after), 0);
	for (int i = 0; i < (int)call_count; i++)
		EXPECT_EQ(i <= place_of(before) ? 0 : BOB, calls[i].uid);
}

#define THREADS 4
#define EACH	20000

static uint64_t expected[THREADS];

static void *stream(void *thread)
{
	for (uint64_t i = 0; i < EACH; i++)
		must(post_to(port, .payload = i * THREADS + (uintptr_t)thread) > 0);
	return NULL;
}

static void take_in_order(struct evsched_loop *from, void *arg)
{
	struct evsched_call call;

	must(!evsched_current(from, &call));
	must(call.payload / THREADS == expected[call.payload % THREADS]++);
	if (++call_count == THREADS * EACH)
		evsched_stop(from);
}

TEST_F(outbox, threads_share_one_while_the_loop_runs)
{
	pthread_t threads[THREADS];

	ASSERT_EQ(0, evsched_port_create(&port, loop, 0));
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, take_in_order, NULL));
	for (uintptr_t i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, stream, (void *)i));
	EXPECT_EQ(1, evsched_run(loop));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	EXPECT_EQ(THREADS * EACH, results().accepted);
	EXPECT_LT(system_calls, THREADS * EACH);
}

static long map(int fd, size_t size, int flags, off_t offset)
{
	const void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, offset);

	return memory == MAP_FAILED ? -errno : 0;
}

TEST_F(outbox, only_one_whole_shared_mapping_for_a_process)
{
	const int fd = evsched_port_fd(port), page = getpagesize();
	const size_t size = sizeof(struct evsched_outbox);

	EXPECT_EQ(-EINVAL, map(fd, size, MAP_PRIVATE, 0));
	EXPECT_EQ(-EINVAL, map(fd, size + page, MAP_SHARED, 0));
	EXPECT_EQ(-EINVAL, map(fd, size, MAP_SHARED, page));
	EXPECT_EQ(0, map(fd, size, MAP_SHARED, 0));
	EXPECT_EQ(-EBUSY, map(fd, size, MAP_SHARED, 0));
	/* The library does without. */
	for (int i = 0; i < 2 * WARM_UP; i++)
		ASSERT_GT(post_to(port), 0);
	EXPECT_EQ(2 * WARM_UP, run_ready(loop));
}

/* No watchdog runs before the loop's first enter, so it stays open. */
static struct evsched_outbox *open_by_hand(void)
{
	const int fd = evsched_port_fd(port);
	struct evsched_outbox *outbox = mmap(NULL, sizeof(*outbox), PROT_READ | PROT_WRITE,
					     MAP_SHARED, fd, 0);

	must(outbox != MAP_FAILED && send_item(fd) > 0 && !outbox->next_id);
	must(send_item(fd) > 0 && outbox->next_id);
	return outbox;
}

static int64_t put(struct evsched_outbox *outbox, struct evsched_message message)
{
	outbox->posts[(outbox->last_id - outbox->next_id) / 2] = message;
	outbox->next_id += 2;
	return (int64_t)outbox->next_id - 2;
}

TEST_F(outbox, whatever_is_written_there_is_a_plain_task)
{
	const uint64_t before = now_ns();
	struct evsched_outbox *outbox = open_by_hand();
	struct evsched_message wild;
	int64_t early, late;

	memset(&wild, 0xff, sizeof(wild));
	early = put(outbox, (struct evsched_message){ .kind = EVSCHED_TICK });
	put(outbox, wild);
	wild.prio = EVSCHED_NORMAL;
	wild.time = now_ns() + MS;
	late = put(outbox, wild);
	put(outbox, (struct evsched_message){ .time = UINT64_MAX });
	run_until(loop, 4);
	EXPECT_EQ(0, run_ready(loop));
	EXPECT_EQ(1, results().pending);
	EXPECT_EQ(early, calls[2].id);
	EXPECT_EQ(EVSCHED_TASK, calls[2].kind);
	EXPECT_GE(calls[2].due, before);
	EXPECT_EQ(late, calls[3].id);
	EXPECT_EQ(EVSCHED_F_OUTSIDE | EVSCHED_F_NOTIFY, calls[3].flags);
	EXPECT_EQ(EVSCHED_LABEL_SIZE - 1, strnlen(calls[3].label, EVSCHED_LABEL_SIZE));
	EXPECT_EQ(wild.time, calls[3].due);
	EXPECT_EQ(0, outbox->next_id);
}

TEST_F(outbox, a_count_past_its_room_gives_nothing)
{
	struct evsched_outbox *outbox = open_by_hand();

	outbox->next_id = outbox->last_id + 2;
	EXPECT_EQ(2 + EVSCHED_OUTBOX_ENTRIES, results().accepted);
	ASSERT_GT(send_item(evsched_port_fd(port)), 0);
	outbox->next_id = outbox->last_id + 4;
	EXPECT_EQ(3 + EVSCHED_OUTBOX_ENTRIES, results().accepted);
}

TEST_F(outbox, moving_and_unmapping_it_lose_nothing)
{
	const size_t size = sizeof(struct evsched_outbox);
	struct evsched_outbox *outbox = open_by_hand();

	outbox = mremap(outbox, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, shared_memory(size));
	ASSERT_NE(MAP_FAILED, outbox);
	put(outbox, (struct evsched_message){});
	ASSERT_EQ(0, munmap(outbox, size));
	EXPECT_EQ(3, run_ready(loop));
	EXPECT_EQ(0, map(evsched_port_fd(port), size, MAP_SHARED, 0));
}

TEST_HARNESS_MAIN
