/* SPDX-License-Identifier: GPL-2.0 */
/* Reads standard input line by line, and tells when the next line would have to wait. */
#ifndef UTIL_LINES_H
#define UTIL_LINES_H

#include <stdbool.h>
#include <stddef.h>

#include "message.h"

/* Start from all zero. @number is that of the last line returned or refused. */
struct lines {
	char buffer[64 << 10];
	size_t start;
	size_t end;
	size_t number;
	bool eof;
};

enum line_result {
	LINE_READ,
	LINE_WOULD_WAIT,
	LINE_END, /* of the input, or because a stop was requested */
	LINE_BAD
};

/*
 * Gives the next line that is neither blank nor a # comment, without a byte-order mark, the blanks
 * around it or its line end. It lasts until the next call. Reads only if @may_wait.
 */
enum line_result lines_next(struct lines *lines, bool may_wait, char **line, struct error *error);

#endif
