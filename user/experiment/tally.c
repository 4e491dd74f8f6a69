// SPDX-License-Identifier: GPL-2.0
#include "tally.h"
#include "util/numbers.h"

#include <sys/param.h>

static bool measured(const struct tally *tally, uint64_t time)
{
	return time >= tally->board->warm && time <= tally->end;
}

/* Of @missed beats or vsyncs in a row before @time, those that came after the warm-up. */
static uint64_t missed_since_warm(const struct tally *tally, uint64_t missed, uint64_t time,
				  uint64_t period)
{
	return period ? MIN(missed, time_between(tally->board->warm, time) / period) : 0;
}

static bool is_late(const struct section *section, uint64_t wait)
{
	return section->spec.item.deadline_us &&
	       wait > section->spec.item.deadline_us * EVSCHED_USEC;
}

static bool is_arrival(const struct evsched_event *event)
{
	return event->flags & EVSCHED_F_OUTSIDE && payload_number(event->payload);
}

/* The alarms that a virtual clock needs are no part of the workload. */
static bool is_scaffolding(const struct evsched_event *event)
{
	return !event->payload && event->kind == EVSCHED_TASK &&
	       !(event->flags & EVSCHED_F_OUTSIDE);
}

static uint64_t intended_time(const struct tally *tally, const struct evsched_event *event)
{
	return tally->board->origin + payload_number(event->payload) - 1;
}

/*
 * A task is sent with its intended time as its due time. The engine cannot backdate the other
 * kinds, so that is done here; but a frame callback waits from its vsync, whenever it came.
 */
static uint64_t due_time(const struct tally *tally, const struct evsched_event *event)
{
	if (!is_arrival(event) || event->kind == EVSCHED_FRAME ||
	    event->flags & EVSCHED_F_TIMED_OUT)
		return event->due;
	return intended_time(tally, event);
}

static void on_post(struct tally *tally, const struct evsched_event *event, unsigned int section)
{
	const struct posted item = {
		.key = event->id,
		.due = due_time(tally, event),
		.section = section,
		.flags = event->flags,
	};

	if (event->kind == EVSCHED_FRAME && !tally->has_vsync) {
		tally->vsync = event->due;
		tally->has_vsync = true;
	}
	if (is_arrival(event) && !tally->workload->virtual_clock &&
	    measured(tally, intended_time(tally, event)))
		hist_add(&tally->labels[section].hists[MEASURE_SEND_LAG],
			 time_between(intended_time(tally, event), event->time));
	/* What follows the end may use the id of a beat that waited at the end. */
	if (item.due <= tally->end)
		*(struct posted *)table_add(&tally->pending, &item.key) = item;
}

static void end_wait(struct tally *tally, const struct evsched_event *event)
{
	struct posted *item = table_find(&tally->pending, &event->id);

	if (item && event->time <= tally->end)
		table_remove(&tally->pending, item);
}

static void on_start(struct tally *tally, const struct evsched_event *event, unsigned int index)
{
	const struct section *section = &tally->workload->sections[index];
	uint64_t wait = time_between(due_time(tally, event), event->time);
	struct row *row = &tally->labels[index];

	end_wait(tally, event);
	if (!measured(tally, event->time))
		return;
	hist_add(&row->hists[MEASURE_WAIT], wait);
	row->sums[MEASURE_RAN]++;
	row->sums[MEASURE_LATE] += is_late(section, wait);
	if (event->kind == EVSCHED_FRAME || event->kind == EVSCHED_PAINT) {
		row->sums[MEASURE_MISSED] += tally->frame_missed;
		tally->drawer = event->kind == EVSCHED_FRAME ? row : tally->drawer;
	} else {
		const uint64_t missed = missed_since_warm(tally, event->missed, event->time,
							  section->spec.every);

		row->sums[MEASURE_MISSED] += missed;
		hist_add_missed(&row->hists[MEASURE_WAIT], wait, section->spec.every, missed);
	}
}

static void on_end(struct tally *tally, const struct evsched_event *event, struct row *label)
{
	uint64_t start = event->time - event->value, end = MIN(event->time, tally->end);

	tally->last = end;
	tally->row->sums[MEASURE_BUSY] += time_between(MAX(start, tally->board->warm), end);
	if (!measured(tally, start))
		return;
	tally->row->sums[MEASURE_CALLBACKS]++;
	if (label && !(tally->cut && event->time > end))
		hist_add(&label->hists[MEASURE_RUN], event->value);
}

static void on_cancel(struct tally *tally, const struct evsched_event *event, unsigned int index)
{
	/* An interval that has run its count ends itself, within a callback of its own. */
	bool ran_out = event->flags & EVSCHED_F_INTERVAL && !tally->board->sections[index].newest;

	end_wait(tally, event);
	if (measured(tally, event->time) && !ran_out)
		tally->labels[index].sums[MEASURE_CANCELLED]++;
}

static void close_frame(struct tally *tally, const struct frame *frame)
{
	if (frame->opening.type && measured(tally, frame->opening.time))
		hist_add(&tally->row->hists[MEASURE_FRAME_TIME], frame_time(frame));
}

static void on_frame(struct tally *tally, const struct evsched_event *event)
{
	tally->period = event->value;
	tally->vsync = event->due + event->missed * tally->period;
	tally->has_vsync = true;
	tally->opened = event->time;
	tally->drawer = NULL;
	tally->row->sums[MEASURE_FRAMES] += measured(tally, event->time);
}

