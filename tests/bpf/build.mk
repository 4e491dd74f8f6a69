# SPDX-License-Identifier: GPL-2.0

BPF_TEST_OBJECTS := $(patsubst %.c,build/%.o,$(wildcard tests/bpf/policies/*.bpf.c))

PKGS_tests/bpf := libbpf json-c
CFLAGS_tests/bpf := -Iuser/cli -isystem $(KSELFTEST)
GENERATED_tests/bpf := $(KSRC)/.ready
TIDYFLAGS_tests/bpf/policies = $(BPF_CFLAGS)
# The assertions of kselftest_harness.h end in an empty loop.
TIDYOPTIONS_tests/bpf := --checks=-bugprone-suspicious-semicolon

$(call program,build/tests/bpf/hist,tests/bpf/hist.c build/lib/libcli-san.a,san)
$(call host-suite,hist,build/tests/bpf/hist,build/tests/bpf/hist)

$(call program,build/tests/bpf/policy,tests/bpf/policy.c \
	$(wildcard user/cli/module/*.c) build/lib/libcli.a)
$(call guest-suite,policy,build/tests/bpf/policy $(BPF_TEST_OBJECTS),build/tests/bpf/policy)
