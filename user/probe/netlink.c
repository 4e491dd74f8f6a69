// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/family.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "netlink.h"
#include "util/device.h"
#include "util/loop.h"
#include "util/numbers.h"
#include "util/units.h"

#define REQUEST_BYTES	   (EVSCHED_CANCEL_MAX * sizeof(uint64_t) + 256)
#define ALERT_BUFFER_BYTES (1 << 20)

/* What to do with each reply, and what the module said if it refused. */
struct exchange {
	void (*reply)(struct nlattr **attrs, void *arg);
	void *arg;
	bool done;
	int err;
	char reason[160];
};

static struct nl_sock *requests, *alerts;
static int family_id, family_version;

static int connect_socket(struct nl_sock **result)
{
	struct nl_sock *sock = must(nl_socket_alloc());
	const int on = 1;

	if (genl_connect(sock)) {
		int err = -errno;

		nl_socket_free(sock);
		return err ? err : -EIO;
	}
	setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	*result = sock;
	return 0;
}

int netlink_version(void)
{
	struct genl_family *family;
	struct nl_cache *families;
	int err = requests ? 0 : connect_socket(&requests);

	if (family_id)
		return family_version;
	if (err || genl_ctrl_alloc_cache(requests, &families))
		return access(MODULE_SYSFS, F_OK) ? -ENOENT : err ? err : -EIO;
	family = genl_ctrl_search_by_name(families, EVSCHED_GENL_NAME);
	if (family) {
		family_id = (int)genl_family_get_id(family);
		family_version = genl_family_get_version(family);
		genl_family_put(family);
	}
	nl_cache_free(families);
	return family_id ? family_version : -ENOENT;
}

static int connect_family(void)
{
	int version = netlink_version();

	if (version == EVSCHED_ABI_VERSION)
		return STATUS_OK;
	if (version >= 0)
		return loop_fail(NULL, -EPROTO);
	if (access(MODULE_SYSFS, F_OK))
		return loop_fail(NULL, -ENOENT);
	return fail(STATUS_LACKING, "the module is loaded, but netlink does not reach it: %s",
		    strerror(-version));
}

static int on_reply(struct nl_msg *msg, void *arg)
{
	struct nlattr *attrs[EVSCHED_A_MAX + 1];
	struct exchange *exchange = arg;

	if (exchange->reply && !genlmsg_parse(nlmsg_hdr(msg), 0, attrs, EVSCHED_A_MAX, NULL))
		exchange->reply(attrs, exchange->arg);
	return NL_OK;
}

static int on_done(struct nl_msg *msg __attribute__((unused)), void *arg)
{
	((struct exchange *)arg)->done = true;
	return NL_STOP;
}

static int on_refusal(struct sockaddr_nl *from __attribute__((unused)), struct nlmsgerr *refusal,
		      void *arg)
{
	struct nlmsghdr *header = (struct nlmsghdr *)((char *)refusal - NLMSG_HDRLEN);
	struct nlattr *reason = nlmsg_find_attr(header, sizeof(*refusal), NLMSGERR_ATTR_MSG);
	struct exchange *exchange = arg;

	exchange->done = true;
	exchange->err = refusal->error;
	if (reason && (header->nlmsg_flags & NLM_F_CAPPED))
		nla_strlcpy(exchange->reason, reason, sizeof(exchange->reason));
	return NL_STOP;
}

/* Returns the number of messages, or one of libnl's errors. */
static int receive(struct nl_sock *sock, struct exchange *exchange)
{
	struct nl_cb *callbacks = nl_socket_get_cb(sock);
	int result;

	nl_cb_set(callbacks, NL_CB_VALID, NL_CB_CUSTOM, on_reply, exchange);
	nl_cb_set(callbacks, NL_CB_ACK, NL_CB_CUSTOM, on_done, exchange);
	nl_cb_set(callbacks, NL_CB_FINISH, NL_CB_CUSTOM, on_done, exchange);
	nl_cb_err(callbacks, NL_CB_CUSTOM, on_refusal, exchange);
	result = nl_recvmsgs_report(sock, callbacks);
	nl_cb_put(callbacks);
	return result;
}

