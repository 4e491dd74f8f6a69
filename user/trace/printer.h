/* SPDX-License-Identifier: GPL-2.0 */
/* event_print(), for notes and for the events that only traces have as well. */
#ifndef TRACE_PRINTER_H
#define TRACE_PRINTER_H

#include "events.h"
#include "notes.h"

void trace_print(struct event_printer *printer, const struct evsched_event *event,
		 const struct notes *notes);

/* The same for live events, whose notes come in pieces. @notes collects those between calls. */
void trace_print_live(struct event_printer *printer, struct notes *notes,
		      const struct evsched_event *events, size_t count);

#endif
