// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "journal.h"
#include "record.h"
#include "util/stop.h"

static void keep(struct journal *journal, const struct evsched_event *events, size_t count)
{
	if (journal->printer.out)
		(journal->print ?: event_print)(&journal->printer, events, count);
	if (journal->recorder)
		recorder_add_live(events, count, journal->recorder);
}

static void on_events(const struct evsched_event *events, size_t count, void *arg)
{
	struct journal *journal = arg;
	size_t first = 0;

	for (size_t i = 0; i < count && journal->filter; i++) {
		if (!journal->filter(&events[i])) {
			keep(journal, events + first, i - first);
			first = i + 1;
		}
	}
	keep(journal, events + first, count - first);
	/* Only a virtual clock has a filter, and never keeps a reader waiting. */
	if (journal->printer.out && !journal->filter)
		fflush(journal->printer.out->file);
}

int journal_open(struct journal *journal, struct output *out)
{
	const bool at_once = journal->filter || journal->print;
	int err = shared.record ? recorder_open(&journal->recorder, shared.record) : 0;

	if (err)
		return output_fail(shared.record, -err);
	journal->printer =
		(struct event_printer){ .out = out, .format = shared.format, .all = shared.all };
	err = evsched_observe(journal->loop, on_events, journal,
			      at_once ? 0 : EVSCHED_OBSERVE_BATCH);
	if (err)
		return fail(STATUS_LACKING, "cannot observe the loop: %s", strerror(-err));
	return STATUS_OK;
}

int journal_run(struct journal *journal)
{
	int err;

	stop_also(journal->loop);
	err = evsched_run(journal->loop);
	stop_also(NULL);
	return err < 0 ? fail(STATUS_LACKING, "the loop failed: %s", strerror(-err)) : STATUS_OK;
}

int journal_close(struct journal *journal, int status)
{
	int err;

	evsched_observe(journal->loop, NULL, NULL, 0);
	err = recorder_close(journal->recorder);
	if (err)
		status = output_fail(shared.record, -err);
	return status ?: event_loss_status(journal->printer.lost);
}
