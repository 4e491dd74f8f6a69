/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The core: one loop's queues and the rules that order them.
 *
 * It takes no lock, allocates nothing and reads no clock. Its host serialises all calls, brings
 * the memory and the time, and provides the evs_host_*() functions. Each call does a bounded
 * amount of work, so the host may hold a spinlock.
 */
#ifndef EVSCHED_CORE_H
#define EVSCHED_CORE_H

#include "order.h"

#define EVS_CHUNK_ITEMS	  256
#define EVS_PAGE_NODES	  256
#define EVS_WORK_BATCH	  256
#define EVS_OPEN_OUTBOXES (EVS_WORK_BATCH / EVSCHED_OUTBOX_ENTRIES)

struct evs_link {
	struct evs_link *next, *prev;
};

/* One process posting through one port. It must outlive its @users. */
struct evs_sender {
	struct evsched_results *results;
	u32 users;
	u32 pid, uid; /* as the loop's owner sees them */
};

/* The core's half of a sender's outbox. */
struct evs_outbox {
	struct evsched_outbox *shared; /* hostile */
	struct evs_sender *sender;
	s64 shift; /* from the sender's clock to the loop's */
	u64 first_id; /* 0 while it is closed */
	u64 opened_at;
	u32 room;
};

/* The core's half of a watched file. */
struct evs_watch {
	struct evs_item *item; /* NULL once the watch has ended */
	u64 woken_at; /* the first wake-up since it was last queued, or EVS_NEVER */
	u32 revents; /* the host's answer to EVS_STEP_POLL */
	bool woken; /* since the host was last asked to poll */
	bool edge;
	bool broken, told; /* the file can wake no more; its one last item says so */
};

enum evs_state {
	EVS_FREE,
	EVS_QUEUED, /* in a list, a heap or, as an idle callback with a timeout, both */
	EVS_LEASED,
	EVS_RUNNING, /* started from a lease that has been settled since */
	EVS_ARMED, /* a watch that waits for its file */
	EVS_POLLING, /* a watch that ran, and whose file the host is asked about */
	EVS_NOTICE /* cancelled from outside; holds its slot until the library is told */
};

/* What an item has in common with its struct evsched_entry. */
struct evs_body {
	u64 label[EVSCHED_LABEL_SIZE / 8];
	union {
		u64 cookie;
		struct evs_sender *sender; /* EVSCHED_F_OUTSIDE */
	};
	u8 kind, prio;
	u16 flags;
	u32 deadline_us;
	u64 id;
	union {
		u64 parent;
		struct evs_item *next_keyed; /* EVSCHED_F_OUTSIDE */
	};
	u64 due;
	u64 payload;
	union {
		u64 period; /* EVSCHED_F_INTERVAL */
		u64 timeout; /* EVSCHED_IDLE: a time, or 0 */
		u64 key; /* EVSCHED_F_KEYED */
		struct evs_watch *watch; /* EVSCHED_F_WATCH */
	};
};

struct evs_item {
	struct evs_body body;
	struct evs_link link; /* next is NULL outside a list */
	u32 index; /* its place in a heap or the lease; in the inbox, its batch */
	u8 state;
	u8 level;
	u8 heap; /* 0 outside a heap */
	bool doomed; /* a walk has seen the owner's cancel in the submission ring */
};

struct evs_node {
	u64 key;
	struct evs_item *item;
};

union evs_page {
	struct evs_node nodes[EVS_PAGE_NODES];
	union evs_page *next_free;
};

/* The unit of growth. Every item brings its own heap node, so queueing never needs memory. */
struct evs_chunk {
	struct evs_item items[EVS_CHUNK_ITEMS];
	union evs_page page;
};

struct evs_heap {
	union evs_page **pages;
	u32 count;
};

/* Lists and heaps are numbered by level. These come after them. */
enum {
	EVS_INBOX = EVSCHED_LEVELS, /* list: ticks and jobs from ports, in whole batches */
	EVS_NOTICES, /* list */
	EVS_NEXT_IDLE, /* list: idle callbacks for the next idle period */
	EVS_LISTS,
	EVS_SORTED = EVSCHED_LEVELS, /* heap: ready tasks, by the policy's keys */
	EVS_HEAPS
};

