// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <evsched.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "suggest.h"
#include "units.h"

#define VALUE_MAX 64
#define RATE_MAX  1e9

struct unit {
	const char *name;
	uint64_t scale;
};

static const struct unit time_units[] = {
	{ "ms", EVSCHED_MSEC },	       { "us", EVSCHED_USEC },
	{ "s", EVSCHED_SEC },	       { "ns", 1 },
	{ "\xc2\xb5s", EVSCHED_USEC }, /* the micro sign */
	{ "\xce\xbcs", EVSCHED_USEC }, /* Greek mu */
	{ "\xce\x9cs", EVSCHED_USEC }, /* what either becomes in upper case */
	{ "\xb5s", EVSCHED_USEC }, /* the micro sign in Windows-1252 */
	{ "sec", EVSCHED_SEC },	       { "min", 60 * EVSCHED_SEC },
	{ "h", 3600 * EVSCHED_SEC },   {}
};

static const struct unit rate_units[] = { { "Hz", 1 }, { "fps", 1 }, { "kHz", 1000 }, {} };

/* Kept apart so that whole numbers stay exact. */
struct decimal {
	uint64_t whole;
	double fraction;
};

static uint64_t unit_scale(const struct unit *units, const char *name)
{
	while (units->name && strcasecmp(units->name, name) != 0)
		units++;
	return units->scale;
}

/* Word processors put a no-break space between a number and its unit. */
static const char *skip_blanks(const char *text)
{
	for (;;) {
		if (isspace((unsigned char)*text))
			text++;
		else if (!strncmp(text, "\xc2\xa0", 2))
			text += 2;
		else if (!strncmp(text, "\xe2\x80\xaf", 3))
			text += 3;
		else
			return text;
	}
}

/* Copies @text, up to @end or with NULL its own end, without the blanks around it. */
static int trim(char to[VALUE_MAX], const char *text, const char *end, struct error *error)
{
	text = skip_blanks(text);
	if (!end)
		end = text + strlen(text);
	while (end > text && isspace((unsigned char)end[-1]))
		end--;
	to[0] = '\0';
	if (end <= text)
		return error_set(error, "the value is missing");
	if (end - text >= VALUE_MAX)
		return error_set(error, "'%.20s...' is too long", text);
	*(char *)mempcpy(to, text, end - text) = '\0';
	return 0;
}

/* Returns what follows the number and its blanks, or NULL. */
static const char *scan_decimal(const char *text, const char *what, struct decimal *number,
				struct error *error)
{
	const char *p = text + (*text == '+' || *text == '-');
	double place = 1;

	*number = (struct decimal){};
	if (!isdigit((unsigned char)p[*p == '.'])) {
		error_set(error, "'%s' is not %s", text, what);
		return NULL;
	}
	if (*text == '-') {
		error_set(error, "'%s' is negative", text);
		return NULL;
	}
	for (; isdigit((unsigned char)*p); p++) {
		if (__builtin_mul_overflow(number->whole, 10, &number->whole) ||
		    __builtin_add_overflow(number->whole, *p - '0', &number->whole)) {
			error_set(error, "'%s' is out of range", text);
			return NULL;
		}
	}
	if (*p == '.' && p[1] != '.') {
		for (p++; isdigit((unsigned char)*p); p++) {
			place /= 10;
			number->fraction += (*p - '0') * place;
		}
	}
	if (*p == ',' && isdigit((unsigned char)p[1])) {
		error_set(error, "'%s' has a comma; write a decimal point, and no separators",
			  text);
		return NULL;
	}
	return skip_blanks(p);
}

