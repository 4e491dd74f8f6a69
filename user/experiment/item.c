// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "item.h"
#include "trace/event.h"
#include "util/words.h"

#define KIND(kind) (1U << (kind))
#define AT(member) offsetof(struct item_spec, member)

static int parse_kind(const char *text, void *value, struct error *error)
{
	/* Paint, the last kind, cannot be posted. */
	int kind = parse_choice(text, "kind", kind_names, EVSCHED_PAINT, error);

	if (kind < 0)
		return kind;
	*(uint8_t *)value = kind;
	return 0;
}

static int parse_prio(const char *text, void *value, struct error *error)
{
	int prio = parse_choice(text, "priority", prio_names, EVSCHED_PRIOS, error);

	if (prio < 0)
		return prio;
	*(uint8_t *)value = prio;
	return 0;
}

static int parse_every(const char *text, void *value, struct error *error)
{
	return parse_time_within(text, EVSCHED_INTERVAL_MIN, EVSCHED_TIME_MAX, value, error);
}

static int parse_work(const char *text, void *value, struct error *error)
{
	struct range range;

	if (parse_time_range(text, &range, error))
		return -EINVAL;
	if (range.max > ITEM_WORK_MAX)
		return error_set(error, "'%.48s' is out of range; the most is 1h", text);
	*(struct range *)value = range;
	return 0;
}

static int parse_deadline(const char *text, void *value, struct error *error)
{
	uint64_t ns;

	if (parse_time_within(text, EVSCHED_USEC, ITEM_WORK_MAX, &ns, error))
		return -EINVAL;
	*(uint32_t *)value = ns / EVSCHED_USEC;
	return 0;
}

const struct key item_keys[] = {
	[ITEM_KIND] = { "kind", parse_kind, AT(item.kind), 0 },
	[ITEM_PRIO] = { "prio", parse_prio, AT(item.prio), KIND(EVSCHED_TASK) },
	[ITEM_CONTINUATION] = { "continuation", parse_bool, AT(continuation), KIND(EVSCHED_TASK) },
	[ITEM_AFTER] = { "after", parse_time, AT(after), KIND(EVSCHED_TASK) },
	[ITEM_EVERY] = { "every", parse_every, AT(every), KIND(EVSCHED_TASK) },
	[ITEM_WORK] = { "work", parse_work, AT(work), 0 },
	[ITEM_SLEEP] = { "sleep", parse_work, AT(sleep), 0 },
	[ITEM_KEY] = { "key", parse_u64, AT(key), KIND(EVSCHED_JOB) },
	[ITEM_TIMEOUT] = { "timeout", parse_positive_time, AT(timeout), KIND(EVSCHED_IDLE) },
	[ITEM_DEADLINE] = { "deadline", parse_deadline, AT(item.deadline_us), KIND(EVSCHED_TASK) },
	[ITEM_PAYLOAD] = { "payload", parse_u64, AT(payload), 0 },
	[ITEM_KEYS] = {},
};

int item_set_label(struct item_spec *spec, const char *label, struct error *error)
{
	size_t length = strlen(label);

	if (!length)
		return error_set(error, "the label is missing");
	if (length >= EVSCHED_LABEL_SIZE)
		return error_set(error, "the label has %zu bytes; the most is %d", length,
				 EVSCHED_LABEL_SIZE - 1);
	strncpy(spec->item.label, label, EVSCHED_LABEL_SIZE);
	return 0;
}

const struct key *item_misfit(const struct item_spec *spec)
{
	for (enum item_key key = 0; key < ITEM_KEYS; key++)
		if (item_has(spec, key) && item_keys[key].kinds &&
		    !(item_keys[key].kinds & KIND(spec->item.kind)))
			return &item_keys[key];
	return NULL;
}

int item_finish(struct item_spec *spec, struct error *error)
{
	const struct key *key = item_misfit(spec);

	if (key)
		return error_set(error, "the key '%s' is for kind %s, not %s", key->name,
				 kind_name(__builtin_ctz(key->kinds)), kind_name(spec->item.kind));
	if (spec->continuation)
		spec->item.prio |= EVSCHED_CONTINUATION;
	if (!item_has(spec, ITEM_AFTER))
		spec->after = spec->every;
	return 0;
}

/*
 * Cuts the next KEY=VALUE off @rest. No key starts with a digit, so a comma before one stays in
 * the value, whose parser can then say what is wrong with "1,5ms".
 */
static char *next_setting(char **rest)
{
	char *setting = *rest, *comma = strchr(setting, ',');

	while (comma && isdigit((unsigned char)comma[1]))
		comma = strchr(comma + 1, ',');
	if (comma)
		*comma++ = '\0';
	*rest = comma;
	return setting;
}

int item_parse(struct item_spec *spec, const char *text, struct error *error)
{
	char copy[ITEM_TEXT_MAX + 1], *rest = copy, *label, *kind;
	size_t length = strlen(text);

	*spec = (struct item_spec){};
	if (length > ITEM_TEXT_MAX)
		return error_set(error, "an item has at most %d bytes", ITEM_TEXT_MAX);
	memcpy(copy, text, length + 1);

	label = strsep(&rest, ",");
	kind = strsep(&label, ":");
	if (!label || !*kind)
		return error_set(error, "an item is KIND:LABEL[,KEY=VALUE]..., such as task:draw");
	if (parse_kind(kind, &spec->item.kind, error) ||
	    item_set_label(spec, trim_blanks(label), error))
		return -EINVAL;
	spec->given = 1 << ITEM_KIND;

	while (rest) {
		char *value = next_setting(&rest), *name = trim_blanks(strsep(&value, "="));

		if (!value || !*name)
			return error_set(error, "expected KEY=VALUE after the comma, not '%.48s'",
					 name);
		if (key_set(item_keys, NULL, spec, &spec->given, name, value, error))
			return -EINVAL;
	}
	return item_finish(spec, error);
}

int64_t item_post(struct evsched_loop *loop, const struct item_spec *spec, void *arg)
{
	if (spec->after || spec->every)
		return evsched_timer(loop, &spec->item, arg, spec->after, spec->every);
	if (spec->timeout)
		return evsched_idle(loop, &spec->item, arg, spec->timeout);
	if (item_has(spec, ITEM_KEY))
		return evsched_keyed_job(loop, &spec->item, arg, spec->key);
	return evsched_post(loop, &spec->item, arg);
}

void item_message(const struct item_spec *spec, struct evsched_message *message)
{
	bool keyed = item_has(spec, ITEM_KEY);

	*message = (struct evsched_message){
		.kind = spec->item.kind,
		.prio = spec->item.prio,
		.flags = keyed ? EVSCHED_F_KEYED : 0,
		.deadline_us = spec->item.deadline_us,
		.payload = spec->payload,
		.time = spec->item.kind == EVSCHED_IDLE ? spec->timeout : spec->after,
		.period = keyed ? spec->key : spec->every,
	};
	memcpy(message->label, spec->item.label, sizeof(message->label));
}
