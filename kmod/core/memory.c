// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A loop's memory. It is granted before a post is accepted, so that queueing, firing, cancelling
 * and closing never allocate, and it goes back once a burst is over.
 */
#include "internal.h"

#define USED_HEAPS	(EVS_TASKS | EVS_BIT(EVS_SORTED))
#define USED_HEAP_COUNT 7
/* Each heap may leave a page partly used, and its first three nodes. */
#define SPARE_PAGES (USED_HEAP_COUNT + 1)
#define CHUNK_PAGES (EVS_CHUNK_SLOTS / EVS_PAGE_NODES)
#define CHUNK_HINTS (EVS_CHUNK_SLOTS / 16)
/* A table of fewer chunks has no hints, and its timers form no runs. */
#define HINTED_CHUNKS 4
/* So many senders' shares come with the reserve. */
#define FIRST_SHARES 4

/* Does nothing after an error, so that a series of them needs one test. */
static void *allocate(struct evs_core *core, size_t size, int *error)
{
	void *memory = *error ? NULL : evs_host_alloc(core, size, error);

	evs_store(core->bytes, core->bytes + (memory ? size : 0));
	return memory;
}

static void release(struct evs_core *core, void *memory, size_t size)
{
	if (!memory)
		return;
	evs_host_free(core, memory, size);
	evs_store(core->bytes, core->bytes - size);
}

static void *map(struct evs_core *core, size_t offset, size_t size, int *error)
{
	void *memory = *error ? NULL : evs_host_map(core, offset, size, error);

	evs_store(core->bytes, core->bytes + (memory ? size : 0));
	return memory;
}

static void unmap(struct evs_core *core, size_t offset, void *memory, size_t size)
{
	if (!memory)
		return;
	evs_host_unmap(core, offset, memory, size);
	evs_store(core->bytes, core->bytes - size);
}

/* Gives each heap's directory the room for all pages, and not much more. */
static int fit_directories(struct evs_core *core, u32 pages)
{
	u32 before = core->directory_room, room;
	union evs_page **old = core->directories, **fresh;
	int error = 0;

	if (pages <= before && pages > before / 4)
		return 0;
	room = evs_power_of_two(pages);
	fresh = allocate(core, sizeof(void *) * USED_HEAP_COUNT * room, &error);
	if (!fresh)
		return error;
	evs_host_lock(core);
	core->directories = fresh;
	core->directory_room = room;
	for (u32 heaps = USED_HEAPS; heaps; heaps &= heaps - 1, fresh += room) {
		struct evs_heap *heap = &core->heaps[evs_first_bit(heaps)];

		if (heap->count)
			memcpy(fresh, heap->pages,
			       sizeof(void *) *
				       ((EVS_HEAP_ROOT + heap->count - 1) / EVS_PAGE_NODES + 1));
		heap->pages = fresh;
	}
	evs_host_unlock(core);
	release(core, old, sizeof(void *) * USED_HEAP_COUNT * before);
	return 0;
}

/* Fewer items than the chunks hold cannot fill these pages, so any that are too many are free. */
static int fit_pages(struct evs_core *core, u32 chunks)
{
	u32 wanted = chunks ? SPARE_PAGES + chunks * CHUNK_PAGES : 0;
	int error = wanted > core->page_count ? fit_directories(core, wanted) : 0;

	while (!error && core->page_count != wanted) {
		bool grows = core->page_count < wanted;
		union evs_page *page = grows ? allocate(core, sizeof(*page), &error) : NULL;

		evs_host_lock(core);
		if (page) {
			evs_give_page(core, page);
			core->page_count++;
		} else if (!grows) {
			page = core->free_pages;
			core->free_pages = page->next_free;
			core->page_count--;
		}
		evs_host_unlock(core);
		if (!grows)
			release(core, page, sizeof(*page));
	}
	return error;
}

static int fit_area(struct evs_core *core, struct evs_area *area, u32 chunks)
{
	struct evs_chunk *old = area->chunks, *fresh;
	u32 before = area->room, room;
	int error = 0;

	if (!chunks || (chunks <= before && chunks > before / 4))
		return 0;
	room = evs_power_of_two(chunks);
	fresh = allocate(core, room * sizeof(*fresh), &error);
	if (!fresh)
		return error;
	if (old)
		memcpy(fresh, old, area->top * sizeof(*fresh));
	evs_host_lock(core);
	area->chunks = fresh;
	area->room = room;
	evs_host_unlock(core);
	release(core, old, before * sizeof(*old));
	return 0;
}

/* Hints can be forgotten at any time, so new ones start empty. */
static int fit_hints(struct evs_core *core)
{
	u32 count = core->own.room < HINTED_CHUNKS ? 0 : core->own.room * CHUNK_HINTS;
	u32 before = core->hint_count;
	struct evs_hint *old = core->hints, *fresh;
	int error = 0;

	if (count == before)
		return 0;
	fresh = count ? allocate(core, count * sizeof(*fresh), &error) : NULL;
	if (error)
		return error;
	evs_host_lock(core);
	core->hints = fresh;
	core->hint_count = count;
	evs_host_unlock(core);
	release(core, old, before * sizeof(*old));
	return 0;
}

