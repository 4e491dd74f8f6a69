// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "common/stop.h"
#include "journal.h"
#include "record.h"

/* How many of @events come before the end of -d on a virtual clock. */
static size_t within_duration(struct journal *journal, const struct evsched_event *events,
			      size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint8_t type = events[i].type;

		if (events[i].time > journal->until &&
		    (type == EVSCHED_EV_START || type == EVSCHED_EV_FRAME)) {
			journal->ended = true;
			evsched_stop(journal->loop);
			return i;
		}
	}
	return count;
}

static void on_events(const struct evsched_event *events, size_t count, void *arg)
{
	struct journal *journal = arg;

	if (journal->ended)
		return;
	if (journal->until)
		count = within_duration(journal, events, count);
	event_print(&journal->printer, events, count);
	if (!journal->until)
		fflush(journal->out.file);
	if (journal->recorder) {
		recorder_add(events, count, journal->recorder);
		if (recorder_error(journal->recorder))
			stop_request();
	}
}

int journal_open(struct journal *journal)
{
	int err, status = output_open(&journal->out, shared.output);

	if (status)
		return status;
	journal->printer = (struct event_printer){
		.out = &journal->out,
		.format = shared.format,
		.all = shared.all,
	};
	if (shared.record) {
		err = recorder_open(&journal->recorder, shared.record);
		if (err)
			return output_fail(shared.record, -err);
	}
	/* In batches, the loop would have run well past @until by the time that showed. */
	err = evsched_observe(journal->loop, on_events, journal,
			      journal->until ? 0 : EVSCHED_OBSERVE_BATCH);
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
	if (!status)
		status = event_loss_status(journal->printer.lost);
	return output_close(&journal->out, status);
}
