/* SPDX-License-Identifier: GPL-2.0 */
/* What the scheduler probe shares with its loader. */
#ifndef EVSCHED_OFFCPU_H
#define EVSCHED_OFFCPU_H

#include <linux/types.h>

#define OFFCPU_COMM_SIZE 16

enum offcpu_state {
	OFFCPU_UNKNOWN, /* the scheduler has not touched the thread since the probe was attached */
	OFFCPU_RUNNING,
	OFFCPU_RUNNABLE,
	OFFCPU_ASLEEP
};

/**
 * struct offcpu_record - a stretch of time that the loop's thread spent in one state
 * @from: its start, on the initial namespace's CLOCK_MONOTONIC
 * @to: its end
 * @state: OFFCPU_RUNNABLE or OFFCPU_ASLEEP; OFFCPU_RUNNING announces that a thread is followed
 * @cpu: the CPU that a runnable thread waited for
 * @pid: the process that held it; 0 if the CPU was idle or the holder is not known
 * @lost: records that were lost before this one, since the probe was attached
 * @comm: the name of the thread that held it
 */
struct offcpu_record {
	__u64 from;
	__u64 to;
	__u32 state;
	__u32 cpu;
	__u32 pid;
	__u32 lost;
	char comm[OFFCPU_COMM_SIZE];
};

#endif
