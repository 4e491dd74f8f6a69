// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Senders that wait for room, first come, first served. They are called one at a time, and the next
 * only when the loop has made more room, so a post costs the same however many wait.
 */
#include "internal.h"

static struct evs_waiter *waiter_of(struct evs_link *link)
{
	return container_of(link, struct evs_waiter, link);
}

/* The waiter's post has just been refused. Its link starts zeroed. */
void evs_join_line(struct evs_core *core, struct evs_waiter *waiter)
{
	struct evs_link *line = &core->ports.line;

	if (!waiter->link.next) {
		waiter->link = (struct evs_link){ line, line->prev };
		line->prev->next = &waiter->link;
		line->prev = &waiter->link;
	} else if (core->ports.called == waiter) {
		core->ports.called = NULL;
		evs_search_line(core);
	}
}

void evs_leave_line(struct evs_core *core, struct evs_waiter *waiter, bool served)
{
	if (!waiter->link.next)
		return;
	waiter->link.next->prev = waiter->link.prev;
	waiter->link.prev->next = waiter->link.next;
	waiter->link.next = NULL;
	if (core->ports.called == waiter)
		core->ports.called = NULL;
	core->ports.eased = true;
	if (core->ports.dismissed)
		evs_dismiss_line(core);
	/* This sender may have more to post, and a loop that is running will soon be back. */
	else if (!served || !evs_due(core) || !(core->asleep || evs_load(core->shared->running)))
		evs_call_sender(core);
}

/* The common room is for the first in line. Another sender goes when its own share has room. */
static struct evs_waiter *next_to_fit(const struct evs_core *core)
{
	const struct evs_link *line = &core->ports.line;
	struct evs_waiter *first = waiter_of(line->next);
	u32 seen = 0;

	if (first->count <= evs_room(core))
		return first;
	for (struct evs_link *link = line->next; link != line && seen++ < EVSCHED_SHARES_MAX;
	     link = link->next) {
		struct evs_waiter *waiter = waiter_of(link);

		if ((waiter == first || waiter->sender != first->sender) &&
		    evs_fits_share(core, waiter->sender, waiter->count))
			return waiter;
	}
	return NULL;
}

void evs_search_line(struct evs_core *core)
{
	struct evs_ports *ports = &core->ports;

	if (ports->called || !ports->eased)
		return;
	ports->called = next_to_fit(core);
	ports->eased = ports->called;
	if (ports->called)
		evs_host_call_waiter(core, ports->called);
}

/* The loop has died. Each waiter that leaves has the next one called. */
void evs_dismiss_line(struct evs_core *core)
{
	struct evs_ports *ports = &core->ports;

	ports->dismissed = true;
	if (ports->line.next == &ports->line)
		return;
	ports->called = waiter_of(ports->line.next);
	evs_host_call_waiter(core, ports->called);
}
