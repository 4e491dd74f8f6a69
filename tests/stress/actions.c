// SPDX-License-Identifier: GPL-2.0
/* What the stress threads do. Each builds a valid request, and now and then corrupts it. */
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include "stress.h"

__thread uint64_t seed;
static __thread struct nl_sock *sock;

static int watched[6];
static int epoll_fd;

uint64_t odd_number(void)
{
	switch (below(4)) {
	case 0:
		return below(8);
	case 1:
		return (1ULL << below(64)) + below(3) - 1;
	case 2:
		return -(uint64_t)below(3);
	default:
		return random_bits(&seed) >> below(64);
	}
}

void corrupt(void *data, size_t size)
{
	const uint64_t value = odd_number();
	const size_t width = 1 << below(4);

	if (size >= width)
		memcpy((char *)data + below(size / width) * width, &value, width);
}

static long attempt(int fd, unsigned long request, void *arg)
{
	if (one_in(8))
		corrupt(arg, _IOC_SIZE(request));
	return sys(ioctl(fd, request, one_in(100) ? NULL : arg));
}

/* Whoever takes a descriptor out of its place closes it, so none is closed twice. */
static long install(int *place, long fd)
{
	if (fd >= 0)
		close(__atomic_exchange_n(place, fd, __ATOMIC_RELAXED));
	return fd;
}

void open_watched_files(void)
{
	const struct itimerspec often = { .it_value.tv_nsec = MS, .it_interval.tv_nsec = MS };

	must(!pipe2(&watched[0], O_NONBLOCK));
	watched[2] = eventfd(0, EFD_NONBLOCK);
	watched[3] = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
	watched[4] = open("/dev/ptmx", O_RDWR | O_NONBLOCK | O_NOCTTY);
	watched[5] = epoll_create1(0);
	epoll_fd = watched[5];
	must(!timerfd_settime(watched[3], 0, &often, NULL));
}

static long stir_files(struct target *target)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLOUT };
	const int own[] = { load(target->loop), load(target->ports[0]), load(target->readers[0]) };
	uint64_t word = 1;

	if (one_in(8))
		return sys(epoll_ctl(epoll_fd, EPOLL_CTL_ADD, ANY(own), &event)) ? -EAGAIN : 0;
	if (one_in(8))
		return sys(
			poll(&(struct pollfd){ .fd = ANY(own), .events = POLLIN | POLLOUT }, 1, 1));
	if (one_in(2))
		return sys(write(watched[1 + below(2)], &word, sizeof(word)));
	return sys(read(ANY(watched), &word, sizeof(word)));
}

static void random_name(char *name)
{
	sprintf(name, "stress-%u", below(6));
}

long replace_loop(struct target *target)
{
	struct evsched_create request = {
		.version = EVSCHED_ABI_VERSION,
		.flags = one_in(4) * EVSCHED_LOOP_VIRTUAL | one_in(4) * EVSCHED_LOOP_UNREF_NAME,
		.max_items = one_in(4) ? 1 + below(64) : 4096,
		.port_items = 1 + below(one_in(2) ? 8 : 600),
		.max_watches = 1 + below(16),
	};
	long fd;

	if (one_in(2))
		random_name(request.name);
	fd = attempt(device(), EVSCHED_IOC_CREATE, &request);
	if (fd < 0)
		return fd;
	/* The new pages are moved over the old, so that the address is never without any. */
	must(mremap(map_loop(fd, request.bytes), request.bytes, request.bytes,
		    MREMAP_MAYMOVE | MREMAP_FIXED, target->shared) == target->shared);
	exchange(target->id, load(target->shared->loop));
	exchange(target->top, 0);
	call(fd, GROW, SLOTS);
	install(&target->ports[0], port_of(fd, NONBLOCKING));
	replace_outbox(target);
	return install(&target->loop, fd);
}

static long open_on(struct target *target, unsigned long request, int *place, uint32_t bytes)
{
	struct evsched_open open = { .flags = !one_in(4), .bytes = bytes };

	if (one_in(2))
		return install(place, attempt(load(target->loop), request, &open));
	if (one_in(2))
		open.id = load(target->id);
	else
		random_name(open.name);
	return install(place, attempt(device(), request, &open));
}

