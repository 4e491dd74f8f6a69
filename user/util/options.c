// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "options.h"
#include "suggest.h"

#define FLAGS_MAX   32
#define HELP_COLUMN 26
/* What getopt_long() returns for the long form of the first flag; beyond any letter. */
#define FIRST_LONG 256

struct shared_flags shared;

static const char *const format_names[FORMATS] = {
	[FORMAT_TEXT] = "text",	  [FORMAT_ORDER] = "order", [FORMAT_JSON] = "json",
	[FORMAT_JSONL] = "jsonl", [FORMAT_CSV] = "csv",	    [FORMAT_CHROME] = "chrome",
	[FORMAT_HTML] = "html",
};

static const struct command *current;

int parse_engine(const char *text, void *value, struct error *error)
{
	static const char *const names[] = {
		[EVSCHED_ENGINE_KERNEL] = "kernel",
		[EVSCHED_ENGINE_USER] = "user",
	};

	return parse_enum(text, "engine", names, ARRAY_SIZE(names), value, error);
}

int parse_clock(const char *text, void *value, struct error *error)
{
	static const char *const names[] = { "real", "virtual" };
	int clock = parse_choice(text, "clock", names, ARRAY_SIZE(names), error);

	if (clock < 0)
		return clock;
	*(bool *)value = clock;
	return 0;
}

int parse_pid(const char *text, void *value, struct error *error)
{
	if (*(const uint64_t *)value || strpbrk(text + strspn(text, " "), "\n, "))
		return error_set(error, "one process is enough, since it brings its children; "
					"for several, use --cgroup");
	return parse_bounded(text, 1, INT32_MAX, value, error);
}

int parse_format(const char *text, void *value, struct error *error)
{
	int format = parse_choice(text, "format", format_names, FORMATS, error), listed = 0;

	if (format >= 0 && (current->formats & FORMAT_BIT(format))) {
		*(enum format *)value = format;
		shared.format_given = true;
		return 0;
	}
	error_set(error, "%s has no format '%.48s'", current->name, text);
	for (format = 0; format < FORMATS; format++)
		if (current->formats & FORMAT_BIT(format))
			error_list(error, format_names[format], !listed++);
	return -EINVAL;
}

static size_t count_flags(const struct command *command)
{
	size_t count = 0;

	while (command->flags && command->flags[count].name && count < FLAGS_MAX)
		count++;
	return count;
}

static void print_flag(FILE *file, const struct command *command, const struct flag *flag)
{
	const char *separator = "";
	int width;

	if (flag->letter)
		width = fprintf(file, "  -%c, --%s", flag->letter, flag->name);
	else
		width = fprintf(file, "      --%s", flag->name);
	if (flag->arg)
		width += fprintf(file, " %s", flag->arg);
	fprintf(file, "%*s%s", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "",
		flag->help ? flag->help : "");
	for (int format = 0; !flag->help && format < FORMATS; format++) {
		if (command->formats & FORMAT_BIT(format)) {
			fprintf(file, "%s%s", separator, format_names[format]);
			separator = ", ";
		}
	}
	fputc('\n', file);
}

static int print_help(const struct command *command)
{
	size_t count = count_flags(command);
	struct output out;

	output_open(&out, NULL);
	fprintf(out.file, "Usage: evsched %s%s%s%s\n", command->name, count ? " [FLAG]..." : "",
		command->args ? " " : "", command->args ? command->args : "");
	fprintf(out.file, "%c%s.\n%s", toupper(command->summary[0]), command->summary + 1,
		command->about ? command->about : "");
	if (count)
		fputc('\n', out.file);
	for (size_t i = 0; i < count; i++)
		print_flag(out.file, command, &command->flags[i]);
	fputs("\nExamples:\n", out.file);
	for (const char *line = command->examples; line && *line;) {
		int length = (int)strcspn(line, "\n");

		fprintf(out.file, "  %.*s\n", length, line);
		line += length + (line[length] == '\n');
	}
	return output_close(&out, STATUS_OK);
}

static int misuse(const struct command *command, const struct error *error)
{
	fail(STATUS_BAD_INPUT, "%s", error->text);
	hint("see 'evsched %s --help'", command->name);
	return STATUS_BAD_INPUT;
}

/* @word is the argument that getopt_long() last finished with. */
static void unknown_flag(const struct option *options, const char *word, struct error *error)
{
	char name[48];
	struct suggestion suggestion = { .word = name };

	if (optopt >= FIRST_LONG) {
		error_set(error, "--%s takes no value", options[optopt - FIRST_LONG].name);
		return;
	}
	if (optopt) {
		error_set(error, "unknown flag '-%c'", optopt);
		return;
	}
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word + 2, "="), word + 2);
	for (; options->name; options++)
		suggest(&suggestion, options->name);
	if (suggestion.best)
		error_set(error, "unknown flag '--%s'; did you mean '--%s'?", name,
			  suggestion.best);
	else
		error_set(error, "unknown flag '--%s'", name);
}

