// SPDX-License-Identifier: GPL-2.0
/* A thread that does nothing but block on a timerfd: the least that a frame clock can cost. */
#include "../workloads.h"

static void frame_p99(void)
{
	uint64_t vsync = now() + FRAME_PERIOD, beats;
	const int fd = grid_timerfd(vsync, FRAME_PERIOD, 0);

	for (bool more = true; more; vsync += beats * FRAME_PERIOD) {
		need(read(fd, &beats, sizeof(beats)) == sizeof(beats));
		more = frame_shown(now(), vsync);
	}
}

const struct row rows[] = {
	{ "frame-p99", frame_p99 },
	{},
};
