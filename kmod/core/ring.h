/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One observer's buffer of events. A full one counts what it loses, and says so in its place. */
#ifndef EVSCHED_CORE_RING_H
#define EVSCHED_CORE_RING_H

#include "base.h"

struct evs_ring {
	struct evsched_event *buffer;
	u32 size, first, used;
	u64 lost, lost_from, lost_at, loop;
};

/* Returns the place where the event was stored, or NULL. */
struct evsched_event *evs_ring_put(struct evs_ring *ring, const struct evsched_event *event);
void evs_ring_consume(struct evs_ring *ring, u32 count);
bool evs_snapshot_has_room(struct evs_ring *ring);

static inline struct evsched_event *evs_ring_first(const struct evs_ring *ring)
{
	return &ring->buffer[ring->first];
}

/* How many events lie in one piece from the first on. They stay put until they are consumed. */
static inline u32 evs_ring_run(const struct evs_ring *ring)
{
	return (u32)evs_min(ring->used, ring->size - ring->first);
}

static inline struct evsched_event *evs_ring_end(const struct evs_ring *ring)
{
	u32 place = ring->first + ring->used;

	return &ring->buffer[place < ring->size ? place : place - ring->size];
}

/* How many events may be written in one piece from the end on, and then added to @used. */
static inline u32 evs_ring_room(const struct evs_ring *ring)
{
	u32 to_last = (u32)(ring->buffer + ring->size - evs_ring_end(ring));

	return ring->lost ? 0 : (u32)evs_min(ring->size - ring->used, to_last);
}

#endif
