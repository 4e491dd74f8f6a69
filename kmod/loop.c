// SPDX-License-Identifier: GPL-2.0
/*
 * A loop's beginning and its three ends: killed when the owner lets go of it, torn down once no
 * thread is inside, and freed with the last port or reader.
 */
#include "loop.h"

#include <linux/mm.h>
#include <linux/random.h>
#include <linux/slab.h>

/* The journal counts from the start, so that recording a loop takes nothing from its user's others. */
#define FIXED_BYTES (sizeof(struct evs_loop) + 2 * PAGE_SIZE + PAGE_ALIGN(EVS_JOURNAL_BYTES))

static void free_loop(struct kref *refs)
{
	struct evs_loop *loop = container_of(refs, struct evs_loop, refs);

	evs_stop_wakeups(loop);
	evs_uncharge(loop->quota, EVS_LOOPS, 1);
	evs_uncharge(loop->quota, EVS_BYTES, FIXED_BYTES);
	evs_put_quota(loop->quota);
	put_pid(loop->thread);
	put_pid(loop->owner.pid);
	put_cred(loop->cred);
	kfree(loop);
}

void evs_put_loop(struct evs_loop *loop)
{
	kref_put(&loop->refs, free_loop);
}

static struct evs_loop *alloc_loop(kuid_t uid)
{
	struct evs_quota *quota = evs_get_quota(uid);
	struct evs_loop *loop;
	int error = -ENOSPC;

	if (!quota)
		return ERR_PTR(-ENOMEM);
	if (evs_charge(quota, EVS_LOOPS, 1))
		goto put_quota;
	if (evs_charge(quota, EVS_BYTES, FIXED_BYTES))
		goto uncharge_loop;
	loop = kmalloc(sizeof(*loop), EVS_GFP);
	if (loop) {
		loop->quota = quota;
		return loop;
	}
	error = -ENOMEM;
	evs_uncharge(quota, EVS_BYTES, FIXED_BYTES);
uncharge_loop:
	evs_uncharge(quota, EVS_LOOPS, 1);
put_quota:
	evs_put_quota(quota);
	return ERR_PTR(error);
}

static void init_loop(struct evs_loop *loop, const struct cred *cred,
		      const struct evsched_create *config)
{
	spin_lock_init(&loop->lock);
	mutex_init(&loop->owner_lock);
	kref_init(&loop->refs);
	INIT_LIST_HEAD(&loop->link);
	INIT_LIST_HEAD(&loop->ended_watches);
	evs_init_wakeups(loop);
	evs_init_watchdog(loop);

	strscpy(loop->name, config->name, sizeof(loop->name));
	get_task_comm(loop->comm, current->group_leader);
	loop->cred = get_cred(cred);
	loop->owner = (struct evs_who){ get_pid(task_tgid(current)), cred->euid };
	loop->thread = get_pid(task_pid(current));
	loop->view = evs_current_view(cred);
	loop->files = current->files;
	loop->room = true;
	loop->max_watches = config->max_watches;
	loop->mapping_bytes = config->bytes;
}

/* The result is registered, and must be given to evs_release_loop(). */
struct evs_loop *evs_create_loop(const struct cred *cred, const struct evsched_create *config)
{
	struct evs_loop *loop = alloc_loop(cred->euid);
	int error;

	if (IS_ERR(loop))
		return loop;
	init_loop(loop, cred, config);
	error = evs_init_memory(loop);
	if (error) {
		evs_put_loop(loop);
		return ERR_PTR(error);
	}
	evs_init(&loop->core, config, loop->core.shared, get_random_u64());
	/* The first run has to enter, to start the watchdog. */
	evs_show(&loop->core, EVS_SYNC);

	error = loop->name[0] ? evs_change_memory(loop, evs_fill_reserve) : 0;
	if (!error)
		error = evs_register_loop(loop);
	if (!error)
		return loop;
	evs_release_loop(loop);
	return ERR_PTR(error);
}

/* Frees the name and turns everybody away. A thread that is inside leaves. */
void evs_kill_loop(struct evs_loop *loop, int error)
{
	evs_unregister_loop(loop);
	spin_lock_irq(&loop->lock);
	if (evs_alive(loop)) {
		evs_kick(&loop->core);
		WRITE_ONCE(loop->dead, error);
		evs_pass_on(loop);
		evs_dismiss_line(&loop->core);
		/* Teardown may have to wait for a thread that is stuck in a poll method. */
		evs_wake(loop, EVS_WAKE_POLLERS | EVS_WAKE_PORTS);
	}
	spin_unlock_irq(&loop->lock);
}

/* Uses nothing of current, which may be a worker or a task without namespaces. */
void evs_tear_down(struct evs_loop *loop)
{
	struct evs_core *core = &loop->core;
	u32 cursor = 0;

	lockdep_assert_held(&loop->owner_lock);
	if (loop->finished)
		return;
	hrtimer_cancel(&loop->timer);
	evs_stop_watchdog(loop);

	mutex_lock(&loop->memory_lock);
	spin_lock_irq(&loop->lock);
	evs_update_time(loop);
	while (evs_drop_all(core, &cursor))
		evs_relax(loop);
	/* Pairs with the acquire in the readers' poll and read: the last events come first. */
	smp_store_release(&loop->finished, true);
	for (u32 i = 0; i < loop->reader_count; i++)
		evs_wake_reader(loop->readers[i]);
	spin_unlock_irq(&loop->lock);
	mutex_unlock(&loop->memory_lock);
	evs_reap_watches(loop);
}

/* The loop's file is gone, and with it every mapping. */
void evs_release_loop(struct evs_loop *loop)
{
	evs_kill_loop(loop, -EPIPE);
	mutex_lock(&loop->owner_lock);
	evs_tear_down(loop);
	mutex_unlock(&loop->owner_lock);
	evs_exit_memory(loop);
	evs_put_loop(loop);
}
