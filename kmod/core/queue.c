// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Heaps are arrays of pages from one pool, which grows with the items. So a heap never
 * allocates or copies, and no operation takes more than a logarithm.
 *
 * Timers that fall due within one slice of time may form a run: a sorted ring, of which only the
 * first is in the heap. The heap merges the runs, so the order never depends on who has joined one.
 */
#include "queue.h"
#include "table.h"

/* About a microsecond. Timers that lie further apart leave the loop time for a heap operation. */
#define SLICE_NS 1024
/* How far from the end of a run a new timer looks for its place. */
#define RUN_SEARCH 16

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
	return likely(a->key < b->key) || a->item->order < b->item->order;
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
	sift_up(heap->pages, node_at(heap->pages, place), place, (struct evs_node){ key, item });
}

/* The timer that a hint names, if it is still in this heap and can lead @node in a run. */
static __always_inline struct evs_item *find_leader(const struct evs_core *core, unsigned int level,
						    u32 slot, const struct evs_node *node)
{
	const struct evs_node *first;
	struct evs_item *leader;

	if (unlikely(slot / EVS_CHUNK_SLOTS >= core->own.top ||
		     !evs_chunk_of(&core->own, slot)->own))
		return NULL;
	leader = &evs_chunk_of(&core->own, slot)->own[slot % EVS_CHUNK_SLOTS];
	if (!evs_in_heap_at(leader, level))
		return NULL;
	first = node_at(core->heaps[level].pages, leader->index);
	return (first->key ^ node->key) < SLICE_NS && goes_first(first, node) ? leader : NULL;
}

static inline struct evs_hint *hint_for(const struct evs_core *core, u64 key)
{
	return &core->hints[(u32)(key / SLICE_NS) & (core->hint_count - 1)];
}

static noinline void begin_run(struct evs_core *core, unsigned int level, struct evs_item *item,
			       u64 key)
{
	*hint_for(core, key) = (struct evs_hint){ (u32)(key / SLICE_NS), item->slot };
	evs_push(core, level, item, key);
}

/* @prev is a timer in a run, but not its leader. */
static __always_inline bool goes_after(struct evs_link *prev, const struct evs_item *item, u32 key)
{
	if (evs_item_of(prev)->index > key)
		return false;
	return evs_item_of(prev)->index < key || evs_item_of(prev)->order < item->order;
}

/* For an own timer of a loop that has hints. It joins a run, or else may begin one. */
void evs_push_timer(struct evs_core *core, unsigned int level, struct evs_item *item, u64 key)
{
	const struct evs_hint *hint = hint_for(core, key);
	struct evs_link *next, *prev;
	struct evs_item *leader = NULL;
	unsigned int passed = 0;

	if (hint->slice == (u32)(key / SLICE_NS))
		leader = find_leader(core, level, hint->slot, &(struct evs_node){ key, item });
	if (!leader) {
		begin_run(core, level, item, key);
		return;
	}
	next = &leader->link;
	prev = next->next ? next->prev : next;
	while (prev != &leader->link && unlikely(!goes_after(prev, item, (u32)key))) {
		if (++passed == RUN_SEARCH) {
			begin_run(core, level, item, key);
			return;
		}
		next = prev;
		prev = prev->prev;
	}
	item->state = EVS_IN_RUN;
	item->index = (u32)key;
	evs_link_between(prev, next, item);
}

static noinline void sink_node(const struct evs_heap *heap, size_t place, struct evs_node node)
{
	sink(heap->pages, place, EVS_HEAP_ROOT + heap->count, node);
}

/* The node that goes first after the top, or NULL. */
const struct evs_node *evs_second(const struct evs_core *core, unsigned int which)
{
	const struct evs_node *top = evs_top(core, which), *best = NULL;

	for (u32 child = 1; child <= 4 && child < core->heaps[which].count; child++)
		if (!best || goes_first(&top[child], best))
			best = &top[child];
	return best;
}

/* The second of a run takes the place of the first. */
void evs_pass_lead(struct evs_core *core, unsigned int which, struct evs_item *item)
{
	const struct evs_heap *heap = &core->heaps[which];
	struct evs_item *next = evs_item_of(item->link.next);
	u32 place = item->index;
	u64 key = evs_key_in_run(node_at(heap->pages, place)->key, next);

	evs_leave_run(item);
	next->state = EVS_QUEUED;
	sink_node(heap, place, (struct evs_node){ key, next });
}

/* If the task leads a run, the others stay behind. */
static noinline void push_again(struct evs_core *core, unsigned int which, struct evs_item *item,
				u64 key)
{
	evs_unheap(core, which, item);
	evs_push(core, which, item, key);
}

/* For a task that is in the heap itself. */
void evs_rekey(struct evs_core *core, unsigned int which, struct evs_item *item, u64 key)
{
	union evs_page *const *pages = core->heaps[which].pages;
	struct evs_node *node = evs_opaque(node_at(pages, item->index));

	if (likely(key <= node->key && !item->link.next))
		sift_up(pages, node, item->index, (struct evs_node){ key, item });
	else
		push_again(core, which, item, key);
}

void evs_remove_node(struct evs_core *core, unsigned int which, struct evs_item *item)
{
	struct evs_heap *heap = &core->heaps[which];
	union evs_page *const *pages = heap->pages;
	u32 last = EVS_HEAP_ROOT + --heap->count, place = item->index;
	struct evs_node moved = *node_at(pages, last);

	if (unlikely(last == EVS_HEAP_ROOT || last % EVS_PAGE_NODES == 0)) {
		evs_give_page(core, pages[last / EVS_PAGE_NODES]);
		if (last == EVS_HEAP_ROOT)
			core->heaped &= ~EVS_BIT(which);
	}
	item->index = 0;
	if (item != moved.item)
		sink_node(heap, place, moved);
}
