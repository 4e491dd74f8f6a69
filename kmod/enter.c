// SPDX-License-Identifier: GPL-2.0
/* Running the core for the loop's thread, and putting that to sleep. */
#include <linux/cgroup.h>
#include <linux/sched/signal.h>

#include "loop.h"

/* A pause in a long walk. Says whether the loop is still alive. */
bool evs_relax(struct evs_loop *loop) __must_hold(&loop->lock)
{
	spin_unlock_irq(&loop->lock);
	cond_resched();
	spin_lock_irq(&loop->lock);
	return !loop->dead;
}

/* Who woke the thread, and when. */
static void report_wake(struct evs_loop *loop, u64 deadline)
{
	struct evs_core *core = &loop->core;
	u64 rang_at = READ_ONCE(loop->rang_at) + loop->view.clock_offset;

	if (!loop->woken_at && !loop->timer_set && rang_at >= deadline && rang_at <= core->now)
		evs_emit_loop_event(core, EVSCHED_EV_WAKE, rang_at, deadline);
	else
		evs_emit_loop_event(core, EVSCHED_EV_WAKE, loop->woken_at ?: core->now, 0);
}

static int sleep_once(struct evs_loop *loop) __must_hold(&loop->lock)
{
	struct evs_core *core = &loop->core;
	u64 deadline = core->armed;

	evs_arm_timer(loop);
	evs_pass_on(loop);
	if (signal_pending(current)) {
		/* It may be a stop or a freeze, and what is missed in one is nobody's fault. */
		evs_excuse(loop);
		core->asleep = false;
		return -ERESTARTNOHAND;
	}
	if (unlikely(evs_recorded(core)))
		evs_emit_loop_event(core, EVSCHED_EV_SLEEP, 0, 0);
	WRITE_ONCE(core->shared->running, 0);
	loop->woken_at = 0;
	loop->slept_at = core->is_virtual ? ktime_get_ns() : core->now;
	loop->sleeps++;

	__set_current_state(TASK_INTERRUPTIBLE);
	/* A full barrier. The timer's interrupt sees the sleeper, or this sees that it rang. */
	xchg(&loop->sleeper, current);
	spin_unlock_irq(&loop->lock);
	if (READ_ONCE(loop->rang))
		__set_current_state(TASK_RUNNING);
	else
		schedule();
	spin_lock_irq(&loop->lock);

	WRITE_ONCE(loop->sleeper, NULL);
	core->asleep = false;
	evs_silence_alarm(loop);
	if (!evs_alive(loop))
		return 0;
	loop->slept_ns += (core->is_virtual ? ktime_get_ns() : core->now) - loop->slept_at;
	if (unlikely(evs_recorded(core)))
		report_wake(loop, deadline);
	return 0;
}

static int take_steps(struct evs_loop *loop, u32 flags) __must_hold(&loop->lock)
{
	for (;;) {
		enum evs_step step = evs_step(&loop->core, flags);

		if (likely(step == EVS_STEP_DONE))
			return 0;
		if (step == EVS_STEP_SLEEP) {
			int error = sleep_once(loop);

			if (error)
				return error;
			/* The thread may be its own reader, and must get to see what woke it. */
			if (loop->reader_count)
				flags |= EVSCHED_ENTER_NOWAIT;
		} else if (step == EVS_STEP_POLL) {
			spin_unlock_irq(&loop->lock);
			evs_poll_watches(loop);
			spin_lock_irq(&loop->lock);
			evs_alive(loop);
		} else {
			evs_relax(loop);
			evs_alive(loop);
		}
		if (unlikely(loop->dead))
			return loop->dead;
	}
}

/* All progress is in the ring indices, so a restart takes nothing twice. */
__flatten int evs_enter_loop(struct evs_loop *loop, unsigned long flags)
{
	struct evs_core *core = &loop->core;
	int error;

	lockdep_assert_held(&loop->owner_lock);
	if (flags > EVSCHED_ENTER_FLAGS)
		return -EINVAL;

	spin_lock_irq(&loop->lock);
	if (unlikely(loop->thread != task_pid(current))) {
		put_pid(loop->thread);
		loop->thread = get_pid(task_pid(current));
	}
	if (unlikely(core->settings[EVSCHED_SET_POLICY] != loop->had_policy)) {
		loop->had_policy = !loop->had_policy;
		evs_update_recording(loop);
	}
	if (likely(!(flags & EVSCHED_ENTER_INSIDE)))
		evs_silence_alarm(loop);
	error = evs_alive(loop) ? evs_enter(core, flags) : loop->dead;
	if (likely(!error))
		error = take_steps(loop, flags);
	if (likely(!error)) {
		if (likely(!(flags & EVSCHED_ENTER_INSIDE)))
			loop->leased_at = core->now;
		evs_arm_timer(loop);
		evs_pass_on(loop);
		if (unlikely(!loop->watchdog.running))
			evs_start_watchdog(loop);
	}
	spin_unlock_irq(&loop->lock);

	if (unlikely(error == -EPROTO))
		evs_kill_loop(loop, error);
	return error;
}

static bool is_stopped(struct pid *thread)
{
	struct task_struct *task;
	bool stopped;

	rcu_read_lock();
	task = pid_task(thread, PIDTYPE_PID);
	stopped = task && (task_is_stopped_or_traced(task) || cgroup_task_frozen(task) ||
			   READ_ONCE(task->__state) & TASK_FROZEN);
	rcu_read_unlock();
	return stopped;
}

enum evsched_state evs_loop_state(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	if (is_stopped(loop->thread))
		return EVSCHED_STATE_STOPPED;
	if (loop->core.asleep)
		return EVSCHED_STATE_SLEEPING;
	return READ_ONCE(loop->core.shared->running) ? EVSCHED_STATE_RUNNING :
						       EVSCHED_STATE_OUTSIDE;
}
