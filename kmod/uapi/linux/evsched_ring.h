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
#define EVSCHED_JOURNAL_NOTES  256
#define EVSCHED_WINDOW_SLOTS   128

/* Where the journal and the table lie in the mapping, which begins with &struct evsched_shared. */
#define EVSCHED_JOURNAL_OFFSET 0x10000
#define EVSCHED_TABLE_OFFSET   0x20000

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
#define EVSCHED_STATUS_STAMP	0x004000 /* something has arrived, or may: posts read the clock */
#define EVSCHED_STATUS_KEEP	0x008000 /* a name, port, outside item or open frame is left */
#define EVSCHED_STATUS_RECORDED 0x010000 /* write notes to the journal */
#define EVSCHED_STATUS_EAGER	0x020000 /* enter after each note */
#define EVSCHED_STATUS_POLICY	0x040000 /* hand over every task */
#define EVSCHED_STATUS_CLOCK	0x080000 /* no interrupt marks the deadline: look between tasks */
/* The top byte is the alarm. It repeats the lowest levels, for those who cannot take the lock. */
#define EVSCHED_STATUS_ALARM_SHIFT 24

/*
 * The owner's ids are odd and the module's even. Each side stays above what it has seen of the
 * other's, so ids follow creation without an atomic counter. An outbox takes its ids as it opens.
 *
 * A slot's id is also the word that settles a start against a cancel. It is 0 in a free slot. The
 * library exchanges it for EVSCHED_ID_TAKEN to start or cancel the item, and the module tries
 * once to set EVSCHED_ID_CANCELLED in it.
 */
#define EVSCHED_ID_MAX	     (1ULL << 62)
#define EVSCHED_ID_CANCELLED (1ULL << 63)
#define EVSCHED_ID_TAKEN     (~0ULL)

/**
 * struct evsched_slot - an item in the table, or a note on one in the journal
 * @label: its label
 * @cookie: the owner's own word
 * @time: of a note: when it happened
 * @kind: &enum evsched_kind
 * @prio: &enum evsched_prio
 * @flags: EVSCHED_F_*
 * @deadline_us: as in &struct evsched_message
 * @id: its id
 * @parent: of an own item: the item that was running when it was posted
 * @pid: of an item from a port: its sender
 * @uid: likewise
 * @due: its due time. The library sets that of a watch to the time at which its callback ended.
 * @payload: its payload
 * @period: of an interval
 * @timeout: of an idle callback: when it becomes a task, or 0
 * @events: of a watch: the poll events that it waits for
 * @revents: of a leased watch: those that it has
 * @next: the library's link
 * @prev: likewise
 * @order: of a watch: stands for twice its id where due times are equal. The library sets it
 *	together with @due.
 * @missed: of an interval: the beats that it had missed when the library started it
 * @type: of a note: &enum evsched_event_type
 */
struct evsched_slot {
	char label[EVSCHED_LABEL_SIZE];
	union {
		__aligned_u64 cookie;
		__aligned_u64 time;
	};
	__u8 kind;
	__u8 prio;
	__u16 flags;
	__u32 deadline_us;
	__aligned_u64 id;
	union {
		__aligned_u64 parent;
		struct {
			__u32 pid;
			__u32 uid;
		};
	};
	__aligned_u64 due;
	__aligned_u64 payload;
	union {
		__aligned_u64 period;
		__aligned_u64 timeout;
		struct {
			__u32 events;
			__u32 revents;
		};
		__aligned_u64 next;
	};
	union {
		__aligned_u64 prev;
		__aligned_u64 order;
		struct {
			__u32 missed;
			__u32 type;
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
 * struct evsched_shared - the first page of a loop's mapping
 * @status: the status word, which is read whole and written in three parts
 * @levels: its low half
 * @modes: its third byte
 * @alarm: its top byte
 * @picked: the level that runs next, or EVSCHED_LEVELS
 * @lease_count: entries in the lease, which are of that level
 * @invalid: submissions that were rejected
 * @granted: the library may post to the slots below this one
 * @top: no own item lies in this slot or above
 * @journal_head: the next note that the module takes; free-running
 * @submit_head: the next submission that it takes; free-running
 * @loop: the loop's id
 * @now: the time of the last enter
 * @armed: the next deadline, at which the module will ask for an enter
 * @outside_id: the module's latest id
 * @seq: the number of the loop's latest event, as of the last enter
 * @idle_until: the end of the allowance of the idle callback that was lent last
 * @frame: the current frame
 * @pad0: zero
 * @submit_tail: the next submission that the library writes
 * @journal_tail: the next note that it writes
 * @lease_head: entries of the lease that it has started or skipped
 * @held: levels at which its own lists have items
 * @window: a slot of the window in which it posts
 * @reach: the highest @window since the module last zeroed this
 * @running: the id of the item that runs or ran last, or 0 outside the loop
 * @stamp: the due time of the library's latest post
 * @current_slot: the address of that item's slot
 * @base: the address of the mapping
 * @next_id: the library's next id
 * @clock: the virtual clock. The module moves it only within enter.
 * @refused: posts that the library refused for the quota
 * @cancelled: own items that it cancelled
 * @ran: callbacks started at each level
 * @posted: for each level, @ran plus the own items that are pending or were cancelled from outside
 * @submit: own slots that the module must look at: new, changed or cancelled
 * @lease: the module's items that run next, as offsets in the mapping
 * @paint: the slot of a frame's paint callback
 *
 * The module writes @status to @frame and the library @submit_tail to @submit. The module treats
 * the whole mapping as hostile.
 */
struct evsched_shared {
	union {
		__le32 status;
		struct {
			__le16 levels;
			__u8 modes;
			__u8 alarm;
		};
	};
	__u32 picked;
	__u32 lease_count;
	__u32 invalid;
	__u32 granted;
	__u32 top;
	__u32 journal_head;
	__u32 submit_head;
	__aligned_u64 loop;
	__aligned_u64 now;
	__aligned_u64 armed;
	__aligned_u64 outside_id;
	__aligned_u64 seq;
	__aligned_u64 idle_until;
	struct evsched_frame frame;
	__aligned_u64 pad0[2];

