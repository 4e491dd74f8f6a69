/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the library asks of an engine. Both answer the ioctls of the uapi, with -errno. */
#ifndef EVSCHED_LIB_ENGINE_H
#define EVSCHED_LIB_ENGINE_H

#include <evsched.h>
#include <time.h>

/* The uapi carries pointers as numbers. */
static inline void *evl_pointer(uint64_t word)
{
	return (void *)(uintptr_t)word; /* NOLINT(performance-no-int-to-ptr) */
}

struct evl_engine;

struct evl_engine_ops {
	enum evsched_engine kind;
	long (*call)(struct evl_engine *engine, unsigned long command, unsigned long arg);
	int (*open_port)(struct evl_engine *engine, struct evsched_port *port, uint32_t flags);
	/* The loop's descriptor is about to be polled. */
	void (*embed)(struct evl_engine *engine);
	/* Starts to keep up to @events of them, or with 0 stops. */
	int (*observe)(struct evl_engine *engine, size_t events);
	size_t (*read_events)(struct evl_engine *engine, struct evsched_event *events, size_t most);
	void (*close)(struct evl_engine *engine);
};

struct evl_engine {
	const struct evl_engine_ops *ops;
	struct evsched_shared *shared;
	size_t bytes; /* of the mapping */
	int fd;
};

struct evsched_port {
	long (*call)(struct evsched_port *port, unsigned long command, void *arg);
	void (*close)(struct evsched_port *port);
	void *state;
	int fd;
	struct evl_outbox *outbox; /* on the kernel engine */
};

int evl_open_kernel(struct evl_engine **engine, const struct evsched_create *config);
int evl_open_local(struct evl_engine **engine, const struct evsched_create *config);

typedef int (*evl_gettime)(clockid_t clock, struct timespec *time);

/* kernel.c */
evl_gettime evl_kernel_clock(void);
int evl_open_by_name(unsigned long command, const char *loop, uint32_t bytes, uint32_t flags);
void evl_kernel_port(struct evsched_port *port, int fd);

#endif
