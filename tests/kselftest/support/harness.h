/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SUPPORT_HARNESS_H
#define SUPPORT_HARNESS_H

#include <kselftest_harness.h>

/* Only a hang should reach this, also on the debug kernel of a loaded machine. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

static inline pid_t leave_child(const struct __test_metadata *test)
{
	_exit(test->exit_code);
}

/* Runs a block in a new process, whose exit status says whether its expectations held. */
#define in_child(pid) for ((pid) = spawn(); !(pid); (pid) = leave_child(_metadata))

/* It is some ten times slower, and its allocators hold on to what is freed. */
static inline bool on_debug_kernel(void)
{
	const char *kernel = getenv("EVSCHED_VM_KERNEL");

	return kernel && !strcmp(kernel, "debug");
}

#endif
