/* SPDX-License-Identifier: GPL-2.0 */
/* JSON documents, on json-c. Running out of memory ends the program. */
#ifndef UTIL_JSON_H
#define UTIL_JSON_H

#include <json-c/json.h>
#include <stdbool.h>
#include <stdint.h>

#include "output.h"

/* Each adds a member to an object, or with a NULL @key an element to an array. */
void json_add(struct json_object *parent, const char *key, struct json_object *value);
/* Takes anybody's bytes: those that are not UTF-8 become U+FFFD. */
void json_add_text(struct json_object *parent, const char *key, const char *text);
void json_add_u64(struct json_object *parent, const char *key, uint64_t value);
void json_add_bool(struct json_object *parent, const char *key, bool value);
/* These two return what they added. */
struct json_object *json_add_object(struct json_object *parent, const char *key);
struct json_object *json_add_array(struct json_object *parent, const char *key);

/* Prints a document, on one line for FORMAT_JSONL, and frees it. */
void json_print(struct output *out, struct json_object *document, enum format format);

#endif
