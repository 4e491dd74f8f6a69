// SPDX-License-Identifier: GPL-2.0
#include <linux/futex.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "loops.h"
#include "trace/events.h"
#include "turns.h"
#include "util/file.h"

#define FLUSH_EVENTS 2048
#define HELD_EVENTS  32768

/**
 * struct loop - a loop, or a thread that may be one
 * @turns: its events
 * @slot: its place in the probe
 * @signs: what its process's files showed as it began
 * @told_hung: when it was last found to hang
 * @proven: it is a loop
 * @suspect: it has yet to be judged
 * @gone: the probe has forgotten it, so its last record is on its way or was lost
 */
struct loop {
	struct turns turns;
	uint32_t slot;
	uint32_t signs;
	uint64_t told_hung;
	bool proven;
	bool suspect;
	bool gone;
};

struct entry {
	uint64_t key;
	struct loop *loop;
};

static struct loop *loop_of(struct loops *loops, const struct watch_header *header,
			    const void *record)
{
	const struct watch_joined *joined = header->type == WATCH_JOINED ? record : NULL;
	struct entry *entry;

	if (!loops->table.words)
		loops->table = TABLE_OF(struct entry);
	entry = table_add(&loops->table, &header->loop);
	if (!entry->loop) {
		entry->loop = must(calloc(1, sizeof(*entry->loop)));
		entry->loop->slot = watch_slot(loops->watch, header->slot)->thread.loop;
		entry->loop->signs = joined ? joined->signs : 0;
		entry->loop->suspect = header->flags & WATCH_F_SUSPECT;
		entry->loop->turns.explained = loops->threads;
		turns_begin(&entry->loop->turns, header, joined, loops->floor);
	}
	return entry->loop;
}

/* The probe's own view of a loop, unless it has forgotten the loop. */
static struct watch_loop *shared_loop(const struct loops *loops, const struct loop *loop)
{
	struct watch_loop *shared = &watch_slot(loops->watch, loop->slot)->loop;

	return shared->id == loop->turns.identity.loop && shared->threads ? shared : NULL;
}

static void prove(struct loops *loops, struct loop *loop)
{
	loops->proven += !loop->proven;
	loop->proven = true;
	loop->suspect = false;
}

static void flush(const struct loops *loops, struct loop *loop)
{
	if (loop->proven && loops->take)
		turns_flush(&loop->turns, loops->take, loops->arg);
}

static void free_loop(struct loop *loop)
{
	batch_free(&loop->turns.events);
	free(loop);
}

/* Brief helper processes come and go, and one without any event takes no room in a trace. */
static void end_loop(struct loops *loops, struct loop *loop, uint64_t time)
{
	const uint64_t id = loop->turns.identity.loop;

	if (loop->turns.declared || loop->turns.events.count) {
		turns_stop(&loop->turns, time);
		flush(loops, loop);
	}
	table_remove(&loops->table, table_find(&loops->table, &id));
	free_loop(loop);
}

void loops_take(void *arg, const struct watch_header *header, const void *record)
{
	struct loops *loops = arg;
	const struct notes *notes = NULL;
	struct evsched_event event;
	struct turns *turns;
	struct loop *loop;

	if (loops->until && header->to > loops->until)
		return;
	loop = loop_of(loops, header, record);
	turns = &loop->turns;
	/* The probe drops a turn, without an end, that turns out not to have been one. */
	if (!loop->proven && (turns->events.count > HELD_EVENTS ||
			      (turns->turn.type && header->turn && header->turn != turns->began)))
		turns_discard(turns, turns->began == header->turn ? header->to : header->woken);
	if (header->flags & WATCH_F_UNSERVED) {
		prove(loops, loop);
		turns_add_item(turns, header, record);
		return;
	}
	if (header->flags & WATCH_F_PROVEN)
		prove(loops, loop);
	if (loops->threads)
		notes = threads_take(loops->threads, header, record, &event);
	if (header->type == WATCH_ENDED) {
		end_loop(loops, loop, header->to);
		return;
	}
	if (header->type != WATCH_JOINED)
		turns_advance(turns, header);
	if (notes)
		notes_send(notes, &event, batch_add, &turns->events);
	else if (header->type == WATCH_TAKEN || header->type == WATCH_WAITING)
		turns_add_item(turns, header, record);
	else if (header->type == WATCH_TURN)
		turns_add_turn(turns, header);
	if (turns->events.count >= FLUSH_EVENTS)
		flush(loops, loop);
}

