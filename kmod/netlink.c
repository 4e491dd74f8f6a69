// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family. Anyone can send to it, so every request checks who asks. */
#include "family.h"

#include <net/sock.h>

#define INFO_SIZE 2048

static int validate_setting(const struct nlattr *attr, struct netlink_ext_ack *ack)
{
	int error = evs_check_loop_setting(nla_type(attr), nla_get_u64(attr));

	if (error == -EOPNOTSUPP)
		NL_SET_ERR_MSG_ATTR(ack, attr, "no policy program is attached");
	else if (error)
		NL_SET_ERR_MSG_ATTR(ack, attr, "the setting is out of range");
	return error;
}

static int validate_ids(const struct nlattr *attr, struct netlink_ext_ack *ack)
{
	if (nla_len(attr) && nla_len(attr) % sizeof(u64) == 0 &&
	    nla_len(attr) <= EVSCHED_CANCEL_MAX * sizeof(u64))
		return 0;
	NL_SET_ERR_MSG_ATTR(ack, attr, "expected 1 to 2048 ids of 64 bits");
	return -EINVAL;
}

/* The settings that only the owner's code can honour are left out. */
static const struct nla_policy settings_policy[] = {
	[EVSCHED_SET_HIDDEN] = NLA_POLICY_VALIDATE_FN(NLA_U64, validate_setting),
	[EVSCHED_SET_FRAME_PERIOD] = NLA_POLICY_VALIDATE_FN(NLA_U64, validate_setting),
	[EVSCHED_SET_LONG_TASK] = NLA_POLICY_VALIDATE_FN(NLA_U64, validate_setting),
	[EVSCHED_SET_STARVED] = NLA_POLICY_VALIDATE_FN(NLA_U64, validate_setting),
	[EVSCHED_SET_POLICY] = NLA_POLICY_VALIDATE_FN(NLA_U64, validate_setting),
};

#define LOOP_POLICY                                                                   \
	[EVSCHED_A_ID] = { .type = NLA_U64 },                                         \
	[EVSCHED_A_NAME] = { .type = NLA_NUL_STRING, .len = EVSCHED_LABEL_SIZE - 1 }, \
	[EVSCHED_A_UID] = { .type = NLA_U32 }

static const struct nla_policy get_policy[] = { LOOP_POLICY };

static const struct nla_policy set_policy[] = {
	LOOP_POLICY,
	[EVSCHED_A_SETTINGS] = NLA_POLICY_NESTED(settings_policy),
};

static const struct nla_policy cancel_policy[] = {
	LOOP_POLICY,
	[EVSCHED_A_ITEM_IDS] = NLA_POLICY_VALIDATE_FN(NLA_BINARY, validate_ids),
};

const struct cred *evs_opener_of(const struct sk_buff *request)
{
	return NETLINK_CB(request).sk->sk_socket->file->f_cred;
}

struct evs_caller evs_caller_of(const struct sk_buff *request)
{
	const struct cred *opener = evs_opener_of(request);
	struct evs_caller caller = { .uid = opener->euid, .view = evs_current_view(opener) };

	/* netlink_capable() passes over the opener of a socket that names its destination. */
	caller.admin = cap_raised(opener->cap_effective, CAP_SYS_ADMIN) &&
		       file_ns_capable(NETLINK_CB(request).sk->sk_socket->file, &init_user_ns,
				       CAP_SYS_ADMIN) &&
		       netlink_capable(request, CAP_SYS_ADMIN);
	return caller;
}

/* Another user's loop looks like a missing one. */
static struct evs_loop *find_loop(const struct evs_caller *caller, struct genl_info *info)
{
	struct nlattr *const *attrs = info->attrs;
	struct evs_loop *loop;
	kuid_t uid = caller->uid;

	if (!attrs[EVSCHED_A_ID] == !attrs[EVSCHED_A_NAME]) {
		GENL_SET_ERR_MSG(info, "name the loop by its id or by its name");
		return ERR_PTR(-EINVAL);
	}
	if (attrs[EVSCHED_A_UID])
		uid = make_kuid(caller->view.user_ns, nla_get_u32(attrs[EVSCHED_A_UID]));
	loop = attrs[EVSCHED_A_ID] ? evs_find_by_id(nla_get_u64(attrs[EVSCHED_A_ID])) :
				     evs_find_by_name(uid, nla_data(attrs[EVSCHED_A_NAME]));
	if (loop && evs_may_see(caller, loop))
		return loop;
	if (loop)
		evs_put_loop(loop);
	return ERR_PTR(-ENOENT);
}

static int set_settings(struct evs_loop *loop, struct genl_info *info)
{
	const struct nlattr *attr;
	u64 values[ARRAY_SIZE(settings_policy)] = {};
	unsigned long given = 0;
	int rest, setting, error = 0;

	if (GENL_REQ_ATTR_CHECK(info, EVSCHED_A_SETTINGS)) {
		GENL_SET_ERR_MSG(info, "no settings were given");
		return -EINVAL;
	}
	nla_for_each_nested(attr, info->attrs[EVSCHED_A_SETTINGS], rest) {
		values[nla_type(attr)] = nla_get_u64(attr);
		__set_bit(nla_type(attr), &given);
	}
	if (values[EVSCHED_SET_POLICY] && evs_change_memory(loop, evs_add_journal) == -ENOMEM)
		return -ENOMEM;
	spin_lock_irq(&loop->lock);
	if (evs_alive(loop))
		for_each_set_bit(setting, &given, ARRAY_SIZE(values))
			evs_set_loop(loop, setting, values[setting]);
	else
		error = -ENOENT;
	spin_unlock_irq(&loop->lock);
	return error;
}

