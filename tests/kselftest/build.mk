# SPDX-License-Identifier: GPL-2.0

# For the linters; the Makefile beside this file does the compiling.
CFLAGS_tests/kselftest := -isystem $(KSELFTEST) -Wno-unused-parameter -Wno-sign-compare \
	-Wno-missing-field-initializers
# The harness's checks end in an empty loop, and cost the analyzer minutes for each file.
TIDYOPTIONS_tests/kselftest := --checks='-bugprone-suspicious-semicolon,-clang-analyzer-*'
GENERATED_tests/kselftest := $(KSRC)/.ready

KSELFTEST_LIBRARY := $(filter-out hazard_% scale, \
	$(basename $(notdir $(wildcard tests/kselftest/*.c))))

# The runner preloads stdbuf, which a shared ASan runtime refuses to follow.
kselftest_flags_san := -DUSER_ENGINE_ONLY -static-libasan

# kselftest-tree-rule NAME,TESTS,VARIANT: a directory laid out as "make install" of the kernel's
# selftests leaves it, with run_kselftest.sh at its top.
define kselftest-tree-rule
build/tests/kselftest/$1: $(2:%=tests/kselftest/%.c) $(wildcard tests/kselftest/*.h) \
		$(addprefix tests/kselftest/,support/intercept.h support/wait.h Makefile settings) \
		$(call library,$3) | $(KSRC)/.ready
	+$$(Q)$$(MAKE) -C tests/kselftest all TESTS="$2" OUTPUT=$$(abspath $$@)/evsched \
		CC="$$(cc_$3)" LIBEVSCHED=$$(abspath $(call library,$3)) \
		USERCFLAGS="$$(WERROR) $$(kselftest_flags_$3)" USERLDFLAGS="$$(ldflags_$3)"
	$$(Q)cp -r $(KSELFTEST)/run_kselftest.sh $(KSELFTEST)/kselftest $$@
	$$(Q)cp tests/kselftest/settings $$@/evsched
	$$(Q)printf 'evsched:%s\n' $2 >$$@/kselftest-list.txt && touch $$@
endef

kselftest-tree = $(eval $(call kselftest-tree-rule,$1,$2,$3))
kselftest-run = build/tests/kselftest/$1/run_kselftest.sh

# $(call kselftest-suite,NAME,TESTS,VARIANT[,tests/vm/run OPTIONS[,ONLY THESE KERNELS]])
kselftest-suite = $(if $(strip $2),$(call kselftest-tree,$1,$(strip $2),$3)$(call \
	guest-suite,$1,build/tests/kselftest/$1,$(call kselftest-run,$1),$4,$5))

$(call kselftest-suite,kselftest,$(KSELFTEST_LIBRARY),plain)
$(call kselftest-suite,kselftest-32,$(KSELFTEST_LIBRARY),m32,,6.12)

# A million observed or in-process timers take minutes in a guest, so CI runs one variant.
KSELFTEST_SCALE := build/tests/kselftest/kselftest-scale
$(call kselftest-suite,kselftest-scale,scale,plain,--timeout 1800,6.12)
$(call guest-suite,scale,$(KSELFTEST_SCALE),$(KSELFTEST_SCALE)/evsched/scale -v kernel,,6.12)
CI_SUITES += kselftest-32 scale
SLOW_SUITES += kselftest-scale

# The tests that need no module also run here, on the in-process engine under the sanitizers.
KSELFTEST_HOST := $(filter-out kernel_%,$(KSELFTEST_LIBRARY))
$(call kselftest-tree,kselftest-san,$(KSELFTEST_HOST),san)
$(call host-suite,kselftest-san,build/tests/kselftest/kselftest-san,$(call \
	kselftest-run,kselftest-san))

-include tests/kselftest/hazard.mk
