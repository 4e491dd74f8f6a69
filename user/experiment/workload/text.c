// SPDX-License-Identifier: GPL-2.0
/* Reads a workload file into sections and entries, and applies overrides to them. */
#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "util/keys.h"
#include "util/suggest.h"
#include "util/words.h"

/* inih's buffer also holds the line's end and a NUL. */
#define LINE_BYTES_MAX (INI_MAX_LINE - 3)
/* Above the number of keys that exist, so only a file that is wrong anyway gets here. */
#define ENTRIES_MAX 64

struct parser {
	struct workload_text *text;
	struct workload_error *error;
	struct place place;
	int err;
};

const char *section_prefix(enum section_type type)
{
	static const char *const prefixes[] = {
		[SECTION_ITEM] = "",	      [SECTION_GLOBAL] = "global", [SECTION_LOOP] = "loop:",
		[SECTION_SENDER] = "sender:", [SECTION_HOG] = "hog:",
	};

	return prefixes[type];
}

/* Splits "loop:ui" or "loop ui" into its type and its name. */
static enum section_type split_heading(char *heading, char **name)
{
	heading = trim_blanks(heading);
	*name = heading;
	if (!strcasecmp(heading, section_prefix(SECTION_GLOBAL))) {
		*name += strlen(heading);
		return SECTION_GLOBAL;
	}
	for (enum section_type type = SECTION_LOOP; type <= SECTION_HOG; type++) {
		size_t word = strlen(section_prefix(type)) - 1;

		if (strncasecmp(heading, section_prefix(type), word) != 0 ||
		    !strspn(heading + word, ": \t"))
			continue;
		*name += word + strspn(heading + word, ": \t");
		return type;
	}
	return SECTION_ITEM;
}

struct text_section *text_find(const struct workload_text *text, enum section_type type,
			       const char *name, struct error *error)
{
	struct suggestion suggestion = { .word = name };
	struct text_section *folded = NULL;
	unsigned int matches = 0;

	for (size_t i = 0; i < text->count; i++) {
		struct text_section *section = &text->sections[i];

		if (section->type != type || strcasecmp(section->name, name) != 0)
			continue;
		if (!strcmp(section->name, name))
			return section;
		folded = section;
		matches++;
	}
	if (matches == 1)
		return folded;

	for (size_t i = 0; i < text->count; i++)
		if (text->sections[i].type == type)
			suggest(&suggestion, text->sections[i].name);
	if (suggestion.best)
		error_set(error, "there is no section [%s%s]; did you mean '%s'?",
			  section_prefix(type), name, suggestion.best);
	else
		error_set(error, "there is no section [%s%s]", section_prefix(type), name);
	return NULL;
}

struct place text_place(const struct text_section *section, const char *key)
{
	for (const struct text_entry *entry = section->entries; entry; entry = entry->next)
		if (same_key(entry->key, key))
			return entry->place;
	return section->place;
}

static struct text_section *append_section(struct workload_text *text, enum section_type type,
					   const char *name, struct place place)
{
	struct text_section *section;

	/* One more than a file may have, for a [global] that only flags fill. */
	if (!text->sections)
		text->sections = must(calloc(WORKLOAD_SECTIONS_MAX + 1, sizeof(*text->sections)));
	section = &text->sections[text->count++];
	section->type = type;
	section->name = must(strdup(name));
	section->place = place;
	return section;
}

static struct text_entry *new_entry(const char *key, const char *value, size_t length,
				    struct place place)
{
	size_t key_size = strlen(key) + 1;
	struct text_entry *entry = must(calloc(1, sizeof(*entry) + key_size + length + 1));

	entry->place = place;
	memcpy(entry->key, key, key_size);
	entry->value = memcpy(entry->key + key_size, value, length);
	return entry;
}

static int append_entry(struct text_section *section, const char *key, const char *value,
			struct place place, struct workload_error *error)
{
	struct text_entry **tail = &section->entries;
	size_t length = strlen(value);

	for (unsigned int count = 1; *tail; tail = &(*tail)->next)
		if (++count > ENTRIES_MAX)
			return error_at(error, place, "a section takes at most %d keys",
					ENTRIES_MAX);
	if (length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0]) {
		value++;
		length -= 2;
	}
	*tail = new_entry(key, value, length, place);
	return 0;
}

static int begin_section(struct parser *parser, char *heading)
{
	struct workload_text *text = parser->text;
	char *name;
	enum section_type type = split_heading(heading, &name);

	if (type != SECTION_GLOBAL && !*name)
		return error_at(parser->error, parser->place, "the section has no name");
	if (text->count == WORKLOAD_SECTIONS_MAX)
		return error_at(parser->error, parser->place, "a workload has at most %d sections",
				WORKLOAD_SECTIONS_MAX);
	for (size_t i = 0; i < text->count; i++)
		if (text->sections[i].type == type && !strcmp(text->sections[i].name, name))
			return error_at(parser->error, parser->place,
					"repeated section [%s%s], first on line %u",
					section_prefix(type), name, text->sections[i].place.line);
	append_section(text, type, name, parser->place);
	return 0;
}

static int on_heading(void *arg, const char *section, const char *key, const char *value)
{
	struct parser *parser = arg;
	char *heading = must(strdup(section));

	(void)key;
	(void)value;
	parser->err = begin_section(parser, heading);
	free(heading);
	return 1;
}

