// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "wait.h"

#define SHARES_MAX 192
/* A share is small below this part of the wait, and a few small ones are still listed. */
#define SMALL_DIVISOR 20
#define SMALL_LISTED  3

static void add_holder(struct share *share, const struct holder *holder)
{
	struct holder *weakest = share->holders;

	for (struct holder *known = share->holders; known < share->holders + SHARE_HOLDERS;
	     known++) {
		if (known->pid == holder->pid && !strcmp(known->name, holder->name)) {
			known->ns += holder->ns;
			return;
		}
		if (known->ns < weakest->ns)
			weakest = known;
	}
	share->other_holders += min_u64(weakest->ns, holder->ns);
	if (holder->ns > weakest->ns)
		*weakest = *holder;
}

static void merge(struct share *into, const struct share *from)
{
	const bool named = from->key.summed == SUMMED_BY_LABEL;
	const uint64_t largest_ns = named ? from->ns : from->largest_ns;

	into->ns += from->ns;
	into->count += from->count;
	for (int i = 0; i < SPENT_WAYS; i++)
		into->spent[i] += from->spent[i];
	for (int i = 0; i < SHARE_HOLDERS; i++)
		if (from->holders[i].ns)
			add_holder(into, &from->holders[i]);
	into->other_holders += from->other_holders;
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
	const struct share *share = NULL;

	wait->table = TABLE_OF(struct share);
	while ((share = table_next(&old, share))) {
		struct share_key key = share->key;

		if (is_small(share, below) && key.summed < how) {
			if (how == SUMMED_ALL)
				key = (struct share_key){ .activity = ACTIVITY_CALLBACK };
			key.summed = how;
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

/* Takes as much of @ns as the wait has left. */
static struct share *charge(struct wait *wait, const struct share_key *key, uint64_t *ns)
{
	struct share *share;

	if (!wait->table.words)
		wait->table = TABLE_OF(struct share);
	if (wait->table.count == SHARES_MAX)
		make_room(wait);
	*ns = min_u64(*ns, wait->ns - wait->charged);
	wait->charged += *ns;
	share = table_add(&wait->table, key);
	share->ns += *ns;
	return share;
}

void wait_charge(struct wait *wait, const struct share_key *key, enum spent spent, uint64_t ns,
		 unsigned int count)
{
	struct share *share = charge(wait, key, &ns);

	share->spent[spent] += ns;
	share->count += count;
}

void wait_charge_holder(struct wait *wait, const struct share_key *key,
			const struct evsched_event *event, uint64_t ns)
{
	struct share *share = charge(wait, key, &ns);
	struct holder holder = { .ns = ns, .pid = event->pid };

	memcpy(holder.name, event->label, sizeof(holder.name) - 1);
	add_holder(share, &holder);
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

	wait_charge(wait, &unseen, SPENT_UNSPLIT, wait->ns, 0);
	for (enum summed how = SUMMED_BY_SENDER; how <= SUMMED_ALL; how++)
		if (count_small(wait, below) > SMALL_LISTED)
			sum_small(wait, below, how);

	wait->shares = table_sort(&wait->table, larger_first, &wait->share_count);
	while (wait->share_count && !wait->shares[wait->share_count - 1].ns)
		wait->share_count--;
	for (size_t i = 0; i < wait->share_count; i++) {
		struct share *share = &wait->shares[i];

		qsort(share->holders, SHARE_HOLDERS, sizeof(share->holders[0]), by_falling_time);
		if (wait->unsplit) {
			share->spent[SPENT_UNSPLIT] += share->spent[SPENT_CPU];
			share->spent[SPENT_CPU] = 0;
		}
	}
}

void wait_free(struct wait *wait)
{
	free(wait->shares);
}
