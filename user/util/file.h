/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the user's text files, and the kernel's small ones. */
#ifndef UTIL_FILE_H
#define UTIL_FILE_H

#include <stddef.h>

#include "words.h"

/*
 * Reads all of @path, or of standard input for "-", as a string to free. UTF-16 becomes UTF-8, and
 * a byte-order mark is left out. A file above @max_mib is refused as too large for @what, such as
 * "a script". Returns an exit status, having said why.
 */
int read_text_file(const char *path, const char *what, unsigned int max_mib, char **text,
		   size_t *length);

/* The length of the UTF-8 byte-order mark that @text begins with, or 0. */
size_t bom_length(const char *text);

/* What follows @prefix, and a colon, on the first line that begins with it; empty if none does. */
struct phrase read_fact(const char *path, const char *prefix);

#endif
