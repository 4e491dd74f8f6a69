/* SPDX-License-Identifier: GPL-2.0 */
/* What to say when a BPF program does not load. */
#ifndef PROBE_BPF_H
#define PROBE_BPF_H

#include "util/message.h"

/* Holds back libbpf's warnings from now on, and forgets those held so far. */
void bpf_quiet(void);

/* Prints the warnings held back, among them the verifier's log, as hints. */
void bpf_print_log(void);

/*
 * Says why loading or attaching @what, such as "the latency probe", gave the negative errno @err,
 * and how to fix it. Returns the exit status.
 */
int bpf_failed(const char *what, int err);

/* Returns whether we may not load tracing programs, or ones that read the kernel's memory. */
bool bpf_problem(bool reads_kernel, struct problem *problem);

/* Says "cannot ACTION" and why, with the fix or else libbpf's warnings. Returns the exit status. */
int bpf_refused(const char *action, const struct problem *problem);

#endif
