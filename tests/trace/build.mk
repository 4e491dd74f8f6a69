# SPDX-License-Identifier: GPL-2.0

$(call program,build/tests/trace/craft,tests/trace/craft.c $(call layers,util trace))
$(call program,build/tests/trace/load,tests/trace/load.c $(call layers,util trace experiment))
$(call program,build/tests/trace/units,tests/trace/units.c $(call layers,util trace,san),san)
$(call host-suite,trace-units,build/tests/trace/units,build/tests/trace/units)

PKGS_tests/trace/hist.c := json-c
CFLAGS_tests/trace/hist.c := -isystem $(KSELFTEST)
GENERATED_tests/trace/hist.c := $(KSRC)/.ready
# The assertions of kselftest_harness.h end in an empty loop.
TIDYOPTIONS_tests/trace/hist.c := --checks=-bugprone-suspicious-semicolon
$(call program,build/tests/trace/hist,tests/trace/hist.c $(call layers,util trace,san),san)
$(call host-suite,hist,build/tests/trace/hist,build/tests/trace/hist)

# The scripts that use lib.sh, here and under other subjects.
TRACE_TEST_FILES := tests/trace/lib.sh build/tests/trace/craft build/tests/trace/load
$(foreach name,attached blame report report-size page trace why sched silence record-pace,\
	$(eval CLI_TEST_FILES_$(name) := $(TRACE_TEST_FILES)))

CLI_TEST_OPTIONS_record-pace := --count
CI_SUITES += cli-record-pace
