/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What it takes to name a process's code. Its files are opened as soon as it is met, so that they
 * can be read after it has gone. No path that the process chose is followed outside its own root.
 */
#ifndef PROBE_STACK_PROCESS_H
#define PROBE_STACK_PROCESS_H

#include <stdio.h>

#include "object.h"
#include "perfmap.h"
#include "runtime.h"

/**
 * struct mapping - executable memory
 * @start: its first address
 * @end: the one after its last
 * @inode: its file's, or 0
 * @bias: what the file's addresses are moved by
 * @object: the file, or NULL for generated code and for a file that cannot be read
 */
struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t inode;
	uint64_t bias;
	struct object *object;
};

/**
 * struct process - one program in one process; after an exec, it is opened again
 * @next: in the list of them
 * @users: the threads that refer to it
 * @pid: its id
 * @directory: its directory in /proc, or -1
 * @maps: its list of mappings there, or NULL
 * @mappings: by address
 * @count: their number
 * @read_at: when those were read
 * @runtime: what its scripts run on
 * @interpreter: the object that has that, or NULL
 * @perf_map: or NULL
 */
struct process {
	struct process *next;
	size_t users;
	uint32_t pid;
	int directory;
	FILE *maps;
	struct mapping *mappings;
	size_t count;
	uint64_t read_at;
	struct runtime runtime;
	const struct object *interpreter;
	struct perf_map *perf_map;
};

/* Never fails: a process that cannot be read has no mappings. Remarks on an unknown runtime. */
struct process *process_get(uint32_t pid);
void process_put(struct process *process);

/* Reads the mappings and the perf map again, unless that was done within the last @age. */
void process_refresh(struct process *process, uint64_t age);
const struct mapping *process_mapping(const struct process *process, uint64_t address);

#endif
