// SPDX-License-Identifier: GPL-2.0
/* The file of a loop: its ioctls, its mapping, and the owner's hold on it. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/seq_file.h>

#include "compat.h"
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

void evs_set_loop(struct evs_loop *loop, u32 setting, u64 value)
{
	evs_apply_setting(&loop->core, setting, value);
	loop->had_policy = loop->core.settings[EVSCHED_SET_POLICY];
	evs_update_observed(loop);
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

/* Returns how many were cancelled. */
int evs_cancel_in_loop(struct evs_loop *loop, u32 cursor, struct evs_cancel *request)
{
	spin_lock_irq(&loop->lock);
	while (evs_alive(loop)) {
		bool more = evs_cancel_ids(&loop->core, &cursor, request);

		evs_pass_on(loop);
		if (!more)
			break;
		evs_relax(loop);
	}
	spin_unlock_irq(&loop->lock);
	return request->cancelled;
}

static int cancel(struct evs_loop *loop, const u64 __user *arg)
{
	u64 id;
	struct evs_cancel request = { .ids = &id, .count = 1, .by_owner = true };

	if (copy_from_user(&id, arg, sizeof(id)))
		return -EFAULT;
	return evs_cancel_in_loop(loop, EVS_WALK_SENT, &request) ? 0 : -ENOENT;
}

static int pending(struct evs_loop *loop, unsigned long slot)
{
	int error;

	spin_lock_irq(&loop->lock);
	error = loop->dead ?: evs_slot_pending(&loop->core, slot) ? 0 : -ENOENT;
	spin_unlock_irq(&loop->lock);
	return error;
}

static noinline int watch(struct evs_loop *loop, const struct evsched_watch __user *arg)
{
	struct evsched_watch request;

	if (copy_from_user(&request, arg, sizeof(request)))
		return -EFAULT;
	return evs_check_watch(&request) ?: evs_watch_file(loop, &request);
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
	else if (command == EVSCHED_IOC_START)
		result = evs_report_start(loop, arg);
	else if (loop->finished)
		result = loop->dead;
	else if (command == EVSCHED_IOC_GROW)
		result = evs_grow(loop, arg);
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
	case EVSCHED_IOC_START:
	case EVSCHED_IOC_GROW:
	case EVSCHED_IOC_WATCH:
	case EVSCHED_IOC_CANCEL:
		return run_alone(loop, command, arg);
	case EVSCHED_IOC_PENDING:
		return pending(loop, arg);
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

	if (unlikely(current->files != loop->files))
		return -EPERM;
	if (likely(command == EVSCHED_IOC_ENTER))
		return run_alone(loop, EVSCHED_IOC_ENTER, arg);
	return other_ioctl(loop, command, arg);
}

static int loop_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct evs_loop *loop = file->private_data;
	unsigned long count = EVS_SHARED_PAGES;

	if (current->files != loop->files)
		return -EPERM;
	/* A dead owner's table may have been freed, and its address reused. */
	if (READ_ONCE(loop->dead))
		return -EPIPE;
	if (!(vma->vm_flags & VM_SHARED) || vma->vm_pgoff || vma_pages(vma) != count)
		return -EINVAL;
	vm_flags_set(vma, VM_DONTCOPY | VM_DONTEXPAND);
	return vm_insert_pages(vma, vma->vm_start, loop->pages, &count);
}

/* Takes no lock: an epoll that holds this file may be polled by the loop itself. */
static __poll_t loop_poll(struct file *file, poll_table *table)
{
	struct evs_loop *loop = file->private_data;

	poll_wait(file, &loop->poll_wait, table);
	/* Pairs with wq_has_sleeper() in evs_pass_on(). */
	smp_mb();
	if (READ_ONCE(loop->dead))
		return EPOLLHUP;
	return READ_ONCE(loop->readable) ? EPOLLIN | EPOLLRDNORM : 0;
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
	bool alive = evs_count_items(loop, ran, waiting);

	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++) {
		ran_sum += ran[kind];
		waiting_sum += waiting[kind];
	}
	seq_printf(out, "evsched-loop:\t%llu\nevsched-name:\t%s\n", loop->id, loop->name);
	seq_printf(out, "evsched-alive:\t%d\n", alive);
	seq_printf(out, "evsched-ran:\t%llu\nevsched-waiting:\t%llu\n", ran_sum, waiting_sum);

	spin_lock_irq(&loop->lock);
	seq_printf(out, "evsched-enters:\t%llu\nevsched-observed:\t%d\n", loop->enters,
		   loop->core.observed);
	seq_printf(out, "evsched-ports:\t%u\nevsched-readers:\t%u\nevsched-watches:\t%u\n",
		   loop->ports, loop->reader_count, loop->watches);
	seq_printf(out, "evsched-memory:\t%zu\n", loop->dead ? 0 : evs_loop_bytes(loop));
	spin_unlock_irq(&loop->lock);
}

static void count_unsent(struct evs_core *core, const struct evs_pending *pending, void *arg)
{
	u64 *waiting = arg;

	waiting[pending->body->kind]++;
}

/* Says whether the loop lived to the end of the count. */
bool evs_count_items(struct evs_loop *loop, u64 ran[EVSCHED_KINDS], u64 waiting[EVSCHED_KINDS])
{
	u32 cursor = 0;
	bool alive;

	spin_lock_irq(&loop->lock);
	alive = evs_alive(loop);
	if (alive)
		evs_count(&loop->core, ran, waiting);
	/* One hold, so that nothing is counted on both sides. The pool's size is fixed. */
	while (alive && cursor < EVS_WALK_SENT)
		evs_walk(&loop->core, &cursor, count_unsent, waiting);
	spin_unlock_irq(&loop->lock);
	return alive;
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
