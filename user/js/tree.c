// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>

#include "tree.h"

struct search {
	const void *key;
	int (*compare)(const void *a, const void *b);
	const void *found;
};

/* Never reports a match, so tfind() descends to a leaf; its last left turn is at the answer. */
static int steer(const void *arg, const void *element)
{
	struct search *search = (struct search *)arg;

	if (search->key && search->compare(search->key, element) >= 0)
		return 1;
	search->found = element;
	return -1;
}

void *tree_after(void *const *root, const void *key, int (*compare)(const void *, const void *))
{
	struct search search = { key, compare, NULL };

	tfind(&search, root, steer);
	return (void *)search.found;
}
