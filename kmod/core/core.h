/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The core: one loop's queues and the rules that order them.
 *
 * It reads no clock and makes no system call. Its host serialises all calls, brings the time, and
 * provides the evs_host_*() functions. Apart from those of memory.c, each call does a bounded
 * amount of work and allocates nothing, so the host may hold a spinlock.
 */
#ifndef EVSCHED_CORE_H
#define EVSCHED_CORE_H

#include "types.h"

/* The host's side. It fills in an event's loop, pid and uid; @sender is NULL for the owner. */
void evs_host_event(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender);
void evs_host_policy(struct evs_core *core, struct evsched_policy_ctx *ctx,
		     struct evs_sender *sender);
void evs_host_sender_unused(struct evs_core *core, struct evs_sender *sender);
/* The sender's port has nothing pending any more, or less than a share. */
void evs_host_port_eased(struct evs_core *core, struct evs_sender *sender);
void evs_host_call_waiter(struct evs_core *core, struct evs_waiter *waiter);
/* The host may free the watch once the current or next enter has finished. */
void evs_host_watch_ended(struct evs_core *core, struct evs_watch *watch);
/* Its level may have changed, and with @events those have. */
void evs_host_watch_changed(struct evs_core *core, struct evs_watch *watch, bool events);

/* For memory.c. Memory arrives zeroed, and NULL comes with an errno. */
void *evs_host_alloc(struct evs_core *core, size_t size, int *error);
void evs_host_free(struct evs_core *core, void *memory, size_t size);
/* The same for a part of the mapping. */
void *evs_host_map(struct evs_core *core, size_t offset, size_t size, int *error);
void evs_host_unmap(struct evs_core *core, size_t offset, void *memory, size_t size);
void evs_host_lock(struct evs_core *core);
void evs_host_unlock(struct evs_core *core);

/* config.c */
int evs_check_config(struct evsched_create *config);
void evs_init(struct evs_core *core, const struct evsched_create *config,
	      struct evsched_shared *shared, u64 seed);

/* memory.c. The host serialises these among themselves, and they take its lock as they need it. */
#define EVS_SHRINK_PERIOD 500000000ULL

int evs_grow(struct evs_core *core, unsigned long slots);
int evs_fill_reserve(struct evs_core *core);
int evs_add_journal(struct evs_core *core);
bool evs_shrink(struct evs_core *core, bool at_once);
void evs_free_memory(struct evs_core *core);
bool evs_reserve_short(const struct evs_core *core);
bool evs_may_shrink(const struct evs_core *core);
void *evs_mapped_at(const struct evs_core *core, size_t offset);

/* Precedes each call that depends on the time. A virtual loop ignores @now. */
static inline void evs_set_time(struct evs_core *core, u64 now)
{
	if (unlikely(core->is_virtual))
		now = evs_min(evs_load(core->shared->clock), EVS_NEVER - 1);
	core->now = evs_max(core->now, now);
}

/* enter.c: evs_enter(), then evs_step() until it is done. */
enum evs_step {
	EVS_STEP_DONE,
	EVS_STEP_AGAIN, /* there is more to do, after a chance to reschedule */
	EVS_STEP_POLL, /* fill in the revents of polls[0..poll_count) */
	EVS_STEP_SLEEP /* until the status word has a level, or the deadline is reached */
};

int evs_enter(struct evs_core *core, u32 flags);
enum evs_step evs_step(struct evs_core *core, u32 flags);

/* status.c. After these, and after the calls of outside.c, the host wakes the loop. */
void evs_kick(struct evs_core *core);
void evs_ask_for_enter(struct evs_core *core);
void evs_add_keepers(struct evs_core *core, int count);

/* Only an enter clears bits of the status word; everything else adds to them. */
static inline void evs_show(struct evs_core *core, u32 status)
{
	core->status |= status;
	evs_store_release(core->shared->levels, evs_le16((u16)core->status));
}

/* Whether the loop's thread has something to come in for. */
static inline bool evs_due(const struct evs_core *core)
{
	return (core->status & EVSCHED_STATUS_LEVELS & ~EVS_SYNC) | core->held;
}

static inline bool evs_has_submissions(const struct evs_core *core)
{
	return evs_load(core->shared->submit_tail) != core->submit_head;
}

