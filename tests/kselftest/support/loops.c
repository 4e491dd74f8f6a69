// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "loops.h"

struct evsched_call calls[1024];
unsigned int call_count;
size_t created_bytes;

const struct evsched_item recorded = { .label = "recorded", .fn = record };

static int device_fd = -1;
static uid_t device_opener;

void record(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	if (call_count < ARRAY_SIZE(calls))
		must(!evsched_current(loop, &calls[call_count]));
	call_count++;
}

struct evsched_loop *open_configured(struct evsched_config config)
{
	struct evsched_loop *loop;

	config.engine = EVSCHED_ENGINE_KERNEL;
	errno = -evsched_open(&loop, &config);
	must(!errno);
	must(!evsched_on(loop, EVSCHED_ON_MESSAGE, record, NULL));
	return loop;
}

static unsigned int run_for(struct evsched_loop *loop, uint64_t budget)
{
	const unsigned int before = call_count;

	must(evsched_dispatch(loop, budget) >= 0);
	return call_count - before;
}

unsigned int run_ready(struct evsched_loop *loop)
{
	return run_for(loop, UINT64_MAX);
}

unsigned int run_one(struct evsched_loop *loop)
{
	return run_for(loop, 0);
}

void run_until(struct evsched_loop *loop, unsigned int count)
{
	while (call_count < count)
		if (!run_one(loop))
			must(poll_events(evsched_fd(loop), POLLIN, PATIENCE) == POLLIN);
}

static void serve(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	struct evsched_call current;

	must(!evsched_current(loop, &current));
	while (!strcmp(current.label, "hang"))
		pause();
}

struct server start_server(const char *name, uid_t uid)
{
	struct server server;
	int ready[2];

	must(!pipe(ready));
	server.pid = spawn();
	if (!server.pid) {
		struct evsched_loop *loop;

		if (uid)
			become(uid);
		loop = open_loop(.name = name);
		evsched_on(loop, EVSCHED_ON_MESSAGE, serve, NULL);
		server.id = evsched_loop_id(loop);
		must(write(ready[1], &server.id, sizeof(server.id)) == sizeof(server.id));
		_exit(evsched_run(loop));
	}
	close(ready[1]);
	must(read(ready[0], &server.id, sizeof(server.id)) == sizeof(server.id));
	close(ready[0]);
	must(eventually(asleep(server.pid)));
	return server;
}

/* A descriptor of the device acts for its opener, so a new user needs a new one. */
int device(void)
{
	if (device_fd < 0 || device_opener != geteuid()) {
		device_fd = open(EVSCHED_DEVICE, O_RDWR | O_CLOEXEC);
		device_opener = geteuid();
		must(device_fd >= 0);
	}
	return device_fd;
}

int create_configured(struct evsched_create request)
{
	int fd;

	request.version = request.version ?: EVSCHED_ABI_VERSION;
	fd = call(device(), CREATE, &request);
	if (fd >= 0)
		created_bytes = request.bytes;
	return fd;
}

int64_t send_message(int port, struct evsched_message message)
{
	return call(port, SEND, &message) ?: (int64_t)message.id;
}

int send_batch(int port, struct evsched_message *messages, uint32_t count)
{
	struct evsched_batch batch = { .messages = (uintptr_t)messages, .count = count };

	return call(port, SEND_BATCH, &batch);
}

struct evsched_results results_of(int port)
{
	struct evsched_results results;

	must(!call(port, RESULTS, &results));
	must(results.accepted ==
	     results.pending + results.ran + results.cancelled + results.dropped);
	return results;
}

int set(int fd, uint32_t setting, uint64_t value)
{
	return call(fd, SET, (&(struct evsched_set){ .setting = setting, .value = value }));
}

bool next_event(int reader, enum evsched_event_type type, struct evsched_event *event)
{
	while (read(reader, event, sizeof(*event)) == sizeof(*event))
		if (event->type == type)
			return true;
	return false;
}

bool well_formed(const struct evsched_event *event)
{
	static const char zeros[EVSCHED_LABEL_SIZE];
	const size_t length = strnlen(event->label, sizeof(event->label));
	const unsigned int rank = event->prio & ~EVSCHED_CONTINUATION;

	if (event->type < EVSCHED_EV_POST || event->type > EVSCHED_EV_GAP ||
	    event->kind >= EVSCHED_KINDS || rank >= EVSCHED_PRIOS ||
	    (event->prio && event->kind != EVSCHED_TASK))
		return false;
	if (event->type != EVSCHED_EV_LOOP && event->flags >= EVSCHED_F_STAMPED)
		return false;
	if (event->time > EVSCHED_TIME_MAX || event->due > EVSCHED_TIME_MAX ||
	    (event->type == EVSCHED_EV_START && event->due > event->time) ||
	    (event->type == EVSCHED_EV_END && event->value > event->time))
		return false;
	return length < sizeof(event->label) && !memcmp(event->pad, zeros, sizeof(event->pad)) &&
	       !memcmp(event->label + length, zeros, sizeof(event->label) - length);
}

