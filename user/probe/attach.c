// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "attach.h"
#include "bpf.h"
#include "loops.h"
#include "stack/memory.h"
#include "trace/events.h"
#include "util/stop.h"

#define DRAIN_EVERY (50 * EVSCHED_MSEC)
/* A loop that works is soon seen to wait. After this long, the threads that were not are looked at. */
#define SUSPECT_AFTER (100 * EVSCHED_MSEC)
#define JUDGE_AFTER   (100 * EVSCHED_MSEC)

enum phase {
	PHASE_FRESH,
	PHASE_SUSPECTING,
	PHASE_JUDGED
};

/**
 * struct attachment - the probe on a program
 * @target: the program
 * @loops: its loops
 * @counts: the probe's, when its tasks were last scanned
 * @phase: how far the search for loops that hung before we came has got
 * @phase_end: when to go on with it
 */
struct attachment {
	struct target target;
	struct loops loops;
	struct watch_counts counts;
	enum phase phase;
	uint64_t phase_end;
};

static void drain(struct attachment *attachment, uint64_t until)
{
	memory_refresh();
	watch_drain(attachment->loops.watch, until);
}

static void scan(struct attachment *attachment, enum watch_request request, uint32_t pid)
{
	struct watch *watch = attachment->loops.watch;

	attachment->counts = watch_counts(watch);
	watch_scan_tasks(watch, request, pid);
	watch_scan_files(watch, request);
	attachment->counts.members = watch_counts(watch).members;
}

int attach_open(struct attachment **result, enum attach_detail detail)
{
	struct attachment *attachment = must(calloc(1, sizeof(*attachment)));
	struct loops *loops = &attachment->loops;
	int status = target_open(&attachment->target);
	const struct watch_config config = {
		.scope = attachment->target.scope,
		.target = attachment->target.cgroup,
		.floor = detail == ATTACH_STALLS ? LONG_TURN : 0,
		.explain = detail != ATTACH_TIMES,
		.take = loops_take,
		.arg = loops,
	};
	struct problem problem;

	if (!status)
		loops->watch = watch_open(&config, &problem);
	if (!loops->watch) {
		status = status ?:
				  bpf_refused(phrase("attach to %s", attachment->target.words.text)
						      .text,
					      &problem);
		attach_close(attachment);
		return status;
	}
	loops->floor = config.floor;
	if (config.explain)
		loops->threads = threads_new(loops->watch);
	scan(attachment, WATCH_FIND, attachment->target.pid);
	if (config.scope == WATCH_PID && !attachment->counts.members &&
	    !target_is_gone(&attachment->target)) {
		status = fail(STATUS_BAD_INPUT,
			      "%s is a thread of the kernel, and has no event loop",
			      attachment->target.words.text);
		attach_close(attachment);
		return status;
	}
	/* This reads the symbols of the loops' processes, and tells the probe about their runtimes. */
	drain(attachment, monotonic_now());
	*result = attachment;
	return STATUS_OK;
}

const struct target *attach_target(const struct attachment *attachment)
{
	return &attachment->target;
}

static void look_for_old_hangs(struct attachment *attachment, uint64_t now)
{
	struct watch *watch = attachment->loops.watch;

	if (attachment->phase == PHASE_FRESH) {
		watch_scan_tasks(watch, WATCH_FIND, 0);
		watch_scan_files(watch, WATCH_SUSPECT);
		watch_scan_tasks(watch, WATCH_SUSPECT, 0);
		attachment->phase_end = monotonic_now() + JUDGE_AFTER;
	} else {
		watch_scan_tasks(watch, WATCH_REPORT_SUSPECTS, 0);
		drain(attachment, monotonic_now());
		loops_judge(&attachment->loops, now);
		loops_flush(&attachment->loops, 0);
		attachment->phase_end = STOP_NEVER;
		if (!attachment->loops.proven)
			remark("no event loop has been seen yet");
	}
	attachment->phase++;
}

/* Children live on without their parent, and a cgroup may be empty for a while. */
static bool is_over(struct attachment *attachment)
{
	const struct watch_counts counts = watch_counts(attachment->loops.watch);

	if (attachment->target.scope == WATCH_CGROUP) {
		if (counts.moves != attachment->counts.moves)
			scan(attachment, WATCH_FIND, 0);
		return target_is_gone(&attachment->target);
	}
	if (counts.exits != attachment->counts.exits && target_is_gone(&attachment->target))
		scan(attachment, WATCH_FIND, 0);
	return !attachment->counts.members;
}

static int no_loop(const struct attachment *attachment)
{
	const char *words = attachment->target.words.text;

	if (watch_counts(attachment->loops.watch).uses_io_uring) {
		fail(STATUS_BAD_INPUT, "%s waits only in io_uring", words);
		hint("there the kernel does the reading, so no file is seen to wait for the program");
	} else {
		fail(STATUS_BAD_INPUT, "%s has no event loop", words);
		hint("none of its threads or children waited in epoll, poll or select meanwhile");
	}
	return STATUS_BAD_INPUT;
}

static void finish(struct attachment *attachment)
{
	struct loops *loops = &attachment->loops;
	const uint64_t skipped = watch_skipped(loops->watch);

	scan(attachment, WATCH_REPORT, 0);
	loops->until = monotonic_now();
	drain(attachment, loops->until);
	loops_stop(loops, watch_counts(loops->watch).lost);
	if (skipped)
		remark("the kernel skipped %" PRIu64
		       " calls of the probe, of any process, because it "
		       "was already running on that CPU",
		       skipped);
}

int attach_follow(struct attachment *attachment, evsched_observer take, void *arg)
{
	struct loops *loops = &attachment->loops;
	bool over = false;

	loops->take = take;
	loops->arg = arg;
	attachment->phase_end = monotonic_now() + SUSPECT_AFTER;
	while (!over && !stop_requested()) {
		const uint64_t now = monotonic_now();

		over = is_over(attachment);
		drain(attachment, now);
		if (now >= attachment->phase_end)
			look_for_old_hangs(attachment, now);
		if (loops_flush(loops, now)) {
			scan(attachment, WATCH_REPORT, 0);
			drain(attachment, monotonic_now());
			loops_flush(loops, 0);
		}
		take(&(struct evsched_event){}, 0, arg);
		if (!over)
			stop_wait(-1, now + DRAIN_EVERY);
	}
	finish(attachment);
	if (over)
		remark("%s %s", attachment->target.words.text,
		       attachment->target.scope == WATCH_CGROUP ? "has been removed" :
								  "has exited");
	return loops->proven ? STATUS_OK : no_loop(attachment);
}

void attach_close(struct attachment *attachment)
{
	if (!attachment)
		return;
	if (attachment->loops.table.count)
		loops_stop(&attachment->loops, 0);
	threads_free(attachment->loops.threads);
	watch_close(attachment->loops.watch);
	target_close(&attachment->target);
	free(attachment);
}
