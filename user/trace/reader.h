/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a trace file, as often as need be, and holds one block of it at a time. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include <stdio.h>

#include "events.h"
#include "notes.h"

/**
 * struct trace_loop - one loop of a trace. The first walk fills this in as it goes.
 * @stream: its number in the file
 * @number: its place among the loops with events, from 1
 * @identity: its EVSCHED_EV_LOOP, or zeros
 * @origin: its first event's time, or 0 on a virtual clock
 * @last: its latest time
 * @open: the current walk has met it, and not its end
 * @notes: those of the event that is being visited
 * @state: the current walk's memory for it
 */
struct trace_loop {
	unsigned int stream;
	unsigned int number;
	struct evsched_event identity;
	uint64_t origin;
	uint64_t last;
	bool open;
	struct notes notes;
	void *state;
};

static inline bool loop_is_attached(const struct trace_loop *loop)
{
	return loop->identity.flags & TRACE_F_ATTACHED;
}

enum trace_ending {
	TRACE_WHOLE,
	TRACE_CUT,
	TRACE_DAMAGED,
	TRACE_UNREADABLE
};

/**
 * struct trace - an open trace
 * @name: for messages
 * @file: the file
 * @size: its size when it was opened; it may still be growing
 * @walked: the members below are complete
 * @loops: by stream; NULL for those without events
 * @streams: the length of @loops
 * @loop_count: loops with events
 * @events: the records in the file
 * @lost: the events that its gaps stand for
 * @sched: it has the scheduler's events
 * @attached: it has loops of an attached program
 * @cut_snapshot: some items that waited as it began are left out
 * @ending: how reading ended
 * @offset: where, or the errno if it is unreadable
 * @ordinal: during a walk, the number of the current event, from 1
 */
struct trace {
	const char *name;
	FILE *file;
	uint64_t size;
	bool walked;
	struct trace_loop **loops;
	size_t streams;
	size_t loop_count;
	uint64_t events;
	uint64_t lost;
	bool sched;
	bool attached;
	bool cut_snapshot;
	enum trace_ending ending;
	uint64_t offset;
	uint64_t ordinal;
};

/**
 * struct trace_visitor - what a walk calls
 * @state_size: the size of each loop's state, which starts as zeros
 * @begin: before a loop's first event; may be NULL
 * @event: for each event but notes, in the order of the file
 * @end: after a loop's last event, whether or not the file is whole; may be NULL
 */
struct trace_visitor {
	size_t state_size;
	void (*begin)(void *arg, struct trace_loop *loop);
	void (*event)(void *arg, struct trace_loop *loop, const struct evsched_event *event);
	void (*end)(void *arg, struct trace_loop *loop);
};

/* These return an exit status, having said why. @path may be a pipe, or "-" for standard input. */
int trace_open(struct trace *trace, const char *path);
/* The trace owns @file, a seekable one, even if this fails. */
int trace_adopt(struct trace *trace, FILE *file, const char *name);
/* output_open(), but refuses to overwrite the trace. Closes the trace if it fails. */
int trace_open_output(struct trace *trace, struct output *out, const char *path);
/* Makes a file without a name, which is gone once it is closed. */
int trace_temporary(int *fd);

/* Ends early if the output has failed, or anything else requests a stop while it walks. */
void trace_walk(struct trace *trace, const struct trace_visitor *visitor, void *arg);

/* As loop_words(), but numbers the loops that have neither name nor id, if there are several. */
struct loop_words trace_loop_words(const struct trace *trace, const struct trace_loop *loop);

/* After a walk: why the trace is not whole, or an empty string. */
struct trace_fault {
	char text[128];
};

struct trace_fault trace_fault(const struct trace *trace);

/* After a walk: prints a line for each thing that the trace lacks. */
void trace_print_faults(const struct trace *trace, struct output *out);

/* Says what the trace lacks, frees it, and returns the exit status that follows from that. */
int trace_close(struct trace *trace);

#define TRACE_CUT_SNAPSHOT "leaves out some items that already waited as it began"

static inline bool trace_is_complete(const struct trace *trace)
{
	return trace->ending == TRACE_WHOLE && !trace->cut_snapshot;
}

#endif
