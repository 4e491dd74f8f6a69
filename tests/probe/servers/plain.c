// SPDX-License-Identifier: GPL-2.0
/*
 * plain epoll|busy|poll|select|pool|files|timer|second|joined|uring PORT
 *
 * A server on each kind of loop. "busy" never sleeps. "pool" has three threads on one epoll.
 * "files" stalls by itself on each connection, while another thread makes one file of each other
 * kind ready. "timer" waits with a timeout of 200 ms. "second" and "joined" serve in another
 * thread, while the main one has an idle loop or waits for that thread to end.
 */
#include <arpa/inet.h>
#include <err.h>
#include <linux/io_uring.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "plants.h"

#define POLLED_MAX 64

static const char *mode;
static int listener, epoll;
static int pipe_fds[2], event_fd, timer_fd, udp_fd;

static bool is(const char *name)
{
	return !strcmp(mode, name);
}

static void arm(int operation, int fd, bool on)
{
	const unsigned int events = (on ? EPOLLIN : 0) | (is("pool") ? EPOLLONESHOT : 0);

	epoll_ctl(epoll, operation, fd, &(struct epoll_event){ events, { .fd = fd } });
}

static long now_ms(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* The files become ready 100, 200, 300 and 400 ms into the stall. */
static void *make_ready(void *arg)
{
	const struct sockaddr_in to = { AF_INET, htons(5353), { htonl(INADDR_LOOPBACK) }, {} };

	timerfd_settime(timer_fd, 0, &(struct itimerspec){ .it_value.tv_nsec = 400000000 }, NULL);
	usleep(100000);
	if (write(pipe_fds[1], "12345678", 8) < 0)
		err(1, "write");
	usleep(100000);
	eventfd_write(event_fd, 1);
	usleep(100000);
	sendto(socket(AF_INET, SOCK_DGRAM, 0), "12345678", 8, 0, (const void *)&to, sizeof(to));
	return arg;
}

static void open_files(void)
{
	const struct sockaddr_in at = { AF_INET, htons(5353), { htonl(INADDR_LOOPBACK) }, {} };

	event_fd = eventfd(0, 0);
	timer_fd = timerfd_create(CLOCK_MONOTONIC, 0);
	udp_fd = socket(AF_INET, SOCK_DGRAM, 0);
	if (pipe(pipe_fds) || bind(udp_fd, (const void *)&at, sizeof(at)))
		err(1, "files");
	arm(EPOLL_CTL_ADD, pipe_fds[0], true);
	arm(EPOLL_CTL_ADD, event_fd, true);
	arm(EPOLL_CTL_ADD, timer_fd, true);
	arm(EPOLL_CTL_ADD, udp_fd, true);
}

static void handle(int fd)
{
	pthread_t thread;
	char bytes[8];

	if (fd == listener) {
		arm(EPOLL_CTL_ADD, accept4(listener, NULL, NULL, SOCK_NONBLOCK), true);
		if (is("files") && !pthread_create(&thread, NULL, make_ready, NULL))
			plant("sleep 1000");
	} else if (fd == pipe_fds[0] || fd == event_fd || fd == timer_fd || fd == udp_fd) {
		if (read(fd, bytes, sizeof(bytes)) < 0)
			err(1, "read");
	} else if (!serve_line(fd)) {
		return;
	}
	if (is("pool") || fd == paused_fd)
		arm(EPOLL_CTL_MOD, fd, fd != paused_fd);
}

static void *run_epoll(void *arg)
{
	long resume = 0;

	for (;;) {
		const int timeout = is("timer") ? 200 : resume ? 20 : -1;
		struct epoll_event events[64];
		const int count = epoll_wait(epoll, events, is("pool") ? 1 : 64,
					     is("busy") ? 0 : timeout);

		for (int i = 0; i < count; i++)
			handle(events[i].data.fd);
		if (paused_fd >= 0 && !resume)
			resume = now_ms() + paused_ms;
		if (resume && now_ms() >= resume) {
			arm(EPOLL_CTL_MOD, paused_fd, true);
			paused_fd = -1;
			resume = 0;
		}
	}
	return arg;
}

static void wait_by_select(struct pollfd *fds, int count)
{
	fd_set set;

	FD_ZERO(&set);
	for (int i = 0; i < count; i++)
		FD_SET(fds[i].fd, &set);
	select(POLLED_MAX + 8, &set, NULL, NULL, NULL);
	for (int i = 0; i < count; i++)
		fds[i].revents = FD_ISSET(fds[i].fd, &set);
}

static void run_poll(void)
{
	struct pollfd fds[POLLED_MAX] = { { .fd = listener, .events = POLLIN } };
	int count = 1;

	for (;;) {
		if (is("poll"))
			poll(fds, count, -1);
		else
			wait_by_select(fds, count);
		for (int i = count; --i;)
			if (fds[i].revents && !serve_line(fds[i].fd))
				fds[i] = fds[--count];
		if (fds[0].revents && count < POLLED_MAX)
			fds[count++] = (struct pollfd){ accept(listener, NULL, NULL), POLLIN, 0 };
	}
}

int main(int argc, char **argv)
{
	pthread_t thread = 0;

	if (argc != 3)
		errx(2, "see the top of plain.c");
	mode = argv[1];
	listener = listen_on(argv[2]);
	if (is("uring"))
		return syscall(SYS_io_uring_enter,
			       syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){}), 0, 1,
			       IORING_ENTER_GETEVENTS, NULL, 0);
	if (is("poll") || is("select"))
		run_poll();
	epoll = epoll_create1(0);
	arm(EPOLL_CTL_ADD, listener, true);
	if (is("files"))
		open_files();
	for (int i = 0; is("pool") && i < 2; i++)
		pthread_create(&thread, NULL, run_epoll, NULL);
	if (is("second") || is("joined"))
		pthread_create(&thread, NULL, run_epoll, NULL);
	if (is("second"))
		return epoll_wait(epoll_create1(0), &(struct epoll_event){}, 1, -1);
	if (is("joined"))
		return pthread_join(thread, NULL);
	run_epoll(NULL);
	return 0;
}
