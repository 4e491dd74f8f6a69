/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc tells anybody about a thread. */
#ifndef PROBE_THREAD_H
#define PROBE_THREAD_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct thread {
	char state; /* the letter that ps shows */
	time_t began; /* in seconds since the epoch */
	char wchan[64]; /* the kernel function that it sleeps in; may be empty */
};

/* False if there is no such thread, as far as the caller can see. */
bool thread_read(struct thread *thread, uint32_t tid);

#endif
