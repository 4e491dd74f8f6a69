// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The journal: the library's notes on what it posts, starts, ends, cancels and changes, turned into
 * events. Recording only adds these notes, and so changes neither an item's route nor the order.
 */
#include "event.h"

#define MODES (EVSCHED_STATUS_RECORDED | EVSCHED_STATUS_EAGER)

static inline void forget_callback(struct evs_core *core)
{
	struct evs_journal *journal = &core->journal;

	if (journal->started_sender)
		evs_put_sender(core, journal->started_sender);
	journal->started_sender = NULL;
	journal->started.type = 0;
}

/* The journal must have its memory, and its notes have been taken. An audience of 0 stops it. */
void evs_record(struct evs_core *core, u32 audience, bool eager)
{
	struct evs_journal *journal = &core->journal;
	u32 modes = !audience ? 0 : eager ? MODES : EVSCHED_STATUS_RECORDED;
	bool begins = !journal->audience;

	journal->audience = audience;
	if (modes == (core->modes & MODES))
		return;
	core->modes = (core->modes & ~MODES) | modes;
	core->status = (core->status & ~MODES) | modes;
	evs_store(core->shared->modes, (u8)(core->status >> 16));
	evs_show(core, EVS_SYNC);
	if (!audience)
		forget_callback(core);
	if (!begins)
		return;
	/* Whatever the library starts without having seen the new status, it names afterwards. */
	evs_full_barrier();
	journal->found = evs_load(core->shared->running);
	journal->stepped = core->now;
}

static __always_inline bool is_change(u32 type)
{
	return type == EVSCHED_EV_POST || type == EVSCHED_EV_CANCEL || type == EVSCHED_EV_PRIO;
}

static __always_inline bool read_change(const struct evsched_slot *note, u32 type, u64 time,
					struct evsched_event *event)
{
	bool valid = evs_read_slot(note, evs_load(note->id), (u8)type, time, event);

	event->flags &= ~EVSCHED_F_OUTSIDE;
	return valid;
}

static __always_inline bool read_start(const struct evsched_slot *note, u64 time,
				       struct evsched_event *event)
{
	bool valid = evs_read_slot(note, evs_load(note->id), EVSCHED_EV_START, time, event);

	event->due = evs_min(event->due, time);
	return valid;
}

/* Whether start_callback() has nothing to add to what read_start() gives. */
static __always_inline bool is_plain(u8 kind, u16 flags)
{
	return kind < EVSCHED_FRAME && !(flags & (EVSCHED_F_INTERVAL | EVSCHED_F_OUTSIDE));
}

static __always_inline void turn_into_end(struct evsched_event *event, u64 time)
{
	event->type = EVSCHED_EV_END;
	event->value = time - event->time;
	event->time = time;
}

void evs_end_callback(struct evs_core *core, u64 time)
{
	struct evs_journal *journal = &core->journal;
	struct evsched_event *event = &journal->started;

	if (event->type != EVSCHED_EV_START)
		return;
	turn_into_end(event, time);
	evs_emit(core, event, journal->started_sender);
	if (unlikely(core->settings[EVSCHED_SET_POLICY]))
		evs_policy_ran(core, event);
	forget_callback(core);
}

/* The event is kept, with its sender, because the item may be gone before its callback ends. */
static __always_inline bool start_callback(struct evs_core *core, const struct evsched_slot *note,
					   u64 time)
{
	struct evs_journal *journal = &core->journal;
	struct evsched_event *event = &journal->started;
	const struct evs_sent *sent;

	if (!read_start(note, time, event)) {
		event->type = 0;
		return false;
	}
	journal->started_period = event->value;
	event->value = 0;
	if (unlikely(event->flags & EVSCHED_F_INTERVAL))
		event->missed = evs_load(note->missed);
	else if (unlikely(event->kind == EVSCHED_FRAME || event->kind == EVSCHED_PAINT))
		event->missed = evs_saturate(core->frames.open.missed);
	/* The paint does not wait for its own frame's work. */
	if (unlikely(event->kind == EVSCHED_PAINT))
		event->due = time;

	sent = event->flags & EVSCHED_F_OUTSIDE ? evs_find_sent(core, event->id) : NULL;
	journal->started_sender = sent ? sent->sender : NULL;
	if (sent)
		sent->sender->users++;
	else
		event->flags &= ~EVSCHED_F_OUTSIDE;
	evs_emit(core, event, journal->started_sender);
	return true;
}

/* A start is also the end of the callback before it, so the two share one reading of the clock. */
static __always_inline bool take_step(struct evs_core *core, const struct evsched_slot *note,
				      u32 type, u64 time)
{
	struct evs_journal *journal = &core->journal;
	bool valid = true;

	time = evs_max(time, journal->stepped);
	/* It started just as recording began, and the snapshot may have shown it waiting. */
	if (unlikely(type == EVSCHED_EV_END && journal->started.type != EVSCHED_EV_START) &&
	    evs_load(note->id) != journal->found)
		valid = start_callback(core, note, journal->stepped);
	journal->stepped = time;
	evs_end_callback(core, time);
	return type == EVSCHED_EV_START ? start_callback(core, note, time) : valid;
}

static __always_inline bool take_note(struct evs_core *core, const struct evsched_slot *note,
				      u64 time)
{
	u32 type = evs_load(note->type);
	struct evsched_event event;

	if (type == EVSCHED_EV_START || type == EVSCHED_EV_END)
		return take_step(core, note, type, time);
	if (!is_change(type))
		return false;
	if (!(core->journal.audience & EVS_BIT(type))) {
		core->journal.seq++;
		return true;
	}
	if (!read_change(note, type, time, &event))
		return false;
	event.loop = 0;
	evs_emit(core, &event, NULL);
	return true;
}

