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

/* All under loop->lock. It outlives its file while it has items pending. */
struct evs_port {
	struct evs_loop *loop;
	struct evsched_results results;
	struct evs_port_sender *latest; /* the port is one of its users */
	struct rb_root senders;
	wait_queue_head_t drained; /* nobody polls this one */
	bool closed;
	struct evsched_message *spare_batch; /* a buffer, taken and returned with xchg() */
};

struct port_waiter {
	struct evs_waiter core;
	struct task_struct *task;
};

static struct evs_port_sender *sender_of(struct evs_sender *sender)
{
	return container_of(sender, struct evs_port_sender, core);
}

static void free_sender(struct evs_port_sender *sender)
{
	put_pid(sender->who.pid);
	kfree(sender);
}

void evs_host_sender_unused(struct evs_core *core, struct evs_sender *unused)
{
	struct evs_port_sender *sender = sender_of(unused);
	struct evs_port *port = sender->port;

	rb_erase(&sender->node, &port->senders);
	free_sender(sender);
	if (port->closed && RB_EMPTY_ROOT(&port->senders))
		kfree(port);
}

void evs_host_port_eased(struct evs_core *core, struct evs_sender *sender)
{
	struct evs_port *port = sender_of(sender)->port;
	struct evs_loop *loop = evs_loop_of(core);

	/* Its waiters look at the count under the loop's lock, which orders this test. */
	if (!port->results.pending && waitqueue_active(&port->drained))
		wake_up_all(&port->drained);
	/* Pairs with the barrier in port_poll(). */
	if (!loop->room && wq_has_sleeper(&loop->port_wait))
		evs_wake(loop, EVS_WAKE_PORTS);
}

void evs_host_call_waiter(struct evs_core *core, struct evs_waiter *waiter)
{
	wake_up_process(container_of(waiter, struct port_waiter, core)->task);
}

static bool is_current(const struct evs_port_sender *sender)
{
	return sender->who.pid == task_tgid(current) && uid_eq(sender->who.uid, current_euid());
}

static void make_latest(struct evs_port *port, struct evs_port_sender *sender)
{
	struct evs_port_sender *before = port->latest;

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

static int compare_with_current(const void *unused, const struct rb_node *node)
{
	const struct evs_who *who = &rb_entry(node, struct evs_port_sender, node)->who;

	if (who->pid != task_tgid(current))
		return task_tgid(current) < who->pid ? -1 : 1;
	return uid_eq(current_euid(), who->uid) ? 0 : uid_lt(current_euid(), who->uid) ? -1 : 1;
}

static int compare_new(struct rb_node *new, const struct rb_node *node)
{
	return compare_with_current(NULL, node);
}

/* Makes the calling process the port's latest sender. */
static noinline int switch_sender(struct evs_port *port) __must_hold(&port->loop->lock)
{
	struct rb_node *known = rb_find(NULL, &port->senders, compare_with_current);
	struct evs_loop *loop = port->loop;
	struct evs_port_sender *sender;

	if (!known) {
		/* Counted first, so that the reserve grows by its share. It can do without one. */
		loop->core.ports.senders++;
		spin_unlock_irq(&loop->lock);
		sender = new_sender(port);
		if (evs_reserve_short(&loop->core))
			evs_change_memory(loop, evs_fill_reserve);
		spin_lock_irq(&loop->lock);
		/* Another of its threads may have been faster. */
		known = sender ? rb_find_add(&sender->node, &port->senders, compare_new) : NULL;
		loop->core.ports.senders -= known || !sender;
		if (!sender)
			return -ENOMEM;
		if (known)
			free_sender(sender);
		else
			known = &sender->node;
	}
	make_latest(port, rb_entry(known, struct evs_port_sender, node));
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
	if (backlog && outbox && count == 1 && !error)
		evs_open_outbox(core, outbox);
	evs_pass_on(loop);
	return error;
}

static noinline int deliver_in_turn(struct evs_loop *loop, struct evs_port_sender *sender,
				    struct evsched_message *messages, u32 count)
	__must_hold(&loop->lock)
{
	struct port_waiter waiter = { { .sender = &sender->core, .count = count }, current };
	struct evs_core *core = &loop->core;
	int error = -EAGAIN;

	sender->core.users++;
	while (error == -EAGAIN) {
		evs_join_line(core, &waiter.core);
		while (core->ports.called != &waiter.core && !signal_pending(current)) {
			set_current_state(TASK_INTERRUPTIBLE);
			spin_unlock_irq(&loop->lock);
			schedule();
			spin_lock_irq(&loop->lock);
		}
		if (core->ports.called != &waiter.core)
			error = -ERESTARTSYS;
		else
			error = evs_accepting(loop) ? deliver(loop, sender, messages, count) :
						      -EPIPE;
	}
	evs_leave_line(core, &waiter.core, !error);
	evs_put_sender(core, &sender->core);
	return error;
}

static inline int try_send(struct file *file, struct evsched_message *messages, u32 count)
{
	struct evs_port *port = file->private_data;
	struct evs_loop *loop = port->loop;
	struct evs_port_sender *sender;
	int error = -ENOMEM;

	spin_lock_irq(&loop->lock);
	sender = evs_current_sender(port);
	if (likely(sender))
		error = evs_accepting(loop) ? deliver(loop, sender, messages, count) : -EPIPE;
	if (unlikely(error == -EAGAIN)) {
		if (file->f_flags & O_NONBLOCK)
			loop->core.counters.refused += count;
		else
			error = deliver_in_turn(loop, sender, messages, count);
	}
	spin_unlock_irq(&loop->lock);
	return error;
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
	return error ?: try_send(file, messages, count) ?: write_ids(source, messages, count);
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
	    wait_event_interruptible(port->drained, get_results(port, &results, false)))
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
	struct evs_port *port = file->private_data;
	struct evs_loop *loop = port->loop;

	poll_wait(file, &loop->port_wait, table);
	/* Pairs with wq_has_sleeper() in wake.c and above. */
	smp_mb();
	if (READ_ONCE(loop->dead))
		return EPOLLHUP | EPOLLERR;
	/* A count that falls below the share just now is followed by a wake-up. */
	if (READ_ONCE(loop->room) || data_race(port->results.pending) < loop->core.ports.share)
		return EPOLLOUT | EPOLLWRNORM;
	return 0;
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
	init_waitqueue_head(&port->drained);

	spin_lock_irq(&loop->lock);
	if (loop->dead) {
		result = -EPIPE;
	} else if (loop->ports == EVSCHED_PORTS_MAX) {
		result = -ENOSPC;
	} else {
		loop->ports++;
		evs_add_keepers(&loop->core, 1);
		evs_get_loop(loop);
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
