# SPDX-License-Identifier: GPL-2.0
# The tests of the module's defences. Unlike the others they share compiled helpers, and some
# link libnl and libbpf.

PKGS_tests/kselftest/support/netlink.c := libnl-genl-3.0
PKGS_tests/kselftest/support/probes.c := libbpf

# Each check of the harness ends in an empty statement, and doubles the analyzer's paths.
TIDYOPTIONS_tests/kselftest ?= --checks='-bugprone-suspicious-semicolon,-clang-analyzer-*'

HAZARD_SUPPORT := $(wildcard tests/kselftest/support/*.c)
HAZARD_SUPPORT_m32 := $(addprefix tests/kselftest/support/,system.c loops.c)
HAZARD_SUPPORT_plain := $(HAZARD_SUPPORT)

HAZARD_TOPICS := $(patsubst tests/kselftest/hazard_%.c,%,$(wildcard tests/kselftest/hazard_*.c))
HAZARD_TOPICS_m32 := ioctl lifetime limits ring watch

# There is no 32-bit libnl.
$(foreach topic,$(filter-out $(HAZARD_TOPICS_m32),$(HAZARD_TOPICS)),$(eval \
	PKGS_tests/kselftest/hazard_$(topic).c := libnl-genl-3.0))

# $(call hazard-programs,TOPICS,VARIANT)
hazard-programs = $(1:%=build/tests/hazard/$2/hazard_%)

$(foreach variant,plain m32,$(foreach topic,$(or $(HAZARD_TOPICS_$(variant)),$(HAZARD_TOPICS)), \
	$(call program,$(call hazard-programs,$(topic),$(variant)), \
		tests/kselftest/hazard_$(topic).c $(HAZARD_SUPPORT_$(variant)),$(variant))))

# hazard-tree-rule NAME,PROGRAMS: the layout that run_kselftest.sh expects.
define hazard-tree-rule
build/tests/kselftest/$1: $2 tests/kselftest/settings | $(KSRC)/.ready
	$$(Q)rm -rf $$@ && mkdir -p $$@/evsched && cp $$^ $$@/evsched
	$$(Q)cp -r $(KSELFTEST)/run_kselftest.sh $(KSELFTEST)/kselftest $$@
	$$(Q)printf 'evsched:%s\n' $(notdir $2) >$$@/kselftest-list.txt
endef

build/tests/queues/%/queues.ko: tests/vm/queues/Kbuild tests/vm/queues/kmod/main.c
	$(call step,KBUILD)
	+$(Q)MODULE_SOURCES=$(CURDIR)/tests/vm/queues scripts/build-module $* $(@D) $(KBUILD_FLAGS)

# $(call hazard-suite,NAME,TOPICS,VARIANT,KERNELS)
hazard-suite = $(eval $(call hazard-tree-rule,$1,$(call hazard-programs,$2,$3)))$(foreach k,$4,$(call \
	guest-suite,$1,build/tests/kselftest/$1 $(if $(filter queues,$2),build/tests/queues/$k/queues.ko), \
	$(call kselftest-run,$1),--timeout 1500,$k))

$(call hazard-suite,hazard,$(filter-out alloc suspend,$(HAZARD_TOPICS)),plain,6.12 6.1 rt latest debug)
$(call host-suite,hazard-suspend,$(call hazard-programs,suspend,plain) tools module-6.12, \
	tests/kselftest/pause-guest $(call hazard-programs,suspend,plain))
$(call guest-suite,outbox-parallel,$(call hazard-programs,outbox,plain),./hazard_outbox,--parallel)
$(call guest-suite,exact-parallel,$(call hazard-programs,exact,plain),./hazard_exact,--parallel)
$(call hazard-suite,hazard-32,$(HAZARD_TOPICS_m32),m32,6.12)
$(call hazard-suite,hazard-alloc,alloc,plain,debug)
CI_SUITES += hazard-32 hazard-suspend
