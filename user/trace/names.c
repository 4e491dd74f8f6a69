// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "util/message.h"
#include "util/numbers.h"

#define BYTES_MAX      (64 << 20)
#define ENTRY_BYTES    64 /* what a tree and the allocator add to each */
#define WORDS_FRAMES   4
#define WORDS_NAME_MAX 64

static int compare_texts(const void *a, const void *b)
{
	return strcmp(a, b);
}

static int compare_calls(const void *left, const void *right)
{
	const struct call *a = left, *b = right;

	return rising((uintptr_t)a->caller, (uintptr_t)b->caller)	      ?:
		       rising((uintptr_t)a->function, (uintptr_t)b->function) ?:
		       rising((uintptr_t)a->source, (uintptr_t)b->source)     ?:
		       rising(a->script, b->script);
}

static void *intern(struct names *names, void **tree, const void *wanted, size_t size,
		    int (*compare)(const void *, const void *))
{
	void *const *known = tfind(wanted, tree, compare);
	void *copy;

	if (known)
		return *known;
	if (names->bytes >= BYTES_MAX)
		return NULL;
	names->bytes += size + ENTRY_BYTES;
	copy = memcpy(must(malloc(size)), wanted, size);
	must(tsearch(copy, tree, compare));
	return copy;
}

const char *names_text(struct names *names, const char *text)
{
	return *text ? intern(names, &names->texts, text, strlen(text) + 1, compare_texts) : NULL;
}

static bool same_function(const struct call *a, const struct call *b)
{
	return a->function == b->function && a->source == b->source;
}

/*
 * The frame that @wanted repeats: its caller, or its second appearance. Two appearances are kept,
 * because what lies between them, say between two calls of emit(), is often what matters.
 */
static struct call *repeated(const struct call *wanted)
{
	struct call *inner = NULL;

	for (struct call *call = wanted->caller; call; call = call->caller) {
		if (!same_function(call, wanted))
			continue;
		if (inner || call == wanted->caller)
			return inner ?: call;
		inner = call;
	}
	return NULL;
}

struct call *names_stack(struct names *names, const struct notes *notes)
{
	struct call *stack = NULL;

	for (uint32_t i = notes->frame_count; i--;) {
		const struct call wanted = {
			.caller = stack,
			.function = names_text(names, note_at(notes, notes->frames[i].function)),
			.source = names_text(names, note_at(notes, notes->frames[i].source)),
			.script = notes->frames[i].script,
		};
		struct call *call = repeated(&wanted);

		if (!call && wanted.function)
			call = intern(names, &names->calls, &wanted, sizeof(wanted), compare_calls);
		if (!call)
			break;
		stack = call;
	}
	return stack;
}

void names_free(struct names *names)
{
	tdestroy(names->texts, free);
	tdestroy(names->calls, free);
	*names = (struct names){};
}

static const struct call *first_script(const struct call *stack)
{
	while (stack && !stack->script)
		stack = stack->caller;
	return stack;
}

/* A runtime's own scripts say less than the program's. */
static bool is_library(const struct call *call)
{
	const char *source = call->source ?: "";

	return !strncmp(source, "node:", strlen("node:")) || strstr(source, "/node_modules/") ||
	       strstr(source, "/lib/python3");
}

/* A frame without a name is its object and an offset, and has no source. */
static const struct call *next_worth_showing(const struct call *call)
{
	const struct call *next = call;

	while (next && !next->script && !next->source)
		next = next->caller;
	return next ?: call;
}

/* In a script, the innermost of the program's own functions, if it has any. */
static const struct call *focus_of(const struct call *stack)
{
	const struct call *script = first_script(stack), *own = script;

	while (own && is_library(own))
		own = first_script(own->caller);
	return own ?: script;
}

/* Native frames are shown as they come. A script has its innermost frame, then those in focus. */
static size_t choose_frames(const struct call *stack, const struct call *chosen[])
{
	const struct call *focus = focus_of(stack), *call = stack;
	size_t count = 0;

	if (!focus) {
		for (; call && count < WORDS_FRAMES + 1; call = next_worth_showing(call->caller))
			chosen[count++] = call;
		return count;
	}
	call = first_script(stack) == focus ? next_worth_showing(stack) : first_script(stack);
	if (call && call != focus)
		chosen[count++] = call;
	for (call = focus; call && count < WORDS_FRAMES && (call == focus || !is_library(call));
	     call = first_script(call->caller))
		chosen[count++] = call;
	return count;
}

struct stack_words stack_words(const struct call *stack)
{
	const struct call *chosen[WORDS_FRAMES + 1];
	const size_t count = choose_frames(stack, chosen);
	struct stack_words words = {};
	FILE *file = must(fmemopen(words.text, sizeof(words.text) - 1, "w"));

	/* A script's name follows the last of its functions. Dots stand for frames left out. */
	for (size_t i = 0; i < count && chosen[i]; i++) {
		const struct call *call = chosen[i], *next = i + 1 < count ? chosen[i + 1] : NULL;

		fprintf(file, "%.*s", WORDS_NAME_MAX, call->function);
		if (call->script && call->source && (!next || next->source != call->source))
			fprintf(file, " (%.*s)", WORDS_NAME_MAX,
				is_library(call) && *call->source != '/' ? call->source :
									   basename(call->source));
		if (next)
			fputs(next == call->caller ? " < " : " < .. < ", file);
	}
	fclose(file);
	return words;
}
