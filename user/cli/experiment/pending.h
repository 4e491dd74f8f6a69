/* SPDX-License-Identifier: GPL-2.0 */
/* The items of a loop that were posted and have not started, by id. */
#ifndef CLI_EXPERIMENT_PENDING_H
#define CLI_EXPERIMENT_PENDING_H

#include <stddef.h>
#include <stdint.h>

struct pending_item {
	uint64_t id; /* 0 in an empty slot */
	uint64_t due;
	uint32_t section;
	uint32_t flags;
};

/* A hash table with linear probing; all zero is empty. Walk @slots to list it. */
struct pending {
	struct pending_item *slots;
	size_t size;
	size_t count;
};

/* Replaces any item of the same id. */
void pending_add(struct pending *pending, const struct pending_item *item);
void pending_remove(struct pending *pending, uint64_t id);
void pending_free(struct pending *pending);

#endif
