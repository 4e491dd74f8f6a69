/* SPDX-License-Identifier: GPL-2.0 */
/* The flight recorder: the latest events of some loops, encoded, in a fixed amount of memory. */
#ifndef TRACE_FLIGHT_H
#define TRACE_FLIGHT_H

#include "streams.h"

struct flight;

struct flight *flight_new(size_t bytes);
void flight_add(struct flight *flight, const struct evsched_event *events, size_t count);
/* Forgets all that it holds. */
void flight_clear(struct flight *flight);

/* Records what it holds, and frees it. */
void flight_save(struct flight *flight, struct streams *streams);

#endif
