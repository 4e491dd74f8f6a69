// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "message.h"

#define MESSAGE_MAX 2048

int error_set(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
	return -EINVAL;
}

int error_prefix(struct error *error, const char *format, ...)
{
	struct error cause = *error;
	char place[sizeof(error->text) / 2];
	va_list args;

	va_start(args, format);
	vsnprintf(place, sizeof(place), format, args);
	va_end(args);
	return error_set(error, "%s: %s", place, cause.text);
}

bool problem_set(struct problem *problem, const char *fix, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(problem->cause, sizeof(problem->cause), format, args);
	va_end(args);
	snprintf(problem->fix, sizeof(problem->fix), "%s", fix);
	return true;
}

static void PRINTF_LIKE(2, 0) say(const char *prefix, const char *format, va_list args)
{
	char text[MESSAGE_MAX], safe[ESCAPED_SIZE(MESSAGE_MAX)];
	int saved = errno;

	vsnprintf(text, sizeof(text), format, args);
	escape(safe, text, sizeof(text), ESCAPE_TERMINAL);
	fprintf(stderr, "%s%s\n", prefix, safe);
	errno = saved;
}

int fail(enum status status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say("evsched: ", format, args);
	va_end(args);
	return status;
}

void remark(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say("evsched: ", format, args);
	va_end(args);
}

void hint(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say("  ", format, args);
	va_end(args);
}

void *must(void *allocation)
{
	if (!allocation)
		exit(fail(STATUS_LACKING, "out of memory"));
	return allocation;
}

void *must_grow(void *array, size_t count, size_t size)
{
	/* The array is full whenever its count is a power of two. */
	if (!(count & (count - 1)))
		array = must(reallocarray(array, count ? 2 * count : 1, size));
	memset((char *)array + count * size, 0, size);
	return array;
}
