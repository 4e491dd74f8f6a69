# SPDX-License-Identifier: GPL-2.0

CFLAGS_tests/core := -Wno-unused-parameter

# The programs that are the core's host themselves.
CORE_HOSTED := raw corners shortcuts

define core-hosted-rule
CFLAGS_tests/core/$1.c = $$(CFLAGS_tests/kselftest)
TIDYOPTIONS_tests/core/$1.c = $$(TIDYOPTIONS_tests/kselftest)
GENERATED_tests/core/$1.c := $(KSRC)/.ready
$$(call program,build/tests/core/$1,tests/core/$1.c,san)
$$(call program,build/tests/core/cov/$1,tests/core/$1.c tests/core/flush-counts.c,cov)
$$(call host-suite,core-$1,build/tests/core/$1,build/tests/core/$1)
endef
$(foreach t,$(CORE_HOSTED),$(eval $(call core-hosted-rule,$t)))

# Only the library is under test, so the model is compiled plain for the instrumented builds too.
CORE_MODEL := $(addprefix tests/core/,model.c library.c program.c execute.c compare.c)
CORE_PROPERTY := tests/core/property.c $(CORE_MODEL)

$(call program,build/tests/core/property,$(CORE_PROPERTY))
$(call program,build/tests/core/property-san,$(call objects,$(CORE_PROPERTY)),san)
$(call program,build/tests/core/property-32,$(CORE_PROPERTY),m32)
$(call program,build/tests/fuzz/core,tests/core/fuzz.c $(call objects,$(CORE_MODEL)),fuzz)

$(call host-suite,property-san,build/tests/core/property-san, \
	build/tests/core/property-san -e user -n 1000)
$(call guest-suite,property,build/tests/core/property,./property -e kernel -n 150,,6.12 6.1 rt latest)
$(call guest-suite,property,build/tests/core/property,./property -e kernel -s 2 -n 30,,debug)
# With only this tracepoint on, the library keeps its pool and reports each start from it.
$(call guest-suite,property-timed,build/tests/core/property,sh -c 'echo 1 \
	>/sys/kernel/tracing/events/evsched/evsched_end/enable && \
	./property -e kernel -s 200 -n 60',,6.12 latest)
$(call guest-suite,property-32,build/tests/core/property-32,./property-32 -e kernel -s 151 -n 40,,6.12)
$(call guest-suite,property-long,build/tests/core/property,./property -s 1000 -n 3000, \
	--timeout 3000,6.12)
$(call host-suite,fuzz-core-short,build/tests/fuzz/core,tests/fuzz/run -runs=300 core)
$(call host-suite,fuzz-core,build/tests/fuzz/core,tests/fuzz/run -max_total_time=900 core)
SLOW_SUITES += property-long fuzz-core

CORE_COVERED := contract frames idle files embed ports errors events retime
$(foreach t,$(CORE_COVERED),$(eval CFLAGS_tests/kselftest/$t.c := -DUSER_ENGINE_ONLY)$(call \
	program,build/tests/core/cov/$t,tests/kselftest/$t.c tests/core/flush-counts.c,cov))
$(call program,build/tests/core/cov/property,$(call objects,$(CORE_PROPERTY)),cov)

.PHONY: coverage
coverage: $(addprefix build/tests/core/cov/,$(CORE_COVERED) $(CORE_HOSTED) property)
	$(Q)tests/core/coverage $(filter-out %/property,$^) "$(lastword $^) -e user -n 1000"
