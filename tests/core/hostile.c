// SPDX-License-Identifier: GPL-2.0
/*
 * An owner and senders that write anything anywhere in what they share with the core, between its
 * calls and in the middle of them. They may harm only their own order. The host keeps the module's
 * rules, and lets other threads in wherever the module drops its lock.
 */
#include "hostile.h"

#include "audience.h"

#define PORTS	  2
#define SENDERS	  3
#define WATCHES	  6
#define WAITERS	  3
#define MAX_STEPS 2000 /* of one enter, and batches of one walk */

#define COUNT(array)  (sizeof(array) / sizeof((array)[0]))
#define CHOOSE(array) ((array)[below(COUNT(array))])

static struct {
	const uint8_t *data, *end;
	unsigned int malice; /* the odds of a scribble within a call are 1 in this; 0 for none */
	bool entered, dead;

	struct evsched_results results[PORTS];
	struct evs_sender *senders[SENDERS];
	unsigned int living_senders;
	struct evs_outbox outboxes[SENDERS];
	struct evs_waiter waiters[WAITERS];
	struct evs_watch *watches[WATCHES];
} h;

static struct evsched_outbox *pages[SENDERS];

/* 0 once the bytes are used up, which is always the most harmless choice. */
static u32 below(u32 limit)
{
	u32 value = h.data < h.end ? *h.data++ : 0;

	if (limit > 256)
		value = value << 8 | (h.data < h.end ? *h.data++ : 0);
	return value % limit;
}

static bool once_in(u32 odds)
{
	return below(odds) == odds - 1;
}

/* Mostly one of a few, so that calls meet, and in several chunks. */
static u32 some_slot(void)
{
	return once_in(16) ? below(10 * EVS_CHUNK_SLOTS) :
			     below(8) + (once_in(4) ? below(5) * EVS_CHUNK_SLOTS : 0);
}

static u64 some_id(void)
{
	return below(2) ? core.outside_id - 2ULL * below(8) : 2ULL * some_slot() + 1;
}

static u64 some_time(void)
{
	return below(3) ? core.now + below(4) * 700000ULL : below(3);
}

static u64 wild(void)
{
	static const u64 edges[] = { 0,		 EVSCHED_INTERVAL_MIN,
				     EVS_NEVER,	 ~0ULL,
				     1U << 31,	 EVSCHED_ID_MAX,
				     1ULL << 32, EVSCHED_TABLE_OFFSET };

	switch (below(6)) {
	case 0:
		return below(8);
	case 1:
		return some_id() | (below(2) ? EVSCHED_ID_CANCELLED : 0);
	case 2:
		return some_time();
	case 3:
		return 1ULL << below(64);
	default:
		return CHOOSE(edges) + (u64)(int)(below(3) - 1);
	}
}

static void scribble_on(void *memory, size_t size)
{
	const size_t width = 1U << below(4);
	const u64 value = wild();

	if (memory)
		memcpy((char *)memory + below(size / width) * width, &value, width);
}

static struct evsched_slot *any_slot(void)
{
	switch (below(4)) {
	case 0:
		return leased(below(4));
	case 1:
		return evs_mapped_at(&core, core.reserve.offset + below(8) * sizeof(shared.paint));
	default:
		return slot_at(some_slot());
	}
}

static void scribble(void)
{
	const u32 submit_tail = shared.submit_tail, journal_tail = shared.journal_tail;
	struct evsched_outbox *page = CHOOSE(pages);
	struct evsched_slot *slot = any_slot();

	switch (below(10)) {
	case 0 ... 1:
		scribble_on(slot, sizeof(*slot));
		break;
	case 2:
		scribble_on(slot ? &slot->kind : NULL, sizeof(u32) * 2);
		break;
	case 3:
		if (slot)
			slot->id = below(2) ? wild() : some_id();
		break;
	case 4:
		scribble_on(&shared, offsetof(struct evsched_shared, ran));
		break;
	case 5:
		scribble_on(&shared, sizeof(shared));
		break;
	case 6:
		shared.submit[(submit_tail - 1 - below(4)) % EVSCHED_SUBMIT_ENTRIES] = (u32)wild();
		shared.lease_head = below(6);
		break;
	case 7:
		scribble_on(&core.journal.notes[(journal_tail - 1) % EVSCHED_JOURNAL_NOTES],
			    sizeof(*slot));
		break;
	case 8:
		scribble_on(page, offsetof(struct evsched_outbox, pad));
		break;
	default:
		scribble_on(&page->posts[below(EVSCHED_OUTBOX_ENTRIES)], sizeof(page->posts[0]));
	}
	/* An impossible index ends the loop, so most are taken back. */
	if (!once_in(16)) {
		shared.submit_tail = submit_tail;
		shared.journal_tail = journal_tail;
	}
}

