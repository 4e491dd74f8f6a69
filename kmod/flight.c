// SPDX-License-Identifier: GPL-2.0
/*
 * A reader as a flight recorder. Its ring overwrites itself until something trips it, and beside
 * events it holds blocks: runs of notes as the library wrote them, which only a read expands.
 */
#include <linux/uaccess.h>

#include "reader.h"

#define CELL_BYTES    sizeof(struct evsched_event)
#define BLOCK	      0xff
#define PIECE_NOTES   64
#define STAGED_EVENTS (2 * EVSCHED_JOURNAL_NOTES + 1)

/* It takes whole cells of the ring, in one piece. */
struct block {
	struct evsched_event
		head; /* of type BLOCK: @value counts the notes, @time is the last step */
	struct evs_run run;
	struct evsched_slot notes[];
};

struct evs_flight {
	/* loop->lock */
	struct evsched_thresholds thresholds;
	u32 held; /* unread cells up to the latest trip. While there are any, none is overwritten. */
	bool holds_gap; /* the latest trip was lost, so its gap will take its place */
	bool in_frame;
	bool cut; /* cells were overwritten, and no read has said so */
	bool owes_snapshot; /* since then, or since a gap */
	u64 cut_at, lost_at; /* the latest event that was overwritten, and that was lost */

	/* read_lock. The cells from which events were staged stay held until all have been read. */
	u32 staged_cells, staged_count, staged_read;
	struct evsched_event staged[STAGED_EVENTS];
};

static u32 cells_for(u32 notes)
{
	return DIV_ROUND_UP(sizeof(struct block) + notes * sizeof(struct evsched_slot), CELL_BYTES);
}

static u32 cells_of(const struct evsched_event *cell)
{
	return cell->type == BLOCK ? cells_for(cell->value) : 1;
}

/* The last quarter is left for what happens between a trip and the read. */
void evs_flight_make_room(struct evs_reader *reader, u32 cells)
{
	struct evs_flight *flight = reader->flight;
	struct evs_ring *ring = &reader->ring;

	while (!flight->held && (ring->used + cells > ring->size - ring->size / 4 || ring->lost)) {
		const struct evsched_event *oldest = evs_ring_first(ring);

		flight->cut_at = max(flight->cut_at, oldest->time);
		flight->cut = true;
		flight->owes_snapshot = true;
		evs_ring_consume(ring, cells_of(oldest));
	}
}

static void trip(struct evs_reader *reader)
{
	reader->flight->held = reader->ring.used;
	reader->flight->holds_gap = reader->ring.lost;
	if (reader->flight->held)
		evs_reader_ready(reader);
}

/* Only a sleep, a task or an idle callback shows that no more of a frame's jobs will come. */
static bool follow_frame(struct evs_flight *flight, const struct evsched_event *event)
{
	bool was_in_frame = flight->in_frame;

	if (event->type == EVSCHED_EV_FRAME)
		flight->in_frame = flight->thresholds.flags & EVSCHED_TRIP_FRAMES;
	else if (event->type == EVSCHED_EV_SLEEP ||
		 (event->type == EVSCHED_EV_START &&
		  (event->kind == EVSCHED_TASK || event->kind == EVSCHED_IDLE)))
		flight->in_frame = false;
	return was_in_frame || flight->in_frame;
}

/* @event has just been put into the ring, or lost. */
void evs_flight_judge(struct evs_reader *reader, const struct evsched_event *event)
{
	const struct evsched_thresholds *most = &reader->flight->thresholds;
	bool trips = follow_frame(reader->flight, event);

	if (event->type == EVSCHED_EV_START)
		trips |= event->time - event->due > most->wait_ns || event->missed > most->missed;
	else if (event->type == EVSCHED_EV_END)
		trips |= event->value > most->run_ns;
	if (trips)
		trip(reader);
	if (reader->ring.lost) {
		reader->flight->owes_snapshot = true;
		reader->flight->lost_at = reader->ring.lost_at;
	}
}

/* Pieces of a known size and alignment are moved by words, which memcpy() cannot count on. */
static void copy_notes(struct evsched_slot *to, const struct evsched_slot *from, u32 count)
{
	struct piece {
		struct evsched_slot notes[PIECE_NOTES];
	};

	for (; count >= PIECE_NOTES; count -= PIECE_NOTES, to += PIECE_NOTES, from += PIECE_NOTES)
		*(struct piece *)to = *(const struct piece *)from;
	memcpy(to, from, count * sizeof(*to));
}

/* A note that may trip the reader ends the run, and so comes to evs_flight_judge() as an event. */
u32 evs_flight_take_run(struct evs_core *core, const struct evsched_slot *notes, u32 count)
{
	struct evs_reader *reader = evs_loop_of(core)->readers[0];
	struct evs_ring *ring = &reader->ring;
	struct block *block = (struct block *)evs_ring_end(ring);
	size_t room = min(evs_ring_room(ring), ring->size / 8) * CELL_BYTES;
	struct evs_run run;

	if (count < EVS_SHORTEST_RUN || room < sizeof(*block) || reader->flight->in_frame)
		return 0;
	evs_reader_begin_run(reader, &block->run);
	run = block->run;
	count = min_t(u32, count, (room - sizeof(*block)) / sizeof(*notes));
	count = evs_skim_run(&run, notes, count, &reader->flight->thresholds);
	if (count < EVS_SHORTEST_RUN)
		return 0;
	evs_end_run(core, &run);

	block->head.type = BLOCK;
	block->head.value = count;
	block->head.time = run.stepped;
	copy_notes(block->notes, notes, count);
	evs_flight_make_room(reader, cells_for(count));
	ring->used += cells_for(count);
	return count;
}

