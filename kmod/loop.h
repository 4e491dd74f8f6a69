/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A loop in the kernel: the core, and the host's state around it.
 *
 * Lock order:
 *
 *	loop->owner_lock -> the registry's mutex -> loop->lock
 *	loop->owner_lock -> a watched file's wait queue lock -> loop->lock
 *
 * Nothing under loop->lock sleeps, allocates, copies user memory, polls or wakes a wait queue.
 * Our own wait queues are woken from irq_work, because a loop may watch an epoll that holds them.
 */
#ifndef EVSCHED_LOOP_H
#define EVSCHED_LOOP_H

#include <linux/cred.h>
#include <linux/evsched_netlink.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/sched.h>
#include <linux/wait.h>

#include "core/core.h"
#include "quota.h"
#include "watchdog.h"

#define EVS_SHARED_PAGES DIV_ROUND_UP(sizeof(struct evsched_shared), PAGE_SIZE)

/* A process, in kernel terms; each receiver gets it translated. */
struct evs_who {
	struct pid *pid;
	kuid_t uid;
};

/* How a receiver sees processes and time. Whoever keeps a view pins its namespaces. */
struct evs_view {
	struct pid_namespace *pid_ns;
	struct user_namespace *user_ns;
	s64 clock_offset;
};

struct evs_port_sender {
	struct evs_sender core;
	struct evs_who who;
	s64 shift; /* from its clock to the loop's */
	struct evs_port *port;
	struct evs_outbox *outbox; /* loop->lock; it is one of the users */
	struct list_head link; /* loop->lock */
};

struct evs_loop {
	spinlock_t lock; /* the core, and all below that is not marked otherwise */
	int dead; /* the error that the owner gets from then on */
	bool finished; /* dead, and every item has ended */

	struct task_struct *sleeper; /* to be woken, once */
	bool asleep;
	u64 woken_at, woken_for, slept_at;
	u64 timer_set; /* the hrtimer's deadline on the loop's clock, or EVS_NEVER */
	u64 leased_at;
	struct pid *thread;

	bool had_policy; /* at the last enter; the core ends a policy that does not answer */
	bool readable; /* read without the lock */
	u32 ports, reader_count, watches;
	u32 room; /* for ports; read without the lock */
	u32 room_wanted; /* the least that a blocked sender needs */
	u32 drained; /* the core's count, when the ports' waiters last heard */
	struct evs_reader *readers[EVSCHED_READERS_MAX];
	struct list_head ended_watches;
	u64 enters, sleeps, slept_ns, timer_irqs;

	struct evs_core core;
	struct evs_watchdog watchdog;

	/* Fixed at creation. */
	u64 id;
	char name[EVSCHED_LABEL_SIZE];
	char comm[TASK_COMM_LEN];
	struct evs_who owner;
	struct evs_view view;
	const struct cred *cred;
	fl_owner_t files; /* only compared */
	struct evs_quota *quota;
	u32 max_watches;
	void *tables;
	size_t tables_size;
	struct page *pages[EVS_SHARED_PAGES];

	struct mutex owner_lock; /* one thread runs, grows or tears down the loop */
	struct kref refs;
	struct list_head link; /* the registry's mutex */
	struct hrtimer timer;
	wait_queue_head_t poll_wait, port_wait;
	struct irq_work
		wake; /* one for both queues: on PREEMPT_RT each costs a close a grace period */
	atomic_t to_wake;
};

#define EVS_WAKE_POLLERS 0x1
#define EVS_WAKE_PORTS	 0x2

static inline void evs_wake(struct evs_loop *loop, int queues)
{
	/* Claiming the work is a full barrier, so whichever run of it comes next sees this. */
	atomic_or(queues, &loop->to_wake);
	irq_work_queue(&loop->wake);
}

static inline struct evs_loop *evs_loop_of(struct evs_core *core)
{
	return container_of(core, struct evs_loop, core);
}

static inline const struct evs_who *evs_who_sent(const struct evs_loop *loop,
						 const struct evs_sender *sender)
{
	return sender ? &container_of(sender, struct evs_port_sender, core)->who : &loop->owner;
}

/* The core keeps time as the owner's namespace sees it. */
static inline void evs_update_time(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	evs_set_time(&loop->core, ktime_get_ns() + loop->view.clock_offset);
}

