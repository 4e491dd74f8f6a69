// SPDX-License-Identifier: GPL-2.0
#include "player.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "probe/policy.h"
#include "trace/record.h"
#include "util/loop.h"
#include "util/stop.h"
#include "work.h"

/* A callback that outlasts the run by GRACE is cut short, at the end of a SLICE of its work. */
#define GRACE EVSCHED_SEC
#define SLICE (250 * EVSCHED_MSEC)

/**
 * struct part - a section, as one loop plays it
 * @once: its item, as a single one even if the section has an interval
 * @random: draws its work
 * @beats: how often its interval has run
 */
struct part {
	struct item_spec once;
	struct random random;
	uint64_t beats;
};

/* An item's argument is its payload, which has no room for this. */
static _Thread_local struct player *playing;

static pthread_mutex_t printing = PTHREAD_MUTEX_INITIALIZER;

static const struct workload *workload_of(const struct player *player)
{
	return player->experiment->workload;
}

static const struct loop_spec *spec_of(const struct player *player)
{
	return &workload_of(player)->loops[player->index];
}

static uint64_t now(const struct player *player)
{
	return workload_of(player)->virtual_clock ? player->now : monotonic_now();
}

static bool measuring(const struct player *player)
{
	uint64_t time = now(player);

	return time >= player->board->warm && time <= player->tally.end;
}

static void give_up(struct player *player, int err)
{
	player->error = player->error ?: err;
	stop_request();
	evsched_stop(player->loop);
}

static int64_t post_abroad(struct player *player, unsigned int index)
{
	struct evsched_port *port = player->ports[workload_of(player)->sections[index].loop];
	struct evsched_message message;

	item_message(&player->parts[index].once, &message);
	message.payload = payload_pack(index, 0);
	return evsched_send(port, &message, 1) ?: (int64_t)message.id;
}

/* Posts one item of a section, with @links more of its chain to follow it. */
static void post(struct player *player, unsigned int index, const struct item_spec *spec,
		 uint64_t links)
{
	const struct section *section = &workload_of(player)->sections[index];
	struct board_section *shared = &player->board->sections[index];
	bool own = section->loop == player->index, merged;
	int64_t id = own ? item_post(player->loop, spec,
				     (void *)(uintptr_t)payload_pack(index, links)) :
			   post_abroad(player, index);

	if (id == -EAGAIN) {
		shared->refused += measuring(player);
		return;
	}
	if (id < 0) {
		give_up(player, id);
		return;
	}
	merged = own ? id <= player->highest_id : id == shared->newest;
	if (merged)
		shared->merged += measuring(player);
	else if (own)
		player->highest_id = id;
	/* To cancel a section with an interval is to end the interval. */
	if (spec->every == section->spec.every)
		atomic_store_explicit(&shared->newest, id, memory_order_relaxed);
}

static void post_section(struct player *player, unsigned int index)
{
	const struct section *section = &workload_of(player)->sections[index];

	for (uint64_t i = 0; i < section_copies(section); i++)
		post(player, index, &player->parts[index].once, section->chain - 1);
}

static void spend(struct player *player, const struct range *range, struct random *random,
		  void (*how)(struct evsched_loop *loop, uint64_t ns))
{
	uint64_t ns = range->min < range->max ? range_at(range, random_fraction(random)) :
						range->min;

	if (workload_of(player)->virtual_clock) {
		virtual_spend(player, ns);
		return;
	}
	for (; ns > SLICE; ns -= SLICE) {
		how(NULL, SLICE);
		if (monotonic_now() > player->tally.end + GRACE) {
			tally_cut(&player->tally, player->tally.end);
			return;
		}
	}
	how(NULL, ns);
}

/* A loop stops by itself, since a real-time one may leave no CPU to whoever would stop it. */
static void end_callback(struct player *player)
{
	if (stop_requested())
		tally_cut(&player->tally, now(player));
	if (stop_requested() || now(player) > player->tally.end)
		evsched_stop(player->loop);
	else if (workload_of(player)->virtual_clock)
		virtual_look_ahead(player);
}

static void count_beat(struct player *player, unsigned int index)
{
	struct evsched_call call;

	evsched_current(player->loop, &call);
	if (call.flags & EVSCHED_F_INTERVAL &&
	    ++player->parts[index].beats == workload_of(player)->sections[index].count) {
		player->board->sections[index].newest = 0;
		evsched_cancel(player->loop, call.id);
	}
}

