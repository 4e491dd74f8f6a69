// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include <errno.h>
#include <math.h>

static struct schedule *schedule_of(const struct source *source)
{
	return &source->board->sections[source->index].schedule;
}

/* Works out when the next burst comes and how large it is, from the bursts so far. */
static void plan_burst(const struct source *source)
{
	const struct section *section = source->section;
	struct schedule *schedule = schedule_of(source);
	const long double gap = (long double)section->burst * EVSCHED_SEC / section->rate;
	const uint64_t made = schedule->bursts * section->burst;
	long double next;

	if (section->arrival == ARRIVAL_POISSON)
		next = (long double)schedule->next + schedule->fraction -
		       gap * log(1 - random_fraction(&schedule->random));
	else
		next = section->spec.after + roundl(schedule->bursts * gap);
	schedule->next = fminl(next, BOARD_HORIZON);
	schedule->fraction = next - floorl(next);

	schedule->left = section->burst;
	if (section->count && made + section->burst > section->count)
		schedule->left = made < section->count ? section->count - made : 0;
}

void source_init(struct source *source, const struct workload *workload, unsigned int index,
		 struct board *board, uint64_t seed)
{
	const struct section *section = &workload->sections[index];

	*source = (struct source){ .section = section, .index = index, .board = board };
	schedule_of(source)->random = random_for_section(seed, workload, section, STREAM_ARRIVALS);
	schedule_of(source)->next = section->spec.after;
	plan_burst(source);
}

uint64_t source_next(const struct source *source)
{
	const struct schedule *schedule = schedule_of(source);
	uint64_t when = source->board->origin + schedule->next;

	return schedule->left && !schedule->error && when < source->board->end ? when : SOURCE_DRY;
}

struct source *source_first(struct source *const *sources, size_t count)
{
	uint64_t earliest = SOURCE_DRY;
	struct source *first = NULL;

	for (size_t i = 0; i < count; i++) {
		uint64_t next = source_next(sources[i]);

		if (next < earliest) {
			earliest = next;
			first = sources[i];
		}
	}
	return first;
}

uint64_t source_skip(struct source *source)
{
	struct schedule *schedule = schedule_of(source);
	uint64_t left = schedule->left;

	schedule->bursts++;
	plan_burst(source);
	return left;
}

static void note_accepted(struct source *source, int64_t id, bool early)
{
	struct board_section *shared = &source->board->sections[source->index];

	shared->schedule.left--;
	if (early)
		shared->schedule.early = id;
	else if (atomic_exchange(&shared->newest, id) == id &&
		 source_next(source) >= source->board->warm)
		shared->merged++;
}

static int send_batch(struct source *source, size_t count, bool early)
{
	struct evsched_message batch[EVSCHED_BATCH_MAX];
	int err;

	item_message(&source->section->spec, batch);
	batch->payload = payload_pack(source->index, schedule_of(source)->next + 1);
	if (batch->kind == EVSCHED_TASK) {
		batch->flags |= EVSCHED_F_TIMER;
		batch->time = source_next(source);
	}
	for (size_t i = 1; i < count; i++)
		batch[i] = batch[0];
	err = evsched_send(source->port, batch, count);
	for (size_t i = 0; i < count && !err; i++)
		note_accepted(source, batch[i].id, early);
	return err;
}

void source_send(struct source *source, bool early)
{
	struct schedule *schedule = schedule_of(source);
	bool measured = source_next(source) >= source->board->warm;
	uint64_t size = EVSCHED_BATCH_MAX, refused;

	/* A batch is taken whole or not at all, so find by halving how much of a burst fits. */
	while (schedule->left && size && !schedule->error) {
		int err;

		if (size > schedule->left)
			size = schedule->left;
		err = send_batch(source, size, early);
		if (err == -EAGAIN || err == -EMSGSIZE)
			size /= 2;
		else if (err != -EINTR)
			schedule->error = err;
	}
	if (early && schedule->left && !schedule->error)
		return;
	refused = source_skip(source);
	if (measured)
		source->board->sections[source->index].refused += refused;
}

void source_close(struct source *source)
{
	evsched_port_close(source->port);
	source->port = NULL;
}
