// SPDX-License-Identifier: GPL-2.0
/*
 * Fails the first allocation or user copy of a call, then the second, and so on until the call
 * has none left. Needs the debug kernel, whose leak scan ends the run.
 */
#include <sys/eventfd.h>
#include <sys/fsuid.h>

#include "support/harness.h"
#include "support/netlink.h"

static int fail_nth_fd;
static int nth;
static bool injected;

/* The loop that the calls act on, and what they made. */
static struct raw raw;
static struct nl_sock *sock, *inspector;
static int port, reader, file;
static uint64_t timer;

static void arm(void)
{
	char text[16];

	must(write(fail_nth_fd, text, snprintf(text, sizeof(text), "%d", nth)) > 0);
}

static long disarm(long result)
{
	char text[16] = "";

	/* The counter is still running, and may strike this read instead. */
	injected = pread(fail_nth_fd, text, sizeof(text) - 1, 0) > 0 && text[0] == '0';
	while (write(fail_nth_fd, "0", 1) != 1)
		;
	return result;
}

#define faulty(expression) (arm(), disarm(expression))

FIXTURE(fault){};

FIXTURE_SETUP(fault)
{
	static const char *const settings[][2] = {
		{ "failslab/ignore-gfp-wait", "N" },
		{ "failslab/verbose", "0" },
		{ "fail_page_alloc/ignore-gfp-wait", "N" },
		{ "fail_page_alloc/ignore-gfp-highmem", "N" },
		{ "fail_page_alloc/min-order", "0" },
		{ "fail_page_alloc/verbose", "0" },
		{ "fail_usercopy/verbose", "0" },
	};

	ASSERT_EQ(0, chdir("/sys/kernel/debug"));
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		ASSERT_EQ(0, write_file(settings[i][0], "%s", settings[i][1]));
	fail_nth_fd = open("/proc/thread-self/fail-nth", O_RDWR);
	ASSERT_GE(fail_nth_fd, 0);
	inspector = connect_family();
	file = eventfd(0, 0);
	device();
	/* A page fault must not use up the failure. */
	ASSERT_EQ(0, mlockall(MCL_CURRENT));
}

FIXTURE_TEARDOWN_PARENT(fault)
{
	EXPECT_TRUE(eventually(module_users() == 0));
}

struct state {
	uint64_t waiting[EVSCHED_KINDS];
	uint64_t settings[EVSCHED_SETTINGS];
	uint64_t ports, readers, watches, memory, loops, next_fd;
};

static struct state snapshot(void)
{
	struct state state = { .loops = dump(inspector), .next_fd = dup(0) };

	close(state.next_fd);
	must(!get_loop(inspector, raw.shared->loop));
	memcpy(state.waiting, reply.waiting, sizeof(state.waiting));
	memcpy(state.settings, reply.settings, sizeof(state.settings));
	state.ports = reply.counters[EVSCHED_C_PORTS];
	state.readers = reply.counters[EVSCHED_C_READERS];
	state.watches = reply.counters[EVSCHED_C_WATCHES];
	state.memory = reply.counters[EVSCHED_C_MEMORY];
	return state;
}

/* What a scenario needs besides a loop with a timer. */
enum {
	PLAIN = 0,
	WITH_PORT = 1,
	WITH_READER = 2,
	WITH_SOCKET = 4,
	NAMED = 8,
	KEEPS_MEMORY = 16
};

static void set_up(int needs)
{
	struct evsched_slot *slot;

	raw = raw_open(needs & NAMED ? create(.name = "swept", .port_items = 16) :
				       create(.port_items = 300));
	slot = raw_post(&raw);
	slot->flags |= EVSCHED_F_TIMER;
	slot->due = EVSCHED_TIME_MAX;
	timer = slot->id;
	must(raw_run(&raw) == 0);
	port = needs & WITH_PORT ? port_of(raw.fd, NONBLOCKING) : -1;
	reader = needs & WITH_READER ? reader_of(raw.fd, NONBLOCKING, .bytes = 4096) : -1;
	sock = needs & WITH_SOCKET ? connect_family() : NULL;
}

/* Returns how many of the injected faults made the call fail. */
static int sweep(struct __test_metadata *_metadata, int needs, long (*attempt)(void))
{
	int failures = 0;

	for (nth = 1, injected = true; injected; nth++) {
		struct state before, after;
		long result;

		set_up(needs);
		before = snapshot();
		result = attempt();
		if (result < 0) {
			failures++;
			after = snapshot();
			if (needs & KEEPS_MEMORY)
				after.memory = before.memory;
			ASSERT_TRUE(result == -ENOMEM || result == -EFAULT || result == -ENOBUFS)
			{
				TH_LOG("fault %d gave error %ld", nth, result);
			}
			ASSERT_EQ(0, memcmp(&before, &after, sizeof(before)))
			{
				TH_LOG("fault %d changed something", nth);
			}
		}
		raw_post(&raw);
		ASSERT_GE(raw_run(&raw), 1);
		raw_close(&raw);
		close(port);
		close(reader);
		nl_socket_free(sock);
	}
	TH_LOG("%d faults, %d failures", nth - 2, failures);
	return failures;
}

