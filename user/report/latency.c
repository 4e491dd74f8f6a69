// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "latency.h"
#include "trace/events.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/units.h"
#include "util/words.h"

#define JSON_VERSION 1

static const char *const by_members[] = { "queues", "labels", "prios", "loops" };

static struct json_object *add_times(struct json_object *parent, const char *name,
				     const struct times *times)
{
	struct json_object *json;

	/* With U+FFFD for their stray bytes, two labels could have one key. */
	json = json_add_object(parent,
			       is_utf8(name) ? name : escape_label(name, ESCAPE_TERMINAL).text);
	json_add_times(json, times);
	return json;
}

static struct json_object *to_json(const struct tally *tally)
{
	struct json_object *json = must(json_object_new_object());
	struct json_object *members;

	json_add_text(json, "format", "evsched-latency");
	json_add_u64(json, "version", JSON_VERSION);
	json_add_text(json, "engine", tally->attached ? "attached" : "kernel");
	json_add_text(json, "by", by_names[tally->by]);
	json_add_u64(json, "loop", tally->loop);
	json_add_u64(json, "start_ns", tally->start);
	json_add_u64(json, "duration_ns", tally->duration);
	json_add_u64(json, "lost", tally->lost);
	json_add_u64(json, "ungrouped", tally->ungrouped);
	members = json_add_object(json, by_members[LATENCY_BY_QUEUE]);
	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++)
		add_times(members, kind_name(kind), &tally->queues[kind]);
	if (tally->attached)
		add_times(members, "turn", &tally->turns);
	if (tally->hung.type) {
		members = json_add_object(json, "hung");
		json_add_text(members, "label", tally->hung.label);
		json_add_u64(members, "loop", tally->hung.loop);
		json_add_u64(members, "run_ns", tally->hung.value);
	}
	if (tally->by == LATENCY_BY_QUEUE)
		return json;

	members = json_add_object(json, by_members[tally->by]);
	for (size_t i = 0; i < tally->group_count; i++) {
		const struct group *group = tally->groups[i];
		struct json_object *member;

		if (!group->times.run.count)
			continue;
		member = add_times(members, group->name, &group->times);
		if (tally->by == LATENCY_BY_LOOP)
			json_add_text(member, "name", group->loop_name);
	}
	return json;
}

struct line {
	char name[ESCAPED_SIZE(2 * EVSCHED_LABEL_SIZE)];
	const struct times *times;
};

/* The last is for an attached program's turns. */
static size_t line_count(const struct tally *tally)
{
	return (tally->by == LATENCY_BY_QUEUE ? EVSCHED_KINDS : tally->group_count) + 1;
}

/* Line @i of the table, if that has samples. */
static bool get_line(const struct tally *tally, size_t i, struct line *line)
{
	char name[2 * EVSCHED_LABEL_SIZE];

	if (i == line_count(tally) - 1) {
		snprintf(name, sizeof(name), "turn");
		line->times = &tally->turns;
	} else if (tally->by == LATENCY_BY_QUEUE) {
		snprintf(name, sizeof(name), "%s", kind_name(i));
		line->times = &tally->queues[i];
	} else {
		const struct group *group = tally->groups[i];

		snprintf(name, sizeof(name), "%s%s%s", *group->name ? group->name : "-",
			 *group->loop_name ? ":" : "", group->loop_name);
		line->times = &group->times;
	}
	escape(line->name, name, sizeof(name), ESCAPE_TERMINAL);
	return line->times->run.count;
}

static void print_text(const struct tally *tally, struct output *out, enum bars bars)
{
	const size_t lines = line_count(tally);
	const char *bold = colour(out, COLOUR_BOLD), *plain = colour(out, COLOUR_OFF);
	int width = strlen(by_names[tally->by]);
	uint64_t total = 0;
	struct line line;

	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++)
		total += tally->queues[kind].run.count;
	fprintf(out->file, "%" PRIu64 " %s%s in %s\n", total, tally->attached ? "item" : "callback",
		plural_s(total), time_text(tally->duration).text);
	if (tally->hung.type)
		fprintf(out->file,
			"%s%s hangs: %s has run for at least %s, and is not counted; 'evsched why' explains it.%s\n",
			colour(out, COLOUR_RED),
			tally->attached ? phrase("Pid %u", tally->hung.pid).text :
					  phrase("Loop %llu", tally->hung.loop).text,
			tally->attached ? "a turn" :
					  escape_label(tally->hung.label, ESCAPE_TERMINAL).text,
			time_text(tally->hung.value).text, plain);
	if (!total && !tally->turns.run.count)
		return;

	for (size_t i = 0; i < lines; i++)
		if (get_line(tally, i, &line) && text_width(line.name) > width)
			width = text_width(line.name);
	fprintf(out->file, "%s%-*s %-4s", bold, width, by_names[tally->by], "time");
	hist_print_heading(out->file);
	fprintf(out->file, "%s\n", plain);
	for (size_t i = 0; i < lines; i++) {
		if (!get_line(tally, i, &line))
			continue;
		fprintf(out->file, "%s%*s wait", line.name, width - text_width(line.name), "");
		hist_print_columns(out->file, &line.times->wait);
		fprintf(out->file, "\n%*s run ", width, "");
		hist_print_columns(out->file, &line.times->run);
		fputc('\n', out->file);
	}

	for (size_t i = 0; i < lines; i++) {
		if (!get_line(tally, i, &line))
			continue;
		if (bars >= BARS_WAIT) {
			fprintf(out->file, "\n%s%s: wait%s\n", bold, line.name, plain);
			hist_print_bars(out->file, &line.times->wait);
		}
		if (bars == BARS_ALL) {
			fprintf(out->file, "%s%s: run%s\n", bold, line.name, plain);
			hist_print_bars(out->file, &line.times->run);
		}
	}
}

static int longest_wait_first(const void *a, const void *b)
{
	const struct group *x = *(struct group *const *)a, *y = *(struct group *const *)b;

	return falling(x->times.wait.max, y->times.wait.max) ?: strcmp(x->name, y->name);
}

void tally_print(struct tally *tally, struct output *out, enum format format, enum bars bars)
{
	if (tally->group_count)
		qsort(tally->groups, tally->group_count, sizeof(*tally->groups),
		      longest_wait_first);
	if (format == FORMAT_TEXT)
		print_text(tally, out, bars);
	else
		json_print(out, to_json(tally), format);
	fflush(out->file);
}
