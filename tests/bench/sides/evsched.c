// SPDX-License-Identifier: GPL-2.0
/* evsched's side: the public interface of the shared library, with default settings. */
#include <evsched.h>
#include <poll.h>
#include <stdio.h>

#include "../own.h"
#include "../workloads.h"

static struct evsched_loop *loop;

static void link_task(struct evsched_loop *loop, void *item)
{
	if (ran())
		evsched_post(loop, item, item);
}

static void run_chain_of(const struct evsched_item *item)
{
	need(evsched_post(loop, item, (void *)item) > 0);
	need(evsched_run(loop) == 0);
}

static void chain_round(uint64_t count)
{
	static const struct evsched_item task = { .label = "link", .fn = link_task };

	run_chain_of(&task);
}

static void chain(void)
{
	loop = open_loop(NULL, 0);
	measure(chain_round, CHAIN_COUNT);
}

static void recorded_chain(void)
{
	loop = open_loop(NULL, 0);
	measure_recorded(chain_round, RECORDED_COUNT);
}

static void job_chain_round(uint64_t count)
{
	static const struct evsched_item job = { "link", link_task, .kind = EVSCHED_JOB };

	run_chain_of(&job);
}

static void job_chain(void)
{
	loop = open_loop(NULL, 0);
	measure(job_chain_round, JOB_COUNT);
}

static void background(struct evsched_loop *loop, void *task);
static const struct evsched_item flooder = { "flood", background, .prio = EVSCHED_BACKGROUND };

static void background(struct evsched_loop *loop, void *task)
{
	if (flood_task((uintptr_t)task))
		evsched_post(loop, &flooder, task);
	else
		evsched_stop(loop);
}

static void beat(struct evsched_loop *loop, void *arg)
{
	flood_beat();
}

static void flood_run(uint64_t first_beat)
{
	static const struct evsched_item urgent = { "beat", beat, .prio = EVSCHED_URGENT };

	loop = open_loop(NULL, 0);
	need(evsched_timer_at(loop, &urgent, NULL, first_beat, FLOOD_PERIOD) > 0);
	for (uintptr_t task = 0; task < FLOOD_TASKS; task++)
		need(evsched_post(loop, &flooder, (void *)task) > 0);
	need(evsched_run(loop) == 1);
}

static void flood(void)
{
	measure_flood(flood_run);
}

static void flood_total(void)
{
	measure_flood_total(flood_run);
}

static void burst_1_round(uint64_t count)
{
	while (count--) {
		evsched_post(loop, &counted[0], NULL);
		evsched_run(loop);
	}
}

static void burst_1(void)
{
	loop = open_loop(NULL, 0);
	measure(burst_1_round, CHAIN_COUNT);
}

static void burst_64_round(uint64_t count)
{
	const struct evsched_item *items[BURST];

	for (unsigned int i = 0; i < BURST; i++)
		items[i] = &counted[i % PRIORITIES];
	for (; count; count -= BURST) {
		for (unsigned int i = 0; i < BURST; i++)
			evsched_post(loop, items[i], NULL);
		evsched_run(loop);
	}
}

static void burst_64(void)
{
	loop = open_loop(NULL, 0);
	measure(burst_64_round, BURST_COUNT);
}

static struct evsched_port *port;
static unsigned int batch;

static void stream_sender(uint64_t count)
{
	struct evsched_message messages[BURST];

	for (unsigned int i = 0; i < BURST; i++)
		messages[i] = (struct evsched_message){ .label = "item", .prio = i % PRIORITIES };
	partner_ready();
	for (uint64_t sent = 0; sent < count; sent += batch) {
		struct evsched_message *first = &messages[sent % BURST];

		for (unsigned int i = 0; i < batch; i++)
			first[i].payload = sent + i + 1;
		need(evsched_send(port, first, batch) == 0);
	}
}

static void process_round(uint64_t count)
{
	spawn_process(stream_sender, count);
	partner_go();
	need(evsched_run(loop) == 1);
}

static void thread_round(uint64_t count)
{
	spawn_thread(stream_sender, count);
	partner_go();
	need(evsched_run(loop) == 1);
}

static void stream(round_fn round, unsigned int size, uint64_t count)
{
	loop = open_loop(NULL, 0);
	need(evsched_on(loop, EVSCHED_ON_MESSAGE, take_message, NULL) == 0);
	need(evsched_port_create(&port, loop, 0) == 0);
	batch = size;
	measure(round, count);
}

