/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the core knows of a loop, in memory that the loop's owner cannot reach. */
#ifndef EVSCHED_CORE_TYPES_H
#define EVSCHED_CORE_TYPES_H

#include "order.h"

/* A chunk's slots fill three pages. */
#define EVS_CHUNK_SLOTS	  ((u32)(EVS_PAGE_SIZE / 32))
#define EVS_CHUNK_BYTES	  (EVS_CHUNK_SLOTS * sizeof(struct evsched_slot))
#define EVS_JOURNAL_BYTES (EVSCHED_JOURNAL_NOTES * sizeof(struct evsched_slot))
#define EVS_PAGE_NODES	  64
#define EVS_WORK_BATCH	  256
#define EVS_OPEN_OUTBOXES 3

struct evs_link {
	struct evs_link *next, *prev;
};

enum evs_state {
	EVS_FREE, /* or in one of the library's lists, or not yet submitted */
	EVS_QUEUED, /* in a list, a heap or, as an idle callback with a timeout, both */
	EVS_IN_RUN, /* an own timer that waits behind one in a heap */
	EVS_IN_INBOX,
	EVS_IN_POLICY, /* in the heap of the policy's keys */
	EVS_LEASED,
	EVS_STRUCK, /* from a port and cancelled, but its slot is still in the lease */
	EVS_ARMED, /* a watch that waits for its file */
	EVS_POLLING /* a watch whose file the host is asked about, to see if it is due */
};

enum evs_type {
	EVS_OWN,
	EVS_WATCH,
	EVS_PAINT,
	EVS_SENT = 4, /* from a port, with any of the next two */
	EVS_NOTIFIES = 1,
	EVS_SPECIAL = 2 /* a keyed job, or an interval */
};

/* The private half of a slot. Whatever the owner writes to the other, only order can suffer. */
struct evs_item {
	struct evs_link link; /* next is NULL outside a list or a run */
	u64 order;
	u32 index; /* its place in a heap, or 0; in the inbox, its batch; in a run, its key's low half */
	u32 slot : 21, type : 3;
	u8 level : 4, state : 4;
};

/* An item from a port. */
struct evs_sent {
	struct evs_item item;
	struct evsched_slot *slot;
	struct evs_sender *sender;
	struct evs_sent *next_by_id, **link_by_id, *next_by_key;
	u64 key;
	u32 offset; /* of the slot in the mapping */
};

/* One process posting through one port. It must outlive its @users, of which its items are one. */
struct evs_sender {
	struct evsched_results *results;
	u32 users, pending;
	union {
		struct {
			u32 pid, uid; /* as the loop's owner sees them */
		};
		u64 both;
	};
};

/* A thread that waits for room. */
struct evs_waiter {
	struct evs_link link;
	struct evs_sender *sender;
	u32 count;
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
	struct evsched_slot *slot;
	u64 id;
	u64 woken_at; /* the first wake-up since it was last lent, or EVS_NEVER */
	u64 polled_in; /* the enter in which @revents were found */
	u32 events;
	u32 revents; /* the host's answer to EVS_STEP_POLL */
	bool woken; /* since the host was last asked to poll */
	bool changed; /* its events, while it was lent */
	bool stayed_ready; /* after its last callback that was followed by a poll */
	bool presumed; /* it is queued on the strength of that, with no poll */
	bool edge;
	bool twin; /* the loop had another watch on the same file when this was made */
	bool broken, told; /* the file can wake no more; its one last item says so */
};

/* The unit in which the table grows and shrinks. All are NULL in a gap. */
struct evs_chunk {
	struct evsched_slot *slots; /* hostile */
	struct evs_item *own;
	struct evs_sent *sent;
	struct evs_watch **watches; /* from its first watch on */
};

/* The own slots, or the reserve for items from ports. All but @offset count chunks. */
struct evs_area {
	struct evs_chunk *chunks;
	u32 room; /* in @chunks */
	u32 granted; /* no gap lies below this one */
	u32 top; /* no chunk lies here or above */
	u32 most;
	u32 offset; /* in the mapping */
};

struct evs_node {
	u64 key;
	struct evs_item *item;
};

/* Every chunk brings the pages for its items, so queueing never needs memory. */
union evs_page {
	struct evs_node nodes[EVS_PAGE_NODES];
	union evs_page *next_free;
};

struct evs_heap {
	union evs_page **pages;
	u32 count;
};