static struct evsched_event *expand(struct block *block, struct evsched_event *events)
{
	u32 count = block->head.value;

	/* Each round ends at an invalid note, which is left out. */
	for (u32 i = 0; i < count; i++)
		i += evs_expand_run(&block->run, block->notes + i, count - i, &events);
	return events;
}

/* Makes events of as many of the first @cells as fit. They are held, so the lock can be free. */
static void stage_cells(struct evs_reader *reader, u32 cells)
{
	struct evs_flight *flight = reader->flight;
	struct evsched_event *next = flight->staged + flight->staged_count;

	while (flight->staged_cells < cells) {
		struct evsched_event *cell = evs_ring_first(&reader->ring) + flight->staged_cells;

		if (next - flight->staged + (cell->type == BLOCK ? 2 * cell->value : 1) >
		    STAGED_EVENTS)
			break;
		if (cell->type == BLOCK)
			next = expand((struct block *)cell, next);
		else
			*next++ = *cell;
		flight->staged_cells += cells_of(cell);
	}
	flight->staged_count = next - flight->staged;
}

/* Replaces the staged events, which have been read. Says whether any cells are still held. */
static bool stage_more(struct evs_reader *reader)
{
	struct evs_flight *flight = reader->flight;
	u32 cells;

	spin_lock_irq(&reader->loop->lock);
	evs_ring_consume(&reader->ring, flight->staged_cells);
	flight->held -= flight->staged_cells;
	if (flight->holds_gap)
		trip(reader);
	WRITE_ONCE(reader->readable, flight->held);
	flight->staged_cells = 0;
	flight->staged_count = 0;
	flight->staged_read = 0;
	cells = min(evs_ring_run(&reader->ring), flight->held);
	if (cells && flight->cut) {
		evs_reader_identity(reader, &flight->staged[flight->staged_count++]);
		flight->staged[0].time = flight->cut_at;
		flight->staged[0].flags |= EVSCHED_F_CUT;
		flight->cut = false;
	}
	spin_unlock_irq(&reader->loop->lock);
	stage_cells(reader, cells);
	return cells;
}

/*
 * A read that finds nothing held asks for all up to now. If there is nothing, the loop stands still
 * and may hang, and whoever judges that needs the items whose posts were overwritten or lost.
 */
static void begin_read(struct evs_reader *reader)
{
	struct evs_flight *flight = reader->flight;
	struct evs_loop *loop = reader->loop;

	spin_lock_irq(&loop->lock);
	if (!flight->held) {
		if (evs_alive(loop) && !reader->ring.used && flight->owes_snapshot) {
			flight->owes_snapshot = false;
			evs_reader_snapshot(reader, evs_time_in(loop, loop->core.journal.stepped,
								&reader->view) <=
							    max(flight->cut_at, flight->lost_at));
		}
		trip(reader);
	}
	spin_unlock_irq(&loop->lock);
}

ssize_t evs_flight_read(struct evs_reader *reader, char __user *buffer, size_t most)
{
	struct evs_flight *flight = reader->flight;
	size_t copied = 0;

	lockdep_assert_held(&reader->read_lock);
	begin_read(reader);
	while ((flight->staged_read < flight->staged_count || stage_more(reader)) && most) {
		u32 count = min_t(size_t, flight->staged_count - flight->staged_read, most);

		if (copy_to_user(buffer + copied, flight->staged + flight->staged_read,
				 count * CELL_BYTES))
			return copied ?: -EFAULT;
		flight->staged_read += count;
		copied += count * CELL_BYTES;
		most -= count;
		cond_resched();
	}
	return copied;
}

/* What the reader has so far was not judged, and so it begins tripped. */
int evs_flight_set(struct evs_reader *reader, struct evsched_thresholds thresholds)
{
	struct evs_flight *flight =
		reader->flight ?: evs_alloc(reader->quota, reader->allowance, sizeof(*flight));
	struct evs_loop *loop = reader->loop;

	lockdep_assert_held(&reader->read_lock);
	if (IS_ERR(flight))
		return PTR_ERR(flight);
	thresholds.wait_ns = evs_min(thresholds.wait_ns, EVS_NEVER);
	thresholds.run_ns = evs_min(thresholds.run_ns, EVS_NEVER);
	spin_lock_irq(&loop->lock);
	flight->thresholds = thresholds;
	flight->in_frame = thresholds.flags & EVSCHED_TRIP_FRAMES && loop->core.frames.running;
	reader->flight = flight;
	trip(reader);
	evs_update_recording(loop);
	spin_unlock_irq(&loop->lock);
	return 0;
}

void evs_flight_free(struct evs_reader *reader)
{
	if (reader->flight)
		evs_free(reader->quota, reader->allowance, reader->flight, sizeof(*reader->flight));
}
