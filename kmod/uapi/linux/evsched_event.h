/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The one event format of evsched: what readers, tracepoints, netlink item lists and BPF
 * programs see. Includes only fixed-width types, so that BPF programs can use it.
 */
#ifndef _UAPI_LINUX_EVSCHED_EVENT_H
#define _UAPI_LINUX_EVSCHED_EVENT_H

#include <linux/types.h>

/* Labels and loop names: at most 31 bytes and a NUL. */
#define EVSCHED_LABEL_SIZE 32

/**
 * enum evsched_kind - the queue that an item joins
 * @EVSCHED_TASK: a task; timers and watches are tasks too
 * @EVSCHED_JOB: a job (microtask)
 * @EVSCHED_TICK: runs before the jobs of its checkpoint
 * @EVSCHED_FRAME: a frame callback
 * @EVSCHED_IDLE: runs when nothing else is ready
 * @EVSCHED_PAINT: the last callback of a frame; cannot be posted
 * @EVSCHED_KINDS: the number of kinds
 */
enum evsched_kind {
	EVSCHED_TASK,
	EVSCHED_JOB,
	EVSCHED_TICK,
	EVSCHED_FRAME,
	EVSCHED_IDLE,
	EVSCHED_PAINT,
	EVSCHED_KINDS
};

/**
 * enum evsched_prio - the rank of a task; zero for every other kind
 * @EVSCHED_NORMAL: the default
 * @EVSCHED_URGENT: before normal tasks, and before a frame until that is a period late
 * @EVSCHED_BACKGROUND: after normal tasks
 * @EVSCHED_PRIOS: the number of priorities
 * @EVSCHED_CONTINUATION: or-ed in, selects the lane ahead of that priority
 */
enum evsched_prio {
	EVSCHED_NORMAL,
	EVSCHED_URGENT,
	EVSCHED_BACKGROUND,
	EVSCHED_PRIOS,
	EVSCHED_CONTINUATION = 4
};

#define EVSCHED_PRIO_MASK 3

/* What an item is, beyond its kind. Events, ring entries and callbacks all see these. */
#define EVSCHED_F_TIMER	    0x0001 /* due at a deadline, not at its post */
#define EVSCHED_F_INTERVAL  0x0002 /* repeats, under one id */
#define EVSCHED_F_WATCH	    0x0004 /* runs, under one id, whenever a file is ready */
#define EVSCHED_F_KEYED	    0x0008 /* a job that later posts merge into */
#define EVSCHED_F_OUTSIDE   0x0010 /* came through a port */
#define EVSCHED_F_TIMED_OUT 0x0020 /* an idle callback that became a normal task */
#define EVSCHED_F_APPROX    0x0040 /* shares an earlier stamp: its due time is a lower bound */
#define EVSCHED_F_NOTIFY    0x0080 /* its port learns of its end at once */
#define EVSCHED_F_CANCELLED 0x0100 /* cancelled from outside the loop's thread */
#define EVSCHED_F_STALE	    0x0200 /* a watch whose file was no longer ready */
#define EVSCHED_F_DROPPED   0x0400 /* ended with its loop */
#define EVSCHED_F_UNREF	    0x0800 /* does not keep its loop running */
/* Only in the table, where an own item without the first counts as EVSCHED_F_APPROX. */
#define EVSCHED_F_STAMPED 0x1000 /* the clock was read for it */
#define EVSCHED_F_HANDED  0x2000 /* the module holds it, and no list of the library */
/* Only in EVSCHED_EV_LOOP. */
#define EVSCHED_F_VIRTUAL 0x4000 /* the loop has a virtual clock */
#define EVSCHED_F_CUT	  0x8000 /* the snapshot leaves out some waiting items */

/**
 * enum evsched_event_type - what happened
 * @EVSCHED_EV_POST: an item was accepted. Also each further beat of an interval and each
 *	wake-up of a watch. @time is the post and may precede that of earlier events, because the
 *	module learns late of posts in an outbox. @value is the period of an interval.
 * @EVSCHED_EV_START: a callback starts. Its wait is @time - @due.
 * @EVSCHED_EV_END: a callback ended. @value is its run time, so its wait was
 *	@time - @value - @due. It repeats all that its start said.
 * @EVSCHED_EV_CANCEL: an item ended unrun; see EVSCHED_F_CANCELLED, _STALE and _DROPPED.
 * @EVSCHED_EV_FRAME: a frame opens. @id is its number, @due its first vsync, @missed the
 *	vsyncs since, and @value the period.
 * @EVSCHED_EV_PRIO: a task moved to priority @prio.
 * @EVSCHED_EV_SLEEP: nothing is ready and the loop's thread sleeps. @pid is the thread.
 * @EVSCHED_EV_WAKE: the thread runs again. @due is when it was woken. @value is the deadline
 *	if a timer interrupt woke it, else 0. @pid is the thread.
 * @EVSCHED_EV_LOOP: a reader's first record. @label is the loop's name, @pid and @uid its
 *	owner, @id the thread that last ran it and @value the frame period.
 * @EVSCHED_EV_RUNNING: snapshot: the item that runs now, for at least @value nanoseconds.
 * @EVSCHED_EV_WAITING: snapshot: a pending item. @due may lie ahead.
 * @EVSCHED_EV_GAP: the reader fell behind and lost @value events, from number @seq on.
 */
