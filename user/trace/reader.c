// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reader.h"
#include "util/message.h"
#include "util/stop.h"
#include "util/words.h"

struct walk {
	struct trace *trace;
	const struct trace_visitor *visitor;
	void *arg;
	uint64_t offset;
	struct trace_codec codec;
	uint8_t block[TRACE_BLOCK_MAX + TRACE_RECORD_MAX];
};

int trace_temporary(int *fd)
{
	const char *directory = getenv("TMPDIR");
	char *path;

	if (!directory || !*directory)
		directory = P_tmpdir;
	path = formatted("%s/evsched-XXXXXX", directory);
	*fd = mkostemp(path, O_CLOEXEC);
	if (*fd < 0) {
		fail(STATUS_LACKING, "cannot make a file in %s: %s", directory, strerror(errno));
		hint("set TMPDIR to a directory that you can write to");
	} else {
		unlink(path);
	}
	free(path);
	return *fd < 0 ? STATUS_LACKING : STATUS_OK;
}

/* People bring the input or the result of the command that should have recorded the trace. */
static void say_how_to_record(const char *name, char first)
{
	const char *dot = strrchr(name, '.') ?: "";

	if (!strcasecmp(dot, ".js") || !strcasecmp(dot, ".mjs"))
		hint("'evsched js --record FILE %s' runs the script and saves one", name);
	else if (!strcasecmp(dot, ".ini"))
		hint("'evsched run --record FILE %s' runs the workload and saves one", name);
	else if (first == '{' || first == ' ')
		hint("results and printed events will not do; '--record FILE' saves a trace beside them");
	else
		hint("'evsched trace LOOP -o FILE' and '--record FILE' write traces");
}

static int check_header(const struct trace *trace, struct trace_header *header)
{
	size_t size = fread(header, 1, sizeof(*header), trace->file);

	if (ferror(trace->file))
		return fail(STATUS_BAD_INPUT, "cannot read '%s': %s", trace->name, strerror(errno));
	if (!size)
		return fail(STATUS_BAD_INPUT, "%s is empty, not an evsched trace", trace->name);
	if (memcmp(header->magic, TRACE_MAGIC, min_u64(size, sizeof(header->magic))) != 0) {
		fail(STATUS_BAD_INPUT, "%s is not an evsched trace", trace->name);
		if (size > strlen("evsched") && !memcmp(header->magic + 1, "evsched", 7))
			hint("it was one, but has been converted as if it were text");
		else
			say_how_to_record(trace->name, header->magic[0]);
		return STATUS_BAD_INPUT;
	}
	if (size < sizeof(*header))
		return fail(STATUS_BAD_INPUT, "%s is cut short within its header", trace->name);
	if (!header->version || le32toh(header->version) > TRACE_VERSION)
		return fail(STATUS_BAD_INPUT,
			    "%s is a trace of %s version %u; this evsched reads up to version %d",
			    trace->name, header->version ? "the newer" : "the unknown",
			    le32toh(header->version), TRACE_VERSION);
	return STATUS_OK;
}

/* Replaces a pipe with a copy of all that comes through it. */
static int spool(struct trace *trace, const struct trace_header *header)
{
	char buffer[BUFSIZ];
	FILE *copy;
	size_t size;
	int fd, status = trace_temporary(&fd);

	if (status)
		return status;
	copy = must(fdopen(fd, "w+"));
	fwrite(header, sizeof(*header), 1, copy);
	while (!ferror(copy) && (size = fread(buffer, 1, sizeof(buffer), trace->file)))
		fwrite(buffer, 1, size, copy);
	if (ferror(trace->file) || fflush(copy) || ferror(copy))
		status = fail(STATUS_LACKING, "cannot copy %s to a temporary file: %s", trace->name,
			      strerror(errno));
	fclose(trace->file);
	trace->file = copy;
	return status;
}

int trace_adopt(struct trace *trace, FILE *file, const char *name)
{
	struct trace_header header;
	int status;

	*trace = (struct trace){ .name = name, .file = file };
	status = check_header(trace, &header);
	if (!status && fseeko(file, 0, SEEK_END))
		status = spool(trace, &header);
	if (status)
		fclose(trace->file);
	else
		trace->size = ftello(trace->file);
	return status;
}

int trace_open(struct trace *trace, const char *path)
{
	FILE *file;

	if (!strcmp(path, "-"))
		return trace_adopt(trace, stdin, "standard input");
	file = fopen(path, "re");
	if (!file)
		return fail(STATUS_BAD_INPUT, "cannot open '%s': %s", path, strerror(errno));
	return trace_adopt(trace, file, path);
}

