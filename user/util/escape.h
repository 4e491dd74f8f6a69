/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps other people's text from acting as anything but text. */
#ifndef UTIL_ESCAPE_H
#define UTIL_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* The result is always valid UTF-8, without control or direction-changing characters. */
enum escape {
	ESCAPE_TERMINAL, /* those, and stray bytes, as \xNN; a backslash doubled */
	ESCAPE_JSON, /* a string with its quotes, safe inside <script> too; stray bytes as U+FFFD */
	ESCAPE_CSV /* as for the terminal; quoted if need be, and ' before a would-be formula */
};

#define ESCAPED_SIZE(length) (6 * (length) + 4)

/*
 * Escapes @text, up to its NUL or @max bytes, into ESCAPED_SIZE(@max) bytes at @to. Returns the
 * address of the NUL that ends the result.
 */
char *escape(char *to, const char *text, size_t max, enum escape how);
/* The same as a copy to free, and to a file. */
char *escaped_copy(const char *text, enum escape how);
void escape_print(FILE *file, const char *text, enum escape how);

/* For labels, loop names and commands: printf("%s", escape_label(label, ESCAPE_CSV).text). */
struct escaped_label {
	char text[ESCAPED_SIZE(32)];
};

struct escaped_label escape_label(const char *label, enum escape how);

/* A copy to free, with U+FFFD for each byte that is not UTF-8, and nothing escaped. */
char *valid_utf8(const char *text);
bool is_utf8(const char *text);

/* The columns that escaped text takes on a terminal. */
int text_width(const char *text);
/* Prints a label for the terminal, and blanks up to @width columns. */
void print_label(FILE *file, const char *label, int width);

#endif
