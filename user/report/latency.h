/* SPDX-License-Identifier: GPL-2.0 */
/* What "evsched latency" prints. */
#ifndef REPORT_LATENCY_H
#define REPORT_LATENCY_H

#include "trace/tally.h"
#include "util/output.h"

/* Which distributions the text draws below its table. */
enum bars {
	BARS_NONE,
	BARS_WAIT,
	BARS_ALL
};

void tally_print(struct tally *tally, struct output *out, enum format format, enum bars bars);

#endif
