// SPDX-License-Identifier: GPL-2.0
#include "stat.h"
#include "trace/event.h"
#include "util/json.h"
#include "util/message.h"

static const char *const counter_names[EVSCHED_C_MAX + 1] = {
	[EVSCHED_C_CANCELLED] = "cancelled",
	[EVSCHED_C_REFUSED] = "refused",
	[EVSCHED_C_INVALID] = "invalid",
	[EVSCHED_C_OUTSIDE] = "outside",
	[EVSCHED_C_FRAMES] = "frames",
	[EVSCHED_C_MISSED_FRAMES] = "missed_frames",
	[EVSCHED_C_MISSED_BEATS] = "missed_beats",
	[EVSCHED_C_ENTERS] = "enters",
	[EVSCHED_C_SLEEPS] = "sleeps",
	[EVSCHED_C_SLEPT_NS] = "slept_ns",
	[EVSCHED_C_TIMER_IRQS] = "timer_irqs",
	[EVSCHED_C_WATCHDOG_RUNS] = "watchdog_runs",
	[EVSCHED_C_ALERTS] = "alerts",
	[EVSCHED_C_PORTS] = "ports",
	[EVSCHED_C_READERS] = "readers",
	[EVSCHED_C_WATCHES] = "watches",
	[EVSCHED_C_MEMORY] = "memory_bytes",
	[EVSCHED_C_MAX_ITEMS] = "max_items",
	[EVSCHED_C_PORT_ITEMS] = "port_items",
};

static void add_counts(struct json_object *parent, const char *key, const char *const *names,
		       const uint64_t *counts, size_t size)
{
	struct json_object *object = json_add_object(parent, key);

	for (size_t i = 0; i < size; i++)
		if (names[i])
			json_add_u64(object, names[i], counts[i]);
}

static void add_settings(struct json_object *parent, const uint64_t *settings)
{
	struct json_object *object = json_add_object(parent, "settings");

	json_add_bool(object, "hidden", settings[EVSCHED_SET_HIDDEN]);
	json_add_u64(object, "frame_period_ns", settings[EVSCHED_SET_FRAME_PERIOD]);
	json_add_u64(object, "long_task_ns", settings[EVSCHED_SET_LONG_TASK]);
	json_add_u64(object, "starved_ns", settings[EVSCHED_SET_STARVED]);
	json_add_bool(object, "policy", settings[EVSCHED_SET_POLICY]);
	json_add_bool(object, "external_vsync", settings[EVSCHED_SET_EXTERNAL_VSYNC]);
	json_add_bool(object, "paint", settings[EVSCHED_SET_PAINT]);
}

void json_add_item(struct json_object *parent, const char *key, const struct evsched_event *item)
{
	struct json_object *object;

	if (!item->type) {
		json_add(parent, key, NULL);
		return;
	}
	object = json_add_object(parent, key);
	json_add_u64(object, "id", item->id);
	json_add_u64(object, "parent", item->parent);
	json_add_text(object, "queue", kind_name(item->kind));
	if (item->kind == EVSCHED_TASK)
		json_add_text(object, "prio", prio_name(item->prio));
	json_add_text(object, "label", item->label);
	json_add_u64(object, "due_ns", item->due);
	if (item->type == EVSCHED_EV_RUNNING)
		json_add_u64(object, "run_ns", item->value);
	else if (item->time >= item->due)
		json_add_u64(object, "wait_ns", item->time - item->due);
	json_add_u64(object, "pid", item->pid);
	json_add_u64(object, "uid", item->uid);
}

void json_add_identity(struct json_object *object, const struct loop_info *info)
{
	json_add_u64(object, "id", info->id);
	json_add_text(object, "name", info->name);
	json_add_u64(object, "pid", info->pid);
	json_add_u64(object, "uid", info->uid);
	json_add_text(object, "command", info->comm);
}

static void add_loop(struct json_object *object, const struct loop_info *info,
		     const struct loop_pending *pending)
{
	struct json_object *items;

	json_add_identity(object, info);
	json_add_u64(object, "tid", info->tid);
	json_add_text(object, "state", state_name(info->state));
	json_add_text(object, "clock", info->virtual_clock ? "virtual" : "real");
	json_add_bool(object, "observed", info->observed);
	json_add_u64(object, "now_ns", info->now);
	json_add_item(object, "running", &info->running);
	add_counts(object, "pending", kind_names, info->waiting, EVSCHED_KINDS);
	add_counts(object, "ran", kind_names, info->ran, EVSCHED_KINDS);
	add_counts(object, "counters", counter_names, info->counters, ARRAY_SIZE(counter_names));
	add_settings(object, info->settings);
	if (!pending)
		return;
	items = json_add_array(object, "items");
	for (size_t i = 0; i < pending->count; i++)
		json_add_item(items, NULL, &pending->items[i]);
	json_add_bool(object, "cut", pending->cut);
}

void show_json(struct output *out, enum format format, const struct sample *sample,
	       const struct loop_pending *pending)
{
	struct json_object *document = must(json_object_new_object()), *loops;

	json_add_u64(document, "version", STAT_VERSION);
	json_add_text(document, "engine", "kernel");
	loops = json_add_array(document, "loops");
	for (size_t i = 0; i < sample->count; i++)
		add_loop(json_add_object(loops, NULL), &sample->loops[i], pending);
	json_print(out, document, format);
}
