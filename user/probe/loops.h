/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The loops of an attached program. A thread that only may be a loop has its events held back, and
 * they are dropped unless it proves to be one.
 */
#ifndef PROBE_LOOPS_H
#define PROBE_LOOPS_H

#include "threads.h"
#include "util/table.h"

/**
 * struct loops - the caller sets the first five members and zeroes the rest
 * @watch: the probe
 * @threads: names its stacks, or NULL if it has none
 * @floor: as in &struct watch_config
 * @take: receives the events; they are kept while it is NULL
 * @arg: its argument
 * @table: the loops that have not ended
 * @proven: how many loops have been found so far
 * @unserved: a process has an epoll whose thread is not known
 * @told_unserved: when its files were last asked for
 * @until: records after this time are left out, if it is not 0
 */
struct loops {
	struct watch *watch;
	struct threads *threads;
	uint64_t floor;
	evsched_observer take;
	void *arg;
	struct table table;
	size_t proven;
	bool unserved;
	uint64_t told_unserved;
	uint64_t until;
};

/* For &struct watch_config. */
void loops_take(void *loops, const struct watch_header *header, const void *record);

/* Passes on the events so far. Returns whether a loop hangs, and it is time to say so again. */
bool loops_flush(struct loops *loops, uint64_t now);

/* Decides which of the suspected threads run a loop that hangs, and stops following the others. */
void loops_judge(struct loops *loops, uint64_t now);

/* Ends every loop's events at @until, with @lost records that belong to none of them. */
void loops_stop(struct loops *loops, uint64_t lost);

#endif
