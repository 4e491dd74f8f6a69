// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The sender's side of an outbox. kmod/core/outbox.c says when the module opens one. */
#include "outbox.h"

#include <sys/mman.h>

#include "loop.h"

/* A sender of a few posts should not pay for a mapping. */
#define SENDS_BEFORE_MAPPING 32

static noinline void map(struct evl_outbox *outbox, int fd)
{
	void *page = mmap(NULL, sizeof(*outbox->shared), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (page != MAP_FAILED)
		evs_store(outbox->shared, (struct evsched_outbox *)page);
}

static inline bool put(struct evsched_outbox *shared, struct evsched_message *message)
{
	u64 id = evs_load_acquire(shared->next_id);
	u64 place = (evs_load(shared->last_id) - id) / 2;
	struct evsched_message *post;

	if (!id || place >= EVSCHED_OUTBOX_ENTRIES ||
	    !(evs_load(shared->levels) & EVS_BIT(evs_plain_level(message))))
		return false;
	post = &shared->posts[place];
	memcpy(post, message, offsetof(struct evsched_message, time));
	post->time = evl_monotonic();
	/* Ids never return, so this fails if the module has closed the outbox meanwhile. */
	if (!evs_swap_if(shared->next_id, id, id + 2))
		return false;
	message->id = id;
	return true;
}

/* Says whether the message was accepted. If not, it needs the system call. */
bool evl_outbox_post(struct evl_outbox *outbox, int fd, struct evsched_message *message)
{
	bool accepted = false;

	if (__atomic_exchange_n(&outbox->busy, true, __ATOMIC_ACQUIRE))
		return false;
	if (likely(outbox->shared))
		accepted = put(outbox->shared, message);
	else if (++outbox->sends == SENDS_BEFORE_MAPPING)
		map(outbox, fd);
	evs_store_release(outbox->busy, false);
	return accepted;
}

void evl_outbox_free(struct evl_outbox *outbox)
{
	if (outbox->shared)
		munmap(outbox->shared, sizeof(*outbox->shared));
	munmap(outbox, sizeof(*outbox));
}
