// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a program on a subject. What it does depends on nothing but the subject's answers, and it
 * leaves out each step whose outcome the contract does not decide.
 */
#include <error.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

#define GUARD	     0 /* the guard's number, and the number of no item */
#define GUARD_PERIOD (300 * EVSCHED_MSEC)
#define LAST_RUNS    4
#define MAX_WATCHES  300 /* in-process, each takes a descriptor */
#define MAX_THREADS  20
#define MAX_VERDICTS 16384

/* An own frame or idle request keeps its place against so many from ports (docs/contract.md). */
#define EXACT_REQUESTS 256

/* So many own posts read the clock after evsched_now() or evsched_timer_at(). */
#define EXACT_POSTS 128

static struct {
	int64_t id;
	uint64_t shared_at; /* the true time of a post that may have shared a stamp, or 0 */
	unsigned int body;
	int port;
	unsigned int sender;
	uint8_t file;
	uint8_t prio;
	bool plain; /* a task that is neither a timer nor a watch */
	bool unref;
	bool pending;
	bool untold; /* it is cancelled from outside, and the hook has yet to run */
} items[MAX_ITEMS];

struct load {
	unsigned int pending;
	unsigned int ended; /* since the loop last returned */
};

struct port {
	unsigned int sender; /* 0 while closed; each opening makes a new one */
	struct load load;
};

/* What the model said of each fill and drain, for the subjects that follow it. */
static bool verdicts[MAX_VERDICTS];

static struct {
	const struct program *program;
	const struct subject *subject;
	const struct loop_ops *ops;
	struct trace *trace;
	unsigned int count; /* of items */
	unsigned int self;
	unsigned int fuel;
	unsigned int runs[SCRIPTS];
	int64_t paint_ids[MAX_ITEMS];
	unsigned int paints;
	unsigned int watches;
	unsigned int own_pending;
	unsigned int exact_posts; /* that are still to come */

	/* Own items that were cancelled from outside, and whose turn has not passed. */
	unsigned int lingering[MAX_ITEMS];
	unsigned int lingerers;

	unsigned int owed[FILES + 1]; /* bytes of a fill that waits for a decided moment */
	unsigned int verdicts;

	struct port ports[PORTS];
	unsigned int senders;
	unsigned int threads;
	unsigned int outside_requests;
	struct load outside;
	struct request batch[EVSCHED_BATCH_MAX];
	size_t batched;
	int batch_port;
	bool stream; /* as the last step of the batch has them */
	bool foreign;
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
	if (items[number].port == OWNER) {
		x.own_pending++;
	} else {
		x.outside.pending++;
		x.ports[items[number].port].load.pending++;
	}
}

static void lighten(struct load *load)
{
	load->pending--;
	load->ended++;
}

static void ended(unsigned int number)
{
	const int port = items[number].port;

	if (!items[number].pending)
		return;
	items[number].pending = false;
	if (port == OWNER) {
		x.own_pending--;
		return;
	}
	lighten(&x.outside);
	if (x.ports[port].sender == items[number].sender)
		lighten(&x.ports[port].load);
}

/*
 * An item from outside leaves the quota some time after its end, and a post that merges may or
 * may not need room. A batch whose fate hangs on either has no one right answer.
 */
static bool is_decided(const struct request *batch, size_t count)
{
	const uint32_t quota = x.program->config.port_items, share = share_of(&x.program->config);
	const struct load *all = &x.outside, *own = &x.ports[x.batch_port].load;
	size_t plain = 0;

	for (size_t i = 0; i < count; i++)
		plain += !(batch[i].flags & EVSCHED_F_KEYED);
	return all->pending + all->ended + count <= quota ||
	       own->pending + own->ended + count <= share ||
	       (plain && all->pending + plain > quota && own->pending + plain > share);
}

static void close_port(int port)
{
	if (x.ports[port].sender)
		x.ops->port_close(port);
	x.ports[port] = (struct port){};
}

static void send_part(struct request *batch, size_t count)
{
	if (!is_decided(batch, count) ||
	    answer("send", batch->payload, x.ops->send(x.batch_port, batch, count)))
		return;
	for (const struct request *r = batch; r < batch + count; r++) {
		items[r->payload].sender = x.ports[x.batch_port].sender;
		accepted(r->payload, r->id, r->flags & EVSCHED_F_KEYED);
	}
}

static void *send_parts(void *arg)
{
	const size_t part = x.stream ? 1 : x.batched;

	for (size_t sent = 0; sent < x.batched; sent += part)
		send_part(x.batch + sent, part);
	return NULL;
}

