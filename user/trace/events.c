// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "events.h"
#include "util/escape.h"
#include "util/units.h"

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

static void print_jsonl(FILE *file, const struct evsched_event *event)
{
	static const char *const types[] = { "sched", "off-cpu", "sched-gap", "stop" };

	fprintf(file, "{\"seq\":0,\"time_ns\":%llu,\"type\":\"%s\",\"loop\":%llu", event->time,
		types[event->type - TRACE_EV_SCHED], event->loop);
	if (event->type == TRACE_EV_SCHED_GAP)
		fprintf(file, ",\"from_ns\":%llu,\"lost\":%llu", event->due, event->value);
	else if (event->type == TRACE_EV_OFF_CPU && event->kind == TRACE_OFF_ASLEEP)
		fprintf(file, ",\"from_ns\":%llu,\"state\":\"asleep\"", event->due);
	else if (event->type == TRACE_EV_OFF_CPU)
		fprintf(file,
			",\"from_ns\":%llu,\"state\":\"runnable\",\"cpu\":%llu,\"pid\":%u,\"comm\":%s",
			event->due, event->value, event->pid,
			escape_label(event->label, ESCAPE_JSON).text);
	fputs("}\n", file);
}

/* As remarks, since they do not fit the columns. */
static void print_text(const struct event_printer *printer, const struct evsched_event *event)
{
	FILE *file = printer->out->file;

	if (event->type == TRACE_EV_SCHED_GAP)
		fprintf(file, "# lost %llu events of the scheduler\n", event->value);
	if (event->type != TRACE_EV_OFF_CPU)
		return;
	fprintf(file, "%s#     %9.6f %s for %s", colour(printer->out, COLOUR_DIM),
		(double)time_between(printer->origin, event->due) / EVSCHED_SEC,
		event->kind == TRACE_OFF_ASLEEP ? "asleep" : "runnable",
		time_text(time_between(event->due, event->time)).text);
	if (event->label[0])
		fprintf(file, " behind %s (pid %u) on CPU %llu",
			escape_label(event->label, ESCAPE_TERMINAL).text, event->pid, event->value);
	fprintf(file, "%s\n", colour(printer->out, COLOUR_OFF));
}

void trace_print(struct event_printer *printer, const struct evsched_event *events, size_t count)
{
	for (const struct evsched_event *end = events + count; events < end; events++) {
		const struct evsched_event *first = events;

		while (events < end && events->type < TRACE_EV_SCHED)
			events++;
		event_print(printer, first, events - first);
		if (events == end)
			break;
		if (printer->format == FORMAT_JSONL)
			print_jsonl(printer->out->file, events);
		else if (printer->format == FORMAT_TEXT)
			print_text(printer, events);
	}
}
