// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "perfmap.h"
#include "util/file.h"
#include "util/message.h"

#define FILE_MAX    (256 << 20)
#define ENTRIES_MAX (2 << 20)
#define CHUNK	    (64 << 10) /* a longer line is skipped */
#define RECENT	    256

/* Names stay in the file. */
struct entry {
	uint64_t start;
	uint32_t size;
	uint32_t name;
};

/**
 * struct perf_map - a map that may still grow
 * @fd: the file
 * @done: the bytes of it that have been read
 * @skipping: they end within a line that is too long
 * @entries: in the order of their lines
 * @count: their number
 * @recent: by address, the answers since the map last grew; an entry is numbered from 1
 */
struct perf_map {
	int fd;
	size_t done;
	bool skipping;
	struct entry *entries;
	size_t count;
	struct {
		uint64_t address;
		size_t entry;
	} recent[RECENT];
};

struct perf_map *perf_map_new(int fd)
{
	struct perf_map *map = must(calloc(1, sizeof(*map)));

	map->fd = fd;
	return map;
}

void perf_map_free(struct perf_map *map)
{
	if (!map)
		return;
	close(map->fd);
	free(map->entries);
	free(map);
}

static void add_line(struct perf_map *map, const char *line, size_t offset)
{
	char *size, *name;
	const uint64_t start = strtoull(line + bom_length(line), &size, 16);
	const uint64_t length = strtoull(size, &name, 16);

	if (!isblank((unsigned char)*size) || !isblank((unsigned char)*name) ||
	    length > UINT32_MAX || map->count == ENTRIES_MAX)
		return;
	map->entries = must_grow(map->entries, map->count, sizeof(*map->entries));
	map->entries[map->count++] = (struct entry){ start, length,
						     offset + (name - line) + strspn(name, " \t") };
}

/* Returns whether it got any further. A line without its end is still being written. */
static bool read_chunk(struct perf_map *map)
{
	char chunk[CHUNK], *line = chunk, *end;
	const ssize_t size = pread(map->fd, chunk, sizeof(chunk), (off_t)map->done);

	for (; size > 0 && (end = memchr(line, '\n', chunk + size - line)); line = end + 1) {
		*end = '\0';
		if (!map->skipping)
			add_line(map, line, map->done + (line - chunk));
		map->skipping = false;
	}
	if (line == chunk && size == sizeof(chunk)) {
		map->skipping = true;
		line += size;
	}
	map->done += line - chunk;
	return line > chunk;
}

void perf_map_update(struct perf_map *map)
{
	const size_t before = map->count;
	struct stat status;

	if (fstat(map->fd, &status))
		return;
	/* The file has been written anew. */
	if ((size_t)status.st_size < map->done) {
		map->done = 0;
		map->count = 0;
		map->skipping = false;
		memset(map->recent, 0, sizeof(map->recent));
	}
	if (status.st_size > FILE_MAX)
		map->done = FILE_MAX + 1;
	while (map->done < FILE_MAX && read_chunk(map))
		;
	if (map->count != before)
		memset(map->recent, 0, sizeof(map->recent));
}

struct name_text perf_map_name(struct perf_map *map, uint64_t address)
{
	__typeof__(&map->recent[0]) recent = &map->recent[(address ^ address >> 8) % RECENT];
	struct name_text name = {};

	/* The lines that were left out may have overridden any of the others. */
	if (map->done >= FILE_MAX || map->count == ENTRIES_MAX)
		return name;
	if (recent->address != address) {
		recent->address = address;
		for (recent->entry = map->count; recent->entry; recent->entry--) {
			const struct entry *entry = &map->entries[recent->entry - 1];

			if (address - entry->start < entry->size)
				break;
		}
	}
	if (recent->entry &&
	    pread(map->fd, name.text, NOTE_MAX, map->entries[recent->entry - 1].name) > 0)
		name.text[strcspn(name.text, "\r\n")] = '\0';
	return name;
}
