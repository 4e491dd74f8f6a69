// SPDX-License-Identifier: GPL-2.0
/* The shipped policies and what no policy can do, on the module's virtual clock. */
#include <bpf/libbpf.h>
#include <kselftest_harness.h>
#include <sys/socket.h>

#include "probe/policy.h"

#define OBJECT(name) "build/tests/probe/policies/" name ".bpf.o"
#define MS	     EVSCHED_MSEC
#define PATIENCE     300

/* The first letter of each label that has run, and the work that each letter has done. */
static char order[4096];
static uint64_t worked[128];

static void work(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	struct evsched_call call;

	evsched_current(loop, &call);
	strncat(order, call.label, strlen(order) + 1 < sizeof(order));
	worked[call.label[0] & 127] += call.payload;
	evsched_advance(loop, call.payload);
}

static struct evsched_loop *open_loop(void)
{
	const struct evsched_config config = { .engine = EVSCHED_ENGINE_KERNEL,
					       .flags = EVSCHED_LOOP_VIRTUAL };
	struct evsched_loop *loop;

	if (evsched_open(&loop, &config) || evsched_on(loop, EVSCHED_ON_MESSAGE, work, NULL))
		abort();
	return loop;
}

static void post(struct evsched_loop *loop, char letter, int prio, uint64_t deadline, uint64_t ns)
{
	const struct evsched_item item = {
		.label = { letter }, .fn = work, .prio = prio, .deadline_us = deadline / 1000
	};

	if (evsched_post(loop, &item, (void *)(uintptr_t)ns) <= 0)
		abort();
}

/* Runs what is ready, and returns the order. */
static const char *run(struct evsched_loop *loop)
{
	memset(order, 0, sizeof(order));
	memset(worked, 0, sizeof(worked));
	return evsched_dispatch(loop, UINT64_MAX) ? "failed" : order;
}

/* The default order is "cbda". */
static void post_four(struct evsched_loop *loop)
{
	post(loop, 'a', EVSCHED_BACKGROUND, 1 * MS, 0);
	post(loop, 'b', EVSCHED_NORMAL, 4 * MS, 0);
	post(loop, 'c', EVSCHED_URGENT, 3 * MS, 0);
	post(loop, 'd', EVSCHED_NORMAL, 2 * MS, 0);
}

FIXTURE(policy)
{
	struct evsched_loop *loop;
	struct policy *policy;
};

FIXTURE_SETUP(policy)
{
	self->loop = open_loop();
	self->policy = NULL;
}

FIXTURE_TEARDOWN(policy)
{
	EXPECT_EQ(0, evsched_close(self->loop));
	policy_detach(self->policy);
}

#define ATTACH(name) ASSERT_EQ(0, policy_attach(&self->policy, name, self->loop))

TEST_F_TIMEOUT(policy, edf_goes_by_deadline, PATIENCE)
{
	post_four(self->loop);
	EXPECT_STREQ("cbda", run(self->loop));
	ATTACH("edf");
	post_four(self->loop);
	EXPECT_STREQ("adcb", run(self->loop));
}

TEST_F_TIMEOUT(policy, edf_takes_a_missing_deadline_from_the_priority, PATIENCE)
{
	ATTACH("edf");
	post(self->loop, 'z', EVSCHED_URGENT, 1001 * MS, 0);
	post(self->loop, 'b', EVSCHED_BACKGROUND, 0, 0);
	post(self->loop, 'y', EVSCHED_URGENT, 101 * MS, 0);
	post(self->loop, 'n', EVSCHED_NORMAL, 0, 0);
	post(self->loop, 'x', EVSCHED_URGENT, 2 * MS, 0);
	post(self->loop, 'u', EVSCHED_URGENT, 0, 0);
	EXPECT_STREQ("uxnybz", run(self->loop));
}

static void urgent_chain(struct evsched_loop *loop, void *item)
{
	evsched_advance(loop, 10 * MS);
	if (!worked['b'] && ++worked['u'] < 300)
		evsched_post(loop, item, item);
}

/* How many urgent tasks of 10 ms, each posting the next, go before a background task. */
static uint64_t starve(struct evsched_loop *loop)
{
	static struct evsched_item chain = { "u", urgent_chain, .prio = EVSCHED_URGENT };

	post(loop, 'b', EVSCHED_BACKGROUND, 0, 1);
	evsched_post(loop, &chain, &chain);
	run(loop);
	return worked['u'];
}

TEST_F_TIMEOUT(policy, edf_bounds_starvation, PATIENCE)
{
	EXPECT_EQ(300, starve(self->loop));
	ATTACH("edf");
	EXPECT_EQ(100, starve(self->loop));
}

