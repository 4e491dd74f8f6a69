// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

#define US EVSCHED_USEC
#define MS EVSCHED_MSEC

#define CHOOSE(table, byte) ((table)[(byte) % ARRAY_SIZE(table)])

enum header_byte {
	H_FUEL,
	H_ITEMS,
	H_PORT_ITEMS,
	H_REAL,
	H_CHANCE
};
enum step_byte {
	B_SCRIPT,
	B_VERB,
	B_BODY,
	B_CHOICE,
	B_TIME,
	B_COUNT,
	B_WHEN,
	B_FLAGS
};
enum step_flag {
	F_PORT = 1,
	F_SECOND_PORT = 2,
	F_UNREF = 4,
	F_VARY = 8,
	F_WATCH = 16,
	F_FOREIGN = 32,
	F_STREAM = 64,
	F_END = 128
};

/* Few and round, so that deadlines often tie with each other and with vsyncs. */
static const uint64_t times[] = { 0,	    1 * US,  2 * US,  3 * US,  10 * US, 100 * US,
				  999 * US, 1 * MS,  2 * MS,  5 * MS,  10 * MS, 16666667,
				  17 * MS,  34 * MS, 50 * MS, 120 * MS };
static const uint64_t intervals[] = { 1 * MS, 100 * US, 5 * MS, 16666667, 40 * MS };
static const uint64_t frame_periods[] = { 1 * MS, 5 * MS, 10 * MS, 16666667, 100 * MS };

#define SMALL_COUNTS 6
static const unsigned int counts[] = { 1,
				       2,
				       3,
				       4,
				       7,
				       20,
				       EVSCHED_LEASE_ENTRIES - 1,
				       EVSCHED_LEASE_ENTRIES + 2,
				       EVSCHED_SUBMIT_ENTRIES,
				       EVSCHED_SUBMIT_ENTRIES + 40,
				       8 * EVSCHED_WINDOW_SLOTS - 1,
				       8 * EVSCHED_WINDOW_SLOTS + 70 };
static const unsigned int offsets[] = { 0, 1, 2, 3, 4, 6, 15, 126, 127, 128, 255, 1023 };
static const unsigned int runs[][2] = { { 0, 0 },     { 0, UINT_MAX }, { 0, 2 },      { 1, 1 },
					{ 0, 9 },     { 2, 4 },	       { 5, 5 },      { 60, 61 },
					{ 126, 129 }, { 255, 256 },    { 1022, 1025 } };

uint8_t prio_at(unsigned int index)
{
	static const uint8_t prios[] = { EVSCHED_NORMAL,
					 EVSCHED_URGENT,
					 EVSCHED_BACKGROUND,
					 EVSCHED_NORMAL | EVSCHED_CONTINUATION,
					 EVSCHED_URGENT | EVSCHED_CONTINUATION,
					 EVSCHED_BACKGROUND | EVSCHED_CONTINUATION };

	return CHOOSE(prios, index);
}

static struct step decode_step(const uint8_t *bytes)
{
	const uint8_t flags = bytes[B_FLAGS], choice = bytes[B_CHOICE];
	struct step step = {
		.verb = bytes[B_VERB] % VERBS,
		.script = bytes[B_SCRIPT] % SCRIPTS,
		.first = CHOOSE(runs, bytes[B_WHEN])[0],
		.last = CHOOSE(runs, bytes[B_WHEN])[1],
		.count = CHOOSE(counts, bytes[B_COUNT]),
		.time = CHOOSE(times, bytes[B_TIME]),
		.on = choice % 3 != 1,
		.body = bytes[B_BODY] % (BODIES + 1),
		.key = choice % 3,
		.port = flags & F_PORT ? !!(flags & F_SECOND_PORT) : OWNER,
		.prio = prio_at(choice),
		.unref = flags & F_UNREF && !(flags & F_PORT),
		.vary = flags & F_VARY,
		.stream = flags & F_STREAM,
		.foreign = flags & F_FOREIGN,
		.file = 1 + choice / 6 % FILES,
		.aim = bytes[B_BODY] % 5 == 4 ? SELF : bytes[B_BODY] % 5 % 2,
		.offset = CHOOSE(offsets, bytes[B_TIME]),
	};

