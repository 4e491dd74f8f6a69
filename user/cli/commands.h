/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands, each in the file of its name. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "util/options.h"

extern const struct command cmd_submit;
extern const struct command cmd_serve;
extern const struct command cmd_cancel;
extern const struct command cmd_run;
extern const struct command cmd_js;
extern const struct command cmd_trace;
extern const struct command cmd_latency;
extern const struct command cmd_why;
extern const struct command cmd_stat;
extern const struct command cmd_set;
extern const struct command cmd_report;
extern const struct command cmd_check;

/* Where evsched-js belongs, to free; or NULL and errno. */
char *js_runner_path(void);

#endif
