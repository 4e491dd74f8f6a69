/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every side of the benchmark shares. A side is a program that defines rows[]. Each row runs
 * in a process of its own, so it frees nothing, and prints lines of "ROW SIDE FIGURE".
 */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define USEC 1000ULL
#define MSEC 1000000ULL
#define SEC  1000000000ULL

struct row {
	const char *name;
	void (*run)(void);
};

/* Ends with an empty entry. */
extern const struct row rows[];

/* Set by --in-process: evsched's side uses that engine. */
extern bool in_process;

/* Ends the row, as failed, unless @condition holds. */
#define need(condition) (__builtin_expect(!!(condition), 1) ? (void)0 : FAILED(#condition))
#define FAILED(text)	failed(__FILE__, __LINE__, text)
void failed(const char *file, int line, const char *condition) __attribute__((noreturn));

static inline uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SEC + time.tv_nsec;
}

/* The callbacks of the current round. */
extern struct tally {
	uint64_t left;
	uint64_t sum;
} tally;

/* Counts a callback, and tells whether the round wants more. */
static inline bool ran(void)
{
	return --tally.left;
}

/* The same, for rounds whose items are numbered from 1: a lost item cannot hide behind a double. */
static inline bool ran_number(uint64_t number)
{
	tally.sum += number;
	return ran();
}

/* A round runs exactly @count callbacks. */
typedef void (*round_fn)(uint64_t count);

/* Times one round and checks its callbacks. Returns the nanoseconds for each. */
double time_round(round_fn round, uint64_t count);
/* Reports the median of three rounds after a short one that warms up. --scale multiplies @count. */
void measure(round_fn round, uint64_t count);
/* For rounds of a fixed, large size: reports the second of two. */
void measure_large(round_fn round, uint64_t count);
/*
 * As measure(), while the script "recorder" records this side, on the same CPU. A round includes
 * what the recorder does after it to catch up. The row fails unless the script accepts the trace.
 */
void measure_recorded(round_fn round, uint64_t count);

/* Works for a fixed number of instructions. */
void spin(uint64_t spins);

/* NULL stands for the running row, and for this program's side. */
void report(const char *row, const char *side, double figure);

/*
 * For rounds with two parties, both SCHED_BATCH. The partner sets itself up and calls
 * partner_ready(), at which the spawning call returns. partner_go() starts the round's clock and
 * lets the partner go on. The harness ends the partner after the clock has stopped.
 */
void spawn_process(round_fn partner, uint64_t count);
void spawn_thread(round_fn partner, uint64_t count);
void partner_ready(void);
void partner_go(void);

#define PARTNERS_MAX 512

/* The same with several partners, each of which has its own @partner_number, from 0. */
void spawn_processes(round_fn partner, uint64_t count, unsigned int processes);
extern unsigned int partner_number;

/* The memory that the whole machine has in use, kernel included, in bytes. */
int64_t memory_in_use(void);

/* Zeroed, and already paged in. */
void *allocate(uint64_t count, uint64_t size);

uint64_t percentile(uint64_t *samples, uint64_t count, unsigned int percent);

#endif
