// SPDX-License-Identifier: GPL-2.0
/* What the stress threads do to a port's outbox. */
#include "stress.h"

#define OUTBOX_SIZE sizeof(struct evsched_outbox)
#define READ_WRITE  (PROT_READ | PROT_WRITE)

/* Plain memory takes the old one's place, so that the address is never without a page. */
long replace_outbox(struct target *target)
{
	void *page;

	if (!one_in(4))
		must(mmap(target->outbox, OUTBOX_SIZE, READ_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED);
	page = mmap(NULL, OUTBOX_SIZE, READ_WRITE, MAP_SHARED, load(target->ports[0]), 0);
	/* The descriptor's number may have gone to a file of another kind. */
	if (page == MAP_FAILED)
		return errno == ENODEV || errno == EACCES ? -EBADF : -errno;
	must(mremap(page, OUTBOX_SIZE, OUTBOX_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED,
		    target->outbox) == target->outbox);
	return 0;
}

static bool put(struct evsched_outbox *outbox)
{
	__u64 id = load(outbox->next_id);
	const uint64_t place = (load(outbox->last_id) - id) / 2;
	struct evsched_message post = { .label = "outbox", .prio = below(8), .time = now_ns() };

	if (!id || place >= EVSCHED_OUTBOX_ENTRIES)
		return false;
	if (one_in(4))
		corrupt(&post, sizeof(post));
	outbox->posts[place] = post;
	return __atomic_compare_exchange_n(&outbox->next_id, &id, id + 2, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_RELAXED);
}

/* A post that meets a backlog opens the outbox. Succeeds if anything then went through it. */
long post_to_outbox(struct target *target)
{
	long result = -EAGAIN;

	for (int i = 0; i < 2 && !load(target->outbox->next_id); i++)
		send_item(load(target->ports[0]));
	for (int count = 1 + below(one_in(8) ? 64 : 4); count-- && put(target->outbox);)
		result = 0;
	return result;
}

void scribble_on_outbox(struct target *target)
{
	corrupt(target->outbox, one_in(2) ? offsetof(struct evsched_outbox, pad) : OUTBOX_SIZE);
}