static void free_chunk(struct evs_core *core, const struct evs_area *area, u32 place,
		       struct evs_chunk chunk)
{
	unmap(core, area->offset + place * EVS_CHUNK_BYTES, chunk.slots, EVS_CHUNK_BYTES);
	release(core, chunk.own, EVS_CHUNK_SLOTS * sizeof(*chunk.own));
	release(core, chunk.sent, EVS_CHUNK_SLOTS * sizeof(*chunk.sent));
	release(core, chunk.watches, EVS_CHUNK_SLOTS * sizeof(void *));
}

static int add_chunk(struct evs_core *core, struct evs_area *area, u32 place)
{
	int error = fit_area(core, area, (u32)evs_max(area->top, place + 1)) ?:
			    fit_hints(core)				     ?:
			    fit_pages(core, core->chunk_count + 1);
	struct evs_chunk chunk = {};

	if (area == &core->own)
		chunk.own = allocate(core, EVS_CHUNK_SLOTS * sizeof(*chunk.own), &error);
	else
		chunk.sent = allocate(core, EVS_CHUNK_SLOTS * sizeof(*chunk.sent), &error);
	chunk.slots = map(core, area->offset + place * EVS_CHUNK_BYTES, EVS_CHUNK_BYTES, &error);
	if (error) {
		free_chunk(core, area, place, chunk);
		fit_pages(core, core->chunk_count);
		return error;
	}
	for (u32 i = 0; chunk.own && i < EVS_CHUNK_SLOTS; i++)
		chunk.own[i].slot = place * EVS_CHUNK_SLOTS + i;
	evs_host_lock(core);
	area->chunks[place] = chunk;
	area->top = (u32)evs_max(area->top, place + 1);
	core->chunk_count++;
	evs_host_unlock(core);
	return 0;
}

static void publish_own(struct evs_core *core)
{
	evs_store(core->shared->top, core->own.top * EVS_CHUNK_SLOTS);
	evs_store(core->shared->granted, core->own.granted * EVS_CHUNK_SLOTS);
}

static int grow_area(struct evs_core *core, struct evs_area *area, u32 chunks)
{
	while (area->granted < chunks) {
		int error = evs_find_chunk(area, (size_t)area->granted * EVS_CHUNK_SLOTS) ?
				    0 :
				    add_chunk(core, area, area->granted);

		if (error)
			return error;
		evs_host_lock(core);
		area->granted++;
		evs_host_unlock(core);
	}
	return 0;
}

/* What it has granted before memory ran out stays. */
int evs_grow(struct evs_core *core, unsigned long slots)
{
	int error;

	if (slots > 2UL * EVSCHED_ITEMS_MAX)
		return -EINVAL;
	error = grow_area(core, &core->own,
			  (u32)evs_min(evs_chunks_for((u32)slots), core->own.most));
	publish_own(core);
	return error;
}

static u32 reserve_needed(const struct evs_core *core, u32 senders)
{
	const struct evs_ports *ports = &core->ports;
	u32 slots = ports->quota + EVSCHED_LEASE_ENTRIES +
		    (u32)evs_min(evs_max(senders, FIRST_SHARES), EVSCHED_SHARES_MAX) * ports->share;

	return evs_chunks_for(slots);
}

bool evs_reserve_short(const struct evs_core *core)
{
	return core->reserve.granted < reserve_needed(core, evs_load(core->ports.senders));
}

static size_t hash_bytes(const struct evs_ports *ports)
{
	return 2 * sizeof(void *) << (64 - ports->hash_shift);
}

/* Makes room for all that the ports can post, so that a flood costs the owner nothing more. */
int evs_fill_reserve(struct evs_core *core)
{
	struct evs_ports *ports = &core->ports;
	int error = 0;

	if (!ports->by_id) {
		u32 buckets = evs_power_of_two((u32)evs_max(ports->quota, EVSCHED_SHARES_MAX));

		ports->hash_shift = 64 - evs_first_bit(buckets);
		ports->by_id = allocate(core, hash_bytes(ports), &error);
		if (error)
			return error;
		ports->by_key = ports->by_id + buckets;
	}
	return grow_area(core, &core->reserve, reserve_needed(core, evs_load(ports->senders)));
}

static size_t journal_bytes(void)
{
	return (EVS_JOURNAL_BYTES + EVS_PAGE_SIZE - 1) / EVS_PAGE_SIZE * EVS_PAGE_SIZE;
}

int evs_add_journal(struct evs_core *core)
{
	int error = 0;

	if (!core->journal.notes)
		evs_store(core->journal.notes,
			  (struct evsched_slot *)map(core, EVSCHED_JOURNAL_OFFSET, journal_bytes(),
						     &error));
	return error;
}

