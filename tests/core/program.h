/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A test program: scripts of steps. One script is the code around the loop, two are hooks, and the
 * others are the bodies of callbacks. Any bytes decode to a program that ends, and zero is always
 * the simplest choice, so the seeded test, its shrinker and the fuzzer share one format.
 */
#ifndef CORE_PROGRAM_H
#define CORE_PROGRAM_H

#include <stdio.h>

#include "subject.h"

#define MAX_STEPS 96
#define MAX_ITEMS 4096 /* posts in one run of a program */

/* The header and each step take one record. */
#define RECORD	 8
#define MAX_CODE ((MAX_STEPS + 1) * RECORD)

enum script {
	MAIN,
	BODIES = 6,
	SCRIPT_HOOK,
	SCRIPT_PAINT,
	SCRIPTS
};

enum verb {
	DO_TASK,
	DO_JOB,
	DO_TICK,
	DO_FRAME,
	DO_IDLE,
	DO_KEYED,
	DO_WATCH,
	DO_TIMER,
	DO_TIMER_AT,
	DO_INTERVAL,
	DO_CANCEL,
	DO_PRIO,
	DO_RETIME,
	DO_REF,
	DO_FILL,
	DO_DRAIN,
	DO_WORK,
	DO_NOW,
	DO_HIDE,
	DO_PERIOD,
	DO_EXTERNAL,
	DO_VSYNC,
	DO_HOOK,
	DO_PAINT,
	DO_CLOSE,
	DO_STOP,
	DO_RUN,
	DO_DISPATCH,
	VERBS
};

enum aim {
	NEWEST,
	OLDEST_PENDING,
	SELF
};

struct step {
	enum verb verb;
	unsigned int script;
	unsigned int first; /* taken in these runs of its script, counted from 0 */
	unsigned int last;
	unsigned int count; /* repeats */
	uint64_t time;
	bool on;

	/* For posts. Neighbours with one port make one batch. */
	unsigned int body; /* 0 for an empty one */
	uint64_t period;
	uint64_t key;
	int port;
	uint8_t prio;
	bool unref;
	bool watch; /* an own task comes from an edge-triggered watch of a file that is ready */
	bool vary; /* each repeat has another priority, time and key */
	bool stream; /* each post of its batch is sent alone */
	bool foreign; /* another thread sends its batch, or its cancel comes from outside */

	/* For level-triggered watches and their files. */
	unsigned int file;
	unsigned int bytes;
	bool own_file; /* in the callback of such a watch, its file stands in for the step's */

	/* For steps that act on an item. */
	enum aim aim;
	unsigned int offset;
};

struct code {
	uint8_t bytes[MAX_CODE];
	size_t size;
};

struct program {
	struct evsched_config config;
	unsigned int fuel; /* after so many bodies, all are empty and intervals end */
	/*
	 * The real clock, whose fast paths the virtual one never takes. The program then has only
	 * steps whose order does not depend on how long anything takes.
	 */
	bool real;
	/*
	 * It would sleep for ever. So an unreferenced interval stops the loop or, on the real clock,
	 * each port is closed after its batch.
	 */
	bool guarded;
	uint8_t chance;
	size_t count;
	struct step steps[MAX_STEPS];
};

static inline bool is_post(enum verb verb)
{
	return verb <= DO_INTERVAL;
}

/* Rule 5: the best rank is 0. */
static inline int rank_of(uint8_t prio)
{
	static const int order[] = {
		[EVSCHED_URGENT] = 0, [EVSCHED_NORMAL] = 1, [EVSCHED_BACKGROUND] = 2
	};

	return 2 * order[prio & EVSCHED_PRIO_MASK] + !(prio & EVSCHED_CONTINUATION);
}

/* What a sender may have pending however full the loop is. */
static inline uint32_t share_of(const struct evsched_config *config)
{
	return config->port_items < 32 ? config->port_items : 32;
}

uint8_t prio_at(unsigned int index);
void program_generate(struct code *code, uint64_t seed);
void program_decode(struct program *program, const struct code *code, bool may_be_real);
void program_print(const struct program *program, FILE *out);

#endif
