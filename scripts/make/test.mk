# SPDX-License-Identifier: GPL-2.0
# Test suites. A suite is a command that prints TAP; a run is a suite on one kernel.

KERNELS ?= 6.12
TIERS ?= test
# Only Debian 12 has this kernel.
OLD_KERNEL = $(if $(shell grep -x VERSION_CODENAME=bookworm /etc/os-release),6.1)
JOBS ?= 2
RESULTS := build/results

# suite-rule NAME,PLACE,PREREQUISITES,COMMAND
define suite-rule
ALL_RUNS += $1@$2
needs_$1@$2 := $3
$(RESULTS)/$1@$2.tap: $3
	$$(Q)scripts/run-suite $$@ $4
endef

in-guest = tests/vm/run --no-build $(addprefix --copy ,$(filter-out build/srv/%,$1)) \
	$(addprefix --srv ,$(filter build/srv/%,$1)) $3 -- $2

# $(call host-suite,NAME,PREREQUISITES,COMMAND)
host-suite = $(eval $(call suite-rule,$(strip $1),host,$2,$3))

# $(call guest-suite,NAME,FILES,COMMAND[,tests/vm/run OPTIONS[,ONLY THESE KERNELS]])
guest-suite = $(foreach k,$(or $(strip $5),6.12 6.1 rt latest debug),$(eval $(call \
	suite-rule,$(strip $1),$k,tools module-$k $2,$(call in-guest,$2,$3,--kernel $k $4))))

# $(call count-suite,NAME,FILES,COMMAND[,tests/vm/run OPTIONS]) runs once, in the counting guest.
count-suite = $(eval $(call \
	suite-rule,$(strip $1),count,tools module-6.12 $2,$(call in-guest,$2,$3,--count $4)))

# The host and counting suites go with the default kernel.
PLACES = $(KERNELS) $(if $(filter 6.12,$(KERNELS)),host count)
ALL_SUITES = $(sort $(foreach run,$(ALL_RUNS),$(firstword $(subst @, ,$(run)))))

# A suite is in the tier "test" unless its build.mk adds it to CI_SUITES or SLOW_SUITES. The tier
# "check" is the part of "test" that boots no guest.
tier_test = $(filter-out $(CI_SUITES) $(SLOW_SUITES),$(ALL_SUITES))
tier_check = $(foreach suite,$(filter $(tier_test),$(ALL_RUNS:%@host=%)),\
	$(if $(filter module-%,$(needs_$(suite)@host)),,$(suite)))
tier_ci = $(CI_SUITES)
tier_slow = $(SLOW_SUITES)
SUITES ?= $(foreach tier,$(TIERS),$(tier_$(tier)))
RUNS = $(filter $(foreach place,$(PLACES),$(SUITES:%=%@$(place))),$(ALL_RUNS))
LOGS = $(RUNS:%=$(RESULTS)/%.tap)

.PHONY: run-suites build-suites suites

build-suites: $$(foreach run,$$(RUNS),$$(needs_$$(run)))
	@:

run-suites:
	$(if $(filter-out $(ALL_SUITES),$(SUITES)),$(error \
		no suite $(filter-out $(ALL_SUITES),$(SUITES)); the suites are $(ALL_SUITES)))
	$(if $(RUNS),,$(error none of these suites runs on $(KERNELS)))
	$(Q)$(MAKE) $(PARALLEL) build-suites
	$(Q)rm -f $(LOGS)
	$(Q)MAKEFLAGS= $(MAKE) -s -j$(JOBS) $(LOGS)
	$(Q)scripts/tap-summary $(LOGS)

suites:
	@printf '%s\n' $(sort $(ALL_RUNS))