/* Frees @msg. Returns 0 or a negative errno. */
static int ask(struct nl_sock *sock, struct nl_msg *msg, struct exchange *exchange)
{
	int result = nl_send_auto(sock, msg);

	nlmsg_free(msg);
	/* A dump that loops came and went during is as true as any. */
	while ((result >= 0 || result == -NLE_DUMP_INTR) && !exchange->done)
		result = receive(sock, exchange);
	if (!exchange->done) {
		exchange->err = -EIO;
		snprintf(exchange->reason, sizeof(exchange->reason), "%s", nl_geterror(result));
	}
	return exchange->err;
}

static int refused(const char *action, const char *loop, const struct exchange *exchange)
{
	const char *reason = exchange->reason[0] ? exchange->reason : strerror(-exchange->err);
	bool input = exchange->err == -EINVAL || exchange->err == -ERANGE;

	if (!loop)
		return fail(STATUS_LACKING, "cannot %s: %s", action, reason);
	if (exchange->err == -ENOENT)
		return loop_fail(loop, -ESRCH);
	return fail(input ? STATUS_BAD_INPUT : STATUS_LACKING, "cannot %s loop '%s': %s", action,
		    loop, reason);
}

/* Every request fits its buffer, so none of the nla_put() calls below can fail. */
static struct nl_msg *new_request(enum evsched_cmd cmd, int flags)
{
	struct nl_msg *msg = must(nlmsg_alloc_size(REQUEST_BYTES));

	genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, family_id, 0, flags, cmd, EVSCHED_ABI_VERSION);
	return msg;
}

static bool is_id(const char *loop)
{
	return *loop && !loop[strspn(loop, "0123456789")];
}

static struct nl_msg *loop_request(enum evsched_cmd cmd, const char *loop)
{
	struct nl_msg *msg = new_request(cmd, 0);

	if (is_id(loop))
		nla_put_u64(msg, EVSCHED_A_ID, strtoull(loop, NULL, 10));
	else
		nla_put_string(msg, EVSCHED_A_NAME, loop);
	return msg;
}

/* Readies the socket and @loop for loop_request(). */
static int prepare(const char **loop)
{
	if (!**loop || strlen(*loop) >= EVSCHED_LABEL_SIZE)
		return loop_fail(*loop, -EINVAL);
	*loop = netlink_resolve(*loop);
	return connect_family();
}

/* An absent attribute leaves @to as it is; a longer one is cut. */
static void take(void *to, size_t size, const struct nlattr *attr)
{
	nla_memcpy(to, attr, (int)size);
}

static void take_nest(uint64_t *values, int count, const struct nlattr *nest)
{
	struct nlattr *attr;
	int left;

	if (!nest)
		return;
	nla_for_each_nested(attr, nest, left) {
		if (nla_type(attr) < count)
			take(&values[nla_type(attr)], sizeof(*values), attr);
	}
}

static void take_loop(struct loop_info *info, struct nlattr **attrs)
{
	*info = (struct loop_info){
		.virtual_clock = attrs[EVSCHED_A_VIRTUAL],
		.observed = attrs[EVSCHED_A_OBSERVED],
	};
	take(&info->id, sizeof(info->id), attrs[EVSCHED_A_ID]);
	take(info->name, sizeof(info->name) - 1, attrs[EVSCHED_A_NAME]);
	take(info->comm, sizeof(info->comm) - 1, attrs[EVSCHED_A_COMM]);
	take(&info->uid, sizeof(info->uid), attrs[EVSCHED_A_UID]);
	take(&info->pid, sizeof(info->pid), attrs[EVSCHED_A_PID]);
	take(&info->tid, sizeof(info->tid), attrs[EVSCHED_A_TID]);
	take(&info->state, sizeof(info->state), attrs[EVSCHED_A_STATE]);
	take(&info->now, sizeof(info->now), attrs[EVSCHED_A_NOW]);
	take(info->ran, sizeof(info->ran), attrs[EVSCHED_A_RAN]);
	take(info->waiting, sizeof(info->waiting), attrs[EVSCHED_A_WAITING]);
	take(&info->running, sizeof(info->running), attrs[EVSCHED_A_RUNNING]);
	take_nest(info->settings, ARRAY_SIZE(info->settings), attrs[EVSCHED_A_SETTINGS]);
	take_nest(info->counters, ARRAY_SIZE(info->counters), attrs[EVSCHED_A_COUNTERS]);
}

struct one_loop {
	struct loop_info *info;
	struct loop_pending *pending;
};

