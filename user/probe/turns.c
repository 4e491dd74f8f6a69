// SPDX-License-Identifier: GPL-2.0
#include "turns.h"
#include "files.h"
#include "trace/events.h"
#include "util/file.h"

/* Items and turns of all loops count together, so that an id names one. */
static uint64_t last_id;

void turns_begin(struct turns *turns, const struct watch_header *header,
		 const struct watch_joined *joined, uint64_t floor)
{
	turns->identity = (struct evsched_event){
		.type = EVSCHED_EV_LOOP,
		.time = header->to,
		.loop = header->loop,
		.id = header->tid,
		.parent = floor,
		.pid = header->pid,
		.uid = joined ? joined->uid : 0,
		.flags = TRACE_F_ATTACHED,
	};
	if (header->flags & WATCH_F_UNSERVED)
		turns->identity.time = header->from;
	if (joined)
		memcpy(turns->identity.label, joined->comm, strnlen(joined->comm, WATCH_COMM_SIZE));
	else
		evsched_label(turns->identity.label,
			      read_fact(phrase("/proc/%u/comm", header->pid).text, "").text);
}

/* Threads of a pool can report a moment out of order, and readers need the steps in order. */
static uint64_t step_at(struct turns *turns, uint64_t time)
{
	turns->last = max_u64(turns->last, time);
	return turns->last;
}

static void add_ending(struct turns *turns, struct evsched_event event, uint8_t type, uint64_t time)
{
	event.type = type;
	event.value = step_at(turns, time) - event.time;
	event.time = turns->last;
	event.seq = type == EVSCHED_EV_END ? ++turns->seq : 0;
	batch_add(&event, 1, &turns->events);
}

static void end_item(struct turns *turns, uint64_t time)
{
	if (turns->item.type)
		add_ending(turns, turns->item, EVSCHED_EV_END, time);
	turns->item.type = 0;
}

static void end_turn(struct turns *turns, uint64_t time)
{
	end_item(turns, time);
	if (turns->turn.type)
		add_ending(turns, turns->turn, TRACE_EV_TURN_END, time);
	turns->turn.type = 0;
}

void turns_add_lost(struct turns *turns, uint64_t lost, uint64_t time)
{
	batch_add(&(struct evsched_event){ .type = TRACE_EV_SCHED_GAP,
					   .loop = turns->identity.loop,
					   .due = max_u64(turns->last, turns->identity.time),
					   .time = time,
					   .value = lost },
		  1, &turns->events);
}

void turns_advance(struct turns *turns, const struct watch_header *header)
{
	if (header->lost > turns->lost) {
		turns_add_lost(turns, header->lost - turns->lost, header->to);
		turns->lost = header->lost;
	}
	if (header->turn <= turns->began)
		return;
	/* The end of the last turn was lost, so it lasted only as long as is known. */
	end_turn(turns, turns->last);
	turns->began = header->turn;
	turns->turn = (struct evsched_event){
		.type = TRACE_EV_TURN,
		.loop = header->loop,
		.id = ++last_id,
		.parent = header->tid,
		.due = max_u64(header->woken, turns->last),
		.pid = header->pid,
		.flags = TRACE_F_ATTACHED |
			 (header->flags & WATCH_F_OLD_TURN ? TRACE_F_AT_LEAST : 0),
		.label = "turn",
	};
	turns->turn.time = step_at(turns, header->turn);
	batch_add(&turns->turn, 1, &turns->events);
}

void turns_add_item(struct turns *turns, const struct watch_header *header,
		    const struct watch_item *item)
{
	static struct notes notes;
	const bool taken = header->type == WATCH_TAKEN;
	struct evsched_event event = {
		.type = taken ? EVSCHED_EV_START : EVSCHED_EV_WAITING,
		.loop = header->loop,
		.id = ++last_id,
		.parent = turns->turn.type ? turns->turn.id : 0,
		.due = header->from,
		.pid = header->pid,
		.uid = turns->identity.uid,
		.flags = EVSCHED_F_WATCH | TRACE_F_ATTACHED |
			 (item->file.kind == WATCH_SOCKET ? EVSCHED_F_OUTSIDE : 0) |
			 (header->flags & WATCH_F_OLD_ITEM ? TRACE_F_AT_LEAST : 0),
	};

	if (taken)
		end_item(turns, header->to);
	event.time = step_at(turns, header->to);
	event.seq = taken ? ++turns->seq : 0;
	notes_clear(&notes);
	describe_item(&item->file, event.label, turns->explained ? &notes : NULL);
	notes_send(&notes, &event, batch_add, &turns->events);
	if (taken)
		turns->item = event;
	if (header->flags & WATCH_F_DROPPED) {
		event.type = EVSCHED_EV_CANCEL;
		event.flags |= EVSCHED_F_DROPPED;
		notes_send(&notes, &event, batch_add, &turns->events);
	}
	/* Another thread of the pool is free, so the loop has no turn that could end it. */
	if (!turns->turn.type)
		end_item(turns, header->to);
}

void turns_add_turn(struct turns *turns, const struct watch_header *header)
{
	if (!turns->turn.type || header->turn != turns->began)
		return;
	turns->turn.payload = header->from;
	if (header->flags & WATCH_F_UNFINISHED)
		add_ending(turns, turns->turn, TRACE_EV_TURN_RUNNING, header->to);
	else
		end_turn(turns, header->to);
}

void turns_stop(struct turns *turns, uint64_t time)
{
	end_item(turns, time);
	batch_add(&(struct evsched_event){ .type = TRACE_EV_STOP,
					   .loop = turns->identity.loop,
					   .time = step_at(turns, time) },
		  1, &turns->events);
}

void turns_flush(struct turns *turns, evsched_observer take, void *arg)
{
	const struct evsched_event *first = turns->events.list;
	struct evsched_event opening[2] = { turns->identity };

	if (!turns->events.count)
		return;
	if (!turns->declared) {
		/* A thread that slept as the probe came has done nothing else since it lay down. */
		if (first->type == TRACE_EV_TURN && (first->flags & TRACE_F_AT_LEAST) &&
		    !(turns->identity.flags & EVSCHED_F_CUT))
			opening[0].time = min_u64(opening[0].time, first->due);
		event_set_epoch(opening);
		opening[1] = (struct evsched_event){ .type = TRACE_EV_SCHED,
						     .loop = opening[0].loop,
						     .time = opening[0].time };
		take(opening, 1 + turns->explained, arg);
	}
	turns->declared = true;
	take(turns->events.list, turns->events.count, arg);
	turns->events.count = 0;
}

void turns_discard(struct turns *turns, uint64_t time)
{
	batch_free(&turns->events);
	turns->turn.type = 0;
	turns->item.type = 0;
	turns->began = 0;
	turns->identity.time = time;
	turns->identity.flags |= EVSCHED_F_CUT;
}
