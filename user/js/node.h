/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Node's phases, from two of the contract's ranks. A timer, message or immediate is posted at
 * once, so that it can be listed and its wait measured, but in the background rank. When a phase
 * begins, its members are released to the normal rank, and the loop runs them by age. The phase
 * ends with the checkpoint after the last of them.
 */
#ifndef JS_NODE_H
#define JS_NODE_H

#include "task.h"

/* node_phases.c */
void node_start(void);
void node_checkpoint_ended(void);
void node_hold(struct task *task, struct task_list *list);
void node_release(struct task *task);
void node_set_referenced(struct task *task, bool referenced);
void node_task_started(struct task *task);
void node_task_ended(struct task *task);
/* An item was cancelled from outside, so no checkpoint may follow. */
void node_cancelled(void);

/* node_timers.c */
void node_timers_start(void);
bool node_timers_overdue(void);
/* Begins a timer phase; with the list of @first, if the loop has started that timer already. */
void node_timers_open(const struct task *first);
/* Releases the due members of the next list. False when the phase has none left. */
bool node_timers_release(void);
void node_timers_left(struct timer_list *timers);

#endif
