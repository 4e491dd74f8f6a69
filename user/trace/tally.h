/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of one interval, by queue and by group, and how they are printed. */
#ifndef TRACE_TALLY_H
#define TRACE_TALLY_H

#include "../../bpf/latency.h"

#include "hist.h"
#include "util/output.h"

#define TALLY_GROUPS_MAX 65536

/* A label, a rank or a loop. */
struct group {
	char name[EVSCHED_LABEL_SIZE]; /* for a loop, its id */
	char loop_name[EVSCHED_LABEL_SIZE];
	struct times times;
};

/* Set @by and @loop, and zero the rest. */
struct tally {
	enum latency_by by;
	uint64_t loop; /* 0 for all */
	uint64_t start; /* on CLOCK_MONOTONIC */
	uint64_t duration;
	uint64_t lost;
	uint64_t ungrouped; /* in @queues, but there was no room for their group */
	struct times queues[EVSCHED_KINDS];
	struct group **groups;
	size_t group_count;
	void *index; /* of @groups by name, for tsearch() */
};

extern const char *const by_names[LATENCY_BY_LOOP + 1];

/* Finds or makes the group of a key; NULL past TALLY_GROUPS_MAX. */
struct group *tally_group(struct tally *tally, unsigned int kind, const struct latency_key *key);

/* Which distributions the text draws below its table. */
enum bars {
	BARS_NONE,
	BARS_WAIT,
	BARS_ALL
};

void tally_print(struct tally *tally, struct output *out, enum format format, enum bars bars);

/* Forgets the samples and the groups. */
void tally_clear(struct tally *tally);

#endif