/* A point in the order of creation. */
struct evs_moment {
	u64 time, id;
};

struct evs_frames {
	struct evsched_frame open;
	u64 first_vsync; /* of the open frame */
	u64 counted; /* the last vsync that was counted as missed */
	u64 tasks_before; /* tasks started when it opened */
	u64 origin; /* of the grid, or EVS_NEVER before the first request */
	u64 shown;
	u64 base, due; /* a cache: the first vsync after base */
	struct evs_moment first, last; /* outside vsyncs that no frame has served */
	u64 unserved; /* how many came after the first */
	bool running; /* the open frame has not ended */
	bool restarted; /* the origin is a change of period, not a request */
	struct evs_item paint;
};

struct evs_counters {
	u64 pending[EVSCHED_KINDS];
	u64 cancelled, refused, invalid, outside;
	u64 paints, missed_frames, missed_beats;
};

struct evs_core {
	struct evsched_shared *shared; /* hostile: read each value once, and check it */
	u64 now;
	u64 armed; /* when the host must call evs_deadline_passed(), or EVS_NEVER */
	u32 status, epoch, submit_head; /* the true values of the shared ones */
	u32 held; /* the library's pool, as of the last enter */
	u32 listed, heaped; /* which lists and heaps are not empty */
	bool is_virtual;
	bool observed;
	bool kicked;
	u32 keepers; /* the name and the ports */

	u32 lease_count, lease_level, lease_limit;
	bool lease_repeats; /* it has an interval, whose next beat is in no heap yet */
	struct evs_item *unfinished; /* EVS_RUNNING */
	u32 poll_count;
	bool polls_asked;

	u64 outside_id;
	u32 batch;
	u32 drained; /* counts the times that a port was left with nothing pending */
	u32 capacity, max_items; /* own slots */
	u32 reserve_chunks, port_items, outside_count;
	struct evs_chunk **chunks; /* the reserve's places, then those of the own slots */
	struct evs_link *free_outside;
	u32 outbox_count, outbox_room;
	struct evs_outbox *outboxes[EVS_OPEN_OUTBOXES]; /* the open ones */
	union evs_page *free_pages;
	struct evs_item **keyed;
	u32 keyed_bits;
	u64 seed;

	u64 policy_key; /* of the task that was lent last */
	u64 idle_until, ran_before_idle;
	u64 settings[EVSCHED_SETTINGS];
	struct evs_counters counters;

	u64 seq;
	struct evsched_event started; /* of type START while an observed callback runs */
	struct evs_sender *started_sender;
	u64 started_period; /* of an interval, or 0 */

	struct evs_frames frames;
	struct evs_link lists[EVS_LISTS];
	struct evs_heap heaps[EVS_HEAPS];
	struct evs_item *lease[EVSCHED_LEASE_ENTRIES]; /* NULL where an item has ended */
	struct evs_watch *polls[EVSCHED_LEASE_ENTRIES];
};

/* The host's side. It fills in an event's loop, pid and uid; @sender is NULL for the owner. */
void evs_host_event(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender);
/*
 * Whether anyone takes events of this type. A probe of ends should not pay for the others. The host
 * calls evs_set_observed() when the answer for posts changes.
 */
bool evs_host_wants(struct evs_core *core, u8 type);
void evs_host_sender_unused(struct evs_core *core, struct evs_sender *sender);
/* The host may free the watch once the current or next enter has finished. */
void evs_host_watch_ended(struct evs_core *core, struct evs_watch *watch);
void evs_host_policy(struct evs_core *core, struct evsched_policy_ctx *ctx,
		     struct evs_sender *sender);

/* store.c. All memory arrives zeroed, and the host frees it. */
int evs_check_config(struct evsched_create *config);
size_t evs_tables_size(const struct evsched_create *config);
void evs_init(struct evs_core *core, const struct evsched_create *config,
	      struct evsched_shared *shared, void *tables, u64 seed);
