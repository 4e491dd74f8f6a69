// SPDX-License-Identifier: GPL-2.0
/* Ports: descriptors that post to one loop and learn what became of their own posts. */
#include <linux/anon_inodes.h>
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "compat.h"
#include "loop.h"

/* A process that is further down than this counts as a new sender, whose keys merge afresh. */
#define RECENT_SENDERS 32

/* All under loop->lock. It outlives its file while it has items pending. */
struct evs_port {
	struct evs_loop *loop;
	struct evsched_results results;
	struct evs_port_sender *latest; /* the port is one of its users */
	struct list_head senders; /* most recent first */
	bool closed;
	struct evsched_message *spare_batch; /* a buffer, taken and returned with xchg() */
};

static void free_sender(struct evs_port_sender *sender)
{
	list_del(&sender->link);
	put_pid(sender->who.pid);
	kfree(sender);
}

void evs_host_sender_unused(struct evs_core *core, struct evs_sender *unused)
{
	struct evs_port_sender *sender = container_of(unused, struct evs_port_sender, core);
	struct evs_port *port = sender->port;

	free_sender(sender);
	if (port->closed && list_empty(&port->senders))
		kfree(port);
}

static bool is_current(const struct evs_port_sender *sender)
{
	return sender->who.pid == task_tgid(current) && uid_eq(sender->who.uid, current_euid());
}

static void make_latest(struct evs_port *port, struct evs_port_sender *sender)
{
	struct evs_port_sender *before = port->latest;

	list_move(&sender->link, &port->senders);
	sender->core.users++;
	port->latest = sender;
	if (before)
		evs_put_sender(&port->loop->core, &before->core);
}

static struct evs_port_sender *new_sender(struct evs_port *port)
{
	struct evs_port_sender *sender = kmalloc(sizeof(*sender), EVS_GFP);
	const struct evs_loop *loop = port->loop;

	if (!sender)
		return NULL;
	INIT_LIST_HEAD(&sender->link);
	sender->port = port;
	sender->who = (struct evs_who){ get_pid(task_tgid(current)), current_euid() };
	sender->core.results = &port->results;
	sender->core.pid = pid_nr_ns(sender->who.pid, loop->view.pid_ns);
	sender->core.uid = from_kuid_munged(loop->view.user_ns, sender->who.uid);
	if (!loop->core.is_virtual)
		sender->shift = loop->view.clock_offset -
				evs_current_view(current_cred()).clock_offset;
	return sender;
}

static bool find_sender(struct evs_port *port)
{
	struct evs_port_sender *sender;
	unsigned int seen = 0;

	list_for_each_entry(sender, &port->senders, link) {
		if (is_current(sender)) {
			make_latest(port, sender);
			return true;
		}
		if (++seen == RECENT_SENDERS)
			break;
	}
	return false;
}

/* Makes the calling process the port's latest sender. */
static noinline int switch_sender(struct evs_port *port) __must_hold(&port->loop->lock)
{
	struct evs_port_sender *sender;

	if (find_sender(port))
		return 0;
	spin_unlock_irq(&port->loop->lock);
	sender = new_sender(port);
	spin_lock_irq(&port->loop->lock);
	if (!sender)
		return -ENOMEM;
	/* Another of its threads may have been faster. */
	if (find_sender(port))
		free_sender(sender);
	else
		make_latest(port, sender);
	return 0;
}

/* May drop the lock. NULL if memory ran out. */
struct evs_port_sender *evs_current_sender(struct evs_port *port) __must_hold(&port->loop->lock)
{
	if (unlikely(!port->latest || !is_current(port->latest)) && switch_sender(port))
		return NULL;
	return port->latest;
}

static inline int deliver(struct evs_loop *loop, struct evs_port_sender *sender,
			  struct evsched_message *messages, u32 count)
{
	struct evs_outbox *outbox = sender->outbox;
	struct evs_core *core = &loop->core;
	/* A loop that keeps up with its sender would close the outbox unused. */
	bool backlog = core->status & EVS_TASKS;
	int error;

