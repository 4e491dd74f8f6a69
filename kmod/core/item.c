// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The less usual steps in the life of an item, which ends exactly once. */
#include "item.h"

/* An own request is sent when its callback ends, perhaps after younger ones from ports. */
static void queue_request(struct evs_core *core, unsigned int list, struct evs_item *item)
{
	struct evs_link *prev = core->lists[list].prev;

	for (unsigned int i = 0; i < EVS_WORK_BATCH && prev != &core->lists[list]; i++) {
		if (evs_item_of(prev)->body.id < item->body.id)
			break;
		prev = prev->prev;
	}
	evs_insert_between(core, list, prev, prev->next, item);
}

/* An idle callback with a timeout also waits as a timer; whichever is picked first takes it. */
static void arm_timeout(struct evs_core *core, struct evs_item *item)
{
	if (item->body.timeout)
		evs_push(core, EVSCHED_LEVEL_NORMAL, item, item->body.timeout);
}

void evs_queue_other(struct evs_core *core, struct evs_item *item)
{
	item->state = EVS_QUEUED;
	switch (item->body.kind) {
	case EVSCHED_FRAME:
		queue_request(core, EVSCHED_LEVEL_FRAME, item);
		evs_frame_requested(core, item->body.due);
		break;
	case EVSCHED_IDLE:
		queue_request(core, EVS_NEXT_IDLE, item);
		arm_timeout(core, item);
		break;
	default:
		evs_append(core, item->body.flags & EVSCHED_F_OUTSIDE ? EVS_INBOX : item->level,
			   item);
	}
}

/* Takes back a leased item, with its age. Of several, the last must come first. */
void evs_requeue(struct evs_core *core, struct evs_item *item)
{
	unsigned int level = core->lease_level;

	if (EVS_BIT(level) & EVS_TASKS) {
		const struct evs_item *first = evs_first(core, item->level);

		item->state = EVS_QUEUED;
		if (first && evs_older(item, first))
			evs_prepend(core, item->level, item);
		else
			evs_queue_task(core, item);
		return;
	}
	item->state = level == EVSCHED_LEVEL_ENTER ? EVS_NOTICE : EVS_QUEUED;
	evs_prepend(core, level == EVSCHED_LEVEL_ENTER ? EVS_NOTICES : level, item);
	if (level == EVSCHED_LEVEL_IDLE)
		arm_timeout(core, item);
}

/* An interval's due time is that of the last beat that it served. */
void evs_next_beat(struct evs_core *core, struct evs_item *item)
{
	item->body.due = evs_later(item->body.due, item->body.period);
	evs_queue_task(core, item);
	evs_emit_item(core, item, EVSCHED_EV_POST, core->now);
}

static inline void take_out(struct evs_core *core, struct evs_item *item)
{
	if (unlikely(item->state == EVS_LEASED))
		core->lease[item->index] = NULL;
	else if (unlikely(item->state == EVS_RUNNING))
		core->unfinished = NULL;
	else
		evs_unqueue(core, item);
}

/* @why is 0 for the owner, EVSCHED_F_CANCELLED from outside, or EVSCHED_F_DROPPED. */
void evs_cancel(struct evs_core *core, struct evs_item *item, u16 why)
{
	struct evs_body *body = &item->body;

	take_out(core, item);
	/* A notice has been counted and reported already. */
	if (unlikely(body->flags & EVSCHED_F_CANCELLED)) {
		item->state = EVS_FREE;
		return;
	}

	body->flags |= why;
	if (why != EVSCHED_F_DROPPED)
		core->counters.cancelled++;
	evs_emit_item(core, item, EVSCHED_EV_CANCEL, core->now);

	if (unlikely(body->flags & EVSCHED_F_WATCH)) {
		body->watch->item = NULL;
		evs_host_watch_ended(core, body->watch);
	} else if (unlikely(body->flags & EVSCHED_F_OUTSIDE)) {
		if (why == EVSCHED_F_DROPPED)
			body->sender->results->dropped++;
		else
			body->sender->results->cancelled++;
	}
	evs_end(core, item);

	if (unlikely(why == EVSCHED_F_CANCELLED) && !(body->flags & EVSCHED_F_OUTSIDE)) {
		body->flags &= ~EVS_REPEATS;
		item->state = EVS_NOTICE;
		evs_append(core, EVS_NOTICES, item);
	}
}

void evs_change_prio(struct evs_core *core, struct evs_item *item, u8 prio)
{
	item->body.prio = prio;
	item->level = (u8)evs_level_of(EVSCHED_TASK, prio);
	if (item->state == EVS_QUEUED) {
		evs_unqueue(core, item);
		evs_queue_task(core, item);
	}
	evs_emit_item(core, item, EVSCHED_EV_PRIO, core->now);
}
