// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A loop's limits, and the layout of the memory that its host provides. */
#include "internal.h"

#define USED_HEAPS (EVS_TASKS | EVS_BIT(EVS_SORTED))
/* Six ranks and the policy's, each of which may leave one page partly used. */
#define USED_HEAP_COUNT 7

_Static_assert(offsetof(struct evs_body, period) == offsetof(struct evsched_entry, extra) &&
		       sizeof(struct evs_body) == offsetof(struct evsched_entry, posted),
	       "a body is the head of an entry");

static u32 chunks_for(u32 items)
{
	return (items + EVS_CHUNK_ITEMS - 1) / EVS_CHUNK_ITEMS;
}

/* About four keyed jobs to a bucket when the ports hold nothing else. */
static u32 keyed_bits_for(u32 port_items)
{
	u32 bits = 1;

	while (4U << bits < port_items)
		bits++;
	return bits;
}

static bool take_limit(u32 *limit, u32 usual, u32 ceiling)
{
	if (!*limit)
		*limit = usual;
	return *limit <= ceiling;
}

/* Names appear in commands and files, and a number there means a loop's id. */
static bool name_valid(const char *name)
{
	bool is_number = *name;

	for (; *name; name++) {
		char c = *name;

		if (c >= '0' && c <= '9')
			continue;
		if (!(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && !strchr("_-.", c))
			return false;
		is_number = false;
	}
	return !is_number;
}

/* Also fills in the defaults. */
int evs_check_config(struct evsched_create *config)
{
	if (config->version != EVSCHED_ABI_VERSION)
		return -EPROTO;
	if (!memchr(config->name, 0, sizeof(config->name)))
		return -ENAMETOOLONG;
	if (config->pad || config->flags & ~(EVSCHED_LOOP_VIRTUAL | EVSCHED_LOOP_UNREF_NAME) ||
	    !name_valid(config->name) ||
	    !take_limit(&config->max_items, EVSCHED_ITEMS_DEFAULT, EVSCHED_ITEMS_MAX) ||
	    !take_limit(&config->port_items, EVSCHED_PORT_ITEMS_DEFAULT, EVSCHED_PORT_ITEMS_MAX) ||
	    !take_limit(&config->max_watches, EVSCHED_WATCHES_DEFAULT, EVSCHED_WATCHES_MAX))
		return -EINVAL;
	return 0;
}

size_t evs_tables_size(const struct evsched_create *config)
{
	size_t chunks = chunks_for(config->max_items) + chunks_for(config->port_items);
	size_t buckets = (size_t)1 << keyed_bits_for(config->port_items);

	return USED_HEAP_COUNT * sizeof(union evs_page) +
	       (USED_HEAP_COUNT * (chunks + 1) + chunks + buckets) * sizeof(void *);
}

u32 evs_chunk_places(const struct evs_core *core)
{
	return core->reserve_chunks + chunks_for(core->max_items);
}

static void lay_out_tables(struct evs_core *core, union evs_page *spare_pages)
{
	union evs_page **directory = (union evs_page **)(spare_pages + USED_HEAP_COUNT);

	for (u32 heaps = USED_HEAPS; heaps; heaps &= heaps - 1) {
		evs_give_page(core, spare_pages++);
		core->heaps[evs_first_bit(heaps)].pages = directory;
		directory += evs_chunk_places(core) + 1;
	}
	core->chunks = (struct evs_chunk **)directory;
	core->keyed = (struct evs_item **)(core->chunks + evs_chunk_places(core));
}

/* @seed keeps senders from choosing job keys that collide. */
void evs_init(struct evs_core *core, const struct evsched_create *config,
	      struct evsched_shared *shared, void *tables, u64 seed)
{
	core->shared = shared;
	core->is_virtual = config->flags & EVSCHED_LOOP_VIRTUAL;
	core->keepers = config->name[0] && !(config->flags & EVSCHED_LOOP_UNREF_NAME);
	core->max_items = config->max_items;
	core->port_items = config->port_items;
	core->reserve_chunks = chunks_for(config->port_items);
	core->keyed_bits = keyed_bits_for(config->port_items);
	core->seed = seed | 1;
	lay_out_tables(core, tables);

	for (unsigned int i = 0; i < EVS_LISTS; i++)
		core->lists[i] = (struct evs_link){ &core->lists[i], &core->lists[i] };
	core->lease_limit = EVSCHED_LEASE_ENTRIES;
	core->settings[EVSCHED_SET_FRAME_PERIOD] = EVSCHED_FRAME_PERIOD_DEFAULT;
	core->settings[EVSCHED_SET_LONG_TASK] = EVSCHED_LONG_TASK_DEFAULT;
	core->settings[EVSCHED_SET_STARVED] = EVSCHED_STARVED_DEFAULT;
	core->frames.origin = EVS_NEVER;
	core->frames.base = EVS_NEVER;

	/* Every loop crosses the wrap early, so that it is no rare case. */
	core->submit_head = 0U - EVSCHED_SUBMIT_ENTRIES / 2;
	shared->submit_head = core->submit_head;
	shared->submit_tail = core->submit_head;
	shared->next_id = 1;
	evs_publish(core);
}

/* Only while the capacity is below max_items. */
void evs_add_own_chunk(struct evs_core *core, struct evs_chunk *chunk)
{
	core->chunks[core->reserve_chunks + core->capacity / EVS_CHUNK_ITEMS] = chunk;
	core->capacity = (u32)evs_min(core->capacity + EVS_CHUNK_ITEMS, core->max_items);
	evs_give_page(core, &chunk->page);
}

bool evs_reserve_complete(const struct evs_core *core)
{
	return core->chunks[core->reserve_chunks - 1];
}

void evs_add_reserve_chunk(struct evs_core *core, struct evs_chunk *chunk)
{
	struct evs_chunk **place = core->chunks;

	while (*place)
		place++;
	*place = chunk;
	evs_give_page(core, &chunk->page);
	for (unsigned int i = EVS_CHUNK_ITEMS; i--;) {
		chunk->items[i].link.prev = core->free_outside;
		core->free_outside = &chunk->items[i].link;
	}
}
