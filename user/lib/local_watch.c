// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Watched files on the in-process engine: edge-triggered epoll stands in for the wait queues. */
#include <fcntl.h>
#include <linux/kcmp.h>
#include <search.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "local.h"

#define COLLECT_EVENTS 128

/* Files that the kernel will not tell apart count as one, which only costs polls. */
static int compare_files(const void *first, const void *second)
{
	const struct evl_local_watch *a = first, *b = second;
	long order;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	if (a->inode != b->inode)
		return a->inode < b->inode ? -1 : 1;
	order = a->anonymous ? syscall(SYS_kcmp, getpid(), getpid(), KCMP_FILE, a->fd, b->fd) : 0;
	return order == 1 ? -1 : order == 2;
}

static int find_twin(struct evl_local *local, struct evl_local_watch *watch)
{
	struct evl_local_watch **first;
	struct stat status;

	if (fstat(watch->fd, &status))
		return -errno;
	watch->device = status.st_dev;
	watch->inode = status.st_ino;
	watch->anonymous = !S_ISSOCK(status.st_mode) && !S_ISFIFO(status.st_mode) &&
			   !S_ISCHR(status.st_mode);
	first = tsearch(watch, &local->files, compare_files);
	if (!first)
		return -ENOMEM;
	watch->in_tree = *first == watch;
	watch->core.twin = !watch->in_tree;
	return 0;
}

static int listen_to(struct evl_local *local, struct evl_local_watch *watch, int operation)
{
	struct epoll_event event = { .events = watch->core.events | EPOLLET, .data.ptr = watch };

	return epoll_ctl(local->engine.fd, operation, watch->fd, &event) ? -errno : 0;
}

static int open_watch(struct evl_local *local, struct evl_local_watch *watch, int fd)
{
	if (fd >= 0 && (fd == local->engine.fd || evl_local_is_port(local, fd)))
		return -ELOOP;
	watch->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (watch->fd < 0)
		return -errno;
	return listen_to(local, watch, EPOLL_CTL_ADD) ?: find_twin(local, watch);
}

static void close_watch(struct evl_local *local, struct evl_local_watch *watch)
{
	if (watch->in_tree)
		tdelete(watch, &local->files, compare_files);
	if (watch->fd >= 0) {
		epoll_ctl(local->engine.fd, EPOLL_CTL_DEL, watch->fd, NULL);
		close(watch->fd);
	}
	free(watch);
}

int evl_local_add_watch(struct evl_local *local, const struct evsched_watch *request)
{
	struct evs_core *core = &local->core;
	struct evl_local_watch *watch;
	int error = evs_check_watch(core, request);

	if (error || local->watches == local->max_watches)
		return error ?: -ENOSPC;
	watch = calloc(1, sizeof(*watch));
	if (!watch)
		return -ENOMEM;
	watch->fd = -1;
	watch->core.events = request->events;
	watch->vsync = request->flags & EVSCHED_WATCH_VSYNC;
	error = open_watch(local, watch, request->fd) ?: evs_add_watch(core, request, &watch->core);
	if (error) {
		close_watch(local, watch);
		return error;
	}
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the core keeps the watch */
	local->watches++;
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes -errno for 0 */
	watch->level = watch->core.item->level;
	local->watches_at[watch->level]++;
	evl_local_collect(local, false);
	return 0;
}

void evs_host_watch_changed(struct evs_core *core, struct evs_watch *changed, bool events)
{
	struct evl_local_watch *watch = (struct evl_local_watch *)changed;
	struct evl_local *local = evl_local_of(core);

	local->watches_at[watch->level]--;
	watch->level = changed->item->level;
	local->watches_at[watch->level]++;
	if (events)
		listen_to(local, watch, EPOLL_CTL_MOD);
}

/* Only a run of watches that no other watch could overtake goes on without a look at the files. */
bool evl_local_must_collect(const struct evl_local *local)
{
	const struct evs_core *core = &local->core;

	if (!core->lease_count || core->lease[0]->type != EVS_WATCH)
		return true;
	for (unsigned int level = 0; level < core->picked; level++)
		if (local->watches_at[level])
			return true;
	return false;
}

static void wake(struct evs_core *core, struct evl_local_watch *watch)
{
	if (watch->vsync && watch->core.item)
		evs_vsync(core);
	/* It is not known when this came. A level-triggered watch that is lent will be polled anyway. */
	if (watch->core.edge || (watch->core.item && watch->core.item->state != EVS_LEASED))
		evs_wake_watch(core, &watch->core);
}

/* Takes the wake-ups that epoll has gathered; with @sleep, waits for one, the bell or the timer. */
void evl_local_collect(struct evl_local *local, bool sleep)
{
	struct epoll_event events[COLLECT_EVENTS];
	/* A sleeping loop still has memory to give back. */
	int timeout = !sleep			    ? 0 :
		      local->shrink_at == EVS_NEVER ? -1 :
						      (int)(EVS_SHRINK_PERIOD / EVSCHED_MSEC);
	int count;

	do {
		local->sleeping = sleep;
		evl_local_unlock(local);
		count = epoll_wait(local->engine.fd, events, COLLECT_EVENTS, timeout);
		evl_local_lock(local);
		local->sleeping = false;
		sleep = false;
		timeout = 0;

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

		files[i] = (struct pollfd){ .fd = watch->fd, .events = (short)watch->core.events };
	}
	TEMP_FAILURE_RETRY(poll(files, core->poll_count, 0));
	for (u32 i = 0; i < core->poll_count; i++)
		core->polls[i]->revents = (u16)files[i].revents;
}

void evs_host_watch_ended(struct evs_core *core, struct evs_watch *ended)
{
	struct evl_local_watch *watch = (struct evl_local_watch *)ended;
	struct evl_local *local = evl_local_of(core);

	local->watches_at[watch->level]--;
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