/* journal.c. The host takes the notes before any call that may cause an event. */
#define EVS_ALL_EVENTS (~0U)

void evs_record(struct evs_core *core, u32 audience, bool eager);
int evs_take_notes(struct evs_core *core, bool all);
void evs_begin_run(const struct evs_core *core, struct evs_run *run);
void evs_end_run(struct evs_core *core, const struct evs_run *run);
u32 evs_expand_run(struct evs_run *run, const struct evsched_slot *notes, u32 count,
		   struct evsched_event **events);
u32 evs_skim_run(struct evs_run *run, const struct evsched_slot *notes, u32 count,
		 const struct evsched_thresholds *thresholds);

static inline bool evs_recorded(const struct evs_core *core)
{
	return core->journal.audience;
}

/* settings.c */
int evs_check_setting(u32 setting, u64 value);
void evs_apply_setting(struct evs_core *core, u32 setting, u64 value);

/* frame.c */
u64 evs_frame_due(struct evs_core *core);
u64 evs_missed_frames(struct evs_core *core);
int evs_vsync(struct evs_core *core);

/* outside.c. @shift turns the sender's clock into the loop's. */
int evs_check_messages(const struct evsched_message *messages, u32 count);
int evs_send(struct evs_core *core, struct evs_sender *sender, struct evsched_message *messages,
	     u32 count, s64 shift);

static inline void evs_put_sender(struct evs_core *core, struct evs_sender *sender)
{
	if (--sender->users)
		return;
	core->ports.senders--;
	evs_host_sender_unused(core, sender);
}

/* What is left of the quota that all senders have in common. */
static inline u32 evs_room(const struct evs_core *core)
{
	return core->ports.quota - (u32)evs_min(core->ports.pending, core->ports.quota);
}

/* line.c: senders that wait for room. One that is called tries again, and keeps its place. */
void evs_join_line(struct evs_core *core, struct evs_waiter *waiter);
void evs_leave_line(struct evs_core *core, struct evs_waiter *waiter, bool served);
void evs_search_line(struct evs_core *core);
void evs_dismiss_line(struct evs_core *core);

static inline void evs_call_sender(struct evs_core *core)
{
	if (unlikely(core->ports.line.next != &core->ports.line))
		evs_search_line(core);
}

/*
 * outbox.c. What lies in an open outbox has been accepted, so the host closes them all before any
 * call that does more than add an item.
 */
void evs_open_outbox(struct evs_core *core, struct evs_outbox *outbox);
void evs_close_outbox(struct evs_core *core, struct evs_outbox *outbox);
void evs_close_outboxes(struct evs_core *core);

/* watch.c. evs_check_watch() counts as a call of memory.c. */
int evs_check_watch(struct evs_core *core, const struct evsched_watch *request);
int evs_add_watch(struct evs_core *core, const struct evsched_watch *request,
		  struct evs_watch *watch);
void evs_wake_watch(struct evs_core *core, struct evs_watch *watch);

/* event.c */
void evs_emit_loop_event(struct evs_core *core, u8 type, u64 due, u64 value);
void evs_describe_loop(const struct evs_core *core, struct evsched_event *event);

/* cancel.c */
int evs_cancel_id(struct evs_core *core, u64 id, bool by_owner);
bool evs_drop_all(struct evs_core *core, u32 *cursor);

/* walk.c: a look at what is pending. Each call takes one batch, and says if more remain. */
typedef void (*evs_visitor)(struct evs_core *core, struct evsched_event *waiting,
			    struct evs_sender *sender, void *arg);

/* The cursor starts at 0. */
bool evs_walk(struct evs_core *core, u32 *cursor, evs_visitor visit, void *arg);

/* Zero it, and set the first two. A snapshot may be cut, so what is due comes first. */
struct evs_snapshot {
	evs_visitor visit;
	void *arg;
	u64 time, newest;
	u32 cursor, pass;
};

bool evs_walk_snapshot(struct evs_core *core, struct evs_snapshot *snapshot);
void evs_count(struct evs_core *core, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS]);
bool evs_running(struct evs_core *core, struct evsched_event *event, struct evs_sender **sender);

/* pick.c */
u32 evs_ready(struct evs_core *core);
u64 evs_ran(const struct evs_core *core, u32 levels);

#endif
