// SPDX-License-Identifier: GPL-2.0
/*
 * The timeline of the page. A slice is seven numbers: start, length, busy time, count, label, wait
 * and id. A long trace has a grain: neighbours that together are shorter become one slice, with
 * the label of the longest and the wait and id of the one that waited longest. So the page's size
 * is bounded, and what is long, or ran just around one of the worst waits, stays exact.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "report/page/page.h"
#include "trace/queues.h"
#include "util/json.h"
#include "util/message.h"
#include "util/units.h"

#define LOOPS_MAX      32
#define LABELS_MAX     20000
#define EXACT_EVENTS   300000 /* a trace with no more has no grain */
#define GRAINS	       20000 /* in all loops together */
#define EXACT_NEARBY   1500 /* events on either side of a worst wait's end */
#define FRAME_POINTS   500
#define FRAME_LOOPS    6
#define COLOURED_FIRST 10

enum lane {
	LANE_TURNS = QUEUES,
	LANE_OFF_CPU,
	LANE_MISSED,
	LANE_LOST,
	LANES
};

struct slice {
	uint64_t from;
	uint64_t to;
	uint64_t busy;
	uint64_t count;
	uint64_t wait;
	uint64_t id;
	uint64_t longest;
	char label[EVSCHED_LABEL_SIZE];
};

struct lane_text {
	struct slice open;
	FILE *file;
	char *text;
	size_t size;
};

struct known_label {
	struct {
		uint64_t used;
		char label[EVSCHED_LABEL_SIZE];
	} key;
	uint64_t index;
};

struct timeline {
	const struct trace *trace;
	const struct survey *survey;
	struct json_object *loops;
	struct json_object *labels;
	struct json_object *frames;
	struct table known;
	size_t loop_count;
	size_t frame_loops;
};

struct drawn_loop {
	struct json_object *object;
	struct loop_words name;
	struct lane_text lanes[LANES];
	uint64_t grain;
	uint64_t last_step;
	bool losing;
	struct evsched_event started;
	struct evsched_event turn;
	struct frame frame;
	struct frame worst_frame; /* of those that share a point of the chart */
	struct json_object *frame_series;
};

/* A loop's state is a pointer to its &struct drawn_loop, or NULL if it is left out. */
static struct drawn_loop *drawn_of(const struct trace_loop *loop)
{
	return *(struct drawn_loop **)loop->state;
}

static uint64_t label_index(struct timeline *timeline, const char *label)
{
	struct known_label wanted = { .key.used = 1 }, *known;

	memcpy(wanted.key.label, label, EVSCHED_LABEL_SIZE);
	known = table_find(&timeline->known, &wanted.key);
	if (!known && timeline->known.count < LABELS_MAX) {
		known = table_add(&timeline->known, &wanted.key);
		known->index = json_object_array_length(timeline->labels);
		page_add_text(timeline->labels, NULL, label);
	}
	return known ? known->index : 0;
}

static void close_slice(struct timeline *timeline, const struct trace_loop *loop,
			struct lane_text *lane)
{
	const struct slice *slice = &lane->open;
	const bool first = !lane->file;

	if (!slice->count)
		return;
	if (first)
		lane->file = must(open_memstream(&lane->text, &lane->size));
	fprintf(lane->file,
		"%c%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64
		",%" PRIu64,
		first ? '[' : ',', slice->from - loop->origin, slice->to - slice->from, slice->busy,
		slice->count, label_index(timeline, slice->label), slice->wait, slice->id);
	lane->open.count = 0;
}

static bool near_worst_wait(const struct timeline *timeline)
{
	const struct ranking *items = &timeline->survey->items;

	for (size_t i = 0; i < items->count; i++)
		if (timeline->trace->ordinal + EXACT_NEARBY - items->waits[i].ordinal <=
		    2 * EXACT_NEARBY)
			return true;
	return false;
}

/* @item, if not NULL, is the callback. The slices of a lane never overlap or go back. */
static void add_slice(struct timeline *timeline, const struct trace_loop *loop, unsigned int index,
		      uint64_t from, uint64_t to, const char label[EVSCHED_LABEL_SIZE],
		      const struct evsched_event *item)
{
	struct drawn_loop *drawn = drawn_of(loop);
	struct lane_text *lane = &drawn->lanes[index];
	const uint64_t wait = item ? time_between(item->due, from) : 0;
	struct slice *open = &lane->open;

	from = max_u64(from, max_u64(open->to, loop->origin));
	to = max_u64(from, min_u64(to, loop->last));
	if (to - open->from >= drawn->grain || near_worst_wait(timeline))
		close_slice(timeline, loop, lane);
	if (!open->count)
		*open = (struct slice){ .from = from };
	open->to = to;
	open->busy += to - from;
	open->count++;
	if (to - from >= open->longest) {
		open->longest = to - from;
		memcpy(open->label, label, EVSCHED_LABEL_SIZE);
	}
	if (item && wait >= open->wait) {
		open->wait = wait;
		open->id = item->id;
	}
}

