// SPDX-License-Identifier: GPL-2.0
#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "escape.h"
#include "message.h"

#define LABEL_MAX 32

static const char hex_digits[] = "0123456789abcdef";

/* The length of the UTF-8 character at @text, or 0 if it is cut short, overlong or no character. */
static size_t decode(const char *text, size_t left, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	uint8_t lead = *text;
	size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;

	*code = lead;
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead > 0xf4 || length > left)
		return 0;
	*code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* Controls, line separators, and the marks that reorder the text around them. */
static bool is_active(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
	       code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

static char *put_hex(char *to, const char *prefix, uint32_t value, unsigned int digits)
{
	to = stpcpy(to, prefix);
	while (digits--)
		*to++ = hex_digits[value >> 4 * digits & 0xf];
	return to;
}

/* What stands for a printable ASCII character, or NULL if it stands for itself. */
static const char *replacement(char c, enum escape how)
{
	static const char *const table[128][ESCAPE_CSV + 1] = {
		['\\'] = { "\\\\", "\\\\", "\\\\" },
		['"'] = { [ESCAPE_JSON] = "\\\"", [ESCAPE_CSV] = "\"\"" },
		['<'] = { [ESCAPE_JSON] = "\\u003c" },
	};

	return table[(uint8_t)c][how];
}

static char *escape_characters(char *to, const char *text, size_t left, enum escape how)
{
	while (left) {
		uint32_t code;
		size_t length;

		if (*text >= ' ' && *text <= '~' && !replacement(*text, how)) {
			*to++ = *text++;
			left--;
			continue;
		}
		length = decode(text, left, &code);
		if (length && !is_active(code)) {
			to = length > 1 ? mempcpy(to, text, length) :
					  stpcpy(to, replacement(*text, how));
		} else if (how == ESCAPE_JSON) {
			to = put_hex(to, "\\u", length ? code : 0xfffd, 4);
		} else {
			/* The rest of an active character follows as stray bytes. */
			to = put_hex(to, "\\x", (uint8_t)*text, 2);
			length = 1;
		}
		length += !length;
		text += length;
		left -= length;
	}
	return to;
}

/* Spreadsheets skip blanks before they look for a formula. */
static bool is_formula(const char *text, size_t length)
{
	for (; length && *text == ' '; length--)
		text++;
	return length && strchr("=+-@", *text);
}

/* Some spreadsheets split at semicolons. */
static bool needs_quotes(const char *text, size_t length)
{
	return memchr(text, ',', length) || memchr(text, '"', length) || memchr(text, ';', length);
}

char *escape(char *to, const char *text, size_t max, enum escape how)
{
	size_t length = strnlen(text, max);
	bool quoted = how == ESCAPE_JSON || (how == ESCAPE_CSV && needs_quotes(text, length));

	if (quoted)
		*to++ = '"';
	if (how == ESCAPE_CSV && is_formula(text, length))
		*to++ = '\'';
	to = escape_characters(to, text, length, how);
	if (quoted)
		*to++ = '"';
	*to = '\0';
	return to;
}

void escape_print(FILE *file, const char *text, enum escape how)
{
	char *escaped = escaped_copy(text, how);

	fputs(escaped, file);
	free(escaped);
}

struct escaped_label escape_label(const char *label, enum escape how)
{
	struct escaped_label result;

	escape(result.text, label, LABEL_MAX, how);
	return result;
}

char *valid_utf8(const char *text)
{
	size_t left = strlen(text);
	char *result = must(malloc(3 * left + 1)), *to = result;

	while (left) {
		uint32_t code;
		size_t length = decode(text, left, &code);

		to = length ? mempcpy(to, text, length) : stpcpy(to, "\xef\xbf\xbd");
		length += !length;
		text += length;
		left -= length;
	}
	*to = '\0';
	return result;
}

bool is_utf8(const char *text)
{
	char *valid = valid_utf8(text);
	bool same = !strcmp(valid, text);

	free(valid);
	return same;
}

char *escaped_copy(const char *text, enum escape how)
{
	size_t length = strlen(text);
	char *escaped = must(malloc(ESCAPED_SIZE(length)));

	escape(escaped, text, length, how);
	return escaped;
}

static locale_t utf8_locale;

static void load_locale(void)
{
	utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* The program stays in the C locale, where wcwidth() knows only ASCII. */
static int character_width(uint32_t code)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	locale_t old;
	int width;

	pthread_once(&once, load_locale);
	old = uselocale(utf8_locale);
	width = wcwidth((wchar_t)code);
	uselocale(old);
	return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
	int width = 0;

	while (*text) {
		uint32_t code;
		size_t length = *text & 0x80 ? decode(text, SIZE_MAX, &code) : 1;

		width += length > 1 ? character_width(code) : 1;
		text += length + !length;
	}
	return width;
}

void print_label(FILE *file, const char *label, int width)
{
	struct escaped_label escaped = escape_label(label, ESCAPE_TERMINAL);
	int blanks = width - text_width(escaped.text);

	fprintf(file, "%s%*s", escaped.text, blanks > 0 ? blanks : 0, "");
}
