/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The buckets of evsched's log-linear histogram, for BPF and user space alike. Values below 128
 * have a bucket each. Above that, each power of two is a row of 64 equal buckets, so that no
 * bucket is wider than 1/64 of the values in it. Every 64-bit value has a bucket.
 */
#ifndef EVSCHED_BUCKET_H
#define EVSCHED_BUCKET_H

#include <linux/types.h>

#define BUCKET_BITS 6
#define BUCKET_ROW  (1U << BUCKET_BITS)
#define BUCKET_ROWS (64 - BUCKET_BITS + 1)
#define BUCKETS	    (BUCKET_ROWS * BUCKET_ROW)

/*
 * BPF cannot count leading zeros, so this searches for the row. The empty asm keeps each step one
 * branch: as a select, which BPF also lacks, it costs three times as much.
 */
static inline __attribute__((always_inline)) __u64 bucket_of(__u64 value)
{
	__u64 first = 0;

#define BUCKET_DROP(bits)                                   \
	do {                                                \
		if (value >= (__u64)BUCKET_ROW << (bits)) { \
			value >>= (bits);                   \
			first += BUCKET_ROW * (bits);       \
			asm volatile("" : "+r"(value));     \
		}                                           \
	} while (0)

	/* Most times are under 4 ms, and need not try the long steps. */
	if (value >= (__u64)BUCKET_ROW << 16) {
		BUCKET_DROP(32);
		BUCKET_DROP(16);
	}
	BUCKET_DROP(8);
	BUCKET_DROP(4);
	BUCKET_DROP(2);
	BUCKET_DROP(1);
#undef BUCKET_DROP
	return first + value;
}

/* The base-2 logarithm of a bucket's width. */
static inline unsigned int bucket_shift(unsigned int bucket)
{
	return bucket < BUCKET_ROW ? 0 : bucket / BUCKET_ROW - 1;
}

/* The least value in a bucket. */
static inline __u64 bucket_low(unsigned int bucket)
{
	return (__u64)(bucket - bucket_shift(bucket) * BUCKET_ROW) << bucket_shift(bucket);
}

/* The greatest value in a bucket. */
static inline __u64 bucket_high(unsigned int bucket)
{
	return bucket_low(bucket) + ((1ULL << bucket_shift(bucket)) - 1);
}

struct beats {
	__u64 count;
	__u64 shortest;
	__u64 sum;
};

/* Of the waits @longest, @longest - @period and so on, those that share the bucket of the first. */
static inline __attribute__((always_inline)) struct beats beats_in_bucket(__u64 longest,
									  __u64 period)
{
	const __u64 steps = (longest - bucket_low(bucket_of(longest))) / period;
	const __u64 shortest = longest - steps * period;

	return (struct beats){ steps + 1, shortest,
			       (steps + 1) * shortest + steps * (steps + 1) / 2 * period };
}

#endif
