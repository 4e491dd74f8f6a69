// SPDX-License-Identifier: GPL-2.0
/* Pointers in V8's heap have their lowest bit set. A small integer is the upper half of a word. */
#include <string.h>

#include "runtime.h"

/* Those of Node 18 and Node 26. */
#define MAJOR_FIRST 10
#define MAJOR_LAST  14

#define WORD		 8
#define NO_TYPE		 UINT32_MAX
#define INLINED_LOCALS	 75 /* a scope with more has their names in a table */
#define STRING_STEPS_MAX 64

/* The low bits of a string's type. */
enum {
	STRING_SEQUENTIAL = 0,
	STRING_CONS = 1,
	STRING_SLICED = 3,
	STRING_THIN = 5,
	STRING_REPRESENTATION = 7,
	STRING_ONE_BYTE = 8
};

/* A field's constant ends in its type, which changes between versions. One was renamed as well. */
static const char *const names[V8_CONSTANTS][2] = {
	[V8_MAJOR] = { "_ZN2v88internal7Version6major_E" },
	[V8_FUNCTION_SHARED] = { "v8dbg_class_JSFunction__shared__" },
	[V8_MAP_TYPE] = { "v8dbg_class_Map__instance_type__" },
	[V8_SHARED_NAME] = { "v8dbg_class_SharedFunctionInfo__name_or_scope_info__" },
	[V8_SHARED_SCRIPT] = { "v8dbg_class_SharedFunctionInfo__script__",
			       "v8dbg_class_SharedFunctionInfo__script_or_debug_info__" },
	[V8_SCRIPT_NAME] = { "v8dbg_class_Script__name__" },
	[V8_SCOPE_LOCAL_COUNT] = { "v8dbg_scopeinfo_idx_ncontextlocals" },
	[V8_SCOPE_LOCALS] = { "v8dbg_scopeinfo_idx_first_vars" },
	[V8_STRING_LENGTH] = { "v8dbg_class_String__length__" },
	[V8_STRING_CHARACTERS] = { "v8dbg_class_SeqOneByteString__chars__" },
	[V8_CONS_FIRST] = { "v8dbg_class_ConsString__first__" },
	[V8_CONS_SECOND] = { "v8dbg_class_ConsString__second__" },
	[V8_THIN_ACTUAL] = { "v8dbg_class_ThinString__actual__" },
	[V8_SLICED_OFFSET] = { "v8dbg_class_SlicedString__offset__" },
	[V8_TYPE_FIRST_NONSTRING] = { "v8dbg_FirstNonstringType" },
	[V8_TYPE_SHARED] = { "v8dbg_type_SharedFunctionInfo__" },
	[V8_TYPE_SCOPE] = { "v8dbg_type_ScopeInfo__" },
	[V8_TYPE_SCRIPT] = { "v8dbg_type_Script__" },
	[V8_TAGGED_SIZE] = { "v8dbg_TaggedSize" },
};

bool v8_detect(struct runtime *runtime, symbol_finder find, void *arg)
{
	int32_t *v8 = runtime->v8;
	bool whole = true;

	for (size_t i = 0; i < V8_CONSTANTS; i++) {
		uint64_t address = find(arg, names[i][0]);

		if (!address && i == V8_MAJOR)
			return false;
		if (!address && names[i][1])
			address = find(arg, names[i][1]);
		v8[i] = (int32_t)memory_number(&runtime->memory, address, sizeof(v8[i]));
		whole &= address && v8[i] > 0 && v8[i] <= UINT16_MAX;
	}
	if (whole && v8[V8_MAJOR] >= MAJOR_FIRST && v8[V8_MAJOR] <= MAJOR_LAST &&
	    v8[V8_TAGGED_SIZE] == WORD)
		runtime->probe = (struct watch_runtime){ .kind = WATCH_V8,
							 .shared = v8[V8_FUNCTION_SHARED] };
	else
		runtime->unknown = phrase("V8 %d", v8[V8_MAJOR]);
	return true;
}

static uint64_t field(const struct runtime *runtime, uint64_t object, uint64_t offset)
{
	return memory_word(&runtime->memory, object - 1 + offset);
}

/* An object that the collector has moved has an untagged address in place of its map. */
static uint32_t type_of(const struct runtime *runtime, uint64_t object)
{
	const uint64_t map = object & 1 ? field(runtime, object, 0) : 0;

	if (!(map & field(runtime, map, 0) & 1))
		return NO_TYPE;
	return memory_number(&runtime->memory, map - 1 + runtime->v8[V8_MAP_TYPE],
			     sizeof(uint16_t));
}

