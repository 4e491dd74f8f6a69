/* SPDX-License-Identifier: GPL-2.0 */
/* The conditions of --stop-if. */
#ifndef TRACE_CONDITION_H
#define TRACE_CONDITION_H

#include "queues.h"
#include "util/message.h"

#define CONDITIONS_MAX 8

enum measure {
	MEASURE_WAIT,
	MEASURE_RUN,
	MEASURE_MISSED,
	MEASURE_FRAME,
	MEASURES
};

/**
 * struct condition - [LABEL.]MEASURE>LIMIT
 * @text: as it was given
 * @label: the label that it is about, or empty for all
 * @measure: what is measured
 * @limit: the greatest value that does not meet it
 * @matched: an event has had that label
 * @queues: the pending items with that label
 */
struct condition {
	const char *text;
	char label[EVSCHED_LABEL_SIZE];
	enum measure measure;
	uint64_t limit;
	bool matched;
	struct queues queues;
};

/**
 * struct conditions - of which any may hold
 * @list: the conditions
 * @count: how many
 * @busy_since: the time of the loop's last step; 0 while it sleeps
 * @frame: its open frame
 * @period: its frame period
 * @looked: when its pending items were last tested
 * @held: the one that held
 * @id: the item for which it did, or 0
 * @subject: if that is 0, what it held for
 */
struct conditions {
	struct condition list[CONDITIONS_MAX];
	size_t count;
	uint64_t busy_since;
	struct frame frame;
	uint64_t period;
	uint64_t looked;
	const struct condition *held;
	uint64_t id;
	const char *subject;
};

/* A value_parser that adds to a &struct conditions. */
int parse_condition(const char *text, void *conditions, struct error *error);

/* Sees each event in turn, up to one for which a condition holds. Returns how many it saw. */
size_t conditions_test(struct conditions *conditions, const struct evsched_event *events,
		       size_t count);

/* No condition holds at an event that keeps within these. */
struct evsched_thresholds conditions_thresholds(const struct conditions *conditions);

/* Whether one is about a label that no event has had, so that any event may matter. */
bool conditions_seek_label(const struct conditions *conditions);

/* A loop that hangs makes no event, though its waits and its callback grow long. */
bool conditions_hang(struct conditions *conditions, uint64_t now);

/* Says what came of them. Takes the exit status so far, and returns the final one. */
int conditions_close(struct conditions *conditions, int status);

#endif
