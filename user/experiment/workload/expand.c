// SPDX-License-Identifier: GPL-2.0
/* Writes a workload out again, complete and in one spelling, so that two can be compared. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "keys.h"
#include "trace/event.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/loop.h"
#include "util/words.h"

/* Frees @value. */
static void add(struct json_object *keys, const char *key, char *value)
{
	json_add_text(keys, key, value);
	free(value);
}

/* Unlike time_text(), it loses no digit. */
static struct short_text exact_time(uint64_t ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	struct short_text exact;
	size_t unit = 0;

	for (; unit + 1 < ARRAY_SIZE(units) && ns % 1000 == 0; unit++)
		ns /= 1000;
	snprintf(exact.text, sizeof(exact.text), "%" PRIu64 "%s", ns, units[unit]);
	return exact;
}

static void add_time(struct json_object *keys, const char *key, uint64_t ns)
{
	if (ns)
		json_add_text(keys, key, exact_time(ns).text);
}

static void add_range(struct json_object *keys, const char *key, const struct range *range)
{
	if (range->min == range->max)
		json_add_text(keys, key, exact_time(range->min).text);
	else
		add(keys, key,
		    formatted("%s..%s", exact_time(range->min).text, exact_time(range->max).text));
}

static void add_number(struct json_object *keys, const char *key, uint64_t value)
{
	add(keys, key, formatted("%" PRIu64, value));
}

/* Adds ", TEXT" to a key's value, or begins it. */
static void append(struct json_object *keys, const char *key, const char *text)
{
	const char *before = json_object_get_string(json_object_object_get(keys, key));

	add(keys, key, formatted("%s%s%s", before ?: "", before ? "," : "", text));
}

static void add_list(struct json_object *keys, const char *key, const struct workload *workload,
		     const struct section_list *list)
{
	for (unsigned int i = 0; i < list->count; i++)
		append(keys, key, section_label(&workload->sections[list->at[i]]));
}

static void add_cpus(struct json_object *keys, const cpu_set_t *cpus)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		int first = cpu;
		char span[24];

		if (!CPU_ISSET(cpu, cpus))
			continue;
		while (CPU_ISSET(cpu + 1, cpus))
			cpu++;
		snprintf(span, sizeof(span), first == cpu ? "%d" : "%d-%d", first, cpu);
		append(keys, "cpus", span);
	}
}

static struct json_object *add_placed(struct json_object *all, enum section_type type,
				      const char *name, const struct placement *placement)
{
	char heading[2 * EVSCHED_LABEL_SIZE];
	struct json_object *keys;

	snprintf(heading, sizeof(heading), "%s%s", section_prefix(type), name);
	keys = json_add_object(all, heading);
	add_cpus(keys, &placement->cpus);
	if (placement->class)
		json_add_text(keys, "sched", class_names[placement->class]);
	if (placement->rt_prio)
		add_number(keys, "sched-prio", placement->rt_prio);
	if (placement->nice.given)
		add(keys, "nice", formatted("%d", placement->nice.value));
	return keys;
}

static void add_global(struct json_object *all, const struct workload *workload)
{
	struct json_object *keys = json_add_object(all, section_prefix(SECTION_GLOBAL));

	add_time(keys, "duration", workload->duration);
	json_add_text(keys, "warmup", exact_time(workload->warmup).text);
	add_number(keys, "seed", workload->seed);
	add_number(keys, "repeat", workload->repeat);
	json_add_text(keys, "clock", workload->virtual_clock ? "virtual" : "real");
	if (workload->engine)
		json_add_text(keys, "engine", engine_name(workload->engine));
}

/* With the fewest decimals that give the same period again. */
static void add_frame_rate(struct json_object *keys, uint64_t period)
{
	double rate = (double)EVSCHED_SEC / period, scale = 1;

	while (llround(EVSCHED_SEC * scale / round(rate * scale)) != (long long)period)
		scale *= 10;
	add(keys, "frame-rate", formatted("%.15g/s", round(rate * scale) / scale));
}

