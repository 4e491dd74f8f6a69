/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the latency probe shares with its loader.
 *
 * Samples go into an array of slots, which the loader maps. A slot belongs to one CPU, and the
 * kernel never nests a program on a CPU, so no sample needs an atomic operation. The array has two
 * halves: the probe fills one while the loader empties the other. A half starts with a slot for
 * each CPU and queue. The slots after those are handed to groups as they appear.
 */
#ifndef EVSCHED_LATENCY_H
#define EVSCHED_LATENCY_H

#include <linux/evsched_event.h>

#include "bucket.h"

enum latency_by {
	LATENCY_BY_QUEUE,
	LATENCY_BY_LABEL,
	LATENCY_BY_PRIO,
	LATENCY_BY_LOOP
};

/* Whose samples a group's slot holds. What does not tell groups apart is zero. */
struct latency_key {
	union {
		char label[EVSCHED_LABEL_SIZE];
		__u64 loop;
		__u8 prio;
	};
	__u32 queue_slot; /* stands for the half, the CPU and the queue */
	__u32 pad;
};

/* All zero is empty. The loader empties it each second, long before a bucket could overflow. */
struct latency_hist {
	__u64 sum;
	__u64 not_min; /* the complement of the least sample */
	__u64 max;
	__u32 buckets[BUCKETS];
};

struct latency_slot {
	struct latency_key key;
	struct latency_hist wait;
	struct latency_hist run;
};

#endif
