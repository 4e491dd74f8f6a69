/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The memory that a loop shares with its owner, and the ioctls that run it. Programs use this
 * through libevsched; docs/abi.md describes the protocol.
 */
#ifndef _UAPI_LINUX_EVSCHED_RING_H
#define _UAPI_LINUX_EVSCHED_RING_H

#include <linux/evsched.h>

#define EVSCHED_SUBMIT_ENTRIES 256
#define EVSCHED_LEASE_ENTRIES  128
#define EVSCHED_POOL_ENTRIES   1024

/*
 * The order of the contract, best first. A level is a bit of the status word, so the next
 * callback is a find-first-bit away.
 */
enum evsched_level {
	EVSCHED_LEVEL_SYNC, /* enter before any callback */
	EVSCHED_LEVEL_TICK,
	EVSCHED_LEVEL_JOB,
	EVSCHED_LEVEL_ENTER, /* enter after this checkpoint */
	EVSCHED_LEVEL_IN_FRAME,
	EVSCHED_LEVEL_LATE_FRAME,
	EVSCHED_LEVEL_URGENT_CONT,
	EVSCHED_LEVEL_URGENT,
	EVSCHED_LEVEL_FRAME,
	EVSCHED_LEVEL_NORMAL_CONT,
	EVSCHED_LEVEL_NORMAL,
	EVSCHED_LEVEL_BACKGROUND_CONT,
	EVSCHED_LEVEL_BACKGROUND,
	EVSCHED_LEVEL_IDLE,
	EVSCHED_LEVELS
};

/* The status word: the levels at which the module holds ready items, and these. */
#define EVSCHED_STATUS_LEVELS	((1U << EVSCHED_LEVELS) - 1)
#define EVSCHED_STATUS_OBSERVED 0x10000 /* every item must pass through the module */
#define EVSCHED_STATUS_STAMP	0x20000 /* no interrupt marks the next deadline: read the clock */
#define EVSCHED_STATUS_KEEP	0x40000 /* a name, port, outside item or open frame is left */
#define EVSCHED_STATUS_NOTICE	0x80000 /* an own item was cancelled from outside */
#define EVSCHED_STATUS_TIMED	0x100000 /* stamp every post, and report each start from the pool */

/*
 * The owner's ids are odd and the module's even. Each side stays above what it has seen of the
 * other's, so ids follow creation without an atomic counter. An outbox takes its ids as it opens.
 *
 * An entry's id is also the word that settles a start against an outside cancel. The library
 * exchanges it for EVSCHED_ID_TAKEN; the module tries once to set EVSCHED_ID_CANCELLED in it.
 */
#define EVSCHED_ID_MAX	     (1ULL << 62)
#define EVSCHED_ID_CANCELLED (1ULL << 63)
#define EVSCHED_ID_TAKEN     (~0ULL)

enum evsched_op {
	EVSCHED_OP_POST = 1,
	EVSCHED_OP_CANCEL, /* reads only id and slot */
	EVSCHED_OP_PRIO, /* reads only id, slot and prio */
	EVSCHED_OP_RETIME /* of a one-shot timer; reads only id, slot and due */
};

/**
 * struct evsched_entry - an item in the submission ring, the lease or the pool
 * @label: its label
 * @cookie: the owner's own word, returned in the lease; 0 for items that are not the owner's
 * @kind: &enum evsched_kind
 * @prio: &enum evsched_prio
 * @flags: EVSCHED_F_*
 * @deadline_us: as in &struct evsched_message
 * @id: its id
 * @parent: the item that was running when it was posted
 * @due: its due time
 * @payload: its payload
 * @extra: an interval's period; an idle callback's timeout when submitted, and the end of its
 *	allowance when leased; a watch's poll events when leased; in the pool, the library's link
 * @posted: in the submission ring: the time of its post, for events
 * @slot: in the submission ring: where the module keeps the item. The library chooses it,
 *	below the granted capacity.
 * @op: &enum evsched_op, in the submission ring
 * @missed: in the lease: beats missed. The library rewrites it when it starts an interval.
 * @pid: in the lease: the sender of an outside item
 * @uid: likewise
 */
struct evsched_entry {
	char label[EVSCHED_LABEL_SIZE];
	__aligned_u64 cookie;
	__u8 kind;
	__u8 prio;
	__u16 flags;
	__u32 deadline_us;
	__aligned_u64 id;
	__aligned_u64 parent;
	__aligned_u64 due;
	__aligned_u64 payload;
	__aligned_u64 extra;
	union {
		struct {
			__aligned_u64 posted;
			__u32 slot;
			__u32 op;
		};
		struct {
			__u32 pid;
			__u32 uid;
			__u32 missed;
		};
	};
};

/**
 * struct evsched_frame - the frame that is open, or was last
 * @number: counts frames from 1
 * @time: its vsync, the one timestamp of all its callbacks
 * @deadline: the next vsync
 * @missed: vsyncs that passed between its falling due and @time
 */
struct evsched_frame {
	__aligned_u64 number;
	__aligned_u64 time;
	__aligned_u64 deadline;
	__aligned_u64 missed;
};

