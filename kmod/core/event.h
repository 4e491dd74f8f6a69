/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The one way from a slot or a note, which are hostile, to an event. */
#ifndef EVSCHED_CORE_EVENT_H
#define EVSCHED_CORE_EVENT_H

#include "internal.h"

/* What follows a label's NUL is whatever its sender left there, and goes no further. */
static __always_inline void evs_copy_label(char *to, const char *label)
{
	const u64 *from = (const u64 *)label;

	memset(to, 0, EVSCHED_LABEL_SIZE);
#pragma GCC unroll 4
	for (unsigned int i = 0; i < EVSCHED_LABEL_SIZE / 8; i++) {
		u64 word = evs_little_endian(evs_load(from[i]));
		u64 nuls = (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL;

		word = evs_little_endian(nuls ? word & (nuls - 1) & ~nuls : word);
		memcpy(to + i * sizeof(word), &word, sizeof(word));
		if (nuls)
			return;
	}
	to[EVSCHED_LABEL_SIZE - 1] = 0;
}

#define EVS_SLOT_FLAGS                                                         \
	(EVSCHED_F_TIMER | EVS_REPEATS | EVSCHED_F_KEYED | EVSCHED_F_OUTSIDE | \
	 EVSCHED_F_TIMED_OUT | EVSCHED_F_APPROX | EVSCHED_F_NOTIFY | EVSCHED_F_UNREF)

/*
 * Reads each field once, and fills in all but the event's seq, loop, pid and uid. Says whether the
 * result may be passed on.
 */
static __always_inline bool evs_read_slot(const struct evsched_slot *slot, u64 id, u8 type,
					  u64 time, struct evsched_event *event)
{
	u16 flags = evs_shown_flags(evs_load(slot->flags)) & EVS_SLOT_FLAGS;

	/* Field by field: zeroing it all first would cost as much again. */
	event->time = time;
	event->id = id;
	event->parent = flags & EVSCHED_F_OUTSIDE ? 0 : evs_load(slot->parent);
	event->due = evs_due_in(slot);
	event->value = flags & EVSCHED_F_INTERVAL ? evs_min(evs_load(slot->period), EVS_NEVER) : 0;
	event->payload = evs_load(slot->payload);
	event->missed = 0;
	event->flags = flags;
	event->type = type;
	event->kind = evs_load(slot->kind);
	event->prio = evs_load(slot->prio);
	memset(event->pad, 0, sizeof(event->pad));
	evs_copy_label(event->label, slot->label);
	return evs_level_of(event->kind, event->prio) ||
	       (event->kind == EVSCHED_PAINT && !event->prio);
}

#endif
