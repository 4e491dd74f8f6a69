/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a trace file, as docs/trace-format.md describes them. */
#ifndef TRACE_CODEC_H
#define TRACE_CODEC_H

#include <linux/evsched_event.h>
#include <stddef.h>
#include <stdint.h>

#define TRACE_MAGIC   "\211evsched\r\n\032\n"
#define TRACE_VERSION 1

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
	 * The thread was off the CPU from @due to @time, for the reason @kind. If it was runnable,
	 * @pid and @label are the process that held CPU number @value.
	 */
	TRACE_EV_OFF_CPU,
	/* @value records of the scheduler were lost between @due and @time. */
	TRACE_EV_SCHED_GAP,
	/* The observer left at @time. */
	TRACE_EV_STOP,
};

enum trace_off_cpu {
	TRACE_OFF_RUNNABLE,
	TRACE_OFF_ASLEEP,
	TRACE_OFF_REASONS
};

#define TRACE_FIELDS	  11
#define TRACE_LABEL_SLOTS 128

/* What a record is relative to. Each block starts afresh, and so can be read alone. */
struct trace_codec {
	uint64_t fields[TRACE_FIELDS];
	unsigned int slot;
	uint8_t filled[TRACE_LABEL_SLOTS];
	char labels[TRACE_LABEL_SLOTS][EVSCHED_LABEL_SIZE];
};

void trace_codec_reset(struct trace_codec *codec);

/* Writes at most TRACE_RECORD_MAX bytes, and returns their end. */
uint8_t *trace_encode(struct trace_codec *codec, const struct evsched_event *event, uint8_t *out);

/*
 * Returns the end of the record at @in, or NULL if it is not a valid one. It may look at up to
 * TRACE_RECORD_MAX bytes; the caller checks that the record ended within its block.
 */
const uint8_t *trace_decode(struct trace_codec *codec, const uint8_t *in,
			    struct evsched_event *event);

#endif
