# SPDX-License-Identifier: GPL-2.0

$(call host-suite,install,tools module-6.12 man,tests/install/staged)

DOCS_FILES := tests/install/walk-through tests/vm/tap.sh $(wildcard *.md) docs bpf user/examples \
	$(filter build/examples/%,$(TOOLS))
$(call guest-suite,docs,$(DOCS_FILES),tests/install/walk-through, \
	--with jq --with perf --with trace-cmd --timeout 900,6.12)

# These need root and download whole systems, so they are no part of any other target.
INSTALL_LOGS := $(foreach suite,bookworm trixie,$(foreach test,debs root newcomer, \
	$(RESULTS)/$(test)@$(suite).tap))

.PHONY: test-install $(INSTALL_LOGS)

test-install: $(INSTALL_LOGS)
	$(Q)scripts/tap-summary $^

$(INSTALL_LOGS): export EVSCHED_SUITE_TIMEOUT := 3600
$(INSTALL_LOGS): $(RESULTS)/%.tap:
	$(Q)scripts/run-suite $@ tests/install/$(if $(filter debs@%,$*),debs,fresh) \
		$(lastword $(subst @, ,$*)) $(filter root newcomer,$(subst @, ,$*))
