// SPDX-License-Identifier: GPL-2.0
/*
 * Whatever a target has in its memory, its files and its stack, naming its functions ends and
 * stays within bounds. The input is all of these at once, since each reader starts in its own place.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "probe/stack/demangle.h"
#include "probe/stack/unwind.h"

#define CODE_START 0x10000
#define CODE_END   0x20000

static int as_file(const uint8_t *data, size_t size)
{
	const int fd = memfd_create("input", 0);

	if (write(fd, data, size) != (ssize_t)size || ftruncate(fd, (off_t)(size | 4095) + 1))
		abort();
	return fd;
}

/* Each of a runtime's variables lies at a place of its own, after a header that the input may have. */
static uint64_t find_symbol(void *next, const char *name __attribute__((unused)))
{
	return *(uint64_t *)next += 8;
}

static void fill_stack(struct watch_stack *stack, const uint8_t *data, size_t size)
{
	const size_t tail = size < WATCH_PAGE ? size : WATCH_PAGE;

	stack->size = WATCH_PAGE;
	memset(stack->bytes, 0, WATCH_PAGE);
	memcpy(stack->bytes, data + size - tail, tail);
	memcpy(stack->registers, stack->bytes, sizeof(stack->registers));
	stack->registers[6] %= WATCH_PAGE;
	stack->registers[7] %= WATCH_PAGE;
	stack->registers[16] = CODE_START + (size * 7) % (CODE_END - CODE_START) % (size + 1);
	stack->script_count = 16;
	for (uint32_t i = 0; i < stack->script_count; i++)
		stack->scripts[i] = (struct watch_script){ stack->registers[6],
							   256 + 64 * i + i % 2 };
}

static void unwind_as(enum watch_runtime_kind kind, struct process *process,
		      const struct watch_stack *stack)
{
	struct runtime *runtime = &process->runtime;
	struct script_name name;
	struct notes notes = {};
	uint64_t next = 0;

	runtime->probe = (struct watch_runtime){};
	if (kind == WATCH_V8)
		v8_detect(runtime, find_symbol, &next);
	if (kind == WATCH_PYTHON)
		python_detect(runtime, find_symbol, &next);
	for (uint32_t i = 0; runtime->probe.kind && i < stack->script_count; i++)
		if ((kind == WATCH_V8 ? v8_name : python_name)(runtime, stack->scripts[i].object,
							       &name))
			assert(strlen(name.function.text) <= NOTE_MAX);
	unwind(process, stack, kind == WATCH_V8, &notes);
	assert(notes.frame_count <= FRAMES_MAX);
	notes_free(&notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct watch_stack stack;
	static uint64_t id;
	struct mapping mappings[] = { { .start = CODE_START, .end = CODE_END, .bias = CODE_START },
				      { .start = CODE_END, .end = UINT64_MAX } };
	struct process process = { .mappings = mappings, .count = 2 };
	char *text = strndup((const char *)data, size);
	uint64_t address;

	assert(strlen(demangle(text).text) <= NOTE_MAX);
	free(text);
	process.runtime.memory = (struct memory){ as_file(data, size), ++id };
	process.perf_map = perf_map_new(dup(process.runtime.memory.fd));
	perf_map_update(process.perf_map);
	perf_map_name(process.perf_map, CODE_END + size);
	mappings[0].object = object_open(dup(process.runtime.memory.fd), "input");
	if (mappings[0].object) {
		object_address(mappings[0].object, 0, &address);
		object_symbol(mappings[0].object, "v8dbg_class__");
		for (address = 0; address < size; address += 37)
			object_code(mappings[0].object, address, true);
	}
	fill_stack(&stack, data, size);
	for (enum watch_runtime_kind kind = WATCH_NATIVE; kind <= WATCH_PYTHON; kind++)
		unwind_as(kind, &process, &stack);
	object_put(mappings[0].object);
	perf_map_free(process.perf_map);
	close(process.runtime.memory.fd);
	return 0;
}
