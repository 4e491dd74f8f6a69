// SPDX-License-Identifier: GPL-2.0
/* Readers: every ordering event of one loop, from a snapshot on. The loop never waits for one. */
#include <linux/anon_inodes.h>
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "reader.h"

static void wake_up_reader(struct irq_work *work)
{
	wake_up_all(&container_of(work, struct evs_reader, wake)->wait);
}

void evs_wake_reader(struct evs_reader *reader)
{
	if (wq_has_sleeper(&reader->wait))
		irq_work_queue(&reader->wake);
}

void evs_reader_ready(struct evs_reader *reader)
{
	if (!reader->readable) {
		WRITE_ONCE(reader->readable, true);
		evs_wake_reader(reader);
	}
}

void evs_reader_put(struct evs_reader *reader, const struct evsched_event *event,
		    const struct evs_who *who)
{
	struct evsched_event *stored;

	lockdep_assert_held(&reader->loop->lock);
	if (reader->flight)
		evs_flight_make_room(reader, 1);
	stored = evs_ring_put(&reader->ring, event);
	if (stored)
		evs_translate(reader->loop, stored, who, &reader->view);
	else
		reader->ring.lost_at = evs_time_in(reader->loop, event->time, &reader->view);
	if (reader->flight)
		evs_flight_judge(reader, event);
	else
		evs_reader_ready(reader);
}

void evs_reader_begin_run(const struct evs_reader *reader, struct evs_run *run)
{
	evs_begin_run(&reader->loop->core, run);
	run->started.loop = reader->loop->id;
	run->started.pid = reader->pid;
	run->started.uid = reader->uid;
}

/* Builds the events of a run where they will be read. */
static u32 take_run(struct evs_core *core, const struct evsched_slot *notes, u32 count)
{
	struct evs_reader *reader = evs_loop_of(core)->readers[0];
	struct evsched_event *first = evs_ring_end(&reader->ring), *end = first;
	struct evs_run run;

	count = min(count, evs_ring_room(&reader->ring) / 2);
	if (count < EVS_SHORTEST_RUN)
		return 0;
	evs_reader_begin_run(reader, &run);
	count = evs_expand_run(&run, notes, count, &end);
	evs_end_run(core, &run);
	reader->ring.used += end - first;
	if (end != first)
		evs_reader_ready(reader);
	return count;
}