/* Starts a process that posts each message that it is handed, and returns the socket to it. */
static int start_sender(struct evsched_loop *loop)
{
	struct evsched_message message;
	struct evsched_port *port;
	int sockets[2];

	if (evsched_port_create(&port, loop, 0) || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets))
		abort();
	if (fork()) {
		close(sockets[1]);
		return sockets[0];
	}
	close(sockets[0]);
	while (read(sockets[1], &message, sizeof(message)) > 0)
		if (evsched_send(port, &message, 1) || write(sockets[1], "", 1) != 1)
			break;
	_exit(0);
}

static void send_tasks(int sender, char letter, int count, uint64_t ns)
{
	const struct evsched_message message = { .label = { letter }, .payload = ns };
	char done;

	while (count--)
		if (write(sender, &message, sizeof(message)) < 0 || read(sender, &done, 1) != 1)
			abort();
}

static int count_in_first(size_t length, char letter)
{
	int count = 0;

	while (length--)
		count += order[length] == letter;
	return count;
}

TEST_F_TIMEOUT(policy, fair_lets_a_quiet_sender_past_a_flood, PATIENCE)
{
	const int loud = start_sender(self->loop), quiet = start_sender(self->loop);

	send_tasks(loud, 'l', 6, MS);
	send_tasks(quiet, 'q', 2, MS);
	EXPECT_STREQ("llllllqq", run(self->loop));
	ATTACH("fair");
	send_tasks(loud, 'l', 6, MS);
	send_tasks(quiet, 'q', 2, MS);
	EXPECT_STREQ("lqlqllll", run(self->loop));
}

TEST_F_TIMEOUT(policy, fair_shares_time_and_not_turns, PATIENCE)
{
	const int slow = start_sender(self->loop), quick = start_sender(self->loop);

	ATTACH("fair");
	send_tasks(slow, 's', 1, 4 * MS);
	send_tasks(quick, 'q', 1, MS);
	EXPECT_STREQ("sq", run(self->loop));
	send_tasks(slow, 's', 50, 4 * MS);
	send_tasks(quick, 'q', 50, MS);
	ASSERT_EQ(100, strlen(run(self->loop)));
	EXPECT_EQ(10, count_in_first(50, 's'));
}

TEST_F_TIMEOUT(policy, fair_gives_no_credit_for_silence, PATIENCE)
{
	const int steady = start_sender(self->loop), sleeper = start_sender(self->loop);

	ATTACH("fair");
	send_tasks(sleeper, 'z', 1, MS);
	send_tasks(steady, 's', 1, MS);
	run(self->loop);
	send_tasks(steady, 's', 50, MS);
	run(self->loop);
	send_tasks(sleeper, 'z', 4, MS);
	send_tasks(steady, 's', 4, MS);
	EXPECT_STREQ("zzszszss", run(self->loop));
}

static void post_three_lengths(struct evsched_loop *loop)
{
	post(loop, 'l', EVSCHED_URGENT, 0, 9 * MS);
	post(loop, 's', EVSCHED_BACKGROUND, 0, 1 * MS);
	post(loop, 'm', EVSCHED_NORMAL, 0, 3 * MS);
}

TEST_F_TIMEOUT(policy, sjf_learns_run_times_and_follows_a_change, PATIENCE)
{
	ATTACH("sjf");
	post_three_lengths(self->loop);
	EXPECT_STREQ("lsm", run(self->loop));
	post_three_lengths(self->loop);
	post(self->loop, 'n', EVSCHED_NORMAL, 0, 0);
	EXPECT_STREQ("nsml", run(self->loop));

	for (int i = 0; i < 20; i++)
		post(self->loop, 's', EVSCHED_NORMAL, 0, 20 * MS);
	run(self->loop);
	post_three_lengths(self->loop);
	EXPECT_STREQ("mls", run(self->loop));
}

static void jittery(struct evsched_loop *loop, void *number)
{
	static const struct evsched_item item = { .label = "j", .fn = jittery };
	const uintptr_t n = (uintptr_t)number;

	worked['w'] += n != worked['j']++;
	evsched_advance(loop, MS - n % 3 * MS / 20);
	if (n < 30)
		evsched_post(loop, &item, (void *)(n + 4));
}

TEST_F_TIMEOUT(policy, sjf_keeps_one_label_in_order_despite_jitter, PATIENCE)
{
	static const struct evsched_item item = { .label = "j", .fn = jittery };

	ATTACH("sjf");
	for (uintptr_t n = 0; n < 4; n++)
		evsched_post(self->loop, &item, (void *)n);
	run(self->loop);
	EXPECT_EQ(34, worked['j']);
	EXPECT_EQ(0, worked['w']);
}

