// SPDX-License-Identifier: GPL-2.0
/* evsched latency: histograms of wait and run time, kept in the kernel by an eBPF probe. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "probe/latency.h"
#include "probe/netlink.h"
#include "trace/event.h"
#include "util/stop.h"

#define GROUPS_MAX 16384

static enum latency_by by;
static uint64_t groups = 1024;
static bool all_bars;

static int parse_by(const char *text, void *value, struct error *error)
{
	return parse_enum(text, "grouping", by_names, ARRAY_SIZE(by_names), value, error);
}

static int parse_groups(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, GROUPS_MAX, value, error);
}

/* Learns the names of loops while they exist, and stops once the one loop measured is gone. */
static int look_at_loops(struct tally *tally)
{
	bool alive = !tally->loop;
	struct loop_info *loops;
	size_t count;
	int status;

	if (!tally->loop && by != LATENCY_BY_LOOP)
		return STATUS_OK;
	status = netlink_list(&loops, &count);
	if (status)
		return status;
	for (size_t i = 0; i < count; i++) {
		const struct latency_key key = { .loop = loops[i].id };
		struct group *group = by == LATENCY_BY_LOOP ? tally_group(tally, 0, &key) : NULL;

		if (group)
			memcpy(group->loop_name, loops[i].name, sizeof(group->loop_name));
		alive |= loops[i].id == tally->loop;
	}
	free(loops);
	if (!alive && !stop_requested()) {
		remark("loop %" PRIu64 " has ended", tally->loop);
		stop_request();
	}
	return STATUS_OK;
}

static void print(struct tally *tally, struct output *out)
{
	const bool brief = shared.interval || by != LATENCY_BY_QUEUE;

	tally_print(tally, out, shared.format, all_bars ? BARS_ALL : brief ? BARS_NONE : BARS_WAIT);
	if (tally->ungrouped) {
		remark("%" PRIu64 " callbacks count for their queue only: too many groups",
		       tally->ungrouped);
		hint("raise --groups, which is %" PRIu64, groups);
	}
}

static int measure(struct probe *probe, struct tally *tally, struct output *out)
{
	const uint64_t origin = monotonic_now(), every = shared.interval;
	const uint64_t end = shared.duration ? origin + shared.duration : STOP_NEVER;
	uint64_t now = origin, next_print = every ? origin + every : STOP_NEVER;
	int status = STATUS_OK;
	bool last = false;

	tally->start = origin;
	while (!last && !status) {
		status = look_at_loops(tally);
		stop_wait(-1, min_u64(min_u64(next_print, end), now + PROBE_PERIOD));
		now = monotonic_now();
		last = status || stop_requested() || now >= end;
		if (last)
			probe_detach(probe);
		status = probe_collect(probe, tally) ?: status;
		if (!last && now < next_print)
			continue;

		if (by == LATENCY_BY_LOOP && !status)
			status = look_at_loops(tally);
		tally->duration = now - tally->start;
		print(tally, out);
		if (!last && shared.format == FORMAT_TEXT)
			fputc('\n', out->file);
		tally_clear(tally);
		tally->start = now;
		if (every)
			next_print = now + every - (now - origin) % every;
	}
	return status ?: event_loss_status(probe->lost);
}

static int latency(int argc, char **argv)
{
	struct tally tally = { .by = by };
	struct probe probe = {};
	struct loop_info info;
	struct output out;
	int status;

	if (argc) {
		status = netlink_get(argv[0], &info, NULL);
		if (status)
			return status;
		tally.loop = info.id;
	}
	status = output_open(&out, shared.output);
	if (status)
		return status;

	status = probe_attach(&probe, by, tally.loop, groups);
	if (!status) {
		stop_on_signals();
		remark("attached to %s%s%s", argc ? "loop " : "all loops", argc ? argv[0] : "",
		       shared.duration ? "" : "; Ctrl-C ends");
		status = measure(&probe, &tally, &out);
	}
	probe_free(&probe);
	return output_close(&out, status);
}

const struct command cmd_latency = {
	.name = "latency",
	.args = "[LOOP]",
	.summary = "histograms of wait and run time, from an eBPF probe",
	.about = "Measures each callback of LOOP, or of all loops, as it ends. Needs root.\n",
	.examples = "evsched latency -d 10s\n"
		    "evsched latency ui --by label -i 1s\n"
		    "evsched latency -d 10s -f json | jq .queues.task.wait.p99_ns\n",
	.flags =
		(const struct flag[]){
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