static void on_event(const struct evsched_event *event, struct evs_sender *from)
{
	check_event(event, from);
	if (h.malice && once_in(h.malice))
		scribble();
}

static void on_waiting(struct evs_core *unused, struct evsched_event *event,
		       struct evs_sender *from, void *arg)
{
	must(event->type == EVSCHED_EV_WAITING);
	check_form(event, from);
}

static void check_books(void)
{
	u64 pending = 0, at_levels = 0;

	for (const struct evsched_results *port = h.results; port < h.results + PORTS; port++) {
		must(port->pending <= port->accepted);
		must(port->accepted == port->pending + port->ran + port->cancelled + port->dropped);
		pending += port->pending;
	}
	for (unsigned int level = 0; level < EVSCHED_LEVELS; level++)
		at_levels += core.ports.pending_at[level];
	must(pending == core.ports.pending && pending == at_levels);
	must(pending + core.ports.outbox_room <= core.reserve.granted * EVS_CHUNK_SLOTS);
	must(core.lease_count <= EVSCHED_LEASE_ENTRIES && core.poll_count <= EVSCHED_LEASE_ENTRIES);
}

/* The module's evs_accepting() and evs_alive(). */
static void accepting(void)
{
	evs_set_time(&core, core.now);
	if (evs_recorded(&core))
		evs_take_notes(&core, false);
}

static void alive(void)
{
	accepting();
	evs_close_outboxes(&core);
}

static void on_sender_unused(struct evs_sender *unused)
{
	must(!unused->pending);
	h.living_senders--;
	free(unused);
}

/* The process leaves, and its items stay. */
static void drop_sender(u32 which)
{
	alive();
	evs_put_sender(&core, h.senders[which]);
	h.senders[which] = NULL;
}

static void add_sender(u32 which)
{
	struct evs_sender *fresh = calloc(1, sizeof(*fresh));

	must(fresh);
	*fresh = (struct evs_sender){ .results = &h.results[which % PORTS], .users = 1 };
	h.senders[which] = fresh;
	h.outboxes[which] = (struct evs_outbox){ .shared = pages[which],
						 .sender = fresh,
						 .shift = ((s64)below(3) - 1) * 1000000 };
	h.living_senders++;
	core.ports.senders++;
}

static void choose_queue(u8 *kind, u8 *prio)
{
	*kind = below(2) ? below(EVSCHED_PAINT) : EVSCHED_TASK;
	*prio = *kind || below(2) ? 0 : below(7);
}

static struct evsched_message some_message(void)
{
	struct evsched_message message = { .flags = once_in(8) ? EVSCHED_F_NOTIFY : 0 };

	choose_queue(&message.kind, &message.prio);
	if (!below(2))
		return message;
	if (message.kind == EVSCHED_JOB) {
		message.flags |= EVSCHED_F_KEYED;
		message.period = below(3);
	} else if (message.kind == EVSCHED_TASK || message.kind == EVSCHED_IDLE) {
		message.time = below(4) * 700000ULL;
		message.period = message.kind || below(2) ? 0 : EVSCHED_INTERVAL_MIN;
	}
	if (once_in(8))
		scribble_on(&message, sizeof(message));
	return message;
}

static void send_some(void)
{
	static struct evsched_message batch[EVSCHED_BATCH_MAX];
	const u32 which = below(SENDERS), count = once_in(16) ? 1 + below(200) : 1 + below(3);
	struct evs_outbox *outbox = &h.outboxes[which];

	if (!h.senders[which])
		add_sender(which);
	for (u32 i = 0; i < count; i++)
		batch[i] = i < 3 ? some_message() : batch[i % 3];
	if (evs_check_messages(batch, count))
		return;
	accepting();
	if (outbox->first_id)
		evs_close_outbox(&core, outbox);
	if (!evs_send(&core, h.senders[which], batch, count, outbox->shift) && below(2))
		evs_open_outbox(&core, outbox);
}

static void use_outbox(void)
{
	struct evsched_outbox *page = CHOOSE(pages);

	for (u32 count = once_in(8) ? EVSCHED_OUTBOX_ENTRIES : 1; count; count--) {
		const u64 at = (page->last_id - page->next_id) / 2;

		if (!page->next_id || at >= EVSCHED_OUTBOX_ENTRIES)
			return;
		page->posts[at] = (struct evsched_message){ .time = count > 1 ? 0 : some_time() };
		page->next_id += 2;
	}
}

static void leave_line(struct evs_waiter *waiter)
{
	if (!waiter->sender)
		return;
	evs_leave_line(&core, waiter, below(2));
	evs_put_sender(&core, waiter->sender);
	waiter->sender = NULL;
}

