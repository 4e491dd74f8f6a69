// SPDX-License-Identifier: GPL-2.0
/* Sets a run up, watches over it, and takes it down again. */
#include "experiment.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "player.h"
#include "util/stop.h"
#include "work.h"

/* Time for every worker to wake and go back to sleep before the first arrival. */
#define LEAD_TIME	  (5 * EVSCHED_MSEC)
#define PROGRESS_INTERVAL (200 * EVSCHED_MSEC)
/* A real-time sender that woke more often than this each second could crowd out its loop. */
#define HASTENED_RATE_MAX 10000

struct hog {
	const struct hog_spec *spec;
	struct board *board;
	struct random random;
	struct worker worker;
};

struct run {
	struct experiment *experiment;
	const struct workload *workload;
	struct board *board;
	int done;
	struct player *players;
	struct sender *senders;
	struct feed *feeds; /* one for each section; unused without a rate */
	struct hog *hogs;
	size_t nr_hogs;
	uint64_t next_progress;
};

void experiment_rows(struct figures *figures, const struct workload *workload)
{
	for (unsigned int i = 0; i < workload->nr_sections; i++)
		figures_add(figures, SCOPE_LABEL, section_label(&workload->sections[i]));
	for (unsigned int i = 0; i < workload->nr_loops; i++)
		figures_add(figures, SCOPE_LOOP, workload->loops[i].name);
	for (unsigned int i = 0; i < workload->nr_hogs; i++)
		figures_add(figures, SCOPE_HOG, workload->hogs[i].name);
}

static void append_feed(struct feed ***feeds, size_t *count, struct feed *feed)
{
	*feeds = must_grow(*feeds, *count, sizeof(**feeds));
	(*feeds)[(*count)++] = feed;
}

static void cast(struct run *run)
{
	const struct workload *workload = run->workload;

	run->board = board_new(workload);
	run->players = must(calloc(workload->nr_loops, sizeof(*run->players)));
	run->senders = must(calloc(workload->nr_senders + 1, sizeof(*run->senders)));
	run->feeds = must(calloc(workload->nr_sections, sizeof(*run->feeds)));
	run->hogs = must(calloc(WORKLOAD_HOGS_MAX, sizeof(*run->hogs)));
	for (unsigned int i = 0; i < workload->nr_loops; i++) {
		struct player *player = &run->players[i];

		player->experiment = run->experiment;
		player->index = i;
		player->board = run->board;
		player->senders = run->senders;
		player->done = run->done;
	}
	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		const struct section *section = &workload->sections[i];
		struct sender *sender = &run->senders[section->sender];
		struct player *player = &run->players[section->loop];

		if (!section->rate)
			continue;
		feed_init(&run->feeds[i], workload, i, run->board, run->experiment->seed);
		sender->spec = &workload->senders[section->sender];
		append_feed(&sender->feeds, &sender->nr_feeds, &run->feeds[i]);
		append_feed(&player->feeds, &player->nr_feeds, &run->feeds[i]);
	}
}

static void hog_cpu(void *arg)
{
	struct hog *hog = arg;
	const struct hog_spec *spec = hog->spec;

	board_await_start(hog->board);
	while (board_running(hog->board)) {
		uint64_t work = range_at(&spec->work, random_fraction(&hog->random));
		uint64_t sleep = range_at(&spec->sleep, random_fraction(&hog->random));

		work_spin(NULL, spec->work.max ? work : EVSCHED_MSEC);
		board_sleep_until(hog->board, monotonic_now() + sleep);
	}
}

static int start_hogs(struct run *run, const struct hog_spec *spec)
{
	struct random seeds = random_new(run->experiment->seed, spec->name, STREAM_HOG);
	int status = STATUS_OK;

	for (uint64_t i = 0; i < spec->count && !status; i++) {
		struct hog *hog = &run->hogs[run->nr_hogs++];

		hog->spec = spec;
		hog->board = run->board;
		hog->random = random_new(random_fraction(&seeds) * 0x1p48, spec->name, STREAM_HOG);
		hog->worker = (struct worker){ "hog", spec->name, hog_cpu, hog, .process = true };
		status = worker_start(&hog->worker) ?: worker_place(&hog->worker, &spec->placement);
	}
	return status;
}

static int open_port(struct run *run, struct evsched_port **port, unsigned int loop)
{
	int err = evsched_port_create(port, run->players[loop].loop, EVSCHED_OPEN_NONBLOCK);

	if (err)
		return fail(STATUS_LACKING, "cannot make a port to loop '%s': %s",
			    run->workload->loops[loop].name, strerror(-err));
	return STATUS_OK;
}

