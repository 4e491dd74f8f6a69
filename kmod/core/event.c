// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Ordering events. */
#include "internal.h"

/* What follows a label's NUL is whatever its sender left there, and goes no further. */
static void copy_label(char *to, const u64 *from)
{
	u64 nuls = 0;

#pragma GCC unroll 4
	for (unsigned int i = 0; i < EVSCHED_LABEL_SIZE / 8; i++) {
		u64 word = 0;

		if (!nuls) {
			word = evs_little_endian(from[i]);
			nuls = (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL;
			word = evs_little_endian(word & (nuls - 1) & ~nuls);
		}
		memcpy(to + i * sizeof(word), &word, sizeof(word));
	}
	to[EVSCHED_LABEL_SIZE - 1] = 0;
}

void evs_describe(const struct evs_core *core, const struct evs_body *body, u8 type,
		  struct evsched_event *event)
{
	/* Field by field: zeroing it all first would cost as much again. */
	event->seq = 0;
	event->time = core->now;
	event->loop = 0;
	event->id = body->id;
	event->parent = body->flags & EVSCHED_F_OUTSIDE ? 0 : body->parent;
	event->due = body->due;
	event->value = body->flags & EVSCHED_F_INTERVAL ? body->period : 0;
	event->payload = body->payload;
	event->pid = 0;
	event->uid = 0;
	event->missed = 0;
	event->flags = body->flags;
	event->type = type;
	event->kind = body->kind;
	event->prio = body->prio;
	memset(event->pad, 0, sizeof(event->pad));
	copy_label(event->label, body->label);
}

void evs_describe_loop(const struct evs_core *core, struct evsched_event *event)
{
	*event = (struct evsched_event){
		.type = EVSCHED_EV_LOOP,
		.time = core->now,
		.value = core->settings[EVSCHED_SET_FRAME_PERIOD],
		.flags = core->is_virtual ? EVSCHED_F_VIRTUAL : 0,
	};
}

void evs_emit(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender)
{
	event->seq = ++core->seq;
	evs_host_event(core, event, sender);
}

void evs_emit_wanted(struct evs_core *core, const struct evs_item *item, u8 type, u64 time)
{
	struct evsched_event event;

	evs_describe(core, &item->body, type, &event);
	event.time = time;
	evs_emit(core, &event, evs_sender_of(&item->body));
}

void evs_emit_loop_event(struct evs_core *core, u8 type, u64 due, u64 value)
{
	struct evsched_event event = {
		.type = type, .time = core->now, .due = due, .value = value
	};

	evs_emit(core, &event, NULL);
}

/* The event is kept, with its sender, because the item may be gone before its callback ends. */
void evs_emit_start(struct evs_core *core, const struct evs_body *body, u32 missed)
{
	evs_describe(core, body, EVSCHED_EV_START, &core->started);
	core->started_period = core->started.value;
	core->started.value = 0;
	/* The paint does not wait for its own frame's work. */
	if (unlikely(body->kind == EVSCHED_PAINT))
		core->started.due = core->now;
	core->started.missed = missed;
	core->started_sender = evs_sender_of(body);
	if (core->started_sender)
		core->started_sender->users++;
	if (evs_host_wants(core, EVSCHED_EV_START))
		evs_emit(core, &core->started, core->started_sender);
	else
		core->seq++;
}

void evs_emit_end(struct evs_core *core)
{
	struct evsched_event *event = &core->started;

	event->type = EVSCHED_EV_END;
	event->value = core->now - event->time;
	event->time = core->now;
	if (core->observed)
		evs_emit(core, event, core->started_sender);
	if (core->settings[EVSCHED_SET_POLICY])
		evs_policy_ran(core, event);
	if (core->started_sender)
		evs_put_sender(core, core->started_sender);
}
