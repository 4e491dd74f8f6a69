# SPDX-License-Identifier: GPL-2.0
# Each file here is a subcommand. Their parts are in the layers of scripts/make/layers.mk.

PKGS_user/cli := json-c
CLI_SOURCES := $(wildcard user/cli/*.c)

$(call program,build/bin/evsched,$(CLI_SOURCES) $(call layers,$(LAYERS)))
$(call program,build/tests/cli/san/evsched,$(CLI_SOURCES) $(call layers,$(LAYERS),san),san)
TOOLS += build/bin/evsched
