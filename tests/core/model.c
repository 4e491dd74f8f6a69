// SPDX-License-Identifier: GPL-2.0
/*
 * The contract (docs/contract.md) under the virtual clock, as naively as it can be written: one
 * array of pending items, searched afresh for each decision. It shares no code with the engines
 * and knows nothing of rings, pools or leases.
 */
#include <errno.h>

#include "model.h"

struct model m;
struct item items[MAX_ITEMS + 1];

void model_take_out(struct item *item)
{
	m.count--;
	m.of_kind[item->kind]--;
	m.outside -= !!item->sender;
	/* The barrier keeps this from becoming memmove(), which the sanitizers do byte by byte. */
	for (; item < items + m.count; item++) {
		item[0] = item[1];
		__asm__ volatile("" : : : "memory");
	}
	/* Vsyncs that only a cancelled request waited for count no more. */
	item = oldest_request();
	if (!item || item->id > m.last_vsync.last_id) {
		m.vsyncs = 0;
	} else if (m.vsyncs && item->id > m.first_vsync.last_id) {
		m.first_vsync = m.last_vsync;
		m.vsyncs = 1;
	}
}

/* Rule 3: the first vsync after the request. Showing the loop counts as requesting. */
static uint64_t frame_due(void)
{
	const struct item *request = oldest_request();
	uint64_t since;

	if (!request || m.hidden)
		return NEVER;
	if (m.external)
		return m.vsyncs ? m.first_vsync.time : NEVER;
	since = later(later(request->due, m.shown), m.origin);
	return m.origin + ((since - m.origin) / m.period + 1) * m.period;
}

/* The next time at which a timer, an idle callback's timeout or a frame falls due. */
static uint64_t next_deadline(void)
{
	uint64_t next = frame_due();

	for_each_of_kind(item, EVSCHED_TASK)
		next = earlier(next, item->due);
	for_each_of_kind(item, EVSCHED_IDLE)
		next = earlier(next, item->timeout);
	return next;
}

/* Rule 7: what the passing of time does to idle callbacks. */
static void catch_up(void)
{
	for_each_of_kind(item, EVSCHED_IDLE) {
		if (item->timeout <= m.clock) {
			m.of_kind[EVSCHED_IDLE]--;
			m.of_kind[EVSCHED_TASK]++;
			item->kind = EVSCHED_TASK;
			item->due = item->timeout;
			item->flags |= EVSCHED_F_TIMED_OUT;
		}
	}
}

/* Rule 1: one callback, to its end. */
static void call(struct evsched_call *callback)
{
	m.clock += EVSCHED_USEC;
	m.running = callback->id;
	m.hook_due = true;
	if (callback->kind != EVSCHED_TICK && callback->kind != EVSCHED_JOB)
		m.after_watch = callback->flags & EVSCHED_F_WATCH;
	if (callback->kind != EVSCHED_PAINT || m.hooks[EVSCHED_ON_PAINT])
		m.client->call(m.client, callback);
}

static void start(struct item *item)
{
	const struct item was = *item;
	struct evsched_call callback = { .id = was.id,
					 .parent = was.parent,
					 .payload = was.payload,
					 .due = was.due,
					 .flags = was.flags,
					 .kind = was.kind,
					 .prio = was.prio };

	m.progressed |= was.sender;
	if (was.period) {
		/* Rule 6: an interval keeps its grid. */
		callback.missed = (m.clock - was.due) / was.period;
		item->due += (callback.missed + 1ULL) * was.period;
	} else if (was.flags & EVSCHED_F_WATCH) {
		/* It keeps its id and its place in the quota. */
		item->due = NEVER;
		m.watched = was.file;
	} else {
		model_take_out(item);
		results_of(was.sender)->ran++;
	}
	if (was.kind == EVSCHED_TASK) {
		m.task_owed = false;
		m.idle_until = 0;
	} else if (was.kind == EVSCHED_FRAME) {
		callback.frame = m.frame;
		callback.due = later(was.due, m.frame_due);
	} else if (was.kind == EVSCHED_IDLE) {
		for_each_of_kind(item, EVSCHED_IDLE)
			item->next_period &= !was.next_period;
		m.idle_until = earlier(m.clock + EVSCHED_IDLE_MAX, next_deadline());
		callback.idle_until = m.idle_until;
	}
	call(&callback);
	if (was.file)
		model_watch_ran(was.id);
}

static struct item *first_of(uint8_t kind)
{
	for_each_of_kind(item, kind)
		if (!item->batch && !item->next_period)
			return item;
	return NULL;
}

/* Rule 7: an idle period runs what was requested before it began. */
static struct item *first_idle(void)
{
	if (!first_of(EVSCHED_IDLE) && m.clock >= m.idle_until)
		return next_of(EVSCHED_IDLE, items);
	return first_of(EVSCHED_IDLE);
}

static bool checkpoint_is_empty(void)
{
	return !first_of(EVSCHED_TICK) && !first_of(EVSCHED_JOB);
}

/* Rule 2. */
static void checkpoint(void)
{
	struct item *item;

	do {
		while (!m.stopped && !checkpoint_is_empty()) {
			while (!m.stopped && (item = first_of(EVSCHED_TICK)))
				start(item);
			while (!m.stopped && (item = first_of(EVSCHED_JOB)))
				start(item);
		}
		m.hook_due = false;
		if (!m.stopped && m.hooks[EVSCHED_ON_CHECKPOINT])
			m.client->checkpoint(m.client);
	} while (!m.stopped && !checkpoint_is_empty());
}

