// SPDX-License-Identifier: GPL-2.0
/*
 * An engine that behaves as the module does. The in-process engine provides its memory, files,
 * ports and events; entering, the timer's interrupt, wake-ups and outboxes follow kmod/.
 */
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>

#include "local.h"
#include "outbox.h"
#include "simulated.h"

struct machine machine;

static struct {
	struct evl_local *local;
	struct evs_core *core;
	struct client *client;
	const struct evl_engine_ops *inner;
	unsigned short chance[3];
	unsigned int shrink_odds;
	u64 timer_set;
	bool timer_runs, rang;
} sim;

static struct port {
	struct evsched_port *handle; /* NULL while it is closed */
	struct evsched_port inner;
	struct evs_outbox outbox;
	u64 barred_until;
} ports[PORTS];

unsigned int machine_random(unsigned int limit)
{
	return (nrand48(sim.chance) >> 8) % limit;
}

/* The module's worker may come whenever the loop's lock is free. */
static void maybe_shrink(void)
{
	const u32 before = sim.core->chunk_count;

	if (machine_random(sim.shrink_odds))
		return;
	evs_shrink(sim.core, machine_random(2));
	machine.taken[PATH_SHRINK] += sim.core->chunk_count < before;
}

/* A reading is also the one moment at which the test can act in the middle of a library call. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	if (!machine.loop || clock != CLOCK_MONOTONIC)
		return __real_clock_gettime(clock, time);
	maybe_shrink();
	time->tv_sec = (time_t)(machine.clock / EVSCHED_SEC);
	time->tv_nsec = (long)(machine.clock % EVSCHED_SEC);
	return 0;
}

/* These three are those of kmod/wake.c. */
static void interrupt_if_due(void)
{
	if (!sim.timer_runs || machine.clock < sim.timer_set)
		return;
	sim.core->shared->alarm = EVS_ENTER;
	sim.timer_runs = false;
	sim.rang = true;
}

static void silence_alarm(void)
{
	if (!sim.rang)
		return;
	sim.rang = false;
	sim.core->shared->alarm = 0;
	sim.timer_set = 0;
}

static void arm_timer(void)
{
	if (sim.core->armed == sim.timer_set)
		return;
	sim.timer_set = sim.core->armed;
	sim.timer_runs = sim.timer_set != EVS_NEVER;
	interrupt_if_due();
}

void machine_advance(u64 ns)
{
	const bool rang = sim.rang;

	machine.clock += ns;
	interrupt_if_due();
	machine.taken[PATH_ALARM] += sim.rang && !rang;
	maybe_shrink();
}

/* The module's evs_alive(). */
static void catch_up(void)
{
	evl_local_catch_up(sim.local);
	evs_close_outboxes(sim.core);
}

void machine_wake_files(void)
{
	struct epoll_event event;

	while (epoll_wait(sim.local->engine.fd, &event, 1, 0) == 1) {
		evl_local_catch_up(sim.local);
		evs_wake_watch(sim.core, event.data.ptr);
	}
}

int machine_cancel(struct evsched_loop *loop, int64_t id)
{
	catch_up();
	return evs_cancel_id(sim.core, id, false);
}

/* Nothing else happens meanwhile, so it lasts until the timer rings. */
static void sleep_once(void)
{
	struct evs_core *core = sim.core;
	const u64 deadline = core->armed;

	arm_timer();
	evs_emit_loop_event(core, EVSCHED_EV_SLEEP, 0, 0);
	core->shared->running = 0;
	if (sim.timer_runs && !sim.rang) {
		machine.clock = sim.timer_set;
		interrupt_if_due();
	}
	if (!sim.rang) {
		sim.client->fault(sim.client, "it sleeps for ever");
		evsched_stop(machine.loop);
	}
	core->asleep = false;
	silence_alarm();
	catch_up();
	evs_emit_loop_event(core, EVSCHED_EV_WAKE, core->now, deadline);
}

static int enter(u32 flags)
{
	struct evs_core *core = sim.core;
	enum evs_step step;
	int error;

	machine.enters++;
	if (!(flags & EVSCHED_ENTER_INSIDE))
		silence_alarm();
	catch_up();
	error = evs_enter(core, flags);
	while (!error && (step = evs_step(core, flags)) != EVS_STEP_DONE) {
		if (step == EVS_STEP_POLL)
			evl_local_poll(sim.local);
		if (step == EVS_STEP_SLEEP)
			sleep_once();
		if (step == EVS_STEP_SLEEP && evs_recorded(core))
			flags |= EVSCHED_ENTER_NOWAIT;
		catch_up();
	}
	if (core->counters.invalid)
		sim.client->fault(sim.client, "the core rejected what the library wrote");
	arm_timer();
	evl_local_reap(sim.local);
	return error;
}

static int watch(const struct evsched_watch *request)
{
	int error;

	evl_local_lock(sim.local);
	error = evl_local_add_watch(sim.local, request);
	evl_local_unlock(sim.local);
	return error;
}

