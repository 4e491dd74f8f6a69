// SPDX-License-Identifier: GPL-2.0
/* The module and its device, which hands out loops, ports and readers. */
#include <linux/anon_inodes.h>
#include <linux/capability.h>
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "loop.h"
#include "family.h"

static int create(const struct cred *cred, const struct evsched_create __user *arg)
{
	struct evsched_create config;
	struct evs_loop *loop;
	int result;

	if (copy_from_user(&config, arg, sizeof(config)))
		return -EFAULT;
	result = evs_check_config(&config);
	if (result)
		return result;
	loop = evs_create_loop(cred, &config);
	if (IS_ERR(loop))
		return PTR_ERR(loop);
	result = anon_inode_getfd("[evsched-loop]", &evs_loop_fops, loop, O_RDWR | O_CLOEXEC);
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
		result = evs_open_reader(loop, cred, request.flags, request.bytes);
	else if (own)
		result = evs_fill_reserve(loop) ?: evs_open_port(loop, request.flags);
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
		return create(file->f_cred, (const void __user *)arg);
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
	int error = evs_watchdog_init();

	if (error)
		return error;
	error = evs_netlink_init();
	if (error)
		goto watchdog_exit;
	error = misc_register(&device);
	if (!error)
		return 0;

	evs_netlink_exit();
watchdog_exit:
	evs_watchdog_exit();
	return error;
}

/* Every loop, port and reader has a file that pins the module, so none is left. */
static void __exit evsched_exit(void)
{
	misc_deregister(&device);
	evs_netlink_exit();
	evs_watchdog_exit();
}

module_init(evsched_init);
module_exit(evsched_exit);

MODULE_DESCRIPTION("The JavaScript event loop as a kernel object: task, job and frame queues");
MODULE_AUTHOR("The evsched developers");
MODULE_LICENSE("GPL");
MODULE_VERSION("0.1.0");
MODULE_INFO(abi, __stringify(EVSCHED_ABI_VERSION));
MODULE_ALIAS_GENL_FAMILY(EVSCHED_GENL_NAME);
