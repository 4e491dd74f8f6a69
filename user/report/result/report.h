/* SPDX-License-Identifier: GPL-2.0 */
/* The part of "evsched report" that reads the results of "evsched run". */
#ifndef REPORT_RESULT_REPORT_H
#define REPORT_RESULT_REPORT_H

#include "gate.h"

/* Whether a file that begins like this is JSON, and so not a trace. */
bool result_sniff(const void *head, size_t size);

/* Shows one result or compares two, by -f, -o and --fail-if. Returns the exit status. */
int result_report(char *const *paths, int count);

#endif
