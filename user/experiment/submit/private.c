// SPDX-License-Identifier: GPL-2.0
/* Submitting to a loop of one's own, and running it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "experiment/work.h"
#include "submit.h"
#include "trace/journal.h"
#include "util/loop.h"
#include "util/stop.h"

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

/* With -d on a virtual clock: its end, and its time, followed here since a read would move it. */
static struct {
	uint64_t end;
	uint64_t now;
	int64_t marker;
} limit;

/* Once the loop has picked a callback it cannot be stopped, so the one before must do that. */
static void end_callback(struct evsched_loop *loop, uint64_t spent)
{
	if (limit.end && limit.now + spent > limit.end)
		evsched_stop(loop);
}

static void do_work(struct evsched_loop *loop, void *arg)
{
	const struct work *work = &works[(uintptr_t)arg];
	const uint64_t spin = draw(&work->spin), sleep = draw(&work->sleep);

	work_spin(loop, spin);
	work_sleep(loop, sleep);
	end_callback(loop, spin + sleep);
}

static void do_nothing(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	end_callback(loop, 0);
}

static bool is_shown(const struct evsched_event *event)
{
	/* A virtual clock moves on by 1 us as a callback begins. */
	if (event->type == EVSCHED_EV_START)
		limit.now = event->time + EVSCHED_USEC;
	return event->type == EVSCHED_EV_FRAME || event->id != (uint64_t)limit.marker;
}

/* An idle loop's clock jumps to the next deadline, and must find this one just after the end. */
static int set_limit(struct journal *journal)
{
	static const struct evsched_item marker = {
		.label = "(end)",
		.fn = do_nothing,
		.prio = EVSCHED_URGENT | EVSCHED_CONTINUATION,
		.flags = EVSCHED_F_UNREF,
	};

	limit.end = min_u64(shared.duration, EVSCHED_TIME_MAX - 2);
	limit.marker = evsched_timer_at(journal->loop, &marker, NULL, limit.end + 1, 0);
	if (limit.marker < 0)
		return fail(STATUS_LACKING, "cannot set the timer for -d: %s",
			    strerror((int)-limit.marker));
	journal->filter = is_shown;
	return STATUS_OK;
}

static bool has_work(const struct item_spec *spec)
{
	return spec->work.max || spec->sleep.max;
}

static bool is_limited(void)
{
	return shared.virtual_clock && shared.duration;
}

static int read_items(struct source *source, struct items *items)
{
	const size_t most = EVSCHED_ITEMS_MAX - is_limited();
	FILE *file = must(open_memstream(&items->text, &items->size));
	enum line_result result;
	struct item_spec spec;
	const char *text;

	while ((result = source_next(source, true, &spec, &text)) == LINE_READ &&
	       items->count < most) {
		if (!fwrite(text, strlen(text) + 1, 1, file))
			must(NULL);
		items->count++;
		items->with_work += has_work(&spec);
	}
	if (fclose(file))
		must(NULL);
	if (result == LINE_READ) {
		fail(STATUS_BAD_INPUT, "a loop holds at most %zu items", most);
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
	const size_t room = items->count + is_limited();
	const struct evsched_config config = {
		.engine = shared.engine,
		.flags = shared.virtual_clock ? EVSCHED_LOOP_VIRTUAL : 0,
		.max_items = room > EVSCHED_ITEMS_DEFAULT ? room : 0,
	};
	struct journal journal = {};
	struct output out = {};
	int status = loop_open(&journal.loop, &config);

	if (status)
		return status;
	stop_on_signals();
	status = is_limited() ? set_limit(&journal) : STATUS_OK;
	if (!status)
		status = output_open(&out, shared.output) ?: journal_open(&journal, &out);
	if (!status)
		status = post_items(journal.loop, items);
	if (!status) {
		stop_after(shared.virtual_clock ? 0 : shared.duration);
		status = journal_run(&journal);
	}
	status = output_close(&out, journal_close(&journal, status));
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
