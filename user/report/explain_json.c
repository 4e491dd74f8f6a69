// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "explain.h"

static const char *cause_of(const struct share *share, const struct part *part)
{
	static const char *const activities[ACTIVITIES] = {
		[ACTIVITY_CALLBACK] = "callback",     [ACTIVITY_WAKEUP] = "wakeup",
		[ACTIVITY_TIMER] = "timer",	      [ACTIVITY_HELD] = "held",
		[ACTIVITY_LATE_POST] = "late-post",   [ACTIVITY_LOST] = "lost",
		[ACTIVITY_BETWEEN] = "unattributed",  [ACTIVITY_UNSEEN] = "unattributed",
		[ACTIVITY_BRIEF_TURNS] = "callback",  [ACTIVITY_POOL] = "unattributed",
		[ACTIVITY_UNSERVED] = "unattributed",
	};
	static const char *const states[PART_UNSPLIT + 1] = {
		[TRACE_RUNNABLE] = "preempted",
		[TRACE_ASLEEP] = "asleep",
		[TRACE_STOPPED] = "stopped",
		[TRACE_CGROUP_THROTTLED] = "throttled",
		[TRACE_DEADLINE_THROTTLED] = "throttled",
		[TRACE_RT_THROTTLED] = "throttled",
		[TRACE_MAJOR_FAULT] = "fault",
		[TRACE_MINOR_FAULT] = "fault",
		[TRACE_IRQ] = "irq",
		[TRACE_SOFTIRQ] = "irq",
		[TRACE_STOLEN] = "irq",
	};

	if (part->state == TRACE_ON_CPU && share->key.activity == ACTIVITY_CALLBACK)
		return "cpu";
	return states[part->state] ?: activities[share->key.activity];
}

static void add_known(struct json_object *object, const char *key, const char *text)
{
	if (text && *text)
		json_add_text(object, key, text);
}

static void add_stack(struct json_object *object, const struct call *stack)
{
	struct json_object *functions = json_add_array(object, "stack");
	struct json_object *sources = json_add_array(object, "sources");

	for (; stack; stack = stack->caller) {
		json_add_text(functions, NULL, stack->function);
		json_add_text(sources, NULL, stack->source ?: "");
	}
}

static void add_holder(struct json_object *object, const struct part *part)
{
	json_add_u64(object, "pid", part->pid);
	if (part->commands) {
		json_add_u64(object, "commands", part->commands);
		add_known(object, "largest", part->name);
	}
}

static void add_callback(struct json_object *object, const struct share *share)
{
	const struct share_key *key = &share->key;

	json_add_u64(object, "count", share->count);
	if (key->summed)
		json_add_text(object, "largest", share->largest);
	if (key->summed != SUMMED_ALL) {
		json_add_text(object, "queue", kind_name(key->kind));
		json_add_u64(object, "pid", key->pid);
	}
	if (key->turn)
		json_add_u64(object, "turn", key->turn);
}

static void add_details(struct json_object *object, const struct part *part)
{
	static const char *const kinds[PART_UNSPLIT + 1] = {
		[TRACE_CGROUP_THROTTLED] = "cgroup",
		[TRACE_DEADLINE_THROTTLED] = "deadline",
		[TRACE_RT_THROTTLED] = "rt",
		[TRACE_MAJOR_FAULT] = "major",
		[TRACE_MINOR_FAULT] = "minor",
		[TRACE_IRQ] = "hard",
		[TRACE_SOFTIRQ] = "soft",
		[TRACE_STOLEN] = "stolen",
	};

	add_known(object, "kind", kinds[part->state]);
	if (part->state == TRACE_IRQ || part->state == TRACE_SOFTIRQ)
		add_known(object, "name", part->name);
	add_known(object, "syscall", part->call);
	add_known(object, "file", part->file);
	add_known(object, "cgroup", part->cgroup);
	if (part->state == TRACE_ASLEEP && part->name[0]) {
		struct json_object *waker = json_add_object(object, "waker");

		json_add_text(waker, "comm", part->name);
		json_add_u64(waker, "pid", part->pid);
		json_add_u64(waker, "tid", part->tid);
	}
	if (part->samples)
		json_add_u64(object, "samples", part->samples);
	add_stack(object, part->stack);
}