static void act(struct player *player, const struct section *section, uint64_t links)
{
	unsigned int index = section - workload_of(player)->sections;
	struct part *part = &player->parts[index];

	if (section->spec.every && section->count)
		count_beat(player, index);
	spend(player, &section->spec.work, &part->random, work_spin);
	if (section->spec.sleep.max)
		spend(player, &section->spec.sleep, &part->random, work_sleep);
	if (links) {
		post(player, index, &part->once, links - 1);
		return;
	}
	for (unsigned int i = 0; i < section->cancel.count; i++) {
		int64_t id = player->board->sections[section->cancel.at[i]].newest;

		if (id)
			evsched_cancel(player->loop, id);
	}
	for (unsigned int i = 0; i < section->then.count; i++)
		post_section(player, section->then.at[i]);
}

static void on_item(struct evsched_loop *loop, void *arg)
{
	struct player *player = playing;
	uintptr_t payload = (uintptr_t)arg;

	(void)loop;
	act(player, &workload_of(player)->sections[payload_index(payload)],
	    payload_number(payload));
	end_callback(player);
}

static void on_message(struct evsched_loop *loop, void *arg)
{
	struct player *player = playing;
	const struct section *section;
	struct evsched_call call;

	(void)arg;
	evsched_current(loop, &call);
	section = payload_section(workload_of(player), player->index, call.payload, call.label);
	if (section)
		act(player, section, section->chain - 1);
	else
		work_from_payload(loop, call.payload);
	end_callback(player);
}

static void on_paint(struct evsched_loop *loop, void *arg)
{
	struct player *player = playing;

	(void)loop;
	(void)arg;
	spend(player, &spec_of(player)->paint, &player->paint, work_spin);
	end_callback(player);
}

void player_on_alarm(struct evsched_loop *loop, void *arg)
{
	(void)loop;
	(void)arg;
	virtual_spend(playing, 0);
	end_callback(playing);
}

/* An in-process loop has no id, so among several it goes by its section's name. */
static void record(struct player *player, const struct evsched_event *events, size_t count)
{
	if (events->type == EVSCHED_EV_LOOP && !events->loop && workload_of(player)->nr_loops > 1) {
		struct evsched_event identity = *events++;

		evsched_label(identity.label, spec_of(player)->name);
		recorder_add_live(&identity, 1, player->recorder);
		count--;
	}
	recorder_add_live(events, count, player->recorder);
}

static void pass_on(struct player *player, const struct evsched_event *events, size_t count)
{
	if (player->recorder)
		record(player, events, count);
	if (player->printer.out) {
		pthread_mutex_lock(&printing);
		event_print(&player->printer, events, count);
		if (!workload_of(player)->virtual_clock)
			fflush(player->printer.out->file);
		pthread_mutex_unlock(&printing);
	}
}

static void on_events(const struct evsched_event *events, size_t count, void *arg)
{
	struct player *player = arg;
	uint64_t started = 0;
	size_t shown = 0;

	for (const struct evsched_event *event = events; event < events + count; event++) {
		bool start = event->type == EVSCHED_EV_START;

		tally_event(&player->tally, event);
		if (start) {
			/* A virtual clock moves on by 1 us as a callback begins. */
			player->now = event->time + EVSCHED_USEC;
			started++;
		}
		if ((start || event->type == EVSCHED_EV_FRAME) && event->time > player->tally.end)
			player->over = true;
		shown += !player->over;
	}
	if (player->over)
		evsched_stop(player->loop);
	if (shown)
		pass_on(player, events, shown);
	atomic_store_explicit(&player->started, player->started + started, memory_order_relaxed);
	atomic_store_explicit(&player->clock, player->now, memory_order_relaxed);
}

/* Requests on a hidden loop keep it running, and give a virtual clock nothing to jump to. */
static bool needs_closing_time(const struct player *player)
{
	return workload_of(player)->virtual_clock && workload_of(player)->duration &&
	       spec_of(player)->hidden;
}

static void begin(struct player *player)
{
	static const struct evsched_item closing_time = {
		.label = "(end)",
		.fn = player_on_alarm,
		.flags = EVSCHED_F_UNREF,
	};
	const struct workload *workload = workload_of(player);

	if (needs_closing_time(player))
		evsched_timer_at(player->loop, &closing_time, NULL, player->board->end + 1, 0);
	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		const struct section *section = &workload->sections[i];
		struct item_spec interval = section->spec;

		if (section->loop != player->index || !section->at_start)
			continue;
		interval.item.fn = on_item;
		if (interval.every)
			post(player, i, &interval, section->chain - 1);
		else
			post_section(player, i);
	}
	if (workload->virtual_clock)
		virtual_begin(player);
}

static void close_ports(struct player *player)
{
	for (unsigned int i = 0; i < WORKLOAD_LOOPS_MAX; i++) {
		evsched_port_close(player->ports[i]);
		player->ports[i] = NULL;
	}
}

static void play(void *arg)
{
	struct player *player = arg;
	int outcome;

	playing = player;
	if (board_await_start(player->board)) {
		unsigned long long unset = UINT64_MAX;

		atomic_compare_exchange_strong(&player->tally.end, &unset, player->board->end);
		begin(player);
		outcome = evsched_run(player->loop);
		if (outcome < 0)
			give_up(player, outcome);
		player->stopped = outcome;
	}
	close_ports(player);
	eventfd_write(player->done, 1);
}

