/* SPDX-License-Identifier: GPL-2.0 */
/* Prints and records the events of a command's own loop while it runs. */
#ifndef CLI_TRACE_JOURNAL_H
#define CLI_TRACE_JOURNAL_H

#include "common/event.h"
#include "common/options.h"

/**
 * struct journal - set @loop and perhaps @until, and zero the rest; must not move while open
 * @loop: the loop
 * @until: under a virtual clock, stop before the first callback after this time; or 0
 * @ended: @until has passed
 * @out: from -o
 * @printer: prints to @out, as -f says
 * @recorder: from --record
 */
struct journal {
	struct evsched_loop *loop;
	uint64_t until;
	bool ended;
	struct output out;
	struct event_printer printer;
	struct recorder *recorder;
};

/* These return an exit status. journal_close() takes the one so far, and follows a failure too. */
int journal_open(struct journal *journal);
/* Runs the loop until it ends or a stop is requested. */
int journal_run(struct journal *journal);
int journal_close(struct journal *journal, int status);

#endif
