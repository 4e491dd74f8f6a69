// SPDX-License-Identifier: GPL-2.0
#include "workloads.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#define FLOOD_WARM_UP FLOOD_TASKS
#define FLOOD_COUNT   (30 * FLOOD_TASKS)
#define FLOOD_BEATS   4096
#define FRAMES	      300
#define SPARE_FILES   64

int hop_pairs[HOP_PAIRS][2];

static struct {
	uint64_t spins; /* the fixed length of a body, or 0 if the clock ends it */
	uint64_t start, end, inside;
	uint32_t done;
	uint32_t queue[1024], head, tail;
	uint64_t next_beat;
	uint64_t lateness[FLOOD_BEATS];
	uint32_t beats;
} flood;

bool deliver(uint64_t number)
{
	return ran_number(number);
}

void measure_timer_bytes(void (*arm)(void))
{
	const int64_t before = memory_in_use();

	arm();
	report(NULL, NULL, (double)(memory_in_use() - before) / TIMERS);
}

/* Returns how long it took. */
static inline uint64_t work_until(uint64_t start, uint64_t length)
{
	uint64_t spent;

	do
		spent = now() - start;
	while (spent < length);
	return spent;
}

bool flood_task(uint32_t task)
{
	/* Equal tasks that post themselves again take turns, unless one was lost or doubled. */
	need(task == flood.done % FLOOD_TASKS);
	if (flood.spins)
		spin(flood.spins);
	else
		flood.inside += work_until(now(), FLOOD_WORK);

	if (++flood.done == FLOOD_WARM_UP) {
		flood.inside = 0;
		flood.beats = 0;
		flood.start = now();
	} else if (flood.done == FLOOD_WARM_UP + FLOOD_COUNT) {
		flood.end = now();
	}
	return !flood.end;
}

bool flood_turn(void)
{
	const uint32_t task = flood.queue[flood.head++ % 1024];

	flood.queue[flood.tail++ % 1024] = task;
	return flood_task(task);
}

uint64_t flood_beat(void)
{
	const uint64_t time = now(), late = time - flood.next_beat;

	need(time >= flood.next_beat && flood.beats < FLOOD_BEATS);
	flood.lateness[flood.beats++] = late;
	flood.next_beat += (late / FLOOD_PERIOD + 1) * FLOOD_PERIOD;
	/* Otherwise the beats may keep in step with the bodies, and always meet the same part of one. */
	if (!flood.spins)
		flood.inside += work_until(time, random_below(FLOOD_WORK));
	return flood.next_beat;
}

/* Returns the time for each task. */
static double run_flood(flood_fn run)
{
	for (; flood.tail < FLOOD_TASKS; flood.tail++)
		flood.queue[flood.tail] = flood.tail;
	/* A whole microsecond, which is sd-event's unit. */
	flood.next_beat = (now() + 5 * FLOOD_PERIOD) / USEC * USEC;
	run(flood.next_beat);
	need(flood.done == FLOOD_WARM_UP + FLOOD_COUNT);
	/* On a real machine a busy neighbour can cost some beats. */
	need(flood.beats > FLOOD_COUNT * FLOOD_WORK / FLOOD_PERIOD / 2);
	return (double)(flood.end - flood.start) / FLOOD_COUNT;
}

void measure_flood(flood_fn run)
{
	const double each = run_flood(run);

	report("flood", NULL, each - (double)flood.inside / FLOOD_COUNT);
	report("flood-p99", NULL, percentile(flood.lateness, flood.beats, 99));
}

static double time_spin(uint64_t spins, uint32_t times)
{
	const uint64_t start = now();

	for (uint32_t i = 0; i < times; i++)
		spin(spins);
	return (double)(now() - start) / times;
}

void measure_flood_total(flood_fn run)
{
	double body;

	flood.spins = 10000 * FLOOD_WORK / time_spin(10000, 100);
	body = time_spin(flood.spins, FLOOD_COUNT / 2);
	report(NULL, NULL, run_flood(run) - body);
}

static struct timespec to_timespec(uint64_t ns)
{
	return (struct timespec){ .tv_sec = ns / SEC, .tv_nsec = ns % SEC };
}

int grid_timerfd(uint64_t first, uint64_t period, int flags)
{
	const struct itimerspec grid = { to_timespec(period), to_timespec(first) };
	const int fd = timerfd_create(CLOCK_MONOTONIC, flags);

	need(fd >= 0 && timerfd_settime(fd, TFD_TIMER_ABSTIME, &grid, NULL) == 0);
	return fd;
}

bool frame_shown(uint64_t time, uint64_t vsync)
{
	static uint64_t lateness[FRAMES];
	static uint32_t frames;

	need(time >= vsync);
	lateness[frames++] = time - vsync;
	if (frames == FRAMES)
		report(NULL, NULL, percentile(lateness, FRAMES, 99));
	return frames < FRAMES;
}

/* Root may pass the hard limit. */
static void allow_files(rlim_t count)
{
	struct rlimit files;

	need(getrlimit(RLIMIT_NOFILE, &files) == 0);
	if (files.rlim_max < count)
		files.rlim_max = count;
	files.rlim_cur = files.rlim_max;
	need(setrlimit(RLIMIT_NOFILE, &files) == 0);
}

int ready_socket(void)
{
	static unsigned int made;
	static int pair[2];

	/* The in-process engine takes a second descriptor for each watch. */
	if (!made)
		allow_files(2 * READY_FILES + SPARE_FILES);
	if (made % 2 == 0) {
		need(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair) == 0);
		need(write(pair[0], "x", 1) == 1 && write(pair[1], "x", 1) == 1);
	}
	return pair[made++ % 2];
}

void hop_prepare(int flags)
{
	allow_files(2 * HOP_PAIRS + SPARE_FILES);
	for (uint32_t i = 0; i < HOP_PAIRS; i++)
		need(socketpair(AF_UNIX, SOCK_STREAM | flags, 0, hop_pairs[i]) == 0);
	for (uint32_t i = 0; i < HOP_PAIRS; i += HOP_PAIRS / HOP_ACTIVE)
		need(write(hop_pairs[i][1], "x", 1) == 1);
}
