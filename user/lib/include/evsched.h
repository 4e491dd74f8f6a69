/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libevsched: the JavaScript event loop, ordered by the kernel.
 *
 * Calls return a negative errno on failure and leave the loop as it was. Times are nanoseconds.
 * A loop belongs to one thread at a time; other threads use ports, evsched_stop() and
 * evsched_vsync(). In the child of a fork every call on an inherited loop gives -EPERM.
 */
#ifndef EVSCHED_H
#define EVSCHED_H

#include <linux/evsched_ring.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Saves a jump where a call is little more. */
#if defined(__GNUC__) && !defined(__clang__)
#define EVSCHED_HOT __attribute__((__noplt__))
#else
#define EVSCHED_HOT
#endif

#define EVSCHED_USEC 1000ULL
#define EVSCHED_MSEC 1000000ULL
#define EVSCHED_SEC  1000000000ULL

struct evsched_loop;
struct evsched_port;

/**
 * typedef evsched_fn - a callback
 * @loop: the loop that runs it
 * @arg: the item's payload
 */
typedef void (*evsched_fn)(struct evsched_loop *loop, void *arg);

/**
 * enum evsched_engine - who keeps the queues
 * @EVSCHED_ENGINE_DEFAULT: the kernel; for a private loop, the process if the device is absent
 * @EVSCHED_ENGINE_KERNEL: the module
 * @EVSCHED_ENGINE_USER: this process. No names, policies, alerts or outside observers.
 */
enum evsched_engine {
	EVSCHED_ENGINE_DEFAULT,
	EVSCHED_ENGINE_KERNEL,
	EVSCHED_ENGINE_USER
};

/**
 * struct evsched_config - how to open a loop; zero means the default
 * @name: lets the user's other processes post by name, and keeps the loop running
 * @engine: the engine
 * @flags: EVSCHED_LOOP_VIRTUAL, EVSCHED_LOOP_UNREF_NAME
 * @max_items: own items that may be pending, watches included
 * @port_items: items from ports that may be pending, beside each sender's share
 * @max_watches: watches that may exist
 */
struct evsched_config {
	const char *name;
	enum evsched_engine engine;
	uint32_t flags;
	uint32_t max_items;
	uint32_t port_items;
	uint32_t max_watches;
};

/**
 * struct evsched_item - what to run; copied by each call that takes it
 * @label: names it in traces and alerts; see evsched_label()
 * @fn: the callback
 * @kind: &enum evsched_kind; a task by default
 * @prio: &enum evsched_prio, for tasks; normal by default
 * @flags: EVSCHED_F_UNREF, but not for ticks and jobs
 * @deadline_us: for policies: how long after its due time it should start; 0 for none
 */
struct evsched_item {
	char label[EVSCHED_LABEL_SIZE];
	evsched_fn fn;
	uint8_t kind;
	uint8_t prio;
	uint16_t flags;
	uint32_t deadline_us;
};

/**
 * struct evsched_call - the running callback
 * @id: its item's id
 * @parent: the item that posted it, or 0
 * @payload: all 64 bits of its payload
 * @due: its due time; with EVSCHED_F_APPROX, a lower bound
 * @idle_until: for an idle callback, the end of its allowance; 0 if it timed out
 * @frame: for a frame or paint callback, the frame
 * @missed: for an interval, the beats missed since the last call
 * @revents: for a watch, the POLL* events
 * @pid: the sending process
 * @uid: the sending user
 * @flags: EVSCHED_F_*
 * @kind: &enum evsched_kind
 * @prio: &enum evsched_prio
 * @label: its label
 */
struct evsched_call {
	int64_t id;
	int64_t parent;
	uint64_t payload;
	uint64_t due;
	uint64_t idle_until;
	struct evsched_frame frame;
	uint32_t missed;
	uint32_t revents;
	uint32_t pid;
	uint32_t uid;
	uint16_t flags;
	uint8_t kind;
	uint8_t prio;
	char label[EVSCHED_LABEL_SIZE];
};

/**
 * evsched_open() - create a loop
 * @loop: receives it
 * @config: its options, or NULL
 *
 * Return: 0; -ENOENT without the module, -EACCES without access to its device, -EPROTO if it is
 * of another version; -EEXIST for a name in use, -ENAMETOOLONG, -EINVAL; -EOPNOTSUPP for a name
 * on the in-process engine; -ENOSPC past the user's limits; -ENOMEM.
 */
int evsched_open(struct evsched_loop **loop, const struct evsched_config *config);

/**
 * evsched_close() - drop what is pending and free a loop
 * @loop: the loop, or NULL
 *
 * Return: 0, or -EDEADLK from one of its callbacks.
 */
int evsched_close(struct evsched_loop *loop);

