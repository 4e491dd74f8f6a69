/* SPDX-License-Identifier: GPL-2.0 */
/* One wait, and the shares of it that add up to the whole, in bounded memory. */
#ifndef TRACE_WAIT_H
#define TRACE_WAIT_H

#include "reader.h"
#include "util/table.h"

#define SHARE_HOLDERS 8

/* What the loop was doing. */
enum activity {
	ACTIVITY_CALLBACK = 1,
	ACTIVITY_WAKEUP, /* it had been woken, and did not run yet */
	ACTIVITY_TIMER, /* it slept past a deadline */
	ACTIVITY_HELD, /* it slept, because the contract did not let the item run yet */
	ACTIVITY_LATE_POST, /* the item had not been posted yet */
	ACTIVITY_LOST,
	ACTIVITY_BETWEEN, /* it was in no callback, and not waiting for work */
	ACTIVITY_UNSEEN, /* the trace had not begun */
	ACTIVITIES
};

/* What its thread was doing meanwhile, if it was not runnable behind a holder. */
enum spent {
	SPENT_UNSPLIT,
	SPENT_CPU,
	SPENT_ASLEEP,
	SPENT_WAYS
};

/* Which callbacks a share sums. */
enum summed {
	SUMMED_BY_LABEL,
	SUMMED_BY_SENDER,
	SUMMED_ALL
};

struct share_key {
	uint8_t activity;
	uint8_t summed;
	uint8_t kind;
	uint8_t outside;
	uint32_t pid;
	char label[EVSCHED_LABEL_SIZE];
};

/* A thread that had the CPU while the loop's was runnable. An idle CPU has no name. */
struct holder {
	uint64_t ns;
	uint32_t pid;
	char name[20];
};

/**
 * struct share - the part of a wait that went to one activity
 * @key: the activity, and for callbacks which
 * @ns: the whole share: the sum of @spent, @holders and @other_holders
 * @count: the callbacks in it
 * @spent: by &enum spent
 * @holders: those who held the CPU longest; by falling time once the wait is settled
 * @other_holders: the time of the rest
 * @largest: if labels are summed, the one with the most time
 * @largest_ns: that time
 */
struct share {
	struct share_key key;
	uint64_t ns;
	uint64_t count;
	uint64_t spent[SPENT_WAYS];
	struct holder holders[SHARE_HOLDERS];
	uint64_t other_holders;
	char largest[EVSCHED_LABEL_SIZE];
	uint64_t largest_ns;
};

enum wait_outcome {
	WAIT_STARTED,
	WAIT_PENDING,
	WAIT_CANCELLED,
	WAIT_DROPPED,
	WAIT_FRAME
};

/**
 * struct wait - an item's wait, or a missed frame from its vsync to its end
 * @outcome: how it ended
 * @loop: its loop
 * @event: the item or the frame
 * @ordinal: where in the trace @event is; 0 for a frame
 * @from: when it began
 * @ns: its length
 * @late_post: as in &struct pending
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
	uint64_t ordinal;
	uint64_t from;
	uint64_t ns;
	uint64_t late_post;
	struct table table;
	uint64_t charged;
	uint64_t lost;
	bool unsplit;
	struct share *shares;
	size_t share_count;
};

/* Adds @ns and @count callbacks to a share. No wait is charged more than its length. */
void wait_charge(struct wait *wait, const struct share_key *key, enum spent spent, uint64_t ns,
		 unsigned int count);
/* The same, for time that the thread was runnable; @holder is a TRACE_EV_OFF_CPU. */
void wait_charge_holder(struct wait *wait, const struct share_key *key,
			const struct evsched_event *holder, uint64_t ns);

/* Sums the small shares and sorts all. What was not charged becomes ACTIVITY_UNSEEN. */
void wait_settle(struct wait *wait);
void wait_free(struct wait *wait);

#endif
