// SPDX-License-Identifier: GPL-2.0
/* Naming callbacks and places in the script's own terms. */
#include <limits.h>
#include <string.h>

#include "runner.h"

#define CACHE_SIZE 256

/* An entry holds references, so that neither its name's address nor its atom is reused. */
static struct cached {
	JSOrigin origin;
	char label[EVSCHED_LABEL_SIZE];
} cache[CACHE_SIZE];

static JSOrigin last_throw;

static void keep_origin(JSOrigin *kept, const JSOrigin *origin)
{
	JSOrigin old = *kept;

	kept->name = JS_DupValue(js.ctx, origin->name);
	kept->file = JS_DupAtom(js.ctx, origin->file);
	kept->line = origin->line;
	JS_FreeValue(js.ctx, old.name);
	JS_FreeAtom(js.ctx, old.file);
}

static const void *name_key(const JSOrigin *origin)
{
	return JS_IsString(origin->name) ? JS_VALUE_GET_PTR(origin->name) : NULL;
}

static void format_label(char label[EVSCHED_LABEL_SIZE], const JSOrigin *origin)
{
	bool named = name_key(origin);
	const char *text = named ? JS_ToCString(js.ctx, origin->name) :
				   JS_AtomToCString(js.ctx, origin->file);
	char line[16];
	size_t end, room;

	evsched_label(label, named ? text : basename(text));
	JS_FreeCString(js.ctx, text);
	if (named || !origin->line)
		return;
	/* The line tells callbacks apart, so a long file name gives way, by whole characters. */
	room = EVSCHED_LABEL_SIZE - 1 - snprintf(line, sizeof(line), ":%d", origin->line);
	end = strlen(label);
	while (end > room || (label[end] & 0xc0) == 0x80)
		end--;
	strncpy(label + end, line, EVSCHED_LABEL_SIZE - end);
}

/*
 * A job that runs none of the script's functions, such as a step of Promise.all(), is named after
 * the function that caused it, so that an alert never blames the engine.
 */
bool label_function(char label[EVSCHED_LABEL_SIZE], JSValueConst function)
{
	struct evsched_call running;
	struct cached *entry;
	JSOrigin origin;
	const bool own = JS_GetFunctionOrigin(js.ctx, function, &origin);

	if (!own && !JS_GetCallerOrigin(js.ctx, false, &origin)) {
		memcpy(label, evsched_current(js.loop, &running) ? js.cause : running.label,
		       EVSCHED_LABEL_SIZE);
		return false;
	}
	entry = &cache[((uintptr_t)name_key(&origin) / 16 + origin.line) % CACHE_SIZE];
	if (entry->origin.line != origin.line || entry->origin.file != origin.file ||
	    name_key(&entry->origin) != name_key(&origin)) {
		keep_origin(&entry->origin, &origin);
		format_label(entry->label, &origin);
	}
	memcpy(label, entry->label, EVSCHED_LABEL_SIZE);
	return own;
}

void label_throw(JSValueConst value)
{
	JSOrigin origin;

	if (!JS_IsError(js.ctx, value) && JS_GetCallerOrigin(js.ctx, true, &origin))
		keep_origin(&last_throw, &origin);
}

JSValue label_place(bool running)
{
	char place[PATH_MAX + 16];
	const char *file;
	JSOrigin origin;

	if (!running || !JS_GetCallerOrigin(js.ctx, true, &origin))
		origin = last_throw;
	if (!origin.line)
		return JS_NewString(js.ctx, js.path);
	file = JS_AtomToCString(js.ctx, origin.file);
	snprintf(place, sizeof(place), "%s:%d", file, origin.line);
	JS_FreeCString(js.ctx, file);
	return JS_NewString(js.ctx, place);
}
