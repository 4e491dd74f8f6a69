/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PROBE_STACK_DEMANGLE_H
#define PROBE_STACK_DEMANGLE_H

#include "memory.h"

/* A symbol of C, C++ or Rust as its source spells it, without parameters and cut to fit. */
struct name_text demangle(const char *symbol);

#endif
