/* SPDX-License-Identifier: GPL-2.0 */
/* Events that wait to be passed on. */
#ifndef TRACE_BATCH_H
#define TRACE_BATCH_H

#include <linux/evsched_event.h>
#include <stdlib.h>
#include <string.h>

#include "util/message.h"

/* All zero is empty. Set @count to 0 to use its memory again. */
struct batch {
	struct evsched_event *list;
	size_t count;
	size_t room;
};

/* An evsched_observer. */
static inline void batch_add(const struct evsched_event *events, size_t count, void *arg)
{
	struct batch *batch = arg;

	if (batch->count + count > batch->room) {
		batch->room = 2 * (batch->count + count);
		batch->list = must(reallocarray(batch->list, batch->room, sizeof(*events)));
	}
	memcpy(batch->list + batch->count, events, count * sizeof(*events));
	batch->count += count;
}

static inline void batch_free(struct batch *batch)
{
	free(batch->list);
	*batch = (struct batch){};
}

#endif
