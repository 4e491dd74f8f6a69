/* SPDX-License-Identifier: GPL-2.0 */
/* Where a command's data goes. */
#ifndef UTIL_OUTPUT_H
#define UTIL_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

enum format {
	FORMAT_TEXT,
	FORMAT_ORDER,
	FORMAT_JSON,
	FORMAT_JSONL,
	FORMAT_CSV,
	FORMAT_CHROME,
	FORMAT_HTML,
	FORMATS
};

#define FORMAT_BIT(format) (1U << (format))
/* Those in which events are printed. */
#define EVENT_FORMATS \
	(FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_ORDER) | FORMAT_BIT(FORMAT_JSONL))

/**
 * struct output - standard output or a file; must not move while it is open
 * @file: write to this, unchecked: a failure requests a stop, and output_close() reports it
 * @buffer: its buffer
 * @path: the file, or NULL
 * @fd: its descriptor
 * @error: the errno of the first write that failed
 * @terminal: it is a terminal
 * @colour: it is, and NO_COLOR and TERM allow colour
 * @untouched: it still has its old contents, which go with the first write
 * @created: it did not exist before
 */
struct output {
	FILE *file;
	char *buffer;
	const char *path;
	int fd;
	int error;
	bool terminal;
	bool colour;
	bool untouched;
	bool created;
};

/* @path is NULL or "-" for standard output. Returns an exit status, having said why. */
int output_open(struct output *out, const char *path);

/*
 * Takes the command's exit status so far and returns the final one. A closed pipe is no error; a
 * full disk is. A command that failed before it wrote anything leaves the file as it was.
 */
int output_close(struct output *out, int status);

/* Says that @path cannot be written, for the errno @error, and returns the exit status. */
int output_fail(const char *path, int error);

enum colour {
	COLOUR_OFF,
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_YELLOW,
	COLOUR_BLUE,
	COLOUR_MAGENTA,
	COLOUR_CYAN
};

/* The escape sequence, or "" where colour is not wanted. */
const char *colour(const struct output *out, enum colour which);

#endif
