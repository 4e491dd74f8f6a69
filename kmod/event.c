// SPDX-License-Identifier: GPL-2.0
/* Where the core's events go: tracepoints and readers, each in its own namespaces. */
#include <linux/pid_namespace.h>
#include <linux/time_namespace.h>

#include "loop.h"

/* tracefs and the stock tools print a label as it is, perhaps to root's terminal. */
static void evs_printable_label(char *to, const char *from)
{
	for (unsigned int i = 0; i < EVSCHED_LABEL_SIZE; i++)
		to[i] = !from[i] || (from[i] >= ' ' && from[i] <= '~') ? from[i] : '?';
}

#define CREATE_TRACE_POINTS
#include "trace.h"
#define CREATE_TRACE_POINTS
#include "probe_trace.h"

struct evs_view evs_current_view(const struct cred *cred)
{
	struct timespec64 offset = {};

	timens_add_monotonic(&offset);
	return (struct evs_view){
		.pid_ns = task_active_pid_ns(current),
		.user_ns = cred->user_ns,
		.clock_offset = offset.tv_sec * NSEC_PER_SEC + offset.tv_nsec,
	};
}

static void shift_times(const struct evs_loop *loop, struct evsched_event *event,
			const struct evs_view *view)
{
	event->time = evs_time_in(loop, event->time, view);
	if (event->due)
		event->due = evs_time_in(loop, event->due, view);
	if (event->type == EVSCHED_EV_WAKE && event->value)
		event->value = evs_time_in(loop, event->value, view);
}

void evs_translate(const struct evs_loop *loop, struct evsched_event *event,
		   const struct evs_who *who, const struct evs_view *view)
{
	event->loop = loop->id;
	event->pid = pid_nr_ns(who->pid, view->pid_ns);
	event->uid = from_kuid_munged(view->user_ns, who->uid);
	if (unlikely(view->clock_offset != loop->view.clock_offset))
		shift_times(loop, event, view);
}

static inline void fire(const struct evs_loop *loop, const struct evsched_event *event)
{
	u64 waited = event->time > event->due ? event->time - event->due : 0;

	switch (event->type) {
	case EVSCHED_EV_POST:
		trace_evsched_post(event, event->loop, event->kind, 0, 0, 0);
		break;
	case EVSCHED_EV_START:
		trace_evsched_start(event, event->loop, event->kind, waited, 0, 0);
		break;
	case EVSCHED_EV_END:
		trace_evsched_end(event, event->loop, event->kind,
				  waited - min(waited, event->value), event->value,
				  loop->core.journal.started_period);
		trace_evsched_ran(event, event->loop, event->kind,
				  waited - min(waited, event->value), event->value,
				  loop->core.journal.started_period);
		break;
	case EVSCHED_EV_CANCEL:
		trace_evsched_cancel(event, event->loop, event->kind, waited, 0, 0);
		break;
	case EVSCHED_EV_FRAME:
		trace_evsched_frame(event, event->loop, event->kind, waited, 0, 0);
		break;
	}
}

static noinline void fire_in_host_time(const struct evs_loop *loop, struct evsched_event event)
{
	shift_times(loop, &event, &(struct evs_view){});
	fire(loop, &event);
}

static noinline void tell_readers(struct evs_loop *loop, const struct evsched_event *event,
				  struct evs_who who)
{
	if (event->type == EVSCHED_EV_SLEEP || event->type == EVSCHED_EV_WAKE)
		who.pid = loop->thread;
	for (u32 i = 0; i < loop->reader_count; i++)
		evs_reader_put(loop->readers[i], event, &who);
}

void evs_host_event(struct evs_core *core, struct evsched_event *event, struct evs_sender *sender)
{
	struct evs_loop *loop = evs_loop_of(core);
	const struct evs_who *who = evs_who_sent(loop, sender);

	lockdep_assert_held(&loop->lock);
	event->loop = loop->id;
	event->pid = pid_nr(who->pid);
	event->uid = __kuid_val(who->uid);
	if (unlikely(loop->view.clock_offset))
		fire_in_host_time(loop, *event);
	else
		fire(loop, event);
	if (loop->reader_count)
		tell_readers(loop, event, *who);
}

bool evs_policy_attached(void)
{
	return trace_evsched_policy_enabled();
}

void evs_host_policy(struct evs_core *core, struct evsched_policy_ctx *ctx,
		     struct evs_sender *sender)
{
	struct evs_loop *loop = evs_loop_of(core);

	ctx->loop = loop->id;
	ctx->pid = pid_nr(evs_who_sent(loop, sender)->pid);
	/* On PREEMPT_RT another loop could else preempt the program, and find it busy. */
	preempt_disable();
	trace_evsched_policy(ctx);
	preempt_enable();
}

/* @who is good for as long as the lock is held. */
bool evs_describe_running(struct evs_loop *loop, struct evsched_event *event, struct evs_who *who)
{
	struct evs_sender *sender;

	if (loop->core.asleep || !evs_running(&loop->core, event, &sender))
		return false;
	event->value = evs_running_for(loop);
	*who = *evs_who_sent(loop, sender);
	return true;
}
