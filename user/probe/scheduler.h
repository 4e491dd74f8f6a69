/* SPDX-License-Identifier: GPL-2.0 */
/* The loader of the scheduler probe, which turns its records into the events of a trace. */
#ifndef PROBE_SCHEDULER_H
#define PROBE_SCHEDULER_H

#include <linux/evsched_event.h>
#include <stdbool.h>
#include <stdint.h>

struct scheduler;

/* Follows the thread of a loop, at first @tid if that is not 0. Returns a negative errno. */
int scheduler_attach(struct scheduler **scheduler, uint64_t loop, uint32_t tid);

/* Takes the next event, if there is one that ended by @until. */
bool scheduler_next(struct scheduler *scheduler, uint64_t until, struct evsched_event *event);

/* Stops following. What the thread was doing becomes the last event. */
void scheduler_detach(struct scheduler *scheduler);

void scheduler_free(struct scheduler *scheduler);

#endif
