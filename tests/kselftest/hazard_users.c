// SPDX-License-Identifier: GPL-2.0
/* What one user, or a process in a namespace, can learn of and do to another's loop. */
#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support/harness.h"
#include "support/netlink.h"

#define OVERFLOW_UID 65534

static void become_root_of_a_namespace(int more_namespaces)
{
	const uid_t uid = geteuid();

	must(!unshare(CLONE_NEWUSER | more_namespaces));
	must(!write_file("/proc/self/uid_map", "0 %u 1", uid));
	must(geteuid() == 0);
}

static void become_with(uid_t uid, int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2] = { { 1U << capability, 1U << capability, 0 } };

	prctl(PR_SET_KEEPCAPS, 1);
	become(uid);
	must(!syscall(SYS_capset, &header, data));
}

enum stranger {
	USER,
	NO_DEVICE,
	NAMESPACE_ROOT,
	NETWORK_ROOT,
	NET_ADMIN
};

static void become_stranger(enum stranger who)
{
	if (who == NET_ADMIN)
		become_with(BOB, CAP_NET_ADMIN);
	else
		become(who == NO_DEVICE ? OUTSIDER : BOB);
	if (who == NAMESPACE_ROOT || who == NETWORK_ROOT)
		become_root_of_a_namespace(who == NETWORK_ROOT ? CLONE_NEWNET : 0);
}

static int get_named(struct nl_sock *sock, const char *name, int uid)
{
	struct nl_msg *msg = request(EVSCHED_CMD_GET, 0);

	nla_put_string(msg, EVSCHED_A_NAME, name);
	if (uid >= 0)
		nla_put_u32(msg, EVSCHED_A_UID, uid);
	return transact(sock, msg);
}

FIXTURE(stranger)
{
	struct server alice;
};

