// SPDX-License-Identifier: GPL-2.0
/* The list of live loops, and which of them are observed. */
#include "loop.h"

/* The tracepoints' hooks can run before the module's init and after its exit: all is static. */
static DEFINE_MUTEX(registry_lock);
static LIST_HEAD(loops); /* by id */
static u64 last_id;
/* Written under registry_lock. Item tracers take posts or cancels, and count as tracers too. */
static unsigned int tracers, item_tracers;

bool evs_items_traced(void)
{
	return READ_ONCE(item_tracers);
}

void evs_update_observed(struct evs_loop *loop)
{
	bool observed = loop->reader_count || READ_ONCE(tracers) ||
			loop->core.settings[EVSCHED_SET_POLICY];

	lockdep_assert_held(&loop->lock);
	if ((observed || loop->core.observed) && evs_alive(loop))
		evs_set_observed(&loop->core, observed);
}

static void observe(struct evs_loop *loop)
{
	spin_lock_irq(&loop->lock);
	evs_update_observed(loop);
	spin_unlock_irq(&loop->lock);
}

static void add_tracers(int count, bool of_items)
{
	struct evs_loop *loop;

	mutex_lock(&registry_lock);
	WRITE_ONCE(tracers, tracers + count);
	if (of_items)
		WRITE_ONCE(item_tracers, item_tracers + count);
	list_for_each_entry(loop, &loops, link) {
		observe(loop);
		cond_resched();
	}
	mutex_unlock(&registry_lock);
}

int evs_tracer_attached(void)
{
	add_tracers(1, false);
	return 0;
}

void evs_tracer_detached(void)
{
	add_tracers(-1, false);
}

int evs_item_tracer_attached(void)
{
	add_tracers(1, true);
	return 0;
}

void evs_item_tracer_detached(void)
{
	add_tracers(-1, true);
}

static struct evs_loop *named(kuid_t uid, const char *name)
{
	struct evs_loop *loop;

	lockdep_assert_held(&registry_lock);
	list_for_each_entry(loop, &loops, link)
		if (*name && uid_eq(loop->owner.uid, uid) && !strcmp(loop->name, name))
			return loop;
	return NULL;
}

int evs_register_loop(struct evs_loop *loop)
{
	int error = -EEXIST;

	mutex_lock(&registry_lock);
	if (!named(loop->owner.uid, loop->name)) {
		loop->id = ++last_id;
		loop->core.shared->loop = loop->id;
		list_add_tail(&loop->link, &loops);
		observe(loop);
		error = 0;
	}
	mutex_unlock(&registry_lock);
	return error;
}

void evs_unregister_loop(struct evs_loop *loop)
{
	mutex_lock(&registry_lock);
	list_del_init(&loop->link);
	mutex_unlock(&registry_lock);
}

struct evs_loop *evs_find_by_name(kuid_t uid, const char *name)
{
	struct evs_loop *loop;

	mutex_lock(&registry_lock);
	loop = named(uid, name);
	if (loop)
		kref_get(&loop->refs);
	mutex_unlock(&registry_lock);
	return loop;
}

/* The first loop with this id or a later one. */
struct evs_loop *evs_find_from(u64 id)
{
	struct evs_loop *loop, *found = NULL;

	mutex_lock(&registry_lock);
	list_for_each_entry(loop, &loops, link) {
		if (loop->id >= id) {
			kref_get(&loop->refs);
			found = loop;
			break;
		}
	}
	mutex_unlock(&registry_lock);
	return found;
}

struct evs_loop *evs_find_by_id(u64 id)
{
	struct evs_loop *loop = evs_find_from(id);

	if (!loop || loop->id == id)
		return loop;
	evs_put_loop(loop);
	return NULL;
}
