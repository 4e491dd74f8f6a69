// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lease: items of one level, lent to the library in the order in which they would run. */
#include "item.h"

static struct evs_item *take_first(struct evs_core *core, unsigned int list)
{
	struct evs_item *item = evs_first(core, list);

	if (item)
		evs_unlist(core, item);
	return item;
}

static struct evs_item *take_other(struct evs_core *core, unsigned int level)
{
	struct evs_item *item;

	if (EVS_BIT(level) & EVS_TASKS) {
		core->policy_key = evs_top(core, EVS_SORTED)->key;
		item = evs_top(core, EVS_SORTED)->item;
		evs_unheap(core, item);
		return item;
	}
	if (level == EVSCHED_LEVEL_IDLE)
		return evs_take_idle(core);

	item = take_first(core, level == EVSCHED_LEVEL_ENTER ? EVS_NOTICES : level);
	if (item && level == EVSCHED_LEVEL_IN_FRAME)
		item->body.due = evs_max(item->body.due, core->frames.first_vsync);
	return item;
}

static void lend_repeat(struct evs_core *core, struct evsched_entry *entry,
			const struct evs_body *body)
{
	if (body->flags & EVSCHED_F_WATCH) {
		evs_ask_to_poll(core, body->watch);
		body->watch->woken_at = EVS_NEVER;
		return;
	}
	entry->extra = body->period;
	entry->missed = evs_saturate(evs_beats_missed(body->due, body->period, core->now));
	core->lease_repeats = true;
}

/* Where a body holds a kernel address, the entry never does, not even for a moment. */
static __always_inline void write_entry(struct evsched_entry *restrict entry,
					const struct evs_body *restrict body)
{
	memcpy(entry->label, body->label, sizeof(entry->label));
	evs_copy_traits(&entry->kind, &body->kind);
	entry->id = body->id;
	entry->due = body->due;
	entry->payload = body->payload;
	entry->extra = 0;
	if (body->flags & EVSCHED_F_OUTSIDE) {
		entry->cookie = 0;
		entry->parent = 0;
		entry->pid = body->sender->pid;
		entry->uid = body->sender->uid;
	} else {
		entry->cookie = body->cookie;
		entry->parent = body->parent;
	}
}

static __always_inline u32 fill(struct evs_core *core, unsigned int level, u32 limit, bool by_age)
{
	struct evsched_entry *entry = core->shared->lease;
	u32 count = 0;

	do {
		struct evs_item *item = by_age ? evs_take_task(core, level) :
						 take_other(core, level);

		if (!item)
			break;
		write_entry(evs_opaque(entry), &item->body);
		item->state = EVS_LEASED;
		item->index = count;
		core->lease[count++] = item;
		if (unlikely(item->body.flags & (EVS_REPEATS | EVSCHED_F_NOTIFY))) {
			if (item->body.flags & EVS_REPEATS)
				lend_repeat(core, entry, &item->body);
			/* The library enters when a lease is used up, and that tells the port. */
			if (item->body.flags & EVSCHED_F_NOTIFY)
				break;
		}
		entry++;
	} while (count < limit);
	return count;
}

/* Something must be ready at @level. */
void evs_fill_lease(struct evs_core *core, unsigned int level)
{
	bool sorted = core->heaped & EVS_BIT(EVS_SORTED);
	/* Each of these needs the time of its own start. */
	u32 limit = core->observed || sorted || level == EVSCHED_LEVEL_IDLE ? 1 : core->lease_limit;

	core->lease_level = level;
	core->lease_repeats = false;
	if (EVS_BIT(level) & EVS_TASKS && !sorted)
		core->lease_count = fill(core, level, limit, true);
	else
		core->lease_count = fill(core, level, limit, false);
	if (level == EVSCHED_LEVEL_IDLE)
		core->shared->lease[0].extra = core->idle_until;
	evs_store(core->shared->lease_head, 0);
}

/* Only the library knows when the beat started. It cannot claim more than the clock allows. */
static void skip_missed_beats(struct evs_core *core, struct evs_body *body, u32 claimed)
{
	u64 missed = evs_beats_missed(body->due, body->period, core->now);

	if (claimed != ~0U)
		missed = evs_min(missed, claimed);
	body->due += missed * body->period;
	core->counters.missed_beats += missed;
}

/* Retires what has started and takes back the rest. With @inside, the last is still running. */
void evs_settle_lease(struct evs_core *core, bool inside)
{
	u32 count = core->lease_count, running = count;
	u32 started = (u32)evs_min(evs_load(core->shared->lease_head), count);

	/* A loop that keeps ending its leases early should not pay for long ones. */
	core->lease_limit = (u32)evs_min(started < count ? started + 1 : 2 * core->lease_limit,
					 EVSCHED_LEASE_ENTRIES);
	if (inside && evs_load(core->shared->in_lease) == started)
		running = started - 1;

	for (u32 i = count; i-- > started;)
		if (core->lease[i])
			evs_requeue(core, core->lease[i]);

	core->lease_count = 0;

	for (u32 i = 0; i < started; i++) {
		struct evs_item *item = core->lease[i];

		if (unlikely(!item))
			continue;
		/* The library reuses a plain own item's slot from its start on. */
		if (!(item->body.flags & (EVSCHED_F_CANCELLED | EVS_REPEATS | EVSCHED_F_OUTSIDE))) {
			evs_end(core, item);
			continue;
		}
		if (unlikely(item->body.flags & (EVSCHED_F_CANCELLED | EVSCHED_F_INTERVAL))) {
			/* A notice has ended already, and only held its slot. */
			if (item->body.flags & EVSCHED_F_CANCELLED) {
				item->state = EVS_FREE;
				continue;
			}
			skip_missed_beats(core, &item->body,
					  evs_load(core->shared->lease[i].missed));
		}
		if (unlikely(i == running)) {
			item->state = EVS_RUNNING;
			core->unfinished = item;
		} else {
			evs_retire(core, item);
		}
	}
}
