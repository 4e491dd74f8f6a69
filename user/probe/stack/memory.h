/* SPDX-License-Identifier: GPL-2.0 */
/* Reads another process's memory, which may hold anything and may be gone. */
#ifndef PROBE_STACK_MEMORY_H
#define PROBE_STACK_MEMORY_H

#include "trace/notes.h"

/* @fd is its /proc/PID/mem. @id is never 0, and never used for another. */
struct memory {
	int fd;
	uint64_t id;
};

/* From now on what was read before is read again, or kept if the process has gone. */
void memory_refresh(void);

/* A little-endian number of @size bytes, at most 8; or 0 if it cannot be read. */
uint64_t memory_number(const struct memory *memory, uint64_t address, size_t size);

static inline uint64_t memory_word(const struct memory *memory, uint64_t address)
{
	return memory_number(memory, address, sizeof(uint64_t));
}

/* A runtime's string, put together from pieces. All zero is empty. Only its end is kept. */
struct wide_text {
	uint32_t characters[NOTE_MAX];
	size_t length;
};

struct name_text {
	char text[NOTE_MAX + 1];
};

/* Appends @count characters of @width bytes each: Latin-1, UTF-16 or UTF-32. */
bool memory_text(const struct memory *memory, uint64_t address, uint64_t count, size_t width,
		 struct wide_text *text);
struct name_text narrow_text(const struct wide_text *text);

/* A function of a script, and its file; that is empty for one that is built in. */
struct script_name {
	struct name_text function;
	struct name_text file;
};

#endif
