// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One enter: settle what ran, take what was submitted, pick, and lend the result. */
#include "item.h"

int evs_enter(struct evs_core *core, u32 flags)
{
	bool inside = flags & EVSCHED_ENTER_INSIDE;
	int error;

	if (flags & ~EVSCHED_ENTER_FLAGS || (inside && !(flags & EVSCHED_ENTER_NOLEASE)))
		return -EINVAL;

	/* What the callback submitted comes before its end, and may cancel its own repeat. */
	if (core->lease_count)
		evs_settle_lease(core, inside || core->started.type == EVSCHED_EV_START);
	error = evs_take_submissions(core);
	if (!inside) {
		struct evs_item *ended = core->unfinished;

		if (core->started.type == EVSCHED_EV_START)
			evs_emit_end(core);
		core->unfinished = NULL;
		if (ended)
			evs_retire(core, ended);
	}
	core->held = evs_load(core->shared->held) & (EVS_CHECKPOINT | EVS_TASKS);
	if (unlikely(core->frames.running) && !inside)
		evs_end_frame_if_done(core);
	evs_store(core->shared->spill, 0);
	return error;
}

/* All that a probe of callbacks needs of an enter, when the library has picked from its pool. */
int evs_start_from_pool(struct evs_core *core, unsigned long flags)
{
	u64 id = evs_load(core->shared->running);
	struct evs_body body;

	if (flags & ~EVSCHED_F_APPROX || core->lease_count || core->unfinished)
		return -EINVAL;
	if (core->started.type == EVSCHED_EV_START)
		evs_emit_end(core);
	/* Whoever has begun to follow every item meanwhile has not seen this one's post. */
	if (!core->observed || evs_needs_every_item(core) ||
	    !evs_read_unsent(&body, evs_pool_entry(core->shared, id)))
		return 0;
	body.id = id;
	body.due = evs_min(body.due, core->now);
	body.flags |= flags;
	evs_emit_start(core, &body, 0);
	return 0;
}

static enum evs_step done(struct evs_core *core)
{
	evs_publish(core);
	return EVS_STEP_DONE;
}

static enum evs_step ask_for_polls(struct evs_core *core)
{
	core->polls_asked = true;
	return EVS_STEP_POLL;
}

static enum evs_step hand_over(struct evs_core *core)
{
	const struct evs_item *item = core->lease[0];

	if (unlikely(core->observed) && item && core->lease_level != EVSCHED_LEVEL_ENTER &&
	    !(item->body.flags & EVSCHED_F_STALE)) {
		const struct evs_body *body = &item->body;
		u64 missed = 0;

		if (body->flags & EVSCHED_F_INTERVAL)
			missed = evs_beats_missed(body->due, body->period, core->now);
		else if (core->lease_level == EVSCHED_LEVEL_IN_FRAME)
			missed = core->frames.open.missed;
		evs_emit_start(core, body, evs_saturate(missed));
	}
	return done(core);
}

/*
 * The next item may be in the library's pool. The library runs it from there if the status word
 * will show nothing ahead of it, and else has to send that level, to be merged by age.
 */
static enum evs_step leave_to_pool(struct evs_core *core, unsigned int level, u32 ready)
{
	if (ready & (EVS_BIT(level) | evs_levels_ahead(level)))
		evs_store(core->shared->spill, EVS_BIT(level));
	return done(core);
}

static enum evs_step wait_for_work(struct evs_core *core, u32 flags)
{
	evs_publish(core);
	if (flags & EVSCHED_ENTER_NOWAIT)
		return EVS_STEP_DONE;
	if (core->kicked) {
		core->kicked = false;
		return EVS_STEP_DONE;
	}
	if (!core->is_virtual || core->armed == EVS_NEVER)
		return EVS_STEP_SLEEP;
	core->now = core->armed;
	evs_store(core->shared->clock, core->now);
	return EVS_STEP_AGAIN;
}

static enum evs_step lend(struct evs_core *core, u32 flags)
{
	u32 ready = evs_ready(core);
	unsigned int level = evs_pick(core, ready | core->held, flags & EVSCHED_ENTER_IN_JOBS);

	if (level > EVSCHED_LEVEL_JOB) {
		if (flags & EVSCHED_ENTER_CHECKPOINT)
			return done(core);
		/* Rule 10. */
		if (flags & EVSCHED_ENTER_UNREF && !evs_kept(core))
			return done(core);
	}
	if (core->held & EVS_BIT(level))
		return leave_to_pool(core, level, ready);

	if (level == EVSCHED_LEVELS)
		return wait_for_work(core, flags);
	if (level == EVSCHED_LEVEL_ENTER && !evs_has(core, EVS_NOTICES)) {
		evs_open_inbox(core);
		level = evs_next_level(core->listed & EVS_CHECKPOINT, false);
	} else if (EVS_BIT(level) & EVS_DUE_FRAME) {
		evs_open_frame(core);
		level = EVSCHED_LEVEL_IN_FRAME;
	}
	evs_fill_lease(core, level);
	return core->poll_count ? ask_for_polls(core) : hand_over(core);
}

enum evs_step evs_step(struct evs_core *core, u32 flags)
{
	if (core->poll_count) {
		if (!core->polls_asked)
			return ask_for_polls(core);
		evs_take_polls(core);
	}
	if (core->lease_count)
		return hand_over(core);
	if (flags & EVSCHED_ENTER_NOLEASE)
		return done(core);

	if (unlikely(core->observed && core->held) && evs_needs_every_item(core)) {
		evs_store(core->shared->spill, core->held);
		return done(core);
	}
	if (unlikely(core->settings[EVSCHED_SET_POLICY] || core->heaped & EVS_BIT(EVS_SORTED)) &&
	    evs_sort_tasks(core))
		return EVS_STEP_AGAIN;
	return lend(core, flags);
}
