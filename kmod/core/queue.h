/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The two containers: lists, and heaps by key and then by id. */
#ifndef EVSCHED_CORE_QUEUE_H
#define EVSCHED_CORE_QUEUE_H

#include "core.h"

/* Four children to a node. With the root here, siblings share a cache line and a page. */
#define EVS_HEAP_ROOT 3

static inline bool evs_before(u64 time, u64 id, u64 other_time, u64 other_id)
{
	return time != other_time ? time < other_time : id < other_id;
}

static inline bool evs_older(const struct evs_item *item, const struct evs_item *other)
{
	return evs_before(item->body.due, item->body.id, other->body.due, other->body.id);
}

static inline struct evs_item *evs_item_of(struct evs_link *link)
{
	return container_of(link, struct evs_item, link);
}

static inline bool evs_has(const struct evs_core *core, unsigned int list)
{
	return core->listed & EVS_BIT(list);
}

static inline struct evs_item *evs_first(const struct evs_core *core, unsigned int list)
{
	return evs_has(core, list) ? evs_item_of(core->lists[list].next) : NULL;
}

static inline void evs_insert_between(struct evs_core *core, unsigned int list,
				      struct evs_link *prev, struct evs_link *next,
				      struct evs_item *item)
{
	item->link = (struct evs_link){ next, prev };
	next->prev = &item->link;
	prev->next = &item->link;
	core->listed |= EVS_BIT(list);
}

static inline void evs_append(struct evs_core *core, unsigned int list, struct evs_item *item)
{
	evs_insert_between(core, list, core->lists[list].prev, &core->lists[list], item);
}

static inline void evs_prepend(struct evs_core *core, unsigned int list, struct evs_item *item)
{
	evs_insert_between(core, list, &core->lists[list], core->lists[list].next, item);
}

static inline void evs_unlist(struct evs_core *core, struct evs_item *item)
{
	struct evs_link *next = item->link.next, *prev = item->link.prev;

	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot follow the listed bits */
	next->prev = prev;
	prev->next = next;
	item->link.next = NULL;
	/* Only the head is left, and its address tells which list this was. */
	if (next == prev)
		core->listed &= ~EVS_BIT(next - core->lists);
}

/* The heap must not be empty. */
static inline const struct evs_node *evs_top(const struct evs_core *core, unsigned int heap)
{
	return &core->heaps[heap].pages[0]->nodes[EVS_HEAP_ROOT];
}

void evs_move_list(struct evs_core *core, unsigned int from, unsigned int to_empty);
void evs_push(struct evs_core *core, unsigned int heap, struct evs_item *item, u64 key);
void evs_rekey(struct evs_core *core, struct evs_item *item, u64 key);
void evs_unheap(struct evs_core *core, struct evs_item *item);

static inline void evs_unqueue(struct evs_core *core, struct evs_item *item)
{
	if (item->link.next)
		evs_unlist(core, item);
	if (item->heap)
		evs_unheap(core, item);
}

static inline void evs_give_page(struct evs_core *core, union evs_page *page)
{
	page->next_free = core->free_pages;
	core->free_pages = page;
}

#endif
