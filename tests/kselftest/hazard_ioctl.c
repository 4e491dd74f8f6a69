// SPDX-License-Identifier: GPL-2.0
/* Each way in which an ioctl is refused, and that the refusal changes nothing. */
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/loops.h"

enum {
	DEVICE = 1,
	LOOP = 2,
	PORT = 4,
	READER = 8
};

static const struct {
	unsigned long request;
	unsigned int files;
} requests[] = {
	{ EVSCHED_IOC_VERSION, DEVICE },
	{ EVSCHED_IOC_CREATE, DEVICE },
	{ EVSCHED_IOC_PORT, DEVICE | LOOP },
	{ EVSCHED_IOC_READER, DEVICE | LOOP },
	{ EVSCHED_IOC_PROBE, DEVICE },
	{ EVSCHED_IOC_SET, LOOP },
	{ EVSCHED_IOC_VSYNC, LOOP },
	{ EVSCHED_IOC_KICK, LOOP },
	{ EVSCHED_IOC_ENTER, LOOP },
	{ EVSCHED_IOC_GROW, LOOP },
	{ EVSCHED_IOC_WATCH, LOOP },
	{ EVSCHED_IOC_CANCEL, LOOP },
	{ EVSCHED_IOC_FLIGHT, READER },
	{ EVSCHED_IOC_SEND, PORT },
	{ EVSCHED_IOC_SEND_BATCH, PORT },
	{ EVSCHED_IOC_RESULTS, PORT },
	{ EVSCHED_IOC_DRAIN, PORT },
	{ _IO(EVSCHED_IOC_TYPE, 0xff), 0 },
	{ _IOW(EVSCHED_IOC_TYPE, _IOC_NR(EVSCHED_IOC_CREATE), __u32), 0 },
};

/* 32 bytes, so without a NUL. */
#define TOO_LONG "abcdefghijklmnopqrstuvwxyzabcdef"

FIXTURE(files)
{
	struct raw raw;
	int port;
	int reader;
};

FIXTURE_SETUP(files)
{
	self->raw = raw_open(create(.name = "files"));
	self->port = port_of(self->raw.fd, NONBLOCKING);
	self->reader = reader_of(self->raw.fd, NONBLOCKING);
	ASSERT_GE(self->port, 0);
	ASSERT_GE(self->reader, 0);
}

/* Whatever was refused has left nothing behind, and the loop still works. */
FIXTURE_TEARDOWN(files)
{
	EXPECT_EQ(0, results_of(self->port).accepted);
	EXPECT_GT(send_item(self->port), 0);
	EXPECT_EQ(1, raw_run(&self->raw));
}

TEST_F(files, each_takes_only_its_own_requests)
{
	const int fds[] = { device(), self->raw.fd, self->port, self->reader };

	for (size_t file = 0; file < ARRAY_SIZE(fds); file++) {
		for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
			const unsigned long request = requests[i].request;
			const bool known = requests[i].files & 1 << file;

			if (known && !_IOC_SIZE(request))
				continue;
			EXPECT_EQ(known ? -EFAULT : -ENOTTY, sys(ioctl(fds[file], request, NULL)))
			{
				TH_LOG("request %#lx on file %zu", request, file);
			}
		}
	}
}

TEST_F(files, are_closed_on_exec)
{
	EXPECT_EQ(FD_CLOEXEC, fcntl(self->raw.fd, F_GETFD));
	EXPECT_EQ(FD_CLOEXEC, fcntl(self->port, F_GETFD));
	EXPECT_EQ(FD_CLOEXEC, fcntl(self->reader, F_GETFD));
}

TEST_F(files, name_their_loop_in_fdinfo)
{
	const int fds[] = { self->raw.fd, self->port, self->reader };

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		EXPECT_EQ(self->raw.shared->loop,
			  read_number("evsched-loop:", "/proc/self/fdinfo/%d", fds[i]));
	EXPECT_STREQ("files", read_text("evsched-name:", "/proc/self/fdinfo/%d", self->raw.fd));
}

TEST_F(files, create)
{
	EXPECT_EQ(EVSCHED_ABI_VERSION, call(device(), VERSION, 0));
	EXPECT_EQ(-EPROTO, create(.version = EVSCHED_ABI_VERSION + 1));
	EXPECT_EQ(-EINVAL, create(.flags = 4));
	EXPECT_EQ(-EPROTO, create(.version = EVSCHED_ABI_VERSION - 1));
	EXPECT_EQ(-EINVAL, create(.name = "two words"));
	EXPECT_EQ(-EINVAL, create(.name = "a/b"));
	EXPECT_EQ(-EINVAL, create(.name = "line\n"));
	EXPECT_EQ(-EINVAL, create(.name = "caf\xe9"));
	EXPECT_EQ(-EINVAL, create(.name = "123"));
	EXPECT_EQ(-ENAMETOOLONG, create(.name = TOO_LONG));
	EXPECT_EQ(-EEXIST, create(.name = "files"));
	EXPECT_EQ(3, module_users());
	EXPECT_GE(create(.name = "1a_B-c.d"), 0);
	EXPECT_GE(create(.name = "abcdefghijklmnopqrstuvwxyzabcde"), 0);
}