/* Returns whether it is time to say that the loop hangs. */
static bool look_at(struct loops *loops, struct loop *loop, const struct watch_loop *shared,
		    uint64_t now)
{
	const uint64_t age = time_between(shared->woken + watch_offset(loops->watch), now);

	if (shared->waits > 1)
		prove(loops, loop);
	if (!loop->proven || !shared->turn || shared->sleepers)
		return false;
	if (loops->threads && age >= LONG_TURN)
		threads_read_ahead(loops->threads, shared->owner % WATCH_THREADS);
	if (age < HUNG_AFTER || now - loop->told_hung < HUNG_AFTER)
		return false;
	loop->told_hung = now;
	return true;
}

bool loops_flush(struct loops *loops, uint64_t now)
{
	const struct entry *entry = NULL;
	struct loop *ended = NULL;
	bool hung = false;

	while ((entry = table_next(&loops->table, entry))) {
		struct loop *loop = entry->loop;
		const struct watch_loop *shared = shared_loop(loops, loop);

		if (shared)
			hung |= look_at(loops, loop, shared, now);
		else if (loop->gone && loop->turns.identity.id)
			ended = loop;
		loop->gone = !shared;
		flush(loops, loop);
	}
	if (ended)
		end_loop(loops, ended, ended->turns.last);
	if (loops->unserved && time_between(loops->told_unserved, now) >= HUNG_AFTER) {
		loops->told_unserved = now;
		hung = true;
	}
	return hung;
}

static bool has_proven_suspect(const struct loops *loops, uint32_t pid)
{
	const struct entry *entry = NULL;

	while ((entry = table_next(&loops->table, entry)))
		if (entry->loop->proven && entry->loop->signs &&
		    entry->loop->turns.identity.pid == pid)
			return true;
	return false;
}

/* Whether a main thread just waits for a signal, or for another thread to end. */
static bool is_parked(uint32_t pid)
{
	const struct phrase line = read_fact(phrase("/proc/%u/syscall", pid).text, "");
	unsigned long operation = 0;
	long call = -1;

	/* Only pthread_join() waits like this on a futex that is not private. */
	if (sscanf(line.text, "%ld %*x %lx", &call, &operation) == 2 && call == SYS_futex)
		return operation == (FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME);
	return call == SYS_pause || call == SYS_rt_sigtimedwait || call == SYS_rt_sigsuspend;
}

/* Without a telling stack, the main thread is taken for the one that should be serving the files. */
static bool neglects_files(const struct loops *loops, const struct loop *loop)
{
	const struct evsched_event *identity = &loop->turns.identity;

	if (identity->id != identity->pid || has_proven_suspect(loops, identity->pid) ||
	    is_parked(identity->pid))
		return false;
	return (loop->signs & WATCH_HAS_IDLE_EPOLL) ||
	       ((loop->signs & WATCH_HAS_READY_FILE) && !loops->proven &&
		!watch_counts(loops->watch).uses_io_uring);
}

void loops_judge(struct loops *loops, uint64_t now)
{
	const struct entry *entry = NULL;

	while (loops->threads && (entry = table_next(&loops->table, entry)))
		if (entry->loop->suspect && threads_seen_in_loop(loops->threads, entry->loop->slot))
			prove(loops, entry->loop);
	while ((entry = table_next(&loops->table, entry))) {
		struct loop *loop = entry->loop;
		struct watch_loop *shared = shared_loop(loops, loop);
		__u64 turn = shared ? shared->turn : 0;

		if (!loop->suspect || !shared || shared->waits)
			continue;
		loop->suspect = false;
		if (neglects_files(loops, loop))
			prove(loops, loop);
		else if (__atomic_compare_exchange_n(&shared->turn, &turn, 0, false,
						     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
			turns_discard(&loop->turns, now);
		loops->unserved |= !loop->proven && (loop->signs & WATCH_HAS_IDLE_EPOLL) &&
				   !has_proven_suspect(loops, loop->turns.identity.pid);
	}
}

void loops_stop(struct loops *loops, uint64_t lost)
{
	const struct entry *entry = NULL;

	while ((entry = table_next(&loops->table, entry))) {
		struct loop *loop = entry->loop;
		const struct watch_loop *shared = shared_loop(loops, loop);

		if (shared && shared->waits > 1)
			prove(loops, loop);
		lost += shared && loop->proven ? time_between(loop->turns.lost, shared->lost) : 0;
		if (lost && loop->proven) {
			turns_add_lost(&loop->turns, lost, loops->until);
			lost = 0;
		}
		turns_stop(&loop->turns, loops->until);
		flush(loops, loop);
		free_loop(loop);
	}
	table_clear(&loops->table);
}
