// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/param.h>

#include "commands.h"
#include "report/stat/screen.h"
#include "report/stat/stat.h"
#include "util/stop.h"

static bool want_pending, want_alerts;

static const struct flag flags[] = {
	{ "pending", 0, NULL, "what LOOP runs now, for how long, and what waits", NULL,
	  &want_pending },
	{ "alerts", 0, NULL, "follow the watchdog's alerts", NULL, &want_alerts },
	FLAG_INTERVAL("repeat; on a terminal, a live view that q ends"),
	FLAG_DURATION("stop repeating or following after TIME"),
	FLAG_FORMAT,
	FLAG_OUTPUT,
	{}
};

/* The loop that was named, if one was, and its items, if they were asked for. */
static struct loop_info *chosen;
static struct loop_pending *pending;

static void show(struct output *out, const struct sample *now, const struct sample *before)
{
	if (shared.format != FORMAT_TEXT)
		show_json(out, shared.format, now, pending);
	else if (chosen)
		show_loop(out, chosen, pending);
	else
		show_table(out, now, before);
}

static void show_live(struct screen *screen, const struct sample *now, const struct sample *before)
{
	struct output *page = screen_begin(screen);

	if (!chosen)
		fprintf(page->file, "%zu loop%s, ", now->count, plural_s(now->count));
	fprintf(page->file, "every %s; q quits\n\n", time_text(shared.interval).text);
	show(page, now, before);
	screen_end(screen);
}

static int take_sample(struct sample *sample)
{
	*sample = (struct sample){ chosen, !!chosen, monotonic_now() };
	return chosen ? STATUS_OK : netlink_list(&sample->loops, &sample->count);
}

static void drop_sample(struct sample *sample)
{
	if (!chosen)
		free(sample->loops);
}

static int show_once(struct output *out)
{
	struct sample sample;
	int status = take_sample(&sample);

	if (!status)
		show(out, &sample, NULL);
	drop_sample(&sample);
	return status;
}

static int show_repeatedly(struct output *out)
{
	struct sample now, before = {};
	struct screen screen;
	bool live = shared.format == FORMAT_TEXT && screen_open(&screen, out);
	uint64_t next = monotonic_now();
	int status;

	while (!(status = take_sample(&now))) {
		if (!live && before.time && shared.format == FORMAT_TEXT)
			fputc('\n', out->file);
		if (live)
			show_live(&screen, &now, &before);
		else
			show(out, &now, &before);
		fflush(out->file);
		drop_sample(&before);
		before = now;

		next = MAX(next + shared.interval, monotonic_now());
		if (live)
			screen_wait(&screen, next);
		else
			stop_wait(-1, next);
		if (stop_requested())
			break;
		status = chosen ? netlink_refresh(chosen, pending) : STATUS_OK;
		if (status || (chosen && !chosen->id))
			break;
	}
	drop_sample(&before);
	if (live)
		screen_close(&screen);
	if (chosen && !chosen->id)
		remark("the loop has ended");
	return status;
}

static int check_flags(bool named)
{
	if (want_alerts && (want_pending || shared.interval))
		return fail(STATUS_BAD_INPUT, "--alerts cannot go with --pending or -i");
	if (want_pending && !named)
		return fail(STATUS_BAD_INPUT, "--pending needs a LOOP; 'evsched stat' lists them");
	if (shared.duration && !want_alerts && !shared.interval)
		return fail(STATUS_BAD_INPUT, "-d needs -i or --alerts");
	return STATUS_OK;
}

static int stat_loops(int argc, char **argv)
{
	static struct loop_pending items;
	static struct loop_info info;
	struct output out = {};
	int status = check_flags(argc);

	chosen = argc ? &info : NULL;
	pending = want_pending ? &items : NULL;
	if (!status && chosen)
		status = netlink_get(argv[0], chosen, pending);
	if (!status)
		status = output_open(&out, shared.output);
	if (status)
		return status;

	stop_on_signals();
	stop_after(shared.duration);
	if (want_alerts)
		status = follow_alerts(&out, shared.format, chosen);
	else
		status = shared.interval ? show_repeatedly(&out) : show_once(&out);
	return output_close(&out, status);
}

const struct command cmd_stat = {
	.name = "stat",
	.args = "[LOOP]",
	.summary = "list loops, or show one's counters, pending items or alerts",
	.about =
		"LOOP is a name or an id. This does not disturb a loop, and works on a hung one.\n",
	.examples = "evsched stat -i 1s\n"
		    "evsched stat ui --pending\n"
		    "evsched stat ui -f json | jq '.loops[0].counters.missed_frames'\n"
		    "evsched stat --alerts\n",
	.flags = flags,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_JSONL),
	.max_args = 1,
	.run = stat_loops,
};
