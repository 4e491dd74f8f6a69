// SPDX-License-Identifier: GPL-2.0
/* --trace: the loop's events, and the picture of its queues. */
#include <stdlib.h>
#include <string.h>

#include "runner.h"
#include "trace/event.h"
#include "tree.h"
#include "util/escape.h"
#include "util/numbers.h"

#define SHOWN 4 /* items of each queue */

/* The columns of the picture. A timer that falls due moves to TASKS. */
enum queue {
	TICKS,
	JOBS,
	TASKS,
	TIMERS,
	FRAME,
	IDLE,
	QUEUES
};

struct waiting {
	uint64_t id;
	uint64_t due;
	enum queue queue;
	unsigned int rank;
	char label[EVSCHED_LABEL_SIZE];
};

static struct {
	void *tree;
	size_t count;
} queues[QUEUES];
static void *by_id;

static int compare_ids(const void *left, const void *right)
{
	const struct waiting *a = left, *b = right;

	return rising(a->id, b->id);
}

static int compare_places(const void *left, const void *right)
{
	const struct waiting *a = left, *b = right;

	if (a->queue == TASKS && a->rank != b->rank)
		return rising(a->rank, b->rank);
	if ((a->queue == TASKS || a->queue == TIMERS) && a->due != b->due)
		return rising(a->due, b->due);
	return rising(a->id, b->id);
}

static void join(struct waiting *item, enum queue queue)
{
	item->queue = queue;
	must(tsearch(item, &queues[queue].tree, compare_places));
	queues[queue].count++;
}

static void leave(struct waiting *item)
{
	tdelete(item, &queues[item->queue].tree, compare_places);
	queues[item->queue].count--;
}

static unsigned int rank_of(unsigned int prio)
{
	static const unsigned int levels[EVSCHED_PRIO_MASK + 1][2] = {
		[EVSCHED_URGENT] = { EVSCHED_LEVEL_URGENT, EVSCHED_LEVEL_URGENT_CONT },
		[EVSCHED_NORMAL] = { EVSCHED_LEVEL_NORMAL, EVSCHED_LEVEL_NORMAL_CONT },
		[EVSCHED_BACKGROUND] = { EVSCHED_LEVEL_BACKGROUND, EVSCHED_LEVEL_BACKGROUND_CONT },
	};

	return levels[prio & EVSCHED_PRIO_MASK][!!(prio & EVSCHED_CONTINUATION)];
}

static void add(const struct evsched_event *event)
{
	static const enum queue homes[EVSCHED_KINDS] = {
		[EVSCHED_TICK] = TICKS,	 [EVSCHED_JOB] = JOBS,	[EVSCHED_TASK] = TIMERS,
		[EVSCHED_FRAME] = FRAME, [EVSCHED_IDLE] = IDLE, [EVSCHED_PAINT] = FRAME,
	};
	struct waiting *item = must(malloc(sizeof(*item)));

	*item = (struct waiting){ .id = event->id,
				  .due = event->due,
				  .rank = rank_of(event->prio) };
	memcpy(item->label, event->label, sizeof(item->label));
	must(tsearch(item, &by_id, compare_ids));
	join(item, homes[event->kind]);
}

static void follow(const struct evsched_event *event)
{
	struct waiting key = { .id = event->id };
	struct waiting **found = tfind(&key, &by_id, compare_ids);
	struct waiting *item = found ? *found : NULL;

	if (item)
		leave(item);
	if (item && event->type == EVSCHED_EV_PRIO) {
		item->rank = rank_of(event->prio);
		join(item, item->queue);
		return;
	}
	tdelete(&key, &by_id, compare_ids);
	free(item);
	if (event->type == EVSCHED_EV_POST || event->type == EVSCHED_EV_WAITING)
		add(event);
}

static void print_queue(FILE *out, enum queue queue)
{
	static const char *const names[] = { "ticks", "jobs", "tasks", "timers", "frame", "idle" };
	const struct waiting *item = NULL;
	size_t count = queues[queue].count;

	fprintf(out, "  %s [", names[queue]);
	for (size_t i = 0; i < count && i < SHOWN; i++) {
		item = tree_after(&queues[queue].tree, item, compare_places);
		fprintf(out, "%s%s", i ? ", " : "",
			escape_label(item->label, ESCAPE_TERMINAL).text);
	}
	if (count > SHOWN)
		fprintf(out, ", +%zu", count - SHOWN);
	fputc(']', out);
}

static void print_queues(const struct output *output, uint64_t now)
{
	FILE *out = output->file;
	struct waiting *item;

	while ((item = tree_after(&queues[TIMERS].tree, NULL, NULL)) && item->due <= now) {
		leave(item);
		join(item, TASKS);
	}
	fprintf(out, "%s%23s", colour(output, COLOUR_DIM), "waiting:");
	for (enum queue queue = 0; queue < QUEUES; queue++)
		if (queues[queue].count || queue == JOBS || queue == TASKS)
			print_queue(out, queue);
	fprintf(out, "%s\n", colour(output, COLOUR_OFF));
}

static void draw(struct event_printer *printer, const struct evsched_event *event)
{
	switch (event->type) {
	case EVSCHED_EV_END:
	case EVSCHED_EV_SLEEP:
	case EVSCHED_EV_WAKE:
		return;
	case EVSCHED_EV_POST:
	case EVSCHED_EV_WAITING:
	case EVSCHED_EV_PRIO:
	case EVSCHED_EV_START:
	case EVSCHED_EV_CANCEL:
		follow(event);
	}
	event_print(printer, event, 1);
	if (event->type == EVSCHED_EV_START)
		print_queues(printer->out, event->time);
}

void queues_print(struct event_printer *printer, const struct evsched_event *events, size_t count)
{
	for (size_t i = 0; i < count; i++)
		draw(printer, &events[i]);
}
