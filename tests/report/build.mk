# SPDX-License-Identifier: GPL-2.0

# The page's suite needs Chromium, which "make test" does not install.
SLOW_SUITES += cli-host-page
.PHONY: test-page
test-page:
	$(Q)scripts/need build test browser
	$(Q)$(MAKE) run-suites SUITES=cli-host-page
