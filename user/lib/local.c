// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The in-process engine's life, and its answers to the ioctls of a loop. */
#include "local.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <unistd.h>

void evl_local_catch_up(struct evl_local *local)
{
	struct evs_core *core = &local->core;

	evs_set_time(core, core->is_virtual ? 0 : evl_monotonic());
	if (evs_recorded(core))
		evs_take_notes(core, false);
}

void evl_local_lock(struct evl_local *local)
{
	pthread_mutex_lock(&local->lock);
	if (!local->dead)
		evl_local_catch_up(local);
}

static void set_bell(struct evl_local *local, bool ringing)
{
	eventfd_t unused;

	if (!ringing && local->ringing) {
		eventfd_read(local->bell, &unused);
		local->ringing = false;
	}
	/* A kick sets its flag before it rings, so one that was just silenced shows here. */
	if ((ringing || __atomic_load_n(&local->kicked, __ATOMIC_SEQ_CST)) && !local->ringing) {
		eventfd_write(local->bell, 1);
		local->ringing = true;
	}
}

static void set_timer(struct evl_local *local, u64 time)
{
	struct itimerspec when = { 0 };

	if (time == local->timer_set)
		return;
	/* Far enough for any time_t; the loop looks again if it ever gets there. */
	if (time != EVS_NEVER)
		when.it_value = (struct timespec){ (time_t)evs_min(time / EVSCHED_SEC, INT32_MAX),
						   (long)(time % EVSCHED_SEC) };
	timerfd_settime(local->timer, TFD_TIMER_ABSTIME, &when, NULL);
	local->timer_set = time;
}

void evl_local_unlock(struct evl_local *local)
{
	struct evs_core *core = &local->core;

	if ((local->sleeping || local->embedded) && !local->dead) {
		set_bell(local, evs_due(core));
		set_timer(local, core->is_virtual ? EVS_NEVER : core->armed);
	}
	if (local->ports)
		evl_local_tell_senders(local);
	pthread_mutex_unlock(&local->lock);
}

static void take_kick(struct evl_local *local)
{
	if (__atomic_load_n(&local->kicked, __ATOMIC_SEQ_CST)) {
		__atomic_store_n(&local->kicked, false, __ATOMIC_SEQ_CST);
		local->core.kicked = true;
		/* The kick rang the bell, and this silences it. */
		local->ringing = true;
		set_bell(local, false);
	}
}

static void sleep_once(struct evl_local *local)
{
	struct evs_core *core = &local->core;
	u64 deadline = core->armed;

	evs_emit_loop_event(core, EVSCHED_EV_SLEEP, 0, 0);
	evl_local_collect(local, true);
	evs_emit_loop_event(core, EVSCHED_EV_WAKE, core->now, deadline <= core->now ? deadline : 0);
}

/* No interrupt tells of a file, so a loop with watches comes in between tasks to look. */
static void set_alarm(struct evl_local *local)
{
	u8 *alarm = &local->core.shared->alarm;

	evs_store(*alarm, local->watches && evl_local_must_collect(local) ? EVS_ENTER : 0);
	/* That may have overwritten the mark of a kick. */
	evs_full_barrier();
	if (evs_load(local->kicked))
		__atomic_fetch_or(alarm, EVS_SYNC, __ATOMIC_SEQ_CST);
}

static int enter(struct evl_local *local, u32 flags)
{
	struct evs_core *core = &local->core;
	bool inside = flags & EVSCHED_ENTER_INSIDE;
	enum evs_step step;
	int error;

	if (local->watches && !inside)
		evl_local_collect(local, false);
	error = evs_enter(core, flags);
	if (error)
		return error;
	do {
		if (!inside) {
			take_kick(local);
			evl_local_shrink(local);
		}
		step = evs_step(core, flags);
		if (step == EVS_STEP_POLL)
			evl_local_poll(local);
		if (step == EVS_STEP_SLEEP)
			sleep_once(local);
		if (step == EVS_STEP_SLEEP && evs_recorded(core))
			flags |= EVSCHED_ENTER_NOWAIT;
	} while (step != EVS_STEP_DONE);
	if (!inside)
		set_alarm(local);
	return 0;
}

static int watch(struct evl_local *local, const struct evsched_watch *request)
{
	int error = evl_local_add_watch(local, request);

	if (!error)
		__atomic_fetch_or(&local->core.shared->alarm, EVS_ENTER, __ATOMIC_SEQ_CST);
	return error;
}

static int set(struct evs_core *core, const struct evsched_set *request)
{
	int error = evs_check_setting(request->setting, request->value);

	if (!error && request->setting == EVSCHED_SET_POLICY && request->value)
		error = -EOPNOTSUPP;
	if (!error)
		evs_apply_setting(core, request->setting, request->value);
	return error;
}

