/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_NUMBERS_H
#define UTIL_NUMBERS_H

#include <stdint.h>

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* 0 if @to comes first. */
static inline uint64_t time_between(uint64_t from, uint64_t to)
{
	return to > from ? to - from : 0;
}

/* For qsort() and tsearch(). */
static inline int rising(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static inline int falling(uint64_t a, uint64_t b)
{
	return rising(b, a);
}

#endif
