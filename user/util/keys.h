/* SPDX-License-Identifier: GPL-2.0 */
/* KEY=VALUE settings, described by tables. */
#ifndef UTIL_KEYS_H
#define UTIL_KEYS_H

#include "units.h"

/**
 * struct key - one key; a table ends with an empty entry
 * @name: in lower case with '-'. Input may use any case, and '_' for '-'.
 * @parse: reads its value
 * @offset: where in the object the value goes
 * @kinds: for an item's keys, a bit for each &enum evsched_kind that takes it; 0 for all
 */
struct key {
	const char *name;
	value_parser parse;
	size_t offset;
	unsigned int kinds;
};

/*
 * Sets one key of @object, from @keys or else from @more (or NULL). @given has a bit for each key
 * that was set, counted through both tables; clear it to let a key be set again. Returns 0, or
 * -EINVAL for an unknown key (with a suggestion), a repeated key or a bad value.
 */
int key_set(const struct key *keys, const struct key *more, void *object, uint64_t *given,
	    const char *name, const char *value, struct error *error);

/* Letter case does not matter, nor '_' for '-'. */
bool same_key(const char *a, const char *b);

/* The bit that key_set() uses for a key, or 0 if there is no such key. */
uint64_t key_bit(const struct key *keys, const struct key *more, const char *name);

#endif