	if (step.script == MAIN)
		step.first = step.last = 0;
	if (step.verb > DO_REF)
		step.count = 1;
	switch (step.verb) {
	case DO_TASK:
		step.watch = flags & F_WATCH && step.port == OWNER;
		break;
	case DO_JOB:
	case DO_TICK:
	case DO_KEYED:
		step.unref = false;
		break;
	case DO_WATCH:
		step.port = OWNER;
		break;
	case DO_FILL:
		step.bytes = 1 + bytes[B_TIME] % 3;
		step.own_file = step.aim == SELF;
		break;
	case DO_DRAIN:
		step.bytes = bytes[B_TIME] % 2 ? FILE_BYTES : 1;
		step.own_file = step.aim != NEWEST;
		break;
	case DO_INTERVAL:
		step.period = CHOOSE(intervals, choice / 6);
		break;
	case DO_RETIME:
		step.time = CHOOSE(times, choice);
		break;
	case DO_PERIOD:
		step.time = CHOOSE(frame_periods, bytes[B_TIME]);
		break;
	case DO_CLOSE:
		step.port = choice % PORTS;
		break;
	case DO_DISPATCH:
		if (choice % 2)
			step.time = UINT64_MAX;
		break;
	default:
		break;
	}
	return step;
}

static void make_timeless(struct step *step)
{
	switch (step->verb) {
	case DO_FRAME:
	case DO_IDLE:
	case DO_INTERVAL:
		step->verb = DO_TIMER_AT;
		step->period = 0;
		break;
	case DO_WATCH:
		/* No guard would end the wait for its file. */
		step->unref = true;
		break;
	case DO_TIMER:
		step->time = 0;
		step->vary = false;
		break;
	case DO_WORK:
	case DO_NOW:
		step->verb = DO_CANCEL;
		break;
	case DO_DISPATCH:
		step->time = step->time == UINT64_MAX ? UINT64_MAX : 0;
		break;
	default:
		break;
	}
}

void program_decode(struct program *program, const struct code *code, bool may_be_real)
{
	static const unsigned int fuels[] = { 20, 60, 200, 1500 };
	static const uint32_t quotas[] = { EVSCHED_ITEMS_DEFAULT, 2, 5, 16, 130, 1030 };
	static const uint32_t port_quotas[] = { EVSCHED_PORT_ITEMS_DEFAULT, 1, 4, 16, 300 };
	uint8_t header[RECORD] = {};

	memcpy(header, code->bytes, code->size < RECORD ? code->size : RECORD);
	program->real = may_be_real && header[H_REAL] % 2;
	program->chance = header[H_CHANCE];
	program->config = (struct evsched_config){
		.flags = program->real ? 0 : EVSCHED_LOOP_VIRTUAL,
		.max_items = CHOOSE(quotas, header[H_ITEMS]),
		.port_items = CHOOSE(port_quotas, header[H_PORT_ITEMS]),
	};
	program->fuel = CHOOSE(fuels, header[H_FUEL]);
	program->guarded = false;
	program->count = 0;
	for (size_t at = RECORD; at + RECORD <= code->size; at += RECORD)
		program->steps[program->count++] = decode_step(code->bytes + at);
	for (size_t i = 0; program->real && i < program->count; i++)
		make_timeless(&program->steps[i]);
}

static unsigned short generator[3];

static unsigned int below(unsigned int limit)
{
	return (nrand48(generator) >> 8) % limit;
}

/* Any byte once in @odds, else 0. */
static uint8_t sometimes(unsigned int odds)
{
	return below(odds) ? 0 : below(256);
}

