// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "scheduler.h"
#include "stack/memory.h"
#include "threads.h"
#include "trace/batch.h"
#include "util/stop.h"

/**
 * struct scheduler - the attached probe
 * @watch: it
 * @threads: names its stacks
 * @loop: the loop's id
 * @tid: the thread that is followed
 * @slot: that thread's place in the probe
 * @confirmed: when the loop was last known to be in that thread
 * @events: those made from the probe's records
 * @passed: how many of them have been passed on
 * @last: the time of the last record
 * @lost: the lost records of @slot that have been reported
 * @finished: no more records are taken
 */
struct scheduler {
	struct watch *watch;
	struct threads *threads;
	uint64_t loop;
	uint32_t tid;
	uint32_t slot;
	uint64_t confirmed;
	struct batch events;
	size_t passed;
	uint64_t last;
	uint64_t lost;
	bool finished;
};

static void add_gap(struct scheduler *scheduler, uint64_t from, uint64_t to, uint64_t lost)
{
	batch_add(&(struct evsched_event){ .type = TRACE_EV_SCHED_GAP,
					   .loop = scheduler->loop,
					   .due = from,
					   .time = to,
					   .value = lost },
		  1, &scheduler->events);
}

static void count_lost(struct scheduler *scheduler, uint64_t lost, uint64_t time)
{
	if (lost > scheduler->lost)
		add_gap(scheduler, scheduler->last, time, lost - scheduler->lost);
	scheduler->lost = lost;
	scheduler->last = time;
}

static void take(void *arg, const struct watch_header *header, const void *record)
{
	struct scheduler *scheduler = arg;
	const struct notes *notes;
	struct evsched_event event;

	if (header->tid != scheduler->tid)
		return;
	scheduler->slot = header->slot;
	count_lost(scheduler, header->lost, header->to);
	notes = threads_take(scheduler->threads, header, record, &event);
	if (notes)
		notes_send(notes, &event, batch_add, &scheduler->events);
	if (header->type == WATCH_JOINED)
		batch_add(&(struct evsched_event){ .type = TRACE_EV_SCHED,
						   .loop = scheduler->loop,
						   .time = header->to },
			  1, &scheduler->events);
}

static void drain(struct scheduler *scheduler)
{
	memory_refresh();
	watch_drain(scheduler->watch, monotonic_now());
}

static void find_thread(struct scheduler *scheduler, uint32_t tid)
{
	scheduler->tid = tid;
	watch_scan_tasks(scheduler->watch, WATCH_FIND, tid);
	drain(scheduler);
}

struct scheduler *scheduler_attach(const struct loop_info *loop, struct problem *problem)
{
	struct scheduler *scheduler = must(calloc(1, sizeof(*scheduler)));
	const struct watch_config config = {
		.scope = WATCH_MODULE_LOOP,
		.target = loop->id,
		.explain = true,
		.take = take,
		.arg = scheduler,
	};

	scheduler->loop = loop->id;
	if (loop->pid)
		scheduler->watch = watch_open(&config, problem);
	else
		problem_set(problem, "run this in the pid namespace of the loop, or one above it",
			    "the loop's thread cannot be seen from here");
	if (!scheduler->watch) {
		free(scheduler);
		return NULL;
	}
	scheduler->threads = threads_new(scheduler->watch);
	scheduler->confirmed = monotonic_now();
	/* A loop that has not run yet will most likely do so in the main thread. */
	find_thread(scheduler, loop->tid ?: loop->pid);
	return scheduler;
}

void scheduler_follow(struct scheduler *scheduler, uint32_t tid, uint64_t time)
{
	if (!tid || time < scheduler->confirmed || scheduler->finished)
		return;
	if (tid != scheduler->tid) {
		scheduler->events.count = scheduler->passed;
		time = monotonic_now();
		add_gap(scheduler, scheduler->confirmed, time, 0);
		find_thread(scheduler, tid);
	}
	scheduler->confirmed = time;
}

bool scheduler_next(struct scheduler *scheduler, uint64_t until, struct evsched_event *event)
{
	struct batch *events = &scheduler->events;

	if (scheduler->passed == events->count && !scheduler->finished) {
		scheduler->passed = 0;
		events->count = 0;
		drain(scheduler);
	}
	if (scheduler->passed == events->count || events->list[scheduler->passed].time > until)
		return false;
	*event = events->list[scheduler->passed++];
	return true;
}

void scheduler_finish(struct scheduler *scheduler)
{
	watch_scan_tasks(scheduler->watch, WATCH_REPORT, scheduler->tid);
	drain(scheduler);
	count_lost(scheduler, watch_slot(scheduler->watch, scheduler->slot)->loop.lost,
		   monotonic_now());
	scheduler->finished = true;
}

void scheduler_free(struct scheduler *scheduler)
{
	if (!scheduler)
		return;
	threads_free(scheduler->threads);
	watch_close(scheduler->watch);
	batch_free(&scheduler->events);
	free(scheduler);
}
