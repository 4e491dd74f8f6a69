// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The frame clock, built in or driven from outside, and the opening of frames. */
#include "item.h"

static u64 period(const struct evs_core *core)
{
	return core->settings[EVSCHED_SET_FRAME_PERIOD];
}

static bool external(const struct evs_core *core)
{
	return core->settings[EVSCHED_SET_EXTERNAL_VSYNC];
}

void evs_frame_requested(struct evs_core *core, u64 time)
{
	struct evs_frames *frames = &core->frames;

	/* The first request may be sent after a later one from a port. */
	if (!frames->restarted && !frames->open.number)
		frames->origin = evs_min(frames->origin, time);
}

void evs_restart_frame_clock(struct evs_core *core)
{
	struct evs_frames *frames = &core->frames;

	if (frames->origin == EVS_NEVER)
		return;
	frames->origin = core->now;
	frames->base = EVS_NEVER;
	frames->restarted = true;
}

static void forget_vsyncs(struct evs_frames *frames)
{
	frames->first = (struct evs_moment){ 0 };
	frames->last = frames->first;
	frames->unserved = 0;
}

/* Showing a loop counts as requesting its frames. */
void evs_frames_shown(struct evs_core *core)
{
	core->frames.shown = core->now;
	forget_vsyncs(&core->frames);
}

static u64 next_on_grid(struct evs_core *core, const struct evs_item *request)
{
	struct evs_frames *frames = &core->frames;
	u64 base = evs_max(evs_max(evs_due_of(core, request), frames->shown), frames->origin);

	if (base != frames->base) {
		u64 beats = evs_beats_missed(frames->origin, period(core), base);

		frames->base = base;
		frames->due = evs_later(frames->origin + beats * period(core), period(core));
	}
	return frames->due;
}

static bool follows(const struct evs_core *core, struct evs_moment vsync,
		    const struct evs_item *request)
{
	return evs_before(evs_due_of(core, request), request->order, vsync.time, vsync.order);
}

static u64 first_from_outside(struct evs_core *core, const struct evs_item *request)
{
	struct evs_frames *frames = &core->frames;

	if (!follows(core, frames->last, request))
		return EVS_NEVER;
	if (!follows(core, frames->first, request)) {
		frames->first = frames->last;
		frames->unserved = 0;
	}
	return frames->first.time;
}

/* The first vsync after the oldest request, or EVS_NEVER. */
u64 evs_frame_due(struct evs_core *core)
{
	const struct evs_item *request = evs_first(core, EVSCHED_LEVEL_FRAME);

	if (!request || core->settings[EVSCHED_SET_HIDDEN])
		return EVS_NEVER;
	return external(core) ? first_from_outside(core, request) : next_on_grid(core, request);
}

/* Counts each vsync after @due and up to @until, once. An outside vsync is counted as it comes. */
static void miss_vsyncs(struct evs_core *core, u64 due, u64 until)
{
	u64 from = evs_max(core->frames.counted, due), missed;

	if (external(core) || from >= until)
		return;
	missed = evs_beats_missed(from, period(core), until);
	core->frames.counted = from + missed * period(core);
	core->counters.missed_frames += missed;
}

/* A frame that ends right at a vsync is in time. */
static void miss_overrun(struct evs_core *core)
{
	if (core->frames.running && core->now)
		miss_vsyncs(core, core->frames.open.time, core->now - 1);
}

/* Rule 4: a vsync is missed if it passes while a frame is overdue or still running. */
u64 evs_missed_frames(struct evs_core *core)
{
	miss_overrun(core);
	miss_vsyncs(core, evs_frame_due(core), core->now);
	return core->counters.missed_frames;
}

/* A frame ends with the checkpoint of its last callback. */
void evs_end_frame_if_done(struct evs_core *core)
{
	if ((core->listed | core->held) & (EVS_CHECKPOINT | EVS_BIT(EVSCHED_LEVEL_IN_FRAME)))
		return;
	miss_overrun(core);
	core->frames.running = false;
}

