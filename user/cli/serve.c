// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "commands.h"
#include "experiment/work.h"
#include "probe/netlink.h"
#include "probe/policy.h"
#include "trace/journal.h"
#include "util/loop.h"
#include "util/stop.h"

static const char *policy_name;
static uint64_t quota;

static int parse_quota(const char *text, void *value, struct error *error)
{
	return parse_bounded(text, 1, EVSCHED_PORT_ITEMS_MAX, value, error);
}

static const struct flag flags[] = {
	FLAG_DURATION("stop after TIME; by default, on a signal"),
	{ "policy", 0, "POLICY", "order tasks by edf, fair, sjf or FILE.bpf.o (root)", parse_text,
	  &policy_name },
	{ "quota", 0, "N", "submitted items that may be pending (1024)", parse_quota, &quota },
	FLAG_ENGINE,
	FLAG_CLOCK,
	FLAG_FORMAT,
	FLAG_ALL,
	FLAG_OUTPUT,
	FLAG_RECORD,
	{}
};

static void on_message(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	struct evsched_call call;

	if (!evsched_current(loop, &call))
		work_from_payload(loop, call.payload);
}

static void remark_on_pending(const struct evsched_loop *loop)
{
	struct loop_info info = { .id = evsched_loop_id(loop) };
	size_t count;

	if (netlink_version() != EVSCHED_ABI_VERSION || netlink_refresh(&info, NULL))
		return;
	count = sum_of_kinds(info.waiting);
	if (count)
		remark("dropping %zu pending item%s with the loop", count, plural_s(count));
}

static int serve(int argc __attribute__((unused)), char **argv)
{
	const struct evsched_config config = {
		.name = argv[0],
		.engine = shared.engine,
		.flags = shared.virtual_clock ? EVSCHED_LOOP_VIRTUAL : 0,
		.port_items = quota,
	};
	struct journal journal = {};
	struct policy *policy = NULL;
	struct output out = {};
	int status;

	stop_on_signals();
	status = loop_open(&journal.loop, &config);
	if (status)
		return status;
	evsched_on(journal.loop, EVSCHED_ON_MESSAGE, on_message, NULL);
	if (policy_name)
		status = policy_attach(&policy, policy_name, journal.loop);
	if (!status)
		status = output_open(&out, shared.output) ?: journal_open(&journal, &out);
	if (!status) {
		remark("serving loop '%s' (id %" PRIu64 ")", config.name,
		       evsched_loop_id(journal.loop));
		stop_after(shared.duration);
		status = journal_run(&journal);
		if (!out.error)
			remark_on_pending(journal.loop);
	}
	status = output_close(&out, journal_close(&journal, status));
	evsched_close(journal.loop);
	policy_detach(policy);
	return status;
}

const struct command cmd_serve = {
	.name = "serve",
	.args = "LOOP",
	.summary = "own a named loop, run what is submitted, and print its events",
	.about = "Items come from 'evsched submit --to LOOP', and do their work= or sleep= here.\n",
	.examples = "evsched serve ui\n"
		    "evsched serve ui -d 10s -f jsonl | jq 'select(.wait_ns > 1e6)'\n"
		    "sudo evsched serve api --policy fair --record api.trace\n",
	.flags = flags,
	.formats = EVENT_FORMATS,
	.min_args = 1,
	.max_args = 1,
	.run = serve,
};
