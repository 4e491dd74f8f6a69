/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A port's outbox: posting without a system call, for as long as the module allows it. */
#ifndef EVSCHED_LIB_OUTBOX_H
#define EVSCHED_LIB_OUTBOX_H

#include "core/base.h"
#include "engine.h"

/* Zeroed in the child of a fork, which is another sender and maps its own. */
struct evl_outbox {
	struct evsched_outbox *shared;
	uint32_t sends; /* atomic; until it is mapped */
	bool busy; /* atomic. Whoever finds it so makes a system call, and never waits. */
};

int evl_outbox_send(struct evsched_port *port, struct evsched_message *message);
void evl_outbox_free(struct evl_outbox *outbox);

#endif
