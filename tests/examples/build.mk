# SPDX-License-Identifier: GPL-2.0
# The programs of user/examples link with the shared library, as a user's would.

EXAMPLES := $(patsubst user/examples/%.c,build/examples/%,$(wildcard user/examples/*.c))
CFLAGS_user/examples := -Wno-unused-parameter
PKGS_user/examples/embed-libuv.c := libuv
$(foreach e,$(EXAMPLES),$(call shared-program,$e,user/examples/$(notdir $e).c))

.PHONY: examples
examples: $(EXAMPLES)

CFLAGS_tests/examples = $(CFLAGS_tests/kselftest)
TIDYOPTIONS_tests/examples = $(TIDYOPTIONS_tests/kselftest)
GENERATED_tests/examples := $(KSRC)/.ready
$(call program,build/tests/examples/examples,tests/examples/examples.c)

EXAMPLES_FILES := $(EXAMPLES) build/tests/examples/examples
EXAMPLES_FLOOD := holds_its_frames_under_a_flood
$(call guest-suite,examples,$(EXAMPLES_FILES),build/tests/examples/examples -T $(EXAMPLES_FLOOD))
$(call count-suite,dashboard,$(EXAMPLES_FILES),build/tests/examples/examples -t $(EXAMPLES_FLOOD))
CI_SUITES += dashboard
