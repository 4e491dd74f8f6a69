# SPDX-License-Identifier: GPL-2.0

CFLAGS_tests/stress := -isystem $(KSELFTEST)
GENERATED_tests/stress := $(KSRC)/.ready
PKGS_tests/stress := libnl-genl-3.0

STRESS := build/tests/stress/stress
SOAK := build/tests/stress/soak
UNLOAD := $(call hazard-programs,unload,plain)

$(call program,$(STRESS),$(addprefix tests/stress/,stress.c actions.c mapping.c outbox.c) $(HAZARD_SUPPORT))
$(call program,$(SOAK),tests/stress/soak.c $(HAZARD_SUPPORT))

STRESS_SECONDS ?= 900
STRESS_SEED ?= 2

$(call guest-suite,stress,$(STRESS),$(STRESS) 10)
$(call guest-suite,soak,$(SOAK),$(SOAK) 100000)

# Emulated CPUs that run at once find more races, but cannot switch tracepoints.
$(call guest-suite,stress-parallel,$(STRESS),env NO_PROBES=1 $(STRESS) 10 3,--parallel)
$(call guest-suite,soak-parallel,$(SOAK),env NO_PROBES=1 $(SOAK) 100000 3,--parallel)
CI_SUITES += stress-parallel soak-parallel

$(call guest-suite,stress-long,$(STRESS),$(STRESS) $(STRESS_SECONDS) $(STRESS_SEED),--timeout 1700,debug)
$(call guest-suite,soak-long,$(SOAK),$(SOAK) 10000000,--timeout 1700,6.12)
$(call guest-suite,stress-long-parallel,$(STRESS),env NO_PROBES=1 $(STRESS) 180 4,--parallel,debug)
$(call guest-suite,soak-long-parallel,$(SOAK),env NO_PROBES=1 $(SOAK) 2000000 4,--parallel --timeout 900,6.12)
$(call guest-suite,unload-long,$(UNLOAD),env UNLOAD_ROUNDS=200 $(UNLOAD),--timeout 1500,6.12)
SLOW_SUITES += stress-long soak-long stress-long-parallel soak-long-parallel unload-long
