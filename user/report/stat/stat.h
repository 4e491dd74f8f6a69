/* SPDX-License-Identifier: GPL-2.0 */
/* The views of "evsched stat". */
#ifndef REPORT_STAT_STAT_H
#define REPORT_STAT_STAT_H

#include "probe/netlink.h"
#include "util/output.h"

#define STAT_VERSION 1

/* The loops at one moment, by id. */
struct sample {
	struct loop_info *loops;
	size_t count;
	uint64_t time;
};

const char *state_name(uint32_t state);

/* With an earlier sample it shows rates, the busiest loop first. */
void show_table(struct output *out, const struct sample *now, const struct sample *before);
/* @pending may be NULL. */
void show_loop(struct output *out, const struct loop_info *info,
	       const struct loop_pending *pending);

struct json_object;

/* @pending, if not NULL, is that of the only loop in @sample. */
void show_json(struct output *out, enum format format, const struct sample *sample,
	       const struct loop_pending *pending);
void json_add_identity(struct json_object *object, const struct loop_info *info);
void json_add_item(struct json_object *parent, const char *key, const struct evsched_event *item);

/* Follows the alerts of @loop, or with NULL of all. Returns an exit status. */
int follow_alerts(struct output *out, enum format format, struct loop_info *loop);

#endif
