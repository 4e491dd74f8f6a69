/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of the core share, and its hosts do not see. */
#ifndef EVSCHED_CORE_INTERNAL_H
#define EVSCHED_CORE_INTERNAL_H

#include "queue.h"
#include "table.h"

static inline void evs_reject(struct evs_core *core)
{
	evs_store(core->shared->invalid, (u32)++core->counters.invalid);
}

/* item.c */
void evs_queue_other(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot);
void evs_requeue(struct evs_core *core, struct evs_item *item);
void evs_next_beat(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot);
bool evs_refile(struct evs_core *core, unsigned int heap);

/* cancel.c */
bool evs_end_if_cancelled(struct evs_core *core, struct evs_item *item, struct evsched_slot *slot);

/* pick.c */
u32 evs_ready_tasks(struct evs_core *core);
unsigned int evs_pick(struct evs_core *core, u32 ready, bool in_jobs);
u64 evs_next_deadline(struct evs_core *core);

/* idle.c */
bool evs_idle_ready(const struct evs_core *core);
struct evs_item *evs_take_idle(struct evs_core *core);
void evs_time_out(struct evs_core *core, struct evs_item *item, u64 timeout);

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
void evs_settle_lease(struct evs_core *core);

/* submit.c */
int evs_take_submissions(struct evs_core *core);

/* outside.c */
u64 evs_new_outside_ids(struct evs_core *core, u32 count);
bool evs_fits_share(const struct evs_core *core, const struct evs_sender *sender, u32 count);
void evs_open_inbox(struct evs_core *core);
void evs_forget_key(struct evs_core *core, struct evs_sent *sent);

/* watch.c */
void evs_lend_watch(struct evs_core *core, struct evs_watch *watch);
void evs_retire_watch(struct evs_core *core, struct evs_item *item);
void evs_change_events(struct evs_core *core, struct evs_watch *watch);
void evs_end_watch(struct evs_core *core, struct evs_item *item);
bool evs_take_polls(struct evs_core *core);
void evs_confirm_watches(struct evs_core *core);

/* memory.c */
int evs_allow_watch(struct evs_core *core, u32 slot);

/* status.c */
bool evs_kept(const struct evs_core *core);
void evs_publish(struct evs_core *core, u32 status);

/* event.c */
bool evs_describe(const struct evs_core *core, const struct evsched_slot *slot, u64 id, u8 type,
		  struct evsched_event *event);
void evs_emit(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender);
void evs_emit_item(struct evs_core *core, struct evs_item *item, u8 type, u64 time, u16 flags);

/* journal.c */
void evs_end_callback(struct evs_core *core, u64 time);

#endif
