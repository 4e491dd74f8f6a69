// SPDX-License-Identifier: GPL-2.0
#include "pending.h"

#include <stdlib.h>

#include "common/message.h"

static size_t home(const struct pending *pending, uint64_t id)
{
	return (id * 0x9e3779b97f4a7c15 >> 32) & (pending->size - 1);
}

/* The slot that holds @id, or else the empty one where it would go. */
static size_t find(const struct pending *pending, uint64_t id)
{
	size_t at = home(pending, id);

	while (pending->slots[at].id && pending->slots[at].id != id)
		at = (at + 1) & (pending->size - 1);
	return at;
}

static void grow(struct pending *pending)
{
	struct pending old = *pending;

	pending->size = old.size ? 2 * old.size : 64;
	pending->slots = must(calloc(pending->size, sizeof(*pending->slots)));
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].id)
			pending->slots[find(pending, old.slots[i].id)] = old.slots[i];
	free(old.slots);
}

void pending_add(struct pending *pending, const struct pending_item *item)
{
	struct pending_item *slot;

	if (4 * pending->count >= 3 * pending->size)
		grow(pending);
	slot = &pending->slots[find(pending, item->id)];
	pending->count += !slot->id;
	*slot = *item;
}

void pending_remove(struct pending *pending, uint64_t id)
{
	size_t mask = pending->size - 1, hole;

	if (!pending->count)
		return;
	hole = find(pending, id);
	if (!pending->slots[hole].id)
		return;
	/* Close the gap: an item moves back if its search passes through the hole. */
	for (size_t at = (hole + 1) & mask; pending->slots[at].id; at = (at + 1) & mask) {
		if (((at - home(pending, pending->slots[at].id)) & mask) >= ((at - hole) & mask)) {
			pending->slots[hole] = pending->slots[at];
			hole = at;
		}
	}
	pending->slots[hole].id = 0;
	pending->count--;
}

void pending_free(struct pending *pending)
{
	free(pending->slots);
	*pending = (struct pending){ 0 };
}
