/* SPDX-License-Identifier: GPL-2.0 */
/* The items that lib/ posts, and the handles through which it cancels or moves them. */
#ifndef JS_TASK_H
#define JS_TASK_H

#include <sys/queue.h>

#include "runner.h"

TAILQ_HEAD(task_list, task);

/**
 * struct task - a task, frame callback or idle callback; freed with its handle
 * @pending: its place in the loop
 * @id: its item, or 0 once that has ended
 * @handle: the JavaScript object; the item holds a reference
 * @run: the function to call
 * @argument: its first argument
 * @kind: &enum evsched_kind
 * @referenced: it keeps the loop running
 * @phased: it belongs to one of Node's phases, and the remaining members apply
 * @list: where it waits for its phase, or NULL once it is released
 * @timers: for a timer that waits, the owner of @list
 * @due: a timer's deadline
 * @link: its place in @list
 */
struct task {
	struct pending pending;
	int64_t id;
	JSValue handle;
	JSValue run;
	JSValue argument;
	uint8_t kind;
	bool referenced;
	bool phased;
	struct task_list *list;
	struct timer_list *timers;
	uint64_t due;

	TAILQ_ENTRY(task) link;
};

void tasks_start(void);

/*
 * Every posting function of "host" begins with the arguments (run, argument, namesake), the last
 * being the function that gives the label. This makes a task of them and completes @item.
 */
struct task *task_new(JSValueConst *argv, struct evsched_item *item);
/* Takes what the posting call returned, and returns the handle. */
JSValue task_posted(struct task *task, int64_t id, const struct evsched_item *item);

/* Milliseconds to nanoseconds, saturating. */
uint64_t task_delay(JSValueConst milliseconds);

#endif
