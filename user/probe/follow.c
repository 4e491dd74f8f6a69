// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <evsched.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "follow.h"
#include "trace/events.h"
#include "util/loop.h"
#include "util/message.h"
#include "util/stop.h"

#define BATCH 2048
/* A reader that waited in poll() for every event would cost the loop a wake-up for each. */
#define NAP  (4 * EVSCHED_MSEC)
#define TICK (50 * EVSCHED_MSEC)

struct following {
	struct follower *follower;
	struct loop_info loop;
	uint64_t checked;
	int reader;
	size_t count;
	struct evsched_event in[BATCH];
	struct evsched_event out[BATCH];
};

static void flush(struct following *following)
{
	struct follower *follower = following->follower;

	follower->take(following->out, following->count, follower->arg);
	following->count = 0;
}

static void pass_on(struct following *following, const struct evsched_event *event)
{
	following->out[following->count++] = *event;
	if (following->count == BATCH)
		flush(following);
}

static void pass_on_scheduler(struct following *following, uint64_t until)
{
	struct scheduler *scheduler = following->follower->scheduler;
	struct evsched_event event;

	while (scheduler && scheduler_next(scheduler, until, &event))
		pass_on(following, &event);
}

static void merge_scheduler(struct following *following, size_t count)
{
	for (const struct evsched_event *event = following->in; count--; event++) {
		if (event->type == EVSCHED_EV_SLEEP || event->type == EVSCHED_EV_WAKE)
			scheduler_follow(following->follower->scheduler, event->pid, event->time);
		if (event_is_step(event))
			pass_on_scheduler(following, event->time);
		pass_on(following, event);
	}
}

/* Returns how many events it read, or a negative errno. */
static int read_batch(struct following *following)
{
	ssize_t bytes = read(following->reader, following->in, sizeof(following->in));
	struct follower *follower = following->follower;
	int count;

	if (bytes < 0)
		return errno == EAGAIN || errno == EINTR ? 0 : -errno;
	follower->gone = !bytes;
	count = bytes / sizeof(following->in[0]);
	if (!count)
		return 0;
	/* Only a reader's first record is an EVSCHED_EV_LOOP. */
	event_set_epoch(&following->in[0]);
	if (follower->scheduler)
		merge_scheduler(following, count);
	else
		follower->take(following->in, count, follower->arg);
	return count;
}

/* A loop that never sleeps has no event that says which thread runs it. */
static void check_thread(struct following *following, uint64_t now)
{
	struct scheduler *scheduler = following->follower->scheduler;

	if (!scheduler || now - following->checked < TICK || !following->loop.id)
		return;
	following->checked = now;
	if (!netlink_refresh(&following->loop, NULL))
		scheduler_follow(scheduler, following->loop.tid, now);
}

static int read_until_stopped(struct following *following)
{
	struct follower *follower = following->follower;

	while (!follower->gone && !stop_requested()) {
		uint64_t now = monotonic_now();
		int count = read_batch(following);

		if (count < 0)
			return count;
		check_thread(following, now);
		/* A step may be stamped a moment before it can be read. */
		if (!count && now > TICK)
			pass_on_scheduler(following, now - TICK);
		if (following->count || !count)
			flush(following);
		if (!count)
			stop_wait(following->reader,
				  follower->ticks || follower->scheduler ? now + TICK : STOP_NEVER);
		else if (count < BATCH / 2)
			stop_wait(-1, monotonic_now() + NAP);
	}
	return 0;
}

/* Takes what the reader held when the stop came, however fast the loop adds more. */
static int drain(struct following *following, uint64_t id, bool virtual_clock)
{
	int batches = EVSCHED_READER_BYTES_MAX / sizeof(following->in) + 1, count;
	uint64_t now;

	do {
		now = monotonic_now();
		count = read_batch(following);
	} while (count == BATCH && --batches);

	/* Only a reader that has caught up knows what the loop is doing now. */
	if (count < BATCH && !following->follower->gone) {
		if (following->follower->scheduler)
			scheduler_finish(following->follower->scheduler);
		pass_on_scheduler(following, UINT64_MAX);
		if (!virtual_clock)
			pass_on(following, &(struct evsched_event){ .type = TRACE_EV_STOP,
								    .loop = id,
								    .time = now });
	}
	flush(following);
	return count < 0 ? count : 0;
}

int follow_open(int *reader, const struct loop_info *loop, uint32_t bytes)
{
	*reader = evsched_reader_open(loop_title("", loop->id).text,
				      bytes ?: EVSCHED_READER_BYTES_MAX, EVSCHED_OPEN_NONBLOCK);
	if (*reader != -ENOSPC)
		return *reader < 0 ? loop_fail(loop_title(loop->name, loop->id).text, *reader) : 0;
	fail(STATUS_LACKING, "no room for another reader of loop '%s'",
	     loop_title(loop->name, loop->id).text);
	hint("a loop takes %d readers, and their buffers count toward the module's user_memory_mb",
	     EVSCHED_READERS_MAX);
	return STATUS_LACKING;
}

int follow(struct follower *follower, const struct loop_info *loop, int reader)
{
	struct following *following = must(calloc(1, sizeof(*following)));
	int err;

	following->follower = follower;
	following->loop = *loop;
	following->reader = reader;
	err = read_until_stopped(following) ?: drain(following, loop->id, loop->virtual_clock);
	free(following);
	if (err)
		return fail(STATUS_LACKING, "cannot read the events of loop '%s': %s",
			    loop_title(loop->name, loop->id).text, strerror(-err));
	return STATUS_OK;
}