FIXTURE_VARIANT(stranger)
{
	enum stranger who;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(stranger, user) { USER };
FIXTURE_VARIANT_ADD(stranger, without_the_device) { NO_DEVICE };
FIXTURE_VARIANT_ADD(stranger, root_of_a_namespace) { NAMESPACE_ROOT };
FIXTURE_VARIANT_ADD(stranger, root_of_a_network) { NETWORK_ROOT };
FIXTURE_VARIANT_ADD(stranger, with_cap_net_admin) { NET_ADMIN };
/* clang-format on */

FIXTURE_SETUP(stranger)
{
	self->alice = start_server("private", ALICE);
}

FIXTURE_TEARDOWN(stranger)
{
	kill_and_join(self->alice.pid);
}

TEST_F(stranger, finds_nothing)
{
	const uint64_t id = self->alice.id;
	const int port = port_of(device(), .id = id);
	const int64_t item = send_item(port, .time = HOUR);
	pid_t stranger;

	in_child(stranger) {
		char missing[sizeof(reply.explanation)];
		struct nl_sock *sock;

		become_stranger(variant->who);
		sock = connect_family();
		EXPECT_EQ(0, dump(sock));
		EXPECT_EQ(-ENOENT, get_loop(sock, id + 1000));
		memcpy(missing, reply.explanation, sizeof(missing));
		EXPECT_EQ(-ENOENT, get_loop(sock, id));
		EXPECT_STREQ(missing, reply.explanation);
		EXPECT_EQ(-ENOENT, get_pending(sock, id));
		EXPECT_EQ(-ENOENT, get_named(sock, "private", -1));
		EXPECT_EQ(-ENOENT, get_named(sock, "private", ALICE));
		EXPECT_EQ(-ENOENT, set_loop(sock, id, EVSCHED_SET_HIDDEN, 1));
		EXPECT_EQ(-ENOENT, cancel_items(sock, id, &item, 1));
		if (variant->who == NO_DEVICE) {
			EXPECT_EQ(-EACCES, sys(open(EVSCHED_DEVICE, O_RDWR)));
			continue;
		}
		/* The inherited descriptor of the device is root's. */
		const int own = open(EVSCHED_DEVICE, O_RDWR);
		const struct evsched_create same = { .version = EVSCHED_ABI_VERSION,
						     .name = "private" };

		EXPECT_EQ(-ENOENT, port_of(own, .id = id));
		EXPECT_EQ(-ENOENT, port_of(own, .name = "private"));
		EXPECT_EQ(-ENOENT, reader_of(own, .id = id));
		EXPECT_EQ(-ENOENT, reader_of(own, .name = "private"));
		EXPECT_GE(call(own, CREATE, &same), 0);
		EXPECT_EQ(1, dump(sock));
		EXPECT_NE(id, reply.ids[0]);
	}
	EXPECT_EQ(0, join(stranger));
	EXPECT_EQ(1, results_of(port).pending);
}

TEST_F(stranger, gets_no_alert)
{
	struct nl_sock *root = subscribe();
	pid_t stranger, alice;

	in_child(stranger) {
		struct nl_sock *sock;

		become_stranger(variant->who);
		sock = subscribe();
		reach(1);
		await(3);
		EXPECT_FALSE(next_alert(sock, EVSCHED_ALERTS, 0));
	}
	await(1);
	in_child(alice) {
		struct nl_sock *sock;

		become(ALICE);
		sock = subscribe();
		ASSERT_GT(send_item(port_of(device(), .name = "private"), .label = "hang"), 0);
		EXPECT_TRUE(next_alert(sock, EVSCHED_ALERT_LONG_TASK, PATIENCE));
		/* The first has been through every subscriber by the time of the second. */
		EXPECT_TRUE(next_alert(sock, EVSCHED_ALERT_LONG_TASK, PATIENCE));
	}
	EXPECT_EQ(0, join(alice));
	EXPECT_TRUE(next_alert(root, EVSCHED_ALERT_LONG_TASK, 0));
	reach(3);
	EXPECT_EQ(0, join(stranger));
}

TEST(cap_sys_admin_reaches_every_loop)
{
	const struct server alice = start_server("shared", ALICE);
	pid_t admin;

	in_child(admin) {
		struct nl_sock *sock;

		become_with(BOB, CAP_SYS_ADMIN);
		sock = connect_family();
		EXPECT_EQ(1, dump(sock));
		EXPECT_EQ(-ENOENT, get_named(sock, "shared", -1));
		EXPECT_EQ(0, get_named(sock, "shared", ALICE));
		EXPECT_EQ(ALICE, reply.value[EVSCHED_A_UID]);
		EXPECT_EQ(0, set_loop(sock, alice.id, EVSCHED_SET_HIDDEN, 1));
		EXPECT_GE(port_of(device(), .id = alice.id), 0);
		EXPECT_GE(reader_of(device(), .id = alice.id), 0);
	}
	EXPECT_EQ(0, join(admin));
	kill_and_join(alice.pid);
}

/* A privileged program that is handed a socket lends it no rights, and owns nothing of it. */
TEST(rights_are_the_openers)
{
	const struct server alice = start_server("private", ALICE);
	struct nl_sock *sock;
	struct stat node;
	int bobs;

	ASSERT_EQ(0, stat(EVSCHED_DEVICE, &node));
	ASSERT_EQ(0, setegid(node.st_gid));
	ASSERT_EQ(0, seteuid(BOB));
	sock = connect_family();
	bobs = open(EVSCHED_DEVICE, O_RDWR);
	ASSERT_EQ(0, seteuid(0));
	EXPECT_EQ(-ENOENT, get_loop(sock, alice.id));
	EXPECT_EQ(0, dump(sock));
	ASSERT_GE(call(bobs, CREATE, (&(struct evsched_create){ .version = EVSCHED_ABI_VERSION })),
		  0);
	EXPECT_EQ(1, dump(sock));
	EXPECT_EQ(BOB, reply.value[EVSCHED_A_UID]);
	kill_and_join(alice.pid);
}

TEST(a_subscription_does_not_pass_to_the_next_holder_of_its_address)
{
	const struct server alice = start_server("private", ALICE);
	struct nl_sock *first = subscribe(), *witness = subscribe();
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK,
					     .nl_pid = nl_socket_get_local_port(first) };
	int second;

	nl_socket_free(first);
	ASSERT_EQ(0, seteuid(BOB));
	second = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);
	ASSERT_EQ(0, bind(second, (const struct sockaddr *)&address, sizeof(address)));
	ASSERT_EQ(0, seteuid(0));
	ASSERT_GT(send_item(port_of(device(), .id = alice.id), .label = "hang"), 0);
	EXPECT_TRUE(next_alert(witness, EVSCHED_ALERT_LONG_TASK, PATIENCE));
	EXPECT_TRUE(next_alert(witness, EVSCHED_ALERT_LONG_TASK, PATIENCE));
	EXPECT_EQ(0, poll_events(second, POLLIN, 0));
	kill_and_join(alice.pid);
}

