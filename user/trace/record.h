/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The recorder: writes events to a trace file. It prints nothing: errors are negative errnos.
 */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include <linux/evsched_event.h>
#include <stddef.h>

/* Holds the events of one loop, and belongs to one thread at a time. */
struct recorder;

/* Creates or empties the file at @path. */
int recorder_open(struct recorder **recorder, const char *path);

/* The same on an open file, which the recorder then owns, even if this fails. */
int recorder_adopt(struct recorder **recorder, int fd);

/*
 * Makes a recorder for a further loop in @root's file, which must then be a regular one. Any
 * thread, or the child of a fork, may call this and use the result. A root needs no events of
 * its own, and is closed last, by the process that opened it.
 */
int recorder_branch(struct recorder **recorder, struct recorder *root);

/*
 * An evsched_observer whose argument is the recorder. Each call ends in a write(), so a crash
 * loses nothing that was passed in: observe with EVSCHED_OBSERVE_BATCH where possible.
 */
void recorder_add(const struct evsched_event *events, size_t count, void *recorder);

/* The same for a loop that runs now: notes the time of day, and requests a stop after an error. */
void recorder_add_live(const struct evsched_event *events, size_t count, struct recorder *recorder);

/* The first error in writing, or 0. Nothing is written after one. */
int recorder_error(const struct recorder *recorder);

/* Marks the events as complete and frees @recorder, which may be NULL. Returns the first error. */
int recorder_close(struct recorder *recorder);

#endif
