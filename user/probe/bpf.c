// SPDX-License-Identifier: GPL-2.0
#include "bpf.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netlink.h"
#include "util/loop.h"
#include "util/message.h"

/* The reason follows a listing that can be very long. Newer kernels add some 50 lines of advice. */
#define LOG_LINES 100

static FILE *log_file;
static char *log_text;
static size_t log_size;

static int hold_back(enum libbpf_print_level level, const char *format, va_list args)
{
	return level == LIBBPF_WARN ? vfprintf(log_file, format, args) : 0;
}

void bpf_quiet(void)
{
	if (log_file) {
		fclose(log_file);
		free(log_text);
	}
	log_file = must(open_memstream(&log_text, &log_size));
	libbpf_set_print(hold_back);
}

void bpf_print_log(void)
{
	size_t lines = 0;
	char *rest;

	if (!log_file || fflush(log_file))
		return;
	for (size_t i = 0; i < log_size; i++) {
		lines += log_text[i] == '\n';
		if (log_text[i] == '\t')
			log_text[i] = ' ';
	}
	if (lines > LOG_LINES)
		hint("(%zu earlier lines are left out)", lines - LOG_LINES);
	for (rest = log_text; rest; lines--) {
		const char *line = strsep(&rest, "\n");

		if (lines <= LOG_LINES && *line)
			hint("%s", line);
	}
	bpf_quiet();
}

int bpf_failed(const char *what, int err)
{
	if (netlink_version() == -ENOENT)
		return loop_fail(NULL, -ENOENT);

	if (err == -EPERM) {
		fail(STATUS_LACKING, "no permission to load %s", what);
		if (geteuid())
			hint("BPF needs root, or CAP_BPF and CAP_PERFMON: run this with sudo");
		else
			hint("root lacks CAP_BPF and CAP_PERFMON here, as it does in a container");
		return STATUS_LACKING;
	}
	fail(STATUS_LACKING, "cannot load %s: %s", what, strerror(-err));
	if (err == -ENOSYS)
		hint("the kernel needs CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS");
	else
		bpf_print_log();
	return STATUS_LACKING;
}
