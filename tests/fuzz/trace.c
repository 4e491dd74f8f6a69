// SPDX-License-Identifier: GPL-2.0
/*
 * Any file given to "report" or "why", a trace or a saved result, ends in a documented exit
 * status. Its size chooses the command and the format, so that each case is a plain file.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "cli/commands.h"
#include "fuzz.h"

static char *as_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!fd) {
		fd = memfd_create("input", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const unsigned int choice = size % (FORMATS + 2);
	const struct command *command = choice < FORMATS ? &cmd_report : &cmd_why;
	char *operands[2] = { as_file(data, size) };
	int status;

	shared.output = "/dev/null";
	shared.format = choice < FORMATS ? choice : choice == FORMATS ? FORMAT_TEXT : FORMAT_JSON;
	status = command->run(1, operands);
	assert(status == STATUS_OK || status == STATUS_BAD_INPUT || status == STATUS_LOST);
	return 0;
}
