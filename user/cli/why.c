// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "probe/netlink.h"
#include "probe/target.h"
#include "probe/vigil.h"
#include "report/explain.h"
#include "util/escape.h"
#include "util/suggest.h"

#define JSON_VERSION 1
#define ITEMS_MAX    1000

static uint64_t items = 1;

static int parse_items(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, ITEMS_MAX, value, error);
}

static bool is_loop(const char *name)
{
	struct loop_info *loops = NULL;
	size_t count = 0;
	bool found = false;

	if (netlink_version() >= 0 && !netlink_list(&loops, &count))
		while (count-- && !found)
			found = !strcmp(loops[count].name, name);
	free(loops);
	return found;
}

/* A loop often has the name of its program or its directory, and neither is a trace. */
static bool is_file(const char *name)
{
	if (strchr(name, '/') || !strcmp(name, "-"))
		return true;
	if (!access(name, F_OK))
		return access(name, X_OK);
	if (strstr(name, ".trace"))
		return !is_loop(name);
	return strchr(name, '.') && netlink_version() < 0;
}

static const char *thread_state(const struct thread *thread)
{
	switch (thread->state) {
	case 'R':
		return "running or runnable";
	case 'S':
	case 'D':
		return "asleep";
	case 'T':
	case 't':
		return "stopped";
	default:
		return "in an unknown state";
	}
}

static void print_hang(FILE *file, const struct vigil *vigil)
{
	const struct evsched_event *running = &vigil->running;

	if (running->flags & TRACE_F_ATTACHED) {
		fprintf(file,
			"The loop hangs: thread %llu of pid %u has not waited for at least %s.\n\n",
			running->parent, running->pid, time_text(running->value).text);
		return;
	}
	if (running->type)
		fprintf(file, "The loop hangs: %s (%s, id %llu) has run for at least %s.\n",
			escape_label(running->label, ESCAPE_TERMINAL).text,
			item_origin(running).text, running->id, time_text(running->value).text);
	else
		fputs("The loop hangs: work is due, and no task starts.\n", file);
	fprintf(file, "Its thread is %s%s%s.\n\n", thread_state(&vigil->thread),
		vigil->thread.wchan[0] ? " in " : "", vigil->thread.wchan);
}

static void print_json(struct output *out, const struct survey *survey, const struct trace *trace,
		       const struct vigil *vigil)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "version", JSON_VERSION);
	json_add_bool(document, "hung", vigil->hung);
	if (vigil->hung && !trace->attached)
		json_add_text(document, "thread", thread_state(&vigil->thread));
	if (vigil->hung && vigil->running.type) {
		struct json_object *running = json_add_object(document, "running");

		json_add_text(running, "label", vigil->running.label);
		json_add_u64(running, "id", vigil->running.id);
		json_add_u64(running, "run_ns", vigil->running.value);
	}
	explain_json(document, survey, trace);
	json_print(out, document, FORMAT_JSON);
}

static void print_text(struct output *out, const struct survey *survey, const struct trace *trace,
		       const struct vigil *vigil)
{
	if (vigil->hung)
		print_hang(out->file, vigil);
	else if (trace->ending == TRACE_CUT && survey->unfinished.type)
		fprintf(out->file,
			"The trace breaks off within %s (%s, id %llu), which may have hung.\n\n",
			escape_label(survey->unfinished.label, ESCAPE_TERMINAL).text,
			item_origin(&survey->unfinished).text, survey->unfinished.id);
	if (!survey_wait_count(survey))
		fputs(trace->attached ? "No file waited for 1ms, and no turn took that long.\n" :
					"No item waited.\n",
		      out->file);
	explain_text(out, survey, trace);
	trace_print_faults(trace, out);
}

static bool on_real_clock(const struct survey *survey)
{
	return survey->items.count &&
	       !(survey->items.waits->loop->identity.flags & EVSCHED_F_VIRTUAL);
}

/* Digits alone are an id. */
static int choose_item(struct survey *survey, const char *word)
{
	struct error error;

	if (word[strspn(word, "0123456789")])
		survey->label = word;
	else if (parse_bounded(word, 1, INT64_MAX, &survey->only, &error))
		return fail(STATUS_BAD_INPUT, "ID: %s", error.text);
	return STATUS_OK;
}

static int no_such_item(const struct survey *survey, const char *name, const char *word, bool file)
{
	struct suggestion suggestion = { .word = word };

	for (size_t i = 0; survey->label && i < survey->label_count; i++)
		if (strcmp(word, survey->labels[i].key.label) != 0)
			suggest(&suggestion, survey->labels[i].key.label);
	fail(STATUS_BAD_INPUT, "%s has no item %s%s", name,
	     survey->label ? phrase("labelled '%s'", word).text : word,
	     file ? "" : " that waited or started meanwhile");
	if (suggestion.best)
		hint("did you mean '%s'?", suggestion.best);
	return STATUS_BAD_INPUT;
}

static int run_why(int argc __attribute__((unused)), char **argv)
{
	struct survey survey = { .limit = items };
	const char *source = target_given() ? NULL : *argv++, *item = *argv;
	const bool file = source && is_file(source);
	struct vigil vigil = {};
	struct output out;
	struct trace trace;
	int status, ending;

	if (item && choose_item(&survey, item))
		return STATUS_BAD_INPUT;
	if (!source && survey.only)
		return fail(STATUS_BAD_INPUT, "an attached program's items have no ids beforehand; "
					      "give a label, such as 'read on tcp :8080'");
	if (file && shared.duration)
		return fail(STATUS_BAD_INPUT, "-d is for a live loop, and %s is a file", source);
	vigil.id = survey.only;
	status = file ? trace_open(&trace, source) : vigil_keep(&vigil, &trace, source);
	if (status)
		return status;
	status = trace_open_output(&trace, &out, shared.output);
	if (status)
		return status;

	survey_trace(&survey, &trace);
	if (item && !survey.items.count)
		status = no_such_item(&survey, trace.name, item, file);
	else
		(shared.format == FORMAT_JSON ? print_json : print_text)(&out, &survey, &trace,
									 &vigil);
	status = output_close(&out, status);
	if (!status && file && !trace.sched && on_real_clock(&survey))
		remark("with 'evsched trace --sched', as root, a trace also tells time on the CPU, "
		       "asleep and preempted, with stacks");
	survey_free(&survey);
	ending = trace_close(&trace);
	return status ?: ending;
}

static const struct flag flags[] = {
	FLAGS_TARGET,
	{ "number", 'n', "N", "explain the N longest waits, frames and turns", parse_items,
	  &items },
	FLAG_DURATION("watch a live loop for this long (default 5s)"),
	FLAG_FORMAT,
	FLAG_OUTPUT,
	{},
};

const struct command cmd_why = {
	.name = "why",
	.args = "LOOP|FILE [ID|LABEL]",
	.summary = "say what made a request, an item or a frame late",
	.about = "Splits the longest wait, or that of one item or label, into parts that add up.\n"
		 "As root it names each part's cause and function. A hung loop is explained at\n"
		 "once. A FILE is a trace. --pid or --cgroup, in place of LOOP, needs no module.\n",
	.examples = "sudo evsched why --pid 812\n"
		    "evsched why ui -d 10s\n"
		    "evsched why ui.trace -n 3 -f json\n"
		    "evsched js --record app.trace app.js && evsched why app.trace autosave\n",
	.flags = flags,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.min_args = 1,
	.max_args = 2,
	.run = run_why,
};
