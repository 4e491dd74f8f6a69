/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The parts of the contract that the library applies too, when it runs without entering. */
#ifndef EVSCHED_CORE_ORDER_H
#define EVSCHED_CORE_ORDER_H

#include "base.h"

#define EVS_NEVER EVSCHED_TIME_MAX

#define EVS_BIT(level)	 (1U << (level))
#define EVS_UP_TO(level) ((2U << (level)) - 1)

#define EVS_SYNC       EVS_BIT(EVSCHED_LEVEL_SYNC)
#define EVS_ENTER      EVS_BIT(EVSCHED_LEVEL_ENTER)
#define EVS_CHECKPOINT (EVS_BIT(EVSCHED_LEVEL_TICK) | EVS_BIT(EVSCHED_LEVEL_JOB))
#define EVS_DUE_FRAME  (EVS_BIT(EVSCHED_LEVEL_LATE_FRAME) | EVS_BIT(EVSCHED_LEVEL_FRAME))
#define EVS_TASKS \
	(EVS_UP_TO(EVSCHED_LEVEL_BACKGROUND) & ~EVS_UP_TO(EVSCHED_LEVEL_IN_FRAME) & ~EVS_DUE_FRAME)

#define EVS_REPEATS (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH)

/* Every kind and priority that can be posted, and the level at which it waits. */
#define EVS_FOR_EACH_QUEUE(X)                                                                     \
	X(EVSCHED_TICK, 0, EVSCHED_LEVEL_TICK)                                                    \
	X(EVSCHED_JOB, 0, EVSCHED_LEVEL_JOB)                                                      \
	X(EVSCHED_TASK, EVSCHED_URGENT | EVSCHED_CONTINUATION, EVSCHED_LEVEL_URGENT_CONT)         \
	X(EVSCHED_TASK, EVSCHED_URGENT, EVSCHED_LEVEL_URGENT)                                     \
	X(EVSCHED_FRAME, 0, EVSCHED_LEVEL_FRAME)                                                  \
	X(EVSCHED_TASK, EVSCHED_NORMAL | EVSCHED_CONTINUATION, EVSCHED_LEVEL_NORMAL_CONT)         \
	X(EVSCHED_TASK, EVSCHED_NORMAL, EVSCHED_LEVEL_NORMAL)                                     \
	X(EVSCHED_TASK, EVSCHED_BACKGROUND | EVSCHED_CONTINUATION, EVSCHED_LEVEL_BACKGROUND_CONT) \
	X(EVSCHED_TASK, EVSCHED_BACKGROUND, EVSCHED_LEVEL_BACKGROUND)                             \
	X(EVSCHED_IDLE, 0, EVSCHED_LEVEL_IDLE)

#define EVS_LEVEL_ROW(kind, prio, level) [(kind)*8 + (prio)] = (level),

static const u8 evs_levels[64] = { EVS_FOR_EACH_QUEUE(EVS_LEVEL_ROW) };

/* 0 if no item can be posted with this kind and priority. */
static inline unsigned int evs_level_of(unsigned int kind, unsigned int prio)
{
	return (kind | prio) < 8 ? evs_levels[(kind * 8 + prio) % 64] : 0;
}

/* The same for a task, of whose priority only the bits that can be valid count. */
static inline unsigned int evs_task_level(unsigned int prio)
{
	return evs_levels[EVSCHED_TASK * 8 + prio % 8];
}

/* The level that runs next, or EVSCHED_LEVELS. Once jobs have begun, ticks wait for them all. */
static inline unsigned int evs_next_level(u32 ready, bool in_jobs)
{
	if (in_jobs && (ready & EVS_BIT(EVSCHED_LEVEL_JOB)))
		return EVSCHED_LEVEL_JOB;
	return evs_first_bit(ready | EVS_BIT(EVSCHED_LEVELS));
}

/* Both are at most EVS_NEVER, so the sum cannot wrap. */
static inline u64 evs_later(u64 time, u64 delay)
{
	return evs_min(time + delay, EVS_NEVER);
}

/* The same moment on a clock that is @shift ahead. */
static inline u64 evs_shifted(u64 time, s64 shift)
{
	if (time == EVS_NEVER)
		return time;
	return shift < 0 ? time - evs_min(time, -(u64)shift) : evs_later(time, shift);
}

/* The beats of a grid that have passed since the one at @due. */
static inline u64 evs_beats_missed(u64 due, u64 period, u64 now)
{
	return now < due + period ? 0 : evs_divide(now - due, period);
}

static inline u32 evs_saturate(u64 count)
{
	return (u32)evs_min(count, ~0U);
}

static inline bool evs_period_valid(u64 period)
{
	return period >= EVSCHED_INTERVAL_MIN && period <= EVS_NEVER;
}

/* A message's kind, priority and flags, from the lowest byte up. */
static inline u32 evs_traits(const struct evsched_message *message)
{
	return message->kind | message->prio << 8 | (u32)message->flags << 16;
}

#define EVS_PLAIN_TRAITS (7U << 8 | (u32)EVSCHED_F_NOTIFY << 16)

/* Whether it is a valid task, to be run once and as soon as it can. */
static inline bool evs_is_plain_task(const struct evsched_message *message)
{
	return !((evs_traits(message) & ~EVS_PLAIN_TRAITS) | message->time | message->period |
		 (u8)message->label[EVSCHED_LABEL_SIZE - 1]) &&
	       evs_task_level(message->prio);
}

/* Age: by due time, and then by creation. An item's order is twice its id. */
static inline bool evs_before(u64 time, u64 order, u64 other_time, u64 other_order)
{
	return time != other_time ? time < other_time : order < other_order;
}

/* A slot's flags as callbacks and events show them. */
static inline u16 evs_shown_flags(u16 flags)
{
	if (!(flags & (EVSCHED_F_STAMPED | EVSCHED_F_OUTSIDE)))
		flags |= EVSCHED_F_APPROX;
	return flags & ~(EVSCHED_F_STAMPED | EVSCHED_F_HANDED);
}

static inline bool evs_events_valid(u32 events)
{
	return !(events & ~(POLLIN | POLLOUT | POLLPRI | POLLRDHUP));
}

/*
 * The table needs no index: an own item lies at half its id, modulo the power of two that spanned
 * the slots in use when it was posted. So a search tries one slot for each power of two.
 */
static inline u32 evs_slot_in_span(u64 id, u32 span)
{
	return (u32)(id / 2) & (span - 1);
}

/* The own slots in which so many items leave one in eight free, in whole windows. */
static inline u32 evs_slots_for(u32 items)
{
	return ((items + items / 7 + 8) / EVSCHED_WINDOW_SLOTS + 1) * EVSCHED_WINDOW_SLOTS;
}

/* Own items that are pending, or were until a cancel from outside. */
static inline u64 evs_unstarted(const struct evsched_shared *shared)
{
	u64 sum = 0;

	for (unsigned int level = 0; level < EVSCHED_LEVELS; level++)
		sum += shared->posted[level] - shared->ran[level];
	return sum;
}

#endif
