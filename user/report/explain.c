// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "explain.h"
#include "report/page/page.h"
#include "util/escape.h"
#include "util/units.h"

#define TEXT_SIZE 1024
/* In words, what is below this part of the wait gets no detail. The JSON has it all. */
#define BRIEF_DIVISOR 100
#define LINES_MAX     100
/* A flame graph leaves out stacks below this part of the wait, which bounds its size. */
#define FLAME_DIVISOR 200

/* Receives text that is not escaped yet. @share is NULL for a line within the last share. */
typedef void (*line_sink)(void *arg, uint64_t ns, const struct share *share, const char *text);

static const char *const activities[ACTIVITIES] = {
	[ACTIVITY_WAKEUP] = "wake-up of the loop's thread",
	[ACTIVITY_TIMER] = "late timer interrupt",
	[ACTIVITY_HELD] = "held back until an idle period or a visible frame",
	[ACTIVITY_LATE_POST] = "posted after it was due",
	[ACTIVITY_LOST] = "unknown: events were lost",
	[ACTIVITY_BETWEEN] = "unattributed: outside any callback",
	[ACTIVITY_UNSEEN] = "unattributed: before the trace began",
	[ACTIVITY_BRIEF_TURNS] = "behind turns of under 1ms each",
	[ACTIVITY_UNSERVED] = "unattributed: no thread comes back to its epoll, so one may hang",
	[ACTIVITY_POOL] = "unattributed: one thread of the pool had it, while another was free",
};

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

const char *share_plural(const struct wait *wait, const struct share *share)
{
	static const char *const names[EVSCHED_KINDS] = {
		[EVSCHED_TASK] = "tasks",	   [EVSCHED_JOB] = "jobs",
		[EVSCHED_TICK] = "ticks",	   [EVSCHED_FRAME] = "frame callbacks",
		[EVSCHED_IDLE] = "idle callbacks", [EVSCHED_PAINT] = "paints",
	};

	if (loop_is_attached(wait->loop))
		return "turns";
	return share->key.summed == SUMMED_ALL ? "callbacks" : names[share->key.kind];
}

static bool has_earlier_turn(const struct wait *wait, const struct share *share)
{
	while (share-- > wait->shares)
		if (share->key.activity == ACTIVITY_CALLBACK)
			return true;
	return false;
}

static void share_words(char text[TEXT_SIZE], const struct wait *wait, const struct share *share)
{
	const struct share_key *key = &share->key;
	const struct item_origin sender = sender_words(key->outside, key->pid);
	const char *verb = wait_is_of_item(wait) ? "behind" : "in";

	if (key->activity != ACTIVITY_CALLBACK)
		snprintf(text, TEXT_SIZE, "%s", activities[key->activity]);
	else if (loop_is_attached(wait->loop) && share->count <= 1)
		snprintf(text, TEXT_SIZE, "%s %s turn of %s", verb,
			 has_earlier_turn(wait, share) ? "another" : "one",
			 thread_words(wait->loop->identity.label,
				      key->pid ?: wait->loop->identity.pid, key->tid)
				 .text);
	else if (loop_is_attached(wait->loop))
		snprintf(text, TEXT_SIZE, "%s %" PRIu64 " shorter turns of %s", verb, share->count,
			 loop_words(&wait->loop->identity).text);
	else if (share->count <= 1 && key->summed != SUMMED_ALL)
		snprintf(text, TEXT_SIZE, "%s %s (%s%s)", verb,
			 shown(key->summed ? share->largest : key->label), kind_name(key->kind),
			 sender.text);
	else if (key->summed)
		snprintf(text, TEXT_SIZE, "%s %" PRIu64 " small %s%s, such as %s", verb,
			 share->count, share_plural(wait, share), sender.text,
			 shown(share->largest));
	else
		snprintf(text, TEXT_SIZE, "%s %s (%" PRIu64 " %s%s)", verb, shown(key->label),
			 share->count, share_plural(wait, share), sender.text);
}

