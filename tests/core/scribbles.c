// SPDX-License-Identifier: GPL-2.0
/* Usage: scribbles [FIRST [COUNT]]. The hostile owner of hostile.c, from seeds. Prints TAP. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hostile.h"

#define PATIENCE 60 /* seconds for one seed */

static char verdict[64];

static void on_failure(int number)
{
	_exit(write(STDOUT_FILENO, verdict, strlen(verdict)) < 0 ? 2 : 1);
}

/* A sanitizer's report then names its seed too. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
	return "abort_on_error=1";
}

const char *__ubsan_default_options(void)
{
	return "abort_on_error=1:print_stacktrace=1";
}
/* NOLINTEND(bugprone-reserved-identifier) */

int main(int argc, char **argv)
{
	const long first = argc > 1 ? strtol(argv[1], NULL, 0) : 1;
	const long count = argc > 2 ? strtol(argv[2], NULL, 0) : 3000;
	static uint8_t bytes[4096];

	signal(SIGABRT, on_failure);
	signal(SIGALRM, on_failure);
	printf("TAP version 13\n1..1\n");
	fflush(stdout);
	for (long seed = first; seed < first + count; seed++) {
		snprintf(verdict, sizeof(verdict), "not ok 1 seed %ld\n", seed);
		srand48(seed);
		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (uint8_t)(lrand48() >> 8);
		alarm(PATIENCE);
		run_hostile(bytes, sizeof(bytes) >> seed % 3);
	}
	printf("ok 1 a hostile owner harms only its own order\n");
	return 0;
}
