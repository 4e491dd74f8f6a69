/* SPDX-License-Identifier: GPL-2.0 */
/* Records the events of any number of loops, as they come, each loop in a stream of its own. */
#ifndef TRACE_STREAMS_H
#define TRACE_STREAMS_H

#include <stdbool.h>

#include "record.h"
#include "util/table.h"

/* Set @root and zero the rest. The first loop uses the root's own stream. */
struct streams {
	struct recorder *root;
	struct table open;
	bool root_taken;
	int error; /* the first, as a negative errno; E2BIG past the last stream that a file has */
};

/* An evsched_observer. A loop's stream ends with its TRACE_EV_STOP. */
void streams_add(const struct evsched_event *events, size_t count, void *streams);

/* The same, and cheaper, for events that are all of one loop. */
void streams_add_of_loop(const struct evsched_event *events, size_t count, struct streams *streams);

/* Closes the root too, and returns the first error. */
int streams_close(struct streams *streams);

#endif
