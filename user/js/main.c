// SPDX-License-Identifier: GPL-2.0
/* evsched-js, the program behind "evsched js". */
#include <string.h>

#include "runner.h"
#include "trace/journal.h"
#include "util/loop.h"
#include "util/options.h"
#include "util/stop.h"

static const char *name;
static bool trace;

static int parse_profile(const char *text, void *value, struct error *error)
{
	static const char *const names[] = { [PROFILE_HTML] = "html", [PROFILE_NODE] = "node" };

	return parse_enum(text, "profile", names, ARRAY_SIZE(names), value, error);
}

static void end_run(struct pending *pending UNUSED)
{
	halt(js.status);
}

static void ignore(struct pending *pending UNUSED)
{
}

/* A virtual clock has no alarm: this item ends a loop that turns, and js.until one that is stuck. */
static int limit_virtual_time(uint64_t duration)
{
	static const struct pending_ops ops = { end_run, ignore };
	static struct pending pending = { &ops };
	const struct evsched_item item = {
		.label = "(end of --duration)",
		.fn = engine_run,
		.prio = EVSCHED_URGENT,
		.flags = EVSCHED_F_UNREF,
	};

	js.until = js.origin + duration;
	if (evsched_timer(js.loop, &item, &pending, duration, 0) < 0)
		return fail(STATUS_LACKING, "cannot set the timer for --duration");
	return STATUS_OK;
}

/* Events go between the script's own lines, or to @file if -o names one. */
static int observe(struct journal *journal, struct output *file)
{
	const bool apart = shared.output && strcmp(shared.output, "-") != 0;

	if (!trace && !shared.format_given && !shared.output)
		return shared.record ? journal_open(journal, NULL) : STATUS_OK;
	shared.all = true;
	journal->print = shared.format == FORMAT_TEXT ? queues_print : event_print;
	if (apart)
		return output_open(file, shared.output) ?: journal_open(journal, file);
	return journal_open(journal, &js.out);
}

static int run_on_loop(int argc, char **argv)
{
	struct journal journal = { .loop = js.loop };
	struct output file = {};
	int status = engine_start();

	if (!status && shared.duration && shared.virtual_clock)
		status = limit_virtual_time(shared.duration);
	if (!status)
		status = observe(&journal, &file);
	if (!status) {
		stop_also(js.loop);
		stop_after(shared.virtual_clock ? 0 : shared.duration);
		status = script_run(argc, argv, name);
		stop_also(NULL);
	}
	return output_close(&file, journal_close(&journal, status));
}

static int run(int argc, char **argv)
{
	const struct evsched_config config = {
		.name = name,
		.engine = shared.engine,
		.flags = (shared.virtual_clock ? EVSCHED_LOOP_VIRTUAL : 0) |
			 (name ? EVSCHED_LOOP_UNREF_NAME : 0),
		.max_items = EVSCHED_ITEMS_MAX,
	};
	int status;

	status = script_read(argv[0]);
	if (!status)
		status = output_open(&js.out, NULL);
	if (status)
		return status;
	stop_on_signals();
	status = loop_open(&js.loop, &config);
	if (!status)
		status = run_on_loop(argc - 1, argv + 1);
	evsched_close(js.loop);
	return output_close(&js.out, status);
}

static const struct flag flags[] = {
	{ "profile", 'p', "NAME", "html (default) or node: whose globals and order", parse_profile,
	  &js.profile },
	{ "trace", 't', NULL, "show the ordering events and what waits in each queue", NULL,
	  &trace },
	{ "name", 0, "LOOP", "name the loop; its posts arrive as message events", parse_text,
	  &name },
	FLAG_RECORD,
	FLAG_DURATION("end the script after this long"),
	FLAG_ENGINE,
	FLAG_CLOCK,
	FLAG_FORMAT,
	{ "output", 'o', "FILE", "write the trace to FILE, apart from the output", parse_text,
	  &shared.output },
	{}
};

static const struct command command = {
	.name = "js",
	.args = "FILE.js [ARG]...",
	.summary = "run JavaScript on a loop, in the order of Chromium or Node",
	.about = "Each callback is an item of its own. There is no DOM, fetch or require.\n"
		 "FILE may be - for standard input. -f and -o imply --trace.\n",
	.examples = "evsched js --trace order.js\n"
		    "evsched js --profile node phases.js\n"
		    "evsched js --name page clicks.js & evsched submit --to page task:click\n",
	.flags = flags,
	.formats = EVENT_FORMATS,
	.min_args = 1,
	.max_args = ARGS_ANY,
	.run = run,
};

int main(int argc, char **argv)
{
	return command_main(&command, argc, argv);
}
