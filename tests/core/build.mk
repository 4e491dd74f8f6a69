# SPDX-License-Identifier: GPL-2.0

CFLAGS_tests/core := -Wno-unused-parameter

# Only the library is under test, so the model is compiled plain for the instrumented builds too.
CORE_MODEL := $(addprefix tests/core/,model.c library.c program.c execute.c compare.c)
CORE_PROPERTY := tests/core/property.c $(CORE_MODEL)
CORE_CASES := tests/core/cases

$(call program,build/tests/core/property,$(CORE_PROPERTY))
$(call program,build/tests/core/property-san,$(call objects,$(CORE_PROPERTY)),san)
$(call program,build/tests/core/property-32,$(CORE_PROPERTY),m32)
$(call program,build/tests/core/fuzz,tests/core/fuzz.c $(call objects,$(CORE_MODEL)),fuzz)

$(call host-suite,property-san,build/tests/core/property-san, \
	build/tests/core/property-san -e user -n 2000)
$(call guest-suite,property,build/tests/core/property,./property -n 300)
