// SPDX-License-Identifier: GPL-2.0
/*
 * Arrivals under the virtual clock. The loop's own thread posts each at its exact time, in the
 * middle of a callback if need be, so the order is the one that punctual senders would give.
 */
#include "player.h"
#include "util/stop.h"

#define ALARM_LABEL "(arrival)"

static void send(struct player *player, struct feed *feed, bool early)
{
	sender_send(&player->senders[feed->section->sender], feed, early);
}

/* What was sent early has arrived by now, so "cancel" may see it. */
static void admit_early(struct player *player)
{
	for (size_t i = 0; i < player->nr_feeds; i++) {
		struct board_section *shared = &player->board->sections[player->feeds[i]->index];

		if (shared->schedule.early)
			shared->newest = shared->schedule.early;
		shared->schedule.early = 0;
	}
}

static void advance_to(struct player *player, uint64_t time)
{
	if (time > player->now) {
		evsched_advance(player->loop, time - player->now);
		player->now = time;
	}
	if (player->wake && player->wake <= player->now) {
		player->wake = 0;
		admit_early(player);
	}
}

void virtual_spend(struct player *player, uint64_t ns)
{
	const uint64_t until = player->now + ns;
	struct feed *feed;

	while ((feed = feed_first(player->feeds, player->nr_feeds)) && feed_next(feed) <= until) {
		if (stop_requested())
			return;
		advance_to(player, feed_next(feed));
		send(player, feed, false);
	}
	advance_to(player, until);
}

/*
 * An idle loop jumps to its next deadline, so the next arrivals must be among its deadlines. Tasks
 * can be sent before they are due. The other kinds cannot, and need an alarm.
 */
void virtual_look_ahead(struct player *player)
{
	static const struct evsched_item alarm = {
		.label = ALARM_LABEL,
		.fn = player_on_alarm,
		.prio = EVSCHED_URGENT | EVSCHED_CONTINUATION,
	};
	const struct feed *first = feed_first(player->feeds, player->nr_feeds);
	uint64_t next = first ? feed_next(first) : FEED_DRY;
	bool needs_alarm = false;

	if (!first || (player->wake && player->wake < next))
		return;
	for (size_t i = 0; i < player->nr_feeds; i++) {
		struct feed *feed = player->feeds[i];

		if (feed_next(feed) == next && feed->section->spec.item.kind == EVSCHED_TASK)
			send(player, feed, true);
		needs_alarm |= feed_next(feed) == next &&
			       feed->section->spec.item.kind != EVSCHED_TASK;
	}
	if (needs_alarm && !player->wake)
		evsched_timer_at(player->loop, &alarm, NULL, next, 0);
	player->wake = next;
}

void virtual_begin(struct player *player)
{
	/* A feed with nothing to send must still close its port. */
	for (size_t i = 0; i < player->nr_feeds; i++)
		if (feed_next(player->feeds[i]) == FEED_DRY)
			send(player, player->feeds[i], false);
	virtual_spend(player, 0);
	virtual_look_ahead(player);
}