static int scan_time(const char *from, const char *end, uint64_t *value, struct error *error)
{
	char text[VALUE_MAX];
	struct decimal number;
	uint64_t scale, ns;
	const char *unit;
	bool zero;

	if (trim(text, from, end, error))
		return -EINVAL;
	unit = scan_decimal(text, "a time, such as 5ms", &number, error);
	if (!unit)
		return -EINVAL;
	zero = !number.whole && number.fraction == 0;
	if (!*unit && !zero)
		return error_set(error, "'%s' has no unit; add ns, us, ms, s, min or h", text);
	if (strstr(unit, ".."))
		return error_set(error, "'%s' is a range, where one time is needed", text);
	scale = *unit ? unit_scale(time_units, unit) : 1;
	if (!scale)
		return error_set(error, "unknown unit '%s'; choose from ns, us, ms, s, min, h",
				 unit);
	if (__builtin_mul_overflow(number.whole, scale, &ns) ||
	    __builtin_add_overflow(ns, llround(number.fraction * (double)scale), &ns) ||
	    ns > EVSCHED_TIME_MAX)
		return error_set(error, "'%s' is out of range; the most is 292 years", text);
	if (!ns && !zero)
		return error_set(error, "'%s' is less than a nanosecond", text);
	*value = ns;
	return 0;
}

int parse_time(const char *text, void *value, struct error *error)
{
	return scan_time(text, NULL, value, error);
}

int parse_time_within(const char *text, uint64_t min, uint64_t max, uint64_t *value,
		      struct error *error)
{
	uint64_t ns = 0;

	if (parse_time(text, &ns, error))
		return -EINVAL;
	if (ns < min || ns > max)
		return error_set(error, "'%s' is out of range; the %s is %s", text,
				 ns < min ? "least" : "most", time_text(ns < min ? min : max).text);
	*value = ns;
	return 0;
}

int parse_positive_time(const char *text, void *value, struct error *error)
{
	return parse_time_within(text, 1, EVSCHED_TIME_MAX, value, error);
}

int parse_time_range(const char *text, void *value, struct error *error)
{
	const char *dots = strstr(text, "..");
	struct range range = {};

	if (dots && dots[2] == '.')
		return error_set(error, "'%.48s' has three dots; a range is written 2ms..4ms",
				 text);
	if (scan_time(text, dots, &range.min, error))
		return -EINVAL;
	range.max = range.min;
	if (dots && scan_time(dots + 2, NULL, &range.max, error))
		return -EINVAL;
	if (range.min > range.max)
		return error_set(error, "'%.48s' ends before it begins", text);
	*(struct range *)value = range;
	return 0;
}

int parse_rate(const char *from, void *value, struct error *error)
{
	char text[VALUE_MAX];
	struct decimal number;
	const char *unit;
	uint64_t scale;
	double rate;

	if (trim(text, from, NULL, error))
		return -EINVAL;
	unit = scan_decimal(text, "a rate, such as 120/s", &number, error);
	if (!unit)
		return -EINVAL;
	if (!*unit)
		return error_set(error, "'%s' has no unit; write %s/s", text, text);
	if (*unit == '/')
		scale = unit_scale(time_units, skip_blanks(unit + 1));
	else
		scale = unit_scale(rate_units, unit);
	if (!scale)
		return error_set(error, "unknown unit '%s'; choose from /s, /ms, /min, Hz", unit);
	rate = (double)number.whole + number.fraction;
	rate *= *unit == '/' ? (double)EVSCHED_SEC / (double)scale : (double)scale;
	/* The lower bound keeps a period well within the range of a time. */
	if (rate < 1e-6 || rate > RATE_MAX)
		return error_set(error, "'%s' is out of range, 0.000001/s to 1000000000/s", text);
	*(double *)value = rate;
	return 0;
}

int parse_frame_rate(const char *text, void *value, struct error *error)
{
	double rate = 1;
	uint64_t period;

	if (parse_rate(text, &rate, error))
		return -EINVAL;
	period = (uint64_t)llround(EVSCHED_SEC / rate);
	if (period < EVSCHED_FRAME_PERIOD_MIN || period > EVSCHED_FRAME_PERIOD_MAX)
		return error_set(error, "'%s' is out of range, 1/s to 1000/s", text);
	*(uint64_t *)value = period;
	return 0;
}

