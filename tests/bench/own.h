/* SPDX-License-Identifier: GPL-2.0 */
/* What evsched's side of the comparison and the wide shapes share. */
#ifndef BENCH_OWN_H
#define BENCH_OWN_H

#include <evsched.h>

#include "workloads.h"

/* A loop of the engine under test. A NULL @name and 0 @max_items are the defaults. */
struct evsched_loop *open_loop(const char *name, uint32_t max_items);
/* The same with any settings but the engine. */
struct evsched_loop *open_configured(struct evsched_config config);

/* Tasks that only count themselves: one of each priority, and one whose argument is its number. */
extern const struct evsched_item counted[PRIORITIES];
extern const struct evsched_item numbered;
/* A task that fails the row if it runs. */
extern const struct evsched_item never;

/* Counts a message by its payload, and stops the loop after the round's last. */
void take_message(struct evsched_loop *loop, void *arg);

#endif
