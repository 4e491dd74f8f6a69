// SPDX-License-Identifier: GPL-2.0
/* module NAME: a loop whose items' labels are plants. A task "victim" waits behind each. */
#include <evsched.h>
#include <stdio.h>

#include "plants.h"

static void victim(struct evsched_loop *loop, void *arg)
{
}

static void on_message(struct evsched_loop *loop, void *arg)
{
	struct evsched_call call;

	evsched_current(loop, &call);
	evsched_post(loop, &(struct evsched_item){ .fn = victim, .label = "victim" }, NULL);
	plant(call.label);
}

int main(int argc, char **argv)
{
	const struct evsched_config config = { .name = argv[1] };
	struct evsched_loop *loop;

	if (evsched_open(&loop, &config))
		return 1;
	evsched_on(loop, EVSCHED_ON_MESSAGE, on_message, NULL);
	fputs("serving loop\n", stderr);
	return evsched_run(loop);
}
