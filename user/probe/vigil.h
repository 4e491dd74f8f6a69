/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Watches a live loop or program for "evsched why", and stops early if it hangs. The events go to a
 * temporary file, so that there is one way to explain a wait.
 */
#ifndef PROBE_VIGIL_H
#define PROBE_VIGIL_H

#include "thread.h"
#include "trace/reader.h"
#include "trace/streams.h"
#include "util/words.h"

/**
 * struct vigil - the caller sets @id and zeroes the rest
 * @id: the item to wait for, or 0
 * @streams: takes the events
 * @name: of an attached program
 * @began: when, by our clock
 * @stuck: how long it had made no progress by then, if @suspect
 * @suspect: it had work to do, and has not got on with it since
 * @hung: and that has lasted
 * @sampling: the scheduler probe is attached
 * @running: the callback that ran when it began, or the turn that hangs; or zeros
 * @thread: what the thread of a hung loop was doing; its state is 0 if that is not known
 */
struct vigil {
	uint64_t id;
	struct streams streams;
	struct phrase name;
	uint64_t began;
	uint64_t stuck;
	bool suspect;
	bool hung;
	bool sampling;
	struct evsched_event running;
	struct thread thread;
};

/* Watches @loop, or for NULL what the flags name, and opens the @trace. Returns an exit status. */
int vigil_keep(struct vigil *vigil, struct trace *trace, const char *loop);

#endif
