// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "explain.h"
#include "report/page/page.h"
#include "util/escape.h"
#include "util/units.h"

#define TEXT_SIZE 256
/* In words, what is below this part of the wait gets no detail. The JSON has it all. */
#define BRIEF_DIVISOR 100

/* One leaf of a share. The parts of all the shares add up to the wait. */
struct part {
	const char *cause;
	const char *words;
	uint64_t ns;
	const struct holder *holder;
};

#define PARTS_MAX (SPENT_WAYS + SHARE_HOLDERS + 1)

/* Receives text that is not escaped yet. @label is the callback's, if the line is about one. */
typedef void (*line_sink)(void *arg, uint64_t ns, bool within, const char *label, const char *text);

static const struct {
	const char *cause;
	const char *words;
} activities[ACTIVITIES] = {
	[ACTIVITY_CALLBACK] = { "callback", "" },
	[ACTIVITY_WAKEUP] = { "wakeup", "wake-up of the loop's thread" },
	[ACTIVITY_TIMER] = { "timer", "late timer interrupt" },
	[ACTIVITY_HELD] = { "held", "held back until an idle period or a visible frame" },
	[ACTIVITY_LATE_POST] = { "late-post", "posted after it was due" },
	[ACTIVITY_LOST] = { "lost", "unknown: events were lost" },
	[ACTIVITY_BETWEEN] = { "unattributed", "unattributed: outside any callback" },
	[ACTIVITY_UNSEEN] = { "unattributed", "unattributed: before the trace began" },
};

static size_t split(const struct share *share, struct part parts[PARTS_MAX])
{
	const bool callback = share->key.activity == ACTIVITY_CALLBACK;
	const char *cause = activities[share->key.activity].cause;
	struct part all[PARTS_MAX] = {
		{ cause,
		  share->key.activity == ACTIVITY_WAKEUP ? "the wake-up itself" : "not split",
		  share->spent[SPENT_UNSPLIT], NULL },
		{ callback ? "cpu" : cause, "on the CPU", share->spent[SPENT_CPU], NULL },
		{ "asleep", "asleep", share->spent[SPENT_ASLEEP], NULL },
		{ "preempted", "preempted briefly", share->other_holders, NULL },
	};
	size_t count = 0;

	for (size_t i = 0; i < SHARE_HOLDERS; i++)
		all[SPENT_WAYS + 1 + i] = (struct part){ "preempted",
							 "runnable, on an idle or unknown CPU",
							 share->holders[i].ns, &share->holders[i] };
	for (const struct part *part = all; part < all + PARTS_MAX; part++) {
		size_t place;

		if (!part->ns)
			continue;
		for (place = count++; place && parts[place - 1].ns < part->ns; place--)
			parts[place] = parts[place - 1];
		parts[place] = *part;
	}
	return count;
}

static const char *shown(const char *label)
{
	return *label ? label : "(no label)";
}

static struct item_origin sender_words(bool outside, uint32_t pid)
{
	struct item_origin words = {};

	if (outside)
		snprintf(words.text, sizeof(words.text), pid ? " from pid %u" : " from outside",
			 pid);
	return words;
}

struct item_origin item_origin(const struct evsched_event *event)
{
	struct item_origin origin;

	snprintf(origin.text, sizeof(origin.text), "%s%.24s", queue_name(event->kind, event->prio),
		 sender_words(event->flags & EVSCHED_F_OUTSIDE, event->pid).text);
	return origin;
}

static const char *plural_kind(const struct share_key *key)
{
	static const char *const names[EVSCHED_KINDS] = {
		[EVSCHED_TASK] = "tasks",	   [EVSCHED_JOB] = "jobs",
		[EVSCHED_TICK] = "ticks",	   [EVSCHED_FRAME] = "frame callbacks",
		[EVSCHED_IDLE] = "idle callbacks", [EVSCHED_PAINT] = "paints",
	};

	return key->summed == SUMMED_ALL ? "callbacks" : names[key->kind];
}

static void share_words(char text[TEXT_SIZE], const struct wait *wait, const struct share *share)
{
	const struct share_key *key = &share->key;
	const struct item_origin sender = sender_words(key->outside, key->pid);
	const char *verb = wait->outcome == WAIT_FRAME ? "in" : "behind";

	if (key->activity != ACTIVITY_CALLBACK)
		snprintf(text, TEXT_SIZE, "%s", activities[key->activity].words);
	else if (share->count <= 1 && key->summed != SUMMED_ALL)
		snprintf(text, TEXT_SIZE, "%s %s (%s%s)", verb,
			 shown(key->summed ? share->largest : key->label), kind_name(key->kind),
			 sender.text);
	else if (key->summed)
		snprintf(text, TEXT_SIZE, "%s %" PRIu64 " small %s%s, such as %s", verb,
			 share->count, plural_kind(key), sender.text, shown(share->largest));
	else
		snprintf(text, TEXT_SIZE, "%s %s (%" PRIu64 " %s%s)", verb, shown(key->label),
			 share->count, plural_kind(key), sender.text);
}