static void add_loop(struct json_object *all, const struct loop_spec *loop)
{
	struct json_object *keys = add_placed(all, SECTION_LOOP, loop->name, &loop->placement);

	json_add_text(keys, "policy", loop->policy ?: "default");
	add_frame_rate(keys, loop->frame_period);
	if (loop->paints)
		add_range(keys, "paint", &loop->paint);
	add_number(keys, "hidden", loop->hidden);
	if (loop->named)
		add_number(keys, "named", loop->named);
	add_number(keys, "max-items", loop->max_items ?: EVSCHED_ITEMS_DEFAULT);
	add_number(keys, "port-items", loop->port_items ?: EVSCHED_PORT_ITEMS_DEFAULT);
}

static void add_sender(struct json_object *all, const struct sender_spec *sender)
{
	struct json_object *keys;

	if (sender->implicit)
		return;
	keys = add_placed(all, SECTION_SENDER, sender->name, &sender->placement);
	if (sender->type)
		json_add_text(keys, "type", sender_type_names[sender->type]);
}

static void add_hog(struct json_object *all, const struct hog_spec *hog)
{
	struct json_object *keys = add_placed(all, SECTION_HOG, hog->name, &hog->placement);

	add_number(keys, "count", hog->count);
	if (hog->work.max) {
		add_range(keys, "work", &hog->work);
		add_range(keys, "sleep", &hog->sleep);
	}
}

static void add_item(struct json_object *keys, const struct item_spec *spec)
{
	json_add_text(keys, "kind", kind_name(spec->item.kind));
	if (spec->item.kind == EVSCHED_TASK)
		json_add_text(keys, "prio", prio_names[spec->item.prio & EVSCHED_PRIO_MASK]);
	if (spec->continuation)
		add_number(keys, "continuation", 1);
	if (item_has(spec, ITEM_AFTER))
		json_add_text(keys, "after", exact_time(spec->after).text);
	add_time(keys, "every", spec->every);
	add_time(keys, "timeout", spec->timeout);
	add_time(keys, "deadline", spec->item.deadline_us * EVSCHED_USEC);
	if (item_has(spec, ITEM_KEY))
		add_number(keys, "key", spec->key);
	add_range(keys, "work", &spec->work);
	if (spec->sleep.max)
		add_range(keys, "sleep", &spec->sleep);
}

static void add_section(struct json_object *all, const struct workload *workload,
			const struct section *section)
{
	struct json_object *keys = json_add_object(all, section_label(section));

	json_add_text(keys, "loop", workload->loops[section->loop].name);
	add_item(keys, &section->spec);
	if (section->rate) {
		const struct sender_spec *sender = &workload->senders[section->sender];

		add(keys, "rate", formatted("%.15g/s", section->rate));
		add_time(keys, "after", section->offset);
		json_add_text(keys, "arrival", arrival_names[section->arrival]);
		add_number(keys, "burst", section->burst);
		if (!sender->implicit)
			json_add_text(keys, "sender", sender->name);
		else if (sender->type)
			json_add_text(keys, "sender", sender_type_names[sender->type]);
	}
	if (section->count)
		add_number(keys, "count", section->count);
	if (section->chain > 1)
		add_number(keys, "chain", section->chain);
	add_list(keys, "cancel", workload, &section->cancel);
	add_list(keys, "then", workload, &section->then);
}

struct json_object *workload_expand(const struct workload *workload)
{
	struct json_object *all = must(json_object_new_object());

	add_global(all, workload);
	for (unsigned int i = 0; i < workload->nr_loops; i++)
		add_loop(all, &workload->loops[i]);
	for (unsigned int i = 0; i < workload->nr_senders; i++)
		add_sender(all, &workload->senders[i]);
	for (unsigned int i = 0; i < workload->nr_hogs; i++)
		add_hog(all, &workload->hogs[i]);
	for (unsigned int i = 0; i < workload->nr_sections; i++)
		add_section(all, workload, &workload->sections[i]);
	return all;
}

void workload_print(FILE *file, struct json_object *expanded)
{
	const char *gap = "";

	json_object_object_foreach(expanded, heading, keys) {
		fprintf(file, "%s[", gap);
		escape_print(file, heading, ESCAPE_TERMINAL);
		fputs("]\n", file);
		json_object_object_foreach(keys, key, value) {
			fprintf(file, "%s = ", key);
			escape_print(file, json_object_get_string(value), ESCAPE_TERMINAL);
			fputc('\n', file);
		}
		gap = "\n";
	}
}
