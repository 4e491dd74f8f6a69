// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Outboxes: posts from a port that need no system call, because nobody has to hear of them yet.
 *
 * While the status word shows a task, the loop is awake and will enter before it runs anything of
 * that rank or a worse one, apart from what is older. Until then such posts can lie in the
 * sender's memory, with the room and the ids that were set aside for them.
 */
#include "sent.h"

/* One place stays free, so that a port which polls writable does have room. */
static u32 room_for(const struct evs_core *core, const struct evs_sender *sender)
{
	u32 room = evs_spare_room(core);

	if (room < 2 && sender->pending < core->ports.share &&
	    evs_fits_share(core, sender, core->ports.share - sender->pending))
		room = core->ports.share - sender->pending;
	/* All are emptied in one hold of the lock. */
	room = (u32)evs_min(room, EVS_WORK_BATCH + 1 - core->ports.outbox_room);
	return room ? (u32)evs_min(room - 1, EVSCHED_OUTBOX_ENTRIES) : 0;
}

/* Leaves it closed if a post would have to be heard of at once, or if room is short. */
void evs_open_outbox(struct evs_core *core, struct evs_outbox *outbox)
{
	struct evsched_outbox *shared = outbox->shared;
	u32 shown = core->status & EVS_TASKS;

	outbox->room = room_for(core, outbox->sender);
	if (!shown || !outbox->room || core->is_virtual ||
	    core->ports.outbox_count == EVS_OPEN_OUTBOXES)
		return;
	core->ports.outboxes[core->ports.outbox_count++] = outbox;
	core->ports.outbox_room += outbox->room;
	outbox->first_id = evs_new_outside_ids(core, outbox->room);
	outbox->opened_at = core->now;
	/* Nobody hears of these posts, so the owner's need the clock to keep their age. */
	evs_show(core, EVSCHED_STATUS_STAMP);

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
static __always_inline u32 take_posts(struct evs_core *core, const struct evs_outbox *outbox,
				      u64 count, u32 *status)
{
	const struct evsched_message *post = outbox->shared->posts + outbox->room;
	struct evs_sender *sender = outbox->sender;
	u64 due = outbox->opened_at;
	s64 shift = outbox->shift;
	u32 levels = 0;

	for (u64 id = outbox->first_id, end = id + 2 * count; id != end; id += 2) {
		u8 prio = evs_load((--post)->prio);
		unsigned int level = prio < 8 ? evs_task_level(prio) : 0;

		if (unlikely(!level)) {
			count--;
			continue;
		}
		due = evs_max(due, evs_load(post->time) + shift);
		evs_accept_task(core, sender, post, id, due, prio, level,
				evs_load(post->flags) & EVSCHED_F_NOTIFY);
		levels |= EVS_BIT(level);
	}
	*status = levels;
	return (u32)count;
}

/* It must be open. */
void evs_close_outbox(struct evs_core *core, struct evs_outbox *outbox)
{
	/* Pairs with the library's compare-and-swap, which a post that comes later loses. */
	u64 count = (evs_exchange64(outbox->shared->next_id, 0) - outbox->first_id) / 2;
	u32 place = 0, status = 0;
	u32 taken = take_posts(core, outbox, count <= outbox->room ? count : 0, &status);

	while (core->ports.outboxes[place] != outbox)
		place++;
	core->ports.outboxes[place] = core->ports.outboxes[--core->ports.outbox_count];
	core->ports.outbox_room -= outbox->room;
	outbox->first_id = 0;
	evs_count_arrivals(core, outbox->sender, taken, status);
}

void evs_close_outboxes(struct evs_core *core)
{
	while (core->ports.outbox_count)
		evs_close_outbox(core, core->ports.outboxes[0]);
}
