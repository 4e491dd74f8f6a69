/* SPDX-License-Identifier: GPL-2.0 */
/* One copy of each text and stack that an explanation refers to, so that pointers compare them. */
#ifndef TRACE_NAMES_H
#define TRACE_NAMES_H

#include "notes.h"

/**
 * struct call - a frame, which also stands for the stack from it outward
 * @caller: the next frame outward, or NULL
 * @function: its name
 * @source: its object or script, or NULL
 * @script: it is a function of a script
 * @weight: for a caller's sums; 0 between uses
 */
struct call {
	struct call *caller;
	const char *function;
	const char *source;
	bool script;
	uint64_t weight;
};

/* All zero is empty. Past a limit on its size, texts are left out and stacks cut. */
struct names {
	void *texts;
	void *calls;
	size_t bytes;
};

/* NULL for an empty text. */
const char *names_text(struct names *names, const char *text);
/* The innermost frame, or NULL. Recursion is folded, so that its depth does not tell stacks apart. */
struct call *names_stack(struct names *names, const struct notes *notes);

void names_free(struct names *names);

/* A stack in a few words: "priceBasket < checkout < route (shop.js)". They are not escaped. */
struct stack_words {
	char text[320];
};

struct stack_words stack_words(const struct call *stack);

#endif
