# SPDX-License-Identifier: GPL-2.0

BPF_TEST_OBJECTS := $(patsubst %.c,build/%.o,$(wildcard tests/probe/policies/*.bpf.c))

PKGS_tests/probe/policy.c := libbpf json-c
CFLAGS_tests/probe/policy.c := -isystem $(KSELFTEST)
GENERATED_tests/probe/policy.c := $(KSRC)/.ready
TIDYFLAGS_tests/probe/policies = $(BPF_CFLAGS)
# The assertions of kselftest_harness.h end in an empty loop.
TIDYOPTIONS_tests/probe/policy.c := --checks=-bugprone-suspicious-semicolon

$(call program,build/tests/probe/policy,tests/probe/policy.c $(call layers,util trace probe))
$(call guest-suite,policy,build/tests/probe/policy $(BPF_TEST_OBJECTS),build/tests/probe/policy)

CLI_TEST_FILES_policy := $(BPF_TEST_OBJECTS) build/tests/probe/turns.bpf.o

# The manual's example, compiled as the manual says.
build/tests/probe/turns.bpf.o: docs/policies.md bpf/evsched_policy.h kmod/uapi/linux/evsched_event.h
	$(call step,BPF)
	$(Q)sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< | $(CLANG) -target bpf -O2 -g \
		-I/usr/include/$$($(CC) -print-multiarch) -Ibpf -Ikmod/uapi -x c -c - -o $@

CLI_TEST_OPTIONS_stock-tools := --with perf --with trace-cmd
CLI_TEST_KERNELS_stock-tools := 6.12 6.1
CLI_TEST_OPTIONS_sched := --with unshare
# The debug kernel has no BTF, which the scheduler probe needs.
CLI_TEST_KERNELS_sched := 6.12 6.1 rt latest