static void part_line(char *text, size_t size, const struct share *share, const struct part *part)
{
	const char *joint = part->state == TRACE_ON_CPU ? " in " : ", in ";

	if (part->state == PART_UNSPLIT && share->key.activity == ACTIVITY_WAKEUP)
		snprintf(text, size, "the wake-up itself");
	else
		snprintf(text, size, "%s%s%s", part_words(part).text, part->stack ? joint : "",
			 part_place(part).text);
}

struct line {
	uint64_t ns;
	char text[TEXT_SIZE];
};

/* Parts that differ only in frames which the words leave out share a line. Returns the new count. */
static size_t add_line(struct line *lines, size_t count, const struct share *share,
		       const struct part *part)
{
	struct line line = { .ns = part->ns };
	size_t place = 0;

	part_line(line.text, sizeof(line.text), share, part);
	while (place < count && strcmp(lines[place].text, line.text) != 0)
		place++;
	if (place == count)
		count++;
	else
		line.ns += lines[place].ns;
	for (; place && lines[place - 1].ns < line.ns; place--)
		lines[place] = lines[place - 1];
	lines[place] = line;
	return count;
}

/* Nearly every long callback loses moments to interrupts, to the kernel's workers and to us. */
static void each_part(const struct wait *wait, const struct share *share, line_sink sink, void *arg)
{
	const struct part *part = share->parts.list, *end = part + share->parts.count;
	struct line *lines = must(calloc(LINES_MAX, sizeof(*lines)));
	uint64_t preempted = 0, others = 0;
	size_t count = 0;

	for (; part < end; part++) {
		if (part->ns >= wait->ns / BRIEF_DIVISOR && count < LINES_MAX)
			count = add_line(lines, count, share, part);
		else if (part->state == TRACE_RUNNABLE)
			preempted += part->ns;
		else
			others += part->ns;
	}
	for (size_t i = 0; i < count; i++)
		sink(arg, lines[i].ns, NULL, lines[i].text);
	free(lines);
	if (preempted)
		sink(arg, preempted, NULL, "preempted briefly");
	if (others)
		sink(arg, others, NULL, "other brief causes");
}

static void each_line(const struct wait *wait, line_sink sink, void *arg)
{
	for (const struct share *share = wait->shares; share < wait->shares + wait->share_count;
	     share++) {
		const struct part *first = share->parts.list;
		const bool alone = share->parts.count == 1;
		const bool split = share->ns >= wait->ns / BRIEF_DIVISOR &&
				   !(alone && first->state == PART_UNSPLIT);
		char text[TEXT_SIZE], *end;

		share_words(text, wait, share);
		if (split && alone && !first->stack) {
			end = stpcpy(text + strlen(text), ", ");
			part_line(end, text + sizeof(text) - end, share, first);
		}
		sink(arg, share->ns, share, text);
		if (split && (!alone || first->stack))
			each_part(wait, share, sink, arg);
	}
}

static const char *bound_words(const struct evsched_event *event)
{
	if (event->flags & TRACE_F_AT_LEAST)
		return "at least ";
	return event->flags & EVSCHED_F_APPROX ? "at most " : "";
}

static void print_item_title(FILE *file, const struct wait *wait)
{
	static const char *const endings[] = {
		[WAIT_STARTED] = "",
		[WAIT_PENDING] = " and has not started",
		[WAIT_CANCELLED] = " and was cancelled",
		[WAIT_DROPPED] = " and was dropped with its loop",
	};
	const struct evsched_event *event = &wait->event;
	const bool attached = loop_is_attached(wait->loop);

	fputs(shown(event->label), file);
	if (!attached)
		fprintf(file, " (%s, id %llu)", item_origin(event).text, event->id);
	if (wait->peer)
		fprintf(file, " from %s", wait->peer);
	fprintf(file, " waited %s%s%s", bound_words(event), time_text(wait->ns).text,
		attached && wait->outcome == WAIT_PENDING ? " and still waits" :
							    endings[wait->outcome]);
}

