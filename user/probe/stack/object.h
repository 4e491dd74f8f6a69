/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An executable or a library, shared by all the processes that map it. Addresses are those of the
 * file. It is read and never mapped, so that its owner cannot end this program by truncating it.
 */
#ifndef PROBE_STACK_OBJECT_H
#define PROBE_STACK_OBJECT_H

#include <elfutils/libdw.h>
#include <stdbool.h>

struct object;

/* Takes @fd. NULL if it is no ELF file for x86-64, or an unreasonable one. */
struct object *object_open(int fd, const char *name);
/* The kernel's own code in every process, of @size bytes. */
struct object *object_vdso(size_t size);
struct object *object_hold(struct object *object);
void object_put(struct object *object);

/* The address of the code at @offset in the file. */
bool object_address(const struct object *object, uint64_t offset, uint64_t *address);

/* The address of a symbol, or 0. A @name that ends in two underscores may go on in any way. */
uint64_t object_symbol(struct object *object, const char *name);

/**
 * struct code - what is known about an address; valid until the next call
 * @frame: how to find its caller, or NULL
 * @function: the demangled name of its function, or else the object and the function's offset
 * @source: the object's name if the function has a name, or else empty
 */
struct code {
	Dwarf_Frame *frame;
	char *function;
	const char *source;
};

/* Finding @function takes longer, so it is NULL until it has been asked for by @named. */
const struct code *object_code(struct object *object, uint64_t address, bool named);

#endif
