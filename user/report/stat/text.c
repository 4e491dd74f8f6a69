// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/param.h>

#include "stat.h"
#include "trace/event.h"
#include "util/escape.h"
#include "util/units.h"

struct row {
	const struct loop_info *info;
	double busy; /* a fraction, or negative where that is not known */
	double rate;
};

const char *state_name(uint32_t state)
{
	static const char *const names[] = {
		[EVSCHED_STATE_OUTSIDE] = "outside",
		[EVSCHED_STATE_RUNNING] = "running",
		[EVSCHED_STATE_SLEEPING] = "sleeping",
		[EVSCHED_STATE_STOPPED] = "stopped",
	};

	return state < ARRAY_SIZE(names) ? names[state] : "?";
}

/* A look-up may go over the network, and neighbouring loops mostly have one user. */
static const char *user_name(uint32_t uid)
{
	static char name[EVSCHED_LABEL_SIZE];
	static uint32_t last;
	const struct passwd *user;

	if (name[0] && uid == last)
		return name;
	last = uid;
	user = getpwuid(uid);
	if (user)
		snprintf(name, sizeof(name), "%s", user->pw_name);
	else
		snprintf(name, sizeof(name), "%" PRIu32, uid);
	return name;
}

static const char *or_dash(const char *text)
{
	return text[0] ? text : "-";
}

static void measure(struct row *row, const struct loop_info *old, uint64_t elapsed)
{
	const struct loop_info *info = row->info;
	uint64_t slept = info->counters[EVSCHED_C_SLEPT_NS] - old->counters[EVSCHED_C_SLEPT_NS];

	/* The module read its clock with the counters; this process may have been held up since. */
	if (!info->virtual_clock && info->now > old->now)
		elapsed = info->now - old->now;
	row->rate = (double)(sum_of_kinds(info->ran) - sum_of_kinds(old->ran)) * EVSCHED_SEC /
		    (double)elapsed;
	/* The module does not see an embedded or stopped loop sleep. */
	if (!info->virtual_clock &&
	    (info->state == EVSCHED_STATE_RUNNING || info->state == EVSCHED_STATE_SLEEPING))
		row->busy = 1 - (double)MIN(slept, elapsed) / (double)elapsed;
}

static int busiest_first(const void *a, const void *b)
{
	const struct row *x = a, *y = b;
	int difference = (int)(100 * y->busy) - (int)(100 * x->busy);

	return difference ? difference : (x->info > y->info) - (x->info < y->info);
}

static struct row *make_rows(const struct sample *now, const struct sample *before)
{
	struct row *rows = must(calloc(now->count + 1, sizeof(*rows)));

	for (size_t i = 0, old = 0; i < now->count; i++) {
		rows[i] = (struct row){ &now->loops[i], -1, -1 };
		while (before && old < before->count && before->loops[old].id < now->loops[i].id)
			old++;
		if (before && old < before->count && before->loops[old].id == now->loops[i].id)
			measure(&rows[i], &before->loops[old], now->time - before->time);
	}
	qsort(rows, now->count, sizeof(*rows), busiest_first);
	return rows;
}

static void print_running(struct output *out, const struct loop_info *info)
{
	bool long_task = info->running.value >= info->settings[EVSCHED_SET_LONG_TASK];

	if (!info->running.type) {
		fputs("-", out->file);
		return;
	}
	fprintf(out->file, "%s%s for %s%s", long_task ? colour(out, COLOUR_RED) : "",
		escape_label(or_dash(info->running.label), ESCAPE_TERMINAL).text,
		time_text(info->running.value).text, long_task ? colour(out, COLOUR_OFF) : "");
}

static void print_figure(FILE *file, int width, double value)
{
	if (value < 0)
		fprintf(file, " %*s", width, "-");
	else
		fprintf(file, " %*.0f", width, value);
}

