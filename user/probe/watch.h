/* SPDX-License-Identifier: GPL-2.0 */
/* The loader of the watch probe. bpf/watch.h describes the probe and its records. */
#ifndef PROBE_WATCH_H
#define PROBE_WATCH_H

#include <stdbool.h>
#include <stdint.h>

#include "../../bpf/watch.h"
#include "util/message.h"

struct watch;

/**
 * struct watch_config - what to watch
 * @scope: the kind of target
 * @target: a loop's id or a cgroup's
 * @floor: shorter turns and waits are not reported
 * @explain: report stretches and stacks too
 * @take: gets each record, and a copy of its header with times on our own clock
 * @arg: its argument
 */
struct watch_config {
	enum watch_scope scope;
	uint64_t target;
	uint64_t floor;
	bool explain;
	void (*take)(void *arg, const struct watch_header *header, const void *record);
	void *arg;
};

/* The probe's counters. */
struct watch_counts {
	uint64_t lost;
	uint32_t members;
	uint32_t exits;
	uint32_t moves;
	bool uses_io_uring;
};

/* Returns whether the probe cannot run here, and then fills in @problem. Loads nothing big. */
bool watch_problem(enum watch_scope scope, struct problem *problem);

/* Returns NULL, with the @problem, if it fails. No task is watched before the first scan. */
struct watch *watch_open(const struct watch_config *config, struct problem *problem);
void watch_close(struct watch *watch);

/* @wanted is the thread of a loop of the module, or at first the pid of an attached program. */
void watch_scan_tasks(struct watch *watch, enum watch_request request, uint32_t wanted);
void watch_scan_files(struct watch *watch, enum watch_request request);

/* Passes on the records that have come, and stops after the first that is later than @until. */
void watch_drain(struct watch *watch, uint64_t until);

struct watch_counts watch_counts(const struct watch *watch);
/* Calls of hooks that the kernel skipped, because they were already running on that CPU. */
uint64_t watch_skipped(const struct watch *watch);

/* The probe's own memory, which changes as one looks. Its times are less by watch_offset(). */
struct watch_slot *watch_slot(const struct watch *watch, uint32_t slot);
int64_t watch_offset(const struct watch *watch);

/* The stack of a thread that sleeps now, until the next call; or NULL. It may be torn. */
const struct watch_stack *watch_peek_stack(const struct watch *watch, uint32_t slot);

#endif