enum evsched_event_type {
	EVSCHED_EV_POST = 1,
	EVSCHED_EV_START,
	EVSCHED_EV_END,
	EVSCHED_EV_CANCEL,
	EVSCHED_EV_FRAME,
	EVSCHED_EV_PRIO,
	EVSCHED_EV_SLEEP,
	EVSCHED_EV_WAKE,
	EVSCHED_EV_LOOP,
	EVSCHED_EV_RUNNING,
	EVSCHED_EV_WAITING,
	EVSCHED_EV_GAP
};

/**
 * struct evsched_event - one ordering event
 * @seq: counts the loop's events from 1; 0 in a snapshot
 * @time: nanoseconds of the receiver's CLOCK_MONOTONIC, or of the loop's virtual clock
 * @loop: the loop's id
 * @id: the item's id
 * @parent: the item that was running when this one was posted, or 0
 * @due: when the item fell or falls due. Until a frame callback starts, its request.
 * @value: see &enum evsched_event_type
 * @payload: the item's payload; 0 over netlink
 * @pid: the sending process, as the receiver sees it; 0 if it cannot
 * @uid: the sending user, as the receiver sees it
 * @missed: beats or vsyncs missed before this start
 * @flags: EVSCHED_F_*
 * @type: &enum evsched_event_type
 * @kind: &enum evsched_kind
 * @prio: &enum evsched_prio
 * @pad: zero
 * @label: any bytes; all zero from the first NUL on
 */
struct evsched_event {
	__aligned_u64 seq;
	__aligned_u64 time;
	__aligned_u64 loop;
	__aligned_u64 id;
	__aligned_u64 parent;
	__aligned_u64 due;
	__aligned_u64 value;
	__aligned_u64 payload;
	__u32 pid;
	__u32 uid;
	__u32 missed;
	__u16 flags;
	__u8 type;
	__u8 kind;
	__u8 prio;
	__u8 pad[7];
	char label[EVSCHED_LABEL_SIZE];
};

/*
 * The tracepoints evsched_post, _start, _end, _cancel and _frame have the raw arguments
 *
 *	(const struct evsched_event *event, __u64 loop, __u64 kind, __u64 wait_ns, __u64 run_ns,
 *	 __u64 period_ns)
 *
 * with times and ids of the initial namespaces. Start and end fire in the loop's thread. Only the
 * end of an interval has a period. evsched_ran repeats evsched_end, in any context, for the loops
 * that EVSCHED_IOC_PROBE has asked for and perhaps for others that are recorded.
 */

/**
 * enum evsched_policy_op - why a policy is called
 * @EVSCHED_POLICY_READY: a task became ready and needs a key
 * @EVSCHED_POLICY_RAN: a task ended
 */
enum evsched_policy_op {
	EVSCHED_POLICY_READY,
	EVSCHED_POLICY_RAN
};

/**
 * struct evsched_policy_ctx - the argument of the writable raw tracepoint evsched_policy
 * @loop: the loop's id; a program must leave other loops' calls untouched
 * @id: the task's id
 * @now: the loop's clock
 * @due: when the task fell due
 * @deadline: when it should have started, or 0
 * @run_ns: its run time, for EVSCHED_POLICY_RAN
 * @key: out: the sort key, at most 2^63 - 1. The lowest runs first; creation breaks ties.
 *	For EVSCHED_POLICY_RAN, the key that the task had.
 * @handled: out: set to 1 on every call. A call that nobody handles ends the loop's policy.
 * @op: &enum evsched_policy_op
 * @prio: &enum evsched_prio
 * @pid: the sending process
 * @label: the task's label, zero padded
 *
 * It fires only for loops with EVSCHED_SET_POLICY on. The module reads back only @key and
 * @handled.
 */
struct evsched_policy_ctx {
	__aligned_u64 loop;
	__aligned_u64 id;
	__aligned_u64 now;
	__aligned_u64 due;
	__aligned_u64 deadline;
	__aligned_u64 run_ns;
	__aligned_u64 key;
	__u32 handled;
	__u32 op;
	__u32 prio;
	__u32 pid;
	char label[EVSCHED_LABEL_SIZE];
};

#endif
