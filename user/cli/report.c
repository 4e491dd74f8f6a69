// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/stat.h>

#include "commands.h"
#include "report/formats.h"
#include "report/result/report.h"
#include "trace/printer.h"

static bool events;

/* Standard input can take back one byte. Any other pipe is taken for a trace without a look. */
static bool is_result(const char *path)
{
	struct stat status;
	char head[256];
	size_t size;
	FILE *file;

	if (!strcmp(path, "-"))
		return ungetc(getchar(), stdin) == '{';
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	file = fopen(path, "re");
	if (!file)
		return false;
	size = fread(head, 1, sizeof(head), file);
	fclose(file);
	return result_sniff(head, size);
}

static void print_event(void *printer, struct trace_loop *loop, const struct evsched_event *event)
{
	trace_print(printer, event, &loop->notes);
}

static void write_events(struct trace *trace, struct output *out)
{
	struct event_printer printer = { .out = out, .format = shared.format, .all = true };

	trace_walk(trace, &(struct trace_visitor){ .event = print_event }, &printer);
}

static int report_trace(const char *path)
{
	struct output out;
	struct trace trace;
	int status, ending;

	status = trace_open(&trace, path) ?: trace_open_output(&trace, &out, shared.output);
	if (status)
		return status;
	if (events || shared.format == FORMAT_ORDER)
		write_events(&trace, &out);
	else if (shared.format == FORMAT_CSV || shared.format == FORMAT_JSONL)
		write_rows(&trace, &out, shared.format);
	else if (shared.format == FORMAT_CHROME)
		write_chrome(&trace, &out);
	else
		write_summary(&trace, &out, shared.format);
	status = output_close(&out, STATUS_OK);
	ending = trace_close(&trace);
	return status ?: ending;
}

static int run_report(int argc, char **argv)
{
	if (argc > 1 || gates_given() || is_result(argv[0])) {
		if (events)
			return fail(STATUS_BAD_INPUT, "--events takes one trace, and no results");
		return result_report(argv, argc);
	}
	if (events && !(FORMAT_BIT(shared.format) & EVENT_FORMATS))
		return fail(STATUS_BAD_INPUT, "--events takes -f text, order or jsonl");
	return report_trace(argv[0]);
}

static const struct flag flags[] = {
	FLAG_FORMAT,
	FLAG_OUTPUT,
	{ "events", 0, NULL, "list every event of a trace, as 'trace --all' does", NULL, &events },
	FLAG_FAIL_IF,
	{}
};

const struct command cmd_report = {
	.name = "report",
	.args = "FILE [FILE2]",
	.summary = "summarise, convert or plot a trace; show or compare results",
	.about = "For a trace, text and json are a summary, html is a page with a timeline,\n"
		 "chrome is for Perfetto, and csv and jsonl have a row for each callback.\n"
		 "Two results of 'evsched run -f json' are compared, the first as the baseline.\n",
	.examples = "evsched report ui.trace\n"
		    "evsched report ui.trace -f html -o ui.html\n"
		    "evsched report before.json after.json --fail-if 'input.wait.p99>2ms'\n",
	.flags = flags,
	.formats = FORMAT_BIT(FORMATS) - 1,
	.min_args = 1,
	.max_args = 2,
	.run = run_report,
};
