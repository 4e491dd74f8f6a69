/* SPDX-License-Identifier: GPL-2.0 */
/* Opening loops, with a cause and a fix for each way that it fails. */
#ifndef UTIL_LOOP_H
#define UTIL_LOOP_H

#include <evsched.h>

/* evsched_open(), but returns an exit status, and remarks on a fall back to the other engine. */
int loop_open(struct evsched_loop **loop, const struct evsched_config *config);

/*
 * Explains the negative errno of evsched_port_open(), evsched_reader_open() or a netlink request
 * for @loop (a name or an id, or NULL), and returns the exit status.
 */
int loop_fail(const char *loop, int err);

/* "kernel" or "user", as --engine spells them. */
const char *engine_name(enum evsched_engine engine);

#endif
