/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model's state. model.c decides what runs next, model_calls.c answers a program, and
 * model_files.c has the files that it watches.
 */
#ifndef CORE_MODEL_H
#define CORE_MODEL_H

#include "program.h"

#define NEVER UINT64_MAX

struct item {
	int64_t id;
	int64_t place; /* among tasks of one due time; its id, unless a watch has moved */
	int64_t parent;
	uint64_t payload;
	uint64_t due;
	uint64_t period;
	uint64_t timeout; /* when an idle callback becomes a task */
	uint64_t key;
	unsigned int sender; /* 0 for the owner */
	unsigned int batch; /* a tick or job from outside, until its checkpoint begins */
	uint16_t flags;
	uint8_t kind;
	uint8_t prio;
	uint8_t file;
	bool in_frame;
	bool next_period;
};

struct vsync {
	uint64_t time;
	int64_t last_id; /* of the items created before it */
};

struct model {
	struct client *client;
	const struct subject *subject;
	struct evsched_config config;
	size_t count;
	size_t of_kind[EVSCHED_KINDS];
	size_t outside;
	uint64_t clock;
	int64_t last_id;
	int64_t running; /* the hook counts as part of the callback that it follows */
	bool inside;
	bool dispatching;
	bool has_budget;
	bool hook_due; /* the checkpoint under way has yet to run it */
	bool stopped;
	bool progressed; /* a budget may end this dispatch */
	bool hooks[EVSCHED_HOOKS];

	struct evsched_frame frame;
	uint64_t frame_due; /* of the open frame */
	int64_t paint; /* its paint item, if the hook was set as it opened */
	uint64_t period;
	uint64_t origin;
	uint64_t shown;
	bool hidden;
	bool task_owed;

	bool external;
	struct vsync first_vsync; /* from outside, since the oldest request */
	struct vsync last_vsync;
	uint64_t vsyncs;

	uint64_t idle_until; /* the end of the idle period that is under way */

	unsigned int bytes[FILES + 1];
	bool after_watch; /* the last callback but for ticks and jobs was a watch's */
	unsigned int watched; /* that watch's file */
	uint64_t woke; /* the last wake-up that the subject stamps late */

	unsigned int senders;
	unsigned int batches;
	unsigned int sender[PORTS]; /* 0 while closed */
	struct evsched_results results[PORTS];
};

extern struct model m;
extern struct item items[MAX_ITEMS + 1]; /* in order of creation */

#define for_each_item(item) for (struct item *item = items; item < items + m.count; item++)

/* The one concession to speed: no search for a kind of which nothing is pending. */
#define for_each_of_kind(item, wanted) \
	for (struct item *item = next_of(wanted, items); item; item = next_of(wanted, item + 1))

static inline struct item *next_of(uint8_t kind, struct item *item)
{
	for (; m.of_kind[kind] && item < items + m.count; item++)
		if (item->kind == kind)
			return item;
	return NULL;
}

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline struct item *find(int64_t id)
{
	for_each_item(item)
		if (item->id == id)
			return item;
	return NULL;
}

static inline struct evsched_results *results_of(unsigned int sender)
{
	static struct evsched_results unheard;

	for (int port = 0; port < PORTS; port++)
		if (sender && m.sender[port] == sender)
			return &m.results[port];
	return &unheard;
}

static inline struct item *oldest_request(void)
{
	for_each_of_kind(item, EVSCHED_FRAME)
		if (!item->in_frame)
			return item;
	return NULL;
}

static inline bool is_drained(const struct item *item)
{
	return item->file && item->due != NEVER && !m.bytes[item->file];
}

void model_take_out(struct item *item);
int model_enter(bool dispatching, uint64_t budget);
bool model_looks_at_files_next(void);

void model_fill(unsigned int file, unsigned int bytes);
unsigned int model_drain(unsigned int file, unsigned int bytes);
void model_watch_ran(int64_t id);
bool model_may_fill(unsigned int file, bool last);
bool model_may_drain(unsigned int file);

#endif
