// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Heaps are arrays of pages from one pool, which grows with the items. So a heap never
 * allocates or copies, and no operation takes more than a logarithm.
 */
#include "queue.h"

void evs_move_list(struct evs_core *core, unsigned int from, unsigned int to_empty)
{
	struct evs_link *source = &core->lists[from], *target = &core->lists[to_empty];

	*target = *source;
	target->next->prev = target;
	target->prev->next = target;
	source->next = source;
	source->prev = source;
	core->listed ^= EVS_BIT(from) | EVS_BIT(to_empty);
}

static inline struct evs_node *node_at(union evs_page *const *pages, u32 place)
{
	return &pages[place / EVS_PAGE_NODES]->nodes[place % EVS_PAGE_NODES];
}

/* Looks at the items, which are elsewhere in memory, only on a tie. */
static inline bool precedes(struct evs_node a, const struct evs_node *b)
{
	if (likely(a.key != b->key))
		return a.key < b->key;
	return a.item->body.id < b->item->body.id;
}

static inline void put(struct evs_node *hole, u32 place, struct evs_node node)
{
	*hole = node;
	node.item->index = place;
}

static __always_inline void sift_up(union evs_page *const *pages, u32 place, struct evs_node node)
{
	struct evs_node *hole = node_at(pages, place);

	while (place > EVS_HEAP_ROOT) {
		u32 above = place / 4 + 2;
		struct evs_node *parent = node_at(pages, above);

		if (node.key > parent->key || !precedes(node, parent))
			break;
		put(hole, place, *parent);
		hole = parent;
		place = above;
	}
	put(hole, place, node);
}

/* The first test settles nearly every comparison. */
static __always_inline void consider(struct evs_node **best, u64 *key, struct evs_node *child)
{
	if (child->key <= *key &&
	    (likely(child->key != *key) || child->item->body.id < (*best)->item->body.id)) {
		*best = child;
		*key = child->key;
	}
}

/* Fills a hole from below, down to a leaf: the last node nearly always belongs there. */
static __always_inline u32 sink_hole(union evs_page *const *pages, u32 place, u32 end)
{
	struct evs_node *hole = node_at(pages, place), *children, *best;
	u32 below = 4 * place - 8;
	u64 key;

	for (; below < (end & ~3U); below = 4 * place - 8) {
		children = node_at(pages, below);
		best = children;
		key = best->key;
		consider(&best, &key, children + 1);
		consider(&best, &key, children + 2);
		consider(&best, &key, children + 3);
		put(hole, place, *best);
		hole = best;
		place = below + (u32)(best - children);
	}
	if (likely(below >= end))
		return place;

	children = node_at(pages, below);
	best = children;
	key = best->key;
	for (u32 offset = 1; below + offset < end; offset++)
		consider(&best, &key, children + offset);
	put(hole, place, *best);
	return below + (u32)(best - children);
}

void evs_push(struct evs_core *core, unsigned int which, struct evs_item *item, u64 key)
{
	struct evs_heap *heap = &core->heaps[which];
	u32 place = EVS_HEAP_ROOT + heap->count++;

	if (unlikely(place == EVS_HEAP_ROOT || place % EVS_PAGE_NODES == 0)) {
		heap->pages[place / EVS_PAGE_NODES] = core->free_pages;
		core->free_pages = core->free_pages->next_free;
		core->heaped |= EVS_BIT(which);
	}
	item->heap = (u8)which;
	sift_up(heap->pages, place, (struct evs_node){ key, item });
}

void evs_rekey(struct evs_core *core, struct evs_item *item, u64 key)
{
	struct evs_heap *heap = &core->heaps[item->heap];
	u32 place = sink_hole(heap->pages, item->index, EVS_HEAP_ROOT + heap->count);

	sift_up(heap->pages, place, (struct evs_node){ key, item });
}

void evs_unheap(struct evs_core *core, struct evs_item *item)
{
	struct evs_heap *heap = &core->heaps[item->heap];
	union evs_page *const *pages = heap->pages;
	u32 last = EVS_HEAP_ROOT + --heap->count;

	if (item->index != last) {
		struct evs_node moved = *node_at(pages, last);

		sift_up(pages, sink_hole(pages, item->index, last), moved);
	}
	if (unlikely(last == EVS_HEAP_ROOT || last % EVS_PAGE_NODES == 0)) {
		evs_give_page(core, pages[last / EVS_PAGE_NODES]);
		if (last == EVS_HEAP_ROOT)
			core->heaped &= ~EVS_BIT(item->heap);
	}
	item->heap = 0;
}
