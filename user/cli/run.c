// SPDX-License-Identifier: GPL-2.0
/* evsched run: a workload file, once or as a series of repeats and swept values. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "experiment/experiment.h"
#include "probe/policy.h"
#include "report/result/gate.h"
#include "report/result/view.h"
#include "trace/record.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/json.h"
#include "util/loop.h"
#include "util/stop.h"
#include "util/words.h"

#define OVERRIDES_MAX 1024

/* A flag that sets a key of the workload. @flag is how a message names it. */
struct override {
	char *assignment;
	char *flag;
};

/* The workload at one value of the sweep. */
struct variant {
	const char *value;
	struct override override;
	struct workload_text text;
	struct workload workload;
};

struct series {
	const char *path;
	char *sweep; /* the key; the variants' values point past its end */
	struct variant variants[RESULT_POINTS_MAX];
	size_t count;
	struct output out;
	struct experiment experiment;
	struct result result;
};

static struct override overrides[OVERRIDES_MAX];
static size_t nr_overrides;
static const char *sweep;
static bool dry_run, events;

/* @key is that of [global] which the flag of the same name sets; NULL for --set. */
static int parse_override(const char *text, void *key, struct error *error)
{
	const char *name = key;

	if (nr_overrides == OVERRIDES_MAX)
		return error_set(error, "at most %d settings", OVERRIDES_MAX);
	if (name && !*text)
		return error_set(error, "expected a value");
	overrides[nr_overrides++] = (struct override){
		.assignment = name ? formatted("global.%s=%s", name, text) : formatted("%s", text),
		.flag = formatted("--%s %s", name ?: "set", text),
	};
	return 0;
}

static int parse_sweep(const char *text, void *value, struct error *error)
{
	if (sweep)
		return error_set(error,
				 "a run sweeps one key; vary another with --set, and compare");
	if (!strchr(text, '='))
		return error_set(error, "expected SECTION.KEY=A,B,C");
	return parse_text(text, value, error);
}

static int refuse(const char *path, const struct workload_error *error)
{
	if (error->place.flag)
		return fail(STATUS_BAD_INPUT, "%s: %s", error->place.flag, error->cause.text);
	if (error->place.line)
		return fail(STATUS_BAD_INPUT, "%s:%u: %s", path, error->place.line,
			    error->cause.text);
	return fail(STATUS_BAD_INPUT, "%s: %s", path, error->cause.text);
}

static int split_sweep(struct series *series)
{
	char *rest, *value;

	if (!sweep) {
		series->count = 1;
		return STATUS_OK;
	}
	series->sweep = must(strdup(sweep));
	rest = series->sweep;
	strsep(&rest, "=");
	while ((value = strsep(&rest, ","))) {
		value = trim_blanks(value);
		if (!*value || series->count == RESULT_POINTS_MAX)
			return fail(STATUS_BAD_INPUT,
				    "--sweep %s: expected 1 to %d values, none empty", sweep,
				    RESULT_POINTS_MAX);
		for (size_t i = 0; i < series->count; i++)
			if (!strcmp(series->variants[i].value, value))
				return fail(STATUS_BAD_INPUT, "--sweep %s: '%s' is there twice",
					    sweep, value);
		series->variants[series->count++] = (struct variant){
			.value = value,
			.override.assignment = formatted("%s=%s", series->sweep, value),
			.override.flag = formatted("--sweep %s=%s", series->sweep, value),
		};
	}
	return STATUS_OK;
}

static int apply(struct variant *variant, const struct override *override,
		 struct workload_error *error)
{
	return workload_text_set(&variant->text, override->assignment, override->flag, error);
}

static int build_variant(struct variant *variant, const struct workload_text *text,
			 struct workload_error *error)
{
	workload_text_copy(&variant->text, text);
	for (size_t i = 0; i < nr_overrides; i++)
		if (apply(variant, &overrides[i], error))
			return -EINVAL;
	if (variant->value && apply(variant, &variant->override, error))
		return -EINVAL;
	return workload_build(&variant->workload, &variant->text, error);
}

/* Whatever can be found wrong with any variant is found before the first one runs. */
static int check_variant(const struct series *series, const struct workload *workload)
{
	struct figures rows = { 0 };
	int status;

	if (workload->endless && series->count > 1)
		return fail(
			STATUS_BAD_INPUT,
			"%s: [%s] never ends, so a sweep needs a duration: set one in [global], or pass -d",
			series->path, section_label(workload->endless));
	experiment_rows(&rows, workload);
	status = gates_check(&rows, false);
	figures_free(&rows);
	for (unsigned int i = 0; i < workload->nr_loops && !status; i++)
		if (workload->loops[i].policy)
			status = policy_check(workload->loops[i].policy);
	return status;
}

