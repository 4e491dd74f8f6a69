/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The ioctls of /dev/evsched and of the descriptors that it hands out: loops, ports, readers
 * and probes. docs/abi.md has the guarantees and errors. Times are nanoseconds.
 */
#ifndef _UAPI_LINUX_EVSCHED_H
#define _UAPI_LINUX_EVSCHED_H

#include <linux/evsched_event.h>
#include <linux/ioctl.h>

#define EVSCHED_ABI_VERSION 2
#define EVSCHED_DEVICE	    "/dev/evsched"

/* Limits of one loop. */
#define EVSCHED_ITEMS_DEFAULT	     65536
#define EVSCHED_ITEMS_MAX	     1048576
#define EVSCHED_PORT_ITEMS_DEFAULT   1024
#define EVSCHED_PORT_ITEMS_MAX	     65536
#define EVSCHED_WATCHES_DEFAULT	     4096
#define EVSCHED_WATCHES_MAX	     65536
#define EVSCHED_PORTS_MAX	     1024
#define EVSCHED_SENDER_SHARE	     32 /* or the ports' quota, if that is less */
#define EVSCHED_SHARES_MAX	     1024
#define EVSCHED_READERS_MAX	     8
#define EVSCHED_READER_BYTES_MIN     4096
#define EVSCHED_READER_BYTES_DEFAULT (1 << 20)
#define EVSCHED_READER_BYTES_MAX     (16 << 20)
#define EVSCHED_BATCH_MAX	     256

#define EVSCHED_TIME_MAX	     0x7fffffffffffffffULL /* later times saturate; "never" */
#define EVSCHED_INTERVAL_MIN	     100000ULL
#define EVSCHED_FRAME_PERIOD_MIN     1000000ULL
#define EVSCHED_FRAME_PERIOD_DEFAULT 16666667ULL
#define EVSCHED_FRAME_PERIOD_MAX     1000000000ULL
#define EVSCHED_IDLE_MAX	     50000000ULL
#define EVSCHED_ALERT_TIME_MIN	     10000000ULL
#define EVSCHED_ALERT_TIME_MAX	     3600000000000ULL
#define EVSCHED_LONG_TASK_DEFAULT    50000000ULL
#define EVSCHED_STARVED_DEFAULT	     1000000000ULL

/**
 * enum evsched_setting - what can be changed on a live loop
 * @EVSCHED_SET_UNSPEC: unused
 * @EVSCHED_SET_PAD: netlink padding
 * @EVSCHED_SET_HIDDEN: 1 stops frames and their clock, and keeps the requests
 * @EVSCHED_SET_FRAME_PERIOD: the time between vsyncs; a change starts a new grid
 * @EVSCHED_SET_LONG_TASK: the threshold of long-task and job-storm alerts
 * @EVSCHED_SET_STARVED: the threshold of starved alerts
 * @EVSCHED_SET_POLICY: 1 hands the order of tasks to the BPF program that is attached to
 *	evsched_policy; it returns to 0 when none answers
 * @EVSCHED_SET_EXTERNAL_VSYNC: 1 turns the built-in frame clock off; owner only
 * @EVSCHED_SET_PAINT: 1 ends each frame with a paint item; owner only
 * @EVSCHED_SETTINGS: one more than the last
 */
enum evsched_setting {
	EVSCHED_SET_UNSPEC,
	EVSCHED_SET_PAD,
	EVSCHED_SET_HIDDEN,
	EVSCHED_SET_FRAME_PERIOD,
	EVSCHED_SET_LONG_TASK,
	EVSCHED_SET_STARVED,
	EVSCHED_SET_POLICY,
	EVSCHED_SET_EXTERNAL_VSYNC,
	EVSCHED_SET_PAINT,
	EVSCHED_SETTINGS
};

#define EVSCHED_LOOP_VIRTUAL	0x1 /* a virtual clock, which starts at 0 */
#define EVSCHED_LOOP_UNREF_NAME 0x2 /* the name alone does not keep the loop running */

/**
 * struct evsched_create - EVSCHED_IOC_CREATE, which returns a loop descriptor
 * @version: EVSCHED_ABI_VERSION
 * @flags: EVSCHED_LOOP_*
 * @max_items: the owner's quota; 0 for the default, as for the next two
 * @port_items: the quota that all ports have in common, beside each sender's share
 * @max_watches: the most watches
 * @bytes: out: the size of the loop's mapping.
 * @name: empty for a private loop. Letters, digits, '_', '-' and '.', and not only digits.
 */
struct evsched_create {
	__u32 version;
	__u32 flags;
	__u32 max_items;
	__u32 port_items;
	__u32 max_watches;
	__u32 bytes;
	char name[EVSCHED_LABEL_SIZE];
};

#define EVSCHED_OPEN_NONBLOCK 0x1

/**
 * struct evsched_open - EVSCHED_IOC_PORT and EVSCHED_IOC_READER, which return a descriptor
 * @id: on the device, the loop's id, or 0 to go by @name. Zero on a loop.
 * @flags: EVSCHED_OPEN_*
 * @bytes: a reader's buffer, 0 for the default. Zero for a port.
 * @name: on the device, one of the opener's own loops. Empty on a loop.
 */
struct evsched_open {
	__aligned_u64 id;
	__u32 flags;
	__u32 bytes;
	char name[EVSCHED_LABEL_SIZE];
};

#define EVSCHED_TRIP_FRAMES 0x1 /* every event of a frame, and the step after it */

/**
 * struct evsched_thresholds - EVSCHED_IOC_FLIGHT: the greatest values that do not trip a reader
 * @wait_ns: of a start
 * @run_ns: of an end
 * @missed: beats or vsyncs, of a start
 * @flags: EVSCHED_TRIP_*
 */
