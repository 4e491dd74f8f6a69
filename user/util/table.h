/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table that holds its entries in place, since a trace may have a million pending items.
 * An entry is whole 64-bit words and begins with its key, whose first word is never 0. Adding
 * and removing move other entries.
 */
#ifndef UTIL_TABLE_H
#define UTIL_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table {
	size_t key_words;
	size_t words;
	size_t capacity;
	size_t count;
	uint64_t *slots;
};

/* An empty table of a structure whose first member is "key". */
#define TABLE_OF(type)                                                             \
	((struct table){ .key_words = sizeof(((type *)0)->key) / sizeof(uint64_t), \
			 .words = sizeof(type) / sizeof(uint64_t) })

void *table_find(const struct table *table, const void *key);
/* Finds the entry, or makes one that is zero but for its key. */
void *table_add(struct table *table, const void *key);
void table_remove(struct table *table, void *entry);

/* The entry after @entry, or the first for NULL; NULL after the last. */
void *table_next(const struct table *table, const void *entry);

/* Frees the table's memory and leaves it empty. */
void table_clear(struct table *table);

/* Does the same, but returns the entries as an array in the order of @compare, to be freed. */
void *table_sort(struct table *table, int (*compare)(const void *, const void *), size_t *count);

#endif