TEST_F_TIMEOUT(policy, each_loop_keeps_its_own_order, PATIENCE)
{
	struct evsched_loop *plain = open_loop(), *other = open_loop();
	struct policy *edf;

	ATTACH(OBJECT("newest"));
	ASSERT_EQ(0, policy_attach(&edf, "edf", other));
	post_four(self->loop);
	post_four(plain);
	post_four(other);
	EXPECT_STREQ("dcba", run(self->loop));
	EXPECT_STREQ("cbda", run(plain));
	EXPECT_STREQ("adcb", run(other));

	/* A program is still attached, but it is not this loop's. */
	policy_detach(edf);
	post_four(other);
	post_four(self->loop);
	EXPECT_STREQ("cbda", run(other));
	EXPECT_STREQ("dcba", run(self->loop));
	evsched_close(plain);
	evsched_close(other);
}

static void detach(struct evsched_loop *loop __attribute__((unused)), void *policy)
{
	policy_detach(*(struct policy **)policy);
	*(struct policy **)policy = NULL;
}

TEST_F_TIMEOUT(policy, waiting_tasks_return_to_the_default_order, PATIENCE)
{
	static const struct evsched_item item = { .label = "detach", .fn = detach };

	ATTACH(OBJECT("newest"));
	post_four(self->loop);
	evsched_post(self->loop, &item, &self->policy);
	EXPECT_STREQ("cbda", run(self->loop));
	EXPECT_EQ(NULL, self->policy);
}

TEST_F_TIMEOUT(policy, tasks_that_already_wait_get_keys, PATIENCE)
{
	post_four(self->loop);
	ATTACH("edf");
	EXPECT_STREQ("adcb", run(self->loop));
}

#define CROWD 200

/* What the contract promises whatever the order of tasks. */
static struct {
	int64_t ids[CROWD];
	int ends[CROWD];
	int owed_jobs, broken, frames, shuffled;
	uintptr_t last;
	bool in_frame;
} crowd;

static void owed_job(struct evsched_loop *loop __attribute__((unused)),
		     void *arg __attribute__((unused)))
{
	crowd.owed_jobs--;
}

static void owe_job(struct evsched_loop *loop)
{
	static const struct evsched_item job = { "job", owed_job, .kind = EVSCHED_JOB };

	crowd.broken += crowd.owed_jobs++ != 0;
	evsched_post(loop, &job, NULL);
}

static void draw(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	owe_job(loop);
	crowd.in_frame = true;
	evsched_advance(loop, MS);
}

static void paint(struct evsched_loop *loop __attribute__((unused)),
		  void *arg __attribute__((unused)))
{
	crowd.in_frame = false;
	crowd.frames++;
}

static void member(struct evsched_loop *loop, void *number)
{
	static const struct evsched_item frame = { "draw", draw, .kind = EVSCHED_FRAME };
	const uintptr_t n = (uintptr_t)number, victim = (n * 31 + 7) % CROWD;
	struct evsched_call call;

	evsched_current(loop, &call);
	crowd.broken += crowd.in_frame || evsched_now(loop) < call.due || call.id != crowd.ids[n];
	crowd.ends[n]++;
	if (!(call.flags & EVSCHED_F_TIMER)) {
		crowd.shuffled += n < crowd.last;
		crowd.last = n;
	}
	owe_job(loop);
	evsched_advance(loop, MS);
	if (n % 5 == 0)
		evsched_post(loop, &frame, NULL);
	if (n % 6 == 0)
		crowd.ends[victim] += evsched_cancel(loop, crowd.ids[victim]) == 0;
	if (n % 6 == 1)
		evsched_set_prio(loop, crowd.ids[victim], n % EVSCHED_PRIOS);
}

TEST_F_TIMEOUT(policy, wild_keys_lose_no_item_and_break_no_checkpoint_or_frame, PATIENCE)
{
	static const struct evsched_item task = { .label = "member", .fn = member };
	struct bpf_object *object = bpf_object__open_file(OBJECT("unconfined"), NULL);
	struct evsched_loop *plain = open_loop();

	ASSERT_NE(NULL, object);
	ASSERT_EQ(0, bpf_object__load(object));
	ASSERT_NE(NULL, bpf_program__attach(bpf_object__next_program(object, NULL)));
	ASSERT_EQ(0, evsched_set(self->loop, EVSCHED_SET_POLICY, 1));

	evsched_on(self->loop, EVSCHED_ON_PAINT, paint, NULL);
	for (uintptr_t n = 0; n < CROWD; n++)
		crowd.ids[n] = n % 2 ? evsched_post(self->loop, &task, (void *)n) :
				       evsched_timer(self->loop, &task, (void *)n, n * MS, 0);
	ASSERT_EQ(0, evsched_run(self->loop));
	for (int n = 0; n < CROWD; n++)
		ASSERT_EQ(1, crowd.ends[n]);
	EXPECT_EQ(0, crowd.broken);
	EXPECT_EQ(0, crowd.owed_jobs);
	EXPECT_GE(crowd.frames, 5);
	EXPECT_GE(crowd.shuffled, 10);

	/* Even this program is never asked about a loop that wants no policy. */
	post_four(plain);
	EXPECT_STREQ("cbda", run(plain));
	evsched_close(plain);
}

TEST_HARNESS_MAIN
