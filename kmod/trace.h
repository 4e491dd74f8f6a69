/* SPDX-License-Identifier: GPL-2.0 */
/* clang-format off */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM evsched

#if !defined(EVSCHED_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define EVSCHED_TRACE_H

#include <linux/tracepoint.h>

#include "loop.h"

TRACE_DEFINE_ENUM(EVSCHED_TASK);
TRACE_DEFINE_ENUM(EVSCHED_JOB);
TRACE_DEFINE_ENUM(EVSCHED_TICK);
TRACE_DEFINE_ENUM(EVSCHED_FRAME);
TRACE_DEFINE_ENUM(EVSCHED_IDLE);
TRACE_DEFINE_ENUM(EVSCHED_PAINT);

/* The scalar arguments spare a BPF program the copy of the event. */
DECLARE_EVENT_CLASS(evsched_event,
	TP_PROTO(const struct evsched_event *event, u64 loop, u64 kind, u64 wait_ns, u64 run_ns,
		 u64 period_ns),
	TP_ARGS(event, loop, kind, wait_ns, run_ns, period_ns),

	TP_STRUCT__entry(
		__field(u64, loop)
		__field(u64, seq)
		__field(u64, id)
		__field(u64, parent)
		__field(u64, due)
		__field(u64, wait_ns)
		__field(u64, run_ns)
		__field(u32, sender)
		__field(u32, missed)
		__field(u16, item_flags)
		__field(u8, kind)
		__field(u8, prio)
		__array(char, label, EVSCHED_LABEL_SIZE)
	),

	TP_fast_assign(
		__entry->loop = loop;
		__entry->seq = event->seq;
		__entry->id = event->id;
		__entry->parent = event->parent;
		__entry->due = event->due;
		__entry->wait_ns = wait_ns;
		__entry->run_ns = run_ns;
		__entry->sender = event->pid;
		__entry->missed = event->missed;
		__entry->item_flags = event->flags;
		__entry->kind = kind;
		__entry->prio = event->prio;
		evs_printable_label(__entry->label, event->label);
	),

	TP_printk("loop=%llu seq=%llu id=%llu kind=%s prio=%u parent=%llu sender=%u due=%llu wait_ns=%llu run_ns=%llu missed=%u flags=0x%x label=%s",
		  __entry->loop, __entry->seq, __entry->id,
		  __print_symbolic(__entry->kind,
				   { EVSCHED_TASK, "task" }, { EVSCHED_JOB, "job" },
				   { EVSCHED_TICK, "tick" }, { EVSCHED_FRAME, "frame" },
				   { EVSCHED_IDLE, "idle" }, { EVSCHED_PAINT, "paint" }),
		  __entry->prio, __entry->parent, __entry->sender, __entry->due, __entry->wait_ns,
		  __entry->run_ns, __entry->missed, __entry->item_flags, __entry->label)
);

/* Enabling one has every loop recorded and enter after each note, so a tracer needs no set-up. */
#define EVSCHED_EVENT(name)							\
	DEFINE_EVENT_FN(evsched_event, name,					\
		TP_PROTO(const struct evsched_event *event, u64 loop, u64 kind,	\
			 u64 wait_ns, u64 run_ns, u64 period_ns),		\
		TP_ARGS(event, loop, kind, wait_ns, run_ns, period_ns),		\
		evs_tracer_attached, evs_tracer_detached)

EVSCHED_EVENT(evsched_post);
EVSCHED_EVENT(evsched_start);
EVSCHED_EVENT(evsched_end);
EVSCHED_EVENT(evsched_cancel);
EVSCHED_EVENT(evsched_frame);

DECLARE_EVENT_CLASS(evsched_question,
	TP_PROTO(struct evsched_policy_ctx *ctx),
	TP_ARGS(ctx),

	TP_STRUCT__entry(
		__field(u64, loop)
		__field(u64, id)
		__field(u32, op)
	),

	TP_fast_assign(
		__entry->loop = ctx->loop;
		__entry->id = ctx->id;
		__entry->op = ctx->op;
	),

	TP_printk("loop=%llu id=%llu op=%u", __entry->loop, __entry->id, __entry->op)
);

/* A loop asks for its policy, so this one needs no hooks and observes no other loop. */
#ifdef DEFINE_EVENT_WRITABLE
DEFINE_EVENT_WRITABLE(evsched_question, evsched_policy,
	TP_PROTO(struct evsched_policy_ctx *ctx), TP_ARGS(ctx), sizeof(struct evsched_policy_ctx));
#else
DEFINE_EVENT(evsched_question, evsched_policy,
	TP_PROTO(struct evsched_policy_ctx *ctx), TP_ARGS(ctx));
#endif

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