static int on_entry(void *arg, const char *section, const char *key, const char *value)
{
	struct parser *parser = arg;
	struct workload_text *text = parser->text;

	(void)section;
	if (!text->count)
		parser->err = error_at(parser->error, parser->place,
				       "'%s' comes before any [section]", key);
	else
		parser->err = append_entry(&text->sections[text->count - 1], key, value,
					   parser->place, parser->error);
	return 1;
}

/* inih takes only ';' for a comment after a value, and counts comments against its line limit. */
static void cut_comment(char *line)
{
	for (char *at = line; *at; at++) {
		if (strchr(";#", *at) &&
		    (at == line || at[-1] == ']' || isspace((unsigned char)at[-1]))) {
			*at = '\0';
			return;
		}
	}
}

/* Text that was copied from a page has no-break spaces, which look like any other. */
static void plain_blanks(char *line)
{
	const char *from = line;

	for (; *from; from++) {
		bool no_break = !strncmp(from, "\xc2\xa0", 2);

		*line++ = no_break ? ' ' : *from;
		from += no_break;
	}
	*line = '\0';
}

/*
 * inih gets a line at a time. Given the whole file, it would join an indented line to the one
 * before, split a long one, and report neither line numbers nor sections without keys.
 */
static int parse_line(struct parser *parser, char *line)
{
	char heading[INI_MAX_LINE + 8];
	size_t length;

	plain_blanks(line);
	cut_comment(line);
	line = trim_blanks(line);
	length = strlen(line);
	if (!length)
		return 0;
	if (length > LINE_BYTES_MAX)
		return error_at(parser->error, parser->place, "the line is longer than %d bytes",
				LINE_BYTES_MAX);
	if (line[0] != '[') {
		if (ini_parse_string(line, on_entry, parser))
			return error_at(parser->error, parser->place,
					"expected KEY = VALUE or [SECTION], not '%s'", line);
		return parser->err;
	}

	/* inih reports a section along with a key, so lend it one. */
	snprintf(heading, sizeof(heading), "%s\nkey=", line);
	if (strchr(line, ']') != line + length - 1 || ini_parse_string(heading, on_heading, parser))
		return error_at(parser->error, parser->place,
				"expected [SECTION] alone on its line, not '%s'", line);
	return parser->err;
}

static int parse_lines(struct parser *parser, char *line, const char *end)
{
	while (line < end) {
		size_t length = strcspn(line, "\r\n");
		char *next = line + length + (strncmp(line + length, "\r\n", 2) ? 1 : 2);

		parser->place.line++;
		if (line + length < end && !line[length])
			return error_at(parser->error, parser->place,
					"not a text file: it has a NUL byte");
		line[length] = '\0';
		if (parse_line(parser, line))
			return -EINVAL;
		line = next;
	}
	return 0;
}

int workload_text_parse(struct workload_text *text, const void *bytes, size_t size,
			struct workload_error *error)
{
	struct parser parser = { .text = text, .error = error };
	char *lines = must(calloc(size + 1, 1));
	int err;

	if (size)
		memcpy(lines, bytes, size);
	err = parse_lines(&parser, lines, lines + size);
	free(lines);
	return err;
}

static void remove_entry(struct text_section *section, const char *key)
{
	for (struct text_entry **link = &section->entries; *link; link = &(*link)->next) {
		struct text_entry *entry = *link;

		if (same_key(entry->key, key)) {
			*link = entry->next;
			free(entry);
			return;
		}
	}
}

static int override(struct workload_text *text, char *assignment, struct place place,
		    struct workload_error *error)
{
	char *value = strchr(assignment, '='), *key, *name;
	struct text_section *section;
	enum section_type type;

	key = value ? memrchr(assignment, '.', value - assignment) : NULL;
	if (!key)
		return error_at(error, place, "expected SECTION.KEY=VALUE, as in global.seed=2");
	*key++ = '\0';
	*value++ = '\0';
	key = trim_blanks(key);
	value = trim_blanks(value);

	error->place = place;
	type = split_heading(assignment, &name);
	section = text_find(text, type, name, &error->cause);
	if (!section && type == SECTION_GLOBAL)
		section = append_section(text, type, name, place);
	if (!section)
		return -EINVAL;
	remove_entry(section, key);
	return append_entry(section, key, value, place, error);
}

int workload_text_set(struct workload_text *text, const char *assignment, const char *flag,
		      struct workload_error *error)
{
	char *copy = must(strdup(assignment));
	int err = override(text, copy, (struct place){ .flag = flag }, error);

	free(copy);
	return err;
}

void workload_text_copy(struct workload_text *to, const struct workload_text *from)
{
	for (size_t i = 0; i < from->count; i++) {
		const struct text_section *section = &from->sections[i];
		struct text_entry **tail =
			&append_section(to, section->type, section->name, section->place)->entries;

		for (struct text_entry *entry = section->entries; entry; entry = entry->next) {
			*tail = new_entry(entry->key, entry->value, strlen(entry->value),
					  entry->place);
			tail = &(*tail)->next;
		}
	}
}

void workload_text_free(struct workload_text *text)
{
	for (size_t i = 0; i < text->count; i++) {
		struct text_section *section = &text->sections[i];

		while (section->entries)
			remove_entry(section, section->entries->key);
		free(section->name);
	}
	free(text->sections);
	*text = (struct workload_text){ 0 };
}
