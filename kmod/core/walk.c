// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Looking at a loop from outside its thread: what waits, and what runs. */
#include "internal.h"

static void visit_slot(struct evs_core *core, const struct evs_chunk *chunk, u32 place,
		       evs_visitor visit, void *arg)
{
	const struct evsched_slot *slot = &chunk->slots[place];
	struct evs_sent *sent = chunk->sent ? &chunk->sent[place] : NULL;
	u64 id = evs_load(slot->id);
	struct evsched_event event;

	if (sent ? sent->item.state == EVS_FREE || sent->item.state == EVS_STRUCK ||
			    id != sent->item.order / 2 :
		   !evs_is_own_id(id))
		return;
	/* Pairs with the library's release of the id, which it writes last. */
	evs_read_barrier();
	if (!evs_describe(core, slot, id, EVSCHED_EV_WAITING, &event))
		return;
	/* The item may have started meanwhile, and its slot have gone to another. */
	evs_read_barrier();
	if (evs_load(slot->id) == id)
		visit(core, &event, sent ? sent->sender : NULL, arg);
}

/* The cursor counts the own slots that a loop may have, and then those of the reserve. */
bool evs_walk(struct evs_core *core, u32 *cursor, evs_visitor visit, void *arg)
{
	u32 own_slots = core->own.most * EVS_CHUNK_SLOTS, first;
	const struct evs_chunk *chunk;

	if (*cursor >= core->own.top * EVS_CHUNK_SLOTS)
		*cursor = (u32)evs_max(*cursor, own_slots);
	first = *cursor;
	chunk = first < own_slots ? evs_find_chunk(&core->own, first) :
				    evs_find_chunk(&core->reserve, first - own_slots);
	for (u32 i = 0; chunk && i < EVSCHED_WINDOW_SLOTS; i++)
		visit_slot(core, chunk, (first + i) % EVS_CHUNK_SLOTS, visit, arg);
	*cursor += EVSCHED_WINDOW_SLOTS;
	return first < own_slots || *cursor < own_slots + core->ports.fresh;
}

/* The passes take what is due, what falls due within ten seconds, and the rest. */
#define SNAPSHOT_PASSES 3
#define SNAPSHOT_SOON	10000000000ULL

static void visit_in_pass(struct evs_core *core, struct evsched_event *event,
			  struct evs_sender *sender, void *arg)
{
	const struct evs_snapshot *snapshot = arg;
	u32 pass = (event->due > snapshot->time) +
		   (event->due > evs_later(snapshot->time, SNAPSHOT_SOON));

	if (pass == snapshot->pass && event->id <= snapshot->newest)
		snapshot->visit(core, event, sender, snapshot->arg);
}

/* What is posted once it has begun is left out, and will be reported as a post. */
bool evs_walk_snapshot(struct evs_core *core, struct evs_snapshot *snapshot)
{
	if (!snapshot->cursor && !snapshot->pass) {
		snapshot->time = core->now;
		snapshot->newest = evs_max(core->outside_id, evs_load(core->shared->next_id) - 1);
	}
	if (evs_walk(core, &snapshot->cursor, visit_in_pass, snapshot))
		return true;
	snapshot->cursor = 0;
	return ++snapshot->pass < SNAPSHOT_PASSES;
}

/* With the starts read first, an item in motion is counted rather than missed. */
static u64 count_own(const struct evsched_shared *shared, u32 levels)
{
	u64 count = 0;

	for (; levels; levels &= levels - 1) {
		count -= evs_load(shared->ran[evs_first_bit(levels)]);
		count += evs_load(shared->posted[evs_first_bit(levels)]);
	}
	return count;
}

/* Items of the module's own making that are pending, and have not started from the lease. */
static u64 count_sent(const struct evs_core *core, u32 levels)
{
	u32 started = (u32)evs_min(evs_load(core->shared->lease_head), core->lease_count);
	u64 count = 0;

	for (u32 rest = levels; rest; rest &= rest - 1)
		count += core->ports.pending_at[evs_first_bit(rest)];
	for (u32 i = 0; i < started; i++) {
		const struct evs_item *item = core->lease[i];

		count -= item->type & EVS_SENT && item->state == EVS_LEASED &&
			 EVS_BIT(item->level) & levels &&
			 evs_load(evs_slot_of(core, item)->id) == EVSCHED_ID_TAKEN;
	}
	return count;
}

/* Callbacks started, and items pending. The library's counts are its word, and may be in motion. */
void evs_count(struct evs_core *core, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS])
{
	static const u32 levels[EVSCHED_PAINT] = {
		[EVSCHED_TASK] = EVS_TASKS,
		[EVSCHED_JOB] = EVS_BIT(EVSCHED_LEVEL_JOB),
		[EVSCHED_TICK] = EVS_BIT(EVSCHED_LEVEL_TICK),
		[EVSCHED_FRAME] = EVS_BIT(EVSCHED_LEVEL_FRAME) | EVS_BIT(EVSCHED_LEVEL_IN_FRAME),
		[EVSCHED_IDLE] = EVS_BIT(EVSCHED_LEVEL_IDLE),
	};

	for (unsigned int kind = 0; kind < EVSCHED_PAINT; kind++) {
		s64 own =
			(s64)(count_own(core->shared, levels[kind]) - core->counters.struck[kind]);

		ran[kind] = evs_ran(core, levels[kind]);
		waiting[kind] = count_sent(core, levels[kind]) +
				(own < 0 ? 0 : evs_min(own, core->max_items));
	}
	waiting[EVSCHED_PAINT] = core->frames.paint.state != EVS_FREE &&
				 evs_load(core->shared->paint.id) != EVSCHED_ID_TAKEN;
	ran[EVSCHED_PAINT] = evs_min(core->counters.paints - waiting[EVSCHED_PAINT],
				     ran[EVSCHED_FRAME]);
	ran[EVSCHED_FRAME] -= ran[EVSCHED_PAINT];
}

/* The callback that the library says it runs, or last ran. A hint, not to be acted on. */
bool evs_running(struct evs_core *core, struct evsched_event *event, struct evs_sender **sender)
{
	const struct evsched_shared *shared = core->shared;
	u64 id = evs_load(shared->running);
	u64 offset = evs_load(shared->current_slot) - evs_load(shared->base);
	const struct evsched_slot *slot = NULL;
	const struct evs_sent *sent = evs_find_sent(core, id);

	if (offset == offsetof(struct evsched_shared, paint))
		slot = &shared->paint;
	else if (offset >= EVSCHED_TABLE_OFFSET && offset <= ~0U &&
		 (u32)(offset - EVSCHED_TABLE_OFFSET) % sizeof(*slot) == 0)
		slot = evs_mapped_at(core, offset);
	*sender = sent ? sent->sender : NULL;
	return id && slot && evs_describe(core, slot, id, EVSCHED_EV_RUNNING, event);
}
