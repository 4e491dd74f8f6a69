// SPDX-License-Identifier: GPL-2.0
#include "parts.h"
#include "printer.h"
#include "util/escape.h"
#include "util/units.h"

static void print_member(FILE *file, const char *name, const char *text)
{
	if (!*text)
		return;
	fprintf(file, ",\"%s\":", name);
	escape_print(file, text, ESCAPE_JSON);
}

static void print_frames(FILE *file, const char *name, const struct notes *notes, bool sources)
{
	fprintf(file, ",\"%s\":", name);
	for (uint32_t i = 0; i < notes->frame_count; i++) {
		const struct note_frame *frame = &notes->frames[i];

		fputc(i ? ',' : '[', file);
		escape_print(file, note_at(notes, sources ? frame->source : frame->function),
			     ESCAPE_JSON);
	}
	fputc(']', file);
}

static void print_stretch_members(FILE *file, const struct evsched_event *event)
{
	fprintf(file, ",\"from_ns\":%llu,\"state\":\"%s\"", event->due,
		trace_state_name(event->kind));
	if (event->kind == TRACE_RUNNABLE)
		fprintf(file, ",\"cpu\":%llu", event->value);
	if (event->kind == TRACE_IRQ)
		print_member(file, "name", event->label);
	else if (event->kind == TRACE_RUNNABLE || event->label[0])
		fprintf(file, ",\"pid\":%u,\"comm\":%s", event->pid,
			escape_label(event->label, ESCAPE_JSON).text);
	if (event->id)
		fprintf(file, ",\"tid\":%llu", event->id);
}

static void print_jsonl(FILE *file, const struct evsched_event *event, const struct notes *notes)
{
	char line[EVENT_LINE_MAX];

	fwrite(line, 1, put_event_members(line, event) - line, file);
	if (event->type == TRACE_EV_OFF_CPU)
		print_stretch_members(file, event);
	if (event->type == TRACE_EV_SAMPLE) {
		fprintf(file, ",\"state\":\"%s\",\"weight_ns\":%llu", trace_state_name(event->kind),
			event->value);
		print_member(file, "name", event->label);
	}
	if (event->type == TRACE_EV_TURN || event_times_turn(event))
		fprintf(file, ",\"id\":%llu,\"pid\":%u,\"tid\":%llu,\"due_ns\":%llu", event->id,
			event->pid, event->parent, event->due);
	if (event_times_turn(event))
		fprintf(file, ",\"run_ns\":%llu", event->value);
	if (event_times_turn(event) && event->payload)
		fprintf(file, ",\"deadline_ns\":%llu", event->payload);
	print_member(file, "syscall", note_text(notes, NOTE_CALL));
	print_member(file, "file", note_text(notes, NOTE_FILE));
	print_member(file, "peer", note_text(notes, NOTE_PEER));
	print_member(file, "cgroup", note_text(notes, NOTE_CGROUP));
	if (notes->frame_count) {
		print_frames(file, "stack", notes, false);
		print_frames(file, "sources", notes, true);
	}
	fputs("}\n", file);
}

static void print_doing(FILE *file, const struct evsched_event *event, const struct notes *notes)
{
	struct names names = {};
	const struct part part = part_of(event, notes, &names);
	const bool sample = event->type == TRACE_EV_SAMPLE;

	fprintf(file, "%s for %s", trace_state_name(event->kind),
		time_text(sample ? event->value : time_between(event->due, event->time)).text);
	if (event->kind == TRACE_RUNNABLE && event->label[0]) {
		fprintf(file, " behind %s (pid %u) on CPU %llu",
			escape_label(event->label, ESCAPE_TERMINAL).text, event->pid, event->value);
	} else if (part.name[0] || part.call || part.cgroup) {
		fputs(": ", file);
		escape_print(file, part_words(&part).text, ESCAPE_TERMINAL);
	}
	if (part.stack) {
		fputs(", in ", file);
		escape_print(file, part_place(&part).text, ESCAPE_TERMINAL);
	}
	names_free(&names);
}

/* As remarks, since they do not fit the columns. Without --all, samples and brief turns have none. */
static void print_text(const struct event_printer *printer, const struct evsched_event *event,
		       const struct notes *notes)
{
	const bool turn = event_times_turn(event) && (printer->all || event->value >= LONG_TURN);
	const bool sample = event->type == TRACE_EV_SAMPLE && printer->all;
	FILE *file = printer->out->file;

	if (event->type == TRACE_EV_SCHED_GAP)
		fprintf(file, "# lost %llu events of the probe\n", event->value);
	if (!turn && !sample && event->type != TRACE_EV_OFF_CPU)
		return;
	fprintf(file, "%s#     %9.6f ", colour(printer->out, COLOUR_DIM),
		(double)time_between(printer->origin,
				     turn || sample ? event_start(event) : event->due) /
			EVSCHED_SEC);
	if (turn)
		fprintf(file, "turn %llu of pid %u %s %s", event->id, event->pid,
			event->type == TRACE_EV_TURN_END ? "ran" : "has run",
			time_text(event->value).text);
	else
		print_doing(file, event, notes);
	fprintf(file, "%s\n", colour(printer->out, COLOUR_OFF));
}

void trace_print(struct event_printer *printer, const struct evsched_event *event,
		 const struct notes *notes)
{
	const bool plain = event->type < TRACE_EV_SCHED;

	if (printer->format == FORMAT_JSONL && (notes->size || !plain))
		print_jsonl(printer->out->file, event, notes);
	else if (plain)
		event_print(printer, event, 1);
	else if (printer->format == FORMAT_TEXT)
		print_text(printer, event, notes);
	if (printer->format == FORMAT_TEXT && event->type == EVSCHED_EV_LOOP &&
	    (event->flags & TRACE_F_ATTACHED)) {
		fprintf(printer->out->file, "# loop %llu is ", event->loop);
		escape_print(printer->out->file, loop_words(event).text, ESCAPE_TERMINAL);
		fputc('\n', printer->out->file);
	}
}

void trace_print_live(struct event_printer *printer, struct notes *notes,
		      const struct evsched_event *events, size_t count)
{
	for (const struct evsched_event *event = events; event < events + count; event++) {
		if (event->type == TRACE_EV_NOTE) {
			notes_step(notes, event);
		} else {
			trace_print(printer, event, notes);
			notes_clear(notes);
		}
	}
}
