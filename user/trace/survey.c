// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "blame.h"
#include "queues.h"
#include "survey.h"
#include "util/message.h"

#define INWARD_DIVISOR 8

struct surveyor {
	struct survey *survey;
	const struct trace *trace;
	struct table labels;
};

struct loop_state {
	struct queues queues;
	struct frame frame;
	struct evsched_event turn; /* the latest event of the open turn, or zeros */
	uint64_t period;
	uint64_t beat; /* the period of the last callback to start, if that is known */
	bool awake;
};

static bool has_other_label(const struct survey *survey, const struct evsched_event *event)
{
	return survey->label && strcmp(event->label, survey->label) != 0;
}

static bool has_room(const struct survey *survey, const struct ranking *ranking, uint64_t ns)
{
	return ranking->count < survey->limit || ns > ranking->floor;
}

/*
 * People ask which request waited. A runtime's own pipes and eventfds are often ready a moment
 * sooner, so one of those takes a socket's place only if it waited several times as long.
 */
static uint64_t weight(const struct wait *wait)
{
	return wait->inward ? wait->ns / INWARD_DIVISOR : wait->ns;
}

static void rank(const struct survey *survey, struct ranking *ranking, const struct wait *wait)
{
	const size_t per_label = !wait_is_of_item(wait) ? 0 : survey->per_label;
	struct wait *waits = ranking->waits;
	size_t weakest = 0, weakest_alike = 0, alike = 0, place = ranking->count;

	for (size_t i = 0; i < ranking->count; i++) {
		if (weight(&waits[i]) < weight(&waits[weakest]))
			weakest = i;
		if (!per_label || strcmp(waits[i].event.label, wait->event.label) != 0)
			continue;
		if (!alike++ || waits[i].ns < waits[weakest_alike].ns)
			weakest_alike = i;
	}
	if (ranking->count == survey->limit) {
		ranking->floor = weight(&waits[weakest]);
		place = weakest;
	}
	if (alike && alike == per_label)
		place = weakest_alike;
	if (place == ranking->count)
		ranking->count++;
	else if (weight(&waits[place]) >= weight(wait))
		return;
	waits[place] = *wait;
}

/* @event is NULL for an item that is still waiting; the second walk finds its post. */
static void consider(struct surveyor *surveyor, const struct trace_loop *loop,
		     const struct evsched_event *event, const struct pending *item, uint64_t until,
		     enum wait_outcome outcome)
{
	struct survey *survey = surveyor->survey;
	const uint64_t ns = time_between(item->due, until);
	struct wait wait;

	if ((survey->only && item->key != survey->only) ||
	    (event && has_other_label(survey, event)))
		return;
	if (!survey_is_narrow(survey) && (!ns || outcome == WAIT_CANCELLED))
		return;
	if (!has_room(survey, &survey->items, ns))
		return;
	wait = (struct wait){
		.outcome = outcome,
		.loop = loop,
		.ordinal = event ? surveyor->trace->ordinal : item->ordinal,
		.from = item->due,
		.ns = ns,
		.late_post = item->late_post,
		.inward = loop_is_attached(loop) &&
			  !(event ? event->flags & EVSCHED_F_OUTSIDE : item->outside),
	};
	if (event)
		wait.event = *event;
	rank(survey, &survey->items, &wait);
}

/*
 * An item that never started may not have been late at all. A frame request is due only at a
 * vsync, up to a period later; and a loop rightly sleeps on hidden frames and early idle requests.
 */
static void consider_unstarted(struct surveyor *surveyor, const struct trace_loop *loop,
			       const struct evsched_event *event, struct pending item,
			       uint64_t until, enum wait_outcome outcome)
{
	const struct loop_state *state = loop->state;

	if (item.queue == QUEUE_PAINT)
		return;
	if (item.queue == QUEUE_FRAME)
		item.due += min_u64(state->period, EVSCHED_FRAME_PERIOD_MAX);
	if (state->awake || survey_is_narrow(surveyor->survey) ||
	    (item.queue != QUEUE_FRAME && item.queue != QUEUE_IDLE))
		consider(surveyor, loop, event, &item, until, outcome);
}

static void count_frame(struct survey *survey, const struct trace_loop *loop,
			const struct frame *frame)
{
	const struct wait wait = {
		.outcome = WAIT_FRAME,
		.loop = loop,
		.event = frame->opening,
		.from = frame->opening.due,
		.ns = frame_time(frame),
	};

	hist_add(&survey->frames, wait.ns);
	survey->vsyncs_missed += frame->missed;
	if (!frame_missed(frame))
		return;
	survey->frames_missed++;
	if (!survey_is_narrow(survey) && has_room(survey, &survey->missed, wait.ns))
		rank(survey, &survey->missed, &wait);
}

