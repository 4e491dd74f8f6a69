// SPDX-License-Identifier: GPL-2.0
/* A live loop is recorded to a temporary file, so that there is one way to explain a wait. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "probe/follow.h"
#include "probe/thread.h"
#include "report/explain.h"
#include "trace/record.h"
#include "util/escape.h"
#include "util/stop.h"
#include "util/suggest.h"
#include "util/words.h"

#define JSON_VERSION  1
#define ITEMS_MAX     1000
#define WATCH_DEFAULT (5 * EVSCHED_SEC)
/* How long a storm of jobs, or a thread outside its loop, must be seen to go on. */
#define GRACE (200 * EVSCHED_MSEC)

/**
 * struct watch - the watching of a live loop
 * @recorder: takes its events
 * @id: the item to wait for, or 0
 * @began: when, by our clock
 * @stuck: how long it had made no progress by then, if @suspect
 * @suspect: it had work to do, and has not got on with it since
 * @hung: and that has lasted
 * @running: the callback that ran when it began, or zeros
 * @thread: what the thread of a hung loop was doing; its state is 0 if that is not known
 */
struct watch {
	struct recorder *recorder;
	uint64_t id;
	uint64_t began;
	uint64_t stuck;
	bool suspect;
	bool hung;
	struct evsched_event running;
	struct thread thread;
};

static uint64_t items = 1;

static int parse_items(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, ITEMS_MAX, value, error);
}

static bool in_one_callback(const struct watch *watch)
{
	return watch->running.type && !event_in_checkpoint(&watch->running);
}

static bool ends_last_wait(const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_CANCEL)
		return !(event->flags & EVSCHED_F_STALE);
	return (event->type == EVSCHED_EV_START || event->type == EVSCHED_EV_RUNNING) &&
	       !(event->flags & (EVSCHED_F_INTERVAL | EVSCHED_F_WATCH));
}

static void judge(struct watch *watch, const struct evsched_event *event)
{
	if (event->type == EVSCHED_EV_RUNNING) {
		watch->running = *event;
		watch->stuck = event->value;
		watch->suspect = true;
	} else if (event->type == EVSCHED_EV_WAITING) {
		/* A healthy loop may hold frame and idle requests for long. */
		if (in_one_callback(watch) || event->due > event->time ||
		    (event->kind != EVSCHED_TASK && !event_in_checkpoint(event)))
			return;
		watch->stuck = max_u64(watch->stuck, event->time - event->due);
		watch->suspect = true;
	} else if (event_is_step(event)) {
		watch->suspect &= event_in_checkpoint(event) && !in_one_callback(watch);
		if (event->id != watch->running.id || event->type == EVSCHED_EV_END)
			watch->running.type = 0;
	}
	if (watch->id && event->id == watch->id && ends_last_wait(event))
		stop_request();
}

static void take(const struct evsched_event *events, size_t count, void *arg)
{
	struct watch *watch = arg;
	const uint64_t watched = monotonic_now() - watch->began;

	recorder_add(events, count, watch->recorder);
	for (size_t i = 0; i < count; i++)
		judge(watch, &events[i]);
	if (watch->suspect && watch->stuck + watched >= HUNG_AFTER &&
	    (watched >= GRACE || in_one_callback(watch) || watch->running.value >= HUNG_AFTER))
		watch->hung = true;
	if (watch->hung || recorder_error(watch->recorder))
		stop_request();
}

static void attach_scheduler(struct follower *follower, const struct loop_info *loop)
{
	int err;

	if (loop->virtual_clock || (loop->running.type && loop->running.value >= HUNG_AFTER))
		return;
	err = scheduler_attach(&follower->scheduler, loop->id, loop->tid);
	if (err == -EPERM || (err && geteuid()))
		remark("as root, each callback's time would be split into on the CPU, asleep and "
		       "preempted, with the process that held the CPU");
	else if (err)
		remark("the scheduler probe, which needs a kernel with BTF, does not load: %s; "
		       "callbacks are not split",
		       strerror(-err));
}

static int record(struct watch *watch, const struct loop_info *loop)
{
	struct follower follower = { .take = take, .arg = watch, .ticks = true };
	const uint64_t duration = shared.duration ?: WATCH_DEFAULT;
	int reader, status;

	attach_scheduler(&follower, loop);
	status = follow_open(&reader, loop, 0);
	if (!status) {
		if (!loop->running.type || loop->running.value < HUNG_AFTER)
			remark("watching loop '%s' for %s", loop_title(loop->name, loop->id).text,
			       time_text(duration).text);
		watch->began = monotonic_now();
		stop_after(duration);
		status = follow(&follower, loop, reader);
		watch->running.value += monotonic_now() - watch->began;
		close(reader);
	}
	scheduler_free(follower.scheduler);
	if (watch->hung && !thread_read(&watch->thread, loop->tid))
		watch->thread.state = 0;
	return status;
}

static int watch_loop(struct watch *watch, struct trace *trace, const char *name)
{
	struct loop_info loop;
	int fd, err, status;

	stop_on_signals();
	status = netlink_get(name, &loop, NULL) ?: trace_temporary(&fd);
	if (status)
		return status;
	err = recorder_adopt(&watch->recorder, dup(fd));
	if (!err) {
		status = record(watch, &loop);
		err = recorder_close(watch->recorder);
	}
	if (err)
		status = fail(STATUS_LACKING, "cannot keep the events in a temporary file: %s",
			      strerror(-err));
	if (status) {
		close(fd);
		return status;
	}
	lseek(fd, 0, SEEK_SET);
	return trace_adopt(trace, must(fdopen(fd, "r")), name);
}

