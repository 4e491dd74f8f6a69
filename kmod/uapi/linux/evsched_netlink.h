/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The generic netlink family of evsched. A request names a loop by EVSCHED_A_ID or by
 * EVSCHED_A_NAME; a name is looked up among the caller's loops, or those of EVSCHED_A_UID.
 * Without CAP_SYS_ADMIN, another user's loop is ENOENT. Refusals carry an extended ack.
 */
#ifndef _UAPI_LINUX_EVSCHED_NETLINK_H
#define _UAPI_LINUX_EVSCHED_NETLINK_H

#include <linux/evsched.h>

/* The family's version is EVSCHED_ABI_VERSION. */
#define EVSCHED_GENL_NAME "evsched"

#define EVSCHED_PENDING_MAX	     200 /* waiting items in one reply */
#define EVSCHED_CANCEL_MAX	     2048 /* ids in one request */
#define EVSCHED_USER_SUBSCRIBERS_MAX 64

/**
 * enum evsched_cmd - requests and messages
 * @EVSCHED_CMD_UNSPEC: unused
 * @EVSCHED_CMD_GET: one loop's identity, settings, counters and running item; dumps all
 * @EVSCHED_CMD_PENDING: the same, and its waiting items with the earliest due times
 * @EVSCHED_CMD_SET: apply EVSCHED_A_SETTINGS, all or none
 * @EVSCHED_CMD_CANCEL: cancel EVSCHED_A_ITEM_IDS; the reply lists those that were cancelled
 * @EVSCHED_CMD_SUBSCRIBE: send this socket the alerts of all loops it may see, until it closes
 * @EVSCHED_CMD_ALERT: an alert: the loop's identity, EVSCHED_A_ALERT_* and EVSCHED_A_RUNNING
 */
enum evsched_cmd {
	EVSCHED_CMD_UNSPEC,
	EVSCHED_CMD_GET,
	EVSCHED_CMD_PENDING,
	EVSCHED_CMD_SET,
	EVSCHED_CMD_CANCEL,
	EVSCHED_CMD_SUBSCRIBE,
	EVSCHED_CMD_ALERT
};

/**
 * enum evsched_state - what a loop's thread is doing
 * @EVSCHED_STATE_OUTSIDE: something other than running the loop
 * @EVSCHED_STATE_RUNNING: running callbacks
 * @EVSCHED_STATE_SLEEPING: waiting for work
 * @EVSCHED_STATE_STOPPED: stopped, traced or frozen
 */
enum evsched_state {
	EVSCHED_STATE_OUTSIDE,
	EVSCHED_STATE_RUNNING,
	EVSCHED_STATE_SLEEPING,
	EVSCHED_STATE_STOPPED
};

/**
 * enum evsched_alert - what the watchdog saw; a lasting cause is reported again each time its
 *	duration has doubled
 * @EVSCHED_ALERT_LONG_TASK: one callback has run for the long-task time
 * @EVSCHED_ALERT_JOB_STORM: one checkpoint has gone on for the long-task time
 * @EVSCHED_ALERT_STARVED: a rank has had work waiting and run none for the starved time
 * @EVSCHED_ALERT_MISSED_FRAMES: a requested frame has missed a vsync; at most one a second
 * @EVSCHED_ALERTS: the number of types
 */
enum evsched_alert {
	EVSCHED_ALERT_LONG_TASK,
	EVSCHED_ALERT_JOB_STORM,
	EVSCHED_ALERT_STARVED,
	EVSCHED_ALERT_MISSED_FRAMES,
	EVSCHED_ALERTS
};

enum evsched_attr {
	EVSCHED_A_UNSPEC,
	EVSCHED_A_PAD,

	/* Identity. */
	EVSCHED_A_ID, /* u64 */
	EVSCHED_A_NAME, /* string; empty for a private loop */
	EVSCHED_A_UID, /* u32 */
	EVSCHED_A_PID, /* u32 */
	EVSCHED_A_TID, /* u32: the thread that last ran the loop */
	EVSCHED_A_COMM, /* string: the owner's command */

	/* State. */
	EVSCHED_A_STATE, /* u32: enum evsched_state */
	EVSCHED_A_VIRTUAL, /* flag */
	EVSCHED_A_OBSERVED, /* flag */
	EVSCHED_A_NOW, /* u64: the loop's clock, as in its events */
	EVSCHED_A_SETTINGS, /* nest: a u64 for each enum evsched_setting */
	EVSCHED_A_COUNTERS, /* nest: a u64 for each enum evsched_counter */
	EVSCHED_A_RAN, /* __u64[EVSCHED_KINDS]: callbacks started */
	EVSCHED_A_WAITING, /* __u64[EVSCHED_KINDS]: items pending, due or not */
	EVSCHED_A_RUNNING, /* struct evsched_event of type EVSCHED_EV_RUNNING, if any */

	/* EVSCHED_CMD_PENDING and EVSCHED_CMD_CANCEL. */
	EVSCHED_A_ITEMS, /* struct evsched_event[] of type EVSCHED_EV_WAITING, oldest first */
	EVSCHED_A_CUT, /* flag: more items wait than are listed */
	EVSCHED_A_ITEM_IDS, /* __u64[] */

	/* EVSCHED_CMD_ALERT. The culprit is EVSCHED_A_RUNNING. */
	EVSCHED_A_ALERT_TYPE, /* u32: enum evsched_alert */
	EVSCHED_A_ALERT_NS, /* u64: for how long so far */
	EVSCHED_A_ALERT_COUNT, /* u64: jobs run in the storm, or vsyncs missed */
	EVSCHED_A_ALERT_PRIO, /* u32: the starved rank, enum evsched_prio */
	EVSCHED_A_ALERT_TIME, /* u64: when it was raised, in nanoseconds of CLOCK_REALTIME */

	__EVSCHED_A_MAX
};

#define EVSCHED_A_MAX (__EVSCHED_A_MAX - 1)

enum evsched_counter {
	EVSCHED_C_UNSPEC,
	EVSCHED_C_PAD,
	EVSCHED_C_CANCELLED,
	EVSCHED_C_REFUSED, /* posts that met a full loop */
	EVSCHED_C_INVALID, /* submissions and notes that the module rejected */
	EVSCHED_C_OUTSIDE, /* items accepted through ports */
	EVSCHED_C_FRAMES,
	EVSCHED_C_MISSED_FRAMES,
	EVSCHED_C_MISSED_BEATS,
	EVSCHED_C_ENTERS,
	EVSCHED_C_SLEEPS,
	EVSCHED_C_SLEPT_NS, /* the current sleep included */
	EVSCHED_C_TIMER_IRQS,
	EVSCHED_C_WATCHDOG_RUNS,
	EVSCHED_C_ALERTS,
	EVSCHED_C_PORTS, /* open now, as are the next two */
	EVSCHED_C_READERS,
	EVSCHED_C_WATCHES,
	EVSCHED_C_MEMORY, /* bytes of kernel memory */
	EVSCHED_C_MAX_ITEMS,
	EVSCHED_C_PORT_ITEMS,
	__EVSCHED_C_MAX
};

#define EVSCHED_C_MAX (__EVSCHED_C_MAX - 1)

#endif
