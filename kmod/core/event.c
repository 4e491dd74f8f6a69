// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Ordering events. */
#include "event.h"

bool evs_describe(const struct evs_core *core, const struct evsched_slot *slot, u64 id, u8 type,
		  struct evsched_event *event)
{
	event->seq = 0;
	event->loop = 0;
	event->pid = 0;
	event->uid = 0;
	return evs_read_slot(slot, id, type, core->now, event);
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
	if (!evs_recorded(core))
		return;
	event->seq = ++core->journal.seq;
	if (core->journal.audience & EVS_BIT(event->type))
		evs_host_event(core, event, sender);
}

noinline void evs_emit_item(struct evs_core *core, struct evs_item *item, u8 type, u64 time,
			    u16 flags)
{
	struct evsched_event event;

	if (!evs_describe(core, evs_slot_of(core, item), evs_id_of(core, item), type, &event))
		return;
	event.time = time;
	event.flags |= flags;
	evs_emit(core, &event, evs_sender_of(item));
}

noinline void evs_emit_loop_event(struct evs_core *core, u8 type, u64 due, u64 value)
{
	struct evsched_event event = {
		.type = type, .time = core->now, .due = due, .value = value
	};

	evs_emit(core, &event, NULL);
}
