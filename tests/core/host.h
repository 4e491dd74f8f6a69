/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest host of the core, and the library's side of the rings done by hand. */
#ifndef CORE_HOST_H
#define CORE_HOST_H

#include <kselftest_harness.h>

#include "core/core.h"

#define OWN_CHUNKS 2
#define CAPACITY   (OWN_CHUNKS * EVS_CHUNK_ITEMS)

static struct evs_core core;
static struct evsched_shared shared;
static struct evsched_results results;
static struct evs_sender sender = { .results = &results, .users = 1 };

static unsigned int event_counts[EVSCHED_EV_GAP + 1], watches_ended, policy_ran;
static struct evsched_event last_event;
static bool policy_attached;
static u32 port_items = 8; /* at most one chunk */
static u64 policy_last_key = EVS_NEVER;
static u32 unwanted; /* a bit for each type of event */

void evs_host_event(struct evs_core *from, struct evsched_event *event, struct evs_sender *who)
{
	event_counts[event->type]++;
	last_event = *event;
}

bool evs_host_wants(struct evs_core *from, u8 type)
{
	return !(unwanted & 1U << type);
}

void evs_host_sender_unused(struct evs_core *from, struct evs_sender *who)
{
	/* The host's own reference never goes. */
	abort();
}

void evs_host_watch_ended(struct evs_core *from, struct evs_watch *watch)
{
	watches_ended++;
}

/* The earliest deadline first, and else the youngest. */
void evs_host_policy(struct evs_core *from, struct evsched_policy_ctx *ctx, struct evs_sender *who)
{
	ctx->handled = policy_attached;
	ctx->key = ctx->deadline ?: policy_last_key - ctx->id;
	policy_ran += ctx->op == EVSCHED_POLICY_RAN;
}

/* Each piece is an allocation of its own, so that ASan sees an overrun. */
static inline void *renew(void **block, size_t size)
{
	free(*block);
	*block = calloc(1, size);
	return *block;
}

static inline void open_named(u32 flags, const char *name)
{
	static void *tables, *chunks[OWN_CHUNKS + 1];
	struct evsched_create config = { .version = EVSCHED_ABI_VERSION,
					 .flags = flags,
					 .max_items = CAPACITY,
					 .port_items = port_items };

	memset(&core, 0, sizeof(core));
	memset(&shared, 0, sizeof(shared));
	memset(&results, 0, sizeof(results));
	snprintf(config.name, sizeof(config.name), "%s", name);
	if (evs_check_config(&config))
		abort();
	evs_init(&core, &config, &shared, renew(&tables, evs_tables_size(&config)), 12345);
	for (int i = 0; i < OWN_CHUNKS; i++)
		evs_add_own_chunk(&core, renew(&chunks[i], sizeof(struct evs_chunk)));
	evs_add_reserve_chunk(&core, renew(&chunks[OWN_CHUNKS], sizeof(struct evs_chunk)));
}

static inline void open_core(u32 flags)
{
	open_named(flags, "");
}

static inline void submit(struct evsched_entry entry)
{
	shared.submit[shared.submit_tail++ % EVSCHED_SUBMIT_ENTRIES] = entry;
	if (entry.id >= shared.next_id && entry.id < EVSCHED_ID_MAX)
		shared.next_id = entry.id + 2;
}

/* Slot N holds id 2N + 1. */
#define ENTRY(op_, n, ...) \
	((struct evsched_entry){ .op = op_, .slot = n, .id = 2 * (n) + 1, __VA_ARGS__ })
#define POST(...) submit(ENTRY(EVSCHED_OP_POST, __VA_ARGS__))

/* Polls find whatever the test left in each watch's revents. */
static inline int enter(u32 flags)
{
	const int err = evs_enter(&core, flags | EVSCHED_ENTER_NOWAIT);
	int steps = 0;

	while (!err && evs_step(&core, flags | EVSCHED_ENTER_NOWAIT) != EVS_STEP_DONE)
		if (++steps > 100)
			return -ELOOP;
	return err;
}

/* Claims the lease's next entry as the library would, and returns its id. */
static inline u64 start_next(void)
{
	struct evsched_entry *entry = &shared.lease[shared.lease_head++ % EVSCHED_LEASE_ENTRIES];
	const u64 id = entry->id;

	entry->id = EVSCHED_ID_TAKEN;
	shared.in_lease = shared.lease_head;
	shared.running = id;
	shared.ran[core.lease_level]++;
	return id;
}

/* The id of the callback that would start next, or 0. */
static inline u64 run_one(void)
{
	return enter(0) || !shared.lease_count ? 0 : start_next();
}

static inline bool cancel_from_outside(u64 id)
{
	struct evs_cancel request = { .ids = &id, .count = 1 };
	u32 cursor = 0;

	while (evs_cancel_ids(&core, &cursor, &request))
		;
	return request.cancelled;
}

static inline void count_one(struct evs_core *from, const struct evs_pending *pending, void *count)
{
	++*(unsigned int *)count;
}

static inline unsigned int count_pending(void)
{
	unsigned int count = 0;
	u32 cursor = 0;

	while (evs_walk(&core, &cursor, count_one, &count))
		;
	return count;
}

static inline void drop_all(void)
{
	u32 cursor = 0;

	while (evs_drop_all(&core, &cursor))
		;
}

static inline int add_watch(struct evs_watch *watch, u32 slot, u32 flags)
{
	const struct evsched_watch request = { ENTRY(0, slot), .events = POLLIN, .flags = flags };

	return evs_check_watch(&request) ?: evs_add_watch(&core, &request, watch);
}

static inline int send_one(struct evsched_message message, s64 shift)
{
	return evs_check_messages(&message, 1) ?: evs_send(&core, &sender, &message, 1, shift);
}

#endif
