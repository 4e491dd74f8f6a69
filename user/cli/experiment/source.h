/* SPDX-License-Identifier: GPL-2.0 */
/* The arrivals of a section with a rate. They are open-loop: nothing that a loop does moves them. */
#ifndef CLI_EXPERIMENT_SOURCE_H
#define CLI_EXPERIMENT_SOURCE_H

#include "board.h"

#define SOURCE_DRY UINT64_MAX

/* Private to a process; what changes is on the board. @port is NULL where it has been closed. */
struct source {
	const struct section *section;
	unsigned int index;
	struct board *board;
	struct evsched_port *port;
};

void source_init(struct source *source, const struct workload *workload, unsigned int index,
		 struct board *board, uint64_t seed);

/* The time of the next arrival on the loop's clock, or SOURCE_DRY if the run has no more. */
uint64_t source_next(const struct source *source);
/* The one of @count sources, each a pointer, whose arrival is next; NULL if all are dry. */
struct source *source_first(struct source *const *sources, size_t count);

/*
 * Posts what arrives next, due at its intended time. What a full loop refuses is counted; but if
 * this is @early, it is kept for another try.
 */
void source_send(struct source *source, bool early);
/* Passes over what arrives next, and returns how many items that is. */
uint64_t source_skip(struct source *source);

void source_close(struct source *source);

#endif