static long call(struct evl_engine *engine, unsigned long command, unsigned long arg)
{
	switch (command) {
	case EVSCHED_IOC_ENTER:
		return enter((u32)arg);
	case EVSCHED_IOC_GROW:
		machine.taken[PATH_GROWTH] += sim.core->own.granted > 0;
		return evs_grow(sim.core, arg);
	case EVSCHED_IOC_WATCH:
		return watch(evl_pointer(arg));
	case EVSCHED_IOC_KICK:
		catch_up();
		evs_kick(sim.core);
		return 0;
	default:
		catch_up();
		return sim.inner->call(engine, command, arg);
	}
}

static struct port *port_of(const struct evsched_port *handle)
{
	for (struct port *port = ports; port < ports + PORTS; port++)
		if (port->handle == handle)
			return port;
	abort();
}

void machine_bar_outboxes(u64 until, int but)
{
	for (int port = 0; port < PORTS; port++)
		if (port != but)
			ports[port].barred_until = evs_max(ports[port].barred_until, until);
}

void machine_choose_route(int port)
{
	ports[port].handle->outbox->busy = machine.clock < ports[port].barred_until;
}

/* As deliver() in kmod/port.c. */
static long call_port(struct evsched_port *handle, unsigned long command, void *arg)
{
	struct port *port = port_of(handle);
	bool backlog;
	long error;

	if (command != EVSCHED_IOC_SEND && command != EVSCHED_IOC_SEND_BATCH) {
		catch_up();
		return port->inner.call(&port->inner, command, arg);
	}
	machine.sends++;
	evl_local_catch_up(sim.local);
	backlog = sim.core->status & EVS_TASKS;
	if (port->outbox.first_id)
		evs_close_outbox(sim.core, &port->outbox);
	error = port->inner.call(&port->inner, command, arg);
	port->barred_until = 0;
	if (backlog && command == EVSCHED_IOC_SEND && !error)
		evs_open_outbox(sim.core, &port->outbox);
	return error;
}

static void close_port(struct evsched_port *handle)
{
	struct port *port = port_of(handle);

	if (machine.loop)
		catch_up();
	port->inner.close(&port->inner);
	port->handle = NULL;
}

/* The outbox is mapped from the start, and not only after many posts. The library unmaps it. */
static int open_port(struct evl_engine *engine, struct evsched_port *handle, uint32_t flags)
{
	struct evsched_outbox *page = mmap(NULL, sizeof(*page), PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct port *port = &ports[machine.opening];

	if (page == MAP_FAILED || sim.inner->open_port(engine, &port->inner, flags))
		abort();
	port->handle = handle;
	/* An in-process port begins with its sender. */
	port->outbox = (struct evs_outbox){ .shared = page, .sender = port->inner.state };
	handle->outbox->shared = page;
	handle->call = call_port;
	handle->close = close_port;
	handle->fd = port->inner.fd;
	return 0;
}

/* As kmod/reader.c does for a loop's only reader. */
static u32 take_run(struct evs_core *core, const struct evsched_slot *notes, u32 count)
{
	static struct evsched_event events[2 * EVSCHED_JOURNAL_NOTES];
	struct evsched_event *end = events;
	struct evs_run run;

	evs_begin_run(core, &run);
	count = evs_expand_run(&run, notes, count, &end);
	evs_end_run(core, &run);
	for (const struct evsched_event *event = events; event < end; event++)
		evs_ring_put(&sim.local->events, event);
	return count;
}

static int observe(struct evl_engine *engine, size_t events)
{
	catch_up();
	sim.core->journal.take_run = events && machine_random(2) ? take_run : NULL;
	return sim.inner->observe(engine, events);
}

static void close_engine(struct evl_engine *engine)
{
	catch_up();
	machine.loop = NULL;
	sim.inner->close(engine);
}

void machine_adopt(struct evsched_loop *loop, struct client *client)
{
	static const unsigned int shrink_odds[] = { 8, 64, 512 };
	static struct evl_engine_ops ops;

	sim = (typeof(sim)){ .local = (struct evl_local *)loop->engine,
			     .client = client,
			     .inner = loop->engine->ops,
			     .chance = { 1, client->chance, 2 },
			     .timer_set = EVS_NEVER };
	sim.shrink_odds = shrink_odds[machine_random(ARRAY_SIZE(shrink_odds))];
	sim.core = &sim.local->core;
	ops = *sim.inner;
	ops.kind = EVSCHED_ENGINE_KERNEL;
	ops.call = call;
	ops.open_port = open_port;
	ops.observe = observe;
	ops.close = close_engine;
	loop->engine->ops = &ops;
	loop->alone = false;
	sim.core->blind = false;
	evs_show(sim.core, EVS_SYNC);
	machine.loop = loop;
	machine.clock = EPOCH;
}
