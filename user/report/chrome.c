// SPDX-License-Identifier: GPL-2.0
/* Each loop is a process with a few tracks. Times count from the start of the trace. */
#include <inttypes.h>

#include "formats.h"
#include "trace/queues.h"
#include "util/escape.h"
#include "util/put.h"

#define LINES_MAX 16384
/* Perfetto nests slices without length at one time stamp, and drops those over 512 deep. */
#define PILE_MAX 250

enum track {
	TRACK_CALLBACKS = 1,
	TRACK_FRAMES,
	TRACK_POSTS,
	TRACK_SCHEDULER,
	TRACK_TURNS,
	TRACKS
};

struct chrome {
	const struct trace *trace;
	FILE *file;
	const struct trace_loop *loop; /* that of the current event */
	uint64_t origin;
};

/* The slices without length at a track's latest time stamp. */
struct pile {
	uint64_t time;
	uint64_t count;
};

struct loop_state {
	struct pile posts;
	struct pile callbacks;
	struct queues queues;
	struct frame frame;
	struct evsched_event turn; /* the beginning of the open turn, or zeros */
	uint64_t origin;
	uint64_t post; /* the ordinal of the running item's post, or 0 */
	uint64_t now; /* when the depths became what they are */
	uint32_t shown[QUEUES + 1];
	char places[TRACKS][48]; /* the members that name a track, all of one length */
	int place_length;
};

static char *put_microseconds(char *p, uint64_t ns)
{
	p = put_digits(p, ns, 4, '0');
	memmove(p - 2, p - 3, 3);
	p[-3] = '.';
	return p + 1;
}

static uint64_t visible(const struct chrome *chrome, uint64_t time)
{
	const struct loop_state *state = chrome->loop->state;

	return time_between(state->origin, time);
}

/* @name is JSON. The caller adds members and the closing brace. */
static inline __attribute__((always_inline)) char *begin(char *p, const struct chrome *chrome,
							 const char *phase, enum track track,
							 uint64_t time, const char *name)
{
	const struct loop_state *state = chrome->loop->state;

	p = put(put(p, ",\n{\"ph\":\""), phase);
	memcpy(p, state->places[track], sizeof(state->places[track]));
	p = put_microseconds(p + state->place_length, visible(chrome, time));
	return put(put(p, ",\"name\":"), name);
}

static char *begin_slice(char *p, const struct chrome *chrome, enum track track, uint64_t from,
			 uint64_t to, const char *name)
{
	p = put(begin(p, chrome, "X", track, from, name), ",\"dur\":");
	return put_microseconds(p, time_between(visible(chrome, from), visible(chrome, to)));
}

static inline char *put_link(char *p, const char *category, uint64_t id)
{
	return put(put_number(put(put(put(p, ",\"cat\":\""), category), "\",\"id\":"), id), "}");
}

static void send(const struct chrome *chrome, const char *text, const char *end)
{
	if (end > text)
		fwrite(text, 1, end - text, chrome->file);
}

/* Own posts are reported late, so a depth is dated by the latest time seen before it changed. */
static char *put_depths(char *p, const struct chrome *chrome, struct loop_state *state)
{
	for (unsigned int queue = 0; queue <= QUEUE_TIMERS; queue++) {
		char name[32];

		if (state->shown[queue] == state->queues.depth[queue])
			continue;
		state->shown[queue] = state->queues.depth[queue];
		*put(put(put(name, "\""), queue < QUEUES ? queue_title(queue) : "timer"),
		     "\"") = '\0';
		p = put(begin(p, chrome, "C", TRACK_CALLBACKS, state->now, name),
			",\"args\":{\"depth\":");
		p = put(put_number(p, state->shown[queue]), "}}");
	}
	return p;
}

/* Returns how many full piles are there before this slice. */
static uint64_t pile_up(struct pile *pile, uint64_t time)
{
	if (time != pile->time)
		*pile = (struct pile){ .time = time };
	return pile->count++ / PILE_MAX;
}

/*
 * An arrow must start within a slice: the poster's, or else a mark on a track of its own. Once a
 * pile of marks is full, further arrows start from its last.
 */
static char *put_post(char *p, const struct chrome *chrome, const struct evsched_event *event)
{
	struct loop_state *state = chrome->loop->state;
	const struct queues *queues = &state->queues;
	enum track track = TRACK_CALLBACKS;
	uint64_t time = event->time;

	if (queues->running && event->parent == queues->started.id &&
	    time >= queues->started.time) {
		/* A virtual clock may not move between a post and the start of the next callback. */
		time -= time > queues->started.time;
	} else if (pile_up(&state->posts, visible(chrome, time))) {
		track = TRACK_POSTS;
	} else {
		track = TRACK_POSTS;
		p = begin_slice(p, chrome, track, time, time,
				escape_label(event->label, ESCAPE_JSON).text);
		p = put(put_number(put(p, ",\"cat\":\"post\",\"args\":{\"pid\":"), event->pid),
			"}}");
	}
	return put_link(begin(p, chrome, "s", track, time, "\"post\""), "post",
			chrome->trace->ordinal);
}

