// SPDX-License-Identifier: GPL-2.0
/* Readers: every ordering event of one loop, from a snapshot on. The loop never waits for one. */
#include <linux/anon_inodes.h>
#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "core/ring.h"
#include "loop.h"

struct evs_reader {
	struct evs_ring ring; /* loop->lock, but for the events that a read is copying */
	bool readable; /* written under loop->lock */
	u64 newest; /* the last id that belongs in the snapshot */

	struct evs_loop *loop;
	struct evs_view view;
	struct pid *opener; /* these two pin the view */
	const struct cred *cred;
	struct evs_quota *quota;
	size_t bytes;

	struct mutex read_lock;
	wait_queue_head_t wait;
	struct irq_work wake;
};

static void wake_up_reader(struct irq_work *work)
{
	wake_up_all(&container_of(work, struct evs_reader, wake)->wait);
}

void evs_wake_reader(struct evs_reader *reader)
{
	if (wq_has_sleeper(&reader->wait))
		irq_work_queue(&reader->wake);
}

void evs_reader_put(struct evs_reader *reader, const struct evsched_event *event,
		    const struct evs_who *who)
{
	struct evsched_event *stored = evs_ring_put(&reader->ring, event);

	lockdep_assert_held(&reader->loop->lock);
	if (stored)
		evs_translate(reader->loop, stored, who, &reader->view);
	else
		reader->ring.lost_at = evs_time_in(reader->loop, event->time, &reader->view);
	if (!reader->readable) {
		WRITE_ONCE(reader->readable, true);
		evs_wake_reader(reader);
	}
}

static bool is_finished(const struct evs_reader *reader)
{
	/* Pairs with the release in evs_tear_down(). */
	return smp_load_acquire(&reader->loop->finished);
}

/* The loop only writes behind what is unread, so that can be copied with the lock free. */
static ssize_t copy_events(struct evs_reader *reader, char __user *buffer, size_t most)
{
	struct evs_loop *loop = reader->loop;
	size_t copied = 0;
	u32 run = 0;

	lockdep_assert_held(&reader->read_lock);
	for (;;) {
		spin_lock_irq(&loop->lock);
		evs_ring_consume(&reader->ring, run);
		WRITE_ONCE(reader->readable, reader->ring.used);
		run = evs_min(evs_ring_run(&reader->ring), most);
		spin_unlock_irq(&loop->lock);
		if (!run)
			return copied;
		if (copy_to_user(buffer + copied, evs_ring_first(&reader->ring),
				 run * sizeof(struct evsched_event)))
			return copied ?: -EFAULT;
		copied += run * sizeof(struct evsched_event);
		most -= run;
		cond_resched();
	}
}

static ssize_t reader_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct evs_reader *reader = file->private_data;

	if (size < sizeof(struct evsched_event))
		return -EINVAL;
	for (;;) {
		bool finished = is_finished(reader);
		ssize_t copied;

		if (mutex_lock_interruptible(&reader->read_lock))
			return -ERESTARTSYS;
		copied = copy_events(reader, buffer, size / sizeof(struct evsched_event));
		mutex_unlock(&reader->read_lock);
		if (copied || finished)
			return copied;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (wait_event_interruptible(reader->wait,
					     READ_ONCE(reader->readable) || is_finished(reader)))
			return -ERESTARTSYS;
	}
}

static __poll_t reader_poll(struct file *file, poll_table *table)
{
	struct evs_reader *reader = file->private_data;
	__poll_t events;

	poll_wait(file, &reader->wait, table);
	/* Pairs with wq_has_sleeper() in evs_wake_reader(). */
	smp_mb();
	events = is_finished(reader) ? EPOLLHUP : 0;
	return READ_ONCE(reader->readable) ? events | EPOLLIN | EPOLLRDNORM : events;
}

static void free_reader(struct evs_reader *reader)
{
	irq_work_sync(&reader->wake);
	if (reader->quota) {
		evs_free(reader->quota, reader->ring.buffer, reader->bytes);
		evs_put_quota(reader->quota);
	}
	put_pid(reader->opener);
	put_cred(reader->cred);
	evs_put_loop(reader->loop);
	kfree(reader);
}

static void close_reader(struct evs_reader *reader)
{
	struct evs_loop *loop = reader->loop;

	spin_lock_irq(&loop->lock);
	for (u32 i = 0; i < loop->reader_count; i++)
		if (loop->readers[i] == reader)
			loop->readers[i] = loop->readers[--loop->reader_count];
	evs_update_observed(loop);
	spin_unlock_irq(&loop->lock);
	free_reader(reader);
}

