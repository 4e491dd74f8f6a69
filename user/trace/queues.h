/* SPDX-License-Identifier: GPL-2.0 */
/* A loop's pending items and its open frame, rebuilt from its events. */
#ifndef TRACE_QUEUES_H
#define TRACE_QUEUES_H

#include "events.h"
#include "util/table.h"

/* No event marks a deadline, so a timer that was posted ahead counts here until it starts. */
#define QUEUE_TIMERS QUEUES

/**
 * struct pending - an item that was posted and has not started
 * @key: its id
 * @due: its due time
 * @late_post: the time of its post, if it was posted with a due time in the past; else 0
 * @period: that of an interval, or 0
 * @ordinal: the event that told of it
 * @outside: it has EVSCHED_F_OUTSIDE
 * @posted: that event is its post, not a snapshot
 * @queue: an &enum queue, or QUEUE_TIMERS
 */
struct pending {
	uint64_t key;
	uint64_t due;
	uint64_t late_post;
	uint64_t period;
	uint64_t ordinal : 54;
	uint64_t outside : 1;
	uint64_t posted : 1;
	uint64_t queue : 8;
};

/**
 * struct queues - after a gap, or a snapshot that was cut, only the items posted since
 * @items: of &struct pending
 * @depth: how many are in each queue
 * @started: the last EVSCHED_EV_START or EVSCHED_EV_RUNNING
 * @running: it has not ended
 */
struct queues {
	struct table items;
	uint32_t depth[QUEUES + 1];
	struct evsched_event started;
	bool running;
};

/* A snapshot lists a running interval as waiting too, and a dying loop drops its running item. */
static inline bool queues_started(const struct queues *queues, const struct evsched_event *event)
{
	return event->id == queues->started.id && event->due == queues->started.due;
}

void queues_init(struct queues *queues);
void queues_clear(struct queues *queues);

/* Returns the item that the event starts or cancels, or zeros. */
struct pending queues_step(struct queues *queues, const struct evsched_event *event,
			   uint64_t ordinal);

/**
 * struct frame - a frame, from its first vsync to the end of its last callback
 * @opening: its EVSCHED_EV_FRAME, or zeros for no frame
 * @end: its end so far
 * @missed: the vsyncs that it has missed so far, but for those that an earlier frame missed too
 * @counted: the last vsync that it or an earlier frame has been due at or has missed
 * @painted: its paint callback has ended
 */
struct frame {
	struct evsched_event opening;
	uint64_t end;
	uint64_t missed;
	uint64_t counted;
	bool painted;
};

/* Returns true if the event shows that @open has ended, and then moves it to @ended. */
bool frame_step(struct frame *open, const struct evsched_event *event, struct frame *ended);

/* The frame still runs at @until, and misses each vsync before that. */
void frame_go_on(struct frame *frame, uint64_t until);

/*
 * The frame that is requested and has not opened by @now, or zeros. No event tells its first vsync,
 * so it counts from a period after the request. @last is the frame before.
 */
struct frame queues_overdue_frame(const struct queues *queues, const struct frame *last,
				  uint64_t period, uint64_t now);

static inline uint64_t frame_time(const struct frame *frame)
{
	return time_between(frame->opening.due, frame->end);
}

/* It was not done by the vsync after the one that it was requested for. */
static inline bool frame_missed(const struct frame *frame)
{
	return frame->opening.missed || frame_time(frame) > frame->opening.value;
}

#endif
