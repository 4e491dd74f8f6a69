/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVSCHED_FAMILY_H
#define EVSCHED_FAMILY_H

#include <net/genetlink.h>

#include "loop.h"

/* Who is asking: the socket's opener, whoever holds it now. */
struct evs_caller {
	kuid_t uid;
	bool admin;
	struct evs_view view;
};

struct evs_alert {
	enum evsched_alert type;
	u64 ns, count;
	u32 prio;
	u64 time;
};

static inline bool evs_may_see(const struct evs_caller *caller, const struct evs_loop *loop)
{
	return caller->admin || uid_eq(caller->uid, loop->owner.uid);
}

/* netlink.c */
extern struct genl_family evs_family;
int evs_netlink_init(void);
void evs_netlink_exit(void);
const struct cred *evs_opener_of(const struct sk_buff *request);
struct evs_caller evs_caller_of(const struct sk_buff *request);

/* netlink_info.c. Each returns -EMSGSIZE, or -ENOENT if the loop has died. */
int evs_put_identity(struct sk_buff *message, const struct evs_loop *loop,
		     const struct evs_view *view);
int evs_put_running(struct sk_buff *message, const struct evs_loop *loop,
		    struct evsched_event event, const struct evs_who *who,
		    const struct evs_view *view);
int evs_put_loop_info(struct sk_buff *message, struct evs_loop *loop, const struct evs_view *view);
int evs_put_pending(struct sk_buff *message, struct evs_loop *loop, const struct evs_view *view);

/* alert.c */
int evs_alerts_init(void);
void evs_alerts_exit(void);
int evs_subscribe(struct sk_buff *request, struct genl_info *info);
void evs_send_alert(const struct evs_loop *loop, const struct evs_alert *alert,
		    const struct evsched_event *culprit, const struct evs_who *who);

#endif