static long replace_port(struct target *target)
{
	return open_on(target, EVSCHED_IOC_PORT, &ANY(target->ports), 0);
}

static long replace_reader(struct target *target)
{
	if (one_in(2))
		return sys(close(exchange(ANY(target->readers), -1)));
	return open_on(target, EVSCHED_IOC_READER, &ANY(target->readers), 4096 + below(30000));
}

static long read_events(struct target *target)
{
	struct evsched_event events[40];

	return sys(read(load(ANY(target->readers)), one_in(50) ? NULL : events,
			below(sizeof(events))));
}

uint8_t random_prio(void)
{
	return below(EVSCHED_PRIOS) | one_in(4) * EVSCHED_CONTINUATION;
}

uint64_t soon(void)
{
	return one_in(20) ? odd_number() : below(3 * MS);
}

static struct evsched_message random_message(void)
{
	struct evsched_message message = {
		.label = "sent",
		.kind = one_in(2) ? EVSCHED_TASK : below(EVSCHED_PAINT),
		.flags = one_in(4) * EVSCHED_F_NOTIFY,
		.deadline_us = below(1000),
	};

	if (message.kind == EVSCHED_TASK) {
		message.prio = random_prio();
		message.time = one_in(3) ? soon() : 0;
		message.flags |= one_in(8) * EVSCHED_F_TIMER;
		message.period = one_in(30) ? EVSCHED_INTERVAL_MIN + soon() : 0;
	} else if (message.kind == EVSCHED_IDLE) {
		message.time = one_in(2) ? soon() : 0;
	} else if (message.kind == EVSCHED_JOB && one_in(2)) {
		message.flags |= EVSCHED_F_KEYED;
		message.period = below(4);
	}
	return message;
}

static long send_one(struct target *target)
{
	struct evsched_message message = random_message();

	return attempt(load(ANY(target->ports)), EVSCHED_IOC_SEND, &message);
}

static long send_many(struct target *target)
{
	struct evsched_message messages[EVSCHED_BATCH_MAX + 1];
	const uint32_t count = below(one_in(8) ? ARRAY_SIZE(messages) + 1 : 8);

	for (uint32_t i = 0; i < count; i++)
		messages[i] = random_message();
	if (one_in(8))
		corrupt(messages, count * sizeof(messages[0]));
	return send_batch(load(ANY(target->ports)), messages, count);
}

static long ask_results(struct target *target)
{
	struct evsched_results r;
	const unsigned long request = one_in(20) ? EVSCHED_IOC_DRAIN : EVSCHED_IOC_RESULTS;
	const long result = sys(ioctl(load(ANY(target->ports)), request, &r));

	must(result || (r.pending <= r.accepted &&
			r.accepted == r.pending + r.ran + r.cancelled + r.dropped));
	return result;
}

uint64_t recent_id(struct target *target)
{
	if (one_in(2))
		return load(target->shared->outside_id) - 2 * below(8);
	return (load(target->next_id) | 1) - 2 * below(16);
}

static long watch(struct target *target)
{
	struct evsched_watch watch = {
		.slot = new_task(target),
		.fd = one_in(16) ? (int)below(64) : ANY(watched),
		.events = one_in(4) ? POLLIN | POLLOUT | POLLPRI | POLLRDHUP : POLLIN,
		.flags = below(4),
	};

	return attempt(load(target->loop), EVSCHED_IOC_WATCH, &watch);
}

static long cancel(struct target *target)
{
	uint64_t id = recent_id(target);

	return attempt(load(target->loop), EVSCHED_IOC_CANCEL, &id);
}

static struct evsched_set random_setting(void)
{
	struct evsched_set set = { .setting = below(EVSCHED_SETTINGS + 1), .value = below(2) };

	if (set.setting == EVSCHED_SET_FRAME_PERIOD)
		set.value = EVSCHED_FRAME_PERIOD_MIN + soon();
	if (set.setting == EVSCHED_SET_LONG_TASK || set.setting == EVSCHED_SET_STARVED)
		set.value = EVSCHED_ALERT_TIME_MIN + soon();
	return set;
}