/* The program waits for the thread, so that the order stays the same on every run. */
static void send_in_thread(void)
{
	pthread_t thread;
	const int err = pthread_create(&thread, NULL, send_parts, NULL) ?:
									  pthread_join(thread, NULL);

	if (err)
		error(EXIT_FAILURE, err, "running a thread");
}

static void send_batch(void)
{
	if (!x.batched)
		return;
	if (!x.ports[x.batch_port].sender) {
		x.ops->port_open(x.batch_port);
		x.ports[x.batch_port].sender = ++x.senders;
	}
	if (x.foreign && x.threads++ < MAX_THREADS)
		send_in_thread();
	else
		send_parts(NULL);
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
	if ((step->watch || step->verb == DO_WATCH) && x.watches++ < MAX_WATCHES) {
		request.flags |= EVSCHED_F_WATCH;
		request.file = step->watch ? 0 : 1 + (step->file - 1 + twist) % FILES;
	}
	if (step->verb == DO_KEYED) {
		request.flags |= EVSCHED_F_KEYED;
		request.key = step->key + twist % 700;
	}
	return request;
}

/* An item that was cancelled from outside keeps its place in the quota until the hook has run. */
static bool room_is_decided(void)
{
	const uint32_t quota = x.program->config.max_items;

	return x.own_pending + x.lingerers < quota || x.own_pending >= quota;
}

/* A timer for a past time has no decided place against a task with a stamp from before that. */
static bool deadline_is_decided(uint64_t when)
{
	if (!x.subject->injected_clock || when > x.ops->clock())
		return true;
	for (unsigned int number = 1; number < x.count; number++)
		if (items[number].pending && items[number].shared_at &&
		    items[number].shared_at >= when)
			return false;
	return true;
}

static void note_stamp(unsigned int number, const struct request *request)
{
	if (request->absolute)
		x.exact_posts = EXACT_POSTS;
	else if (x.exact_posts)
		x.exact_posts--;
	else if (x.subject->injected_clock && items[number].plain && !items[number].unref)
		items[number].shared_at = x.ops->clock();
}

