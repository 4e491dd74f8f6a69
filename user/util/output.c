// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"
#include "output.h"
#include "stop.h"

#define BUFFER_SIZE (64 << 10)

static void drop_old_contents(struct output *out)
{
	struct stat st;

	if (out->untouched && !fstat(out->fd, &st) && S_ISREG(st.st_mode) && ftruncate(out->fd, 0))
		out->error = errno;
	out->untouched = false;
}

/* Plain stdio would throw away its buffer when a signal interrupts a write, and forget errno. */
static ssize_t write_all(void *cookie, const char *data, size_t size)
{
	struct output *out = cookie;

	drop_old_contents(out);
	for (size_t done = 0; done < size && !out->error;) {
		ssize_t written = write(out->fd, data + done, size - done);

		if (written >= 0)
			done += written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ out->fd, POLLOUT, 0 }, 1, -1);
		else if (errno != EINTR)
			out->error = errno;
	}
	if (out->error)
		stop_request();
	return (ssize_t)size;
}

int output_fail(const char *path, int error)
{
	bool machine = error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;

	return fail(machine ? STATUS_LACKING : STATUS_BAD_INPUT, "cannot write '%s': %s", path,
		    strerror(error));
}

static int open_file(struct output *out)
{
	const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY;

	out->fd = open(out->path, flags | O_EXCL, 0666);
	out->created = out->fd >= 0;
	if (out->fd < 0 && errno == EEXIST)
		out->fd = open(out->path, flags, 0666);
	if (out->fd < 0)
		return output_fail(out->path, errno);
	out->untouched = true;
	return STATUS_OK;
}

int output_open(struct output *out, const char *path)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");

	*out = (struct output){ .fd = STDOUT_FILENO };
	if (path && strcmp(path, "-") != 0) {
		int status;

		out->path = path;
		status = open_file(out);
		if (status)
			return status;
	}
	/* As errors of write(), these still let a recording beside the output be finished. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	out->terminal = isatty(out->fd);
	out->colour = out->terminal && !(no_colour && *no_colour) &&
		      !(term && !strcmp(term, "dumb"));
	out->file = must(fopencookie(out, "w", (cookie_io_functions_t){ .write = write_all }));
	out->buffer = must(malloc(BUFFER_SIZE));
	setvbuf(out->file, out->buffer, out->terminal ? _IOLBF : _IOFBF, BUFFER_SIZE);
	return STATUS_OK;
}

int output_close(struct output *out, int status)
{
	if (!out->file)
		return status;
	fclose(out->file);
	out->file = NULL;
	free(out->buffer);

	if (out->path) {
		if (status == STATUS_OK)
			drop_old_contents(out);
		if (out->untouched && out->created)
			unlink(out->path);
		if (close(out->fd) && !out->error)
			out->error = errno;
	}
	if (!out->error || out->error == EPIPE)
		return status;
	if (!out->path)
		return fail(STATUS_LACKING, "cannot write to standard output: %s",
			    strerror(out->error));
	return output_fail(out->path, out->error);
}

const char *colour(const struct output *out, enum colour which)
{
	static const char *const sequences[] = {
		[COLOUR_OFF] = "\033[0m",    [COLOUR_BOLD] = "\033[1m",
		[COLOUR_DIM] = "\033[2m",    [COLOUR_RED] = "\033[31m",
		[COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
		[COLOUR_BLUE] = "\033[34m",  [COLOUR_MAGENTA] = "\033[35m",
		[COLOUR_CYAN] = "\033[36m",
	};

	return out->colour ? sequences[which] : "";
}
