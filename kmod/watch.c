// SPDX-License-Identifier: GPL-2.0
/* Watched files: on their wait queues, so that a wake-up is stamped while the loop is busy. */
#include <linux/file.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "loop.h"

/* A terminal, or a FIFO that is open both ways, has one for reading and one for writing. */
#define MAX_QUEUES 2
/* Past so many other waiters on a queue, one of them is taken to be this loop's. */
#define MAX_NEIGHBOURS 256

#define ALL_EVENTS (EPOLLIN | EPOLLOUT | EPOLLPRI | EPOLLRDHUP | EPOLLERR | EPOLLHUP)

struct evs_file_watch {
	struct evs_watch core; /* loop->lock, but for revents, which is the owner's */
	struct evs_loop *loop;
	struct file *file;
	__poll_t events; /* read without the lock */
	bool vsync;
	struct list_head ended; /* loop->lock */
	struct evs_hook {
		wait_queue_entry_t entry;
		wait_queue_head_t *queue; /* NULL if unused, or once it has died */
	} waiters[MAX_QUEUES];
};

struct joining {
	poll_table table;
	struct evs_file_watch *watch;
	unsigned int queues;
};

size_t evs_watch_bytes(void)
{
	return sizeof(struct evs_file_watch);
}

static __always_inline void wake(struct evs_file_watch *watch, bool broken)
{
	struct evs_loop *loop = watch->loop;
	unsigned long flags;

	spin_lock_irqsave(&loop->lock, flags);
	watch->core.broken |= broken;
	if (watch->core.item && evs_accepting(loop)) {
		if (unlikely(watch->vsync))
			evs_vsync(&loop->core);
		evs_wake_watch(&loop->core, &watch->core);
		/* A loop that has something due already is awake, and its pollers know. */
		if (!loop->readable)
			evs_pass_on(loop);
	}
	spin_unlock_irqrestore(&loop->lock, flags);
}

/* In any context, under the queue's lock. Some files pass no events. */
static int woken(wait_queue_entry_t *entry, unsigned int mode, int sync, void *key)
{
	struct evs_hook *waiter = container_of(entry, struct evs_hook, entry);
	struct evs_file_watch *watch = entry->private;
	__poll_t events = key_to_poll(key);

	if (unlikely(events & POLLFREE)) {
		wake(watch, true);
		list_del_init(&entry->entry);
		/* Pairs with leave_queues(), which may free the watch as soon as it sees this. */
		smp_store_release(&waiter->queue, NULL);
	} else if (!events || events & READ_ONCE(watch->events)) {
		wake(watch, false);
	}
	return 0;
}

static bool has_twin(struct evs_file_watch *watch, wait_queue_head_t *queue)
{
	const wait_queue_entry_t *entry;
	unsigned int seen = 0;
	unsigned long flags;
	bool found = false;

	spin_lock_irqsave(&queue->lock, flags);
	list_for_each_entry(entry, &queue->head, entry) {
		const struct evs_file_watch *other = entry->private;

		found = ++seen > MAX_NEIGHBOURS ||
			(entry->func == woken && other->loop == watch->loop);
		if (found)
			break;
	}
	spin_unlock_irqrestore(&queue->lock, flags);
	return found;
}

static void join_queue(struct file *file, wait_queue_head_t *queue, poll_table *table)
{
	struct joining *joining = container_of(table, struct joining, table);
	struct evs_file_watch *watch = joining->watch;
	struct evs_hook *waiter;

	for (unsigned int i = 0; i < MAX_QUEUES; i++)
		if (READ_ONCE(watch->waiters[i].queue) == queue)
			return;
	if (joining->queues++ >= MAX_QUEUES)
		return;
	watch->core.twin |= has_twin(watch, queue);
	waiter = &watch->waiters[joining->queues - 1];
	init_waitqueue_func_entry(&waiter->entry, woken);
	waiter->entry.private = watch;
	waiter->queue = queue;
	add_wait_queue(queue, &waiter->entry);
}

static void leave_queues(struct evs_file_watch *watch)
{
	/* A queue that sends POLLFREE is freed only after a grace period. */
	rcu_read_lock();
	for (unsigned int i = 0; i < MAX_QUEUES; i++) {
		/* Pairs with the release in woken(). */
		wait_queue_head_t *queue = smp_load_acquire(&watch->waiters[i].queue);

		if (queue)
			remove_wait_queue(queue, &watch->waiters[i].entry);
	}
	rcu_read_unlock();
}

static __poll_t poll_file(const struct evs_file_watch *watch)
{
	poll_table table = { ._key = watch->events };

	return vfs_poll(watch->file, &table) & watch->events;
}

