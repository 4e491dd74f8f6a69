/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a copied stack into the names of its functions. */
#ifndef PROBE_STACK_UNWIND_H
#define PROBE_STACK_UNWIND_H

#include "process.h"

/*
 * Adds the frames to @notes. In a script these are its functions, after the native ones that the
 * innermost has called. With @whole, the native frames between and outside them are added too.
 */
void unwind(struct process *process, const struct watch_stack *stack, bool whole,
	    struct notes *notes);

#endif
