/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A loop in the kernel: the core, and the host's state around it.
 *
 * Lock order:
 *
 *	loop->owner_lock -> the registry's mutex -> loop->memory_lock -> loop->lock
 *	loop->owner_lock -> a watched file's wait queue lock -> loop->lock
 *	the owner's mmap_lock -> loop->memory_lock
 *
 * Nothing under loop->lock sleeps, allocates, copies user memory, polls or wakes a poller.
 * Pollers are woken a moment later, because a loop may watch an epoll that holds them.
 */
#ifndef EVSCHED_LOOP_H
#define EVSCHED_LOOP_H

#include <linux/cred.h>
#include <linux/evsched_netlink.h>
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kref.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/rbtree.h>
#include <linux/sched.h>
#include <linux/wait.h>

#include "core/core.h"
#include "quota.h"
#include "watchdog.h"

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
	struct rb_node node; /* loop->lock */
};

struct evs_loop {
	spinlock_t lock; /* the core, and all below that is not marked otherwise */
	int dead; /* the error that the owner gets from then on */
	bool finished; /* dead, and every item has ended */

	/* The timer's interrupt takes no lock, and writes these four. */
	struct task_struct *sleeper; /* whoever exchanges it for NULL wakes it */
	bool rang;
	u64 rang_at, timer_irqs;

	u64 woken_at, slept_at;
	u64 timer_set; /* the hrtimer's deadline on the loop's clock, or EVS_NEVER; 0 once it rang */
	u64 leased_at;
	struct pid *thread;

	bool had_policy; /* at the last enter; the core ends a policy that does not answer */
	bool readable; /* read without the lock */
	u32 ports, reader_count, probes, watches;
	bool room; /* in the ports' common quota; read without the lock */
	struct evs_reader *readers[EVSCHED_READERS_MAX];
	struct list_head ended_watches;
	u64 sleeps, slept_ns;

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
	u32 mapping_bytes;

	struct mutex memory_lock; /* the core's memory, and these */
	struct address_space mapping; /* its own, so that a part can be unmapped */
	struct page *blank; /* stands in for every gap */
	struct delayed_work shrink;

	struct mutex owner_lock; /* one thread runs, grows or tears down the loop */
	struct kref refs;
	struct list_head link; /* the registry's mutex */
	struct hrtimer timer;
	wait_queue_head_t poll_wait, port_wait;
	struct irq_work wake;
	struct kthread_work urgent_wake; /* in its place on PREEMPT_RT */
	atomic_t to_wake;
};

#define EVS_WAKE_POLLERS 0x1
#define EVS_WAKE_PORTS	 0x2

static inline struct evs_loop *evs_loop_of(struct evs_core *core)
{
	return container_of(core, struct evs_loop, core);
}

static inline const struct evs_who *evs_who_sent(const struct evs_loop *loop,
						 const struct evs_sender *sender)
{
	return sender ? &container_of(sender, struct evs_port_sender, core)->who : &loop->owner;
}

static inline struct evs_loop *evs_get_loop(struct evs_loop *loop)
{
	kref_get(&loop->refs);
	return loop;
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

/* Brings the time and the events up to date, unless the loop is dead. Then its core must not be touched. */
static inline bool evs_accepting(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->lock);
	if (unlikely(loop->dead))
		return false;
	evs_update_time(loop);
	if (unlikely(evs_recorded(&loop->core)))
		evs_take_notes(&loop->core, false);
	return true;
}

/* The same, for all that does more than add an item: the core then has every accepted one. */
static inline bool evs_alive(struct evs_loop *loop)
{
	if (!evs_accepting(loop))
		return false;
	if (unlikely(loop->core.ports.outbox_count))
		evs_close_outboxes(&loop->core);
	return true;
}

/* loop.c */
struct evs_loop *evs_create_loop(const struct cred *cred, const struct evsched_create *config);
void evs_kill_loop(struct evs_loop *loop, int error);
void evs_tear_down(struct evs_loop *loop);
void evs_release_loop(struct evs_loop *loop);
void evs_put_loop(struct evs_loop *loop);

/* memory.c */
int evs_init_memory(struct evs_loop *loop);
void evs_exit_memory(struct evs_loop *loop);
int evs_change_memory(struct evs_loop *loop, int (*change)(struct evs_core *core));
int evs_map_loop(struct evs_loop *loop, struct vm_area_struct *vma);
void evs_plan_shrink(struct evs_loop *loop);
bool evs_reclaim(kuid_t uid);
size_t evs_loop_bytes(const struct evs_loop *loop);

/* registry.c. The lookups return a reference. */
int evs_register_loop(struct evs_loop *loop);
void evs_unregister_loop(struct evs_loop *loop);
struct evs_loop *evs_find_by_name(kuid_t uid, const char *name);
struct evs_loop *evs_find_from(u64 id);
struct evs_loop *evs_find_by_id(u64 id);
int evs_tracer_attached(void);
void evs_tracer_detached(void);
int evs_probe_all(int count);
void evs_update_recording(struct evs_loop *loop);

/* probe.c */
int evs_open_probe(const u64 __user *arg);

/* wake.c */
extern struct kthread_worker *evs_urgent_worker;
int evs_wake_init(void);
void evs_wake_exit(void);
void evs_init_wakeups(struct evs_loop *loop);
void evs_stop_wakeups(struct evs_loop *loop);
void evs_wake(struct evs_loop *loop, int queues);
void evs_pass_on(struct evs_loop *loop);
void evs_arm_timer(struct evs_loop *loop);
void evs_silence_alarm(struct evs_loop *loop);

/* enter.c */
int evs_enter_loop(struct evs_loop *loop, unsigned long flags);
bool evs_relax(struct evs_loop *loop);
enum evsched_state evs_loop_state(struct evs_loop *loop);

/* loop_file.c */
extern const struct file_operations evs_loop_fops;
int evs_check_loop_setting(u32 setting, u64 value);
void evs_set_loop(struct evs_loop *loop, u32 setting, u64 value);
int evs_cancel_in_loop(struct evs_loop *loop, u64 id, bool by_owner);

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

/* reader.c */
extern const struct file_operations evs_reader_fops;
int evs_open_reader(struct evs_loop *loop, const struct cred *cred,
		    const struct evsched_open *request, bool own);
void evs_reader_put(struct evs_reader *reader, const struct evsched_event *event,
		    const struct evs_who *who);
void evs_wake_reader(struct evs_reader *reader);
evs_run_taker evs_run_taker_of(const struct evs_reader *reader);

/* watch.c */
int evs_watch_file(struct evs_loop *loop, const struct evsched_watch *request);
void evs_poll_watches(struct evs_loop *loop);
void evs_reap_watches(struct evs_loop *loop);
size_t evs_watch_bytes(void);

/* main.c */
int evs_open_on(struct evs_loop *loop, const struct cred *cred, unsigned int command,
		const void __user *arg);

#endif
