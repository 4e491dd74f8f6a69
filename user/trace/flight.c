// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "events.h"
#include "flight.h"
#include "util/message.h"

#define SEGMENT_BYTES 16376
#define SAVE_BATCH    256

struct segment {
	size_t size;
	uint8_t records[SEGMENT_BYTES];
};

/**
 * struct flight - a ring of segments, each of which can be decoded alone
 * @identity: the loop's EVSCHED_EV_LOOP
 * @sched: its TRACE_EV_SCHED, or zeros
 * @sched_segment: where that was put
 * @codec: the state of the newest segment
 * @newest: counts segments from 0, without wrapping
 * @count: the length of @segments
 * @segments: the ring
 */
struct flight {
	struct evsched_event identity;
	struct evsched_event sched;
	uint64_t sched_segment;
	struct trace_codec codec;
	uint64_t newest;
	size_t count;
	struct segment segments[];
};

struct flight *flight_new(size_t bytes)
{
	const size_t count = max_u64(bytes / sizeof(struct segment), 2);
	struct flight *flight = must(calloc(1, sizeof(*flight) + count * sizeof(struct segment)));

	flight->count = count;
	trace_codec_reset(&flight->codec);
	return flight;
}

void flight_add(struct flight *flight, const struct evsched_event *events, size_t count)
{
	struct segment *segment = &flight->segments[flight->newest % flight->count];

	for (const struct evsched_event *event = events; event < events + count; event++) {
		if (segment->size > SEGMENT_BYTES - TRACE_RECORD_MAX) {
			segment = &flight->segments[++flight->newest % flight->count];
			segment->size = 0;
			trace_codec_reset(&flight->codec);
		}
		if (event->type == EVSCHED_EV_LOOP)
			flight->identity = *event;
		if (event->type == TRACE_EV_SCHED && !flight->sched.type) {
			flight->sched = *event;
			flight->sched_segment = flight->newest;
		}
		segment->size = trace_encode(&flight->codec, event,
					     segment->records + segment->size) -
				segment->records;
	}
}

/* The events that said which loop this is have been overwritten. The trace now begins at @time. */
static void save_identity(struct flight *flight, struct recorder *recorder, uint64_t oldest,
			  uint64_t time)
{
	flight->identity.time = time;
	flight->identity.flags |= EVSCHED_F_CUT;
	recorder_add(&flight->identity, 1, recorder);
	flight->sched.time = time;
	if (flight->sched.type && flight->sched_segment < oldest)
		recorder_add(&flight->sched, 1, recorder);
}

void flight_save(struct flight *flight, struct recorder *recorder)
{
	const uint64_t oldest = time_between(flight->count - 1, flight->newest);
	struct evsched_event batch[SAVE_BATCH];
	bool begun = !oldest;
	size_t count = 0;

	for (uint64_t number = oldest; number <= flight->newest; number++) {
		const struct segment *segment = &flight->segments[number % flight->count];
		const uint8_t *at = segment->records;

		trace_codec_reset(&flight->codec);
		while (at && at < segment->records + segment->size) {
			at = trace_decode(&flight->codec, at, &batch[count]);
			if (!begun)
				save_identity(flight, recorder, oldest, batch[0].time);
			begun = true;
			if (at && ++count == SAVE_BATCH) {
				recorder_add(batch, count, recorder);
				count = 0;
			}
		}
	}
	recorder_add(batch, count, recorder);
	free(flight);
}
