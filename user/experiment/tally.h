/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the events of one loop into figures. The times are the engine's, as in a trace. */
#ifndef EXPERIMENT_TALLY_H
#define EXPERIMENT_TALLY_H

#include "feed.h"
#include "report/result/result.h"
#include "trace/queues.h"
#include "util/table.h"

/* An item that was posted and has not started. @key is its id. */
struct posted {
	uint64_t key;
	uint64_t due;
	uint32_t section;
	uint32_t flags;
};

/**
 * struct tally - set the first six members and @pending, and zero the rest
 * @workload: the workload
 * @loop: the index of the loop
 * @board: has the origin and the end of the warm-up
 * @labels: a row for each section; only those of this loop are written
 * @row: the loop's row
 * @end: callbacks that start later are not measured; see tally_cut()
 * @cut: the work of the callback that ran at @end was cut short
 * @last: when the latest callback ended
 * @period: the frame period
 * @vsync: that of the latest frame; before any, the origin of the frame clock
 * @has_vsync: a frame has been requested
 * @opened: when the latest frame opened
 * @frame: that frame
 * @frame_missed: the vsyncs that it missed before it opened
 * @drawer: the row of its latest frame callback, or NULL
 * @lost: events that never arrived
 * @pending: what waits; TABLE_OF(struct posted)
 */
struct tally {
	const struct workload *workload;
	unsigned int loop;
	const struct board *board;
	struct row *labels;
	struct row *row;
	atomic_ullong end;

	atomic_bool cut;
	uint64_t last;
	uint64_t period;
	uint64_t vsync;
	bool has_vsync;
	uint64_t opened;
	struct frame frame;
	uint64_t frame_missed;
	struct row *drawer;
	uint64_t lost;
	struct table pending;
};

void tally_event(struct tally *tally, const struct evsched_event *event);

/* Ends the measurement early, from any thread. */
void tally_cut(struct tally *tally, uint64_t when);

/* Once the loop and its senders have ended: counts what never started, and frees the tally. */
void tally_unsent(struct tally *tally, struct feed *feed);
void tally_finish(struct tally *tally);

#endif
