// SPDX-License-Identifier: GPL-2.0
/* The limits of a user, by kernel uid, so that a user namespace gains nothing. */
#include "quota.h"

#include <linux/evsched_netlink.h>
#include <linux/log2.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

static unsigned int user_loops = 128;
module_param(user_loops, uint, 0644);
MODULE_PARM_DESC(user_loops, "Loops of one user, dead ones that are still referenced included");

static unsigned int user_memory_mb = 256;
module_param(user_memory_mb, uint, 0644);
MODULE_PARM_DESC(user_memory_mb, "Kernel memory of one user's loops, in MiB");

static unsigned int user_reader_mb = 256;
module_param(user_reader_mb, uint, 0644);
MODULE_PARM_DESC(user_reader_mb,
		 "Buffers of one user's readers, in MiB; as much again for observers");

static unsigned int user_watches = 65536;
module_param(user_watches, uint, 0644);
MODULE_PARM_DESC(user_watches, "Watched files of one user");

struct evs_quota {
	struct list_head link; /* quotas_lock */
	unsigned int users; /* quotas_lock */
	kuid_t uid;
	atomic64_t used[EVS_RESOURCES];
};

static DEFINE_MUTEX(quotas_lock);
static LIST_HEAD(quotas);

struct evs_quota *evs_get_quota(kuid_t uid)
{
	/* It outlives whichever cgroup came first, so no cgroup pays for it. */
	struct evs_quota *quota, *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL | __GFP_NOWARN);

	if (!fresh)
		return NULL;
	mutex_lock(&quotas_lock);
	list_for_each_entry(quota, &quotas, link) {
		if (uid_eq(quota->uid, uid)) {
			quota->users++;
			kfree(fresh);
			goto out;
		}
	}
	quota = fresh;
	quota->uid = uid;
	quota->users = 1;
	list_add(&quota->link, &quotas);
out:
	mutex_unlock(&quotas_lock);
	return quota;
}

void evs_put_quota(struct evs_quota *quota)
{
	mutex_lock(&quotas_lock);
	if (!--quota->users) {
		list_del(&quota->link);
		kfree(quota);
	}
	mutex_unlock(&quotas_lock);
}

static u64 limit_of(enum evs_resource resource)
{
	switch (resource) {
	case EVS_LOOPS:
		return READ_ONCE(user_loops);
	case EVS_BYTES:
		return (u64)READ_ONCE(user_memory_mb) * SZ_1M;
	case EVS_READER_BYTES:
	case EVS_OBSERVER_BYTES:
		return (u64)READ_ONCE(user_reader_mb) * SZ_1M;
	case EVS_WATCHES:
		return READ_ONCE(user_watches);
	default:
		return EVSCHED_USER_SUBSCRIBERS_MAX;
	}
}

int evs_charge(struct evs_quota *quota, enum evs_resource resource, u64 amount)
{
	s64 used = atomic64_read(&quota->used[resource]);

	do {
		if (used + amount > limit_of(resource))
			return -ENOSPC;
	} while (!atomic64_try_cmpxchg(&quota->used[resource], &used, used + amount));
	return 0;
}

void evs_uncharge(struct evs_quota *quota, enum evs_resource resource, u64 amount)
{
	atomic64_sub(amount, &quota->used[resource]);
}

void *evs_alloc(struct evs_quota *quota, enum evs_resource resource, size_t size)
{
	void *memory;

	if (evs_charge(quota, resource, size))
		return ERR_PTR(-ENOSPC);
	/* kmalloc would round a large size up to a power of two. */
	if (size <= PAGE_SIZE || is_power_of_2(size))
		memory = kvmalloc(size, EVS_GFP);
	else
		memory = __vmalloc(size, EVS_GFP);
	if (memory)
		return memory;
	evs_uncharge(quota, resource, size);
	return ERR_PTR(-ENOMEM);
}

void evs_free(struct evs_quota *quota, enum evs_resource resource, void *memory, size_t size)
{
	if (IS_ERR_OR_NULL(memory))
		return;
	kvfree(memory);
	evs_uncharge(quota, resource, size);
}
