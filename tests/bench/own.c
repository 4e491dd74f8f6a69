// SPDX-License-Identifier: GPL-2.0
#include "own.h"

#include <errno.h>

struct evsched_loop *open_configured(struct evsched_config config)
{
	struct evsched_loop *loop = NULL;
	int err;

	config.engine = in_process ? EVSCHED_ENGINE_USER : EVSCHED_ENGINE_KERNEL;
	err = evsched_open(&loop, &config);
	errno = -err;
	need(err == 0);
	return loop;
}

struct evsched_loop *open_loop(const char *name, uint32_t max_items)
{
	return open_configured((struct evsched_config){ .name = name, .max_items = max_items });
}

static void count(struct evsched_loop *loop, void *arg)
{
	ran();
}

static void count_number(struct evsched_loop *loop, void *number)
{
	ran_number((uintptr_t)number);
}

static void must_not_run(struct evsched_loop *loop, void *arg)
{
	FAILED("the item stays unrun");
}

const struct evsched_item counted[PRIORITIES] = {
	{ "normal", count, .prio = EVSCHED_NORMAL },
	{ "urgent", count, .prio = EVSCHED_URGENT },
	{ "background", count, .prio = EVSCHED_BACKGROUND },
};
const struct evsched_item numbered = { .label = "numbered", .fn = count_number };
const struct evsched_item never = { .label = "never", .fn = must_not_run };

void take_message(struct evsched_loop *loop, void *arg)
{
	struct evsched_call call;

	evsched_current(loop, &call);
	if (!ran_number(call.payload))
		evsched_stop(loop);
}
