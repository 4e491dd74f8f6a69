# SPDX-License-Identifier: GPL-2.0

PKGS_tests/fuzz := json-c

FUZZ_TARGETS := item workload trace stack hostile
FUZZERS := $(FUZZ_TARGETS:%=build/tests/fuzz/%)
FUZZ_CLI := $(call layers,$(LAYERS),fuzz)

$(call program,build/tests/fuzz/item,tests/fuzz/item.c $(FUZZ_CLI),fuzz)
$(call program,build/tests/fuzz/workload,tests/fuzz/workload.c $(FUZZ_CLI),fuzz)
$(call program,build/tests/fuzz/trace,tests/fuzz/trace.c user/cli/report.c user/cli/why.c \
	$(FUZZ_CLI),fuzz)

$(call program,build/tests/fuzz/stack,tests/fuzz/stack.c $(FUZZ_CLI),fuzz)
$(call program,build/tests/fuzz/hostile,tests/fuzz/hostile.c $(CORE_HOSTILE),fuzz)

FUZZ_SECONDS ?= 900

$(call host-suite,fuzz,$(FUZZERS),tests/fuzz/run -runs=10000 $(FUZZ_TARGETS))
$(foreach target,$(FUZZ_TARGETS),$(call host-suite,fuzz-$(target),build/tests/fuzz/$(target), \
	tests/fuzz/run -max_total_time=$(FUZZ_SECONDS) $(target)))
SLOW_SUITES += $(FUZZ_TARGETS:%=fuzz-%)
