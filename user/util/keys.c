// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>

#include "keys.h"
#include "suggest.h"

static int plain_letter(char letter)
{
	return letter == '_' ? '-' : tolower((unsigned char)letter);
}

bool same_key(const char *a, const char *b)
{
	for (; *a && plain_letter(*a) == plain_letter(*b); a++)
		b++;
	return !*a && !*b;
}

/* Walks both tables in the order of their bits, starting and ending with NULL. */
static const struct key *key_next(const struct key *keys, const struct key *more,
				  const struct key *key)
{
	if (!key)
		return keys;
	if (key[1].name)
		return key + 1;
	/* The end of a table: of the first, if walking that one leads here. */
	while (keys->name && keys != key)
		keys++;
	return keys == key && more && more->name ? more : NULL;
}

static const struct key *key_find(const struct key *keys, const struct key *more, const char *name,
				  uint64_t *bit)
{
	const struct key *key = NULL;

	for (*bit = 1; (key = key_next(keys, more, key)); *bit <<= 1)
		if (same_key(key->name, name))
			return key;
	*bit = 0;
	return NULL;
}

uint64_t key_bit(const struct key *keys, const struct key *more, const char *name)
{
	uint64_t bit;

	key_find(keys, more, name, &bit);
	return bit;
}

static int unknown_key(const struct key *keys, const struct key *more, const char *name,
		       struct error *error)
{
	struct suggestion suggestion = { .word = name };
	const struct key *key = NULL;

	while ((key = key_next(keys, more, key)))
		suggest(&suggestion, key->name);
	error_unknown(error, "key", &suggestion);
	while (!suggestion.best && (key = key_next(keys, more, key)))
		error_list(error, key->name, key == keys);
	return -EINVAL;
}

int key_set(const struct key *keys, const struct key *more, void *object, uint64_t *given,
	    const char *name, const char *value, struct error *error)
{
	uint64_t bit;
	const struct key *key = key_find(keys, more, name, &bit);

	if (!key)
		return unknown_key(keys, more, name, error);
	if (*given & bit)
		return error_set(error, "the key '%s' is repeated", key->name);
	if (key->parse(value, (char *)object + key->offset, error))
		return error_prefix(error, "%s", key->name);
	*given |= bit;
	return 0;
}