/* A policy tells senders apart by pid; without one, the virtual clock has no use for processes. */
static bool is_process(const struct run *run, const struct sender *sender)
{
	bool policed = false;

	if (run->experiment->engine != EVSCHED_ENGINE_KERNEL || sender->spec->type == SENDER_THREAD)
		return false;
	for (size_t i = 0; i < sender->nr_feeds; i++)
		policed |= run->players[sender->feeds[i]->section->loop].policy != NULL;
	return policed || !run->workload->virtual_clock;
}

/* A sender that had to wait for the loop's CPU would post in another order than it meant to. */
static int place_sender(struct run *run, struct sender *sender)
{
	const struct placement *placement = &sender->spec->placement;
	double wake_ups = 0;

	for (size_t i = 0; i < sender->nr_feeds; i++)
		wake_ups += sender->feeds[i]->section->rate / sender->feeds[i]->section->burst;
	if (!placement->class && !placement->nice.given && wake_ups <= HASTENED_RATE_MAX)
		run->experiment->realtime_senders |= worker_hasten(&sender->worker);
	return worker_place(&sender->worker, placement);
}

static int start_sender(struct run *run, struct sender *sender, bool process)
{
	bool real_clock = !run->workload->virtual_clock;

	if (real_clock && !process && sender->spec->type == SENDER_PROCESS)
		return fail(
			STATUS_LACKING,
			"sender '%s': a loop of the in-process engine takes posts only from threads",
			sender->spec->name);
	for (size_t i = 0; i < sender->nr_feeds; i++)
		if (open_port(run, &sender->feeds[i]->port, sender->feeds[i]->section->loop))
			return STATUS_LACKING;
	if (real_clock)
		return sender_start(sender, process) ?: place_sender(run, sender);
	return process ? sender_start_relay(sender) : STATUS_OK;
}

static int start_senders(struct run *run, bool processes)
{
	int status = STATUS_OK;

	for (unsigned int i = 0; i < run->workload->nr_senders && !status; i++)
		if (run->senders[i].nr_feeds && is_process(run, &run->senders[i]) == processes)
			status = start_sender(run, &run->senders[i], processes);
	return status;
}

static int connect_loops(struct run *run)
{
	const struct workload *workload = run->workload;

	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		const struct section *from = &workload->sections[i];

		for (unsigned int n = 0; n < from->then.count; n++) {
			unsigned int to = workload->sections[from->then.at[n]].loop;
			struct evsched_port **port = &run->players[from->loop].ports[to];

			if (to != from->loop && !*port && open_port(run, port, to))
				return STATUS_LACKING;
		}
	}
	return STATUS_OK;
}

/* Processes come first, so that none inherits a port that would keep a loop running. */
static int set_up(struct run *run)
{
	const struct workload *workload = run->workload;
	int status = STATUS_OK;

	for (unsigned int i = 0; i < workload->nr_loops && !status; i++)
		status = player_open(&run->players[i]);
	for (unsigned int i = 0; i < workload->nr_hogs && !status && !workload->virtual_clock; i++)
		status = start_hogs(run, &workload->hogs[i]);
	if (!status)
		status = start_senders(run, true);
	if (!status)
		status = start_senders(run, false);
	return status ?: connect_loops(run);
}

static void show_progress(struct run *run, const struct player *latest)
{
	const struct workload *workload = run->workload;
	const struct board *board = run->board;
	uint64_t now = workload->virtual_clock ? latest->clock : monotonic_now(), started = 0;

	for (unsigned int i = 0; i < workload->nr_loops; i++)
		started += run->players[i].started;
	fprintf(stderr, "\r%s", run->experiment->progress);
	if (now < board->warm)
		fputs("warming up", stderr);
	else if (workload->duration)
		fprintf(stderr, "%s of %s", time_text(MIN(now, board->end) - board->warm).text,
			time_text(workload->duration).text);
	else
		fputs(time_text(now - board->warm).text, stderr);
	fprintf(stderr, ", %" PRIu64 " callbacks\033[K", started);
}

/* Waits until the first @count players have ended, or the run is to end. */
static void watch(struct run *run, unsigned int first, unsigned int count)
{
	uint64_t end = run->workload->virtual_clock ? STOP_NEVER : run->board->end;

	while (count && !stop_requested() && monotonic_now() <= end) {
		bool shown = run->experiment->progress;
		eventfd_t ended;

		if (shown && monotonic_now() >= run->next_progress) {
			show_progress(run, &run->players[first]);
			run->next_progress = monotonic_now() + PROGRESS_INTERVAL;
		}
		if (stop_wait(run->done, shown ? MIN(end, run->next_progress) : end) &&
		    !eventfd_read(run->done, &ended))
			count -= ended;
	}
}

static int play_together(struct run *run)
{
	unsigned int count = run->workload->nr_loops;

	for (unsigned int i = 0; i < count; i++)
		if (player_start(&run->players[i]))
			return STATUS_LACKING;
	board_start(run->board, run->workload, monotonic_now() + LEAD_TIME);
	watch(run, 0, count);
	for (unsigned int i = 0; i < count && stop_requested(); i++)
		tally_cut(&run->players[i].tally, monotonic_now());
	return STATUS_OK;
}

