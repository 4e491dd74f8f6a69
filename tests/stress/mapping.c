// SPDX-License-Identifier: GPL-2.0
/* What the stress threads do in a loop's mapping, where they play the library badly. */
#include "stress.h"

/* An id decides its slot, so that a cancel from outside can find it. */
static uint32_t number_for(uint64_t id)
{
	return id / 2 % SLOTS;
}

/* Whatever the slot held is usually left alone, and sometimes overwritten. */
uint32_t new_task(struct target *target)
{
	struct evsched_shared *shared = target->shared;
	const uint64_t id = __atomic_add_fetch(&target->next_id, 2, __ATOMIC_RELAXED) | 1;
	const uint32_t number = number_for(id);
	struct evsched_slot *slot = own_slot(shared, number);

	exchange(shared->window, number);
	if (number >= load(shared->granted) && !one_in(16))
		call(load(target->loop), GROW, number + 1);
	if (load(slot->id) && !one_in(8))
		return number;
	*slot = (struct evsched_slot){
		.label = "own",
		.prio = random_prio(),
		.flags = EVSCHED_F_HANDED | EVSCHED_F_STAMPED,
		.id = id,
		.due = load(shared->now),
	};
	shared->next_id = id + 2;
	return number;
}

static uint32_t change_item(struct target *target)
{
	const uint32_t number = number_for(recent_id(target));
	struct evsched_slot *slot = own_slot(target->shared, number);

	switch (below(4)) {
	case 0:
		slot->due = load(target->shared->now) + soon();
		break;
	case 1:
		slot->prio = random_prio();
		break;
	case 2:
		slot->events = one_in(2) ? POLLIN : POLLOUT;
		break;
	default:
		exchange(slot->id, EVSCHED_ID_TAKEN);
	}
	return number;
}

static uint32_t new_item(struct target *target)
{
	const uint32_t number = new_task(target);
	struct evsched_slot *slot = own_slot(target->shared, number);

	if (one_in(3)) {
		slot->kind = 1 + below(EVSCHED_IDLE);
		slot->prio = 0;
		slot->timeout = slot->kind == EVSCHED_IDLE && one_in(2) ? slot->due + soon() : 0;
	} else if (one_in(2)) {
		slot->due += soon();
		slot->flags |= EVSCHED_F_TIMER | one_in(8) * EVSCHED_F_INTERVAL;
		slot->period = slot->flags & EVSCHED_F_INTERVAL ? EVSCHED_INTERVAL_MIN + soon() : 0;
	}
	return number;
}

long submit(struct target *target)
{
	struct evsched_shared *shared = target->shared;

	for (int count = 1 + below(8); count--;) {
		const uint32_t number = one_in(4) ? change_item(target) : new_item(target);
		uint32_t tail = load(shared->submit_tail);

		if (tail - load(shared->submit_head) >= EVSCHED_SUBMIT_ENTRIES - 8)
			return -EAGAIN;
		if (one_in(16))
			corrupt(own_slot(shared, number), sizeof(struct evsched_slot));
		/* It stays in a list of the library's. */
		if (one_in(8)) {
			shared->held = one_in(2) ? odd_number() : 0;
			continue;
		}
		shared->submit[tail % EVSCHED_SUBMIT_ENTRIES] = one_in(32) ? odd_number() : number;
		__atomic_compare_exchange_n(&shared->submit_tail, &tail, tail + 1, false,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED);
	}
	return 0;
}