static void print_turn_title(FILE *file, const struct wait *wait)
{
	const uint64_t late = turn_timer_lateness(&wait->event, wait->from + wait->ns);

	fprintf(file, "a turn of %s %s %s%s",
		thread_words(wait->loop->identity.label, wait->event.pid, wait->event.parent).text,
		wait->outcome == WAIT_TURN ? "took" : "has taken", bound_words(&wait->event),
		time_text(wait->ns).text);
	if (late)
		fprintf(file, " and made its next timer about %s late (an estimate)",
			time_text(late).text);
}

/* In the reader's time zone, with the date unless that is today. */
static void print_time_of_day(FILE *file, uint64_t unix_ns)
{
	const time_t now = time(NULL), then = (time_t)(unix_ns / EVSCHED_SEC);
	struct tm today, day;
	char text[64];

	if (!localtime_r(&now, &today) || !localtime_r(&then, &day))
		return;
	strftime(text, sizeof(text),
		 day.tm_year == today.tm_year && day.tm_yday == today.tm_yday ? "%T" : "%F %T",
		 &day);
	fprintf(file, ", at %s.%03u", text, (unsigned int)(unix_ns % EVSCHED_SEC / EVSCHED_MSEC));
}

/* A terminal has it as the list of events does, and a page as all its other times. */
static void print_due(FILE *file, uint64_t ns, bool for_page)
{
	if (for_page)
		fprintf(file, ", due at %s", time_text(ns).text);
	else
		fprintf(file, ", due at %.6fs", (double)ns / EVSCHED_SEC);
}

static void title_words(char text[TEXT_SIZE], const struct wait *wait, const struct trace *trace,
			bool for_page)
{
	const struct evsched_event *event = &wait->event, *loop = &wait->loop->identity;
	const bool attached = loop_is_attached(wait->loop);
	FILE *file = must(fmemopen(text, TEXT_SIZE, "w"));

	if (wait->outcome == WAIT_FRAME)
		fprintf(file, "frame %llu took %s of a budget of %s", event->id,
			time_text(wait->ns).text, time_text(event->value).text);
	else if (wait_is_of_item(wait))
		print_item_title(file, wait);
	else
		print_turn_title(file, wait);
	if (!attached && wait->from >= wait->loop->origin)
		print_due(file, wait->from - wait->loop->origin, for_page);
	if (loop->payload)
		print_time_of_day(file, wait->from + loop->payload);
	if (!attached && trace->loop_count > 1)
		fprintf(file, ", in %s", trace_loop_words(trace, wait->loop).text);
	fclose(file);
}

/* A turn needs no parts of its own if much of it has been explained as part of an item's wait. */
static bool is_told(const struct survey *survey, const struct wait *turn)
{
	for (size_t i = 0; turn->outcome == WAIT_TURN && i < survey->items.count; i++) {
		const struct wait *item = &survey->items.waits[i];

		if (item->loop == turn->loop &&
		    time_between(max_u64(item->from, turn->from),
				 min_u64(item->from + item->ns, turn->from + turn->ns)) >=
			    turn->ns / 4)
			return true;
	}
	return false;
}

struct text_sink {
	struct output *out;
	const struct wait *wait;
};

static void print_line(void *arg, uint64_t ns, const struct share *share, const char *text)
{
	const bool within = !share;
	const struct text_sink *sink = arg;
	FILE *file = sink->out->file;

	fprintf(file, "%s%*s %5.1f%%  ", within ? colour(sink->out, COLOUR_DIM) : "",
		within ? 13 : 9, time_text(ns).text, 100.0 * (double)ns / (double)sink->wait->ns);
	escape_print(file, text, ESCAPE_TERMINAL);
	fprintf(file, "%s\n", within ? colour(sink->out, COLOUR_OFF) : "");
}