static void plot_frame(const struct trace_loop *loop)
{
	struct drawn_loop *drawn = drawn_of(loop);
	const struct frame *frame = &drawn->worst_frame;

	if (frame->opening.type && drawn->frame_series)
		page_point(drawn->frame_series,
			   (double)time_between(loop->origin, frame->opening.due),
			   (double)frame_time(frame));
	drawn->worst_frame.opening.type = 0;
}

static void add_frame(struct timeline *timeline, const struct trace_loop *loop,
		      const struct frame *frame)
{
	const uint64_t step = time_between(loop->origin, loop->last) / FRAME_POINTS + 1;
	const struct evsched_event *opening = &frame->opening;
	struct drawn_loop *drawn = drawn_of(loop);
	struct frame *worst = &drawn->worst_frame;
	char label[EVSCHED_LABEL_SIZE] = "";

	if (frame_missed(frame)) {
		snprintf(label, sizeof(label), "frame %llu", opening->id);
		add_slice(timeline, loop, LANE_MISSED, opening->due, frame->end, label, NULL);
	}
	if (!drawn->frame_series && timeline->frames && timeline->frame_loops < FRAME_LOOPS) {
		if (!timeline->frame_loops++)
			page_limit(timeline->frames, "budget", (double)opening->value);
		drawn->frame_series = page_series(timeline->frames, drawn->name.text);
	}
	if (opening->due / step > worst->opening.due / step)
		plot_frame(loop);
	if (!worst->opening.type || frame_time(frame) > frame_time(worst))
		*worst = *frame;
}

static void end_callback(struct timeline *timeline, const struct trace_loop *loop,
			 const struct evsched_event *event, uint64_t end)
{
	if (event->type)
		add_slice(timeline, loop, queue_of(event), event_start(event), end, event->label,
			  event);
	drawn_of(loop)->started.type = 0;
}

static void end_loss(struct timeline *timeline, const struct trace_loop *loop, uint64_t from,
		     uint64_t to)
{
	static const char label[EVSCHED_LABEL_SIZE] = "events lost";

	add_slice(timeline, loop, LANE_LOST, from, to, label, NULL);
}

static void add_step(struct timeline *timeline, const struct trace_loop *loop,
		     const struct evsched_event *event)
{
	struct drawn_loop *drawn = drawn_of(loop);

	if (drawn->losing)
		end_loss(timeline, loop, drawn->last_step, event->time);
	drawn->losing = false;
	drawn->last_step = event->time;
	end_callback(timeline, loop, event->type == EVSCHED_EV_END ? event : &drawn->started,
		     event->time);
}

static void end_turn(struct timeline *timeline, const struct trace_loop *loop, uint64_t end)
{
	struct evsched_event *turn = &drawn_of(loop)->turn;

	if (turn->type)
		add_slice(timeline, loop, LANE_TURNS, turn->time, end, turn->label, turn);
	turn->type = 0;
}

/* Sleep is of interest only within a callback or a turn, and interrupts are too many to draw. */
static void add_stretch(struct timeline *timeline, const struct trace_loop *loop,
			const struct evsched_event *event)
{
	const struct drawn_loop *drawn = drawn_of(loop);
	char label[EVSCHED_LABEL_SIZE] = "";

	if (event->kind == TRACE_RUNNABLE)
		memcpy(label, event->label, sizeof(label));
	else if (event->kind != TRACE_IRQ &&
		 (event->kind != TRACE_ASLEEP || drawn->started.type || drawn->turn.type))
		snprintf(label, sizeof(label), "(%s)", trace_state_name(event->kind));
	if (label[0])
		add_slice(timeline, loop, LANE_OFF_CPU, event->due, event->time, label, NULL);
}

