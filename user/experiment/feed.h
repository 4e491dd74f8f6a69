/* SPDX-License-Identifier: GPL-2.0 */
/* A feed is the arrivals of a section with a rate. Nothing that a loop does can move them. */
#ifndef EXPERIMENT_FEED_H
#define EXPERIMENT_FEED_H

#include "board.h"

#define FEED_DRY UINT64_MAX

/* Private to a process; what changes is on the board. @port is NULL where it has been closed. */
struct feed {
	const struct section *section;
	unsigned int index;
	struct board *board;
	struct evsched_port *port;
};

void feed_init(struct feed *feed, const struct workload *workload, unsigned int index,
	       struct board *board, uint64_t seed);

/* The time of the next arrival on the loop's clock, or FEED_DRY if the run has no more. */
uint64_t feed_next(const struct feed *feed);
/* The one of @count feeds, each a pointer, whose arrival is next; NULL if all are dry. */
struct feed *feed_first(struct feed *const *feeds, size_t count);

/*
 * Posts what arrives next, due at its intended time. What a full loop refuses is counted; but if
 * this is @early, it is kept for another try.
 */
void feed_send(struct feed *feed, bool early);
/* Passes over what arrives next, and returns how many items that is. */
uint64_t feed_skip(struct feed *feed);

void feed_close(struct feed *feed);

#endif