static void part_words(char *text, size_t size, const struct part *part)
{
	if (part->holder && part->holder->name[0])
		snprintf(text, size, "preempted by %s (pid %u)", part->holder->name,
			 part->holder->pid);
	else
		snprintf(text, size, "%s", part->words);
}

/* Nearly every long callback is preempted for moments by the kernel's workers, and by us. */
static void sum_brief_holders(struct share *share, const struct wait *wait)
{
	for (struct holder *holder = share->holders; holder < share->holders + SHARE_HOLDERS;
	     holder++) {
		if (holder->ns < wait->ns / BRIEF_DIVISOR) {
			share->other_holders += holder->ns;
			holder->ns = 0;
		}
	}
}

static void each_line(const struct wait *wait, line_sink sink, void *arg)
{
	for (size_t i = 0; i < wait->share_count; i++) {
		struct share share = wait->shares[i];
		const bool named = share.key.activity == ACTIVITY_CALLBACK && !share.key.summed;
		struct part parts[PARTS_MAX];
		char text[TEXT_SIZE], *end;
		size_t count = 0;

		sum_brief_holders(&share, wait);
		if (share.spent[SPENT_UNSPLIT] < share.ns && share.ns >= wait->ns / BRIEF_DIVISOR)
			count = split(&share, parts);
		share_words(text, wait, &share);
		if (count == 1) {
			end = stpcpy(text + strlen(text), ", ");
			part_words(end, text + sizeof(text) - end, &parts[--count]);
		}
		sink(arg, share.ns, false, named ? share.key.label : NULL, text);
		for (const struct part *part = parts; part < parts + count; part++) {
			part_words(text, sizeof(text), part);
			sink(arg, part->ns, true, NULL, text);
		}
	}
}

static void title_words(char text[TEXT_SIZE], const struct wait *wait, const struct trace *trace)
{
	static const char *const endings[] = {
		[WAIT_STARTED] = "",
		[WAIT_PENDING] = " and has not started",
		[WAIT_CANCELLED] = " and was cancelled",
		[WAIT_DROPPED] = " and was dropped with its loop",
	};
	const struct evsched_event *event = &wait->event, *loop = &wait->loop->identity;
	int length;

	if (wait->outcome == WAIT_FRAME)
		length = snprintf(text, TEXT_SIZE, "frame %llu took %s of a budget of %s",
				  event->id, time_text(wait->ns).text,
				  time_text(event->value).text);
	else
		length = snprintf(text, TEXT_SIZE, "%s (%s, id %llu) waited %s%s%s",
				  shown(event->label), item_origin(event).text, event->id,
				  event->flags & EVSCHED_F_APPROX ? "at most " : "",
				  time_text(wait->ns).text, endings[wait->outcome]);
	if (wait->from >= wait->loop->origin)
		length += snprintf(text + length, TEXT_SIZE - length, ", due at %.6fs",
				   (double)(wait->from - wait->loop->origin) / EVSCHED_SEC);
	if (trace->loop_count > 1)
		snprintf(text + length, TEXT_SIZE - length, ", in loop %s",
			 loop_title(loop->label, loop->loop).text);
}

static size_t wait_count(const struct survey *survey)
{
	return survey->items.count + survey->missed.count;
}

struct text_sink {
	struct output *out;
	const struct wait *wait;
};

static void print_line(void *arg, uint64_t ns, bool within,
		       const char *label __attribute__((unused)), const char *text)
{
	const struct text_sink *sink = arg;
	FILE *file = sink->out->file;

	fprintf(file, "%s%*s %5.1f%%  ", within ? colour(sink->out, COLOUR_DIM) : "",
		within ? 13 : 9, time_text(ns).text, 100.0 * (double)ns / (double)sink->wait->ns);
	escape_print(file, text, ESCAPE_TERMINAL);
	fprintf(file, "%s\n", within ? colour(sink->out, COLOUR_OFF) : "");
}

void explain_text(struct output *out, const struct survey *survey, const struct trace *trace)
{
	for (size_t i = 0; i < wait_count(survey); i++) {
		const struct wait *wait = &survey->items.waits[i];
		char title[TEXT_SIZE];

		title_words(title, wait, trace);
		fprintf(out->file, "%s%s", i ? "\n" : "", colour(out, COLOUR_BOLD));
		escape_print(out->file, title, ESCAPE_TERMINAL);
		fprintf(out->file, "%s\n", colour(out, COLOUR_OFF));
		each_line(wait, print_line, &(struct text_sink){ out, wait });
	}
}

