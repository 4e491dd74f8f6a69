/* SPDX-License-Identifier: GPL-2.0 */
/* --fail-if: conditions on a result that make the exit status 1. */
#ifndef REPORT_RESULT_GATE_H
#define REPORT_RESULT_GATE_H

#include <stdbool.h>

#include "util/message.h"

struct figures;
struct result;

/* A value_parser that adds one more condition; it ignores @value. */
int parse_gate(const char *text, void *value, struct error *error);

/* clang-format off */
#define FLAG_FAIL_IF \
	{ "fail-if", 0, "TEST", "exit 1 if, say, 'input.wait.p99>2ms'; repeatable", parse_gate, \
	  NULL }
/* clang-format on */

bool gates_given(void);

/*
 * Both return an exit status, having said why. gates_check() only finds conditions that name
 * nothing in @figures, or that need a baseline where there is none. @baseline may be NULL.
 */
int gates_check(const struct figures *figures, bool has_baseline);
int gates_judge(const struct result *result, const struct result *baseline);

#endif
