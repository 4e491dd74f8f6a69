/* SPDX-License-Identifier: GPL-2.0 */
/* A view that is redrawn in place, like that of top(1). */
#ifndef REPORT_STAT_SCREEN_H
#define REPORT_STAT_SCREEN_H

#include <stdint.h>
#include <termios.h>

#include "util/output.h"

/**
 * struct screen - a terminal
 * @terminal: where it is
 * @page: between screen_begin() and screen_end(), write the view to this
 * @text: the contents of @page
 * @size: their size
 * @keys: standard input is the terminal, and this is its foreground job
 * @saved: its modes
 */
struct screen {
	struct output *terminal;
	struct output page;
	char *text;
	size_t size;
	bool keys;
	struct termios saved;
};

/* Returns whether @out is a terminal that can do this. */
bool screen_open(struct screen *screen, struct output *out);
void screen_close(struct screen *screen);

struct output *screen_begin(struct screen *screen);
/* Shows as much of the view as fits. */
void screen_end(struct screen *screen);

/* As stop_wait(); the key q requests a stop. */
void screen_wait(struct screen *screen, uint64_t until);

#endif
