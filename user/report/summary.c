// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "explain.h"
#include "formats.h"
#include "report/page/page.h"
#include "util/escape.h"
#include "util/units.h"
#include "util/words.h"

#define JSON_VERSION 1
#define TEXT_LABELS  12
#define PAGE_LABELS  100
#define QUEUE_WIDTH  15

static const struct trace_loop *first_loop(const struct trace *trace)
{
	size_t stream = 0;

	while (!trace->loops[stream])
		stream++;
	return trace->loops[stream];
}

static struct phrase subject(const struct trace *trace)
{
	const struct evsched_event *loop;

	loop = trace->loop_count ? &first_loop(trace)->identity : NULL;
	if (loop && (loop->flags & TRACE_F_ATTACHED))
		return trace->loop_count == 1 ?
			       phrase("The loop of %s, attached", loop_words(loop).text) :
			       phrase("%zu loops, of %s and others, attached", trace->loop_count,
				      loop_words(loop).text);
	if (!loop || trace->loop_count != 1)
		return phrase("%zu loops", trace->loop_count);
	return phrase("%s%s of pid %u, %s engine, %s clock",
		      loop->loop ? "Loop " : "A private loop",
		      loop->loop ? loop_title(loop->label, loop->loop).text : "", loop->pid,
		      loop_engine(loop), loop->flags & EVSCHED_F_VIRTUAL ? "virtual" : "real");
}

static struct phrase totals(const struct survey *survey, const struct trace *trace)
{
	const double busy = 100.0 * (double)survey->busy / (double)max_u64(survey->length, 1);

	if (trace->attached)
		return phrase("%" PRIu64 " events in %s: %" PRIu64 " reads and accepts in %" PRIu64
			      " turns, busy %.1f%%, %" PRIu64 " left waiting",
			      trace->events, time_text(survey->elapsed).text, survey->callbacks,
			      survey->turns.run.count, busy, survey->waiting);
	return phrase("%" PRIu64 " events in %s: %" PRIu64 " callbacks, busy %.1f%%, %" PRIu64
		      " cancelled, %" PRIu64 " left waiting",
		      trace->events, time_text(survey->elapsed).text, survey->callbacks, busy,
		      survey->cancelled, survey->waiting);
}

static struct phrase frame_totals(const struct survey *survey)
{
	return phrase("Frames: %" PRIu64 " made, %" PRIu64 " over budget, %" PRIu64
		      " vsyncs missed; from vsync to end p50 %s, p99 %s, max %s",
		      survey->frames.count, survey->frames_missed, survey->vsyncs_missed,
		      time_text(hist_percentile(&survey->frames, 50)).text,
		      time_text(hist_percentile(&survey->frames, 99)).text,
		      time_text(survey->frames.max).text);
}

static const char *label_queue(const struct label_times *label)
{
	return queue_title(label->key.queue_from_1 - 1);
}

static uint64_t callbacks_beyond(const struct survey *survey, size_t labels)
{
	uint64_t count = survey->unlisted;

	for (size_t i = labels; i < survey->label_count; i++)
		count += survey->labels[i].times->run.count;
	return count;
}

static void print_heading(struct output *out, const char *first, int width)
{
	fprintf(out->file, "\n%s%-*s %9s %8s %8s %8s %8s %8s%s\n", colour(out, COLOUR_BOLD), width,
		first, "COUNT", "WAIT p50", "p99", "max", "RUN max", "total",
		colour(out, COLOUR_OFF));
}

static void print_times(FILE *file, const struct times *times)
{
	fprintf(file, " %9" PRIu64 " %8s %8s %8s %8s %8s\n", times->run.count,
		time_text(hist_percentile(&times->wait, 50)).text,
		time_text(hist_percentile(&times->wait, 99)).text, time_text(times->wait.max).text,
		time_text(times->run.max).text, time_text(times->run.sum).text);
}

static void print_tables(struct output *out, const struct survey *survey)
{
	const size_t labels = min_u64(survey->label_count, TEXT_LABELS);
	int width = QUEUE_WIDTH;

	for (size_t i = 0; i < labels; i++)
		width = max_u64(width, text_width(escape_label(survey->labels[i].key.label,
							       ESCAPE_TERMINAL)
							  .text));

	print_heading(out, "QUEUE", width);
	for (enum queue queue = 0; queue < QUEUES; queue++) {
		if (survey->queues[queue].run.count) {
			fprintf(out->file, "%-*s", width, queue_title(queue));
			print_times(out->file, &survey->queues[queue]);
		}
	}
	if (survey->turns.run.count) {
		fprintf(out->file, "%-*s", width, "turn");
		print_times(out->file, &survey->turns);
	}
	print_heading(out, "LABEL", width);
	for (size_t i = 0; i < labels; i++) {
		print_label(out->file, survey->labels[i].key.label, width);
		print_times(out->file, survey->labels[i].times);
	}
	if (callbacks_beyond(survey, labels))
		fprintf(out->file, "%-*s %9" PRIu64 "\n", width, "(other labels)",
			callbacks_beyond(survey, labels));
}

static void print_text(struct output *out, const struct survey *survey, const struct trace *trace)
{
	escape_print(out->file, subject(trace).text, ESCAPE_TERMINAL);
	fprintf(out->file, "\n%s\n", totals(survey, trace).text);
	if (survey->frames.count)
		fprintf(out->file, "%s\n", frame_totals(survey).text);
	trace_print_faults(trace, out);
	if (survey->callbacks || survey->turns.run.count)
		print_tables(out, survey);
	if (survey_wait_count(survey))
		fputc('\n', out->file);
	explain_text(out, survey, trace);
}