TEST_F(files, open)
{
	const uint64_t id = self->raw.shared->loop;

	EXPECT_EQ(-ENOENT, port_of(device(), .name = "missing"));
	EXPECT_EQ(-ENOENT, reader_of(device(), .name = "missing"));
	EXPECT_EQ(-ENOENT, port_of(device(), .id = id + 1));
	EXPECT_EQ(-ENOENT, port_of(device(), .id = id + (1ULL << 32)));
	EXPECT_EQ(-ENAMETOOLONG, port_of(device(), .name = TOO_LONG));
	EXPECT_EQ(-EINVAL, port_of(device(), .id = id, .flags = 2));
	EXPECT_EQ(-EINVAL, reader_of(device(), .id = id, .flags = 2));
	EXPECT_EQ(-EINVAL, port_of(device(), .id = id, .bytes = 4096));
	EXPECT_EQ(-EINVAL, port_of(self->raw.fd, .id = id));
	EXPECT_EQ(-EINVAL, reader_of(self->raw.fd, .name = "files"));
	EXPECT_EQ(3, module_users());
	EXPECT_GE(port_of(device(), .id = id), 0);
	EXPECT_GE(reader_of(device(), .name = "files"), 0);
}

TEST_F(files, only_its_owner_opens_ports_to_a_private_loop)
{
	const uint64_t id = raw_open(create()).shared->loop;

	EXPECT_EQ(-EINVAL, port_of(device()));
	EXPECT_EQ(-ENOENT, port_of(device(), .id = id));
	EXPECT_GE(reader_of(device(), .id = id), 0);
}

TEST_F(files, out_of_descriptors)
{
	int last;

	allow_files(32);
	do
		last = dup(0);
	while (last >= 0 && last < 31);
	EXPECT_EQ(-EMFILE, create(.name = "second"));
	EXPECT_EQ(-EMFILE, port_of(self->raw.fd));
	for (int i = 0; i < EVSCHED_READERS_MAX; i++)
		EXPECT_EQ(-EMFILE, reader_of(self->raw.fd, .bytes = 4096));
	close(last);
	EXPECT_EQ(last, reader_of(self->raw.fd, .bytes = 4096));
	close(last);
	EXPECT_EQ(last, create(.name = "second"));
}

TEST_F(files, set)
{
	const struct evsched_set padded = { .setting = EVSCHED_SET_HIDDEN, .pad = 1 };
	const int fd = self->raw.fd;

	EXPECT_EQ(-EINVAL, call(fd, SET, &padded));
	EXPECT_EQ(-EINVAL, set(fd, EVSCHED_SET_UNSPEC, 0));
	EXPECT_EQ(-EINVAL, set(fd, EVSCHED_SET_PAD, 0));
	EXPECT_EQ(-EINVAL, set(fd, EVSCHED_SETTINGS, 0));
	EXPECT_EQ(-EINVAL, set(fd, UINT32_MAX, 0));
	EXPECT_EQ(-EOPNOTSUPP, set(fd, EVSCHED_SET_POLICY, 1));
	EXPECT_EQ(-EINVAL, call(fd, VSYNC, 0));
	EXPECT_EQ(0, set(fd, EVSCHED_SET_EXTERNAL_VSYNC, 1));
	EXPECT_EQ(0, call(fd, VSYNC, 0));
}

TEST_F(files, enter_and_cancel)
{
	const uint64_t ids[] = { 0, 1, 2, EVSCHED_ID_MAX, EVSCHED_ID_TAKEN };

	EXPECT_EQ(-EINVAL, call(self->raw.fd, ENTER, EVSCHED_ENTER_FLAGS + 1));
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		EXPECT_EQ(-ENOENT, call(self->raw.fd, CANCEL, &ids[i]));
}

