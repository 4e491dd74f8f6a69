# SPDX-License-Identifier: GPL-2.0

# libiberty has the demanglers. It comes only as an archive, and without a file for pkg-config.
LDLIBS_user/probe := -liberty

GENERATED_user/probe/latency.c := build/gen/latency.skel.h
GENERATED_user/probe/watch.c := build/gen/watch.skel.h
GENERATED_user/probe/files.c := build/gen/syscalls.h
GENERATED_user/probe/policy.c := $(patsubst bpf/policies/%.bpf.c,build/gen/%.skel.h,\
	$(wildcard bpf/policies/*.bpf.c))

# The rows of an array of the system calls' names.
build/gen/syscalls.h: | build/.packages
	$(call step,GEN)
	$(Q)$(CC) -E -dM -include asm/unistd.h -x c /dev/null | \
		sed -En 's/^#define __NR_([a-z0-9_]+) ([0-9]+)$$/[\2] = "\1",/p' >$@

# The analyser cannot see that libbpf frees what a generated skeleton allocates.
$(foreach loader,latency watch,\
	$(eval TIDYOPTIONS_user/probe/$(loader).c := --checks=-clang-analyzer-unix.Malloc))
