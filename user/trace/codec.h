/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a trace file, as docs/trace-format.md describes them. */
#ifndef TRACE_CODEC_H
#define TRACE_CODEC_H

#include <linux/evsched_event.h>
#include <stddef.h>
#include <stdint.h>

#define TRACE_MAGIC   "\211evsched\r\n\032\n"
#define TRACE_VERSION 2 /* adds types of event to version 1, which is read as it is */

#define TRACE_BLOCK_MAX	  65536 /* bytes of records in a block */
#define TRACE_RECORD_MAX  160
#define TRACE_STREAMS_MAX 65536

struct trace_header {
	char magic[sizeof(TRACE_MAGIC) - 1];
	__le32 version;
};

enum trace_block_type {
	TRACE_BLOCK_EVENTS = 1,
	TRACE_BLOCK_STREAM_END, /* no more events of this loop follow */
	TRACE_BLOCK_FILE_END,
};

/* A stream is the events of one loop. */
struct trace_block {
	__le16 type;
	__le16 stream;
	__le32 size;
};

/* What a trace holds beyond &enum evsched_event_type. */
enum trace_event_type {
	/* From @time on, all the time that the loop's thread spends off the CPU is recorded. */
	TRACE_EV_SCHED = 64,
	/*
	 * The thread did not run from @due to @time, for the reason @kind. @label, @pid and thread @id
	 * held CPU number @value, or ended its sleep. For an interrupt, @label is its name.
	 */
	TRACE_EV_OFF_CPU,
	/* @value records of the probe were lost between @due and @time. */
	TRACE_EV_SCHED_GAP,
	/* The observer left at @time. */
	TRACE_EV_STOP,
	/* A piece of the next other event's notes; see notes.h. */
	TRACE_EV_NOTE,
	/* At @time the thread was on the CPU, doing @kind. This stands for @value nanoseconds. */
	TRACE_EV_SAMPLE,
	/* Turn @id of an attached loop, which was woken at @due, begins in thread @parent. */
	TRACE_EV_TURN,
	/* It ends after @value nanoseconds. @payload is when its wait would have timed out, or 0. */
	TRACE_EV_TURN_END,
	/* The same for a turn that goes on. The files that wait for it follow. */
	TRACE_EV_TURN_RUNNING,
	TRACE_EV_END_OF_TYPES
};

/* The @kind of TRACE_EV_OFF_CPU and TRACE_EV_SAMPLE. */
enum trace_state {
	TRACE_RUNNABLE,
	TRACE_ASLEEP,
	TRACE_STOPPED,
	TRACE_CGROUP_THROTTLED,
	TRACE_DEADLINE_THROTTLED,
	TRACE_RT_THROTTLED,
	TRACE_MAJOR_FAULT,
	TRACE_IRQ,
	TRACE_STOLEN,
	/* Samples have these. */
	TRACE_ON_CPU,
	TRACE_MINOR_FAULT,
	TRACE_SOFTIRQ,
	TRACE_STATES
};

/* The @kind of TRACE_EV_NOTE. */
enum trace_note {
	NOTE_MORE, /* continues the last piece */
	NOTE_FUNCTION, /* adds a frame to the stack, outside those before it */
	NOTE_SCRIPT_FUNCTION,
	NOTE_SOURCE, /* the object or the script of that frame */
	NOTE_CALL,
	NOTE_FILE,
	NOTE_PEER,
	NOTE_CGROUP,
	NOTE_KINDS
};

/*
 * An attached loop and its items have this flag. Such an item is a ready file. It starts when it is
 * read, and ends with the next read or with its turn, which is its @parent. The loop's own @parent
 * is the length below which turns and waits were left out.
 */
#define TRACE_F_ATTACHED 0x1000
/* The wait or the turn began before the probe came, and so has lasted at least this long. */
#define TRACE_F_AT_LEAST 0x2000

#define TRACE_FIELDS	  11
#define TRACE_LABEL_SLOTS 128

/* What a record is relative to. Each block starts afresh, and so can be read alone. */
struct trace_codec {
	uint64_t fields[TRACE_FIELDS];
	char label[EVSCHED_LABEL_SIZE];
	uint8_t filled[TRACE_LABEL_SLOTS];
	char labels[TRACE_LABEL_SLOTS][EVSCHED_LABEL_SIZE];
};

void trace_codec_reset(struct trace_codec *codec);

/*
 * Appends events to @records, which holds @size bytes, while TRACE_RECORD_MAX of its @room are
 * left. Updates @size, and returns how many events it took.
 */
size_t trace_encode(struct trace_codec *codec, const struct evsched_event *events, size_t count,
		    uint8_t *records, size_t *size, size_t room);

/*
 * Returns the end of the record at @in, or NULL if it is not a valid one. It may look at up to
 * TRACE_RECORD_MAX bytes; the caller checks that the record ended within its block.
 */
const uint8_t *trace_decode(struct trace_codec *codec, const uint8_t *in,
			    struct evsched_event *event);

#endif
