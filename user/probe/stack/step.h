/* SPDX-License-Identifier: GPL-2.0 */
/* From one frame of a copied x86-64 stack to its caller's. */
#ifndef PROBE_STACK_STEP_H
#define PROBE_STACK_STEP_H

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "../../../bpf/watch.h"

enum {
	REGISTER_FP = 6,
	REGISTER_SP = 7,
	REGISTER_PC = 16
};

/**
 * struct cursor - a frame
 * @stack: the copy
 * @registers: their values in this frame
 * @known: a bit for each of those that could be recovered
 * @interrupted: the program counter is where it was stopped, and not where a call returns to
 */
struct cursor {
	const struct watch_stack *stack;
	__u64 registers[WATCH_REGISTERS];
	uint32_t known;
	bool interrupted;
};

struct cursor cursor_of(const struct watch_stack *stack);

/* An address within the instruction that the frame is executing. */
static inline uint64_t cursor_address(const struct cursor *cursor)
{
	return cursor->registers[REGISTER_PC] - !cursor->interrupted;
}

/* By the rules in @frame, or by the frame pointer if that is NULL. False at the end of the stack. */
bool cursor_step(struct cursor *cursor, Dwarf_Frame *frame);

#endif
