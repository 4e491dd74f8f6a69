# SPDX-License-Identifier: GPL-2.0

CFLAGS_tests/core := -Wno-unused-parameter -iquote user/lib

# The programs that are the core's host themselves.
CORE_HOSTED := raw corners shortcuts

define core-hosted-rule
CFLAGS_tests/core/$1.c = $$(CFLAGS_tests/kselftest)
TIDYOPTIONS_tests/core/$1.c = $$(TIDYOPTIONS_tests/kselftest)
GENERATED_tests/core/$1.c := $(KSRC)/.ready
$$(call program,build/tests/core/$1,tests/core/$1.c tests/core/host.c,san)
$$(call program,build/tests/core/cov/$1,tests/core/$1.c tests/core/host.c tests/core/flush-counts.c,cov)
$$(call host-suite,core-$1,build/tests/core/$1,build/tests/core/$1)
endef
$(foreach t,$(CORE_HOSTED),$(eval $(call core-hosted-rule,$t)))

CORE_HOSTILE := tests/core/hostile.c tests/core/audience.c tests/core/host.c

$(call program,build/tests/core/scribbles,tests/core/scribbles.c $(CORE_HOSTILE),san)
$(call program,build/tests/core/cov/scribbles,tests/core/scribbles.c $(CORE_HOSTILE),cov)
$(call host-suite,core-hostile,build/tests/core/scribbles,build/tests/core/scribbles)

# Only the library is under test, so the model is compiled plain for the instrumented builds too.
CORE_MODEL := $(addprefix tests/core/,model.c model_calls.c model_files.c \
	library.c program.c execute.c compare.c simulated.c simulated_engine.c)
CORE_PROPERTY := tests/core/property.c $(CORE_MODEL)

# The simulated engine injects its clock.
$(foreach name,tests/core/simulated_engine.c $(call objects,tests/core/simulated_engine.c), \
	$(eval LDLIBS_$(name) := -Xlinker --wrap=clock_gettime))

# There is no 32-bit libnl, so property-32 cancels only as the owner.
PKGS_tests/core/netlink.c := libnl-genl-3.0
CORE_NETLINK := tests/core/netlink.c $(addprefix tests/kselftest/support/,netlink.c system.c)

$(call program,build/tests/core/property,$(CORE_PROPERTY) $(CORE_NETLINK))
$(call program,build/tests/core/property-san,$(call objects,$(CORE_PROPERTY)),san)
$(call program,build/tests/core/property-32,$(CORE_PROPERTY),m32)
$(call program,build/tests/fuzz/core,tests/core/fuzz.c $(call objects,$(CORE_MODEL)),fuzz)

$(call host-suite,property-san,build/tests/core/property-san, \
	build/tests/core/property-san -e user -e simulated -n 1000)
$(call guest-suite,property,build/tests/core/property,./property -e kernel -n 150,,6.12 6.1 rt latest)
$(call guest-suite,property,build/tests/core/property,./property -e kernel -s 2 -n 30,,debug)
# With a tracepoint on, the library enters after each note.
$(call guest-suite,property-timed,build/tests/core/property,sh -c 'echo 1 \
	>/sys/kernel/tracing/events/evsched/evsched_end/enable && \
	./property -e kernel -s 200 -n 60',,6.12 latest)
# A sender that cannot change its uid may post without a system call.
$(call guest-suite,property-member,build/tests/core/property, \
	as-user member ./property -e kernel -s 300 -n 60,,6.12 latest)
$(call guest-suite,property-32,build/tests/core/property-32,./property-32 -e kernel -s 151 -n 40,,6.12)
$(call guest-suite,property-long,build/tests/core/property,./property -e user -e kernel \
	-s 1000 -n 3000,--timeout 3000,6.12)
$(call host-suite,fuzz-core-short,build/tests/fuzz/core,tests/fuzz/run -runs=300 core)
$(call host-suite,fuzz-core,build/tests/fuzz/core,tests/fuzz/run -max_total_time=900 core)
SLOW_SUITES += property-long fuzz-core

CORE_COVERED := contract frames idle files embed ports errors events retime age shares \
	watch_events watch_turns
$(foreach t,$(CORE_COVERED),$(eval CFLAGS_tests/kselftest/$t.c := -DUSER_ENGINE_ONLY)$(call \
	program,build/tests/core/cov/$t,tests/kselftest/$t.c tests/core/flush-counts.c,cov))
$(call program,build/tests/core/cov/property,$(call objects,$(CORE_PROPERTY)),cov)

.PHONY: coverage
coverage: $(addprefix build/tests/core/cov/,$(CORE_COVERED) $(CORE_HOSTED) scribbles property)
	$(Q)tests/core/coverage $(filter-out %/property,$^) "$(lastword $^) -e user -e simulated -n 1000"
