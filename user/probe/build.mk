# SPDX-License-Identifier: GPL-2.0

GENERATED_user/probe/latency.c := build/gen/latency.skel.h
GENERATED_user/probe/scheduler.c := build/gen/offcpu.skel.h
GENERATED_user/probe/policy.c := $(patsubst bpf/policies/%.bpf.c,build/gen/%.skel.h,\
	$(wildcard bpf/policies/*.bpf.c))

# The analyser cannot see that libbpf frees what a generated skeleton allocates.
$(foreach loader,latency scheduler,\
	$(eval TIDYOPTIONS_user/probe/$(loader).c := --checks=-clang-analyzer-unix.Malloc))
