// SPDX-License-Identifier: GPL-2.0
#include <json-c/json.h>
#include <kselftest_harness.h>
#include <math.h>

#include "trace/hist.h"

#define SAMPLES 5000

static int compare_u64(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* Spread evenly over the powers of two up to about a day. */
static uint64_t random_time(unsigned short seed[3])
{
	return exp2(46 * erand48(seed));
}

static bool same_json(const struct hist *a, const struct hist *b)
{
	struct json_object *x = hist_to_json(a), *y = hist_to_json(b);
	const bool same = json_object_equal(x, y);

	json_object_put(x);
	json_object_put(y);
	return same;
}

static const char *read_text(struct hist *hist, const char *text)
{
	struct json_object *json = json_tokener_parse(text);
	const char *fault = hist_from_json(hist, json);

	json_object_put(json);
	return fault;
}

TEST(buckets_tile_all_values_within_two_percent)
{
	EXPECT_EQ(0, bucket_low(0));
	EXPECT_EQ(UINT64_MAX, bucket_high(BUCKETS - 1));
	for (unsigned int i = 0; i < BUCKETS; i++) {
		ASSERT_EQ(i, bucket_of(bucket_low(i)));
		ASSERT_EQ(i, bucket_of(bucket_high(i)));
		ASSERT_LE(bucket_high(i) - bucket_low(i), bucket_low(i) / 50);
		ASSERT_TRUE(i == 0 || bucket_low(i) == bucket_high(i - 1) + 1);
	}
}

TEST(percentiles_agree_with_sorting)
{
	static uint64_t samples[SAMPLES];
	unsigned short seed[3] = { 1 };
	struct hist hist = {};
	uint64_t sum = 0;

	for (int i = 0; i < SAMPLES; i++) {
		samples[i] = random_time(seed);
		sum += samples[i];
		hist_add(&hist, samples[i]);
	}
	qsort(samples, SAMPLES, sizeof(*samples), compare_u64);
	EXPECT_EQ(SAMPLES, hist.count);
	EXPECT_EQ(sum / SAMPLES, hist_mean(&hist));
	EXPECT_EQ(samples[0], hist_percentile(&hist, 0));
	EXPECT_EQ(samples[SAMPLES - 1], hist_percentile(&hist, 100));
	for (int permille = 1; permille < 1000; permille++) {
		const int rank = SAMPLES * permille / 1000;
		const double exact = samples[rank - 1];

		ASSERT_TRUE(fabs(hist_percentile(&hist, permille / 10.0) - exact) <= exact * 0.008);
	}
	hist_free(&hist);
}

TEST(one_outlier_in_a_thousand_is_above_p999)
{
	struct hist hist = {};

	for (int i = 0; i < 999; i++)
		hist_add(&hist, 100);
	hist_add(&hist, 20000000);
	EXPECT_EQ(100, hist_percentile(&hist, 99.9));
	EXPECT_EQ(20000000, hist_percentile(&hist, 99.91));
	hist_free(&hist);
}

TEST(equal_samples_read_exactly)
{
	struct hist hist = {};

	EXPECT_EQ(0, hist_percentile(&hist, 50));
	EXPECT_EQ(0, hist_mean(&hist));
	for (int i = 0; i < 10; i++)
		hist_add(&hist, 20000001);
	EXPECT_EQ(20000001, hist_percentile(&hist, 50));
	hist_free(&hist);
}

TEST(the_sum_saturates)
{
	struct hist hist = {};

	hist_add(&hist, UINT64_MAX);
	hist_add(&hist, 2);
	EXPECT_EQ(UINT64_MAX, hist.sum);
	EXPECT_EQ(UINT64_MAX, hist.max);
	hist_free(&hist);
}

TEST(merging_and_saving_lose_nothing)
{
	struct hist whole = {}, parts[3] = {}, merged = {}, loaded = {};
	unsigned short seed[3] = { 2 };

	/* The last part stays empty. */
	for (int i = 0; i < SAMPLES; i++) {
		const uint64_t time = 1000 + random_time(seed);

		hist_add(&whole, time);
		hist_add(&parts[i % 2], time);
	}
	for (int i = 0; i < 3; i++) {
		struct json_object *json = hist_to_json(&parts[i]);

		hist_merge(&merged, &parts[i]);
		EXPECT_EQ(NULL, read_text(&loaded, json_object_to_json_string(json)));
		json_object_put(json);
		hist_free(&parts[i]);
	}
	EXPECT_TRUE(same_json(&whole, &merged));
	EXPECT_TRUE(same_json(&whole, &loaded));
	hist_free(&whole);
	hist_free(&merged);
	hist_free(&loaded);
}

#define SAVED(count, min, buckets)                                                          \
	"{\"count\": " #count ", \"sum_ns\": 1005, \"min_ns\": " #min ", \"max_ns\": 1000," \
	" \"buckets\": " buckets "}"

TEST(a_saved_histogram_still_opens)
{
	struct hist hist = {};

	EXPECT_EQ(NULL, read_text(&hist, SAVED(2, 5, "[[5, 5, 1], [1000, 1007, 1]]")));
	EXPECT_EQ(502, hist_mean(&hist));
	EXPECT_EQ(1, hist_bucket(&hist, bucket_of(1000)));
	hist_free(&hist);
}

TEST(a_damaged_histogram_is_refused_whole)
{
	static const char *const damaged[][2] = {
		{ "[]", "whole numbers" },
		{ "{\"count\": 1}", "whole numbers" },
		{ SAVED(-2, 5, "[]"), "whole numbers" },
		{ SAVED(2.5, 5, "[]"), "whole numbers" },
		{ SAVED(2, 2000, "[]"), "is above" },
		{ SAVED(2, 5, "7"), "no array" },
		{ SAVED(2, 5, "[[5, 5, 1], 7]"), "not three" },
		{ SAVED(2, 5, "[[5, 5, 1], [1000, 1007]]"), "not three" },
		{ SAVED(2, 5, "[[5, 5, 1], [1000, 1023, 1]]"), "bounds" },
		{ SAVED(2, 5, "[[4, 4, 1], [1000, 1007, 1]]"), "outside" },
		{ SAVED(2, 5, "[[5, 5, 1], [1000, 1007, 2]]"), "more samples" },
		{ SAVED(2, 5, "[[5, 5, 1]]"), "fewer samples" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(damaged); i++) {
		struct hist hist = {};

		EXPECT_NE(NULL, strstr(read_text(&hist, damaged[i][0]) ?: "", damaged[i][1]))
		TH_LOG("%s", damaged[i][0]);
		EXPECT_EQ(0, hist.count);
	}
}

TEST(bars_show_every_sample_on_a_screen)
{
	unsigned short seed[3] = { 3 };
	unsigned long lines = 0, shown = 0, count;
	struct hist hist = {};
	FILE *file = tmpfile();
	char line[128];

	ASSERT_NE(NULL, file);
	hist_add(&hist, 0);
	hist_add(&hist, UINT64_MAX);
	for (int i = 0; i < SAMPLES; i++)
		hist_add(&hist, random_time(seed));
	hist_print_bars(file, &hist);
	fseek(file, 0, SEEK_SET);
	for (; fgets(line, sizeof(line), file); lines++)
		if (sscanf(line, "%*s .. %*s %lu", &count) == 1)
			shown += count;
	EXPECT_LE(lines, 20);
	EXPECT_EQ(hist.count, shown);
	hist_free(&hist);
	fclose(file);
}

TEST_HARNESS_MAIN
