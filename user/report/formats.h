/* SPDX-License-Identifier: GPL-2.0 */
/* What "evsched report" makes of a trace. Each takes memory that does not grow with the trace. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "trace/survey.h"

/* FORMAT_TEXT, FORMAT_JSON or FORMAT_HTML. */
void write_summary(struct trace *trace, struct output *out, enum format format);

/* FORMAT_CSV or FORMAT_JSONL: a row for each callback. */
void write_rows(struct trace *trace, struct output *out, enum format format);

/* The Trace Event Format, which Perfetto opens. */
void write_chrome(struct trace *trace, struct output *out);

/* Adds the timeline to a page, and then the frame times to @frames, unless that is NULL. */
void add_timeline(struct json_object *section, struct json_object *frames, struct trace *trace,
		  const struct survey *survey);

#endif
