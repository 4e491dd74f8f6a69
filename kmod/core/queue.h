/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The two containers: lists, and heaps by key and then by order. */
#ifndef EVSCHED_CORE_QUEUE_H
#define EVSCHED_CORE_QUEUE_H

#include "core.h"

/* Four children to a node. With the root here, siblings share a cache line and a page. */
#define EVS_HEAP_ROOT 3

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

static inline void evs_link_between(struct evs_link *prev, struct evs_link *next,
				    struct evs_item *item)
{
	item->link = (struct evs_link){ next, prev };
	next->prev = &item->link;
	prev->next = &item->link;
}

static inline void evs_insert_between(struct evs_core *core, unsigned int list,
				      struct evs_link *prev, struct evs_link *next,
				      struct evs_item *item)
{
	evs_link_between(prev, next, item);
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
void evs_rekey(struct evs_core *core, unsigned int heap, struct evs_item *item, u64 key);
void evs_push_timer(struct evs_core *core, unsigned int level, struct evs_item *item, u64 key);
const struct evs_node *evs_second(const struct evs_core *core, unsigned int heap);
void evs_pass_lead(struct evs_core *core, unsigned int heap, struct evs_item *item);
void evs_remove_node(struct evs_core *core, unsigned int heap, struct evs_item *item);

/* Whether it is an own task, and has a node in the heap of this level. */
static inline bool evs_in_heap_at(const struct evs_item *item, unsigned int level)
{
	return item->level == level && item->state == EVS_QUEUED && item->type == EVS_OWN &&
	       item->index;
}

static inline u64 evs_key_in_run(u64 leader_key, const struct evs_item *item)
{
	return leader_key >> 32 << 32 | item->index;
}

/* A timer that is left alone is in no run any more. */
static inline void evs_leave_run(struct evs_item *item)
{
	struct evs_link *next = item->link.next, *prev = item->link.prev;

	next->prev = prev;
	prev->next = next == prev ? NULL : next;
	item->link.next = NULL;
	item->index = 0;
}

/* The item must be in no list, so that a link means a run. */
static inline void evs_unheap(struct evs_core *core, unsigned int heap, struct evs_item *item)
{
	if (item->link.next)
		evs_pass_lead(core, heap, item);
	else
		evs_remove_node(core, heap, item);
}

/* Takes an item out of whatever queues it is in. */
static inline void evs_unqueue(struct evs_core *core, struct evs_item *item)
{
	if (item->state == EVS_IN_RUN) {
		evs_leave_run(item);
	} else if (item->state == EVS_IN_POLICY) {
		evs_remove_node(core, EVS_SORTED, item);
	} else if (item->index && EVS_BIT(item->level) & EVS_TASKS) {
		evs_unheap(core, item->level, item);
	} else if (item->link.next) {
		evs_unlist(core, item);
		if (item->index && item->level == EVSCHED_LEVEL_IDLE)
			evs_remove_node(core, EVSCHED_LEVEL_NORMAL, item);
		item->index = 0;
	}
}

static inline void evs_give_page(struct evs_core *core, union evs_page *page)
{
	page->next_free = core->free_pages;
	core->free_pages = page;
}

#endif
