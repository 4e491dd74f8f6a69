// SPDX-License-Identifier: GPL-2.0
/* The memory that the core asks for, the owner's mapping of it, and giving it back. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "loop.h"

static_assert(sizeof(struct evsched_shared) <= PAGE_SIZE);
static_assert(EVS_CHUNK_BYTES % PAGE_SIZE == 0 && EVSCHED_JOURNAL_OFFSET % PAGE_SIZE == 0);

size_t evs_loop_bytes(const struct evs_loop *loop)
{
	return sizeof(*loop) + PAGE_SIZE + READ_ONCE(loop->core.bytes) +
	       READ_ONCE(loop->watches) * evs_watch_bytes();
}

void *evs_host_alloc(struct evs_core *core, size_t size, int *error)
{
	void *memory = evs_alloc(evs_loop_of(core)->quota, EVS_BYTES, size);

	*error = PTR_ERR_OR_ZERO(memory);
	return *error ? NULL : memory;
}

void evs_host_free(struct evs_core *core, void *memory, size_t size)
{
	evs_free(evs_loop_of(core)->quota, EVS_BYTES, memory, size);
}

/* The journal is charged with the loop. */
static size_t charge_for(size_t offset, size_t size)
{
	return offset == EVSCHED_JOURNAL_OFFSET ? 0 : size;
}

/* Not vmalloc_user(), which charges no cgroup. */
void *evs_host_map(struct evs_core *core, size_t offset, size_t size, int *error)
{
	struct evs_loop *loop = evs_loop_of(core);
	size_t charge = charge_for(offset, size);
	void *memory;

	lockdep_assert_held(&loop->memory_lock);
	*error = charge ? evs_charge(loop->quota, EVS_BYTES, charge) : 0;
	if (*error)
		return NULL;
	memory = __vmalloc(size, EVS_GFP);
	if (!memory) {
		evs_uncharge(loop->quota, EVS_BYTES, charge);
		*error = -ENOMEM;
	} else if (loop->blank) {
		unmap_mapping_range(&loop->mapping, offset, size, true);
	}
	cond_resched();
	return memory;
}

void evs_host_unmap(struct evs_core *core, size_t offset, void *memory, size_t size)
{
	struct evs_loop *loop = evs_loop_of(core);

	unmap_mapping_range(&loop->mapping, offset, size, true);
	vfree(memory);
	evs_uncharge(loop->quota, EVS_BYTES, charge_for(offset, size));
	cond_resched();
}

void evs_host_lock(struct evs_core *core) __acquires(&evs_loop_of(core)->lock)
{
	spin_lock_irq(&evs_loop_of(core)->lock);
}

void evs_host_unlock(struct evs_core *core) __releases(&evs_loop_of(core)->lock)
{
	spin_unlock_irq(&evs_loop_of(core)->lock);
}

int evs_change_memory(struct evs_loop *loop, int (*change)(struct evs_core *core))
{
	int error;

	mutex_lock(&loop->memory_lock);
	error = READ_ONCE(loop->dead) ?: change(&loop->core);
	mutex_unlock(&loop->memory_lock);
	return error;
}

/* The library may look for a stale id in a part of the table that has just been freed. */
static struct page *page_at(struct evs_loop *loop, pgoff_t number)
{
	void *memory = number ? evs_mapped_at(&loop->core, number << PAGE_SHIFT) : NULL;

	if (!number)
		return virt_to_page(loop->core.shared);
	if (memory)
		return vmalloc_to_page(memory);
	if (!loop->blank)
		loop->blank = alloc_page(EVS_GFP);
	return loop->blank;
}

/* Slots are used in order, so the next two pages come along if they exist. */
static vm_fault_t fault(struct vm_fault *vmf)
{
	struct evs_loop *loop = vmf->vma->vm_file->private_data;
	struct page *page;
	int error;

	mutex_lock(&loop->memory_lock);
	page = page_at(loop, vmf->pgoff);
	error = page ? vm_insert_page(vmf->vma, vmf->address, page) : -ENOMEM;
	for (pgoff_t ahead = 1; !error && vmf->pgoff && ahead <= 2; ahead++) {
		void *memory = evs_mapped_at(&loop->core, (vmf->pgoff + ahead) << PAGE_SHIFT);

		if (!memory || vm_insert_page(vmf->vma, vmf->address + ahead * PAGE_SIZE,
					      vmalloc_to_page(memory)))
			break;
	}
	mutex_unlock(&loop->memory_lock);
	return !error || error == -EBUSY ? VM_FAULT_NOPAGE : vmf_error(error);
}

static const struct vm_operations_struct area_ops = {
	.fault = fault,
};

int evs_map_loop(struct evs_loop *loop, struct vm_area_struct *vma)
{
	if (!(vma->vm_flags & VM_SHARED) || vma->vm_pgoff ||
	    vma->vm_end - vma->vm_start != loop->mapping_bytes)
		return -EINVAL;
	vm_flags_set(vma, VM_MIXEDMAP | VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_ops = &area_ops;
	return vm_insert_page(vma, vma->vm_start, virt_to_page(loop->core.shared));
}

void evs_plan_shrink(struct evs_loop *loop)
{
	if (evs_may_shrink(&loop->core))
		queue_delayed_work(system_freezable_wq, &loop->shrink,
				   nsecs_to_jiffies(EVS_SHRINK_PERIOD));
}

static int shrink_slowly(struct evs_core *core)
{
	return evs_shrink(core, false);
}

static int shrink_at_once(struct evs_core *core)
{
	size_t before = core->bytes;

	evs_shrink(core, true);
	return core->bytes < before;
}

static void run_shrink(struct work_struct *work)
{
	struct evs_loop *loop = container_of(work, struct evs_loop, shrink.work);

	if (evs_change_memory(loop, shrink_slowly) > 0)
		evs_plan_shrink(loop);
}

/* A user who has reached the limit need not wait for the workers. Says whether anything came back. */
bool evs_reclaim(kuid_t uid)
{
	struct evs_loop *loop;
	bool freed = false;

	for (u64 id = 0; (loop = evs_find_from(id)); evs_put_loop(loop)) {
		id = loop->id + 1;
		if (uid_eq(loop->owner.uid, uid) && evs_may_shrink(&loop->core))
			freed |= evs_change_memory(loop, shrink_at_once) > 0;
	}
	return freed;
}

int evs_init_memory(struct evs_loop *loop)
{
	mutex_init(&loop->memory_lock);
	address_space_init_once(&loop->mapping);
	loop->mapping.a_ops = &empty_aops;
	INIT_DELAYED_WORK(&loop->shrink, run_shrink);
	loop->core.shared = (void *)get_zeroed_page(EVS_GFP);
	return loop->core.shared ? 0 : -ENOMEM;
}

/* The loop is torn down, and no longer mapped. */
void evs_exit_memory(struct evs_loop *loop)
{
	cancel_delayed_work_sync(&loop->shrink);
	mutex_lock(&loop->memory_lock);
	evs_free_memory(&loop->core);
	if (loop->blank)
		put_page(loop->blank);
	free_page((unsigned long)loop->core.shared);
	mutex_unlock(&loop->memory_lock);
}
