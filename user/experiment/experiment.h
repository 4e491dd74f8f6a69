/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a workload once: a thread for each loop, beside its senders and hogs. */
#ifndef EXPERIMENT_EXPERIMENT_H
#define EXPERIMENT_EXPERIMENT_H

#include "experiment/workload/workload.h"
#include "report/result/result.h"

struct recorder;

/**
 * struct experiment - one run
 * @workload: what to run
 * @seed: the seed of this run
 * @events: where to print the events, or NULL
 * @format: how to print them
 * @recorder: where to record them, or NULL
 * @recorder_shared: other loops or runs go into the same file
 * @progress: what a progress line on standard error begins with, or NULL for none
 * @figures: out: a row for each section, then each loop, then each hog
 * @engine: out: the engine that ran
 * @realtime_senders: out: senders without a class of their own were given SCHED_FIFO
 * @interrupted: out: a stop was requested before the end
 */
struct experiment {
	const struct workload *workload;
	uint64_t seed;
	struct output *events;
	enum format format;
	struct recorder *recorder;
	bool recorder_shared;
	const char *progress;

	struct figures figures;
	enum evsched_engine engine;
	bool realtime_senders;
	bool interrupted;
};

/* Adds the empty rows that a run of @workload fills. */
void experiment_rows(struct figures *figures, const struct workload *workload);

/* Returns an exit status, having said why. The caller frees the figures. */
int experiment_run(struct experiment *experiment);

/* The machine and the engine that a finished experiment ran on. */
struct json_object *experiment_environment(const struct experiment *experiment);

#endif
