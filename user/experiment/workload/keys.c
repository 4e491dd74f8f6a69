// SPDX-License-Identifier: GPL-2.0
#include "keys.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/options.h"

const char *const class_names[] = {
	[CLASS_OTHER] = "other", [CLASS_BATCH] = "batch", [CLASS_IDLE] = "idle",
	[CLASS_FIFO] = "fifo",	 [CLASS_RR] = "rr",
};

const char *const sender_type_names[] = {
	[SENDER_PROCESS] = "process",
	[SENDER_THREAD] = "thread",
};

const char *const arrival_names[] = {
	[ARRIVAL_PERIODIC] = "periodic",
	[ARRIVAL_POISSON] = "poisson",
	[ARRIVAL_BURST] = "burst",
};

static int parse_repeat(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, WORKLOAD_REPEAT_MAX, value, error);
}

static int parse_max_items(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, EVSCHED_ITEMS_MAX, value, error);
}

static int parse_port_items(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, EVSCHED_PORT_ITEMS_MAX, value, error);
}

static int parse_hog_count(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 0, WORKLOAD_HOGS_MAX, value, error);
}

static int parse_count(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, WORKLOAD_COUNT_MAX, value, error);
}

static int parse_chain(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, WORKLOAD_CHAIN_MAX, value, error);
}

static int parse_span(const char *text, void *value, struct error *error)
{
	return parse_time_within(text, 0, WORKLOAD_TIME_MAX, value, error);
}

static int parse_duration(const char *text, void *value, struct error *error)
{
	return parse_time_within(text, EVSCHED_USEC, WORKLOAD_TIME_MAX, value, error);
}

static int parse_work(const char *text, void *value, struct error *error)
{
	return item_keys[ITEM_WORK].parse(text, value, error);
}

static int parse_arrival_rate(const char *text, void *value, struct error *error)
{
	double rate;

	if (parse_rate(text, &rate, error))
		return -EINVAL;
	if (rate < WORKLOAD_RATE_MIN || rate > WORKLOAD_RATE_MAX)
		return error_set(error, "'%s' is out of range; it must be %.8g/s to %.8g/s", text,
				 WORKLOAD_RATE_MIN, WORKLOAD_RATE_MAX);
	*(double *)value = rate;
	return 0;
}

static int parse_policy(const char *text, void *value, struct error *error)
{
	if (!*text)
		return error_set(error, "expected default, edf, fair, sjf or a BPF object file");
	*(const char **)value = strcasecmp(text, "default") ? text : NULL;
	return 0;
}

static int parse_class(const char *text, void *value, struct error *error)
{
	if (!strncasecmp(text, "sched_", strlen("sched_")))
		text += strlen("sched_");
	return parse_enum(text, "scheduling class", class_names, ARRAY_SIZE(class_names), value,
			  error);
}

static int parse_sender_type(const char *text, void *value, struct error *error)
{
	return parse_enum(text, "type", sender_type_names, ARRAY_SIZE(sender_type_names), value,
			  error);
}

static int parse_arrival(const char *text, void *value, struct error *error)
{
	return parse_enum(text, "arrival", arrival_names, ARRAY_SIZE(arrival_names), value, error);
}

static int parse_rt_prio(const char *text, void *value, struct error *error)
{
	uint64_t prio;

	if (parse_bounded(text, 1, 99, &prio, error))
		return -EINVAL;
	*(unsigned int *)value = prio;
	return 0;
}

static int parse_nice(const char *text, void *value, struct error *error)
{
	char *end;
	long nice = strtol(text, &end, 10);

	if (end == text || *end || nice < -20 || nice > 19)
		return error_set(error, "expected a whole number from -20 to 19, not '%s'", text);
	*(struct nice *)value = (struct nice){ .value = nice, .given = true };
	return 0;
}

/* A list as taskset takes it: "0,2-3". */
static int parse_cpus(const char *text, void *value, struct error *error)
{
	const char *at = text;
	cpu_set_t cpus;
	char *end;

	CPU_ZERO(&cpus);
	do {
		long first = strtol(at, &end, 10), last = first;

		if (end != at && *end == '-') {
			at = end + 1;
			last = strtol(at, &end, 10);
		}
		at = end == at ? NULL : end + strspn(end, " \t");
		if (!at || (*at && *at != ',') || first < 0 || last < first)
			return error_set(error, "expected a list of CPUs such as 0,2-3, not '%s'",
					 text);
		if (last >= CPU_SETSIZE)
			return error_set(error, "'%s' is out of range: 0 to %d", text,
					 CPU_SETSIZE - 1);
		while (first <= last)
			CPU_SET(first++, &cpus);
	} while (*at++);
	*(cpu_set_t *)value = cpus;
	return 0;
}

/* clang-format off */
#define KEY(name, parse, type, member) { name, parse, offsetof(struct type, member), 0 }
/* clang-format on */

const struct key global_keys[] = {
	KEY("duration", parse_duration, workload, duration),
	KEY("warmup", parse_span, workload, warmup),
	KEY("seed", parse_u64, workload, seed),
	KEY("repeat", parse_repeat, workload, repeat),
	KEY("engine", parse_engine, workload, engine),
	KEY("clock", parse_clock, workload, virtual_clock),
	{ 0 },
};

const struct key loop_keys[] = {
	KEY("cpus", parse_cpus, loop_spec, placement.cpus),
	KEY("sched", parse_class, loop_spec, placement.class),
	KEY("sched-prio", parse_rt_prio, loop_spec, placement.rt_prio),
	KEY("nice", parse_nice, loop_spec, placement.nice),
	KEY("policy", parse_policy, loop_spec, policy),
	KEY("frame-rate", parse_frame_rate, loop_spec, frame_period),
	KEY("paint", parse_work, loop_spec, paint),
	KEY("hidden", parse_bool, loop_spec, hidden),
	KEY("named", parse_bool, loop_spec, named),
	KEY("max-items", parse_max_items, loop_spec, max_items),
	KEY("port-items", parse_port_items, loop_spec, port_items),
	{ 0 },
};

const struct key sender_keys[] = {
	KEY("cpus", parse_cpus, sender_spec, placement.cpus),
	KEY("sched", parse_class, sender_spec, placement.class),
	KEY("sched-prio", parse_rt_prio, sender_spec, placement.rt_prio),
	KEY("nice", parse_nice, sender_spec, placement.nice),
	KEY("type", parse_sender_type, sender_spec, type),
	{ 0 },
};

const struct key hog_keys[] = {
	KEY("cpus", parse_cpus, hog_spec, placement.cpus),
	KEY("sched", parse_class, hog_spec, placement.class),
	KEY("sched-prio", parse_rt_prio, hog_spec, placement.rt_prio),
	KEY("nice", parse_nice, hog_spec, placement.nice),
	KEY("count", parse_hog_count, hog_spec, count),
	KEY("work", parse_work, hog_spec, work),
	KEY("sleep", parse_work, hog_spec, sleep),
	{ 0 },
};

const struct key section_keys[] = {
	KEY("rate", parse_arrival_rate, section, rate),
	KEY("arrival", parse_arrival, section, arrival),
	KEY("burst", parse_port_items, section, burst),
	KEY("sender", parse_text, section, sender_name),
	KEY("count", parse_count, section, count),
	KEY("chain", parse_chain, section, chain),
	KEY("then", parse_text, section, then.text),
	KEY("cancel", parse_text, section, cancel.text),
	KEY("loop", parse_text, section, loop_name),
	{ 0 },
};