static void prepare_parts(struct player *player)
{
	const struct workload *workload = workload_of(player);
	uint64_t seed = player->experiment->seed;

	player->paint = random_new(seed, spec_of(player)->name, STREAM_PAINT);
	player->parts = must(calloc(workload->nr_sections, sizeof(*player->parts)));
	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		const struct section *section = &workload->sections[i];
		struct part *part = &player->parts[i];

		if (section->loop == player->index)
			part->random = random_for_section(seed, workload, section, STREAM_WORK);
		part->once = section->spec;
		part->once.item.fn = on_item;
		if (section->spec.every) {
			part->once.after = 0;
			part->once.every = 0;
		}
	}
}

static int configure(struct player *player)
{
	const struct loop_spec *spec = spec_of(player);
	struct evsched_loop *loop = player->loop;
	int err = evsched_on(loop, EVSCHED_ON_MESSAGE, on_message, NULL);

	if (!err && spec->paints)
		err = evsched_on(loop, EVSCHED_ON_PAINT, on_paint, NULL);
	if (!err)
		err = evsched_set(loop, EVSCHED_SET_FRAME_PERIOD, spec->frame_period);
	if (!err && spec->hidden)
		err = evsched_set(loop, EVSCHED_SET_HIDDEN, 1);
	if (err)
		return fail(STATUS_LACKING, "cannot set up loop '%s': %s", spec->name,
			    strerror(-err));
	return spec->policy ? policy_attach(&player->policy, spec->policy, loop) : STATUS_OK;
}

int player_open(struct player *player)
{
	const struct workload *workload = workload_of(player);
	const struct loop_spec *spec = spec_of(player);
	struct row *rows = player->experiment->figures.rows;
	const struct evsched_config config = {
		.name = spec->named ? spec->name : NULL,
		/* Once the first loop has fallen back, and said so, the others follow it. */
		.engine = player->experiment->engine ?: workload->engine,
		.flags = (workload->virtual_clock ? EVSCHED_LOOP_VIRTUAL : 0) |
			 (spec->named ? EVSCHED_LOOP_UNREF_NAME : 0),
		.max_items = spec->max_items,
		.port_items = spec->port_items,
	};
	int status = loop_open(&player->loop, &config);

	if (status)
		return status;
	player->experiment->engine = evsched_loop_engine(player->loop);
	player->tally = (struct tally){
		.workload = workload,
		.loop = player->index,
		.board = player->board,
		.labels = rows,
		.row = &rows[workload->nr_sections + player->index],
		.end = UINT64_MAX,
		.pending = TABLE_OF(struct posted),
	};
	prepare_parts(player);
	return configure(player);
}

int player_start(struct player *player)
{
	const struct experiment *experiment = player->experiment;
	const struct loop_spec *spec = spec_of(player);
	bool virtual_clock = workload_of(player)->virtual_clock;
	int err = 0;

	player->printer.out = experiment->events;
	player->printer.format = experiment->format;
	if (experiment->recorder && experiment->recorder_shared)
		err = recorder_branch(&player->recorder, experiment->recorder);
	else
		player->recorder = experiment->recorder;
	if (err)
		return fail(STATUS_LACKING,
			    "cannot record several loops or runs into that file: %s",
			    strerror(-err));

	/* Under the virtual clock, each start must be known before its callback runs. */
	err = evsched_observe(player->loop, on_events, player,
			      virtual_clock ? 0 : EVSCHED_OBSERVE_BATCH);
	if (err)
		return fail(STATUS_LACKING, "cannot observe loop '%s': %s", spec->name,
			    strerror(-err));

	player->worker = (struct worker){ "loop", spec->name, play, player, .process = false };
	if (worker_start(&player->worker))
		return STATUS_LACKING;
	return virtual_clock ? STATUS_OK : worker_place(&player->worker, &spec->placement);
}

void player_collect(struct player *player)
{
	evsched_observe(player->loop, NULL, NULL, 0);
}

int player_close(struct player *player)
{
	int err = 0;

	close_ports(player);
	if (player->loop)
		player_collect(player);
	evsched_close(player->loop);
	policy_detach(player->policy);
	table_clear(&player->tally.pending);
	free(player->parts);
	if (player->experiment->recorder_shared)
		err = recorder_close(player->recorder);
	if (err)
		return fail(STATUS_LACKING, "cannot write the recording: %s", strerror(-err));
	if (player->error)
		return fail(STATUS_LACKING, "loop '%s' failed: %s", spec_of(player)->name,
			    strerror(-player->error));
	return event_loss_status(player->tally.lost);
}