void show_table(struct output *out, const struct sample *now, const struct sample *before)
{
	struct row *rows = make_rows(now, before);
	int name_width = 8;

	for (size_t i = 0; i < now->count; i++)
		name_width = MAX(name_width, text_width(now->loops[i].name));
	fprintf(out->file, "%s%4s %-*s %7s %-8s %-8s %7s %s %6s %8s %s%s\n",
		colour(out, COLOUR_BOLD), "ID", name_width, "NAME", "PID", "USER", "STATE",
		"PENDING", before ? "BUSY%    RAN/s" : "       RAN", "ALERTS", "MEMORY", "RUNNING",
		colour(out, COLOUR_OFF));

	for (const struct row *row = rows; row->info; row++) {
		const struct loop_info *info = row->info;

		fprintf(out->file, "%4" PRIu64 " ", info->id);
		print_label(out->file, or_dash(info->name), name_width);
		fprintf(out->file, " %7" PRIu32 " ", info->pid);
		print_label(out->file, user_name(info->uid), 8);
		fprintf(out->file, " %-8s %7" PRIu64, state_name(info->state),
			sum_of_kinds(info->waiting));
		if (before) {
			print_figure(out->file, 5, 100 * row->busy);
			print_figure(out->file, 8, row->rate);
		} else {
			fprintf(out->file, " %10" PRIu64, sum_of_kinds(info->ran));
		}
		fprintf(out->file, " %6" PRIu64 " %8s ", info->counters[EVSCHED_C_ALERTS],
			size_text(info->counters[EVSCHED_C_MEMORY]).text);
		print_running(out, info);
		fputc('\n', out->file);
	}
	free(rows);
}

static void print_field(struct output *out, const char *name)
{
	fprintf(out->file, "%s%-10s%s", colour(out, COLOUR_BOLD), name, colour(out, COLOUR_OFF));
}

static void print_kinds(struct output *out, const char *name, const uint64_t counts[EVSCHED_KINDS])
{
	print_field(out, name);
	for (int kind = 0; kind < EVSCHED_KINDS; kind++)
		fprintf(out->file, "%s %" PRIu64 "%s", kind_names[kind], counts[kind],
			kind < EVSCHED_KINDS - 1 ? ", " : "\n");
}

static void print_identity(struct output *out, const struct loop_info *info)
{
	print_field(out, "loop");
	fprintf(out->file, "%s (id %" PRIu64 ")\n",
		info->name[0] ? escape_label(info->name, ESCAPE_TERMINAL).text : "private",
		info->id);
	print_field(out, "owner");
	fprintf(out->file, "%s, pid %" PRIu32 ", user %s\n",
		escape_label(info->comm, ESCAPE_TERMINAL).text, info->pid,
		escape_label(user_name(info->uid), ESCAPE_TERMINAL).text);
	print_field(out, "state");
	fprintf(out->file, "%s%s%s%s\n", state_name(info->state),
		info->observed ? ", observed" : "", info->virtual_clock ? ", virtual clock" : "",
		info->settings[EVSCHED_SET_EXTERNAL_VSYNC] ? ", external vsync" : "");
	print_field(out, "running");
	print_running(out, info);
	fputc('\n', out->file);
}

/* As "evsched set" takes them. */
static void print_settings(struct output *out, const uint64_t *settings)
{
	print_field(out, "settings");
	fprintf(out->file, "hidden=%d frame-rate=%.6g/s long-task=%s starved=%s policy=%d\n",
		!!settings[EVSCHED_SET_HIDDEN],
		(double)EVSCHED_SEC / (double)settings[EVSCHED_SET_FRAME_PERIOD],
		time_text(settings[EVSCHED_SET_LONG_TASK]).text,
		time_text(settings[EVSCHED_SET_STARVED]).text, !!settings[EVSCHED_SET_POLICY]);
}

