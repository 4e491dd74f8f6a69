/* SPDX-License-Identifier: GPL-2.0 */
/* The one reason to wind up: a signal, the end of -d, or output that cannot be written. */
#ifndef UTIL_STOP_H
#define UTIL_STOP_H

#include <evsched.h>

/*
 * From now on SIGINT, SIGTERM and SIGHUP request a stop and interrupt system calls, so that the
 * command can write a whole result. A later signal kills, if the first did not help.
 */
void stop_on_signals(void);
/* Requests a stop after @ns of real time, in the same way; 0 does nothing. */
void stop_after(uint64_t ns);
/* A request also calls evsched_stop() on this loop. Pass NULL before closing it. */
void stop_also(struct evsched_loop *loop);

/* Safe in signal handlers and from any thread. */
void stop_request(void);
bool stop_requested(void);
#define STOP_NEVER UINT64_MAX

/*
 * Waits until @fd (or -1) is readable, monotonic_now() reaches @until, or a stop is requested.
 * Returns whether @fd is readable.
 */
bool stop_wait(int fd, uint64_t until);
uint64_t monotonic_now(void);

#endif
