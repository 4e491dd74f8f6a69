/* SPDX-License-Identifier: GPL-2.0 */
/* Prints and records the events of a command's own loop while it runs. */
#ifndef TRACE_JOURNAL_H
#define TRACE_JOURNAL_H

#include "event.h"
#include "util/options.h"

/**
 * struct journal - set the first three members and zero the rest; must not move while open
 * @loop: the loop
 * @filter: says whether an event is to be kept, before its callback runs; or NULL for all
 * @print: takes the place of event_print(), and gets each start before its callback runs; or NULL
 * @printer: prints as -f and -a say, if it has an output
 * @recorder: from --record
 */
struct journal {
	struct evsched_loop *loop;
	bool (*filter)(const struct evsched_event *event);
	void (*print)(struct event_printer *printer, const struct evsched_event *events,
		      size_t count);
	struct event_printer printer;
	struct recorder *recorder;
};

/* These return an exit status. @out may be NULL, to record only. */
int journal_open(struct journal *journal, struct output *out);
/* Runs the loop until it ends or a stop is requested. */
int journal_run(struct journal *journal);
/* Takes the status so far, and follows a failure too. */
int journal_close(struct journal *journal, int status);

#endif
