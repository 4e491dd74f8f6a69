/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of scripts. The probe notes an object for each frame, and these readers name it.
 * They check the type of everything on the way, and give no name rather than a doubtful one.
 */
#ifndef PROBE_STACK_RUNTIME_H
#define PROBE_STACK_RUNTIME_H

#include "../../../bpf/watch.h"
#include "memory.h"
#include "util/words.h"

/* The constants that V8 publishes for debuggers; v8.c has their names. */
enum v8_constant {
	V8_MAJOR,
	V8_FUNCTION_SHARED,
	V8_MAP_TYPE,
	V8_SHARED_NAME,
	V8_SHARED_SCRIPT,
	V8_SCRIPT_NAME,
	V8_SCOPE_LOCAL_COUNT,
	V8_SCOPE_LOCALS,
	V8_STRING_LENGTH,
	V8_STRING_CHARACTERS,
	V8_CONS_FIRST,
	V8_CONS_SECOND,
	V8_THIN_ACTUAL,
	V8_SLICED_OFFSET,
	V8_TYPE_FIRST_NONSTRING,
	V8_TYPE_SHARED,
	V8_TYPE_SCOPE,
	V8_TYPE_SCRIPT,
	V8_TAGGED_SIZE,
	V8_CONSTANTS
};

/* The addresses of two types, and offsets into their objects. */
struct python_layout {
	uint64_t code_type;
	uint64_t string_type;
	uint64_t code_name;
	uint64_t code_file;
	uint64_t ascii_size;
	uint64_t compact_size;
	/* The only locks between these two addresses are the parts of the GIL. */
	uint64_t gil_low, gil_high;
};

/**
 * struct runtime - what a process runs its scripts on
 * @memory: the process's
 * @probe: what the probe needs to know; its kind is WATCH_NATIVE unless the runtime is understood
 * @unknown: if it is not, its name and version
 * @v8: for WATCH_V8
 * @python: for WATCH_PYTHON
 */
struct runtime {
	struct memory memory;
	struct watch_runtime probe;
	struct phrase unknown;
	int32_t v8[V8_CONSTANTS];
	struct python_layout python;
};

/* Gives a variable's address in the process, or 0. A name may end as object_symbol() allows. */
typedef uint64_t (*symbol_finder)(void *arg, const char *name);

/* Each returns whether the process has that runtime, understood or not. */
bool v8_detect(struct runtime *runtime, symbol_finder find, void *arg);
bool python_detect(struct runtime *runtime, symbol_finder find, void *arg);

/* Each returns whether @object is what the probe took it for. */
bool v8_name(const struct runtime *runtime, uint64_t object, struct script_name *name);
bool python_name(const struct runtime *runtime, uint64_t object, struct script_name *name);

#endif
