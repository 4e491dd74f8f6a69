# SPDX-License-Identifier: GPL-2.0
# Each NAME.bpf.c here or in policies/ gives build/gen/NAME.skel.h, with a struct NAME_bpf. There
# is no vmlinux.h: a program declares the kernel's fields that it reads, for CO-RE to relocate.

BPFTOOL ?= $(firstword $(wildcard $(addsuffix /bpftool,$(subst :, ,$(PATH)) /usr/sbin)) bpftool)
BPF_SOURCES := $(wildcard bpf/*.bpf.c bpf/policies/*.bpf.c)
BPF_CFLAGS = -target bpf -mcpu=v3 -std=gnu11 -O2 -g -Wall -Wextra $(WERROR) -Ikmod/uapi -Ibpf \
	-fdebug-prefix-map=$(CURDIR)=. -idirafter /usr/include/$(shell $(CC) -print-multiarch)

TIDYFLAGS_bpf = $(BPF_CFLAGS)
TIDYFLAGS_bpf/policies = $(BPF_CFLAGS)

build/obj/bpf/%.o: %.c | build/.packages
	$(call step,BPF)
	$(Q)$(CLANG) $(BPF_CFLAGS) -MMD -MP -c -o $@ $<

# Any DIR/NAME.bpf.c can be made as build/DIR/NAME.bpf.o. Linking drops the DWARF and keeps the BTF.
.PRECIOUS: build/obj/bpf/%.o
build/%.bpf.o: build/obj/bpf/%.bpf.o
	$(call step,BPFLD)
	$(Q)$(BPFTOOL) gen object $@ $<

define skeleton-rule
build/gen/$(notdir $1).skel.h: build/$1.bpf.o
	$$(call step,GEN)
	$$(Q)$$(BPFTOOL) gen skeleton $$< name $(notdir $1)_bpf >$$@
endef
$(foreach source,$(BPF_SOURCES:.bpf.c=),$(eval $(call skeleton-rule,$(source))))
