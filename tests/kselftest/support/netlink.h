/* SPDX-License-Identifier: GPL-2.0 */
/* A client of the netlink family that shares no code with the CLI's. */
#ifndef SUPPORT_NETLINK_H
#define SUPPORT_NETLINK_H

#include <linux/evsched_netlink.h>
#include <netlink/genl/genl.h>

#include "loops.h"

struct reply {
	/* Each integer attribute by its type; 1 for a flag that is present. */
	uint64_t value[EVSCHED_A_MAX + 1];
	uint64_t settings[EVSCHED_SETTINGS];
	uint64_t counters[EVSCHED_C_MAX + 1];
	uint64_t ran[EVSCHED_KINDS];
	uint64_t waiting[EVSCHED_KINDS];
	char name[EVSCHED_LABEL_SIZE];
	char comm[16];
	struct evsched_event running;
	struct evsched_event items[EVSCHED_PENDING_MAX];
	unsigned int item_count;
	/* The items that were cancelled, or the loops of a dump. */
	uint64_t ids[EVSCHED_CANCEL_MAX];
	unsigned int id_count;
	/* The extended ack of a refusal. */
	char explanation[256];
};

/* The latest reply or alert that this thread received. */
extern __thread struct reply reply;

struct nl_sock *connect_family(void);
struct nl_sock *subscribe(void);

/* A request that names loop @id, or none for 0. */
struct nl_msg *request(enum evsched_cmd cmd, uint64_t id);
void put_setting(struct nl_msg *msg, int setting, uint64_t value);

/* These return 0 or the kernel's negative errno, and free the request. */
int transact(struct nl_sock *sock, struct nl_msg *msg);
int get_loop(struct nl_sock *sock, uint64_t id);
int get_pending(struct nl_sock *sock, uint64_t id);
int set_loop(struct nl_sock *sock, uint64_t id, int setting, uint64_t value);
int cancel_items(struct nl_sock *sock, uint64_t id, const void *ids, unsigned int count);

/* A dump in steps. dump_part() reads one datagram, and says whether more follow. */
void dump_start(struct nl_sock *sock);
bool dump_part(struct nl_sock *sock);
/* A whole dump; returns the number of loops. */
unsigned int dump(struct nl_sock *sock);

uint64_t counter(struct nl_sock *sock, uint64_t id, enum evsched_counter which);
enum evsched_state state_of(struct nl_sock *sock, uint64_t id);

/* Waits for an alert of @type, or of any type for EVSCHED_ALERTS. */
bool next_alert(struct nl_sock *sock, enum evsched_alert type, uint64_t timeout);

#endif
