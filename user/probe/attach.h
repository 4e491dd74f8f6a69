/* SPDX-License-Identifier: GPL-2.0 */
/* The events of the program that --pid or --cgroup names. It needs eBPF, and not the module. */
#ifndef PROBE_ATTACH_H
#define PROBE_ATTACH_H

#include "target.h"

enum attach_detail {
	ATTACH_TIMES, /* every turn and every read */
	ATTACH_STALLS, /* those of LONG_TURN or more, with their causes and stacks */
	ATTACH_ALL /* every one, with causes and stacks */
};

struct attachment;

/* Once this has succeeded, nothing that the program does is missed. It returns an exit status. */
int attach_open(struct attachment **attachment, enum attach_detail detail);
const struct target *attach_target(const struct attachment *attachment);

/*
 * Passes on events until the program is gone or a stop is requested, and returns an exit status.
 * @take is also called with no events, twenty times a second.
 */
int attach_follow(struct attachment *attachment, evsched_observer take, void *arg);
void attach_close(struct attachment *attachment);

#endif