	if (outbox && outbox->first_id)
		evs_close_outbox(core, outbox);
	error = evs_send(core, &sender->core, messages, count, sender->shift);
	if (backlog && outbox && count == 1 && !error && evs_uid_is_fixed())
		evs_open_outbox(core, outbox);
	evs_pass_on(loop);
	return error;
}

static inline int try_send(struct evs_port *port, struct evsched_message *messages, u32 count)
{
	struct evs_loop *loop = port->loop;
	struct evs_port_sender *sender;
	int error = -ENOMEM;

	spin_lock_irq(&loop->lock);
	sender = evs_current_sender(port);
	if (likely(sender))
		error = evs_accepting(loop) ? deliver(loop, sender, messages, count) : -EPIPE;
	spin_unlock_irq(&loop->lock);
	return error;
}

static bool has_room(struct evs_loop *loop, u32 count)
{
	bool enough;

	spin_lock_irq(&loop->lock);
	enough = loop->dead || loop->room >= count;
	if (!enough)
		loop->room_wanted = min(loop->room_wanted, count);
	spin_unlock_irq(&loop->lock);
	return enough;
}

static noinline int wait_for_room(struct file *file, u32 count)
{
	struct evs_port *port = file->private_data;
	struct evs_loop *loop = port->loop;

	if (!(file->f_flags & O_NONBLOCK))
		return wait_event_interruptible(loop->port_wait, has_room(loop, count));
	spin_lock_irq(&loop->lock);
	loop->core.counters.refused += count;
	spin_unlock_irq(&loop->lock);
	return -EAGAIN;
}

static __always_inline int write_ids(struct evsched_message __user *target,
				     const struct evsched_message *messages, u32 count)
{
	if (!user_write_access_begin(target, count * sizeof(*target)))
		return -EFAULT;
	for (u32 i = 0; i < count; i++)
		unsafe_put_user(messages[i].id, &target[i].id, fault);
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

static __always_inline int send(struct file *file, struct evsched_message *messages,
				struct evsched_message __user *source, u32 count)
{
	int error;

	if (copy_from_user(messages, source, count * sizeof(*messages)))
		return -EFAULT;
	/* Find out before anything is accepted whether the ids can be written back. */
	error = evs_check_messages(messages, count) ?: write_ids(source, messages, count);
	while (!error) {
		error = try_send(file->private_data, messages, count);
		if (likely(error != -EAGAIN))
			break;
		error = wait_for_room(file, count);
	}
	return error ?: write_ids(source, messages, count);
}

static __flatten int send_one(struct file *file, struct evsched_message __user *arg)
{
	struct evsched_message message;

	return send(file, &message, arg, 1);
}

static noinline __flatten int send_batch(struct file *file, const struct evsched_batch __user *arg)
{
	struct evs_port *port = file->private_data;
	struct evsched_message *messages;
	struct evsched_batch batch;
	int error;

	if (copy_from_user(&batch, arg, sizeof(batch)))
		return -EFAULT;
	if (batch.pad || !batch.count)
		return -EINVAL;
	if (batch.count > EVSCHED_BATCH_MAX)
		return -EMSGSIZE;
	messages = xchg(&port->spare_batch, NULL) ?:
			   kvmalloc_array(EVSCHED_BATCH_MAX, sizeof(*messages), EVS_GFP);
	if (!messages)
		return -ENOMEM;
	error = send(file, messages, u64_to_user_ptr(batch.messages), batch.count);
	kvfree(xchg(&port->spare_batch, messages));
	return error;
}

/* Says whether nothing is pending. The loop may have run items that it has not retired. */
static bool get_results(struct evs_port *port, struct evsched_results *results, bool hurry)
{
	struct evs_loop *loop = port->loop;
	bool alive;

	spin_lock_irq(&loop->lock);
	alive = evs_alive(loop);
	*results = port->results;
	if (hurry && results->pending && alive && loop->core.lease_count) {
		evs_ask_for_enter(&loop->core);
		evs_pass_on(loop);
	}
	spin_unlock_irq(&loop->lock);
	return !results->pending;
}

static noinline int report(struct evs_port *port, bool wait, struct evsched_results __user *arg)
{
	struct evsched_results results;

	if (!get_results(port, &results, wait) && wait &&
	    wait_event_interruptible(port->loop->port_wait, get_results(port, &results, false)))
		return -ERESTARTSYS;
	return copy_to_user(arg, &results, sizeof(results)) ? -EFAULT : 0;
}

static long port_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	if (likely(command == EVSCHED_IOC_SEND))
		return send_one(file, (void __user *)arg);
	switch (command) {
	case EVSCHED_IOC_SEND_BATCH:
		return send_batch(file, (const void __user *)arg);
	case EVSCHED_IOC_RESULTS:
	case EVSCHED_IOC_DRAIN:
		return report(file->private_data, command == EVSCHED_IOC_DRAIN, (void __user *)arg);
	default:
		return -ENOTTY;
	}
}