TEST(a_sender_that_changes_its_user_is_stamped_anew)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));

	ASSERT_GT(send_item(port), 0);
	become(ALICE);
	ASSERT_GT(send_item(port), 0);
	ASSERT_EQ(2, run_ready(loop));
	EXPECT_EQ(0, calls[0].uid);
	EXPECT_EQ(ALICE, calls[1].uid);
}

TEST(a_port_shows_only_its_own_posts)
{
	struct evsched_loop *loop = open_loop(.name = "hosting");
	const int own = port_of(evsched_fd(loop)), lent = port_of(evsched_fd(loop));
	const struct evsched_message keyed = { .kind = EVSCHED_JOB, .flags = EVSCHED_F_KEYED };
	const int64_t first = send_message(own, keyed);
	pid_t guest;

	in_child(guest) {
		become(OUTSIDER);
		EXPECT_EQ(0, results_of(lent).accepted);
		EXPECT_GT(send_message(lent, keyed), first);
		EXPECT_EQ(1, results_of(lent).accepted);
		EXPECT_EQ(-ENOTTY, reader_of(lent));
	}
	EXPECT_EQ(0, join(guest));
	ASSERT_EQ(2, run_ready(loop));
	EXPECT_EQ(guest, calls[1].pid);
	EXPECT_EQ(OUTSIDER, calls[1].uid);
}

TEST(a_namespace_shares_its_users_loops_and_limits)
{
	const struct server alice = start_server("mine", ALICE);
	pid_t inside;

	in_child(inside) {
		struct nl_sock *sock;
		int created = 1;

		become(ALICE);
		become_root_of_a_namespace(CLONE_NEWNET);
		sock = subscribe();
		EXPECT_EQ(0, get_named(sock, "mine", 0));
		EXPECT_EQ(0, reply.value[EVSCHED_A_UID]);
		EXPECT_EQ(-EEXIST, create(.name = "mine"));
		ASSERT_GT(send_item(port_of(device(), .name = "mine"), .label = "hang"), 0);
		ASSERT_TRUE(next_alert(sock, EVSCHED_ALERT_LONG_TASK, PATIENCE));
		EXPECT_EQ(0, reply.value[EVSCHED_A_UID]);
		EXPECT_EQ(0, reply.running.uid);
		while (create(.port_items = 1) >= 0)
			created++;
		EXPECT_EQ(read_number("", PARAMETER("user_loops")), created);
	}
	EXPECT_EQ(0, join(inside));
	kill_and_join(alice.pid);
}

