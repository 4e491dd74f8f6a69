// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Looking at a loop from outside its thread: what waits, what runs, and cancelling it. */
#include "internal.h"

_Static_assert(EVSCHED_POOL_ENTRIES % EVS_CHUNK_ITEMS == 0 &&
		       EVSCHED_SUBMIT_ENTRIES == EVS_CHUNK_ITEMS,
	       "a batch of the walk stays within one place");

static void visit_unsent(struct evs_core *core, struct evsched_entry *entry, evs_visitor visit,
			 void *arg)
{
	u64 id = evs_load(entry->id);
	struct evs_body body;

	if (!(id & 1) || id >= EVSCHED_ID_MAX)
		return;
	/* Pairs with the library's release of the id, which it writes last. */
	evs_read_barrier();
	if (!evs_read_unsent(&body, entry) || body.id != id)
		return;
	if (!(body.flags & EVSCHED_F_TIMER) && !core->is_virtual && !core->observed)
		body.flags |= EVSCHED_F_APPROX;
	visit(core, &(struct evs_pending){ .body = &body, .entry = entry }, arg);
}

static struct evs_item *slot_of(const struct evs_core *core, const struct evsched_entry *entry)
{
	u32 slot = evs_load(entry->slot);

	return slot < core->capacity ? evs_own_slot(core, slot) : NULL;
}

/*
 * Visits the posts in the ring, and marks the items that the owner has cancelled there: it has
 * been told that it won. Newest first, so a cancel is seen before the post that it undoes.
 */
static void visit_submissions(struct evs_core *core, evs_visitor visit, void *arg)
{
	u32 unsent = evs_load_acquire(core->shared->submit_tail) - core->submit_head;
	u32 end = core->submit_head + (u32)evs_min(unsent, EVSCHED_SUBMIT_ENTRIES);
	struct evsched_entry *ring = core->shared->submit;
	struct evs_item *item;

	for (u32 i = core->submit_head; i != end; i++) {
		item = slot_of(core, &ring[i % EVSCHED_SUBMIT_ENTRIES]);
		if (item)
			item->doomed = false;
	}
	for (u32 i = end; i-- != core->submit_head;) {
		struct evsched_entry *entry = &ring[i % EVSCHED_SUBMIT_ENTRIES];
		u32 op = evs_load(entry->op);

		item = slot_of(core, entry);
		if (!item || (op != EVSCHED_OP_POST && op != EVSCHED_OP_CANCEL))
			continue;
		if (op == EVSCHED_OP_POST && !item->doomed && visit)
			visit_unsent(core, entry, visit, arg);
		item->doomed = op == EVSCHED_OP_CANCEL;
	}
}

/* Whether the only callback of an item has begun. An observed one has once that is reported. */
static bool spent(const struct evs_core *core, const struct evs_item *item)
{
	if (item->body.flags & (EVS_REPEATS | EVSCHED_F_CANCELLED))
		return false;
	if (item->state != EVS_LEASED)
		return item->state == EVS_RUNNING;
	return evs_load(core->shared->lease[item->index].id) != item->body.id ||
	       (core->started.type == EVSCHED_EV_START && !item->index);
}

static void visit_item(struct evs_core *core, struct evs_item *item, evs_visitor visit, void *arg)
{
	struct evs_pending pending = { .body = &item->body, .item = item };

	if (item->state == EVS_FREE || item->body.flags & EVSCHED_F_CANCELLED || item->doomed ||
	    spent(core, item))
		return;
	/* A reported start stands, so a cancel can only end the repeats after it. */
	if (item->state == EVS_LEASED && (core->started.type != EVSCHED_EV_START || item->index))
		pending.entry = &core->shared->lease[item->index];
	visit(core, &pending, arg);
}

/* The next chunk at or after the cursor, which moves past it. */
static struct evs_chunk *next_chunk(struct evs_core *core, u32 *cursor)
{
	u32 place = (*cursor - EVS_WALK_SENT) / EVS_CHUNK_ITEMS;

