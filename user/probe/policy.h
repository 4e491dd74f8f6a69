/* SPDX-License-Identifier: GPL-2.0 */
/* Loads a BPF scheduling policy for one loop. */
#ifndef PROBE_POLICY_H
#define PROBE_POLICY_H

#include <evsched.h>

struct policy;

/*
 * Hands the order of @loop's tasks to @name: "edf", "fair", "sjf" or the path of a BPF object.
 * Call it from the loop's thread, or before that starts. Each loop gets an instance of its own.
 *
 * Returns 0, or an exit status after printing the cause, with the verifier's log if it refused.
 */
int policy_attach(struct policy **policy, const char *name, struct evsched_loop *loop);

/* Returns as policy_attach(), but only reads the policy, which needs no privilege or module. */
int policy_check(const char *name);

/* Takes NULL too, and may follow evsched_close(). A live loop returns to the default order. */
void policy_detach(struct policy *policy);

#endif