TEST(ids_are_translated_for_each_receiver)
{
	struct nl_sock *sock = connect_family();
	struct evsched_event event;
	pid_t parent;
	int port, reader;

	in_child(parent) {
		pid_t init;

		become(ALICE);
		become_root_of_a_namespace(CLONE_NEWPID);
		in_child(init) {
			struct evsched_loop *loop = open_loop(.name = "nested");

			reader = reader_of(evsched_fd(loop));
			reach(1);
			await(2);
			ASSERT_GT(send_item(port_of(evsched_fd(loop))), 0);
			ASSERT_EQ(0, get_pending(connect_family(), evsched_loop_id(loop)));
			EXPECT_EQ(1, reply.value[EVSCHED_A_PID]);
			EXPECT_EQ(0, reply.items[0].pid);
			EXPECT_EQ(OVERFLOW_UID, reply.items[0].uid);
			ASSERT_EQ(2, run_ready(loop));
			EXPECT_EQ(0, calls[0].pid);
			EXPECT_EQ(OVERFLOW_UID, calls[0].uid);
			EXPECT_EQ(1, calls[1].pid);
			EXPECT_EQ(0, calls[1].uid);
			ASSERT_TRUE(next_event(reader, EVSCHED_EV_START, &event));
			EXPECT_EQ(0, event.pid);
			EXPECT_EQ(OVERFLOW_UID, event.uid);
		}
		EXPECT_EQ(0, join(init));
	}
	await(1);
	ASSERT_EQ(0, get_named(sock, "nested", ALICE));
	EXPECT_GT(reply.value[EVSCHED_A_PID], parent);
	port = port_of(device(), .id = reply.value[EVSCHED_A_ID]);
	reader = reader_of(device(), .id = reply.value[EVSCHED_A_ID]);
	ASSERT_GT(send_item(port), 0);
	reach(2);
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_START, &event));
	EXPECT_EQ(getpid(), event.pid);
	EXPECT_EQ(0, event.uid);
	ASSERT_TRUE(next_event(reader, EVSCHED_EV_START, &event));
	EXPECT_EQ(reply.value[EVSCHED_A_PID], event.pid);
	EXPECT_EQ(ALICE, event.uid);
	EXPECT_EQ(0, join(parent));
}

/* No field of these records can legitimately look like an address in the kernel. */
static bool holds_a_pointer(const void *data, size_t size)
{
	for (size_t i = 0; i < size / 8; i++)
		if (((const uint64_t *)data)[i] >> 48 == 0xffff)
			return true;
	return false;
}

TEST(records_hold_nothing_of_the_kernels)
{
	static const char zeros[EVSCHED_LABEL_SIZE];
	struct raw raw = raw_open(create());
	const int reader = reader_of(raw.fd, NONBLOCKING), port = port_of(raw.fd);
	struct evsched_event event;
	int events = 0;

	for (int kind = 0; kind < EVSCHED_PAINT; kind++)
		ASSERT_GT(send_item(port, .label = "ab\0left over", .kind = kind), 0);
	memcpy(raw_post(&raw)->label, "ab\0left over", 12);
	ASSERT_EQ(0, get_pending(connect_family(), raw.shared->loop));
	EXPECT_FALSE(holds_a_pointer(&reply, sizeof(reply)));
	ASSERT_GT(raw_run(&raw), 0);
	for (; read(reader, &event, sizeof(event)) > 0; events++) {
		const size_t length = strlen(event.label);

		EXPECT_FALSE(holds_a_pointer(&event, sizeof(event)));
		EXPECT_EQ(0, memcmp(event.pad, zeros, sizeof(event.pad)));
		EXPECT_EQ(0, memcmp(event.label + length, zeros, sizeof(event.label) - length));
	}
	EXPECT_GT(events, EVSCHED_PAINT);
	/* The rings' indices come before these, and start with their high bits set. */
	EXPECT_FALSE(
		holds_a_pointer(&raw.shared->loop, offsetof(struct evsched_shared, pad0) -
							   offsetof(struct evsched_shared, loop)));
	/* Slots that were taken have all bits of their ids set. */
	for (size_t at = EVSCHED_TABLE_OFFSET; at < raw.bytes; at += sizeof(struct evsched_slot)) {
		struct evsched_slot slot = *slot_at(raw.shared, at);

		slot.id = 0;
		ASSERT_FALSE(holds_a_pointer(&slot, sizeof(slot)));
	}
}

TEST_HARNESS_MAIN
