/* SPDX-License-Identifier: GPL-2.0 */
/* One wait, and the shares of it that add up to the whole, in bounded memory. */
#ifndef TRACE_WAIT_H
#define TRACE_WAIT_H

#include "parts.h"
#include "reader.h"
#include "util/table.h"

/* What the loop was doing. */
enum activity {
	ACTIVITY_CALLBACK = 1, /* or a turn of an attached loop */
	ACTIVITY_WAKEUP, /* it had been woken, and did not run yet */
	ACTIVITY_TIMER, /* it slept past a deadline */
	ACTIVITY_HELD, /* it slept, because the contract did not let the item run yet */
	ACTIVITY_LATE_POST, /* the item had not been posted yet */
	ACTIVITY_LOST,
	ACTIVITY_BETWEEN, /* it was in no callback, and not waiting for work */
	ACTIVITY_UNSEEN, /* the trace had not begun */
	ACTIVITY_BRIEF_TURNS, /* turns that were too short to be recorded */
	ACTIVITY_UNSERVED,
	ACTIVITY_POOL, /* a thread waited for work, and another had been handed the item */
	ACTIVITIES
};

/* Which callbacks a share sums. */
enum summed {
	SUMMED_BY_LABEL,
	SUMMED_BY_SENDER,
	SUMMED_ALL
};

/* Each turn has a share of its own, until the small ones are summed. Its label is the command. */
struct share_key {
	uint8_t activity;
	uint8_t summed;
	uint8_t kind;
	uint8_t outside;
	uint32_t pid;
	uint64_t tid;
	uint64_t turn;
	char label[EVSCHED_LABEL_SIZE];
};

/**
 * struct share - the part of a wait that went to one activity
 * @key: the activity, and for callbacks which
 * @ns: the whole share, which is the sum of @parts once the wait is settled
 * @count: the callbacks in it
 * @parts: what the thread was doing meanwhile
 * @largest: if labels are summed, the one with the most time
 * @largest_ns: that time
 */
struct share {
	struct share_key key;
	uint64_t ns;
	uint64_t count;
	struct parts parts;
	char largest[EVSCHED_LABEL_SIZE];
	uint64_t largest_ns;
};

enum wait_outcome {
	WAIT_STARTED,
	WAIT_PENDING,
	WAIT_CANCELLED,
	WAIT_DROPPED,
	WAIT_FRAME,
	WAIT_TURN,
	WAIT_OPEN_TURN
};

/**
 * struct wait - an item's wait, a missed frame from its vsync to its end, or a long turn
 * @outcome: how it ended
 * @loop: its loop
 * @event: the item, the frame or the turn
 * @peer: who is at the other end of an attached loop's file, or NULL
 * @file: that file's name where the label has only its end, or NULL
 * @ordinal: where in the trace an item's @event is
 * @from: when it began
 * @ns: its length
 * @late_post: as in &struct pending
 * @inward: it is of an attached program's file that is no socket
 * @table: its shares, until it is settled
 * @charged: their sum
 * @lost: events that were lost during it
 * @unsplit: some of those were the scheduler's, so time on the CPU is not known
 * @shares: once it is settled, its shares by falling time
 * @share_count: their number
 */
struct wait {
	enum wait_outcome outcome;
	const struct trace_loop *loop;
	struct evsched_event event;
	const char *peer;
	const char *file;
	uint64_t ordinal;
	uint64_t from;
	uint64_t ns;
	uint64_t late_post;
	bool inward;
	struct table table;
	uint64_t charged;
	uint64_t lost;
	bool unsplit;
	struct share *shares;
	size_t share_count;
};

static inline bool wait_is_of_item(const struct wait *wait)
{
	return wait->outcome < WAIT_FRAME;
}

/* Adds @part and @count callbacks to a share. No wait is charged more than its length. */
void wait_charge(struct wait *wait, const struct share_key *key, struct part part,
		 unsigned int count);

/* Sums the small shares and sorts all. What was not charged becomes ACTIVITY_UNSEEN. */
void wait_settle(struct wait *wait);
void wait_free(struct wait *wait);

#endif
