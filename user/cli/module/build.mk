# SPDX-License-Identifier: GPL-2.0

GENERATED_user/cli/module/policy.c := $(patsubst bpf/policies/%.bpf.c,build/gen/%.skel.h,\
	$(wildcard bpf/policies/*.bpf.c))
