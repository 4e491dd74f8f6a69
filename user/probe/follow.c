// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <evsched.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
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
/* Two looks at a loop that has hung come before a test for hangs can hold. */
#define LOOK (HUNG_AFTER / 2)

struct following {
	struct follower *follower;
	struct loop_info loop;
	uint64_t checked;
	uint64_t latest; /* the time of the last event that was read */
	bool stalled;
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
	following->latest = following->in[count - 1].time;
	/* Only the first record of a read is ever an EVSCHED_EV_LOOP. */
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

/* Whether the loop has started nothing since the last look, though something runs or is due. */
static bool is_stalled(struct loop_info *loop)
{
	const uint64_t ran = sum_of_kinds(loop->ran);
	struct loop_pending pending;

	if (!loop->id || netlink_refresh(loop, NULL) || !loop->id)
		return true;
	if (sum_of_kinds(loop->ran) != ran)
		return false;
	if (loop->running.type || !sum_of_kinds(loop->waiting))
		return loop->running.type;
	return netlink_refresh(loop, &pending) ||
	       (pending.count && pending.items[0].due <= loop->now);
}

/* Says whether a flight recorder must be read, after waiting a while for that. */
static bool await_flight(struct following *following, uint64_t now)
{
	if (now - following->checked >= LOOK) {
		following->checked = now;
		following->stalled = is_stalled(&following->loop);
	}
	return following->stalled || following->follower->wants_all ||
	       stop_wait(following->reader, following->checked + LOOK);
}

static int read_until_stopped(struct following *following)
{
	struct follower *follower = following->follower;

	while (!follower->gone && !stop_requested()) {
		uint64_t now = monotonic_now();
		int count;

		if (follower->thresholds && !await_flight(following, now))
			continue;
		count = read_batch(following);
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

/*
 * Takes what the reader holds, however fast the loop adds more. Returns 1 if it has caught up, as
 * of @now, else 0 or a negative errno.
 */
static int catch_up(struct following *following, uint64_t *now)
{
	/* A flight recorder's notes give up to two events each. */
	int batches = (following->follower->thresholds ? 3 : 1) * EVSCHED_READER_BYTES_MAX /
			      sizeof(following->in) +
		      1;
	bool more;

	*now = monotonic_now();
	do {
		int count;

		if (!following->follower->thresholds)
			*now = monotonic_now();
		count = read_batch(following);
		if (count < 0)
			return count;
		more = following->follower->thresholds ? count && stop_wait(following->reader, 0) :
							 count == BATCH;
	} while (more && --batches);
	*now = max_u64(*now, following->latest);
	return !more;
}

static int drain(struct following *following, uint64_t id, bool virtual_clock)
{
	uint64_t now;
	/* A flight recorder gives the present only once all up to its latest trip has been read. */
	bool tripped = following->follower->thresholds && stop_wait(following->reader, 0);
	int caught_up = tripped ? catch_up(following, &now) : 1;

	if (caught_up > 0)
		caught_up = catch_up(following, &now);
	/* Only a reader that has caught up knows what the loop is doing now. */
	if (caught_up > 0 && !following->follower->gone) {
		if (following->follower->scheduler)
			scheduler_finish(following->follower->scheduler);
		pass_on_scheduler(following, UINT64_MAX);
		if (!virtual_clock)
			pass_on(following, &(struct evsched_event){ .type = TRACE_EV_STOP,
								    .loop = id,
								    .time = now });
	}
	flush(following);
	return caught_up < 0 ? caught_up : 0;
}

int follow_open(int *reader, const struct loop_info *loop, uint32_t bytes)
{
	*reader = evsched_reader_open(loop_title("", loop->id).text,
				      bytes ?: EVSCHED_READER_BYTES_MAX, EVSCHED_OPEN_NONBLOCK);
	if (*reader != -ENOSPC)
		return *reader < 0 ? loop_fail(loop_title(loop->name, loop->id).text, *reader) : 0;
	fail(STATUS_LACKING, "no room for another reader of loop '%s'",
	     loop_title(loop->name, loop->id).text);
	hint("a loop takes %d readers, and their buffers count toward the module's user_reader_mb",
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
	following->checked = follower->thresholds ? monotonic_now() : 0;
	if (follower->thresholds && ioctl(reader, EVSCHED_IOC_FLIGHT, follower->thresholds))
		err = -errno;
	else
		err = read_until_stopped(following) ?:
						      drain(following, loop->id, loop->virtual_clock);
	free(following);
	if (err)
		return fail(STATUS_LACKING, "cannot read the events of loop '%s': %s",
			    loop_title(loop->name, loop->id).text, strerror(-err));
	return STATUS_OK;
}