/* For a loop whose only audience is this reader. A run's times are not translated. */
evs_run_taker evs_run_taker_of(const struct evs_reader *reader)
{
	if (reader->view.clock_offset != reader->loop->view.clock_offset)
		return NULL;
	return reader->flight ? evs_flight_take_run : take_run;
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
		/* The journal and the outboxes may have more. */
		if (!run)
			evs_alive(loop);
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
	size_t most = size / sizeof(struct evsched_event);

	if (!most)
		return -EINVAL;
	for (;;) {
		bool finished = is_finished(reader);
		ssize_t copied;

		if (mutex_lock_interruptible(&reader->read_lock))
			return -ERESTARTSYS;
		copied = reader->flight ? evs_flight_read(reader, buffer, most) :
					  copy_events(reader, buffer, most);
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

static long reader_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct evs_reader *reader = file->private_data;
	struct evsched_thresholds thresholds;
	int error;

	if (command != EVSCHED_IOC_FLIGHT)
		return -ENOTTY;
	if (copy_from_user(&thresholds, (const void __user *)arg, sizeof(thresholds)))
		return -EFAULT;
	if (thresholds.flags & ~EVSCHED_TRIP_FRAMES)
		return -EINVAL;
	if (mutex_lock_interruptible(&reader->read_lock))
		return -ERESTARTSYS;
	error = evs_flight_set(reader, thresholds);
	mutex_unlock(&reader->read_lock);
	return error;
}

static void free_reader(struct evs_reader *reader)
{
	irq_work_sync(&reader->wake);
	if (reader->quota) {
		evs_flight_free(reader);
		evs_free(reader->quota, reader->allowance, reader->ring.buffer, reader->bytes);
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
	evs_update_recording(loop);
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
	.unlocked_ioctl = reader_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.release = reader_release,
	.show_fdinfo = reader_show_fdinfo,
};

static void put_waiting(struct evs_core *core, struct evsched_event *event,
			struct evs_sender *sender, void *arg)
{
	struct evs_reader *reader = arg;

	/* A flight recorder's later snapshot follows a cut, which has been reported. */
	if (reader->flight ? reader->ring.used < reader->ring.size / 2 :
			     evs_snapshot_has_room(&reader->ring))
		evs_reader_put(reader, event, evs_who_sent(reader->loop, sender));
}

void evs_reader_identity(const struct evs_reader *reader, struct evsched_event *event)
{
	const struct evs_loop *loop = reader->loop;

	evs_describe_loop(&loop->core, event);
	event->id = pid_nr_ns(loop->thread, reader->view.pid_ns);
	memcpy(event->label, loop->name, sizeof(event->label));
	evs_translate(loop, event, &loop->owner, &reader->view);
}

/* Adds what waits, after what is @running if that is wanted. */
void evs_reader_snapshot(struct evs_reader *reader, bool running) __must_hold(&reader->loop->lock)
{
	struct evs_loop *loop = reader->loop;
	struct evs_snapshot snapshot = { .visit = put_waiting, .arg = reader };
	struct evsched_event event;
	struct evs_who who;

	if (running && evs_describe_running(loop, &event, &who))
		evs_reader_put(reader, &event, &who);
	while (evs_walk_snapshot(&loop->core, &snapshot) && evs_relax(loop))
		;
}

static int attach(struct evs_reader *reader)
{
	struct evs_loop *loop = reader->loop;
	struct evsched_event identity;
	int error = 0;

	spin_lock_irq(&loop->lock);
	if (!evs_alive(loop)) {
		error = -EPIPE;
	} else if (loop->reader_count == EVSCHED_READERS_MAX) {
		error = -ENOSPC;
	} else {
		evs_reader_identity(reader, &identity);
		evs_ring_put(&reader->ring, &identity);
		evs_reader_ready(reader);
		loop->readers[loop->reader_count++] = reader;
		evs_update_recording(loop);
		evs_reader_snapshot(reader, true);
	}
	spin_unlock_irq(&loop->lock);
	return error;
}

static int alloc_buffer(struct evs_reader *reader)
{
	reader->quota = evs_get_quota(reader->cred->euid);
	if (!reader->quota)
		return -ENOMEM;
	reader->ring.buffer = evs_alloc(reader->quota, reader->allowance, reader->bytes);
	reader->ring.size = reader->bytes / sizeof(struct evsched_event);
	return PTR_ERR_OR_ZERO(reader->ring.buffer);
}

int evs_open_reader(struct evs_loop *loop, const struct cred *cred,
		    const struct evsched_open *request, bool own)
{
	u32 bytes = request->bytes;
	struct evs_reader *reader;
	int result;

	if (bytes && (bytes < EVSCHED_READER_BYTES_MIN || bytes > EVSCHED_READER_BYTES_MAX))
		return -EINVAL;
	reader = kmalloc(sizeof(*reader), EVS_GFP);
	if (!reader)
		return -ENOMEM;
	reader->loop = evs_get_loop(loop);
	reader->allowance = own ? EVS_OBSERVER_BYTES : EVS_READER_BYTES;
	reader->view = evs_current_view(cred);
	reader->opener = get_pid(task_tgid(current));
	reader->cred = get_cred(cred);
	reader->pid = pid_nr_ns(loop->owner.pid, reader->view.pid_ns);
	reader->uid = from_kuid_munged(reader->view.user_ns, loop->owner.uid);
	reader->bytes = bytes ?: EVSCHED_READER_BYTES_DEFAULT;
	mutex_init(&reader->read_lock);
	init_waitqueue_head(&reader->wait);
	init_irq_work(&reader->wake, wake_up_reader);

	result = alloc_buffer(reader) ?: evs_change_memory(loop, evs_add_journal) ?: attach(reader);
	if (!result)
		result = anon_inode_getfd("[evsched-reader]", &evs_reader_fops, reader,
					  O_RDONLY | O_CLOEXEC | (request->flags ? O_NONBLOCK : 0));
	if (result < 0)
		close_reader(reader);
	return result;
}
