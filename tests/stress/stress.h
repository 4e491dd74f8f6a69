/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_H
#define STRESS_H

#include "../kselftest/support/netlink.h"

#define load(field)	    __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define exchange(field, to) __atomic_exchange_n(&(field), to, __ATOMIC_RELAXED)

/* Each thread's generator. */
extern __thread uint64_t seed;

static inline uint32_t below(uint32_t bound)
{
	return random_below(&seed, bound);
}

static inline bool one_in(uint32_t chances)
{
	return !below(chances);
}

#define ANY(array) ((array)[below(ARRAY_SIZE(array))])

/* A number from where limits and overflows are. */
uint64_t odd_number(void);
/* Overwrites one aligned field of some width with such a number. */
void corrupt(void *data, size_t size);

/*
 * A loop and what belongs to it. Any thread uses and replaces any of it at any time. Descriptors
 * that are closed meanwhile are part of the test, and the mappings' addresses stay valid.
 */
struct target {
	int loop;
	int ports[2];
	int readers[2];
	struct evsched_shared *shared;
	struct evsched_outbox *outbox;
	uint64_t id;
	uint64_t next_id;
	uint32_t top;
};

/* Room for the mapping of the largest loop. */
#define MAPPING_MAX (256 << 20)
/* The slots that the threads go round, which lie in several parts of the table. */
#define SLOTS 512

uint8_t random_prio(void);
uint64_t soon(void);
uint64_t recent_id(struct target *target);

struct action {
	const char *name;
	long (*run)(struct target *target);
	unsigned int weight;
};

extern const struct action actions[];
extern const size_t action_count;

void open_watched_files(void);
long replace_loop(struct target *target);

uint32_t new_task(struct target *target);
long submit(struct target *target);
long write_notes(struct target *target);
long enter(struct target *target);
long grow(struct target *target);
long notice_shrinking(struct target *target);
long check_events(struct target *target);
void scribble(struct target *target);

long replace_outbox(struct target *target);
long post_to_outbox(struct target *target);
void scribble_on_outbox(struct target *target);

#endif