static void process_stream(void)
{
	stream(process_round, 1, STREAM_COUNT);
}

static void batch_stream(void)
{
	stream(process_round, BURST, STREAM_COUNT);
}

static void thread_stream(void)
{
	stream(thread_round, 1, STREAM_COUNT);
}

/* For the one loop of a row that others open by name. */
static char loop_name[EVSCHED_LABEL_SIZE];

static void choose_name(void)
{
	snprintf(loop_name, sizeof(loop_name), "bench-%d", getpid());
}

static unsigned int senders;

static void crowd_sender(uint64_t count)
{
	struct evsched_message message = { .label = "item" };
	struct evsched_port *own;

	need(evsched_port_open(&own, loop_name, 0) == 0);
	partner_ready();
	for (uint64_t number = partner_number + 1; number <= count; number += senders) {
		message.payload = number;
		need(evsched_send(own, &message, 1) == 0);
	}
}

static void crowd_round(uint64_t count)
{
	spawn_processes(crowd_sender, count, senders);
	partner_go();
	need(evsched_run(loop) == 1);
}

static void crowd(unsigned int processes)
{
	choose_name();
	loop = open_loop(loop_name, 0);
	need(evsched_on(loop, EVSCHED_ON_MESSAGE, take_message, NULL) == 0);
	senders = processes;
	measure(crowd_round, SENDERS_COUNT);
}

static void many_senders(void)
{
	crowd(512);
}

static void few_senders(void)
{
	crowd(8);
}

static void pong(struct evsched_loop *loop, void *to)
{
	static struct evsched_message message = { .label = "ball" };

	need(evsched_send(to, &message, 1) == 0);
}

static void ping(struct evsched_loop *loop, void *to)
{
	if (ran())
		pong(loop, to);
	else
		evsched_stop(loop);
}

static void round_trip_partner(uint64_t count)
{
	struct evsched_loop *own = open_loop(loop_name, 0);

	need(evsched_on(own, EVSCHED_ON_MESSAGE, pong, port) == 0);
	partner_ready();
	evsched_run(own);
}

static void round_trip_round(uint64_t count)
{
	struct evsched_port *to_partner;

	spawn_process(round_trip_partner, count);
	need(evsched_port_open(&to_partner, loop_name, 0) == 0);
	need(evsched_on(loop, EVSCHED_ON_MESSAGE, ping, to_partner) == 0);
	partner_go();
	pong(loop, to_partner);
	need(evsched_run(loop) == 1);
	evsched_port_close(to_partner);
}

static void round_trip(void)
{
	choose_name();
	loop = open_loop(NULL, 0);
	need(evsched_port_create(&port, loop, 0) == 0);
	measure(round_trip_round, ROUND_TRIP_COUNT);
}

static int64_t *timers;

static void arm_timers(void)
{
	const uint64_t time = evsched_now(loop);

	timers = allocate(TIMERS, sizeof(*timers));
	for (uint32_t i = 0; i < TIMERS; i++) {
		timers[i] = evsched_timer_at(loop, &never, NULL,
					     time + next_rearm().delay_us * USEC, 0);
		need(timers[i] > 0);
	}
	need(evsched_dispatch(loop, 0) == 0);
}

static void rearm_turn(struct evsched_loop *loop, void *item)
{
	const uint64_t time = evsched_now(loop);

	for (unsigned int i = 0; i < BURST; i++) {
		const struct rearm rearm = next_rearm();

		need(evsched_retime(loop, timers[rearm.index], time + rearm.delay_us * USEC) == 0);
		ran();
	}
	if (tally.left)
		evsched_post(loop, item, item);
	else
		evsched_stop(loop);
}

static void rearm_round(uint64_t count)
{
	static const struct evsched_item turn = { .label = "turn", .fn = rearm_turn };

	need(evsched_post(loop, &turn, (void *)&turn) > 0);
	need(evsched_run(loop) == 1);
}

static void timer_rearm(void)
{
	loop = open_loop(NULL, EVSCHED_ITEMS_MAX);
	arm_timers();
	measure(rearm_round, REARM_COUNT);
}

