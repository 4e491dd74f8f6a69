// SPDX-License-Identifier: GPL-2.0
/* Holds a subject's trace against the model's, and boils a difference down. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

#define SAME	SIZE_MAX
#define CONTEXT 12 /* lines shown before a difference */

#define COMPARED_FLAGS                                                                    \
	(EVSCHED_F_INTERVAL | EVSCHED_F_KEYED | EVSCHED_F_OUTSIDE | EVSCHED_F_TIMED_OUT | \
	 EVSCHED_F_WATCH)

unsigned int patience;

static struct program program;
static struct trace expected, seen;

static bool same_call(const struct evsched_call *model, const struct evsched_call *call)
{
	const bool timed_out = call->flags & EVSCHED_F_TIMED_OUT;
	const bool framed = call->kind == EVSCHED_FRAME || call->kind == EVSCHED_PAINT;

	return (model->kind == call->kind || timed_out) && model->prio == call->prio &&
	       model->parent == call->parent && !((model->flags ^ call->flags) & COMPARED_FLAGS) &&
	       (call->flags & EVSCHED_F_APPROX ? model->due >= call->due :
						 model->due == call->due) &&
	       model->idle_until == call->idle_until &&
	       (framed ? !memcmp(&model->frame, &call->frame, sizeof(call->frame)) :
			 model->missed == call->missed);
}

static bool same_line(const struct line *model, const struct line *line)
{
	if (model->type != line->type || model->item != line->item)
		return false;
	switch (line->type) {
	case LINE_ANSWER:
		if (strcmp(model->what, line->what) != 0)
			return false;
		if (model->answer == EITHER && !strcmp(model->what, "dispatch"))
			return line->answer == 0 || line->answer == 1;
		return model->answer == line->answer;
	case LINE_START:
		return same_call(&model->call, &line->call);
	case LINE_RESULTS:
		return !memcmp(&model->results, &line->results, sizeof(line->results));
	default:
		return line->type == LINE_HOOK;
	}
}

static size_t first_difference(void)
{
	size_t at = 0;

	while (at < expected.count && at < seen.count &&
	       same_line(&expected.lines[at], &seen.lines[at]))
		at++;
	return at == expected.count && at == seen.count ? SAME : at;
}

size_t expect(const struct code *code, const struct subject *subject)
{
	static struct subject model;

	model = *subject;
	model.name = "model";
	model.ops = &model_ops;
	program_decode(&program, code, !subject->injected_clock);
	execute(&program, &model, &expected);
	if (expected.blocked) {
		program.guarded = true;
		execute(&program, &model, &expected);
	}
	return expected.callbacks;
}

bool agrees(const struct subject *subject)
{
	if (patience)
		alarm(patience);
	execute(&program, subject, &seen);
	if (patience)
		alarm(0);
	return first_difference() == SAME;
}

static bool adopt_if_failing(struct code *code, const struct code *smaller,
			     const struct subject *subject)
{
	expect(smaller, subject);
	if (agrees(subject))
		return false;
	*code = *smaller;
	return true;
}

/* Drops steps, then lowers bytes, for as long as the difference stays. */
static void shrink(struct code *code, const struct subject *subject)
{
	struct code smaller;
	bool progress;

	do {
		progress = false;
		for (size_t end = code->size / RECORD * RECORD; end > RECORD; end -= RECORD) {
			smaller = *code;
			memmove(smaller.bytes + end - RECORD, code->bytes + end, code->size - end);
			smaller.size -= RECORD;
			progress |= adopt_if_failing(code, &smaller, subject);
		}
		for (size_t at = 0; at < code->size; at++) {
			for (uint8_t value = 0; value < code->bytes[at] && value < 3; value++) {
				smaller = *code;
				smaller.bytes[at] = value;
				progress |= adopt_if_failing(code, &smaller, subject);
			}
		}
	} while (progress);
}

static void print_call(const struct line *line, FILE *out)
{
	static const char *const kinds[EVSCHED_KINDS] = { "task",  "job",  "tick",
							  "frame", "idle", "paint" };
	const struct evsched_call *call = &line->call;

	fprintf(out, "start %s #%u due=%" PRIu64 " prio=%u flags=%#x parent=#%" PRId64,
		kinds[call->kind % EVSCHED_KINDS], line->item, call->due, call->prio, call->flags,
		call->parent);
	if (call->missed)
		fprintf(out, " missed=%u", call->missed);
	if (call->idle_until)
		fprintf(out, " until=%" PRIu64, call->idle_until);
	if (call->kind == EVSCHED_FRAME || call->kind == EVSCHED_PAINT)
		fprintf(out, " frame=%llu time=%llu deadline=%llu missed=%llu", call->frame.number,
			call->frame.time, call->frame.deadline, call->frame.missed);
}

static void print_line(const char *who, const struct trace *trace, size_t at, FILE *out)
{
	const struct line *line = &trace->lines[at];

	fprintf(out, "#   %-16s ", who);
	if (at >= trace->count)
		fputs("(the end)", out);
	else if (line->type == LINE_START)
		print_call(line, out);
	else if (line->type == LINE_HOOK)
		fputs("hook", out);
	else if (line->type == LINE_RESULTS)
		fprintf(out, "port %u: accepted=%llu pending=%llu ran=%llu cancelled=%llu",
			line->item, line->results.accepted, line->results.pending,
			line->results.ran, line->results.cancelled);
	else if (line->type == LINE_FAULT)
		fprintf(out, "FAULT at #%u: %s", line->item, line->what);
	else if (line->item)
		fprintf(out, "#%u %s: %" PRId64, line->item, line->what, line->answer);
	else
		fprintf(out, "%s: %" PRId64, line->what, line->answer);
	fputc('\n', out);
}

void explain(struct code *code, const struct subject *subject, FILE *out)
{
	size_t at;

	shrink(code, subject);
	expect(code, subject);
	if (agrees(subject))
		fputs("# The difference does not show on every run.\n", out);
	program_print(&program, out);
	at = first_difference();
	if (at == SAME)
		return;
	fputs("# Items are numbered in the order of their posts.\n", out);
	for (size_t line = at > CONTEXT ? at - CONTEXT : 0; line < at; line++)
		print_line("both", &expected, line, out);
	for (size_t line = at; line < at + 3 && line <= expected.count; line++)
		print_line("model", &expected, line, out);
	for (size_t line = at; line < at + 3 && line <= seen.count; line++)
		print_line(subject->name, &seen, line, out);
}