TEST_F(files, watch)
{
	const struct evsched_watch good = raw_watch(&self->raw, eventfd(0, 0));
	struct evsched_slot *slot = own_slot(self->raw.shared, good.slot);
	struct evsched_watch bad[] = { good, good, good, good, good };
	struct evsched_slot slots[] = { *slot, *slot, *slot, *slot, *slot };

	bad[0].flags = 4;
	bad[1].events = 0x80000000;
	bad[2].slot = UINT32_MAX;
	bad[3].slot = self->raw.shared->top;
	bad[4].slot = good.slot + 1;
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-EINVAL, call(self->raw.fd, WATCH, &bad[i]))
		{
			TH_LOG("watch %zu", i);
		}
	}
	slots[0].kind = EVSCHED_JOB;
	slots[1].prio = EVSCHED_PRIOS;
	slots[2].id = 2;
	slots[3].id |= EVSCHED_ID_CANCELLED;
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++) {
		*slot = slots[i];
		EXPECT_EQ(i + 1 < ARRAY_SIZE(slots) ? -EINVAL : 0, call(self->raw.fd, WATCH, &good))
		{
			TH_LOG("slot %zu", i);
		}
	}
	EXPECT_EQ(-EINVAL, call(self->raw.fd, WATCH, &good));
	EXPECT_EQ(1, fd_info(self->raw.fd, "watches"));
}

TEST_F(files, send)
{
	static const struct evsched_message bad[] = {
		{ .kind = EVSCHED_PAINT },
		{ .kind = EVSCHED_KINDS },
		{ .prio = EVSCHED_PRIOS },
		{ .prio = 8 },
		{ .kind = EVSCHED_JOB, .prio = EVSCHED_URGENT },
		{ .flags = EVSCHED_F_KEYED },
		{ .flags = EVSCHED_F_WATCH },
		{ .flags = EVSCHED_F_OUTSIDE },
		{ .flags = 0x8000 },
		{ .time = EVSCHED_TIME_MAX + 1 },
		{ .period = EVSCHED_TIME_MAX + 1 },
		{ .kind = EVSCHED_JOB, .time = 1 },
		{ .kind = EVSCHED_JOB, .period = 1 },
		{ .kind = EVSCHED_FRAME, .time = 1 },
		{ .kind = EVSCHED_FRAME, .flags = EVSCHED_F_TIMER },
		{ .kind = EVSCHED_IDLE, .period = EVSCHED_SEC },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct evsched_message batch[3] = { [2] = bad[i] };

		EXPECT_EQ(-EINVAL, send_message(self->port, bad[i]))
		{
			TH_LOG("message %zu", i);
		}
		EXPECT_EQ(-EINVAL, send_batch(self->port, batch, ARRAY_SIZE(batch)));
	}
	EXPECT_EQ(-ENAMETOOLONG, send_item(self->port, .label = TOO_LONG));
}

TEST_F(files, send_batch)
{
	struct evsched_message message = {};
	const struct evsched_batch padded = { (uintptr_t)&message, .count = 1, .pad = 1 };
	char *pages = shared_memory(2 * getpagesize());

	EXPECT_EQ(-EINVAL, call(self->port, SEND_BATCH, &padded));
	EXPECT_EQ(-EINVAL, send_batch(self->port, &message, 0));
	EXPECT_EQ(-EMSGSIZE, send_batch(self->port, &message, UINT32_MAX));
	EXPECT_EQ(-EFAULT, send_batch(self->port, NULL, 1));
	ASSERT_EQ(0, mprotect(pages + getpagesize(), getpagesize(), PROT_NONE));
	EXPECT_EQ(-EFAULT,
		  send_batch(self->port, (void *)(pages + getpagesize() - sizeof(message)), 2));
}

/* A caller that is told of an error must be able to rely on nothing having been posted. */
TEST_F(files, send_from_read_only_memory)
{
	static const struct evsched_message constant[2] = { { .label = "a" }, { .label = "b" } };

	EXPECT_EQ(-EFAULT, call(self->port, SEND, constant));
	EXPECT_EQ(-EFAULT, send_batch(self->port, (struct evsched_message *)constant, 2));
}

TEST_F(files, read_and_write)
{
	const int others[] = { device(), self->raw.fd, self->port };
	struct evsched_event events[2];

	EXPECT_EQ(-EINVAL, sys(read(self->reader, events, sizeof(events[0]) - 1)));
	EXPECT_EQ(sizeof(events[0]), read(self->reader, events, sizeof(events) - 1));
	EXPECT_EQ(EVSCHED_EV_LOOP, events[0].type);
	EXPECT_EQ(-EAGAIN, sys(read(self->reader, events, sizeof(events))));
	EXPECT_LT(write(self->reader, events, sizeof(events)), 0);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		EXPECT_LT(read(others[i], events, sizeof(events)), 0);
		EXPECT_LT(write(others[i], events, sizeof(events)), 0);
	}
}

TEST_HARNESS_MAIN
