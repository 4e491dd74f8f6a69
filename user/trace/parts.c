// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"
#include "util/message.h"
#include "util/numbers.h"

#define PARTS_MAX 512
/* A function has a part of its own from this fraction of its cause's time on. */
#define SETTLED_DIVISOR 10
#define CROWDED_DIVISOR 64

struct part part_of(const struct evsched_event *event, const struct notes *notes,
		    struct names *names)
{
	struct part part = {
		.samples = event->type == TRACE_EV_SAMPLE,
		.state = event->kind,
		.pid = event->pid,
		.tid = event->id,
		.call = names_text(names, note_text(notes, NOTE_CALL)),
		.file = names_text(names, note_text(notes, NOTE_FILE)),
		.cgroup = names_text(names, note_text(notes, NOTE_CGROUP)),
		.stack = names_stack(names, notes),
	};

	memcpy(part.name, event->label, sizeof(part.name));
	return part;
}

/* Processes are told apart by command alone, so that a build's thousand compilers are one holder. */
static bool same_cause(const struct part *a, const struct part *b)
{
	return a->state == b->state && !a->samples == !b->samples && a->call == b->call &&
	       a->file == b->file && a->cgroup == b->cgroup && !a->commands == !b->commands &&
	       (a->commands || !strcmp(a->name, b->name));
}

static void absorb(struct part *into, const struct part *from)
{
	into->ns += min_u64(from->ns, UINT64_MAX - into->ns);
	into->samples += from->samples;
	into->commands += from->commands;
	into->several |= from->several || from->pid != into->pid;
	if (into->several)
		into->pid = 0;
	into->threads |= from->threads || into->tid != from->tid;
	if (into->threads)
		into->tid = 0;
	if (from->largest_ns > into->largest_ns) {
		into->largest_ns = from->largest_ns;
		memcpy(into->name, from->name, sizeof(into->name));
	}
}

static bool join(struct parts *parts, const struct part *part)
{
	for (size_t i = 0; i < parts->count; i++) {
		struct part *known = &parts->list[i];

		if (known->stack == part->stack && same_cause(known, part)) {
			absorb(known, part);
			return true;
		}
	}
	return false;
}

/* Joins the parts that have become alike, and drops those without time. */
static void compact(struct parts *parts)
{
	const size_t count = parts->count;

	parts->count = 0;
	for (size_t i = 0; i < count; i++)
		if (parts->list[i].ns && !join(parts, &parts->list[i]))
			parts->list[parts->count++] = parts->list[i];
}

/* What a script's function has its runtime do is named only if that is most of its time. */
static bool stands_out(const struct call *call, uint64_t least)
{
	const struct call *script = call;

	while (script && !script->script)
		script = script->caller;
	return call->weight >= least && (!script || call->weight / 2 >= script->weight / 3);
}

/* Moves each part of one cause outward, to the innermost frame that enough of its time is under. */
static void gather_cause(struct parts *parts, const struct part *cause, unsigned int divisor,
			 struct call **gathered)
{
	uint64_t total = 0;

	for (size_t i = 0; i < parts->count; i++) {
		if (!same_cause(&parts->list[i], cause))
			continue;
		total += parts->list[i].ns;
		for (struct call *call = parts->list[i].stack; call; call = call->caller)
			call->weight += parts->list[i].ns;
	}
	for (size_t i = 0; i < parts->count; i++)
		while (same_cause(&parts->list[i], cause) && gathered[i] &&
		       !stands_out(gathered[i], total / divisor))
			gathered[i] = gathered[i]->caller;
	for (size_t i = 0; i < parts->count; i++)
		for (struct call *call = parts->list[i].stack; call && call->weight;
		     call = call->caller)
			call->weight = 0;
}

