/* SPDX-License-Identifier: GPL-2.0 */
/* The client of the module's generic netlink family. */
#ifndef PROBE_NETLINK_H
#define PROBE_NETLINK_H

#include <linux/evsched_netlink.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What the module says of a loop. The members are those of enum evsched_attr. */
struct loop_info {
	uint64_t id;
	char name[EVSCHED_LABEL_SIZE];
	char comm[EVSCHED_LABEL_SIZE];
	uint32_t uid;
	uint32_t pid;
	uint32_t tid;
	uint32_t state;
	bool virtual_clock;
	bool observed;
	uint64_t now;
	uint64_t settings[EVSCHED_SETTINGS];
	uint64_t counters[EVSCHED_C_MAX + 1];
	uint64_t ran[EVSCHED_KINDS];
	uint64_t waiting[EVSCHED_KINDS];
	struct evsched_event running; /* its type is 0 if nothing runs */
};

static inline uint64_t sum_of_kinds(const uint64_t counts[EVSCHED_KINDS])
{
	uint64_t sum = 0;

	for (int kind = 0; kind < EVSCHED_KINDS; kind++)
		sum += counts[kind];
	return sum;
}

struct loop_pending {
	struct evsched_event items[EVSCHED_PENDING_MAX];
	size_t count;
	bool cut;
};

struct loop_alert {
	struct loop_info loop; /* only its identity and the culprit, in @running */
	uint32_t type;
	uint32_t prio;
	uint64_t ns;
	uint64_t count;
	uint64_t unix_ns;
};

/*
 * @loop is a name or a decimal id. Each call connects if need be and returns an exit status,
 * having said what went wrong. For one thread only.
 */

/* @pending may be NULL. */
int netlink_get(const char *loop, struct loop_info *info, struct loop_pending *pending);
/* Fetches @info again. If its loop has ended, says nothing and sets its id to 0. */
int netlink_refresh(struct loop_info *info, struct loop_pending *pending);
/* Every loop that the user may see, by id; the caller frees the array. */
int netlink_list(struct loop_info **loops, size_t *count);
/* Applies values[N] for each bit N of @which, all or none. */
int netlink_set(const char *loop, const uint64_t values[EVSCHED_SETTINGS], unsigned int which);
/* Sets cancelled[N] for each ids[N] that this call cancelled. */
int netlink_cancel(const char *loop, const uint64_t *ids, size_t count, bool *cancelled);

/* Alerts have a socket of their own. Poll @fd, then call netlink_alerts() for what has come. */
int netlink_subscribe(int *fd);
int netlink_alerts(void (*fn)(const struct loop_alert *alert, void *arg), void *arg);
/* Whether the module has been loaded or unloaded since the last call. That ends a subscription. */
bool netlink_module_changed(void);

/*
 * Under sudo, a name that root has no loop of means the loop of the user who ran sudo: this gives
 * its id, until the next call. Else it gives @loop. The calls above apply it themselves.
 */
const char *netlink_resolve(const char *loop);

/* The version of the loaded module's family, or a negative errno. Says nothing. */
int netlink_version(void);

#endif