int evs_allow_watch(struct evs_core *core, u32 slot)
{
	struct evs_chunk *chunk = evs_find_chunk(&core->own, slot);
	int error = chunk ? 0 : -EINVAL;

	if (chunk && !chunk->watches)
		evs_store(chunk->watches,
			  (struct evs_watch **)allocate(core, EVS_CHUNK_SLOTS * sizeof(void *),
							&error));
	return error;
}

static bool own_chunk_empty(const struct evs_chunk *chunk)
{
	for (u32 i = 0; i < EVS_CHUNK_SLOTS; i++)
		if (chunk->own[i].state != EVS_FREE || evs_load(chunk->slots[i].id))
			return false;
	return true;
}

/* Frees the chunks that are not granted and hold nothing, but for the one at @spared. */
static void trim(struct evs_core *core, struct evs_area *area, u32 spared)
{
	for (u32 place = area->top; place-- > area->granted;) {
		struct evs_chunk chunk = area->chunks[place];
		bool goes;

		if (!chunk.slots || place == spared)
			continue;
		evs_host_lock(core);
		goes = chunk.sent || own_chunk_empty(&chunk);
		if (goes) {
			area->chunks[place] = (struct evs_chunk){};
			core->chunk_count--;
		}
		evs_host_unlock(core);
		if (goes)
			free_chunk(core, area, place, chunk);
	}
	while (area->top && !area->chunks[area->top - 1].slots)
		evs_store(area->top, area->top - 1);
	fit_area(core, area, area->top);
}

static void shrink_reserve(struct evs_core *core)
{
	struct evs_ports *ports = &core->ports;

	evs_host_lock(core);
	if (!ports->pending && !core->lease_count) {
		ports->free = NULL;
		ports->fresh = 0;
	}
	core->reserve.granted = (u32)evs_min(core->reserve.granted,
					     evs_max(reserve_needed(core, ports->senders),
						     evs_chunks_for(ports->fresh)));
	evs_host_unlock(core);
	trim(core, &core->reserve, ~0U);
}

bool evs_may_shrink(const struct evs_core *core)
{
	return evs_load(core->own.top) > 1 ||
	       evs_load(core->reserve.top) > reserve_needed(core, core->ports.senders);
}

/*
 * Gives back what has not been used since the last call or, @at_once, all that is empty. Says
 * whether another call may free more even if the library does not enter again.
 */
bool evs_shrink(struct evs_core *core, bool at_once)
{
	struct evsched_shared *shared = core->shared;
	u32 pending = (u32)evs_min(evs_unstarted(shared) - evs_load(core->counters.own_struck),
				   core->max_items);
	u32 needed = evs_chunks_for(evs_slots_for(pending));
	u32 used = at_once ? 0 : evs_load(shared->reach) / EVS_CHUNK_SLOTS + 1;

	evs_store(shared->reach, 0);
	core->own.granted = (u32)evs_min(core->own.granted, evs_max(needed, used));
	publish_own(core);
	/* The library names a window before it looks at what is granted, so one sees the other. */
	evs_full_barrier();
	trim(core, &core->own, evs_load(shared->window) / EVS_CHUNK_SLOTS);
	publish_own(core);
	shrink_reserve(core);
	fit_hints(core);
	fit_pages(core, core->chunk_count);
	if (core->page_count)
		fit_directories(core, core->page_count);
	return core->own.granted > needed || (core->own.top > 1 && evs_load(shared->held));
}

static void free_area(struct evs_core *core, struct evs_area *area)
{
	for (u32 place = 0; place < area->top; place++)
		free_chunk(core, area, place, area->chunks[place]);
	release(core, area->chunks, area->room * sizeof(*area->chunks));
}

/* Every item has been dropped, and the mapping is no longer in use. */
void evs_free_memory(struct evs_core *core)
{
	free_area(core, &core->own);
	free_area(core, &core->reserve);
	fit_pages(core, 0);
	release(core, core->hints, core->hint_count * sizeof(*core->hints));
	release(core, core->directories, sizeof(void *) * USED_HEAP_COUNT * core->directory_room);
	if (core->ports.by_id)
		release(core, core->ports.by_id, hash_bytes(&core->ports));
	unmap(core, EVSCHED_JOURNAL_OFFSET, core->journal.notes, journal_bytes());
}

/* What lies at an offset in the mapping, past its first page. NULL in a gap. */
void *evs_mapped_at(const struct evs_core *core, size_t offset)
{
	const struct evs_area *area = offset < core->reserve.offset ? &core->own : &core->reserve;
	const struct evs_chunk *chunk;

	if (offset < EVSCHED_TABLE_OFFSET) {
		offset -= EVSCHED_JOURNAL_OFFSET;
		return core->journal.notes && offset < journal_bytes() ?
			       (char *)core->journal.notes + offset :
			       NULL;
	}
	offset -= area->offset;
	chunk = evs_find_chunk(area, offset / sizeof(struct evsched_slot));
	return chunk ? (char *)chunk->slots + offset % EVS_CHUNK_BYTES : NULL;
}
