// SPDX-License-Identifier: GPL-2.0
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "demangle.h"

#define SYMBOL_MAX 1024

struct sink {
	struct name_text name;
	size_t length;
	jmp_buf full;
};

/* A short symbol can stand for gigabytes. These two demanglers allocate nothing, so we may leave. */
static void collect(const char *text, size_t size, void *arg)
{
	struct sink *sink = arg;
	const size_t room = NOTE_MAX - sink->length;

	if (size)
		memcpy(sink->name.text + sink->length, text, size < room ? size : room);
	if (size >= room)
		longjmp(sink->full, 1);
	sink->length += size;
}

/* Rust goes first, since its older symbols are valid C++ as well, with a hash at the end. */
static bool run_demanglers(const char *symbol, struct sink *sink)
{
	if (setjmp(sink->full))
		return true;
	if (rust_demangle_callback(symbol, DMGL_NO_OPTS, collect, sink))
		return true;
	memset(&sink->name, 0, sizeof(sink->name));
	sink->length = 0;
	return cplus_demangle_v3_callback(symbol, DMGL_NO_OPTS, collect, sink);
}

struct name_text demangle(const char *symbol)
{
	/* What linkers and optimisers append to a name. */
	static const char *const endings[] = { "@",	      ".cold",	    ".isra.", ".part.",
					       ".constprop.", ".lto_priv.", ".llvm." };
	char bare[SYMBOL_MAX];
	struct sink sink = {};

	*(char *)mempcpy(bare, symbol, strnlen(symbol, sizeof(bare) - 1)) = '\0';
	for (size_t i = 0; *bare && i < ARRAY_SIZE(endings); i++) {
		char *ending = strstr(bare + 1, endings[i]);

		if (ending)
			*ending = '\0';
	}
	if (!run_demanglers(bare, &sink) || !sink.name.text[0])
		snprintf(sink.name.text, sizeof(sink.name.text), "%.*s", NOTE_MAX, bare);
	return sink.name;
}
