/* SPDX-License-Identifier: GPL-2.0 */
/* What an experiment measured, and its JSON file. docs/workloads.md describes the format. */
#ifndef REPORT_RESULT_RESULT_H
#define REPORT_RESULT_RESULT_H

#include <evsched.h>

#include "trace/hist.h"
#include "util/message.h"
#include "util/output.h"

#define RESULT_FORMAT	  "evsched-result"
#define RESULT_VERSION	  2
#define RESULT_POINTS_MAX 256

enum scope {
	SCOPE_LABEL,
	SCOPE_LOOP,
	SCOPE_HOG,
	SCOPES
};

/* What a row holds: first its histograms, then its sums. */
enum measure {
	MEASURE_WAIT,
	MEASURE_RUN,
	MEASURE_WAITING_AGE,
	MEASURE_SEND_LAG,
	MEASURE_FRAME_TIME,
	MEASURE_HISTS,

	MEASURE_RAN = MEASURE_HISTS,
	MEASURE_REFUSED,
	MEASURE_CANCELLED,
	MEASURE_MERGED,
	MEASURE_MISSED,
	MEASURE_LATE,
	MEASURE_WAITING,
	MEASURE_UNSENT,
	MEASURE_FRAMES,
	MEASURE_MISSED_FRAMES,
	MEASURE_CALLBACKS,
	MEASURE_BUSY,
	MEASURE_CPU,
	MEASURES
};

struct measure_info {
	const char *name;
	enum scope scope;
	bool is_time;
};

extern const struct measure_info measures[MEASURES];
extern const char *const scope_names[SCOPES];

/* A label, a loop or a hog. Both arrays go by &enum measure. */
struct row {
	char name[EVSCHED_LABEL_SIZE];
	enum scope scope;
	struct hist hists[MEASURE_HISTS];
	uint64_t sums[MEASURES];
};

/* One run, or several pooled. */
struct figures {
	uint64_t seed;
	uint64_t duration;
	struct row *rows;
	size_t nr_rows;
};

/* The runs of one workload. @value is that of the swept key, or NULL. */
struct point {
	char *value;
	struct json_object *workload;
	struct figures total;
	struct figures *runs;
	size_t nr_runs;
};

/* @sweep is the swept key; without one there is a single point. All zero is empty. */
struct result {
	char *name;
	char *sweep;
	struct json_object *environment;
	bool interrupted;
	struct point *points;
	size_t nr_points;
};

/* Each of these three may move what it added before. */
struct row *figures_add(struct figures *figures, enum scope scope, const char *name);
struct point *result_add_point(struct result *result, const char *value,
			       struct json_object *workload);
/* Takes over @run, and adds it to the point's total. */
void point_add_run(struct point *point, struct figures *run);

/* A name in another letter case will do if there is no exact one. */
struct row *figures_find(const struct figures *figures, enum scope scope, const char *name);
const struct point *result_find_point(const struct result *result, const char *value);

void figures_free(struct figures *figures);
void result_free(struct result *result);

struct json_object *result_to_json(const struct result *result);
/* Returns 0, or -EINVAL with the cause in @error. Call result_free() either way. */
int result_parse(struct result *result, const char *text, size_t size, struct error *error);

#endif