	__u32 submit_tail;
	__u32 journal_tail;
	__u32 lease_head;
	__u32 held;
	__u32 window;
	__u32 reach;
	__aligned_u64 running;
	__aligned_u64 stamp;
	__aligned_u64 current_slot;
	__aligned_u64 base;
	__aligned_u64 next_id;
	__aligned_u64 clock;
	__aligned_u64 refused;
	__aligned_u64 cancelled;
	__aligned_u64 ran[EVSCHED_LEVELS];
	__aligned_u64 posted[EVSCHED_LEVELS];
	__u32 submit[EVSCHED_SUBMIT_ENTRIES];

	__u32 lease[EVSCHED_LEASE_ENTRIES];
	struct evsched_slot paint;
};

/* The argument of EVSCHED_IOC_ENTER. */
#define EVSCHED_ENTER_NOWAIT	 0x01 /* do not sleep, and do not move a virtual clock */
#define EVSCHED_ENTER_NOLEASE	 0x02 /* pick nothing */
#define EVSCHED_ENTER_INSIDE	 0x04 /* a callback is running: only take notes and submissions */
#define EVSCHED_ENTER_CHECKPOINT 0x08 /* pick only ticks and jobs */
#define EVSCHED_ENTER_IN_JOBS	 0x10 /* the last callback was a job */
#define EVSCHED_ENTER_UNREF	 0x20 /* no own item is referenced: go on only for STATUS_KEEP */
#define EVSCHED_ENTER_FLAGS	 0x3f

#define EVSCHED_WATCH_EDGE  0x1 /* run after each wake-up, not while the file stays ready */
#define EVSCHED_WATCH_VSYNC 0x2 /* each wake-up is also a vsync */

/**
 * struct evsched_watch - EVSCHED_IOC_WATCH
 * @slot: the own slot of a task that has not been submitted
 * @fd: the file
 * @events: POLLIN, POLLOUT, POLLPRI and POLLRDHUP; errors and hang-ups always count
 * @flags: EVSCHED_WATCH_*
 */
struct evsched_watch {
	__u32 slot;
	__s32 fd;
	__u32 events;
	__u32 flags;
};

/*
 * On a loop, one thread at a time. EVSCHED_IOC_GROW takes the number of own slots wanted.
 * EVSCHED_IOC_CANCEL takes the address of the id of an item from a port.
 */
#define EVSCHED_IOC_ENTER  _IO(EVSCHED_IOC_TYPE, 0x20)
#define EVSCHED_IOC_GROW   _IO(EVSCHED_IOC_TYPE, 0x21)
#define EVSCHED_IOC_WATCH  _IOW(EVSCHED_IOC_TYPE, 0x22, struct evsched_watch)
#define EVSCHED_IOC_CANCEL _IOW(EVSCHED_IOC_TYPE, 0x23, __u64)

#endif
