# SPDX-License-Identifier: GPL-2.0

build/tests/planted/%/planted.ko: tests/vm/planted/Kbuild tests/vm/planted/kmod/main.c
	$(call step,KBUILD)
	+$(Q)MODULE_SOURCES=$(CURDIR)/tests/vm/planted scripts/build-module $* $(@D) $(KBUILD_FLAGS)

vm-needs = tools module-$1 build/tests/planted/$1/planted.ko
$(call host-suite,vm,$(call vm-needs,6.12),tests/vm/selftest)
$(call host-suite,vm-debug,$(call vm-needs,debug),tests/vm/selftest debug)
CI_SUITES += vm
SLOW_SUITES += vm-debug
