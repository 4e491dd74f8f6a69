/* SPDX-License-Identifier: GPL-2.0 */
/* Making and trimming strings. */
#ifndef UTIL_WORDS_H
#define UTIL_WORDS_H

#include "message.h"

/* Returned by value, for use within one expression; cut short if it does not fit. */
struct phrase {
	char text[320];
};

struct phrase phrase(const char *format, ...) PRINTF_LIKE(1, 2);

/* A string of any length, to free. */
char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);

/* Cuts the blanks off both ends, in place. */
char *trim_blanks(char *text);

#endif
