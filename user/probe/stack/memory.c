// SPDX-License-Identifier: GPL-2.0
#include <iconv.h>
#include <string.h>
#include <unistd.h>

#include "memory.h"

#define LINE_SIZE 256 /* divides a page, so a line can be read whole or not at all */
#define LINES	  4096

struct line {
	uint64_t memory;
	uint64_t address;
	uint64_t generation;
	uint8_t bytes[LINE_SIZE];
};

static struct line lines[LINES];
static uint64_t generation;

void memory_refresh(void)
{
	generation++;
}

static const uint8_t *byte_at(const struct memory *memory, uint64_t address)
{
	const uint64_t start = address - address % LINE_SIZE;
	struct line *line = &lines[(start / LINE_SIZE ^ start >> 20 ^ memory->id << 6) % LINES];
	const bool known = line->memory == memory->id && line->address == start;

	if (!known || line->generation != generation) {
		uint8_t bytes[LINE_SIZE];
		/* The memory of a process that has gone reads as an empty file. */
		const ssize_t size = pread(memory->fd, bytes, sizeof(bytes), (off_t)start);

		if (size == sizeof(bytes))
			memcpy(line->bytes, bytes, sizeof(bytes));
		else if (size || !known)
			return NULL;
		line->memory = memory->id;
		line->address = start;
		line->generation = generation;
	}
	return line->bytes + (address - start);
}

uint64_t memory_number(const struct memory *memory, uint64_t address, size_t size)
{
	const uint8_t *bytes = address % LINE_SIZE + size <= LINE_SIZE ? byte_at(memory, address) :
									 NULL;
	uint64_t number = 0;

	while (bytes && size--)
		number = number << 8 | bytes[size];
	return number;
}

static void append(struct wide_text *text, uint32_t character)
{
	uint32_t *last = text->characters + text->length;

	if (text->length && last[-1] >> 10 == 0xd800 >> 10 && character >> 10 == 0xdc00 >> 10) {
		last[-1] = 0x10000 + ((last[-1] & 0x3ff) << 10 | (character & 0x3ff));
		return;
	}
	if (text->length == NOTE_MAX)
		memmove(text->characters, text->characters + 1, --text->length * sizeof(*last));
	text->characters[text->length++] = character;
}

bool memory_text(const struct memory *memory, uint64_t address, uint64_t count, size_t width,
		 struct wide_text *text)
{
	for (uint64_t i = count > NOTE_MAX ? count - NOTE_MAX : 0; i < count; i++) {
		const uint32_t character = memory_number(memory, address + i * width, width);

		if (!character)
			return false;
		append(text, character);
	}
	return true;
}

/* The text ends before a character that is invalid or does not fit. */
struct name_text narrow_text(const struct wide_text *text)
{
	static iconv_t converter;
	struct name_text name = {};
	size_t left = text->length * sizeof(text->characters[0]), room = NOTE_MAX;
	char *from = (char *)text->characters, *to = name.text;

	converter = converter ?: iconv_open("UTF-8", "WCHAR_T");
	iconv(converter, &from, &left, &to, &room);
	return name;
}
