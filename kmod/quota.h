/* SPDX-License-Identifier: GPL-2.0 */
/* What one user may hold, over all their loops. */
#ifndef EVSCHED_QUOTA_H
#define EVSCHED_QUOTA_H

#include <linux/gfp.h>
#include <linux/uidgid.h>

/* Charged to the caller's memory cgroup. A failure is an answer, not news for the log. */
#define EVS_GFP (GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_ZERO)

enum evs_resource {
	EVS_LOOPS,
	EVS_BYTES,
	EVS_READER_BYTES,
	EVS_OBSERVER_BYTES, /* of the readers that a loop's owner opens on it */
	EVS_WATCHES,
	EVS_SUBSCRIBERS,
	EVS_RESOURCES
};

struct evs_quota;

struct evs_quota *evs_get_quota(kuid_t uid);
void evs_put_quota(struct evs_quota *quota);
int evs_charge(struct evs_quota *quota, enum evs_resource resource, u64 amount);
void evs_uncharge(struct evs_quota *quota, enum evs_resource resource, u64 amount);

/* Zeroed and charged, or ERR_PTR: ENOSPC or ENOMEM. */
void *evs_alloc(struct evs_quota *quota, enum evs_resource resource, size_t size);
void evs_free(struct evs_quota *quota, enum evs_resource resource, void *memory, size_t size);

#endif