static int load(struct series *series)
{
	struct workload_text text = { 0 };
	struct workload_error error;
	size_t size;
	char *bytes;
	int status = read_text_file(series->path, "a workload file", WORKLOAD_MIB_MAX, &bytes,
				    &size);

	if (status)
		return status;
	if (workload_text_parse(&text, bytes, size, &error))
		status = refuse(series->path, &error);
	free(bytes);
	for (size_t i = 0; i < series->count && !status; i++) {
		struct variant *variant = &series->variants[i];

		status = build_variant(variant, &text, &error) ?
				 refuse(series->path, &error) :
				 check_variant(series, &variant->workload);
	}
	workload_text_free(&text);
	return status;
}

static void print_variants(struct series *series, enum format format)
{
	FILE *file = series->out.file;

	for (size_t i = 0; i < series->count; i++) {
		const struct variant *variant = &series->variants[i];
		struct json_object *expanded = workload_expand(&variant->workload);

		if (format == FORMAT_JSON || format == FORMAT_JSONL) {
			json_print(&series->out, expanded, format);
			continue;
		}
		if (variant->value) {
			fputs(i ? "\n; " : "; ", file);
			escape_print(file, variant->override.assignment, ESCAPE_TERMINAL);
			fputc('\n', file);
		}
		workload_print(file, expanded);
		json_object_put(expanded);
	}
}

static void note_environment(struct result *result, const struct experiment *experiment)
{
	static const char *const sweepable[] = { "engine", "clock" };
	struct json_object *now = experiment_environment(experiment);

	for (size_t i = 0; i < ARRAY_SIZE(sweepable) && result->environment; i++)
		if (!json_object_equal(json_object_object_get(result->environment, sweepable[i]),
				       json_object_object_get(now, sweepable[i])))
			json_add_text(now, sweepable[i], "swept");
	json_object_put(result->environment);
	result->environment = now;
}

static int run_variant(struct series *series, size_t index)
{
	const struct variant *variant = &series->variants[index];
	const struct workload *workload = &variant->workload;
	struct experiment *experiment = &series->experiment;
	bool progress = isatty(STDERR_FILENO) && !(experiment->events && series->out.terminal);
	struct result *result = &series->result;
	struct point *point = NULL;

	experiment->workload = workload;
	if (workload->engine)
		experiment->engine = workload->engine;
	for (uint64_t i = 0; i < workload->repeat && !result->interrupted; i++) {
		char heading[96] = "";
		int status, at = 0;

		if (series->count > 1)
			at = sprintf(heading, "value %zu of %zu, ", index + 1, series->count);
		if (workload->repeat > 1)
			sprintf(heading + at, "run %" PRIu64 " of %" PRIu64 ", ", i + 1,
				workload->repeat);
		experiment->progress = progress ? heading : NULL;
		experiment->seed = workload->seed + i;
		status = experiment_run(experiment);
		experiment->progress = NULL;
		if (status)
			return status;

		note_environment(result, experiment);
		result->interrupted = experiment->interrupted;
		if (!point)
			point = result_add_point(result, variant->value, workload_expand(workload));
		/* Part of a run would pass for a wide spread among whole ones. */
		if (!result->interrupted || !point->nr_runs)
			point_add_run(point, &experiment->figures);
		figures_free(&experiment->figures);
	}
	return STATUS_OK;
}

/* Waits include how late the senders were, which is no fault of the loop's. */
static void remark_on_lag(const struct result *result)
{
	for (size_t p = 0; p < result->nr_points; p++) {
		const struct figures *total = &result->points[p].total;

		for (const struct row *row = total->rows; row < total->rows + total->nr_rows;
		     row++) {
			uint64_t lag = hist_mean(&row->hists[MEASURE_SEND_LAG]);

			if (lag < EVSCHED_MSEC || lag < hist_mean(&row->hists[MEASURE_WAIT]) / 4)
				continue;
			remark("the sender of [%s] was %s late on average, and its waits include that",
			       row->name, time_text(lag).text);
			hint("give the sender a CPU or a real-time class of its own, or lower the rate");
			return;
		}
	}
}

static int measure(struct series *series)
{
	const struct workload *first = &series->variants[0].workload;
	struct experiment *experiment = &series->experiment;
	int status = STATUS_OK;
	int err = shared.record ? recorder_open(&experiment->recorder, shared.record) : 0;

	if (err)
		return output_fail(shared.record, -err);
	experiment->recorder_shared = series->count > 1 || first->repeat > 1 || first->nr_loops > 1;
	if (first->endless)
		remark("[%s] never ends and there is no duration; press Ctrl-C for the result",
		       section_label(first->endless));
	if (first->virtual_clock && first->nr_hogs)
		remark("hogs have no effect under the virtual clock, and are not started");

	stop_on_signals();
	for (size_t i = 0; i < series->count && !status && !series->result.interrupted; i++)
		status = run_variant(series, i);
	err = recorder_close(experiment->recorder);
	if (err && !status)
		status = output_fail(shared.record, -err);
	return status;
}

