// SPDX-License-Identifier: GPL-2.0
/*
 * The watchdog samples the counts that the library publishes, so it sees into a lease and into a
 * hang at no cost to a callback. Every duration that it reports is a lower bound. It runs only
 * while the loop does.
 */
#include "loop.h"
#include "family.h"

#define ALL_LEVELS	      (EVSCHED_STATUS_LEVELS & ~(EVS_SYNC | EVS_ENTER | EVS_DUE_FRAME))
#define SAMPLES_PER_THRESHOLD 5
#define LONGEST_PERIOD	      (100 * NSEC_PER_MSEC)
/* A sample this late means a suspend, a paused machine or a starved worker. */
#define TOO_LATE	       (250 * NSEC_PER_MSEC)
#define QUIET_SAMPLES	       2
#define MISSED_FRAMES_INTERVAL NSEC_PER_SEC

static struct workqueue_struct *samplers;

/* One of each type at most; a sample has one culprit. */
struct findings {
	struct evs_alert alerts[EVSCHED_ALERTS];
	unsigned int count;
};

static u64 setting(const struct evs_loop *loop, enum evsched_setting which)
{
	return loop->core.settings[which];
}

static u64 period_of(const struct evs_loop *loop)
{
	u64 threshold = min(setting(loop, EVSCHED_SET_LONG_TASK),
			    setting(loop, EVSCHED_SET_STARVED));

	return min_t(u64, div_u64(threshold, SAMPLES_PER_THRESHOLD), LONGEST_PERIOD);
}

static unsigned long delay_of(const struct evs_loop *loop)
{
	return max(nsecs_to_jiffies(period_of(loop)), 1UL);
}

/* A sleep is progress too: it ends a callback, a checkpoint and any starvation. */
static u64 progress(const struct evs_loop *loop, u32 levels)
{
	return evs_ran(&loop->core, levels) + loop->sleeps;
}

/* Returns for how long the count has stood still. */
static u64 track(struct evs_stall *stall, u64 count, bool applies, u64 now)
{
	if (!applies || count != stall->count || !stall->since)
		*stall = (struct evs_stall){ .count = count, .since = applies ? now : 0 };
	return applies ? now - stall->since : 0;
}

static bool worth_reporting(struct evs_stall *stall, u64 length, u64 threshold)
{
	if (length < threshold || length / 2 < stall->reported)
		return false;
	stall->reported = length;
	return true;
}

static void report(struct findings *findings, struct evs_alert alert)
{
	alert.time = ktime_get_real_ns();
	findings->alerts[findings->count++] = alert;
}

/* The start of the running callback, where it is the first of its lease; else @now. */
static u64 known_start(const struct evs_loop *loop, u64 now)
{
	const struct evs_core *core = &loop->core;

	if (core->is_virtual || !core->lease_count || READ_ONCE(core->shared->in_lease) != 1 ||
	    READ_ONCE(core->shared->lease_head) != 1)
		return now;
	return clamp(loop->leased_at - loop->view.clock_offset, loop->watchdog.trusted_from, now);
}

u64 evs_running_for(struct evs_loop *loop)
{
	const struct evs_stall *callback = &loop->watchdog.callback;
	u64 now = ktime_get_ns(), since = known_start(loop, now);

	lockdep_assert_held(&loop->lock);
	if (callback->since && callback->count == progress(loop, ALL_LEVELS))
		since = min(since, callback->since);
	return now - since;
}

static void check_callback(struct evs_loop *loop, bool running, u64 now, struct findings *findings)
{
	struct evs_stall *callback = &loop->watchdog.callback;

	track(callback, progress(loop, ALL_LEVELS), running, now);
	if (!running)
		return;
	callback->since = min(callback->since, known_start(loop, now));
	if (worth_reporting(callback, now - callback->since, setting(loop, EVSCHED_SET_LONG_TASK)))
		report(findings,
		       (struct evs_alert){ EVSCHED_ALERT_LONG_TASK, now - callback->since });
}

static void check_checkpoint(struct evs_loop *loop, bool in_checkpoint, u64 turns, u64 now,
			     struct findings *findings)
{
	struct evs_watchdog *dog = &loop->watchdog;
	u64 length = track(&dog->checkpoint, turns, in_checkpoint, now);
	u64 jobs = evs_ran(&loop->core, EVS_CHECKPOINT);

	if (!length)
		dog->jobs_before = jobs;
	/* One job that never ends is a long task. */
	if (dog->callback.since > dog->checkpoint.since && jobs != dog->jobs_before &&
	    !dog->callback.reported &&
	    worth_reporting(&dog->checkpoint, length, setting(loop, EVSCHED_SET_LONG_TASK)))
		report(findings, (struct evs_alert){ EVSCHED_ALERT_JOB_STORM, length,
						     jobs - dog->jobs_before });
}

static u32 prio_of(unsigned int level)
{
	u32 prio = 0;

	while (evs_level_of(EVSCHED_TASK, prio) != level)
		prio++;
	return prio;
}

/* Starvation is others running instead. A loop that stands still has another alert. */
static void check_ranks(struct evs_loop *loop, bool running, bool turning, u64 now,
			struct findings *findings)
{
	struct evs_core *core = &loop->core;
	u32 waiting = evs_ready(core) | READ_ONCE(core->shared->held);

