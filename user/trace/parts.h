/* SPDX-License-Identifier: GPL-2.0 */
/* What a thread was doing during one share of a wait, and where in its code, in bounded memory. */
#ifndef TRACE_PARTS_H
#define TRACE_PARTS_H

#include "names.h"
#include "util/words.h"

/* The state of time about which the scheduler's events say nothing. */
#define PART_UNSPLIT TRACE_STATES
/* So many small shares, or small holders of the CPU, are still listed one by one. */
#define SMALL_LISTED 3

/**
 * struct part - time in one state, for one reason, at one place
 * @ns: the time
 * @samples: for time on the CPU, the samples that say what it was spent on
 * @state: &enum trace_state, or PART_UNSPLIT
 * @name: the command that held the CPU or ended the sleep, or the interrupt; may be empty
 * @pid: that command's process; 0 if it is not known, or there were several
 * @tid: likewise, its thread
 * @several: there were several processes
 * @threads: it stands for several threads
 * @commands: if small holders are summed, how many; @name is then the largest
 * @largest_ns: its time
 * @call: the system call of a sleep. Like the next three, it may be NULL.
 * @file: the file or socket of that call
 * @cgroup: the holder's cgroup, or the one that is throttled
 * @stack: where the thread was
 */
struct part {
	uint64_t ns;
	uint64_t samples;
	unsigned int state;
	char name[EVSCHED_LABEL_SIZE];
	uint32_t pid;
	uint32_t tid;
	bool several;
	bool threads;
	uint64_t commands;
	uint64_t largest_ns;
	const char *call;
	const char *file;
	const char *cgroup;
	struct call *stack;
};

/* All zero is empty. */
struct parts {
	struct part *list;
	size_t count;
};

/* The part, so far without time, that a TRACE_EV_OFF_CPU or a TRACE_EV_SAMPLE adds to. */
struct part part_of(const struct evsched_event *event, const struct notes *notes,
		    struct names *names);

void parts_add(struct parts *parts, const struct part *part);
/* Leaves @from empty. */
void parts_merge(struct parts *into, struct parts *from);

/*
 * Divides the time on the CPU as the samples say, unless it is @unsplit. Then gathers like stacks,
 * sums holders with less than @small each, and sorts by falling time.
 */
void parts_settle(struct parts *parts, uint64_t small, bool unsplit);
void parts_free(struct parts *parts);

/* "asleep in read on tcp to :5432", without the stack. It is not escaped. */
struct part_words {
	char text[640];
};

struct part_words part_words(const struct part *part);
/* Its stack, without the C library's wrapper of a system call that the words have named. */
struct stack_words part_place(const struct part *part);

/* "node (pid 812)", with the thread unless that is the main one or 0. */
struct phrase thread_words(const char *name, uint32_t pid, uint64_t tid);

#endif
