// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Keyed jobs of the loop's owner (rule 9). The core merges those that come through ports. */
#include <stdlib.h>

#include "loop.h"

static struct evl_key *place_of(const struct evl_keys *keys, u64 key)
{
	size_t i = (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15ULL) >> 32);

	while (keys->places[i %= keys->size].id && keys->places[i].key != key)
		i++;
	return &keys->places[i];
}

/* Drops the keys whose jobs have started, and leaves the table at most a quarter full. */
static int rebuild(struct evsched_loop *loop)
{
	struct evl_keys *old = &loop->keys, fresh = { .size = 64 };

	for (size_t i = 0; i < old->size; i++)
		fresh.used += !!evl_pending(loop, old->places[i].id);
	while (fresh.size < 4 * fresh.used)
		fresh.size *= 2;
	fresh.places = calloc(fresh.size, sizeof(*fresh.places));
	if (!fresh.places)
		return -ENOMEM;
	for (size_t i = 0; i < old->size; i++)
		if (evl_pending(loop, old->places[i].id))
			*place_of(&fresh, old->places[i].key) = old->places[i];
	free(old->places);
	*old = fresh;
	return 0;
}

int64_t evsched_keyed_job(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			  uint64_t key)
{
	struct evsched_item job = *item;
	struct evl_key *place;
	s64 id = evl_unusable(loop);

	job.kind = EVSCHED_JOB;
	if (!id)
		id = evl_check_item(&job);
	if (!id && 2 * loop->keys.used >= loop->keys.size)
		id = rebuild(loop);
	if (id)
		return id;

	place = place_of(&loop->keys, key);
	if (evl_pending(loop, place->id))
		return place->id;
	id = evl_post_keyed(loop, &job, arg);
	if (id < 0)
		return id;
	loop->keys.used += !place->id;
	*place = (struct evl_key){ key, id };
	return id;
}