static void wait_or_leave(void)
{
	struct evs_waiter *waiter = &CHOOSE(h.waiters);
	struct evs_sender *from = CHOOSE(h.senders);

	if (waiter->sender || !from) {
		leave_line(waiter);
		return;
	}
	*waiter = (struct evs_waiter){ .sender = from, .count = 1 + below(8) };
	from->users++;
	evs_join_line(&core, waiter);
}

static void wake_some_watch(void)
{
	struct evs_watch *watch = CHOOSE(h.watches);

	if (!watch || !watch->item)
		return;
	watch->broken |= once_in(8);
	accepting();
	evs_wake_watch(&core, watch);
}

static void look(void)
{
	struct evs_snapshot snapshot = { .visit = on_waiting };
	u64 ran[EVSCHED_KINDS], waiting[EVSCHED_KINDS];
	struct evsched_event event;
	struct evs_sender *from;

	alive();
	evs_count(&core, ran, waiting);
	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++)
		must(waiting[kind] <= core.max_items + core.ports.pending);
	evs_missed_frames(&core);
	if (evs_running(&core, &event, &from))
		check_form(&event, from);
	if (once_in(4))
		for (int steps = 0; evs_walk_snapshot(&core, &snapshot); steps++)
			must(steps < MAX_STEPS);
}

static void change_setting(void)
{
	const u32 setting = below(EVSCHED_SETTINGS);
	const u64 value = setting == EVSCHED_SET_FRAME_PERIOD ? 1000000 + wild() : below(2);

	alive();
	if (!evs_check_setting(setting, value))
		evs_apply_setting(&core, setting, value);
	host.policy_attached = !once_in(8);
	evs_vsync(&core);
}

static void change_audience(void)
{
	static const u32 audiences[] = { 0, EVS_ALL_EVENTS, EVS_ALL_EVENTS,
					 EVS_BIT(EVSCHED_EV_END) };
	const u32 audience = CHOOSE(audiences);

	alive();
	listen_as(audience, below(READERS));
}

static void pass_time(void)
{
	const u64 time = core.now + (1ULL << below(26));

	shared.clock = time;
	evs_set_time(&core, evs_min(time, EVS_NEVER - 1));
}

static void act_from_outside(void)
{
	const u32 which = below(SENDERS);

	switch (below(16)) {
	case 0 ... 1:
		pass_time();
		break;
	case 2 ... 4:
		send_some();
		break;
	case 5:
		use_outbox();
		break;
	case 6 ... 7:
		alive();
		evs_cancel_id(&core, some_id(), false);
		break;
	case 8 ... 9:
		wake_some_watch();
		break;
	case 10:
		look();
		break;
	case 11:
		change_setting();
		break;
	case 12:
		change_audience();
		break;
	case 13:
		wait_or_leave();
		break;
	case 14:
		if (h.senders[which])
			drop_sender(which);
		break;
	default:
		scribble();
	}
	check_books();
}

static void reap_watches(void)
{
	for (unsigned int i = 0; i < WATCHES; i++) {
		if (h.watches[i] && !h.watches[i]->item) {
			free(h.watches[i]);
			h.watches[i] = NULL;
		}
	}
}

static void change_memory(void);

/* What may happen while the loop's thread is in an enter without the lock. */
static void interlude(void)
{
	while (once_in(3) && !h.dead) {
		if (once_in(8) && !host.on_unlock)
			change_memory();
		else
			act_from_outside();
	}
	h.dead |= once_in(200);
}

static void enter_once(void)
{
	const u32 flags = once_in(3) ? below(EVSCHED_ENTER_FLAGS + 1) : 0;
	enum evs_step step;

	alive();
	h.dead = evs_enter(&core, flags);
	h.entered = true;
	for (int steps = 0; !h.dead && (step = evs_step(&core, flags)) != EVS_STEP_DONE; steps++) {
		must(steps < MAX_STEPS);
		check_books();
		for (u32 i = 0; step == EVS_STEP_POLL && i < core.poll_count; i++)
			core.polls[i]->revents = once_in(3) ? 0 : POLLIN;
		interlude();
		alive();
		/* A signal ends the sleep. */
		if (step == EVS_STEP_SLEEP) {
			core.asleep = false;
			break;
		}
	}
	h.entered = false;
	reap_watches();
}

static void while_unlocked(void)
{
	if (h.dead || !once_in(8))
		return;
	if (!h.entered && below(2))
		enter_once();
	else
		act_from_outside();
}

static bool out_of_memory(void)
{
	return once_in(32);
}

