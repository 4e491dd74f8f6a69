// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An observer's buffer of events. */
#include "ring.h"

static struct evsched_event *append(struct evs_ring *ring)
{
	struct evsched_event *place = evs_ring_end(ring);

	ring->used++;
	return place;
}

struct evsched_event *evs_ring_put(struct evs_ring *ring, const struct evsched_event *event)
{
	struct evsched_event *place;

	if (unlikely(ring->lost || ring->used == ring->size)) {
		if (!ring->lost++)
			ring->lost_from = event->seq;
		ring->lost_at = event->time;
		ring->loop = event->loop;
		return NULL;
	}
	place = append(ring);
	*place = *event;
	return place;
}

/* A gap lasts until half the buffer is free, so that a slow reader gets runs and not crumbs. */
void evs_ring_consume(struct evs_ring *ring, u32 count)
{
	ring->used -= count;
	ring->first += count;
	if (ring->first == ring->size)
		ring->first = 0;
	if (!ring->lost || ring->used > ring->size / 2)
		return;
	*append(ring) = (struct evsched_event){
		.type = EVSCHED_EV_GAP,
		.seq = ring->lost_from,
		.time = ring->lost_at,
		.loop = ring->loop,
		.value = ring->lost,
	};
	ring->lost = 0;
}

/* A snapshot leaves half the buffer to what follows. Nothing may have been consumed yet. */
bool evs_snapshot_has_room(struct evs_ring *ring)
{
	if (ring->used < ring->size / 2)
		return true;
	ring->buffer[0].flags |= EVSCHED_F_CUT;
	return false;
}
