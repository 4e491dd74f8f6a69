# SPDX-License-Identifier: GPL-2.0

# The page's suite needs Chromium, which "make test" does not install.
SLOW_SUITES += cli-host-page
.PHONY: test-page
test-page:
	$(Q)scripts/need build test browser
	$(Q)$(MAKE) run-suites SUITES=cli-host-page

# It opens real traces too, which the guest records.
PAGE_TRACES := build/tests/report/kernel.trace build/tests/report/attached.trace
PAGE_RECORDER := tests/report/record tests/report/picture.ini tests/cli/lib.sh tests/probe/lib.sh \
	build/tests/probe/client build/tests/probe/servers/plain

$(PAGE_TRACES) &: $(PAGE_RECORDER) build/bin/evsched
	$(call step,RECORD)
	$(Q)tests/vm/run --count --with jq $(addprefix --copy ,$(PAGE_RECORDER)) \
		$(addprefix --out ,$(PAGE_TRACES)) -- bash tests/report/record build/tests/report

$(RESULTS)/cli-host-page@host.tap: $(PAGE_TRACES)