/**
 * evsched_run() - run callbacks until stopped, or until nothing referenced is left
 * @loop: the loop
 *
 * Signals do not end it; call evsched_stop() from the handler.
 *
 * Return: 0 when nothing is left, 1 when stopped; -EDEADLK from one of its callbacks.
 */
int evsched_run(struct evsched_loop *loop);

/**
 * evsched_stop() - make evsched_run() return once the running callback ends
 * @loop: the loop
 *
 * Pending items stay, ticks and jobs too. If the loop is not running, its next run returns at
 * once. Safe in signal handlers and from other threads.
 */
void evsched_stop(struct evsched_loop *loop);

/**
 * evsched_post() - post a task, job, tick, frame callback or idle callback
 * @loop: the loop
 * @item: what to run
 * @arg: the callback's argument
 *
 * Return: its id, above 0; -EAGAIN if the loop is full; -EINVAL, -ENAMETOOLONG; -ENOMEM or
 * -ENOSPC if the loop cannot grow. The other posting calls return the same.
 */
int64_t evsched_post(struct evsched_loop *loop, const struct evsched_item *item,
		     void *arg) EVSCHED_HOT;

/**
 * evsched_timer() - post a task that falls due after a delay
 * @loop: the loop
 * @item: a task
 * @arg: the callback's argument
 * @after: the delay from now
 * @every: 0 to run once, or a period of at least 100 us to repeat until cancelled
 *
 * Return: as evsched_post(). A time above INT64_MAX counts as negative and is -EINVAL.
 */
int64_t evsched_timer(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		      uint64_t after, uint64_t every);

/**
 * evsched_timer_at() - post a task that falls due at a given time
 * @loop: the loop
 * @item: a task
 * @arg: the callback's argument
 * @when: a time of evsched_now(); a past one gives the task that age
 * @every: as for evsched_timer()
 *
 * Return: as evsched_timer().
 */
int64_t evsched_timer_at(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			 uint64_t when, uint64_t every);

/**
 * evsched_frame() - request a frame callback
 * @loop: the loop
 * @item: what to run; its kind is ignored
 * @arg: the callback's argument
 *
 * Return: as evsched_post().
 */
int64_t evsched_frame(struct evsched_loop *loop, const struct evsched_item *item, void *arg);

/**
 * evsched_idle() - request an idle callback
 * @loop: the loop
 * @item: what to run; its kind is ignored
 * @arg: the callback's argument
 * @timeout: the delay after which it becomes a normal task, or 0 for never
 *
 * Return: as evsched_post().
 */
int64_t evsched_idle(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
		     uint64_t timeout);

/**
 * evsched_keyed_job() - post a job, unless one with the same key is still waiting
 * @loop: the loop
 * @item: what to run; its kind is ignored
 * @arg: the callback's argument; unused if the post merges
 * @key: any number
 *
 * Return: as evsched_post(); the waiting job's id if the post merged into it.
 */
int64_t evsched_keyed_job(struct evsched_loop *loop, const struct evsched_item *item, void *arg,
			  uint64_t key);

/**
 * evsched_watch() - run a task whenever a file is ready
 * @loop: the loop
 * @item: a task
 * @arg: the callback's argument
 * @fd: the file, best non-blocking. The watch holds it open until it is cancelled.
 * @events: POLLIN, POLLOUT, POLLPRI, POLLRDHUP
 * @flags: EVSCHED_WATCH_EDGE, EVSCHED_WATCH_VSYNC
 *
 * Return: as evsched_post(); -EBADF; -EPERM for a file that cannot be polled; -ELOOP for a
 * loop, port or reader; -ENOSPC past the limit on watches.
 */
int64_t evsched_watch(struct evsched_loop *loop, const struct evsched_item *item, void *arg, int fd,
		      uint32_t events, uint32_t flags);

/**
 * evsched_cancel() - cancel an item that has not started, or end an interval or a watch
 * @loop: the loop
 * @id: the item, the loop's own or one from a port
 *
 * Return: 0 if this call cancelled it; -ENOENT if it has started, has ended or never was.
 */
int evsched_cancel(struct evsched_loop *loop, int64_t id);

/**
 * evsched_set_prio() - move a pending own task, timer or watch to another rank, with its age
 * @loop: the loop
 * @id: the item
 * @prio: &enum evsched_prio
 *
 * Return: 0; -ENOENT; -EINVAL if it is not a task.
 */
int evsched_set_prio(struct evsched_loop *loop, int64_t id, unsigned int prio);

/**
 * evsched_retime() - give a pending one-shot timer another deadline, earlier or later
 * @loop: the loop
 * @id: the timer, which keeps its id
 * @when: a time of evsched_now()
 *
 * Cheaper than a cancel and a new timer, for a timeout that is put off again and again. An
 * observer sees it as those two.
 *
 * Return: 0; -ENOENT; -EINVAL if it is not a one-shot timer.
 */