static void add_page_line(void *lines, uint64_t ns, bool within, const char *label,
			  const char *text)
{
	struct json_object *line = json_add_object(lines, NULL);

	json_add_u64(line, "ns", ns);
	json_add_bool(line, "within", within);
	page_add_text(line, "text", text);
	if (label)
		page_add_text(line, "label", label);
}

void explain_page(struct json_object *page, const struct survey *survey, const struct trace *trace)
{
	for (size_t i = 0; i < wait_count(survey); i++) {
		const struct wait *wait = &survey->items.waits[i];
		struct json_object *section;
		char title[TEXT_SIZE];

		if (i == survey->items.count)
			page_heading(page, "Worst missed frames");
		else if (!i)
			page_heading(page, "Worst waits");
		section = page_section(page, "explanation");
		title_words(title, wait, trace);
		page_add_text(section, "title", title);
		json_add_u64(section, "stream", wait->loop->stream);
		json_add(section, "from",
			 must(json_object_new_int64((int64_t)(wait->from - wait->loop->origin))));
		json_add_u64(section, "ns", wait->ns);
		each_line(wait, add_page_line, json_add_array(section, "lines"));
	}
}

static void add_part(struct json_object *parts, const struct share *share, const struct part *part)
{
	const struct share_key *key = &share->key;
	struct json_object *object = json_add_object(parts, NULL);
	char label[EVSCHED_LABEL_SIZE];

	if (key->summed)
		snprintf(label, sizeof(label), "small %s", plural_kind(key));
	else
		memcpy(label, key->label, sizeof(label));

	json_add_text(object, "cause", part->cause);
	if (!strcmp(part->cause, "preempted")) {
		json_add_text(object, "label", part->holder ? part->holder->name : "");
		json_add_u64(object, "ns", part->ns);
		json_add_u64(object, "pid", part->holder ? part->holder->pid : 0);
		if (key->activity == ACTIVITY_CALLBACK)
			json_add_text(object, "callback", label);
		return;
	}
	json_add_text(object, "label", label);
	json_add_u64(object, "ns", part->ns);
	if (key->activity != ACTIVITY_CALLBACK)
		return;
	json_add_u64(object, "count", share->count);
	if (key->summed)
		json_add_text(object, "largest", share->largest);
	if (key->summed != SUMMED_ALL) {
		json_add_text(object, "queue", kind_name(key->kind));
		json_add_u64(object, "pid", key->pid);
	}
}

static int larger_part_first(const void *left, const void *right)
{
	struct json_object *const *a = left, *const *b = right;

	return falling(json_object_get_uint64(json_object_object_get(*a, "ns")),
		       json_object_get_uint64(json_object_object_get(*b, "ns")));
}

static void add_wait(struct json_object *object, const struct wait *wait)
{
	static const char *const outcomes[] = {
		[WAIT_STARTED] = "started",
		[WAIT_PENDING] = "waiting",
		[WAIT_CANCELLED] = "cancelled",
		[WAIT_DROPPED] = "dropped",
	};
	const struct evsched_event *event = &wait->event;
	struct json_object *array;

	if (wait->outcome == WAIT_FRAME) {
		json_add_u64(object, "frame", event->id);
		json_add_u64(object, "spent_ns", wait->ns);
		json_add_u64(object, "budget_ns", event->value);
		json_add_u64(object, "missed", event->missed);
	} else {
		json_add_text(object, "label", event->label);
		json_add_u64(object, "wait_ns", wait->ns);
		json_add_u64(object, "id", event->id);
		json_add_text(object, "queue", kind_name(event->kind));
		if (event->kind == EVSCHED_TASK)
			json_add_text(object, "prio", prio_name(event->prio));
		json_add_u64(object, "pid", event->pid);
		json_add_text(object, "state", outcomes[wait->outcome]);
		json_add_bool(object, "approximate", event->flags & EVSCHED_F_APPROX);
	}
	json_add_u64(object, "loop", wait->loop->identity.loop);
	json_add_u64(object, "due_ns", wait->from);
	json_add_u64(object, "lost", wait->lost);
	array = json_add_array(object, "parts");
	for (size_t i = 0; i < wait->share_count; i++) {
		struct part parts[PARTS_MAX];
		const size_t count = split(&wait->shares[i], parts);

		for (size_t j = 0; j < count; j++)
			add_part(array, &wait->shares[i], &parts[j]);
	}
	json_object_array_sort(array, larger_part_first);
}

void explain_json(struct json_object *document, const struct survey *survey,
		  const struct trace *trace)
{
	struct json_object *items, *frames;

	json_add_u64(document, "lost", trace->lost);
	json_add_bool(document, "complete", trace->ending == TRACE_WHOLE);
	json_add_bool(document, "scheduler", trace->sched);
	items = json_add_array(document, "items");
	frames = json_add_array(document, "frames");
	for (size_t i = 0; i < wait_count(survey); i++)
		add_wait(json_add_object(i < survey->items.count ? items : frames, NULL),
			 &survey->items.waits[i]);
}
