/* SPDX-License-Identifier: GPL-2.0 */
/* Loops of the kernel engine, through the library and through bare ioctls. */
#ifndef SUPPORT_LOOPS_H
#define SUPPORT_LOOPS_H

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "system.h"

#define PARAMETER(name) "/sys/module/evsched/parameters/" name
#define HOUR		(3600 * EVSCHED_SEC)

#define call(fd, request, arg) sys(ioctl(fd, EVSCHED_IOC_##request, arg))

/* What record() has seen: the count of all calls, and the first of them. */
extern struct evsched_call calls[1024];
extern unsigned int call_count;

/* A task that runs record(). */
extern const struct evsched_item recorded;

void record(struct evsched_loop *loop, void *arg);

/* Takes the members of struct evsched_config. Messages are recorded. */
#define open_loop(...) open_configured((struct evsched_config){ __VA_ARGS__ })
struct evsched_loop *open_configured(struct evsched_config config);

/* Runs everything that is ready, or one task. Both return the calls recorded meanwhile. */
unsigned int run_ready(struct evsched_loop *loop);
unsigned int run_one(struct evsched_loop *loop);
/* Runs tasks, waiting for them, until @count calls have been recorded in all. */
void run_until(struct evsched_loop *loop, unsigned int count);

/* A loop in a child of user @uid. It runs what arrives, and hangs in an item labelled "hang". */
struct server {
	pid_t pid;
	uint64_t id;
};

struct server start_server(const char *name, uid_t uid);

/* The functions from here on return what the ioctl does: a negative errno on failure. */
int device(void);

#define create(...) create_configured((struct evsched_create){ __VA_ARGS__ })
int create_configured(struct evsched_create request);
/* The size of the mapping of the loop that create() made last. */
extern size_t created_bytes;

/* On a loop or on the device; these take the members of struct evsched_open. */
#define port_of(fd, ...)   call(fd, PORT, (&(struct evsched_open){ __VA_ARGS__ }))
#define reader_of(fd, ...) call(fd, READER, (&(struct evsched_open){ __VA_ARGS__ }))
#define NONBLOCKING	   .flags = EVSCHED_OPEN_NONBLOCK

/* Takes the members of struct evsched_message, and returns the item's id. */
#define send_item(port, ...) send_message(port, (struct evsched_message){ __VA_ARGS__ })
int64_t send_message(int port, struct evsched_message message);
int send_batch(int port, struct evsched_message *messages, uint32_t count);
struct evsched_results results_of(int port);
int set(int fd, uint32_t setting, uint64_t value);

/* Reads up to the next event of @type, and says whether there was one. */
bool next_event(int reader, enum evsched_event_type type, struct evsched_event *event);

/* Whether an event is one that linux/evsched_event.h allows. */
bool well_formed(const struct evsched_event *event);

/* A number from a descriptor's fdinfo. */
#define fd_info(fd, key) read_number("evsched-" key ":", "/proc/self/fdinfo/%d", fd)

/* A loop without the library. */
struct raw {
	int fd;
	struct evsched_shared *shared;
	size_t bytes;
	uint64_t next_id;
};

/* The slots that a raw loop's items go round. */
#define RAW_SLOTS 1024

static inline struct evsched_slot *slot_at(struct evsched_shared *shared, size_t offset)
{
	return (struct evsched_slot *)((char *)shared + offset);
}

static inline struct evsched_slot *own_slot(struct evsched_shared *shared, uint32_t number)
{
	return slot_at(shared, EVSCHED_TABLE_OFFSET) + number;
}

static inline struct evsched_slot *note_at(struct evsched_shared *shared, uint32_t index)
{
	return slot_at(shared, EVSCHED_JOURNAL_OFFSET) + index % EVSCHED_JOURNAL_NOTES;
}

static inline struct evsched_slot *leased(const struct raw *raw, uint32_t place)
{
	return slot_at(raw->shared, raw->shared->lease[place]);
}

static inline uint32_t number_of(const struct raw *raw, const struct evsched_slot *slot)
{
	return slot - own_slot(raw->shared, 0);
}

struct evsched_shared *map_loop(int fd, size_t bytes);
/* For the loop that create() made last. */
struct raw raw_open(int fd);
void raw_close(struct raw *raw);
/* Writes a valid task to a slot, for the caller to alter. */
struct evsched_slot *raw_task(struct raw *raw, uint32_t number);
/* The same, in the slot that the next id leads to. */
struct evsched_slot *raw_next_task(struct raw *raw);
void raw_submit(struct raw *raw, uint32_t number);
/* Both of the last two. */
struct evsched_slot *raw_post(struct raw *raw);
/* Makes a task, and the request that turns it into a watch for POLLIN. */
struct evsched_watch raw_watch(struct raw *raw, int fd);
/* Enters without sleeping and starts all that is leased. Returns how many, or the error. */
int raw_run(struct raw *raw);

/* An ioctl made by a second thread. start_blocked() returns once that thread sleeps. */
struct blocked {
	int fd;
	unsigned long request;
	void *arg;
	pthread_t thread;
	pid_t tid;
	long result;
};

void start_blocked(struct blocked *blocked, int fd, unsigned long request, void *arg);
long finish_blocked(struct blocked *blocked);

/* References to the module, other than this process's descriptor of the device. */
int module_users(void);

#endif
