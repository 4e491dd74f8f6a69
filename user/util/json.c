// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "json.h"
#include "message.h"

/* json-c would pass C1 controls and direction marks to the terminal as they are. */
static int serialize_text(struct json_object *string, struct printbuf *buffer,
			  int level __attribute__((unused)), int flags __attribute__((unused)))
{
	char *escaped = escaped_copy(json_object_get_string(string), ESCAPE_JSON);
	int result = printbuf_memappend(buffer, escaped, (int)strlen(escaped));

	free(escaped);
	return result;
}

static struct json_object *json_text(const char *text)
{
	struct json_object *string = must(json_object_new_string(text));

	json_object_set_serializer(string, serialize_text, NULL, NULL);
	return string;
}

void json_add(struct json_object *parent, const char *key, struct json_object *value)
{
	char *name = key ? valid_utf8(key) : NULL;

	if (name ? json_object_object_add(parent, name, value) :
		   json_object_array_add(parent, value))
		must(NULL);
	free(name);
}

void json_add_text(struct json_object *parent, const char *key, const char *text)
{
	json_add(parent, key, json_text(text));
}

void json_add_u64(struct json_object *parent, const char *key, uint64_t value)
{
	json_add(parent, key, must(json_object_new_uint64(value)));
}

void json_add_bool(struct json_object *parent, const char *key, bool value)
{
	json_add(parent, key, must(json_object_new_boolean(value)));
}

struct json_object *json_add_object(struct json_object *parent, const char *key)
{
	struct json_object *object = must(json_object_new_object());

	json_add(parent, key, object);
	return object;
}

struct json_object *json_add_array(struct json_object *parent, const char *key)
{
	struct json_object *array = must(json_object_new_array());

	json_add(parent, key, array);
	return array;
}

void json_print(struct output *out, struct json_object *document, enum format format)
{
	int flags = JSON_C_TO_STRING_NOSLASHESCAPE;

	if (format != FORMAT_JSONL)
		flags |= JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
	fputs(must((void *)json_object_to_json_string_ext(document, flags)), out->file);
	fputc('\n', out->file);
	json_object_put(document);
}
