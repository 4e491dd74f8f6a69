// SPDX-License-Identifier: GPL-2.0
/* Runs a program on a subject. What it does depends on nothing but the subject's answers. */
#include <error.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

#define GUARD	     0 /* the guard's number, and the number of no item */
#define GUARD_PERIOD (300 * EVSCHED_MSEC)
#define LAST_RUNS    4
#define MAX_WATCHES  300 /* in-process, each takes a descriptor */

/* An own frame or idle request keeps its place against so many from ports (docs/contract.md). */
#define EXACT_REQUESTS 256

static struct {
	int64_t id;
	unsigned int body;
	bool outside;
	bool pending;
} items[MAX_ITEMS];

static struct {
	const struct program *program;
	const struct loop_ops *ops;
	struct trace *trace;
	unsigned int count; /* of items */
	unsigned int self;
	unsigned int fuel;
	unsigned int runs[SCRIPTS];
	int64_t paint_ids[MAX_ITEMS];
	unsigned int paints;
	unsigned int watches;

	bool port_open[PORTS];
	unsigned int outside_requests;
	unsigned int outside_pending;
	unsigned int outside_ended; /* since the loop last returned */
	struct request batch[EVSCHED_BATCH_MAX];
	size_t batched;
	int batch_port;
} x;

static volatile sig_atomic_t aborted;

static struct line *record(enum line_type type, const char *what, unsigned int item)
{
	struct line *line = &x.trace->lines[x.trace->count];

	/* The last line is overwritten from then on, so the traces must still end alike. */
	if (x.trace->count < MAX_LINES - 1)
		x.trace->count++;
	*line = (struct line){ .type = type, .what = what, .item = item };
	return line;
}

static int64_t answer(const char *what, unsigned int item, int64_t value)
{
	record(LINE_ANSWER, what, item)->answer = value;
	return value;
}

static void on_fault(struct client *client, const char *what)
{
	record(LINE_FAULT, what, x.self);
}

/* Paint callbacks are parents too; theirs are the numbers below zero. */
static int64_t number_of(int64_t id)
{
	if (!id)
		return 0;
	for (unsigned int number = x.count - 1; number; number--)
		if (items[number].id == id)
			return number;
	for (unsigned int paint = 0; paint < x.paints; paint++)
		if (x.paint_ids[paint] == id)
			return -1 - (int64_t)paint;
	return INT64_MAX;
}

static void accepted(unsigned int number, int64_t id, bool keyed)
{
	const int64_t merged = keyed ? number_of(id) : INT64_MAX;

	if (merged != INT64_MAX) {
		answer("merged into", number, merged);
		return;
	}
	items[number].id = id;
	items[number].pending = true;
	x.outside_pending += items[number].outside;
}

static void ended(unsigned int number)
{
	if (items[number].pending && items[number].outside) {
		x.outside_pending--;
		x.outside_ended++;
	}
	items[number].pending = false;
}

/*
 * An item from outside leaves the quota some time after its end, and a post that merges may or
 * may not need room. A batch whose fate hangs on either has no one right answer.
 */
static bool batch_is_decided(void)
{
	const uint32_t quota = x.program->config.port_items;
	size_t plain = 0;

	for (size_t i = 0; i < x.batched; i++)
		plain += !(x.batch[i].flags & EVSCHED_F_KEYED);
	return x.outside_pending + x.outside_ended + x.batched <= quota ||
	       x.outside_pending + plain > quota;
}

static void close_port(int port)
{
	if (x.port_open[port])
		x.ops->port_close(port);
	x.port_open[port] = false;
}

static void send_batch(void)
{
	if (x.batched && batch_is_decided()) {
		if (!x.port_open[x.batch_port])
			x.ops->port_open(x.batch_port);
		x.port_open[x.batch_port] = true;
		if (!answer("send", x.batch[0].payload,
			    x.ops->send(x.batch_port, x.batch, x.batched)))
			for (struct request *r = x.batch; r < x.batch + x.batched; r++)
				accepted(r->payload, r->id, r->flags & EVSCHED_F_KEYED);
	}
	x.batched = 0;
	if (x.program->real && x.program->guarded)
		close_port(x.batch_port);
}

