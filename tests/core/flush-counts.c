// SPDX-License-Identifier: GPL-2.0
/* The kselftest harness ends each test with _exit(), which would lose gcov's counts. */
#include <sys/syscall.h>
#include <unistd.h>

void __gcov_dump(void);

void _exit(int status)
{
	__gcov_dump();
	for (;;)
		syscall(SYS_exit_group, status);
}
