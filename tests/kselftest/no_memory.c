// SPDX-License-Identifier: GPL-2.0
/*
 * The library's own allocations, which the linker sends through this file. A program that uses
 * every call runs again and again: first its first allocation fails, then its second, and so on.
 */
#include <sys/eventfd.h>
#include <sys/mman.h>

#include "fixture.h"

/* Enough for the loop, its table of sent items and its table of keys to grow several times. */
#define POSTS 300

static unsigned int countdown, refusals, ran;

static bool fails(void)
{
	if (!countdown || --countdown)
		return false;
	errno = ENOMEM;
	return true;
}

#define WRAP(name, failure, parameters, arguments)                  \
	void *real_##name parameters __asm__("__real_" #name);      \
	void *faulty_##name parameters __asm__("__wrap_" #name);    \
	void *faulty_##name parameters                              \
	{                                                           \
		return fails() ? (failure) : real_##name arguments; \
	}

WRAP(malloc, NULL, (size_t size), (size))
WRAP(calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(mmap, MAP_FAILED, (void *at, size_t size, int protection, int flags, int fd, off_t offset),
     (at, size, protection, flags, fd, offset))

/* A call that was refused has changed nothing, so it can simply be made again. */
#define SUCCEEDS(call)                   \
	do {                             \
		int64_t result = (call); \
		if (result == -ENOMEM) { \
			refusals++;      \
			result = (call); \
		}                        \
		ASSERT_LE(0, result);    \
	} while (0)

static void count(struct evsched_loop *running, void *arg)
{
	ran++;
}

static void ignore_events(const struct evsched_event *events, size_t number, void *arg)
{
}

static void use_ports(struct evsched_loop *own)
{
	struct evsched_port *port, *other;

	SUCCEEDS(evsched_port_create(&port, own, 0));
	SUCCEEDS(send_task(port, "created", 0));
	if (engine == EVSCHED_ENGINE_KERNEL) {
		const int copy = dup(evsched_port_fd(port));

		SUCCEEDS(evsched_port_adopt(&other, copy));
		SUCCEEDS(send_task(other, "adopted", 0));
		evsched_port_close(other);
		SUCCEEDS(evsched_port_open(&other, "swept", 0));
		SUCCEEDS(send_task(other, "opened", 0));
		evsched_port_close(other);
	}
	evsched_port_close(port);
}

static void use_everything(int file)
{
	const bool in_kernel = engine == EVSCHED_ENGINE_KERNEL;
	const struct evsched_config config = { .name = in_kernel ? "swept" : NULL,
					       .engine = engine };
	const struct evsched_item item = { .fn = count };
	struct evsched_loop *own;
	unsigned int left;

	SUCCEEDS(evsched_open(&own, &config));
	SUCCEEDS(evsched_on(own, EVSCHED_ON_MESSAGE, count, NULL));
	SUCCEEDS(evsched_watch(own, &item, NULL, file, POLLOUT, EVSCHED_WATCH_EDGE));
	for (int i = 0; i < POSTS; i++) {
		SUCCEEDS(evsched_post(own, &item, NULL));
		SUCCEEDS(evsched_timer_at(own, &item, NULL, 0, 0));
		SUCCEEDS(evsched_keyed_job(own, &item, NULL, i / 2));
	}
	use_ports(own);
	if (observed)
		SUCCEEDS(evsched_observe(own, ignore_events, NULL, 0));

	/* What was accepted runs and ends without more memory. */
	left = countdown;
	ran = 0;
	ASSERT_EQ(0, evsched_dispatch(own, UINT64_MAX));
	ASSERT_EQ(1 + 2 * POSTS + POSTS / 2 + (in_kernel ? 3 : 1), ran);
	ASSERT_EQ(0, evsched_close(own));
	ASSERT_EQ(left, countdown);
}

static unsigned int open_files(void)
{
	unsigned int files = 0;

	for (int fd = 0; fd < 64; fd++)
		files += fcntl(fd, F_GETFD) >= 0;
	return files;
}

TEST_F(real, each_allocation_can_fail)
{
	const int file = eventfd(0, 0);
	const unsigned int files = open_files();
	unsigned int nth = 0;

	do {
		countdown = ++nth;
		use_everything(file);
		ASSERT_EQ(files, open_files());
	} while (!countdown);
	countdown = 0;
	EXPECT_LE(10, nth);
	EXPECT_EQ(nth - 1, refusals);
}

TEST_HARNESS_MAIN
