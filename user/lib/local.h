/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The in-process engine: the core on epoll and timerfd, under one mutex. */
#ifndef EVSCHED_LIB_LOCAL_H
#define EVSCHED_LIB_LOCAL_H

#include <pthread.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "core/core.h"
#include "core/ring.h"
#include "loop.h"

struct evl_local_watch {
	struct evs_watch core;
	int fd; /* a duplicate, which holds the file open */
	dev_t device;
	ino_t inode;
	bool anonymous; /* its inode does not tell it from others */
	bool vsync;
	bool in_tree;
	u8 level;
	struct evl_local_watch *next_ended;
};

/* The engine's descriptor is an epoll over the bell, the timer and the watched files. */
struct evl_local {
	struct evl_engine engine;
	struct evs_core core;
	pthread_mutex_t lock;
	u32 pid, uid;
	u32 users; /* the loop and its ports */
	bool dead, sleeping, embedded;

	bool kicked; /* atomic: a signal handler cannot take the lock */
	int bell; /* an eventfd, readable while something is due */
	bool ringing;
	int timer;
	u64 timer_set;

	u32 watches, max_watches;
	u32 watches_at[EVSCHED_LEVELS];
	void *files; /* a search tree, with the first watch of each */
	struct evl_local_watch *ended;

	u64 shrink_at; /* or EVS_NEVER */

	u32 ports;
	LIST_HEAD(, evl_local_port) open_ports;
	bool full; /* the quota that they have in common */

	struct evs_ring events;
};

static inline struct evl_local *evl_local_of(struct evs_core *core)
{
	return container_of(core, struct evl_local, core);
}

/* local.c. Unlocking passes on whatever has changed: to a sleeper, a poller or a sender. */
void evl_local_lock(struct evl_local *local);
void evl_local_catch_up(struct evl_local *local);
void evl_local_unlock(struct evl_local *local);
void evl_local_put(struct evl_local *local);

/* local_memory.c */
void evl_local_shrink(struct evl_local *local);

/* local_watch.c */
bool evl_local_must_collect(const struct evl_local *local);
int evl_local_add_watch(struct evl_local *local, const struct evsched_watch *request);
void evl_local_collect(struct evl_local *local, bool sleep);
void evl_local_poll(struct evl_local *local);
void evl_local_reap(struct evl_local *local);

/* local_port.c */
int evl_local_open_port(struct evl_engine *engine, struct evsched_port *port, uint32_t flags);
bool evl_local_is_port(const struct evl_local *local, int fd);
void evl_local_tell_senders(struct evl_local *local);

/* local_events.c */
int evl_local_observe(struct evl_engine *engine, size_t events);
size_t evl_local_read_events(struct evl_engine *engine, struct evsched_event *events, size_t most);

#endif
