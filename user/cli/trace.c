// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "probe/attach.h"
#include "probe/bpf.h"
#include "probe/follow.h"
#include "trace/condition.h"
#include "trace/flight.h"
#include "trace/printer.h"
#include "util/stop.h"

#define KEEP_MIN     (64 << 10)
#define KEEP_DEFAULT (32 << 20)
/* The past that fits in the kernel takes about so much in a trace. For more, every event is read. */
#define KEEP_IN_KERNEL (2 << 20)
#define KEEP_MAX       (1 << 30)

struct size_flag {
	uint64_t bytes;
	uint64_t min;
	uint64_t max;
};

/*
 * The events come from @attachment if there is one, and else from @loop through @reader. They go to
 * @flight if there is one, else to @streams if it is @recording, and else to @printer.
 */
struct tracer {
	struct attachment *attachment;
	struct loop_info loop;
	struct follower follower;
	struct evsched_thresholds thresholds;
	int reader;
	struct event_printer printer;
	struct notes notes;
	bool recording;
	bool seen;
	struct streams streams;
	struct flight *flight;
	uint64_t lost;
};

static bool sched;
static struct conditions conditions;
static struct size_flag keep = { 0, KEEP_MIN, KEEP_MAX };
static struct size_flag buffer = { 0, EVSCHED_READER_BYTES_MIN, EVSCHED_READER_BYTES_MAX };

static int parse_size(const char *text, void *value, struct error *error)
{
	static const char *const units[] = { "KiB", "K", "MiB", "M", "GiB", "G" };
	struct size_flag *size = value;
	char *unit;
	double bytes = strtod(text, &unit);
	int index = parse_choice(unit, "unit", units, ARRAY_SIZE(units), error);

	if (index < 0 || !isdigit((unsigned char)text[strspn(text, " ")]))
		return error_set(error, "'%.48s' is not a size, such as 64KiB or 8MiB", text);
	bytes *= 1 << 10 * (index / 2 + 1);
	if (bytes < (double)size->min || bytes > (double)size->max)
		return error_set(error, "'%.48s' is not between %s and %s", text,
				 size_text(size->min).text, size_text(size->max).text);
	size->bytes = (uint64_t)bytes;
	return 0;
}

static void open_recording(struct tracer *tracer)
{
	struct streams *streams = &tracer->streams;

	if (!streams->root && !streams->error)
		streams->error = strcmp(shared.output, "-") != 0 ?
					 recorder_open(&streams->root, shared.output) :
					 recorder_adopt(&streams->root, STDOUT_FILENO);
}

static void deliver(struct tracer *tracer, const struct evsched_event *events, size_t count)
{
	for (size_t i = 0; i < count; i++)
		tracer->lost += event_lost(&events[i]);
	tracer->seen |= count > 0;
	if (tracer->flight) {
		if (count && event_is_cut(events))
			flight_clear(tracer->flight);
		flight_add(tracer->flight, events, count);
	} else if (tracer->recording) {
		if (count)
			open_recording(tracer);
		if (tracer->attachment)
			streams_add(events, count, &tracer->streams);
		else
			streams_add_of_loop(events, count, &tracer->streams);
		if (tracer->streams.error)
			stop_request();
	} else {
		trace_print_live(&tracer->printer, &tracer->notes, events, count);
		fflush(tracer->printer.out->file);
	}
}

/* The event that meets a condition is the last. After a hang, what is left to read is kept. */
static void take(const struct evsched_event *events, size_t count, void *arg)
{
	static bool done;
	struct tracer *tracer = arg;
	size_t taken = count;

	if (done)
		return;
	if (conditions.count && !conditions.held) {
		taken = conditions_test(&conditions, events, count);
		done = conditions.held;
		tracer->follower.wants_all = conditions_seek_label(&conditions);
	}
	deliver(tracer, events, taken);
	if (done || (!count && !tracer->loop.virtual_clock && !conditions.held &&
		     conditions_hang(&conditions, monotonic_now())))
		stop_request();
}

static int follow_events(struct tracer *tracer)
{
	int status;

	if (tracer->attachment)
		remark("attached to %s%s", attach_target(tracer->attachment)->words.text,
		       tracer->recording ? "; recording" : "");
	else if (tracer->recording)
		remark("recording loop '%s'", loop_title(tracer->loop.name, tracer->loop.id).text);
	stop_after(shared.duration);
	status = tracer->attachment ? attach_follow(tracer->attachment, take, tracer) :
				      follow(&tracer->follower, &tracer->loop, tracer->reader);
	status = status ?: event_loss_status(tracer->lost);
	return conditions_close(&conditions, status);
}

/* The scheduler's events are merged with the loop's as both come, so --sched reads every event. */
static void begin_flight(struct tracer *tracer)
{
	tracer->flight = flight_new(keep.bytes ?: KEEP_DEFAULT);
	tracer->thresholds = conditions_thresholds(&conditions);
	if (!sched && keep.bytes <= KEEP_IN_KERNEL)
		tracer->follower.thresholds = &tracer->thresholds;
}

