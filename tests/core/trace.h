/* SPDX-License-Identifier: GPL-2.0 */
/* All that a program saw while it ran. Items go by number, since ids differ between engines. */
#ifndef CORE_TRACE_H
#define CORE_TRACE_H

#include "program.h"

#define MAX_LINES 65536

enum line_type {
	LINE_ANSWER,
	LINE_START,
	LINE_HOOK,
	LINE_RESULTS,
	LINE_FAULT
};

struct line {
	enum line_type type;
	const char *what; /* the call that answered, or the fault */
	unsigned int item;
	int64_t answer;
	union {
		struct evsched_call call; /* with numbers for ids */
		struct evsched_results results;
	};
};

struct trace {
	size_t count;
	size_t callbacks;
	bool blocked;
	struct line lines[MAX_LINES];
};

/* The model must have run the program last, as a subject that is alike. */
void execute(const struct program *program, const struct subject *subject, struct trace *trace);

/* Ends the execution under way with a fault. For signal handlers. */
void execute_abort(void);

/* Runs the model in the place of @subject, and returns how many callbacks it ran. */
size_t expect(const struct code *code, const struct subject *subject);

/* Unless 0, SIGALRM is raised once a subject has taken so many seconds. */
extern unsigned int patience;

/* Whether @subject behaves as the model did in the last expect() of one that is alike. */
bool agrees(const struct subject *subject);

/* Shrinks a program on which @subject differs from the model, and prints it with both traces. */
void explain(struct code *code, const struct subject *subject, FILE *out);

#endif
