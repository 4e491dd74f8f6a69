// SPDX-License-Identifier: GPL-2.0
/* Probes: descriptors that have one loop recorded, or all, for a program on evsched_ran. */
#include <linux/anon_inodes.h>
#include <linux/capability.h>
#include <linux/module.h>

#include "loop.h"

/* @loop is NULL for all. */
static int count_probe(struct evs_loop *loop, int count)
{
	if (!loop)
		return evs_probe_all(count);
	spin_lock_irq(&loop->lock);
	loop->probes += count;
	evs_update_recording(loop);
	spin_unlock_irq(&loop->lock);
	return 0;
}

static void close_probe(struct evs_loop *loop)
{
	count_probe(loop, -1);
	if (loop)
		evs_put_loop(loop);
}

static int probe_release(struct inode *inode, struct file *file)
{
	close_probe(file->private_data);
	return 0;
}

static const struct file_operations probe_fops = {
	.owner = THIS_MODULE,
	.release = probe_release,
};

/* Whoever may trace the kernel can see every loop's events anyway. */
int evs_open_probe(const u64 __user *arg)
{
	struct evs_loop *loop = NULL;
	int result;
	u64 id;

	if (copy_from_user(&id, arg, sizeof(id)))
		return -EFAULT;
	if (!perfmon_capable())
		return -EPERM;
	if (id) {
		loop = evs_find_by_id(id);
		result = loop ? evs_change_memory(loop, evs_add_journal) : -ENOENT;
		if (result) {
			if (loop)
				evs_put_loop(loop);
			return result == -ENOMEM ? result : -ENOENT;
		}
	}
	result = count_probe(loop, 1);
	if (result)
		return result;
	result = anon_inode_getfd("[evsched-probe]", &probe_fops, loop, O_RDONLY | O_CLOEXEC);
	if (result < 0)
		close_probe(loop);
	return result;
}
