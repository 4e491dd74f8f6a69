/* SPDX-License-Identifier: GPL-2.0 */
/* The events that a test has collected. */
#ifndef KSELFTEST_EVENTS_H
#define KSELFTEST_EVENTS_H

#include "fixture.h"

static struct evsched_event events[40000];
static size_t event_count;

/* A NULL @label matches any. */
static inline bool event_is(const struct evsched_event *event, uint8_t type, const char *label)
{
	return event->type == type && (!label || !strcmp(event->label, label));
}

static inline size_t count_events(uint8_t type, const char *label)
{
	size_t count = 0;

	for (size_t i = 0; i < event_count; i++)
		count += event_is(&events[i], type, label);
	return count;
}

static inline const struct evsched_event *find_event(uint8_t type, const char *label)
{
	size_t i = 0;

	while (i < event_count && !event_is(&events[i], type, label))
		i++;
	ASSERT_LT(i, event_count)
	TH_LOG("no event of type %u for %s", type, label ?: "any label");
	return &events[i];
}

/* Notes each event as TYPE:LABEL. */
static inline void note_events(void)
{
	static const char *const types[] = { "?",	"post",	   "start", "end",  "cancel",
					     "frame",	"prio",	   "sleep", "wake", "loop",
					     "running", "waiting", "gap" };
	char text[64];

	for (size_t i = 0; i < event_count; i++) {
		snprintf(text, sizeof(text), "%s:%s", types[events[i].type], events[i].label);
		note(text);
	}
}

#define EXPECT_EVENTS(expected)         \
	do {                            \
		note_events();          \
		EXPECT_ORDER(expected); \
	} while (0)

#endif
