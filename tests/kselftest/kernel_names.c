// SPDX-License-Identifier: GPL-2.0
/* The device, named loops, and ports in other processes. */
#define KERNEL_ENGINE_ONLY
#include <sched.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "fixture.h"
#include "support/intercept.h"

#define STRANGER 1002

static int try_open(const char *name, enum evsched_engine wanted)
{
	const struct evsched_config config = { .name = name, .engine = wanted };
	struct evsched_loop *other;
	int result = evsched_open(&other, &config);

	if (result)
		return result;
	result = evsched_loop_engine(other);
	evsched_close(other);
	return result;
}

static int empty_own_dev(void)
{
	return unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	       mount("none", "/dev", "tmpfs", 0, NULL);
}

TEST(the_default_engine_is_the_kernel)
{
	struct evsched_loop *plain;

	ASSERT_EQ(0, evsched_open(&plain, NULL));
	EXPECT_EQ(EVSCHED_ENGINE_KERNEL, evsched_loop_engine(plain));
	EXPECT_NE(0, evsched_loop_id(plain));
	EXPECT_EQ(0, evsched_close(plain));
}

TEST(without_the_device_only_private_loops_fall_back)
{
	struct evsched_port *port;

	ASSERT_EQ(0, empty_own_dev());
	EXPECT_EQ(EVSCHED_ENGINE_USER, try_open(NULL, EVSCHED_ENGINE_DEFAULT));
	EXPECT_EQ(-ENOENT, try_open(NULL, EVSCHED_ENGINE_KERNEL));
	EXPECT_EQ(-ENOENT, try_open("ui", EVSCHED_ENGINE_DEFAULT));
	EXPECT_EQ(-ENOENT, evsched_port_open(&port, "ui", 0));
	EXPECT_EQ(-ENOENT, evsched_reader_open("ui", 0, 0));
}

TEST(eacces_without_permission_and_no_fallback)
{
	struct evsched_port *port;

	ASSERT_EQ(0, setresgid(STRANGER, STRANGER, STRANGER));
	ASSERT_EQ(0, setresuid(STRANGER, STRANGER, STRANGER));
	EXPECT_EQ(-EACCES, try_open(NULL, EVSCHED_ENGINE_DEFAULT));
	EXPECT_EQ(-EACCES, evsched_port_open(&port, "ui", 0));
	EXPECT_EQ(-EACCES, evsched_reader_open("ui", 0, 0));
}

/* Makes the library look like a later version. */
static bool from_the_future;

static void before_ioctl(unsigned long request, void *arg)
{
	if (from_the_future && request == EVSCHED_IOC_CREATE)
		((struct evsched_create *)arg)->version++;
}

TEST(eproto_for_another_version)
{
	from_the_future = true;
	EXPECT_EQ(-EPROTO, try_open(NULL, EVSCHED_ENGINE_DEFAULT));
}

TEST(enospc_past_the_users_limit_on_loops)
{
	struct evsched_loop *last = NULL;
	int err = 0, opened = -1;
	struct stat device;

	ASSERT_EQ(0, stat(EVSCHED_DEVICE, &device));
	ASSERT_EQ(0, setresgid(device.st_gid, device.st_gid, device.st_gid));
	ASSERT_EQ(0, setresuid(STRANGER, STRANGER, STRANGER));
	for (; !err && opened < 200; opened++)
		err = evsched_open(&last, NULL);
	EXPECT_EQ(-ENOSPC, err);
	EXPECT_EQ(128, opened);
}

TEST_F(real, names_that_are_refused)
{
	reopen((struct evsched_config){ .name = "ui" });
	EXPECT_EQ(-EEXIST, try_open("ui", engine));
	EXPECT_EQ(-EINVAL, try_open("1234", engine));
	EXPECT_EQ(-EINVAL, try_open("a/b", engine));
	EXPECT_EQ(-ENAMETOOLONG, try_open("a2345678901234567890123456789012", engine));
	EXPECT_EQ(engine, try_open("a234567890123456789012345678901", engine));
	reopen((struct evsched_config){});
	EXPECT_EQ(engine, try_open("ui", engine));
}

TEST_F(real, esrch_for_a_loop_that_is_not_there)
{
	const char *gone = loop_address(loop);
	struct evsched_port *port;

	reopen((struct evsched_config){});
	EXPECT_EQ(-ESRCH, evsched_port_open(&port, "nobody", 0));
	EXPECT_EQ(-ESRCH, evsched_port_open(&port, gone, 0));
}

static void stop_on_message(struct evsched_loop *running, void *arg)
{
	on_message(running, arg);
	evsched_stop(running);
}

TEST_F(real, rule10_a_name_keeps_the_loop_running_for_other_processes)
{
	const pid_t owner = getpid();
	struct evsched_port *port;
	pid_t child;

	reopen((struct evsched_config){ .name = "ui" });
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_MESSAGE, stop_on_message, NULL));
	child = fork();
	if (!child)
		_exit(!eventually(task_state(owner) == 'S') || evsched_port_open(&port, "ui", 0) ||
		      send_task(port, "hello", EVSCHED_NORMAL));
	EXPECT_EQ(1, evsched_run(loop));
	EXPECT_EQ(0, join(child));
	EXPECT_ORDER("hello");
	EXPECT_EQ(child, received.pid);
}

TEST_F(real, rule10_an_unreferenced_name_does_not)
{
	struct evsched_port *port;

	reopen((struct evsched_config){ .name = "ui", .flags = EVSCHED_LOOP_UNREF_NAME });
	RUN("");
	ASSERT_EQ(0, evsched_port_open(&port, loop_address(loop), 0));
	EXPECT_EQ(0, send_task(port, "by-id", EVSCHED_NORMAL));
	evsched_port_close(port);
	RUN("by-id");
}

/* Sends *@fd over the socket, or receives into it. */
static bool pass_descriptor(int socket, int *fd, bool send)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(int))];
	} control = { .header = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };

	if (send) {
		memcpy(CMSG_DATA(&control.header), fd, sizeof(*fd));
		return !sendmsg(socket, &message, 0);
	}
	if (recvmsg(socket, &message, 0))
		return false;
	memcpy(fd, CMSG_DATA(&control.header), sizeof(*fd));
	return true;
}

TEST_F(real, a_port_passed_to_another_user_stamps_that_user)
{
	struct evsched_port *port;
	int sockets[2], fd;
	pid_t child;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets));
	child = fork();
	if (!child)
		_exit(setresuid(STRANGER, STRANGER, STRANGER) ||
		      !pass_descriptor(sockets[1], &fd, false) || evsched_port_adopt(&port, fd) ||
		      send_task(port, "passed", EVSCHED_NORMAL));
	port = open_port(0);
	fd = evsched_port_fd(port);
	EXPECT_TRUE(pass_descriptor(sockets[0], &fd, true));
	evsched_port_close(port);
	RUN("passed");
	EXPECT_EQ(0, join(child));
	EXPECT_EQ(child, received.pid);
	EXPECT_EQ(STRANGER, received.uid);
}

TEST_F(real, a_loops_descriptor_is_no_port)
{
	struct evsched_port *port;

	EXPECT_EQ(-ENOTTY, evsched_port_adopt(&port, evsched_fd(loop)));
	post(TASK("T"));
	RUN("T");
}

TEST_HARNESS_MAIN
