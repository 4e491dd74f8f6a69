// SPDX-License-Identifier: GPL-2.0
/* The model's files and their level-triggered watches, and what the contract leaves open there. */
#include "model.h"

static bool on_real_clock(void)
{
	return !(m.config.flags & EVSCHED_LOOP_VIRTUAL);
}

/* The watches of a file that wait for their turn, or else for the file. */
static unsigned int count_watches(unsigned int file, bool due)
{
	unsigned int count = 0;

	for_each_of_kind(item, EVSCHED_TASK)
		count += item->file == file && (item->due != NEVER) == due;
	return count;
}

/* A real clock has no ties, so there a wake-up is younger than all that came before it. */
void model_fill(unsigned int file, unsigned int bytes)
{
	m.bytes[file] += bytes;
	for_each_of_kind(item, EVSCHED_TASK) {
		if (item->file != file || item->due != NEVER)
			continue;
		item->due = m.clock;
		item->place = on_real_clock() ? ++m.last_id : item->id;
	}
}

unsigned int model_drain(unsigned int file, unsigned int bytes)
{
	bytes = earlier(bytes, m.bytes[file]);
	m.bytes[file] -= bytes;
	return bytes;
}

/* A watch that is still ready goes to the back of its rank as its callback ends. */
void model_watch_ran(int64_t id)
{
	struct item *item = find(id);

	if (item && (m.bytes[item->file] || item->due != NEVER)) {
		item->due = m.clock;
		item->place = ++m.last_id;
	}
}

/* If an engine has yet to poll it again, a wake-up now would give it the age of that. */
static bool has_returned_watch(unsigned int file)
{
	for_each_of_kind(item, EVSCHED_TASK)
		if (item->file == file && item->due != NEVER && item->place != item->id)
			return true;
	return false;
}

bool model_may_fill(unsigned int file, bool last)
{
	const unsigned int woken = count_watches(file, false);

	if (m.bytes[file])
		return m.bytes[file] < FILE_BYTES && !has_returned_watch(file);
	/* An engine may already have passed a drained watch over, and would then stamp it anew. */
	if (count_watches(file, true))
		return false;
	/* One wake-up reaches its watches in no given order, each at a time of its own. */
	if (woken > 1 && on_real_clock())
		return false;
	if (!woken || !m.subject->late_wake_ups)
		return true;
	/*
	 * The stamp must be the same if it is taken between this callback and the next task. On a
	 * real clock, that leaves no room for a second wake-up or the return of a watch.
	 */
	if (!last || !model_looks_at_files_next() ||
	    (on_real_clock() && (m.after_watch || m.woke == m.clock)))
		return false;
	m.woke = m.clock;
	return true;
}

/* A watch's callback and its checkpoint may drain another watch's file too late to be noticed. */
bool model_may_drain(unsigned int file)
{
	return !m.after_watch || m.watched == file || !count_watches(file, true);
}
