// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "util/stop.h"
#include "work.h"

#define PAYLOAD_TAG_SHIFT 48
#define PAYLOAD_SPIN	  0xe501ULL
#define PAYLOAD_SLEEP	  0xe502ULL

/* Reading the CPU clock is a system call, which would double work as short as this. */
#define SHORT_WORK (2 * EVSCHED_USEC)

/* Before work this long, an observer gets its held-back events; that time counts as work. */
#define LONG_WORK (500 * EVSCHED_USEC)

static void catch_up(struct evsched_loop *loop, uint64_t ns)
{
	if (loop && ns >= LONG_WORK)
		evsched_observe_flush(loop);
}

static uint64_t cpu_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * EVSCHED_SEC + now.tv_nsec;
}

static void spin_until(uint64_t until)
{
	while (monotonic_now() < until && !stop_requested())
		;
}

void work_spin(struct evsched_loop *loop, uint64_t ns)
{
	uint64_t start, cpu_start, used;

	if (!ns || (loop && !evsched_advance(loop, ns)))
		return;
	start = monotonic_now();
	if (ns <= SHORT_WORK) {
		spin_until(start + ns);
		return;
	}
	/* Spin on the cheap clock, then make up for the time that the thread was preempted. */
	cpu_start = cpu_now();
	catch_up(loop, ns);
	spin_until(start + ns);
	while ((used = cpu_now() - cpu_start) < ns && !stop_requested())
		spin_until(monotonic_now() + ns - used);
}

void work_sleep(struct evsched_loop *loop, uint64_t ns)
{
	uint64_t until;

	if (!ns || (loop && !evsched_advance(loop, ns)))
		return;
	until = monotonic_now() + ns;
	catch_up(loop, ns);
	stop_wait(-1, until);
}

uint64_t work_payload(uint64_t ns, bool sleep)
{
	return (sleep ? PAYLOAD_SLEEP : PAYLOAD_SPIN) << PAYLOAD_TAG_SHIFT | ns;
}

void work_from_payload(struct evsched_loop *loop, uint64_t payload)
{
	uint64_t ns = payload & ((1ULL << PAYLOAD_TAG_SHIFT) - 1);

	if (payload >> PAYLOAD_TAG_SHIFT == PAYLOAD_SPIN)
		work_spin(loop, ns);
	else if (payload >> PAYLOAD_TAG_SHIFT == PAYLOAD_SLEEP)
		work_sleep(loop, ns);
}