int trace_open_output(struct trace *trace, struct output *out, const char *path)
{
	struct stat from, to;
	int status;

	if (path && !stat(path, &to) && !fstat(fileno(trace->file), &from) &&
	    from.st_dev == to.st_dev && from.st_ino == to.st_ino)
		status = fail(STATUS_BAD_INPUT, "-o %s would overwrite the trace", path);
	else
		status = output_open(out, path);
	if (status)
		trace_close(trace);
	return status;
}

static struct trace_loop *find_loop(const struct trace *trace, size_t stream)
{
	return stream < trace->streams ? trace->loops[stream] : NULL;
}

static struct trace_loop *add_loop(struct trace *trace, size_t stream,
				   const struct evsched_event *first)
{
	struct trace_loop *loop = must(calloc(1, sizeof(*loop)));

	if (stream >= trace->streams) {
		trace->loops = must(reallocarray(trace->loops, stream + 1, sizeof(loop)));
		while (trace->streams <= stream)
			trace->loops[trace->streams++] = NULL;
	}
	trace->loops[stream] = loop;
	loop->number = ++trace->loop_count;
	loop->stream = stream;
	if (first->type == EVSCHED_EV_LOOP)
		loop->identity = *first;
	if (!(loop->identity.flags & EVSCHED_F_VIRTUAL))
		loop->origin = first->time;
	return loop;
}

static void count_event(struct trace *trace, struct trace_loop *loop,
			const struct evsched_event *event)
{
	trace->events++;
	trace->lost += min_u64(event_lost(event), UINT64_MAX - trace->lost);
	/* The probe outlasts the reader by a moment. */
	if (!event_is_of_scheduler(event))
		loop->last = max_u64(loop->last, event->time);
	trace->sched |= event->type == TRACE_EV_SCHED;
	trace->attached |= loop_is_attached(loop);
	trace->cut_snapshot |= !loop_is_attached(loop) && (loop->identity.flags & EVSCHED_F_CUT);
}

/* Returns false if the event has no place in the trace. */
static bool visit(struct walk *walk, size_t stream, const struct evsched_event *event)
{
	struct trace *trace = walk->trace;
	struct trace_loop *loop = find_loop(trace, stream);

	if (!loop && trace->walked)
		return false;
	if (!loop)
		loop = add_loop(trace, stream, event);
	if (!loop->open) {
		loop->open = true;
		loop->state = must(calloc(1, walk->visitor->state_size + 1));
		if (walk->visitor->begin)
			walk->visitor->begin(walk->arg, loop);
	}
	if (event->type == TRACE_EV_NOTE) {
		notes_step(&loop->notes, event);
		return true;
	}
	if (!trace->walked)
		count_event(trace, loop, event);
	trace->ordinal++;
	walk->visitor->event(walk->arg, loop, event);
	notes_clear(&loop->notes);
	return true;
}

/* Returns whether the loop was open. */
static bool end_loop(struct walk *walk, size_t stream)
{
	struct trace_loop *loop = find_loop(walk->trace, stream);

	if (!loop || !loop->open)
		return false;
	if (walk->visitor->end)
		walk->visitor->end(walk->arg, loop);
	free(loop->state);
	notes_free(&loop->notes);
	loop->open = false;
	return true;
}

static size_t fetch(struct walk *walk, void *to, size_t size)
{
	return fread(to, 1, min_u64(size, time_between(walk->offset, walk->trace->size)),
		     walk->trace->file);
}

/* After a power cut, a file may have zeros in place of its last writes. */
static bool only_zeros_from(struct walk *walk, uint64_t offset)
{
	const uint64_t stopped = walk->offset;
	bool zeros = !fseeko(walk->trace->file, (off_t)offset, SEEK_SET);
	size_t size;

	for (walk->offset = offset; zeros && (size = fetch(walk, walk->block, TRACE_BLOCK_MAX));
	     walk->offset += size)
		zeros = !walk->block[0] && !memcmp(walk->block, walk->block + 1, size - 1);
	walk->offset = stopped;
	return zeros;
}

static enum trace_ending bad_bytes(struct walk *walk)
{
	return only_zeros_from(walk, walk->offset) ? TRACE_CUT : TRACE_DAMAGED;
}

static enum trace_ending walk_records(struct walk *walk, size_t stream, size_t size)
{
	const size_t found = fetch(walk, walk->block, size);
	const uint8_t *at = walk->block, *end = at + found;

	/* A record that is cut short then decodes, and runs past the end. */
	memset(walk->block + found, 0, TRACE_RECORD_MAX);
	trace_codec_reset(&walk->codec);
	while (at < end) {
		struct evsched_event event;
		const uint8_t *next = trace_decode(&walk->codec, at, &event);

		if (!next || next > end || !visit(walk, stream, &event))
			return found < size && end - at < TRACE_RECORD_MAX ? TRACE_CUT :
									     bad_bytes(walk);
		walk->offset += next - at;
		at = next;
	}
	return found < size ? TRACE_CUT : TRACE_WHOLE;
}