/* Between checkpoints, any tick or job is a batch's. */
static bool batch_waits(void)
{
	return m.of_kind[EVSCHED_TICK] || m.of_kind[EVSCHED_JOB];
}

/* Rule 6: the ticks and jobs of the oldest batch become the next checkpoint. */
static void admit_batch(void)
{
	unsigned int batch = 0;

	for_each_item(item) {
		batch = batch ?: item->batch;
		if (item->batch == batch)
			item->batch = 0;
	}
}

static bool goes_before(const struct item *item, const struct item *other)
{
	if (rank_of(item->prio) != rank_of(other->prio))
		return rank_of(item->prio) < rank_of(other->prio);
	return item->due != other->due ? item->due < other->due : item->place < other->place;
}

/* Rule 5: the oldest task of the best rank. Creation breaks ties. */
static struct item *best_task(void)
{
	struct item *best = NULL;

	for_each_of_kind(item, EVSCHED_TASK) {
		if (item->due <= m.clock && (!best || goes_before(item, best)))
			best = item;
	}
	return best;
}

/* Rule 4. */
static bool frame_goes_before(const struct item *task)
{
	const uint64_t due = frame_due();

	if (due > m.clock)
		return false;
	if (!task)
		return true;
	if (m.task_owed)
		return false;
	return (task->prio & EVSCHED_PRIO_MASK) != EVSCHED_URGENT || m.clock >= due + m.period ||
	       m.vsyncs > 1;
}

static void open_frame(void)
{
	m.frame_due = frame_due();
	m.frame.number++;
	m.frame.missed = m.external ? m.vsyncs - 1 : (m.clock - m.frame_due) / m.period;
	m.frame.time = m.external ? m.last_vsync.time : m.frame_due + m.frame.missed * m.period;
	m.frame.deadline = m.frame.time + m.period;
	m.paint = m.hooks[EVSCHED_ON_PAINT] ? ++m.last_id : 0;
	m.task_owed = true;
	m.vsyncs = 0;
	m.idle_until = 0;
	for_each_of_kind(item, EVSCHED_FRAME)
		item->in_frame = true;
}

static struct item *next_in_frame(void)
{
	for_each_of_kind(item, EVSCHED_FRAME)
		if (item->in_frame)
			return item;
	return NULL;
}

static bool frame_goes_on(void)
{
	return next_in_frame() || m.paint;
}

/* Rule 3: the open frame's callbacks in order, then its paint. */
static void continue_frame(void)
{
	struct item *item = next_in_frame();
	struct evsched_call paint = {
		.id = m.paint, .kind = EVSCHED_PAINT, .frame = m.frame, .due = m.frame_due
	};

	if (item) {
		start(item);
	} else {
		m.paint = 0;
		call(&paint);
	}
}

/* Rule 10. */
static bool anything_referenced(void)
{
	for_each_item(item)
		if (!(item->flags & EVSCHED_F_UNREF))
			return true;
	for (int port = 0; port < PORTS; port++)
		if (m.sender[port])
			return true;
	return false;
}

/* Whether the loop goes from the end of the running callback straight to its choice of a task. */
bool model_looks_at_files_next(void)
{
	return m.inside && !m.stopped && !m.has_budget && !batch_waits() && !frame_goes_on() &&
	       !(m.hook_due && m.hooks[EVSCHED_ON_CHECKPOINT]) &&
	       (m.dispatching || anything_referenced());
}

/* A watch whose file has been drained is passed over when its turn comes. */
static void pass_over_drained(void)
{
	struct item *item;

	catch_up();
	while (!batch_waits() && !frame_goes_on() && (item = best_task()) && is_drained(item) &&
	       !frame_goes_before(item))
		item->due = NEVER;
}

static bool any_drained(void)
{
	for_each_of_kind(item, EVSCHED_TASK)
		if (is_drained(item))
			return true;
	return false;
}

static bool jump(void)
{
	uint64_t next = next_deadline();

	for_each_item(item)
		if (item->next_period)
			next = earlier(next, m.idle_until);
	if (next != NEVER)
		m.clock = next;
	return next != NEVER;
}

static bool anything_ready(void)
{
	catch_up();
	return batch_waits() || frame_goes_on() || frame_due() <= m.clock || best_task() ||
	       first_idle();
}

static void take_turn(void)
{
	struct item *item = best_task() ?: first_idle();

	if (batch_waits()) {
		admit_batch();
	} else if (frame_goes_on()) {
		continue_frame();
	} else if (frame_goes_before(best_task())) {
		open_frame();
		continue_frame();
	} else if (item) {
		start(item);
	}
}

static int turns(uint64_t budget)
{
	const uint64_t began = m.clock;

	m.progressed = false;
	for (checkpoint(); !m.stopped; checkpoint()) {
		const bool spent = m.progressed && m.clock - began >= budget;

		if (!m.dispatching && !frame_goes_on() && !anything_referenced())
			return 0;
		if (!spent)
			pass_over_drained();
		while (!anything_ready()) {
			if (m.dispatching)
				return spent ? EITHER : 0;
			if (!jump())
				return BLOCKED;
		}
		if (spent && !frame_goes_on())
			return any_drained() ? EITHER : 1;
		m.progressed = true;
		take_turn();
	}
	m.stopped = false;
	return 1;
}

int model_enter(bool dispatching, uint64_t budget)
{
	int result;

	if (m.inside)
		return -EDEADLK;
	m.inside = true;
	m.dispatching = dispatching;
	m.has_budget = budget != NEVER;
	result = turns(budget);
	m.after_watch = false;
	m.inside = false;
	m.running = 0;
	return result;
}
