// SPDX-License-Identifier: GPL-2.0
/* Files that join one wait queue twice, or too many. Needs tests/vm/queues as /work/queues.ko. */
#include <sys/syscall.h>

#include "support/harness.h"
#include "support/loops.h"

FIXTURE(queues)
{
	struct evsched_loop *loop;
};

FIXTURE_SETUP(queues)
{
	const long loaded =
		sys(syscall(SYS_finit_module, open("/work/queues.ko", O_RDONLY), "", 0));

	ASSERT_TRUE(loaded == 0 || loaded == -EEXIST);
	self->loop = open_loop(.max_items = 1, .max_watches = 1);
}

FIXTURE_TEARDOWN(queues)
{
	EXPECT_EQ(0, evsched_close(self->loop));
}

static int file_that_joins(const char *queues)
{
	const int fd = open("/dev/queues", O_RDWR);

	must(dprintf(fd, "%s", queues) > 0);
	return fd;
}

/* Says whether anything is on that queue. */
static bool wake(int fd, unsigned long queue)
{
	return ioctl(fd, 0, queue);
}

static int64_t watch(struct evsched_loop *loop, int fd)
{
	return evsched_watch(loop, &recorded, NULL, fd, POLLIN, EVSCHED_WATCH_EDGE);
}

TEST_F(queues, a_repeated_one_counts_once)
{
	const int fd = file_that_joins("00101");
	const int64_t id = watch(self->loop, fd);

	ASSERT_GT(id, 0);
	EXPECT_EQ(0, run_ready(self->loop));
	for (int queue = 0; queue < 2; queue++) {
		EXPECT_TRUE(wake(fd, queue));
		EXPECT_EQ(1, run_ready(self->loop));
	}
	EXPECT_EQ(0, evsched_cancel(self->loop, id));
	EXPECT_FALSE(wake(fd, 0));
	EXPECT_FALSE(wake(fd, 1));
}

TEST_F(queues, a_third_is_refused_and_the_first_two_are_left)
{
	static const char *const too_many[] = { "012", "01012", "0123" };

	for (size_t i = 0; i < ARRAY_SIZE(too_many); i++) {
		const int fd = file_that_joins(too_many[i]);

		EXPECT_EQ(-EINVAL, watch(self->loop, fd));
		for (int queue = 0; queue < 4; queue++)
			EXPECT_FALSE(wake(fd, queue));
		EXPECT_EQ(0, run_ready(self->loop));
		close(fd);
	}
	/* The refusals kept neither the files nor the loop's only place. */
	EXPECT_TRUE(eventually(read_number("", "/sys/module/queues/refcnt") == 0));
	EXPECT_GT(watch(self->loop, file_that_joins("01")), 0);
}

TEST_HARNESS_MAIN
