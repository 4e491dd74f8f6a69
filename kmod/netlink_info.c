// SPDX-License-Identifier: GPL-2.0
/* A loop as netlink attributes. None of this takes the owner's mutex, so a hung loop answers. */
#include <linux/slab.h>
#include <linux/sort.h>

#include "family.h"

/* Copied under the lock, and written out after it. */
struct info {
	u64 ran[EVSCHED_KINDS], waiting[EVSCHED_KINDS];
	u64 settings[EVSCHED_SETTINGS], counters[__EVSCHED_C_MAX];
	u64 now;
	u32 state, tid;
	bool observed, is_running;
	struct evsched_event running;
	struct evs_who who;
};

/* The oldest items so far, and room for one more batch of a walk. */
struct selection {
	const struct evs_view *view;
	u32 count;
	bool cut;
	struct evsched_event items[EVSCHED_PENDING_MAX + EVSCHED_WINDOW_SLOTS];
};

int evs_put_identity(struct sk_buff *message, const struct evs_loop *loop,
		     const struct evs_view *view)
{
	if (nla_put_u64_64bit(message, EVSCHED_A_ID, loop->id, EVSCHED_A_PAD) ||
	    nla_put_string(message, EVSCHED_A_NAME, loop->name) ||
	    nla_put_u32(message, EVSCHED_A_UID, from_kuid_munged(view->user_ns, loop->owner.uid)) ||
	    nla_put_u32(message, EVSCHED_A_PID, pid_nr_ns(loop->owner.pid, view->pid_ns)) ||
	    nla_put_string(message, EVSCHED_A_COMM, loop->comm))
		return -EMSGSIZE;
	return 0;
}

/* A payload may be an address, so it stays out of netlink. */
int evs_put_running(struct sk_buff *message, const struct evs_loop *loop,
		    struct evsched_event event, const struct evs_who *who,
		    const struct evs_view *view)
{
	event.payload = 0;
	evs_translate(loop, &event, who, view);
	return nla_put_64bit(message, EVSCHED_A_RUNNING, sizeof(event), &event, EVSCHED_A_PAD);
}

static void read_counters(struct evs_loop *loop, u64 *counters)
{
	struct evs_core *core = &loop->core;
	u64 now = core->is_virtual ? ktime_get_ns() : core->now;

	counters[EVSCHED_C_CANCELLED] = core->counters.cancelled +
					READ_ONCE(core->shared->cancelled);
	counters[EVSCHED_C_REFUSED] = core->counters.refused + READ_ONCE(core->shared->refused);
	counters[EVSCHED_C_INVALID] = core->counters.invalid;
	counters[EVSCHED_C_OUTSIDE] = core->counters.outside;
	counters[EVSCHED_C_FRAMES] = core->frames.open.number;
	counters[EVSCHED_C_MISSED_FRAMES] = evs_missed_frames(core);
	counters[EVSCHED_C_MISSED_BEATS] = core->counters.missed_beats;
	counters[EVSCHED_C_ENTERS] = core->counters.enters;
	counters[EVSCHED_C_SLEEPS] = loop->sleeps;
	counters[EVSCHED_C_SLEPT_NS] = loop->slept_ns + (core->asleep ? now - loop->slept_at : 0);
	counters[EVSCHED_C_TIMER_IRQS] = READ_ONCE(loop->timer_irqs);
	counters[EVSCHED_C_WATCHDOG_RUNS] = loop->watchdog.runs;
	counters[EVSCHED_C_ALERTS] = loop->watchdog.alerts;
	counters[EVSCHED_C_PORTS] = loop->ports;
	counters[EVSCHED_C_READERS] = loop->reader_count;
	counters[EVSCHED_C_WATCHES] = loop->watches;
	counters[EVSCHED_C_MEMORY] = evs_loop_bytes(loop);
	counters[EVSCHED_C_MAX_ITEMS] = core->max_items;
	counters[EVSCHED_C_PORT_ITEMS] = core->ports.quota;
}

static bool read_info(struct evs_loop *loop, const struct evs_view *view, struct info *info)
{
	bool alive;

	spin_lock_irq(&loop->lock);
	alive = evs_alive(loop);
	if (alive) {
		evs_count(&loop->core, info->ran, info->waiting);
		memcpy(info->settings, loop->core.settings, sizeof(info->settings));
		read_counters(loop, info->counters);
		info->now = evs_time_in(loop, loop->core.now, view);
		info->state = evs_loop_state(loop);
		info->tid = pid_nr_ns(loop->thread, view->pid_ns);
		info->observed = evs_recorded(&loop->core);
		info->is_running = evs_describe_running(loop, &info->running, &info->who);
		get_pid(info->who.pid);
	}
	spin_unlock_irq(&loop->lock);
	return alive;
}