/* A turn whose end is not in the trace counts up to @end. */
static void count_turn(struct survey *survey, const struct trace_loop *loop,
		       const struct evsched_event *turn, uint64_t end)
{
	const struct wait wait = {
		.outcome = turn->type == TRACE_EV_TURN_END ? WAIT_TURN : WAIT_OPEN_TURN,
		.loop = loop,
		.event = *turn,
		.from = turn->due,
		.ns = time_between(turn->due, end),
	};

	hist_add(&survey->turns.wait, time_between(turn->due, event_start(turn)));
	hist_add(&survey->turns.run, time_between(event_start(turn), end));
	survey->busy += time_between(max_u64(event_start(turn), loop->origin), end);
	if (wait.ns >= LONG_TURN && !survey_is_narrow(survey) &&
	    has_room(survey, &survey->missed, wait.ns))
		rank(survey, &survey->missed, &wait);
}

static struct label_times label_of(const struct evsched_event *event)
{
	struct label_times label = { .key.queue_from_1 = queue_of(event) + 1 };

	memcpy(label.key.label, event->label, sizeof(event->label));
	return label;
}

static void count_callback(struct surveyor *surveyor, const struct trace_loop *loop,
			   const struct evsched_event *end)
{
	const struct loop_state *state = loop->state;
	struct survey *survey = surveyor->survey;
	struct label_times wanted = label_of(end), *label;

	survey->callbacks++;
	if (!loop_is_attached(loop))
		survey->busy += min_u64(end->value, time_between(loop->origin, end->time));
	times_add(&survey->queues[queue_of(end)], end, state->beat);

	label = table_find(&surveyor->labels, &wanted.key);
	if (!label && surveyor->labels.count < SURVEY_LABELS_MAX) {
		label = table_add(&surveyor->labels, &wanted.key);
		label->times = must(calloc(1, sizeof(*label->times)));
	}
	if (label)
		times_add(label->times, end, state->beat);
	else
		survey->unlisted++;
}

static void begin_loop(void *arg __attribute__((unused)), struct trace_loop *loop)
{
	struct loop_state *state = loop->state;

	queues_init(&state->queues);
	state->period = loop->identity.value;
}

static void survey_event(void *arg, struct trace_loop *loop, const struct evsched_event *event)
{
	struct surveyor *surveyor = arg;
	struct loop_state *state = loop->state;
	struct pending item;
	struct frame frame;

	/* A pending item keeps no label, so the others are left out from their post on. */
	if ((event->type == EVSCHED_EV_POST || event->type == EVSCHED_EV_WAITING) &&
	    has_other_label(surveyor->survey, event))
		return;
	item = queues_step(&state->queues, event, surveyor->trace->ordinal);

	if (frame_step(&state->frame, event, &frame))
		count_frame(surveyor->survey, loop, &frame);
	if (event_is_step(event) || event->type == EVSCHED_EV_RUNNING)
		state->awake = event->type != EVSCHED_EV_SLEEP;
	item.key = event->id;
	item.due = event->due;

	switch (event->type) {
	case EVSCHED_EV_START:
		state->beat = item.period;
		consider(surveyor, loop, event, &item, event->time, WAIT_STARTED);
		break;
	case EVSCHED_EV_RUNNING:
		if (survey_is_narrow(surveyor->survey))
			consider(surveyor, loop, event, &item, event_start(event), WAIT_STARTED);
		break;
	case EVSCHED_EV_END:
		count_callback(surveyor, loop, event);
		break;
	case EVSCHED_EV_CANCEL:
		surveyor->survey->cancelled++;
		if (queues_started(&state->queues, event))
			break;
		item.queue = queue_of(event);
		consider_unstarted(surveyor, loop, event, item, event->time,
				   event->flags & EVSCHED_F_DROPPED ? WAIT_DROPPED :
								      WAIT_CANCELLED);
		break;
	case EVSCHED_EV_FRAME:
		state->period = event->value;
		break;
	case TRACE_EV_TURN:
	case TRACE_EV_TURN_RUNNING:
		state->turn = *event;
		break;
	case TRACE_EV_TURN_END:
		count_turn(surveyor->survey, loop, event, event->time);
		state->turn.type = 0;
		break;
	}
}

static void count_overdue_frame(struct survey *survey, const struct trace_loop *loop)
{
	const struct loop_state *state = loop->state;
	const struct frame frame = queues_overdue_frame(&state->queues, &state->frame,
							state->period, loop->last);

	if (!frame.missed)
		return;
	hist_add(&survey->frames, frame_time(&frame));
	survey->vsyncs_missed += frame.missed;
	survey->frames_missed++;
}

