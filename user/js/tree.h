/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JS_TREE_H
#define JS_TREE_H

#include <search.h>

/* The first element of a tsearch() tree after @key, or its very first if @key is NULL. */
void *tree_after(void *const *root, const void *key, int (*compare)(const void *, const void *));

#endif
