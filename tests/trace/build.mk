# SPDX-License-Identifier: GPL-2.0
# Programs for the tests of trace, why and report, which are in tests/cli.

CFLAGS_tests/trace := -Iuser/cli
TRACE_WRITER := user/cli/trace/record.c user/cli/trace/codec.c

$(call program,build/tests/trace/craft,tests/trace/craft.c $(TRACE_WRITER) build/lib/libcli.a)
$(call program,build/tests/trace/load,tests/trace/load.c build/lib/libcli.a)
$(call program,build/tests/trace/units,tests/trace/units.c user/cli/trace/codec.c \
	build/lib/libcli-san.a,san)
$(call host-suite,trace-units,build/tests/trace/units,build/tests/trace/units)

# The page's suite needs Chromium, which "make test" does not install.
SLOW_SUITES += cli-host-page
.PHONY: test-page
test-page:
	$(Q)scripts/need build test browser
	$(Q)$(MAKE) run-suites SUITES=cli-host-page