/* The own slot of the timer that last began a run in a slice of time. It may have ended since. */
struct evs_hint {
	u32 slice, slot;
};

/* Lists and heaps are numbered by level. These come after them. */
enum {
	EVS_INBOX = EVSCHED_LEVELS, /* list: ticks and jobs from ports, in whole batches */
	EVS_NOTICES, /* list: own items that were cancelled from outside */
	EVS_NEXT_IDLE, /* list: idle callbacks for the next idle period */
	EVS_LISTS,
	EVS_SORTED = EVSCHED_LEVELS, /* heap: ready tasks, by the policy's keys */
	EVS_HEAPS
};

/* A point in the order of creation. */
struct evs_moment {
	u64 time, order;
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

struct evs_ports {
	u32 quota, share, senders;
	u32 pending;
	u32 pending_at[EVSCHED_LEVELS];
	u32 batch;
	u32 fresh; /* the reserve's slots from this one on are free, and in no list */
	struct evs_sent *free;
	struct evs_sent **by_id, **by_key;
	u32 hash_shift;
	u64 seed;

	u32 outbox_count, outbox_room;
	struct evs_outbox *outboxes[EVS_OPEN_OUTBOXES]; /* the open ones */

	struct evs_link line; /* of waiters */
	struct evs_waiter *called;
	bool dismissed;
	bool eased; /* a waiter may fit that did not when the line was last searched */
};

struct evs_core;

/* Takes a run from the start of @notes, with evs_expand_run() or evs_skim_run(). Returns its length. */
typedef u32 (*evs_run_taker)(struct evs_core *core, const struct evsched_slot *notes, u32 count);

/* A run is notes that say all that their events do. This is where the journal stood before one. */
struct evs_run {
	u64 seq, stepped, now;
	struct evsched_event started; /* its loop, pid and uid are those of all the run's events */
};

struct evs_journal {
	struct evsched_slot *notes; /* hostile; from the first recording on */
	u32 head;
	u32 audience; /* a bit for each type of event that somebody takes; 0 if not recorded */
	u64 seq;
	u64 stepped; /* the latest start or end */
	u64 found; /* the item that was running when recording began */
	struct evsched_event started; /* of type START while a recorded callback runs */
	struct evs_sender *started_sender;
	u64 started_period; /* of an interval, or 0 */
	evs_run_taker take_run; /* the host's, if its whole audience is one buffer; else NULL */
};

struct evs_counters {
	u64 cancelled, refused, invalid, outside, enters;
	u64 paints, missed_frames, missed_beats;
	u64 own_struck, struck[EVSCHED_KINDS]; /* own items that were cancelled from outside */
};

struct evs_core {
	struct evsched_shared *shared; /* hostile: read each value once, and check it */
	u64 now;
	u64 armed; /* when the host must raise the alarm, or EVS_NEVER */
	u32 status, submit_head; /* the true values of the shared ones */
	u32 held; /* the library's lists, as of the last enter */
	u32 listed, heaped; /* which lists and heaps are not empty */
	u32 modes; /* what the status word always shows */
	bool is_virtual;
	bool blind; /* the host has no interrupts */
	bool kicked, asleep;
	u32 keepers; /* the name and the ports */

	u32 picked, lease_count, lease_limit;
	bool lease_changed; /* the owner has changed an item in it */
	bool lease_repeats; /* it has an interval, whose next beat is in no heap yet */
	bool polls_asked;
	u32 poll_count;

	u64 outside_id;
	u32 max_items;
	struct evs_area own, reserve;
	union evs_page *free_pages;
	u32 chunk_count, page_count, directory_room;
	union evs_page **directories; /* of all heaps */
	struct evs_hint *hints;
	u32 hint_count; /* a power of two, or 0 while the table is small */
	size_t bytes;

	u64 policy_key; /* of the task that was lent last */
	u64 idle_until, ran_before_idle;
	u64 settings[EVSCHED_SETTINGS];
	struct evs_counters counters;
	struct evs_ports ports;
	struct evs_journal journal;
	struct evs_frames frames;

	struct evs_link lists[EVS_LISTS];
	u64 last_due[EVSCHED_LEVELS]; /* no task in a list is due later */
	struct evs_heap heaps[EVS_HEAPS];
	struct evs_item *lease[EVSCHED_LEASE_ENTRIES];
	struct evs_watch *polls[EVSCHED_LEASE_ENTRIES];
};

#endif
