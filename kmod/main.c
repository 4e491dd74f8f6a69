// SPDX-License-Identifier: GPL-2.0
/* The module and its device, which hands out loops, ports, readers and probes. */
#include <linux/anon_inodes.h>
#include <linux/capability.h>
#include <linux/compat.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "loop.h"
#include "family.h"

/* The loop's file has an address space of its own, in place of the one that all anonymous files share. */
static int install(struct evs_loop *loop)
{
	int fd = get_unused_fd_flags(O_CLOEXEC);
	struct file *file;

	if (fd < 0)
		return fd;
	file = anon_inode_getfile("[evsched-loop]", &evs_loop_fops, loop, O_RDWR);
	if (IS_ERR(file)) {
		put_unused_fd(fd);
		return PTR_ERR(file);
	}
	loop->mapping.host = file_inode(file);
	file->f_mapping = &loop->mapping;
	fd_install(fd, file);
	return fd;
}

static int create(const struct cred *cred, struct evsched_create __user *arg)
{
	struct evsched_create config;
	struct evs_loop *loop;
	int result;

	if (copy_from_user(&config, arg, sizeof(config)))
		return -EFAULT;
	result = evs_check_config(&config);
	if (result)
		return result;
	if (put_user(config.bytes, &arg->bytes))
		return -EFAULT;
	loop = evs_create_loop(cred, &config);
	if (loop == ERR_PTR(-ENOSPC) && evs_reclaim(cred->euid))
		loop = evs_create_loop(cred, &config);
	if (IS_ERR(loop))
		return PTR_ERR(loop);
	result = install(loop);
	if (result < 0)
		evs_release_loop(loop);
	return result;
}

/* Another user's loop looks like a missing one. */
static struct evs_loop *find(const struct cred *cred, const struct evsched_open *request)
{
	struct evs_loop *loop;

	if (!request->id)
		return evs_find_by_name(cred->euid, request->name);
	loop = evs_find_by_id(request->id);
	if (!loop || uid_eq(loop->owner.uid, cred->euid) || capable(CAP_SYS_ADMIN))
		return loop;
	evs_put_loop(loop);
	return NULL;
}

static int read_request(struct evsched_open *request, unsigned int command, bool on_loop,
			const void __user *arg)
{
	if (copy_from_user(request, arg, sizeof(*request)))
		return -EFAULT;
	if (!memchr(request->name, 0, sizeof(request->name)))
		return -ENAMETOOLONG;
	if (request->flags & ~EVSCHED_OPEN_NONBLOCK ||
	    (command == EVSCHED_IOC_PORT && request->bytes))
		return -EINVAL;
	return !!request->id + !!request->name[0] == !on_loop ? 0 : -EINVAL;
}

/* Opens a port or a reader on @own, or else on the loop that the request names. */
int evs_open_on(struct evs_loop *own, const struct cred *cred, unsigned int command,
		const void __user *arg)
{
	struct evsched_open request;
	struct evs_loop *loop;
	int result = read_request(&request, command, own, arg);

	if (result)
		return result;
	loop = own ?: find(cred, &request);
	if (!loop)
		return -ENOENT;

	if (command == EVSCHED_IOC_READER)
		result = evs_open_reader(loop, cred, &request, own);
	else if (own)
		result = evs_change_memory(loop, evs_fill_reserve) ?:
				 evs_open_port(loop, request.flags);
	else
		result = loop->name[0] ? evs_open_port(loop, request.flags) : -ENOENT;
	if (own)
		return result;
	evs_put_loop(loop);
	return result == -EPIPE ? -ENOENT : result;
}

static long device_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	switch (command) {
	case EVSCHED_IOC_VERSION:
		return EVSCHED_ABI_VERSION;
	case EVSCHED_IOC_CREATE:
		return create(file->f_cred, (void __user *)arg);
	case EVSCHED_IOC_PROBE:
		return evs_open_probe((const void __user *)arg);
	case EVSCHED_IOC_PORT:
	case EVSCHED_IOC_READER:
		return evs_open_on(NULL, file->f_cred, command, (const void __user *)arg);
	default:
		return -ENOTTY;
	}
}

static const struct file_operations device_fops = {
	.owner = THIS_MODULE,
	.open = nonseekable_open,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "evsched",
	.fops = &device_fops,
	.mode = 0660,
};

static int __init evsched_init(void)
{
	int error = evs_wake_init();

	if (error)
		return error;
	error = evs_watchdog_init();
	if (error)
		goto wake_exit;
	error = evs_netlink_init();
	if (error)
		goto watchdog_exit;
	error = misc_register(&device);
	if (!error)
		return 0;

	evs_netlink_exit();
watchdog_exit:
	evs_watchdog_exit();
wake_exit:
	evs_wake_exit();
	return error;
}

/* Every loop, port, reader and probe has a file that pins the module, so none is left. */
static void __exit evsched_exit(void)
{
	misc_deregister(&device);
	evs_netlink_exit();
	evs_watchdog_exit();
	evs_wake_exit();
}

module_init(evsched_init);
module_exit(evsched_exit);

MODULE_DESCRIPTION("The JavaScript event loop as a kernel object: task, job and frame queues");
MODULE_AUTHOR("The evsched developers");
MODULE_LICENSE("GPL");
MODULE_VERSION("0.1.0");
MODULE_INFO(abi, __stringify(EVSCHED_ABI_VERSION));
MODULE_ALIAS_GENL_FAMILY(EVSCHED_GENL_NAME);
