/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the watch probe's stretches and stacks into events with names. */
#ifndef PROBE_THREADS_H
#define PROBE_THREADS_H

#include "trace/notes.h"
#include "watch.h"

struct threads;

struct threads *threads_new(struct watch *watch);
void threads_free(struct threads *threads);

/*
 * Sees each record. If that makes an event, it fills in @event and returns the event's notes, which
 * last until the next call. Otherwise it returns NULL.
 */
const struct notes *threads_take(struct threads *threads, const struct watch_header *header,
				 const void *record, struct evsched_event *event);

/* Whether a stack of this suspected thread has had a function that runs an event loop. */
bool threads_seen_in_loop(const struct threads *threads, uint32_t slot);

/* Reads the names in a sleeping thread's stack now, in case the process exits as soon as it wakes. */
void threads_read_ahead(struct threads *threads, uint32_t slot);

#endif
