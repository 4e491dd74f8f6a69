/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest BPF programs that attach to the module. Closing the descriptor detaches one. */
#ifndef SUPPORT_PROBES_H
#define SUPPORT_PROBES_H

#include <stdint.h>

#define EVENT_SWITCH(event) "/sys/kernel/tracing/events/evsched/" event "/enable"

int attach_probe(const char *tracepoint);

/* A policy for every loop that asks for one: the key is (due time & @mask) ^ @flip. */
int attach_policy(int32_t mask, int32_t flip);

#endif