static bool is_a(const struct runtime *runtime, uint64_t object, enum v8_constant type)
{
	return type_of(runtime, object) == (uint32_t)runtime->v8[type];
}

static bool is_string(const struct runtime *runtime, uint64_t object)
{
	return type_of(runtime, object) < (uint32_t)runtime->v8[V8_TYPE_FIRST_NONSTRING];
}

static uint64_t length_of(const struct runtime *runtime, uint64_t string)
{
	return memory_number(&runtime->memory, string - 1 + runtime->v8[V8_STRING_LENGTH],
			     sizeof(int32_t));
}

struct piece {
	uint64_t string;
	uint64_t from;
	uint64_t count;
};

/* A string may be two others joined, or a part of another. One that cannot be read is empty. */
static struct name_text read_string(const struct runtime *runtime, uint64_t string)
{
	struct piece pieces[STRING_STEPS_MAX + 1] = { { string, 0, length_of(runtime, string) } };
	const int32_t *v8 = runtime->v8;
	struct wide_text text = {};
	size_t count = 1;

	for (int step = 0; count && step < STRING_STEPS_MAX; step++) {
		struct piece *piece = &pieces[count - 1];
		const uint32_t type = type_of(runtime, piece->string);
		const uint32_t representation = type & STRING_REPRESENTATION;
		const size_t width = type & STRING_ONE_BYTE ? 1 : 2;

		string = piece->string;
		if (!is_string(runtime, string))
			break;
		if (representation == STRING_THIN) {
			piece->string = field(runtime, string, v8[V8_THIN_ACTUAL]);
		} else if (representation == STRING_SLICED) {
			piece->from += field(runtime, string, v8[V8_SLICED_OFFSET]) >> 32;
			piece->string = field(runtime, string, v8[V8_SLICED_OFFSET] - WORD);
		} else if (representation == STRING_CONS && !piece->from) {
			piece[1] = (struct piece){ .string = field(runtime, string,
								   v8[V8_CONS_FIRST]) };
			piece[1].count = length_of(runtime, piece[1].string);
			if (piece[1].count > piece->count)
				piece[1].count = piece->count;
			piece->count -= piece[1].count;
			piece->string = field(runtime, string, v8[V8_CONS_SECOND]);
			count++;
		} else if (representation == STRING_SEQUENTIAL &&
			   memory_text(&runtime->memory,
				       string - 1 + v8[V8_STRING_CHARACTERS] + piece->from * width,
				       piece->count, width, &text)) {
			count--;
		} else {
			break;
		}
	}
	return count ? (struct name_text){} : narrow_text(&text);
}

/*
 * A compiled function's name is in its scope, after the names and the kinds of the variables that
 * its closures use. Two words on is the name that V8 inferred from an assignment.
 */
static struct name_text name_in_scope(const struct runtime *runtime, uint64_t scope)
{
	const uint64_t locals = (runtime->v8[V8_SCOPE_LOCALS] + 1) * WORD;
	const uint64_t count =
		field(runtime, scope, (runtime->v8[V8_SCOPE_LOCAL_COUNT] + 1) * WORD) >> 32;
	const uint64_t place = locals + (count + (count < INLINED_LOCALS ? count : 1)) * WORD;
	const uint64_t name = field(runtime, scope, place);

	if (count && count < INLINED_LOCALS && !is_string(runtime, field(runtime, scope, locals)))
		return (struct name_text){};
	if (!name || (is_string(runtime, name) && !length_of(runtime, name)))
		return read_string(runtime, field(runtime, scope, place + 2 * WORD));
	return read_string(runtime, name);
}

bool v8_name(const struct runtime *runtime, uint64_t shared, struct script_name *name)
{
	const uint64_t named = field(runtime, shared, runtime->v8[V8_SHARED_NAME]);
	const uint64_t script = field(runtime, shared, runtime->v8[V8_SHARED_SCRIPT]);

	if (!is_a(runtime, shared, V8_TYPE_SHARED))
		return false;
	*name = (struct script_name){};
	name->function = is_a(runtime, named, V8_TYPE_SCOPE) ? name_in_scope(runtime, named) :
							       read_string(runtime, named);
	if (!name->function.text[0])
		name->function = (struct name_text){ "(anonymous)" };
	if (!is_a(runtime, script, V8_TYPE_SCRIPT))
		return true;
	name->file = read_string(runtime, field(runtime, script, runtime->v8[V8_SCRIPT_NAME]));
	if (!name->file.text[0])
		name->file = (struct name_text){ "(eval)" };
	return true;
}
