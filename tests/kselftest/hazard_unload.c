// SPDX-License-Identifier: GPL-2.0
/* Unloading the module. UNLOAD_ROUNDS sets the length of the last test. */
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support/harness.h"
#include "support/netlink.h"
#include "support/probes.h"

static int unload(void)
{
	return sys(syscall(SYS_delete_module, "evsched", O_NONBLOCK));
}

static void load(void)
{
	const int file = open(getenv("EVSCHED_KO") ?: "", O_RDONLY);

	must(!syscall(SYS_finit_module, file, "", 0));
	close(file);
}

FIXTURE(module)
{
	gid_t group;
};

FIXTURE_SETUP(module)
{
	struct stat node;

	ASSERT_EQ(0, stat(EVSCHED_DEVICE, &node));
	self->group = node.st_gid;
}

FIXTURE_TEARDOWN_PARENT(module)
{
	EXPECT_TRUE(access(EVSCHED_DEVICE, F_OK) || eventually(!unload()));
	load();
	EXPECT_EQ(0, chown(EVSCHED_DEVICE, 0, self->group));
}

/* A loop whose creator no longer has the device open. */
static int lone_loop(void)
{
	const int fd = create();

	close(device());
	return fd;
}

#define EXPECT_HELD_UNTIL(release)                  \
	do {                                        \
		EXPECT_EQ(-EWOULDBLOCK, unload());  \
		release;                            \
		EXPECT_TRUE(eventually(!unload())); \
	} while (0)

TEST_F(module, is_held_by_the_device)
{
	const int fd = device();

	EXPECT_HELD_UNTIL(close(fd));
}

TEST_F(module, is_held_by_a_loop)
{
	const int loop = lone_loop();

	EXPECT_HELD_UNTIL(close(loop));
}

TEST_F(module, is_held_by_a_mapping)
{
	const int loop = lone_loop();
	struct evsched_shared *shared = map_loop(loop, created_bytes);

	close(loop);
	EXPECT_HELD_UNTIL(munmap(shared, created_bytes));
}

TEST_F(module, is_held_by_a_port)
{
	const int loop = lone_loop(), port = port_of(loop);

	close(loop);
	EXPECT_HELD_UNTIL(close(port));
}

TEST_F(module, is_held_by_a_reader)
{
	const int loop = lone_loop(), reader = reader_of(loop);

	close(loop);
	EXPECT_HELD_UNTIL(close(reader));
}

TEST_F(module, is_held_by_a_probe)
{
	const int probe = attach_probe("evsched_start");

	EXPECT_HELD_UNTIL(close(probe));
}

TEST_F(module, is_held_by_a_policy)
{
	const int policy = attach_policy(-1, 0);

	EXPECT_HELD_UNTIL(close(policy));
}

TEST_F(module, is_held_by_an_unfinished_dump)
{
	struct nl_sock *sock = connect_family();
	pid_t owner;

	in_child(owner) {
		while (create(.port_items = 1) >= 0)
			;
		reach(1);
		pause();
	}
	await(1);
	dump_start(sock);
	kill_and_join(owner);
	ASSERT_TRUE(eventually(module_users() == 1));
	EXPECT_HELD_UNTIL(nl_socket_free(sock));
}

TEST_F(module, leaves_while_a_socket_subscribes)
{
	struct nl_sock *sock = subscribe();

	ASSERT_TRUE(eventually(!unload()));
	EXPECT_EQ(-ENOENT, get_loop(sock, 1));
	nl_socket_free(sock);
}

TEST_F(module, leaves_while_its_events_are_enabled)
{
	ASSERT_EQ(0, write_file(EVENT_SWITCH("."), "1"));
	close(lone_loop());
	ASSERT_TRUE(eventually(!unload()));
	load();
	EXPECT_EQ(0, read_number("", EVENT_SWITCH(".")));
}

/* Exits with one of everything in place: timers, watchdog and wake-ups are all pending. */
static void use_and_exit(void)
{
	struct evsched_loop *loop = open_loop(.name = "brief");
	const int fd = evsched_fd(loop);

	subscribe();
	must(reader_of(fd, .bytes = 65536) >= 0);
	must(evsched_watch(loop, &recorded, NULL, eventfd(1, 0), POLLIN, 0) > 0);
	must(evsched_timer(loop, &recorded, NULL, 0, MS) > 0);
	must(send_item(port_of(fd), .kind = EVSCHED_FRAME) > 0);
	run_until(loop, 5);
	_exit(0);
}

static void cycle(int rounds)
{
	while (rounds--) {
		const pid_t user = spawn();

		if (!user)
			use_and_exit();
		must(!join(user));
		must(eventually(!unload()));
		load();
	}
}

/* What the allocators have handed out, in KiB, once deferred frees have settled. */
static long long memory_in_use(void)
{
	long long least = INT64_MAX;

	for (int i = 0; i < 5; i++) {
		long long used;

		used = read_number("SUnreclaim:", "/proc/meminfo") +
		       read_number("VmallocUsed:", "/proc/meminfo") +
		       read_number("Percpu:", "/proc/meminfo");
		least = used < least ? used : least;
		sleep_ns(100 * MS);
	}
	return least;
}

TEST_F_TIMEOUT(module, rounds_leave_memory_where_it_was, 1200)
{
	const int rounds = strtol(getenv("UNLOAD_ROUNDS") ?: "5", NULL, 10);
	long long before, after;

	/* KASAN keeps freed memory in quarantine; there, the leak scan at the end is the judge. */
	if (on_debug_kernel()) {
		cycle(3);
		return;
	}
	cycle(2);
	before = memory_in_use();
	cycle(rounds);
	after = memory_in_use();
	TH_LOG("%d rounds: %lld KiB before, %lld KiB after", rounds, before, after);
	EXPECT_LE(after, before + 400);
}

TEST_HARNESS_MAIN
