/* SPDX-License-Identifier: GPL-2.0 */
/* What all threads and processes of a run share: its times, and a few words for each section. */
#ifndef EXPERIMENT_BOARD_H
#define EXPERIMENT_BOARD_H

#include <stdatomic.h>

#include "experiment/workload/workload.h"

/* The end of a run without a duration; any time of a run fits a payload. */
#define BOARD_HORIZON (1ULL << 53)

/* A state of erand48(). */
struct random {
	unsigned short state[3];
};

/**
 * struct schedule - a section's arrivals; only its sender touches this while the run lasts
 * @random: draws the gaps
 * @next: the time of the next arrival, from the origin
 * @fraction: the part of a nanosecond that @next leaves out
 * @bursts: the times of arrival before that one
 * @left: the items that are still to be sent at @next
 * @early: the id of the newest item that was sent before its time, or 0
 * @error: a negative errno that ended the sending
 */
struct schedule {
	struct random random;
	uint64_t next;
	double fraction;
	uint64_t bursts;
	uint64_t left;
	int64_t early;
	int error;
};

struct board_section {
	struct schedule schedule;
	atomic_llong newest; /* the id that "cancel" goes by */
	atomic_ullong refused;
	atomic_ullong merged;
};

/**
 * struct board - lives in shared memory
 * @phase: a futex; the times are valid once it has left BOARD_SETUP
 * @origin: when the run starts, on the loops' clock
 * @warm: when the warm-up ends
 * @end: when the run is to end
 * @size: of the mapping
 * @sections: as in the workload
 */
struct board {
	atomic_uint phase;
	uint64_t origin;
	uint64_t warm;
	uint64_t end;
	size_t size;
	struct board_section sections[];
};

struct board *board_new(const struct workload *workload);
void board_free(struct board *board);

void board_start(struct board *board, const struct workload *workload, uint64_t origin);
void board_finish(struct board *board);

/* For the real clock. These wait, and return false as soon as the run is over. */
bool board_await_start(struct board *board);
bool board_sleep_until(struct board *board, uint64_t when);
bool board_running(const struct board *board);

/* Each name has streams of its own, so that a change to one section leaves the others' alone. */
enum stream {
	STREAM_ARRIVALS,
	STREAM_WORK,
	STREAM_PAINT,
	STREAM_HOG
};

struct random random_new(uint64_t seed, const char *name, enum stream stream);
struct random random_for_section(uint64_t seed, const struct workload *workload,
				 const struct section *section, enum stream stream);
double random_fraction(struct random *random);

/*
 * A payload names the item's section, and carries one number. For an own item that is how many
 * links of its chain are left. For one from outside, it is 1 + its intended time from the origin,
 * or 0.
 */
#define PAYLOAD_SECTION_BITS 10

static inline uint64_t payload_pack(unsigned int section, uint64_t number)
{
	return number << PAYLOAD_SECTION_BITS | (section + 1);
}

static inline unsigned int payload_index(uint64_t payload)
{
	return payload % (1 << PAYLOAD_SECTION_BITS) - 1;
}

static inline uint64_t payload_number(uint64_t payload)
{
	return payload >> PAYLOAD_SECTION_BITS;
}

/* The section of an item of loop @loop; NULL for a paint, or for a stranger's post. */
const struct section *payload_section(const struct workload *workload, unsigned int loop,
				      uint64_t payload, const char *label);

#endif
