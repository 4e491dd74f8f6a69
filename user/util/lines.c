// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "stop.h"
#include "lines.h"
#include "words.h"

static int refill(struct lines *lines, struct error *error)
{
	/* One byte stays free, for the newline that a last line may lack. */
	const size_t capacity = sizeof(lines->buffer) - 1;
	ssize_t got;

	lines->end -= lines->start;
	memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;
	if (lines->end == capacity)
		return error_set(error, "the line is too long");
	if (!stop_wait(STDIN_FILENO, STOP_NEVER))
		return 0;

	got = read(STDIN_FILENO, lines->buffer + lines->end, capacity - lines->end);
	if (got < 0)
		return errno == EINTR || errno == EAGAIN ? 0 :
							   error_set(error, "%s", strerror(errno));
	lines->end += got;
	lines->eof = !got;
	if (lines->eof && lines->end)
		lines->buffer[lines->end++] = '\n';
	return 0;
}

/* Files joined by cat(1) have byte-order marks on later lines too. */
static char *bare(char *line, char *end)
{
	*end = '\0';
	return trim_blanks(line + bom_length(line));
}

enum line_result lines_next(struct lines *lines, bool may_wait, char **line, struct error *error)
{
	while (!stop_requested()) {
		char *start = lines->buffer + lines->start;
		char *end = memchr(start, '\n', lines->end - lines->start);

		if (!end) {
			if (lines->eof)
				break;
			if (!may_wait)
				return LINE_WOULD_WAIT;
			if (!refill(lines, error))
				continue;
			lines->number++;
			return LINE_BAD;
		}
		lines->number++;
		lines->start += end - start + 1;
		if (memchr(start, '\0', end - start)) {
			error_set(error,
				  "the line has a NUL byte; the input must be UTF-8, not UTF-16");
			return LINE_BAD;
		}
		*line = bare(start, end);
		if (**line && **line != '#')
			return LINE_READ;
	}
	return LINE_END;
}