/* The callback that runs at the end has had its whole wait, which may be what stopped a recorder. */
static void count_unfinished(struct surveyor *surveyor, const struct trace_loop *loop)
{
	const struct loop_state *state = loop->state;
	const struct evsched_event *start = &state->queues.started;
	struct label_times wanted = label_of(start), *label;
	struct survey *survey = surveyor->survey;

	survey->unfinished = *start;
	survey->busy += time_between(max_u64(event_start(start), loop->origin), loop->last);
	if (start->type != EVSCHED_EV_START)
		return;
	label = table_find(&surveyor->labels, &wanted.key);
	times_add_wait(&survey->queues[queue_of(start)], start, state->beat);
	if (label)
		times_add_wait(label->times, start, state->beat);
}

static void end_loop(void *arg, struct trace_loop *loop)
{
	struct surveyor *surveyor = arg;
	struct loop_state *state = loop->state;
	const struct pending *item = NULL;

	if (state->frame.opening.type) {
		if (state->queues.running)
			frame_go_on(&state->frame, loop->last);
		count_frame(surveyor->survey, loop, &state->frame);
	}
	if (state->awake)
		count_overdue_frame(surveyor->survey, loop);
	if (state->queues.running && !loop_is_attached(loop))
		count_unfinished(surveyor, loop);
	if (state->turn.type)
		count_turn(surveyor->survey, loop, &state->turn, loop->last);
	while ((item = table_next(&state->queues.items, item)))
		consider_unstarted(surveyor, loop, NULL, *item, loop->last, WAIT_PENDING);
	surveyor->survey->waiting += state->queues.items.count;
	surveyor->survey->length += time_between(loop->origin, loop->last);
	queues_clear(&state->queues);
}

/* Each virtual clock starts at 0, and says nothing of when its loop ran beside another. */
static uint64_t time_elapsed(const struct trace *trace)
{
	uint64_t first = UINT64_MAX, last = 0, longest = 0;

	for (size_t stream = 0; stream < trace->streams; stream++) {
		const struct trace_loop *loop = trace->loops[stream];

		if (loop && (loop->identity.flags & EVSCHED_F_VIRTUAL)) {
			longest = max_u64(longest, loop->last);
		} else if (loop) {
			first = min_u64(first, loop->origin);
			last = max_u64(last, loop->last);
		}
	}
	return max_u64(longest, time_between(first, last));
}

static int longer_first(const void *left, const void *right)
{
	const struct wait *a = left, *b = right;

	return falling(a->ns, b->ns)		 ?:
		       falling(b->from, a->from) ?:
						   falling(b->ordinal, a->ordinal);
}

static int busier_first(const void *left, const void *right)
{
	const struct label_times *a = left, *b = right;

	return falling(a->times->run.sum, b->times->run.sum) ?:
		       memcmp(&a->key, &b->key, sizeof(a->key));
}

void survey_trace(struct survey *survey, struct trace *trace)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct loop_state),
		.begin = begin_loop,
		.event = survey_event,
		.end = end_loop,
	};
	struct surveyor surveyor = { survey, trace, TABLE_OF(struct label_times) };
	struct wait *waits = must(calloc(2 * survey->limit, sizeof(*waits)));

	survey->items.waits = waits;
	survey->missed.waits = waits + survey->limit;
	trace_walk(trace, &visitor, &surveyor);
	survey->elapsed = time_elapsed(trace);
	survey->labels = table_sort(&surveyor.labels, busier_first, &survey->label_count);

	/* One array, so that one walk explains both. */
	survey->missed.waits = memmove(waits + survey->items.count, survey->missed.waits,
				       survey->missed.count * sizeof(*waits));
	qsort(survey->items.waits, survey->items.count, sizeof(*waits), longer_first);
	qsort(survey->missed.waits, survey->missed.count, sizeof(*waits), longer_first);
	blame(trace, &survey->names, waits, survey_wait_count(survey));
}

void survey_free(struct survey *survey)
{
	for (size_t i = 0; i < survey_wait_count(survey); i++)
		wait_free(&survey->items.waits[i]);
	free(survey->items.waits);
	for (size_t i = 0; i < QUEUES; i++)
		times_free(&survey->queues[i]);
	for (size_t i = 0; i < survey->label_count; i++) {
		times_free(survey->labels[i].times);
		free(survey->labels[i].times);
	}
	free(survey->labels);
	times_free(&survey->turns);
	hist_free(&survey->frames);
	names_free(&survey->names);
}