/* Settings and counters both number their values from just after their padding. */
static int put_values(struct sk_buff *message, int type, const u64 *values, int pad, int end)
{
	struct nlattr *nest = nla_nest_start(message, type);

	if (!nest)
		return -EMSGSIZE;
	for (int i = pad + 1; i < end; i++)
		if (nla_put_u64_64bit(message, i, values[i], pad))
			return -EMSGSIZE;
	nla_nest_end(message, nest);
	return 0;
}

int evs_put_loop_info(struct sk_buff *message, struct evs_loop *loop, const struct evs_view *view)
{
	struct info info = {};
	bool full;

	if (!read_info(loop, view, &info))
		return -ENOENT;
	full = evs_put_identity(message, loop, view) ||
	       nla_put_u32(message, EVSCHED_A_TID, info.tid) ||
	       nla_put_u32(message, EVSCHED_A_STATE, info.state) ||
	       (loop->core.is_virtual && nla_put_flag(message, EVSCHED_A_VIRTUAL)) ||
	       (info.observed && nla_put_flag(message, EVSCHED_A_OBSERVED)) ||
	       nla_put_u64_64bit(message, EVSCHED_A_NOW, info.now, EVSCHED_A_PAD) ||
	       put_values(message, EVSCHED_A_SETTINGS, info.settings, EVSCHED_SET_PAD,
			  EVSCHED_SETTINGS) ||
	       put_values(message, EVSCHED_A_COUNTERS, info.counters, EVSCHED_C_PAD,
			  __EVSCHED_C_MAX) ||
	       nla_put_64bit(message, EVSCHED_A_RAN, sizeof(info.ran), info.ran, EVSCHED_A_PAD) ||
	       nla_put_64bit(message, EVSCHED_A_WAITING, sizeof(info.waiting), info.waiting,
			     EVSCHED_A_PAD) ||
	       (info.is_running && evs_put_running(message, loop, info.running, &info.who, view));
	put_pid(info.who.pid);
	return full ? -EMSGSIZE : 0;
}

static int by_age(const void *first, const void *second)
{
	const struct evsched_event *a = first, *b = second;

	if (a->due != b->due)
		return a->due < b->due ? -1 : 1;
	return a->id < b->id ? -1 : a->id > b->id;
}

static void consider(struct evs_core *core, struct evsched_event *waiting,
		     struct evs_sender *sender, void *arg)
{
	struct evs_loop *loop = evs_loop_of(core);
	struct selection *selection = arg;
	struct evsched_event *item = &selection->items[selection->count];

	*item = *waiting;
	item->payload = 0;
	evs_translate(loop, item, evs_who_sent(loop, sender), selection->view);
	if (!selection->cut || by_age(item, &selection->items[EVSCHED_PENDING_MAX - 1]) < 0)
		selection->count++;
}

static void keep_oldest(struct selection *selection)
{
	sort(selection->items, selection->count, sizeof(selection->items[0]), by_age, NULL);
	selection->cut |= selection->count > EVSCHED_PENDING_MAX;
	selection->count = min_t(u32, selection->count, EVSCHED_PENDING_MAX);
}

int evs_put_pending(struct sk_buff *message, struct evs_loop *loop, const struct evs_view *view)
{
	struct selection *selection = kvmalloc(sizeof(*selection), EVS_GFP);
	bool more = true, full;
	u32 cursor = 0;

	if (!selection)
		return -ENOMEM;
	selection->view = view;
	while (more) {
		u32 before = selection->count;

		spin_lock_irq(&loop->lock);
		more = evs_alive(loop) && evs_walk(&loop->core, &cursor, consider, selection);
		spin_unlock_irq(&loop->lock);
		if (selection->count != before)
			keep_oldest(selection);
		cond_resched();
	}
	full = nla_put_64bit(message, EVSCHED_A_ITEMS,
			     selection->count * sizeof(selection->items[0]), selection->items,
			     EVSCHED_A_PAD) ||
	       (selection->cut && nla_put_flag(message, EVSCHED_A_CUT));
	kvfree(selection);
	return full ? -EMSGSIZE : 0;
}
