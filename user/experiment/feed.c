// SPDX-License-Identifier: GPL-2.0
#include "feed.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

static struct schedule *schedule_of(const struct feed *feed)
{
	return &feed->board->sections[feed->index].schedule;
}

/* Works out when the next burst comes and how large it is, from the bursts so far. */
static void plan_burst(const struct feed *feed)
{
	const struct section *section = feed->section;
	struct schedule *schedule = schedule_of(feed);
	const double gap = (double)section->burst * EVSCHED_SEC / section->rate;
	const uint64_t made = schedule->bursts * section->burst;
	double step = schedule->fraction;

	if (section->arrival == ARRIVAL_POISSON)
		step -= gap * log(1 - random_fraction(&schedule->random));
	else if (schedule->bursts)
		step += gap;
	schedule->next = MIN(schedule->next + (uint64_t)fmin(step, BOARD_HORIZON), BOARD_HORIZON);
	schedule->fraction = step - floor(step);

	schedule->left = section->burst;
	if (section->count && made + section->burst > section->count)
		schedule->left = made < section->count ? section->count - made : 0;
}

void feed_init(struct feed *feed, const struct workload *workload, unsigned int index,
	       struct board *board, uint64_t seed)
{
	const struct section *section = &workload->sections[index];

	*feed = (struct feed){ .section = section, .index = index, .board = board };
	schedule_of(feed)->random = random_for_section(seed, workload, section, STREAM_ARRIVALS);
	schedule_of(feed)->next = MIN(section->offset, BOARD_HORIZON);
	/* Whole nanoseconds are then rounded to the nearest, not down. */
	schedule_of(feed)->fraction = 0.5;
	plan_burst(feed);
}

uint64_t feed_next(const struct feed *feed)
{
	const struct schedule *schedule = schedule_of(feed);
	uint64_t when = feed->board->origin + schedule->next;

	return schedule->left && !schedule->error && when < feed->board->end ? when : FEED_DRY;
}

struct feed *feed_first(struct feed *const *feeds, size_t count)
{
	uint64_t earliest = FEED_DRY;
	struct feed *first = NULL;

	for (size_t i = 0; i < count; i++) {
		uint64_t next = feed_next(feeds[i]);

		if (next < earliest) {
			earliest = next;
			first = feeds[i];
		}
	}
	return first;
}

uint64_t feed_skip(struct feed *feed)
{
	struct schedule *schedule = schedule_of(feed);
	uint64_t left = schedule->left;

	schedule->bursts++;
	plan_burst(feed);
	return left;
}

static void note_accepted(struct feed *feed, int64_t id, bool early)
{
	struct board_section *shared = &feed->board->sections[feed->index];

	shared->schedule.left--;
	if (early)
		shared->schedule.early = id;
	else if (atomic_exchange(&shared->newest, id) == id && feed_next(feed) >= feed->board->warm)
		shared->merged++;
}

static int send_batch(struct feed *feed, size_t count, bool early)
{
	struct evsched_message batch[EVSCHED_BATCH_MAX];
	int err;

	item_message(&feed->section->spec, batch);
	batch->payload = payload_pack(feed->index, schedule_of(feed)->next + 1);
	if (batch->kind == EVSCHED_TASK) {
		batch->flags |= EVSCHED_F_TIMER;
		batch->time = feed_next(feed);
	}
	for (size_t i = 1; i < count; i++)
		batch[i] = batch[0];
	err = evsched_send(feed->port, batch, count);
	for (size_t i = 0; i < count && !err; i++)
		note_accepted(feed, batch[i].id, early);
	return err;
}

void feed_send(struct feed *feed, bool early)
{
	struct schedule *schedule = schedule_of(feed);
	bool measured = feed_next(feed) >= feed->board->warm;
	uint64_t size = EVSCHED_BATCH_MAX, refused;

	/* A batch is taken whole or not at all, so find by halving how much of a burst fits. */
	while (schedule->left && size && !schedule->error) {
		int err;

		if (size > schedule->left)
			size = schedule->left;
		err = send_batch(feed, size, early);
		if (err == -EAGAIN || err == -EMSGSIZE)
			size /= 2;
		else if (err != -EINTR)
			schedule->error = err;
	}
	if (early && schedule->left && !schedule->error)
		return;
	refused = feed_skip(feed);
	if (measured)
		feed->board->sections[feed->index].refused += refused;
}

void feed_close(struct feed *feed)
{
	evsched_port_close(feed->port);
	feed->port = NULL;
}
