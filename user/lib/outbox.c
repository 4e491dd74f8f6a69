// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The sender's side of an outbox. kmod/core/outbox.c says when the module opens one. */
#include "outbox.h"

#include <sys/mman.h>

#include "loop.h"

/* A sender of a post or two should not pay for a mapping. */
#define SENDS_BEFORE_MAPPING 3

static noinline int send_by_call(struct evsched_port *port, struct evsched_message *message)
{
	return (int)port->call(port, EVSCHED_IOC_SEND, message);
}

static noinline int send_unmapped(struct evsched_port *port, struct evsched_message *message)
{
	struct evl_outbox *outbox = port->outbox;
	int saved = errno;

	if (__atomic_add_fetch(&outbox->sends, 1, __ATOMIC_RELAXED) == SENDS_BEFORE_MAPPING) {
		void *page = mmap(NULL, sizeof(*outbox->shared), PROT_READ | PROT_WRITE, MAP_SHARED,
				  port->fd, 0);

		if (page != MAP_FAILED)
			evs_store(outbox->shared, (struct evsched_outbox *)page);
		errno = saved;
	}
	return send_by_call(port, message);
}

/* The outbox was open a moment ago, and the message is a plain task. */
static noinline int send_to_outbox(struct evsched_port *port, struct evsched_message *message)
{
	u64 now = evl_monotonic(), id, place;
	struct evl_outbox *outbox = port->outbox;
	struct evsched_outbox *shared = outbox->shared;
	bool accepted;

	if (unlikely(__atomic_exchange_n(&outbox->busy, true, __ATOMIC_ACQUIRE)))
		return send_by_call(port, message);
	id = evs_load_acquire(shared->next_id);
	place = (evs_load(shared->last_id) - id) / 2;
	accepted = id && place < EVSCHED_OUTBOX_ENTRIES &&
		   evs_load(shared->levels) >> evs_task_level(message->prio) & 1;
	if (likely(accepted)) {
		struct evsched_message *post = evs_opaque(&shared->posts[place]);

		memcpy(post, message, offsetof(struct evsched_message, time));
		post->time = now;
		/* Ids never return, so this fails if the module has closed the outbox meanwhile. */
		accepted = evs_swap_if(shared->next_id, id, id + 2);
	}
	evs_store_release(outbox->busy, false);
	if (unlikely(!accepted))
		return send_by_call(port, message);
	message->id = id;
	return 0;
}

int evl_outbox_send(struct evsched_port *port, struct evsched_message *message)
{
	const struct evsched_outbox *shared = evs_load(port->outbox->shared);

	if (unlikely(!shared))
		return send_unmapped(port, message);
	if (evs_load(shared->next_id) && evs_is_plain_task(message))
		return send_to_outbox(port, message);
	return send_by_call(port, message);
}

void evl_outbox_free(struct evl_outbox *outbox)
{
	if (outbox->shared)
		munmap(outbox->shared, sizeof(*outbox->shared));
	munmap(outbox, sizeof(*outbox));
}
