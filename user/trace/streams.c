// SPDX-License-Identifier: GPL-2.0
#include "codec.h"
#include "streams.h"

struct stream {
	uint64_t key; /* the loop's id, plus 1 */
	struct recorder *recorder;
};

static struct stream *stream_of(struct streams *streams, uint64_t loop)
{
	const uint64_t key = loop + 1;
	struct recorder *recorder = streams->root;
	struct stream *stream;

	if (!streams->open.words)
		streams->open = TABLE_OF(struct stream);
	stream = table_find(&streams->open, &key);
	if (stream)
		return stream;
	if (streams->root_taken)
		streams->error = recorder_branch(&recorder, streams->root);
	if (streams->error)
		return NULL;
	streams->root_taken = true;
	stream = table_add(&streams->open, &key);
	stream->recorder = recorder;
	return stream;
}

static void end_stream(struct streams *streams, const struct stream *stream)
{
	const int err = stream->recorder == streams->root ? 0 : recorder_close(stream->recorder);

	streams->error = streams->error ?: err;
}

void streams_add_of_loop(const struct evsched_event *events, size_t count, struct streams *streams)
{
	struct stream *stream = count && !streams->error ? stream_of(streams, events->loop) : NULL;

	if (!stream)
		return;
	recorder_add(events, count, stream->recorder);
	streams->error = recorder_error(stream->recorder);
	if (events[count - 1].type == TRACE_EV_STOP) {
		end_stream(streams, stream);
		table_remove(&streams->open, stream);
	}
}

void streams_add(const struct evsched_event *events, size_t count, void *streams)
{
	const struct evsched_event *const end = events + count;

	while (events < end) {
		const struct evsched_event *first = events++;

		while (events < end && events->loop == first->loop)
			events++;
		streams_add_of_loop(first, events - first, streams);
	}
}

int streams_close(struct streams *streams)
{
	const struct stream *stream = NULL;
	int err;

	while ((stream = table_next(&streams->open, stream)))
		end_stream(streams, stream);
	table_clear(&streams->open);
	err = recorder_close(streams->root);
	return streams->error ?: err;
}
