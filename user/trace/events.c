// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <time.h>

#include "events.h"
#include "util/stop.h"

enum queue queue_of(const struct evsched_event *event)
{
	static const enum queue by_kind[EVSCHED_KINDS] = {
		[EVSCHED_JOB] = QUEUE_JOB,     [EVSCHED_TICK] = QUEUE_TICK,
		[EVSCHED_FRAME] = QUEUE_FRAME, [EVSCHED_IDLE] = QUEUE_IDLE,
		[EVSCHED_PAINT] = QUEUE_PAINT,
	};
	static const enum queue by_prio[EVSCHED_PRIOS] = {
		[EVSCHED_NORMAL] = QUEUE_NORMAL,
		[EVSCHED_URGENT] = QUEUE_URGENT,
		[EVSCHED_BACKGROUND] = QUEUE_BACKGROUND,
	};

	return event->kind == EVSCHED_TASK ? by_prio[event->prio & EVSCHED_PRIO_MASK] :
					     by_kind[event->kind];
}

const char *queue_title(enum queue queue)
{
	static const struct {
		uint8_t kind;
		uint8_t prio;
	} members[QUEUES] = {
		[QUEUE_TICK] = { EVSCHED_TICK, 0 },
		[QUEUE_JOB] = { EVSCHED_JOB, 0 },
		[QUEUE_URGENT] = { EVSCHED_TASK, EVSCHED_URGENT },
		[QUEUE_FRAME] = { EVSCHED_FRAME, 0 },
		[QUEUE_PAINT] = { EVSCHED_PAINT, 0 },
		[QUEUE_NORMAL] = { EVSCHED_TASK, EVSCHED_NORMAL },
		[QUEUE_BACKGROUND] = { EVSCHED_TASK, EVSCHED_BACKGROUND },
		[QUEUE_IDLE] = { EVSCHED_IDLE, 0 },
	};

	return queue_name(members[queue].kind, members[queue].prio);
}

struct loop_title loop_title(const char *name, uint64_t id)
{
	struct loop_title title;

	if (*name || !id)
		snprintf(title.text, sizeof(title.text), "%s", *name ? name : "in-process");
	else
		snprintf(title.text, sizeof(title.text), "%" PRIu64, id);
	return title;
}

struct loop_words loop_words(const struct evsched_event *identity)
{
	struct loop_words words;

	if (identity->flags & TRACE_F_ATTACHED)
		snprintf(words.text, sizeof(words.text), "%s (pid %u)", identity->label,
			 identity->pid);
	else
		snprintf(words.text, sizeof(words.text), "loop %s",
			 loop_title(identity->label, identity->loop).text);
	return words;
}

const char *trace_state_name(enum trace_state state)
{
	static const char *const names[TRACE_STATES] = {
		[TRACE_RUNNABLE] = "runnable",
		[TRACE_ASLEEP] = "asleep",
		[TRACE_STOPPED] = "stopped",
		[TRACE_CGROUP_THROTTLED] = "cgroup-throttled",
		[TRACE_DEADLINE_THROTTLED] = "deadline-throttled",
		[TRACE_RT_THROTTLED] = "rt-throttled",
		[TRACE_MAJOR_FAULT] = "major-fault",
		[TRACE_IRQ] = "irq",
		[TRACE_STOLEN] = "stolen",
		[TRACE_ON_CPU] = "cpu",
		[TRACE_MINOR_FAULT] = "minor-fault",
		[TRACE_SOFTIRQ] = "softirq",
	};

	return names[state];
}

void event_set_epoch(struct evsched_event *event)
{
	struct timespec now;

	if (event->type != EVSCHED_EV_LOOP || (event->flags & EVSCHED_F_VIRTUAL))
		return;
	clock_gettime(CLOCK_REALTIME, &now);
	event->payload = now.tv_sec * EVSCHED_SEC + now.tv_nsec - monotonic_now();
}
