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

/* 0 if no item can be posted with this kind and priority. */
static inline unsigned int evs_level_of(unsigned int kind, unsigned int prio)
{
	static const u8 levels[64] = { EVS_FOR_EACH_QUEUE(EVS_LEVEL_ROW) };

	return (kind | prio) < 8 ? levels[(kind * 8 + prio) % 64] : 0;
}

/* The level that runs next, or EVSCHED_LEVELS. Once jobs have begun, ticks wait for them all. */
static inline unsigned int evs_next_level(u32 ready, bool in_jobs)
{
	if (in_jobs && (ready & EVS_BIT(EVSCHED_LEVEL_JOB)))
		return EVSCHED_LEVEL_JOB;
	return evs_first_bit(ready | EVS_BIT(EVSCHED_LEVELS));
}

/* The levels that go before @level once an item of it has run. */
static inline u32 evs_levels_ahead(unsigned int level)
{
	return level == EVSCHED_LEVEL_JOB ? EVS_SYNC : EVS_BIT(level) - 1;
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

/* Whether it is to run as soon as it can, once, and merges with nothing. */
static inline bool evs_is_plain(const struct evsched_message *message)
{
	return !(message->time | message->period | (message->flags & ~EVSCHED_F_NOTIFY));
}

/* The level of a message that is plain and valid, else 0. */
static inline unsigned int evs_plain_level(const struct evsched_message *message)
{
	if (!evs_is_plain(message) || message->label[EVSCHED_LABEL_SIZE - 1])
		return 0;
	return evs_level_of(message->kind, message->prio);
}

static inline struct evsched_entry *evs_pool_entry(struct evsched_shared *shared, u64 id)
{
	/* pool[id / 2 % EVSCHED_POOL_ENTRIES], without the shift. */
	size_t offset = (id & (2 * EVSCHED_POOL_ENTRIES - 2)) * (sizeof(struct evsched_entry) / 2);

	return (struct evsched_entry *)((char *)shared->pool + offset);
}

#endif
