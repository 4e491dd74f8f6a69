/* SPDX-License-Identifier: GPL-2.0 */
/* The first walk through a trace: its totals, its histograms and the waits worth explaining. */
#ifndef TRACE_SURVEY_H
#define TRACE_SURVEY_H

#include "hist.h"
#include "reader.h"
#include "wait.h"

#define SURVEY_LABELS_MAX 1000

struct label_times {
	struct {
		uint64_t queue_from_1;
		char label[EVSCHED_LABEL_SIZE];
	} key;
	struct times *times;
};

/* The longest waits, and once the survey is done, in that order. */
struct ranking {
	struct wait *waits;
	size_t count;
	uint64_t floor; /* the shortest of them, if there is no room for more */
};

/**
 * struct survey - the caller sets the first four members and zeroes the rest
 * @limit: how many waits, and how many missed frames or long turns, to keep
 * @per_label: how many of those waits may have one label; 0 for any number
 * @only: the id of the only item to keep, however its wait ended; or 0
 * @label: likewise, the only label to keep; or NULL
 * @items: the waits of items
 * @missed: the missed frames, or the long turns of an attached program
 * @names: the names and stacks that those refer to
 * @queues: the times of each queue's callbacks
 * @labels: those of the first SURVEY_LABELS_MAX labels, by falling total run time
 * @label_count: the length of @labels
 * @unlisted: callbacks of further labels
 * @turns: from each turn's wake-up to its start, and from there to its end
 * @frames: the time from each frame's vsync to its end
 * @frames_missed: frames that were not done by the next vsync
 * @vsyncs_missed: vsyncs that passed while a frame was due
 * @callbacks: callbacks that ended
 * @cancelled: items that ended unrun
 * @waiting: items that were pending at the end
 * @unfinished: the start of a callback whose end is not in the trace, or zeros
 * @busy: time spent in callbacks
 * @length: time traced, summed over the loops
 * @elapsed: from the first event to the last; loops that run at once count once
 */
struct survey {
	size_t limit;
	size_t per_label;
	uint64_t only;
	const char *label;
	struct ranking items;
	struct ranking missed;
	struct names names;
	struct times queues[QUEUES];
	struct label_times *labels;
	size_t label_count;
	uint64_t unlisted;
	struct times turns;
	struct hist frames;
	uint64_t frames_missed;
	uint64_t vsyncs_missed;
	uint64_t callbacks;
	uint64_t cancelled;
	uint64_t waiting;
	struct evsched_event unfinished;
	uint64_t busy;
	uint64_t length;
	uint64_t elapsed;
};

/* The items, and after them the frames or turns. */
static inline size_t survey_wait_count(const struct survey *survey)
{
	return survey->items.count + survey->missed.count;
}

static inline bool survey_is_narrow(const struct survey *survey)
{
	return survey->only || survey->label;
}

/*
 * Surveys the trace, then walks it again to explain each wait that it kept. The missed frames
 * then follow the items in one array.
 */
void survey_trace(struct survey *survey, struct trace *trace);
void survey_free(struct survey *survey);

#endif
