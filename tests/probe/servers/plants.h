/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests' servers in C have in common: a protocol of lines, each of which plants a stall. */
#ifndef PLANTS_H
#define PLANTS_H

#include <stdbool.h>

/* On loopback; or on a Unix socket, if @port begins with a slash. It does not block. */
int listen_on(const char *port);

/*
 * Reads a line, "WORD MILLISECONDS", does as plants.c says, and answers. At the end of the file it
 * closes @fd and returns false.
 */
bool serve_line(int fd);

/* Does so for a line that came another way. */
void plant(const char *line);

/* A connection that has asked not to be read for a while, or -1; and for how many milliseconds. */
extern int paused_fd;
extern int paused_ms;

#endif