	if (place < core->reserve_chunks && !core->chunks[place])
		place = core->reserve_chunks;
	*cursor = EVS_WALK_SENT + (place + 1) * EVS_CHUNK_ITEMS;
	return place < evs_chunk_places(core) ? core->chunks[place] : NULL;
}

/* Goes the way that items move, so one that moves meanwhile may be seen twice. */
bool evs_walk(struct evs_core *core, u32 *cursor, evs_visitor visit, void *arg)
{
	struct evs_chunk *chunk;

	if (*cursor < EVS_WALK_SENT) {
		if (*cursor == EVSCHED_POOL_ENTRIES)
			visit_submissions(core, visit, arg);
		else
			for (u32 i = 0; i < EVS_CHUNK_ITEMS; i++)
				visit_unsent(core, &core->shared->pool[*cursor + i], visit, arg);
		*cursor += EVS_CHUNK_ITEMS;
		return true;
	}
	chunk = next_chunk(core, cursor);
	for (u32 i = 0; chunk && i < EVS_CHUNK_ITEMS; i++)
		visit_item(core, &chunk->items[i], visit, arg);
	return chunk;
}

/* The passes take what is due, what falls due within ten seconds, and the rest. */
#define SNAPSHOT_PASSES 3
#define SNAPSHOT_SOON	10000000000ULL

static void visit_in_pass(struct evs_core *core, const struct evs_pending *pending, void *arg)
{
	const struct evs_snapshot *snapshot = arg;
	u64 due = pending->body->due;
	u32 pass = (due > snapshot->time) + (due > evs_later(snapshot->time, SNAPSHOT_SOON));

	if (pass == snapshot->pass)
		snapshot->visit(core, pending, snapshot->arg);
}

/* Sees only what the module was sent. */
bool evs_walk_snapshot(struct evs_core *core, struct evs_snapshot *snapshot)
{
	if (!snapshot->cursor) {
		snapshot->cursor = EVS_WALK_SENT;
		snapshot->time = core->now;
	}
	if (evs_walk(core, &snapshot->cursor, visit_in_pass, snapshot))
		return true;
	snapshot->cursor = EVS_WALK_SENT;
	return ++snapshot->pass < SNAPSHOT_PASSES;
}

/* Rule 8. One compare-and-swap settles it against the library's start, and is never retried. */
static bool cancel_pending(struct evs_core *core, const struct evs_pending *pending, bool by_owner)
{
	u64 id = pending->body->id;
	bool claimed = !pending->entry ||
		       evs_swap_if(pending->entry->id, id, id | EVSCHED_ID_CANCELLED);

	if (!claimed && !(pending->item && pending->body->flags & EVS_REPEATS))
		return false;
	if (pending->item)
		evs_cancel(core, pending->item, by_owner ? 0 : EVSCHED_F_CANCELLED);
	evs_arrived(core, by_owner ? EVS_ENTER : EVS_ENTER | EVSCHED_STATUS_NOTICE);
	return true;
}

static void cancel_if_listed(struct evs_core *core, const struct evs_pending *pending, void *arg)
{
	struct evs_cancel *request = arg;
	u32 low = 0, high = request->count;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if ((request->ids[middle] & ~EVSCHED_ID_CANCELLED) < pending->body->id)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < request->count && request->ids[low] == pending->body->id &&
	    cancel_pending(core, pending, request->by_owner)) {
		request->ids[low] |= EVSCHED_ID_CANCELLED;
		request->cancelled++;
	}
}

/* An index by id would cost every item memory and time, for a rare request. One walk serves all. */
bool evs_cancel_ids(struct evs_core *core, u32 *cursor, struct evs_cancel *request)
{
	if (*cursor > EVS_WALK_SENT)
		visit_submissions(core, NULL, NULL);
	return evs_walk(core, cursor, cancel_if_listed, request) &&
	       request->cancelled < request->count;
}