static int reader_release(struct inode *inode, struct file *file)
{
	close_reader(file->private_data);
	return 0;
}

static void reader_show_fdinfo(struct seq_file *out, struct file *file)
{
	struct evs_reader *reader = file->private_data;

	spin_lock_irq(&reader->loop->lock);
	seq_printf(out, "evsched-loop:\t%llu\nevsched-unread:\t%u\nevsched-capacity:\t%u\n",
		   reader->loop->id, reader->ring.used, reader->ring.size);
	spin_unlock_irq(&reader->loop->lock);
}

const struct file_operations evs_reader_fops = {
	.owner = THIS_MODULE,
	.read = reader_read,
	.poll = reader_poll,
	.release = reader_release,
	.show_fdinfo = reader_show_fdinfo,
};

static void put_waiting(struct evs_core *core, const struct evs_pending *pending, void *arg)
{
	struct evs_reader *reader = arg;
	struct evsched_event event;

	if (pending->body->id > reader->newest || !evs_snapshot_has_room(&reader->ring))
		return;
	evs_describe(core, pending->body, EVSCHED_EV_WAITING, &event);
	evs_reader_put(reader, &event, evs_who_sent(reader->loop, evs_sender_of(pending->body)));
}

/* What the library has not sent yet is left out: it will be reported as a post. */
static void take_snapshot(struct evs_reader *reader) __must_hold(&reader->loop->lock)
{
	struct evs_loop *loop = reader->loop;
	struct evs_core *core = &loop->core;
	struct evsched_event event;
	struct evs_snapshot snapshot = { .visit = put_waiting, .arg = reader };
	struct evs_who who;

	evs_describe_loop(core, &event);
	event.id = pid_nr_ns(loop->thread, reader->view.pid_ns);
	memcpy(event.label, loop->name, sizeof(event.label));
	evs_reader_put(reader, &event, &loop->owner);
	if (evs_describe_running(loop, &event, &who))
		evs_reader_put(reader, &event, &who);

	reader->newest = max(core->outside_id, READ_ONCE(core->shared->next_id) - 1);
	while (evs_walk_snapshot(core, &snapshot) && evs_relax(loop))
		;
}

static int attach(struct evs_reader *reader)
{
	struct evs_loop *loop = reader->loop;
	int error = 0;

	spin_lock_irq(&loop->lock);
	if (!evs_alive(loop)) {
		error = -EPIPE;
	} else if (loop->reader_count == EVSCHED_READERS_MAX) {
		error = -ENOSPC;
	} else {
		loop->readers[loop->reader_count++] = reader;
		evs_update_observed(loop);
		take_snapshot(reader);
	}
	spin_unlock_irq(&loop->lock);
	return error;
}

static int alloc_buffer(struct evs_reader *reader)
{
	reader->quota = evs_get_quota(reader->cred->euid);
	if (!reader->quota)
		return -ENOMEM;
	reader->ring.buffer = evs_alloc(reader->quota, reader->bytes);
	reader->ring.size = reader->bytes / sizeof(struct evsched_event);
	return PTR_ERR_OR_ZERO(reader->ring.buffer);
}

int evs_open_reader(struct evs_loop *loop, const struct cred *cred, u32 flags, u32 bytes)
{
	struct evs_reader *reader;
	int result;

	if (bytes && (bytes < EVSCHED_READER_BYTES_MIN || bytes > EVSCHED_READER_BYTES_MAX))
		return -EINVAL;
	reader = kmalloc(sizeof(*reader), EVS_GFP);
	if (!reader)
		return -ENOMEM;
	kref_get(&loop->refs);
	reader->loop = loop;
	reader->view = evs_current_view(cred);
	reader->opener = get_pid(task_tgid(current));
	reader->cred = get_cred(cred);
	reader->bytes = bytes ?: EVSCHED_READER_BYTES_DEFAULT;
	mutex_init(&reader->read_lock);
	init_waitqueue_head(&reader->wait);
	init_irq_work(&reader->wake, wake_up_reader);

	result = alloc_buffer(reader) ?: attach(reader);
	if (!result)
		result = anon_inode_getfd("[evsched-reader]", &evs_reader_fops, reader,
					  O_RDONLY | O_CLOEXEC | (flags ? O_NONBLOCK : 0));
	if (result < 0)
		close_reader(reader);
	return result;
}
