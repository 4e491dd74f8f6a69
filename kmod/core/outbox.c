// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Outboxes: posts from a port that need no system call, because nobody has to hear of them yet.
 *
 * While the status word shows a task, the loop is awake and will enter before it runs anything of
 * that rank or a worse one, apart from what is older. Until then such posts can lie in the
 * sender's memory, with the room and the ids that were set aside for them.
 */
#include "outside.h"

/* Leaves it closed if a post would have to be heard of at once, or if room is short. */
void evs_open_outbox(struct evs_core *core, struct evs_outbox *outbox)
{
	struct evsched_outbox *shared = outbox->shared;
	u32 shown = core->status & EVS_TASKS;

	if (!shown || core->observed || core->is_virtual ||
	    core->outbox_count == EVS_OPEN_OUTBOXES || evs_spare_room(core) < 2)
		return;
	core->outboxes[core->outbox_count++] = outbox;
	outbox->room = (u32)evs_min(evs_spare_room(core) - 1, EVSCHED_OUTBOX_ENTRIES);
	core->outbox_room += outbox->room;
	outbox->first_id = evs_new_outside_ids(core, outbox->room);
	outbox->opened_at = core->now;
	/* These posts do not move the epoch, so the owner's need the clock to keep their age. */
	evs_arrived(core, EVSCHED_STATUS_STAMP);

	/* A late writer finds its place from this, and must not reach a post that is being read. */
	evs_store_release64(shared->last_id, core->outside_id);
	evs_store(shared->levels, EVS_TASKS & -(shown & -shown));
	/* Pairs with the library's acquire. */
	evs_store_release64(shared->next_id, outbox->first_id);
}

/*
 * A post may be younger than the core's last reading of the clock, and then waits like a timer. A
 * false time gains a sender nothing: the system call takes any due time.
 */
static u32 take_posts(struct evs_core *core, const struct evs_outbox *outbox, u64 count,
		      u32 *status)
{
	const struct evsched_message *post = outbox->shared->posts + outbox->room;
	u64 due = outbox->opened_at;
	u32 taken = 0;

	for (u64 id = outbox->first_id; count--; id += 2) {
		unsigned int prio = evs_load((--post)->prio),
			     level = evs_level_of(EVSCHED_TASK, prio);
		struct evs_item *item;

		if (unlikely(!level))
			continue;
		due = evs_min(evs_max(due, evs_load(post->time) + outbox->shift), EVS_NEVER);
		item = evs_new_outside_item(core, outbox->sender, post, due);
		/* The copy is checked by overwriting all that matters. */
		evs_barrier();
		item->body.kind = EVSCHED_TASK;
		item->body.prio = (u8)prio;
		item->body.flags &= EVSCHED_F_OUTSIDE | EVSCHED_F_NOTIFY;
		item->body.id = id;
		((char *)item->body.label)[EVSCHED_LABEL_SIZE - 1] = 0;
		item->level = (u8)level;
		evs_accept(core, item, core->now);
		*status |= EVS_BIT(level);
		taken++;
	}
	return taken;
}

/* It must be open. */
void evs_close_outbox(struct evs_core *core, struct evs_outbox *outbox)
{
	/* Pairs with the library's compare-and-swap, which a post that comes later loses. */
	u64 count = (evs_exchange64(outbox->shared->next_id, 0) - outbox->first_id) / 2;
	u32 place = 0, status = 0;
	u32 taken = take_posts(core, outbox, count <= outbox->room ? count : 0, &status);

	while (core->outboxes[place] != outbox)
		place++;
	core->outboxes[place] = core->outboxes[--core->outbox_count];
	core->outbox_room -= outbox->room;
	outbox->first_id = 0;
	evs_count_arrivals(core, outbox->sender, taken, status);
}

void evs_close_outboxes(struct evs_core *core)
{
	while (core->outbox_count)
		evs_close_outbox(core, core->outboxes[0]);
}
