# SPDX-License-Identifier: GPL-2.0
# The directories of user/ that programs are made from. Each is an archive, and may include and call
# only those before it in this list; "make lint" checks that.

LAYERS := util trace probe report experiment

layer-sources = $(wildcard user/$1/*.c user/$1/*/*.c)
layer-archive = build/lib/$(or $2,plain)/lib$1.a

# $(call layers,NAME...[,VARIANT]): their archives, for $(call program), in the order that links.
reverse = $(if $1,$(call reverse,$(wordlist 2,$(words $1),$1)) $(firstword $1))
layers = $(foreach name,$(call reverse,$(filter $1,$(LAYERS))),$(call layer-archive,$(name),$2))

define layer-rule
$(call layer-archive,$1,$2): $(call objects,$(call layer-sources,$1),$2)
	$$(call step,AR)
	$$(Q)rm -f $$@ && $$(AR) rcs $$@ $$^
PKGS_$(call layer-archive,$1,$2) = $$(PKGS_user/$1)
LDLIBS_$(call layer-archive,$1,$2) = $$(LDLIBS_user/$1)
endef
$(foreach name,$(LAYERS),$(foreach variant,plain san fuzz,$(eval $(call layer-rule,$(name),$(variant)))))

PKGS_user/util := json-c
PKGS_user/trace := json-c
PKGS_user/probe := json-c libbpf libdw libnl-genl-3.0
PKGS_user/report := json-c
PKGS_user/experiment := json-c inih

# A layer's subdirectories are compiled as the layer is.
$(foreach name,$(LAYERS),$(foreach d,$(wildcard user/$(name)/*/),\
	$(eval PKGS_$(d:/=) = $$(PKGS_user/$(name)))$(eval CFLAGS_$(d:/=) = $$(CFLAGS_user/$(name)))))