static __poll_t port_poll(struct file *file, poll_table *table)
{
	struct evs_loop *loop = ((struct evs_port *)file->private_data)->loop;

	poll_wait(file, &loop->port_wait, table);
	/* Pairs with wq_has_sleeper() in evs_pass_on(). */
	smp_mb();
	if (READ_ONCE(loop->dead))
		return EPOLLHUP | EPOLLERR;
	return READ_ONCE(loop->room) ? EPOLLOUT | EPOLLWRNORM : 0;
}

static int port_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct evs_port *port = file->private_data;

	return evs_map_outbox(port->loop, port, vma);
}

static void close_port(struct evs_port *port)
{
	struct evs_loop *loop = port->loop;

	kvfree(port->spare_batch);
	spin_lock_irq(&loop->lock);
	loop->ports--;
	if (!loop->dead) {
		evs_add_keepers(&loop->core, -1);
		evs_pass_on(loop);
	}
	port->closed = true;
	if (port->latest)
		evs_put_sender(&loop->core, &port->latest->core);
	else
		kfree(port);
	spin_unlock_irq(&loop->lock);
	evs_put_loop(loop);
}

static int port_release(struct inode *inode, struct file *file)
{
	close_port(file->private_data);
	return 0;
}

static void port_show_fdinfo(struct seq_file *out, struct file *file)
{
	struct evs_port *port = file->private_data;
	struct evsched_results results;

	get_results(port, &results, false);
	seq_printf(out, "evsched-loop:\t%llu\nevsched-accepted:\t%llu\nevsched-pending:\t%llu\n",
		   port->loop->id, results.accepted, results.pending);
}

const struct file_operations evs_port_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = port_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = port_mmap,
	.poll = port_poll,
	.release = port_release,
	.show_fdinfo = port_show_fdinfo,
};

/* The loop's reserve is complete, unless it is dead. */
int evs_open_port(struct evs_loop *loop, u32 flags)
{
	struct evs_port *port = kmalloc(sizeof(*port), EVS_GFP);
	int result = 0;

	if (!port)
		return -ENOMEM;
	port->loop = loop;
	INIT_LIST_HEAD(&port->senders);

	spin_lock_irq(&loop->lock);
	if (loop->dead) {
		result = -EPIPE;
	} else if (loop->ports == EVSCHED_PORTS_MAX) {
		result = -ENOSPC;
	} else {
		loop->ports++;
		evs_add_keepers(&loop->core, 1);
		kref_get(&loop->refs);
	}
	spin_unlock_irq(&loop->lock);
	if (result) {
		kfree(port);
		return result;
	}

	result = anon_inode_getfd("[evsched-port]", &evs_port_fops, port,
				  O_RDWR | O_CLOEXEC | (flags ? O_NONBLOCK : 0));
	if (result < 0)
		close_port(port);
	return result;
}