static long closed(long fd)
{
	if (fd >= 0)
		close(fd);
	return fd;
}

/*
 * Defines a sweep of the call that follows. The debug kernel's own allocations come and go, and can
 * shift the count past one of the call's, so a sweep that meets too few is made again.
 */
#define SWEEP(name, needs, least_failures)                                         \
	static long attempt_##name(void);                                          \
	TEST_F(fault, name)                                                        \
	{                                                                          \
		int sweeps = 1;                                                    \
		while (sweep(_metadata, needs, attempt_##name) < (least_failures)) \
			ASSERT_LE(++sweeps, 6);                                    \
	}                                                                          \
	static long attempt_##name(void)

SWEEP(open_the_device, PLAIN, 1)
{
	return closed(faulty(sys(open(EVSCHED_DEVICE, O_RDWR))));
}

/* As the user's first, so that it has their account to make too. */
SWEEP(create_a_loop, PLAIN, 4)
{
	struct evsched_create request = { .version = EVSCHED_ABI_VERSION,
					  .name = "new",
					  .port_items = 16 };
	long result;
	int alices;

	must(!seteuid(ALICE));
	setfsuid(0);
	alices = open(EVSCHED_DEVICE, O_RDWR);
	must(alices >= 0 && !seteuid(0));
	result = closed(faulty(call(alices, CREATE, &request)));
	close(alices);
	return result;
}

SWEEP(map, PLAIN, 1)
{
	void *shared;

	arm();
	shared = map_loop(raw.fd, raw.bytes);
	if (disarm(shared == MAP_FAILED))
		return -ENOMEM;
	return munmap(shared, raw.bytes);
}

/* What was granted before the failure stays, and can be used. */
SWEEP(grow, KEEPS_MEMORY, 6)
{
	const long result = faulty(call(raw.fd, GROW, 3 * EVSCHED_WINDOW_SLOTS));
	const uint32_t last = raw.shared->granted - 1;

	raw_task(&raw, last);
	raw_submit(&raw, last);
	must(raw_run(&raw) == 1);
	return result;
}

/* The first port brings the reserve, which stays for the next attempt. */
SWEEP(open_a_port, KEEPS_MEMORY, 2)
{
	return closed(faulty(port_of(raw.fd)));
}

SWEEP(open_a_port_by_id, NAMED, 2)
{
	return closed(faulty(port_of(device(), .id = raw.shared->loop)));
}

/* The first reader or probe brings the journal, which stays. */
SWEEP(open_a_reader, KEEPS_MEMORY, 3)
{
	return closed(faulty(reader_of(raw.fd, .bytes = 16384)));
}

SWEEP(open_a_probe, KEEPS_MEMORY, 3)
{
	const uint64_t id = raw.shared->loop;
	const long result = closed(faulty(call(device(), PROBE, &id)));

	must(!fd_info(raw.fd, "observed"));
	return result;
}

SWEEP(open_a_probe_of_all_loops, KEEPS_MEMORY, 3)
{
	const uint64_t all = 0;
	const long result = closed(faulty(call(device(), PROBE, &all)));

	must(!fd_info(raw.fd, "observed"));
	return result;
}

/* The first watch in a part of the table brings an index for it, which stays. */
SWEEP(watch, KEEPS_MEMORY, 2)
{
	const struct evsched_watch watch = raw_watch(&raw, file);
	const long result = faulty(call(raw.fd, WATCH, &watch));

	if (result) {
		own_slot(raw.shared, watch.slot)->id = 0;
		raw.shared->posted[EVSCHED_LEVEL_NORMAL]--;
	}
	return result;
}

SWEEP(send, WITH_PORT, 1)
{
	return faulty(send_item(port, .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED));
}

/* A failure must not leave the process counted as having one. */
SWEEP(map_an_outbox, WITH_PORT, 3)
{
	const size_t size = sizeof(struct evsched_outbox);
	void *outbox;
	bool failed;

	arm();
	outbox = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, port, 0);
	failed = disarm(outbox == MAP_FAILED);
	if (failed)
		outbox = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, port, 0);
	must(!munmap(outbox, size));
	return failed ? -ENOMEM : 0;
}

SWEEP(send_a_batch, WITH_PORT, 1)
{
	struct evsched_message batch[16] = {};

	return faulty(send_batch(port, batch, ARRAY_SIZE(batch)));
}

SWEEP(read_events, WITH_READER, 1)
{
	struct evsched_event events[4] = {};
	const long result = faulty(sys(read(reader, events, sizeof(events))));

	must(result > 0 || read(reader, events, sizeof(events)) > 0);
	must(events[0].type == EVSCHED_EV_LOOP);
	return result;
}