bool evs_slot_pending(const struct evs_core *core, unsigned long slot)
{
	const struct evs_item *item = slot < core->capacity ? evs_own_slot(core, (u32)slot) : NULL;

	return item && item->state != EVS_FREE && !(item->body.flags & EVSCHED_F_CANCELLED);
}

/* Callbacks started, and items that were sent and are pending. A walk finds the unsent ones. */
void evs_count(struct evs_core *core, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS])
{
	u64 in_frames = evs_ran(core, EVS_BIT(EVSCHED_LEVEL_IN_FRAME));

	memcpy(waiting, core->counters.pending, sizeof(core->counters.pending));
	for (u32 i = 0; i < core->lease_count; i++)
		if (core->lease[i] && spent(core, core->lease[i]))
			waiting[core->lease[i]->body.kind]--;
	if (core->unfinished && spent(core, core->unfinished))
		waiting[core->unfinished->body.kind]--;

	ran[EVSCHED_TASK] = evs_ran(core, EVS_TASKS);
	ran[EVSCHED_JOB] = evs_ran(core, EVS_BIT(EVSCHED_LEVEL_JOB));
	ran[EVSCHED_TICK] = evs_ran(core, EVS_BIT(EVSCHED_LEVEL_TICK));
	ran[EVSCHED_IDLE] = evs_ran(core, EVS_BIT(EVSCHED_LEVEL_IDLE));
	ran[EVSCHED_PAINT] = evs_min(core->counters.paints - waiting[EVSCHED_PAINT], in_frames);
	ran[EVSCHED_FRAME] = in_frames - ran[EVSCHED_PAINT];
}

/* The callback that the library says it runs, or last ran. A hint, not to be acted on. */
bool evs_running(struct evs_core *core, struct evs_body *body)
{
	struct evsched_shared *shared = core->shared;
	u64 id = evs_load(shared->running);
	u32 place = evs_load(shared->in_lease) - 1;
	bool leased = place < EVSCHED_LEASE_ENTRIES;
	u32 index = evs_index(place, EVSCHED_LEASE_ENTRIES);
	const struct evs_item *item = place < core->lease_count ? core->lease[index] :
								  core->unfinished;

	if (!id)
		return false;
	if (item && item->body.id == id) {
		*body = item->body;
		return true;
	}
	if (!evs_read_unsent(body, leased ? &shared->lease[index] : evs_pool_entry(shared, id)))
		return false;
	body->id = id;
	if (!leased && !core->is_virtual)
		body->flags |= EVSCHED_F_APPROX;
	return true;
}

/* A callback that was running did not run to its end. Readers have seen it start, so it ends. */
static void abandon_callback(struct evs_core *core)
{
	bool observed = core->observed;

	core->poll_count = 0;
	evs_enter(core, EVSCHED_ENTER_NOLEASE | EVSCHED_ENTER_INSIDE);
	if (core->started.type == EVSCHED_EV_START)
		evs_emit_end(core);
	if (core->unfinished && spent(core, core->unfinished)) {
		core->observed = false;
		evs_cancel(core, core->unfinished, EVSCHED_F_DROPPED);
		core->observed = observed;
	}
}

/* Rule 8, for a loop that has died. The cursor starts at 0. */
bool evs_drop_all(struct evs_core *core, u32 *cursor)
{
	struct evs_chunk *chunk;

	if (!*cursor) {
		*cursor = EVS_WALK_SENT;
		abandon_callback(core);
		if (core->frames.paint.state != EVS_FREE)
			evs_cancel(core, &core->frames.paint, EVSCHED_F_DROPPED);
		return true;
	}
	chunk = next_chunk(core, cursor);
	for (u32 i = 0; chunk && i < EVS_CHUNK_ITEMS; i++)
		if (chunk->items[i].state != EVS_FREE)
			evs_cancel(core, &chunk->items[i], EVSCHED_F_DROPPED);
	return chunk;
}
