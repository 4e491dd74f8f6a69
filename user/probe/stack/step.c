// SPDX-License-Identifier: GPL-2.0
/*
 * libdw finds and decodes the rules, and this applies them. libdwfl could do both, but it decodes
 * the rules anew for every frame of every sample, and opens an object's debugging sections, of any
 * size, wherever generated code has no rules.
 */
#include <dwarf.h>
#include <string.h>

#include "step.h"

#define VALUES_MAX 8

struct machine {
	const struct cursor *cursor;
	uint64_t cfa;
	uint64_t values[VALUES_MAX + 1];
	size_t depth;
};

struct cursor cursor_of(const struct watch_stack *stack)
{
	struct cursor cursor = { stack, {}, (1 << WATCH_REGISTERS) - 1, true };

	memcpy(cursor.registers, stack->registers, sizeof(cursor.registers));
	return cursor;
}

static bool read_stack(const struct watch_stack *stack, uint64_t address, void *word)
{
	const uint64_t offset = address - stack->base;

	if (offset >= stack->size || stack->size - offset < sizeof(uint64_t))
		return false;
	memcpy(word, stack->bytes + offset, sizeof(uint64_t));
	return true;
}

static bool push(struct machine *machine, uint64_t value)
{
	machine->values[machine->depth] = value;
	return ++machine->depth <= VALUES_MAX;
}

static bool push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
	return number < WATCH_REGISTERS && (machine->cursor->known >> number & 1) &&
	       push(machine, machine->cursor->registers[number] + offset);
}

/* These four are what linkers use to describe a procedure linkage table. */
static bool combine(struct machine *machine, uint8_t atom)
{
	const uint64_t right = machine->values[--machine->depth];
	uint64_t *left = &machine->values[machine->depth - 1];

	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_ge)
		*left = (int64_t)*left >= (int64_t)right;
	else if (atom == DW_OP_shl)
		*left <<= right % 64;
	else
		return false;
	return true;
}

static bool execute(struct machine *machine, const Dwarf_Op *op)
{
	uint64_t *top = machine->values + machine->depth - !!machine->depth;

	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return push(machine, op->atom - DW_OP_lit0);
	switch (op->atom) {
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_regx:
		return push_register(machine, op->number, 0);
	case DW_OP_call_frame_cfa:
		return push(machine, machine->cfa);
	case DW_OP_plus_uconst:
		*top += op->number;
		return machine->depth;
	case DW_OP_deref:
		return machine->depth && read_stack(machine->cursor->stack, *top, top);
	case DW_OP_stack_value:
		return true;
	default:
		return machine->depth >= 2 && combine(machine, op->atom);
	}
}

static bool evaluate(const struct cursor *cursor, uint64_t cfa, const Dwarf_Op *ops, size_t count,
		     __u64 *result)
{
	struct machine machine = { .cursor = cursor, .cfa = cfa };

	for (size_t i = 0; i < count; i++)
		if (!execute(&machine, &ops[i]))
			return false;
	if (machine.depth)
		*result = machine.values[machine.depth - 1];
	return machine.depth;
}

/*
 * A rule gives a value, or the address at which it was saved. libdw's rules for a register that the
 * frame does not mention are wrong for %rbx, so such a register is taken to be unchanged.
 */
static bool recover(const struct cursor *cursor, Dwarf_Frame *frame, uint64_t cfa, int number,
		    __u64 *value)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, number, room, &ops, &count))
		return false;
	if (!count)
		return number != REGISTER_PC && (cursor->known >> number & 1);
	if (!evaluate(cursor, cfa, ops, count, value))
		return false;
	return ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx ||
	       read_stack(cursor->stack, *value, value);
}

static bool step_by_rules(const struct cursor *cursor, Dwarf_Frame *frame, struct cursor *caller)
{
	/* Those that a function must preserve, and the return address. */
	static const int saved[] = { 3, REGISTER_FP, 12, 13, 14, 15, REGISTER_PC };
	__u64 *cfa = &caller->registers[REGISTER_SP];
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_info(frame, NULL, NULL, &caller->interrupted) != REGISTER_PC ||
	    dwarf_frame_cfa(frame, &ops, &count) || !evaluate(cursor, 0, ops, count, cfa))
		return false;
	for (size_t i = 0; i < sizeof(saved) / sizeof(saved[0]); i++)
		if (recover(cursor, frame, *cfa, saved[i], &caller->registers[saved[i]]))
			caller->known |= 1 << saved[i];
	return caller->known >> REGISTER_PC & 1;
}

static bool step_by_pointer(const struct cursor *cursor, struct cursor *caller)
{
	const uint64_t fp = cursor->registers[REGISTER_FP];

	caller->known |= 1 << REGISTER_FP | 1 << REGISTER_PC;
	caller->registers[REGISTER_SP] = fp + 2 * sizeof(fp);
	return (cursor->known >> REGISTER_FP & 1) && fp >= cursor->registers[REGISTER_SP] &&
	       read_stack(cursor->stack, fp, &caller->registers[REGISTER_FP]) &&
	       read_stack(cursor->stack, fp + sizeof(fp), &caller->registers[REGISTER_PC]);
}

bool cursor_step(struct cursor *cursor, Dwarf_Frame *frame)
{
	struct cursor caller = *cursor;

	caller.known = 1 << REGISTER_SP;
	caller.interrupted = false;
	if (!(frame ? step_by_rules(cursor, frame, &caller) : step_by_pointer(cursor, &caller)) ||
	    caller.registers[REGISTER_SP] < cursor->registers[REGISTER_SP] + !cursor->interrupted)
		return false;
	*cursor = caller;
	return true;
}
