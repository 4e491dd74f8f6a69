/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hook of evsched's own probe, which says by EVSCHED_IOC_PROBE which loops it wants. It has a
 * system of its own, so that tracing all of "evsched" does not show each end twice.
 */
/* clang-format off */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM evsched_probe

#if !defined(EVSCHED_PROBE_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define EVSCHED_PROBE_TRACE_H

#include <linux/evsched_event.h>
#include <linux/tracepoint.h>

TRACE_EVENT(evsched_ran,
	TP_PROTO(const struct evsched_event *event, u64 loop, u64 kind, u64 wait_ns, u64 run_ns,
		 u64 period_ns),
	TP_ARGS(event, loop, kind, wait_ns, run_ns, period_ns),

	TP_STRUCT__entry(
		__field(u64, loop)
		__field(u64, id)
	),

	TP_fast_assign(
		__entry->loop = loop;
		__entry->id = event->id;
	),

	TP_printk("loop=%llu id=%llu", __entry->loop, __entry->id)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE probe_trace
#include <trace/define_trace.h>
