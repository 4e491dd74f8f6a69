/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of one interval, by queue and by group. */
#ifndef TRACE_TALLY_H
#define TRACE_TALLY_H

#include "../../bpf/latency.h"

#include "hist.h"

#define TALLY_GROUPS_MAX 65536

/* A label, a rank or a loop. */
struct group {
	char name[EVSCHED_LABEL_SIZE]; /* for a loop, its id */
	char loop_name[EVSCHED_LABEL_SIZE];
	struct times times;
};

/* Set @by, and @loop or @attached, and zero the rest. */
struct tally {
	enum latency_by by;
	uint64_t loop; /* 0 for all */
	bool attached;
	uint64_t start; /* on CLOCK_MONOTONIC */
	uint64_t duration;
	uint64_t lost;
	uint64_t ungrouped; /* in @queues, but there was no room for their group */
	struct times queues[EVSCHED_KINDS];
	struct times turns;
	struct evsched_event hung; /* a callback or a turn that has not ended for long, or zeros */
	struct group **groups;
	size_t group_count;
	void *index; /* of @groups by name, for tsearch() */
};

extern const char *const by_names[LATENCY_BY_LOOP + 1];

/* Finds or makes the group of a key; NULL past TALLY_GROUPS_MAX. */
struct group *tally_group(struct tally *tally, unsigned int kind, const struct latency_key *key);

/* Counts an event of an attached loop. */
void tally_attached(struct tally *tally, const struct evsched_event *event);

/* Forgets the samples and the groups. */
void tally_clear(struct tally *tally);

#endif
