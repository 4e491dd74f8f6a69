// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The submission ring: the owner's posts, cancels and priority changes. */
#include "item.h"

/* Returns its level, or 0 if it is not valid. */
static __always_inline unsigned int level_if_valid(const struct evs_body *body)
{
	if ((body->id & (~(EVSCHED_ID_MAX - 1) | 1)) != 1 || body->due > EVS_NEVER ||
	    body->flags & ~EVS_OWN_FLAGS)
		return 0;
	if (body->kind != EVSCHED_TASK) {
		if (body->flags & EVS_TIMED || body->timeout > EVS_NEVER)
			return 0;
		return evs_level_of(body->kind, body->prio);
	}
	if (unlikely(body->flags & EVSCHED_F_INTERVAL) && !evs_period_valid(body->period))
		return 0;
	return evs_level_of(EVSCHED_TASK, body->prio);
}

int evs_check_own(const struct evs_body *body)
{
	return level_if_valid(body) ? 0 : -EINVAL;
}

static __always_inline int post(struct evs_core *core, struct evs_item *item,
				const struct evsched_entry *entry)
{
	struct evs_body *body = &item->body;
	bool cancelled;

	if (unlikely(item->state != EVS_FREE))
		return -EINVAL;
	evs_read_entry(body, entry);
	cancelled = body->id & EVSCHED_ID_CANCELLED;
	if (unlikely(cancelled))
		body->id &= ~EVSCHED_ID_CANCELLED;
	item->level = (u8)level_if_valid(body);
	if (unlikely(!item->level))
		return -EINVAL;

	if (!(body->flags & EVSCHED_F_TIMER))
		body->due = evs_min(body->due, core->now);
	evs_accept(core, item,
		   unlikely(core->observed) ? evs_min(evs_load(entry->posted), core->now) : 0);
	if (unlikely(cancelled))
		evs_cancel(core, item, EVSCHED_F_CANCELLED);
	return 0;
}

/* To an observer the old timer is cancelled, and a new one posted under its id. */
static __always_inline int retime(struct evs_core *core, struct evs_item *item, u64 due)
{
	if (unlikely(item->state != EVS_QUEUED))
		return item->state == EVS_NOTICE ? 0 : -EINVAL;
	if (unlikely((item->body.flags & EVS_TIMED) != EVSCHED_F_TIMER || due > EVS_NEVER))
		return -EINVAL;
	evs_emit_item(core, item, EVSCHED_EV_CANCEL, core->now);
	item->body.due = due;
	evs_emit_item(core, item, EVSCHED_EV_POST, core->now);
	if (likely(item->heap == item->level)) {
		evs_rekey(core, item, due);
	} else {
		evs_unqueue(core, item);
		evs_queue_task(core, item);
	}
	return 0;
}

static __always_inline int take(struct evs_core *core, const struct evsched_entry *entry)
{
	u32 slot = evs_load(entry->slot), op = evs_load(entry->op);
	struct evs_item *item;
	u8 prio;

	if (slot >= core->capacity)
		return -EINVAL;
	item = evs_own_slot(core, slot);
	item->doomed = false;
	if (op == EVSCHED_OP_POST)
		return post(core, item, entry);

	if (item->state == EVS_FREE || item->body.id != evs_load(entry->id))
		return -EINVAL;
	if (op == EVSCHED_OP_CANCEL) {
		evs_cancel(core, item, 0);
		return 0;
	}
	if (op == EVSCHED_OP_RETIME)
		return retime(core, item, evs_load(entry->due));
	prio = evs_load(entry->prio);
	if (op != EVSCHED_OP_PRIO || item->body.kind != EVSCHED_TASK ||
	    !evs_level_of(EVSCHED_TASK, prio))
		return -EINVAL;
	if (item->state != EVS_NOTICE)
		evs_change_prio(core, item, prio);
	return 0;
}

/* A bad entry fails alone. The lease must have been settled. */
int evs_take_submissions(struct evs_core *core)
{
	struct evsched_shared *shared = core->shared;
	u32 tail = evs_load_acquire(shared->submit_tail);
	u32 head = core->submit_head;

	if (tail - head > EVSCHED_SUBMIT_ENTRIES)
		return -EPROTO;
	for (; head != tail; head++)
		if (unlikely(take(core, &shared->submit[head % EVSCHED_SUBMIT_ENTRIES])))
			evs_store(shared->invalid, (u32)++core->counters.invalid);
	core->submit_head = head;
	evs_store(shared->submit_head, head);
	return 0;
}
