// SPDX-License-Identifier: GPL-2.0
/* The mapping of a port: an outbox for each sending process, which pays for it. */
#include <linux/slab.h>

#include "compat.h"
#include "loop.h"

#define ORDER get_order(sizeof(struct evsched_outbox))

/* Its areas hold the port's file, and so the loop. */
struct evs_mapped_outbox {
	struct evs_outbox core;
	struct kref areas;
	struct evs_loop *loop;
	struct page *page;
};

static void free_outbox(struct evs_mapped_outbox *outbox)
{
	if (outbox->page)
		put_page(outbox->page);
	kfree(outbox);
}

static void detach(struct kref *areas)
{
	struct evs_mapped_outbox *outbox = container_of(areas, struct evs_mapped_outbox, areas);
	struct evs_loop *loop = outbox->loop;

	spin_lock_irq(&loop->lock);
	/* This closes every outbox, and a dead loop has none open. */
	evs_alive(loop);
	container_of(outbox->core.sender, struct evs_port_sender, core)->outbox = NULL;
	evs_put_sender(&loop->core, outbox->core.sender);
	spin_unlock_irq(&loop->lock);
	free_outbox(outbox);
}

static void area_opened(struct vm_area_struct *vma)
{
	kref_get(&((struct evs_mapped_outbox *)vma->vm_private_data)->areas);
}

static void area_closed(struct vm_area_struct *vma)
{
	kref_put(&((struct evs_mapped_outbox *)vma->vm_private_data)->areas, detach);
}

static const struct vm_operations_struct area_ops = {
	.open = area_opened,
	.close = area_closed,
};

static int attach(struct evs_mapped_outbox *outbox, struct evs_port *port)
{
	struct evs_loop *loop = outbox->loop;
	struct evs_port_sender *sender;
	int error = 0;

	spin_lock_irq(&loop->lock);
	sender = evs_current_sender(port);
	if (!sender) {
		error = -ENOMEM;
	} else if (sender->outbox) {
		error = -EBUSY;
	} else {
		outbox->core.shared = page_address(outbox->page);
		outbox->core.sender = &sender->core;
		outbox->core.shift = sender->shift;
		sender->outbox = &outbox->core;
		sender->core.users++;
	}
	spin_unlock_irq(&loop->lock);
	return error;
}

int evs_map_outbox(struct evs_loop *loop, struct evs_port *port, struct vm_area_struct *vma)
{
	struct evs_mapped_outbox *outbox;
	int error;

	if (!(vma->vm_flags & VM_SHARED) || vma->vm_pgoff || vma_pages(vma) != 1 << ORDER)
		return -EINVAL;
	outbox = kmalloc(sizeof(*outbox), EVS_GFP);
	if (!outbox)
		return -ENOMEM;
	kref_init(&outbox->areas);
	outbox->loop = loop;
	outbox->page = alloc_pages(EVS_GFP | __GFP_COMP, ORDER);
	vm_flags_set(vma, VM_DONTCOPY | VM_DONTEXPAND);
	error = outbox->page ? 0 : -ENOMEM;
	for (unsigned int i = 0; !error && i < 1 << ORDER; i++)
		error = vm_insert_page(vma, vma->vm_start + i * PAGE_SIZE, outbox->page + i);
	if (!error)
		error = attach(outbox, port);
	if (error) {
		free_outbox(outbox);
		return error;
	}
	vma->vm_private_data = outbox;
	vma->vm_ops = &area_ops;
	return 0;
}