static long change_setting(struct target *target)
{
	struct evsched_set set = random_setting();

	return attempt(load(target->loop), EVSCHED_IOC_SET, &set);
}

static long signal_loop(struct target *target)
{
	return sys(ioctl(load(target->loop), one_in(2) ? EVSCHED_IOC_VSYNC : EVSCHED_IOC_KICK, 0));
}

static long read_fdinfo(struct target *target)
{
	char text[1024];
	long result;
	int fd;

	sprintf(text, "/proc/self/fdinfo/%d", one_in(2) ? load(target->loop) : (int)below(64));
	fd = open(text, O_RDONLY);
	result = sys(read(fd, text, sizeof(text)));
	close(fd);
	return result;
}

static struct nl_msg *random_request(struct target *target)
{
	const enum evsched_cmd cmd = below(EVSCHED_CMD_ALERT + 1);
	struct nl_msg *msg = request(cmd, cmd == EVSCHED_CMD_SUBSCRIBE ? 0 : load(target->id));
	const struct evsched_set set = random_setting();
	uint64_t ids[16];

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		ids[i] = recent_id(target);
	if (cmd == EVSCHED_CMD_SET)
		put_setting(msg, set.setting, set.value);
	if (cmd == EVSCHED_CMD_CANCEL)
		nla_put(msg, EVSCHED_A_ITEM_IDS, sizeof(ids[0]) * (1 + below(ARRAY_SIZE(ids))),
			ids);
	if (one_in(10))
		nla_put(msg, below(EVSCHED_A_MAX + 2), below(40), ids);
	if (one_in(10))
		corrupt(genlmsg_attrdata(nlmsg_data(nlmsg_hdr(msg)), 0),
			genlmsg_attrlen(nlmsg_data(nlmsg_hdr(msg)), 0));
	if (one_in(10))
		nlmsg_hdr(msg)->nlmsg_flags |= NLM_F_DUMP;
	return msg;
}

/* Stale descriptor numbers of other threads would eat the family's reply, so it is not asked. */
static void renew_socket(void)
{
	nl_socket_free(sock);
	sock = nl_socket_alloc();
	must(sock && !genl_connect(sock));
}

/* The kernel has answered by the time that the send returns; a long dump is left half read. */
static long ask_netlink(struct target *target)
{
	static __thread uint64_t buffer[4096];
	const struct nlmsghdr *header = (void *)buffer;
	struct nl_msg *msg;
	long result = 0;

	if (!sock || one_in(100))
		renew_socket();
	msg = random_request(target);
	nl_send_auto(sock, msg);
	nlmsg_free(msg);
	while (recv(nl_socket_get_fd(sock), buffer, sizeof(buffer), MSG_DONTWAIT) > 0 &&
	       !one_in(50))
		if (header->nlmsg_type == NLMSG_ERROR)
			result = *(const int *)nlmsg_data(header);
	return result;
}

const struct action actions[] = {
	{ "submit", submit, 400 },
	{ "enter", enter, 600 },
	{ "send", send_one, 300 },
	{ "send batch", send_many, 60 },
	{ "outbox post", post_to_outbox, 150 },
	{ "notes", write_notes, 120 },
	{ "check events", check_events, 10 },
	{ "results", ask_results, 40 },
	{ "watch", watch, 40 },
	{ "stir files", stir_files, 150 },
	{ "cancel", cancel, 100 },
	{ "grow", grow, 20 },
	{ "shrink", notice_shrinking, 40 },
	{ "set", change_setting, 60 },
	{ "vsync or kick", signal_loop, 40 },
	{ "read", read_events, 60 },
	{ "fdinfo", read_fdinfo, 10 },
	{ "netlink", ask_netlink, 150 },
	{ "new loop", replace_loop, 4 },
	{ "new port", replace_port, 20 },
	{ "new outbox", replace_outbox, 30 },
	{ "new reader", replace_reader, 10 },
};

const size_t action_count = ARRAY_SIZE(actions);