/* A poll method may sleep or depend on its caller, so only the loop's own thread calls one. */
void evs_poll_watches(struct evs_loop *loop)
{
	lockdep_assert_held(&loop->owner_lock);
	for (u32 i = 0; i < loop->core.poll_count; i++) {
		struct evs_watch *watch = loop->core.polls[i];
		__poll_t events = poll_file(container_of(watch, struct evs_file_watch, core));

		watch->revents = events ? mangle_poll(events) : 0;
	}
}

static void free_watch(struct evs_file_watch *watch)
{
	struct evs_quota *quota = watch->loop->quota;

	leave_queues(watch);
	fput(watch->file);
	evs_free(quota, EVS_BYTES, watch, sizeof(*watch));
	evs_uncharge(quota, EVS_WATCHES, 1);
}

void evs_host_watch_ended(struct evs_core *core, struct evs_watch *ended)
{
	struct evs_loop *loop = evs_loop_of(core);

	list_add(&container_of(ended, struct evs_file_watch, core)->ended, &loop->ended_watches);
	loop->watches--;
}

static void take_events(struct evs_file_watch *watch)
{
	WRITE_ONCE(watch->events, demangle_poll(watch->core.events) | EPOLLERR | EPOLLHUP);
}

void evs_host_watch_changed(struct evs_core *core, struct evs_watch *watch, bool events)
{
	take_events(container_of(watch, struct evs_file_watch, core));
}

void evs_reap_watches(struct evs_loop *loop)
{
	struct evs_file_watch *watch, *next;
	LIST_HEAD(ended);

	lockdep_assert_held(&loop->owner_lock);
	spin_lock_irq(&loop->lock);
	list_splice_init(&loop->ended_watches, &ended);
	spin_unlock_irq(&loop->lock);
	list_for_each_entry_safe(watch, next, &ended, ended) {
		free_watch(watch);
		cond_resched();
	}
}

static int check_file(struct file *file)
{
	if (file->f_op == &evs_loop_fops || file->f_op == &evs_port_fops ||
	    file->f_op == &evs_reader_fops)
		return -ELOOP;
	return file_can_poll(file) ? 0 : -EPERM;
}

/* Takes over the reference to the file, if it succeeds. */
static struct evs_file_watch *new_watch(struct evs_loop *loop, struct file *file,
					const struct evsched_watch *request)
{
	struct evs_file_watch *watch;

	if (READ_ONCE(loop->watches) >= loop->max_watches ||
	    evs_charge(loop->quota, EVS_WATCHES, 1))
		return ERR_PTR(-ENOSPC);
	watch = evs_alloc(loop->quota, EVS_BYTES, sizeof(*watch));
	if (IS_ERR(watch)) {
		evs_uncharge(loop->quota, EVS_WATCHES, 1);
		return watch;
	}
	watch->loop = loop;
	watch->file = file;
	watch->core.events = request->events;
	take_events(watch);
	watch->vsync = request->flags & EVSCHED_WATCH_VSYNC;
	return watch;
}

static int start_watch(struct evs_file_watch *watch, const struct evsched_watch *request)
{
	struct joining joining = { .watch = watch };
	struct evs_loop *loop = watch->loop;
	int error;

	init_poll_funcptr(&joining.table, join_queue);
	/* Some files choose their queues by the events, which may be changed later. */
	joining.table._key = ALL_EVENTS;
	/* A pipe that has data wakes again for more only if it knows of an edge-triggered waiter. */
	if (request->flags & (EVSCHED_WATCH_EDGE | EVSCHED_WATCH_VSYNC))
		joining.table._key |= EPOLLET;
	vfs_poll(watch->file, &joining.table);
	if (joining.queues > MAX_QUEUES)
		return -EINVAL;

	spin_lock_irq(&loop->lock);
	error = loop->dead ?: evs_add_watch(&loop->core, request, &watch->core);
	if (!error)
		loop->watches++;
	/* A file with no queue cannot change, and is reported once. */
	watch->core.edge |= !joining.queues;
	spin_unlock_irq(&loop->lock);

	/* Wake-ups count from here on; this finds what came before. */
	if (!error && (poll_file(watch) || READ_ONCE(watch->core.broken)))
		wake(watch, false);
	return error;
}

int evs_watch_file(struct evs_loop *loop, const struct evsched_watch *request)
{
	struct file *file = fget(request->fd);
	struct evs_file_watch *watch;
	int error;

	lockdep_assert_held(&loop->owner_lock);
	if (!file)
		return -EBADF;
	error = check_file(file);
	watch = error ? ERR_PTR(error) : new_watch(loop, file, request);
	if (IS_ERR(watch)) {
		fput(file);
		return PTR_ERR(watch);
	}
	error = start_watch(watch, request);
	if (error)
		free_watch(watch);
	return error;
}
