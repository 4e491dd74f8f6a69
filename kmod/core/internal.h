/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of the core share, and its hosts do not see. */
#ifndef EVSCHED_CORE_INTERNAL_H
#define EVSCHED_CORE_INTERNAL_H

#include "queue.h"

#define EVS_REPEATS (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH)

#define EVS_TIMED     (EVSCHED_F_TIMER | EVSCHED_F_INTERVAL)
#define EVS_OWN_FLAGS (EVS_TIMED | EVSCHED_F_KEYED | EVSCHED_F_APPROX | EVSCHED_F_UNREF)

static inline struct evs_item *evs_own_slot(const struct evs_core *core, u32 slot)
{
	u32 safe = evs_index(slot, core->capacity);
	struct evs_chunk *chunk = core->chunks[core->reserve_chunks + safe / EVS_CHUNK_ITEMS];

	return evs_opaque(&chunk->items[safe % EVS_CHUNK_ITEMS]);
}

/* Kind, priority, flags and deadline lie alike in messages, entries and bodies: one word. */
struct evs_traits {
	u8 kind, prio;
	u16 flags;
	u32 deadline_us;
} __attribute__((__may_alias__));

static inline void evs_copy_traits(void *kind_to, const void *kind_from)
{
	*(struct evs_traits *)kind_to = *(const struct evs_traits *)kind_from;
}

/* Copies first, so that what is checked afterwards cannot change. */
static inline void evs_read_entry(struct evs_body *body, const struct evsched_entry *entry)
{
	memcpy(body, entry, sizeof(*body));
	evs_barrier();
}

/* What the owner publishes goes on to others, and must not pass for an address. */
static inline bool evs_read_unsent(struct evs_body *body, const struct evsched_entry *entry)
{
	evs_read_entry(body, entry);
	body->flags &= EVS_OWN_FLAGS | EVSCHED_F_TIMED_OUT;
	return evs_level_of(body->kind, body->prio) || (body->kind == EVSCHED_PAINT && !body->prio);
}

/* Of an observed loop: whether it matters what waits, and not only what starts and ends. */
static inline bool evs_needs_every_item(struct evs_core *core)
{
	return core->settings[EVSCHED_SET_POLICY] || evs_host_wants(core, EVSCHED_EV_POST);
}

/* item.c */
void evs_queue_other(struct evs_core *core, struct evs_item *item);
void evs_requeue(struct evs_core *core, struct evs_item *item);
void evs_next_beat(struct evs_core *core, struct evs_item *item);
void evs_cancel(struct evs_core *core, struct evs_item *item, u16 why);
void evs_change_prio(struct evs_core *core, struct evs_item *item, u8 prio);

/* pick.c */
u32 evs_ready_tasks(struct evs_core *core);
unsigned int evs_pick(struct evs_core *core, u32 ready, bool in_jobs);
u64 evs_next_deadline(struct evs_core *core);

/* idle.c */
bool evs_idle_ready(const struct evs_core *core);
struct evs_item *evs_take_idle(struct evs_core *core);
void evs_time_out(struct evs_core *core, struct evs_item *item);

/* frame.c */
void evs_frame_requested(struct evs_core *core, u64 time);
u32 evs_frame_ready(struct evs_core *core);
u64 evs_frame_deadline(struct evs_core *core);
bool evs_frame_owes_task(const struct evs_core *core);
void evs_open_frame(struct evs_core *core);
void evs_end_frame_if_done(struct evs_core *core);
void evs_frames_shown(struct evs_core *core);
void evs_restart_frame_clock(struct evs_core *core);

/* policy.c */
bool evs_sort_tasks(struct evs_core *core);
void evs_policy_ran(struct evs_core *core, const struct evsched_event *end);

/* lease.c */
void evs_fill_lease(struct evs_core *core, unsigned int level);
void evs_settle_lease(struct evs_core *core, bool inside);

/* submit.c */
int evs_check_own(const struct evs_body *body);
int evs_take_submissions(struct evs_core *core);

/* outside.c */
u64 evs_new_outside_ids(struct evs_core *core, u32 count);
void evs_open_inbox(struct evs_core *core);
void evs_forget_key(struct evs_core *core, struct evs_item *item);

/* watch.c */
static inline void evs_ask_to_poll(struct evs_core *core, struct evs_watch *watch)
{
	watch->woken = false;
	core->polls[core->poll_count++] = watch;
}

void evs_retire_watch(struct evs_core *core, struct evs_item *item);
void evs_take_polls(struct evs_core *core);

/* status.c */
bool evs_kept(const struct evs_core *core);
void evs_publish(struct evs_core *core);

/* event.c */
void evs_emit(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender);
void evs_emit_wanted(struct evs_core *core, const struct evs_item *item, u8 type, u64 time);
void evs_emit_start(struct evs_core *core, const struct evs_body *body, u32 missed);
void evs_emit_end(struct evs_core *core);

#endif
