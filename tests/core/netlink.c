// SPDX-License-Identifier: GPL-2.0
/* Cancels from outside on the kernel engine. Only programs that have libnl link this. */
#include "../kselftest/support/netlink.h"
#include "subject.h"

int cancel_by_netlink(struct evsched_loop *loop, int64_t id)
{
	static struct nl_sock *sock;

	sock = sock ?: connect_family();
	return cancel_items(sock, evsched_loop_id(loop), &id, 1) ?: reply.id_count ? 0 : -ENOENT;
}
