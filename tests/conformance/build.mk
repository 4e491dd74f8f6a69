# SPDX-License-Identifier: GPL-2.0
# Programs whose output was recorded from real Chromium and Node; see docs/javascript.md.

PROGRAMS ?= 500
CONFORMANCE := tests/conformance
CONFORMANCE_ALL := $(foreach d,. generated,$(CONFORMANCE)/$d/html $(CONFORMANCE)/$d/node)
CONFORMANCE_ALL := $(subst /./,/,$(CONFORMANCE_ALL))
CONFORMANCE_FILES := $(CONFORMANCE) tests/vm/tap.sh

$(call host-suite,conformance-user,tools,$(CONFORMANCE)/run user real+virtual $(CONFORMANCE_ALL))
$(call guest-suite,conformance,$(CONFORMANCE_FILES),\
	$(CONFORMANCE)/run kernel real+observed $(CONFORMANCE_ALL),--timeout 900,6.12)
$(call guest-suite,conformance-short,$(CONFORMANCE_FILES),\
	$(CONFORMANCE)/run kernel virtual $(wildcard $(CONFORMANCE)/generated/*/seed-[1-5].js))
CI_SUITES += conformance

.PHONY: run-conformance

run-conformance: tools module-6.12
	$(Q)$(CONFORMANCE)/compare $(PROGRAMS)
