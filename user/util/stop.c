// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <time.h>

#include "message.h"
#include "stop.h"

/* timeout(1) and the like signal both the process and its group; that is still one request. */
#define PATIENCE (500 * EVSCHED_MSEC)

static atomic_bool requested;
static atomic_int event_fd = -1;
static struct evsched_loop *_Atomic stopped_loop;
static _Atomic uint64_t first_signal;

uint64_t monotonic_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * EVSCHED_SEC + now.tv_nsec;
}

void stop_request(void)
{
	struct evsched_loop *loop;
	int saved = errno;

	/* The flag goes first: whoever sets the other two looks at it afterwards. */
	requested = true;
	loop = stopped_loop;
	if (loop)
		evsched_stop(loop);
	if (event_fd >= 0)
		eventfd_write(event_fd, 1);
	errno = saved;
}

bool stop_requested(void)
{
	return requested;
}

void stop_also(struct evsched_loop *loop)
{
	stopped_loop = loop;
	if (loop && requested)
		evsched_stop(loop);
}

static void make_event_fd(void)
{
	event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (event_fd < 0)
		exit(fail(STATUS_LACKING, "cannot make an eventfd: %s", strerror(errno)));
	if (requested)
		eventfd_write(event_fd, 1);
}

/* Readable once a stop was requested. */
static int stop_fd(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_event_fd);
	return event_fd;
}

static void on_signal(int number)
{
	if (number != SIGALRM) {
		if (!first_signal) {
			first_signal = monotonic_now();
		} else if (monotonic_now() - first_signal > PATIENCE) {
			signal(number, SIG_DFL);
			raise(number);
		}
	}
	stop_request();
}

static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = on_signal };

	sigaction(number, &action, NULL);
}

void stop_on_signals(void)
{
	struct sigaction hangup;

	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	/* Respect nohup(1). */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		catch_signal(SIGHUP);
}

void stop_after(uint64_t ns)
{
	uint64_t us = (ns + EVSCHED_USEC - 1) / EVSCHED_USEC;
	struct itimerval timer = { .it_value = { us / 1000000, us % 1000000 } };

	if (!ns)
		return;
	catch_signal(SIGALRM);
	setitimer(ITIMER_REAL, &timer, NULL);
}

bool stop_wait(int fd, uint64_t until)
{
	struct pollfd fds[] = { { fd, POLLIN, 0 }, { stop_fd(), POLLIN, 0 } };
	int ready;

	do {
		uint64_t now = monotonic_now(), left = until > now ? until - now : 0;
		struct timespec timeout = { left / EVSCHED_SEC, left % EVSCHED_SEC };

		ready = ppoll(fds, ARRAY_SIZE(fds), until == STOP_NEVER ? NULL : &timeout, NULL);
	} while (ready < 0 && errno == EINTR);
	return ready > 0 && fds[0].revents;
}
