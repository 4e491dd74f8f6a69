// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Watched files on the in-process engine: edge-triggered epoll stands in for the wait queues. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "local.h"

#define COLLECT_EVENTS 128

static int open_watch(struct evl_local *local, struct evl_local_watch *watch, int fd)
{
	struct epoll_event event = { .events = watch->events | EPOLLET, .data.ptr = watch };

	if (fd >= 0 && (fd == local->engine.fd || fd == local->room))
		return -ELOOP;
	watch->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (watch->fd < 0 || epoll_ctl(local->engine.fd, EPOLL_CTL_ADD, watch->fd, &event))
		return -errno;
	return 0;
}

static void close_watch(struct evl_local *local, struct evl_local_watch *watch)
{
	if (watch->fd >= 0) {
		epoll_ctl(local->engine.fd, EPOLL_CTL_DEL, watch->fd, NULL);
		close(watch->fd);
	}
	free(watch);
}

int evl_local_add_watch(struct evl_local *local, const struct evsched_watch *request)
{
	struct evl_local_watch *watch;
	int error = evs_check_watch(request);

	if (error || local->watches == local->max_watches)
		return error ?: -ENOSPC;
	watch = calloc(1, sizeof(*watch));
	if (!watch)
		return -ENOMEM;
	watch->fd = -1;
	watch->events = request->events;
	watch->vsync = request->flags & EVSCHED_WATCH_VSYNC;
	error = open_watch(local, watch, request->fd) ?:
			evs_add_watch(&local->core, request, &watch->core);
	if (error) {
		close_watch(local, watch);
		return error;
	}
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the core keeps the watch */
	local->watches++;
	evl_local_collect(local, false);
	return 0;
}

static void wake(struct evs_core *core, struct evl_local_watch *watch)
{
	if (watch->vsync && watch->core.item)
		evs_vsync(core);
	evs_wake_watch(core, &watch->core);
}

/* Takes the wake-ups that epoll has gathered; with @sleep, waits for one, the bell or the timer. */
void evl_local_collect(struct evl_local *local, bool sleep)
{
	struct epoll_event events[COLLECT_EVENTS];
	int count;

	do {
		local->sleeping = sleep;
		evl_local_unlock(local);
		count = epoll_wait(local->engine.fd, events, COLLECT_EVENTS, sleep ? -1 : 0);
		evl_local_lock(local);
		local->sleeping = false;
		sleep = false;

		for (int i = 0; i < count; i++) {
			struct evl_local_watch *watch = events[i].data.ptr;

			/* A kick rings without the lock, so the bell may ring unrecorded. */
			if (events[i].data.ptr == &local->bell)
				local->ringing = true;
			else if (watch)
				wake(&local->core, watch);
		}
	} while (count == COLLECT_EVENTS);
}

void evl_local_poll(struct evl_local *local)
{
	struct pollfd files[EVSCHED_LEASE_ENTRIES];
	struct evs_core *core = &local->core;

	for (u32 i = 0; i < core->poll_count; i++) {
		const struct evl_local_watch *watch = (struct evl_local_watch *)core->polls[i];

		files[i] = (struct pollfd){ .fd = watch->fd, .events = (short)watch->events };
	}
	TEMP_FAILURE_RETRY(poll(files, core->poll_count, 0));
	for (u32 i = 0; i < core->poll_count; i++)
		core->polls[i]->revents = (u16)files[i].revents;
}

void evs_host_watch_ended(struct evs_core *core, struct evs_watch *ended)
{
	struct evl_local_watch *watch = (struct evl_local_watch *)ended;
	struct evl_local *local = evl_local_of(core);

	watch->next_ended = local->ended;
	local->ended = watch;
}

void evl_local_reap(struct evl_local *local)
{
	while (local->ended) {
		struct evl_local_watch *watch = local->ended;

		local->ended = watch->next_ended;
		local->watches--;
		close_watch(local, watch);
	}
}