static struct request request_of(const struct step *step, unsigned int repeat)
{
	static const uint8_t kinds[DO_INTERVAL + 1] = {
		[DO_JOB] = EVSCHED_JOB,	  [DO_TICK] = EVSCHED_TICK, [DO_FRAME] = EVSCHED_FRAME,
		[DO_IDLE] = EVSCHED_IDLE, [DO_KEYED] = EVSCHED_JOB,
	};
	const unsigned int twist = step->vary ? repeat : 0;
	struct request request = { .kind = kinds[step->verb],
				   .period = step->period,
				   .absolute = step->verb == DO_TIMER_AT,
				   .flags = step->unref ? EVSCHED_F_UNREF : 0 };

	if (request.kind == EVSCHED_TASK)
		request.prio = twist ? prio_at(twist) : step->prio;
	if (step->verb >= DO_TIMER || step->verb == DO_IDLE)
		request.time = step->time + twist * 37 % 101 * EVSCHED_USEC;
	if (step->verb >= DO_TIMER)
		request.flags |= EVSCHED_F_TIMER;
	if (step->watch && x.watches++ < MAX_WATCHES)
		request.flags |= EVSCHED_F_WATCH;
	if (step->verb == DO_KEYED) {
		request.flags |= EVSCHED_F_KEYED;
		request.key = step->key + twist % 700;
	}
	return request;
}

static void post(const struct step *step, unsigned int repeat)
{
	struct request request = request_of(step, repeat);
	const unsigned int number = x.count;
	int64_t id;

	if (number == MAX_ITEMS)
		return;
	if (step->port != OWNER && (step->verb == DO_FRAME || step->verb == DO_IDLE) &&
	    ++x.outside_requests > EXACT_REQUESTS)
		return;
	x.count++;
	request.payload = number;
	items[number] = (typeof(items[0])){ .body = step->body, .outside = step->port != OWNER };
	if (step->port != OWNER) {
		x.batch_port = step->port;
		x.batch[x.batched++] = request;
		if (x.batched == EVSCHED_BATCH_MAX)
			send_batch();
		return;
	}
	id = x.ops->post(&request);
	if (id > 0)
		accepted(number, id, request.flags & EVSCHED_F_KEYED);
	else
		answer("post", number, id);
}

static unsigned int target(const struct step *step, unsigned int repeat)
{
	unsigned int skip = step->offset + repeat, found = 0;

	if (step->aim == SELF || x.count == 1)
		return repeat ? 0 : x.self;
	if (step->aim == NEWEST)
		return x.count - 1 - skip % (x.count - 1);
	for (unsigned int number = 1; number < x.count; number++) {
		if (items[number].pending) {
			found = number;
			if (!skip--)
				break;
		}
	}
	return found;
}

static void cancel(unsigned int number)
{
	if (!answer("cancel", number, x.ops->cancel(items[number].id)))
		ended(number);
}

static void change(const struct step *step, unsigned int number)
{
	const int64_t id = items[number].id;

	if (number == GUARD || !id)
		return;
	if (step->verb == DO_CANCEL)
		cancel(number);
	else if (step->verb == DO_PRIO)
		answer("set-prio", number, x.ops->set_prio(id, step->prio));
	else if (step->verb == DO_RETIME)
		answer("retime", number, x.ops->retime(id, step->time));
	else
		answer("set-ref", number, x.ops->set_ref(id, step->on));
}

static int returned(const char *what, int result)
{
	answer(what, 0, result);
	x.trace->blocked |= result == BLOCKED;
	if (result < 0)
		return result;
	x.outside_ended = 0;
	for (int port = 0; port < PORTS; port++)
		if (x.port_open[port])
			x.ops->port_results(port, &record(LINE_RESULTS, NULL, port)->results);
	return result;
}

static void take(const struct step *step, unsigned int repeat)
{
	switch (step->verb) {
	case DO_CANCEL:
	case DO_PRIO:
	case DO_RETIME:
	case DO_REF:
		change(step, target(step, repeat));
		break;
	case DO_WORK:
		x.ops->advance(step->time);
		break;
	case DO_NOW:
		answer("now", 0, x.ops->now());
		break;
	case DO_HIDE:
		answer("hidden", 0, x.ops->set(EVSCHED_SET_HIDDEN, step->on));
		break;
	case DO_PERIOD:
		answer("frame-period", 0, x.ops->set(EVSCHED_SET_FRAME_PERIOD, step->time));
		break;
	case DO_EXTERNAL:
		answer("external-vsync", 0, x.ops->set(EVSCHED_SET_EXTERNAL_VSYNC, step->on));
		break;
	case DO_VSYNC:
		answer("vsync", 0, x.ops->vsync());
		break;
	case DO_HOOK:
		x.ops->hook(EVSCHED_ON_CHECKPOINT, step->on);
		break;
	case DO_PAINT:
		x.ops->hook(EVSCHED_ON_PAINT, step->on);
		break;
	case DO_CLOSE:
		close_port(step->port);
		break;
	case DO_STOP:
		x.ops->stop();
		break;
	case DO_RUN:
		returned("run", x.ops->run());
		break;
	case DO_DISPATCH:
		returned("dispatch", x.ops->dispatch(step->time));
		break;
	default:
		post(step, repeat);
	}
}

