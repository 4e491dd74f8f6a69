/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the watch probe can run here, and which of its programs suit this kernel. */
#ifndef PROBE_HOOKS_H
#define PROBE_HOOKS_H

#include <bpf/libbpf.h>

#include "../../bpf/watch.h"
#include "util/message.h"

/*
 * Turns on the programs that @scope needs, each for the hook that this kernel has. Returns false,
 * with the @problem, if one is missing. @object may be NULL, to find out only that.
 */
bool hooks_choose(struct bpf_object *object, enum watch_scope scope, bool explain,
		  struct problem *problem);

#endif
