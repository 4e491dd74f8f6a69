/* SPDX-License-Identifier: GPL-2.0 */
/* A workload file as it was written: sections of keys and values, each with its place. */
#ifndef EXPERIMENT_WORKLOAD_TEXT_H
#define EXPERIMENT_WORKLOAD_TEXT_H

#include <stdio.h>

#include "util/message.h"

#define WORKLOAD_MIB_MAX      1
#define WORKLOAD_SECTIONS_MAX 1000

/* A line of the file, or the flag that overrode it; all zero for the file as a whole. */
struct place {
	unsigned int line;
	const char *flag;
};

struct workload_error {
	struct error cause;
	struct place place;
};

enum section_type {
	SECTION_ITEM,
	SECTION_GLOBAL,
	SECTION_LOOP,
	SECTION_SENDER,
	SECTION_HOG
};

struct text_entry {
	struct text_entry *next;
	struct place place;
	const char *value;
	char key[];
};

/* @name is what follows "loop:", "sender:" or "hog:", and empty for [global]. */
struct text_section {
	enum section_type type;
	char *name;
	struct place place;
	struct text_entry *entries;
};

/* All zero is empty. */
struct workload_text {
	struct text_section *sections;
	size_t count;
};

/*
 * These return 0, or -EINVAL with the cause and the place in @error. They print nothing. Call
 * workload_text_free() whatever they return.
 */
int workload_text_parse(struct workload_text *text, const void *bytes, size_t size,
			struct workload_error *error);

/*
 * Applies "SECTION.KEY=VALUE"; an empty value removes the key. @flag is the place that later
 * errors name, and must outlive @text.
 */
int workload_text_set(struct workload_text *text, const char *assignment, const char *flag,
		      struct workload_error *error);

void workload_text_copy(struct workload_text *to, const struct workload_text *from);
void workload_text_free(struct workload_text *text);

/* The section of that name or, failing that, the only one that differs from it just in case. */
struct text_section *text_find(const struct workload_text *text, enum section_type type,
			       const char *name, struct error *error);

/* Where a key was set, or else where its section begins. */
struct place text_place(const struct text_section *section, const char *key);

/* "loop:", "sender:", "hog:", "global", or "" for an item. */
const char *section_prefix(enum section_type type);

/* Sets both the cause and the place, and returns -EINVAL. */
#define error_at(error, where, ...) \
	((error)->place = (where), error_set(&(error)->cause, __VA_ARGS__))

#endif
