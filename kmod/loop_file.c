// SPDX-License-Identifier: GPL-2.0
/* The file of a loop: its ioctls, its mapping, and the owner's hold on it. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/seq_file.h>

#include "loop.h"

/* Of the one that kills and the one that is inside, whichever comes last tears down. */
static inline void tear_down_if_dead(struct evs_loop *loop)
{
	/* Orders this side's kill or unlock before its look; pairs with itself on the other. */
	smp_mb();
	if (unlikely(READ_ONCE(loop->dead)) && mutex_trylock(&loop->owner_lock)) {
		evs_tear_down(loop);
		mutex_unlock(&loop->owner_lock);
	}
}

int evs_check_loop_setting(u32 setting, u64 value)
{
	int error = evs_check_setting(setting, value);

	if (!error && setting == EVSCHED_SET_POLICY && value && !evs_policy_attached())
		return -EOPNOTSUPP;
	return error;
}

/* A policy needs the loop to have its journal. */
void evs_set_loop(struct evs_loop *loop, u32 setting, u64 value)
{
	evs_apply_setting(&loop->core, setting, value);
	loop->had_policy = loop->core.settings[EVSCHED_SET_POLICY];
	evs_update_recording(loop);
	if (setting == EVSCHED_SET_LONG_TASK || setting == EVSCHED_SET_STARVED)
		evs_retime_watchdog(loop);
	evs_pass_on(loop);
}

static int set(struct evs_loop *loop, const struct evsched_set __user *arg)
{
	struct evsched_set request;
	int error;

	if (copy_from_user(&request, arg, sizeof(request)))
		return -EFAULT;
	error = request.pad ? -EINVAL : evs_check_loop_setting(request.setting, request.value);
	if (!error && request.setting == EVSCHED_SET_POLICY && request.value)
		error = evs_change_memory(loop, evs_add_journal);
	if (error)
		return error;
	spin_lock_irq(&loop->lock);
	if (evs_alive(loop))
		evs_set_loop(loop, request.setting, request.value);
	error = loop->dead;
	spin_unlock_irq(&loop->lock);
	return error;
}

static int nudge(struct evs_loop *loop, unsigned int command, unsigned long arg)
{
	int error = 0;

	if (arg)
		return -EINVAL;
	spin_lock_irq(&loop->lock);
	if (!evs_alive(loop))
		error = loop->dead;
	else if (command == EVSCHED_IOC_VSYNC)
		error = evs_vsync(&loop->core);
	else
		evs_kick(&loop->core);
	evs_pass_on(loop);
	spin_unlock_irq(&loop->lock);
	return error;
}

int evs_cancel_in_loop(struct evs_loop *loop, u64 id, bool by_owner)
{
	int error = -ENOENT;

	spin_lock_irq(&loop->lock);
	if (evs_alive(loop)) {
		error = evs_cancel_id(&loop->core, id, by_owner);
		evs_pass_on(loop);
	}
	spin_unlock_irq(&loop->lock);
	return error;
}

static int cancel(struct evs_loop *loop, const u64 __user *arg)
{
	u64 id;

	return copy_from_user(&id, arg, sizeof(id)) ? -EFAULT : evs_cancel_in_loop(loop, id, true);
}

static noinline int grow(struct evs_loop *loop, unsigned long slots)
{
	int error;

	mutex_lock(&loop->memory_lock);
	error = evs_grow(&loop->core, slots);
	mutex_unlock(&loop->memory_lock);
	evs_plan_shrink(loop);
	return error;
}

static noinline int watch(struct evs_loop *loop, const struct evsched_watch __user *arg)
{
	struct evsched_watch request;
	int error;

	if (copy_from_user(&request, arg, sizeof(request)))
		return -EFAULT;
	mutex_lock(&loop->memory_lock);
	error = evs_check_watch(&loop->core, &request);
	mutex_unlock(&loop->memory_lock);
	return error ?: evs_watch_file(loop, &request);
}

static __always_inline long run_alone(struct evs_loop *loop, unsigned int command,
				      unsigned long arg)
{
	long result = READ_ONCE(loop->dead);

	if (unlikely(result))
		return result;
	if (!mutex_trylock(&loop->owner_lock))
		return READ_ONCE(loop->dead) ?: -EBUSY;
	if (command == EVSCHED_IOC_ENTER)
		result = evs_enter_loop(loop, arg);
	else if (loop->finished)
		result = loop->dead;
	else if (command == EVSCHED_IOC_GROW)
		result = grow(loop, arg);
	else if (command == EVSCHED_IOC_WATCH)
		result = watch(loop, (const void __user *)arg);
	else
		result = cancel(loop, (const void __user *)arg);
	/* What another thread adds just now, it also asks an enter for. */
	if (unlikely(!list_empty(&loop->ended_watches)))
		evs_reap_watches(loop);
	mutex_unlock(&loop->owner_lock);
	tear_down_if_dead(loop);
	return result;
}

