/* SPDX-License-Identifier: GPL-2.0 */
/* Finds what a loop did during some waits. */
#ifndef TRACE_BLAME_H
#define TRACE_BLAME_H

#include "wait.h"

/* Walks the trace once, and settles each wait. Their texts and stacks are kept in @names. */
void blame(struct trace *trace, struct names *names, struct wait *waits, size_t count);

#endif
