# SPDX-License-Identifier: GPL-2.0
# The linters. Each file has a stamp under build/lint, so only changed files are checked again.

ifneq ($(filter lint run-lint format,$(MAKECMDGOALS)),)
LINT_FILES := $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(FILES)))
LINT_C := $(filter %.c %.h,$(LINT_FILES))
LINT_SHELL := $(if $(LINT_FILES),$(sort $(filter %.sh %.bash,$(LINT_FILES)) $(shell \
	awk '/^\#!.*[\/ ](ba)?sh$$/ { print FILENAME } { nextfile }' $(LINT_FILES))))
LINT_PYTHON := $(filter %.py,$(LINT_FILES))
LINT_MODULE := $(filter kmod/%,$(LINT_C))
endif

# LINUX_VERSION_CODE and the like stay forbidden. These are the rules that hold only inside the
# kernel's own tree, or that judge layout, which is clang-format's job.
CHECKPATCH_IGNORE := FILE_PATH_CHANGES,SPLIT_STRING,LEADING_SPACE,CODE_INDENT,TABSTOP
CHECKPATCH_IGNORE := $(CHECKPATCH_IGNORE),SPACING,SUSPECT_CODE_INDENT,SPDX_LICENSE_TAG
# User space has none of the kernel's helpers that these ask for.
CHECKPATCH_USER := PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_KERNEL_TYPES,NEW_TYPEDEFS,VOLATILE
CHECKPATCH_USER := $(CHECKPATCH_USER),STRCPY,STRNCPY,STRLCPY,SSCANF_TO_KSTRTO,NAKED_SSCANF
CHECKPATCH_USER := $(CHECKPATCH_USER),PREFER_FALLTHROUGH,ARRAY_SIZE,CONST_STRUCT,ENOSYS
CHECKPATCH_USER := $(CHECKPATCH_USER),USE_NEGATIVE_ERRNO,GLOBAL_INITIALISERS,SYMBOLIC_PERMS

# These have macros that expand to the rows of a table, which are no expressions.
CHECKPATCH_TABLES := kmod/core/order.h user/lib/callback.c user/lib/loop.h user/util/options.h
CHECKPATCH_TABLE_RULES := COMPLEX_MACRO,BRACKET_SPACE,MACRO_ARG_UNUSED,TRAILING_SEMICOLON

comma := ,
is-module = $(filter kmod/ %/kmod/,$(dir $1))
tidy-flags = $(or $(strip $(call setting,TIDYFLAGS,$1)),$(call cflags,$1))

.PHONY: lint run-lint lint-module lint-layers format

lint:
	$(Q)scripts/need build lint $(if $(FILES),,demo test bench)
	$(Q)$(MAKE) $(PARALLEL) -k -Otarget run-lint

run-lint: $(LINT_C:%=build/lint/%.style) $(LINT_SHELL:%=build/lint/%.shell) \
	$(LINT_PYTHON:%=build/lint/%.flake8) \
	$(foreach f,$(filter %.c,$(LINT_C)),$(if $(call is-module,$f),,build/lint/$f.tidy)) \
	$(if $(LINT_MODULE),lint-module) lint-layers
	@echo "Checked $(words $(LINT_C)) C files and $(words $(LINT_SHELL) $(LINT_PYTHON)) scripts."

build/lint/%.style: % .clang-format | $(KSRC)/.ready
	@mkdir -p $(@D)
	$(Q)head -n 1 $< | grep -q SPDX-License-Identifier || { echo "$<:1: no SPDX line"; exit 1; }
	$(Q)clang-format --dry-run -Werror --ferror-limit=3 $<
	$(Q)$(KSRC)/scripts/checkpatch.pl --no-tree --quiet --terse --no-summary --show-types \
		--ignore $(CHECKPATCH_IGNORE)$(if $(call is-module,$<),,$(comma)$(CHECKPATCH_USER)) \
		$(if $(filter $<,$(CHECKPATCH_TABLES)),--ignore $(CHECKPATCH_TABLE_RULES)) -f $<
	@touch $@

# The object is remade whenever a header that the file includes changes.
build/lint/%.tidy: % .clang-tidy $$(wildcard $$(call objects,$$*)) \
		| $$(call setting,GENERATED,$$*)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $(call setting,TIDYOPTIONS,$<) $< -- $(call tidy-flags,$<) \
		-Wno-unknown-warning-option >$@ 2>&1 || { cat $@; exit 1; }

build/lint/%.shell: %
	@mkdir -p $(@D)
	$(Q)shellcheck -x -f gcc $<
	@touch $@

build/lint/%.flake8: %
	@mkdir -p $(@D)
	$(Q)flake8 --max-line-length=100 $<
	@touch $@

lint-module:
	+$(Q)scripts/lint-module $(filter %.c,$(LINT_MODULE))

lint-layers:
	$(Q)set -- $(LAYERS) cli js; while [ $$# -gt 1 ]; do layer=$$1; shift; for later; do \
		! grep -rn "#include \"$$later/" user/$$layer || \
			{ echo "user/$$layer may not use user/$$later"; exit 1; }; done; done

format:
	$(Q)$(if $(LINT_C),clang-format -i $(LINT_C),:)
