/* SPDX-License-Identifier: GPL-2.0 */
/* The module's behaviour and the real clock, played in this process. */
#ifndef CORE_SIMULATED_H
#define CORE_SIMULATED_H

#include <stdio.h>
#include <time.h>

#include "core/core.h"
#include "subject.h"

/* What a loop on the virtual clock or on the in-process engine does seldom or never. */
enum path {
	PATH_SHARED_STAMP,
	PATH_LIST_STREAK,
	PATH_LEASE_STREAK,
	PATH_OUTBOX,
	PATH_PUT_OFF,
	PATH_ALARM,
	PATH_GROWTH,
	PATH_WRAP,
	PATH_SHRINK,
	PATHS
};

/* The injected clock reads this when the model's reads 0. */
#define EPOCH (1000 * EVSCHED_SEC)

/* simulated_engine.c: one loop at a time, whose threads take turns. */
struct machine {
	struct evsched_loop *loop; /* while it is NULL, the clock is the real one */
	u64 clock;
	int opening; /* the number of the port that is opened next */
	u64 enters, sends; /* system calls */
	u64 taken[PATHS]; /* by all loops so far */
};

extern struct machine machine;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
int __real_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
/* NOLINTEND(bugprone-reserved-identifier) */

/* Takes over a new loop of the in-process engine. */
void machine_adopt(struct evsched_loop *loop, struct client *client);
unsigned int machine_random(unsigned int limit);
void machine_advance(u64 ns);
void machine_wake_files(void);
int machine_cancel(struct evsched_loop *loop, int64_t id);
/* Until then, the outboxes that are open now stay unused, as if another thread were in them. */
void machine_bar_outboxes(u64 until, int but);
/* Precedes each send. */
void machine_choose_route(int port);

/* simulated.c */
extern struct loop_ops simulated_ops;

void simulated_prepare(struct evsched_loop *loop);
/* Prints how often each path was taken, and says whether that is enough for so many programs. */
bool simulated_took_fast_paths(uint64_t programs, FILE *out);

#define SIMULATED                                                              \
	&simulated_ops, EVSCHED_ENGINE_USER, .prepare = simulated_prepare,     \
					     .cancel_outside = machine_cancel, \
					     .injected_clock = true

#endif
