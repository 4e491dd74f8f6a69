/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting for times, conditions, files and processes. Inline, for programs of one source file. */
#ifndef SUPPORT_WAIT_H
#define SUPPORT_WAIT_H

#include <errno.h>
#include <evsched.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define US EVSCHED_USEC
#define MS EVSCHED_MSEC

/* How long a condition may take on a loaded machine before the test fails. */
#define PATIENCE (60 * EVSCHED_SEC)

static inline uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * EVSCHED_SEC + now.tv_nsec;
}

static inline void sleep_until(uint64_t when)
{
	const struct timespec until = { when / EVSCHED_SEC, when % EVSCHED_SEC };

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
}

static inline void sleep_ns(uint64_t ns)
{
	sleep_until(now_ns() + ns);
}

/* True as soon as the condition is, false when patience runs out. */
#define eventually(condition)                                        \
	({                                                           \
		const uint64_t give_up = now_ns() + PATIENCE;        \
		bool holds;                                          \
		while (!(holds = (condition)) && now_ns() < give_up) \
			sleep_ns(MS);                                \
		holds;                                               \
	})

/* The poll events that @fd shows within @timeout. */
static inline int poll_events(int fd, short events, uint64_t timeout)
{
	struct pollfd file = { .fd = fd, .events = events };

	return TEMP_FAILURE_RETRY(poll(&file, 1, timeout / MS)) < 0 ? POLLNVAL : file.revents;
}

/* The state letter of a process or thread as ps shows it, or 0 if it is gone. */
static inline char task_state(pid_t tid)
{
	char text[512], *end = NULL;
	FILE *file;

	snprintf(text, sizeof(text), "/proc/%d/stat", tid);
	file = fopen(text, "re");
	if (!file)
		return 0;
	if (fgets(text, sizeof(text), file))
		end = strrchr(text, ')');
	fclose(file);
	return end ? end[2] : 0;
}

static inline bool asleep(pid_t tid)
{
	const char state = task_state(tid);

	return state == 'S' || state == 'D';
}

/* Waits for a child; returns its exit status, or 128 plus the signal that killed it. */
static inline int join(pid_t child)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
		return -errno;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline void allow_files(rlim_t files)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = files;
	if (limit.rlim_max < files)
		limit.rlim_max = files;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		printf("# cannot have %ju files open: %m\n", (uintmax_t)files);
}

#endif
