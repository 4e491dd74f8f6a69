# SPDX-License-Identifier: GPL-2.0

$(call host-suite,install,tools module-6.12 man,tests/install/staged)
$(call guest-suite,install-system,tests/install/system tests/vm/tap.sh Makefile scripts \
	bpf/packages $(wildcard user/*/packages),tests/install/system,--with make --with udevadm,6.12)

$(call host-suite,docs-host,tools module-6.12 man,tests/install/commands)
DOCS_FILES := tests/install/walk-through tests/vm/tap.sh $(wildcard *.md) docs bpf user/examples \
	build/srv/redis build/srv/node
$(call guest-suite,docs,$(DOCS_FILES),tests/install/walk-through, \
	--with jq --with perf --with trace-cmd --timeout 900,6.12)
CI_SUITES += docs docs-host install install-system

# These need root and download whole systems, so they are no part of any other target.
INSTALL_LOGS := $(foreach suite,bookworm trixie,$(foreach test,debs source root newcomer, \
	$(RESULTS)/$(test)@$(suite).tap))

.PHONY: test-install $(INSTALL_LOGS)

test-install: $(INSTALL_LOGS)
	$(Q)scripts/tap-summary $^

$(INSTALL_LOGS): export EVSCHED_SUITE_TIMEOUT := 3600
$(INSTALL_LOGS): $(RESULTS)/%.tap:
	$(Q)scripts/run-suite $@ tests/install/$(or $(filter debs source,$(subst @, ,$*)),fresh) \
		$(lastword $(subst @, ,$*)) $(filter root newcomer,$(subst @, ,$*))
