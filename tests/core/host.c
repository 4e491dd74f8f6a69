// SPDX-License-Identifier: GPL-2.0
#include "host.h"

#include <stdio.h>

#include "core/queue.h"

struct host host;
struct evs_core core;
struct evsched_shared shared;
struct evsched_results results;
struct evs_sender sender;

void broken(const char *condition, const char *file, int line)
{
	fprintf(stderr, "# %s:%d: %s does not hold\n", file, line, condition);
	abort();
}

void evs_host_event(struct evs_core *from, struct evsched_event *event, struct evs_sender *who)
{
	must(event->type && event->type <= EVSCHED_EV_GAP);
	host.events[event->type]++;
	host.last_event = *event;
	if (host.on_event)
		host.on_event(event, who);
}

/* The earliest deadline first, and else the youngest. */
void evs_host_policy(struct evs_core *from, struct evsched_policy_ctx *ctx, struct evs_sender *who)
{
	ctx->handled = host.policy_attached;
	ctx->key = ctx->deadline ?: (host.policy_last_key ?: EVS_NEVER) - ctx->id;
	host.policy_ran += ctx->op == EVSCHED_POLICY_RAN;
}

void evs_host_sender_unused(struct evs_core *from, struct evs_sender *who)
{
	/* The host's own reference to that one never goes. */
	must(who != &sender);
	host.on_sender_unused(who);
}

void evs_host_port_eased(struct evs_core *from, struct evs_sender *who)
{
	must(who->users);
}

void evs_host_call_waiter(struct evs_core *from, struct evs_waiter *waiter)
{
	host.called = waiter;
}

void evs_host_watch_ended(struct evs_core *from, struct evs_watch *watch)
{
	host.watches_ended++;
	if (host.on_watch_ended)
		host.on_watch_ended(watch);
}

void evs_host_watch_changed(struct evs_core *from, struct evs_watch *watch, bool events)
{
	must(evs_events_valid(watch->events));
}

/* Each piece is an allocation of its own, also of the mapping, so that ASan sees an overrun. */
void *evs_host_alloc(struct evs_core *from, size_t size, int *error)
{
	void *memory = host.out_of_memory && host.out_of_memory() ? NULL : calloc(1, size);

	*error = memory ? 0 : -ENOMEM;
	host.bytes += memory ? size : 0;
	return memory;
}

void evs_host_free(struct evs_core *from, void *memory, size_t size)
{
	host.bytes -= size;
	free(memory);
}

void *evs_host_map(struct evs_core *from, size_t offset, size_t size, int *error)
{
	must(offset + size <= core.reserve.offset + core.reserve.most * EVS_CHUNK_BYTES);
	return evs_host_alloc(from, size, error);
}

void evs_host_unmap(struct evs_core *from, size_t offset, void *memory, size_t size)
{
	evs_host_free(from, memory, size);
}

void evs_host_lock(struct evs_core *from)
{
}

void evs_host_unlock(struct evs_core *from)
{
	if (host.on_unlock)
		host.on_unlock();
}

void open_named(u32 flags, const char *name)
{
	struct evsched_create config = { .version = EVSCHED_ABI_VERSION,
					 .flags = flags,
					 .max_items = CAPACITY,
					 .port_items = host.port_items ?: 8 };

	close_core();
	memset(&shared, 0, sizeof(shared));
	results = (struct evsched_results){};
	sender = (struct evs_sender){ .results = &results, .users = 1 };
	snprintf(config.name, sizeof(config.name), "%s", name);
	must(!evs_check_config(&config));
	evs_init(&core, &config, &shared, 12345);
	must(!evs_grow(&core, CAPACITY) && !evs_fill_reserve(&core) && !evs_add_journal(&core));
}

void open_core(u32 flags)
{
	open_named(flags, "");
}

void drop_all(void)
{
	u32 cursor = 0;

	while (evs_drop_all(&core, &cursor))
		must(cursor < 1000 * EVSCHED_WINDOW_SLOTS);
}

/* A test's watches and senders may have gone out of scope, so this touches no item. */
void close_core(void)
{
	for (unsigned int i = 0; i < EVS_HEAPS; i++) {
		const struct evs_heap *heap = &core.heaps[i];

		for (u32 page = 0;
		     heap->count && page <= (EVS_HEAP_ROOT + heap->count - 1) / EVS_PAGE_NODES;
		     page++)
			evs_give_page(&core, heap->pages[page]);
	}
	if (core.shared)
		evs_free_memory(&core);
	must(!host.bytes && !core.bytes);
	memset(&core, 0, sizeof(core));
}

