# SPDX-License-Identifier: GPL-2.0
# Compiling and linking for user space. docs/building.md shows how a build.mk uses this.

SILENT := $(findstring s,$(firstword $(MAKEFLAGS)))
Q := $(if $(filter 1,$(V)),,@)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# $(call step,WORD): the first line of a recipe; announces the target and makes its directory.
step = @mkdir -p $(@D)$(if $(Q),$(if $(SILENT),,; printf '  %-7s %s\n' '$1' '$@'))

ifeq ($(origin CC),default)
CC := gcc
endif
CLANG ?= clang
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
WERROR ?= -Werror
BASE_CFLAGS := -std=gnu11 -Wall -Wextra $(WERROR) -D_GNU_SOURCE -DEVSCHED_VERSION='"$(VERSION)"' \
	-Ikmod/uapi -Iuser/lib/include -Ikmod -iquote user -Ibuild/gen

# Each variant compiles any source its own way, into build/obj/VARIANT.
VARIANTS := plain san fuzz cov m32
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
cc_plain = $(CC)
cc_san = $(CC) $(SANITIZE)
cc_fuzz = $(CLANG) $(SANITIZE) -fsanitize=fuzzer-no-link
cc_cov = $(CC) --coverage
cc_m32 = i686-linux-gnu-gcc
cflags_cov := -O0
ldflags_fuzz := -fsanitize=fuzzer
ldflags_m32 := -static

# $(call setting,NAME,FILE): NAME_DIRECTORY and NAME_FILE together.
setting = $($1_$(patsubst %/,%,$(dir $2))) $($1_$2)
pkg-config = $(if $(strip $2),$(shell $(PKG_CONFIG) $1 $2 2>/dev/null))
cflags = $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(call setting,CFLAGS,$1) \
	$(patsubst -I%,-isystem %,$(call pkg-config,--cflags,$(call setting,PKGS,$1)))

# $(call objects,SOURCES[,VARIANT]); words that are not C files pass through.
objects = $(patsubst %.c,build/obj/$(or $2,plain)/%.o,$1)

define compile-rule
build/obj/$1/%.o: %.c | build/.packages $$$$(call setting,GENERATED,$$$$*.c)
	$$(call step,CC)
	$$(Q)$$(cc_$1) $$(call cflags,$$<) $$(cflags_$1) -MMD -MP -c -o $$@ $$<
endef
$(foreach variant,$(VARIANTS),$(eval $(call compile-rule,$(variant))))

build/.packages: $(wildcard scripts/packages bpf/packages user/*/packages)
	$(Q)scripts/need --check build
	@mkdir -p $(@D) && touch $@

# $(call library,VARIANT): the archive of libevsched that a variant links.
library = build/lib/libevsched$(if $(filter-out plain,$1),-$1).a

# link-rule OUTPUT,SOURCES,VARIANT,LIBRARY,LINKER FLAGS
define link-rule
$1: $(call objects,$2,$3) $4
	$$(call step,LD)
	$$(Q)$$(cc_$3) $$(CFLAGS) $$(LDFLAGS) $$(ldflags_$3) $5 -o $$@ $$(filter %.o,$$^) \
		$$(filter-out $4,$$(filter %.a,$$^)) $4 -pthread -lm $$(LDLIBS_$1) \
		$$(foreach f,$2,$$(LDLIBS_$$f)) \
		$$(call pkg-config,--libs,$$(sort $$(foreach f,$2,$$(call setting,PKGS,$$f))))
endef

# $(call program,OUTPUT,SOURCES[,VARIANT]) links with libevsched.a, which has the internals too.
program = $(eval $(call link-rule,$(strip $1),$2,$(or $3,plain),$(call library,$3)))

# $(call shared-program,OUTPUT,SOURCES) links with libevsched.so, as a user's program does.
RPATH = -Wl,-rpath,$(CURDIR)/build/lib
shared-program = $(eval $(call link-rule,$(strip $1),$2,plain,build/lib/libevsched.so,$$(RPATH)))

# The parts of the kernel's source that tests and linters borrow.
KSRC := build/linux
KSELFTEST := $(KSRC)/tools/testing/selftests
$(KSRC)/.ready:
	@mkdir -p build
	$(Q)dir=$$(scripts/linux-source) && ln -sfn "$$dir" $(KSRC)

-include $(shell find build/obj -name '*.d' 2>/dev/null)