static void run_script(unsigned int script)
{
	const struct step *step = x.program->steps, *end = step + x.program->count;
	const unsigned int run = x.runs[script]++;

	for (; step < end && !aborted; step++) {
		if (step->script != script || run < step->first || run > step->last)
			continue;
		if (!is_post(step->verb) || step->port != x.batch_port)
			send_batch();
		for (unsigned int repeat = 0; repeat < step->count; repeat++)
			take(step, repeat);
	}
	send_batch();
}

static void run_body(unsigned int script)
{
	if (!x.fuel)
		return;
	x.fuel--;
	if (script != MAIN)
		run_script(script);
}

static void on_call(struct client *client, const struct evsched_call *call)
{
	const bool paint = call->kind == EVSCHED_PAINT;
	const unsigned int number = paint ? 0 : call->payload % MAX_ITEMS;
	struct line *line = record(LINE_START, NULL, number);

	x.trace->callbacks++;
	line->call = *call;
	if (x.program->real)
		line->call.due = 0;
	line->call.parent = number_of(call->parent);
	if (paint) {
		if (x.paints < MAX_ITEMS)
			x.paint_ids[x.paints++] = call->id;
		run_body(SCRIPT_PAINT);
		return;
	}
	x.self = number;
	if (call->id != items[number].id || !items[number].pending)
		on_fault(client, "a callback with a wrong id, or of an item that had ended");
	if (number == GUARD) {
		x.ops->stop();
		return;
	}
	/* On the real clock no guard would end the wait for a watch's next wake-up. */
	if (!(call->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH)))
		ended(number);
	else if (!x.fuel || x.program->real)
		cancel(number);
	run_body(items[number].body);
	x.self = 0;
}

static void on_checkpoint(struct client *client)
{
	record(LINE_HOOK, NULL, 0);
	run_body(SCRIPT_HOOK);
}

static void post_guard(void)
{
	const struct request guard = { .flags = EVSCHED_F_TIMER | EVSCHED_F_UNREF,
				       .prio = EVSCHED_BACKGROUND,
				       .time = GUARD_PERIOD,
				       .period = GUARD_PERIOD };

	items[GUARD].id = x.ops->post(&guard);
	items[GUARD].pending = true;
}

void execute_abort(void)
{
	aborted = true;
	x.ops->stop();
}

void execute(const struct program *program, const struct subject *subject, struct trace *trace)
{
	static struct client client = { on_call, on_checkpoint, on_fault };
	struct evsched_config config = program->config;
	int err;

	memset(&x, 0, sizeof(x));
	x.program = program;
	x.ops = subject->ops;
	x.trace = trace;
	x.fuel = program->fuel;
	x.count = 1;
	items[GUARD].pending = false;
	trace->count = trace->callbacks = 0;
	trace->blocked = false;
	aborted = false;

	config.engine = subject->engine;
	err = x.ops->open(&config, subject->observation, &client);
	if (err)
		error(EXIT_FAILURE, -err, "opening a loop on %s", subject->name);
	if (program->guarded && !program->real)
		post_guard();
	run_script(MAIN);
	for (int run = 0; run < LAST_RUNS && !aborted; run++) {
		for (int port = 0; port < PORTS; port++)
			close_port(port);
		x.ops->set(EVSCHED_SET_HIDDEN, 0);
		x.ops->set(EVSCHED_SET_EXTERNAL_VSYNC, 0);
		if (returned("run", x.ops->run()) != 1)
			break;
	}
	if (aborted)
		on_fault(&client, "it hung");
	if (!program->real)
		answer("now", 0, x.ops->now());
	x.ops->close();
	for (int port = 0; port < PORTS; port++)
		close_port(port);
}
