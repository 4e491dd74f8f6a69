// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <unistd.h>

#include "probes.h"
#include "system.h"

#define CTX(member) offsetof(struct evsched_policy_ctx, member)

static int attach(const char *tracepoint, enum bpf_prog_type type, const struct bpf_insn *code,
		  size_t length)
{
	const int program = bpf_prog_load(type, NULL, "GPL", code, length, NULL);
	const int link = bpf_raw_tracepoint_open(tracepoint, program);

	must(program >= 0 && link >= 0);
	close(program);
	return link;
}

int attach_probe(const char *tracepoint)
{
	static const struct bpf_insn code[] = {
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, 0, 0, 0 },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};

	return attach(tracepoint, BPF_PROG_TYPE_RAW_TRACEPOINT, code, ARRAY_SIZE(code));
}

int attach_policy(int32_t mask, int32_t flip)
{
	const struct bpf_insn code[] = {
		{ BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_1, BPF_REG_1, 0, 0 },
		{ BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_2, BPF_REG_1, CTX(due), 0 },
		{ BPF_ALU64 | BPF_AND | BPF_K, BPF_REG_2, 0, 0, mask },
		{ BPF_ALU64 | BPF_XOR | BPF_K, BPF_REG_2, 0, 0, flip },
		{ BPF_STX | BPF_MEM | BPF_DW, BPF_REG_1, BPF_REG_2, CTX(key), 0 },
		{ BPF_ST | BPF_MEM | BPF_W, BPF_REG_1, 0, CTX(handled), 1 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, 0, 0, 0 },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};

	return attach("evsched_policy", BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE, code,
		      ARRAY_SIZE(code));
}
