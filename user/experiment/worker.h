/* SPDX-License-Identifier: GPL-2.0 */
/* A thread or a child process, on the CPUs and in the scheduling class that it was given. */
#ifndef EXPERIMENT_WORKER_H
#define EXPERIMENT_WORKER_H

#include <pthread.h>
#include <semaphore.h>

#include "experiment/workload/workload.h"

/* Set the first five members and zero the rest. It must not move while it runs. */
struct worker {
	const char *role;
	const char *name;
	void (*fn)(void *arg);
	void *arg;
	bool process;

	pid_t id; /* of the process or the thread; 0 unless it has been started and not joined */
	pthread_t thread;
	sem_t started;
};

/* These two return an exit status, having said why. Start processes before any thread. */
int worker_start(struct worker *worker);
int worker_place(const struct worker *worker, const struct placement *placement);

/* Gives it SCHED_FIFO above a loop's usual priority, and returns whether that was allowed. */
bool worker_hasten(const struct worker *worker);

/* Waits for its end, if it was started. Returns false for a process that was killed or failed. */
bool worker_join(struct worker *worker);
/* Kills a process, and returns the CPU time that it used. */
uint64_t worker_kill(struct worker *worker);

#endif