int evs_vsync(struct evs_core *core)
{
	struct evs_frames *frames = &core->frames;
	bool counts;

	if (!external(core))
		return -EINVAL;
	counts = evs_frame_due(core) != EVS_NEVER;
	frames->last = (struct evs_moment){ core->now, 2 * evs_new_outside_ids(core, 1) };
	core->counters.missed_frames += counts || frames->running;
	if (counts) {
		frames->unserved++;
	} else {
		frames->first = frames->last;
		frames->unserved = 0;
	}
	if (evs_frame_due(core) != EVS_NEVER)
		evs_ask_for_enter(core);
	else
		evs_show(core, EVSCHED_STATUS_STAMP);
	return 0;
}

u32 evs_frame_ready(struct evs_core *core)
{
	u64 due = evs_frame_due(core);

	if (due > core->now)
		return 0;
	if (core->now - due >= period(core) || (external(core) && core->frames.unserved))
		return EVS_BIT(EVSCHED_LEVEL_LATE_FRAME);
	return EVS_BIT(EVSCHED_LEVEL_FRAME);
}

/* When the requested frame falls due or, after that, becomes late. */
u64 evs_frame_deadline(struct evs_core *core)
{
	u64 time = evs_frame_due(core);

	if (time <= core->now)
		time = evs_later(time, period(core));
	return time > core->now ? time : EVS_NEVER;
}

bool evs_frame_owes_task(const struct evs_core *core)
{
	return core->frames.open.number && evs_ran(core, EVS_TASKS) == core->frames.tasks_before;
}

static void queue_paint(struct evs_core *core)
{
	struct evs_item *paint = &core->frames.paint;
	u64 id = evs_new_outside_ids(core, 1);

	core->shared->paint = (struct evsched_slot){ .label = "paint",
						     .kind = EVSCHED_PAINT,
						     .flags = EVSCHED_F_STAMPED,
						     .id = id,
						     .due = core->frames.first_vsync };
	*paint = (struct evs_item){ .order = 2 * id,
				    .type = EVS_PAINT,
				    .level = EVSCHED_LEVEL_FRAME,
				    .state = EVS_QUEUED };
	core->counters.paints++;
	evs_append(core, EVSCHED_LEVEL_IN_FRAME, paint);
	evs_posted(core, paint, core->now);
}

/* Rule 3: all that was requested so far runs, with one timestamp, and then the paint. */
void evs_open_frame(struct evs_core *core)
{
	struct evs_frames *frames = &core->frames;
	struct evsched_frame *frame = &frames->open;
	/* It was due a moment ago, but the owner can rewrite the time of its request. */
	u64 due = evs_min(evs_frame_due(core), core->now);

	if (external(core)) {
		frame->missed = frames->unserved;
		frame->time = frames->last.time;
		forget_vsyncs(frames);
	} else {
		frame->missed = evs_beats_missed(due, period(core), core->now);
		frame->time = due + frame->missed * period(core);
	}
	frame->number++;
	frame->deadline = evs_later(frame->time, period(core));
	core->shared->frame = *frame;
	miss_vsyncs(core, due, core->now);
	frames->running = true;
	frames->first_vsync = due;
	frames->tasks_before = evs_ran(core, EVS_TASKS);

	if (evs_recorded(core)) {
		struct evsched_event event = {
			.type = EVSCHED_EV_FRAME,
			.kind = EVSCHED_FRAME,
			.time = core->now,
			.id = frame->number,
			.due = due,
			.value = period(core),
			.missed = evs_saturate(frame->missed),
		};

		evs_emit(core, &event, NULL);
	}
	evs_move_list(core, EVSCHED_LEVEL_FRAME, EVSCHED_LEVEL_IN_FRAME);
	if (core->settings[EVSCHED_SET_PAINT])
		queue_paint(core);
}
