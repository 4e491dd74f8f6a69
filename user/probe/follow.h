/* SPDX-License-Identifier: GPL-2.0 */
/* The events of a live loop, with those of the CPU scheduler merged in. */
#ifndef PROBE_FOLLOW_H
#define PROBE_FOLLOW_H

#include <evsched.h>

#include "netlink.h"
#include "scheduler.h"

/**
 * struct follower - the caller sets the first four members and zeroes the rest
 * @take: receives the events. It is called with none when the reader has caught up, at least ten
 *	times a second if @ticks. It may end the following with stop_request().
 * @arg: its argument
 * @ticks: see @take
 * @scheduler: the attached probe, or NULL.
 * @gone: the loop has been closed
 */
struct follower {
	evsched_observer take;
	void *arg;
	bool ticks;
	struct scheduler *scheduler;
	bool gone;
};

/* Opens a reader with a buffer of @bytes, or the largest if 0. Returns an exit status. */
int follow_open(int *reader, const struct loop_info *loop, uint32_t bytes);

/* Reads until the loop is gone or a stop is requested. Returns an exit status. */
int follow(struct follower *follower, const struct loop_info *loop, int reader);

#endif
