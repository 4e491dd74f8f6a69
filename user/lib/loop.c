// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Opening and closing a loop, its settings and its clock. */
#include "loop.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/core.h"

/* The senders whose shares an observer of a loop without a name has room for. */
#define PRIVATE_SENDERS 64

static int open_engine(struct evl_engine **engine, enum evsched_engine wanted,
		       const struct evsched_create *create)
{
	int error;

	if (wanted == EVSCHED_ENGINE_USER)
		return create->name[0] ? -EOPNOTSUPP : evl_open_local(engine, create);
	if (wanted != EVSCHED_ENGINE_KERNEL && wanted != EVSCHED_ENGINE_DEFAULT)
		return -EINVAL;
	error = evl_open_kernel(engine, create);
	if (error == -ENOENT && wanted == EVSCHED_ENGINE_DEFAULT && !create->name[0])
		return evl_open_local(engine, create);
	return error;
}

/* Zeroed, and zeroed again in the child of a fork. */
void *evl_alloc_uninherited(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	if (!madvise(memory, size, MADV_WIPEONFORK))
		return memory;
	munmap(memory, size);
	return NULL;
}

static void attach(struct evsched_loop *loop, const struct evsched_create *create)
{
	struct evsched_shared *shared = loop->engine->shared;
	size_t senders = create->name[0] ? EVSCHED_SHARES_MAX : PRIVATE_SENDERS;

	loop->shared = shared;
	shared->base = (uintptr_t)shared;
	loop->table = (struct evsched_slot *)((char *)shared + EVSCHED_TABLE_OFFSET);
	loop->cursor = loop->table;
	loop->span = EVSCHED_WINDOW_SLOTS;
	loop->is_virtual = create->flags & EVSCHED_LOOP_VIRTUAL;
	loop->alone = loop->engine->ops->kind == EVSCHED_ENGINE_USER;
	loop->gettime = loop->alone ? clock_gettime : evl_kernel_clock();
	loop->max_items = create->max_items;
	loop->event_backlog = 2 * (size_t)create->port_items + senders * EVSCHED_SENDER_SHARE +
			      create->max_watches;
	loop->pid = getpid();
	loop->uid = geteuid();
	loop->submit_tail = shared->submit_tail;
	loop->submit_limit = loop->submit_tail + EVSCHED_SUBMIT_ENTRIES;
	loop->journal_tail = shared->journal_tail;
	/* The first enter tells how many notes may wait. */
	loop->journal_limit = loop->journal_tail + 1;
	for (unsigned int kind = 0; kind <= EVSCHED_TICK; kind++)
		for (unsigned int prio = 0; prio < 8; prio++)
			if (evs_level_of(kind, prio))
				loop->lists[EVL_QUEUE(kind, prio)] = (u8)evs_level_of(kind, prio);
	evl_set_guard(loop);
}

int evsched_open(struct evsched_loop **loop, const struct evsched_config *config)
{
	const struct evsched_config given = config ? *config : (struct evsched_config){ 0 };
	struct evsched_create create = {
		.version = EVSCHED_ABI_VERSION,
		.flags = given.flags,
		.max_items = given.max_items,
		.port_items = given.port_items,
		.max_watches = given.max_watches,
	};
	int error = evsched_label(create.name, given.name ?: "") ?: evs_check_config(&create);
	struct evsched_loop *fresh;

	*loop = NULL;
	if (error)
		return error;
	fresh = evl_alloc_uninherited(sizeof(*fresh));
	if (!fresh)
		return -ENOMEM;
	error = open_engine(&fresh->engine, given.engine, &create);
	if (error) {
		munmap(fresh, sizeof(*fresh));
		return error;
	}
	attach(fresh, &create);
	*loop = fresh;
	return 0;
}

int evsched_close(struct evsched_loop *loop)
{
	bool inherited;

	if (!loop)
		return 0;
	if (loop->running)
		return -EDEADLK;
	inherited = !loop->shared;
	if (loop->shared)
		loop->engine->ops->close(loop->engine);
	free(loop->keys.places);
	munmap(loop, sizeof(*loop));
	return inherited ? -EPERM : 0;
}

uint64_t evsched_now(struct evsched_loop *loop)
{
	u64 now = evl_clock(loop);

	evl_stamp_exactly(loop);
	if (loop->is_virtual)
		evl_advance(loop, EVL_VIRTUAL_STEP);
	return now;
}

int evsched_advance(struct evsched_loop *loop, uint64_t ns)
{
	if (!loop->is_virtual || ns > EVS_NEVER)
		return evl_unusable(loop) ?: -EINVAL;
	evl_advance(loop, ns);
	if (loop->embedded && loop->shared->clock >= loop->shared->armed)
		evl_mark(loop, EVS_ENTER);
	evl_announce(loop);
	return 0;
}

int evsched_set(struct evsched_loop *loop, enum evsched_setting setting, uint64_t value)
{
	struct evsched_set set = { .setting = setting, .value = value };
	int error = evl_unusable(loop);

	/* Requests that were made before the change must reach the engine before it. */
	if (!error && (loop->marks || setting == EVSCHED_SET_EXTERNAL_VSYNC))
		error = evl_flush(loop);
	if (!error)
		error = (int)evl_call(loop, EVSCHED_IOC_SET, (uintptr_t)&set);
	if (!error && setting == EVSCHED_SET_EXTERNAL_VSYNC)
		loop->external_vsync = value;
	return error;
}

int evsched_vsync(struct evsched_loop *loop)
{
	return loop->shared ? (int)evl_call(loop, EVSCHED_IOC_VSYNC, 0) : -EPERM;
}

int evsched_on(struct evsched_loop *loop, enum evsched_hook hook, evsched_fn fn, void *arg)
{
	int error = evl_unusable(loop);

	if (!error && (unsigned int)hook >= EVSCHED_HOOKS)
		error = -EINVAL;
	if (!error && hook == EVSCHED_ON_PAINT)
		error = evsched_set(loop, EVSCHED_SET_PAINT, !!fn);
	if (error)
		return error;
	loop->hooks[hook] = (struct evl_hook){ fn, arg };
	evl_set_guard(loop);
	return 0;
}

int evsched_fd(struct evsched_loop *loop)
{
	int error = evl_unusable(loop);

	if (!error && !loop->embedded) {
		loop->embedded = true;
		loop->engine->ops->embed(loop->engine);
		error = evl_flush(loop);
	}
	return error ?: loop->engine->fd;
}

uint64_t evsched_loop_id(const struct evsched_loop *loop)
{
	return loop->shared ? loop->shared->loop : 0;
}

enum evsched_engine evsched_loop_engine(const struct evsched_loop *loop)
{
	return loop->shared ? loop->engine->ops->kind : EVSCHED_ENGINE_DEFAULT;
}

int evsched_label(char label[EVSCHED_LABEL_SIZE], const char *text)
{
	size_t length = strnlen(text, EVSCHED_LABEL_SIZE - 1);
	bool cut = text[length];

	/* A character has at most three continuation bytes. */
	for (int i = 0; cut && i < 3 && (text[length] & 0xc0) == 0x80; i++)
		length--;
	memmove(label, text, length);
	memset(label + length, 0, EVSCHED_LABEL_SIZE - length);
	return cut ? -ENAMETOOLONG : 0;
}
