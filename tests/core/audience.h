/* SPDX-License-Identifier: GPL-2.0 */
/* What the events of a hostile loop must still be. These abort if one is not. */
#ifndef CORE_AUDIENCE_H
#define CORE_AUDIENCE_H

#include "host.h"

/* The ways in which the module's readers get a journal's notes. */
enum reader {
	ONE_BY_ONE,
	IN_RUNS,
	SKIMMED,
	READERS
};

void listen_as(u32 audience, enum reader reader);
void check_form(const struct evsched_event *event, const struct evs_sender *from);
/* Its form, and its place after those before it. */
void check_event(const struct evsched_event *event, const struct evs_sender *from);
bool in_callback(void);

#endif