static enum trace_ending walk_blocks(struct walk *walk)
{
	const bool stopped_before = stop_requested();
	enum trace_ending ending = TRACE_WHOLE;

	while (ending == TRACE_WHOLE && stop_requested() == stopped_before) {
		struct trace_block head;
		size_t size;

		if (fetch(walk, &head, sizeof(head)) < sizeof(head))
			return TRACE_CUT;
		size = le32toh(head.size);
		if (!head.type || le16toh(head.type) > TRACE_BLOCK_FILE_END ||
		    size > (le16toh(head.type) == TRACE_BLOCK_EVENTS ? TRACE_BLOCK_MAX : 0))
			return bad_bytes(walk);
		walk->offset += sizeof(head);
		if (le16toh(head.type) == TRACE_BLOCK_FILE_END)
			return walk->offset == walk->trace->size ? TRACE_WHOLE : TRACE_DAMAGED;
		if (le16toh(head.type) == TRACE_BLOCK_STREAM_END)
			end_loop(walk, le16toh(head.stream));
		else
			ending = walk_records(walk, le16toh(head.stream), size);
	}
	return ending;
}

void trace_walk(struct trace *trace, const struct trace_visitor *visitor, void *arg)
{
	const bool stopped_before = stop_requested();
	struct walk *walk = must(malloc(sizeof(*walk)));

	walk->trace = trace;
	walk->visitor = visitor;
	walk->arg = arg;
	walk->offset = sizeof(struct trace_header);
	trace->ordinal = 0;
	fseeko(trace->file, (off_t)walk->offset, SEEK_SET);
	trace->ending = walk_blocks(walk);
	trace->offset = walk->offset;
	if (ferror(trace->file)) {
		trace->ending = TRACE_UNREADABLE;
		trace->offset = errno;
	}
	/* One recorder of several may have died alone. */
	for (size_t stream = 0; stream < trace->streams; stream++)
		if (end_loop(walk, stream) && trace->ending == TRACE_WHOLE &&
		    stop_requested() == stopped_before)
			trace->ending = TRACE_CUT;
	trace->walked = true;
	free(walk);
}

struct loop_words trace_loop_words(const struct trace *trace, const struct trace_loop *loop)
{
	struct loop_words words = loop_words(&loop->identity);
	const size_t length = strlen(words.text);

	if (trace->loop_count > 1 && !loop->identity.label[0] && !loop->identity.loop)
		snprintf(words.text + length, sizeof(words.text) - length, " %u", loop->number);
	return words;
}

struct trace_fault trace_fault(const struct trace *trace)
{
	struct trace_fault fault = {};

	if (trace->ending == TRACE_CUT)
		snprintf(fault.text, sizeof(fault.text),
			 "is cut short; all its %" PRIu64 " whole records were read",
			 trace->events);
	else if (trace->ending == TRACE_DAMAGED)
		snprintf(fault.text, sizeof(fault.text),
			 "is damaged at byte %" PRIu64 "; the %" PRIu64
			 " records before that were read",
			 trace->offset, trace->events);
	else if (trace->ending == TRACE_UNREADABLE)
		snprintf(fault.text, sizeof(fault.text), "cannot be read to its end: %s",
			 strerror((int)trace->offset));
	return fault;
}

void trace_print_faults(const struct trace *trace, struct output *out)
{
	const char *red = colour(out, COLOUR_RED), *off = colour(out, COLOUR_OFF);

	if (trace->lost)
		fprintf(out->file, "%s# lost %" PRIu64 " events%s\n", red, trace->lost, off);
	if (trace->ending != TRACE_WHOLE)
		fprintf(out->file, "%s# the trace %s%s\n", red, trace_fault(trace).text, off);
	if (trace->cut_snapshot)
		fprintf(out->file, "%s# the trace " TRACE_CUT_SNAPSHOT "%s\n", red, off);
}

int trace_close(struct trace *trace)
{
	int status = event_loss_status(trace->lost);

	if (trace->ending == TRACE_CUT)
		remark("%s %s", trace->name, trace_fault(trace).text);
	else if (trace->ending != TRACE_WHOLE)
		status = fail(STATUS_BAD_INPUT, "%s %s", trace->name, trace_fault(trace).text);
	for (size_t stream = 0; stream < trace->streams; stream++)
		free(trace->loops[stream]);
	free(trace->loops);
	fclose(trace->file);
	return status;
}