/* A time of the loop's, as a receiver sees it. */
static inline u64 evs_time_in(const struct evs_loop *loop, u64 time, const struct evs_view *view)
{
	s64 shift = view->clock_offset - loop->view.clock_offset;

	return likely(!shift) || loop->core.is_virtual ? time : evs_shifted(time, shift);
}

/* Brings the time up to date, unless the loop is dead. Then its core must not be touched. */
static inline bool evs_accepting(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	if (unlikely(loop->dead))
		return false;
	evs_update_time(loop);
	return true;
}

/* The same, for all that does more than add an item: the core then has every accepted one. */
static inline bool evs_alive(struct evs_loop *loop)
{
	if (!evs_accepting(loop))
		return false;
	if (unlikely(loop->core.outbox_count))
		evs_close_outboxes(&loop->core);
	return true;
}

/* loop.c */
struct evs_loop *evs_create_loop(const struct cred *cred, const struct evsched_create *config);
void evs_kill_loop(struct evs_loop *loop, int error);
void evs_tear_down(struct evs_loop *loop);
void evs_release_loop(struct evs_loop *loop);
void evs_put_loop(struct evs_loop *loop);
int evs_grow(struct evs_loop *loop, unsigned long wanted);
int evs_fill_reserve(struct evs_loop *loop);
size_t evs_loop_bytes(const struct evs_loop *loop);

/* registry.c. The lookups return a reference. */
int evs_register_loop(struct evs_loop *loop);
void evs_unregister_loop(struct evs_loop *loop);
struct evs_loop *evs_find_by_name(kuid_t uid, const char *name);
struct evs_loop *evs_find_from(u64 id);
struct evs_loop *evs_find_by_id(u64 id);
int evs_tracer_attached(void);
void evs_tracer_detached(void);
int evs_item_tracer_attached(void);
void evs_item_tracer_detached(void);
bool evs_items_traced(void);
void evs_update_observed(struct evs_loop *loop);

/* enter.c */
void evs_init_wakeups(struct evs_loop *loop);
void evs_pass_on(struct evs_loop *loop);
int evs_enter_loop(struct evs_loop *loop, unsigned long flags);
int evs_report_start(struct evs_loop *loop, unsigned long flags);
bool evs_relax(struct evs_loop *loop);
enum evsched_state evs_loop_state(struct evs_loop *loop);

/* loop_file.c */
extern const struct file_operations evs_loop_fops;
bool evs_count_items(struct evs_loop *loop, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS]);
int evs_check_loop_setting(u32 setting, u64 value);
void evs_set_loop(struct evs_loop *loop, u32 setting, u64 value);
int evs_cancel_in_loop(struct evs_loop *loop, u32 cursor, struct evs_cancel *request);

/* event.c */
struct evs_view evs_current_view(const struct cred *cred);
void evs_translate(const struct evs_loop *loop, struct evsched_event *event,
		   const struct evs_who *who, const struct evs_view *view);
bool evs_policy_attached(void);
bool evs_describe_running(struct evs_loop *loop, struct evsched_event *event, struct evs_who *who);

/* port.c */
extern const struct file_operations evs_port_fops;
int evs_open_port(struct evs_loop *loop, u32 flags);
struct evs_port_sender *evs_current_sender(struct evs_port *port);

/* outbox.c */
int evs_map_outbox(struct evs_loop *loop, struct evs_port *port, struct vm_area_struct *vma);
bool evs_uid_is_fixed(void);

/* reader.c */
extern const struct file_operations evs_reader_fops;
int evs_open_reader(struct evs_loop *loop, const struct cred *cred, u32 flags, u32 bytes);
void evs_reader_put(struct evs_reader *reader, const struct evsched_event *event,
		    const struct evs_who *who);
void evs_wake_reader(struct evs_reader *reader);

/* watch.c */
int evs_watch_file(struct evs_loop *loop, const struct evsched_watch *request);
void evs_poll_watches(struct evs_loop *loop);
void evs_reap_watches(struct evs_loop *loop);
size_t evs_watch_bytes(void);

/* main.c */
int evs_open_on(struct evs_loop *loop, const struct cred *cred, unsigned int command,
		const void __user *arg);

#endif
