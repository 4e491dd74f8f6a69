/* SPDX-License-Identifier: GPL-2.0 */
/* What any of these kselftests may need. The harness allows one source file for each program. */
#ifndef KSELFTEST_HELPERS_H
#define KSELFTEST_HELPERS_H

#include <evsched.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>

#include <kselftest_harness.h>

#define US EVSCHED_USEC
#define MS EVSCHED_MSEC

/* How long a test waits for what must happen. Only a failing test waits that long. */
#define PATIENCE_MS 20000

static inline uint64_t monotonic_ns(void)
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
	sleep_until(monotonic_ns() + ns);
}

/* Evaluates to whether @condition came true in time. */
#define eventually(condition)                                              \
	({                                                                 \
		uint64_t give_up_ = monotonic_ns() + PATIENCE_MS * MS;     \
		bool met_;                                                 \
		while (!(met_ = (condition)) && monotonic_ns() < give_up_) \
			sleep_ns(MS);                                      \
		met_;                                                      \
	})

/* Returns the events that @fd reports within @ms, or 0. */
static inline int poll_one(int fd, short events, int ms)
{
	struct pollfd file = { .fd = fd, .events = events };

	return TEMP_FAILURE_RETRY(poll(&file, 1, ms)) > 0 ? file.revents : 0;
}

/* Returns the state letter of a process or thread as ps shows it, or 0 if it is gone. */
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

/* Waits for a child; returns its exit status, or 128 plus the signal that killed it. */
static inline int reap(pid_t child)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
		return -errno;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static volatile sig_atomic_t interruptions;

static inline void count_interruption(int signal)
{
	interruptions++;
}

/* Has a handled signal arrive every @ns, or no more for 0. Returns how many have arrived. */
static inline int interrupt_every(uint64_t ns)
{
	const struct timeval period = { .tv_usec = ns / US };

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = count_interruption }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	return interruptions;
}

static inline void raise_file_limit(rlim_t files)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = files;
	if (limit.rlim_max < files)
		limit.rlim_max = files;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		ksft_print_msg("cannot have %ju files open: %m\n", (uintmax_t)files);
}

/* Names a loop as evsched_reader_open() and evsched_port_open() take it, until the next call. */
static inline const char *loop_address(const struct evsched_loop *loop)
{
	static char text[24];

	snprintf(text, sizeof(text), "%llu", (unsigned long long)evsched_loop_id(loop));
	return text;
}

#endif