/* Items come first, unless a turn is longer than they all are, and is not told with them. */
void explain_text(struct output *out, const struct survey *survey, const struct trace *trace)
{
	const size_t count = survey_wait_count(survey);
	const struct wait *other = survey->missed.waits;
	const bool turns_first = survey->missed.count && other->outcome != WAIT_FRAME &&
				 other->ns > survey->items.waits->ns && !is_told(survey, other);
	const char *gap = "";

	for (size_t i = 0; i < count; i++) {
		const struct wait *wait =
			&survey->items.waits[(i + (turns_first ? survey->items.count : 0)) % count];
		char title[TEXT_SIZE];

		title_words(title, wait, trace, false);
		fprintf(out->file, "%s%s", gap, colour(out, COLOUR_BOLD));
		escape_print(out->file, title, ESCAPE_TERMINAL);
		fprintf(out->file, "%s\n", colour(out, COLOUR_OFF));
		if (!is_told(survey, wait))
			each_line(wait, print_line, &(struct text_sink){ out, wait });
		gap = "\n";
	}
}

static void add_page_line(void *lines, uint64_t ns, const struct share *share, const char *text)
{
	struct json_object *line = json_add_object(lines, NULL);

	json_add_u64(line, "ns", ns);
	json_add_bool(line, "within", !share);
	page_add_text(line, "text", text);
	if (!share || share->key.activity != ACTIVITY_CALLBACK)
		return;
	json_add_bool(line, "busy", true);
	if (!share->key.summed)
		page_add_text(line, "label", share->key.label);
}

static void add_frames(struct json_object *path, const struct call *call)
{
	if (!call)
		return;
	add_frames(path, call->caller);
	page_add_text(path, NULL,
		      call->source ?
			      phrase("%s (%s)", call->function, basename(call->source)).text :
			      call->function);
}

/* The paths of a flame graph: each from the share, through the stack, to the cause. */
static void add_stacks(struct json_object *stacks, const struct wait *wait)
{
	for (const struct share *share = wait->shares; share < wait->shares + wait->share_count;
	     share++) {
		char text[TEXT_SIZE];

		share_words(text, wait, share);
		for (size_t i = 0; i < share->parts.count; i++) {
			const struct part *part = &share->parts.list[i];
			struct json_object *stack, *path;

			if (!part->stack || part->ns < wait->ns / FLAME_DIVISOR)
				continue;
			stack = json_add_object(stacks, NULL);
			json_add_u64(stack, "ns", part->ns);
			path = json_add_array(stack, "path");
			page_add_text(path, NULL, text);
			add_frames(path, part->stack);
			page_add_text(path, NULL, part_words(part).text);
		}
	}
}

void explain_page(struct json_object *page, const struct survey *survey, const struct trace *trace)
{
	for (size_t i = 0; i < survey_wait_count(survey); i++) {
		const struct wait *wait = &survey->items.waits[i];
		struct json_object *section;
		char title[TEXT_SIZE];

		if (i == survey->items.count)
			page_heading(page, wait->outcome == WAIT_FRAME ? "Worst missed frames" :
									 "Longest turns");
		else if (!i)
			page_heading(page, "Worst waits");
		section = page_section(page, "explanation");
		title_words(title, wait, trace, true);
		page_add_text(section, "title", title);
		json_add_u64(section, "stream", wait->loop->stream);
		json_add(section, "from",
			 must(json_object_new_int64((int64_t)(wait->from - wait->loop->origin))));
		json_add_u64(section, "ns", wait->ns);
		json_add_bool(section, "attached", loop_is_attached(wait->loop));
		json_add_u64(section, "id", wait->event.id);
		json_add_text(section, "role",
			      wait_is_of_item(wait)	  ? "callback" :
			      wait->outcome == WAIT_FRAME ? "frame" :
							    "turn");
		add_stacks(json_add_array(section, "stacks"), wait);
		each_line(wait, add_page_line, json_add_array(section, "lines"));
	}
}
