/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts lines together by hand: with printf(), printing an event costs more than running it. Each
 * function writes at @p, without a NUL, and returns the end.
 */
#ifndef CLI_PUT_H
#define CLI_PUT_H

#include <stdint.h>
#include <string.h>

static inline char *put(char *p, const char *text)
{
	return mempcpy(p, text, strlen(text));
}

static inline char *put_blanks(char *p, int count)
{
	return count > 0 ? (char *)memset(p, ' ', count) + count : p;
}

/* At least @width characters, filled on the left with @fill. */
static inline char *put_digits(char *p, uint64_t value, int width, char fill)
{
	char digits[20], *end = digits + sizeof(digits), *first = end;

	do {
		*--first = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	for (; width > end - first; width--)
		*p++ = fill;
	return mempcpy(p, first, end - first);
}

static inline char *put_number(char *p, uint64_t value)
{
	return put_digits(p, value, 0, 0);
}

#endif
