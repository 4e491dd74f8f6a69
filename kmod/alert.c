// SPDX-License-Identifier: GPL-2.0
/*
 * Alerts, by unicast to each subscriber that may see the loop. A multicast group would reach
 * every member, whoever owns the loop.
 */
#include <linux/notifier.h>
#include <net/sock.h>

#include "family.h"

#define ALERT_SIZE 512

struct subscriber {
	struct list_head link; /* subscribers_lock */
	struct sock *socket;
	struct evs_caller caller;
	struct pid *pid; /* these two pin the caller's view */
	const struct cred *cred;
	struct evs_quota *quota;
};

static DEFINE_MUTEX(subscribers_lock);
static LIST_HEAD(subscribers);

static void free_subscriber(struct subscriber *subscriber)
{
	list_del(&subscriber->link);
	if (subscriber->quota)
		evs_put_quota(subscriber->quota);
	put_cred(subscriber->cred);
	put_pid(subscriber->pid);
	sock_put(subscriber->socket);
	kfree(subscriber);
}

static void unsubscribe(struct subscriber *subscriber)
{
	evs_uncharge(subscriber->quota, EVS_SUBSCRIBERS, 1);
	free_subscriber(subscriber);
}

static bool is_subscribed(const struct sock *socket)
{
	const struct subscriber *subscriber;

	lockdep_assert_held(&subscribers_lock);
	list_for_each_entry(subscriber, &subscribers, link)
		if (subscriber->socket == socket)
			return true;
	return false;
}

/* Allocates before it locks: every watchdog needs the lock, and a cgroup can stall. */
int evs_subscribe(struct sk_buff *request, struct genl_info *info)
{
	struct subscriber *subscriber = kmalloc(sizeof(*subscriber), EVS_GFP);
	int error = 0;

	if (!subscriber)
		return -ENOMEM;
	INIT_LIST_HEAD(&subscriber->link);
	subscriber->socket = NETLINK_CB(request).sk;
	sock_hold(subscriber->socket);
	subscriber->caller = evs_caller_of(request);
	subscriber->pid = get_pid(task_tgid(current));
	subscriber->cred = get_cred(evs_opener_of(request));
	subscriber->quota = evs_get_quota(subscriber->caller.uid);

	mutex_lock(&subscribers_lock);
	if (!subscriber->quota) {
		error = -ENOMEM;
	} else if (!is_subscribed(subscriber->socket)) {
		error = evs_charge(subscriber->quota, EVS_SUBSCRIBERS, 1);
		if (!error)
			list_add(&subscriber->link, &subscribers);
	}
	if (list_empty(&subscriber->link))
		free_subscriber(subscriber);
	mutex_unlock(&subscribers_lock);

	if (error == -ENOSPC)
		GENL_SET_ERR_MSG(info, "this user has too many subscriptions");
	return error;
}

static int socket_released(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *notify = data;
	struct subscriber *subscriber, *next;

	if (event != NETLINK_URELEASE || notify->protocol != NETLINK_GENERIC)
		return NOTIFY_DONE;
	mutex_lock(&subscribers_lock);
	list_for_each_entry_safe(subscriber, next, &subscribers, link)
		if (sock_flag(subscriber->socket, SOCK_DEAD))
			unsubscribe(subscriber);
	mutex_unlock(&subscribers_lock);
	return NOTIFY_DONE;
}

static int put_alert(struct sk_buff *message, const struct evs_alert *alert)
{
	return nla_put_u32(message, EVSCHED_A_ALERT_TYPE, alert->type) ||
	       nla_put_u64_64bit(message, EVSCHED_A_ALERT_NS, alert->ns, EVSCHED_A_PAD) ||
	       nla_put_u64_64bit(message, EVSCHED_A_ALERT_COUNT, alert->count, EVSCHED_A_PAD) ||
	       nla_put_u64_64bit(message, EVSCHED_A_ALERT_TIME, alert->time, EVSCHED_A_PAD) ||
	       nla_put_u32(message, EVSCHED_A_ALERT_PRIO, alert->prio);
}

/* Not by port id: that of a closing socket may be another user's by now. */
static void deliver(struct sock *socket, struct sk_buff *message)
{
	int error = sock_queue_rcv_skb(socket, message);

	if (error)
		nlmsg_free(message);
	/* As netlink itself tells a socket that was full. */
	if (error == -ENOMEM) {
		WRITE_ONCE(socket->sk_err, ENOBUFS);
		sk_error_report(socket);
	}
}

void evs_send_alert(const struct evs_loop *loop, const struct evs_alert *alert,
		    const struct evsched_event *culprit, const struct evs_who *who)
{
	struct subscriber *subscriber;

	mutex_lock(&subscribers_lock);
	list_for_each_entry(subscriber, &subscribers, link) {
		const struct evs_view *view = &subscriber->caller.view;
		struct sk_buff *message;
		void *header;

		if (!evs_may_see(&subscriber->caller, loop))
			continue;
		message = genlmsg_new(ALERT_SIZE, GFP_KERNEL | __GFP_NOWARN);
		header = message ? genlmsg_put(message, 0, 0, &evs_family, 0, EVSCHED_CMD_ALERT) :
				   NULL;
		if (!header || evs_put_identity(message, loop, view) || put_alert(message, alert) ||
		    (culprit && evs_put_running(message, loop, *culprit, who, view))) {
			nlmsg_free(message);
			continue;
		}
		genlmsg_end(message, header);
		deliver(subscriber->socket, message);
	}
	mutex_unlock(&subscribers_lock);
}

static struct notifier_block notifier = { .notifier_call = socket_released };

int __init evs_alerts_init(void)
{
	return netlink_register_notifier(&notifier);
}

void evs_alerts_exit(void)
{
	struct subscriber *subscriber, *next;

	netlink_unregister_notifier(&notifier);
	list_for_each_entry_safe(subscriber, next, &subscribers, link)
		unsubscribe(subscriber);
}
