// SPDX-License-Identifier: GPL-2.0
/* Random and saved programs must behave on every engine as they do on the model. Prints TAP. */
#include <errno.h>
#include <error.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

static const char usage[] =
	"Usage: property [-e ENGINE]... [-s SEED] [-n COUNT] [-t SECONDS] [-o FILE] [-w DIR] [-p] [CASE]...\n"
	"  -e  only the engines whose names start so: user, kernel, kernel-observed, ...\n"
	"  -s  the first seed (1)\n"
	"  -n  how many seeds (1000); then each CASE, a saved program\n"
	"  -t  after how long a program counts as hung (120)\n"
	"  -o  save the shrunk program of a difference as a CASE\n"
	"  -w  last: only write each random program into DIR, as a CASE\n"
	"  -p  print each program\n";

static const struct subject subjects[] = {
	{ "user", &library_ops, EVSCHED_ENGINE_USER, UNOBSERVED },
	{ "user-observed", &library_ops, EVSCHED_ENGINE_USER, OBSERVED },
	{ "user-flickering", &library_ops, EVSCHED_ENGINE_USER, FLICKERING },
	{ "kernel", &library_ops, EVSCHED_ENGINE_KERNEL, UNOBSERVED },
	{ "kernel-observed", &library_ops, EVSCHED_ENGINE_KERNEL, OBSERVED },
	{ "kernel-flickering", &library_ops, EVSCHED_ENGINE_KERNEL, FLICKERING },
};

static unsigned int chosen; /* a bit for each subject */
static bool failed; /* the first difference ends the test */
static const char *save_path;
static bool print_programs;
static uint64_t programs, callbacks;

static void on_alarm(int signal)
{
	execute_abort();
}

static void save(const struct code *code, const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file || fwrite(code->bytes, 1, code->size, file) != code->size || fclose(file))
		error(2, errno, "%s", path);
}

static void load(struct code *code, const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file)
		error(2, errno, "%s", path);
	code->size = fread(code->bytes, 1, sizeof(code->bytes), file);
	fclose(file);
}

static void check(const struct code *code, const char *name)
{
	if (print_programs) {
		static struct program program;

		printf("# %s:\n", name);
		program_decode(&program, code);
		program_print(&program, stdout);
	}
	programs++;
	callbacks += expect(code);
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		struct code shrunk;

		if (!(chosen & 1U << i) || agrees(&subjects[i]))
			continue;
		printf("# %s differs from the model on %s, which shrinks to:\n", subjects[i].name,
		       name);
		failed = true;
		shrunk = *code;
		explain(&shrunk, &subjects[i], stdout);
		if (save_path)
			save(&shrunk, save_path);
		return;
	}
}

/* The fuzzer starts from these. */
static int write_cases(const char *directory, uint64_t seed, uint64_t count)
{
	char path[PATH_MAX];
	struct code code;

	for (; count; count--, seed++) {
		snprintf(path, sizeof(path), "%s/seed-%" PRIu64, directory, seed);
		program_generate(&code, seed);
		save(&code, path);
	}
	return 0;
}

static void choose(const char *prefix)
{
	const unsigned int before = chosen;

	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++)
		if (!strncmp(subjects[i].name, prefix, strlen(prefix)))
			chosen |= 1U << i;
	if (chosen == before)
		error(2, 0, "no further engine is called %s", prefix);
}

int main(int argc, char **argv)
{
	uint64_t seed = 1, count = 1000;
	struct code code;
	int option, test = 0;
	char name[32];

	patience = 120;
	while ((option = getopt(argc, argv, "e:s:n:t:o:w:p")) != -1) {
		if (option == 'e')
			choose(optarg);
		else if (option == 's')
			seed = strtoull(optarg, NULL, 0);
		else if (option == 'n')
			count = strtoull(optarg, NULL, 0);
		else if (option == 't')
			patience = strtoul(optarg, NULL, 0);
		else if (option == 'o')
			save_path = optarg;
		else if (option == 'w')
			return write_cases(optarg, seed, count);
		else if (option == 'p')
			print_programs = true;
		else
			return fputs(usage, stderr), 2;
	}
	if (!chosen)
		choose("");
	setvbuf(stdout, NULL, _IOLBF, 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm, .sa_flags = SA_RESTART },
		  NULL);

	printf("TAP version 13\n1..%d\n", __builtin_popcount(chosen));
	for (; count && !failed; count--, seed++) {
		snprintf(name, sizeof(name), "seed %" PRIu64, seed);
		program_generate(&code, seed);
		check(&code, name);
	}
	for (int i = optind; i < argc && !failed; i++) {
		load(&code, argv[i]);
		check(&code, argv[i]);
	}
	printf("# %" PRIu64 " programs, %" PRIu64 " callbacks\n", programs, callbacks);
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++)
		if (chosen & 1U << i)
			printf("%sok %d %s agrees with the model\n",
			       failed || !callbacks ? "not " : "", ++test, subjects[i].name);
	return failed || !callbacks;
}
