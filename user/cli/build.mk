# SPDX-License-Identifier: GPL-2.0

# Each file here is a subcommand, and the directories hold their parts. common/ depends on none of
# the others: it is a library, which the JavaScript runner and the tests link too. module/ reaches
# the loaded module. experiment/ builds on workload/, result/ and trace/, and the last two on page/.
CLI_COMMON := $(wildcard user/cli/common/*.c)
CLI_SOURCES := $(filter-out $(CLI_COMMON),$(wildcard user/cli/*.c user/cli/*/*.c))

define cli-directory
PKGS_$1 := libbpf libnl-genl-3.0 inih json-c
CFLAGS_$1 := -Iuser/cli -Ibpf
endef
$(foreach d,$(sort $(patsubst %/,%,$(dir $(CLI_SOURCES)))),$(eval $(call cli-directory,$d)))
PKGS_user/cli/common/json.c := json-c
PKGS_user/cli/common/hist.c := json-c

define cli-library
build/lib/libcli$(if $(filter-out plain,$1),-$1).a: $(call objects,$(CLI_COMMON),$1)
	$$(call step,AR)
	$$(Q)rm -f $$@ && $$(AR) rcs $$@ $$^
endef
$(foreach variant,plain san fuzz,$(eval $(call cli-library,$(variant))))

include $(wildcard user/cli/*/build.mk)

$(call program,build/bin/evsched,$(CLI_SOURCES) build/lib/libcli.a)
$(call program,build/tests/cli/san/evsched,$(CLI_SOURCES) build/lib/libcli-san.a,san)
TOOLS += $(if $(wildcard user/lib/*.c),build/bin/evsched)