static char *put_callback(char *p, const struct chrome *chrome, const struct evsched_event *event,
			  uint64_t start, uint64_t end)
{
	struct loop_state *state = chrome->loop->state;
	const struct escaped_label name = escape_label(event->label, ESCAPE_JSON);
	/* On a virtual clock callbacks may take no time. Each further pile is a nanosecond later. */
	const uint64_t shift = start == end ? pile_up(&state->callbacks, start) : 0;

	p = begin_slice(p, chrome, TRACK_CALLBACKS, start + shift, end + shift, name.text);
	p = put(put(put(p, ",\"cat\":\""), queue_name(event->kind, event->prio)), "\"");
	p = put_number(put(p, ",\"args\":{\"id\":"), event->id);
	p = put_number(put(p, ",\"parent\":"), event->parent);
	p = put_number(put(p, ",\"sender\":"), event->pid);
	p = put_number(put(p, ",\"wait_ns\":"), time_between(event->due, start));
	p = put(p, event->type == EVSCHED_EV_END ? "}}" : ",\"unfinished\":true}}");
	if (state->post) {
		p = put(begin(p, chrome, "f", TRACK_CALLBACKS, start + shift, "\"post\""),
			",\"bp\":\"e\"");
		p = put_link(p, "post", state->post);
	}
	if (event->due < start) {
		p = begin(p, chrome, "b", TRACK_CALLBACKS, event->due, name.text);
		p = put_link(p, "wait", chrome->trace->ordinal);
		p = begin(p, chrome, "e", TRACK_CALLBACKS, start, name.text);
		p = put_link(p, "wait", chrome->trace->ordinal);
	}
	return p;
}

static char *put_frame(char *p, const struct chrome *chrome, const struct frame *frame)
{
	const struct evsched_event *opening = &frame->opening;

	p = begin(p, chrome, "i", TRACK_FRAMES, opening->due, "\"vsync\"");
	p = begin_slice(put(p, ",\"cat\":\"frames\",\"s\":\"t\"}"), chrome, TRACK_FRAMES,
			opening->time, frame->end,
			frame_missed(frame) ? "\"missed frame\"" : "\"frame\"");
	p = put_number(put(p, ",\"cat\":\"frames\",\"args\":{\"number\":"), opening->id);
	return put(put_number(put(p, ",\"vsyncs_missed\":"), opening->missed), "}}");
}

static char *put_off_cpu(char *p, const struct chrome *chrome, const struct evsched_event *event)
{
	const struct notes *notes = &chrome->loop->notes;

	p = begin_slice(p, chrome, TRACK_SCHEDULER, event->due, event->time,
			escape_label(trace_state_name(event->kind), ESCAPE_JSON).text);
	if (event->kind != TRACE_RUNNABLE) {
		struct names names = {};
		const struct part part = part_of(event, notes, &names);

		p = escape(put(p, ",\"cat\":\"sched\",\"args\":{\"cause\":"),
			   part_words(&part).text, sizeof(struct part_words), ESCAPE_JSON);
		p = escape(put(p, ",\"in\":"), part_place(&part).text, sizeof(struct stack_words),
			   ESCAPE_JSON);
		names_free(&names);
		return put(p, "}}");
	}
	p = put_number(put(p, ",\"cat\":\"sched\",\"args\":{\"cpu\":"), event->value);
	p = put_number(put(p, ",\"pid\":"), event->pid);
	return put(put(put(p, ",\"held_by\":"), escape_label(event->label, ESCAPE_JSON).text),
		   "}}");
}

static char *put_sample(char *p, const struct chrome *chrome, const struct evsched_event *event)
{
	struct names names = {};
	const struct part part = part_of(event, &chrome->loop->notes, &names);

	p = begin(p, chrome, "i", TRACK_SCHEDULER, event->time,
		  escape_label(trace_state_name(event->kind), ESCAPE_JSON).text);
	p = escape(put(p, ",\"cat\":\"sample\",\"s\":\"t\",\"args\":{\"in\":"),
		   part_place(&part).text, sizeof(struct stack_words), ESCAPE_JSON);
	names_free(&names);
	return put(p, "}}");
}

static char *put_turn(char *p, const struct chrome *chrome, struct evsched_event *turn,
		      uint64_t end)
{
	if (!turn->type)
		return p;
	turn->type = 0;
	p = begin_slice(p, chrome, TRACK_TURNS, turn->time, end, "\"turn\"");
	return put(put_number(put(p, ",\"cat\":\"turn\",\"args\":{\"turn\":"), turn->id), "}}");
}

static char *put_unfinished(char *p, const struct chrome *chrome, uint64_t end)
{
	const struct queues *queues = &((const struct loop_state *)chrome->loop->state)->queues;

	if (!queues->running)
		return p;
	return put_callback(p, chrome, &queues->started, event_start(&queues->started), end);
}

