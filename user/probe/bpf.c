// SPDX-License-Identifier: GPL-2.0
#include "bpf.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netlink.h"
#include "util/loop.h"
#include "util/words.h"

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

/* Loads a program that does nothing, or that calls the helper which reads the kernel's memory. */
static int try_program(bool reads_kernel)
{
	static const struct bpf_insn program[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_X,
		  .dst_reg = BPF_REG_1,
		  .src_reg = BPF_REG_10 },
		{ .code = BPF_ALU64 | BPF_ADD, .dst_reg = BPF_REG_1, .imm = -1 },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_2, .imm = 1 },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_3 },
		{ .code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_probe_read_kernel },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	const size_t first = reads_kernel ? 0 : ARRAY_SIZE(program) - 2;
	const int fd = bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, NULL, "GPL", program + first,
				     ARRAY_SIZE(program) - first, NULL);

	return fd < 0 ? fd : close(fd);
}

bool bpf_problem(bool reads_kernel, struct problem *problem)
{
	const int err = try_program(false);

	if (err == -EPERM || err == -EACCES)
		return problem_set(
			problem,
			geteuid() ?
				"BPF needs root, or CAP_BPF and CAP_PERFMON: run this with sudo" :
				"root lacks CAP_BPF and CAP_PERFMON here, as it does in a container",
			"no permission to load BPF programs");
	if (err)
		return problem_set(problem,
				   "use a kernel with CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS",
				   "this kernel runs no BPF tracing programs (%s)", strerror(-err));
	if (reads_kernel && try_program(true))
		return problem_set(
			problem,
			"boot without lockdown=confidentiality; lockdown=integrity allows it",
			"kernel lockdown forbids BPF programs to read the kernel's memory");
	return false;
}

int bpf_refused(const char *action, const struct problem *problem)
{
	fail(STATUS_LACKING, "cannot %s: %s", action, problem->cause);
	if (problem->fix[0])
		hint("%s", problem->fix);
	else
		bpf_print_log();
	return STATUS_LACKING;
}

int bpf_failed(const char *what, int err)
{
	struct problem problem;

	if (netlink_version() == -ENOENT)
		return loop_fail(NULL, -ENOENT);
	if (!bpf_problem(true, &problem))
		problem_set(&problem, "", "%s", strerror(-err));
	return bpf_refused(phrase("load %s", what).text, &problem);
}
