/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers, times and rates: reading them as people write them, and printing them. */
#ifndef UTIL_UNITS_H
#define UTIL_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "message.h"

/*
 * Flags and keys share one type of parser. It returns 0, or -EINVAL with the cause in @error and
 * @value untouched. Letter case, blanks around the text and a blank before a unit do not matter.
 */
typedef int (*value_parser)(const char *text, void *value, struct error *error);

struct range {
	uint64_t min;
	uint64_t max;
};

/* To uint64_t nanoseconds, at most INT64_MAX: "1.5ms", "200 us". Only 0 needs no unit. */
int parse_time(const char *text, void *value, struct error *error);
/* The same, but not 0. */
int parse_positive_time(const char *text, void *value, struct error *error);
/* To struct range: "2ms..4ms", or one time. */
int parse_time_range(const char *text, void *value, struct error *error);
/* To a double, events a second, above 0 and at most 1e9: "120/s", "5/ms", "60Hz". */
int parse_rate(const char *text, void *value, struct error *error);
/* To the uint64_t period of a rate that frames can have. */
int parse_frame_rate(const char *text, void *value, struct error *error);
/* To uint64_t: decimal, or hexadecimal after 0x. */
int parse_u64(const char *text, void *value, struct error *error);
/* To bool: 1, yes, true, on and their opposites. */
int parse_bool(const char *text, void *value, struct error *error);
/* To const char *: the text itself, which must outlive the value. */
int parse_text(const char *text, void *value, struct error *error);

/* Building blocks for parsers of one's own. */
int parse_bounded(const char *text, uint64_t min, uint64_t max, uint64_t *value,
		  struct error *error);
int parse_time_within(const char *text, uint64_t min, uint64_t max, uint64_t *value,
		      struct error *error);
/* Returns the index of @text in @names, whose NULL entries are skipped, or -EINVAL. */
int parse_choice(const char *text, const char *what, const char *const *names, size_t count,
		 struct error *error);
/* The same, but stores the index in an enum. */
int parse_enum(const char *text, const char *what, const char *const *names, size_t count,
	       void *value, struct error *error);

/* The point @fraction (0 to 1, as from erand48()) of the way through a range. */
uint64_t range_at(const struct range *range, double fraction);

/* Returned by value, for use within one expression: printf("%s", time_text(ns).text). */
struct short_text {
	char text[24];
};

/* Three digits and a unit, in ASCII and at most 7 columns: "999ns", "20.0ms", "1.50s". */
struct short_text time_text(uint64_t ns);
/* "512B", "1.50KiB", "256MiB". */
struct short_text size_text(uint64_t bytes);

#endif
