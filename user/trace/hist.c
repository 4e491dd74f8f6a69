// SPDX-License-Identifier: GPL-2.0
#include "hist.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "event.h"
#include "util/json.h"
#include "util/numbers.h"
#include "util/units.h"

#define BAR_LINES 20
#define BAR_WIDTH 40

void hist_add_totals(struct hist *hist, uint64_t count, uint64_t sum, uint64_t min, uint64_t max)
{
	if (!count)
		return;
	if (!hist->count || min < hist->min)
		hist->min = min;
	if (max > hist->max)
		hist->max = max;
	if (__builtin_add_overflow(hist->sum, sum, &hist->sum))
		hist->sum = UINT64_MAX;
	hist->count += count;
}

void hist_add_bucket(struct hist *hist, unsigned int bucket, uint64_t count)
{
	uint64_t **row = &hist->rows[bucket / BUCKET_ROW];

	if (!count)
		return;
	if (!*row)
		*row = must(calloc(BUCKET_ROW, sizeof(**row)));
	(*row)[bucket % BUCKET_ROW] += count;
}

void hist_add(struct hist *hist, uint64_t ns)
{
	hist_add_totals(hist, 1, ns, ns, ns);
	hist_add_bucket(hist, bucket_of(ns), 1);
}

void hist_add_missed(struct hist *hist, uint64_t wait, uint64_t period, uint64_t most)
{
	uint64_t left = period ? min_u64(most, wait / period) : 0;
	uint64_t longest = left ? wait % period + (left - 1) * period : 0;

	while (left) {
		const struct beats beats = beats_in_bucket(longest, period);

		hist_add_totals(hist, beats.count, beats.sum, beats.shortest, longest);
		hist_add_bucket(hist, bucket_of(longest), beats.count);
		left -= beats.count;
		longest = beats.shortest - period;
	}
}

void hist_merge(struct hist *into, const struct hist *from)
{
	hist_add_totals(into, from->count, from->sum, from->min, from->max);
	for (unsigned int i = bucket_of(from->min); i <= bucket_of(from->max); i++)
		hist_add_bucket(into, i, hist_bucket(from, i));
}

void hist_free(struct hist *hist)
{
	for (unsigned int row = 0; row < BUCKET_ROWS; row++)
		free(hist->rows[row]);
	memset(hist, 0, sizeof(*hist));
}

uint64_t hist_mean(const struct hist *hist)
{
	return hist->count ? hist->sum / hist->count : 0;
}

/* The nearest-rank percentile: the middle of its bucket, or the exact value at either end. */
uint64_t hist_percentile(const struct hist *hist, double percent)
{
	/* Whole parts per billion, since 99.9% of 1000 is more than 999 in floating point. */
	const uint64_t billion = 1000000000, share = llround(percent * 1e7);
	uint64_t rank = hist->count / billion * share +
			(hist->count % billion * share + billion - 1) / billion;
	unsigned int bucket = bucket_of(hist->min);
	uint64_t middle;

	if (rank >= hist->count)
		return hist->max;
	if (rank <= 1)
		return hist->min;
	for (; bucket < BUCKETS - 1 && rank > hist_bucket(hist, bucket); bucket++)
		rank -= hist_bucket(hist, bucket);
	middle = bucket_low(bucket) + (bucket_high(bucket) - bucket_low(bucket)) / 2;
	return middle < hist->min ? hist->min : middle > hist->max ? hist->max : middle;
}

/* Keeps the buckets on one line of an indented document, where each would take five. */
static int print_buckets(struct json_object *buckets, struct printbuf *text,
			 int level __attribute__((unused)), int flags __attribute__((unused)))
{
	if (sprintbuf(text, "[") < 0)
		return -1;
	for (size_t i = 0; i < json_object_array_length(buckets); i++) {
		struct json_object *json = json_object_array_get_idx(buckets, i);
		const char *bucket = json_object_to_json_string_ext(json, JSON_C_TO_STRING_PLAIN);

		if (!bucket || sprintbuf(text, "%s%s", i ? "," : "", bucket) < 0)
			return -1;
	}
	return sprintbuf(text, "]");
}

struct json_object *hist_to_json(const struct hist *hist)
{
	struct json_object *json = must(json_object_new_object());
	struct json_object *buckets;

	json_add_u64(json, "count", hist->count);
	json_add_u64(json, "sum_ns", hist->sum);
	json_add_u64(json, "min_ns", hist->min);
	json_add_u64(json, "mean_ns", hist_mean(hist));
	json_add_u64(json, "p50_ns", hist_percentile(hist, 50));
	json_add_u64(json, "p90_ns", hist_percentile(hist, 90));
	json_add_u64(json, "p99_ns", hist_percentile(hist, 99));
	json_add_u64(json, "p999_ns", hist_percentile(hist, 99.9));
	json_add_u64(json, "max_ns", hist->max);
	buckets = json_add_array(json, "buckets");
	json_object_set_serializer(buckets, print_buckets, NULL, NULL);
	for (unsigned int i = bucket_of(hist->min); i <= bucket_of(hist->max); i++) {
		struct json_object *bucket;

		if (!hist_bucket(hist, i))
			continue;
		bucket = json_add_array(buckets, NULL);
		json_add_u64(bucket, NULL, bucket_low(i));
		json_add_u64(bucket, NULL, bucket_high(i));
		json_add_u64(bucket, NULL, hist_bucket(hist, i));
	}
	return json;
}