/*
 * Each program leaves out most verbs and options, so that the rest meet often. With all of them
 * in every program, a lease would seldom last and a loop seldom go idle.
 */
void program_generate(struct code *code, uint64_t seed)
{
	const uint64_t mixed = (seed + 1) * 0x9e3779b97f4a7c15;
	unsigned int verbs = 0, flags, bodies, span, steps;
	uint8_t palette[4 * VERBS];
	bool large;

	for (int i = 0; i < 3; i++)
		generator[i] = mixed >> 16 * (i + 1);
	large = !below(8);
	flags = below(F_END);
	bodies = 1 + below(BODIES);
	span = below(3) ? ARRAY_SIZE(times) : 5;
	steps = 4 + below(below(4) ? 30 : MAX_STEPS - 4);
	palette[verbs++] = below(DO_INTERVAL + 1);
	for (unsigned int verb = 0, odds = 2 + below(3); verb < VERBS; verb++)
		if (!below(odds))
			for (int n = is_post(verb) || verb == DO_WORK ? 1 + below(3) : 1; n; n--)
				palette[verbs++] = verb;
	/* Watches, fills and drains mean little without each other. */
	for (int n = below(4) ? 0 : 1 + below(3); n; n--) {
		palette[verbs++] = DO_WATCH;
		palette[verbs++] = DO_FILL;
		palette[verbs++] = DO_DRAIN;
	}
	/* Stamps are shared where tasks follow each other, and matter where time passes a timer. */
	for (int n = below(4) ? 0 : 1 + below(2); n; n--) {
		static const uint8_t busy[] = { DO_TASK, DO_TASK,  DO_TASK,  DO_TASK,
						DO_WORK, DO_TIMER, DO_RETIME };

		memcpy(palette + verbs, busy, sizeof(busy));
		verbs += sizeof(busy);
	}

	memset(code, 0, sizeof(*code));
	code->size = (steps + 1) * RECORD;
	code->bytes[H_FUEL] = large ? 2 + below(2) : below(3);
	code->bytes[H_REAL] = !below(4);
	code->bytes[H_ITEMS] = sometimes(5);
	code->bytes[H_PORT_ITEMS] = sometimes(4);
	for (uint8_t *step = code->bytes + RECORD; steps--; step += RECORD) {
		step[B_VERB] = palette[below(verbs)];
		if (step[B_VERB] < DO_RUN && below(3))
			step[B_SCRIPT] = below(8) ? 1 + below(bodies) : SCRIPT_HOOK + below(2);
		step[B_BODY] = below(is_post(step[B_VERB]) ? bodies + 1 : 5);
		step[B_CHOICE] = below(4) ? below(256) : 0;
		step[B_TIME] = below(span);
		if (!below(large ? 2 : 4))
			step[B_COUNT] = below(large ? ARRAY_SIZE(counts) : SMALL_COUNTS);
		step[B_WHEN] = below(large ? ARRAY_SIZE(runs) : 7);
		step[B_FLAGS] = below(F_END) & (flags | F_SECOND_PORT);
		if (step[B_FLAGS] & F_STREAM && step[B_FLAGS] & F_PORT && !step[B_SCRIPT] &&
		    !below(2))
			step[B_COUNT] = SMALL_COUNTS - below(2);
	}
	code->bytes[H_CHANCE] = below(256);
}

static void print_time(const char *name, uint64_t time, FILE *out)
{
	if (time % US)
		fprintf(out, " %s%" PRIu64 "ns", name, time);
	else
		fprintf(out, " %s%lluus", name, time / US);
}

static void print_prio(uint8_t prio, FILE *out)
{
	static const char *const names[] = { "normal", "urgent", "background" };

	fprintf(out, " %s%s", names[prio & EVSCHED_PRIO_MASK],
		prio & EVSCHED_CONTINUATION ? "+continuation" : "");
}

