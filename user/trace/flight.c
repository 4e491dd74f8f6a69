// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "events.h"
#include "flight.h"
#include "util/message.h"

#define SEGMENT_BYTES 16368
#define SAVE_BATCH    256

/* @needed: it has an event that later ones need, so it must be read before it is overwritten. */
struct segment {
	size_t size;
	bool needed;
	uint8_t records[SEGMENT_BYTES];
};

/**
 * struct past - what the overwritten events of a loop said
 * @key: its id, plus 1
 * @identity: its EVSCHED_EV_LOOP
 * @sched: its TRACE_EV_SCHED, or zeros
 */
struct past {
	uint64_t key;
	struct evsched_event identity;
	struct evsched_event sched;
};

/**
 * struct flight - a ring of segments, each of which can be decoded alone
 * @pasts: of &struct past, for the loops that had not ended before the oldest segment
 * @codec: the state of the newest segment
 * @newest: counts segments from 0, without wrapping
 * @count: the length of @segments
 * @segments: the ring
 */
struct flight {
	struct table pasts;
	struct trace_codec codec;
	uint64_t newest;
	size_t count;
	struct segment segments[];
};

struct saving {
	struct flight *flight;
	struct streams *streams;
	bool in_notes; /* so far there were only notes, whose first pieces may be gone */
	size_t count;
	struct evsched_event batch[SAVE_BATCH];
};

struct flight *flight_new(size_t bytes)
{
	const size_t count = max_u64(bytes / sizeof(struct segment), 2);
	struct flight *flight = must(calloc(1, sizeof(*flight) + count * sizeof(struct segment)));

	flight->count = count;
	flight->pasts = TABLE_OF(struct past);
	trace_codec_reset(&flight->codec);
	return flight;
}

void flight_clear(struct flight *flight)
{
	for (uint64_t i = 0; i <= flight->newest && i < flight->count; i++) {
		flight->segments[i].size = 0;
		flight->segments[i].needed = false;
	}
	flight->newest = 0;
	table_clear(&flight->pasts);
	trace_codec_reset(&flight->codec);
}

static void read_segment(const struct segment *segment,
			 void (*take)(void *arg, const struct evsched_event *event), void *arg)
{
	struct trace_codec codec;
	struct evsched_event event;

	trace_codec_reset(&codec);
	for (const uint8_t *at = segment->records; at && at < segment->records + segment->size;) {
		at = trace_decode(&codec, at, &event);
		if (at)
			take(arg, &event);
	}
}

static bool is_needed(const struct evsched_event *event)
{
	return event->type == EVSCHED_EV_LOOP || event->type == TRACE_EV_SCHED ||
	       event->type == TRACE_EV_STOP;
}

static void remember(void *pasts, const struct evsched_event *event)
{
	struct past *past = is_needed(event) ? table_add(pasts, &(uint64_t){ event->loop + 1 }) :
					       NULL;

	if (event->type == EVSCHED_EV_LOOP)
		past->identity = *event;
	else if (event->type == TRACE_EV_SCHED)
		past->sched = *event;
	else if (past)
		table_remove(pasts, past);
}

static void begin_segment(struct flight *flight)
{
	struct segment *segment = &flight->segments[++flight->newest % flight->count];

	if (segment->needed)
		read_segment(segment, remember, &flight->pasts);
	segment->size = 0;
	segment->needed = false;
	trace_codec_reset(&flight->codec);
}

void flight_add(struct flight *flight, const struct evsched_event *events, size_t count)
{
	while (count) {
		struct segment *segment = &flight->segments[flight->newest % flight->count];
		const size_t taken = trace_encode(&flight->codec, events, count, segment->records,
						  &segment->size, SEGMENT_BYTES);

		for (const struct evsched_event *end = events + taken; events < end; events++)
			if (is_needed(events))
				segment->needed = true;
		count -= taken;
		if (count)
			begin_segment(flight);
	}
}

static void save(struct saving *saving, const struct evsched_event *event)
{
	saving->batch[saving->count++] = *event;
	if (saving->count == SAVE_BATCH) {
		streams_add(saving->batch, saving->count, saving->streams);
		saving->count = 0;
	}
}

/* The events that said which loop this is have been overwritten. Its trace now begins at @time. */
static void save_past(struct saving *saving, struct past *past, uint64_t time)
{
	past->identity.time = time;
	past->identity.flags |= EVSCHED_F_CUT;
	event_set_epoch(&past->identity);
	save(saving, &past->identity);
	past->sched.time = time;
	if (past->sched.type)
		save(saving, &past->sched);
	table_remove(&saving->flight->pasts, past);
}

/* An attached loop's trace begins with a whole turn, or with the word that one goes on. */
static void save_event(void *arg, const struct evsched_event *event)
{
	struct saving *saving = arg;
	struct past *past = table_find(&saving->flight->pasts, &(uint64_t){ event->loop + 1 });
	struct evsched_event turn = *event;

	saving->in_notes &= event->type == TRACE_EV_NOTE;
	if (saving->in_notes)
		return;
	if (past && (past->identity.flags & TRACE_F_ATTACHED)) {
		if (event->type != TRACE_EV_TURN && event->type != TRACE_EV_TURN_RUNNING)
			return;
		save_past(saving, past, event->time);
		turn.type = TRACE_EV_TURN;
		turn.value = 0;
		if (event->type != TRACE_EV_TURN)
			save(saving, &turn);
	} else if (past) {
		save_past(saving, past, event->time);
	}
	save(saving, event);
}

void flight_save(struct flight *flight, struct streams *streams)
{
	const uint64_t oldest = time_between(flight->count - 1, flight->newest);
	struct saving saving = { .flight = flight, .streams = streams, .in_notes = oldest };

	for (uint64_t number = oldest; number <= flight->newest; number++)
		read_segment(&flight->segments[number % flight->count], save_event, &saving);
	streams_add(saving.batch, saving.count, streams);
	table_clear(&flight->pasts);
	free(flight);
}
