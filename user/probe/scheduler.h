/* SPDX-License-Identifier: GPL-2.0 */
/* The watch probe on the thread of a loop of the module, as events to merge with the loop's own. */
#ifndef PROBE_SCHEDULER_H
#define PROBE_SCHEDULER_H

#include <evsched.h>

#include "netlink.h"
#include "util/message.h"

struct scheduler;

/* Returns NULL, with the @problem, if it fails. */
struct scheduler *scheduler_attach(const struct loop_info *loop, struct problem *problem);

/* The loop runs in thread @tid at @time. It may have passed there since the last call. */
void scheduler_follow(struct scheduler *scheduler, uint32_t tid, uint64_t time);

/* Takes the next event, if there is one that ended by @until. */
bool scheduler_next(struct scheduler *scheduler, uint64_t until, struct evsched_event *event);

/* What the thread is doing becomes the last event. */
void scheduler_finish(struct scheduler *scheduler);

void scheduler_free(struct scheduler *scheduler);

#endif
