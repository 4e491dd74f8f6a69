/* SPDX-License-Identifier: GPL-2.0 */
/* One lane of the page's timeline: its slices, merged and written as text as they come. */
#ifndef REPORT_LANE_H
#define REPORT_LANE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json_object;

/**
 * struct slice - a callback, a turn or a stretch of time; or several neighbours
 * @from: its start, from the loop's first event
 * @to: its end
 * @label: the index of its label; of several, the longest one's
 * @wait: its wait; of several, the worst
 * @id: the item or turn that waited so long, or 0
 * @pid: the sender, or the process that held the CPU
 * @parent: the item that posted it, or the turn that it ran in
 * @poster: if that item runs repeatedly, one more than the start of the run that posted; or 0
 * @unfinished: its end is not in the trace
 * @early: how long it had run before @from
 * @bits: the bits of all its labels, for those that have one
 */
struct slice {
	uint64_t from;
	uint64_t to;
	uint64_t label;
	uint64_t wait;
	uint64_t id;
	uint64_t pid;
	uint64_t parent;
	uint64_t poster;
	bool unfinished;
	uint64_t early;
	uint32_t bits;
};

/* All zero is empty. @count slices are merged in @open, and those before it ended at @written. */
struct lane {
	struct slice open;
	uint64_t count;
	uint64_t busy;
	uint64_t longest;
	uint64_t written;
	FILE *file;
	char *text;
	size_t size;
};

/* Merges @slice with those before it while they span less than @grain. With 0 it stays alone. */
void lane_add(struct lane *lane, struct slice slice, uint64_t grain);

static inline bool lane_is_empty(const struct lane *lane)
{
	return !lane->count && !lane->file;
}

/* Moves the slices of a lane that is not empty to @object. */
void lane_finish(struct lane *lane, struct json_object *object);

#endif
