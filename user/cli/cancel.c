// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "probe/netlink.h"
#include "util/lines.h"

/* More misses than this are counted, not named. */
#define NAMED_MAX 10

struct ids {
	uint64_t *ids;
	size_t count;
};

static int add_id(struct ids *list, const char *text, struct error *error)
{
	list->ids = must_grow(list->ids, list->count, sizeof(*list->ids));
	return parse_bounded(text, 1, EVSCHED_ID_MAX, &list->ids[list->count++], error);
}

static int read_ids(struct ids *list)
{
	static struct lines lines;
	enum line_result result;
	struct error error;
	char *line;

	do {
		result = lines_next(&lines, true, &line, &error);
	} while (result == LINE_READ && !add_id(list, line, &error));
	if (result == LINE_END)
		return STATUS_OK;
	return fail(STATUS_BAD_INPUT, "standard input:%zu: %s", lines.number, error.text);
}

static int gather_ids(struct ids *list, char **words)
{
	int status = STATUS_OK;
	struct error error;

	for (; *words && !status; words++) {
		if (!strcmp(*words, "-")) {
			status = read_ids(list);
		} else if (add_id(list, *words, &error)) {
			status = fail(STATUS_BAD_INPUT, "id %s", error.text);
			hint("'submit --to' and 'stat LOOP --pending' print the ids of items");
		}
	}
	return status;
}

static int report(const struct ids *list, const bool *cancelled)
{
	struct output out;
	size_t missed = 0;

	output_open(&out, NULL);
	for (size_t i = 0; i < list->count; i++) {
		if (cancelled[i])
			fprintf(out.file, "%" PRIu64 "\n", list->ids[i]);
		else if (++missed <= NAMED_MAX)
			remark("item %" PRIu64
			       " was not cancelled: it has started, has ended or never was",
			       list->ids[i]);
	}
	if (missed > NAMED_MAX)
		remark("nor were %zu more", missed - NAMED_MAX);
	return output_close(&out, missed ? STATUS_FAILED : STATUS_OK);
}

static int cancel(int argc __attribute__((unused)), char **argv)
{
	struct ids list = {};
	int status = gather_ids(&list, argv + 1);
	bool *cancelled = must(calloc(list.count + 1, sizeof(bool)));

	if (!status)
		status = netlink_cancel(argv[0], list.ids, list.count, cancelled);
	if (!status)
		status = report(&list, cancelled);
	free(cancelled);
	free(list.ids);
	return status;
}

const struct command cmd_cancel = {
	.name = "cancel",
	.args = "LOOP ID...",
	.summary = "cancel items that have not started",
	.about = "Prints the ids that it cancelled, and exits with 1 if it was too late for any.\n"
		 "The ID '-' reads ids from standard input, one a line.\n",
	.examples = "evsched cancel ui 42\n"
		    "evsched submit --to ui task:poll,every=1s | evsched cancel ui -\n",
	.min_args = 2,
	.max_args = ARGS_ANY,
	.run = cancel,
};
