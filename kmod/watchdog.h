/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVSCHED_WATCHDOG_H
#define EVSCHED_WATCHDOG_H

#include <linux/evsched_ring.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/workqueue.h>

struct evs_loop;

/* A stretch of time in which a count has stood still. */
struct evs_stall {
	u64 count;
	u64 since; /* host time */
	u64 reported; /* its length at the last alert */
};

/* All under loop->lock. */
struct evs_watchdog {
	struct hrtimer timer;
	struct work_struct work;
	struct kthread_work urgent_work; /* in its place for a real-time loop */
	bool running;
	bool urgent; /* the loop's thread is a real-time one; read without the lock */
	bool excused; /* the frames missed since the last sample do not count */
	unsigned int quiet; /* samples in a row that saw nothing run */
	u64 sampled_at, trusted_from;
	u64 turns; /* at the last sample */

	struct evs_stall callback, checkpoint, ranks[EVSCHED_LEVELS];
	u64 jobs_before; /* the checkpoint's */
	u64 missed_frames, missed_reported_at;

	u64 runs, alerts;
};

int evs_watchdog_init(void);
void evs_watchdog_exit(void);
void evs_init_watchdog(struct evs_loop *loop);
void evs_start_watchdog(struct evs_loop *loop);
void evs_retime_watchdog(struct evs_loop *loop);
void evs_stop_watchdog(struct evs_loop *loop);
void evs_excuse(struct evs_loop *loop);
u64 evs_running_for(struct evs_loop *loop);

#endif
