// SPDX-License-Identifier: GPL-2.0
/* CPython. 3.13 publishes its offsets; those of 3.11 and 3.12 are from their internal headers. */
#include <string.h>

#include "runtime.h"

#define OBJECT_TYPE   8
#define STRING_LENGTH 16
#define STRING_STATE  32
#define STATE_COMPACT 0x20
#define STATE_ASCII   0x40

/* Where 3.13 publishes each, from the start of _PyRuntime. */
enum {
	PUBLISHED_FREE_THREADED = 16,
	PUBLISHED_INTERPRETERS = 40,
	PUBLISHED_NEXT_INTERPRETER = 64,
	PUBLISHED_THREADS = 72,
	PUBLISHED_NEXT_THREAD = 168,
	PUBLISHED_FRAME = 184,
	PUBLISHED_THREAD_ID = 192,
	PUBLISHED_CALLER = 232,
	PUBLISHED_CODE = 240,
	PUBLISHED_CODE_FILE = 280,
	PUBLISHED_CODE_NAME = 288,
	PUBLISHED_ASCII_SIZE = 560
};

static void use_3_11(struct runtime *runtime)
{
	runtime->probe = (struct watch_runtime){
		.interpreters = 40,
		.next_interpreter = 0,
		.threads = 16,
		.next_thread = 8,
		.thread_id = 152,
		.frame = 56,
		.frame_within = 8,
		.code = 32,
		.caller = 48,
	};
	runtime->python = (struct python_layout){
		.code_file = 112, .code_name = 120, .ascii_size = 48, .compact_size = 72
	};
}

static void use_3_12(struct runtime *runtime)
{
	use_3_11(runtime);
	runtime->probe.threads = 72;
	runtime->probe.thread_id = 136;
	runtime->probe.frame_within = 0;
	runtime->probe.code = 0;
	runtime->probe.caller = 8;
	runtime->python.ascii_size = 40;
	runtime->python.compact_size = 56;
}

static bool use_3_13(struct runtime *runtime, uint64_t state)
{
	const struct memory *memory = &runtime->memory;
	const uint64_t cookie = memory_word(memory, state);

	if (memcmp(&cookie, "xdebugpy", sizeof(cookie)) != 0 ||
	    memory_word(memory, state + PUBLISHED_FREE_THREADED))
		return false;
	runtime->probe = (struct watch_runtime){
		.interpreters = memory_word(memory, state + PUBLISHED_INTERPRETERS),
		.next_interpreter = memory_word(memory, state + PUBLISHED_NEXT_INTERPRETER),
		.threads = memory_word(memory, state + PUBLISHED_THREADS),
		.next_thread = memory_word(memory, state + PUBLISHED_NEXT_THREAD),
		.thread_id = memory_word(memory, state + PUBLISHED_THREAD_ID),
		.frame = memory_word(memory, state + PUBLISHED_FRAME),
		.frame_within = -1,
		.code = memory_word(memory, state + PUBLISHED_CODE),
		.caller = memory_word(memory, state + PUBLISHED_CALLER),
	};
	runtime->python = (struct python_layout){
		.code_file = memory_word(memory, state + PUBLISHED_CODE_FILE),
		.code_name = memory_word(memory, state + PUBLISHED_CODE_NAME),
		.ascii_size = memory_word(memory, state + PUBLISHED_ASCII_SIZE),
	};
	runtime->python.compact_size = runtime->python.ascii_size + 2 * sizeof(uint64_t);
	return true;
}

#define STATE_SIZE_MAX (1 << 20)
#define GIL_OFFSET_MAX (16 << 10)

bool python_detect(struct runtime *runtime, symbol_finder find, void *arg)
{
	const uint64_t state = find(arg, "_PyRuntime");
	uint32_t version;
	uint64_t first;

	if (!state)
		return false;
	version = memory_number(&runtime->memory, find(arg, "Py_Version"), sizeof(version)) >> 16;
	if (version == 0x030b) {
		use_3_11(runtime);
	} else if (version == 0x030c) {
		use_3_12(runtime);
	} else if (version != 0x030d || !use_3_13(runtime, state)) {
		runtime->unknown = version ? phrase("Python %u.%u", version >> 8, version & 0xff) :
					     phrase("a Python before 3.11");
		return true;
	}
	runtime->probe.kind = WATCH_PYTHON;
	runtime->probe.interpreters += state;
	/* The main interpreter's address follows the newest one's, and lies within the state. */
	first = memory_word(&runtime->memory, runtime->probe.interpreters + sizeof(uint64_t));
	if (first - state < STATE_SIZE_MAX) {
		runtime->python.gil_low = state;
		runtime->python.gil_high = first + GIL_OFFSET_MAX;
	}
	runtime->python.code_type = find(arg, "PyCode_Type");
	runtime->python.string_type = find(arg, "PyUnicode_Type");
	return true;
}

static bool is_a(const struct runtime *runtime, uint64_t object, uint64_t type)
{
	return type && memory_word(&runtime->memory, object + OBJECT_TYPE) == type;
}

/* The characters follow the object, in one, two or four bytes each. */
static struct name_text read_string(const struct runtime *runtime, uint64_t string)
{
	const struct python_layout *layout = &runtime->python;
	const uint64_t state = memory_number(&runtime->memory, string + STRING_STATE, 1);
	const size_t width = state >> 2 & 7;
	struct wide_text text = {};

	if (!is_a(runtime, string, layout->string_type) || !(state & STATE_COMPACT) ||
	    (width != 1 && width != 2 && width != 4) ||
	    !memory_text(&runtime->memory,
			 string + (state & STATE_ASCII ? layout->ascii_size : layout->compact_size),
			 memory_word(&runtime->memory, string + STRING_LENGTH), width, &text))
		return (struct name_text){};
	return narrow_text(&text);
}

bool python_name(const struct runtime *runtime, uint64_t code, struct script_name *name)
{
	const struct python_layout *layout = &runtime->python;

	if (!is_a(runtime, code, layout->code_type))
		return false;
	name->function = read_string(runtime,
				     memory_word(&runtime->memory, code + layout->code_name));
	name->file = read_string(runtime, memory_word(&runtime->memory, code + layout->code_file));
	/* 3.12 marks each entry from C with a frame of its own. */
	return name->function.text[0] &&
	       strcmp(name->function.text, "<interpreter trampoline>") != 0;
}