int parse_bounded(const char *from, uint64_t min, uint64_t max, uint64_t *value,
		  struct error *error)
{
	char text[VALUE_MAX], *end;
	uint64_t number;

	if (trim(text, from, NULL, error))
		return -EINVAL;
	errno = 0;
	number = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (*end == ',')
		return error_set(error, "'%s' has a comma; write digits only", text);
	if (*end)
		return error_set(error, "'%s' is not a whole number", text);
	if (errno || text[0] == '-' || number < min || number > max)
		return error_set(error, "'%s' is out of range, %" PRIu64 " to %" PRIu64, text, min,
				 max);
	*value = number;
	return 0;
}

int parse_u64(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 0, UINT64_MAX, value, error);
}

int parse_choice(const char *from, const char *what, const char *const *names, size_t count,
		 struct error *error)
{
	char text[VALUE_MAX];
	struct suggestion suggestion = { .word = text };
	size_t listed = 0;

	if (trim(text, from, NULL, error))
		return -EINVAL;
	for (size_t i = 0; i < count; i++)
		if (names[i] && !strcasecmp(text, names[i]))
			return (int)i;
	for (size_t i = 0; i < count; i++)
		if (names[i])
			suggest(&suggestion, names[i]);
	error_unknown(error, what, &suggestion);
	for (size_t i = 0; i < count && !suggestion.best; i++)
		if (names[i])
			error_list(error, names[i], !listed++);
	return -EINVAL;
}

int parse_enum(const char *text, const char *what, const char *const *names, size_t count,
	       void *value, struct error *error)
{
	int choice = parse_choice(text, what, names, count, error);

	if (choice < 0)
		return choice;
	*(unsigned int *)value = choice;
	return 0;
}

int parse_bool(const char *text, void *value, struct error *error)
{
	static const char *const names[] = { "0", "1", "no", "yes", "false", "true", "off", "on" };
	int index = parse_choice(text, "value", names, ARRAY_SIZE(names), error);

	if (index < 0)
		return index;
	*(bool *)value = index & 1;
	return 0;
}

int parse_text(const char *text, void *value, struct error *error)
{
	if (!*text)
		return error_set(error, "the value is missing");
	*(const char **)value = text;
	return 0;
}

uint64_t range_at(const struct range *range, double fraction)
{
	uint64_t span = range->max - range->min, offset = (uint64_t)round(fraction * (double)span);

	return range->min + (offset < span ? offset : span);
}

/* Without printf(), because each event line has two of these. */
static struct short_text three_digits(uint64_t value, const struct unit *unit)
{
	struct short_text result;
	char digits[20], *p = result.text;
	unsigned int count = 0, decimals = 0;
	double scaled;

	while (unit[1].name && (double)value >= 999.5 * (double)unit->scale)
		unit++;
	scaled = (double)value / (double)unit->scale;
	for (; unit->scale > 1 && decimals < 2 && scaled < 99.95; decimals++)
		scaled *= 10;
	value = (uint64_t)llround(scaled);
	do {
		digits[count++] = '0' + value % 10;
		value /= 10;
	} while (value || count <= decimals);
	while (count) {
		if (count == decimals)
			*p++ = '.';
		*p++ = digits[--count];
	}
	memcpy(p, unit->name, strlen(unit->name) + 1);
	return result;
}

struct short_text time_text(uint64_t ns)
{
	static const struct unit units[] = {
		{ "ns", 1 },
		{ "us", EVSCHED_USEC },
		{ "ms", EVSCHED_MSEC },
		{ "s", EVSCHED_SEC },
		{ "min", 60 * EVSCHED_SEC },
		{ "h", 3600 * EVSCHED_SEC },
		{ "d", 86400 * EVSCHED_SEC },
		{},
	};

	return three_digits(ns, units);
}

struct short_text size_text(uint64_t bytes)
{
	static const struct unit units[] = {
		{ "B", 1 }, { "KiB", 1 << 10 }, { "MiB", 1 << 20 }, { "GiB", 1 << 30 }, {},
	};

	return three_digits(bytes, units);
}
