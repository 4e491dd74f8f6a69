/* SPDX-License-Identifier: GPL-2.0 */
/* The two halves of "evsched submit", and the items that they get. */
#ifndef EXPERIMENT_SUBMIT_SUBMIT_H
#define EXPERIMENT_SUBMIT_SUBMIT_H

#include "experiment/item.h"
#include "util/lines.h"

/* The operands, or with @lines standard input. */
struct source {
	char **operands;
	struct lines *lines;
	bool remote;
};

/* As lines_next(), but parses the item and reports a bad one. @text lasts until the next call. */
enum line_result source_next(struct source *source, bool may_wait, struct item_spec *spec,
			     const char **text);

/* A time from @range. The sequence is the same in every run. */
uint64_t draw(const struct range *range);

int submit_private(struct source *source);
int submit_remote(struct source *source, const char *loop, bool wait);

#endif
