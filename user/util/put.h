/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts lines together by hand: with printf(), printing an event costs more than running it. Each
 * function writes at @p, without a NUL, and returns the end.
 */
#ifndef UTIL_PUT_H
#define UTIL_PUT_H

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

static inline int count_digits(uint64_t value)
{
	static const uint64_t powers[] = { 0,	 1e1,  1e2,  1e3,  1e4,	 1e5,  1e6,
					   1e7,	 1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
					   1e14, 1e15, 1e16, 1e17, 1e18, 1e19 };
	/* 1233 / 4096 is log10(2); the guess is right, or one too few. */
	int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;

	return guess + (value >= powers[guess]);
}

/* At least @width characters, filled on the left with @fill. */
static inline char *put_digits(char *p, uint64_t value, int width, char fill)
{
	static const union {
		char rows[5][40];
		char of[100][2];
	} pairs = { {
		"0001020304050607080910111213141516171819",
		"2021222324252627282930313233343536373839",
		"4041424344454647484950515253545556575859",
		"6061626364656667686970717273747576777879",
		"8081828384858687888990919293949596979899",
	} };
	int count = count_digits(value);
	char *end;

	for (; width > count; width--)
		*p++ = fill;
	end = p + count;
	for (; count > 1; count -= 2, value /= 100)
		memcpy(p + count - 2, pairs.of[value % 100], 2);
	if (count)
		*p = (char)('0' + value);
	return end;
}

static inline char *put_number(char *p, uint64_t value)
{
	return put_digits(p, value, 0, 0);
}

#endif