/* The ids that the program keeps count too, as the peers' handles do. */
static void timer_bytes(void)
{
	loop = open_loop(NULL, EVSCHED_ITEMS_MAX);
	measure_timer_bytes(arm_timers);
}

static void fire_round(uint64_t count)
{
	const uint64_t time = evsched_now(loop);

	for (uintptr_t i = 1; i <= count; i++)
		evsched_timer_at(loop, &numbered, (void *)i, time + next_fire_us() * USEC, 0);
	need(evsched_run(loop) == 0);
}

static void timer_fire(void)
{
	loop = open_loop(NULL, EVSCHED_ITEMS_MAX);
	measure_large(fire_round, TIMERS);
}

static void draw(struct evsched_loop *loop, void *item)
{
	const uint64_t time = now();
	struct evsched_call call;

	need(evsched_current(loop, &call) == 0);
	if (frame_shown(time, call.frame.time - call.frame.missed * FRAME_PERIOD))
		need(evsched_post(loop, item, item) > 0);
}

static void frame_p99(void)
{
	static const struct evsched_item frame = { "draw", draw, .kind = EVSCHED_FRAME };

	loop = open_loop(NULL, 0);
	run_chain_of(&frame);
}

static void readable(struct evsched_loop *loop, void *pair)
{
	if (!hop((uintptr_t)pair))
		evsched_stop(loop);
}

static void files_round(uint64_t count)
{
	need(evsched_run(loop) == 1);
}

static void fd_hop(void)
{
	static const struct evsched_item watch = { .label = "hop", .fn = readable };

	loop = open_loop(NULL, 0);
	hop_prepare(SOCK_NONBLOCK);
	for (uintptr_t i = 0; i < HOP_PAIRS; i++)
		need(evsched_watch(loop, &watch, (void *)i, hop_pairs[i][0], POLLIN, 0) > 0);
	measure(files_round, HOP_COUNT);
}

static void ready(struct evsched_loop *loop, void *arg)
{
	if (!file_ready())
		evsched_stop(loop);
}

static void ready_files(void)
{
	static const struct evsched_item watch = { .label = "ready", .fn = ready };

	loop = open_configured((struct evsched_config){ .max_watches = READY_FILES });
	for (unsigned int i = 0; i < READY_FILES; i++)
		need(evsched_watch(loop, &watch, NULL, ready_socket(), POLLIN, 0) > 0);
	measure(files_round, READY_COUNT);
}

static void flip(struct evsched_loop *loop, void *arg)
{
	static uint32_t events = POLLIN;
	struct evsched_call call;

	evsched_current(loop, &call);
	need(call.revents == events);
	events ^= POLLIN | POLLOUT;
	need(evsched_set_events(loop, call.id, events) == 0);
	if (!ran())
		evsched_stop(loop);
}

static void mask_change(void)
{
	static const struct evsched_item watch = { .label = "flip", .fn = flip };

	loop = open_loop(NULL, 0);
	need(evsched_watch(loop, &watch, NULL, ready_socket(), POLLIN, 0) > 0);
	measure(files_round, HOP_COUNT);
}

/* Each has run a task, so that what the first use pages in is counted. */
static void loop_bytes(void)
{
	const int64_t before = memory_in_use();
	const unsigned int loops = 100;

	for (unsigned int i = 0; i < loops; i++) {
		loop = open_loop(NULL, 0);
		time_round(burst_1_round, 1);
	}
	report(NULL, NULL, (double)(memory_in_use() - before) / loops);
}

const struct row rows[] = {
	{ "chain", chain },
	{ "recorded", recorded_chain },
	{ "traced", recorded_chain },
	{ "flood", flood },
	{ "flood-total", flood_total },
	{ "job-chain", job_chain },
	{ "burst-1", burst_1 },
	{ "burst-64", burst_64 },
	{ "process-stream", process_stream },
	{ "batch-stream", batch_stream },
	{ "thread-stream", thread_stream },
	{ "many-senders", many_senders },
	{ "few-senders", few_senders },
	{ "round-trip", round_trip },
	{ "timer-rearm", timer_rearm },
	{ "timer-fire", timer_fire },
	{ "frame-p99", frame_p99 },
	{ "fd-hop", fd_hop },
	{ "ready-files", ready_files },
	{ "mask-change", mask_change },
	{ "timer-bytes", timer_bytes },
	{ "loop-bytes", loop_bytes },
	{},
};
