/* SPDX-License-Identifier: GPL-2.0 */
/* A loop as a test program sees it: the model, or libevsched on one of its engines. */
#ifndef CORE_SUBJECT_H
#define CORE_SUBJECT_H

#include <evsched.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

#define PORTS 2
#define OWNER (-1)

/* Files count from 1. A program stops filling one that holds so many bytes. */
#define FILES	   3
#define FILE_BYTES 100

/* What run() returns where a real loop would sleep for ever. */
#define BLOCKED 2

/* What dispatch() returns if the budget and the work ended together: 0 and 1 are both true. */
#define EITHER 3

/* Any post, own or through a port. */
struct request {
	uint64_t payload;
	uint64_t time; /* a timer's delay or deadline, or an idle callback's timeout */
	uint64_t period;
	uint64_t key;
	int64_t id; /* out, for a port */
	uint16_t flags; /* EVSCHED_F_TIMER, _KEYED, _WATCH, _UNREF */
	uint8_t kind;
	uint8_t prio;
	uint8_t file; /* of a level-triggered watch; 0 for an edge-triggered one that runs once */
	bool absolute;
};

/* Where a subject's callbacks go. */
struct client {
	void (*call)(struct client *client, const struct evsched_call *call);
	void (*checkpoint)(struct client *client);
	void (*cancelled)(struct client *client, uint64_t payload);
	void (*fault)(struct client *client, const char *what);
	uint8_t chance; /* seeds whatever the subject does at random */
};

enum observation {
	UNOBSERVED,
	OBSERVED,
	FLICKERING
};

struct subject;

/* The calls act on the one open loop, and answer as their namesakes in evsched.h do. */
struct loop_ops {
	int (*open)(const struct evsched_config *config, const struct subject *subject,
		    struct client *client);
	void (*close)(void);
	int (*run)(void);
	int (*dispatch)(uint64_t budget);
	void (*stop)(void);
	int64_t (*post)(const struct request *request);
	int (*cancel)(int64_t id);
	int (*cancel_outside)(int64_t id);
	int (*set_prio)(int64_t id, unsigned int prio);
	int (*retime)(int64_t id, uint64_t when);
	int (*set_ref)(int64_t id, bool referenced);
	uint64_t (*now)(void);
	void (*advance)(uint64_t ns);
	int (*set)(enum evsched_setting setting, uint64_t value);
	int (*vsync)(void);
	void (*hook)(enum evsched_hook hook, bool on);
	void (*port_open)(int port);
	int (*send)(int port, struct request *requests, size_t count);
	void (*port_results)(int port, struct evsched_results *results);
	void (*port_close)(int port);
	void (*fill)(unsigned int file, unsigned int bytes);
	unsigned int (*drain)(unsigned int file, unsigned int bytes); /* how many it got */

	/* Reads the clock without moving it. Only for a subject with an injected one, and the model. */
	uint64_t (*clock)(void);

	/*
	 * Only the model has these. They say whether the contract decides what such a step leads
	 * to. With @last, the running callback does nothing after it.
	 */
	bool (*may_fill)(unsigned int file, bool last);
	bool (*may_drain)(unsigned int file);
};

struct subject {
	const char *name;
	const struct loop_ops *ops;
	enum evsched_engine engine;
	enum observation observation;
	/* It learns of a file's readiness only between two tasks. */
	bool late_wake_ups;
	/* Answers as evsched_cancel() does. If it is NULL, programs cancel as the owner instead. */
	int (*cancel_outside)(struct evsched_loop *loop, int64_t id);
	/* It has a real clock, which moves as the model's virtual one does. */
	bool injected_clock;
	/* If it is set, it gets each loop first. */
	void (*prepare)(struct evsched_loop *loop);
};

/* Whether a program takes the same steps on both. */
static inline bool alike(const struct subject *a, const struct subject *b)
{
	return a->late_wake_ups == b->late_wake_ups && !a->cancel_outside == !b->cancel_outside &&
	       a->injected_clock == b->injected_clock;
}

/* It is NULL in a program that is linked without netlink.c. */
int cancel_by_netlink(struct evsched_loop *loop, int64_t id) __attribute__((weak));

extern const struct loop_ops model_ops, library_ops;

#endif
