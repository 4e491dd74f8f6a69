// SPDX-License-Identifier: GPL-2.0
/* Any text is either refused with a reason, or an item that a loop and a port both accept. */
#include "core/core.h"
#include "experiment/item.h"
#include "fuzz.h"
#include "util/escape.h"

static void nothing(struct evsched_loop *loop __attribute__((unused)),
		    void *arg __attribute__((unused)))
{
}

static void check_accepted(struct item_spec *spec)
{
	struct evsched_loop *loop;
	const struct evsched_config config = { .engine = EVSCHED_ENGINE_USER,
					       .flags = EVSCHED_LOOP_VIRTUAL,
					       .max_items = 1,
					       .port_items = 1 };
	struct evsched_message message;
	int64_t id;

	assert(spec->item.label[0]);
	assert(spec->work.min <= spec->work.max && spec->work.max <= ITEM_WORK_MAX);
	assert(spec->sleep.min <= spec->sleep.max);
	item_message(spec, &message);
	assert(!evs_check_messages(&message, 1));

	if (evsched_open(&loop, &config))
		abort();
	spec->item.fn = nothing;
	id = item_post(loop, spec, NULL);
	if (id <= 0 || evsched_cancel(loop, id) || evsched_run(loop) || evsched_close(loop))
		abort();
}

static void check_printable(const char *text, size_t length)
{
	char *escaped = malloc(ESCAPED_SIZE(length));

	for (enum escape how = ESCAPE_TERMINAL; how <= ESCAPE_CSV; how++) {
		escape(escaped, text, length, how);
		for (const unsigned char *byte = (unsigned char *)escaped; *byte; byte++)
			assert(*byte >= ' ' && *byte != 0x7f);
		assert(how != ESCAPE_JSON || !strchr(escaped, '<'));
	}
	free(escaped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct error error = {};
	struct item_spec spec;

	if (item_parse(&spec, text, &error))
		assert(error.text[0]);
	else
		check_accepted(&spec);
	check_printable(text, strlen(text));
	free(text);
	return 0;
}
