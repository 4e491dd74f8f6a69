// SPDX-License-Identifier: GPL-2.0
#include "unwind.h"
#include "step.h"

#define STEPS_MAX 1024
/* Mappings are read again this often, and sooner for an address that none has. */
#define MAPPINGS_AGE	 (250 * EVSCHED_MSEC)
#define MAPPINGS_AGE_MIN (20 * EVSCHED_MSEC)

struct unwinder {
	struct process *process;
	const struct watch_stack *stack;
	struct notes *notes;
	bool whole;
	bool in_script; /* a function of a script has been added */
};

/* A function that is built into the runtime counts as native. */
static void add_script(struct unwinder *unwinder, const struct script_name *name)
{
	const bool script = name->file.text[0];

	notes_add_frame(unwinder->notes, script, name->function.text,
			script ? name->file.text : "built-in");
	unwinder->in_script |= script;
}

static bool add_v8_frame(struct unwinder *unwinder, uint64_t frame)
{
	const struct watch_stack *stack = unwinder->stack;
	struct script_name name;

	for (uint32_t i = 0; i < stack->script_count; i++) {
		if (stack->scripts[i].frame == frame &&
		    v8_name(&unwinder->process->runtime, stack->scripts[i].object, &name)) {
			add_script(unwinder, &name);
			return true;
		}
	}
	return false;
}

/* They all take the place of the first frame of the interpreter. */
static void add_python_frames(struct unwinder *unwinder)
{
	const struct watch_stack *stack = unwinder->stack;
	struct script_name name;

	if (unwinder->in_script)
		return;
	for (uint32_t i = 0; i < stack->script_count; i++)
		if (python_name(&unwinder->process->runtime, stack->scripts[i].object, &name))
			add_script(unwinder, &name);
}

static void add_generated_code(struct unwinder *unwinder, uint64_t address)
{
	struct perf_map *map = unwinder->process->perf_map;
	const struct name_text name = map ? perf_map_name(map, address) : (struct name_text){};

	if (name.text[0])
		notes_add_frame(unwinder->notes, true, name.text, "");
	else if (unwinder->process->runtime.probe.kind != WATCH_V8)
		notes_add_frame(unwinder->notes, false, "(unknown code)", "");
}

/* Returns the rules that lead to the frame's caller, if it has any. */
static Dwarf_Frame *add_frame(struct unwinder *unwinder, const struct mapping *mapping,
			      const struct cursor *cursor)
{
	const struct process *process = unwinder->process;
	const uint64_t address = cursor_address(cursor) - mapping->bias;
	const enum watch_runtime_kind kind = process->runtime.probe.kind;
	const struct code *code = mapping->object ? object_code(mapping->object, address, false) :
						    NULL;
	Dwarf_Frame *rules = code ? code->frame : NULL;

	/* V8's own code has no rules, and keeps a frame pointer. */
	if (kind == WATCH_V8 && !rules && add_v8_frame(unwinder, cursor->registers[REGISTER_FP]))
		return NULL;
	if (kind == WATCH_PYTHON && mapping->object == process->interpreter)
		add_python_frames(unwinder);
	if (unwinder->in_script && !unwinder->whole)
		return rules;
	if (!code) {
		add_generated_code(unwinder, address);
		return NULL;
	}
	code = object_code(mapping->object, address, true);
	if (kind != WATCH_V8 || rules || code->source[0])
		notes_add_frame(unwinder->notes, false, code->function, code->source);
	return rules;
}

void unwind(struct process *process, const struct watch_stack *stack, bool whole,
	    struct notes *notes)
{
	const bool python = process->runtime.probe.kind == WATCH_PYTHON;
	struct unwinder unwinder = { process, stack, notes, whole, false };
	struct cursor cursor = cursor_of(stack);

	if (!stack->size)
		return;
	process_refresh(process, MAPPINGS_AGE);
	for (int i = 0; i < STEPS_MAX && notes->frame_count < FRAMES_MAX; i++) {
		const struct mapping *mapping = process_mapping(process, cursor_address(&cursor));

		if (!mapping) {
			process_refresh(process, MAPPINGS_AGE_MIN);
			mapping = process_mapping(process, cursor_address(&cursor));
		}
		if (!mapping || !cursor_step(&cursor, add_frame(&unwinder, mapping, &cursor)) ||
		    (python && unwinder.in_script && !whole))
			break;
	}
	if (python)
		add_python_frames(&unwinder);
}
