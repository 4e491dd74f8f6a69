// SPDX-License-Identifier: GPL-2.0
/*
 * The timeline of the page. A long trace has a grain: neighbours that together are shorter become
 * one slice. So the page's size is bounded, and what is long, has a rare label, or ran just around
 * one of the worst waits, stays exact.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "lane.h"
#include "report/page/page.h"
#include "trace/queues.h"
#include "util/json.h"
#include "util/message.h"
#include "util/units.h"

#define LOOPS_MAX	      32
#define LABELS_MAX	      20000
#define EXACT_EVENTS	      300000 /* a trace with no more has no grain */
#define EXACT_CALLBACKS	      200000 /* nor have so many callbacks and turns, in up to: */
#define EXACT_CALLBACK_EVENTS 1500000
#define RARE_CALLBACKS	      20000 /* the rarest labels stay exact, up to so many callbacks in all */
#define LABEL_BITS	      31 /* so many labels can be found within merged slices */
#define POSTS_MAX	      200000
#define GRAINS		      20000 /* in all loops together */
#define EXACT_NEARBY	      1500 /* events on either side of a worst wait's end */
#define FRAME_POINTS	      500
#define FRAME_LOOPS	      6
#define COLOURED_FIRST	      10

enum {
	LANE_TURNS = QUEUES,
	LANE_OFF_CPU,
	LANE_MISSED,
	LANE_LOST,
	LANES
};

struct known_label {
	struct {
		uint64_t used;
		char label[EVSCHED_LABEL_SIZE];
	} key;
	uint64_t index;
	uint64_t count; /* of callbacks */
	uint32_t bit;
	bool rare;
};

/* An id does not say which run of an interval or a watch posted an item. */
struct repeated_post {
	struct {
		uint64_t id;
		uint64_t stream;
	} key;
	uint64_t poster;
};

struct timeline {
	const struct trace *trace;
	const struct survey *survey;
	struct json_object *loops;
	struct json_object *frames;
	struct table known;
	struct known_label other;
	struct table posts;
	unsigned int bits;
	size_t loop_count;
	size_t frame_loops;
};

struct drawn_loop {
	struct json_object *object;
	struct loop_words name;
	struct lane lanes[LANES];
	uint64_t grain;
	uint64_t callback_grain;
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

static struct known_label *know_label(struct timeline *timeline, const char *label)
{
	struct known_label wanted = { .key.used = 1 }, *known;

