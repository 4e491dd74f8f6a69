// SPDX-License-Identifier: GPL-2.0
#include "tally.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "util/message.h"

const char *const by_names[LATENCY_BY_LOOP + 1] = { "queue", "label", "prio", "loop" };

/* A group starts with its name, so either can be a key. */
static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

struct group *tally_group(struct tally *tally, unsigned int kind, const struct latency_key *key)
{
	char name[EVSCHED_LABEL_SIZE];
	struct group **known, *group;

	if (tally->by == LATENCY_BY_LABEL)
		*(char *)mempcpy(name, key->label, EVSCHED_LABEL_SIZE - 1) = '\0';
	else if (tally->by == LATENCY_BY_LOOP)
		snprintf(name, sizeof(name), "%" PRIu64, (uint64_t)key->loop);
	else /* Only tasks have a priority. */
		snprintf(name, sizeof(name), "%s",
			 kind == EVSCHED_TASK ? prio_name(key->prio) : kind_name(kind));

	known = tfind(name, &tally->index, compare_names);
	if (known)
		return *known;
	if (tally->group_count == TALLY_GROUPS_MAX)
		return NULL;
	if (!tally->groups)
		tally->groups = must(calloc(TALLY_GROUPS_MAX, sizeof(*tally->groups)));
	group = must(calloc(1, sizeof(*group)));
	memcpy(group->name, name, strlen(name));
	must(tsearch(group, &tally->index, compare_names));
	tally->groups[tally->group_count++] = group;
	return group;
}

void tally_attached(struct tally *tally, const struct evsched_event *event)
{
	struct latency_key key = { .loop = event->loop };
	struct group *group = NULL;

	tally->lost += event_lost(event);
	if (event->type == TRACE_EV_TURN_RUNNING && event->value >= HUNG_AFTER)
		tally->hung = *event;
	if (event->type == TRACE_EV_TURN_END) {
		times_add(&tally->turns, event, 0);
		if (event->id == tally->hung.id)
			tally->hung.type = 0;
	}
	if (event->type != EVSCHED_EV_END)
		return;
	if (tally->by == LATENCY_BY_LABEL)
		memcpy(key.label, event->label, sizeof(key.label));
	if (tally->by != LATENCY_BY_QUEUE)
		group = tally_group(tally, event->kind, &key);
	if (group && tally->by == LATENCY_BY_LOOP && !group->loop_name[0])
		snprintf(group->loop_name, sizeof(group->loop_name), "pid %u", event->pid);
	if (group)
		times_add(&group->times, event, 0);
	tally->ungrouped += !group && tally->by != LATENCY_BY_QUEUE;
	times_add(&tally->queues[event->kind], event, 0);
}

static void free_group(void *group)
{
	times_free(&((struct group *)group)->times);
	free(group);
}

void tally_clear(struct tally *tally)
{
	for (unsigned int kind = 0; kind < EVSCHED_KINDS; kind++)
		times_free(&tally->queues[kind]);
	times_free(&tally->turns);
	tdestroy(tally->index, free_group);
	free(tally->groups);
	*tally = (struct tally){ .by = tally->by,
				 .loop = tally->loop,
				 .attached = tally->attached,
				 .hung = tally->hung };
}
