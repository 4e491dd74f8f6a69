// SPDX-License-Identifier: GPL-2.0
/* Running the core for the loop's thread, putting that to sleep, and waking it and its pollers. */
#include <linux/cgroup.h>
#include <linux/sched/signal.h>

#include "compat.h"
#include "loop.h"

static void wake_sleeper(struct evs_loop *loop, u64 deadline)
{
	if (unlikely(loop->core.observed) && !loop->dead)
		evs_update_time(loop);
	loop->woken_at = loop->core.now;
	loop->woken_for = deadline;
	wake_up_process(loop->sleeper);
	loop->sleeper = NULL;
}

/* Wakes the ports' waiters if one of them has what it waits for: some room, or nothing pending. */
static void tell_ports(struct evs_loop *loop)
{
	u32 room = evs_room(&loop->core);
	bool wake = (room && !loop->room) || room >= loop->room_wanted ||
		    loop->core.drained != loop->drained;

	/* The room first: a poller that is not yet on the queue must find it. */
	WRITE_ONCE(loop->room, room);
	if (!wake)
		return;
	loop->room_wanted = U32_MAX;
	loop->drained = loop->core.drained;
	if (wq_has_sleeper(&loop->port_wait))
		evs_wake(loop, EVS_WAKE_PORTS);
}

/* Tells whoever waits of what has changed in the core. */
void evs_pass_on(struct evs_loop *loop)
{
	const struct evs_core *core = &loop->core;
	bool due = evs_due(core);

	lockdep_assert_held(&loop->lock);
	if (loop->sleeper && (due || core->kicked))
		wake_sleeper(loop, 0);

	if (due != loop->readable) {
		WRITE_ONCE(loop->readable, due);
		if (due && wq_has_sleeper(&loop->poll_wait))
			evs_wake(loop, EVS_WAKE_POLLERS);
	}
	if (core->outside_id)
		tell_ports(loop);
}

static enum hrtimer_restart deadline_passed(struct hrtimer *timer)
{
	struct evs_loop *loop = container_of(timer, struct evs_loop, timer);
	unsigned long flags;

	spin_lock_irqsave(&loop->lock, flags);
	/* An enter may have moved or cancelled the deadline while this waited for the lock. */
	if (!loop->dead && loop->timer_set != EVS_NEVER && !hrtimer_is_queued(timer)) {
		evs_deadline_passed(&loop->core);
		if (loop->sleeper)
			wake_sleeper(loop, loop->timer_set);
		loop->timer_set = EVS_NEVER;
		loop->timer_irqs++;
		evs_pass_on(loop);
	}
	spin_unlock_irqrestore(&loop->lock, flags);
	return HRTIMER_NORESTART;
}

static void wake_waiters(struct irq_work *work)
{
	struct evs_loop *loop = container_of(work, struct evs_loop, wake);
	int queues = atomic_xchg(&loop->to_wake, 0);

	if (queues & EVS_WAKE_POLLERS)
		wake_up_all(&loop->poll_wait);
	if (queues & EVS_WAKE_PORTS)
		wake_up_all(&loop->port_wait);
}

void evs_init_wakeups(struct evs_loop *loop)
{
	hrtimer_setup(&loop->timer, deadline_passed, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	loop->timer_set = EVS_NEVER;
	init_waitqueue_head(&loop->poll_wait);
	init_waitqueue_head(&loop->port_wait);
	init_irq_work(&loop->wake, wake_waiters);
}

/* Only an enter arms the timer, so a busy or stopped owner takes one interrupt and no more. */
static void arm_timer(struct evs_loop *loop)
{
	u64 deadline = loop->core.armed;

	if (deadline == loop->timer_set || loop->core.is_virtual)
		return;
	loop->timer_set = deadline;
	if (deadline == EVS_NEVER)
		hrtimer_try_to_cancel(&loop->timer);
	else
		hrtimer_start(&loop->timer, evs_shifted(deadline, -loop->view.clock_offset),
			      HRTIMER_MODE_ABS);
}

/* A pause in a long walk. Says whether the loop is still alive. */
bool evs_relax(struct evs_loop *loop) __must_hold(&loop->lock)
{
	spin_unlock_irq(&loop->lock);
	cond_resched();
	spin_lock_irq(&loop->lock);
	return !loop->dead;
}

static int sleep_once(struct evs_loop *loop) __must_hold(&loop->lock)
{
	struct evs_core *core = &loop->core;
	bool woken;

	arm_timer(loop);
	evs_pass_on(loop);
	if (signal_pending(current)) {
		/* It may be a stop or a freeze, and what is missed in one is nobody's fault. */
		evs_excuse(loop);
		return -ERESTARTNOHAND;
	}
	if (unlikely(core->observed))
		evs_emit_loop_event(core, EVSCHED_EV_SLEEP, 0, 0);
	WRITE_ONCE(core->shared->running, 0);
	loop->sleeper = current;
	loop->asleep = true;
	loop->slept_at = core->is_virtual ? ktime_get_ns() : core->now;
	loop->sleeps++;

	__set_current_state(TASK_INTERRUPTIBLE);
	spin_unlock_irq(&loop->lock);
	schedule();
	spin_lock_irq(&loop->lock);

	woken = !loop->sleeper;
	loop->sleeper = NULL;
	loop->asleep = false;
	if (!evs_alive(loop))
		return 0;
	loop->slept_ns += (core->is_virtual ? ktime_get_ns() : core->now) - loop->slept_at;
	if (unlikely(core->observed))
		evs_emit_loop_event(core, EVSCHED_EV_WAKE, woken ? loop->woken_at : core->now,
				    woken ? loop->woken_for : 0);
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
			if (loop->core.observed)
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
		evs_update_observed(loop);
	}
	error = evs_alive(loop) ? evs_enter(core, flags) : loop->dead;
	if (likely(!error))
		error = take_steps(loop, flags);
	if (likely(!error)) {
		loop->enters++;
		loop->leased_at = core->now;
		arm_timer(loop);
		evs_pass_on(loop);
		if (unlikely(!loop->watchdog.running))
			evs_start_watchdog(loop);
	}
	spin_unlock_irq(&loop->lock);

	if (unlikely(error == -EPROTO))
		evs_kill_loop(loop, error);
	return error;
}

__flatten int evs_report_start(struct evs_loop *loop, unsigned long flags)
{
	int error;

	spin_lock_irq(&loop->lock);
	error = evs_alive(loop) ? evs_start_from_pool(&loop->core, flags) : loop->dead;
	spin_unlock_irq(&loop->lock);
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
	if (loop->asleep)
		return EVSCHED_STATE_SLEEPING;
	return READ_ONCE(loop->core.shared->running) ? EVSCHED_STATE_RUNNING :
						       EVSCHED_STATE_OUTSIDE;
}
