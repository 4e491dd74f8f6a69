// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A loop's limits, and its first state. */
#include "internal.h"

/* Items that have ended keep their slots while those are in the submission ring or the lease. */
static u32 own_chunks(const struct evsched_create *config)
{
	return evs_chunks_for(
		evs_slots_for(config->max_items + EVSCHED_SUBMIT_ENTRIES + EVSCHED_LEASE_ENTRIES));
}

static u32 share_of(const struct evsched_create *config)
{
	return (u32)evs_min(EVSCHED_SENDER_SHARE, config->port_items);
}

static u32 reserve_chunks(const struct evsched_create *config)
{
	return evs_chunks_for(config->port_items + EVSCHED_LEASE_ENTRIES +
			      EVSCHED_SHARES_MAX * share_of(config));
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

/* Also fills in the defaults, and the size of the mapping. */
int evs_check_config(struct evsched_create *config)
{
	u32 chunks;

	if (config->version != EVSCHED_ABI_VERSION)
		return -EPROTO;
	if (!memchr(config->name, 0, sizeof(config->name)))
		return -ENAMETOOLONG;
	if (config->flags & ~(EVSCHED_LOOP_VIRTUAL | EVSCHED_LOOP_UNREF_NAME) ||
	    !name_valid(config->name) ||
	    !take_limit(&config->max_items, EVSCHED_ITEMS_DEFAULT, EVSCHED_ITEMS_MAX) ||
	    !take_limit(&config->port_items, EVSCHED_PORT_ITEMS_DEFAULT, EVSCHED_PORT_ITEMS_MAX) ||
	    !take_limit(&config->max_watches, EVSCHED_WATCHES_DEFAULT, EVSCHED_WATCHES_MAX))
		return -EINVAL;
	/* Any id leads to a slot below the next power of two, and the library looks there. */
	chunks = (u32)evs_max(own_chunks(config) + reserve_chunks(config),
			      evs_power_of_two(own_chunks(config)));
	config->bytes = EVSCHED_TABLE_OFFSET + chunks * EVS_CHUNK_BYTES;
	return 0;
}

/* The core and @shared arrive zeroed. @seed keeps users from choosing keys and ids that collide. */
void evs_init(struct evs_core *core, const struct evsched_create *config,
	      struct evsched_shared *shared, u64 seed)
{
	core->shared = shared;
	core->is_virtual = config->flags & EVSCHED_LOOP_VIRTUAL;
	core->blind |= core->is_virtual;
	core->modes = core->is_virtual ? EVSCHED_STATUS_STAMP : 0;
	core->keepers = config->name[0] && !(config->flags & EVSCHED_LOOP_UNREF_NAME);
	core->max_items = config->max_items;
	core->own = (struct evs_area){ .most = own_chunks(config), .offset = EVSCHED_TABLE_OFFSET };
	core->reserve = (struct evs_area){
		.most = reserve_chunks(config),
		.offset = EVSCHED_TABLE_OFFSET + core->own.most * EVS_CHUNK_BYTES,
	};
	core->ports.quota = config->port_items;
	core->ports.share = share_of(config);
	core->ports.seed = seed | 1;
	core->ports.line = (struct evs_link){ &core->ports.line, &core->ports.line };

	for (unsigned int i = 0; i < EVS_LISTS; i++)
		core->lists[i] = (struct evs_link){ &core->lists[i], &core->lists[i] };
	core->picked = EVSCHED_LEVELS;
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
	core->journal.head = 0U - EVSCHED_JOURNAL_NOTES / 2;
	shared->journal_head = core->journal.head;
	shared->journal_tail = core->journal.head;
	shared->next_id = 1;
	evs_publish(core, 0);
}
