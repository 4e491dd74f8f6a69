// SPDX-License-Identifier: GPL-2.0
/* libevsched as a subject. While it is observed, its events are held against its callbacks. */
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "subject.h"

static struct evsched_loop *loop;
static struct evsched_port *ports[PORTS];
static struct client *client;
static const struct subject *subject;

/* The watches of a pipe take turns among its descriptor, a duplicate and a second open. */
static struct {
	int readers[3];
	int writer;
} pipes[FILES + 1];

static struct {
	enum observation mode;
	bool on;
	bool batches; /* notes pile up in the journal, as they do for a reader elsewhere */
	uint64_t called, started; /* hashes of the ids of callbacks, and of start events */
	unsigned int steps;
	uint64_t seq;
	uint64_t running; /* the id between a start event and its end event */
	uint64_t found; /* the id that the snapshot showed running */
} watcher;

static void must(int result, const char *what)
{
	if (result)
		error(EXIT_FAILURE, -result, "%s", what);
}

static void mix(uint64_t *hash, uint64_t id, uint8_t kind)
{
	/* A paint may start without a callback. */
	if (kind != EVSCHED_PAINT)
		*hash = *hash * 31 + id;
}

static void check_events(const struct evsched_event *events, size_t count, void *arg)
{
	for (const struct evsched_event *event = events; event < events + count; event++) {
		if (event->seq && watcher.seq && event->seq != watcher.seq + 1)
			client->fault(client, "event numbers skip");
		watcher.seq = event->seq ?: watcher.seq;
		/* It gets an end if a tracepoint had the loop observed already. */
		if (event->type == EVSCHED_EV_RUNNING)
			watcher.found = event->id;
		if (event->type == EVSCHED_EV_START) {
			if (watcher.running)
				client->fault(client, "a start event before the last one's end");
			if (event->due > event->time)
				client->fault(client, "a start event before its due time");
			watcher.running = event->id;
			mix(&watcher.started, event->id, event->kind);
		}
		if (event->type == EVSCHED_EV_END) {
			if ((watcher.running ?: watcher.found) != event->id)
				client->fault(client, "an end event without its start");
			watcher.running = watcher.found = 0;
		}
	}
}

static void observe(bool on)
{
	if (on)
		watcher.seq = watcher.running = watcher.found = watcher.called = watcher.started =
			0;
	must(evsched_observe(loop, on ? check_events : NULL, NULL,
			     watcher.batches ? EVSCHED_OBSERVE_BATCH : 0),
	     "evsched_observe");
	if (watcher.batches && watcher.called != watcher.started)
		client->fault(client, "the start events are not those of the callbacks");
	watcher.on = on;
}

static void on_item(struct evsched_loop *running, void *arg)
{
	struct evsched_call call;

	must(evsched_current(running, &call), "evsched_current");
	if (watcher.on)
		mix(&watcher.called, call.id, call.kind);
	if (watcher.on && !watcher.batches && watcher.running != (uint64_t)call.id)
		client->fault(client, "a callback without its start event");
	/* Uneven steps, so that the change meets every place in a lease. */
	if (watcher.mode == FLICKERING && ++watcher.steps * 2654435761U >> 29 == 0)
		observe(!watcher.on);
	client->call(client, &call);
}

static void on_checkpoint(struct evsched_loop *running, void *arg)
{
	client->checkpoint(client);
}

static void on_cancel(struct evsched_loop *running, void *arg)
{
	client->cancelled(client, (uintptr_t)arg);
}

static void open_pipe(unsigned int file)
{
	int ends[2], *readers = pipes[file].readers;
	char path[32];

	must(pipe2(ends, O_NONBLOCK | O_CLOEXEC) ? -errno : 0, "pipe2");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	pipes[file].writer = ends[1];
	readers[0] = ends[0];
	readers[1] = fcntl(ends[0], F_DUPFD_CLOEXEC, 0);
	readers[2] = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	must(readers[1] < 0 || readers[2] < 0 ? -errno : 0, path);
}

static char content[FILE_BYTES];

static void library_fill(unsigned int file, unsigned int bytes)
{
	must(write(pipes[file].writer, content, bytes) < 0 ? -errno : 0, "write");
}

static unsigned int library_drain(unsigned int file, unsigned int bytes)
{
	const ssize_t got = read(pipes[file].readers[0], content, bytes);

	return got < 0 ? 0 : got;
}

static int library_open(const struct evsched_config *config, const struct subject *as_subject,
			struct client *for_client)
{
	int err = evsched_open(&loop, config);

	if (err)
		return err;
	client = for_client;
	subject = as_subject;
	if (subject->prepare)
		subject->prepare(loop);
	for (unsigned int file = 1; file <= FILES; file++) {
		if (!pipes[file].writer)
			open_pipe(file);
		while (library_drain(file, FILE_BYTES))
			;
	}
	watcher.mode = subject->observation;
	watcher.batches = subject->injected_clock && client->chance % 4;
	watcher.steps = 0;
	watcher.on = false;
	if (watcher.mode == OBSERVED)
		observe(true);
	return evsched_on(loop, EVSCHED_ON_MESSAGE, on_item, NULL) ?:
		       evsched_on(loop, EVSCHED_ON_CANCEL, on_cancel, NULL);
}