static void on_loop(struct nlattr **attrs, void *arg)
{
	const struct one_loop *one = arg;
	struct loop_pending *pending = one->pending;

	take_loop(one->info, attrs);
	if (!pending)
		return;
	pending->count = nla_memcpy(pending->items, attrs[EVSCHED_A_ITEMS],
				    sizeof(pending->items)) /
			 sizeof(pending->items[0]);
	pending->cut = attrs[EVSCHED_A_CUT];
}

const char *netlink_resolve(const char *loop)
{
	static char id[24];
	const char *sudo_uid = getenv("SUDO_UID");
	struct loop_info info = {};
	struct one_loop one = { &info, NULL };
	struct exchange own = {}, theirs = { .reply = on_loop, .arg = &one };
	struct error error;
	struct nl_msg *msg;
	uint64_t uid;

	if (!sudo_uid || geteuid() || is_id(loop) || strlen(loop) >= EVSCHED_LABEL_SIZE ||
	    parse_bounded(sudo_uid, 1, UINT32_MAX, &uid, &error) ||
	    netlink_version() != EVSCHED_ABI_VERSION ||
	    ask(requests, loop_request(EVSCHED_CMD_GET, loop), &own) != -ENOENT)
		return loop;
	msg = loop_request(EVSCHED_CMD_GET, loop);
	nla_put_u32(msg, EVSCHED_A_UID, uid);
	if (ask(requests, msg, &theirs))
		return loop;
	snprintf(id, sizeof(id), "%" PRIu64, info.id);
	return id;
}

int netlink_get(const char *loop, struct loop_info *info, struct loop_pending *pending)
{
	struct one_loop one = { info, pending };
	struct exchange exchange = { .reply = on_loop, .arg = &one };
	enum evsched_cmd cmd = pending ? EVSCHED_CMD_PENDING : EVSCHED_CMD_GET;
	int status = prepare(&loop);

	if (!status && ask(requests, loop_request(cmd, loop), &exchange))
		return refused("read", loop, &exchange);
	return status;
}

int netlink_refresh(struct loop_info *info, struct loop_pending *pending)
{
	struct nl_msg *msg = new_request(pending ? EVSCHED_CMD_PENDING : EVSCHED_CMD_GET, 0);
	struct one_loop one = { info, pending };
	struct exchange exchange = { .reply = on_loop, .arg = &one };

	nla_put_u64(msg, EVSCHED_A_ID, info->id);
	if (ask(requests, msg, &exchange) == -ENOENT)
		info->id = 0;
	else if (exchange.err)
		return refused("read the loop", NULL, &exchange);
	return STATUS_OK;
}

struct loop_list {
	struct loop_info *loops;
	size_t count;
};

static void on_listed(struct nlattr **attrs, void *arg)
{
	struct loop_list *list = arg;

	list->loops = must_grow(list->loops, list->count, sizeof(*list->loops));
	take_loop(&list->loops[list->count++], attrs);
}

static int by_id(const void *a, const void *b)
{
	return rising(((const struct loop_info *)a)->id, ((const struct loop_info *)b)->id);
}

int netlink_list(struct loop_info **loops, size_t *count)
{
	struct loop_list list = {};
	struct exchange exchange = { .reply = on_listed, .arg = &list };
	int status = connect_family();

	if (status)
		return status;
	if (ask(requests, new_request(EVSCHED_CMD_GET, NLM_F_DUMP), &exchange)) {
		free(list.loops);
		return refused("list the loops", NULL, &exchange);
	}
	if (list.count)
		qsort(list.loops, list.count, sizeof(*list.loops), by_id);
	*loops = list.loops;
	*count = list.count;
	return STATUS_OK;
}

int netlink_set(const char *loop, const uint64_t values[EVSCHED_SETTINGS], unsigned int which)
{
	struct exchange exchange = {};
	int status = prepare(&loop);
	struct nlattr *nest;
	struct nl_msg *msg;

	if (status)
		return status;
	msg = loop_request(EVSCHED_CMD_SET, loop);
	nest = nla_nest_start(msg, EVSCHED_A_SETTINGS | NLA_F_NESTED);
	for (int setting = 0; setting < EVSCHED_SETTINGS; setting++)
		if (which >> setting & 1)
			nla_put_u64(msg, setting, values[setting]);
	nla_nest_end(msg, nest);
	return ask(requests, msg, &exchange) ? refused("change", loop, &exchange) : STATUS_OK;
}

