// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "queues.h"

/* More than one loop can hold. Past this, a file would otherwise decide how much memory we take. */
#define PENDING_MAX (3 << 19)

static size_t pending_in_all_loops;

void queues_init(struct queues *queues)
{
	*queues = (struct queues){ .items = TABLE_OF(struct pending) };
}

static void forget_items(struct queues *queues)
{
	pending_in_all_loops -= queues->items.count;
	table_clear(&queues->items);
	memset(queues->depth, 0, sizeof(queues->depth));
}

void queues_clear(struct queues *queues)
{
	forget_items(queues);
	queues->running = false;
}

static struct pending take(struct queues *queues, uint64_t id)
{
	struct pending *found = table_find(&queues->items, &id), item = {};

	if (found) {
		item = *found;
		table_remove(&queues->items, found);
		queues->depth[item.queue]--;
		pending_in_all_loops--;
	}
	return item;
}

static void add(struct queues *queues, const struct evsched_event *event, uint64_t ordinal)
{
	const bool repeats = event->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH);
	const bool timer = event->flags & (EVSCHED_F_TIMER | EVSCHED_F_INTERVAL);
	struct pending *item;

	if (!event->id || pending_in_all_loops == PENDING_MAX)
		return;
	item = table_add(&queues->items, &event->id);
	/* A snapshot after a cut says less of an item than its post, if that has been seen. */
	if (item->posted && event->type == EVSCHED_EV_WAITING && item->due == event->due)
		return;
	if (item->ordinal)
		queues->depth[item->queue]--;
	else
		pending_in_all_loops++;
	item->due = event->due;
	item->period = event->flags & EVSCHED_F_INTERVAL ? event->value : 0;
	item->ordinal = ordinal;
	item->outside = !!(event->flags & EVSCHED_F_OUTSIDE);
	item->posted = event->type == EVSCHED_EV_POST;
	item->queue = timer && event->due > event->time ? QUEUE_TIMERS : queue_of(event);
	item->late_post = 0;
	if (item->posted && timer && !repeats && event->due < event->time)
		item->late_post = event->time;
	queues->depth[item->queue]++;
}

static void move(struct queues *queues, const struct evsched_event *event)
{
	struct pending *item = table_find(&queues->items, &event->id);

	if (item && item->queue != QUEUE_TIMERS) {
		queues->depth[item->queue]--;
		item->queue = queue_of(event);
		queues->depth[item->queue]++;
	}
}

struct pending queues_step(struct queues *queues, const struct evsched_event *event,
			   uint64_t ordinal)
{
	/* A list of an attached loop's unread files holds only until that loop's next step. */
	if (event_times_turn(event) ||
	    (event->type == EVSCHED_EV_START && (event->flags & TRACE_F_ATTACHED)))
		forget_items(queues);

	switch (event->type) {
	case EVSCHED_EV_START:
	case EVSCHED_EV_RUNNING:
		queues->started = *event;
		queues->running = true;
		return take(queues, event->id);
	case EVSCHED_EV_END:
		queues->running = false;
		break;
	case EVSCHED_EV_CANCEL:
		return take(queues, event->id);
	case EVSCHED_EV_POST:
	case EVSCHED_EV_WAITING:
		if (event->type == EVSCHED_EV_POST || !queues_started(queues, event))
			add(queues, event, ordinal);
		break;
	case EVSCHED_EV_PRIO:
		move(queues, event);
		break;
	case EVSCHED_EV_GAP:
		queues_clear(queues);
		break;
	case EVSCHED_EV_SLEEP:
	case EVSCHED_EV_FRAME:
		/* A callback that began unobserved has no event for its end. */
		queues->running = false;
		break;
	}
	return (struct pending){};
}

/* A frame holds its callbacks, their checkpoints, and last the paint. */
static bool belongs(const struct frame *frame, const struct evsched_event *event)
{
	if (event->type != EVSCHED_EV_START && event->type != EVSCHED_EV_END)
		return !event_is_step(event) && event->type != EVSCHED_EV_GAP;
	return !frame->painted && event->kind != EVSCHED_TASK && event->kind != EVSCHED_IDLE;
}

void frame_go_on(struct frame *frame, uint64_t until)
{
	const uint64_t period = frame->opening.value;
	const uint64_t missed = period ? time_between(frame->counted + 1, until) / period : 0;

	frame->end = max_u64(frame->end, until);
	frame->missed += missed;
	frame->counted += missed * period;
}

bool frame_step(struct frame *open, const struct evsched_event *event, struct frame *ended)
{
	const bool over = open->opening.type && !belongs(open, event);

	if (over) {
		*ended = *open;
		open->opening.type = 0;
	}
	if (event->type == EVSCHED_EV_FRAME) {
		const uint64_t counted = open->counted,
			       vsync = event->due + event->missed * event->value;

		*open = (struct frame){ .opening = *event,
					.end = event->time,
					.missed = event->missed,
					.counted = max_u64(counted, vsync) };
		if (counted > event->due && event->value)
			open->missed = time_between(counted, vsync) / event->value;
	} else if (open->opening.type && event->type == EVSCHED_EV_END) {
		/* A batch from a port may follow the frame at once, and is no part of it. */
		if (!event_in_checkpoint(event) || !(event->flags & EVSCHED_F_OUTSIDE))
			frame_go_on(open, event->time);
		open->painted = event->kind == EVSCHED_PAINT;
	}
	return over;
}

struct frame queues_overdue_frame(const struct queues *queues, const struct frame *last,
				  uint64_t period, uint64_t now)
{
	struct frame frame = { .opening = { .due = UINT64_MAX, .value = period } };
	const struct pending *item = NULL;

	while (queues->depth[QUEUE_FRAME] && (item = table_next(&queues->items, item)))
		if (item->queue == QUEUE_FRAME && item->due >= last->opening.time)
			frame.opening.due = min_u64(frame.opening.due, item->due + period);
	if (!period || frame.opening.due >= now)
		return (struct frame){};
	frame.opening.type = EVSCHED_EV_FRAME;
	frame.counted = max_u64(frame.opening.due, last->counted);
	frame_go_on(&frame, now);
	return frame;
}