/* A thousand labels' buckets would take more memory as JSON than all the rest. */
static void add_json_label(struct json_object *object, const struct label_times *label)
{
	json_add_text(object, "label", label->key.label);
	json_add_text(object, "queue", label_queue(label));
	json_add_times(object, label->times);
	json_object_object_del(json_object_object_get(object, "wait"), "buckets");
	json_object_object_del(json_object_object_get(object, "run"), "buckets");
}

static void print_json(struct output *out, const struct survey *survey, const struct trace *trace)
{
	struct json_object *document = must(json_object_new_object()), *queues, *labels;

	json_add_u64(document, "version", JSON_VERSION);
	json_add_u64(document, "loops", trace->loop_count);
	json_add_u64(document, "events", trace->events);
	json_add_u64(document, "length_ns", survey->length);
	json_add_u64(document, "elapsed_ns", survey->elapsed);
	json_add_u64(document, "busy_ns", survey->busy);
	json_add_u64(document, "callbacks", survey->callbacks);
	json_add_u64(document, "cancelled", survey->cancelled);
	json_add_u64(document, "waiting", survey->waiting);
	json_add_u64(document, "frames_over_budget", survey->frames_missed);
	json_add_u64(document, "vsyncs_missed", survey->vsyncs_missed);
	json_add(document, "frame_time", hist_to_json(&survey->frames));
	queues = json_add_object(document, "queues");
	for (enum queue queue = 0; queue < QUEUES; queue++)
		if (survey->queues[queue].run.count)
			json_add_times(json_add_object(queues, queue_title(queue)),
				       &survey->queues[queue]);
	if (survey->turns.run.count)
		json_add_times(json_add_object(queues, "turn"), &survey->turns);
	labels = json_add_array(document, "labels");
	for (size_t i = 0; i < survey->label_count; i++)
		add_json_label(json_add_object(labels, NULL), &survey->labels[i]);
	json_add_u64(document, "unlisted", survey->unlisted);
	explain_json(document, survey, trace);
	json_print(out, document, FORMAT_JSON);
}

static void add_label_table(struct json_object *page, const struct survey *survey)
{
	static const char *const columns[] = { "Label",	    "Queue",	"Count",   "Wait p50",
					       "Wait p99",  "Wait max", "Run p50", "Run max",
					       "Run total", NULL };
	const size_t labels = min_u64(survey->label_count, PAGE_LABELS);
	struct json_object *table;

	page_heading(page, "Labels");
	table = page_table(page, columns);
	for (const struct label_times *label = survey->labels; label < survey->labels + labels;
	     label++) {
		const struct hist *wait = &label->times->wait, *run = &label->times->run;
		const uint64_t times[] = { hist_percentile(wait, 50),
					   hist_percentile(wait, 99),
					   wait->max,
					   hist_percentile(run, 50),
					   run->max,
					   run->sum };

		page_cell(table, label->key.label);
		page_cell(table, label_queue(label));
		page_cell_value(table, PAGE_NUMBER, (double)wait->count);
		for (size_t i = 0; i < ARRAY_SIZE(times); i++)
			page_cell_value(table, PAGE_NS, (double)times[i]);
	}
	if (callbacks_beyond(survey, labels))
		page_note(page, phrase("%" PRIu64 " callbacks have other labels.",
				       callbacks_beyond(survey, labels))
					.text);
}

static void add_faults(struct json_object *page, const struct trace *trace)
{
	if (trace->lost)
		page_warning(page,
			     phrase("%" PRIu64 " events were lost. The figures leave them out.",
				    trace->lost)
				     .text);
	if (trace->ending != TRACE_WHOLE)
		page_warning(page, phrase("The trace %s.", trace_fault(trace).text).text);
	if (trace->cut_snapshot)
		page_warning(page, "The trace " TRACE_CUT_SNAPSHOT ".");
}

static void print_page(struct output *out, const struct survey *survey, struct trace *trace)
{
	struct json_object *page = page_new(subject(trace).text);
	struct json_object *timeline = NULL, *frames = NULL, *waits, *runs;

	page_note(page, totals(survey, trace).text);
	if (survey->frames.count)
		page_note(page, frame_totals(survey).text);
	add_faults(page, trace);
	if (trace->loop_count)
		timeline = page_section(page, "timeline");

	waits = page_curves(page, "Wait");
	runs = page_curves(page, "Run time");
	for (enum queue queue = 0; queue < QUEUES; queue++) {
		page_curve(waits, queue_title(queue), &survey->queues[queue].wait);
		page_curve(runs, queue_title(queue), &survey->queues[queue].run);
	}
	page_curve(waits, "turn", &survey->turns.wait);
	page_curve(runs, "turn", &survey->turns.run);
	if (survey->frames.count)
		frames = page_chart(page, "Frame time, from vsync to end", PAGE_LINES);
	if (timeline)
		add_timeline(timeline, frames, trace, survey);
	explain_page(page, survey, trace);
	if (survey->callbacks)
		add_label_table(page, survey);
	page_write(page, out->file);
}

void write_summary(struct trace *trace, struct output *out, enum format format)
{
	/* The longest waits of a backlog are all alike, so no label may take every place. */
	struct survey survey = { .limit = format == FORMAT_TEXT ? 1 : 6, .per_label = 2 };

	survey_trace(&survey, trace);
	if (format == FORMAT_TEXT)
		print_text(out, &survey, trace);
	else if (format == FORMAT_JSON)
		print_json(out, &survey, trace);
	else
		print_page(out, &survey, trace);
	survey_free(&survey);
}
