// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The in-process engine's memory. Its one mutex is held throughout, so the core needs no other. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "local.h"

void *evs_host_alloc(struct evs_core *core, size_t size, int *error)
{
	void *memory = calloc(1, size);

	(void)core;
	*error = memory ? 0 : -ENOMEM;
	return memory;
}

void evs_host_free(struct evs_core *core, void *memory, size_t size)
{
	(void)core;
	(void)size;
	free(memory);
}

/* The whole mapping is there from the start, and takes memory where it is written. */
void *evs_host_map(struct evs_core *core, size_t offset, size_t size, int *error)
{
	(void)size;
	*error = 0;
	return (char *)core->shared + offset;
}

void evs_host_unmap(struct evs_core *core, size_t offset, void *memory, size_t size)
{
	(void)offset;
	/* With larger pages this would reach into the next chunk. */
	if (!evl_local_of(core)->dead && getpagesize() == EVS_PAGE_SIZE)
		madvise(memory, size, MADV_DONTNEED);
}

void evs_host_lock(struct evs_core *core)
{
	(void)core;
}

void evs_host_unlock(struct evs_core *core)
{
	(void)core;
}

/* There is no worker, so this happens within an enter. */
void evl_local_shrink(struct evl_local *local)
{
	struct evs_core *core = &local->core;
	u64 now;

	if (!evs_may_shrink(core)) {
		local->shrink_at = EVS_NEVER;
		return;
	}
	now = core->is_virtual ? evl_monotonic() : core->now;
	if (local->shrink_at == EVS_NEVER && !core->asleep)
		local->shrink_at = now + EVS_SHRINK_PERIOD;
	else if (now >= local->shrink_at)
		local->shrink_at = evs_shrink(core, false) ? now + EVS_SHRINK_PERIOD : EVS_NEVER;
}
