// SPDX-License-Identifier: GPL-2.0
/* The model as a subject: what each call of a program does to it. */
#include <errno.h>
#include <string.h>

#include "model.h"

static int model_run(void)
{
	return model_enter(false, NEVER);
}

static int model_dispatch(uint64_t budget)
{
	return model_enter(true, budget);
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
			       .prio = request->prio,
			       .file = request->file };
	item->place = item->id;
	switch (request->kind) {
	case EVSCHED_TASK:
		item->due = request->absolute ? request->time : m.clock + request->time;
		if (is_drained(item))
			item->due = NEVER;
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

static size_t pending_of(int port)
{
	const struct evsched_results *results = &m.results[port];

	return results->accepted - results->ran - results->cancelled;
}

/* A batch must fit the quota of all ports, or else its sender's share. */
static int model_send(int port, struct request *requests, size_t count)
{
	if (count > m.config.port_items)
		return -EMSGSIZE;
	if (m.outside + count > m.config.port_items &&
	    pending_of(port) + count > share_of(&m.config))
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
	model_take_out(item);
	return 0;
}

/* The owner may hear of it at any moment up to the item's turn. Here it hears at once. */
static int model_cancel_outside(int64_t id)
{
	const struct item *item = find(id);

	if (item && !item->sender)
		m.client->cancelled(m.client, item->payload);
	return model_cancel(id);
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

static uint64_t model_clock(void)
{
	return m.clock;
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
	results->pending = pending_of(port);
}

static void model_port_close(int port)
{
	m.sender[port] = 0;
}

static int model_open(const struct evsched_config *config, const struct subject *subject,
		      struct client *client)
{
	memset(&m, 0, sizeof(m));
	m.client = client;
	m.subject = subject;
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
	.cancel_outside = model_cancel_outside,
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
	.fill = model_fill,
	.drain = model_drain,
	.clock = model_clock,
	.may_fill = model_may_fill,
	.may_drain = model_may_drain,
};