struct evsched_shared *map_loop(int fd, size_t bytes)
{
	return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

struct raw raw_open(int fd)
{
	const struct raw raw = { fd, map_loop(fd, created_bytes), created_bytes, .next_id = 1 };

	must(fd >= 0 && raw.shared != MAP_FAILED);
	must(!call(fd, GROW, 1));
	return raw;
}

void raw_close(struct raw *raw)
{
	must(!munmap(raw->shared, raw->bytes) && !close(raw->fd));
}

struct evsched_slot *raw_task(struct raw *raw, uint32_t number)
{
	struct evsched_shared *shared = raw->shared;
	struct evsched_slot *slot = own_slot(shared, number);

	/* The module gives back every empty part of the table but the one that is named here. */
	__atomic_store_n(&shared->window, number, __ATOMIC_SEQ_CST);
	if (number >= __atomic_load_n(&shared->granted, __ATOMIC_SEQ_CST))
		must(!call(raw->fd, GROW, number + 1));
	*slot = (struct evsched_slot){
		.label = "raw",
		.flags = EVSCHED_F_STAMPED | EVSCHED_F_HANDED,
		.id = raw->next_id,
		.due = shared->now,
	};
	raw->next_id += 2;
	shared->next_id = raw->next_id;
	shared->posted[EVSCHED_LEVEL_NORMAL]++;
	return slot;
}

struct evsched_slot *raw_next_task(struct raw *raw)
{
	return raw_task(raw, raw->next_id / 2 % RAW_SLOTS);
}

void raw_submit(struct raw *raw, uint32_t number)
{
	raw->shared->submit[raw->shared->submit_tail++ % EVSCHED_SUBMIT_ENTRIES] = number;
}

struct evsched_slot *raw_post(struct raw *raw)
{
	struct evsched_slot *slot = raw_next_task(raw);

	raw_submit(raw, number_of(raw, slot));
	return slot;
}

struct evsched_watch raw_watch(struct raw *raw, int fd)
{
	struct evsched_slot *slot = raw_next_task(raw);

	slot->flags |= EVSCHED_F_WATCH;
	slot->events = POLLIN;
	return (struct evsched_watch){ .slot = number_of(raw, slot), .fd = fd, .events = POLLIN };
}

/* An interval or a watch keeps its id while it runs. */
static bool start(struct evsched_shared *shared, struct evsched_slot *slot)
{
	const bool repeats = slot->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH);

	if (repeats && !(slot->id & EVSCHED_ID_CANCELLED))
		return true;
	if (__atomic_exchange_n(&slot->id, EVSCHED_ID_TAKEN, __ATOMIC_ACQ_REL) &
	    EVSCHED_ID_CANCELLED)
		return false;
	shared->posted[shared->picked] += !(slot->flags & EVSCHED_F_HANDED);
	shared->ran[shared->picked]++;
	return true;
}

int raw_run(struct raw *raw)
{
	struct evsched_shared *shared = raw->shared;
	int started = 0;

	for (;;) {
		const int result = call(raw->fd, ENTER, EVSCHED_ENTER_NOWAIT);

		if (result < 0)
			return result;
		if (!shared->lease_count)
			return started;
		for (uint32_t i = 0; i < shared->lease_count; i++)
			started += start(shared, leased(raw, i));
		shared->lease_head = shared->lease_count;
	}
}

static void *block(void *arg)
{
	struct blocked *blocked = arg;

	__atomic_store_n(&blocked->tid, gettid(), __ATOMIC_RELEASE);
	blocked->result = sys(ioctl(blocked->fd, blocked->request, blocked->arg));
	return NULL;
}

void start_blocked(struct blocked *blocked, int fd, unsigned long request, void *arg)
{
	*blocked = (struct blocked){ .fd = fd, .request = request, .arg = arg };
	must(!pthread_create(&blocked->thread, NULL, block, blocked));
	must(eventually(__atomic_load_n(&blocked->tid, __ATOMIC_ACQUIRE) && asleep(blocked->tid)));
}

long finish_blocked(struct blocked *blocked)
{
	must(!pthread_join(blocked->thread, NULL));
	return blocked->result;
}

int module_users(void)
{
	return read_number("", "/sys/module/evsched/refcnt") - (device_fd >= 0);
}
