// SPDX-License-Identifier: GPL-2.0
/*
 * Each block is appended with one write(), so the recorders of several threads and processes
 * share a file without a lock.
 */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record.h"
#include "events.h"
#include "util/stop.h"

struct recorder {
	int fd;
	int error;
	unsigned int stream; /* 0 for the root, which owns @fd and @streams */
	atomic_uint *streams; /* how many were handed out; shared with the children of a fork */
	struct trace_codec codec;
	uint8_t block[sizeof(struct trace_block) + TRACE_BLOCK_MAX];
};

static void put(struct recorder *recorder, const void *data, size_t size)
{
	const char *next = data;

	while (size && !recorder->error) {
		ssize_t done = write(recorder->fd, next, size);

		if (done >= 0) {
			next += done;
			size -= done;
		} else if (errno != EINTR) {
			recorder->error = -errno;
		}
	}
}

static void put_block(struct recorder *recorder, enum trace_block_type type, size_t size)
{
	const struct trace_block head = {
		.type = htole16(type),
		.stream = htole16(recorder->stream),
		.size = htole32(size),
	};

	memcpy(recorder->block, &head, sizeof(head));
	put(recorder, recorder->block, sizeof(head) + size);
}

int recorder_adopt(struct recorder **recorder, int fd)
{
	struct trace_header header = { .version = htole32(TRACE_VERSION) };
	struct recorder *root = calloc(1, sizeof(*root));
	void *shared = mmap(NULL, sizeof(*root->streams), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (!root || shared == MAP_FAILED) {
		if (shared != MAP_FAILED)
			munmap(shared, sizeof(*root->streams));
		free(root);
		close(fd);
		return -ENOMEM;
	}
	root->fd = fd;
	root->streams = shared;
	memcpy(header.magic, TRACE_MAGIC, sizeof(header.magic));
	put(root, &header, sizeof(header));
	if (root->error)
		return recorder_close(root);
	*recorder = root;
	return 0;
}

int recorder_open(struct recorder **recorder, const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);

	return fd < 0 ? -errno : recorder_adopt(recorder, fd);
}

int recorder_branch(struct recorder **recorder, struct recorder *root)
{
	unsigned int stream = atomic_fetch_add(root->streams, 1) + 1;
	struct recorder *branch;

	if (stream >= TRACE_STREAMS_MAX)
		return -E2BIG;
	branch = calloc(1, sizeof(*branch));
	if (!branch)
		return -ENOMEM;
	branch->fd = root->fd;
	branch->stream = stream;
	*recorder = branch;
	return 0;
}

void recorder_add(const struct evsched_event *events, size_t count, void *arg)
{
	struct recorder *recorder = arg;
	uint8_t *records = recorder->block + sizeof(struct trace_block);

	for (size_t done = 0; done < count;) {
		size_t size = 0;

		trace_codec_reset(&recorder->codec);
		done += trace_encode(&recorder->codec, events + done, count - done, records, &size,
				     TRACE_BLOCK_MAX);
		put_block(recorder, TRACE_BLOCK_EVENTS, size);
	}
}

void recorder_add_live(const struct evsched_event *events, size_t count, struct recorder *recorder)
{
	if (count && events->type == EVSCHED_EV_LOOP) {
		struct evsched_event identity = *events++;

		event_set_epoch(&identity);
		recorder_add(&identity, 1, recorder);
		count--;
	}
	recorder_add(events, count, recorder);
	if (recorder->error)
		stop_request();
}

int recorder_error(const struct recorder *recorder)
{
	return recorder->error;
}

int recorder_close(struct recorder *recorder)
{
	int error;

	if (!recorder)
		return 0;
	put_block(recorder, TRACE_BLOCK_STREAM_END, 0);
	if (!recorder->stream) {
		put_block(recorder, TRACE_BLOCK_FILE_END, 0);
		if (close(recorder->fd) && !recorder->error)
			recorder->error = -errno;
		munmap(recorder->streams, sizeof(*recorder->streams));
	}
	error = recorder->error;
	free(recorder);
	return error;
}
