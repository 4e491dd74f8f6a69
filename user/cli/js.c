// SPDX-License-Identifier: GPL-2.0
/* The runner is a program of its own, so that the rest of the CLI needs no QuickJS. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "util/words.h"

#define RUNNER "evsched-js"

/* It lies beside this program, in the build directory and when installed. */
char *js_runner_path(void)
{
	char self[PATH_MAX];

	return realpath("/proc/self/exe", self) ? formatted("%s/" RUNNER, dirname(self)) : NULL;
}

static int run(int argc, char **argv)
{
	char *path = js_runner_path(), **words;
	int err;

	if (!path)
		return fail(STATUS_LACKING, "cannot find " RUNNER " without /proc: %s",
			    strerror(errno));
	words = must(calloc(argc + 2, sizeof(*words)));
	words[0] = path;
	memcpy(words + 1, argv, argc * sizeof(*words));
	execv(path, words);
	err = errno;
	fail(STATUS_LACKING, "cannot start the JavaScript runner, %s: %s", path, strerror(err));
	if (err == ENOENT)
		hint("evsched was built without QuickJS; 'make JS=1' builds it, or says what is missing");
	free(words);
	free(path);
	return STATUS_LACKING;
}

const struct command cmd_js = {
	.name = "js",
	.summary = "run JavaScript on a loop, in the order of Chromium or Node",
	.raw = true,
	.run = run,
};
