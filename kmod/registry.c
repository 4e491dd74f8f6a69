// SPDX-License-Identifier: GPL-2.0
/* The list of live loops, and which of them are recorded. */
#include "loop.h"

/* The tracepoints' hooks can run before the module's init and after its exit: all is static. */
static DEFINE_MUTEX(registry_lock);
static LIST_HEAD(loops); /* by id */
static u64 last_id;
static unsigned int tracers, probes; /* of all loops; written under registry_lock */

/* Whoever has become part of the audience has given the loop its journal first. */
void evs_update_recording(struct evs_loop *loop)
{
	struct evs_core *core = &loop->core;
	bool traced = READ_ONCE(tracers);
	bool probed = loop->probes || READ_ONCE(probes);
	u32 audience = 0;

	lockdep_assert_held(&loop->lock);
	if (loop->reader_count || traced)
		audience = EVS_ALL_EVENTS;
	else if (probed || core->settings[EVSCHED_SET_POLICY])
		audience = EVS_BIT(EVSCHED_EV_END);
	core->journal.take_run = loop->reader_count == 1 && !traced && !probed ?
					 evs_run_taker_of(loop->readers[0]) :
					 NULL;
	if (READ_ONCE(core->journal.notes) && evs_alive(loop))
		evs_record(core, audience, traced);
}

static int follow_audience(struct evs_loop *loop)
{
	int error = tracers || probes ? evs_change_memory(loop, evs_add_journal) : 0;

	lockdep_assert_held(&registry_lock);
	spin_lock_irq(&loop->lock);
	evs_update_recording(loop);
	spin_unlock_irq(&loop->lock);
	return error == -ENOMEM ? error : 0;
}

static int add_to_audience(unsigned int *members, int count)
{
	struct evs_loop *loop;
	int error = 0;

	WRITE_ONCE(*members, *members + count);
	list_for_each_entry(loop, &loops, link) {
		error = follow_audience(loop) ?: error;
		cond_resched();
	}
	return error;
}

static int change_audience(unsigned int *members, int count)
{
	int error;

	mutex_lock(&registry_lock);
	error = add_to_audience(members, count);
	if (error && count > 0)
		add_to_audience(members, -count);
	mutex_unlock(&registry_lock);
	return error;
}

int evs_tracer_attached(void)
{
	return change_audience(&tracers, 1);
}

void evs_tracer_detached(void)
{
	change_audience(&tracers, -1);
}

int evs_probe_all(int count)
{
	return change_audience(&probes, count);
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
	int error;

	mutex_lock(&registry_lock);
	error = named(loop->owner.uid, loop->name) ? -EEXIST : follow_audience(loop);
	if (!error) {
		loop->id = ++last_id;
		loop->core.shared->loop = loop->id;
		list_add_tail(&loop->link, &loops);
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
		evs_get_loop(loop);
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
			found = evs_get_loop(loop);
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