/* A loop often has the name of its program or its directory, and neither is a trace. */
static bool is_file(const char *name)
{
	if (strchr(name, '/') || !strcmp(name, "-"))
		return true;
	if (!access(name, F_OK))
		return access(name, X_OK);
	return strchr(name, '.') && netlink_version() < 0;
}

static const char *thread_state(const struct thread *thread)
{
	switch (thread->state) {
	case 'R':
		return "running or runnable";
	case 'S':
	case 'D':
		return "asleep";
	case 'T':
	case 't':
		return "stopped";
	default:
		return "in an unknown state";
	}
}

static void print_hang(FILE *file, const struct watch *watch)
{
	const struct evsched_event *running = &watch->running;

	if (running->type)
		fprintf(file, "The loop hangs: %s (%s, id %llu) has run for at least %s.\n",
			escape_label(running->label, ESCAPE_TERMINAL).text,
			item_origin(running).text, running->id, time_text(running->value).text);
	else
		fputs("The loop hangs: work is due, and no task starts.\n", file);
	fprintf(file, "Its thread is %s%s%s.\n\n", thread_state(&watch->thread),
		watch->thread.wchan[0] ? " in " : "", watch->thread.wchan);
}

static void print_json(struct output *out, const struct survey *survey, const struct trace *trace,
		       const struct watch *watch)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "version", JSON_VERSION);
	json_add_bool(document, "hung", watch->hung);
	if (watch->hung)
		json_add_text(document, "thread", thread_state(&watch->thread));
	if (watch->hung && watch->running.type) {
		struct json_object *running = json_add_object(document, "running");

		json_add_text(running, "label", watch->running.label);
		json_add_u64(running, "id", watch->running.id);
		json_add_u64(running, "run_ns", watch->running.value);
	}
	explain_json(document, survey, trace);
	json_print(out, document, FORMAT_JSON);
}

static void print_text(struct output *out, const struct survey *survey, const struct trace *trace,
		       const struct watch *watch)
{
	if (watch->hung)
		print_hang(out->file, watch);
	if (!survey->items.count && !survey->missed.count)
		fputs("No item waited.\n", out->file);
	explain_text(out, survey, trace);
	trace_print_faults(trace, out);
}

static bool on_real_clock(const struct survey *survey)
{
	return survey->items.count &&
	       !(survey->items.waits->loop->identity.flags & EVSCHED_F_VIRTUAL);
}

/* Digits alone are an id. */
static int choose_item(struct survey *survey, const char *word)
{
	struct error error;

	if (word[strspn(word, "0123456789")])
		survey->label = word;
	else if (parse_bounded(word, 1, INT64_MAX, &survey->only, &error))
		return fail(STATUS_BAD_INPUT, "ID: %s", error.text);
	return STATUS_OK;
}

static int no_such_item(const struct survey *survey, const char *name, const char *word, bool file)
{
	struct suggestion suggestion = { .word = word };

	for (size_t i = 0; survey->label && i < survey->label_count; i++)
		if (strcmp(word, survey->labels[i].key.label) != 0)
			suggest(&suggestion, survey->labels[i].key.label);
	fail(STATUS_BAD_INPUT, "%s has no item %s%s", name,
	     survey->label ? phrase("labelled '%s'", word).text : word,
	     file ? "" : " that waited or started meanwhile");
	if (suggestion.best)
		hint("did you mean '%s'?", suggestion.best);
	return STATUS_BAD_INPUT;
}

static int run_why(int argc, char **argv)
{
	struct survey survey = { .limit = items };
	const bool file = is_file(argv[0]);
	struct watch watch = {};
	struct output out;
	struct trace trace;
	int status, ending;

	if (argc > 1 && choose_item(&survey, argv[1]))
		return STATUS_BAD_INPUT;
	if (file && shared.duration)
		return fail(STATUS_BAD_INPUT, "-d is for a live loop, and %s is a file", argv[0]);
	watch.id = survey.only;
	status = file ? trace_open(&trace, argv[0]) : watch_loop(&watch, &trace, argv[0]);
	if (status)
		return status;
	status = trace_open_output(&trace, &out, shared.output);
	if (status)
		return status;

	survey_trace(&survey, &trace);
	if (argc > 1 && !survey.items.count)
		status = no_such_item(&survey, trace.name, argv[1], file);
	else
		(shared.format == FORMAT_JSON ? print_json : print_text)(&out, &survey, &trace,
									 &watch);
	status = output_close(&out, status);
	if (!status && file && !trace.sched && on_real_clock(&survey))
		remark("with 'evsched trace --sched', as root, a trace also tells time on the CPU, "
		       "asleep and preempted");
	survey_free(&survey);
	ending = trace_close(&trace);
	return status ?: ending;
}

static const struct flag flags[] = {
	{ "number", 'n', "N", "explain the N longest waits and missed frames", parse_items,
	  &items },
	FLAG_DURATION("watch a live loop for this long (default 5s)"),
	FLAG_FORMAT,
	FLAG_OUTPUT,
	{},
};

const struct command cmd_why = {
	.name = "why",
	.args = "LOOP|FILE [ID|LABEL]",
	.summary = "say what made an item or a frame late",
	.about = "Splits the longest wait, or that of one item or label, into parts that add up.\n"
		 "As root it also tells time on the CPU, asleep and preempted. A hung loop is\n"
		 "explained at once. A FILE is a trace, from 'evsched trace -o' or --record.\n",
	.examples = "evsched why ui -d 10s\n"
		    "evsched why ui.trace -n 3 -f json\n"
		    "evsched js --record app.trace app.js && evsched why app.trace autosave\n",
	.flags = flags,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.min_args = 1,
	.max_args = 2,
	.run = run_why,
};