void evs_begin_run(const struct evs_core *core, struct evs_run *run)
{
	run->seq = core->journal.seq;
	run->stepped = core->journal.stepped;
	run->now = core->now;
	run->started = core->journal.started;
}

void evs_end_run(struct evs_core *core, const struct evs_run *run)
{
	core->journal.seq = run->seq;
	core->journal.stepped = run->stepped;
	core->journal.started = run->started;
	if (!(run->started.flags & EVSCHED_F_INTERVAL))
		core->journal.started_period = 0;
}

/*
 * Writes the events of a run from *@events on, at most two for each note, and moves that and @run
 * on. Returns how many notes it took: it stops at one that is invalid or no part of a run.
 */
u32 evs_expand_run(struct evs_run *run, const struct evsched_slot *notes, u32 count,
		   struct evsched_event **events)
{
	const struct evsched_slot *note = notes, *end = notes + count;
	struct evsched_event *next = *events;
	struct evsched_event *started = run->started.type == EVSCHED_EV_START ? &run->started :
										NULL;
	u64 seq = run->seq;

	for (; note != end; note++) {
		u64 time = evs_min(evs_load(note->time), run->now);
		u32 type = evs_load(note->type);

		if (type == EVSCHED_EV_START || (type == EVSCHED_EV_END && started)) {
			time = evs_max(time, run->stepped);
			run->stepped = time;
			if (started) {
				*next = *started;
				turn_into_end(next, time);
				next++->seq = ++seq;
				started = NULL;
			}
			if (type == EVSCHED_EV_END)
				continue;
			if (!read_start(note, time, next) || !is_plain(next->kind, next->flags))
				break;
			started = next;
		} else if (!is_change(type) || !read_change(note, type, time, next)) {
			break;
		}
		next->loop = run->started.loop;
		next->pid = run->started.pid;
		next->uid = run->started.uid;
		next++->seq = ++seq;
	}
	if (started)
		run->started = *started;
	else
		run->started.type = 0;
	run->seq = seq;
	*events = next;
	return (u32)(note - notes);
}

/*
 * Moves @run on as evs_expand_run() would, but makes no events, and stops before a note that may
 * pass a threshold, which must not be above EVS_NEVER. What lies in the notes is checked when they
 * are expanded, so an owner who lies here spoils only the numbers of its own events.
 */
u32 evs_skim_run(struct evs_run *run, const struct evsched_slot *notes, u32 count,
		 const struct evsched_thresholds *thresholds)
{
	const struct evsched_slot *note = notes, *end = notes + count, *start = NULL;
	u64 wait_ns = thresholds->wait_ns, run_ns = thresholds->run_ns, stepped = run->stepped;
	u32 running = run->started.type == EVSCHED_EV_START, extra = 0;

	for (; note != end; note++) {
		u32 type = note->type;
		u64 time;

		if (likely(type == EVSCHED_EV_POST))
			continue;
		time = note->time;
		if (likely(type == EVSCHED_EV_START)) {
			if (time - stepped > run_ns || time - note->due > wait_ns ||
			    !is_plain(note->kind, note->flags))
				break;
			extra += running;
			running = 1;
			start = note;
			stepped = time;
		} else if (type == EVSCHED_EV_END && running && time - stepped <= run_ns) {
			running = 0;
			stepped = time;
		} else if (!is_change(type)) {
			break;
		}
	}
	count = (u32)(note - notes);
	run->seq += count + extra;
	run->stepped = evs_max(run->stepped, evs_min(stepped, run->now));
	if (!running || (start && (!read_start(start, run->stepped, &run->started) ||
				   !is_plain(run->started.kind, run->started.flags))))
		run->started.type = 0;
	return count;
}

/* Offers the host the notes from @head on, as far as they lie in one piece. Returns how many it took. */
static u32 offer_run(struct evs_core *core, u32 head, u32 tail)
{
	const struct evs_journal *journal = &core->journal;
	u32 place = head % EVSCHED_JOURNAL_NOTES;

	/* The end of a callback from a port names its sender, and a policy hears of every end. */
	if (journal->started_sender || core->settings[EVSCHED_SET_POLICY])
		return 0;
	return journal->take_run(core, &journal->notes[place],
				 (u32)evs_min(tail - head, EVSCHED_JOURNAL_NOTES - place));
}

/* Unless the owner has come in for @all, a note that is younger than the core's time stays. */
noinline int evs_take_notes(struct evs_core *core, bool all)
{
	struct evs_journal *journal = &core->journal;
	u32 head = journal->head, tail = evs_load_acquire(core->shared->journal_tail);

	if (tail - head > EVSCHED_JOURNAL_NOTES)
		return -EPROTO;
	if (!evs_recorded(core))
		head = tail;
	while (!all && tail != head &&
	       evs_load(journal->notes[(tail - 1) % EVSCHED_JOURNAL_NOTES].time) > core->now)
		tail--;
	while (head != tail) {
		const struct evsched_slot *note = &journal->notes[head % EVSCHED_JOURNAL_NOTES];
		u32 taken = journal->take_run ? offer_run(core, head, tail) : 0;

		if (!taken &&
		    unlikely(!take_note(core, note, evs_min(evs_load(note->time), core->now))))
			evs_reject(core);
		head += taken ?: 1;
	}
	journal->head = head;
	evs_store_release(core->shared->journal_head, head);
	return 0;
}
