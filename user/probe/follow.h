/* SPDX-License-Identifier: GPL-2.0 */
/* The events of a live loop, with those of the CPU scheduler merged in. */
#ifndef PROBE_FOLLOW_H
#define PROBE_FOLLOW_H

#include <evsched.h>

#include "netlink.h"
#include "scheduler.h"

/**
 * struct follower - the caller sets the first six members and zeroes the rest
 * @take: receives the events. It is called with none when the reader has caught up, at least ten
 *	times a second if @ticks. It may end the following with stop_request().
 * @arg: its argument
 * @ticks: see @take
 * @scheduler: the attached probe, or NULL.
 * @thresholds: unless NULL, the reader is a flight recorder, which rules out @scheduler. @take is
 *	then called only when one is passed, while the loop stands still with work to do, and at the
 *	end. If events have been overwritten, what it gets begins with one for which event_is_cut().
 * @wants_all: a flight recorder is read all the time for as long as this is set
 * @gone: the loop has been closed
 */
struct follower {
	evsched_observer take;
	void *arg;
	bool ticks;
	struct scheduler *scheduler;
	const struct evsched_thresholds *thresholds;
	bool wants_all;
	bool gone;
};

/* Opens a reader with a buffer of @bytes, or the largest if 0. Returns an exit status. */
int follow_open(int *reader, const struct loop_info *loop, uint32_t bytes);

/* Reads until the loop is gone or a stop is requested. Returns an exit status. */
int follow(struct follower *follower, const struct loop_info *loop, int reader);

#endif