/**
 * struct evsched_shared - a loop's mapping: MAP_SHARED, at offset 0, whole
 * @status: the status word
 * @epoch: changes whenever something arrives or falls due; until then, posts may share a stamp
 * @submit_head: the next submission that the module takes; free-running
 * @lease_count: entries in the lease
 * @lease_level: their level
 * @spill: levels whose pool entries must be submitted before the module can pick
 * @invalid: submission entries that were rejected, each for EINVAL
 * @pad0: zero
 * @loop: the loop's id
 * @now: the time of the last enter
 * @armed: the next deadline, at which the module will ask for an enter
 * @outside_id: the module's latest id
 * @frame: the current frame
 * @pad1: zero
 * @submit_tail: the next submission that the library writes; free-running
 * @lease_head: entries of the lease that the library has started or skipped
 * @held: levels at which the pool has entries
 * @in_lease: 1 + the index of the running entry if it is in the lease, else 0
 * @running: the id of the running item, or 0 outside the loop
 * @next_id: the library's next id
 * @clock: the virtual clock. The module moves it only within enter.
 * @refused: posts that the library refused for the quota
 * @cancelled: items that ended, cancelled, in the pool
 * @ran: callbacks started at each level
 * @pad2: zero
 * @submit: the submission ring
 * @lease: the items that run next if nothing else happens
 * @pool: own posts that the module has not been sent, each at (id / 2) % EVSCHED_POOL_ENTRIES.
 *	The module looks at them only to list and cancel them.
 *
 * The module writes @status to @frame and the library @submit_tail to @ran. The module treats
 * all of it as hostile.
 */
struct evsched_shared {
	__u32 status;
	__u32 epoch;
	__u32 submit_head;
	__u32 lease_count;
	__u32 lease_level;
	__u32 spill;
	__u32 invalid;
	__u32 pad0;
	__aligned_u64 loop;
	__aligned_u64 now;
	__aligned_u64 armed;
	__aligned_u64 outside_id;
	struct evsched_frame frame;
	__aligned_u64 pad1[4];

	__u32 submit_tail;
	__u32 lease_head;
	__u32 held;
	__u32 in_lease;
	__aligned_u64 running;
	__aligned_u64 next_id;
	__aligned_u64 clock;
	__aligned_u64 refused;
	__aligned_u64 cancelled;
	__aligned_u64 ran[EVSCHED_LEVELS];
	__aligned_u64 pad2[11];

	struct evsched_entry submit[EVSCHED_SUBMIT_ENTRIES];
	struct evsched_entry lease[EVSCHED_LEASE_ENTRIES];
	struct evsched_entry pool[EVSCHED_POOL_ENTRIES];
};

/* The argument of EVSCHED_IOC_ENTER. */
#define EVSCHED_ENTER_NOWAIT	 0x01 /* do not sleep, and do not move a virtual clock */
#define EVSCHED_ENTER_NOLEASE	 0x02 /* only settle the lease and take the submissions */
#define EVSCHED_ENTER_INSIDE	 0x04 /* with NOLEASE: the running callback has not ended */
#define EVSCHED_ENTER_CHECKPOINT 0x08 /* lease only ticks and jobs */
#define EVSCHED_ENTER_IN_JOBS	 0x10 /* the last callback was a job */
#define EVSCHED_ENTER_UNREF	 0x20 /* no own item is referenced: go on only for STATUS_KEEP */
#define EVSCHED_ENTER_FLAGS	 0x3f

#define EVSCHED_WATCH_EDGE  0x1 /* run after each wake-up, not while the file stays ready */
#define EVSCHED_WATCH_VSYNC 0x2 /* each wake-up is also a vsync */

/**
 * struct evsched_watch - EVSCHED_IOC_WATCH
 * @entry: the task, as it would be submitted
 * @fd: the file
 * @events: POLLIN, POLLOUT, POLLPRI and POLLRDHUP; errors and hang-ups always count
 * @flags: EVSCHED_WATCH_*
 * @pad: zero
 */
struct evsched_watch {
	struct evsched_entry entry;
	__s32 fd;
	__u32 events;
	__u32 flags;
	__u32 pad;
};

/*
 * On a loop, one thread at a time. EVSCHED_IOC_GROW takes the capacity wanted and returns that
 * granted. EVSCHED_IOC_CANCEL takes the address of an id that the module holds.
 * EVSCHED_IOC_START reports that the running item has started from the pool, and takes
 * EVSCHED_F_APPROX or 0.
 */
#define EVSCHED_IOC_ENTER  _IO(EVSCHED_IOC_TYPE, 0x20)
#define EVSCHED_IOC_GROW   _IO(EVSCHED_IOC_TYPE, 0x21)
#define EVSCHED_IOC_WATCH  _IOW(EVSCHED_IOC_TYPE, 0x22, struct evsched_watch)
#define EVSCHED_IOC_CANCEL _IOW(EVSCHED_IOC_TYPE, 0x23, __u64)
#define EVSCHED_IOC_START  _IO(EVSCHED_IOC_TYPE, 0x24)

/* Takes a slot, and tells whether its item is still to run. */
#define EVSCHED_IOC_PENDING _IO(EVSCHED_IOC_TYPE, 0x25)

#endif