static int run_series(struct series *series)
{
	bool to_file = shared.output && strcmp(shared.output, "-") != 0;
	enum format format = to_file && !shared.format_given && !dry_run && !events ? FORMAT_JSON :
										      shared.format;
	const struct view view = { { &series->result }, { series->path }, .count = 1 };
	int status = output_open(&series->out, shared.output);

	if (status)
		return status;
	if (dry_run) {
		print_variants(series, format);
		return output_close(&series->out, STATUS_OK);
	}
	if (events || !(VIEW_FORMATS & FORMAT_BIT(format))) {
		series->experiment.events = &series->out;
		series->experiment.format = format;
	}
	series->result.name = must(strdup(series->path));
	series->result.sweep = series->sweep ? must(strdup(series->sweep)) : NULL;
	status = measure(series);
	if (!status && format == FORMAT_TEXT && series->experiment.events)
		fputc('\n', series->out.file);
	if (!status && VIEW_FORMATS & FORMAT_BIT(format))
		view_print(&view, &series->out, format);
	status = output_close(&series->out, status);
	if (status)
		return status;
	remark_on_lag(&series->result);
	return gates_judge(&series->result, NULL);
}

static void free_override(struct override *override)
{
	free(override->assignment);
	free(override->flag);
}

static int run(int argc __attribute__((unused)), char **argv)
{
	struct series *series;
	int status;

	if (events && !(EVENT_FORMATS & FORMAT_BIT(shared.format)))
		return fail(STATUS_BAD_INPUT, "--events takes -f text, order or jsonl");
	series = must(calloc(1, sizeof(*series)));
	series->path = argv[0];
	status = split_sweep(series) ?: load(series) ?: run_series(series);

	figures_free(&series->experiment.figures);
	result_free(&series->result);
	for (size_t i = 0; i < series->count; i++) {
		workload_free(&series->variants[i].workload);
		workload_text_free(&series->variants[i].text);
		free_override(&series->variants[i].override);
	}
	while (nr_overrides)
		free_override(&overrides[--nr_overrides]);
	free(series->sweep);
	free(series);
	return status;
}

/* A flag that stands for the key of the same name in [global]. */
/* clang-format off */
#define FLAG_GLOBAL(name, letter, arg, help) { name, letter, arg, help, parse_override, name }
/* clang-format on */

static const struct flag flags[] = {
	FLAG_GLOBAL("duration", 'd', "TIME", "measure for this long"),
	FLAG_GLOBAL("warmup", 0, "TIME", "run for this long first, unmeasured"),
	FLAG_GLOBAL("repeat", 0, "N", "run N times, each with the next seed"),
	FLAG_GLOBAL("seed", 0, "N", "seed the arrivals and the ranges of work"),
	FLAG_GLOBAL("policy", 0, "POLICY", "order tasks by edf, fair, sjf or FILE.bpf.o"),
	FLAG_GLOBAL("engine", 0, "ENGINE", "kernel (default), or user: in this process"),
	FLAG_GLOBAL("clock", 0, "CLOCK", "real (default), or virtual: exact and without waiting"),
	{ "set", 0, "KEY=VALUE", "override SECTION.KEY of the file; repeatable", parse_override,
	  NULL },
	{ "sweep", 0, "KEY=A,B,C", "run with each value of SECTION.KEY", parse_sweep, &sweep },
	{ "dry-run", 0, NULL, "only check the workload, and print it in full", NULL, &dry_run },
	{ "events", 0, NULL, "print a line for each callback, before the result", NULL, &events },
	FLAG_FAIL_IF,
	FLAG_RECORD,
	FLAG_FORMAT,
	FLAG_OUTPUT,
	{ 0 },
};

const struct command cmd_run = {
	.name = "run",
	.args = "WORKLOAD.ini",
	.summary = "run a workload file, and measure it",
	.about = "Prints the result; -f order or jsonl the events. See evsched-workload(5).\n",
	.examples = "evsched run ui.ini --repeat 5 --policy edf -o edf.json\n"
		    "evsched run ui.ini --sweep input.rate=100/s,200/s,400/s -o load.html\n",
	.flags = flags,
	.formats = VIEW_FORMATS | FORMAT_BIT(FORMAT_ORDER) | FORMAT_BIT(FORMAT_JSONL),
	.min_args = 1,
	.max_args = 1,
	.run = run,
};