u32 evs_chunk_places(const struct evs_core *core);
void evs_add_own_chunk(struct evs_core *core, struct evs_chunk *chunk);
bool evs_reserve_complete(const struct evs_core *core);
void evs_add_reserve_chunk(struct evs_core *core, struct evs_chunk *chunk);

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
int evs_start_from_pool(struct evs_core *core, unsigned long flags);

/* status.c. After these, and after the calls of outside.c, the host wakes the loop. */
void evs_deadline_passed(struct evs_core *core);
void evs_kick(struct evs_core *core);
void evs_ask_for_enter(struct evs_core *core);
void evs_set_observed(struct evs_core *core, bool observed);
void evs_add_keepers(struct evs_core *core, int count);

/* The status first: whoever sees the new epoch must also see why. */
static inline void evs_arrived(struct evs_core *core, u32 status)
{
	core->status |= status;
	evs_store(core->shared->status, core->status);
	evs_store_release(core->shared->epoch, ++core->epoch);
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
	if (!--sender->users)
		evs_host_sender_unused(core, sender);
}

static inline u32 evs_room(const struct evs_core *core)
{
	return core->port_items - core->outside_count;
}

/*
 * outbox.c. What lies in an open outbox has been accepted, so the host closes them all before any
 * call that does more than add an item.
 */
void evs_open_outbox(struct evs_core *core, struct evs_outbox *outbox);
void evs_close_outbox(struct evs_core *core, struct evs_outbox *outbox);
void evs_close_outboxes(struct evs_core *core);

/* watch.c */
int evs_check_watch(const struct evsched_watch *request);
int evs_add_watch(struct evs_core *core, const struct evsched_watch *request,
		  struct evs_watch *watch);
void evs_wake_watch(struct evs_core *core, struct evs_watch *watch);

/* event.c */
void evs_emit_loop_event(struct evs_core *core, u8 type, u64 due, u64 value);
void evs_describe_loop(const struct evs_core *core, struct evsched_event *event);
void evs_describe(const struct evs_core *core, const struct evs_body *body, u8 type,
		  struct evsched_event *event);

static inline struct evs_sender *evs_sender_of(const struct evs_body *body)
{
	return body->flags & EVSCHED_F_OUTSIDE ? body->sender : NULL;
}

/* walk.c: a look at everything pending. Each call takes one batch, and says if more remain. */
struct evs_pending {
	const struct evs_body *body;
	struct evs_item *item; /* NULL if the library has not sent it yet */
	struct evsched_entry *entry; /* where the library would claim it, if anywhere */
};

typedef void (*evs_visitor)(struct evs_core *core, const struct evs_pending *pending, void *arg);

/* The ids are sorted. Each that is cancelled gets EVSCHED_ID_CANCELLED set. */
struct evs_cancel {
	u64 *ids;
	u32 count, cancelled;
	bool by_owner;
};

/* A walk starts with a cursor of 0, or with this one to see only what the module was sent. */
#define EVS_WALK_SENT (EVSCHED_POOL_ENTRIES + EVSCHED_SUBMIT_ENTRIES)

bool evs_walk(struct evs_core *core, u32 *cursor, evs_visitor visit, void *arg);

/* Zero it, and set the first two. A snapshot may be cut, so what is due comes first. */
struct evs_snapshot {
	evs_visitor visit;
	void *arg;
	u64 time;
	u32 cursor, pass;
};

bool evs_walk_snapshot(struct evs_core *core, struct evs_snapshot *snapshot);
bool evs_cancel_ids(struct evs_core *core, u32 *cursor, struct evs_cancel *request);
bool evs_slot_pending(const struct evs_core *core, unsigned long slot);
void evs_count(struct evs_core *core, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS]);
bool evs_running(struct evs_core *core, struct evs_body *body);
bool evs_drop_all(struct evs_core *core, u32 *cursor);

/* pick.c */
u32 evs_ready(struct evs_core *core);
u64 evs_ran(const struct evs_core *core, u32 levels);

#endif
