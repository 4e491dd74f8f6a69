// SPDX-License-Identifier: GPL-2.0
#include "audience.h"

static struct {
	u64 seq; /* 0 where it is not known what came before */
	u64 started;
	bool in_callback, in_step;
} seen;

void check_form(const struct evsched_event *event, const struct evs_sender *from)
{
	static const char zeros[EVSCHED_LABEL_SIZE];
	const size_t length = strnlen(event->label, EVSCHED_LABEL_SIZE);

	must(event->type && event->type < EVSCHED_EV_GAP);
	must(length < EVSCHED_LABEL_SIZE);
	must(!memcmp(event->label + length, zeros, EVSCHED_LABEL_SIZE - length));
	must(!memcmp(event->pad, zeros, sizeof(event->pad)));
	must(evs_level_of(event->kind, event->prio) ||
	     (event->kind == EVSCHED_PAINT && !event->prio));
	must(event->flags < EVSCHED_F_STAMPED);
	must(event->time <= core.now && event->due <= EVS_NEVER && event->value <= EVS_NEVER);
	must(event->type != EVSCHED_EV_START || event->due <= event->time);
	must(event->type != EVSCHED_EV_END ||
	     (event->value <= event->time && event->due <= event->time - event->value));
	must(!from || from->users);
}

void check_event(const struct evsched_event *event, const struct evs_sender *from)
{
	check_form(event, from);
	must(event->seq > seen.seq);
	must(event->seq == seen.seq + 1 || !seen.seq || core.journal.audience != EVS_ALL_EVENTS);
	seen.seq = event->seq;
	if (event->type == EVSCHED_EV_START) {
		must(!seen.in_callback);
		seen.in_callback = seen.in_step = true;
		seen.started = event->id;
	} else if (event->type == EVSCHED_EV_END) {
		must(!seen.in_step || (seen.in_callback && event->id == seen.started));
		seen.in_callback = false;
	}
}

bool in_callback(void)
{
	return seen.in_callback;
}

/* The events land on rubbish, in a buffer that is no larger than the core may need. */
static u32 expand(struct evs_run *run, const struct evsched_slot *notes, u32 count,
		  void (*check)(const struct evsched_event *event, const struct evs_sender *from))
{
	const size_t size = sizeof(struct evsched_event) * 2 * count;
	struct evsched_event *events = malloc(size), *end = events;

	must(events);
	memset(events, 0xa5, size);
	count = evs_expand_run(run, notes, count, &end);
	for (const struct evsched_event *event = events; event < end; event++)
		check(event, NULL);
	free(events);
	return count;
}

/* As kmod/reader.c does. */
static u32 take_run(struct evs_core *from, const struct evsched_slot *notes, u32 count)
{
	struct evs_run run;

	evs_begin_run(from, &run);
	count = expand(&run, notes, count, check_event);
	evs_end_run(from, &run);
	return count;
}

/* As kmod/flight.c does. There a lie may spoil the numbers of events, but not their form. */
static u32 skim_run(struct evs_core *from, const struct evsched_slot *notes, u32 count)
{
	const struct evsched_thresholds thresholds = { .wait_ns = EVS_NEVER, .run_ns = EVS_NEVER };
	struct evs_run run, kept;

	evs_begin_run(from, &run);
	kept = run;
	count = evs_skim_run(&run, notes, count, &thresholds);
	if (!count)
		return 0;
	evs_end_run(from, &run);
	for (u32 i = 0; i < count; i++)
		i += expand(&kept, notes + i, count - i, check_form);
	seen = (typeof(seen)){};
	return count;
}

void listen_as(u32 audience, enum reader reader)
{
	static const evs_run_taker takers[READERS] = { [IN_RUNS] = take_run, [SKIMMED] = skim_run };

	if (audience != core.journal.audience)
		seen = (typeof(seen)){};
	core.journal.take_run = audience == EVS_ALL_EVENTS ? takers[reader] : NULL;
	evs_record(&core, audience, false);
}