static long call_locked(struct evl_local *local, unsigned long command, unsigned long arg)
{
	switch (command) {
	case EVSCHED_IOC_ENTER:
		return enter(local, (u32)arg);
	case EVSCHED_IOC_GROW:
		return evs_grow(&local->core, arg);
	case EVSCHED_IOC_WATCH:
		return watch(local, evl_pointer(arg));
	case EVSCHED_IOC_CANCEL:
		return evs_cancel_id(&local->core, *(const u64 *)evl_pointer(arg), true);
	case EVSCHED_IOC_SET:
		return set(&local->core, evl_pointer(arg));
	case EVSCHED_IOC_VSYNC:
		return evs_vsync(&local->core);
	default:
		return -ENOTTY;
	}
}

static long call(struct evl_engine *engine, unsigned long command, unsigned long arg)
{
	struct evl_local *local = (struct evl_local *)engine;
	long result;

	if (command == EVSCHED_IOC_KICK) {
		__atomic_store_n(&local->kicked, true, __ATOMIC_SEQ_CST);
		__atomic_fetch_or(&engine->shared->alarm, EVS_SYNC, __ATOMIC_SEQ_CST);
		return eventfd_write(local->bell, 1);
	}
	evl_local_lock(local);
	result = call_locked(local, command, arg);
	if (local->ended && command != EVSCHED_IOC_VSYNC)
		evl_local_reap(local);
	evl_local_unlock(local);
	return result;
}

static void embed(struct evl_engine *engine)
{
	struct evl_local *local = (struct evl_local *)engine;

	evl_local_lock(local);
	local->embedded = true;
	evl_local_unlock(local);
}

/* Unlocks, and frees the engine with its last user. */
void evl_local_put(struct evl_local *local)
{
	bool last = !--local->users;

	evl_local_unlock(local);
	if (!last)
		return;
	pthread_mutex_destroy(&local->lock);
	free(local);
}

static void close_local(struct evl_engine *engine)
{
	struct evl_local *local = (struct evl_local *)engine;
	struct evs_core *core = &local->core;
	u32 cursor = 0;

	pthread_mutex_lock(&local->lock);
	local->dead = true;
	if (core->shared) {
		evs_record(core, 0, false);
		while (evs_drop_all(core, &cursor))
			;
		evs_dismiss_line(core);
		evl_local_reap(local);
		evs_free_memory(core);
	}
	if (engine->shared != MAP_FAILED)
		munmap(engine->shared, engine->bytes);
	free(local->events.buffer);
	close(engine->fd);
	close(local->bell);
	close(local->timer);
	evl_local_put(local);
}

static int listen_to(struct evl_local *local, int fd, void *tag)
{
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = tag };

	return fd < 0 || epoll_ctl(local->engine.fd, EPOLL_CTL_ADD, fd, &event);
}

int evl_open_local(struct evl_engine **engine, const struct evsched_create *config)
{
	static const struct evl_engine_ops ops = {
		.kind = EVSCHED_ENGINE_USER,
		.call = call,
		.open_port = evl_local_open_port,
		.embed = embed,
		.observe = evl_local_observe,
		.read_events = evl_local_read_events,
		.close = close_local,
	};
	struct evl_local *local = calloc(1, sizeof(*local));

	if (!local)
		return -ENOMEM;
	pthread_mutex_init(&local->lock, NULL);
	local->users = 1;
	local->pid = getpid();
	local->uid = geteuid();
	local->max_watches = config->max_watches;
	local->timer_set = EVS_NEVER;
	local->engine.ops = &ops;
	local->shrink_at = EVS_NEVER;
	local->core.blind = true;
	local->engine.bytes = config->bytes;
	local->engine.shared = mmap(NULL, config->bytes, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	local->engine.fd = epoll_create1(EPOLL_CLOEXEC);
	local->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	local->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);

	if (local->engine.shared == MAP_FAILED || local->engine.fd < 0 ||
	    listen_to(local, local->bell, &local->bell) || listen_to(local, local->timer, NULL)) {
		int error = -errno;

		close_local(&local->engine);
		return error;
	}
	evs_init(&local->core, config, local->engine.shared, 0x9e3779b97f4a7c15ULL);
	*engine = &local->engine;
	return 0;
}

/* Policies are BPF programs, which only the module can call. */
void evs_host_policy(struct evs_core *core, struct evsched_policy_ctx *ctx,
		     struct evs_sender *sender)
{
	(void)core;
	(void)ctx;
	(void)sender;
}
