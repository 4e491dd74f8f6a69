// SPDX-License-Identifier: GPL-2.0
/* Waking a loop's thread and its pollers, on time also under a real-time loop on PREEMPT_RT. */
#include <uapi/linux/sched/types.h>

#include "compat.h"
#include "loop.h"

/* Above every real-time loop. Its work is short, and there only for such loops or on PREEMPT_RT. */
struct kthread_worker *evs_urgent_worker;

void evs_wake(struct evs_loop *loop, int queues)
{
	/* Queueing the work is a full barrier, so whichever run of it comes next sees this. */
	atomic_or(queues, &loop->to_wake);
	/* There, irq_work that may take a lock runs in a thread of the lowest real-time priority. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		kthread_queue_work(evs_urgent_worker, &loop->urgent_wake);
	else
		irq_work_queue(&loop->wake);
}

static void wake_sleeper(struct evs_loop *loop)
{
	/* The task is freed a grace period after it has left, and both callers are RCU readers. */
	struct task_struct *sleeper = xchg(&loop->sleeper, NULL);

	if (sleeper)
		wake_up_process(sleeper);
}

/* Tells whoever waits of what has changed in the core. */
void evs_pass_on(struct evs_loop *loop)
{
	const struct evs_core *core = &loop->core;
	bool due = evs_due(core);

	lockdep_assert_held(&loop->lock);
	if (READ_ONCE(loop->sleeper) && (due || core->kicked)) {
		loop->woken_at = core->now;
		wake_sleeper(loop);
	}
	if (due != loop->readable) {
		WRITE_ONCE(loop->readable, due);
		if (due && wq_has_sleeper(&loop->poll_wait))
			evs_wake(loop, EVS_WAKE_POLLERS);
	}
	if (loop->room != !!evs_room(core)) {
		/* The room first: a poller that is not yet on the queue must find it. */
		WRITE_ONCE(loop->room, !loop->room);
		if (loop->room && wq_has_sleeper(&loop->port_wait))
			evs_wake(loop, EVS_WAKE_PORTS);
	}
}

/* In the interrupt itself, on PREEMPT_RT too, and so without the loop's lock. */
static enum hrtimer_restart deadline_passed(struct hrtimer *timer)
{
	struct evs_loop *loop = container_of(timer, struct evs_loop, timer);

	WRITE_ONCE(loop->core.shared->alarm, EVS_ENTER);
	/* A stale answer costs one event its exact time. */
	if (unlikely(data_race(evs_recorded(&loop->core))))
		WRITE_ONCE(loop->rang_at, ktime_get_ns());
	WRITE_ONCE(loop->timer_irqs, loop->timer_irqs + 1);
	/* Pairs with evs_silence_alarm(), which must not clear the alarm before it is set. */
	smp_store_release(&loop->rang, true);
	wake_sleeper(loop);
	/* Pairs with the barrier in loop_poll(). */
	if (wq_has_sleeper(&loop->poll_wait))
		evs_wake(loop, EVS_WAKE_POLLERS);
	return HRTIMER_NORESTART;
}

/* Precedes an enter's reading of the clock, which then shows whatever the alarm was for. */
void evs_silence_alarm(struct evs_loop *loop)
{
	/* Pairs with the release in deadline_passed(). */
	if (likely(!smp_load_acquire(&loop->rang)))
		return;
	WRITE_ONCE(loop->rang, false);
	/* Should the timer ring again just now, the clock is read after that. */
	smp_store_mb(loop->core.shared->alarm, 0);
	loop->timer_set = 0;
}

/* Only an enter arms the timer, so a busy or stopped owner takes one interrupt and no more. */
void evs_arm_timer(struct evs_loop *loop)
{
	u64 deadline = loop->core.armed;

	if (deadline == loop->timer_set || loop->core.is_virtual)
		return;
	loop->timer_set = deadline;
	if (deadline != EVS_NEVER)
		hrtimer_start(&loop->timer, evs_shifted(deadline, -loop->view.clock_offset),
			      HRTIMER_MODE_ABS_HARD);
	else if (hrtimer_is_queued(&loop->timer))
		hrtimer_try_to_cancel(&loop->timer);
}

static void wake_pollers(struct evs_loop *loop)
{
	int queues = atomic_xchg(&loop->to_wake, 0);

	if (queues & EVS_WAKE_POLLERS)
		wake_up_all(&loop->poll_wait);
	if (queues & EVS_WAKE_PORTS)
		wake_up_all(&loop->port_wait);
}

static void wake_from_irq(struct irq_work *work)
{
	wake_pollers(container_of(work, struct evs_loop, wake));
}

static void wake_from_worker(struct kthread_work *work)
{
	wake_pollers(container_of(work, struct evs_loop, urgent_wake));
}

void evs_init_wakeups(struct evs_loop *loop)
{
	hrtimer_setup(&loop->timer, deadline_passed, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	loop->timer_set = EVS_NEVER;
	init_waitqueue_head(&loop->poll_wait);
	init_waitqueue_head(&loop->port_wait);
	init_irq_work(&loop->wake, wake_from_irq);
	kthread_init_work(&loop->urgent_wake, wake_from_worker);
}

void evs_stop_wakeups(struct evs_loop *loop)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		kthread_cancel_work_sync(&loop->urgent_wake);
	else
		irq_work_sync(&loop->wake);
}

int __init evs_wake_init(void)
{
	const struct sched_attr highest = { .sched_policy = SCHED_FIFO,
					    .sched_priority = MAX_RT_PRIO - 1 };

	evs_urgent_worker = kthread_create_worker(KTW_FREEZABLE, "evsched-urgent");
	if (IS_ERR(evs_urgent_worker))
		return PTR_ERR(evs_urgent_worker);
	sched_setattr_nocheck(evs_urgent_worker->task, &highest);
	/* From Linux 6.14 on, a new worker does not start by itself. */
	wake_up_process(evs_urgent_worker->task);
	return 0;
}

void evs_wake_exit(void)
{
	kthread_destroy_worker(evs_urgent_worker);
}