	memcpy(wanted.key.label, label, EVSCHED_LABEL_SIZE);
	known = table_find(&timeline->known, &wanted.key);
	if (!known && timeline->known.count < LABELS_MAX) {
		known = table_add(&timeline->known, &wanted.key);
		known->index = timeline->known.count;
	}
	return known ?: &timeline->other;
}

static int rarer_first(const void *left, const void *right)
{
	const struct label_times *a = left, *b = right;

	return rising(a->times->run.count, b->times->run.count) ?:
		       memcmp(&a->key, &b->key, sizeof(a->key));
}

static void find_rare_labels(struct timeline *timeline)
{
	const size_t count = timeline->survey->label_count;
	struct label_times *labels = must(calloc(count + 1, sizeof(*labels)));
	uint64_t sum = 0;

	for (size_t i = 0; i < count; i++)
		labels[i] = timeline->survey->labels[i];
	qsort(labels, count, sizeof(*labels), rarer_first);
	for (size_t i = 0; i < count; i++) {
		sum += labels[i].times->run.count;
		/* A label comes once for each queue, and is rare only if it is in all. */
		know_label(timeline, labels[i].key.label)->rare = sum <= RARE_CALLBACKS;
	}
	free(labels);
}

static int by_index(const void *left, const void *right)
{
	const struct known_label *a = left, *b = right;

	return rising(a->index, b->index);
}

static void add_labels(struct json_object *section, struct timeline *timeline)
{
	struct json_object *names = json_add_array(section, "labels");
	struct json_object *counts = json_add_array(section, "counts");
	struct json_object *bits = json_add_array(section, "bits");
	size_t count;
	struct known_label *labels = table_sort(&timeline->known, by_index, &count);

	for (size_t i = 0; i <= count; i++) {
		const struct known_label *label = i ? &labels[i - 1] : &timeline->other;

		page_add_text(names, NULL, label->key.label);
		json_add_u64(counts, NULL, label->count);
		json_add_u64(bits, NULL, label->bit);
	}
	free(labels);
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

/* @slice has the trace's times, and lacks its label. */
static void add_slice(struct timeline *timeline, const struct trace_loop *loop, unsigned int index,
		      const char label[EVSCHED_LABEL_SIZE], struct slice slice)
{
	struct drawn_loop *drawn = drawn_of(loop);
	struct known_label *known = know_label(timeline, label);
	uint64_t grain = index <= LANE_TURNS ? drawn->callback_grain : drawn->grain;

	if ((index < QUEUES && known->rare) || near_worst_wait(timeline) ||
	    (slice.unfinished && slice.to == loop->last && !drawn->lanes[index].open.unfinished))
		grain = 0;
	if (index < QUEUES) {
		known->count++;
		if (grain && !known->bit && timeline->bits < LABEL_BITS)
			known->bit = 1U << timeline->bits++;
	}
	slice.label = known->index;
	slice.bits = known->bit;
	slice.early = time_between(slice.from, loop->origin);
	slice.from = time_between(loop->origin, slice.from);
	slice.to = time_between(loop->origin, min_u64(slice.to, loop->last));
	lane_add(&drawn->lanes[index], slice, grain);
}

static bool repeats(const struct evsched_event *event)
{
	return event->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH);
}

static void note_post(struct timeline *timeline, const struct trace_loop *loop,
		      const struct evsched_event *post)
{
	const struct evsched_event *started = &drawn_of(loop)->started;
	struct repeated_post wanted = { .key = { post->id, loop->stream } }, *noted;

	if (!post->id || post->parent != started->id || !repeats(started) ||
	    timeline->posts.count == POSTS_MAX)
		return;
	noted = table_add(&timeline->posts, &wanted.key);
	noted->poster = time_between(loop->origin, event_start(started)) + 1;
}

/* The item's &slice.poster, which is forgotten unless it may run @again. */
static uint64_t take_poster(struct timeline *timeline, const struct trace_loop *loop, uint64_t id,
			    bool again)
{
	struct repeated_post wanted = { .key = { id, loop->stream } };
	struct repeated_post *noted = id ? table_find(&timeline->posts, &wanted.key) : NULL;
	const uint64_t poster = noted ? noted->poster : 0;

	if (noted && !again)
		table_remove(&timeline->posts, noted);
	return poster;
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
		add_slice(timeline, loop, LANE_MISSED, label,
			  (struct slice){ .from = opening->due, .to = frame->end });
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
		add_slice(timeline, loop, queue_of(event), event->label,
			  (struct slice){
				  .from = event_start(event),
				  .to = end,
				  .wait = time_between(event->due, event_start(event)),
				  .id = event->id,
				  .pid = event->pid,
				  .parent = event->parent,
				  .poster = take_poster(timeline, loop, event->id, repeats(event)),
				  .unfinished = event->type != EVSCHED_EV_END,
			  });
	drawn_of(loop)->started.type = 0;
}

static void end_loss(struct timeline *timeline, const struct trace_loop *loop, uint64_t from,
		     uint64_t to)
{
	static const char label[EVSCHED_LABEL_SIZE] = "events lost";

	add_slice(timeline, loop, LANE_LOST, label, (struct slice){ .from = from, .to = to });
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

static void end_turn(struct timeline *timeline, const struct trace_loop *loop, uint64_t end,
		     bool unfinished)
{
	struct evsched_event *turn = &drawn_of(loop)->turn;

	if (turn->type)
		add_slice(timeline, loop, LANE_TURNS, turn->label,
			  (struct slice){
				  .from = turn->time,
				  .to = end,
				  .wait = time_between(turn->due, turn->time),
				  .id = turn->id,
				  .pid = turn->pid,
				  .unfinished = unfinished,
			  });
	turn->type = 0;
}

/*
 * Sleep is of interest only within a callback or a turn, and interrupts are too many to draw. The
 * label is the state, or "by" and the command that held the CPU.
 */
static void add_stretch(struct timeline *timeline, const struct trace_loop *loop,
			const struct evsched_event *event)
{
	const struct drawn_loop *drawn = drawn_of(loop);
	char label[EVSCHED_LABEL_SIZE] = "";

	if (event->kind == TRACE_RUNNABLE)
		snprintf(label, sizeof(label), "%s%.*s", event->label[0] ? "by " : "",
			 (int)sizeof(label) - 4, event->label);
	else if (event->kind != TRACE_IRQ &&
		 (event->kind != TRACE_ASLEEP || drawn->started.type || drawn->turn.type))
		snprintf(label, sizeof(label), "%s", trace_state_name(event->kind));
	if (label[0])
		add_slice(timeline, loop, LANE_OFF_CPU, label,
			  (struct slice){
				  .from = event->due,
				  .to = event->time,
				  .pid = event->kind == TRACE_RUNNABLE ? event->pid : 0,
			  });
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
	case EVSCHED_EV_POST:
		note_post(timeline, loop, event);
		break;
	case EVSCHED_EV_CANCEL:
		take_poster(timeline, loop, event->id, event->id == drawn->started.id);
		break;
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
		end_turn(timeline, loop, event->time, false);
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
	if (trace->events > EXACT_CALLBACK_EVENTS ||
	    timeline->survey->callbacks + timeline->survey->turns.run.count > EXACT_CALLBACKS)
		drawn->callback_grain = drawn->grain;
	drawn->name = trace_loop_words(trace, loop);
	snprintf(name, sizeof(name), "%zu of %zu: %s", ++timeline->loop_count, trace->loop_count,
		 drawn->name.text);
	drawn->object = json_add_object(timeline->loops, NULL);
	page_add_text(drawn->object, "name", name);
	json_add_u64(drawn->object, "stream", loop->stream);
	json_add_u64(drawn->object, "length", length);
	json_add_u64(drawn->object, "grain", drawn->callback_grain);
	json_add_bool(drawn->object, "attached", loop_is_attached(loop));
}

static void add_lane(struct json_object *lanes, unsigned int index, struct lane *lane)
{
	static const char *const names[LANES] = {
		[LANE_TURNS] = "turns",
		[LANE_OFF_CPU] = "off the CPU",
		[LANE_MISSED] = "missed frames",
		[LANE_LOST] = "lost",
	};
	static const char *const roles[LANES] = { [LANE_TURNS] = "turn", [LANE_OFF_CPU] = "off" };
	struct json_object *object = json_add_object(lanes, NULL);

	json_add_text(object, "name", names[index] ?: queue_title(index));
	json_add_text(object, "role", index < QUEUES ? "callback" : roles[index] ?: "alarm");
	lane_finish(lane, object);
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
	end_turn(timeline, loop, loop->last, true);
	add_step(timeline, loop, &(struct evsched_event){ .time = loop->last });
	lanes = json_add_array(drawn->object, "lanes");
	for (unsigned int index = 0; index < LANES; index++)
		if (!lane_is_empty(&drawn->lanes[index]))
			add_lane(lanes, index, &drawn->lanes[index]);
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
		.frames = frames,
		.known = TABLE_OF(struct known_label),
		.other.key.label = "(other labels)",
		.posts = TABLE_OF(struct repeated_post),
	};
	struct json_object *busiest = json_add_array(section, "busiest");

	for (size_t i = 0; i < min_u64(survey->label_count, COLOURED_FIRST); i++)
		page_add_text(busiest, NULL, survey->labels[i].key.label);
	find_rare_labels(&timeline);
	if (frames)
		page_axes(frames, "time", PAGE_ELAPSED, "", PAGE_NS);
	trace_walk(trace, &visitor, &timeline);
	add_labels(section, &timeline);
	table_clear(&timeline.posts);
}
