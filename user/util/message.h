/* SPDX-License-Identifier: GPL-2.0 */
/* Exit statuses, and what is said on standard error. */
#ifndef UTIL_MESSAGE_H
#define UTIL_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY_SIZE(array)	   (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum status {
	STATUS_OK,
	STATUS_FAILED, /* a threshold, the script or the work failed */
	STATUS_BAD_INPUT,
	STATUS_LACKING, /* the machine lacks something: the module, a right, memory, disk space */
	STATUS_LOST /* events were lost */
};

/* Why a parser refused its input. The caller knows the place, and prints both. */
struct error {
	char text[320];
};

/* Both return -EINVAL. error_prefix() puts its text and ": " before what is there. */
int error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
int error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* What the machine lacks, and what to do about it; the fix may be empty. */
struct problem {
	char cause[256];
	char fix[256];
};

/* Returns true. */
bool problem_set(struct problem *problem, const char *fix, const char *format, ...)
	PRINTF_LIKE(3, 4);

/*
 * Each prints one line, escaped for the terminal, so arguments may be anybody's text. A hint is
 * the indented line after a failure that gives the fix. fail() returns @status.
 */
int fail(enum status status, const char *format, ...) PRINTF_LIKE(2, 3);
void remark(const char *format, ...) PRINTF_LIKE(1, 2);
void hint(const char *format, ...) PRINTF_LIKE(1, 2);

/* The ending of a noun that follows @count. */
static inline const char *plural_s(size_t count)
{
	return count == 1 ? "" : "s";
}

/* Returns a fresh allocation, or ends the program with STATUS_LACKING if it is NULL. */
void *must(void *allocation) __attribute__((returns_nonnull));

/* Makes room for a zeroed element after @count, in an array that only this has sized. */
void *must_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