static void gather_stacks(struct parts *parts, unsigned int divisor)
{
	struct call *gathered[PARTS_MAX];

	for (size_t i = 0; i < parts->count; i++)
		gathered[i] = parts->list[i].stack;
	for (size_t i = 0; i < parts->count; i++) {
		size_t first = 0;

		while (!same_cause(&parts->list[first], &parts->list[i]))
			first++;
		if (first == i)
			gather_cause(parts, &parts->list[i], divisor, gathered);
	}
	for (size_t i = 0; i < parts->count; i++)
		parts->list[i].stack = gathered[i];
	compact(parts);
}

static bool is_small_holder(const struct part *part, uint64_t small)
{
	return part->state == TRACE_RUNNABLE && part->name[0] && !part->commands &&
	       part->ns < small;
}

/* A holder that is alone in its cgroup keeps its name. */
static void sum_holders(struct parts *parts, uint64_t small)
{
	size_t count = 0;

	for (size_t i = 0; i < parts->count; i++)
		count += is_small_holder(&parts->list[i], small);
	for (size_t i = 0; count > SMALL_LISTED && i < parts->count; i++) {
		if (is_small_holder(&parts->list[i], small)) {
			parts->list[i].commands = 1;
			parts->list[i].largest_ns = parts->list[i].ns;
		}
	}
	compact(parts);
	for (size_t i = 0; i < parts->count; i++) {
		if (parts->list[i].commands == 1) {
			parts->list[i].commands = 0;
			parts->list[i].largest_ns = 0;
		}
	}
}

static int larger_first(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	return falling(a->ns, b->ns) ?: rising(a->state, b->state) ?: strcmp(a->name, b->name);
}

/* Frees half of the list: by coarser stacks and holders, and then by keeping only small states. */
static void make_room(struct parts *parts)
{
	gather_stacks(parts, CROWDED_DIVISOR);
	qsort(parts->list, parts->count, sizeof(*parts->list), larger_first);
	if (parts->count > PARTS_MAX / 2)
		sum_holders(parts, parts->list[PARTS_MAX / 4].ns + 1);
	qsort(parts->list, parts->count, sizeof(*parts->list), larger_first);
	for (struct part *part = parts->list + PARTS_MAX / 2; part < parts->list + parts->count;
	     part++)
		*part = (struct part){
			.ns = part->ns,
			.samples = part->samples,
			.state = part->state,
			.commands = part->state == TRACE_RUNNABLE && part->name[0] ?
					    max_u64(part->commands, 1) :
					    part->commands,
		};
	compact(parts);
}

void parts_add(struct parts *parts, const struct part *part)
{
	if (!part->ns || join(parts, part))
		return;
	if (parts->count == PARTS_MAX)
		make_room(parts);
	parts->list = must(reallocarray(parts->list, parts->count + 1, sizeof(*part)));
	parts->list[parts->count++] = *part;
}

void parts_merge(struct parts *into, struct parts *from)
{
	if (!into->count) {
		free(into->list);
		*into = *from;
		*from = (struct parts){};
	}
	for (size_t i = 0; i < from->count; i++)
		parts_add(into, &from->list[i]);
	parts_free(from);
}

/*
 * The samples share out the exact time on the CPU. If they stand for less than half of it, most of
 * that time was not sampled, and each keeps just its own length.
 */
static void apply_samples(struct parts *parts, bool unsplit)
{
	struct part *const end = parts->list + parts->count, *exact = NULL, *last = NULL;
	uint64_t sampled = 0, left, shared;

	for (struct part *part = parts->list; part < end; part++) {
		if (part->samples)
			sampled += min_u64(part->ns, UINT64_MAX - sampled);
		else if (part->state == TRACE_ON_CPU)
			exact = part;
	}
	if (exact && unsplit)
		exact->state = PART_UNSPLIT;
	left = exact && !unsplit ? exact->ns : 0;
	shared = sampled >= left / 2 ? left : sampled;
	left = shared;
	for (struct part *part = parts->list; part < end; part++) {
		if (!part->samples)
			continue;
		part->ns = min_u64(left, (long double)part->ns / sampled * shared);
		left -= part->ns;
		last = part;
	}
	if (last && exact) {
		last->ns += left;
		exact->ns -= shared;
	}
	compact(parts);
}

