# SPDX-License-Identifier: GPL-2.0 OR MIT

LIB_SOURCES := $(wildcard user/lib/*.c kmod/core/*.c)
LIB_SONAME := libevsched.so.$(firstword $(subst ., ,$(VERSION)))
LIB_SHARED := build/lib/libevsched.so.$(VERSION)

CFLAGS_user/lib := -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-plt -fno-tree-slp-vectorize
CFLAGS_kmod/core := $(CFLAGS_user/lib)

define archive-rule
$(call library,$1): $(call objects,$(LIB_SOURCES),$1)
	$$(call step,AR)
	$$(Q)rm -f $$@ && $$(AR) rcs $$@ $$^
endef
$(foreach variant,$(VARIANTS),$(eval $(call archive-rule,$(variant))))

$(LIB_SHARED): $(call objects,$(LIB_SOURCES)) user/lib/libevsched.map
	$(call step,LD)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(LIB_SONAME) -Wl,-z,defs \
		-Wl,-Bsymbolic-functions -Wl,--version-script=user/lib/libevsched.map \
		-o $@ $(filter %.o,$^) -pthread

build/lib/libevsched.so: $(LIB_SHARED)
	$(Q)ln -sf $(<F) $(@D)/$(LIB_SONAME)
	$(Q)ln -sf $(LIB_SONAME) $@

TOOLS += build/lib/libevsched.a build/lib/libevsched.so
