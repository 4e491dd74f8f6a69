// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "attach.h"
#include "follow.h"
#include "util/stop.h"
#include "vigil.h"

#define DURATION_DEFAULT (5 * EVSCHED_SEC)
/* How long a storm of jobs, or a thread outside its loop, must be seen to go on. */
#define GRACE (200 * EVSCHED_MSEC)
/* The scheduler probe needs a few samples of a callback that hangs. */
#define SAMPLING (50 * EVSCHED_MSEC)

static bool in_one_callback(const struct vigil *vigil)
{
	return vigil->running.type && !event_in_checkpoint(&vigil->running);
}

static bool ends_last_wait(const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_CANCEL)
		return !(event->flags & EVSCHED_F_STALE);
	return (event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_RUNNING) &&
	       !(event->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH));
}

static void judge(struct vigil *vigil, const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_RUNNING) {
		vigil->running = *event;
		vigil->stuck = event->value;
		vigil->suspect = true;
	} else if (event->type == EVSCHED_EV_WAITING) {
		/* A healthy loop may hold frame and idle requests for long. */
		if (in_one_callback(vigil) || event->due > event->time ||
		    (event->kind != EVSCHED_TASK && !event_in_checkpoint(event)))
			return;
		vigil->stuck = max_u64(vigil->stuck, event->time - event->due);
		vigil->suspect = true;
	} else if (event_is_step(event)) {
		vigil->suspect &= event_in_checkpoint(event) && !in_one_callback(vigil);
		if (event->id != vigil->running.id || event->type == EVSCHED_EV_END)
			vigil->running.type = 0;
	}
	if (vigil->id && event->id == vigil->id && ends_last_wait(event))
		stop_request();
}

static void take(const struct evsched_event *events, size_t count, void *arg)
{
	struct vigil *vigil = arg;
	const uint64_t watched = monotonic_now() - vigil->began;

	streams_add(events, count, &vigil->streams);
	for (size_t i = 0; i < count; i++)
		judge(vigil, &events[i]);
	if (vigil->suspect && vigil->stuck + watched >= HUNG_AFTER &&
	    (watched >= GRACE || in_one_callback(vigil) || vigil->running.value >= HUNG_AFTER))
		vigil->hung = true;
	if ((vigil->hung && (!vigil->sampling || watched >= SAMPLING)) || vigil->streams.error)
		stop_request();
}

static struct scheduler *attach_scheduler(const struct loop_info *loop)
{
	struct scheduler *scheduler = NULL;
	struct problem problem;

	if (loop->virtual_clock)
		return NULL;
	scheduler = scheduler_attach(loop, &problem);
	if (!scheduler && geteuid())
		remark("as root, each callback's time would be split by its causes, such as on the "
		       "CPU, asleep and preempted, each with its stack");
	else if (!scheduler)
		remark("callbacks are not split by their causes: %s", problem.cause);
	return scheduler;
}

static int watch_loop(struct vigil *vigil, const char *name, uint64_t duration)
{
	struct follower follower = { .take = take, .arg = vigil, .ticks = true };
	struct loop_info loop;
	int reader, status = netlink_get(name, &loop, NULL);

	if (status)
		return status;
	follower.scheduler = attach_scheduler(&loop);
	vigil->sampling = follower.scheduler;
	status = follow_open(&reader, &loop, 0);
	if (!status) {
		if (!loop.running.type || loop.running.value < HUNG_AFTER)
			remark("watching loop '%s' for %s", loop_title(loop.name, loop.id).text,
			       time_text(duration).text);
		vigil->began = monotonic_now();
		stop_after(duration);
		status = follow(&follower, &loop, reader);
		vigil->running.value += monotonic_now() - vigil->began;
		close(reader);
	}
	scheduler_free(follower.scheduler);
	if (vigil->hung && !thread_read(&vigil->thread, loop.tid))
		vigil->thread.state = 0;
	return status;
}

/* A turn that hangs ends the watch at once only if it did so before we came. */
static void take_attached(const struct evsched_event *events, size_t count, void *arg)
{
	struct vigil *vigil = arg;

	streams_add(events, count, &vigil->streams);
	for (size_t i = 0; i < count; i++) {
		const struct evsched_event *event = &events[i];

		if (event->type == TRACE_EV_TURN_RUNNING &&
		    event->time - event->due >= HUNG_AFTER) {
			vigil->running = *event;
			if (event->flags & TRACE_F_AT_LEAST)
				stop_request();
		} else if (event->type == TRACE_EV_TURN_END && event->id == vigil->running.id) {
			vigil->running.type = 0;
		}
	}
	vigil->hung = vigil->running.type;
	if (vigil->streams.error)
		stop_request();
}

static int watch_program(struct vigil *vigil, uint64_t duration)
{
	struct attachment *attachment;
	int status = attach_open(&attachment, ATTACH_STALLS);

	if (status)
		return status;
	vigil->name = attach_target(attachment)->words;
	remark("attached to %s; watching for %s", vigil->name.text, time_text(duration).text);
	stop_after(duration);
	status = attach_follow(attachment, take_attached, vigil);
	attach_close(attachment);
	return status;
}

int vigil_keep(struct vigil *vigil, struct trace *trace, const char *loop)
{
	const uint64_t duration = shared.duration ?: DURATION_DEFAULT;
	int fd, err, status;

	stop_on_signals();
	status = trace_temporary(&fd);
	if (status)
		return status;
	err = recorder_adopt(&vigil->streams.root, dup(fd));
	if (!err) {
		status = loop ? watch_loop(vigil, loop, duration) : watch_program(vigil, duration);
		err = streams_close(&vigil->streams);
	}
	if (err == -E2BIG)
		remark("a trace has room for %d loops, so the watch ended early",
		       TRACE_STREAMS_MAX);
	else if (err)
		status = fail(STATUS_LACKING, "cannot keep the events in a temporary file: %s",
			      strerror(-err));
	if (status) {
		close(fd);
		return status;
	}
	lseek(fd, 0, SEEK_SET);
	return trace_adopt(trace, must(fdopen(fd, "r")), loop ?: vigil->name.text);
}