static bool read_u64(const struct json_object *json, uint64_t *value)
{
	if (!json_object_is_type(json, json_type_int) || json_object_get_int64(json) < 0)
		return false;
	*value = json_object_get_uint64(json);
	return true;
}

static const char *read_buckets(struct hist *hist, const struct json_object *buckets)
{
	uint64_t left = hist->count;

	if (!json_object_is_type(buckets, json_type_array))
		return "it has no array 'buckets'";
	for (size_t i = 0; i < json_object_array_length(buckets); i++) {
		const struct json_object *entry = json_object_array_get_idx(buckets, i);
		uint64_t low, high, count;
		unsigned int bucket;

		if (!json_object_is_type(entry, json_type_array) ||
		    !read_u64(json_object_array_get_idx(entry, 0), &low) ||
		    !read_u64(json_object_array_get_idx(entry, 1), &high) ||
		    !read_u64(json_object_array_get_idx(entry, 2), &count))
			return "a bucket is not three whole numbers";
		bucket = bucket_of(low);
		if (low != bucket_low(bucket) || high != bucket_high(bucket))
			return "a bucket has bounds that evsched does not use";
		if (high < hist->min || low > hist->max)
			return "a bucket lies outside 'min_ns' and 'max_ns'";
		if (count > left)
			return "its buckets hold more samples than 'count'";
		left -= count;
		hist_add_bucket(hist, bucket, count);
	}
	return left ? "its buckets hold fewer samples than 'count'" : NULL;
}

const char *hist_from_json(struct hist *hist, const struct json_object *json)
{
	struct hist saved = {};
	const char *fault;

	if (!json_object_is_type(json, json_type_object) ||
	    !read_u64(json_object_object_get(json, "count"), &saved.count) ||
	    !read_u64(json_object_object_get(json, "sum_ns"), &saved.sum) ||
	    !read_u64(json_object_object_get(json, "min_ns"), &saved.min) ||
	    !read_u64(json_object_object_get(json, "max_ns"), &saved.max))
		return "it needs the whole numbers 'count', 'sum_ns', 'min_ns' and 'max_ns'";
	if (saved.min > saved.max)
		return "'min_ns' is above 'max_ns'";
	if (saved.count > UINT64_MAX - hist->count)
		return "it has too many samples";
	fault = read_buckets(&saved, json_object_object_get(json, "buckets"));
	if (!fault)
		hist_merge(hist, &saved);
	hist_free(&saved);
	return fault;
}

void times_add_wait(struct times *times, const struct evsched_event *event, uint64_t period)
{
	const uint64_t wait = time_between(event->due, event_start(event));

	hist_add(&times->wait, wait);
	/* Without the post, all that is known of the period is that so many fit into the wait. */
	if (event->missed && (event->flags & EVSCHED_F_INTERVAL))
		hist_add_missed(&times->wait, wait, period ?: wait / event->missed, event->missed);
}

void times_add(struct times *times, const struct evsched_event *end, uint64_t period)
{
	times_add_wait(times, end, period);
	hist_add(&times->run, end->value);
}

void times_free(struct times *times)
{
	hist_free(&times->wait);
	hist_free(&times->run);
}

void json_add_times(struct json_object *object, const struct times *times)
{
	json_add(object, "wait", hist_to_json(&times->wait));
	json_add(object, "run", hist_to_json(&times->run));
}

void hist_print_heading(FILE *out)
{
	fprintf(out, " %9s %7s %7s %7s %7s %7s", "count", "mean", "p50", "p90", "p99", "max");
}

void hist_print_columns(FILE *out, const struct hist *hist)
{
	const uint64_t times[] = { hist_mean(hist), hist_percentile(hist, 50),
				   hist_percentile(hist, 90), hist_percentile(hist, 99),
				   hist->max };

	fprintf(out, " %9" PRIu64, hist->count);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		fprintf(out, " %7s", hist->count ? time_text(times[i]).text : "-");
}

void hist_print_bars(FILE *out, const struct hist *hist)
{
	static const char bar[BAR_WIDTH + 1] = "########################################";
	const unsigned int first = bucket_of(hist->min), last = bucket_of(hist->max);
	uint64_t lines[BAR_LINES] = {}, most = 0;
	unsigned int step = 1;

	if (!hist->count)
		return;
	/* A line is a power of two of buckets, so that its bounds are the same in each print. */
	while (last / step - first / step >= BAR_LINES)
		step *= 2;
	for (unsigned int i = first; i <= last; i++) {
		uint64_t *line = &lines[i / step - first / step];

		*line += hist_bucket(hist, i);
		if (*line > most)
			most = *line;
	}
	for (unsigned int i = first / step; i <= last / step; i++) {
		const uint64_t count = lines[i - first / step];
		const unsigned int top = i * step + step < BUCKETS ? i * step + step : BUCKETS;
		const int length = ceil((double)count / most * BAR_WIDTH);

		/* One line of dots stands for a run of empty ones. */
		if (!count) {
			if (i > first / step && lines[i - first / step - 1])
				fprintf(out, "  %10s\n", "..");
			continue;
		}
		fprintf(out, "  %7s .. %-7s %9" PRIu64 " |%.*s\n",
			time_text(bucket_low(i * step)).text, time_text(bucket_high(top - 1)).text,
			count, length, bar);
	}
}