/* getopt_long() would take "-output x" for -o, and write to a file named "utput". */
static int check_dashes(const struct option *options, char **words, struct error *error)
{
	for (; *words && strcmp(*words, "--") != 0; words++) {
		const char *word = *words;

		for (const struct option *option = options; word[0] == '-' && option->name;
		     option++)
			if (strcspn(word + 1, "=") == strlen(option->name) &&
			    !strncmp(word + 1, option->name, strlen(option->name)))
				return error_set(error, "unknown flag '-%s'; did you mean '--%s'?",
						 option->name, option->name);
	}
	return 0;
}

static const struct flag *find_flag(const struct command *command, int code)
{
	const struct flag *flag = command->flags;

	if (code >= FIRST_LONG)
		return flag + (code - FIRST_LONG);
	while (flag->letter != code)
		flag++;
	return flag;
}

/* Returns 0, 1 if help was asked for, or -EINVAL. */
static int parse_flags(const struct command *command, int argc, char **argv, struct error *error)
{
	struct option options[FLAGS_MAX + 2] = {};
	char letters[2 * FLAGS_MAX + 3] = ":h", *letter = letters + 2;
	int count = (int)count_flags(command), code;

	for (int i = 0; i < count; i++) {
		const struct flag *flag = &command->flags[i];

		options[i] = (struct option){ flag->name, !!flag->arg, NULL, FIRST_LONG + i };
		if (flag->letter)
			*letter++ = flag->letter;
		if (flag->letter && flag->arg)
			*letter++ = ':';
	}
	options[count] = (struct option){ "help", no_argument, NULL, FIRST_LONG + count };

	if (check_dashes(options, argv + 1, error))
		return -EINVAL;
	while ((code = getopt_long(argc, argv, letters, options, NULL)) != -1) {
		const struct flag *flag;

		if (code == 'h' || code == FIRST_LONG + count)
			return 1;
		if (code == '?') {
			unknown_flag(options, argv[optind - 1], error);
			return -EINVAL;
		}
		flag = find_flag(command, code == ':' ? optopt : code);
		if (code == ':')
			return error_set(error, "%s needs a value: %s", argv[optind - 1],
					 flag->arg);
		if (!flag->arg)
			*(bool *)flag->value = true;
		else if (flag->parse(optarg, flag->value, error))
			return code < FIRST_LONG ? error_prefix(error, "-%c", code) :
						   error_prefix(error, "--%s", flag->name);
	}
	return 0;
}

/* "-o x.html" needs no "-f html". */
static void format_from_name(const struct command *command)
{
	static const char *const endings[FORMATS] = {
		[FORMAT_TEXT] = ".txt", [FORMAT_JSON] = ".json", [FORMAT_JSONL] = ".jsonl",
		[FORMAT_CSV] = ".csv",	[FORMAT_HTML] = ".html",
	};
	const char *dot = shared.output ? strrchr(shared.output, '.') : NULL;

	for (enum format format = 0; format < FORMATS && dot && !shared.format_given; format++) {
		if (endings[format] && (command->formats & FORMAT_BIT(format)) &&
		    !strcasecmp(dot, endings[format])) {
			shared.format = format;
			shared.format_given = true;
		}
	}
}

/*
 * The next socket or loop would take the number of a closed standard stream, and get its data.
 * A stand-in that is open the wrong way round fails as the closed one would.
 */
static void reserve_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int command_main(const struct command *command, int argc, char **argv)
{
	struct error error;
	int result, targets;

	reserve_streams();
	current = command;
	if (command->raw)
		return command->run(argc - 1, argv + 1);
	result = parse_flags(command, argc, argv, &error);
	if (result)
		return result > 0 ? print_help(command) : misuse(command, &error);

	format_from_name(command);
	argc -= optind;
	argv += optind;
	targets = !!shared.pid + !!shared.cgroup;
	if (targets > 1)
		error_set(&error, "give --pid or --cgroup, not both");
	else if (argc + targets < command->min_args)
		error_set(&error, "%s needs %s", command->name, command->args);
	else if (argc + targets > command->max_args)
		error_set(&error, "unexpected argument '%.64s'", argv[command->max_args - targets]);
	else
		return command->run(argc, argv);
	return misuse(command, &error);
}
