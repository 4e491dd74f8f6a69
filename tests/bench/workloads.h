/* SPDX-License-Identifier: GPL-2.0 */
/* The sizes and callback bodies of the rows, so that every side does the same work. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <sys/socket.h>
#include <unistd.h>

#include "harness.h"

/* Callbacks in a round. Each is a multiple of 4 * BURST. */
#define CHAIN_COUNT	 10240
#define RECORDED_COUNT	 102400
#define JOB_COUNT	 102400
#define BURST_COUNT	 20480
#define STREAM_COUNT	 25600
#define SENDERS_COUNT	 102400
#define ROUND_TRIP_COUNT 2048
#define REARM_COUNT	 51200
#define HOP_COUNT	 8192

#define BURST	   64 /* also the size of a batch, and the rearmed timers in a turn */
#define PRIORITIES 3

/* What a peer's sender writes for one item. */
struct message {
	uint64_t callback;
	uint64_t number;
};

/* ran_number() as a real call, for peers that hand over data and have no callbacks of their own. */
bool deliver(uint64_t number);

static inline uint64_t random64(void)
{
	static uint64_t state = 0x9e3779b97f4a7c15;

	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}

static inline uint32_t random_below(uint32_t limit)
{
	return (random64() >> 32) * limit >> 32;
}

#define TIMERS 1000000

/* timer-rearm: which timer, and a delay in microseconds so long that none fires. */
struct rearm {
	uint32_t index;
	uint32_t delay_us;
};

static inline struct rearm next_rearm(void)
{
	const uint64_t bits = random64();

	return (struct rearm){ .index = (bits >> 32) * TIMERS >> 32,
			       .delay_us = 1000000000 + (bits & 0x3ffffff) };
}

/* timer-fire: all are due before the cheapest side has armed them, so that no side sleeps. */
static inline uint32_t next_fire_us(void)
{
	return random_below(50000);
}

/* timer-bytes: reports what TIMERS timers, which @arm allocates and arms, take each. */
void measure_timer_bytes(void (*arm)(void));

#define FLOOD_TASKS  1000
#define FLOOD_WORK   (20 * USEC)
#define FLOOD_PERIOD MSEC

/* @run starts an urgent timer for @first_beat, and runs the tasks until flood_task() says no. */
typedef void (*flood_fn)(uint64_t first_beat);

/* Reports flood and flood-p99: a body is timed, so interrupts that land in it are not counted. */
void measure_flood(flood_fn run);
/* Reports flood-total: a body is a fixed number of instructions, and all else is counted. */
void measure_flood_total(flood_fn run);

/* The body of background task number @task. Tells whether to go on. */
bool flood_task(uint32_t task);
/* For peers, which run one task a turn from a plain queue: runs the oldest and queues it again. */
bool flood_turn(void);
/* The body of the urgent timer. Returns when it is next due. */
uint64_t flood_beat(void);

/* A timerfd that fires at @first and then every @period. */
int grid_timerfd(uint64_t first, uint64_t period, int flags);

static inline void drain_timerfd(int fd)
{
	uint64_t beats;

	need(read(fd, &beats, sizeof(beats)) == sizeof(beats));
}

#define FRAME_PERIOD 16666667ULL

/* frame-p99: notes a frame that was due at @vsync, and ran at @time. Reports after the last. */
bool frame_shown(uint64_t time, uint64_t vsync);

#define HOP_PAIRS  1000
#define HOP_ACTIVE 100

/* Bytes are written to [1] and read from [0]. */
extern int hop_pairs[HOP_PAIRS][2];

/* Makes the sockets and puts the bytes in. They keep circling from one round to the next. */
void hop_prepare(int flags);

static inline uint32_t hop_after(uint32_t pair)
{
	return pair + 1 < HOP_PAIRS ? pair + 1 : 0;
}

/* Passes the byte on. A loop that cannot stop in mid-turn leaves the other bytes where they are. */
static inline bool hop(uint32_t pair)
{
	char byte;

	if (!tally.left)
		return false;
	need(recv(hop_pairs[pair][0], &byte, 1, 0) == 1);
	need(send(hop_pairs[hop_after(pair)][1], &byte, 1, 0) == 1);
	return ran();
}

#define READY_FILES 6000
/* Whole turns, in the warm-up too, so that few callbacks go uncounted. */
#define READY_COUNT (8 * READY_FILES)

/* A new socket that stays readable and writable. Two calls give the ends of one pair. */
int ready_socket(void);

/* Counts a ready file's callback, unless the round has ended in mid-turn. */
static inline bool file_ready(void)
{
	return tally.left && ran();
}

#endif
