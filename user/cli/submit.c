// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "commands.h"
#include "experiment/submit/submit.h"
#include "trace/journal.h"

static const char *to;
static bool wait;

static const struct flag flags[] = {
	{ "to", 0, "LOOP", "post to that loop, and print the ids", parse_text, &to },
	{ "wait", 0, NULL, "with --to: return when the items have run", NULL, &wait },
	FLAG_ENGINE,
	FLAG_CLOCK,
	FLAG_DURATION("stop after TIME"),
	FLAG_FORMAT,
	FLAG_ALL,
	FLAG_OUTPUT,
	FLAG_RECORD,
	{}
};

/* The first flag given that is about a loop of one's own. */
static const char *private_flag(void)
{
	if (shared.engine == EVSCHED_ENGINE_USER)
		return "--engine user";
	if (shared.virtual_clock)
		return "--clock virtual";
	if (shared.format != FORMAT_TEXT)
		return "a format of events";
	if (shared.record)
		return "--record";
	return shared.all ? "--all" : NULL;
}

static int submit(int argc, char **argv)
{
	static struct lines lines;
	struct source source = { .operands = argv, .remote = to };

	for (int i = 0; i < argc; i++)
		if (!strcmp(argv[i], "-"))
			source.lines = &lines;
	if (source.lines && argc > 1)
		return fail(STATUS_BAD_INPUT, "give either items or '-', not both");
	if (!to)
		return submit_private(&source);
	if (private_flag()) {
		fail(STATUS_BAD_INPUT, "%s is for a private loop, and cannot go with --to",
		     private_flag());
		hint("give it to 'evsched serve', or follow the loop with 'evsched trace'");
		return STATUS_BAD_INPUT;
	}
	return submit_remote(&source, to, wait);
}

const struct command cmd_submit = {
	.name = "submit",
	.args = "ITEM... | -",
	.summary = "run items on a private loop and print its events, or post them",
	.about = "ITEM is KIND:LABEL[,KEY=VALUE]...; '-' reads one a line from standard input.\n"
		 "Kinds: task, job, tick, frame, idle. Any takes work=TIME[..TIME], sleep=TIME or\n"
		 "payload=N; a job key=N; an idle timeout=TIME; a task after=TIME, every=TIME,\n"
		 "deadline=TIME, prio=urgent|normal|background and continuation=1.\n",
	.examples = "evsched submit task:later,after=5ms job:first frame:draw,work=2ms\n"
		    "evsched submit --clock virtual -d 1s -f order task:beat,every=250ms\n"
		    "evsched submit --to ui --wait task:click,prio=urgent\n",
	.flags = flags,
	.formats = EVENT_FORMATS,
	.min_args = 1,
	.max_args = ARGS_ANY,
	.run = submit,
};
