// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "file.h"

#define BOM "\xef\xbb\xbf"

size_t bom_length(const char *text)
{
	return strncmp(text, BOM, strlen(BOM)) ? 0 : strlen(BOM);
}

/* Stops soon after @max bytes. Returns 0 or an errno. */
static int copy_stream(FILE *from, size_t max, char **text, size_t *length)
{
	FILE *to = must(open_memstream(text, length));
	char buffer[BUFSIZ];
	size_t size;
	int err;

	for (size_t done = 0; done <= max && (size = fread(buffer, 1, sizeof(buffer), from));
	     done += size)
		if (!fwrite(buffer, size, 1, to))
			must(NULL);
	err = ferror(from) ? errno : 0;
	if (fclose(to))
		must(NULL);
	return err;
}

static bool from_utf16(char **text, size_t *length)
{
	size_t left = *length, room = 2 * *length;
	char *from = *text, *converted = must(calloc(room + 1, 1)), *to = converted;
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if (converter != (iconv_t)-1) {
		iconv(converter, &from, &left, &to, &room);
		iconv_close(converter);
	}
	free(*text);
	*text = converted;
	*length = to - converted;
	return !left;
}

static int decode(const char *path, char **text, size_t *length)
{
	const size_t bom = bom_length(*text);

	if (bom) {
		*length -= bom;
		memmove(*text, *text + bom, *length + 1);
	} else if (!strncmp(*text, "\xff\xfe", 2) || !strncmp(*text, "\xfe\xff", 2)) {
		if (!from_utf16(text, length))
			return fail(STATUS_BAD_INPUT,
				    "%s: cannot read its UTF-16; save it as UTF-8", path);
	}
	return STATUS_OK;
}

int read_text_file(const char *path, const char *what, unsigned int max_mib, char **text,
		   size_t *length)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	const size_t max = (size_t)max_mib << 20;
	int err, status;

	if (!file)
		return fail(STATUS_BAD_INPUT, "cannot read '%s': %s", path, strerror(errno));
	err = copy_stream(file, max, text, length);
	if (file != stdin)
		fclose(file);
	if (err)
		status = fail(STATUS_BAD_INPUT, "cannot read '%s': %s", path, strerror(err));
	else if (*length > max)
		status = fail(STATUS_BAD_INPUT, "%s: %s is at most %u MiB", path, what, max_mib);
	else
		status = decode(path, text, length);
	if (status)
		free(*text);
	return status;
}

struct phrase read_fact(const char *path, const char *prefix)
{
	FILE *file = fopen(path, "re");
	struct phrase line, fact = { "" };

	while (file && !*fact.text && fgets(line.text, sizeof(line.text), file)) {
		char *rest = line.text + strlen(prefix);

		if (!strncmp(line.text, prefix, strlen(prefix)))
			fact = phrase("%s", trim_blanks(rest + strspn(rest, "\t :")));
	}
	if (file)
		fclose(file);
	return fact;
}
