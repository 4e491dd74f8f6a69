// SPDX-License-Identifier: GPL-2.0
/* Open addressing with linear probing. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "table.h"

#define FIRST_CAPACITY 4
/* Items come and go by rising id, so close keys get close slots, which saves cache misses. */
#define NEIGHBOURS 16

static uint64_t word_of(const void *key, size_t index)
{
	uint64_t word;

	memcpy(&word, (const char *)key + index * sizeof(word), sizeof(word));
	return word;
}

static uint64_t *slot_at(const struct table *table, size_t index)
{
	return table->slots + (index & (table->capacity - 1)) * table->words;
}

static bool is_used(const uint64_t *slot)
{
	return word_of(slot, 0);
}

static size_t home_of(const struct table *table, const void *key)
{
	const uint64_t near = word_of(key, 0) % NEIGHBOURS;
	uint64_t hash = near;

	for (size_t i = 0; i < table->key_words; i++) {
		hash = (hash ^ word_of(key, i)) * 0x9e3779b97f4a7c15ULL;
		hash ^= hash >> 32;
	}
	return hash + near;
}

static bool has_key(const struct table *table, const uint64_t *slot, const void *key)
{
	for (size_t i = 0; i < table->key_words; i++)
		if (word_of(slot, i) != word_of(key, i))
			return false;
	return true;
}

/* The key's entry, or the free slot where it belongs. */
static uint64_t *probe(const struct table *table, const void *key)
{
	for (size_t index = home_of(table, key);; index++) {
		uint64_t *slot = slot_at(table, index);

		if (!is_used(slot) || has_key(table, slot, key))
			return slot;
	}
}

void *table_find(const struct table *table, const void *key)
{
	uint64_t *slot = table->count ? probe(table, key) : NULL;

	return slot && is_used(slot) ? slot : NULL;
}

void *table_next(const struct table *table, const void *entry)
{
	size_t index = entry ? ((const uint64_t *)entry - table->slots) / table->words + 1 : 0;

	for (; index < table->capacity; index++)
		if (is_used(slot_at(table, index)))
			return slot_at(table, index);
	return NULL;
}

static void grow(struct table *table)
{
	const size_t size = table->words * sizeof(uint64_t);
	const struct table old = *table;

	table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	table->slots = must(calloc(table->capacity, size));
	for (const void *entry = NULL; (entry = table_next(&old, entry));)
		memcpy(probe(table, entry), entry, size);
	free(old.slots);
}

void *table_add(struct table *table, const void *key)
{
	uint64_t *slot;

	if (table->count >= table->capacity / 4 * 3)
		grow(table);
	slot = probe(table, key);
	if (!is_used(slot)) {
		memcpy(slot, key, table->key_words * sizeof(uint64_t));
		table->count++;
	}
	return slot;
}

/* Moves back each later entry that the hole would cut off from its home. */
void table_remove(struct table *table, void *entry)
{
	const size_t size = table->words * sizeof(uint64_t), mask = table->capacity - 1;
	size_t hole = ((uint64_t *)entry - table->slots) / table->words;

	for (size_t index = hole + 1; is_used(slot_at(table, index)); index++) {
		const uint64_t *slot = slot_at(table, index);

		if (((index - home_of(table, slot)) & mask) >= index - hole) {
			memcpy(slot_at(table, hole), slot, size);
			hole = index;
		}
	}
	memset(slot_at(table, hole), 0, size);
	table->count--;
}

void table_clear(struct table *table)
{
	free(table->slots);
	*table = (struct table){ .key_words = table->key_words, .words = table->words };
}

void *table_sort(struct table *table, int (*compare)(const void *, const void *), size_t *count)
{
	const size_t size = table->words * sizeof(uint64_t);
	char *array = must(malloc(table->count * size + 1));

	*count = 0;
	for (const void *entry = NULL; (entry = table_next(table, entry)); ++*count)
		memcpy(array + *count * size, entry, size);
	table_clear(table);
	qsort(array, *count, size, compare);
	return array;
}
