/* SPDX-License-Identifier: GPL-2.0 */
/* A loop as a test program sees it: the model, or libevsched on one of its engines. */
#ifndef CORE_SUBJECT_H
#define CORE_SUBJECT_H

#include <evsched.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define PORTS 2
#define OWNER (-1)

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
	bool absolute;
};

/* Where a subject's callbacks go. */
struct client {
	void (*call)(struct client *client, const struct evsched_call *call);
	void (*checkpoint)(struct client *client);
	void (*fault)(struct client *client, const char *what);
};

enum observation {
	UNOBSERVED,
	OBSERVED,
	FLICKERING
};

/* The calls act on the one open loop, and answer as their namesakes in evsched.h do. */
struct loop_ops {
	int (*open)(const struct evsched_config *config, enum observation observation,
		    struct client *client);
	void (*close)(void);
	int (*run)(void);
	int (*dispatch)(uint64_t budget);
	void (*stop)(void);
	int64_t (*post)(const struct request *request);
	int (*cancel)(int64_t id);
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
};

struct subject {
	const char *name;
	const struct loop_ops *ops;
	enum evsched_engine engine;
	enum observation observation;
};

extern const struct loop_ops model_ops, library_ops;

#endif
