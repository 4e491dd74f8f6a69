// SPDX-License-Identifier: GPL-2.0
#include <netlink/genl/ctrl.h>
#include <string.h>

#include "netlink.h"

#define MORE 1

__thread struct reply reply;

static int family;

struct nl_sock *connect_family(void)
{
	struct nl_sock *sock = nl_socket_alloc();
	const int on = 1;

	must(sock && !genl_connect(sock));
	family = genl_ctrl_resolve(sock, EVSCHED_GENL_NAME);
	must(family > 0);
	must(!setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)));
	must(!setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)));
	nl_socket_disable_seq_check(sock);
	return sock;
}

struct nl_sock *subscribe(void)
{
	struct nl_sock *sock = connect_family();

	must(!transact(sock, request(EVSCHED_CMD_SUBSCRIBE, 0)));
	return sock;
}

struct nl_msg *request(enum evsched_cmd cmd, uint64_t id)
{
	struct nl_msg *msg = nlmsg_alloc_size(sizeof(reply.ids) + 1024);

	must(msg &&
	     genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, 0, cmd, EVSCHED_ABI_VERSION));
	if (id)
		nla_put_u64(msg, EVSCHED_A_ID, id);
	return msg;
}

void put_setting(struct nl_msg *msg, int setting, uint64_t value)
{
	struct nlattr *nest = nla_nest_start(msg, EVSCHED_A_SETTINGS | NLA_F_NESTED);

	nla_put_u64(msg, setting, value);
	nla_nest_end(msg, nest);
}

static void take_nest(uint64_t *values, int count, struct nlattr *nest)
{
	struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left) {
		must(nla_type(attr) < count);
		if (nla_len(attr) == sizeof(*values))
			values[nla_type(attr)] = nla_get_u64(attr);
	}
}

static size_t take_bytes(void *to, size_t size, struct nlattr *attr)
{
	must((size_t)nla_len(attr) <= size);
	return nla_memcpy(to, attr, size);
}

#define take(field, attr) take_bytes(&reply.field, sizeof(reply.field), attr)

static void take_attribute(struct nlattr *attr)
{
	const int type = nla_type(attr);

	switch (type) {
	case EVSCHED_A_SETTINGS:
		take_nest(reply.settings, ARRAY_SIZE(reply.settings), attr);
		break;
	case EVSCHED_A_COUNTERS:
		take_nest(reply.counters, ARRAY_SIZE(reply.counters), attr);
		break;
	case EVSCHED_A_NAME:
		take(name, attr);
		break;
	case EVSCHED_A_COMM:
		take(comm, attr);
		break;
	case EVSCHED_A_RAN:
		take(ran, attr);
		break;
	case EVSCHED_A_WAITING:
		take(waiting, attr);
		break;
	case EVSCHED_A_RUNNING:
		take(running, attr);
		break;
	case EVSCHED_A_ITEMS:
		reply.item_count = take(items, attr) / sizeof(reply.items[0]);
		break;
	case EVSCHED_A_ITEM_IDS:
		reply.id_count = take(ids, attr) / sizeof(reply.ids[0]);
		break;
	default:
		must(type <= EVSCHED_A_MAX);
		reply.value[type] = nla_len(attr) == 8 ? nla_get_u64(attr) :
				    nla_len(attr) == 4 ? nla_get_u32(attr) :
							 1;
	}
}

static int take_message(struct nlmsghdr *header)
{
	struct nlattr *attr;
	int left;

	if (header->nlmsg_type == NLMSG_ERROR || header->nlmsg_type == NLMSG_DONE) {
		attr = nlmsg_find_attr(header, sizeof(struct nlmsgerr), NLMSGERR_ATTR_MSG);
		if (attr && header->nlmsg_type == NLMSG_ERROR)
			take(explanation, attr);
		return *(int *)nlmsg_data(header);
	}
	nlmsg_for_each_attr(attr, header, GENL_HDRLEN, left)
		take_attribute(attr);
	if (header->nlmsg_flags & NLM_F_MULTI && reply.id_count < ARRAY_SIZE(reply.ids))
		reply.ids[reply.id_count++] = reply.value[EVSCHED_A_ID];
	return MORE;
}

/* libnl's own receive loop would fold the kernel's errnos into its fewer codes. */
static int receive(struct nl_sock *sock)
{
	struct sockaddr_nl from;
	unsigned char *data;
	int left = nl_recv(sock, &from, &data, NULL);
	int result = MORE;

	if (left <= 0)
		return -errno;
	for (struct nlmsghdr *header = (void *)data; nlmsg_ok(header, left);
	     header = nlmsg_next(header, &left))
		result = take_message(header);
	free(data);
	return result;
}

static int send_request(struct nl_sock *sock, struct nl_msg *msg)
{
	const int result = nl_send_auto(sock, msg) < 0 ? -errno : MORE;

	nlmsg_free(msg);
	memset(&reply, 0, sizeof(reply));
	return result;
}

int transact(struct nl_sock *sock, struct nl_msg *msg)
{
	int result = send_request(sock, msg);

	while (result == MORE)
		result = receive(sock);
	return result;
}

int get_loop(struct nl_sock *sock, uint64_t id)
{
	return transact(sock, request(EVSCHED_CMD_GET, id));
}

int get_pending(struct nl_sock *sock, uint64_t id)
{
	return transact(sock, request(EVSCHED_CMD_PENDING, id));
}

int set_loop(struct nl_sock *sock, uint64_t id, int setting, uint64_t value)
{
	struct nl_msg *msg = request(EVSCHED_CMD_SET, id);

	put_setting(msg, setting, value);
	return transact(sock, msg);
}

int cancel_items(struct nl_sock *sock, uint64_t id, const void *ids, unsigned int count)
{
	struct nl_msg *msg = request(EVSCHED_CMD_CANCEL, id);

	must(!nla_put(msg, EVSCHED_A_ITEM_IDS, count * sizeof(uint64_t), ids));
	return transact(sock, msg);
}

void dump_start(struct nl_sock *sock)
{
	struct nl_msg *msg = request(EVSCHED_CMD_GET, 0);

	nlmsg_hdr(msg)->nlmsg_flags |= NLM_F_DUMP;
	must(send_request(sock, msg) == MORE);
}

bool dump_part(struct nl_sock *sock)
{
	const int result = receive(sock);

	must(result >= 0);
	return result;
}

unsigned int dump(struct nl_sock *sock)
{
	dump_start(sock);
	while (dump_part(sock))
		;
	return reply.id_count;
}

uint64_t counter(struct nl_sock *sock, uint64_t id, enum evsched_counter which)
{
	must(!get_loop(sock, id));
	return reply.counters[which];
}

enum evsched_state state_of(struct nl_sock *sock, uint64_t id)
{
	must(!get_loop(sock, id));
	return reply.value[EVSCHED_A_STATE];
}

bool next_alert(struct nl_sock *sock, enum evsched_alert type, uint64_t timeout)
{
	const uint64_t end = now_ns() + timeout;

	for (;;) {
		const uint64_t now = now_ns();

		if (!poll_events(nl_socket_get_fd(sock), POLLIN, end > now ? end - now : 0))
			return false;
		memset(&reply, 0, sizeof(reply));
		must(receive(sock) == MORE);
		if (type == EVSCHED_ALERTS || reply.value[EVSCHED_A_ALERT_TYPE] == type)
			return true;
	}
}
