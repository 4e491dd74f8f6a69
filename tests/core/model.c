// SPDX-License-Identifier: GPL-2.0
/*
 * The contract (docs/contract.md) under the virtual clock, as naively as it can be written: one
 * array of pending items, searched afresh for each decision. It shares no code with the engines
 * and knows nothing of rings, pools or leases.
 */
#include <errno.h>
#include <string.h>

#include "program.h"

#define NEVER UINT64_MAX

struct item {
	int64_t id;
	int64_t parent;
	uint64_t payload;
	uint64_t due;
	uint64_t period;
	uint64_t timeout; /* when an idle callback becomes a task */
	uint64_t key;
	unsigned int sender; /* 0 for the owner */
	unsigned int batch; /* a tick or job from outside, until its checkpoint begins */
	uint16_t flags;
	uint8_t kind;
	uint8_t prio;
	bool in_frame;
	bool next_period;
};

struct vsync {
	uint64_t time;
	int64_t last_id; /* of the items created before it */
};

static struct item items[MAX_ITEMS + 1]; /* in order of creation */

static struct {
	struct client *client;
	struct evsched_config config;
	size_t count;
	size_t of_kind[EVSCHED_KINDS];
	size_t outside;
	uint64_t clock;
	int64_t last_id;
	int64_t running; /* the hook counts as part of the callback that it follows */
	bool inside;
	bool stopped;
	bool progressed; /* a budget may end this dispatch */
	bool hooks[EVSCHED_HOOKS];

	struct evsched_frame frame;
	uint64_t frame_due; /* of the open frame */
	int64_t paint; /* its paint item, if the hook was set as it opened */
	uint64_t period;
	uint64_t origin;
	uint64_t shown;
	bool hidden;
	bool task_owed;

	bool external;
	struct vsync first_vsync; /* from outside, since the oldest request */
	struct vsync last_vsync;
	uint64_t vsyncs;

	uint64_t idle_until; /* the end of the idle period that is under way */

	unsigned int senders;
	unsigned int batches;
	unsigned int sender[PORTS]; /* 0 while closed */
	struct evsched_results results[PORTS];
} m;

#define for_each_item(item) for (struct item *item = items; item < items + m.count; item++)

/* The one concession to speed: no search for a kind of which nothing is pending. */
#define for_each_of_kind(item, wanted) \
	for (struct item *item = next_of(wanted, items); item; item = next_of(wanted, item + 1))