int evsched_retime(struct evsched_loop *loop, int64_t id, uint64_t when);

/**
 * evsched_set_events() - change the events that a watch waits for
 * @loop: the loop
 * @id: the watch, which keeps its id
 * @events: as for evsched_watch(); with 0 it runs only for an error or a hang-up
 *
 * Cheaper than a cancel and a new watch. If the file is ready for the new events the watch falls
 * due, and if it was due only for the old ones it is passed over.
 *
 * Return: 0; -ENOENT; -EINVAL if it is not a watch.
 */
int evsched_set_events(struct evsched_loop *loop, int64_t id, uint32_t events);

/**
 * evsched_set_ref() - say whether a pending own item keeps the loop running
 * @loop: the loop
 * @id: the item
 * @referenced: whether it does
 *
 * Return: 0; -ENOENT; -EINVAL for a tick or job.
 */
int evsched_set_ref(struct evsched_loop *loop, int64_t id, bool referenced);

/**
 * evsched_current() - describe the running callback
 * @loop: the loop
 * @call: receives the description
 *
 * Return: 0, or -ENOENT outside a callback.
 */
int evsched_current(struct evsched_loop *loop, struct evsched_call *call) EVSCHED_HOT;

/**
 * evsched_now() - read the loop's clock: CLOCK_MONOTONIC, or the virtual clock
 * @loop: the loop
 *
 * A virtual clock moves on by 1 us after each read, so that busy-waits end, and by 1 us as each
 * callback begins. Posting does not move it.
 *
 * Return: the time.
 */
uint64_t evsched_now(struct evsched_loop *loop);

/**
 * evsched_advance() - declare work under the virtual clock
 * @loop: the loop
 * @ns: how far the clock moves
 *
 * Return: 0, or -EINVAL on a real clock.
 */
int evsched_advance(struct evsched_loop *loop, uint64_t ns);

/**
 * evsched_set() - change a setting
 * @loop: the loop
 * @setting: which one
 * @value: its new value
 *
 * Return: 0; -EINVAL out of range; -EOPNOTSUPP for a policy when no program is attached.
 */
int evsched_set(struct evsched_loop *loop, enum evsched_setting setting, uint64_t value);

/**
 * evsched_vsync() - report a vsync to a loop with EVSCHED_SET_EXTERNAL_VSYNC, from any thread
 * @loop: the loop
 *
 * Return: 0, or -EINVAL if it uses the built-in clock.
 */
int evsched_vsync(struct evsched_loop *loop);

/**
 * enum evsched_hook - callbacks that belong to the loop
 * @EVSCHED_ON_MESSAGE: runs each item from a port; evsched_current() has its label and payload
 * @EVSCHED_ON_PAINT: ends each frame
 * @EVSCHED_ON_CHECKPOINT: ends each checkpoint. If it posts ticks or jobs, those run and then
 *	it runs again. It is not an item and does not move a virtual clock.
 * @EVSCHED_ON_CANCEL: tells of an own item that was cancelled from outside, so that its
 *	argument can be freed. It gets that argument, not the hook's; evsched_current() describes
 *	the item.
 * @EVSCHED_HOOKS: the number of hooks
 */
enum evsched_hook {
	EVSCHED_ON_MESSAGE,
	EVSCHED_ON_PAINT,
	EVSCHED_ON_CHECKPOINT,
	EVSCHED_ON_CANCEL,
	EVSCHED_HOOKS
};

/**
 * evsched_on() - set or clear a hook
 * @loop: the loop
 * @hook: which one
 * @fn: the callback, or NULL
 * @arg: its argument
 *
 * Return: 0 or -EINVAL.
 */
int evsched_on(struct evsched_loop *loop, enum evsched_hook hook, evsched_fn fn, void *arg);

/**
 * evsched_fd() - get a descriptor that is readable whenever anything is due
 * @loop: the loop, which keeps the descriptor: do not close or duplicate it
 *
 * Return: the descriptor.
 */
int evsched_fd(struct evsched_loop *loop);

/**
 * evsched_dispatch() - run what is ready, without blocking
 * @loop: the loop
 * @budget: no task or frame starts after this long, except the first. Checkpoints and frames
 *	always finish. UINT64_MAX for no limit.
 *
 * Unlike evsched_run(), it runs unreferenced items even when no others are left.
 *
 * Return: 0 when nothing is ready, 1 when the budget or evsched_stop() ended it; -EDEADLK.
 */
int evsched_dispatch(struct evsched_loop *loop, uint64_t budget);

/**
 * evsched_loop_id() - get the id by which tracepoints, netlink and readers know a loop
 * @loop: the loop
 *
 * Return: the id; 0 on the in-process engine.
 */
uint64_t evsched_loop_id(const struct evsched_loop *loop);

