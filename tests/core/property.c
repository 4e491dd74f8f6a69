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

#include "simulated.h"
#include "trace.h"

static const char usage[] =
	"Usage: property [-e ENGINE]... [-s SEED] [-n COUNT] [-t SECONDS] [-o FILE] [-w DIR] [-p] [CASE]...\n"
	"  -e  only the engines whose names start so: user, simulated, kernel-observed, ...\n"
	"  -s  the first seed (1)\n"
	"  -n  how many seeds (1000); then each CASE, a saved program\n"
	"  -t  after how long a program counts as hung (120)\n"
	"  -o  save the shrunk program of a difference as a CASE\n"
	"  -w  last: only write each random program into DIR, as a CASE\n"
	"  -p  print each program\n";

#define IN_PROCESS &library_ops, EVSCHED_ENGINE_USER, .late_wake_ups = true
#define IN_KERNEL  &library_ops, EVSCHED_ENGINE_KERNEL, .cancel_outside = cancel_by_netlink

static const struct subject subjects[] = {
	{ "user", IN_PROCESS, .observation = UNOBSERVED },
	{ "user-observed", IN_PROCESS, .observation = OBSERVED },
	{ "user-flickering", IN_PROCESS, .observation = FLICKERING },
	{ "simulated", SIMULATED, .observation = UNOBSERVED },
	{ "simulated-observed", SIMULATED, .observation = OBSERVED },
	{ "simulated-flickering", SIMULATED, .observation = FLICKERING },
	{ "kernel", IN_KERNEL, .observation = UNOBSERVED },
	{ "kernel-observed", IN_KERNEL, .observation = OBSERVED },
	{ "kernel-flickering", IN_KERNEL, .observation = FLICKERING },
};

/* Fewer programs than this may all miss a path by chance. */
#define TELLING_COUNT 500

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
	const struct subject *modelled = NULL;

	if (print_programs) {
		static struct program program;

		printf("# %s:\n", name);
		program_decode(&program, code, true);
		program_print(&program, stdout);
	}
	programs++;
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		struct code shrunk;

		if (!(chosen & 1U << i))
			continue;
		if (!modelled || !alike(modelled, &subjects[i])) {
			modelled = &subjects[i];
			callbacks += expect(code, modelled);
		}
		if (agrees(&subjects[i]))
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

static bool simulates_unobserved(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++)
		if (chosen & 1U << i && subjects[i].injected_clock && !subjects[i].observation)
			return true;
	return false;
}

int main(int argc, char **argv)
{
	uint64_t seed = 1, count = 1000;
	struct code code;
	int option, test = 0;
	bool counts_paths;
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

	counts_paths = count >= TELLING_COUNT && simulates_unobserved();
	printf("TAP version 13\n1..%d\n", __builtin_popcount(chosen) + counts_paths);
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
	if (counts_paths) {
		const bool took = simulated_took_fast_paths(programs, stdout);

		printf("%sok %d the simulated loops take the fast paths\n", took ? "" : "not ",
		       ++test);
		failed |= !took;
	}
	return failed || !callbacks;
}
