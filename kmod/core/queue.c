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

static inline struct evs_node *node_at(union evs_page *const *pages, size_t place)
{
	return &pages[place / EVS_PAGE_NODES]->nodes[place % EVS_PAGE_NODES];
}

/* The first test settles most comparisons. Only a tie looks at the items, elsewhere in memory. */
static __always_inline bool goes_first(const struct evs_node *a, const struct evs_node *b)
{
	if (a->key > b->key)
		return false;
	return likely(a->key < b->key) || a->item->body.id < b->item->body.id;
}

static inline void put(struct evs_node *hole, size_t place, struct evs_node node)
{
	*hole = node;
	node.item->index = (u32)place;
}

static __always_inline void sift_up(union evs_page *const *pages, struct evs_node *hole,
				    size_t place, struct evs_node node)
{
	while (place > EVS_HEAP_ROOT) {
		size_t above = place / 4 + 2;
		struct evs_node *parent = node_at(pages, above);

		if (!goes_first(&node, parent))
			break;
		put(hole, place, *parent);
		hole = parent;
		place = above;
	}
	put(hole, place, node);
}

struct hole {
	struct evs_node *node;
	size_t place;
};

/* Moves a child up into the hole, which moves down. */
static __always_inline void lift(struct hole *hole, struct evs_node *children, size_t below,
				 size_t child)
{
	put(hole->node, hole->place, children[child]);
	*hole = (struct hole){ children + child, below + child };
}

/* These two spell out the choice among four, so that each lift() gets a constant child. */
static __always_inline void lift_or_last(struct hole *hole, struct evs_node *children, size_t below,
					 size_t best)
{
	if (goes_first(&children[3], &children[best]))
		lift(hole, children, below, 3);
	else
		lift(hole, children, below, best);
}

static __always_inline void lift_best(struct hole *hole, struct evs_node *children, size_t below,
				      size_t best)
{
	if (goes_first(&children[2], &children[best]))
		lift_or_last(hole, children, below, 2);
	else
		lift_or_last(hole, children, below, best);
}

/* Fills a hole from below, down to a leaf: the last node nearly always belongs there. */
static __always_inline void sink(union evs_page *const *pages, size_t place, size_t end,
				 struct evs_node node)
{
	struct hole hole = { node_at(pages, place), place };
	struct evs_node *children;
	size_t below, best = 0;

	while ((below = 4 * hole.place - 8) < (end & ~3UL)) {
		children = evs_opaque(node_at(pages, below));
		if (goes_first(&children[1], &children[0]))
			lift_best(&hole, children, below, 1);
		else
			lift_best(&hole, children, below, 0);
	}
	if (unlikely(below < end)) {
		children = node_at(pages, below);
		for (size_t child = 1; below + child < end; child++)
			best = goes_first(&children[child], &children[best]) ? child : best;
		lift(&hole, children, below, best);
	}
	sift_up(pages, hole.node, hole.place, node);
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
	sift_up(heap->pages, node_at(heap->pages, place), place, (struct evs_node){ key, item });
}

void evs_rekey(struct evs_core *core, struct evs_item *item, u64 key)
{
	struct evs_heap *heap = &core->heaps[item->heap];

	sink(heap->pages, item->index, EVS_HEAP_ROOT + heap->count, (struct evs_node){ key, item });
}

void evs_unheap(struct evs_core *core, struct evs_item *item)
{
	struct evs_heap *heap = &core->heaps[item->heap];
	union evs_page *const *pages = heap->pages;
	u32 last = EVS_HEAP_ROOT + --heap->count;
	struct evs_node moved = *node_at(pages, last);

	if (unlikely(last == EVS_HEAP_ROOT || last % EVS_PAGE_NODES == 0)) {
		evs_give_page(core, pages[last / EVS_PAGE_NODES]);
		if (last == EVS_HEAP_ROOT)
			core->heaped &= ~EVS_BIT(item->heap);
	}
	item->heap = 0;
	if (item != moved.item)
		sink(pages, item->index, last, moved);
}