/**
 * evsched_loop_engine() - tell which engine a loop runs on
 * @loop: the loop
 *
 * Return: EVSCHED_ENGINE_KERNEL or EVSCHED_ENGINE_USER.
 */
enum evsched_engine evsched_loop_engine(const struct evsched_loop *loop);

/**
 * evsched_label() - copy text into a label, cut at a whole UTF-8 character if it is too long
 * @label: the label of an item or a message
 * @text: the text
 *
 * Return: 0, or -ENAMETOOLONG if it was cut.
 */
int evsched_label(char label[EVSCHED_LABEL_SIZE], const char *text);

/**
 * typedef evsched_observer - receives a loop's events; of the library it may call only
 *	evsched_stop()
 * @events: the events
 * @count: how many
 * @arg: as given to evsched_observe()
 */
typedef void (*evsched_observer)(const struct evsched_event *events, size_t count, void *arg);

/* Deliver events in large batches and before each sleep, not before each callback. */
#define EVSCHED_OBSERVE_BATCH 0x1

/**
 * evsched_observe() - have a loop's own thread receive its events, on either engine
 * @loop: the loop
 * @fn: the observer, or NULL to end observation
 * @arg: its argument
 * @flags: EVSCHED_OBSERVE_BATCH
 *
 * It gets what a reader would, from a snapshot on, and cannot fall behind. A start arrives
 * before its callback runs, and all that happened has arrived when evsched_run() returns.
 *
 * Return: 0; -EBUSY if there is an observer; -ENOSPC, -ENOMEM.
 */
int evsched_observe(struct evsched_loop *loop, evsched_observer fn, void *arg, uint32_t flags);

/**
 * evsched_observe_flush() - hand a batching observer its events now, as before long work
 * @loop: the loop
 *
 * Return: 0.
 */
int evsched_observe_flush(struct evsched_loop *loop);

/**
 * evsched_reader_open() - follow the events of a loop of the module
 * @loop: its name, or its id in decimal
 * @bytes: the size of the buffer, or 0 for 1 MiB
 * @flags: EVSCHED_OPEN_NONBLOCK
 *
 * read() gives whole &struct evsched_event records, and 0 once the loop is gone.
 *
 * Return: a pollable descriptor; -ESRCH if there is no such loop; else as evsched_open().
 */
int evsched_reader_open(const char *loop, uint32_t bytes, uint32_t flags);

/**
 * evsched_port_create() - make a port to one's own loop, which runs while the port is open
 * @port: receives it
 * @loop: the loop
 * @flags: EVSCHED_OPEN_NONBLOCK
 *
 * Return: 0; -ENOSPC, -ENOMEM.
 */
int evsched_port_create(struct evsched_port **port, struct evsched_loop *loop, uint32_t flags);

/**
 * evsched_port_open() - open a port to a named loop
 * @port: receives it
 * @loop: its name, or its id in decimal
 * @flags: EVSCHED_OPEN_NONBLOCK
 *
 * Return: 0; -ESRCH if there is no such loop; else as evsched_open().
 */
int evsched_port_open(struct evsched_port **port, const char *loop, uint32_t flags);

/**
 * evsched_port_adopt() - make a port of a descriptor that another process passed
 * @port: receives it
 * @fd: the descriptor, which the port then owns
 *
 * Return: 0; -EBADF; -ENOTTY if it is not a port; -ENOMEM.
 */
int evsched_port_adopt(struct evsched_port **port, int fd);

/**
 * evsched_port_fd() - get a port's descriptor, which polls writable while there is room
 * @port: the port
 *
 * A port of the kernel engine survives fork() and can be passed over a socket.
 *
 * Return: the descriptor.
 */
int evsched_port_fd(const struct evsched_port *port);

/**
 * evsched_send() - post a batch through a port, from any thread: all of it or none
 * @port: the port
 * @messages: the items; each one's id is filled in
 * @count: 1 to EVSCHED_BATCH_MAX
 *
 * Waits for room unless the port is non-blocking.
 *
 * Return: 0; -EAGAIN; -EINTR; -EPIPE once the loop is gone; -EMSGSIZE for a batch above
 * EVSCHED_BATCH_MAX or the loop's whole quota; -EINVAL, -ENAMETOOLONG.
 */
int evsched_send(struct evsched_port *port, struct evsched_message *messages,
		 size_t count) EVSCHED_HOT;

/**
 * evsched_port_results() - learn what became of a port's posts
 * @port: the port
 * @results: receives the counts
 * @wait: first wait until none is pending. Post with EVSCHED_F_NOTIFY to make that prompt.
 *
 * Return: 0 or -EINTR.
 */
int evsched_port_results(struct evsched_port *port, struct evsched_results *results, bool wait);

/**
 * evsched_port_close() - close a port; what it posted stays
 * @port: the port, or NULL
 */
void evsched_port_close(struct evsched_port *port);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