static void put_event(void *arg, struct trace_loop *loop, const struct evsched_event *event)
{
	struct chrome *chrome = arg;
	struct loop_state *state = loop->state;
	char text[LINES_MAX], *p = text;
	struct pending item;
	struct frame frame;

	chrome->loop = loop;
	if (event->time > state->now && event->type < TRACE_EV_SCHED) {
		p = put_depths(p, chrome, state);
		state->now = event->time;
	}
	if (frame_step(&state->frame, event, &frame))
		p = put_frame(p, chrome, &frame);
	if (event_is_step(event) && event->type != EVSCHED_EV_END)
		p = put_unfinished(p, chrome, event->time);
	item = queues_step(&state->queues, event, chrome->trace->ordinal);

	switch (event->type) {
	case EVSCHED_EV_POST:
		p = put_post(p, chrome, event);
		break;
	case EVSCHED_EV_START:
		state->post = item.posted ? item.ordinal : 0;
		break;
	case EVSCHED_EV_END:
		p = put_callback(p, chrome, event, event_start(event), event->time);
		state->post = 0;
		break;
	case TRACE_EV_OFF_CPU:
		p = put_off_cpu(p, chrome, event);
		break;
	case TRACE_EV_SAMPLE:
		p = put_sample(p, chrome, event);
		break;
	case TRACE_EV_TURN:
		state->turn = *event;
		break;
	case TRACE_EV_TURN_END:
		p = put_turn(p, chrome, &state->turn, event->time);
		break;
	case EVSCHED_EV_GAP:
	case TRACE_EV_SCHED_GAP:
		p = begin(p, chrome, "i", TRACK_CALLBACKS, state->now, "\"events lost\"");
		p = put(put_number(put(p, ",\"s\":\"p\",\"args\":{\"lost\":"), event->value), "}}");
		state->post = 0;
		break;
	}
	send(chrome, text, p);
}

static void put_name(const struct chrome *chrome, const char *of, enum track track,
		     const char *name)
{
	char text[LINES_MAX], *p = begin(text, chrome, "M", track, 0, of);

	p = escape(put(p, ",\"args\":{\"name\":"), name, sizeof(struct loop_words), ESCAPE_JSON);
	send(chrome, text, put(p, "}}"));
}

static void begin_loop(void *arg, struct trace_loop *loop)
{
	static const char *const tracks[TRACKS] = {
		[TRACK_CALLBACKS] = "callbacks", [TRACK_FRAMES] = "frames",
		[TRACK_POSTS] = "posts",	 [TRACK_SCHEDULER] = "off the CPU",
		[TRACK_TURNS] = "turns",
	};
	struct loop_state *state = loop->state;
	struct chrome *chrome = arg;

	queues_init(&state->queues);
	state->origin = loop->identity.flags & EVSCHED_F_VIRTUAL ? 0 : chrome->origin;
	/* Viewers take a thread's id to be unique among all processes. */
	for (enum track track = TRACK_CALLBACKS; track < TRACKS; track++)
		state->place_length = snprintf(state->places[track], sizeof(state->places[track]),
					       "\",\"pid\":%u,\"tid\":%u%05u,\"ts\":",
					       loop->stream + 1, track, loop->stream + 1);
	chrome->loop = loop;
	put_name(chrome, "\"process_name\"", TRACK_CALLBACKS,
		 trace_loop_words(chrome->trace, loop).text);
	for (enum track track = TRACK_CALLBACKS; track < TRACKS; track++)
		put_name(chrome, "\"thread_name\"", track, tracks[track]);
}

static void end_loop(void *arg, struct trace_loop *loop)
{
	struct loop_state *state = loop->state;
	struct chrome *chrome = arg;
	char text[LINES_MAX], *p;

	chrome->loop = loop;
	p = put_unfinished(put_depths(text, chrome, state), chrome, loop->last);
	p = put_turn(p, chrome, &state->turn, loop->last);
	if (state->frame.opening.type)
		p = put_frame(p, chrome, &state->frame);
	send(chrome, text, p);
	queues_clear(&state->queues);
}

/* Loops on the real clock share an origin, so that they line up. */
static void find_origin(void *arg, struct trace_loop *loop,
			const struct evsched_event *event __attribute__((unused)))
{
	struct chrome *chrome = arg;

	if (!(loop->identity.flags & EVSCHED_F_VIRTUAL))
		chrome->origin = min_u64(chrome->origin, loop->origin);
}

void write_chrome(struct trace *trace, struct output *out)
{
	static const struct trace_visitor visitor = {
		.state_size = sizeof(struct loop_state),
		.begin = begin_loop,
		.event = put_event,
		.end = end_loop,
	};
	struct chrome chrome = { .trace = trace, .file = out->file, .origin = UINT64_MAX };

	trace_walk(trace, &(struct trace_visitor){ .event = find_origin }, &chrome);
	fprintf(out->file,
		"{\"displayTimeUnit\":\"ns\",\"otherData\":{\"lost\":%" PRIu64 ",\"complete\":%s},"
		"\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\","
		"\"args\":{\"sort_index\":0}}",
		trace->lost, trace_is_complete(trace) ? "true" : "false");
	trace_walk(trace, &visitor, &chrome);
	fputs("\n]}\n", out->file);
}
