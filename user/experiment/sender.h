/* SPDX-License-Identifier: GPL-2.0 */
/* A thread or process that posts the arrivals of its feeds. */
#ifndef EXPERIMENT_SENDER_H
#define EXPERIMENT_SENDER_H

#include "feed.h"
#include "worker.h"

/**
 * struct sender - set the first three members and zero the rest
 * @spec: its keys
 * @feeds: those that it posts
 * @nr_feeds: how many
 * @worker: under the virtual clock, only started to lend its pid
 * @relay: the two ends of the socket to such a process
 *
 * On the real clock it sleeps until each arrival. A virtual clock cannot be slept on, so there
 * the loop's own thread calls sender_send() at each one.
 */
struct sender {
	const struct sender_spec *spec;
	struct feed **feeds;
	size_t nr_feeds;

	struct worker worker;
	int relay[2];
};

/* Each returns an exit status, having said why. A process takes the feeds' ports with it. */
int sender_start(struct sender *sender, bool process);
int sender_start_relay(struct sender *sender);

/* feed_send(), in the sender's process if it has one. Closes the port of a dry feed. */
void sender_send(struct sender *sender, struct feed *feed, bool early);

/* Waits for its end. Returns false if it was killed. */
bool sender_join(struct sender *sender);

#endif