static void add_part(struct json_object *parts, const struct wait *wait, const struct share *share,
		     const struct part *part)
{
	const bool callback = share->key.activity == ACTIVITY_CALLBACK;
	struct json_object *object = json_add_object(parts, NULL);
	char label[EVSCHED_LABEL_SIZE];

	if (share->key.activity == ACTIVITY_BRIEF_TURNS)
		snprintf(label, sizeof(label), "brief turns");
	else if (share->key.summed)
		snprintf(label, sizeof(label), "small %s", share_plural(wait, share));
	else
		memcpy(label, share->key.label, sizeof(label));

	json_add_text(object, "cause", cause_of(share, part));
	if (part->state != TRACE_RUNNABLE)
		json_add_text(object, "label", label);
	else
		json_add_text(object, "label", part->commands ? "" : part->name);
	json_add_u64(object, "ns", part->ns);
	if (part->state == TRACE_RUNNABLE)
		add_holder(object, part);
	if (part->state == TRACE_RUNNABLE && callback)
		json_add_text(object, "callback", label);
	else if (callback)
		add_callback(object, share);
	add_details(object, part);
}

static int larger_part_first(const void *left, const void *right)
{
	struct json_object *const *a = left, *const *b = right;

	return falling(json_object_get_uint64(json_object_object_get(*a, "ns")),
		       json_object_get_uint64(json_object_object_get(*b, "ns")));
}

static void add_item(struct json_object *object, const struct wait *wait)
{
	static const char *const outcomes[] = {
		[WAIT_STARTED] = "started",
		[WAIT_PENDING] = "waiting",
		[WAIT_CANCELLED] = "cancelled",
		[WAIT_DROPPED] = "dropped",
	};
	const struct evsched_event *event = &wait->event;

	json_add_text(object, "label", event->label);
	json_add_u64(object, "wait_ns", wait->ns);
	json_add_u64(object, "id", event->id);
	json_add_text(object, "queue", kind_name(event->kind));
	if (event->kind == EVSCHED_TASK)
		json_add_text(object, "prio", prio_name(event->prio));
	json_add_u64(object, "pid", event->pid);
	json_add_text(object, "state", outcomes[wait->outcome]);
	json_add_bool(object, "approximate", event->flags & (EVSCHED_F_APPROX | TRACE_F_AT_LEAST));
	add_known(object, "peer", wait->peer);
	add_known(object, "file", wait->file);
}

static void add_turn(struct json_object *object, const struct wait *wait)
{
	const uint64_t late = turn_timer_lateness(&wait->event, wait->from + wait->ns);

	json_add_u64(object, "turn", wait->event.id);
	json_add_text(object, "label", wait->loop->identity.label);
	json_add_u64(object, "spent_ns", wait->ns);
	json_add_u64(object, "pid", wait->event.pid);
	json_add_u64(object, "tid", wait->event.parent);
	json_add_text(object, "state", wait->outcome == WAIT_TURN ? "ended" : "running");
	json_add_bool(object, "approximate", wait->event.flags & TRACE_F_AT_LEAST);
	if (late)
		json_add_u64(object, "timer_late_estimate_ns", late);
}

static void add_wait(struct json_object *object, const struct wait *wait)
{
	const struct evsched_event *event = &wait->event, *loop = &wait->loop->identity;
	struct json_object *array;

	if (wait->outcome == WAIT_FRAME) {
		json_add_u64(object, "frame", event->id);
		json_add_u64(object, "spent_ns", wait->ns);
		json_add_u64(object, "budget_ns", event->value);
		json_add_u64(object, "missed", event->missed);
	} else if (wait_is_of_item(wait)) {
		add_item(object, wait);
	} else {
		add_turn(object, wait);
	}
	json_add_u64(object, "loop", loop->loop);
	json_add_u64(object, "due_ns", wait->from);
	if (loop->payload)
		json_add_u64(object, "unix_ms", (wait->from + loop->payload) / EVSCHED_MSEC);
	json_add_u64(object, "lost", wait->lost);
	array = json_add_array(object, "parts");
	for (const struct share *share = wait->shares; share < wait->shares + wait->share_count;
	     share++)
		for (size_t i = 0; i < share->parts.count; i++)
			add_part(array, wait, share, &share->parts.list[i]);
	json_object_array_sort(array, larger_part_first);
}

void explain_json(struct json_object *document, const struct survey *survey,
		  const struct trace *trace)
{
	struct json_object *items, *frames, *turns;

	json_add_u64(document, "lost", trace->lost);
	json_add_bool(document, "complete", trace_is_complete(trace));
	json_add_bool(document, "scheduler", trace->sched);
	items = json_add_array(document, "items");
	frames = json_add_array(document, "frames");
	turns = json_add_array(document, "turns");
	for (size_t i = 0; i < survey_wait_count(survey); i++) {
		const struct wait *wait = &survey->items.waits[i];
		struct json_object *list = wait->outcome == WAIT_FRAME ? frames : turns;

		add_wait(json_add_object(wait_is_of_item(wait) ? items : list, NULL), wait);
	}
}
