/* SPDX-License-Identifier: GPL-2.0 */
/* What any of these kselftests may need. The harness allows one source file for each program. */
#ifndef KSELFTEST_HELPERS_H
#define KSELFTEST_HELPERS_H

#include <evsched.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include <kselftest_harness.h>

#include "support/wait.h"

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

/* Names a loop as evsched_reader_open() and evsched_port_open() take it, until the next call. */
static inline const char *loop_address(const struct evsched_loop *loop)
{
	static char text[24];

	snprintf(text, sizeof(text), "%llu", (unsigned long long)evsched_loop_id(loop));
	return text;
}

#endif
