/* SPDX-License-Identifier: GPL-2.0 */
/* A settled wait, in words and in JSON. */
#ifndef REPORT_EXPLAIN_H
#define REPORT_EXPLAIN_H

#include "trace/survey.h"
#include "util/json.h"

/* Each shows the survey's waits, then its missed frames or long turns. */
void explain_text(struct output *out, const struct survey *survey, const struct trace *trace);
void explain_page(struct json_object *page, const struct survey *survey, const struct trace *trace);

/* Adds "items", "frames" and "turns", and what the trace lacks. */
void explain_json(struct json_object *document, const struct survey *survey,
		  const struct trace *trace);

/* "task/urgent from pid 12", or without the sender for the loop's own item. */
struct item_origin {
	char text[48];
};

struct item_origin item_origin(const struct evsched_event *event);

/* What a share sums: "tasks", "turns" and so on. */
const char *share_plural(const struct wait *wait, const struct share *share);

#endif
