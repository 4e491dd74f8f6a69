// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "commands.h"
#include "util/suggest.h"

/* clang-format off */
static const struct command *const commands[] = {
	&cmd_submit,
	&cmd_serve,
	&cmd_cancel,
	&cmd_run,
	&cmd_js,
	&cmd_trace,
	&cmd_latency,
	&cmd_why,
	&cmd_stat,
	&cmd_set,
	&cmd_report,
	&cmd_check,
};
/* clang-format on */

static void print_usage(FILE *file)
{
	fputs("Usage: evsched COMMAND [FLAG]... [ARGUMENT]...\n"
	      "Run and inspect event loops whose queues are kept by the kernel.\n\n",
	      file);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(file, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'evsched COMMAND --help' has a command's flags; 'evsched --version' the release.\n"
	      "\nExamples:\n"
	      "  evsched submit task:later job:first frame:draw\n"
	      "  evsched serve ui -d 10s &\n"
	      "  evsched submit --to ui --wait task:click,prio=urgent,work=2ms\n",
	      file);
}

static int print_about(bool version)
{
	struct output out;

	output_open(&out, NULL);
	if (version)
		fprintf(out.file, "evsched %s\n", EVSCHED_VERSION);
	else
		print_usage(out.file);
	return output_close(&out, STATUS_OK);
}

static int dispatch(int argc, char **argv)
{
	struct suggestion suggestion = { .word = argv[0] };
	struct error error;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[0], commands[i]->name))
			return command_main(commands[i], argc, argv);

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		suggest(&suggestion, commands[i]->name);
	suggest(&suggestion, "--help");
	suggest(&suggestion, "--version");
	if (argv[0][0] == '-' && !suggestion.best)
		error_set(&error, "the command comes first, then flags such as '%.48s'", argv[0]);
	else
		error_unknown(&error, argv[0][0] == '-' ? "flag" : "command", &suggestion);
	fail(STATUS_BAD_INPUT, "%s", error.text);
	hint("see 'evsched --help'");
	return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return STATUS_BAD_INPUT;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		return print_about(true);
	if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		return argc == 2 ? print_about(false) :
				   dispatch(2, (char *[]){ argv[2], "--help", NULL });
	return dispatch(argc - 1, argv + 1);
}