static int record(struct tracer *tracer)
{
	const bool piped = !strcmp(shared.output, "-");
	const char *name = piped ? "standard output" : shared.output;
	int status = STATUS_OK, err;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	tracer->recording = true;
	/* A program may turn out to have no loop, and that must not cost an older trace. */
	if (!tracer->attachment || access(shared.output, W_OK))
		open_recording(tracer);
	err = tracer->streams.error;
	if (!err) {
		if (conditions.count)
			begin_flight(tracer);
		status = follow_events(tracer);
		if (!status || tracer->seen)
			open_recording(tracer);
		if (tracer->flight)
			flight_save(tracer->flight, &tracer->streams);
		err = tracer->streams.root ? streams_close(&tracer->streams) :
					     tracer->streams.error;
		if (!err && !piped && conditions.id && conditions.held->measure == MEASURE_RUN)
			hint("'evsched why %s' shows what it held up", name);
		else if (!err && !piped && conditions.id)
			hint("'evsched why %s %" PRIu64 "' explains its wait", name, conditions.id);
		else if (!err && !piped && conditions.held)
			hint("'evsched why %s' explains it", name);
	}
	if (err == -E2BIG)
		return fail(STATUS_LACKING,
			    "%s is whole, but ends early: a trace has room for %d loops", name,
			    TRACE_STREAMS_MAX);
	return !err || err == -EPIPE ? status : output_fail(name, -err);
}

static int print(struct tracer *tracer)
{
	struct output out;
	int status = output_open(&out, shared.output);

	if (status)
		return status;
	tracer->printer =
		(struct event_printer){ .out = &out, .format = shared.format, .all = shared.all };
	status = follow_events(tracer);
	notes_free(&tracer->notes);
	return output_close(&out, status);
}

static int check_flags(bool recording)
{
	if (keep.bytes && !(recording && conditions.count))
		return fail(STATUS_BAD_INPUT, "--keep needs --stop-if and -o, without -f");
	if (recording && !strcmp(shared.output, "-") && isatty(STDOUT_FILENO))
		return fail(STATUS_BAD_INPUT, "a trace is not text; redirect it, or choose -f");
	if (sched && shared.format == FORMAT_ORDER)
		return fail(STATUS_BAD_INPUT, "-f order has no place for the events of --sched");
	if (buffer.bytes && target_given())
		return fail(STATUS_BAD_INPUT, "--buffer is for a loop of the module");
	return STATUS_OK;
}

static int open_loop(struct tracer *tracer, const char *name)
{
	const int status = netlink_get(name, &tracer->loop, NULL);
	struct problem problem;

	if (status)
		return status;
	tracer->follower =
		(struct follower){ .take = take, .arg = tracer, .ticks = conditions.count };
	if (sched && tracer->loop.virtual_clock)
		return fail(STATUS_BAD_INPUT, "--sched needs a loop on the real clock");
	if (sched)
		tracer->follower.scheduler = scheduler_attach(&tracer->loop, &problem);
	if (sched && !tracer->follower.scheduler)
		return bpf_refused("load the scheduler probe", &problem);
	return follow_open(&tracer->reader, &tracer->loop, buffer.bytes);
}

static int run_trace(int argc, char **argv)
{
	const bool recording = shared.output && !shared.format_given;
	struct tracer tracer = { .reader = -1 };
	int status = check_flags(recording);

	stop_on_signals();
	if (!status)
		status = argc ? open_loop(&tracer, argv[0]) :
				attach_open(&tracer.attachment, ATTACH_ALL);
	if (!status)
		status = (recording ? record : print)(&tracer);
	if (tracer.reader >= 0)
		close(tracer.reader);
	scheduler_free(tracer.follower.scheduler);
	attach_close(tracer.attachment);
	return status;
}

static const struct flag flags[] = {
	FLAGS_TARGET,
	FLAG_DURATION("stop after this long (default: when the loop ends)"),
	FLAG_FORMAT,
	{ "output", 'o', "FILE", "record a trace in FILE; with -f, print to it", parse_text,
	  &shared.output },
	FLAG_ALL,
	{ "sched", 0, NULL, "add the thread's causes and stacks (needs root)", NULL, &sched },
	{ "stop-if", 0, "TEST", "stop at [LABEL.]wait|run|frame_time>TIME, missed>N",
	  parse_condition, &conditions },
	{ "keep", 0, "SIZE", "with --stop-if, the most of the past to save", parse_size, &keep },
	{ "buffer", 0, "SIZE", "the reader's buffer in the kernel (default 16MiB)", parse_size,
	  &buffer },
	{}
};

const struct command cmd_trace = {
	.name = "trace",
	.args = "LOOP",
	.summary = "print or record the ordering events of a live loop or program",
	.about = "With --stop-if and -o it is a flight recorder: it keeps the recent past in\n"
		 "memory and saves it at the end. Lost events give exit status 4.\n",
	.examples = "evsched trace ui\n"
		    "sudo evsched trace --pid 812 -d 10s -o node.trace\n"
		    "evsched trace ui --sched -d 10s -o ui.trace\n"
		    "evsched trace ui --stop-if 'wait>8ms' -o late.trace\n",
	.flags = flags,
	.formats = EVENT_FORMATS,
	.min_args = 1,
	.max_args = 1,
	.run = run_trace,
};
