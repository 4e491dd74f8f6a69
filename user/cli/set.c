// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "commands.h"
#include "probe/netlink.h"
#include "util/keys.h"

#define AT(setting) ((setting) * sizeof(uint64_t))

static int parse_switch(const char *text, void *value, struct error *error)
{
	bool on;

	if (parse_bool(text, &on, error))
		return -EINVAL;
	*(uint64_t *)value = on;
	return 0;
}

static int parse_threshold(const char *text, void *value, struct error *error)
{
	return parse_time_within(text, EVSCHED_ALERT_TIME_MIN, EVSCHED_ALERT_TIME_MAX, value,
				 error);
}

static const struct key keys[] = {
	{ "hidden", parse_switch, AT(EVSCHED_SET_HIDDEN), 0 },
	{ "frame-rate", parse_frame_rate, AT(EVSCHED_SET_FRAME_PERIOD), 0 },
	{ "long-task", parse_threshold, AT(EVSCHED_SET_LONG_TASK), 0 },
	{ "starved", parse_threshold, AT(EVSCHED_SET_STARVED), 0 },
	{ "policy", parse_switch, AT(EVSCHED_SET_POLICY), 0 },
	{},
};

static int set(int argc, char **argv)
{
	uint64_t values[EVSCHED_SETTINGS] = {}, given = 0;
	unsigned int which = 0;
	struct error error;

	for (int i = 1; i < argc; i++) {
		char *value = argv[i], *name = strsep(&value, "=");

		if (!value)
			return fail(STATUS_BAD_INPUT, "expected KEY=VALUE, not '%.48s'", name);
		if (key_set(keys, NULL, values, &given, name, value, &error))
			return fail(STATUS_BAD_INPUT, "%s", error.text);
	}
	for (const struct key *key = keys; key->name; key++, given >>= 1)
		which |= (given & 1) << key->offset / sizeof(uint64_t);
	return netlink_set(argv[0], values, which);
}

const struct command cmd_set = {
	.name = "set",
	.args = "LOOP KEY=VALUE...",
	.summary = "change the settings of a live loop",
	.about = "All of them change, or none. 'evsched stat LOOP' shows them.\n"
		 "\n"
		 "  hidden=1|0        stop frames and keep their requests, or resume them\n"
		 "  frame-rate=RATE   1/s to 1000/s; 60/s at first\n"
		 "  long-task=TIME    when long-task and job-storm alerts begin; 50ms at first\n"
		 "  starved=TIME      when starved alerts begin; 1s at first\n"
		 "  policy=0|1        leave the loop's BPF policy, or return to it\n",
	.examples = "evsched set ui hidden=1\n"
		    "evsched set ui frame-rate=120/s long-task=20ms\n",
	.min_args = 2,
	.max_args = ARGS_ANY,
	.run = set,
};