void record(u32 audience)
{
	evs_take_notes(&core, false);
	evs_record(&core, audience, false);
}

struct evsched_slot *slot_at(u32 number)
{
	if (number >= core.own.top * EVS_CHUNK_SLOTS)
		return NULL;
	return evs_mapped_at(&core, EVSCHED_TABLE_OFFSET + number * sizeof(struct evsched_slot));
}

void submit(u32 number)
{
	shared.submit[shared.submit_tail++ % EVSCHED_SUBMIT_ENTRIES] = number;
}

struct evsched_slot *place(u32 number, struct evsched_slot item)
{
	item.id = item.id ?: 2 * number + 1;
	shared.next_id = evs_max(shared.next_id, item.id + 2);
	shared.posted[evs_level_of(item.kind, item.prio)]++;
	*slot_at(number) = item;
	return slot_at(number);
}

void cancel_as_owner(u32 number)
{
	struct evsched_slot *slot = slot_at(number);

	slot->id = EVSCHED_ID_TAKEN;
	shared.posted[evs_level_of(slot->kind, slot->prio)]--;
	submit(number);
}

void note(const struct evsched_slot *slot, u64 id, u32 type, u64 time)
{
	struct evsched_slot *next =
		&core.journal.notes[shared.journal_tail++ % EVSCHED_JOURNAL_NOTES];

	*next = *slot;
	next->id = id;
	next->type = type;
	next->time = time;
}

int enter(u32 flags)
{
	const int err = evs_enter(&core, flags | EVSCHED_ENTER_NOWAIT);
	int steps = 0;

	while (!err && evs_step(&core, flags | EVSCHED_ENTER_NOWAIT) != EVS_STEP_DONE)
		if (++steps > 100)
			return -ELOOP;
	return err;
}

struct evsched_slot *leased(u32 entry)
{
	const u32 offset = shared.lease[entry % EVSCHED_LEASE_ENTRIES];

	if (offset == offsetof(struct evsched_shared, paint))
		return &shared.paint;
	if (offset < EVSCHED_TABLE_OFFSET ||
	    (offset - EVSCHED_TABLE_OFFSET) % sizeof(struct evsched_slot))
		return NULL;
	return evs_mapped_at(&core, offset);
}

u64 start_next(void)
{
	const u32 entry = shared.lease_head++ % EVSCHED_LEASE_ENTRIES;
	struct evsched_slot *slot = leased(entry);
	const u64 word = slot ? slot->id : 0;

	if (!slot)
		return 0;
	if (word & EVSCHED_ID_CANCELLED || !(slot->flags & EVS_REPEATS))
		slot->id = EVSCHED_ID_TAKEN;
	if (word & EVSCHED_ID_CANCELLED)
		return word;
	shared.current_slot = shared.base + shared.lease[entry];
	shared.running = word;
	shared.ran[core.picked % EVSCHED_LEVELS]++;
	shared.posted[core.picked % EVSCHED_LEVELS] += !(word & 1) || slot->flags & EVS_REPEATS;
	if (evs_recorded(&core))
		note(slot, word, EVSCHED_EV_START, core.now);
	return word;
}

u64 run_one(void)
{
	return enter(0) || !shared.lease_count ? 0 : start_next();
}

bool cancel_from_outside(u64 id)
{
	return !evs_cancel_id(&core, id, false);
}

static void count_one(struct evs_core *from, struct evsched_event *event, struct evs_sender *who,
		      void *count)
{
	++*(unsigned int *)count;
}

unsigned int count_pending(void)
{
	unsigned int count = 0;
	u32 cursor = 0;

	while (evs_walk(&core, &cursor, count_one, &count))
		;
	return count;
}

int add_watch(struct evs_watch *watch, u32 number, u32 flags)
{
	const struct evsched_watch request = { .slot = number, .events = POLLIN, .flags = flags };

	if (slot_at(number) && !slot_at(number)->id)
		PLACE(number, .flags = EVSCHED_F_WATCH, .events = POLLIN);
	watch->events = POLLIN;
	return evs_check_watch(&core, &request) ?: evs_add_watch(&core, &request, watch);
}

int send_one(struct evsched_message message, s64 shift)
{
	return evs_check_messages(&message, 1) ?: evs_send(&core, &sender, &message, 1, shift);
}