static noinline long other_ioctl(struct evs_loop *loop, unsigned int command, unsigned long arg)
{
	switch (command) {
	case EVSCHED_IOC_GROW:
	case EVSCHED_IOC_WATCH:
	case EVSCHED_IOC_CANCEL:
		return run_alone(loop, command, arg);
	case EVSCHED_IOC_SET:
		return set(loop, (const void __user *)arg);
	case EVSCHED_IOC_VSYNC:
	case EVSCHED_IOC_KICK:
		return nudge(loop, command, arg);
	case EVSCHED_IOC_PORT:
	case EVSCHED_IOC_READER:
		return evs_open_on(loop, loop->cred, command, (const void __user *)arg);
	default:
		return -ENOTTY;
	}
}

static long loop_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct evs_loop *loop = file->private_data;
	long result;

	if (unlikely(current->files != loop->files))
		return -EPERM;
	if (likely(command == EVSCHED_IOC_ENTER))
		return run_alone(loop, EVSCHED_IOC_ENTER, arg);
	result = other_ioctl(loop, command, arg);
	return result == -ENOSPC && evs_reclaim(loop->owner.uid) ? other_ioctl(loop, command, arg) :
								   result;
}

static int loop_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct evs_loop *loop = file->private_data;

	if (current->files != loop->files)
		return -EPERM;
	/* A dead owner's table may have been freed, and its address reused. */
	if (READ_ONCE(loop->dead))
		return -EPIPE;
	return evs_map_loop(loop, vma);
}

/* Takes no lock: an epoll that holds this file may be polled by the loop itself. */
static __poll_t loop_poll(struct file *file, poll_table *table)
{
	struct evs_loop *loop = file->private_data;

	poll_wait(file, &loop->poll_wait, table);
	/* Pairs with wq_has_sleeper() in wake.c. */
	smp_mb();
	if (READ_ONCE(loop->dead))
		return EPOLLHUP;
	return READ_ONCE(loop->readable) || READ_ONCE(loop->rang) ? EPOLLIN | EPOLLRDNORM : 0;
}

/*
 * A child, a mapping or a socket may keep the file for ever, and a watched socket that carries it
 * would never be collected. So the loop ends when its owner's table lets go.
 */
static int loop_flush(struct file *file, fl_owner_t files)
{
	struct evs_loop *loop = file->private_data;

	if (files == loop->files) {
		evs_kill_loop(loop, -EPIPE);
		tear_down_if_dead(loop);
	}
	return 0;
}

static int loop_release(struct inode *inode, struct file *file)
{
	evs_release_loop(file->private_data);
	return 0;
}

static void loop_show_fdinfo(struct seq_file *out, struct file *file)
{
	u64 ran[EVSCHED_KINDS] = {}, waiting[EVSCHED_KINDS] = {}, ran_sum = 0, waiting_sum = 0;
	struct evs_loop *loop = file->private_data;
	u32 ports, readers, watches;
	bool alive, recorded;
	u64 enters;

	spin_lock_irq(&loop->lock);
	alive = evs_alive(loop);
	if (alive)
		evs_count(&loop->core, ran, waiting);
	enters = loop->core.counters.enters;
	recorded = evs_recorded(&loop->core);
	ports = loop->ports;
	readers = loop->reader_count;
	watches = loop->watches;
	spin_unlock_irq(&loop->lock);

	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++) {
		ran_sum += ran[kind];
		waiting_sum += waiting[kind];
	}
	seq_printf(out, "evsched-loop:\t%llu\nevsched-name:\t%s\n", loop->id, loop->name);
	seq_printf(out, "evsched-alive:\t%d\n", alive);
	seq_printf(out, "evsched-ran:\t%llu\nevsched-waiting:\t%llu\n", ran_sum, waiting_sum);
	seq_printf(out, "evsched-enters:\t%llu\nevsched-observed:\t%d\n", enters, recorded);
	seq_printf(out, "evsched-ports:\t%u\nevsched-readers:\t%u\nevsched-watches:\t%u\n", ports,
		   readers, watches);
	seq_printf(out, "evsched-memory:\t%zu\n", evs_loop_bytes(loop));
}

const struct file_operations evs_loop_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = loop_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = loop_mmap,
	.poll = loop_poll,
	.flush = loop_flush,
	.release = loop_release,
	.show_fdinfo = loop_show_fdinfo,
};