static void change_memory(void)
{
	host.on_unlock = while_unlocked;
	host.out_of_memory = out_of_memory;
	if (once_in(4)) {
		evs_fill_reserve(&core);
	} else if (!h.entered && below(2)) {
		/* The owner grows the table, and so cannot enter meanwhile. */
		h.entered = true;
		evs_grow(&core, below(2) ? some_slot() : wild());
		h.entered = false;
	} else {
		if (below(2))
			memset(shared.posted, 0, sizeof(shared.posted));
		evs_shrink(&core, below(2));
	}
	host.on_unlock = NULL;
	host.out_of_memory = NULL;
}

static void post_some(void)
{
	const u32 first = some_slot(), count = once_in(32) ? below(200) : 1;
	struct evsched_slot item = { .due = some_time() };

	choose_queue(&item.kind, &item.prio);
	if (once_in(4)) {
		item.flags = item.kind ? 0 : EVSCHED_F_INTERVAL;
		item.period = item.kind ? some_time() : EVSCHED_INTERVAL_MIN;
	}
	for (u32 number = first; number < first + count && slot_at(number); number++) {
		if (shared.submit_tail - core.submit_head >= EVSCHED_SUBMIT_ENTRIES)
			return;
		place(number, item);
		submit(number);
	}
}

static void change_some(void)
{
	const u32 number = some_slot();
	struct evsched_slot *slot = slot_at(number);

	if (!slot)
		return;
	switch (below(5)) {
	case 0:
		slot->id = EVSCHED_ID_TAKEN;
		break;
	case 1:
		slot->prio = below(7);
		break;
	case 2:
		slot->events = below(8);
		break;
	default:
		slot->due = some_time();
	}
	if (!once_in(4))
		submit(number);
}

static void watch_some(void)
{
	struct evs_watch **watch = &CHOOSE(h.watches);

	if (*watch)
		return;
	*watch = calloc(1, sizeof(**watch));
	must(*watch);
	(*watch)->twin = once_in(4);
	if (!add_watch(*watch, some_slot(), below(2)) && below(2))
		evs_wake_watch(&core, *watch);
	reap_watches();
}

static void write_note(void)
{
	const struct evsched_slot *slot = any_slot();

	for (u32 count = slot ? 1 + below(4) : 0; count; count--)
		note(slot, some_id(), below(EVSCHED_EV_SLEEP + 1), some_time());
}

static void act(void)
{
	switch (below(20)) {
	case 0 ... 3:
		enter_once();
		break;
	case 4 ... 6:
		post_some();
		break;
	case 7 ... 8:
		for (u32 count = 1 + below(3); count && shared.lease_head < core.lease_count;
		     count--)
			start_next();
		break;
	case 9:
		change_some();
		break;
	case 10:
		watch_some();
		break;
	case 11:
		write_note();
		break;
	case 12:
		change_memory();
		break;
	case 13:
		alive();
		evs_cancel_id(&core, some_id(), true);
		reap_watches();
		break;
	case 14:
		scribble();
		break;
	default:
		act_from_outside();
	}
	check_books();
}

/* As the module ends a loop, whose owner may still have it mapped. */
static void tear_down(void)
{
	u32 cursor = 0;

	alive();
	evs_dismiss_line(&core);
	for (int steps = 0; evs_drop_all(&core, &cursor); steps++) {
		must(steps < MAX_STEPS);
		if (h.malice)
			scribble();
	}
	check_books();
	must(!core.ports.pending && !core.heaped && !in_callback());
	for (unsigned int i = 0; i < WAITERS; i++)
		leave_line(&h.waiters[i]);
	for (unsigned int i = 0; i < SENDERS; i++)
		if (h.senders[i])
			evs_put_sender(&core, h.senders[i]);
	must(!h.living_senders && !core.ports.senders);
	reap_watches();
	for (unsigned int i = 0; i < WATCHES; i++)
		must(!h.watches[i]);
	close_core();
}

void run_hostile(const uint8_t *data, size_t size)
{
	static const unsigned int malices[] = { 0, 0, 16, 2 };
	static const u32 quotas[] = { 8, 1, 60, 300 };

	h = (typeof(h)){ .data = data, .end = data + size };
	host = (struct host){ .on_event = on_event, .on_sender_unused = on_sender_unused };
	for (unsigned int i = 0; i < SENDERS; i++) {
		pages[i] = pages[i] ?: malloc(sizeof(*pages[i]));
		must(pages[i]);
		memset(pages[i], 0, sizeof(*pages[i]));
	}
	h.malice = CHOOSE(malices);
	host.port_items = CHOOSE(quotas);
	open_core(once_in(4) ? EVSCHED_LOOP_VIRTUAL : 0);
	listen_as(below(2) ? EVS_ALL_EVENTS : 0, below(READERS));
	/* The last bytes are for the end. */
	h.end -= evs_min(h.end - h.data, 64);
	while (h.data < h.end && !h.dead)
		act();
	h.end = data + size;
	tear_down();
}
