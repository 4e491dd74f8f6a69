/* SPDX-License-Identifier: GPL-2.0 */
/* Stands in for the C library's ioctl(), and shows each call to the test first. */
#ifndef SUPPORT_INTERCEPT_H
#define SUPPORT_INTERCEPT_H

#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

static void before_ioctl(unsigned long request, void *arg);

int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	void *arg;

	va_start(args, request);
	arg = va_arg(args, void *);
	va_end(args);
	before_ioctl(request, arg);
	return syscall(SYS_ioctl, fd, request, arg);
}

#endif
