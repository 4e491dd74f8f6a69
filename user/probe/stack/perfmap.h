/* SPDX-License-Identifier: GPL-2.0 */
/* The names that a runtime gives its generated code, in lines of "START SIZE NAME". */
#ifndef PROBE_STACK_PERFMAP_H
#define PROBE_STACK_PERFMAP_H

#include "memory.h"

struct perf_map;

/* Takes @fd, a regular file. */
struct perf_map *perf_map_new(int fd);
void perf_map_free(struct perf_map *map);

/* Reads the lines that have been added. Past a limit on its size, the map names nothing. */
void perf_map_update(struct perf_map *map);
/* A later line overrides an earlier one. Empty if no line has the address. */
struct name_text perf_map_name(struct perf_map *map, uint64_t address);

#endif
