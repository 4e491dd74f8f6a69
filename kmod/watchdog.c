// SPDX-License-Identifier: GPL-2.0
/*
 * The watchdog samples the counts that the library publishes, so it sees into a lease and into a
 * hang at no cost to a callback. Every duration that it reports is a lower bound. It runs only
 * while the loop does.
 */
#include "compat.h"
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

/* At a tick of the scheduler, if those come often enough, so that it needs no interrupt of its own. */
static void plan_sample(struct evs_loop *loop)
{
	u64 period = period_of(loop), time = ktime_get_ns() + period;

	if (period >= TICK_NSEC)
		time = div_u64(time + TICK_NSEC / 2, TICK_NSEC) * TICK_NSEC;
	hrtimer_start(&loop->watchdog.timer, time, HRTIMER_MODE_ABS_HARD);
}

static void note_priority(struct evs_loop *loop)
{
	const struct task_struct *task;

	rcu_read_lock();
	task = pid_task(loop->thread, PIDTYPE_PID);
	WRITE_ONCE(loop->watchdog.urgent, task && READ_ONCE(task->normal_prio) < MAX_RT_PRIO);
	rcu_read_unlock();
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

	if (core->is_virtual || !core->lease_count || READ_ONCE(core->shared->lease_head) != 1 ||
	    READ_ONCE(core->shared->current_slot) - READ_ONCE(core->shared->base) !=
		    READ_ONCE(core->shared->lease[0]) ||
	    core->held & EVS_UP_TO(core->picked))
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
		waiting |= EVS_BIT(core->picked);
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
static bool still_needed(struct evs_loop *loop, u64 steps)
{
	struct evs_watchdog *dog = &loop->watchdog;
	bool running = READ_ONCE(loop->core.shared->running);

	if (steps || running) {
		dog->quiet = 0;
		/*
		 * What lies in the submission ring has to come in, to be seen starving. And a loop
		 * that has slowed down must not go on sharing a stamp from when it was busy.
		 */
		if (evs_has_submissions(&loop->core) || (running && steps < EVSCHED_WINDOW_SLOTS))
			evs_ask_for_enter(&loop->core);
		return true;
	}
	/* A run needs no enter, so ask for one. A run that has just begun shows in the next sample. */
	if (!(loop->core.status & EVS_SYNC)) {
		evs_show(&loop->core, EVS_SYNC | EVSCHED_STATUS_STAMP);
		return true;
	}
	return ++dog->quiet < QUIET_SAMPLES;
}

static void sample(struct evs_loop *loop, const struct evsched_event *culprit,
		   struct findings *findings)
{
	struct evs_watchdog *dog = &loop->watchdog;
	u64 now = ktime_get_ns(), turns = progress(loop, ALL_LEVELS & ~EVS_CHECKPOINT);
	u64 steps = progress(loop, ALL_LEVELS) - dog->callback.count;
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
	note_priority(loop);
	dog->running = still_needed(loop, steps);
	if (dog->running)
		plan_sample(loop);
}

static void run_watchdog(struct evs_loop *loop)
{
	struct findings findings = {};
	struct evsched_event culprit;
	struct evs_who who = {};
	bool known = false;

	spin_lock_irq(&loop->lock);
	if (evs_alive(loop)) {
		known = evs_describe_running(loop, &culprit, &who);
		sample(loop, known ? &culprit : NULL, &findings);
		/* A loop that is stuck in a callback has not come back to do this. */
		evs_call_sender(&loop->core);
		evs_plan_shrink(loop);
	}
	get_pid(who.pid);
	spin_unlock_irq(&loop->lock);

	for (unsigned int i = 0; i < findings.count; i++)
		evs_send_alert(loop, &findings.alerts[i], known ? &culprit : NULL, &who);
	put_pid(who.pid);
}

static void run_work(struct work_struct *work)
{
	run_watchdog(container_of(work, struct evs_loop, watchdog.work));
}

static void run_urgent_work(struct kthread_work *work)
{
	run_watchdog(container_of(work, struct evs_loop, watchdog.urgent_work));
}

/* A real-time loop that spins would keep an ordinary worker off its CPU. */
static enum hrtimer_restart sample_due(struct hrtimer *timer)
{
	struct evs_watchdog *dog = container_of(timer, struct evs_watchdog, timer);
	const struct evs_loop *loop = container_of(dog, struct evs_loop, watchdog);

	/* The thread may have become one since the last sample. */
	if (READ_ONCE(dog->urgent) ||
	    (task_pid(current) == READ_ONCE(loop->thread) && current->prio < MAX_RT_PRIO))
		kthread_queue_work(evs_urgent_worker, &dog->urgent_work);
	else
		queue_work(samplers, &dog->work);
	return HRTIMER_NORESTART;
}

void evs_init_watchdog(struct evs_loop *loop)
{
	hrtimer_setup(&loop->watchdog.timer, sample_due, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	INIT_WORK(&loop->watchdog.work, run_work);
	kthread_init_work(&loop->watchdog.urgent_work, run_urgent_work);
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
	note_priority(loop);
	plan_sample(loop);
}

void evs_retime_watchdog(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	if (loop->watchdog.running)
		plan_sample(loop);
}

void evs_excuse(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	loop->watchdog.excused = true;
}

/* The loop is dead, so nothing starts it again. */
void evs_stop_watchdog(struct evs_loop *loop)
{
	hrtimer_cancel(&loop->watchdog.timer);
	cancel_work_sync(&loop->watchdog.work);
	kthread_cancel_work_sync(&loop->watchdog.urgent_work);
}

int evs_watchdog_init(void)
{
	samplers = alloc_workqueue("evsched", WQ_UNBOUND | WQ_FREEZABLE, 0);
	return samplers ? 0 : -ENOMEM;
}

void evs_watchdog_exit(void)
{
	destroy_workqueue(samplers);
}
