// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A loop's events: for its own thread, and for readers elsewhere. */
#include "loop.h"

#define BATCH_EVENTS 2048
#define READ_EVENTS  128

void evl_deliver_events(struct evsched_loop *loop, bool at_once)
{
	struct evl_observer *observer = &loop->observer;
	struct evsched_event events[READ_EVENTS];
	u64 seq = evs_load(loop->shared->seq);
	size_t count;

	if (observer->batches && !at_once && seq - observer->seq < BATCH_EVENTS)
		return;
	observer->seq = seq;
	do {
		count = loop->engine->ops->read_events(loop->engine, events, READ_EVENTS);
		if (count)
			observer->fn(events, count, observer->arg);
	} while (count == READ_EVENTS);
}

int evsched_observe(struct evsched_loop *loop, evsched_observer fn, void *arg, uint32_t flags)
{
	int error = evl_unusable(loop);

	if (error || flags & ~EVSCHED_OBSERVE_BATCH)
		return error ?: -EINVAL;
	if (!fn == !loop->observer.fn)
		return fn ? -EBUSY : 0;

	if (!fn)
		evl_deliver_events(loop, true);
	error = loop->engine->ops->observe(loop->engine,
					   fn ? 2 * BATCH_EVENTS + loop->event_backlog : 0);
	if (error)
		return error;
	loop->observer = (struct evl_observer){
		.fn = fn,
		.arg = arg,
		.batches = flags & EVSCHED_OBSERVE_BATCH,
	};
	loop->journal_limit = loop->journal_tail + 1;
	if (fn)
		evl_deliver_events(loop, true);
	return 0;
}

int evsched_observe_flush(struct evsched_loop *loop)
{
	if (loop->observer.fn)
		evl_deliver_events(loop, true);
	return evl_unusable(loop);
}

int evsched_reader_open(const char *loop, uint32_t bytes, uint32_t flags)
{
	return evl_open_by_name(EVSCHED_IOC_READER, loop, bytes, flags);
}
