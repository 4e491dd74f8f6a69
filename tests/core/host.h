/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest host of the core, and the library's side of the mapping done by hand. */
#ifndef CORE_HOST_H
#define CORE_HOST_H

#include <stdlib.h>

#include "core/core.h"

#define CAPACITY (4 * EVS_CHUNK_SLOTS) /* the own slots that a new loop has */

struct host {
	/* What a test may set. */
	u32 port_items; /* 8 if it is 0 */
	bool policy_attached;
	u64 policy_last_key; /* EVS_NEVER if it is 0 */
	bool (*out_of_memory)(void);
	void (*on_event)(const struct evsched_event *event, struct evs_sender *from);
	void (*on_unlock)(void);
	void (*on_watch_ended)(struct evs_watch *watch);
	void (*on_sender_unused)(struct evs_sender *unused);

	/* What the host has seen. */
	unsigned int events[EVSCHED_EV_GAP + 1], watches_ended, policy_ran;
	struct evsched_event last_event;
	struct evs_waiter *called;
	size_t bytes;
};

extern struct host host;
extern struct evs_core core;
extern struct evsched_shared shared;
extern struct evsched_results results;
extern struct evs_sender sender;

#define must(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))

__attribute__((noreturn)) void broken(const char *condition, const char *file, int line);

/* These close the loop that was open. */
void open_named(u32 flags, const char *name);
void open_core(u32 flags);
void drop_all(void);
void close_core(void);
void record(u32 audience);

/* NULL if the loop has no such own slot. */
struct evsched_slot *slot_at(u32 number);
void submit(u32 number);
/* Slot N gets id 2N + 1, unless @item has one. The item is in one of the library's lists. */
struct evsched_slot *place(u32 number, struct evsched_slot item);
void cancel_as_owner(u32 number);
void note(const struct evsched_slot *slot, u64 id, u32 type, u64 time);

#define PLACE(number, ...) place(number, (struct evsched_slot){ __VA_ARGS__ })
#define POST(number, ...)  (PLACE(number, __VA_ARGS__), submit(number))

/* Polls find whatever the test left in each watch's revents. */
int enter(u32 flags);
/* The slot of an entry of the lease. NULL if the entry names none. */
struct evsched_slot *leased(u32 entry);
/* Claims the lease's next entry as the library would, and returns the word that it found. */
u64 start_next(void);
/* The same after an enter, or 0 if nothing is lent. */
u64 run_one(void);

bool cancel_from_outside(u64 id);
unsigned int count_pending(void);
int add_watch(struct evs_watch *watch, u32 number, u32 flags);
int send_one(struct evsched_message message, s64 shift);

#endif