static void print_post(const struct step *step, FILE *out)
{
	if (step->body)
		fprintf(out, " f%u", step->body);
	if (step->prio && (step->verb == DO_TASK || step->verb >= DO_WATCH))
		print_prio(step->prio, out);
	if (step->verb >= DO_TIMER || (step->verb == DO_IDLE && step->time))
		print_time(step->verb == DO_IDLE ? "timeout=" : "", step->time, out);
	if (step->period)
		print_time("every=", step->period, out);
	if (step->verb == DO_KEYED)
		fprintf(out, " key=%" PRIu64, step->key);
	if (step->watch)
		fputs(" watch", out);
	if (step->verb == DO_WATCH)
		fprintf(out, " file=%u", step->file);
	if (step->unref)
		fputs(" unref", out);
	if (step->port != OWNER)
		fprintf(out, " port=%d%s%s", step->port, step->stream ? " stream" : "",
			step->foreign ? " thread" : "");
	if (step->vary && step->count > 1)
		fputs(" varied", out);
}

static void print_step(const struct step *step, FILE *out)
{
	static const char *const verbs[VERBS] = { "task",
						  "job",
						  "tick",
						  "frame",
						  "idle",
						  "keyed-job",
						  "level-watch",
						  "timer",
						  "timer-at",
						  "interval",
						  "cancel",
						  "set-prio",
						  "retime",
						  "set-ref",
						  "fill",
						  "drain",
						  "work",
						  "now",
						  "hidden",
						  "frame-period",
						  "external-vsync",
						  "vsync",
						  "checkpoint-hook",
						  "paint-hook",
						  "close-port",
						  "stop",
						  "run",
						  "dispatch" };
	static const char *const aims[] = { "newest-", "oldest-pending+", "self+" };

	fprintf(out, "#     %s", verbs[step->verb]);
	if (is_post(step->verb))
		print_post(step, out);
	else if (step->verb <= DO_REF)
		fprintf(out, " %s%u", aims[step->aim], step->aim == SELF ? 0 : step->offset);
	switch (step->verb) {
	case DO_CANCEL:
		fputs(step->foreign ? " from-outside" : "", out);
		break;
	case DO_FILL:
	case DO_DRAIN:
		fprintf(out, " file=%s%u bytes=%u", step->own_file ? "own-or-" : "", step->file,
			step->bytes);
		break;
	case DO_PRIO:
		print_prio(step->prio, out);
		break;
	case DO_RETIME:
	case DO_WORK:
	case DO_PERIOD:
	case DO_DISPATCH:
		if (step->time != UINT64_MAX)
			print_time("", step->time, out);
		break;
	case DO_REF:
	case DO_HIDE:
	case DO_EXTERNAL:
	case DO_HOOK:
	case DO_PAINT:
		fputs(step->on ? " on" : " off", out);
		break;
	case DO_CLOSE:
		fprintf(out, " %d", step->port);
		break;
	default:
		break;
	}
	if (step->count > 1)
		fprintf(out, " x%u", step->count);
	if (step->script != MAIN && step->last != UINT_MAX)
		fprintf(out, "  (in its runs %u to %u)", step->first + 1, step->last + 1);
	fputc('\n', out);
}

void program_print(const struct program *program, FILE *out)
{
	static const char *const scripts[SCRIPTS] = { "main", "f1", "f2",   "f3",   "f4",
						      "f5",   "f6", "hook", "paint" };

	fprintf(out, "#   max_items=%u port_items=%u fuel=%u%s%s\n", program->config.max_items,
		program->config.port_items, program->fuel, program->real ? " real-clock" : "",
		program->guarded ? " guarded" : "");
	for (unsigned int script = 0; script < SCRIPTS; script++) {
		bool named = false;

		for (size_t i = 0; i < program->count; i++) {
			if (program->steps[i].script != script)
				continue;
			if (!named)
				fprintf(out, "#   %s:\n", scripts[script]);
			named = true;
			print_step(&program->steps[i], out);
		}
	}
	fputs("#   and last in main: close the ports, show, use the frame clock, run\n", out);
}
