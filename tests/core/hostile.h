/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CORE_HOSTILE_H
#define CORE_HOSTILE_H

#include <stddef.h>
#include <stdint.h>

/* Lives one loop's life as the bytes choose, and aborts if the core breaks a promise. */
void run_hostile(const uint8_t *data, size_t size);

#endif
