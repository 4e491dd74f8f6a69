/* SPDX-License-Identifier: GPL-2.0 */
/* An item's work, on either clock. */
#ifndef EXPERIMENT_WORK_H
#define EXPERIMENT_WORK_H

#include <evsched.h>

/*
 * Use @ns of the thread's CPU time, or sleep for as long; under a virtual clock, move it instead.
 * Both end early once stop_requested(). @loop may be NULL, for the real clock.
 */
void work_spin(struct evsched_loop *loop, uint64_t ns);
void work_sleep(struct evsched_loop *loop, uint64_t ns);

/* How work travels to "evsched serve": tagged, so that any other payload asks for none. */
uint64_t work_payload(uint64_t ns, bool sleep);
void work_from_payload(struct evsched_loop *loop, uint64_t payload);

#endif
