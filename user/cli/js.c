// SPDX-License-Identifier: GPL-2.0
/* The runner is a program of its own, so that the rest of the CLI needs no QuickJS. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"

#define RUNNER "evsched-js"

/* It lies beside this program, in the build directory and when installed. */
static int run(int argc, char **argv)
{
	char path[PATH_MAX + sizeof(RUNNER)];
	char **words;
	int err;

	if (!realpath("/proc/self/exe", path))
		return fail(STATUS_LACKING, "cannot find " RUNNER " without /proc: %s",
			    strerror(errno));
	memcpy(strrchr(path, '/') + 1, RUNNER, sizeof(RUNNER));
	words = must(calloc(argc + 2, sizeof(*words)));
	words[0] = path;
	memcpy(words + 1, argv, argc * sizeof(*words));
	execv(path, words);
	err = errno;
	free(words);
	fail(STATUS_LACKING, "cannot start the JavaScript runner, %s: %s", path, strerror(err));
	if (err == ENOENT)
		hint("evsched was built without QuickJS; 'make JS=1' builds it, or says what is missing");
	return STATUS_LACKING;
}

const struct command cmd_js = {
	.name = "js",
	.summary = "run JavaScript on a loop, in the order of Chromium or Node",
	.raw = true,
	.run = run,
};