static void print_counters(struct output *out, const uint64_t *counters)
{
	static const struct {
		const char *field; /* begins a line */
		const char *name;
		enum evsched_counter counter;
		struct short_text (*text)(uint64_t value);
	} rows[] = {
		{ "items", "from outside", EVSCHED_C_OUTSIDE, NULL },
		{ NULL, "cancelled", EVSCHED_C_CANCELLED, NULL },
		{ NULL, "refused", EVSCHED_C_REFUSED, NULL },
		{ NULL, "invalid", EVSCHED_C_INVALID, NULL },
		{ "frames", "made", EVSCHED_C_FRAMES, NULL },
		{ NULL, "missed", EVSCHED_C_MISSED_FRAMES, NULL },
		{ "timers", "interrupts", EVSCHED_C_TIMER_IRQS, NULL },
		{ NULL, "missed beats", EVSCHED_C_MISSED_BEATS, NULL },
		{ "thread", "enters", EVSCHED_C_ENTERS, NULL },
		{ NULL, "sleeps", EVSCHED_C_SLEEPS, NULL },
		{ NULL, "asleep", EVSCHED_C_SLEPT_NS, time_text },
		{ "watchdog", "alerts", EVSCHED_C_ALERTS, NULL },
		{ NULL, "checks", EVSCHED_C_WATCHDOG_RUNS, NULL },
		{ "holds", "ports", EVSCHED_C_PORTS, NULL },
		{ NULL, "readers", EVSCHED_C_READERS, NULL },
		{ NULL, "watches", EVSCHED_C_WATCHES, NULL },
		{ NULL, "memory", EVSCHED_C_MEMORY, size_text },
		{ "quotas", "own", EVSCHED_C_MAX_ITEMS, NULL },
		{ NULL, "from outside", EVSCHED_C_PORT_ITEMS, NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		uint64_t value = counters[rows[i].counter];

		if (rows[i].field)
			print_field(out, rows[i].field);
		if (rows[i].text)
			fprintf(out->file, "%s %s", rows[i].name, rows[i].text(value).text);
		else
			fprintf(out->file, "%s %" PRIu64, rows[i].name, value);
		fputs(i + 1 == ARRAY_SIZE(rows) || rows[i + 1].field ? "\n" : ", ", out->file);
	}
}

static void print_item(struct output *out, const struct evsched_event *item, uint64_t now)
{
	fprintf(out->file, "%8llu %-16s ", item->id, queue_name(item->kind, item->prio));
	print_label(out->file, or_dash(item->label), 20);
	fprintf(out->file, " %7u ", item->pid);
	if (item->type == EVSCHED_EV_RUNNING)
		fprintf(out->file, "running for %s", time_text(item->value).text);
	else if (item->due >= EVSCHED_TIME_MAX)
		fputs(item->flags & EVSCHED_F_WATCH ? "watching" : "never due", out->file);
	else if (item->due > now)
		fprintf(out->file, "due in %s", time_text(item->due - now).text);
	else
		fprintf(out->file, "waiting for %s%s",
			item->flags & EVSCHED_F_APPROX ? "up to " : "",
			time_text(now - item->due).text);
	fputc('\n', out->file);
}

static void print_pending(struct output *out, const struct loop_info *info,
			  const struct loop_pending *pending)
{
	fprintf(out->file, "\n%s%8s %-16s %-20s %7s %s%s\n", colour(out, COLOUR_BOLD), "ID",
		"QUEUE", "LABEL", "SENDER", "STATE", colour(out, COLOUR_OFF));
	if (info->running.type)
		print_item(out, &info->running, info->now);
	for (size_t i = 0; i < pending->count; i++)
		print_item(out, &pending->items[i], info->now);
	if (pending->cut)
		fprintf(out->file, "# only %zu of %" PRIu64 " pending items are listed\n",
			pending->count, sum_of_kinds(info->waiting));
}

void show_loop(struct output *out, const struct loop_info *info, const struct loop_pending *pending)
{
	print_identity(out, info);
	print_kinds(out, "pending", info->waiting);
	if (pending) {
		print_pending(out, info, pending);
		return;
	}
	print_kinds(out, "ran", info->ran);
	print_counters(out, info->counters);
	print_settings(out, info->settings);
}
