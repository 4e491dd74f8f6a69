/* SPDX-License-Identifier: GPL-2.0 */
/* The program that --pid or --cgroup names. */
#ifndef PROBE_TARGET_H
#define PROBE_TARGET_H

#include "../../bpf/watch.h"
#include "util/options.h"
#include "util/words.h"

/**
 * struct target - a process with its descendants, or a cgroup with those below it
 * @scope: which
 * @pid: the process
 * @cgroup: the cgroup's id
 * @fd: the process's pidfd, or the cgroup's directory
 * @words: "node (pid 812)" or "cgroup /system.slice", not escaped
 */
struct target {
	enum watch_scope scope;
	uint32_t pid;
	uint64_t cgroup;
	int fd;
	struct phrase words;
};

static inline bool target_given(void)
{
	return shared.pid || shared.cgroup;
}

/* Finds the one that the flags name. Returns an exit status, having said why. */
int target_open(struct target *target);
void target_close(struct target *target);

/* Whether the process itself has exited, or the cgroup has been removed. */
bool target_is_gone(const struct target *target);

#endif