void parts_settle(struct parts *parts, uint64_t small, bool unsplit)
{
	if (!parts->count)
		return;
	apply_samples(parts, unsplit);
	gather_stacks(parts, SETTLED_DIVISOR);
	/* Time that no sample stands for, and samples without a stack, are one part. */
	for (size_t i = 0; i < parts->count; i++)
		if (!parts->list[i].stack)
			parts->list[i].samples = 0;
	sum_holders(parts, small);
	qsort(parts->list, parts->count, sizeof(*parts->list), larger_first);
}

void parts_free(struct parts *parts)
{
	free(parts->list);
	*parts = (struct parts){};
}

struct phrase thread_words(const char *name, uint32_t pid, uint64_t tid)
{
	if (tid && tid != pid)
		return phrase("%s (pid %u, thread %" PRIu64 ")", name, pid, tid);
	return phrase("%s (pid %u)", name, pid);
}

static void print_process(FILE *file, const struct part *part)
{
	if (part->several)
		fprintf(file, "%s (several processes)", part->name);
	else if (part->threads)
		fprintf(file, "%s (pid %u, several threads)", part->name, part->pid);
	else
		fputs(thread_words(part->name, part->pid, part->tid).text, file);
}

static void print_holder(FILE *file, const struct part *part)
{
	if (part->commands) {
		fprintf(file, "preempted by %" PRIu64 " commands", part->commands);
		if (part->cgroup)
			fprintf(file, " in cgroup %s", part->cgroup);
		if (part->name[0])
			fprintf(file, ", such as %s", part->name);
	} else if (part->name[0]) {
		fputs("preempted by ", file);
		print_process(file, part);
	} else {
		fputs("runnable, on an idle or unknown CPU", file);
	}
}

struct part_words part_words(const struct part *part)
{
	static const char *const states[PART_UNSPLIT + 1] = {
		[TRACE_ASLEEP] = "asleep",
		[TRACE_STOPPED] = "stopped",
		[TRACE_CGROUP_THROTTLED] = "throttled by cpu.max",
		[TRACE_DEADLINE_THROTTLED] = "throttled by its deadline budget",
		[TRACE_RT_THROTTLED] = "throttled by the limit on real-time tasks",
		[TRACE_MAJOR_FAULT] = "major page faults",
		[TRACE_IRQ] = "interrupts",
		[TRACE_STOLEN] = "stolen by the hypervisor",
		[TRACE_ON_CPU] = "on the CPU",
		[TRACE_MINOR_FAULT] = "minor page faults",
		[TRACE_SOFTIRQ] = "softirqs",
		[PART_UNSPLIT] = "not split",
	};
	struct part_words words = {};
	FILE *file = must(fmemopen(words.text, sizeof(words.text) - 1, "w"));

	if (part->state == TRACE_RUNNABLE)
		print_holder(file, part);
	else
		fputs(states[part->state], file);
	if (part->state == TRACE_CGROUP_THROTTLED && part->cgroup)
		fprintf(file, " of cgroup %s", part->cgroup);
	if ((part->state == TRACE_IRQ || part->state == TRACE_SOFTIRQ) && part->name[0])
		fprintf(file, " (%s)", part->name);
	if (part->call)
		fprintf(file, " in %s()", part->call);
	if (part->file)
		fprintf(file, " on %s", part->file);
	if (part->state == TRACE_ASLEEP && part->name[0]) {
		fputs(", woken by ", file);
		print_process(file, part);
	}
	fclose(file);
	return words;
}

static bool is_in_libc(const struct call *call)
{
	const char *object = call->source ?: call->function;

	return !strncmp(object, "libc.so", strlen("libc.so")) ||
	       !strncmp(object, "ld-musl", strlen("ld-musl"));
}

struct stack_words part_place(const struct part *part)
{
	const struct call *call = part->stack;

	while (part->call && call && is_in_libc(call) && call->caller)
		call = call->caller;
	return stack_words(call);
}
