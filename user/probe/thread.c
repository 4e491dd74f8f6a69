// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "thread.h"

/* As proc(5) numbers the fields of stat. */
#define STAT_STATE 3
#define STAT_START 22

static void read_text(uint32_t tid, const char *name, char *text, size_t size)
{
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%u/task/%u/%s", tid, tid, name);
	file = fopen(path, "re");
	text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
	if (file)
		fclose(file);
}

bool thread_read(struct thread *thread, uint32_t tid)
{
	char text[1024], *field;
	struct timespec uptime;

	read_text(tid, "wchan", thread->wchan, sizeof(thread->wchan));
	if (!strcmp(thread->wchan, "0"))
		thread->wchan[0] = '\0';

	/* The command, which precedes the state, may itself hold blanks and brackets. */
	read_text(tid, "stat", text, sizeof(text));
	field = strrchr(text, ')');
	if (!field || !field[1])
		return false;
	thread->state = field[2];
	for (int i = STAT_STATE; field && i <= STAT_START; i++)
		field = strchr(field + 1, ' ');
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	if (field)
		thread->began = time(NULL) - uptime.tv_sec +
				strtol(field, NULL, 10) / sysconf(_SC_CLK_TCK);
	return field;
}
