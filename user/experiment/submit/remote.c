// SPDX-License-Identifier: GPL-2.0
/* Submitting to another program's loop, through a port. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "experiment/work.h"
#include "probe/netlink.h"
#include "submit.h"
#include "util/loop.h"
#include "util/options.h"
#include "util/stop.h"

/**
 * struct sender - a port and the batch that is being gathered for it
 * @loop: the loop, as the user named it
 * @port: the port
 * @out: where ids go
 * @whole: the items are one batch, which must not be split
 * @wait: the command waits for its items
 * @most: the largest batch that the loop is thought to take
 * @sent: items that the loop has accepted
 * @count: items in @batch
 * @batch: the next batch
 */
struct sender {
	const char *loop;
	struct evsched_port *port;
	struct output out;
	bool whole;
	bool wait;
	size_t most;
	size_t sent;
	size_t count;
	struct evsched_message batch[EVSCHED_BATCH_MAX];
};

static void gather(struct sender *sender, struct item_spec *spec)
{
	struct evsched_message *message = &sender->batch[sender->count++];

	if (spec->work.max)
		spec->payload = work_payload(draw(&spec->work), false);
	if (spec->sleep.max)
		spec->payload = work_payload(draw(&spec->sleep), true);
	item_message(spec, message);
	if (sender->wait)
		message->flags |= EVSCHED_F_NOTIFY;
}

static int cut_short(const struct sender *sender)
{
	/* output_close() speaks of a full disk, and a closed pipe needs no words. */
	if (sender->out.error)
		return STATUS_FAILED;
	return fail(STATUS_FAILED, "stopped after submitting %zu item%s", sender->sent,
		    plural_s(sender->sent));
}

static int send_failed(const struct sender *sender, int err)
{
	switch (-err) {
	case EINTR:
		return cut_short(sender);
	case EPIPE:
		return fail(STATUS_FAILED, "loop '%s' ended after it accepted %zu item%s",
			    sender->loop, sender->sent, plural_s(sender->sent));
	case EAGAIN:
		fail(STATUS_FAILED, "loop '%s' is full; nothing was submitted", sender->loop);
		hint("with --wait, or with items from standard input, submit waits for room");
		return STATUS_FAILED;
	case EMSGSIZE:
		fail(STATUS_BAD_INPUT, "a batch of %zu items is more than loop '%s' can hold",
		     sender->count, sender->loop);
		hint("items from standard input are sent as room is made");
		return STATUS_BAD_INPUT;
	default:
		return fail(STATUS_LACKING, "cannot submit to loop '%s': %s", sender->loop,
			    strerror(-err));
	}
}

static int flush(struct sender *sender)
{
	for (size_t done = 0; done < sender->count;) {
		size_t count = MIN(sender->count - done, sender->most);
		int err = stop_requested() ?
				  -EINTR :
				  evsched_send(sender->port, sender->batch + done, count);

		if (err == -EMSGSIZE && !sender->whole && count > 1) {
			sender->most = count / 2;
			continue;
		}
		if (err)
			return send_failed(sender, err);
		sender->sent += count;
		while (count--)
			fprintf(sender->out.file, "%" PRIu64 "\n",
				(uint64_t)sender->batch[done++].id);
	}
	sender->count = 0;
	return STATUS_OK;
}

static int send_all(struct sender *sender, struct source *source)
{
	enum line_result result = LINE_READ;
	int status = STATUS_OK;

	while (!status && result != LINE_END && result != LINE_BAD) {
		struct item_spec spec;
		const char *text;

		result = source_next(source, result == LINE_WOULD_WAIT, &spec, &text);
		if (result == LINE_READ)
			gather(sender, &spec);
		if (result != LINE_READ || sender->count == EVSCHED_BATCH_MAX)
			status = flush(sender);
		if (result != LINE_READ)
			fflush(sender->out.file);
	}
	if (!status && result == LINE_BAD) {
		hint("stopped there, after submitting %zu item%s", sender->sent,
		     plural_s(sender->sent));
		return STATUS_BAD_INPUT;
	}
	if (!status && source->lines && !source->lines->eof)
		return cut_short(sender);
	return status;
}

static int wait_for_all(const struct sender *sender)
{
	struct evsched_results results = {};

	if (stop_requested() || evsched_port_results(sender->port, &results, true))
		evsched_port_results(sender->port, &results, false);
	if (results.ran == results.accepted)
		return STATUS_OK;
	if (sender->out.error)
		return STATUS_FAILED;
	return fail(
		STATUS_FAILED,
		"%llu of %llu items ran: %llu cancelled, %llu dropped with the loop, %llu pending",
		results.ran, results.accepted, results.cancelled, results.dropped, results.pending);
}

/* A bad operand must not leave those before it submitted. Counts them into @count. */
static int check_operands(struct source source, size_t *count)
{
	enum line_result result;
	struct item_spec spec;
	const char *text;

	while ((result = source_next(&source, true, &spec, &text)) == LINE_READ)
		++*count;
	return result == LINE_END ? STATUS_OK : STATUS_BAD_INPUT;
}

int submit_remote(struct source *source, const char *loop, bool wait)
{
	struct sender sender = { .loop = loop, .wait = wait, .most = EVSCHED_BATCH_MAX };
	size_t count = 0;
	int err, status = source->lines ? STATUS_OK : check_operands(*source, &count);

	if (status)
		return status;
	sender.whole = !source->lines && count <= EVSCHED_BATCH_MAX;
	err = evsched_port_open(&sender.port, netlink_resolve(loop),
				sender.whole && !wait ? EVSCHED_OPEN_NONBLOCK : 0);
	if (err)
		return loop_fail(loop, err);

	status = output_open(&sender.out, shared.output);
	if (!status) {
		stop_on_signals();
		stop_after(shared.duration);
		status = send_all(&sender, source);
	}
	if (!status && wait)
		status = wait_for_all(&sender);
	evsched_port_close(sender.port);
	return output_close(&sender.out, status);
}
