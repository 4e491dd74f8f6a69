/* SPDX-License-Identifier: GPL-2.0 */
/* The one histogram of times. bpf/bucket.h has its buckets, which the probe uses too. */
#ifndef TRACE_HIST_H
#define TRACE_HIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "../../bpf/bucket.h"

struct evsched_event;
struct json_object;

/*
 * All zero is empty. Everything but the percentiles is exact. A row of buckets is allocated on
 * first use, so a histogram takes 0.5 KiB and as much again for each power of two that it spans.
 */
struct hist {
	uint64_t count;
	uint64_t sum; /* saturates */
	uint64_t min;
	uint64_t max;
	uint64_t *rows[BUCKET_ROWS];
};

void hist_add(struct hist *hist, uint64_t ns);
/*
 * An interval has waited for @wait. Each beat that it missed meanwhile has waited from its own due
 * time. Adds the latest of those, @most at most.
 */
void hist_add_missed(struct hist *hist, uint64_t wait, uint64_t period, uint64_t most);
void hist_merge(struct hist *into, const struct hist *from);

/* Adds samples that were counted elsewhere: first their totals, then each of their buckets. */
void hist_add_totals(struct hist *hist, uint64_t count, uint64_t sum, uint64_t min, uint64_t max);
void hist_add_bucket(struct hist *hist, unsigned int bucket, uint64_t count);

/* Releases the rows and leaves the histogram empty, ready for use. */
void hist_free(struct hist *hist);

/* The samples in one of the BUCKETS buckets. */
static inline uint64_t hist_bucket(const struct hist *hist, unsigned int bucket)
{
	const uint64_t *row = hist->rows[bucket / BUCKET_ROW];

	return row ? row[bucket % BUCKET_ROW] : 0;
}

/* Both give 0 for an empty histogram. @percent is 0 to 100; the result is within 0.8%. */
uint64_t hist_mean(const struct hist *hist);
uint64_t hist_percentile(const struct hist *hist, double percent);

/*
 * {"count", "sum_ns", "min_ns", "mean_ns", "p50_ns", "p90_ns", "p99_ns", "p999_ns", "max_ns",
 *  "buckets": [[least ns, greatest ns, count], ...]}, with only the buckets that are in use.
 */
struct json_object *hist_to_json(const struct hist *hist);

/* Adds a saved histogram to @hist. Returns NULL, or what is wrong with it, and then adds nothing. */
const char *hist_from_json(struct hist *hist, const struct json_object *json);

/* Of some callbacks. All zero is empty. */
struct times {
	struct hist wait;
	struct hist run;
};

/* Adds the callback or the turn that @end ends, and its missed beats. @period may be 0. */
void times_add(struct times *times, const struct evsched_event *end, uint64_t period);
/* The same without the run time, for a start too. */
void times_add_wait(struct times *times, const struct evsched_event *event, uint64_t period);
void times_free(struct times *times);
/* Adds the members "wait" and "run". */
void json_add_times(struct json_object *object, const struct times *times);

/* The columns "count mean p50 p90 p99 max" of a table, each after a space, with no newline. */
void hist_print_heading(FILE *out);
void hist_print_columns(FILE *out, const struct hist *hist);

/* The distribution as at most about 20 lines of bars. */
void hist_print_bars(FILE *out, const struct hist *hist);

#endif