static bool note(struct evsched_shared *shared, const struct evsched_slot *slot, uint32_t type)
{
	uint32_t tail = load(shared->journal_tail);
	struct evsched_slot copy = *slot;

	if (tail - load(shared->journal_head) >= EVSCHED_JOURNAL_NOTES - 8)
		return false;
	copy.type = type;
	copy.time = one_in(2) ? load(shared->now) : now_ns();
	if (one_in(8))
		corrupt(&copy, sizeof(copy));
	*note_at(shared, tail) = copy;
	return __atomic_compare_exchange_n(&shared->journal_tail, &tail, tail + 1, false,
					   __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

/* Also while nobody records the loop. Succeeds if somebody does. */
long write_notes(struct target *target)
{
	struct evsched_shared *shared = target->shared;

	for (int count = 1 + below(8); count--;)
		if (!note(shared, own_slot(shared, number_for(recent_id(target))),
			  below(EVSCHED_EV_SLEEP + 1)))
			return -EAGAIN;
	return load(shared->status) & EVSCHED_STATUS_RECORDED ? 0 : -EAGAIN;
}

/* The offset may have been overwritten. */
static struct evsched_slot *leased_slot(struct evsched_shared *shared, uint32_t place)
{
	return slot_at(shared, load(shared->lease[place]) % (MAPPING_MAX / 2) & ~7U);
}

static void start(struct evsched_shared *shared, uint32_t place)
{
	struct evsched_slot *slot = leased_slot(shared, place);
	const bool repeats = slot->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH);

	if (load(shared->status) & EVSCHED_STATUS_RECORDED)
		note(shared, slot, EVSCHED_EV_START);
	shared->lease_head = place + 1;
	shared->running = repeats != one_in(16) ? load(slot->id) :
						  exchange(slot->id, EVSCHED_ID_TAKEN);
	shared->current_slot = (char *)slot - (char *)shared + load(shared->base);
	shared->clock += below(MS);
}

/* Enters, and then plays the library for some of the lease. */
long enter(struct target *target)
{
	const unsigned long flags = one_in(4) ? below(EVSCHED_ENTER_FLAGS + 2) :
						EVSCHED_ENTER_NOWAIT;
	const long result = call(load(target->loop), ENTER, flags);
	struct evsched_shared *shared = target->shared;
	uint32_t count = load(shared->lease_count) % (EVSCHED_LEASE_ENTRIES + 1);

	if (result == -EPROTO)
		replace_loop(target);
	if (result < 0)
		return result;
	if (one_in(4))
		count = below(count + 1);
	for (uint32_t i = 0; i < count; i++)
		start(shared, i);
	return result;
}

long grow(struct target *target)
{
	return call(load(target->loop), GROW,
		    (unsigned long)(one_in(8) ? odd_number() : below(2000)));
}

/* A worker shrinks the table, and so does any call that meets a limit. Succeeds if one has. */
long notice_shrinking(struct target *target)
{
	const uint32_t top = load(target->shared->top);

	return top && exchange(target->top, top) > top ? 0 : -EAGAIN;
}

/* Through a reader of its own, because a shared descriptor's number may go to any file. */
long check_events(struct target *target)
{
	const int reader = reader_of(device(), .id = load(target->id), NONBLOCKING, .bytes = 65536);
	struct evsched_event events[64];
	ssize_t bytes;

	if (reader < 0)
		return reader;
	if (one_in(2))
		call(reader, FLIGHT,
		     (&(struct evsched_thresholds){ soon(), soon(), below(3), below(2) }));
	for (int i = 0; i < 4; i++) {
		write_notes(target);
		enter(target);
	}
	for (int i = 0; i < 16 && (bytes = read(reader, events, sizeof(events))) > 0; i++)
		for (size_t j = 0; j < bytes / sizeof(events[0]); j++)
			must(well_formed(&events[j]));
	return close(reader);
}

/* The words by which the module decides what to free, and what is running. */
static void scribble_on_hints(struct evsched_shared *shared)
{
	switch (below(4)) {
	case 0:
		shared->window = one_in(2) ? odd_number() : below(2000);
		break;
	case 1:
		shared->reach = one_in(2) ? odd_number() : below(2000);
		break;
	case 2:
		corrupt(shared->posted, sizeof(shared->posted));
		break;
	default:
		shared->current_slot = load(shared->base) +
				       (one_in(2) ? odd_number() :
						    EVSCHED_TABLE_OFFSET + 32 * below(100000));
	}
}

void scribble(struct target *target)
{
	struct evsched_shared *shared = target->shared;
	const size_t size = sizeof(struct evsched_slot);

	switch (below(16)) {
	case 0:
		corrupt(shared, offsetof(struct evsched_shared, submit));
		break;
	case 1:
		corrupt(shared, sizeof(*shared));
		break;
	case 2 ... 4:
		scribble_on_hints(shared);
		break;
	case 5 ... 7:
		corrupt(leased_slot(shared, below(4)), size);
		break;
	case 8 ... 9:
		corrupt(own_slot(shared, number_for(recent_id(target))), size);
		break;
	case 10:
		corrupt(own_slot(shared, below(8000)), size);
		break;
	case 11 ... 12:
		corrupt(note_at(shared, load(shared->journal_head) + below(8)), size);
		break;
	case 13 ... 14:
		scribble_on_outbox(target);
		break;
	default:
		corrupt(&shared->submit[(load(shared->submit_head) + below(8)) %
					EVSCHED_SUBMIT_ENTRIES],
			sizeof(shared->submit[0]));
	}
}