struct evsched_thresholds {
	__aligned_u64 wait_ns;
	__aligned_u64 run_ns;
	__u32 missed;
	__u32 flags;
};

/**
 * struct evsched_message - an item posted through a port
 * @label: its label
 * @kind: &enum evsched_kind
 * @prio: &enum evsched_prio
 * @flags: EVSCHED_F_NOTIFY; EVSCHED_F_KEYED for a job; EVSCHED_F_TIMER to make @time absolute
 * @deadline_us: for policies: how long after its due time it should start; 0 for none
 * @payload: handed to the loop's handler
 * @time: for a task, its delay; with EVSCHED_F_TIMER, its due time on the sender's
 *	CLOCK_MONOTONIC or the loop's virtual clock, which may be past. For an idle callback, its
 *	timeout, or 0. Else zero.
 * @period: for a task, makes it an interval. For a keyed job, the key. Else zero.
 * @id: out: the item's id, or that of the job it merged into
 */
struct evsched_message {
	char label[EVSCHED_LABEL_SIZE];
	__u8 kind;
	__u8 prio;
	__u16 flags;
	__u32 deadline_us;
	__aligned_u64 payload;
	__aligned_u64 time;
	__aligned_u64 period;
	__aligned_u64 id;
};

/**
 * struct evsched_batch - EVSCHED_IOC_SEND_BATCH: all are accepted, or none
 * @messages: the address of an array of &struct evsched_message
 * @count: 1 to EVSCHED_BATCH_MAX
 * @pad: zero
 */
struct evsched_batch {
	__aligned_u64 messages;
	__u32 count;
	__u32 pad;
};

#define EVSCHED_OUTBOX_ENTRIES 112

/**
 * struct evsched_outbox - a port's mapping, in which one process posts without a system call
 * @next_id: the id of the next post; 0 while the module has the outbox closed
 * @last_id: the id of the last post that there is room for
 * @levels: the levels at which tasks may be posted
 * @pad: zero
 * @posts: the post with id N is at (@last_id - N) / 2. It is a plain task, with the time of the
 *	post in &evsched_message.time.
 */
struct evsched_outbox {
	__aligned_u64 next_id;
	__aligned_u64 last_id;
	__u32 levels;
	__u32 pad[11];
	struct evsched_message posts[EVSCHED_OUTBOX_ENTRIES];
};

/**
 * struct evsched_results - what became of a port's posts
 * @accepted: items accepted, merged posts not counted; the sum of the others
 * @pending: not ended yet
 * @ran: ran to their end
 * @cancelled: cancelled
 * @dropped: dropped with the loop
 */
struct evsched_results {
	__aligned_u64 accepted;
	__aligned_u64 pending;
	__aligned_u64 ran;
	__aligned_u64 cancelled;
	__aligned_u64 dropped;
};

/**
 * struct evsched_set - EVSCHED_IOC_SET
 * @setting: &enum evsched_setting
 * @pad: zero
 * @value: its new value
 */
struct evsched_set {
	__u32 setting;
	__u32 pad;
	__aligned_u64 value;
};

#define EVSCHED_IOC_TYPE 0xEB

/* On the device; the last two on a loop too. */
#define EVSCHED_IOC_VERSION _IO(EVSCHED_IOC_TYPE, 0x00)
#define EVSCHED_IOC_CREATE  _IOWR(EVSCHED_IOC_TYPE, 0x01, struct evsched_create)
#define EVSCHED_IOC_PORT    _IOW(EVSCHED_IOC_TYPE, 0x02, struct evsched_open)
#define EVSCHED_IOC_READER  _IOW(EVSCHED_IOC_TYPE, 0x03, struct evsched_open)

/*
 * On the device. Takes the address of a loop's id, or of 0 for all loops, and returns a descriptor.
 * While that is open they are recorded, so that the tracepoint evsched_ran fires for them.
 */
#define EVSCHED_IOC_PROBE _IOW(EVSCHED_IOC_TYPE, 0x04, __u64)

/*
 * On a reader, which becomes a flight recorder. Its buffer overwrites itself, but for what leads up
 * to the latest event that tripped it, and it polls readable only while some of that is unread. A
 * read that finds none trips it. After a loss to overwriting, a read begins with an EVSCHED_EV_LOOP
 * that has EVSCHED_F_CUT.
 */
#define EVSCHED_IOC_FLIGHT _IOW(EVSCHED_IOC_TYPE, 0x40, struct evsched_thresholds)

/* On a loop, from any thread of its owner. linux/evsched_ring.h has those that run it. */
#define EVSCHED_IOC_SET	  _IOW(EVSCHED_IOC_TYPE, 0x10, struct evsched_set)
#define EVSCHED_IOC_VSYNC _IO(EVSCHED_IOC_TYPE, 0x11)
#define EVSCHED_IOC_KICK  _IO(EVSCHED_IOC_TYPE, 0x12)

/* On a port. EVSCHED_IOC_DRAIN waits until nothing of the port's is pending. */
#define EVSCHED_IOC_SEND       _IOWR(EVSCHED_IOC_TYPE, 0x30, struct evsched_message)
#define EVSCHED_IOC_SEND_BATCH _IOW(EVSCHED_IOC_TYPE, 0x31, struct evsched_batch)
#define EVSCHED_IOC_RESULTS    _IOR(EVSCHED_IOC_TYPE, 0x32, struct evsched_results)
#define EVSCHED_IOC_DRAIN      _IOR(EVSCHED_IOC_TYPE, 0x33, struct evsched_results)

#endif