/* Only the request is sent under the fault: the kernel handles it within that system call. */
static long ask(struct nl_msg *msg)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);
	static uint64_t buffer[4096];
	const int fd = nl_socket_get_fd(sock);
	long result;

	nl_complete_msg(sock, msg);
	result = faulty(sys(send(fd, header, header->nlmsg_len, 0)));
	nlmsg_free(msg);
	for (header = (void *)buffer; result > 0;) {
		result = sys(recv(fd, buffer, sizeof(buffer), MSG_DONTWAIT));
		if (result > 0 && header->nlmsg_type == NLMSG_ERROR)
			return *(int *)nlmsg_data(header);
	}
	/* The request was served, and netlink had no memory for the ack. */
	return result == -ENOBUFS || result == -EAGAIN ? 0 : result;
}

SWEEP(netlink_get, WITH_SOCKET, 2)
{
	return ask(request(EVSCHED_CMD_GET, raw.shared->loop));
}

SWEEP(netlink_dump, WITH_SOCKET, 2)
{
	struct nl_msg *msg = request(EVSCHED_CMD_GET, 0);

	nlmsg_hdr(msg)->nlmsg_flags |= NLM_F_DUMP;
	return ask(msg);
}

SWEEP(netlink_pending, WITH_SOCKET, 2)
{
	return ask(request(EVSCHED_CMD_PENDING, raw.shared->loop));
}

SWEEP(netlink_set, WITH_SOCKET, 1)
{
	struct nl_msg *msg = request(EVSCHED_CMD_SET, raw.shared->loop);

	put_setting(msg, EVSCHED_SET_HIDDEN, 1);
	return ask(msg);
}

SWEEP(netlink_cancel, WITH_SOCKET, 2)
{
	struct nl_msg *msg = request(EVSCHED_CMD_CANCEL, raw.shared->loop);

	nla_put_u64(msg, EVSCHED_A_ITEM_IDS, timer);
	return ask(msg);
}

SWEEP(netlink_subscribe, WITH_SOCKET, 2)
{
	return ask(request(EVSCHED_CMD_SUBSCRIBE, 0));
}

static void starve(const char *allocator)
{
	must(!chdir(allocator));
	must(!write_file("task-filter", "Y") && !write_file("times", "-1"));
	must(!write_file("probability", "100"));
}

/* A large allocation survives one failure by falling back on vmalloc, so here all of them fail. */
TEST_F(fault, no_memory_at_all)
{
	const int mark = open("/proc/thread-self/make-it-fail", O_WRONLY);
	struct evsched_message batch[EVSCHED_BATCH_MAX] = {};
	struct state before, after;
	long results[4];

	set_up(WITH_PORT);
	before = snapshot();
	starve("/sys/kernel/debug/failslab");
	starve("/sys/kernel/debug/fail_page_alloc");
	ASSERT_EQ(1, write(mark, "1", 1));
	results[0] = call(raw.fd, GROW, 2 * RAW_SLOTS);
	results[1] = send_batch(port, batch, ARRAY_SIZE(batch));
	results[2] = reader_of(raw.fd);
	results[3] = create();
	must(write(mark, "0", 1) == 1);
	for (size_t i = 0; i < ARRAY_SIZE(results); i++)
		EXPECT_EQ(-ENOMEM, results[i]);
	after = snapshot();
	EXPECT_EQ(0, memcmp(&before, &after, sizeof(before)));
}

/* With the first allocation set to fail. Says whether there was one. */
static bool fire_run_and_close(struct __test_metadata *_metadata)
{
	struct evsched_watch watch;
	bool allocated;

	set_up(WITH_PORT | WITH_READER);
	watch = raw_watch(&raw, file);
	watch.flags = EVSCHED_WATCH_EDGE;
	ASSERT_EQ(0, call(raw.fd, WATCH, &watch));
	ASSERT_GT(send_item(port, .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED), 0);
	ASSERT_GT(send_item(port, .time = HOUR), 0);
	eventfd_write(file, 1);
	raw_post(&raw);
	own_slot(raw.shared, timer / 2)->id = EVSCHED_ID_TAKEN;
	raw_submit(&raw, timer / 2);
	/* The first touch of a page may need a page table, as in any mapping. */
	ASSERT_EQ(0, madvise(raw.shared, raw.bytes, MADV_POPULATE_WRITE));

	nth = 1;
	EXPECT_EQ(3, faulty(raw_run(&raw)));
	allocated = injected;
	EXPECT_EQ(0, faulty(close(raw.fd)));
	EXPECT_EQ(1, results_of(port).dropped);
	munmap(raw.shared, raw.bytes);
	close(port);
	close(reader);
	return allocated || injected;
}

/*
 * Work that was accepted needs no more memory. The debug kernel's own checks sometimes do: kmemleak
 * follows each free with a call_rcu(), for which debugobjects may refill its pool. An allocation of
 * the module's would show in every round.
 */
TEST_F(fault, firing_running_and_closing_allocate_nothing)
{
	int rounds = 0;

	while (fire_run_and_close(_metadata))
		ASSERT_LT(++rounds, 50);
	TH_LOG("a clean round after %d others", rounds);
}

TEST_HARNESS_MAIN