/* A vsync that passes within a frame counts for the frame callback that started last. */
static void follow_frames(struct tally *tally, struct evsched_event event)
{
	const uint64_t before = event.type == EVSCHED_EV_FRAME ? 0 : tally->frame.missed;
	struct frame ended;
	uint64_t missed;

	if (event.time > tally->end &&
	    (event.type != EVSCHED_EV_END || event_start(&event) > tally->end))
		return;
	event.time = MIN(event.time, tally->end);
	if (frame_step(&tally->frame, &event, &ended))
		close_frame(tally, &ended);
	if (event.type == EVSCHED_EV_FRAME)
		on_frame(tally, &event);
	missed = missed_since_warm(tally, tally->frame.missed - before, event.time, tally->period);
	tally->row->sums[MEASURE_MISSED_FRAMES] += missed;
	if (event.type == EVSCHED_EV_FRAME)
		tally->frame_missed = missed;
	else if (tally->drawer)
		tally->drawer->sums[MEASURE_MISSED] += missed;
}

void tally_event(struct tally *tally, const struct evsched_event *event)
{
	const struct workload *workload = tally->workload;
	const struct section *section = payload_section(workload, tally->loop, event->payload,
							event->label);
	unsigned int index = section ? section - workload->sections : 0;

	if (tally->frame.opening.type || event->type == EVSCHED_EV_FRAME)
		follow_frames(tally, *event);
	if (event->type == EVSCHED_EV_LOOP)
		tally->period = event->value;
	else if (event->type == EVSCHED_EV_GAP)
		tally->lost += event->value;
	else if (event->type == EVSCHED_EV_END && !is_scaffolding(event))
		on_end(tally, event, section ? &tally->labels[index] : NULL);
	else if (section && event->type == EVSCHED_EV_POST)
		on_post(tally, event, index);
	else if (section && event->type == EVSCHED_EV_START)
		on_start(tally, event, index);
	else if (section && event->type == EVSCHED_EV_CANCEL)
		on_cancel(tally, event, index);
}

void tally_cut(struct tally *tally, uint64_t when)
{
	unsigned long long end = tally->end;

	tally->cut = true;
	while (when < end && !atomic_compare_exchange_weak(&tally->end, &end, when))
		continue;
}

/* The vsync for which a frame request waits; never, on a hidden loop. */
static uint64_t vsync_after(const struct tally *tally, uint64_t request)
{
	if (tally->workload->loops[tally->loop].hidden || !tally->has_vsync || !tally->period)
		return UINT64_MAX;
	if (request < tally->vsync)
		return tally->vsync;
	return request + tally->period - (request - tally->vsync) % tally->period;
}

/* Counts an item that was still waiting at the end, and returns how long it had been due. */
static uint64_t count_waiting(struct tally *tally, unsigned int index, uint64_t due)
{
	const struct section *section = &tally->workload->sections[index];
	struct row *row = &tally->labels[index];
	uint64_t age;

	if (section->spec.item.kind == EVSCHED_FRAME)
		due = vsync_after(tally, due);
	age = time_between(due, tally->end);
	hist_add(&row->hists[MEASURE_WAITING_AGE], age);
	row->sums[MEASURE_WAITING]++;
	row->sums[MEASURE_LATE] += is_late(section, age);
	return age;
}

void tally_unsent(struct tally *tally, struct feed *feed)
{
	for (uint64_t due; (due = feed_next(feed)) <= tally->end;) {
		uint64_t count = feed_skip(feed);

		tally->labels[feed->index].sums[MEASURE_UNSENT] += count;
		while (count--)
			count_waiting(tally, feed->index, due);
	}
}

/* A stall that lasts to the end has missed its frames and beats too, though no event says so. */
void tally_finish(struct tally *tally)
{
	uint64_t missed_frames = 0, overdue = 0;

	for (const struct posted *item = NULL; (item = table_next(&tally->pending, item));) {
		const struct item_spec *spec = &tally->workload->sections[item->section].spec;
		bool frame = spec->item.kind == EVSCHED_FRAME;
		uint64_t age, missed, period;

		if (item->due > tally->end)
			continue;
		age = count_waiting(tally, item->section, item->due);
		period = frame ? tally->period : item->flags & EVSCHED_F_INTERVAL ? spec->every : 0;
		if (!period)
			continue;
		if (frame && item->due >= tally->opened)
			overdue = MAX(overdue, age);
		if (frame)
			age = MIN(age, time_between(tally->frame.counted, tally->end));
		missed = missed_since_warm(tally, age / period, tally->end, period);
		tally->labels[item->section].sums[MEASURE_MISSED] += missed;
		if (!frame)
			hist_add_missed(&tally->labels[item->section].hists[MEASURE_WAITING_AGE],
					age, period, missed);
		/* An older request is part of the frame that is open, and that has been counted. */
		if (frame && item->due >= tally->opened)
			missed_frames = MAX(missed_frames, missed);
	}
	close_frame(tally, &tally->frame);
	if (overdue > tally->period)
		hist_add(&tally->row->hists[MEASURE_FRAME_TIME], overdue);
	tally->row->sums[MEASURE_MISSED_FRAMES] += missed_frames;
	table_clear(&tally->pending);
}
