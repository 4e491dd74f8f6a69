// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "probe/attach.h"
#include "probe/latency.h"
#include "probe/netlink.h"
#include "report/latency.h"
#include "trace/events.h"
#include "util/stop.h"

#define GROUPS_MAX 16384

static enum latency_by by;
static bool by_given;
static uint64_t groups = 1024;
static bool all_bars;

static int parse_by(const char *text, void *value, struct error *error)
{
	by_given = true;
	return parse_enum(text, "grouping", by_names, ARRAY_SIZE(by_names), value, error);
}

static int parse_groups(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, GROUPS_MAX, value, error);
}

/* When the next print is due, and what was lost before the last. */
struct meter {
	struct tally tally;
	struct output out;
	uint64_t origin;
	uint64_t next_print;
	uint64_t lost;
};

/*
 * Learns the names of loops while they exist, finds the one that has hung longest, and stops once
 * the one loop measured is gone.
 */
static int look_at_loops(struct tally *tally)
{
	bool alive = !tally->loop;
	struct loop_info *loops;
	size_t count;
	int status;

	status = netlink_list(&loops, &count);
	if (status)
		return status;
	tally->hung = (struct evsched_event){};
	for (size_t i = 0; i < count; i++) {
		const struct latency_key key = { .loop = loops[i].id };
		struct group *group = by == LATENCY_BY_LOOP ? tally_group(tally, 0, &key) : NULL;

		if (group)
			memcpy(group->loop_name, loops[i].name, sizeof(group->loop_name));
		alive |= loops[i].id == tally->loop;
		if ((!tally->loop || loops[i].id == tally->loop) && loops[i].running.type &&
		    loops[i].running.value >= max_u64(HUNG_AFTER, tally->hung.value)) {
			tally->hung = loops[i].running;
			tally->hung.loop = loops[i].id;
		}
	}
	free(loops);
	if (!alive && !stop_requested()) {
		remark("loop %" PRIu64 " has ended", tally->loop);
		stop_request();
	}
	return STATUS_OK;
}

static void begin(struct meter *meter, const char *subject)
{
	stop_on_signals();
	remark("attached to %s%s", subject, shared.duration ? "" : "; Ctrl-C ends");
	meter->origin = monotonic_now();
	meter->tally.start = meter->origin;
	meter->next_print = shared.interval ? meter->origin + shared.interval : STOP_NEVER;
}

static void print(struct meter *meter, uint64_t now, bool last)
{
	const bool brief = shared.interval || by != LATENCY_BY_QUEUE;
	const uint64_t every = shared.interval;
	struct tally *tally = &meter->tally;

	tally->duration = now - tally->start;
	tally_print(tally, &meter->out, shared.format,
		    all_bars ? BARS_ALL :
		    brief    ? BARS_NONE :
			       BARS_WAIT);
	if (tally->ungrouped)
		remark("%" PRIu64 " callbacks count for their queue only: too many groups",
		       tally->ungrouped);
	if (tally->ungrouped && !tally->attached)
		hint("raise --groups, which is %" PRIu64, groups);
	if (!last && shared.format == FORMAT_TEXT)
		fputc('\n', meter->out.file);
	meter->lost += tally->lost;
	tally_clear(tally);
	tally->start = now;
	if (every)
		meter->next_print = now + every - (now - meter->origin) % every;
}

static int measure(struct probe *probe, struct meter *meter)
{
	const uint64_t end = shared.duration ? meter->origin + shared.duration : STOP_NEVER;
	struct tally *tally = &meter->tally;
	uint64_t now = meter->origin;
	int status = STATUS_OK;
	bool last = false;

	while (!last && !status) {
		status = look_at_loops(tally);
		stop_wait(-1, min_u64(min_u64(meter->next_print, end), now + PROBE_PERIOD));
		now = monotonic_now();
		last = status || stop_requested() || now >= end;
		if (last)
			probe_detach(probe);
		status = probe_collect(probe, tally) ?: status;
		if (!last && now < meter->next_print)
			continue;
		status = status ?: look_at_loops(tally);
		print(meter, now, last);
	}
	return status;
}

static int measure_loops(struct meter *meter, const char *name)
{
	struct probe probe = {};
	struct loop_info info = {};
	int status = name ? netlink_get(name, &info, NULL) : STATUS_OK;

	meter->tally.loop = info.id;
	status = status ?: probe_attach(&probe, by, info.id, groups);
	if (!status) {
		begin(meter, name ? phrase("loop %s", name).text : "all loops");
		status = measure(&probe, meter);
	}
	probe_free(&probe);
	return status;
}

static void take(const struct evsched_event *events, size_t count, void *arg)
{
	struct meter *meter = arg;
	const uint64_t now = count ? 0 : monotonic_now();

	for (size_t i = 0; i < count; i++)
		tally_attached(&meter->tally, &events[i]);
	if (now >= meter->next_print && !stop_requested())
		print(meter, now, false);
}

static int measure_program(struct meter *meter)
{
	struct attachment *attachment;
	int status;

	if (by == LATENCY_BY_PRIO)
		return fail(STATUS_BAD_INPUT, "an attached program's items have no priorities");
	status = attach_open(&attachment, ATTACH_TIMES);
	if (status)
		return status;
	begin(meter, attach_target(attachment)->words.text);
	stop_after(shared.duration);
	status = attach_follow(attachment, take, meter);
	if (!status)
		print(meter, monotonic_now(), true);
	attach_close(attachment);
	return status;
}

static int latency(int argc __attribute__((unused)), char **argv)
{
	struct meter meter = { .tally.attached = target_given() };
	int status = output_open(&meter.out, shared.output);

	if (status)
		return status;
	if (target_given() && !by_given)
		by = LATENCY_BY_LABEL;
	meter.tally.by = by;
	status = target_given() ? measure_program(&meter) : measure_loops(&meter, argv[0]);
	return output_close(&meter.out, status ?: event_loss_status(meter.lost));
}

const struct command cmd_latency = {
	.name = "latency",
	.args = "[LOOP]",
	.summary = "histograms of wait and run time, from an eBPF probe",
	.about = "Measures each callback of LOOP, or of all loops, as it ends. Needs root.\n"
		 "With --pid or --cgroup, measures how long a program's ready files wait.\n",
	.examples = "sudo evsched latency --pid 812 -i 1s\n"
		    "evsched latency ui --by label -i 1s\n"
		    "evsched latency -d 10s -f json | jq .queues.task.wait.p99_ns\n",
	.flags =
		(const struct flag[]){
			FLAGS_TARGET,
			{ "by", 0, "GROUP", "queue (default), label, prio or loop", parse_by, &by },
			{ "bars", 0, NULL, "draw each distribution, of run time too", NULL,
			  &all_bars },
			{ "groups", 0, "N", "room for N groups a second (1024), 60KiB each",
			  parse_groups, &groups },
			FLAG_DURATION("end after TIME"),
			FLAG_INTERVAL("print and start afresh every TIME"),
			FLAG_FORMAT,
			FLAG_OUTPUT,
			{},
		},
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_JSONL),
	.max_args = 1,
	.run = latency,
};
