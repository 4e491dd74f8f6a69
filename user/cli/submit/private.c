// SPDX-License-Identifier: GPL-2.0
/* Submitting to a loop of one's own, and running it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/loop.h"
#include "common/stop.h"
#include "common/work.h"
#include "submit/submit.h"
#include "trace/journal.h"

struct work {
	struct range spin;
	struct range sleep;
};

/*
 * All items are read before the first is posted, so that a bad one leaves nothing half done and a
 * slow input adds to no wait. They are kept as text, a tenth of the size of a struct item_spec.
 */
struct items {
	char *text;
	size_t size;
	size_t count;
	size_t with_work;
};

/* Items that work have an index into this as their payload. */
static struct work *works;

static void do_work(struct evsched_loop *loop, void *arg)
{
	const struct work *work = &works[(uintptr_t)arg];

	work_spin(loop, draw(&work->spin));
	work_sleep(loop, draw(&work->sleep));
}

static void do_nothing(struct evsched_loop *loop __attribute__((unused)),
		       void *arg __attribute__((unused)))
{
}

static bool has_work(const struct item_spec *spec)
{
	return spec->work.max || spec->sleep.max;
}

static int read_items(struct source *source, struct items *items)
{
	FILE *file = must(open_memstream(&items->text, &items->size));
	enum line_result result;
	struct item_spec spec;
	const char *text;

	while ((result = source_next(source, true, &spec, &text)) == LINE_READ &&
	       items->count < EVSCHED_ITEMS_MAX) {
		if (!fwrite(text, strlen(text) + 1, 1, file))
			must(NULL);
		items->count++;
		items->with_work += has_work(&spec);
	}
	if (fclose(file))
		must(NULL);
	if (result == LINE_READ) {
		fail(STATUS_BAD_INPUT, "a loop holds at most %d items", EVSCHED_ITEMS_MAX);
		hint("'evsched submit --to LOOP -' takes any number");
	}
	return result == LINE_END ? STATUS_OK : STATUS_BAD_INPUT;
}

static int post_items(struct evsched_loop *loop, const struct items *items)
{
	const char *text = items->text;
	size_t used = 0;

	for (size_t i = 0; i < items->count; i++, text += strlen(text) + 1) {
		struct item_spec spec;
		struct error error;
		int64_t id;

		item_parse(&spec, text, &error);
		spec.item.fn = has_work(&spec) ? do_work : do_nothing;
		if (has_work(&spec)) {
			spec.payload = used;
			works[used++] = (struct work){ spec.work, spec.sleep };
		}
		id = item_post(loop, &spec, (void *)(uintptr_t)spec.payload);
		if (id < 0)
			return fail(STATUS_LACKING, "cannot post item %zu, '%.80s': %s", i + 1,
				    text,
				    id == -ENOSPC ? "you are at the module's user_memory_mb" :
						    strerror((int)-id));
	}
	return STATUS_OK;
}

static int run_items(const struct items *items)
{
	const struct evsched_config config = {
		.engine = shared.engine,
		.flags = shared.virtual_clock ? EVSCHED_LOOP_VIRTUAL : 0,
		.max_items = items->count > EVSCHED_ITEMS_DEFAULT ? items->count : 0,
	};
	struct journal journal = { .until = shared.virtual_clock ? shared.duration : 0 };
	int status = loop_open(&journal.loop, &config);

	if (status)
		return status;
	stop_on_signals();
	status = journal_open(&journal);
	if (!status)
		status = post_items(journal.loop, items);
	if (!status) {
		stop_after(shared.virtual_clock ? 0 : shared.duration);
		status = journal_run(&journal);
	}
	status = journal_close(&journal, status);
	evsched_close(journal.loop);
	return status;
}

int submit_private(struct source *source)
{
	struct items items = {};
	int status = read_items(source, &items);

	if (!status) {
		works = must(calloc(items.with_work + 1, sizeof(*works)));
		status = run_items(&items);
		free(works);
	}
	free(items.text);
	return status;
}