static void add_event(void *timeline, struct trace_loop *loop, const struct evsched_event *event)
{
	struct drawn_loop *drawn = drawn_of(loop);
	struct frame frame;

	if (!drawn)
		return;
	if (frame_step(&drawn->frame, event, &frame))
		add_frame(timeline, loop, &frame);
	if (event_is_step(event))
		add_step(timeline, loop, event);

	switch (event->type) {
	case EVSCHED_EV_START:
	case EVSCHED_EV_RUNNING:
		drawn->started = *event;
		break;
	case EVSCHED_EV_GAP:
		drawn->losing = true;
		drawn->started.type = 0;
		break;
	case TRACE_EV_SCHED_GAP:
		end_loss(timeline, loop, event->due, event->time);
		break;
	case TRACE_EV_OFF_CPU:
		add_stretch(timeline, loop, event);
		break;
	case TRACE_EV_TURN:
		drawn->turn = *event;
		break;
	case TRACE_EV_TURN_END:
		end_turn(timeline, loop, event->time);
		break;
	}
}

static void begin_loop(void *arg, struct trace_loop *loop)
{
	struct timeline *timeline = arg;
	const struct trace *trace = timeline->trace;
	const uint64_t length = time_between(loop->origin, loop->last);
	const size_t sharing = min_u64(trace->loop_count, LOOPS_MAX);
	struct drawn_loop *drawn;
	char name[128];

	if (timeline->loop_count == LOOPS_MAX)
		return;
	drawn = must(calloc(1, sizeof(*drawn)));
	*(struct drawn_loop **)loop->state = drawn;
	if (trace->events > EXACT_EVENTS)
		drawn->grain = length / (GRAINS / sharing) + 1;
	drawn->name = loop_words(&loop->identity);
	snprintf(name, sizeof(name), "%zu of %zu: %s", ++timeline->loop_count, trace->loop_count,
		 drawn->name.text);
	drawn->object = json_add_object(timeline->loops, NULL);
	page_add_text(drawn->object, "name", name);
	json_add_u64(drawn->object, "stream", loop->stream);
	json_add_u64(drawn->object, "length", length);
	json_add_u64(drawn->object, "grain", drawn->grain);
}

/* As objects of json-c, the numbers would take twenty times the memory of their text. */
static void add_lane(struct json_object *lanes, unsigned int index, struct lane_text *lane)
{
	static const char *const names[LANES] = {
		[LANE_TURNS] = "turns",
		[LANE_OFF_CPU] = "off the CPU",
		[LANE_MISSED] = "missed frames",
		[LANE_LOST] = "lost",
	};
	struct json_object *object = json_add_object(lanes, NULL);

	json_add_text(object, "name", names[index] ?: queue_title(index));
	json_add_bool(object, "alarm", index >= LANE_MISSED);
	fputc(']', lane->file);
	if (fclose(lane->file))
		must(NULL);
	json_object_set_serializer(json_add_array(object, "slices"),
				   json_object_userdata_to_json_string, lane->text,
				   json_object_free_userdata);
}

static void end_loop(void *timeline, struct trace_loop *loop)
{
	struct drawn_loop *drawn = drawn_of(loop);
	struct json_object *lanes;

	if (!drawn)
		return;
	if (drawn->frame.opening.type)
		add_frame(timeline, loop, &drawn->frame);
	plot_frame(loop);
	end_turn(timeline, loop, loop->last);
	add_step(timeline, loop, &(struct evsched_event){ .time = loop->last });
	lanes = json_add_array(drawn->object, "lanes");
	for (unsigned int index = 0; index < LANES; index++) {
		close_slice(timeline, loop, &drawn->lanes[index]);
		if (drawn->lanes[index].file)
			add_lane(lanes, index, &drawn->lanes[index]);
	}
	free(drawn);
}

void add_timeline(struct json_object *section, struct json_object *frames, struct trace *trace,
		  const struct survey *survey)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct drawn_loop *),
		.begin = begin_loop,
		.event = add_event,
		.end = end_loop,
	};
	struct timeline timeline = {
		.trace = trace,
		.survey = survey,
		.loops = json_add_array(section, "loops"),
		.labels = json_add_array(section, "labels"),
		.frames = frames,
		.known = TABLE_OF(struct known_label),
	};
	struct json_object *busiest = json_add_array(section, "busiest");

	for (size_t i = 0; i < min_u64(survey->label_count, COLOURED_FIRST); i++)
		page_add_text(busiest, NULL, survey->labels[i].key.label);
	page_add_text(timeline.labels, NULL, "(other labels)");
	if (frames)
		page_axes(frames, "time", PAGE_ELAPSED, "", PAGE_NS);
	trace_walk(trace, &visitor, &timeline);
	table_clear(&timeline.known);
}