static struct item *next_of(uint8_t kind, struct item *item)
{
	for (; m.of_kind[kind] && item < items + m.count; item++)
		if (item->kind == kind)
			return item;
	return NULL;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t later(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static struct item *find(int64_t id)
{
	for_each_item(item)
		if (item->id == id)
			return item;
	return NULL;
}

static struct evsched_results *results_of(unsigned int sender)
{
	static struct evsched_results unheard;

	for (int port = 0; port < PORTS; port++)
		if (sender && m.sender[port] == sender)
			return &m.results[port];
	return &unheard;
}

static struct item *oldest_request(void)
{
	for_each_of_kind(item, EVSCHED_FRAME)
		if (!item->in_frame)
			return item;
	return NULL;
}

static void take_out(struct item *item)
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
		/* It keeps its id and its place in the quota, and its file never wakes again. */
		item->due = NEVER;
	} else {
		take_out(item);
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

static int rank(const struct item *item)
{
	static const int order[] = {
		[EVSCHED_URGENT] = 0, [EVSCHED_NORMAL] = 1, [EVSCHED_BACKGROUND] = 2
	};

	return 2 * order[item->prio & EVSCHED_PRIO_MASK] + !(item->prio & EVSCHED_CONTINUATION);
}

/* Rule 5: the oldest task of the best rank. Creation breaks ties. */
static struct item *best_task(void)
{
	struct item *best = NULL;

	for_each_of_kind(item, EVSCHED_TASK) {
		if (item->due > m.clock)
			continue;
		if (!best || rank(item) < rank(best) ||
		    (rank(item) == rank(best) && item->due < best->due))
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

static int turns(bool dispatching, uint64_t budget)
{
	const uint64_t began = m.clock;

	m.progressed = false;
	for (checkpoint(); !m.stopped; checkpoint()) {
		const bool spent = m.progressed && m.clock - began >= budget;

		if (!dispatching && !frame_goes_on() && !anything_referenced())
			return 0;
		while (!anything_ready()) {
			if (dispatching)
				return spent ? EITHER : 0;
			if (!jump())
				return BLOCKED;
		}
		if (spent && !frame_goes_on())
			return 1;
		m.progressed = true;
		take_turn();
	}
	m.stopped = false;
	return 1;
}

static int enter(bool dispatching, uint64_t budget)
{
	int result;

	if (m.inside)
		return -EDEADLK;
	m.inside = true;
	result = turns(dispatching, budget);
	m.inside = false;
	m.running = 0;
	return result;
}

static int model_run(void)
{
	return enter(false, NEVER);
}

static int model_dispatch(uint64_t budget)
{
	return enter(true, budget);
}

static void model_stop(void)
{
	m.stopped = true;
}

/* Rule 9. */
static struct item *merges_into(const struct request *request, unsigned int sender)
{
	if (!(request->flags & EVSCHED_F_KEYED))
		return NULL;
	for_each_of_kind(item, EVSCHED_JOB)
		if (item->flags & EVSCHED_F_KEYED && item->key == request->key &&
		    item->sender == sender)
			return item;
	return NULL;
}

static int64_t add(const struct request *request, unsigned int sender)
{
	struct item *item = merges_into(request, sender);

	if (item)
		return item->id;
	item = &items[m.count++];
	m.of_kind[request->kind]++;
	m.outside += !!sender;
	*item = (struct item){ .id = ++m.last_id,
			       .parent = sender ? 0 : m.running,
			       .payload = request->payload,
			       .due = m.clock,
			       .period = request->period,
			       .timeout = NEVER,
			       .key = request->key,
			       .sender = sender,
			       .flags = request->flags | (sender ? EVSCHED_F_OUTSIDE : 0) |
					(request->period ? EVSCHED_F_INTERVAL : 0),
			       .kind = request->kind,
			       .prio = request->prio };
	switch (request->kind) {
	case EVSCHED_TASK:
		item->due = request->absolute ? request->time : m.clock + request->time;
		break;
	case EVSCHED_FRAME:
		if (m.origin == NEVER)
			m.origin = m.clock;
		break;
	case EVSCHED_IDLE:
		if (request->time)
			item->timeout = m.clock + request->time;
		item->next_period = true;
		break;
	default:
		item->batch = sender ? m.batches : 0;
	}
	results_of(sender)->accepted++;
	return item->id;
}

/* Rule 8: the owner and the ports have separate quotas. */
static int64_t model_post(const struct request *request)
{
	if (!merges_into(request, 0) && m.count - m.outside >= m.config.max_items)
		return -EAGAIN;
	return add(request, 0);
}

static int model_send(int port, struct request *requests, size_t count)
{
	if (count > m.config.port_items)
		return -EMSGSIZE;
	if (m.outside + count > m.config.port_items)
		return -EAGAIN;
	m.batches++;
	for (size_t i = 0; i < count; i++)
		requests[i].id = add(&requests[i], m.sender[port]);
	return 0;
}

static int model_cancel(int64_t id)
{
	struct item *item = find(id);

	if (!item)
		return -ENOENT;
	results_of(item->sender)->cancelled++;
	take_out(item);
	return 0;
}

static int model_set_prio(int64_t id, unsigned int prio)
{
	struct item *item = find(id);

	if (!item || item->sender)
		return -ENOENT;
	if (item->kind != EVSCHED_TASK || item->flags & EVSCHED_F_TIMED_OUT)
		return -EINVAL;
	item->prio = prio;
	return 0;
}

static int model_retime(int64_t id, uint64_t when)
{
	struct item *item = find(id);

	if (!item || item->sender)
		return -ENOENT;
	if (!(item->flags & EVSCHED_F_TIMER) || item->period)
		return -EINVAL;
	item->due = when;
	return 0;
}

static int model_set_ref(int64_t id, bool referenced)
{
	struct item *item = find(id);

	if (!item || item->sender)
		return -ENOENT;
	if (item->kind == EVSCHED_TICK || item->kind == EVSCHED_JOB)
		return -EINVAL;
	item->flags = referenced ? item->flags & ~EVSCHED_F_UNREF : item->flags | EVSCHED_F_UNREF;
	return 0;
}

static uint64_t model_now(void)
{
	m.clock += EVSCHED_USEC;
	return m.clock - EVSCHED_USEC;
}

static void model_advance(uint64_t ns)
{
	m.clock += ns;
}

static int model_set(enum evsched_setting setting, uint64_t value)
{
	if (setting == EVSCHED_SET_HIDDEN && m.hidden != value) {
		m.hidden = value;
		m.shown = m.clock;
		m.vsyncs = 0;
	} else if (setting == EVSCHED_SET_FRAME_PERIOD && m.period != value) {
		m.period = value;
		m.origin = m.origin == NEVER ? NEVER : m.clock;
	} else if (setting == EVSCHED_SET_EXTERNAL_VSYNC && m.external != value) {
		m.external = value;
		m.shown = m.clock;
		m.vsyncs = 0;
	}
	return 0;
}

static int model_vsync(void)
{
	if (!m.external)
		return -EINVAL;
	if (oldest_request() && !m.hidden) {
		m.last_vsync = (struct vsync){ m.clock, m.last_id };
		if (!m.vsyncs++)
			m.first_vsync = m.last_vsync;
	}
	return 0;
}

static void model_hook(enum evsched_hook hook, bool on)
{
	m.hooks[hook] = on;
}

static void model_port_open(int port)
{
	m.sender[port] = ++m.senders;
	m.results[port] = (struct evsched_results){};
}

static void model_port_results(int port, struct evsched_results *results)
{
	*results = m.results[port];
	results->pending = results->accepted - results->ran - results->cancelled;
}

static void model_port_close(int port)
{
	m.sender[port] = 0;
}

static int model_open(const struct evsched_config *config, enum observation observation,
		      struct client *client)
{
	memset(&m, 0, sizeof(m));
	m.client = client;
	m.config = *config;
	/* On a real clock, all of a program's deadlines are in the past. */
	m.clock = config->flags & EVSCHED_LOOP_VIRTUAL ? 0 : EVSCHED_SEC;
	m.period = EVSCHED_FRAME_PERIOD_DEFAULT;
	m.origin = NEVER;
	return 0;
}

static void model_close(void)
{
	m.count = 0;
}

const struct loop_ops model_ops = {
	.open = model_open,
	.close = model_close,
	.run = model_run,
	.dispatch = model_dispatch,
	.stop = model_stop,
	.post = model_post,
	.cancel = model_cancel,
	.set_prio = model_set_prio,
	.retime = model_retime,
	.set_ref = model_set_ref,
	.now = model_now,
	.advance = model_advance,
	.set = model_set,
	.vsync = model_vsync,
	.hook = model_hook,
	.port_open = model_port_open,
	.send = model_send,
	.port_results = model_port_results,
	.port_close = model_port_close,
};