/* Virtual clocks are independent, and one loop after another keeps their events in one order. */
static int play_in_turn(struct run *run)
{
	board_start(run->board, run->workload, 0);
	for (unsigned int i = 0; i < run->workload->nr_loops; i++) {
		if (stop_requested()) {
			tally_cut(&run->players[i].tally, 0);
			continue;
		}
		if (player_start(&run->players[i]))
			return STATUS_LACKING;
		watch(run, i, 1);
	}
	return STATUS_OK;
}

static int stop_all(struct run *run)
{
	const struct workload *workload = run->workload;
	struct row *hog_rows = run->experiment->figures.rows + workload->nr_sections +
			       workload->nr_loops;
	int status = STATUS_OK;

	board_finish(run->board);
	for (unsigned int i = 0; i < workload->nr_loops; i++)
		if (run->players[i].loop)
			evsched_stop(run->players[i].loop);
	for (struct hog *hog = run->hogs; hog < run->hogs + run->nr_hogs; hog++)
		hog_rows[hog->spec - workload->hogs].sums[MEASURE_CPU] += worker_kill(&hog->worker);
	for (unsigned int i = 0; i < workload->nr_loops; i++)
		worker_join(&run->players[i].worker);
	for (unsigned int i = 0; i < workload->nr_senders; i++)
		if (!sender_join(&run->senders[i]) && !stop_requested())
			status = fail(STATUS_FAILED, "sender '%s' was killed",
				      workload->senders[i].name);
	return status;
}

/* When a loop's measurement ended: with the run, unless it had run out of work before. */
static uint64_t end_of(const struct run *run, struct player *player)
{
	const struct workload *workload = run->workload;
	bool to_the_end = player->stopped;

	if (workload->virtual_clock && stop_requested() && player->stopped)
		tally_cut(&player->tally, player->now);
	if (player->tally.end == UINT64_MAX)
		tally_cut(&player->tally, run->board->origin);
	for (size_t i = 0; i < player->nr_feeds; i++)
		to_the_end |= !player->feeds[i]->section->count;
	if (to_the_end && (workload->duration || player->tally.cut))
		return player->tally.end;
	return player->tally.last;
}

static int sum_up(struct run *run)
{
	struct figures *figures = &run->experiment->figures;
	uint64_t end = run->board->warm;

	for (unsigned int i = 0; i < run->workload->nr_loops; i++) {
		struct player *player = &run->players[i];
		uint64_t its_end = end_of(run, player);

		end = MAX(end, its_end);
		player_collect(player);
		for (size_t s = 0; s < player->nr_feeds; s++)
			tally_unsent(&player->tally, player->feeds[s]);
		tally_finish(&player->tally);
	}
	figures->seed = run->experiment->seed;
	figures->duration = end - run->board->warm;

	for (unsigned int i = 0; i < run->workload->nr_sections; i++) {
		const struct board_section *shared = &run->board->sections[i];

		figures->rows[i].sums[MEASURE_REFUSED] = shared->refused;
		figures->rows[i].sums[MEASURE_MERGED] = shared->merged;
		if (shared->schedule.error && !stop_requested())
			return fail(STATUS_LACKING, "cannot send [%s]: %s", figures->rows[i].name,
				    strerror(-shared->schedule.error));
	}
	return STATUS_OK;
}

static int take_down(struct run *run)
{
	int status = STATUS_OK;

	for (unsigned int i = 0; i < run->workload->nr_sections; i++)
		feed_close(&run->feeds[i]);
	for (unsigned int i = 0; i < run->workload->nr_loops; i++) {
		status = player_close(&run->players[i]) ?: status;
		free(run->players[i].feeds);
	}
	for (unsigned int i = 0; i < run->workload->nr_senders; i++)
		free(run->senders[i].feeds);
	free(run->players);
	free(run->senders);
	free(run->feeds);
	free(run->hogs);
	board_free(run->board);
	close(run->done);
	return status;
}

int experiment_run(struct experiment *experiment)
{
	struct run run = {
		.experiment = experiment,
		.workload = experiment->workload,
		.done = eventfd(0, EFD_CLOEXEC),
	};
	int status, later;

	if (run.done < 0)
		return fail(STATUS_LACKING, "cannot make an eventfd: %s", strerror(errno));
	experiment_rows(&experiment->figures, run.workload);
	cast(&run);
	status = set_up(&run);
	if (!status)
		status = run.workload->virtual_clock ? play_in_turn(&run) : play_together(&run);
	if (experiment->progress)
		fputs("\r\033[K", stderr);
	experiment->interrupted = stop_requested();
	later = stop_all(&run);
	status = status ?: later ?: sum_up(&run);
	later = take_down(&run);
	return status ?: later;
}
