/* SPDX-License-Identifier: GPL-2.0 */
/* Commands, their flags and their help, each from one table. */
#ifndef UTIL_OPTIONS_H
#define UTIL_OPTIONS_H

#include <evsched.h>

#include "output.h"
#include "units.h"

/**
 * struct flag - one flag; a table ends with an empty entry
 * @name: the long form, without dashes
 * @letter: the short form, or 0
 * @arg: what help calls its argument. NULL for a switch, which sets the bool at @value.
 * @help: at most 54 columns
 * @parse: reads the argument into @value, each time that the flag is given
 * @value: where it goes
 */
struct flag {
	const char *name;
	char letter;
	const char *arg;
	const char *help;
	value_parser parse;
	void *value;
};

/**
 * struct command - a subcommand. Its help must fit 24 lines of 80 columns.
 * @name: its name
 * @args: its operands, as in "LOOP [ID]"
 * @summary: one line, in lower case without a full stop
 * @about: more lines of help, each ending in a newline; or NULL
 * @examples: command lines, each ending in a newline
 * @flags: its flags, or NULL. --help is added.
 * @formats: FORMAT_BIT() of each format that -f takes
 * @min_args: the fewest operands; --pid or --cgroup takes the place of the first
 * @max_args: the most, or ARGS_ANY
 * @raw: do not parse anything, not even --help: @run gets all the words after the name
 * @run: gets the operands alone, NULL-terminated, and returns the exit status
 */
struct command {
	const char *name;
	const char *args;
	const char *summary;
	const char *about;
	const char *examples;
	const struct flag *flags;
	unsigned int formats;
	int min_args;
	int max_args;
	bool raw;
	int (*run)(int argc, char **argv);
};

#define ARGS_ANY INT32_MAX

/* The flags that mean the same everywhere; zero where not given. */
struct shared_flags {
	enum evsched_engine engine;
	bool virtual_clock;
	uint64_t duration;
	uint64_t interval;
	const char *output;
	enum format format;
	bool format_given;
	bool all;
	const char *record;
	uint64_t pid;
	const char *cgroup;
};

extern struct shared_flags shared;

int parse_engine(const char *text, void *value, struct error *error);
int parse_clock(const char *text, void *value, struct error *error);
int parse_pid(const char *text, void *value, struct error *error);
int parse_format(const char *text, void *value, struct error *error);

/* Rows for a command's table of flags. */
/* clang-format off */
#define FLAG_ENGINE \
	{ "engine", 0, "ENGINE", "kernel (default), or user: in this process", parse_engine, \
	  &shared.engine }
#define FLAG_CLOCK \
	{ "clock", 0, "CLOCK", "real (default), or virtual: exact and without waiting", \
	  parse_clock, &shared.virtual_clock }
#define FLAG_DURATION(help) { "duration", 'd', "TIME", help, parse_positive_time, &shared.duration }
#define FLAG_INTERVAL(help) { "interval", 'i', "TIME", help, parse_positive_time, &shared.interval }
#define FLAG_OUTPUT \
	{ "output", 'o', "FILE", "write to FILE, not standard output", parse_text, &shared.output }
#define FLAG_RECORD \
	{ "record", 0, "FILE", "also save a trace, for 'report' and 'why'", parse_text, \
	  &shared.record }
#define FLAG_ALL \
	{ "all", 'a', NULL, "in text, also posts, starts, sleeps and wake-ups", NULL, &shared.all }
#define FLAGS_TARGET \
	{ "pid", 0, "PID", "attach to any program, with its threads and children", parse_pid, \
	  &shared.pid }, \
	{ "cgroup", 0, "PATH", "attach to every program in a cgroup", parse_text, &shared.cgroup }
#define FLAG_FORMAT { "format", 'f', "FORMAT", NULL, parse_format, &shared.format }
/* clang-format on */

/* Parses the words after argv[0], then runs the command or prints its help. */
int command_main(const struct command *command, int argc, char **argv);

#endif