struct cancellation {
	const uint64_t *ids;
	size_t count;
	bool *cancelled;
};

static void on_cancelled(struct nlattr **attrs, void *arg)
{
	const struct cancellation *request = arg;
	uint64_t ids[EVSCHED_CANCEL_MAX];
	size_t count = nla_memcpy(ids, attrs[EVSCHED_A_ITEM_IDS], sizeof(ids)) / sizeof(ids[0]);

	/* Going on from the last match takes one pass when the reply keeps the request's order. */
	for (size_t i = 0, at = 0; i < count; i++) {
		for (size_t tries = request->count; tries && request->ids[at] != ids[i]; tries--)
			at = (at + 1) % request->count;
		if (request->ids[at] == ids[i])
			request->cancelled[at] = true;
	}
}

int netlink_cancel(const char *loop, const uint64_t *ids, size_t count, bool *cancelled)
{
	int status = prepare(&loop);

	memset(cancelled, 0, count * sizeof(*cancelled));
	for (size_t done = 0; !status && done < count; done += EVSCHED_CANCEL_MAX) {
		struct cancellation request = { ids + done, MIN(count - done, EVSCHED_CANCEL_MAX),
						cancelled + done };
		struct exchange exchange = { .reply = on_cancelled, .arg = &request };
		struct nl_msg *msg = loop_request(EVSCHED_CMD_CANCEL, loop);

		nla_put(msg, EVSCHED_A_ITEM_IDS, (int)(request.count * sizeof(*ids)), request.ids);
		if (ask(requests, msg, &exchange))
			status = refused("cancel in", loop, &exchange);
	}
	return status;
}

int netlink_subscribe(int *fd)
{
	struct exchange exchange = {};
	int status = connect_family();

	if (status)
		return status;
	nl_socket_free(alerts);
	alerts = NULL;
	exchange.err = connect_socket(&alerts);
	if (!exchange.err) {
		/* Alerts answer no request, so their numbers match none. */
		nl_socket_disable_seq_check(alerts);
		nl_socket_set_buffer_size(alerts, ALERT_BUFFER_BYTES, 0);
		ask(alerts, new_request(EVSCHED_CMD_SUBSCRIBE, 0), &exchange);
	}
	if (exchange.err)
		return refused("subscribe to alerts", NULL, &exchange);
	nl_socket_set_nonblocking(alerts);
	*fd = nl_socket_get_fd(alerts);
	return STATUS_OK;
}

/* Each load of the module gets a new id for its family. */
bool netlink_module_changed(void)
{
	const int before = family_id;

	family_id = 0;
	netlink_version();
	return family_id != before;
}

struct subscriber {
	void (*fn)(const struct loop_alert *alert, void *arg);
	void *arg;
};

static void on_alert(struct nlattr **attrs, void *arg)
{
	const struct subscriber *subscriber = arg;
	struct loop_alert alert = {};

	take_loop(&alert.loop, attrs);
	take(&alert.type, sizeof(alert.type), attrs[EVSCHED_A_ALERT_TYPE]);
	take(&alert.prio, sizeof(alert.prio), attrs[EVSCHED_A_ALERT_PRIO]);
	take(&alert.ns, sizeof(alert.ns), attrs[EVSCHED_A_ALERT_NS]);
	take(&alert.count, sizeof(alert.count), attrs[EVSCHED_A_ALERT_COUNT]);
	take(&alert.unix_ns, sizeof(alert.unix_ns), attrs[EVSCHED_A_ALERT_TIME]);
	subscriber->fn(&alert, subscriber->arg);
}

int netlink_alerts(void (*fn)(const struct loop_alert *alert, void *arg), void *arg)
{
	struct subscriber subscriber = { fn, arg };
	struct exchange exchange = { .reply = on_alert, .arg = &subscriber };
	int result;

	do {
		result = receive(alerts, &exchange);
	} while (result > 0);
	/* That is what libnl makes of ENOBUFS. */
	if (result == -NLE_NOMEM)
		return fail(STATUS_LOST, "some alerts were lost: this command fell behind");
	if (result && result != -NLE_AGAIN)
		return fail(STATUS_LACKING, "cannot receive alerts: %s", nl_geterror(result));
	return STATUS_OK;
}
