// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "wait.h"

#define SHARES_MAX 192
/* A share is small below this part of the wait. */
#define SMALL_DIVISOR 20

static void merge(struct share *into, struct share *from)
{
	const bool named = from->key.summed == SUMMED_BY_LABEL;
	const uint64_t largest_ns = named ? from->ns : from->largest_ns;

	into->ns += from->ns;
	into->count += from->count;
	parts_merge(&into->parts, &from->parts);
	if (largest_ns > into->largest_ns) {
		into->largest_ns = largest_ns;
		memcpy(into->largest, named ? from->key.label : from->largest, EVSCHED_LABEL_SIZE);
	}
}

static bool is_small(const struct share *share, uint64_t below)
{
	return share->key.activity == ACTIVITY_CALLBACK && share->ns < below;
}

static size_t count_small(const struct wait *wait, uint64_t below)
{
	const struct share *share = NULL;
	size_t count = 0;

	while ((share = table_next(&wait->table, share)))
		count += is_small(share, below);
	return count;
}

static void sum_small(struct wait *wait, uint64_t below, enum summed how)
{
	struct table old = wait->table;
	struct share *share = NULL;

	wait->table = TABLE_OF(struct share);
	while ((share = table_next(&old, share))) {
		struct share_key key = share->key;

		if (is_small(share, below) && key.summed < how) {
			if (how == SUMMED_ALL)
				key = (struct share_key){ .activity = ACTIVITY_CALLBACK };
			key.summed = how;
			key.turn = 0;
			memset(key.label, 0, sizeof(key.label));
		}
		merge(table_add(&wait->table, &key), share);
	}
	table_clear(&old);
}

static int by_falling_time(const void *left, const void *right)
{
	return falling(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Keeps the largest quarter by name, so that a long callback among a crowd is never summed. */
static void make_room(struct wait *wait)
{
	const struct share *share = NULL;
	uint64_t times[SHARES_MAX], below;

	for (size_t i = 0; i < SHARES_MAX; i++) {
		share = table_next(&wait->table, share);
		times[i] = share->ns;
	}
	qsort(times, SHARES_MAX, sizeof(times[0]), by_falling_time);
	below = times[SHARES_MAX / 4] + 1;
	sum_small(wait, below, SUMMED_BY_SENDER);
	if (wait->table.count > SHARES_MAX / 2)
		sum_small(wait, below, SUMMED_ALL);
}

void wait_charge(struct wait *wait, const struct share_key *key, struct part part,
		 unsigned int count)
{
	struct share *share;

	if (!wait->table.words)
		wait->table = TABLE_OF(struct share);
	if (wait->table.count == SHARES_MAX)
		make_room(wait);
	share = table_add(&wait->table, key);
	share->count += count;
	/* A sample only says how to divide the time on the CPU, which is charged exactly. */
	if (!part.samples) {
		part.ns = min_u64(part.ns, wait->ns - wait->charged);
		wait->charged += part.ns;
		share->ns += part.ns;
	}
	parts_add(&share->parts, &part);
}

static int larger_first(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	return falling(a->ns, b->ns) ?: memcmp(&a->key, &b->key, sizeof(a->key));
}

void wait_settle(struct wait *wait)
{
	const struct share_key unseen = { .activity = ACTIVITY_UNSEEN };
	const uint64_t below = wait->ns / SMALL_DIVISOR;

	wait_charge(wait, &unseen, (struct part){ .state = PART_UNSPLIT, .ns = wait->ns }, 0);
	for (enum summed how = SUMMED_BY_SENDER; how <= SUMMED_ALL; how++)
		if (count_small(wait, below) > SMALL_LISTED)
			sum_small(wait, below, how);

	wait->shares = table_sort(&wait->table, larger_first, &wait->share_count);
	while (wait->share_count && !wait->shares[wait->share_count - 1].ns)
		parts_free(&wait->shares[--wait->share_count].parts);
	for (size_t i = 0; i < wait->share_count; i++)
		parts_settle(&wait->shares[i].parts, below, wait->unsplit);
}

void wait_free(struct wait *wait)
{
	for (size_t i = 0; i < wait->share_count; i++)
		parts_free(&wait->shares[i].parts);
	free(wait->shares);
}
