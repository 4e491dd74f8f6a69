// SPDX-License-Identifier: GPL-2.0
/*
 * Writes a trace whose every time is known, from lines on standard input:
 *
 *	TYPE TIME [KEY=VALUE]... [label=REST OF THE LINE]	one event
 *	stream							what follows is another loop's
 *	bulk SHAPE COUNT					COUNT callbacks, of three events each
 *
 * A stack is FUNCTION,FUNCTION..., the innermost first, with FUNCTION@FILE for one of a script.
 * The shapes are "ui", "backlog" (as many items wait as a loop can hold) and "labels" (all differ).
 */
#include <stdlib.h>
#include <string.h>

#include "trace/codec.h"
#include "trace/events.h"
#include "trace/notes.h"
#include "trace/record.h"
#include "util/units.h"

#define BATCH 2048

static struct recorder *root, *recorder;
static struct evsched_event batch[BATCH];
static struct notes notes;
static size_t batched;
static uint64_t seq, loop = 7;

static void flush(void)
{
	recorder_add(batch, batched, recorder);
	batched = 0;
}

static void emit(struct evsched_event event)
{
	event.loop = loop;
	if (event.type < EVSCHED_EV_LOOP)
		event.seq = ++seq;
	batch[batched++] = event;
	if (batched == BATCH)
		flush();
}

static uint64_t value_of(const char *text)
{
	struct error error;
	uint64_t value = 0;

	if (!text || (parse_u64(text, &value, &error) && parse_time(text, &value, &error)))
		exit(fail(STATUS_BAD_INPUT, "bad number '%s'", text ?: ""));
	return value;
}

static unsigned int named(const char *text, const char *(*name_of)(unsigned int))
{
	for (unsigned int i = 0; i <= UINT8_MAX; i++)
		if (!strcmp(text, name_of(i)))
			return i;
	exit(fail(STATUS_BAD_INPUT, "bad name '%s'", text));
}

static const char *any_state_name(unsigned int state)
{
	return state < TRACE_STATES ? trace_state_name(state) : "";
}

static void add_stack(char *frames)
{
	while (frames) {
		char *source = strsep(&frames, ",");
		const char *function = strsep(&source, "@");

		notes_add_frame(&notes, source, function, source ?: "program");
	}
}

static void emit_piece(const struct evsched_event *event, size_t count, void *arg)
{
	(void)count;
	(void)arg;
	emit(*event);
}

static void set(struct evsched_event *event, const char *key, char *value)
{
	if (!strcmp(key, "kind"))
		event->kind = named(value,
				    event_is_of_scheduler(event) ? any_state_name : kind_name);
	else if (!strcmp(key, "payload"))
		event->payload = value_of(value);
	else if (!strcmp(key, "stack"))
		add_stack(value);
	else if (!strcmp(key, "call"))
		notes_add(&notes, NOTE_CALL, value);
	else if (!strcmp(key, "file"))
		notes_add(&notes, NOTE_FILE, value);
	else if (!strcmp(key, "peer"))
		notes_add(&notes, NOTE_PEER, value);
	else if (!strcmp(key, "cgroup"))
		notes_add(&notes, NOTE_CGROUP, value);
	else if (!strcmp(key, "prio"))
		event->prio = named(value, prio_name);
	else if (!strcmp(key, "id"))
		event->id = value_of(value);
	else if (!strcmp(key, "parent"))
		event->parent = value_of(value);
	else if (!strcmp(key, "due"))
		event->due = value_of(value);
	else if (!strcmp(key, "value"))
		event->value = value_of(value);
	else if (!strcmp(key, "pid"))
		event->pid = value_of(value);
	else if (!strcmp(key, "missed"))
		event->missed = value_of(value);
	else if (!strcmp(key, "flags"))
		event->flags = value_of(value);
	else
		exit(fail(STATUS_BAD_INPUT, "bad key '%s'", key));
}

static void one_event(const char *type, char *rest)
{
	struct evsched_event event = { .type = named(type, event_type_name) };

	event.time = value_of(strsep(&rest, " "));
	while (rest) {
		const char *key = strsep(&rest, "=");

		if (!strcmp(key, "label")) {
			evsched_label(event.label, rest);
			break;
		}
		set(&event, key, strsep(&rest, " ") ?: (char[]){ "" });
	}
	notes_send(&notes, &event, emit_piece, NULL);
	notes_clear(&notes);
}

static struct evsched_event bulk_item(const char *shape, uint64_t index)
{
	static const struct evsched_event cycle[] = {
		{ .label = "parse" },
		{ .label = "then", .kind = EVSCHED_JOB },
		{ .label = "input", .prio = EVSCHED_URGENT },
		{ .label = "flush", .kind = EVSCHED_TICK },
		{ .label = "index", .prio = EVSCHED_BACKGROUND },
		{ .label = "draw", .kind = EVSCHED_FRAME },
		{ .label = "sweep", .kind = EVSCHED_IDLE },
	};
	struct evsched_event item = cycle[index % ARRAY_SIZE(cycle)];

	item.id = 2 * index + 1;
	item.pid = 100;
	if (!strcmp(shape, "labels"))
		snprintf(item.label, sizeof(item.label), "item-%lu", (unsigned long)index);
	return item;
}

/* The callback in the middle is the one long one. */
static void bulk(const char *shape, uint64_t count)
{
	const uint64_t ahead = strcmp(shape, "ui") ? EVSCHED_ITEMS_MAX : 3;
	uint64_t *due = must(calloc(ahead, sizeof(*due))), now = EVSCHED_SEC, posted = 0;
	unsigned short seed[3] = { 1, 2, 3 };

	for (uint64_t index = 0; index < count; index++) {
		struct evsched_event item;

		for (; posted < count && posted < index + ahead; posted++) {
			item = bulk_item(shape, posted);
			item.type = EVSCHED_EV_POST;
			item.time = now;
			item.due = now;
			due[posted % ahead] = now;
			emit(item);
		}
		item = bulk_item(shape, index);
		if (index == count / 2)
			evsched_label(item.label, "stall");
		item.due = due[index % ahead];
		item.type = EVSCHED_EV_START;
		item.time = now;
		emit(item);
		item.type = EVSCHED_EV_END;
		item.value = index == count / 2 ? 80 * EVSCHED_MSEC :
						  1000 + (uint64_t)nrand48(seed) % 18000;
		now += item.value;
		item.time = now;
		emit(item);
	}
	free(due);
}

static int end_stream(void)
{
	flush();
	return recorder == root ? 0 : recorder_close(recorder);
}

int main(int argc, char **argv)
{
	char line[4096];

	if (argc != 2 || recorder_open(&root, argv[1]))
		return fail(STATUS_BAD_INPUT, "usage: craft FILE");
	recorder = root;
	while (fgets(line, sizeof(line), stdin)) {
		char *rest = line;
		const char *word;

		line[strcspn(line, "\n")] = '\0';
		word = strsep(&rest, " ");
		if (!strcmp(word, "stream")) {
			if (end_stream() || recorder_branch(&recorder, root))
				return STATUS_FAILED;
			loop++;
		} else if (!strcmp(word, "bulk")) {
			word = strsep(&rest, " ");
			bulk(word, value_of(rest));
		} else {
			one_event(word, rest);
		}
	}
	return end_stream() || recorder_close(root);
}
