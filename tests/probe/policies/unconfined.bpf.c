// SPDX-License-Identifier: GPL-2.0
/* Written without the header: it answers for any loop, with any key, and scribbles on the rest. */
#include <linux/bpf.h>
#include <linux/evsched_event.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

SEC("raw_tp.w/evsched_policy")
int scribble(struct bpf_raw_tracepoint_args *args)
{
	struct evsched_policy_ctx *ctx = (void *)args->args[0];
	const __u64 noise = (ctx->id * 0x9e3779b97f4a7c15) ^ (ctx->now << 40);

	ctx->key = ctx->id % 7 == 0 ? ~0ULL : noise;
	ctx->handled = 1;
	ctx->loop = noise;
	ctx->id = noise;
	ctx->due = noise;
	ctx->prio = noise;
	ctx->op = noise;
	return 0;
}