	if (READ_ONCE(core->shared->lease_head) < core->lease_count)
		waiting |= EVS_BIT(core->lease_level);
	for (u32 levels = EVS_TASKS; levels; levels &= levels - 1) {
		unsigned int level = evs_first_bit(levels);
		struct evs_stall *rank = &loop->watchdog.ranks[level];
		u64 length = track(rank, progress(loop, EVS_BIT(level)),
				   running && waiting & EVS_BIT(level), now);

		if (turning && worth_reporting(rank, length, setting(loop, EVSCHED_SET_STARVED))) {
			report(findings, (struct evs_alert){ EVSCHED_ALERT_STARVED, length, 0,
							     prio_of(level) });
			turning = false;
		}
	}
}

static void check_frames(struct evs_loop *loop, u64 now, struct findings *findings)
{
	struct evs_watchdog *dog = &loop->watchdog;
	u64 period = setting(loop, EVSCHED_SET_FRAME_PERIOD);
	u64 total = evs_missed_frames(&loop->core), missed;

	if (dog->excused)
		dog->missed_frames = total;
	missed = total - dog->missed_frames;
	if (!missed ||
	    (dog->missed_reported_at && now - dog->missed_reported_at < MISSED_FRAMES_INTERVAL))
		return;
	dog->missed_frames = total;
	dog->missed_reported_at = now;
	report(findings,
	       (struct evs_alert){ EVSCHED_ALERT_MISSED_FRAMES, missed * period, missed });
}

/* Says whether to go on sampling. */
static bool still_needed(struct evs_loop *loop, bool moved)
{
	struct evs_watchdog *dog = &loop->watchdog;

	if (moved || READ_ONCE(loop->core.shared->running)) {
		dog->quiet = 0;
		/*
		 * A fresh stamp for own posts bounds the error of their due times. What lies in
		 * the submission ring has to come in, to be seen starving.
		 */
		evs_arrived(&loop->core, evs_has_submissions(&loop->core) ? EVS_ENTER : 0);
		return true;
	}
	/* A run needs no enter, so ask for one. A run that has just begun shows in the next sample. */
	if (!(loop->core.status & EVS_SYNC)) {
		evs_arrived(&loop->core, EVS_SYNC);
		return true;
	}
	return ++dog->quiet < QUIET_SAMPLES;
}

static void sample(struct evs_loop *loop, const struct evsched_event *culprit,
		   struct findings *findings)
{
	struct evs_watchdog *dog = &loop->watchdog;
	u64 now = ktime_get_ns(), turns = progress(loop, ALL_LEVELS & ~EVS_CHECKPOINT);
	bool moved = progress(loop, ALL_LEVELS) != dog->callback.count;
	bool trusted = now - dog->sampled_at < period_of(loop) + TOO_LATE &&
		       evs_loop_state(loop) != EVSCHED_STATE_STOPPED;
	bool running = trusted && culprit;

	if (!trusted) {
		dog->trusted_from = now;
		dog->excused = true;
	}
	check_callback(loop, running, now, findings);
	check_checkpoint(loop,
			 running && (culprit->kind == EVSCHED_JOB || culprit->kind == EVSCHED_TICK),
			 turns, now, findings);
	check_ranks(loop, running, turns != dog->turns, now, findings);
	check_frames(loop, now, findings);

	dog->excused = !trusted;
	dog->sampled_at = now;
	dog->turns = turns;
	dog->runs++;
	dog->alerts += findings->count;
	dog->running = still_needed(loop, moved);
	if (dog->running)
		queue_delayed_work(samplers, &dog->work, delay_of(loop));
}

static void run_watchdog(struct work_struct *work)
{
	struct evs_loop *loop = container_of(work, struct evs_loop, watchdog.work.work);
	struct findings findings = {};
	struct evsched_event culprit;
	struct evs_who who = {};
	bool known = false;

	spin_lock_irq(&loop->lock);
	if (evs_alive(loop)) {
		known = evs_describe_running(loop, &culprit, &who);
		sample(loop, known ? &culprit : NULL, &findings);
	}
	get_pid(who.pid);
	spin_unlock_irq(&loop->lock);

	for (unsigned int i = 0; i < findings.count; i++)
		evs_send_alert(loop, &findings.alerts[i], known ? &culprit : NULL, &who);
	put_pid(who.pid);
}

void evs_init_watchdog(struct evs_loop *loop)
{
	INIT_DELAYED_WORK(&loop->watchdog.work, run_watchdog);
}

void evs_start_watchdog(struct evs_loop *loop)
{
	struct evs_watchdog *dog = &loop->watchdog;

	lockdep_assert_held(&loop->lock);
	dog->running = true;
	dog->quiet = 0;
	dog->sampled_at = ktime_get_ns();
	dog->missed_frames = loop->core.counters.missed_frames;
	dog->callback = (struct evs_stall){ .count = progress(loop, ALL_LEVELS) };
	queue_delayed_work(samplers, &dog->work, delay_of(loop));
}

void evs_retime_watchdog(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	if (loop->watchdog.running)
		mod_delayed_work(samplers, &loop->watchdog.work, delay_of(loop));
}

void evs_excuse(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	loop->watchdog.excused = true;
}

/* The loop is dead, so nothing starts it again. */
void evs_stop_watchdog(struct evs_loop *loop)
{
	cancel_delayed_work_sync(&loop->watchdog.work);
}

/* Unbound, so that a real-time loop that spins does not keep its own watchdog from running. */
int evs_watchdog_init(void)
{
	samplers = alloc_workqueue("evsched", WQ_UNBOUND | WQ_FREEZABLE, 0);
	return samplers ? 0 : -ENOMEM;
}

void evs_watchdog_exit(void)
{
	destroy_workqueue(samplers);
}
