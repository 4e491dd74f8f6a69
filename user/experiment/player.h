/* SPDX-License-Identifier: GPL-2.0 */
/* One loop of a run: its thread, and the callbacks that act out its sections. */
#ifndef EXPERIMENT_PLAYER_H
#define EXPERIMENT_PLAYER_H

#include "experiment.h"
#include "sender.h"
#include "tally.h"
#include "trace/event.h"

struct part;

/**
 * struct player - set the first five members and zero the rest
 * @experiment: the run
 * @index: which of its loops this is
 * @board: the run's board
 * @senders: the run's senders, for the virtual clock
 * @done: an eventfd, which is raised when the thread ends
 * @loop: the loop
 * @policy: its policy, or NULL
 * @ports: to each loop that its follow-ups go to
 * @feeds: the arrivals for this loop; the caller fills and frees it
 * @nr_feeds: how many
 * @parts: what it keeps for each section
 * @paint: draws the paint's work
 * @highest_id: of its own items; a post that gets no higher one has merged
 * @now: the virtual clock, followed here because reading it would move it
 * @wake: the virtual time at which an arrival or an alarm is waiting to wake the loop
 * @over: a callback has started after the end
 * @stopped: it ended with work left
 * @error: a negative errno that ended it
 * @started: callbacks so far, for the progress line
 * @clock: the time of the latest, likewise
 * @tally: its figures
 * @printer: prints its events, if it has an output
 * @recorder: records them, or NULL
 * @worker: its thread
 */
struct player {
	struct experiment *experiment;
	unsigned int index;
	struct board *board;
	struct sender *senders;
	int done;

	struct evsched_loop *loop;
	struct policy *policy;
	struct evsched_port *ports[WORKLOAD_LOOPS_MAX];
	struct feed **feeds;
	size_t nr_feeds;
	struct part *parts;
	struct random paint;
	int64_t highest_id;
	uint64_t now;
	uint64_t wake;
	bool over;
	bool stopped;
	int error;
	atomic_ullong started;
	atomic_ullong clock;
	struct tally tally;
	struct event_printer printer;
	struct recorder *recorder;
	struct worker worker;
};

/* These return an exit status, having said why. Close a player whatever became of it. */
int player_open(struct player *player);
int player_start(struct player *player);
int player_close(struct player *player);

/* After its thread has ended: takes in the events of what was sent since, and no more. */
void player_collect(struct player *player);

/* The callback of an item that only wakes the loop. */
void player_on_alarm(struct evsched_loop *loop, void *arg);

/* For player.c, from virtual.c: arrivals under the virtual clock. */
void virtual_begin(struct player *player);
/* Moves the clock on, and posts what arrives meanwhile. */
void virtual_spend(struct player *player, uint64_t ns);
/* Makes sure that the loop wakes for the next arrival. Ends every callback. */
void virtual_look_ahead(struct player *player);

#endif
