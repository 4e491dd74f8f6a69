/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the events of one attached loop from the watch probe's records. */
#ifndef PROBE_TURNS_H
#define PROBE_TURNS_H

#include "../../bpf/watch.h"
#include "trace/batch.h"
#include "trace/notes.h"

/**
 * struct turns - set @explained, zero the rest, and call turns_begin()
 * @explained: the events are to be explained, and not only counted
 * @identity: the loop's EVSCHED_EV_LOOP
 * @events: those that wait to be passed on
 * @turn: the TRACE_EV_TURN of the open turn, or zeros
 * @began: the probe's time for the start of that turn, or of the last one
 * @item: the EVSCHED_EV_START of the last read, until it has ended; or zeros
 * @last: the time of the last step
 * @lost: the lost records that have been reported
 * @seq: the number of the last event that has one
 * @declared: @identity has been passed on
 */
struct turns {
	bool explained;
	struct evsched_event identity;
	struct batch events;
	struct evsched_event turn;
	uint64_t began;
	struct evsched_event item;
	uint64_t last;
	uint64_t lost;
	uint64_t seq;
	bool declared;
};

/* @joined may be NULL, if that record was lost. */
void turns_begin(struct turns *turns, const struct watch_header *header,
		 const struct watch_joined *joined, uint64_t floor);

/* Sees each of the loop's records first: opens its turn, and reports losses. */
void turns_advance(struct turns *turns, const struct watch_header *header);

void turns_add_item(struct turns *turns, const struct watch_header *header,
		    const struct watch_item *item);
/* For a WATCH_TURN. */
void turns_add_turn(struct turns *turns, const struct watch_header *header);
void turns_add_lost(struct turns *turns, uint64_t lost, uint64_t time);
void turns_stop(struct turns *turns, uint64_t time);

/* Passes on the events, after the identity. */
void turns_flush(struct turns *turns, evsched_observer take, void *arg);
/* Drops the events that have not been passed on. The loop's trace begins anew at @time. */
void turns_discard(struct turns *turns, uint64_t time);

#endif
