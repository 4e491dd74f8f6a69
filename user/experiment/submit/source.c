// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "submit.h"

static int parse(const struct source *source, struct item_spec *spec, const char *text,
		 struct error *error)
{
	int uses;

	if (item_parse(spec, text, error))
		return -EINVAL;
	uses = item_has(spec, ITEM_WORK) + item_has(spec, ITEM_SLEEP);
	if (uses && item_has(spec, ITEM_PAYLOAD))
		return error_set(error, "work and sleep travel in the payload, so it is not free");
	if (uses > 1 && source->remote)
		return error_set(error, "with --to, an item can have work or sleep, but not both");
	return 0;
}

enum line_result source_next(struct source *source, bool may_wait, struct item_spec *spec,
			     const char **text)
{
	enum line_result result;
	struct error error;
	char *line;

	if (!source->lines) {
		if (!*source->operands)
			return LINE_END;
		*text = *source->operands++;
		if (!parse(source, spec, *text, &error))
			return LINE_READ;
		fail(STATUS_BAD_INPUT, "item '%.80s': %s", *text, error.text);
		return LINE_BAD;
	}
	result = lines_next(source->lines, may_wait, &line, &error);
	if (result == LINE_READ) {
		*text = line;
		if (parse(source, spec, line, &error))
			result = LINE_BAD;
	}
	if (result == LINE_BAD)
		fail(STATUS_BAD_INPUT, "standard input:%zu: %s", source->lines->number, error.text);
	return result;
}

uint64_t draw(const struct range *range)
{
	static unsigned short state[3] = { 0x330e, 0xabcd, 0x1234 };

	return range->min == range->max ? range->min : range_at(range, erand48(state));
}