static void post(const struct step *step, unsigned int repeat)
{
	struct request request = request_of(step, repeat);
	const unsigned int number = x.count;
	int64_t id;

	if (number == MAX_ITEMS || (step->port == OWNER && !room_is_decided()))
		return;
	if (request.absolute && !deadline_is_decided(request.time))
		return;
	if (step->port != OWNER && (step->verb == DO_FRAME || step->verb == DO_IDLE) &&
	    ++x.outside_requests > EXACT_REQUESTS)
		return;
	x.count++;
	request.payload = number;
	items[number] = (typeof(items[0])){
		.body = step->body,
		.port = step->port,
		.file = request.file,
		.prio = request.prio,
		.plain = request.kind == EVSCHED_TASK &&
			 !(request.flags & (EVSCHED_F_TIMER | EVSCHED_F_WATCH)),
		.unref = step->unref,
	};
	if (step->port != OWNER) {
		x.batch_port = step->port;
		x.stream = step->stream;
		x.foreign = step->foreign;
		x.batch[x.batched++] = request;
		if (x.batched == EVSCHED_BATCH_MAX)
			send_batch();
		return;
	}
	note_stamp(number, &request);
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

static void cancel_outside(unsigned int number)
{
	const bool heard = items[number].pending && items[number].port == OWNER;

	items[number].untold |= heard;
	if (answer("cancel from outside", number, x.ops->cancel_outside(items[number].id)))
		return;
	ended(number);
	if (heard)
		x.lingering[x.lingerers++] = number;
}

static void on_cancelled(struct client *client, uint64_t payload)
{
	const unsigned int number = payload % MAX_ITEMS;

	if (!items[number].untold)
		record(LINE_FAULT, "the cancel hook ran twice, or without cause", number);
	items[number].untold = false;
}

/* @task is the task that starts, or 0 when a run has found nothing referenced left. */
static bool turn_has_passed(unsigned int number, unsigned int task)
{
	const int behind = rank_of(items[task].prio) - rank_of(items[number].prio);

	if (!task)
		return !items[number].unref;
	return !items[number].plain || behind > 0 ||
	       (!behind && items[task].plain && task > number);
}

static void check_lingerers(unsigned int task)
{
	for (unsigned int i = x.lingerers; i--;) {
		const unsigned int number = x.lingering[i];

		if (!turn_has_passed(number, task))
			continue;
		if (items[number].untold)
			record(LINE_FAULT, "its turn has passed without the cancel hook", number);
		x.lingering[i] = x.lingering[--x.lingerers];
	}
}

static void set_ref(unsigned int number, bool referenced)
{
	/* On the real clock no guard would end the wait for its file. */
	if (x.program->real && items[number].file)
		return;
	if (!answer("set-ref", number, x.ops->set_ref(items[number].id, referenced)))
		items[number].unref = !referenced;
}

static void change(const struct step *step, unsigned int number)
{
	const int64_t id = items[number].id;

	if (number == GUARD || !id || (step->verb == DO_RETIME && !deadline_is_decided(step->time)))
		return;
	if (step->verb == DO_CANCEL && step->foreign && x.subject->cancel_outside)
		cancel_outside(number);
	else if (step->verb == DO_CANCEL)
		cancel(number);
	else if (step->verb == DO_REF)
		set_ref(number, step->on);
	else if (step->verb == DO_RETIME)
		answer("retime", number, x.ops->retime(id, step->time));
	else if (!answer("set-prio", number, x.ops->set_prio(id, step->prio)))
		items[number].prio = step->prio;
}

/* The model is asked whether a fill or a drain is decided, and other subjects get its answers. */
static bool file_step_is_decided(enum verb verb, unsigned int file, bool last)
{
	if (x.verdicts == MAX_VERDICTS)
		return false;
	if (x.ops->may_fill)
		verdicts[x.verdicts] = verb == DO_FILL ? x.ops->may_fill(file, last) :
							 x.ops->may_drain(file);
	return verdicts[x.verdicts++];
}

static void try_to_fill(unsigned int file, bool last)
{
	/* A wake-up may win a tie against a post, but not against its earlier, shared stamp. */
	if (x.subject->injected_clock && x.owed[file] && !deadline_is_decided(x.ops->clock()))
		return;
	if (!x.owed[file] || !file_step_is_decided(DO_FILL, file, last))
		return;
	x.ops->fill(file, x.owed[file]);
	answer("filled file", 0, file);
	x.owed[file] = 0;
}

static void use_file(const struct step *step)
{
	const unsigned int file = (step->own_file ? items[x.self].file : 0) ?: step->file;

	if (step->verb == DO_FILL) {
		x.owed[file] = step->bytes;
		try_to_fill(file, false);
	} else if (file_step_is_decided(DO_DRAIN, file, false)) {
		answer("drained bytes", 0, x.ops->drain(file, step->bytes));
	}
}

static int returned(const char *what, int result)
{
	answer(what, 0, result);
	x.trace->blocked |= result == BLOCKED;
	if (result < 0)
		return result;
	x.outside.ended = 0;
	for (int port = 0; port < PORTS; port++) {
		x.ports[port].load.ended = 0;
		if (x.ports[port].sender)
			x.ops->port_results(port, &record(LINE_RESULTS, NULL, port)->results);
	}
	return result;
}

static int run_loop(void)
{
	const int result = returned("run", x.ops->run());

	if (!result)
		check_lingerers(0);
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
	case DO_FILL:
	case DO_DRAIN:
		use_file(step);
		break;
	case DO_WORK:
		x.ops->advance(step->time);
		break;
	case DO_NOW:
		x.exact_posts = EXACT_POSTS;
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
		run_loop();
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
	for (unsigned int file = 1; file <= FILES; file++)
		try_to_fill(file, true);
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
	if (call->kind == EVSCHED_TASK && !(call->flags & EVSCHED_F_TIMED_OUT))
		check_lingerers(number);
	/* On the real clock no guard would end the wait for an edge-triggered watch. */
	if (!(call->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH)))
		ended(number);
	else if (!x.fuel || (x.program->real && !items[number].file))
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
	x.own_pending++;
}

void execute_abort(void)
{
	aborted = true;
	x.ops->stop();
}

void execute(const struct program *program, const struct subject *subject, struct trace *trace)
{
	static struct client client = { on_call, on_checkpoint, on_cancelled, on_fault, 0 };
	struct evsched_config config = program->config;
	int err;

	memset(&x, 0, sizeof(x));
	x.program = program;
	x.subject = subject;
	x.ops = subject->ops;
	x.trace = trace;
	x.fuel = program->fuel;
	x.count = 1;
	items[GUARD].pending = false;
	trace->count = trace->callbacks = 0;
	trace->blocked = false;
	aborted = false;

	client.chance = program->chance;
	config.engine = subject->engine;
	err = x.ops->open(&config, subject, &client);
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
		if (run_loop() != 1)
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