/* The reply has its room already, so nothing fails once an item is cancelled. */
static int cancel_items(struct sk_buff *reply, struct evs_loop *loop, struct genl_info *info)
{
	const struct nlattr *given = info->attrs[EVSCHED_A_ITEM_IDS];
	u32 kept = 0;
	int error;
	u64 *ids;

	if (GENL_REQ_ATTR_CHECK(info, EVSCHED_A_ITEM_IDS)) {
		GENL_SET_ERR_MSG(info, "no ids were given");
		return -EINVAL;
	}
	ids = kmemdup(nla_data(given), nla_len(given), EVS_GFP);
	if (!ids)
		return -ENOMEM;
	for (u32 i = 0; i < nla_len(given) / sizeof(u64); i++) {
		if (!evs_cancel_in_loop(loop, ids[i], false))
			ids[kept++] = ids[i];
		cond_resched();
	}
	error = nla_put_64bit(reply, EVSCHED_A_ITEM_IDS, kept * sizeof(u64), ids, EVSCHED_A_PAD);
	kfree(ids);
	return error;
}

static size_t reply_size(u8 command)
{
	if (command == EVSCHED_CMD_PENDING)
		return INFO_SIZE + EVSCHED_PENDING_MAX * sizeof(struct evsched_event);
	return INFO_SIZE + (command == EVSCHED_CMD_CANCEL ? EVSCHED_CANCEL_MAX * sizeof(u64) : 0);
}

static int answer(struct evs_loop *loop, const struct evs_view *view, struct genl_info *info)
{
	u8 command = info->genlhdr->cmd;
	struct sk_buff *reply = genlmsg_new(reply_size(command), GFP_KERNEL | __GFP_NOWARN);
	void *header = reply ? genlmsg_put_reply(reply, info, &evs_family, 0, command) : NULL;
	int error = -ENOMEM;

	if (header && command == EVSCHED_CMD_CANCEL)
		error = cancel_items(reply, loop, info);
	else if (header)
		error = evs_put_loop_info(reply, loop, view);
	if (!error && command == EVSCHED_CMD_PENDING)
		error = evs_put_pending(reply, loop, view);
	if (error) {
		nlmsg_free(reply);
		return error;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static int handle(struct sk_buff *request, struct genl_info *info)
{
	struct evs_caller caller = evs_caller_of(request);
	struct evs_loop *loop = find_loop(&caller, info);
	int error = PTR_ERR_OR_ZERO(loop);

	if (!error) {
		error = info->genlhdr->cmd == EVSCHED_CMD_SET ? set_settings(loop, info) :
								answer(loop, &caller.view, info);
		evs_put_loop(loop);
	}
	if (error == -ENOENT)
		GENL_SET_ERR_MSG(info, "no such loop");
	return error;
}

/* No loop is held between two parts of a dump. */
struct dump {
	u64 next_id;
	bool admin;
};

static int start_dump(struct netlink_callback *callback)
{
	struct dump dump = { .admin = evs_caller_of(callback->skb).admin };

	BUILD_BUG_ON(sizeof(dump) > sizeof(callback->ctx));
	memcpy(callback->ctx, &dump, sizeof(dump));
	return 0;
}

static int dump_loop(struct sk_buff *part, struct netlink_callback *callback, struct evs_loop *loop,
		     const struct evs_view *view)
{
	void *header = genlmsg_put(part, NETLINK_CB(callback->skb).portid, callback->nlh->nlmsg_seq,
				   &evs_family, NLM_F_MULTI, EVSCHED_CMD_GET);
	int error = header ? evs_put_loop_info(part, loop, view) : -EMSGSIZE;

	if (error)
		genlmsg_cancel(part, header);
	else
		genlmsg_end(part, header);
	return error;
}

static int dump_loops(struct sk_buff *part, struct netlink_callback *callback)
{
	const struct cred *opener = evs_opener_of(callback->skb);
	struct evs_caller caller = { .uid = opener->euid, .view = evs_current_view(opener) };
	struct evs_loop *loop;
	bool full = false;
	struct dump dump;

	memcpy(&dump, callback->ctx, sizeof(dump));
	caller.admin = dump.admin;
	while (!full && (loop = evs_find_from(dump.next_id))) {
		full = evs_may_see(&caller, loop) &&
		       dump_loop(part, callback, loop, &caller.view) == -EMSGSIZE;
		dump.next_id = loop->id + !full;
		evs_put_loop(loop);
		cond_resched();
	}
	memcpy(callback->ctx, &dump, sizeof(dump));
	return part->len;
}

#define WITH_POLICY(table) .policy = (table), .maxattr = ARRAY_SIZE(table) - 1

static const struct genl_ops ops[] = {
	{
		.cmd = EVSCHED_CMD_GET,
		.doit = handle,
		.start = start_dump,
		.dumpit = dump_loops,
		WITH_POLICY(get_policy),
	},
	{ .cmd = EVSCHED_CMD_PENDING, .doit = handle, WITH_POLICY(get_policy) },
	{ .cmd = EVSCHED_CMD_SET, .doit = handle, WITH_POLICY(set_policy) },
	{ .cmd = EVSCHED_CMD_CANCEL, .doit = handle, WITH_POLICY(cancel_policy) },
	{ .cmd = EVSCHED_CMD_SUBSCRIBE, .doit = evs_subscribe },
};

struct genl_family evs_family __ro_after_init = {
	.name = EVSCHED_GENL_NAME,
	.version = EVSCHED_ABI_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
};

int __init evs_netlink_init(void)
{
	int error = evs_alerts_init();

	if (error)
		return error;
	error = genl_register_family(&evs_family);
	if (error)
		evs_alerts_exit();
	return error;
}

void evs_netlink_exit(void)
{
	genl_unregister_family(&evs_family);
	evs_alerts_exit();
}
