# SPDX-License-Identifier: GPL-2.0
# The module: one directory under build/kmod for each kernel.

KDIR ?= /lib/modules/$(shell uname -r)/build
ifeq ($(origin KDIR)$(wildcard $(KDIR)/Makefile),command line)
$(error KDIR=$(KDIR) is not a kernel build tree)
endif
MODULE := build/kmod/host/evsched.ko
MODULE_KERNELS := 6.1 6.12 rt latest debug arm64
MODULE_SOURCES ?= $(CURDIR)
MODULE_FILES := $(shell find $(MODULE_SOURCES)/Kbuild $(MODULE_SOURCES)/kmod 2>/dev/null)
KBUILD_FLAGS = $(if $(Q),-s,V=1) KCFLAGS=$(WERROR)
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: module $(MODULE_KERNELS:%=module-%) load unload

# KDIR can differ from one call to the next, so Kbuild decides what is stale.
module:
	@test -e $(KDIR)/Makefile || { echo "$(KDIR) has no kernel headers:" \
		"install linux-headers-$$(uname -r), or set KDIR" >&2; exit 1; }
	+$(Q)scripts/build-module $(abspath $(KDIR)) $(dir $(MODULE)) $(KBUILD_FLAGS)
	@echo "The module is $(MODULE)."

$(MODULE_KERNELS:%=module-%): module-%: build/kmod/%/evsched.ko
	@:

build/kmod/debug/evsched.ko: tests/vm/debug-kernel.config
build/kmod/%/evsched.ko: $(MODULE_FILES)
	$(call step,KBUILD)
	+$(Q)scripts/build-module $* $(@D) $(KBUILD_FLAGS)
	@touch $@

load: module
	$(AS_ROOT) scripts/load-module $(MODULE)

unload:
	$(AS_ROOT) rmmod evsched
