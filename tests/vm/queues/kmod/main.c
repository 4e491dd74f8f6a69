// SPDX-License-Identifier: GPL-2.0
/*
 * /dev/queues: a file with as many wait queues as a test wants, which no stock file has.
 *
 * Write the digits of the queues that its poll method is to join, such as "0102". Ioctl 0 with the
 * argument N makes it readable, wakes queue N without a mask, and says whether anyone waits there.
 */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>

#define QUEUES 4

struct queues {
	wait_queue_head_t heads[QUEUES];
	char joins[8];
	bool readable;
};

static int queues_open(struct inode *inode, struct file *file)
{
	struct queues *queues = kzalloc(sizeof(*queues), GFP_KERNEL);

	if (!queues)
		return -ENOMEM;
	for (int i = 0; i < QUEUES; i++)
		init_waitqueue_head(&queues->heads[i]);
	file->private_data = queues;
	return 0;
}

static int queues_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static ssize_t queues_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	struct queues *queues = file->private_data;

	return simple_write_to_buffer(queues->joins, sizeof(queues->joins) - 1, at, text, size);
}

static __poll_t queues_poll(struct file *file, poll_table *table)
{
	struct queues *queues = file->private_data;

	for (const char *digit = queues->joins; *digit; digit++)
		poll_wait(file, &queues->heads[(u8)*digit % QUEUES], table);
	return READ_ONCE(queues->readable) ? EPOLLIN : 0;
}

static long queues_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct queues *queues = file->private_data;
	wait_queue_head_t *head = &queues->heads[arg % QUEUES];

	if (command)
		return -ENOTTY;
	WRITE_ONCE(queues->readable, true);
	wake_up_all(head);
	return wq_has_sleeper(head);
}

static const struct file_operations queues_fops = {
	.owner = THIS_MODULE,
	.open = queues_open,
	.release = queues_release,
	.write = queues_write,
	.poll = queues_poll,
	.unlocked_ioctl = queues_ioctl,
};

static struct miscdevice queues_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "queues",
	.fops = &queues_fops,
};
module_misc_device(queues_device);

MODULE_DESCRIPTION("A file with several wait queues, for testing evsched's watches");
MODULE_LICENSE("GPL");