static void library_close(void)
{
	if (watcher.on && watcher.batches)
		observe(false);
	must(evsched_close(loop), "evsched_close");
	loop = NULL;
}

static int library_run(void)
{
	return evsched_run(loop);
}

static int library_dispatch(uint64_t budget)
{
	return evsched_dispatch(loop, budget);
}

static void library_stop(void)
{
	if (loop)
		evsched_stop(loop);
}

static int ready_file(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = eventfd(1, EFD_CLOEXEC);
	return fd;
}

static int64_t library_post(const struct request *request)
{
	const struct evsched_item item = { .label = "own",
					   .fn = on_item,
					   .kind = request->kind,
					   .prio = request->prio,
					   .flags = request->flags & EVSCHED_F_UNREF };
	const int reader = pipes[request->file].readers[request->payload % 3];
	void *arg = (void *)(uintptr_t)request->payload;

	if (request->flags & EVSCHED_F_KEYED)
		return evsched_keyed_job(loop, &item, arg, request->key);
	if (request->file)
		return evsched_watch(loop, &item, arg, reader, POLLIN, 0);
	if (request->flags & EVSCHED_F_WATCH)
		return evsched_watch(loop, &item, arg, ready_file(), POLLIN, EVSCHED_WATCH_EDGE);
	if (request->absolute)
		return evsched_timer_at(loop, &item, arg, request->time, request->period);
	if (request->flags & EVSCHED_F_TIMER)
		return evsched_timer(loop, &item, arg, request->time, request->period);
	if (request->time)
		return evsched_idle(loop, &item, arg, request->time);
	return evsched_post(loop, &item, arg);
}

static int library_cancel(int64_t id)
{
	return evsched_cancel(loop, id);
}

static int library_cancel_outside(int64_t id)
{
	return subject->cancel_outside(loop, id);
}

static int library_set_prio(int64_t id, unsigned int prio)
{
	return evsched_set_prio(loop, id, prio);
}

static int library_retime(int64_t id, uint64_t when)
{
	return evsched_retime(loop, id, when);
}

static int library_set_ref(int64_t id, bool referenced)
{
	return evsched_set_ref(loop, id, referenced);
}

static uint64_t library_now(void)
{
	return evsched_now(loop);
}

static void library_advance(uint64_t ns)
{
	must(evsched_advance(loop, ns), "evsched_advance");
}

static int library_set(enum evsched_setting setting, uint64_t value)
{
	return evsched_set(loop, setting, value);
}

static int library_vsync(void)
{
	return evsched_vsync(loop);
}

static void library_hook(enum evsched_hook hook, bool on)
{
	const evsched_fn fn = hook == EVSCHED_ON_PAINT ? on_item : on_checkpoint;

	must(evsched_on(loop, hook, on ? fn : NULL, NULL), "evsched_on");
}

static void library_port_open(int port)
{
	must(evsched_port_create(&ports[port], loop, EVSCHED_OPEN_NONBLOCK), "evsched_port_create");
}

static int library_send(int port, struct request *requests, size_t count)
{
	static struct evsched_message messages[EVSCHED_BATCH_MAX];
	int err;

	for (size_t i = 0; i < count; i++) {
		const struct request *request = &requests[i];

		messages[i] = (struct evsched_message){
			.label = "outside",
			.kind = request->kind,
			.prio = request->prio,
			.flags = (request->flags & EVSCHED_F_KEYED) |
				 (request->absolute ? EVSCHED_F_TIMER : 0),
			.payload = request->payload,
			.time = request->time,
			.period = request->period ?: request->key,
		};
	}
	err = evsched_send(ports[port], messages, count);
	for (size_t i = 0; i < count; i++)
		requests[i].id = messages[i].id;
	return err;
}

static void library_port_results(int port, struct evsched_results *results)
{
	must(evsched_port_results(ports[port], results, false), "evsched_port_results");
}

static void library_port_close(int port)
{
	evsched_port_close(ports[port]);
	ports[port] = NULL;
}

const struct loop_ops library_ops = {
	.open = library_open,
	.close = library_close,
	.run = library_run,
	.dispatch = library_dispatch,
	.stop = library_stop,
	.post = library_post,
	.cancel = library_cancel,
	.cancel_outside = library_cancel_outside,
	.set_prio = library_set_prio,
	.retime = library_retime,
	.set_ref = library_set_ref,
	.now = library_now,
	.advance = library_advance,
	.set = library_set,
	.vsync = library_vsync,
	.hook = library_hook,
	.port_open = library_port_open,
	.send = library_send,
	.port_results = library_port_results,
	.port_close = library_port_close,
	.fill = library_fill,
	.drain = library_drain,
};
